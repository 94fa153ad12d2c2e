//! The rules of a power check: roll, borrow pips of the other colour, then spend the points.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use spellwright_engine::{Answer, Asked, Machine, Next, Pool, Tally, Watch, Who, measures};

use crate::sorcery::{
    destiny::Side,
    dice::{ADVANTAGES, Check, DARK, LIGHT, SUCCESSES, succeeds},
    pack::Pack,
};

measures! {
    pub(in crate::sorcery) enum Outcome {
        Worked = chance("worked", "to work"),
        Points = count("points", "points spent"),
        Strain = count("strain", "strain"),
        Flips = chance("flips", "to flip a Destiny Point"),
    }
}

/// How a skill check rolled with the Force dice bears on the power.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skill {
    None,
    MustSucceed,
    /// Each point is a success or an advantage on it.
    TakesPoints,
}

/// An upgrade that spare points can pay for.
#[derive(Clone, Copy)]
pub(super) struct Extra {
    pub(super) most: i32,
    /// What plain play pays, if it can.
    pub(super) wanted: i32,
}

pub(in crate::sorcery) struct Spending {
    pub(super) pack: Arc<Pack>,
    pub(super) check: Check,
    pub(super) skill: Skill,
    pub(super) own: Side,
    /// The only pips that will do, if the effect is choosy.
    pub(super) only: Option<Side>,
    pub(super) can_flip: bool,
    /// The points without which nothing happens.
    pub(super) needed: i32,
    pub(super) extras: Vec<Extra>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::sorcery) enum Step {
    Roll,
    Borrow(Reading),
    /// Points go to successes or to advantages.
    Add {
        points: i32,
        successes: i32,
    },
    Buy {
        extra: usize,
        points: i32,
    },
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::sorcery) struct Reading {
    pub(super) own: i32,
    pub(super) other: i32,
    pub(super) successes: i32,
    /// Only for telling, so the odds leave this lane out.
    #[serde(skip)]
    advantages: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sorcery) enum Choice {
    Pips(i32),
    Successes(i32),
    Points(i32),
    /// The GM says that it works with this many points, or with none that it fails. Never searched.
    Overrule(i32),
}

pub(in crate::sorcery) enum Fact {
    Rolled { advantages: i32 },
    Borrowed { pips: i32, strain: i32 },
    Added { successes: i32, advantages: i32, net: i32 },
    Bought { extra: usize, points: i32 },
    Worked,
    Short { points: i32 },
    Missed,
}

impl Spending {
    /// Force dice alone, which must give `needed` points, with every spare point of some use.
    pub(in crate::sorcery) fn bare(pack: Arc<Pack>, dice: i32, own: Side, needed: i32, can_flip: bool) -> Spending {
        let (check, extras) =
            (Check { force: dice, ..Check::default() }, vec![Extra { most: i32::MAX, wanted: i32::MAX }]);
        Spending { pack, check, skill: Skill::None, own, only: None, can_flip, needed, extras }
    }

    pub(super) fn strain_for(&self, pips: i32) -> i32 {
        pips * self.pack.street.strain_per_pip.get()
    }

    /// The pips worth borrowing: none, or from enough to work up to all that can be spent.
    fn borrowable(&self, reading: Reading) -> std::ops::RangeInclusive<i32> {
        let spendable = self.extras.iter().fold(self.needed, |sum, extra| sum.saturating_add(extra.most));
        let useful = if self.skill == Skill::TakesPoints { reading.other } else { spendable - reading.own };
        (self.needed - reading.own).max(1)..=reading.other.min(useful)
    }

    fn settle(&self, points: i32, successes: i32, watch: &mut impl Watch<Outcome, Fact>) -> Step {
        if self.skill == Skill::TakesPoints {
            return Step::Add { points, successes };
        }
        if points < self.needed {
            watch.fact(|| Fact::Short { points });
            return Step::Over;
        }
        watch.gain(Outcome::Points, self.needed);
        self.buy_from(0, points - self.needed, watch)
    }

    fn buy_from(&self, first: usize, points: i32, watch: &mut impl Watch<Outcome, Fact>) -> Step {
        match (first..self.extras.len()).find(|extra| points.min(self.extras[*extra].most) > 0) {
            Some(extra) => Step::Buy { extra, points },
            None => finish(true, watch),
        }
    }

    fn affordable(&self, extra: usize, points: i32) -> Extra {
        let Extra { most, wanted } = self.extras.get(extra).copied().unwrap_or(Extra { most: 0, wanted: 0 });
        Extra { most: most.min(points), wanted: wanted.min(most).min(points) }
    }
}

fn finish(worked: bool, watch: &mut impl Watch<Outcome, Fact>) -> Step {
    watch.gain(Outcome::Worked, worked.into());
    watch.fact(|| if worked { Fact::Worked } else { Fact::Missed });
    Step::Over
}

impl Machine for Spending {
    type State = Step;
    type Roll = ();
    type Reading = Reading;
    type Choice = Choice;
    type Measure = Outcome;
    type Fact = Fact;

    fn start(&self) -> Step {
        Step::Roll
    }

    fn next(&self, step: Step) -> Next<()> {
        match step {
            Step::Roll => Next::Roll(()),
            Step::Over => Next::Done,
            _ => Next::Decide(Who::Player),
        }
    }

    fn pool(&self, (): ()) -> Pool {
        self.pack.dice.pool(self.check.dice()).reading(&[SUCCESSES, LIGHT, DARK])
    }

    fn read(&self, (): (), tally: Tally) -> Reading {
        let pips = |side: Side| if self.only.is_none_or(|only| only == side) { tally[side.lane()] } else { 0 };
        // Only a check that takes points cares how far it is from success.
        let successes =
            if self.skill == Skill::TakesPoints { tally[SUCCESSES] } else { succeeds(tally[SUCCESSES]).into() };
        Reading { own: pips(self.own), other: pips(self.own.other()), successes, advantages: tally[ADVANTAGES] }
    }

    fn rolled(&self, _: Step, reading: Reading, watch: &mut impl Watch<Outcome, Fact>) -> Step {
        watch.fact(|| Fact::Rolled { advantages: reading.advantages });
        if self.skill == Skill::MustSucceed && !succeeds(reading.successes) {
            finish(false, watch)
        } else if self.can_flip && !self.borrowable(reading).is_empty() {
            Step::Borrow(Reading { advantages: 0, ..reading })
        } else {
            self.settle(reading.own, reading.successes, watch)
        }
    }

    fn asked(&self, step: Step) -> Option<Asked> {
        match step {
            Step::Borrow(reading) => {
                Some(Asked::new(1, "Use how many pips of the other colour?", [("your own pips", reading.own)]))
            }
            Step::Add { points, .. } => {
                Some(Asked::new(2, "Turn how many points into successes?", [("points", points)]))
            }
            Step::Buy { points, .. } => Some(Asked::new(3, "Spend how many spare points?", [("points", points)])),
            Step::Roll | Step::Over => None,
        }
    }

    fn answer(&self, _: Step, choice: Choice) -> Answer {
        let (Choice::Pips(amount) | Choice::Successes(amount) | Choice::Points(amount) | Choice::Overrule(amount)) =
            choice;
        Answer::Amount(amount.into())
    }

    fn options(&self, step: Step, offer: impl FnMut(Choice)) {
        match step {
            Step::Borrow(reading) => {
                [0].into_iter()
                    .chain(self.borrowable(reading).filter(|_| self.can_flip))
                    .map(Choice::Pips)
                    .for_each(offer);
            }
            Step::Add { points, .. } => (0..=points).map(Choice::Successes).for_each(offer),
            Step::Buy { extra, points } => {
                (0..=self.affordable(extra, points).most).map(Choice::Points).for_each(offer)
            }
            Step::Roll | Step::Over => {}
        }
    }

    fn plain(&self, step: Step) -> Choice {
        match step {
            Step::Add { points, successes } => {
                Choice::Successes((0..=points).find(|added| succeeds(successes + added)).unwrap_or(0))
            }
            Step::Buy { extra, points } => Choice::Points(self.affordable(extra, points).wanted),
            Step::Borrow(_) | Step::Roll | Step::Over => Choice::Pips(0),
        }
    }

    fn chosen(&self, step: Step, choice: Choice, watch: &mut impl Watch<Outcome, Fact>) -> Step {
        match (step, choice) {
            (Step::Borrow(reading), Choice::Pips(pips)) => {
                if pips > 0 {
                    let strain = self.strain_for(pips);
                    watch.gain(Outcome::Flips, 1);
                    watch.gain(Outcome::Strain, strain);
                    watch.fact(|| Fact::Borrowed { pips, strain });
                }
                self.settle(reading.own + pips, reading.successes, watch)
            }
            (Step::Add { points, successes: rolled }, Choice::Successes(successes)) => {
                watch.gain(Outcome::Points, points);
                watch.fact(|| Fact::Added { successes, advantages: points - successes, net: rolled + successes });
                finish(succeeds(rolled + successes), watch)
            }
            (Step::Buy { extra, points: left }, Choice::Points(points)) => {
                watch.gain(Outcome::Points, points);
                watch.fact(|| Fact::Bought { extra, points });
                self.buy_from(extra + 1, left - points, watch)
            }
            (_, Choice::Overrule(0)) => finish(false, watch),
            (_, Choice::Overrule(points)) => self.settle(points.max(self.needed), 1, watch),
            _ => step,
        }
    }
}
