//! Beginning a power check, and committing and releasing Force dice.

use spellwright_kit::{
    Action, Entry, Field, Filled, Form, Id, Offer, Pick, Refusal, Result, Scene, input, names, refuse, words,
};

use super::{
    cast::{PowerCheck, Purchase, points_for},
    powers::{Commitment, Gift, Rank, Use},
};
use crate::sorcery::{
    Sorcery, aim,
    caster::{Caster, skill_name},
    check,
    destiny::Side,
    dice::Check,
    difficulty::Difficulty,
    pack::Pack,
    path::{self, Colour},
};

const MOST_STEPS: i32 = 10;

pub(in crate::sorcery) fn actions() -> Vec<Action> {
    vec![
        Action::cast("street", form, begin),
        Action::new("commit", commit_form, commit),
        Action::new("release", release_form, release),
    ]
}

fn uses<'a>(pack: &'a Pack, caster: &'a Caster) -> impl Iterator<Item = (&'a String, &'a Use)> {
    pack.street.uses.iter().filter(|(_, way)| caster.owns(&way.power, way.needs.get()))
}

fn commitments<'a>(pack: &'a Pack, caster: &'a Caster) -> impl Iterator<Item = (&'a String, &'a Commitment)> {
    pack.street.commitments.iter().filter(|(_, one)| caster.owns(&one.power, one.needs.get()))
}

/// The skills that a use's points can add to for this caster.
fn skills<'a>(pack: &'a Pack, caster: &'a Caster, way: &'a Use) -> impl Iterator<Item = &'a String> {
    let bought = pack.street.owned(caster, &way.power).filter_map(|upgrade| upgrade.skill.as_ref());
    way.adds_to.iter().chain(bought.filter(|_| !way.adds_to.is_empty()))
}

fn describe(pack: &Pack, caster: &Caster, commitment: &Commitment) -> String {
    let (upgrades, times) = pack.street.strength_of(caster, commitment);
    let (upgrades, attacks) = (words::count(upgrades, "upgrade", "upgrades"), words::count(times, "attack", "attacks"));
    match commitment.gives {
        Gift::Defence => format!("{upgrades} to the difficulty of {attacks} against them each round"),
        Gift::Attack => format!("{upgrades} to {attacks} of their own each round"),
        raised => format!("1 more {raised:?}"),
    }
}

/// Rows for a sheet: what they can roll for, then what they can commit to.
pub(in crate::sorcery) fn entries(pack: &Pack, caster: &Caster) -> Vec<Entry> {
    let rolled = uses(pack, caster).map(|(name, way)| {
        let ranks = way.steps.iter().map(|kind| (kind, pack.street.ranks(caster, &way.power, *kind)));
        let ranks = ranks.filter(|(_, ranks)| *ranks > 0).map(|(kind, ranks)| format!("{kind:?} {ranks}"));
        let more: Vec<String> = ranks.chain(skills(pack, caster, way).map(|skill| skill_name(skill))).collect();
        let note = if more.is_empty() { way.text.clone() } else { format!("{} {}.", way.text, more.join(", ")) };
        let offers = Offer::to_cast(["Cast", "Targets and more"], "street", name, way.needs_a_target());
        Entry { offers, ..Entry::new(name, note) }
    });
    let lasting = commitments(pack, caster).map(|(name, commitment)| {
        let (state, label, action) = if caster.committed.contains_key(name) {
            ("Committed", "Release", "release")
        } else {
            ("For a die", "Commit", "commit")
        };
        Entry::new(name, format!("{state}: {}.", describe(pack, caster, commitment))).offering(Offer::now(
            label,
            action,
            input([("to", name)]),
        ))
    });
    rolled.chain(lasting).collect()
}

fn form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?);
    let known: Vec<Pick> = uses(&pack, &caster).map(|(name, way)| Pick::new(name, &way.text)).collect();
    let any = !known.is_empty();
    let [targets, no_sheet] = aim::fields(scene.others(Some(me)));
    let fields = [
        Field::hinted("spell", "Power", known).repeats(),
        targets,
        no_sheet,
        Field::number("silhouette", "Silhouette", 0, MOST_STEPS).default(0).help("Of what is moved or hurled.").rare(),
        Field::number("range", "Extra range bands", 0, MOST_STEPS).default(0).help("That it cannot do without.").rare(),
        Field::choice("skill", "Skill", pack.skills.keys()).help("The check that points add to.").optional().rare(),
        Difficulty::field().help("Of the skill check, where there is one.").optional().rare(),
        Field::choice(
            "emotion",
            "Emotion",
            [Pick::new("positive", "needs light pips"), Pick::new("negative", "needs dark pips")],
        )
        .help("For an opposed power. A belief takes either colour.")
        .optional()
        .rare(),
        Field::flag("destiny", "Upgrade the skill check with a light Destiny Point").rare(),
        Colour::field(),
    ];
    let fields = fields.into_iter().chain(check::modifier_fields(Check::default()).map(Field::rare));
    Ok(Form::new("Use a power", fields).when(any))
}

fn check_owned(scene: &mut Scene, me: Id, what: &str, power: &str, number: i32) -> Result<()> {
    let (name, caster) = (scene.name(me), scene.sheet::<Sorcery>(me)?);
    let lesson = if number == 0 { power.into() } else { format!("{power} {number}") };
    scene.forbid(!caster.owns(power, number), || format!("{name} does not know {what}; buy {lesson} with `learn`"))?;
    scene.forbid(caster.force_dice() == 0, || {
        format!("{name} has no Force die free; release one, or raise their Magic Rating")
    })
}

/// Each upgrade that they have ranks in, with the points that the stated silhouette and range take.
fn purchases(scene: &mut Scene, me: Id, way: &Use, filled: &Filled) -> Result<Vec<Purchase>> {
    let (pack, caster, mut purchases) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?, Vec::new());
    let repeats = pack.street.powers.get(&way.power).is_some_and(|power| power.repeats);
    for kind in way.steps.iter().copied() {
        let ranks = pack.street.ranks(&caster, &way.power, kind);
        let steps = match kind {
            Rank::Strength => filled.number("silhouette"),
            Rank::Range => filled.number("range"),
            _ => 0,
        };
        let beyond = steps > ranks && (ranks == 0 || !repeats);
        scene.forbid(beyond, || {
            format!("that takes more {kind:?} than they have in {}; ask less, or buy it", way.power)
        })?;
        if ranks > 0 {
            purchases.push(Purchase {
                kind,
                ranks,
                needed: if beyond { 1 } else { points_for(steps, ranks) },
                spare: 0,
            });
        }
    }
    Ok(purchases)
}

/// All powers share one form, so an answer that this one would ignore is likely a slip.
fn check_answers(name: &str, way: &Use, filled: &Filled) -> Result<()> {
    let has_check = way.check.is_some() || !way.adds_to.is_empty();
    let check_fields = ["difficulty", "destiny", "boosts", "setbacks", "upgrades", "downgrades"];
    let lacks: [(bool, &str, &[&str]); 5] = [
        (!has_check, "has no skill check", &check_fields),
        (
            way.adds_to.is_empty() && filled.maybe_text("skill") != way.check.as_deref(),
            "adds no points to a skill",
            &["skill"],
        ),
        (!way.opposed, "plants no emotion", &["emotion"]),
        (!way.steps.contains(&Rank::Strength) && !way.is_attack(), "moves no object", &["silhouette"]),
        (!way.steps.contains(&Rank::Range), "has no range to extend", &["range"]),
    ];
    for (_, why, fields) in lacks.into_iter().filter(|(lacking, ..)| *lacking) {
        if let Some(field) = fields.iter().find(|field| filled.flag(field) || filled.maybe_text(field).is_some()) {
            return Err(Refusal::new(format!("{name} {why}; leave `{field}` out")).about(field));
        }
    }
    Ok(())
}

fn begin(scene: &mut Scene, me: Id, filled: &Filled) -> Result<PowerCheck> {
    let (pack, caster, who) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?, scene.name(me));
    let ways = pack.street.uses.iter().map(|way| (way.0.as_str(), way));
    let (name, way) = names::find("power", filled.text("spell"), ways).map_err(|refusal| refusal.about("spell"))?;
    check_owned(scene, me, name, &way.power, way.needs.get())?;
    check_answers(name, way, filled)?;
    let skill = way.adds_to.first().map(|first| filled.maybe_text("skill").unwrap_or(first).to_owned());
    if let Some(skill) = &skill {
        let known: Vec<&String> = skills(&pack, &caster, way).collect();
        scene.forbid(!known.contains(&skill), || {
            format!("{who}'s {name} does not help {}; choose {}", skill_name(skill), words::either(&known))
        })?;
    }
    let purchases = purchases(scene, me, way, filled)?;
    let (colour, silhouette) =
        (Colour::read(filled).unwrap_or(Colour::usual(way.harmful)), filled.number("silhouette"));
    let usual = Difficulty::of_dice(if way.is_attack() { silhouette } else { 2 });
    let only = filled.maybe_text("emotion");
    let targets = aim::read(scene, name, way.needs_a_target(), filled)?;
    let on = if targets.is_empty() { String::new() } else { format!(" on {}", words::all(filled.several("targets"))) };
    scene.say(format!("{who} uses {name}{on} ({colour})."));
    if way.is_attack() && silhouette > usual.dice() && Difficulty::read(filled).is_none() {
        scene.say(format!("No check is harder than {usual}, so silhouette {silhouette} is held there (our ruling)."));
    }
    let (skill, mut modifiers) = (skill.or_else(|| way.check.clone()), check::modifiers(filled));
    if way.harmful && colour == Colour::Neutral {
        path::note_lenience(scene, me);
    }
    let stillborn = !path::pay(scene, me, colour, way.harmful)?;
    if filled.flag("destiny") && !stillborn {
        modifiers.skill_upgrades += check::call_on_destiny(scene, me)?;
    }
    Ok(PowerCheck {
        name: name.clone(),
        colour,
        targets,
        skill,
        modifiers: Check { difficulty: Difficulty::read(filled).unwrap_or(usual).dice(), ..modifiers },
        opposed: way.opposed && Difficulty::read(filled).is_none(),
        only: only.map(|emotion| if emotion == "positive" { Side::Light } else { Side::Dark }),
        silhouette,
        purchases,
        stillborn,
        advantages: 0,
    })
}

fn commit_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?);
    let free = commitments(&pack, &caster).filter(|(name, _)| !caster.committed.contains_key(*name));
    let free: Vec<Pick> = free.map(|(name, one)| Pick::new(name, describe(&pack, &caster, one))).collect();
    let any = !free.is_empty();
    Ok(Form::new("Commit a Force die", [Field::hinted("to", "To", free)]).when(any))
}

fn commit(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, caster, who) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?, scene.name(me));
    let all = pack.street.commitments.iter().map(|one| (one.0.as_str(), one));
    let (name, commitment) = names::find("commitment", filled.text("to"), all)?;
    if caster.committed.contains_key(name) {
        refuse!("{who} already has a die committed to {name}; choose another");
    }
    check_owned(scene, me, name, &commitment.power, commitment.needs.get())?;
    if path::pay(scene, me, Colour::Neutral, false)? {
        scene.edit::<Sorcery, _>(me, |caster| caster.committed.insert(name.clone(), 0))?;
        scene.say(format!("{who} commits a die to {name}: {}.", describe(&pack, &caster, commitment)));
    }
    Ok(())
}

fn release_form(scene: &Scene, me: Id) -> Result<Form> {
    let committed = scene.sheet::<Sorcery>(me)?.committed;
    let to = Field::choice("to", "Committed to", committed.keys()).holding(committed.keys().next());
    Ok(Form::new("Release a Force die", [to]).when(!committed.is_empty()))
}

fn release(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    scene.say(format!("{} releases the die committed to {}.", scene.name(me), filled.text("to")));
    scene.edit::<Sorcery, _>(me, |caster| caster.committed.shift_remove(filled.text("to"))).map(drop)
}
