//! Measures, the whole numbers that a cast yields, and goals that weigh them.

use crate::Machine;

/// What a measure is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct About<Text = &'static str> {
    /// For scripts and goals: `style_spent`.
    pub name: Text,
    /// Reads well after a figure: "1.5 *Burn*", "81% *to finish*".
    pub label: Text,
    /// Whether it is 0 or 1, so that its mean is a probability.
    pub is_chance: bool,
}

impl About {
    pub const fn count(name: &'static str, label: &'static str) -> About {
        About { name, label, is_chance: false }
    }

    pub const fn chance(name: &'static str, label: &'static str) -> About {
        About { name, label, is_chance: true }
    }
}

impl About<&str> {
    pub fn owned(self) -> About<String> {
        About { name: self.name.into(), label: self.label.into(), is_chance: self.is_chance }
    }
}

impl About<String> {
    pub fn borrowed(&self) -> About<&str> {
        About { name: &self.name, label: &self.label, is_chance: self.is_chance }
    }
}

/// A machine's measures. Declare them with [`measures!`](crate::measures).
pub trait Measure: Copy {
    const ALL: &'static [About];
    /// One figure per measure, in the order of `ALL`.
    type Row: Copy + Default + AsRef<[f64]> + AsMut<[f64]>;

    fn index(self) -> usize;
}

/// One figure for each of a machine's measures.
pub type Means<M> = <<M as Machine>::Measure as Measure>::Row;

/// Declares an enum of measures, each `count(name, label)` or `chance(name, label)`.
#[macro_export]
macro_rules! measures {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$doc:meta])* $variant:ident = $kind:ident($key:literal, $label:literal)),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name { $($(#[$doc])* $variant),+ }

        impl $crate::Measure for $name {
            const ALL: &'static [$crate::About] = &[$($crate::About::$kind($key, $label)),+];
            type Row = [f64; [$($key),+].len()];

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }
    };
}

/// What best play maximises: a weight for each measure.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(pub Vec<f64>);

impl Goal {
    #[inline]
    pub fn worth(&self, means: &[f64]) -> f64 {
        weigh(&self.0, means)
    }

    /// Whether one worth beats another by more than rounding, so that ties stay ties.
    #[inline]
    pub fn beats(worth: f64, rival: f64) -> bool {
        worth > rival && worth - rival > 1e-13 * worth.abs().min(rival.abs()).max(1e-200)
    }
}

#[inline(always)]
pub(crate) fn weigh(weights: &[f64], means: &[f64]) -> f64 {
    let terms = || weights.iter().zip(means).map(|(weight, mean)| weight * mean);
    let worth = terms().fold(0.0, |sum, term| sum + term);
    // An endless measure that the goal ignores gives NaN, and counts for nothing.
    if worth.is_nan() { terms().filter(|term| !term.is_nan()).sum() } else { worth }
}

#[inline]
pub(crate) fn add_scaled(sum: &mut [f64], row: &[f64], scale: f64) {
    for (sum, figure) in sum.iter_mut().zip(row) {
        *sum += scale * figure;
    }
}

/// Adds gains to a row, weighed by the chance of the step that yields them.
pub(crate) struct Weigh<'a> {
    pub(crate) row: &'a mut [f64],
    pub(crate) chance: f64,
}

impl<M: Measure, F> crate::Watch<M, F> for Weigh<'_> {
    #[inline]
    fn gain(&mut self, measure: M, amount: i32) {
        self.row[measure.index()] += self.chance * f64::from(amount);
    }
}
