//! The chance of each value of one measure.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::measure::add_scaled;

/// Values further apart than this are kept in separate runs, so that a few huge ones cost little.
const WIDEST_GAP: i64 = 64;
const SPARE_CELLS: usize = 8;

/// Chances over whole numbers. They add up to less than 1 if a cast may never end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Lowest first. Nearly always there is one.
    runs: SmallVec<[Run; 1]>,
}

/// The chances of the values from `low` up.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    low: i64,
    chances: Vec<f64>,
}

impl Run {
    #[inline]
    fn end(&self) -> i64 {
        self.low.saturating_add(self.chances.len() as i64)
    }

    /// Returns the cells added.
    #[inline]
    fn add(&mut self, low: i64, chances: &[f64], scale: f64) -> usize {
        let from = low.wrapping_sub(self.low) as usize;
        match self.chances.get_mut(from..from.wrapping_add(chances.len())) {
            Some(held) => add_scaled(held, chances, scale),
            None => return self.grow_and_add(low, chances, scale),
        }
        0
    }

    #[inline(never)]
    fn grow_and_add(&mut self, low: i64, chances: &[f64], scale: f64) -> usize {
        let before = self.chances.len();
        if low < self.low {
            let gap = (self.low - low) as usize;
            self.chances.resize(before + gap, 0.0);
            self.chances.rotate_right(gap);
            self.low = low;
        }
        let from = (low - self.low) as usize;
        self.chances.resize(self.chances.len().max(from + chances.len()), 0.0);
        add_scaled(&mut self.chances[from..], chances, scale);
        self.chances.len() - before
    }
}

impl Distribution {
    /// Each possible value with its chance, lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> + '_ {
        let each = self.runs.iter().flat_map(|run| {
            run.chances.iter().enumerate().map(|(at, chance)| (run.low.saturating_add(at as i64), *chance))
        });
        each.filter(|(_, chance)| *chance > 0.0)
    }

    pub fn chance(&self, value: i64) -> f64 {
        self.within(value..=value)
    }

    pub fn at_most(&self, value: i64) -> f64 {
        self.within(i64::MIN..=value)
    }

    pub fn at_least(&self, value: i64) -> f64 {
        self.within(value..=i64::MAX)
    }

    pub fn within(&self, values: RangeInclusive<i64>) -> f64 {
        let part = |run: &Run| {
            let place = |value: i64| value.saturating_sub(run.low).clamp(0, run.chances.len() as i64) as usize;
            let chances = run.chances.get(place(*values.start())..place(values.end().saturating_add(1)));
            chances.into_iter().flatten().fold(0.0, |sum, chance| sum + chance)
        };
        self.runs.iter().fold(0.0, |sum, run| sum + part(run))
    }

    pub fn mean(&self) -> f64 {
        self.iter().fold(0.0, |sum, (value, chance)| sum + value as f64 * chance)
    }

    /// The values that are left when no more than `tail` is cut from each end.
    pub fn bulk(&self, tail: f64) -> RangeInclusive<i64> {
        let first_past_tail = |values: &mut dyn Iterator<Item = (i64, f64)>| {
            let mut cut = 0.0;
            let mut kept = values.skip_while(|(_, chance)| {
                cut += chance;
                cut <= tail
            });
            kept.next().map_or(0, |(value, _)| value)
        };
        first_past_tail(&mut self.iter())..=first_past_tail(&mut self.iter().rev())
    }

    /// Adds `scale` times another distribution, moved up by `shift`. Returns the cells added.
    #[inline]
    pub fn add(&mut self, other: &Distribution, shift: i64, scale: f64) -> usize {
        let mut add = |run: &Run| self.add_run(run.low.saturating_add(shift), &run.chances, scale);
        match &other.runs[..] {
            [only] => add(only),
            runs => runs.iter().map(add).sum(),
        }
    }

    /// Adds `scale` times `chances`, the first of which is for the value `low`. Returns the cells added.
    #[inline]
    pub(crate) fn add_run(&mut self, low: i64, chances: &[f64], scale: f64) -> usize {
        if let [run] = &mut self.runs[..]
            && low.abs_diff(run.low) <= (run.chances.len() as u64).max(WIDEST_GAP as u64)
        {
            return run.add(low, chances, scale);
        }
        self.add_apart(low, chances, scale)
    }

    #[inline(never)]
    fn add_apart(&mut self, low: i64, chances: &[f64], scale: f64) -> usize {
        let reach = low.saturating_add(chances.len() as i64 + WIDEST_GAP);
        let first = self.runs.partition_point(|run| run.end().saturating_add(WIDEST_GAP) < low);
        let near = self.runs[first..].partition_point(|run| run.low <= reach);
        if near == 0 {
            // Most runs soon grow a little.
            let mut run = Run { low, chances: Vec::with_capacity(chances.len() + SPARE_CELLS) };
            run.chances.extend(chances.iter().map(|chance| chance * scale));
            self.runs.insert(first, run);
            return chances.len() + size_of::<Run>() / 8;
        }
        let mut grown = self.runs[first].add(low, chances, scale);
        for _ in 1..near {
            let next = self.runs.remove(first + 1);
            grown += self.runs[first].add(next.low, &next.chances, 1.0).saturating_sub(next.chances.len());
        }
        grown
    }

    /// The memory that it holds, in chances.
    pub fn cells(&self) -> usize {
        self.runs.iter().map(|run| run.chances.len() + size_of::<Run>() / 8).sum()
    }

    pub(crate) fn only_value(&self) -> Option<i64> {
        match &self.runs[..] {
            [Run { low, chances }] if chances.len() == 1 => Some(*low),
            _ => None,
        }
    }

    /// Drops chances that are too small to matter from the ends of each run.
    pub(crate) fn trim(&mut self, negligible: f64) {
        let matters = |chance: &f64| *chance > negligible;
        self.runs.retain(|run| {
            run.chances.truncate(run.chances.iter().rposition(matters).map_or(0, |last| last + 1));
            let first = run.chances.iter().position(matters).unwrap_or(0);
            run.chances.drain(..first);
            run.low += first as i64;
            !run.chances.is_empty()
        });
    }
}

impl FromIterator<(i64, f64)> for Distribution {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(chances: I) -> Distribution {
        let mut distribution = Distribution::default();
        for (value, chance) in chances.into_iter().filter(|(_, chance)| *chance > 0.0) {
            distribution.add_run(value, &[chance], 1.0);
        }
        distribution
    }
}
