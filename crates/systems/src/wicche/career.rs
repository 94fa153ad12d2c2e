//! Roll after roll in one study, until it reaches a level or the wicche is exhausted.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Machine, Next, Place, Pool, Tally, Watch, measures};

use super::roll::{Casting, Outcome};

measures! {
    pub(super) enum Effort { Casts = count("casts", "casts") }
}

pub(super) struct Career {
    pub(super) casting: Casting,
    pub(super) circle: i32,
    pub(super) level: i32,
    pub(super) end: End,
    pub(super) rest_every: Option<i32>,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    /// The study advances whenever its circle is full, until it has this level.
    Level(i32),
    /// The study stays at its level until the fatigue clock is full.
    Exhaustion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct State {
    level: i32,
    ticks: i32,
    fatigue: i32,
    since_rest: i32,
}

impl Machine for Career {
    type State = State;
    /// The modifier.
    type Roll = i32;
    type Reading = Outcome;
    type Choice = ();
    type Measure = Effort;
    type Fact = ();

    fn start(&self) -> State {
        State { level: self.level, ..State::default() }
    }

    fn next(&self, state: State) -> Next<i32> {
        match self.end {
            End::Level(level) if state.level >= level => Next::Done,
            End::Exhaustion if self.casting.is_exhausted(state.fatigue) => Next::Done,
            _ => Next::Roll(self.casting.modifier(state.level, state.fatigue)),
        }
    }

    fn pool(&self, _: i32) -> Pool {
        self.casting.pool()
    }

    fn read(&self, modifier: i32, tally: Tally) -> Outcome {
        self.casting.read(modifier, tally)
    }

    fn rolled(&self, mut state: State, outcome: Outcome, watch: &mut impl Watch<Effort, ()>) -> State {
        watch.gain(Effort::Casts, 1);
        let marks = self.casting.marks(outcome);
        state.fatigue = marks.tire(state.fatigue, self.casting.clock);
        if let End::Level(_) = self.end {
            state.ticks = marks.teach(state.ticks, self.circle);
        }
        if state.ticks == self.circle {
            (state.level, state.ticks) = (state.level + 1, 0);
        }
        if let Some(every) = self.rest_every {
            state.since_rest += 1;
            if state.since_rest == every {
                (state.fatigue, state.since_rest) = (0, 0);
            }
        }
        state
    }

    fn options(&self, _: State, _: impl FnMut(())) {}

    fn plain(&self, _: State) {}

    fn chosen(&self, state: State, (): (), _: &mut impl Watch<Effort, ()>) -> State {
        state
    }

    fn place(&self, state: State) -> Place {
        Place::ZERO
            .digit(state.level, super::pack::MOST + 1)
            .digit(state.ticks, self.circle)
            .digit(state.since_rest, self.rest_every.unwrap_or(1))
            .digit(state.fatigue, self.casting.clock + 1)
    }

    fn least_states(&self, _: bool) -> u64 {
        match self.end {
            End::Level(level) if level > self.level => self.rest_every.unwrap_or(1) as u64,
            _ => 0,
        }
    }
}
