//! How a state is reached: with what chance, and with how much of each measure so far.

use crate::Distribution;

#[derive(Clone)]
pub(super) enum SoFar {
    /// Most measures have one value in most states.
    Certain(i64),
    Spread(Distribution),
}

pub(super) struct Arrival {
    pub(super) chance: f64,
    pub(super) measures: Box<[SoFar]>,
}

impl SoFar {
    /// `chance` is that of the arrival.
    pub(super) fn distribution(self, chance: f64) -> Distribution {
        match self {
            SoFar::Certain(value) => Distribution::from_iter([(value, chance)]),
            SoFar::Spread(distribution) => distribution,
        }
    }

    fn cells(&self) -> usize {
        if let SoFar::Spread(distribution) = self { distribution.cells() } else { 0 }
    }
}

impl Arrival {
    pub(super) fn never(measures: usize) -> Arrival {
        Arrival { chance: 0.0, measures: vec![SoFar::Certain(0); measures].into() }
    }

    pub(super) fn certain(measures: usize) -> Arrival {
        Arrival { chance: 1.0, ..Arrival::never(measures) }
    }

    /// The memory that it holds, in chances.
    pub(super) fn cells(&self) -> usize {
        size_of_val(&*self.measures) / 8 + self.measures.iter().map(SoFar::cells).sum::<usize>()
    }

    pub(super) fn trim(&mut self, negligible: f64) {
        for so_far in &mut self.measures {
            if let SoFar::Spread(distribution) = so_far {
                distribution.trim(negligible);
            }
        }
    }

    /// The same arrival, with no value at all for some measures.
    pub(super) fn without(&self, is_dropped: impl Fn(usize) -> bool) -> Arrival {
        let kept = |(at, so_far): (usize, &SoFar)| match is_dropped(at) {
            true => SoFar::Spread(Distribution::default()),
            false => so_far.clone(),
        };
        Arrival { chance: self.chance, measures: self.measures.iter().enumerate().map(kept).collect() }
    }

    pub(super) fn into_distributions(self) -> Vec<Distribution> {
        self.measures.into_iter().map(|so_far| so_far.distribution(self.chance)).collect()
    }

    /// Takes in a share of another arrival, moved by a step's gains. Returns the cells added.
    #[inline(always)]
    pub(super) fn join(&mut self, from: &Arrival, share: f64, gains: impl Iterator<Item = i64>) -> usize {
        let mut grown = 0;
        for ((mine, theirs), gain) in self.measures.iter_mut().zip(&from.measures).zip(gains) {
            if let SoFar::Certain(value) = mine {
                if let SoFar::Certain(other) = theirs
                    && (self.chance == 0.0 || *value == other.saturating_add(gain))
                {
                    *value = other.saturating_add(gain);
                    continue;
                }
                *mine = SoFar::Spread(SoFar::Certain(*value).distribution(self.chance));
            }
            let SoFar::Spread(mine) = mine else { continue };
            grown += match theirs {
                SoFar::Certain(value) => mine.add_run(value.saturating_add(gain), &[from.chance], share),
                SoFar::Spread(theirs) => mine.add(theirs, gain, share),
            };
        }
        self.chance += from.chance * share;
        grown
    }
}
