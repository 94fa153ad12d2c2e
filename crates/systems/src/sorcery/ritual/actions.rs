//! Beginning a ritual, ready-made or designed on the spot, and keeping designs.

use indexmap::IndexMap;
use spellwright_kit::{
    Action, Duration, Entry, Field, Filled, Form, Id, Input, Offer, Pick, Result, Scene, Within, limits, names, refuse,
    words,
};

use super::{
    cast::{LastCheck, Performance},
    charts::{Design, Priced},
    circle::{Circle, Lender, Split},
    effects,
};
use crate::sorcery::{
    Sorcery, aim,
    caster::Caster,
    check,
    dice::Check,
    difficulty::Difficulty,
    marks, named,
    pack::{Cost, Pack},
    path::{self, Colour},
    spell_names,
};

/// An imported list can run to thousands.
const MOST_LISTED: usize = 60;

pub(in crate::sorcery) fn actions() -> Vec<Action> {
    vec![
        Action::cast("cast", cast_form, cast),
        Action::cast("design", design_form, cast_design),
        Action::new("keep", keep_form, |scene, me, filled| keep(scene, me, filled.text("name"), read_design(filled))),
        Action::new("forget", forget_form, forget),
        effects::strike_action(),
    ]
}

/// A caster's own designs, then the ready rituals.
pub(in crate::sorcery) fn known<'a>(pack: &'a Pack, caster: &'a Caster) -> impl Iterator<Item = (&'a str, &'a Design)> {
    caster.designs.iter().chain(&pack.rituals).map(|(name, design)| (name.as_str(), design))
}

/// A design that house rules have broken says why.
fn summary(pack: &Pack, design: &Design) -> String {
    design.price(pack).map_or_else(|refusal| words::capital(&refusal.message), |priced| priced.summary())
}

/// Rows for a sheet. `ready` rituals say whose they are.
pub(in crate::sorcery) fn entries(pack: &Pack, designs: &IndexMap<String, Design>, ready: bool) -> Vec<Entry> {
    let entry = |(name, design): (&String, &Design)| {
        let needs_a_target = design.price(pack).is_ok_and(|priced| priced.needs_a_target());
        Entry {
            source: ready.then_some(design.source),
            offers: Offer::to_cast(["Begin", "Targets and helpers"], "cast", name, needs_a_target),
            ..Entry::new(name, summary(pack, design))
        }
    };
    let unlisted = designs.len().saturating_sub(MOST_LISTED);
    let rest = Entry::new(format!("{unlisted} more"), "").offering(Offer::asking("Choose", "cast", Input::new()));
    designs.iter().take(MOST_LISTED).map(entry).chain((unlisted > 0).then_some(rest)).collect()
}

fn performance_fields(scene: &Scene, me: Id) -> impl Iterator<Item = Field> {
    let who = [
        Field::several("helpers", "Helpers", scene.others(Some(me))),
        Split::MostRoom.field().rare(),
        Circle::new(Split::MostRoom).lender_field(scene, me),
    ];
    aim::fields(scene.others(None))
        .into_iter()
        .chain(who)
        .chain(check::modifier_fields(Check::default()).map(Field::rare))
}

fn cast_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?);
    let rituals = known(&pack, &caster).map(|(name, design)| Pick::new(name, summary(&pack, design)));
    let fields = [Field::hinted("spell", "Ritual", rituals).repeats()].into_iter().chain(performance_fields(scene, me));
    Ok(Form::new(
        "Begin a ritual",
        fields.chain([Colour::field().help("Only the GM can change a ritual's own colour.")]),
    )
    .primary()
    .when(caster.high_magick))
}

fn cast(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Performance> {
    let (pack, caster) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?);
    let rituals = known(&pack, &caster).map(|ritual| (ritual.0, ritual));
    let (name, design) =
        names::find("ritual", filled.text("spell"), rituals).map_err(|refusal| refusal.about("spell"))?;
    let colour = Colour::read(filled).or(design.colour);
    let recoloured = Design { colour, ..design.clone() };
    if let Some(own) = design.colour.filter(|own| Some(*own) != colour) {
        scene
            .forbid(true, || format!("{name} is {own} magick; leave `colour` out"))
            .map_err(|refusal| refusal.about("colour"))?;
    }
    begin(scene, me, name, &recoloured, filled)
}

fn design_fields(pack: &Pack) -> [Field; 8] {
    let pick = |name: &String, difficulty: Difficulty, cost: Cost, text: &str| {
        Pick::new(name, format!("{difficulty}, {cost}: {text}"))
    };
    let first = |name: &str, label: &str, picks: Vec<Pick>| {
        let default = picks.first().map(|pick| pick.value.clone());
        Field::choice(name, label, picks).holding(default)
    };
    let effects = pack.effects.iter().map(|(name, effect)| {
        pick(name, effect.difficulty, effect.cost, if effect.forbidden { "forbidden here" } else { &effect.text })
    });
    let ranges = pack.ranges.iter().map(|(name, range)| pick(name, range.difficulty, range.cost, &range.text));
    let durations = pack.durations.iter().map(|(name, span)| pick(name, span.difficulty, span.cost, &span.text));
    let targets = pack.targets.iter().map(|(name, many)| {
        Pick::new(name, format!("{}, × {}: up to {}", many.difficulty, many.multiplier, many.most))
    });
    [
        Field::several("effects", "Effects", effects).help("The charts are Spellwright's own."),
        first("range", "Range", ranges.collect()),
        first("duration", "Duration", durations.collect()),
        first("how_many", "How many targets", targets.collect()),
        Colour::field(),
        Difficulty::field().help("In place of the charts'.").optional().rare(),
        Field::number("complexity", "Complexity", 1, limits::TOTAL).help("In place of the charts'.").optional().rare(),
        Field::text("text", "Description").optional().rare(),
    ]
}

fn read_design(filled: &Filled) -> Design {
    let chosen = |name: &str| filled.maybe_text(name).map(str::to_owned);
    Design {
        colour: Colour::read(filled),
        range: chosen("range"),
        duration: chosen("duration"),
        targets: chosen("how_many"),
        effects: filled.several("effects").to_vec(),
        difficulty: Difficulty::read(filled),
        complexity: filled.maybe_number("complexity").map(Within::clamped),
        text: filled.text("text").into(),
        ..Design::default()
    }
}

fn design_form(scene: &Scene, me: Id) -> Result<Form> {
    let naming = [Field::text("name", "Name").optional().repeats(), Field::flag("keep", "Keep it on the sheet")];
    let fields = design_fields(&scene.pack::<Sorcery>())
        .map(Field::repeats)
        .into_iter()
        .chain(performance_fields(scene, me))
        .chain(naming);
    Ok(Form::new("Design a ritual", fields).when(scene.sheet::<Sorcery>(me)?.high_magick))
}

fn cast_design(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Performance> {
    let design = read_design(filled);
    let unnamed = if design.effects.is_empty() {
        "A ritual".into()
    } else {
        format!("Ritual of {}", words::all(&design.effects))
    };
    let name = filled.maybe_text("name").unwrap_or(&unnamed);
    if filled.flag("keep") && scene.sheet::<Sorcery>(me)?.designs.get(name) != Some(&design) {
        keep(scene, me, name, design.clone())?;
    } else {
        design.price(&scene.pack::<Sorcery>())?.arithmetic().into_iter().for_each(|line| scene.say(line));
    }
    begin(scene, me, name, &design, filled)
}

fn keep_form(scene: &Scene, me: Id) -> Result<Form> {
    let fields = [Field::text("name", "Name")].into_iter().chain(design_fields(&scene.pack::<Sorcery>()));
    Ok(Form::new("Keep a design for later", fields).when(scene.sheet::<Sorcery>(me)?.high_magick))
}

fn keep(scene: &mut Scene, me: Id, name: &str, design: Design) -> Result<()> {
    let (pack, mut caster) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?);
    if let Some(taken) = spell_names(&pack, &caster).find(|taken| names::same(taken, name)) {
        refuse!("there is already a spell called {taken}; pick another name, or forget your own design first");
    }
    let priced = design.price(&pack)?;
    check_allowed(scene, &priced)?;
    path::check_colour(scene, priced.colour(), priced.is_harmful())?;
    priced.arithmetic().into_iter().for_each(|line| scene.say(line));
    scene.say(format!("{} keeps the design of {name}.", scene.name(me)));
    caster.designs.insert(name.into(), design);
    scene.character_mut(me)?.forget_cast(name);
    scene.put::<Sorcery>(me, &caster)
}

fn forget_form(scene: &Scene, me: Id) -> Result<Form> {
    let designs = scene.sheet::<Sorcery>(me)?.designs;
    Ok(Form::new("Forget a design", [Field::choice("name", "Design", designs.keys())]).when(!designs.is_empty()))
}

fn forget(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    scene.say(format!("{} forgets the design of {}.", scene.name(me), filled.text("name")));
    scene.character_mut(me)?.forget_cast(filled.text("name"));
    scene.edit::<Sorcery, _>(me, |caster| drop(caster.designs.shift_remove(filled.text("name"))))
}

fn check_allowed(scene: &mut Scene, priced: &Priced<'_>) -> Result<()> {
    for (name, effect) in &priced.effects {
        scene.forbid(effect.forbidden, || format!("this setting forbids `{name}`; choose another effect"))?;
        if priced.lasts() == Duration::Instant && effect.lasting_marks().next().is_some() {
            refuse!("`{name}` does nothing unless it lasts; choose a longer duration");
        }
    }
    Ok(())
}

fn begin(scene: &mut Scene, me: Id, name: &str, design: &Design, filled: &Filled) -> Result<Performance> {
    let (pack, caster, leader) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?, scene.name(me));
    let priced = design.price(&pack)?;
    let targets = aim::read(scene, name, priced.needs_a_target(), filled)?;
    let (difficulty, complexity, colour, most) =
        (priced.difficulty, priced.complexity, priced.colour(), priced.most_targets());
    scene.forbid(!caster.high_magick, || format!("{leader} has not learned High Magick; buy it with `learn`"))?;
    scene.forbid(caster.magic_rating < pack.least_magic_rating.get(), || {
        format!("High Magick needs Magic Rating {}; raise {leader}'s first", pack.least_magic_rating)
    })?;
    check_allowed(scene, &priced)?;
    scene.forbid(targets.len() > most as usize, || {
        format!(
            "{name} touches at most {}; name fewer, or design a wider ritual",
            words::count(most, "target", "targets")
        )
    })?;
    scene.forbid(design.others_only && targets.contains(&me), || {
        format!("{name} is for another person; choose someone else")
    })?;
    let mut circle = Circle::new(Split::read(filled).0);
    let helpers = named(scene, filled, "helpers")?;
    helpers.iter().try_for_each(|id| circle.join(scene, *id))?;
    circle.name_lender(scene, me, Lender::read(scene, filled).unwrap_or(Lender::Best))?;

    let on = if targets.is_empty() { String::new() } else { format!(" on {}", words::all(filled.several("targets"))) };
    let time = pack.time(difficulty, 1.0);
    scene.say(format!("{leader} begins {name}{on}: {colour}, {difficulty}, Complexity {complexity}, {time} a check."));
    if priced.is_harmful() && colour == Colour::Neutral {
        path::note_lenience(scene, me);
    }
    let stillborn = !path::pay(scene, me, colour, priced.is_harmful())?;
    let performance = Performance {
        name: name.into(),
        design: design.clone(),
        difficulty,
        complexity,
        colour,
        targets,
        circle,
        modifiers: check::modifiers(filled),
        interruption: None,
        checks: 0,
        last: LastCheck::default(),
        stillborn,
    };
    if !helpers.is_empty() && !stillborn {
        scene.say(performance.aid(scene, me));
    }
    for id in performance.targets.iter().filter(|_| colour == Colour::Black && !stillborn) {
        let ward = marks::ward(scene, &[*id]);
        if ward > 0 {
            let dice = words::count(ward, "Setback die", "Setback dice");
            scene.say_about(*id, format!("{} is warded against black magick: {dice}.", scene.name(*id)));
        }
    }
    Ok(performance)
}
