//! Writes what a cast does on the sheets and in the log.

use std::cell::Cell;

use spellwright_kit::{Duration, Effect, Id, Line, Moment, Result, Scene, Tone, Until, Within, words};

use super::{
    Ubiquity,
    cast::{Invocation, successes},
    caster::{mark, scroll_of},
    events::trigger,
    health,
    spell::{Damage, Spell, extras},
    stage::{Choice, Fact, Failure},
};

pub(super) fn apply(cast: &mut Invocation, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
    let pack = scene.pack::<Ubiquity>();
    let (title, spell) = pack.spell(&cast.spell)?;
    let landing = Landing { cast, spell, me, until: Cell::new(cast.until) };
    let with_burn = |burn: i32| if burn > 0 { format!(" {burn} Burn has built up.") } else { String::new() };
    match fact {
        Fact::Finished { extras: spare, burn } => {
            scene.say(Line::new(Tone::Good, format!("{title} is cast, with {}.{}", extras(spare), with_burn(burn))));
            if let Some(at) = scroll_of(scene.character(me)?, title).filter(|_| cast.from_scroll) {
                scene.character_mut(me)?.take(at, 1);
                scene.say("The scroll flares, and is gone.");
            }
        }
        Fact::Failed { why, burn } => {
            scene.say(Line::new(
                Tone::Bad,
                format!("{title} is lost: {}.{}", reason(why, &scene.name(me)), with_burn(burn)),
            ));
        }
        Fact::Lessened(0) | Fact::Burned(0) => {}
        Fact::Lessened(burn) => scene.say(format!("{}'s talents and relics take off {burn} Burn.", scene.name(me))),
        Fact::Spent(choice) => landing.spend(scene, choice)?,
        Fact::Burned(amount) => {
            health::strike(scene, me, Damage { amount, lethal: false }, " of Burn", pack.casting.burn_knocks_out)?;
        }
        Fact::Held { rounds } => {
            scene.say(format!("{} has held {title} for {}.", scene.name(me), words::count(rounds, "round", "rounds")));
        }
        Fact::TookEffect { damage } => landing.take_effect(scene, damage)?,
        Fact::Scored { score: 0, .. } => scene.say(Line::new(Tone::Bad, format!("{title} beats nobody."))),
        Fact::Scored { score, .. } if let Some(id) = cast.touched => {
            let (name, against) = (scene.name(id), spell.against());
            let text =
                format!("{title} hides {name} from any undead whose {against} rolls under {}.", successes(score));
            scene.say(Line::new(Tone::Good, text));
            landing.linger(scene, id, &format!("{} To notice takes {}.", spell.does, successes(score)), score)?;
        }
        Fact::Hit { target, .. } if let Some(id) = cast.touched => {
            scene.say(Line::new(
                Tone::Good,
                format!("{} overlooks {}.", cast.target_name(scene, target), scene.name(id)),
            ));
        }
        Fact::Missed { target } if let Some(id) = cast.touched => {
            scene.say(format!("{} still sees {}.", cast.target_name(scene, target), scene.name(id)));
        }
        Fact::Scored { score, damage } if cast.target_count() == 0 => {
            let (against, result) = (spell.against(), landing.result(damage));
            scene.say(format!("{title} hits any target whose {against} rolls under {}{result}", successes(score)));
            landing.keep_track(scene)?;
        }
        Fact::Scored { .. } => {}
        Fact::Hit { target, score, damage } => {
            let verb = cast.target(target).map_or("hits", |id| landing.verb(scene, id));
            let text = format!("{title} {verb} {}{}", cast.target_name(scene, target), landing.result(damage));
            scene.say_to(cast.target(target).unwrap_or(me), Line::new(Tone::Good, text));
            match cast.target(target) {
                Some(id) => landing.on(scene, id, damage, score)?,
                None => landing.keep_track(scene)?,
            }
        }
        Fact::Missed { target } => {
            scene.say_to(
                cast.target(target).unwrap_or(me),
                format!("{} withstands it.", cast.target_name(scene, target)),
            );
        }
    }
    cast.until = landing.until.get();
    Ok(())
}

fn reason(why: Failure, name: &str) -> String {
    match why {
        Failure::NoSuccesses => "that round gave no successes".into(),
        Failure::GaveUp => format!("{name} gives up"),
        Failure::Distracted => format!("{name}'s concentration breaks"),
        Failure::Wounded => format!("{name} has been hurt"),
        Failure::Helpless => format!("{name} is held by a spell"),
        Failure::Neglected => format!("{name}'s attack action went on something else"),
        Failure::HeldTooLong => format!("{name} can hold it no longer"),
        Failure::Overruled => "the GM rules that it fails".into(),
    }
}

struct Landing<'a> {
    cast: &'a Invocation,
    spell: &'a Spell,
    me: Id,
    until: Cell<Option<Until>>,
}

impl Landing<'_> {
    /// When the spell's effect ends; `None` for an instant.
    fn until(&self, scene: &mut Scene) -> Result<Option<Until>> {
        if self.until.get().is_none() {
            self.until.set(Duration::read_or_open(&self.spell.lasts).begin(scene, self.me)?);
        }
        Ok(self.until.get())
    }

    fn spend(&self, scene: &mut Scene, choice: Choice) -> Result<()> {
        let (rules, name, spell) = (scene.pack::<Ubiquity>().casting, scene.name(self.me), self.spell);
        let spent = match choice {
            Choice::Burn(n @ 1..) => format!("{} to cancel {n} Burn", extras(n)),
            Choice::Style(n @ 1..) => {
                let left = scene.edit::<Ubiquity, _>(self.me, |sheet| {
                    sheet.style = Within::clamped(sheet.style.get() - n);
                    sheet.style
                })?;
                format!("{n} Style to cancel {n} Burn, and has {left} left")
            }
            Choice::Use(n @ 1..) => format!("{}: {}", extras(n), spell.uses.costing(n).unwrap_or_default()),
            Choice::Damage(n @ 1..) => {
                let raised = Damage { amount: spell.damage.amount + n, ..spell.damage };
                format!("{} to raise the damage to {raised}", extras(n * rules.extras_per_damage.get()))
            }
            Choice::Dice(n @ 1..) => format!("{} to raise the Opposed Dice to {}", extras(n), spell.opposed.get() + n),
            Choice::Pass(amount @ 1..) => {
                let Some(bearer) = self.cast.bearer else { return Ok(()) };
                scene.say(format!("{name} passes {amount} Burn to {}.", scene.name(bearer)));
                return self.wound(scene, bearer, Damage { amount, lethal: false }, " of Burn", rules.burn_knocks_out);
            }
            _ => return Ok(()),
        };
        scene.say(format!("{name} spends {spent}."));
        Ok(())
    }

    fn mends(&self, scene: &Scene, id: Id) -> bool {
        self.spell.heals_undead && health::is_undead(scene, id)
    }

    /// What the spell does to a target, without saying whether one of the GM's is undead.
    fn verb(&self, scene: &Scene, id: Id) -> &'static str {
        match self.mends(scene, id) {
            _ if self.spell.heals_undead && scene.is_hidden(id) => "reaches",
            true if health::is_dead(scene, id) => "reaches",
            true => "mends",
            false => "hits",
        }
    }

    /// Finishes a sentence with the damage, or else with what the spell does.
    fn result(&self, amount: i32) -> String {
        match amount {
            0 => format!(". {}", self.spell.does).trim_end().into(),
            _ => format!(", for {}.", Damage { amount, ..self.spell.damage }),
        }
    }

    fn take_effect(&self, scene: &mut Scene, damage: i32) -> Result<()> {
        let on = self.cast.aim(scene).map(|aim| format!(" on {aim}")).unwrap_or_default();
        scene.say(Line::new(Tone::Good, format!("{} takes effect{on}{}", self.cast.spell, self.result(damage))));
        if let Some(id) = self.cast.touched {
            return self.linger(scene, id, &self.spell.does, 1);
        }
        self.cast.targets.iter().try_for_each(|id| self.on(scene, *id, damage, 1))?;
        // A spell aimed at nobody is on its caster, unless it would harm them.
        let harms = damage > 0 || self.spell.holds || self.spell.defense.get() < 0;
        match (self.cast.target_count(), self.cast.nameless.get()) {
            (0, _) if !harms => self.on(scene, self.me, 0, 0)?,
            (0, _) | (_, 1..) => self.keep_track(scene)?,
            _ => {}
        }
        Ok(())
    }

    /// Puts the spell's damage and lasting effect on a character.
    fn on(&self, scene: &mut Scene, id: Id, amount: i32, score: i32) -> Result<()> {
        let (name, blow) = (scene.name(id), Damage { amount, ..self.spell.damage });
        if self.mends(scene, id) {
            if health::is_dead(scene, id) {
                scene.say_about(id, format!("{name} is destroyed, and past mending."));
            } else if !health::heal(scene, id, &[blow])? {
                scene.say_about(id, format!("{name} has no such damage to heal."));
            }
        } else if amount > 0 {
            self.wound(scene, id, blow, "", true)?;
        }
        self.linger(scene, id, &self.spell.does, score)
    }

    /// Puts the spell's lasting effect, if it has one, on a character.
    fn linger(&self, scene: &mut Scene, id: Id, note: &str, score: i32) -> Result<()> {
        let spell = self.spell;
        let Some(until) = self.until(scene)? else { return Ok(()) };
        let energy = self.cast.energy.as_deref();
        let name = energy.map_or_else(|| self.cast.spell.clone(), |energy| format!("{} ({energy})", self.cast.spell));
        let mut effect = Effect::new(name, note, until);
        let marks = [
            (mark::DEFENSE.into(), spell.defense.get()),
            (mark::HEALTH.into(), spell.health.get()),
            (mark::HELD.into(), if spell.holds { score } else { 0 }),
            (mark::resists(energy.or(spell.energy.as_deref()).unwrap_or_default()), spell.resists.get()),
        ];
        effect.marks.extend(marks.into_iter().filter(|(_, amount)| *amount != 0));
        let has_sheet = scene.maybe_sheet::<Ubiquity>(id).is_some();
        if spell.holds && !has_sheet {
            effect = effect.marking(mark::STRUGGLES, self.cast.defense.get());
        }
        if renew(scene, id, effect.clone()) {
            scene.say_to(id, format!("{} is under {} {until}.", scene.name(id), effect.name));
        }
        if spell.holds && has_sheet && id != self.me {
            scene.disturb(id, &Moment::Trigger(trigger::HELD.into()))?;
        }
        Ok(())
    }

    /// Someone with no Ubiquity sheet has no Health to take it from.
    fn wound(&self, scene: &mut Scene, id: Id, blow: Damage, from: &str, knocks_out: bool) -> Result<()> {
        match scene.maybe_sheet::<Ubiquity>(id) {
            None => Ok(()),
            Some(_) if id == self.me => health::strike(scene, id, blow, from, knocks_out),
            Some(_) => health::hurt(scene, id, blow, from, knocks_out),
        }
    }

    /// Lists a lasting spell with its caster when its targets have no sheet, so that the clock ends it.
    fn keep_track(&self, scene: &mut Scene) -> Result<()> {
        if let Some(until) = self.until(scene)? {
            renew(scene, self.me, Effect::new(format!("{} (on others)", self.cast.spell), &self.spell.does, until));
        }
        Ok(())
    }
}

/// A spell cast again replaces itself, and never stacks. Says whether the character is still there.
fn renew(scene: &mut Scene, id: Id, effect: Effect) -> bool {
    let Ok(character) = scene.character_mut(id) else { return false };
    character.effects.retain(|earlier| earlier.name != effect.name);
    character.effects.push(effect);
    true
}
