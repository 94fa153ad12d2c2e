//! A caster's sheet, and what rests and triggers do to it.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Id, Line, Moment, Result, Scene, Tone, limits, names, refuse, words};

use super::{
    Masteries,
    artifacts::Artifact,
    die::{MagicDie, Rung},
    pack::{MOST_LEVELS, MOST_RUNGS, MOST_SIDES, Pack},
    table::steps,
};

/// The die is kept as steps from the class's own, so that it follows house rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caster {
    pub(super) class: String,
    pub(super) level: i32,
    pub(super) masteries: Vec<String>,
    /// Steps that the full die has lost for good.
    pub(super) shrunk: i32,
    /// Steps that the current die is below the full one.
    pub(super) depleted: i32,
    pub(super) deprived: bool,
    pub(super) boon: i32,
    pub(super) ingredients: i32,
    pub(super) artifacts: Vec<Artifact>,
    pub(super) luck: Luck,
    pub(super) barred: Vec<String>,
    /// Disasters that the Referee has yet to roll, and prices yet to name.
    pub(super) disasters_owed: i32,
    pub(super) prices_owed: i32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Luck {
    pub(super) left: i32,
    pub(super) dice: i32,
    pub(super) sides: i32,
}

impl Default for Luck {
    fn default() -> Luck {
        Luck { left: 0, dice: 0, sides: 6 }
    }
}

/// Adds to a count on the sheet, stopping at its limit so that a cast can always finish.
pub(super) fn raise(count: &mut i32, by: i32) {
    *count = (*count + by).clamp(0, limits::SUPPLIES);
}

/// Spells are the same whatever their case and spacing.
pub(super) fn same_spell(one: &str, other: &str) -> bool {
    names::fold(one).replace(' ', "") == names::fold(other).replace(' ', "")
}

impl Caster {
    pub(super) fn check(&self) -> Result<()> {
        let bounds = [
            ("level", self.level, 1, MOST_LEVELS),
            ("steps shrunk", self.shrunk, -MOST_RUNGS, MOST_RUNGS),
            ("steps depleted", self.depleted, 0, MOST_RUNGS),
            ("boon", self.boon, 0, limits::SUPPLIES),
            ("ingredients", self.ingredients, 0, limits::SUPPLIES),
            ("artifacts", self.artifacts.len() as i32, 0, limits::SUPPLIES),
            ("Luck dice", self.luck.dice, 0, limits::SUPPLIES),
            ("Luck dice left", self.luck.left, 0, limits::SUPPLIES),
            ("a Luck die's sides", self.luck.sides, 2, MOST_SIDES),
            ("disasters owed", self.disasters_owed, 0, limits::SUPPLIES),
            ("prices owed", self.prices_owed, 0, limits::SUPPLIES),
        ];
        let artifacts = self.artifacts.iter().map(|artifact| ("an artifact's steps", artifact.steps, 1, MOST_RUNGS));
        for (what, value, least, most) in bounds.into_iter().chain(artifacts) {
            if !(least..=most).contains(&value) {
                refuse!("{what} would be {value}, past the limit; keep to between {least} and {most}");
            }
        }
        Ok(())
    }

    fn class_rung(&self, pack: &Pack) -> Rung {
        pack.rung(pack.class(&self.class).die.get())
    }

    pub(super) fn die(&self, pack: &Pack) -> MagicDie {
        let full = (self.class_rung(pack) - self.shrunk as Rung).clamp(0, pack.top());
        MagicDie { now: if self.deprived { MagicDie::DEPRIVED } else { (full - self.depleted as Rung).max(0) }, full }
    }

    pub(super) fn set_die(&mut self, pack: &Pack, die: MagicDie) {
        if die.full != self.die(pack).full {
            self.shrunk = (self.class_rung(pack) - die.full).into();
        }
        (self.depleted, self.deprived) = ((die.full - die.rolls()).into(), die.is_deprived());
    }

    /// The masteries that they know and the rules still have, as the rules spell them.
    pub(super) fn known<'a>(&self, pack: &'a Pack) -> Vec<&'a str> {
        self.masteries.iter().filter_map(|name| Some(pack.mastery(name).ok()?.0)).collect()
    }

    /// How many more masteries their level allows.
    pub(super) fn picks_left(&self, pack: &Pack) -> usize {
        pack.class(&self.class).masteries_at(self.level).min(pack.tables.len()).saturating_sub(self.known(pack).len())
    }

    pub(super) fn charged(&self) -> impl Iterator<Item = &Artifact> {
        self.artifacts.iter().filter(|artifact| artifact.charged)
    }

    pub(super) fn bars(&self, spell: &str) -> bool {
        self.barred.iter().any(|barred| same_spell(barred, spell))
    }

    pub(super) fn bar(&mut self, spell: &str) {
        if !self.bars(spell) {
            self.barred.push(spell.into());
        }
    }
}

/// Moves a caster's die, and words the change if there is one.
pub(super) fn move_die(scene: &mut Scene, me: Id, change: impl FnOnce(MagicDie) -> MagicDie) -> Result<Option<Line>> {
    let pack = scene.pack::<Masteries>();
    let was = scene.sheet::<Masteries>(me)?.die(&pack);
    let die = change(was);
    scene.edit::<Masteries, _>(me, |caster| caster.set_die(&pack, die))?;
    Ok(die_line(&pack, &scene.name(me), was, die))
}

pub(super) fn die_line(pack: &Pack, name: &str, was: MagicDie, die: MagicDie) -> Option<Line> {
    let (before, now) = (pack.die_name(was.now), pack.die_name(die.now));
    let full = (die.full != was.full).then(|| format!("{name}'s full die is now a {}.", pack.die_name(die.full)));
    let current = (die.now != was.now).then(|| match (was.is_deprived(), die.is_deprived()) {
        (_, true) => format!("{name} is deprived, and cannot cast again before a long rest."),
        (true, _) => format!("{name} can cast again, on a {now}."),
        _ => format!("{name}'s Magic Die goes from {before} to {now}."),
    });
    let text = full.into_iter().chain(current).collect::<Vec<_>>().join(" ");
    (die != was).then(|| Line::new(if die.now > was.now { Tone::Good } else { Tone::Bad }, text))
}

pub(super) fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
    let name = scene.name(me);
    let lines: Vec<Option<Line>> = match moment {
        Moment::ShortRest => {
            let regained = scene.pack::<Masteries>().short_rest_steps.get() as i8;
            let deprived = scene.sheet::<Masteries>(me)?.deprived;
            let still = deprived.then(|| format!("{name} is still deprived; only a long rest ends that.").into());
            vec![move_die(scene, me, |die| die.recovered(regained))?, still]
        }
        Moment::LongRest | Moment::Day => {
            let (boon, Luck { left, dice, .. }) = scene.edit::<Masteries, _>(me, |caster| {
                let luck = caster.luck;
                caster.luck.left = luck.dice;
                (std::mem::take(&mut caster.boon), luck)
            })?;
            vec![
                move_die(scene, me, MagicDie::restored)?,
                (boon > 0).then(|| format!("{name}'s boon of {} fades.", steps(boon)).into()),
                (left != dice).then(|| format!("{name} has {} again.", luck_dice(dice)).into()),
            ]
        }
        _ => Vec::new(),
    };
    lines.into_iter().flatten().for_each(|line| scene.say_about(me, line));
    Ok(())
}

pub(super) fn luck_dice(count: i32) -> String {
    words::count(count, "Luck die", "Luck dice")
}

pub(super) fn ingredients(count: impl Into<i64>) -> String {
    words::count(count, "ingredient", "ingredients")
}
