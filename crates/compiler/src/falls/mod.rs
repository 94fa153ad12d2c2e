//! How a roll can fall, or a hand be picked from, as far as anything will read it.
//!
//! | What is read | Method | Cost |
//! |---|---|---|
//! | sums, counts and symbols | add one die at a time | dice × faces × results |
//! | highest, lowest, alike | one sweep over the faces | faces × dice² × results |
//! | the whole hand | the same sweep | every different hand |

mod picks;
mod sweep;
mod totals;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spellwright_engine::{Distribution, Meter};

pub(crate) use self::picks::picks;
use crate::{
    Dice, Symbols,
    hand::{Hands, Reading, Wanted},
    limits,
    run::Fault,
};

/// What looking a result up costs, in steps.
const LOOK_UP: usize = 30;

type Key = SmallVec<[i64; 6]>;

/// One reading, the widest, is kept as a whole distribution beside each combination of the rest.
type Table = IndexMap<Key, Distribution, FxBuildHasher>;

/// Each result, as a value for each reading.
#[derive(Default)]
pub(crate) struct Falls {
    width: usize,
    values: Vec<i64>,
    chances: Vec<f64>,
}

impl Falls {
    pub(crate) fn clear(&mut self, width: usize) {
        self.width = width;
        self.values.clear();
        self.chances.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, values: impl IntoIterator<Item = i64>, chance: f64) {
        self.values.extend(values);
        self.chances.push(chance);
    }

    /// Adds a result that is an earlier one, moved some number of times.
    #[inline]
    fn push_moved(&mut self, earlier: usize, by: &[i64], times: i64) {
        for (at, by) in by.iter().enumerate() {
            self.values.push(self.values[earlier * self.width + at] + by * times);
        }
        self.chances.push(1.0);
    }

    pub(crate) fn count(&self) -> usize {
        self.chances.len()
    }

    #[inline]
    pub(crate) fn values(&self, at: usize) -> &[i64] {
        &self.values[at * self.width..][..self.width]
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[i64], f64)> {
        self.chances.iter().enumerate().map(|(at, chance)| (self.values(at), *chance))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.values) + size_of_val(&*self.chances)
    }

    /// The last `width` numbers of each key are the readings, with the one at `lane` left at 0.
    fn of(table: Table, width: usize, lane: Option<usize>) -> Falls {
        let mut falls = Falls { width, ..Falls::default() };
        for (key, spread) in table {
            for (value, chance) in spread.iter() {
                let readings = key[key.len() - width..].iter().enumerate();
                falls.push(readings.map(|(at, other)| if lane == Some(at) { value } else { *other }), chance);
            }
        }
        falls
    }
}

/// What working out one roll needs, and a count of its work.
pub(crate) struct Bench<'a> {
    pub(crate) symbols: &'a Symbols,
    pub(crate) hands: &'a mut Hands,
    pub(crate) meter: &'a mut Meter,
    pub(crate) spent: u64,
}

impl Bench<'_> {
    #[inline]
    fn spend(&mut self, steps: usize, bytes: impl FnOnce() -> usize) -> Result<(), Fault> {
        self.spent += steps as u64;
        if !self.meter.is_due(steps) {
            return Ok(());
        }
        self.foresee(0)?;
        Ok(self.meter.check(bytes() + self.hands.bytes())?)
    }

    /// Refuses at once if this much more would be too much.
    fn foresee(&self, steps: u64) -> Result<(), Fault> {
        if self.spent.saturating_add(steps) > limits::STEPS_FOR_A_ROLL { Err(Fault::TooManyResults) } else { Ok(()) }
    }
}

pub(crate) fn falls(pool: &[Dice], wanted: &[Wanted], bench: &mut Bench<'_>) -> Result<Falls, Fault> {
    let size: i64 = pool.iter().map(|dice| dice.count).sum();
    if size <= 1 || wanted.iter().all(Wanted::is_a_total) {
        totals::added(pool, wanted, bench)
    } else {
        sweep::swept(pool, wanted, bench)
    }
}

/// The reading that is likely to take the most values.
fn widest(wanted: &[Wanted]) -> Option<usize> {
    let first = |test: fn(Reading) -> bool| wanted.iter().position(|wanted| test(wanted.reading));
    first(|reading| reading == Reading::Sum).or(first(Reading::is_a_total))
}

fn certain() -> Distribution {
    Distribution::from_iter([(0, 1.0)])
}

fn table_bytes(table: &Table, cells: usize) -> usize {
    table.capacity() * (size_of::<(Key, Distribution)>() + 32) + 8 * cells
}
