//! A cast at the table also counts whom a harmless spell overcomes, or advice would see no use in its Opposed Dice.

use std::ops::Deref;

use spellwright_engine::{Machine, Next, Place, Pool, Tally, Watch, measures};

use super::{
    machine::{Casting, Yield},
    stage::{Choice, Fact, Roll, Stage},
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

pub(super) struct LiveCasting(pub(super) Casting);

impl Deref for LiveCasting {
    type Target = Casting;

    fn deref(&self) -> &Casting {
        &self.0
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
        self.0.start()
    }

    fn next(&self, stage: Stage) -> Next<Roll> {
        self.0.next(stage)
    }

    fn pool(&self, roll: Roll) -> Pool {
        self.0.pool(roll)
    }

    fn read(&self, roll: Roll, tally: Tally) -> i32 {
        self.0.read(roll, tally)
    }

    fn rolled(&self, stage: Stage, rolled: i32, watch: &mut impl Watch<Live, Fact>) -> Stage {
        self.0.rolled(stage, rolled, &mut Counting(watch))
    }

    fn options(&self, stage: Stage, offer: impl FnMut(Choice)) {
        self.0.options(stage, offer);
    }

    fn plain(&self, stage: Stage) -> Choice {
        self.0.plain(stage)
    }

    fn chosen(&self, stage: Stage, choice: Choice, watch: &mut impl Watch<Live, Fact>) -> Stage {
        self.0.chosen(stage, choice, &mut Counting(watch))
    }

    fn place(&self, stage: Stage) -> Place {
        self.0.place(stage)
    }

    fn least_states(&self, searching: bool) -> u64 {
        self.0.least_states(searching)
    }
}
