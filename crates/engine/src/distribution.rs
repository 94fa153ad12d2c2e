//! The chance of each value of one measure.

/// Chances over a run of whole numbers. They add up to less than 1 if a cast may never end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    pub(crate) low: i64,
    pub(crate) chances: Vec<f64>,
}

impl Distribution {
    /// Each possible value with its chance, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (i64, f64)> + '_ {
        (self.low..).zip(self.chances.iter().copied()).filter(|(_, chance)| *chance > 0.0)
    }

    pub fn chance(&self, value: i64) -> f64 {
        let at = usize::try_from(value - self.low).ok();
        at.and_then(|at| self.chances.get(at)).copied().unwrap_or(0.0)
    }

    pub fn at_most(&self, value: i64) -> f64 {
        self.iter().filter(|(v, _)| *v <= value).fold(0.0, |sum, (_, chance)| sum + chance)
    }

    pub fn at_least(&self, value: i64) -> f64 {
        self.iter().filter(|(v, _)| *v >= value).fold(0.0, |sum, (_, chance)| sum + chance)
    }

    pub fn mean(&self) -> f64 {
        self.iter().fold(0.0, |sum, (value, chance)| sum + value as f64 * chance)
    }

    /// Adds `scale` times `chances`, the first of which is for the value `low`.
    #[inline]
    pub(crate) fn add(&mut self, low: i64, chances: &[f64], scale: f64) {
        if self.chances.is_empty() {
            self.low = low;
        } else if low < self.low {
            self.chances.splice(..0, std::iter::repeat_n(0.0, (self.low - low) as usize));
            self.low = low;
        }
        let from = (low - self.low) as usize;
        if self.chances.len() < from + chances.len() {
            self.chances.resize(from + chances.len(), 0.0);
        }
        crate::measure::add_scaled(&mut self.chances[from..], chances, scale);
    }

    /// Drops chances at either end that are too small to matter, keeping at least one.
    pub(crate) fn trim(&mut self, negligible: f64) {
        let matters = |chance: &f64| *chance > negligible;
        self.chances.truncate(self.chances.iter().rposition(matters).unwrap_or(0) + 1);
        let first = self.chances.iter().position(matters).unwrap_or(0);
        self.chances.drain(..first);
        self.low += first as i64;
    }
}
