//! Gaussian elimination for a loop of states.
//!
//! Each pivot is the sum of the ways out, never one minus the ways back (Grassmann, Taksar and
//! Heyman's method), so a loop that is almost never left loses no precision.

use std::ops::Range;

use crate::{Stop, budget::Meter, measure::add_scaled};

struct Row {
    /// Entries for states eliminated earlier, then for later ones.
    behind: Range<usize>,
    ahead: Range<usize>,
    /// The chance of moving on rather than coming back. Zero in a loop with no way out.
    onward: f64,
    leaves: f64,
}

pub(super) struct Eliminated {
    rows: Vec<Row>,
    entries: Vec<(usize, f64)>,
}

impl Eliminated {
    /// `links` adds a state's chances of reaching each member to a row, and returns its chance of
    /// leaving the loop.
    pub(super) fn new(
        size: usize,
        meter: &mut Meter<'_>,
        mut links: impl FnMut(usize, &mut [f64]) -> f64,
    ) -> Result<Eliminated, Stop> {
        let (mut rows, mut entries) = (Vec::<Row>::with_capacity(size), Vec::with_capacity(4 * size));
        let mut row = vec![0.0; size];
        for state in 0..size {
            row.fill(0.0);
            let mut leaves = links(state, &mut row);
            let (first, mut steps) = (entries.len(), size / 4);
            for (earlier, known) in rows.iter().enumerate() {
                let chance = row[earlier];
                if chance > 0.0 {
                    entries.push((earlier, chance));
                    leaves += chance * known.leaves;
                    entries[known.ahead.clone()].iter().for_each(|&(later, share)| row[later] += chance * share);
                    steps += known.ahead.len();
                }
            }
            let middle = entries.len();
            let onward = leaves + row[state + 1..].iter().sum::<f64>();
            entries
                .extend((state + 1..size).filter(|later| row[*later] > 0.0).map(|later| (later, row[later] / onward)));
            let leaves = if onward > 0.0 { leaves / onward } else { 1.0 };
            rows.push(Row { behind: first..middle, ahead: middle..entries.len(), onward, leaves });
            meter.spend(steps, size_of_val(entries.as_slice()))?;
        }
        Ok(Eliminated { rows, entries })
    }

    pub(super) fn size(&self) -> usize {
        self.rows.len() + self.entries.len()
    }

    /// Turns what each state gains in one visit into what it gains until the loop is left.
    pub(super) fn expect<R: Copy + AsRef<[f64]> + AsMut<[f64]>>(&self, means: &mut [R]) {
        let gather = |means: &mut [R], state: usize, entries: &Range<usize>| {
            for &(other, chance) in &self.entries[entries.clone()] {
                let theirs = means[other];
                add_scaled(means[state].as_mut(), theirs.as_ref(), chance);
            }
        };
        for (state, row) in self.rows.iter().enumerate() {
            gather(means, state, &row.behind);
            // With no way out this makes any gain infinite, as it should be.
            means[state].as_mut().iter_mut().filter(|mean| **mean != 0.0).for_each(|mean| *mean /= row.onward);
        }
        for (state, row) in self.rows.iter().enumerate().rev() {
            gather(means, state, &row.ahead);
        }
    }

    /// Turns the chance of entering at each state into its expected visits. There must be a way out.
    pub(super) fn visit(&self, chances: &mut [f64]) {
        let scatter = |chances: &mut [f64], state: usize, entries: &Range<usize>| {
            let mine = chances[state];
            self.entries[entries.clone()].iter().for_each(|&(other, share)| chances[other] += mine * share);
        };
        for (state, row) in self.rows.iter().enumerate() {
            scatter(chances, state, &row.ahead);
        }
        for (state, row) in self.rows.iter().enumerate().rev() {
            chances[state] /= row.onward;
            scatter(chances, state, &row.behind);
        }
    }
}
