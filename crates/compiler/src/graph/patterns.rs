//! The patterns that have been traced from one step, and finding the one that fits a state.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::pattern::Pattern;

/// Tracing costs a few plain runs, so past this many it must be earned by patterns that were used again.
const FREE_TRACES: usize = 24;
const MOST_PINNINGS: usize = 12;
const LONGEST_SHELF: usize = 48;

/// A bit for each form that a pattern holds for only one value of.
type Pinning = u64;

#[derive(Default)]
pub(super) struct Patterns {
    all: Vec<Pattern>,
    last: usize,
    pinnings: Vec<Pinning>,
    /// By the values of their pinned forms.
    shelves: FxHashMap<u64, Vec<usize>>,
    traces: usize,
    hits: usize,
    misses: usize,
}

fn shelf(mut pinning: Pinning, values: &[i64]) -> u64 {
    let mut hasher = FxHasher::default();
    pinning.hash(&mut hasher);
    while pinning != 0 {
        values[pinning.trailing_zeros() as usize].hash(&mut hasher);
        pinning &= pinning - 1;
    }
    hasher.finish()
}

impl Patterns {
    /// `values` has what each form comes to in the state.
    #[inline]
    pub(super) fn find(&mut self, values: &[i64]) -> Option<&mut Pattern> {
        if !self.all.get(self.last).is_some_and(|last| last.holds(values)) {
            let shelved = self.pinnings.iter().filter_map(|pinning| self.shelves.get(&shelf(*pinning, values)));
            let found = shelved.flatten().find(|at| self.all[**at].holds(values));
            self.misses += usize::from(found.is_none());
            self.last = *found?;
        }
        self.hits += 1;
        self.all.get_mut(self.last)
    }

    /// A state is still traced now and then, ever more seldom, in case things have changed.
    pub(super) fn is_worth_tracing(&self) -> bool {
        self.traces < FREE_TRACES + self.hits / 2 + self.misses.isqrt() / 2
    }

    pub(super) fn keep(&mut self, pattern: Pattern, values: &[i64]) -> &mut Pattern {
        let pinned = pattern.bounds.iter().filter(|bound| bound.low == bound.high);
        let pinning = pinned.fold(0, |pinning, bound| pinning | 1 << bound.form.index());
        if !self.pinnings.contains(&pinning) && self.pinnings.len() < MOST_PINNINGS {
            self.pinnings.push(pinning);
        }
        // Any pinning that it has all of will find it again.
        let usable = self.pinnings.iter().filter(|known| *known & !pinning == 0).max_by_key(|known| known.count_ones());
        self.last = self.all.len();
        if let Some(shelf) = usable.map(|pinning| self.shelves.entry(shelf(*pinning, values)).or_default()) {
            shelf.truncate(LONGEST_SHELF);
            shelf.insert(0, self.last);
        }
        self.traces += 1;
        self.all.push(pattern);
        &mut self.all[self.last]
    }
}
