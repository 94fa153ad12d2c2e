//! What a finished ritual does to its targets, at once and strike by strike.

use spellwright_kit::{Action, Effect, Field, Filled, Form, Id, Line, Result, Scene, Tone, Until, limits, words};

use super::{
    cast::Performance,
    charts::{Priced, Working},
};
use crate::sorcery::{
    Sorcery, aim,
    caster::{DISCIPLINE, MOST_RATING, RESILIENCE},
    check,
    dice::{Check, succeeds},
    difficulty::Difficulty,
    harm::{self, Harm},
    marks,
    path::Colour,
};

// A curse carries its harm in its marks, so that later house rules do not change it.
const STRIKES: &str = "strikes";
const STRAIN: &str = "strike_strain";
const WOUNDS: &str = "strike_wounds";
const SOAKED: &str = "strike_soaked";
const INJURY: &str = "strike_injury";
const RESIST: &str = "strike_resist";
const RESIST_WITH_WILL: &str = "strike_resist_with_will";
/// Its bearer only keeps the count.
const ON_OTHERS: &str = "strike_on_others";

impl Working {
    /// The amounts that mean something only while it lasts.
    pub(super) fn lasting_marks(&self) -> impl Iterator<Item = (&'static str, i32)> {
        [
            (marks::WARD, self.ward),
            (marks::SOAK, self.soak),
            (marks::BOOSTS, self.boosts),
            (marks::SETBACKS, self.setbacks),
        ]
        .into_iter()
        .map(|(mark, amount)| (mark, amount.get()))
        .filter(|(_, amount)| *amount > 0)
    }

    pub(super) fn changes_a_sheet(&self) -> bool {
        let amounts = [self.heals_strain, self.heals_wounds, self.strain, self.wounds].map(|amount| amount.get());
        amounts.into_iter().chain([self.heals_injuries.get(), self.strikes.get()]).any(|amount| amount > 0)
            || self.lifts_curses
            || self.injury.is_some()
            || self.lasting_marks().next().is_some()
    }

    /// Whether it is listed on a sheet for its duration. Strikes are listed apart.
    fn stays(&self) -> bool {
        self.strikes.get() == 0 || self.lasting_marks().next().is_some()
    }

    /// Its harm, as an effect with every strike still to come.
    fn curse(&self, name: &str, until: Until) -> Effect {
        let marks = [
            (STRIKES, Some(self.strikes.get().max(1))),
            (STRAIN, Some(self.strain.get())),
            (WOUNDS, Some(self.wounds.get())),
            (SOAKED, self.soaked.then_some(1)),
            (INJURY, self.injury.map(|bonus| bonus.get())),
            (RESIST, self.resist.map(Difficulty::dice)),
            (RESIST_WITH_WILL, self.resist_with_will.then_some(1)),
        ];
        let mut curse = Effect::new(name, "", until);
        curse.marks.extend(marks.into_iter().filter_map(|(mark, amount)| Some((mark.into(), amount?))));
        count_down(&mut curse, 0);
        curse
    }
}

fn strikes_left(curse: &Effect) -> i32 {
    curse.marks.get(STRIKES).map_or(0, |left| (*left).clamp(0, MOST_RATING))
}

fn count_down(curse: &mut Effect, by: i32) {
    let left = strikes_left(curse) - by;
    curse.marks.insert(STRIKES.into(), left);
    curse.note = format!("{} to come", words::count(left, "strike", "strikes"));
}

pub(super) fn land(scene: &mut Scene, me: Id, cast: &Performance) -> Result<()> {
    let pack = scene.pack::<Sorcery>();
    let priced = cast.design.price(&pack)?;
    if !priced.does().is_empty() {
        scene.say(priced.does());
    }
    let targets: Vec<Id> = cast.targets.iter().copied().filter(|id| scene.character(*id).is_ok()).collect();
    if targets.is_empty() && priced.needs_a_target() {
        scene.say(Line::new(Tone::Mixed, aim::NO_SHEET));
    }
    let lasts = priced.lasts().begin(scene, me)?;
    if let Some(until) = lasts.filter(|_| targets.is_empty()) {
        return list_on_leader(scene, me, cast, &priced, until);
    }
    targets.into_iter().try_for_each(|id| land_on(scene, id, cast, &priced, lasts))
}

/// Its targets have no sheets, so the leader lists it, without its harm or its dice, for the clock to end.
fn list_on_leader(scene: &mut Scene, me: Id, cast: &Performance, priced: &Priced<'_>, until: Until) -> Result<()> {
    let listed = Effect::new(format!("{} (on others)", cast.name), priced.does(), until);
    scene.say(format!("It lasts {until}."));
    for (_, working) in priced.effects.iter().filter(|(_, working)| working.strikes.get() > 0) {
        let mut count = listed.clone().marking(STRIKES, working.strikes.get()).marking(ON_OTHERS, 1);
        count_down(&mut count, 0);
        scene.say(format!("With no target's sheet to lie on, it is counted on {}'s: {}.", scene.name(me), count.note));
        scene.character_mut(me)?.effects.push(count);
    }
    if priced.effects.is_empty() || priced.effects.iter().any(|(_, working)| working.stays()) {
        scene.character_mut(me)?.effects.push(listed);
    }
    Ok(())
}

fn land_on(scene: &mut Scene, id: Id, cast: &Performance, priced: &Priced<'_>, lasts: Option<Until>) -> Result<()> {
    let name = scene.name(id);
    let is_curse = cast.colour == Colour::Black || priced.is_harmful();
    let tainted = |effect: Effect| if is_curse { effect.marking(marks::CURSE, 1) } else { effect };
    for (_, working) in &priced.effects {
        mend(scene, id, working)?;
        let curse = working.curse(&cast.name, lasts.unwrap_or(Until::Ended));
        if working.strikes.get() > 0 && lasts.is_some() {
            scene.say_to(id, Line::new(Tone::Bad, format!("{} lies on {name}: {}.", cast.name, curse.note)));
            scene.character_mut(id)?.effects.push(tainted(curse));
        } else {
            (0..strikes_left(&curse)).try_for_each(|_| hurt(scene, id, &curse))?;
        }
    }
    let lasting: Vec<&Working> = priced.effects.iter().map(|(_, working)| *working).filter(|one| one.stays()).collect();
    let Some(until) = lasts.filter(|_| !lasting.is_empty() || priced.effects.is_empty()) else { return Ok(()) };
    let notes: Vec<&str> = lasting.iter().map(|working| working.text.as_str()).collect();
    let mut effect = Effect::new(&cast.name, if notes.is_empty() { priced.does() } else { notes.join(" ") }, until);
    for (mark, amount) in lasting.iter().flat_map(|working| working.lasting_marks()) {
        *effect.marks.entry(mark.into()).or_default() += amount;
    }
    scene.say_to(id, format!("{name} is under {} {until}.", cast.name));
    let (effect, effects) = (tainted(effect), &mut scene.character_mut(id)?.effects);
    effects.retain(|earlier| !renews(&effect, earlier));
    effects.push(effect);
    Ok(())
}

/// Whether a casting does all that an earlier one did, for at least as long.
fn renews(effect: &Effect, earlier: &Effect) -> bool {
    let outlasts = match effect.rounds_left().zip(earlier.rounds_left()) {
        Some((new, old)) => new >= old,
        None => effect.until == earlier.until,
    };
    outlasts && (&effect.name, &effect.note, &effect.marks) == (&earlier.name, &earlier.note, &earlier.marks)
}

fn mend(scene: &mut Scene, id: Id, working: &Working) -> Result<()> {
    Harm::Strain.heal(scene, id, working.heals_strain.get())?;
    Harm::Wounds.heal(scene, id, working.heals_wounds.get())?;
    let curses = if working.lifts_curses { usize::MAX } else { 0 };
    for (mark, most) in [(marks::INJURY, working.heals_injuries.get() as usize), (marks::CURSE, curses)] {
        for _ in 0..most {
            let effects = &mut scene.character_mut(id)?.effects;
            let Some(at) = effects.iter().rposition(|effect| effect.marks.contains_key(mark)) else { break };
            let gone = effects.remove(at).name;
            scene.say_about(id, Line::new(Tone::Good, format!("{} is rid of {gone}.", scene.name(id))));
        }
    }
    Ok(())
}

/// One strike's harm, unless it is resisted.
fn hurt(scene: &mut Scene, id: Id, curse: &Effect) -> Result<()> {
    let mark = |mark: &str| curse.marks.get(mark).map(|amount| (*amount).clamp(0, limits::TOTAL));
    if let Some(dice) = mark(RESIST) {
        let skill = if mark(RESIST_WITH_WILL).is_some() { DISCIPLINE } else { RESILIENCE };
        if succeeds(check::make(scene, id, skill, Difficulty::of_dice(dice), Check::default())?) {
            scene.say_about(id, Line::new(Tone::Good, format!("{} shrugs it off.", scene.name(id))));
            return Ok(());
        }
    }
    Harm::Strain.deal(scene, id, mark(STRAIN).unwrap_or(0))?;
    let wounds = mark(WOUNDS).unwrap_or(0);
    if mark(SOAKED).is_some() {
        harm::hit(scene, id, wounds)?
    } else {
        Harm::Wounds.deal(scene, id, wounds)?
    }
    mark(INJURY).map_or(Ok(()), |bonus| harm::injure(scene, id, bonus))
}

fn strike(scene: &mut Scene, id: Id, curse: &Effect, left: i32) -> Result<()> {
    let more = if left == 0 { "for the last time".into() } else { format!("with {left} more to come") };
    if curse.marks.contains_key(ON_OTHERS) {
        scene.say_about(id, format!("{} strikes, {more}. The GM deals its harm.", curse.name));
        return Ok(());
    }
    scene.say_about(id, Line::new(Tone::Bad, format!("{} strikes {}, {more}.", curse.name, scene.name(id))));
    hurt(scene, id, curse)
}

/// A curse that runs out of time spends what it has left.
pub(in crate::sorcery) fn land_remaining_strikes(scene: &mut Scene, id: Id, curse: &Effect) -> Result<()> {
    (0..strikes_left(curse)).rev().try_for_each(|left| strike(scene, id, curse, left))
}

pub(super) fn strike_action() -> Action {
    let form = |scene: &Scene, me: Id| {
        let curses = scene.character(me)?.effects.iter().filter(|effect| strikes_left(effect) > 0);
        let names: Vec<&String> = curses.map(|curse| &curse.name).collect();
        let curse = Field::choice("curse", "Curse", &names).holding(names.first());
        Ok(Form::new("A curse strikes", [curse]).gm().rolls().when(!names.is_empty()))
    };
    let run = |scene: &mut Scene, me: Id, filled: &Filled| {
        let effects = &mut scene.character_mut(me)?.effects;
        let named = |effect: &Effect| effect.name == filled.text("curse") && strikes_left(effect) > 0;
        let Some(at) = effects.iter().position(named) else { return Ok(()) };
        count_down(&mut effects[at], 1);
        let left = strikes_left(&effects[at]);
        let curse = if left == 0 { effects.remove(at) } else { effects[at].clone() };
        strike(scene, me, &curse, left)
    };
    Action::new("strike", form, run).for_anyone()
}
