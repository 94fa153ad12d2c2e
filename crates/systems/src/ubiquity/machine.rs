//! The rules of one cast, from the first Magic roll to the last target's defense.

use spellwright_engine::{Answer, Asked, Machine, Next, Place, Pool, Tally, Unwatched, Watch, Who, measures};

use super::{
    health::stuns,
    pack::CastingRules,
    stage::{Choice, Fact, Failure, Progress, Roll, Split, Stage},
};

measures! {
    pub(super) enum Yield {
        Cast = chance("cast", "to finish"),
        Rounds = count("rounds", "rounds"),
        Burn = count("burn", "Burn"),
        Stunned = chance("stunned", "stunned"),
        StyleSpent = count("style_spent", "Style spent"),
        Damage = count("damage", "damage"),
    }
}

type SpendOn = fn(i32) -> Choice;

pub(super) struct Casting {
    pub(super) rules: CastingRules,
    pub(super) skill: i32,
    pub(super) total: i32,
    pub(super) stun: i32,
    pub(super) style: i32,
    pub(super) opposed: i32,
    pub(super) damage: i32,
    /// The dice that each target rolls.
    pub(super) defenses: Vec<i32>,
    /// Without these only the measures matter, so states that differ in nothing else are merged.
    pub(super) table: Option<AtTable>,
}

/// What a cast has only in live play.
pub(super) struct AtTable {
    pub(super) willpower_dice: i32,
    /// A scroll takes all of the Burn.
    pub(super) from_scroll: bool,
    pub(super) lessens: i32,
    pub(super) passes: i32,
    /// What each of the spell's own uses costs, cheapest first.
    pub(super) uses: Vec<i32>,
    /// Whether the caster means to hold the finished spell, and for how many rounds they can.
    pub(super) holding: bool,
    pub(super) longest_hold: i32,
}

impl Casting {
    /// The Burn that has built up, before anything lessens it.
    #[inline]
    pub(super) fn burn_after(&self, rounds: i32) -> i32 {
        if self.table.as_ref().is_some_and(|table| table.from_scroll) { 0 } else { self.rules.burn_after(rounds) }
    }

    /// That Burn, less what talents and relics take off.
    #[inline]
    pub(super) fn burn_due(&self, rounds: i32) -> i32 {
        (self.burn_after(rounds) - self.table.as_ref().map_or(0, |table| table.lessens)).max(0)
    }

    #[inline]
    pub(super) fn passes(&self) -> i32 {
        self.table.as_ref().map_or(0, |table| table.passes)
    }

    #[inline]
    pub(super) fn uses(&self) -> &[i32] {
        self.table.as_ref().map_or(&[], |table| &table.uses)
    }

    pub(super) fn longest_hold(&self) -> i32 {
        self.table.as_ref().map_or(0, |table| table.longest_hold)
    }

    /// Whether what the spell does can change any measure, or anyone is there to see it.
    #[inline]
    fn release_matters(&self) -> bool {
        self.table.is_some() || (self.damage > 0 && !self.defenses.is_empty())
    }

    /// Ends the casting, well if there are `extras`.
    #[inline(always)]
    fn end(&self, rounds: i32, extras: Option<i32>, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        let burn = self.burn_due(rounds);
        watch.fact(|| Fact::Lessened(self.burn_after(rounds) - burn));
        watch.gain(Yield::Cast, extras.is_some().into());
        match extras {
            Some(extras @ 1..) if burn > 0 => Stage::Soothing { burn: self.in_doubt(burn, extras, watch), extras },
            _ => self.after_soothing(burn, extras, watch),
        }
    }

    #[inline(always)]
    fn finish(&self, rounds: i32, extras: i32, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        watch.fact(|| Fact::Finished { extras, burn: self.burn_after(rounds) });
        self.end(rounds, Some(extras), watch)
    }

    #[inline(always)]
    fn fail(&self, rounds: i32, why: Failure, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        watch.fact(|| Fact::Failed { why, burn: self.burn_after(rounds) });
        self.end(rounds, None, watch)
    }

    /// Burn that stuns whatever is spent is counted at once, so that all long casts share one ending.
    #[inline]
    fn in_doubt(&self, burn: i32, extras: i32, watch: &mut impl Watch<Yield, Fact>) -> i32 {
        let kept = if self.table.is_some() { burn } else { burn.min(extras + self.style + self.stun + 1) };
        watch.gain(Yield::Burn, burn - kept);
        kept
    }

    #[inline(always)]
    fn after_soothing(&self, burn: i32, extras: Option<i32>, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        if burn == 0 || self.style == 0 {
            return self.after_style(burn, extras, watch);
        }
        Stage::Styling { burn: self.in_doubt(burn, 0, watch), extras: extras.filter(|_| self.release_matters()) }
    }

    #[inline(always)]
    fn after_style(&self, burn: i32, extras: Option<i32>, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        if burn > 0 && self.passes() > 0 { Stage::Passing { burn, extras } } else { self.land(burn, extras, watch) }
    }

    /// What is left of the Burn lands as one blow.
    #[inline(always)]
    fn land(&self, burn: i32, extras: Option<i32>, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        watch.gain(Yield::Burn, burn);
        watch.gain(Yield::Stunned, stuns(burn, self.stun).into());
        watch.fact(|| Fact::Burned(burn));
        match extras.filter(|_| self.release_matters()) {
            None => Stage::Over,
            Some(extras) if self.uses().first().is_some_and(|cost| *cost <= extras) => Stage::Shaping { extras },
            Some(extras) => self.after_shaping(extras, watch),
        }
    }

    #[inline]
    fn after_shaping(&self, extras: i32, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        if self.damage > 0 && extras >= self.rules.extras_per_damage.get() {
            return Stage::Harming { extras };
        }
        self.after_harming(extras, self.damage, watch)
    }

    #[inline]
    fn after_harming(&self, extras: i32, damage: i32, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        if self.opposed > 0 && extras > 0 {
            return Stage::Aiming { extras, damage };
        }
        self.ready(self.opposed, damage, watch)
    }

    #[inline]
    fn ready(&self, dice: i32, damage: i32, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        if self.table.as_ref().is_some_and(|table| table.holding) {
            return Stage::Holding { dice, damage, rounds: 0 };
        }
        self.release(dice, damage, watch)
    }

    #[inline]
    fn release(&self, dice: i32, damage: i32, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        if dice > 0 {
            return Stage::Opposing { dice, damage };
        }
        watch.gain(Yield::Damage, damage * self.defenses.len() as i32);
        watch.fact(|| Fact::TookEffect { damage });
        Stage::Over
    }

    #[inline]
    fn defender(&self, score: i32, damage: i32, target: i32) -> Stage {
        let due = score > 0 && (target as usize) < self.defenses.len();
        if due { Stage::Defending { score, damage, target } } else { Stage::Over }
    }

    /// What a stage spends on, and the most that it can; `None` if it asks for no amount.
    #[inline(always)]
    fn spending(&self, stage: Stage) -> Option<(SpendOn, i32)> {
        Some(match stage {
            Stage::Soothing { burn, extras } => (Choice::Burn, burn.min(extras)),
            Stage::Styling { burn, .. } => (Choice::Style, burn.min(self.style)),
            Stage::Passing { burn, .. } => (Choice::Pass, burn.min(self.passes())),
            Stage::Shaping { extras } => {
                (Choice::Use, self.uses().iter().copied().rfind(|cost| *cost <= extras).unwrap_or(0))
            }
            Stage::Harming { extras } => (Choice::Damage, extras / self.rules.extras_per_damage.get()),
            Stage::Aiming { extras, .. } => (Choice::Dice, extras),
            _ => return None,
        })
    }

    /// Spends each amount in turn; `None` if they cannot all be spent.
    fn split(&self, mut stage: Stage, mut split: Split, watch: &mut impl Watch<Yield, Fact>) -> Option<Stage> {
        while let Some(((on, most), amount)) = self.spending(stage).zip(split.take(stage)) {
            if amount > most || matches!(on(amount), Choice::Use(1..) if !self.uses().contains(&amount)) {
                return None;
            }
            stage = self.chosen(stage, on(amount), watch);
        }
        (split == Split::default()).then_some(stage)
    }

    pub(super) fn affords(&self, stage: Stage, split: Split) -> bool {
        self.split(stage, split, &mut Unwatched).is_some()
    }

    /// Loses a finished spell. Burn that has not landed is still owed, and extras are good for nothing else.
    fn lose(&self, stage: Stage, why: Failure, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        watch.fact(|| Fact::Failed { why, burn: 0 });
        match stage {
            Stage::Soothing { burn, extras } => {
                let cancelled = burn.min(extras);
                watch.fact(|| Fact::Spent(Choice::Burn(cancelled)));
                self.after_soothing(burn - cancelled, None, watch)
            }
            Stage::Styling { burn, .. } => Stage::Styling { burn, extras: None },
            Stage::Passing { burn, .. } => Stage::Passing { burn, extras: None },
            _ => Stage::Over,
        }
    }

    /// Applies a choice that arises only at the table.
    #[cold]
    fn at_table(&self, stage: Stage, choice: Choice, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        match (stage, stage.progress(), choice) {
            (_, _, Choice::Split(split)) => self.split(stage, split, watch).unwrap_or(stage),
            (_, Some(so_far), Choice::Distract) => Stage::Steadying(so_far),
            (_, Some(so_far), Choice::Break(why)) => self.fail(so_far.rounds, why, watch),
            (_, Some(_), Choice::Finish { extras, rounds }) => self.finish(rounds.into(), extras.into(), watch),
            (_, Some(_), Choice::Fail { rounds }) => self.fail(rounds.into(), Failure::Overruled, watch),
            (Stage::Passing { burn, extras }, _, Choice::Pass(amount)) => {
                watch.fact(|| Fact::Spent(choice));
                self.land(burn - amount, extras, watch)
            }
            (Stage::Shaping { extras }, _, Choice::Use(cost)) => {
                watch.fact(|| Fact::Spent(choice));
                self.after_shaping(extras - cost, watch)
            }
            (Stage::Holding { dice, damage, .. }, _, Choice::Release) => self.release(dice, damage, watch),
            (Stage::Holding { dice, damage, rounds }, _, Choice::Wait) if rounds < self.longest_hold() => {
                watch.fact(|| Fact::Held { rounds: rounds + 1 });
                Stage::Holding { dice, damage, rounds: rounds + 1 }
            }
            (Stage::Holding { .. }, _, Choice::Wait) => self.lose(stage, Failure::HeldTooLong, watch),
            (_, _, Choice::Break(why)) if stage.can_be_lost() => self.lose(stage, why, watch),
            _ => stage,
        }
    }
}

impl Machine for Casting {
    type State = Stage;
    type Roll = Roll;
    type Reading = i32;
    type Choice = Choice;
    type Measure = Yield;
    type Fact = Fact;

    fn start(&self) -> Stage {
        Stage::Gathering(Progress::default())
    }

    #[inline(always)]
    fn next(&self, stage: Stage) -> Next<Roll> {
        let whole = |dice| Next::Roll(Roll { dice, least: 0, most: dice });
        match stage {
            Stage::Gathering(_) => whole(self.skill),
            Stage::Steadying(_) => whole(self.table.as_ref().map_or(0, |table| table.willpower_dice)),
            Stage::Opposing { dice, .. } => {
                // One more than the best defense beats everyone. The table sees the true count.
                let best = self.defenses.iter().max().filter(|_| self.table.is_none());
                Next::Roll(Roll { dice, least: 0, most: best.map_or(dice, |best| best + 1) })
            }
            Stage::Defending { score, target, .. } => {
                let dice = self.defenses.get(target as usize).copied().unwrap_or(0);
                Next::Roll(Roll { dice, least: score - 1, most: score })
            }
            Stage::Over => Next::Done,
            _ => Next::Decide(Who::Player),
        }
    }

    fn pool(&self, roll: Roll) -> Pool {
        Pool::coins(roll.dice as u32)
    }

    fn read(&self, roll: Roll, tally: Tally) -> i32 {
        tally[0].clamp(roll.least, roll.most)
    }

    #[inline(always)]
    fn rolled(&self, stage: Stage, rolled: i32, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        match stage {
            Stage::Gathering(so_far) => {
                let (successes, rounds) = (so_far.successes + rolled, so_far.rounds + 1);
                watch.gain(Yield::Rounds, 1);
                match rolled {
                    0 => self.fail(rounds, Failure::NoSuccesses, watch),
                    _ if successes < self.total => Stage::Pausing(Progress { successes, rounds }),
                    _ => self.finish(rounds, successes - self.total, watch),
                }
            }
            Stage::Steadying(so_far) if rolled < self.rules.concentration.get() => {
                self.fail(so_far.rounds, Failure::Distracted, watch)
            }
            Stage::Steadying(so_far) if so_far.rounds == 0 => Stage::Gathering(so_far),
            Stage::Steadying(so_far) => Stage::Pausing(so_far),
            Stage::Opposing { damage, .. } => {
                watch.fact(|| Fact::Scored { score: rolled, damage });
                self.defender(rolled, damage, 0)
            }
            Stage::Defending { score, damage, target } => {
                let beaten = score > rolled;
                watch.gain(Yield::Damage, if beaten { damage } else { 0 });
                watch.fact(|| if beaten { Fact::Hit { target, score, damage } } else { Fact::Missed { target } });
                self.defender(score, damage, target + 1)
            }
            _ => stage,
        }
    }

    fn asked(&self, stage: Stage) -> Option<Asked> {
        Some(match stage {
            Stage::Pausing(so_far) => Asked::new(
                1,
                "Roll another round?",
                [("successes", so_far.successes), ("rounds so far", so_far.rounds)],
            ),
            Stage::Soothing { burn, extras } => {
                Asked::new(2, "Spend how many extras on Burn?", [("Burn", burn), ("extras", extras)])
            }
            Stage::Styling { burn, .. } => Asked::new(3, "Spend how many Style points on Burn?", [("Burn", burn)]),
            Stage::Harming { extras } => Asked::new(4, "Spend how many extras on damage?", [("extras", extras)]),
            Stage::Aiming { extras, .. } => {
                Asked::new(5, "Spend how many extras on Opposed Dice?", [("extras", extras)])
            }
            _ => return None,
        })
    }

    fn answer(&self, _: Stage, choice: Choice) -> Answer {
        match choice {
            Choice::Burn(amount) | Choice::Style(amount) | Choice::Damage(amount) | Choice::Dice(amount) => {
                Answer::Amount(amount.into())
            }
            Choice::GiveUp => Answer::Option("Give up".into()),
            _ => Answer::Option("Roll on".into()),
        }
    }

    #[inline(always)]
    fn options(&self, stage: Stage, mut offer: impl FnMut(Choice)) {
        // Nobody at a table is asked whether to waste extras that have no other use.
        let sole_use = self.table.is_some()
            && match stage {
                Stage::Soothing { .. } => self.opposed == 0 && self.damage == 0 && self.uses().is_empty(),
                _ => matches!(stage, Stage::Aiming { .. }),
            };
        match (stage, self.spending(stage)) {
            (Stage::Pausing(_), _) => [Choice::RollOn, Choice::GiveUp].into_iter().for_each(offer),
            (Stage::Shaping { extras }, _) => {
                [0].iter().chain(self.uses()).filter(|cost| **cost <= extras).for_each(|cost| offer(Choice::Use(*cost)))
            }
            (_, Some((on, most))) if !sole_use => (0..most + 1).for_each(|amount| offer(on(amount))),
            _ => offer(self.plain(stage)),
        }
    }

    #[inline(always)]
    fn plain(&self, stage: Stage) -> Choice {
        match (stage, self.spending(stage)) {
            (Stage::Harming { .. }, _) => Choice::Damage(0),
            (Stage::Shaping { .. }, _) if self.opposed > 0 => Choice::Use(0),
            (_, Some((on, most))) => on(most),
            (Stage::Holding { .. }, _) => Choice::Release,
            _ => Choice::RollOn,
        }
    }

    #[inline(always)]
    fn chosen(&self, stage: Stage, choice: Choice, watch: &mut impl Watch<Yield, Fact>) -> Stage {
        match (stage, choice) {
            (Stage::Pausing(so_far), Choice::RollOn) => Stage::Gathering(so_far),
            (Stage::Pausing(so_far), Choice::GiveUp) => self.fail(so_far.rounds, Failure::GaveUp, watch),
            (Stage::Soothing { burn, extras }, Choice::Burn(amount)) => {
                watch.fact(|| Fact::Spent(choice));
                self.after_soothing(burn - amount, Some(extras - amount), watch)
            }
            (Stage::Styling { burn, extras }, Choice::Style(amount)) => {
                watch.fact(|| Fact::Spent(choice));
                watch.gain(Yield::StyleSpent, amount);
                self.after_style(burn - amount, extras, watch)
            }
            (Stage::Harming { extras }, Choice::Damage(amount)) => {
                watch.fact(|| Fact::Spent(choice));
                self.after_harming(extras - amount * self.rules.extras_per_damage.get(), self.damage + amount, watch)
            }
            (Stage::Aiming { damage, .. }, Choice::Dice(amount)) => {
                watch.fact(|| Fact::Spent(choice));
                self.ready(self.opposed + amount, damage, watch)
            }
            _ => self.at_table(stage, choice, watch),
        }
    }

    #[inline(always)]
    fn place(&self, stage: Stage) -> Place {
        let (spare, targets) = (self.skill + 1, self.defenses.len() as i32);
        let (row, column, width, kind) = match stage {
            Stage::Gathering(so_far) => (2 * so_far.rounds, so_far.successes, self.total, 0),
            Stage::Pausing(so_far) => (2 * so_far.rounds + 1, so_far.successes, self.total, 0),
            Stage::Soothing { burn, extras } => (burn, extras, spare, 1),
            Stage::Styling { burn, extras } => (burn, extras.map_or(0, |extras| extras + 1), spare, 2),
            Stage::Harming { extras } => (0, extras, spare, 3),
            Stage::Aiming { extras, damage } => (damage - self.damage, extras, spare, 4),
            Stage::Opposing { dice, damage } => (damage - self.damage, dice - self.opposed, spare, 5),
            Stage::Defending { score, damage, target } => {
                let place = Place::ZERO.digit(score, i32::MAX).digit(damage - self.damage, spare);
                return place.digit(target, targets).digit(6, 7);
            }
            _ => return Place::NONE,
        };
        Place::ZERO.digit(row, i32::MAX).digit(column, width).digit(kind, 7)
    }

    fn least_states(&self, _searching: bool) -> u64 {
        // After each round, any count from one a roll to every die.
        let counts = |rounds: i32| ((self.total - 1).min(rounds * self.skill) - rounds + 1).max(0) as u64;
        (1..self.total).map(counts).sum()
    }
}
