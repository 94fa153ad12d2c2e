//! The simulate driver: many casts with play's own roller.

use rustc_hash::FxHashMap;

use crate::{Budget, Distribution, Event, Machine, Measure, Meter, Next, Roller, Stop, Watch};

/// What a number of casts came to.
pub struct Sample<'a> {
    casts: u64,
    counts: Vec<Distribution>,
    event: Option<(&'a dyn Event, Vec<usize>)>,
    met: u64,
}

impl<'a> Sample<'a> {
    /// A cast with more rolls and choices than this is taken to be endless.
    pub const LONGEST_CAST: u64 = 2_000_000;

    pub fn new(measures: usize, event: Option<&'a dyn Event>) -> Sample<'a> {
        let event = event.map(|event| (event, event.watched().iter().map(|it| it.measure).collect()));
        Sample { casts: 0, counts: vec![Distribution::default(); measures], event, met: 0 }
    }

    /// Counts a cast that ended with these measures.
    pub fn add(&mut self, totals: &[i64]) -> Result<(), Stop> {
        self.casts += 1;
        for (counts, total) in self.counts.iter_mut().zip(totals) {
            counts.add_run(*total, &[1.0], 1.0);
        }
        if let Some((event, watched)) = &self.event {
            let watched: smallvec::SmallVec<[i64; 8]> = watched.iter().map(|measure| totals[*measure]).collect();
            self.met += u64::from(event.holds(&watched)?);
        }
        Ok(())
    }

    /// How often each measure had each value.
    pub fn distributions(&self) -> Vec<Distribution> {
        let shares =
            |counts: &Distribution| counts.iter().map(|(value, count)| (value, count / self.casts as f64)).collect();
        self.counts.iter().map(shares).collect()
    }

    /// How often the event was met.
    pub fn chance(&self) -> Option<f64> {
        self.event.is_some().then(|| self.met as f64 / self.casts as f64)
    }
}

struct Totals(Vec<i64>);

impl<M: Measure, F> Watch<M, F> for Totals {
    #[inline]
    fn gain(&mut self, measure: M, amount: i32) {
        self.0[measure.index()] += i64::from(amount);
    }
}

/// Plays `casts` casts, answering each decision with `decide`, and gives how often each measure had each value.
pub fn simulate<M: Machine>(
    machine: &M,
    casts: u64,
    roller: &mut Roller,
    budget: &Budget,
    decide: impl FnMut(M::State) -> M::Choice,
) -> Result<Vec<Distribution>, Stop> {
    let mut sample = Sample::new(M::Measure::ALL.len(), None);
    into(&mut sample, machine, casts, roller, budget, decide)?;
    Ok(sample.distributions())
}

pub(crate) fn into<M: Machine>(
    sample: &mut Sample<'_>,
    machine: &M,
    casts: u64,
    roller: &mut Roller,
    budget: &Budget,
    mut decide: impl FnMut(M::State) -> M::Choice,
) -> Result<(), Stop> {
    budget.allow(casts, 0)?;
    let mut meter = Meter::up_to(u64::MAX, budget);
    let mut pools = FxHashMap::default();
    let mut totals = Totals(vec![0; M::Measure::ALL.len()]);
    for _ in 0..casts {
        let mut state = machine.start();
        totals.0.fill(0);
        for step in 0.. {
            state = match machine.next(state) {
                Next::Done => break,
                _ if step == Sample::LONGEST_CAST => return Err(Stop::Endless(Sample::LONGEST_CAST)),
                Next::Decide(_) => machine.chosen(state, decide(state), &mut totals),
                Next::Roll(roll) => {
                    let pool = pools.entry(roll).or_insert_with(|| machine.pool(roll));
                    meter.spend(1 + pool.size() as usize, 0)?;
                    machine.rolled(state, machine.read(roll, pool.tally(roller)), &mut totals)
                }
            };
        }
        sample.add(&totals.0)?;
    }
    Ok(())
}
