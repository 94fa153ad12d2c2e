//! Distributions inside a loop, solved for one value of a measure at a time.

use std::{
    collections::BTreeMap,
    ops::Bound::{Excluded, Unbounded},
};

use super::{
    NEGLIGIBLE,
    arrival::{Arrival, SoFar},
};
use crate::{
    Distribution, Meter, Stop,
    measure::add_scaled,
    solve::linear::{Eliminated, Inner},
};

/// A loop is followed until this share of what entered it is left.
const TAIL: f64 = 1e-15;
/// What finding a row costs, in steps.
const ROW_STEPS: usize = 20;

/// From one member of a loop to another.
pub(super) struct Step<'a> {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) chance: f64,
    pub(super) gains: &'a [i64],
}

/// A loop's members: how each is entered, the steps between them in the order of `from`, and each one's chance of leaving.
pub(super) struct Circle<'a> {
    pub(super) entries: Vec<Option<Arrival>>,
    pub(super) steps: Vec<Step<'a>>,
    pub(super) leaves: Vec<f64>,
}

/// For each value of a measure, a chance at each member.
type Rows = BTreeMap<i64, Vec<f64>>;

impl Circle<'_> {
    /// All the visits to each member, taken together.
    pub(super) fn visits(&self, measures: &[usize], meter: &mut Meter) -> Result<Vec<Arrival>, Stop> {
        let whole = self.eliminate(|_| true, meter)?;
        let mut chances: Vec<f64> =
            self.entries.iter().map(|entry| entry.as_ref().map_or(0.0, |it| it.chance)).collect();
        whole.visit(&mut chances);
        let arrival = |chance| Arrival { chance, ..Arrival::never(measures.len()) };
        let mut visits: Vec<Arrival> = chances.into_iter().map(arrival).collect();
        for (at, measure) in measures.iter().enumerate() {
            for (visit, mut spread) in visits.iter_mut().zip(self.spreads(at, *measure, &whole, meter)?) {
                spread.trim(NEGLIGIBLE);
                visit.measures[at] = spread.only_value().map_or(SoFar::Spread(spread), SoFar::Certain);
            }
        }
        Ok(visits)
    }

    /// The loop of the steps that are kept. Taking any other counts as leaving it.
    fn eliminate(&self, is_kept: impl Fn(&Step<'_>) -> bool, meter: &mut Meter) -> Result<Eliminated, Stop> {
        let mut leaves = self.leaves.clone();
        let mut links = Vec::new();
        let mut firsts = vec![0; leaves.len() + 1];
        for step in &self.steps {
            if is_kept(step) {
                links.push(Inner { member: step.to, chance: step.chance });
            } else {
                leaves[step.from] += step.chance;
            }
            firsts[step.from + 1] = links.len();
        }
        let mut eliminated = Eliminated::default();
        eliminated.eliminate(leaves.len(), meter, |at| (&links[firsts[at]..firsts[at + 1]], leaves[at]))?;
        Ok(eliminated)
    }

    /// How far a measure stands from its value at the last member, if that never depends on the way round.
    fn levels(&self, measure: usize) -> Option<Vec<i64>> {
        let mut levels = vec![None; self.leaves.len()];
        *levels.last_mut()? = Some(0);
        // The walk entered at the last member, and left each other one before the one that led to it.
        for step in self.steps.iter().rev() {
            let level = levels[step.from]? + step.gains[measure];
            if *levels[step.to].get_or_insert(level) != level {
                return None;
            }
        }
        levels.into_iter().collect()
    }

    /// The visits of each member that can leave, by the value of one measure.
    fn spreads(
        &self,
        at: usize,
        measure: usize,
        whole: &Eliminated,
        meter: &mut Meter,
    ) -> Result<Vec<Distribution>, Stop> {
        let (levels, rows) = match self.levels(measure) {
            Some(levels) => {
                let mut rows = self.entering(at, &levels);
                rows.values_mut().for_each(|row| whole.visit(row));
                meter.spend(rows.len() * whole.size(), 0)?;
                (levels, rows)
            }
            None => {
                let levels = vec![0; self.leaves.len()];
                let rows = self.sweep(self.entering(at, &levels), measure, meter)?;
                (levels, rows)
            }
        };
        let column = |(member, level): (usize, i64)| {
            // Only what leaves the loop is sent on.
            let rows = rows.iter().take_while(|_| self.leaves[member] > 0.0);
            rows.map(|(value, row)| (value.saturating_add(level), row[member])).collect()
        };
        Ok(levels.into_iter().enumerate().map(column).collect())
    }

    fn entering(&self, at: usize, levels: &[i64]) -> Rows {
        let mut rows = Rows::new();
        for (member, entry) in self.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.as_ref()?))) {
            for (value, chance) in entry.measures[at].clone().distribution(entry.chance).iter() {
                self.row(&mut rows, value.saturating_sub(levels[member]))[member] += chance;
            }
        }
        rows
    }

    fn row<'r>(&self, rows: &'r mut Rows, value: i64) -> &'r mut Vec<f64> {
        rows.entry(value).or_insert_with(|| vec![0.0; self.leaves.len()])
    }

    /// Goes up the values and down again until nothing is left. A measure that only rises needs one sweep.
    fn sweep(&self, mut waiting: Rows, measure: usize, meter: &mut Meter) -> Result<Rows, Stop> {
        let level = self.eliminate(|step| step.gains[measure] == 0, meter)?;
        let mut moves: BTreeMap<i64, Vec<(usize, usize, f64)>> = BTreeMap::new();
        for step in self.steps.iter().filter(|step| step.gains[measure] != 0) {
            moves.entry(step.gains[measure]).or_default().push((step.from, step.to, step.chance));
        }
        let tail = TAIL * waiting.values().flatten().sum::<f64>();
        let mut visited = Rows::new();
        let mut is_rising = moves.last_key_value().is_some_and(|(gain, _)| *gain > 0);
        let mut last = None;
        loop {
            let past = last.map_or(Unbounded, Excluded);
            let next = if is_rising {
                waiting.range((past, Unbounded)).next()
            } else {
                waiting.range((Unbounded, past)).next_back()
            };
            last = next.map(|(value, _)| *value);
            let Some((value, mut row)) = last.and_then(|value| waiting.remove_entry(&value)) else {
                if waiting.values().flatten().sum::<f64>() <= tail {
                    return Ok(visited);
                }
                is_rising = !is_rising;
                continue;
            };
            level.visit(&mut row);
            let mut steps = row.len() + level.size();
            let is_fading = waiting.is_empty() && row.iter().sum::<f64>() < tail;
            for (gain, alike) in moves.iter().filter(|_| !is_fading) {
                if alike.iter().any(|(from, _, chance)| row[*from] * chance > NEGLIGIBLE) {
                    let moved = self.row(&mut waiting, value.saturating_add(*gain));
                    alike.iter().for_each(|(from, to, chance)| moved[*to] += row[*from] * chance);
                }
                steps += ROW_STEPS + alike.len();
            }
            let row_bytes = 2 * size_of_val(&*row) + 64;
            visited.entry(value).and_modify(|before| add_scaled(before, &row, 1.0)).or_insert(row);
            meter.spend(steps + 3 * ROW_STEPS, (visited.len() + waiting.len()) * row_bytes)?;
        }
    }
}
