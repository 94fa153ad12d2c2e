//! The trait that every system's rules implement, once.

use std::{fmt::Debug, hash::Hash};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Answer, Asked, Measure, Pool, Tally};

/// What a cast is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next<R> {
    Roll(R),
    Decide(Who),
    Done,
}

/// Whose decision it is. Best play never makes the GM's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Who {
    Player,
    Gm,
}

/// Hears what a step yields.
pub trait Watch<M, F> {
    /// Adds to a measure. A step that can repeat for ever must not subtract.
    fn gain(&mut self, measure: M, amount: i32);

    /// Reports something to show or to write on a sheet. Only live play calls `fact`.
    #[inline]
    fn fact(&mut self, _fact: impl FnOnce() -> F) {}
}

/// Ignores a step's yield, for looking ahead.
pub struct Unwatched;

impl<M, F> Watch<M, F> for Unwatched {
    #[inline]
    fn gain(&mut self, _: M, _: i32) {}
}

/// A cast's rules as a pure state machine. Its fields are the constants: rules and sheets.
///
/// The solver calls `next`, `rolled`, `chosen` and `place` millions of times, so they should not
/// allocate. It calls `pool` and `read` once for each distinct [`Machine::Roll`].
pub trait Machine {
    /// Only what the future depends on. Running totals belong in measures.
    type State: Copy + Eq + Hash + Debug + Serialize + DeserializeOwned;
    /// Names a roll. Equal rolls must have equal pools and readings.
    type Roll: Copy + Eq + Hash;
    /// What matters about a result. The less it holds, the more results merge.
    type Reading: Copy + Eq + Hash;
    type Choice: Copy + Eq + Debug;
    type Measure: Measure;
    type Fact;

    fn start(&self) -> Self::State;

    fn next(&self, state: Self::State) -> Next<Self::Roll>;

    fn pool(&self, roll: Self::Roll) -> Pool;

    fn read(&self, roll: Self::Roll, tally: Tally) -> Self::Reading;

    fn rolled(
        &self,
        state: Self::State,
        reading: Self::Reading,
        watch: &mut impl Watch<Self::Measure, Self::Fact>,
    ) -> Self::State;

    /// Offers each answer to a decision, in the order to show them.
    fn options(&self, state: Self::State, offer: impl FnMut(Self::Choice));

    /// The answer of someone who does not stop to think; one of the options.
    fn plain(&self, state: Self::State) -> Self::Choice;

    fn chosen(
        &self,
        state: Self::State,
        choice: Self::Choice,
        watch: &mut impl Watch<Self::Measure, Self::Fact>,
    ) -> Self::State;

    /// Words a player's decision for the report's card of best play. Without this, there is no card.
    fn asked(&self, _state: Self::State) -> Option<Asked> {
        None
    }

    /// Words an option for the same card.
    fn answer(&self, _state: Self::State, choice: Self::Choice) -> Answer {
        Answer::Option(format!("{choice:?}"))
    }

    /// Numbers a state, so that the solver can find it without hashing. Optional, and worth about
    /// three times the speed. No two states may share a number.
    #[inline]
    fn place(&self, _state: Self::State) -> Place {
        Place::NONE
    }

    /// A low estimate of how many states solving must visit, so that a hopeless question is
    /// refused before any work. `searching` is true under best play.
    fn least_states(&self, _searching: bool) -> u64 {
        0
    }
}

/// A state's number, written digit by digit in a mixed radix.
///
/// A digit out of its range gives no number and the state is hashed, so a tight range is safe.
/// Kinds of state that have different digits should each end with a digit that tells the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(u64);

impl Place {
    pub const NONE: Place = Place(u64::MAX);
    pub const ZERO: Place = Place(0);

    /// Appends `value`, which is normally in `0..range`.
    #[inline]
    #[must_use]
    pub fn digit(self, value: impl Into<i64>, range: impl Into<i64>) -> Place {
        let (value, range) = (value.into() as u64, range.into() as u64);
        if value < range && self.0 <= u64::from(u32::MAX) {
            Place(self.0.wrapping_mul(range).wrapping_add(value))
        } else {
            Place::NONE
        }
    }

    #[inline]
    pub(crate) fn number(self) -> u64 {
        self.0
    }
}
