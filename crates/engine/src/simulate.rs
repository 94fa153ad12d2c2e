//! The simulate driver: many casts with play's own roller.

use rustc_hash::FxHashMap;

use crate::{Budget, Distribution, Machine, Means, Measure, Next, Roller, Stop, budget::Meter, measure::Weigh};

const LONGEST_CAST: u64 = 2_000_000;

/// Plays `casts` casts, answering each decision with `decide`, and gives each measure's frequencies.
pub fn simulate<M: Machine>(
    machine: &M,
    casts: u64,
    roller: &mut Roller,
    budget: &Budget,
    mut decide: impl FnMut(M::State) -> M::Choice,
) -> Result<Vec<Distribution>, Stop> {
    budget.allow(casts, 0)?;
    let mut meter = Meter::new(budget);
    let mut pools = FxHashMap::default();
    let mut seen = vec![Distribution::default(); M::Measure::ALL.len()];
    for _ in 0..casts {
        let (mut state, mut measures) = (machine.start(), Means::<M>::default());
        let watch = &mut Weigh { row: measures.as_mut(), chance: 1.0 };
        for step in 0.. {
            state = match machine.next(state) {
                Next::Done => break,
                _ if step == LONGEST_CAST => return Err(Stop::Endless(LONGEST_CAST)),
                Next::Decide(_) => machine.chosen(state, decide(state), watch),
                Next::Roll(roll) => {
                    let pool = pools.entry(roll).or_insert_with(|| machine.pool(roll));
                    meter.spend(1 + pool.size() as usize, 0)?;
                    machine.rolled(state, machine.read(roll, pool.tally(roller)), watch)
                }
            };
        }
        for (seen, value) in seen.iter_mut().zip(measures.as_ref()) {
            seen.add(*value as i64, &[1.0], 1.0);
        }
    }
    seen.iter_mut().flat_map(|seen| &mut seen.chances).for_each(|count| *count /= casts as f64);
    Ok(seen)
}
