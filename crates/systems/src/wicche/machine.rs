//! A cast: the stakes, then a batch of rolls from which the player may stop early.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Answer, Asked, Machine, Next, Place, Pool, Tally, Watch, Who, measures};

use super::roll::{Casting, Outcome};

measures! {
    pub(super) enum Yield {
        Successes = count("successes", "successes"),
        Wavers = count("wavers", "wavers"),
        Failures = count("failures", "failures"),
        Made = count("made", "made"),
        Flourishes = count("flourishes", "flourishes"),
        Exhausted = chance("exhausted", "to end exhausted"),
    }
}

pub(super) struct Batch {
    pub(super) casting: Casting,
    pub(super) level: i32,
    pub(super) fatigue: i32,
    pub(super) rolls: u8,
    /// Whether it opens with the GM stating the stakes.
    pub(super) stakes: bool,
    /// Whether the GM is asked about each waver and failure.
    pub(super) judged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) stage: Stage,
    /// Rolls not yet made.
    pub(super) left: u8,
    pub(super) fatigue: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Rolling,
    /// Roll on, or stop.
    Between,
    /// The GM says what a poor roll will cost.
    Stakes,
    /// The player answers the stakes.
    Bargain,
    /// The GM may add a consequence.
    Wavered,
    Failed,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    RollOn,
    Stop,
    UsualStakes,
    Accept,
    Withdraw,
    NoConsequence,
    NotCast,
    Miscast,
}

pub(super) enum Fact {
    Rolled(Outcome),
    /// A choice, and how many rolls were left.
    Chose(Choice, u8),
}

impl State {
    pub(super) fn at(self, stage: Stage) -> State {
        State { stage, ..self }
    }
}

impl Batch {
    /// A batch in which the GM takes no part.
    pub(super) fn without_gm(casting: Casting, level: i32, fatigue: i32, rolls: u8) -> Batch {
        Batch { casting, level, fatigue, rolls, stakes: false, judged: false }
    }

    fn finish(&self, state: State, watch: &mut impl Watch<Yield, Fact>) -> State {
        watch.gain(Yield::Exhausted, self.casting.is_exhausted(state.fatigue).into());
        state.at(Stage::Done)
    }

    fn go_on(&self, state: State, watch: &mut impl Watch<Yield, Fact>) -> State {
        if state.left == 0 { self.finish(state, watch) } else { state.at(Stage::Between) }
    }
}

/// Plain play's choice comes first.
fn choices(state: State) -> &'static [Choice] {
    match state.stage {
        Stage::Stakes => &[Choice::UsualStakes],
        Stage::Bargain => &[Choice::Accept, Choice::Withdraw],
        Stage::Wavered => &[Choice::NoConsequence],
        Stage::Failed => &[Choice::NotCast, Choice::Miscast],
        _ if state.left == 0 => &[Choice::Stop],
        _ => &[Choice::RollOn, Choice::Stop],
    }
}

impl Machine for Batch {
    type State = State;
    /// The modifier.
    type Roll = i32;
    type Reading = Outcome;
    type Choice = Choice;
    type Measure = Yield;
    type Fact = Fact;

    fn start(&self) -> State {
        let stage = if self.stakes { Stage::Stakes } else { Stage::Rolling };
        State { stage, left: self.rolls, fatigue: self.fatigue }
    }

    fn next(&self, state: State) -> Next<i32> {
        match state.stage {
            Stage::Rolling => Next::Roll(self.casting.modifier(self.level, state.fatigue)),
            Stage::Between | Stage::Bargain => Next::Decide(Who::Player),
            Stage::Stakes | Stage::Wavered | Stage::Failed => Next::Decide(Who::Gm),
            Stage::Done => Next::Done,
        }
    }

    fn pool(&self, _: i32) -> Pool {
        self.casting.pool()
    }

    fn read(&self, modifier: i32, tally: Tally) -> Outcome {
        self.casting.read(modifier, tally)
    }

    fn rolled(&self, state: State, outcome: Outcome, watch: &mut impl Watch<Yield, Fact>) -> State {
        let marks = self.casting.marks(outcome);
        let (measure, judging) = match outcome {
            Outcome::Flourish | Outcome::Success => (Yield::Successes, None),
            Outcome::Waver => (Yield::Wavers, Some(Stage::Wavered)),
            Outcome::Failure | Outcome::HardLesson => (Yield::Failures, Some(Stage::Failed)),
        };
        watch.gain(measure, 1);
        watch.gain(Yield::Made, marks.makes.get());
        watch.gain(Yield::Flourishes, (outcome == Outcome::Flourish).into());
        watch.fact(|| Fact::Rolled(outcome));
        let fatigue = marks.tire(state.fatigue, self.casting.clock);
        let state = State { left: state.left.saturating_sub(1), fatigue, ..state };
        match judging {
            Some(stage) if self.judged => state.at(stage),
            _ => self.go_on(state, watch),
        }
    }

    fn asked(&self, state: State) -> Option<Asked> {
        let facts = [("rolls left", i32::from(state.left)), ("fatigue", state.fatigue)];
        matches!(state.stage, Stage::Between).then(|| Asked::new(1, "Roll again?", facts))
    }

    fn answer(&self, _: State, choice: Choice) -> Answer {
        Answer::Option(if choice == Choice::RollOn { "Roll on" } else { "Stop" }.into())
    }

    fn options(&self, state: State, offer: impl FnMut(Choice)) {
        choices(state).iter().copied().for_each(offer);
    }

    fn plain(&self, state: State) -> Choice {
        choices(state)[0]
    }

    fn chosen(&self, state: State, choice: Choice, watch: &mut impl Watch<Yield, Fact>) -> State {
        watch.fact(|| Fact::Chose(choice, state.left));
        match choice {
            Choice::RollOn | Choice::Accept => state.at(Stage::Rolling),
            Choice::Stop | Choice::Withdraw => self.finish(state, watch),
            Choice::UsualStakes => state.at(Stage::Bargain),
            Choice::NoConsequence | Choice::NotCast | Choice::Miscast => self.go_on(state, watch),
        }
    }

    fn place(&self, state: State) -> Place {
        Place::ZERO
            .digit(state.left, i32::from(self.rolls) + 1)
            .digit(state.fatigue, self.casting.clock + 1)
            .digit(state.stage as u8, 2)
    }

    fn least_states(&self, _: bool) -> u64 {
        self.rolls.into()
    }
}
