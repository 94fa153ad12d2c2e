//! Where a table's rows and its dice do not meet.

use super::RollTable;
use crate::{Result, dice::merged};

/// Runs of rolls, lowest first.
#[derive(Debug, Default, PartialEq)]
pub struct Coverage {
    /// They give no row.
    pub gaps: Vec<(i32, i32)>,
    /// They give several.
    pub overlaps: Vec<(i32, i32)>,
    /// Rows that cannot come up.
    pub beyond: Vec<(i32, i32)>,
}

impl RollTable {
    pub fn coverage(&self) -> Result<Coverage> {
        let totals = self.dice()?.totals();
        let mut rolls: Vec<(i32, i32)> = self.rows.iter().map(|row| row.roll).collect();
        rolls.sort_unstable();
        let mut coverage = Coverage::default();
        // The lowest roll above every row so far.
        let mut next = i32::MIN;
        for (low, high) in rolls {
            if low > next {
                coverage.gaps.extend(within(&totals, (next, low - 1)));
            } else if low < next {
                coverage.overlaps.push((low, high.min(next - 1)));
            }
            if within(&totals, (low, high)).next().is_none() {
                coverage.beyond.push((low, high));
            }
            next = next.max(high.saturating_add(1));
        }
        coverage.gaps.extend(within(&totals, (next, i32::MAX)));
        coverage.overlaps = merged(coverage.overlaps).into_iter().flat_map(|run| within(&totals, run)).collect();
        Ok(coverage)
    }
}

/// The parts of the runs of `totals` that lie from `low` to `high`.
pub(super) fn within(totals: &[(i32, i32)], (low, high): (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    let from_low = &totals[totals.partition_point(|run| run.1 < low)..];
    from_low.iter().take_while(move |run| run.0 <= high).map(move |run| (run.0.max(low), run.1.min(high)))
}
