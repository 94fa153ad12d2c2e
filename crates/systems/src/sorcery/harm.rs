//! Strain, wounds and critical injuries, on anyone's sheet.

use spellwright_engine::Pool;
use spellwright_kit::{Effect, Id, Line, Moment, Result, Scene, Tone, Until, words};

use super::{
    Sorcery,
    caster::{Caster, MOST_HARM},
    marks, ritual,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Harm {
    Strain,
    Wounds,
}

impl Harm {
    pub(super) fn amount(self, amount: i32) -> String {
        if self == Harm::Strain { format!("{amount} strain") } else { words::count(amount, "wound", "wounds") }
    }

    /// What someone has of it, and their threshold.
    fn gauge(self, caster: &Caster) -> (i32, i32) {
        match self {
            Harm::Strain => (caster.strain, caster.strain_threshold),
            Harm::Wounds => (caster.wounds, caster.wound_threshold),
        }
    }

    fn write(self, scene: &mut Scene, id: Id, value: i32) -> Result<()> {
        if scene.maybe_sheet::<Sorcery>(id).is_some() {
            return scene.edit::<Sorcery, _>(id, |caster| match self {
                Harm::Strain => caster.strain = value,
                Harm::Wounds => caster.wounds = value,
            });
        }
        let (mark, until) =
            if self == Harm::Strain { (marks::STRAIN, Until::LongRest) } else { (marks::WOUNDS, Until::Ended) };
        let effect = Effect::new(words::capital(mark), self.amount(value), until).marking(mark, value);
        let effects = &mut scene.character_mut(id)?.effects;
        effects.retain(|earlier| !earlier.marks.contains_key(mark));
        effects.extend((value > 0).then_some(effect));
        Ok(())
    }

    /// Harm is never cut short at the threshold, and wounds past it bring a critical injury.
    pub(super) fn deal(self, scene: &mut Scene, id: Id, amount: i32) -> Result<()> {
        if amount <= 0 {
            return Ok(());
        }
        let (before, threshold) = self.gauge(&Caster::of(scene, id));
        let now = (before + amount).min(MOST_HARM);
        self.write(scene, id, now)?;
        let (tone, down) = if now > threshold { (Tone::Bad, ", and is incapacitated") } else { (Tone::Plain, "") };
        let text = format!("{} takes {} ({now} of {threshold}){down}.", scene.name(id), self.amount(amount));
        scene.say_about(id, Line::new(tone, text));
        if self == Harm::Wounds && now > threshold {
            injure(scene, id, 0)?;
        }
        if now > threshold { ritual::withdraw(scene, id) } else { Ok(()) }
    }

    /// The GM's word on it, which brings no critical injury. False if it was so already.
    pub(super) fn set(self, scene: &mut Scene, id: Id, value: i32) -> Result<bool> {
        let (before, threshold) = self.gauge(&Caster::of(scene, id));
        if value != before {
            self.write(scene, id, value)?;
            let text =
                format!("The GM leaves {} with {} ({value} of {threshold}).", scene.name(id), self.amount(value));
            scene.say_about(id, Line::new(Tone::Overruled, text));
        }
        Ok(value != before)
    }

    pub(super) fn heal(self, scene: &mut Scene, id: Id, amount: i32) -> Result<()> {
        if amount <= 0 {
            return Ok(());
        }
        let (name, caster) = (scene.name(id), Caster::of(scene, id));
        let (before, threshold) = self.gauge(&caster);
        let now = (before - amount).max(0);
        self.write(scene, id, now)?;
        let up = if caster.is_down() && !Caster::of(scene, id).is_down() { ", and can act again" } else { "" };
        let text = match before {
            0 => format!("{name} has no {} to heal.", if self == Harm::Strain { "strain" } else { "wounds" }),
            _ => format!("{name} heals {} ({now} of {threshold}){up}.", self.amount(before - now)),
        };
        scene.say_about(id, Line::new(Tone::Good, text));
        Ok(())
    }
}

pub(super) fn heals_strain(moment: &Moment) -> bool {
    matches!(moment, Moment::LongRest | Moment::Day)
}

/// Follows a change by hand to someone's numbers.
pub(super) fn edited(scene: &mut Scene, id: Id) -> Result<()> {
    if Caster::of(scene, id).is_down() { ritual::withdraw(scene, id) } else { Ok(()) }
}

/// Deals the wounds that get past Soak.
pub(super) fn hit(scene: &mut Scene, id: Id, damage: i32) -> Result<()> {
    if damage <= 0 {
        return Ok(());
    }
    let soak = Caster::of(scene, id).soak + marks::on(scene, id, marks::SOAK);
    scene.say_about(id, format!("{}'s Soak stops {} of {damage} damage.", scene.name(id), soak.min(damage)));
    Harm::Wounds.deal(scene, id, damage - soak)
}

/// Rolls a critical injury, which stays listed until someone ends it.
pub(super) fn injure(scene: &mut Scene, id: Id, bonus: i32) -> Result<()> {
    let pack = scene.pack::<Sorcery>();
    let rolled = scene.roll_for(id, &Pool::numbers([(pack.injuries.die.get() as u32, 1)]))?;
    let unhealed = marks::injuries(scene, id) * pack.injuries.per_unhealed.get();
    let total = rolled.tally[0] + bonus + unhealed;
    let reached = pack.injuries.bands.iter().filter(|(_, lowest)| lowest.get() <= total);
    let band = reached.max_by_key(|(_, lowest)| **lowest).map_or("below every band", |(band, _)| band);
    let earlier = if unhealed > 0 { format!(" + {unhealed} for unhealed injuries") } else { String::new() };
    let sum = if bonus + unhealed > 0 { format!("{}{earlier} = {total}", words::term(bonus)) } else { String::new() };
    let text = format!(
        "{} suffers a critical injury: {} shows {}{sum}, {band}.",
        scene.name(id),
        rolled.pool,
        rolled.tally[0]
    );
    scene.say_about(id, Line::new(Tone::Bad, text).with(rolled));
    let injury = Effect::new(format!("Critical injury {total}"), band, Until::Ended).marking(marks::INJURY, 1);
    scene.character_mut(id)?.effects.push(injury);
    Ok(())
}

pub(super) fn check_standing(scene: &mut Scene, id: Id) -> Result<()> {
    let name = scene.name(id);
    scene.forbid(Caster::of(scene, id).is_down(), || {
        format!("{name} is incapacitated, and cannot act; heal them or rest first")
    })
}
