//! Damage, being stunned or knocked out, and healing.

use spellwright_kit::{Id, Line, Moment, Result, Scene, Tone, Within, words};

use super::{
    Ubiquity,
    caster::{Caster, mark},
    events::trigger,
    pack::Pack,
    spell::{Damage, ROUNDS_IN_A_MINUTE},
};

#[inline]
pub(super) fn stuns(blow: i32, stun: i32) -> bool {
    blow > stun
}

impl Caster {
    pub(super) fn full_health(&self) -> i32 {
        self.body.get() + self.willpower.get() + self.size.get()
    }

    pub(super) fn health(&self) -> i32 {
        self.full_health() - self.lethal.get() - self.nonlethal.get()
    }

    pub(super) fn is_dead(&self, pack: &Pack) -> bool {
        self.full_health() - self.lethal.get() <= -pack.characters.death.get()
    }

    pub(super) fn is_unconscious(&self) -> bool {
        self.health() < 0 || self.knocked_out_minutes.get() > 0
    }

    /// The worst thing that is wrong with them.
    pub(super) fn condition(&self, pack: &Pack) -> Option<String> {
        Some(match self.knocked_out_minutes.get() {
            _ if self.is_dead(pack) => "dead".into(),
            _ if self.health() < 0 => "unconscious".into(),
            minutes @ 1.. => format!("knocked out for {}", words::count(minutes, "minute", "minutes")),
            _ if self.stunned => "stunned".into(),
            _ => return None,
        })
    }

    fn standing(&self, pack: &Pack) -> String {
        let condition = self.condition(pack).map(|condition| format!(", {condition}")).unwrap_or_default();
        format!("Health {} of {}{condition}", self.health(), self.full_health())
    }

    fn wound(&mut self, pack: &Pack, amount: i32, lethal: bool) {
        let room = if lethal { 0 } else { (self.health() + pack.characters.death.get()).clamp(0, amount) };
        // Rest that went towards a wound since healed does nothing for the next.
        if self.lethal.get() == 0 {
            self.days_rested = Within::default();
        }
        self.nonlethal = Within::clamped(self.nonlethal.get() + room);
        self.lethal = Within::clamped(self.lethal.get() + amount - room);
    }

    /// Gives the damage that was there to heal.
    fn mend(&mut self, damage: Damage) -> Damage {
        let wounds = if damage.lethal { &mut self.lethal } else { &mut self.nonlethal };
        let amount = damage.amount.min(wounds.get());
        *wounds = Within::clamped(wounds.get() - amount);
        Damage { amount, ..damage }
    }
}

pub(super) fn is_dead(scene: &Scene, id: Id) -> bool {
    scene.maybe_sheet::<Ubiquity>(id).is_some_and(|sheet| sheet.is_dead(&scene.pack::<Ubiquity>()))
}

pub(super) fn is_undead(scene: &Scene, id: Id) -> bool {
    scene.maybe_sheet::<Ubiquity>(id).is_some_and(|sheet| sheet.undead)
}

pub(super) fn check_alive(scene: &mut Scene, id: Id) -> Result<()> {
    let name = scene.name(id);
    scene.forbid(is_dead(scene, id), || format!("{name} is dead; only the GM can change that"))
}

/// Lands one blow on a sheet. `from` finishes "takes 3N".
pub(super) fn strike(scene: &mut Scene, id: Id, blow: Damage, from: &str, knocks_out: bool) -> Result<()> {
    let (pack, mut sheet) = (scene.pack::<Ubiquity>(), scene.sheet::<Ubiquity>(id)?);
    let mut left = blow.amount;
    for spare in scene.character_mut(id)?.effects.iter_mut().filter_map(|effect| effect.marks.get_mut(mark::HEALTH)) {
        let soaked = (*spare).clamp(0, left);
        (*spare, left) = (*spare - soaked, left - soaked);
    }
    let lethal_before = sheet.lethal.get();
    sheet.wound(&pack, left, blow.lethal);
    let mut notes = Vec::new();
    notes.extend((left < blow.amount).then(|| format!("{} off temporary Health", blow.amount - left)));
    let turned = sheet.lethal.get() - lethal_before;
    notes.extend((!blow.lethal && turned > 0).then(|| format!("{turned} of it turning lethal")));
    if stuns(blow.amount, sheet.stun()) {
        sheet.stunned = true;
        notes.push(format!("more than Stun {}", sheet.stun()));
    }
    if knocks_out {
        let minutes = blow.amount - pack.characters.knockout.get() * sheet.stun();
        if minutes >= sheet.knocked_out_minutes.get() {
            (sheet.knocked_out_minutes, sheet.rounds_out) = (Within::clamped(minutes), Within::default());
        }
    }
    let notes: String = notes.iter().map(|note| format!(", {note}")).collect();
    let text = format!("{} takes {blow}{from}{notes}: {}.", scene.name(id), sheet.standing(&pack));
    scene.say_about(id, Line::new(Tone::Bad, text));
    scene.put::<Ubiquity>(id, &sheet)
}

/// A blow from outside, which also breaks whatever they are casting or holding.
pub(super) fn hurt(scene: &mut Scene, id: Id, blow: Damage, from: &str, knocks_out: bool) -> Result<()> {
    strike(scene, id, blow, from, knocks_out)?;
    scene.disturb(id, &Moment::Trigger(trigger::HURT.into()))
}

/// Heals what there is of each kind of damage, and says whether there was any.
pub(super) fn heal(scene: &mut Scene, id: Id, amounts: &[Damage]) -> Result<bool> {
    let (pack, mut sheet) = (scene.pack::<Ubiquity>(), scene.sheet::<Ubiquity>(id)?);
    let healed = amounts.iter().map(|damage| sheet.mend(*damage)).filter(|healed| healed.amount > 0);
    let healed: Vec<String> = healed.map(|healed| healed.to_string()).collect();
    if !healed.is_empty() {
        let text = format!("{} heals {}: {}.", scene.name(id), words::all(&healed), sheet.standing(&pack));
        scene.say_about(id, Line::new(Tone::Good, text));
    }
    scene.put::<Ubiquity>(id, &sheet).map(|()| !healed.is_empty())
}

/// Ends being stunned or knocked out, and says whether they were.
pub(super) fn recover(scene: &mut Scene, id: Id) -> Result<bool> {
    let (stunned, minutes) = scene.edit::<Ubiquity, _>(id, |sheet| {
        sheet.rounds_out = Within::default();
        (std::mem::take(&mut sheet.stunned), std::mem::take(&mut sheet.knocked_out_minutes).get())
    })?;
    if stunned || minutes > 0 {
        say_recovered(scene, id, if minutes > 0 { "knocked out" } else { "stunned" })?;
    }
    Ok(stunned || minutes > 0)
}

fn say_recovered(scene: &mut Scene, id: Id, was: &str) -> Result<()> {
    let still = scene.sheet::<Ubiquity>(id)?.condition(&scene.pack::<Ubiquity>());
    let still = still.map(|condition| format!(", but is still {condition}")).unwrap_or_default();
    scene.say_about(id, format!("{} is no longer {was}{still}.", scene.name(id)));
    Ok(())
}

/// Counts down a knockout. Being stunned waits for someone to say that the action has been lost.
fn rounds_pass(scene: &mut Scene, id: Id, rounds: i32) -> Result<()> {
    let mut sheet = scene.sheet::<Ubiquity>(id)?;
    let minutes = sheet.knocked_out_minutes.get();
    if minutes == 0 {
        return Ok(());
    }
    let rounds = sheet.rounds_out.get() + rounds;
    let left = (minutes - rounds / ROUNDS_IN_A_MINUTE).max(0);
    sheet.knocked_out_minutes = Within::clamped(left);
    sheet.rounds_out = Within::clamped(if left == 0 { 0 } else { rounds % ROUNDS_IN_A_MINUTE });
    scene.put::<Ubiquity>(id, &sheet)?;
    if left == 0 { say_recovered(scene, id, "knocked out") } else { Ok(()) }
}

/// Once minutes have passed, the action that a stun costs is surely lost.
fn minutes_pass(scene: &mut Scene, id: Id, minutes: i32) -> Result<()> {
    if scene.sheet::<Ubiquity>(id)?.knocked_out_minutes.get() > minutes {
        rounds_pass(scene, id, minutes * ROUNDS_IN_A_MINUTE)
    } else {
        recover(scene, id).map(drop)
    }
}

pub(super) fn pass(scene: &mut Scene, id: Id, moment: &Moment) -> Result<()> {
    match (moment, is_dead(scene, id)) {
        (Moment::ShortRest | Moment::LongRest, true) => {
            scene.say_about(id, format!("{} is dead, and no rest changes that.", scene.name(id)));
            Ok(())
        }
        (Moment::Trigger(_), _) | (_, true) => Ok(()),
        (Moment::Round, _) => rounds_pass(scene, id, 1),
        (Moment::Minutes(count), _) => minutes_pass(scene, id, *count),
        _ => rest(scene, id, moment),
    }
}

fn rest(scene: &mut Scene, id: Id, moment: &Moment) -> Result<()> {
    recover(scene, id)?;
    let rules = scene.pack::<Ubiquity>().characters;
    if *moment == Moment::Day || (*moment == Moment::LongRest && rules.long_rest_heals) {
        let week_is_up = scene.edit::<Ubiquity, _>(id, |sheet| {
            let days = if sheet.lethal.get() > 0 { sheet.days_rested.get() + 1 } else { 0 };
            let is_up = days >= rules.days_per_lethal.get();
            sheet.days_rested = Within::clamped(if is_up { 0 } else { days });
            is_up
        })?;
        let daily = Damage { amount: rules.daily_healing.get(), lethal: false };
        heal(scene, id, &[daily, Damage { amount: week_is_up.into(), lethal: true }])?;
    }
    Ok(())
}
