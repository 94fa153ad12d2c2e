//! What a caster does: casting, levelling, and keeping ingredients and artifacts.

use std::collections::HashMap;

use spellwright_kit::{Action, Field, Filled, Form, Id, Line, Pick, Result, Scene, Tone, limits, names, words};

use super::{
    Masteries,
    cast::{SoFar, Spell, synergy_field},
    caster::{Caster, ingredients},
    pack::Pack,
    sheet::{check_level, mastery_pick},
    spending::{Kind, Purse},
    table::Lasts,
};

pub(super) fn all() -> Vec<Action> {
    vec![
        Action::cast("cast", cast_form, cast),
        Action::new("gather", |_, _| Ok(gather_form()), gather),
        Action::new("level-up", level_up_form, level_up),
        Action::new("learn", learn_form, |scene, me, filled| learn(scene, me, filled.text("mastery"))),
    ]
}

fn masteries(pack: &Pack, wanted: impl Fn(&str) -> bool) -> Vec<Pick> {
    pack.tables.iter().filter(|(name, _)| wanted(name)).map(|(name, table)| mastery_pick(name, table)).collect()
}

fn cast_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?);
    let known = caster.known(&pack);
    let fields = [
        Field::text("spell", "Spell").help("Any name you like.").repeats(),
        Field::hinted("mastery", "Mastery", masteries(&pack, |name| known.contains(&name)))
            .holding(known.first())
            .repeats(),
        Field::choice("kind", "Kind", Kind::ALL.map(Kind::name)).default(Kind::Utility.name()).repeats(),
        Field::list("targets", "Targets", scene.others(None)).help("Anyone, with commas between."),
        synergy_field().default(0).rare(),
    ];
    Ok(Form::new("Cast a spell", fields).when(!caster.deprived).primary())
}

fn cast(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Spell> {
    let (pack, caster, name) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?, scene.name(me));
    let (spell, known) = (filled.text("spell"), caster.known(&pack));
    let (mastery, table) = pack.mastery(filled.text("mastery")).map_err(|refusal| refusal.about("mastery"))?;
    scene.forbid(caster.deprived, || format!("{name} is deprived and cannot cast; take a long rest first"))?;
    scene.forbid(!known.contains(&mastery), || {
        let fix = if known.is_empty() { "learn it first".into() } else { format!("use {}", words::either(&known)) };
        format!("{name} has no mastery of {mastery}; {fix}")
    })?;
    scene.forbid(caster.bars(spell), || {
        format!("{spell} is barred to {name}; cast something else, or ask the Referee to lift the bar")
    })?;

    let kind = Kind::ALL.into_iter().find(|kind| kind.name() == filled.text("kind")).unwrap_or(Kind::Utility);
    let targets = targets(scene, filled.text("targets"));
    let on = if targets.is_empty() { String::new() } else { format!(" on {}", words::all(&targets)) };
    scene.say(format!("{name} casts {spell}{on}: {}, through {mastery} (table: {}).", kind.name(), table.source));
    pack.missing_class(&caster.class).into_iter().for_each(|warning| scene.say(Line::new(Tone::Mixed, warning)));
    if let Some(near) = names::nearest(spell, caster.barred.iter().map(String::as_str)).filter(|_| !caster.bars(spell))
    {
        scene.say(Line::new(Tone::Mixed, format!("{near} is barred; the Referee judges whether this is a copy.")));
    }
    let purse = Purse { kind, targets, points: 0, lasts: Lasts::Bought };
    let mut spell = Spell { name: spell.into(), mastery: mastery.into(), synergy: 0, purse, so_far: SoFar::default() };
    spell.set_synergy(scene, me, filled.number("synergy"))?;
    Ok(spell)
}

/// A character's name may hold commas, so the longest run of parts that names one is taken first.
fn targets(scene: &Scene, text: &str) -> Vec<String> {
    let parts: Vec<&str> = text.split_inclusive([',', ';']).collect();
    let joined = |run: &[&str]| run.concat().trim_end_matches([',', ';']).trim().to_owned();
    let characters: HashMap<String, &String> =
        scene.table.characters.values().map(|character| (names::fold(&character.name), &character.name)).collect();
    let mut targets = Vec::new();
    let mut rest = parts.as_slice();
    while !rest.is_empty() {
        let named = |length: usize| Some((length, characters.get(&names::fold(&joined(&rest[..length])))?.to_string()));
        let (length, name) = (1..=rest.len()).rev().find_map(named).unwrap_or_else(|| (1, joined(&rest[..1])));
        targets.extend(Some(name).filter(|name| !name.is_empty()));
        rest = &rest[length..];
    }
    targets
}

fn gather_form() -> Form {
    let count = Field::number("count", "How many", 1, limits::SUPPLIES).default(1);
    Form::new("Gather ingredients", [count, Field::text("what", "What they are").optional()])
}

fn gather(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let count = filled.number("count");
    let held = scene.edit::<Masteries, _>(me, |caster| {
        caster.ingredients += count;
        caster.ingredients
    })?;
    let what = filled.maybe_text("what").map(|what| format!(" ({what})")).unwrap_or_default();
    scene.say(format!("{} gathers {}{what}, and has {held}.", scene.name(me), ingredients(count)));
    Ok(())
}

fn new_mastery_field(pack: &Pack, caster: &Caster) -> Field {
    let known = caster.known(pack);
    Field::choice("mastery", "New mastery", masteries(pack, |name| !known.contains(&name)))
}

fn level_up_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?);
    let risen = Caster { level: caster.level + 1, ..caster };
    let mastery = Field { rare: risen.picks_left(&pack) == 0, ..new_mastery_field(&pack, &risen).optional() };
    Ok(Form::new(format!("Rise to level {}", risen.level), [mastery]).when(risen.level <= pack.top_level.get()))
}

fn level_up(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, mut caster) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?);
    caster.level += 1;
    check_level(scene, caster.level)?;
    scene.put::<Masteries>(me, &caster)?;
    let mastery = filled.maybe_text("mastery");
    let choice = if mastery.is_none() && caster.picks_left(&pack) > 0 { ", and may learn a new mastery" } else { "" };
    scene.say(Line::new(Tone::Good, format!("{} reaches level {}{choice}.", scene.name(me), caster.level)));
    mastery.map_or(Ok(()), |mastery| learn(scene, me, mastery))
}

fn learn_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?);
    Ok(Form::new("Learn a mastery", [new_mastery_field(&pack, &caster)]).when(caster.picks_left(&pack) > 0))
}

fn learn(scene: &mut Scene, me: Id, mastery: &str) -> Result<()> {
    let (pack, mut caster, name) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?, scene.name(me));
    scene.forbid(caster.picks_left(&pack) == 0, || {
        let next = pack.class(&caster.class).picks.iter().map(|pick| pick.get()).filter(|at| *at > caster.level).min();
        let fix =
            next.map_or("only the GM can grant another".into(), |level| format!("the next comes at level {level}"));
        format!("{name} has all the masteries of a level {} {}; {fix}", caster.level, caster.class)
    })?;
    caster.masteries.push(mastery.into());
    scene.say(Line::new(Tone::Good, format!("{name} masters {mastery}.")));
    scene.put::<Masteries>(me, &caster)
}
