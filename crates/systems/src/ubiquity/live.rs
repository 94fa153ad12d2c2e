//! A cast at the table also counts whom a harmless spell overcomes, or advice would see no use in its Opposed Dice.

use std::ops::Deref;

use spellwright_engine::{Machine, Next, Place, Pool, Tally, Watch, Who, measures};

use super::{
    begin::Hindrance,
    machine::{Casting, Yield},
    stage::{Choice, Fact, Failure, Roll, Stage},
};

measures! {
    pub(super) enum Live {
        Cast = chance("cast", "to finish"),
        Rounds = count("rounds", "rounds"),
        Burn = count("burn", "Burn"),
        Stunned = chance("stunned", "stunned"),
        StyleSpent = count("style_spent", "Style spent"),
        Damage = count("damage", "damage"),
        Overcome = count("overcome", "targets overcome"),
    }
}

pub(super) struct LiveCasting {
    pub(super) casting: Casting,
    /// Why the caster cannot make another Magic roll.
    pub(super) hindrance: Option<Hindrance>,
    /// Play only refuses that roll, so that the GM can waive it. Odds and advice suppose that the caster gives up.
    pub(super) supposed: bool,
}

impl LiveCasting {
    fn is_halted(&self, stage: Stage) -> bool {
        self.supposed && self.hindrance.is_some() && stage.progress().is_some()
    }
}

impl Deref for LiveCasting {
    type Target = Casting;

    fn deref(&self) -> &Casting {
        &self.casting
    }
}

struct Counting<'a, W>(&'a mut W);

impl<W: Watch<Live, Fact>> Watch<Yield, Fact> for Counting<'_, W> {
    fn gain(&mut self, measure: Yield, amount: i32) {
        let measure = match measure {
            Yield::Cast => Live::Cast,
            Yield::Rounds => Live::Rounds,
            Yield::Burn => Live::Burn,
            Yield::Stunned => Live::Stunned,
            Yield::StyleSpent => Live::StyleSpent,
            Yield::Damage => Live::Damage,
        };
        self.0.gain(measure, amount);
    }

    fn fact(&mut self, fact: impl FnOnce() -> Fact) {
        let fact = fact();
        if let Fact::Hit { damage: 0, .. } = fact {
            self.0.gain(Live::Overcome, 1);
        }
        self.0.fact(|| fact);
    }
}

impl Machine for LiveCasting {
    type State = Stage;
    type Roll = Roll;
    type Reading = i32;
    type Choice = Choice;
    type Measure = Live;
    type Fact = Fact;

    fn start(&self) -> Stage {
        self.casting.start()
    }

    fn next(&self, stage: Stage) -> Next<Roll> {
        if self.is_halted(stage) { Next::Decide(Who::Player) } else { self.casting.next(stage) }
    }

    fn pool(&self, roll: Roll) -> Pool {
        self.casting.pool(roll)
    }

    fn read(&self, roll: Roll, tally: Tally) -> i32 {
        self.casting.read(roll, tally)
    }

    fn rolled(&self, stage: Stage, rolled: i32, watch: &mut impl Watch<Live, Fact>) -> Stage {
        self.casting.rolled(stage, rolled, &mut Counting(watch))
    }

    fn options(&self, stage: Stage, offer: impl FnMut(Choice)) {
        self.casting.options(stage, offer);
    }

    fn plain(&self, stage: Stage) -> Choice {
        if self.is_halted(stage) && matches!(stage, Stage::Pausing(_)) {
            Choice::GiveUp
        } else {
            self.casting.plain(stage)
        }
    }

    fn chosen(&self, stage: Stage, choice: Choice, watch: &mut impl Watch<Live, Fact>) -> Stage {
        let choice = if self.is_halted(stage) { Choice::Break(Failure::GaveUp) } else { choice };
        self.casting.chosen(stage, choice, &mut Counting(watch))
    }

    fn place(&self, stage: Stage) -> Place {
        self.casting.place(stage)
    }

    fn least_states(&self, searching: bool) -> u64 {
        self.casting.least_states(searching)
    }
}
