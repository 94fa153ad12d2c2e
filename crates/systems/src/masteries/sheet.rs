//! Making and drawing a sheet.

use spellwright_engine::Who;
use spellwright_kit::{
    Character, Entry, Field, Filled, Offer, Pick, Result, Saved, Scene, System, Widget, input, limits, words,
};

use super::{
    Masteries,
    artifacts::Artifact,
    caster::{Caster, Luck},
    pack::{Class, MOST_LEVELS, MOST_SIDES, Pack},
    table::{Mastery, steps},
};

pub(super) fn mastery_pick(name: &str, table: &Mastery) -> Pick {
    Pick::new(name, format!("{} (Table: {}.)", table.about, table.source).trim_start())
}

/// `d12, Arcane; any 2 masteries, and one more at levels 3, 5 and 10`.
pub(super) fn describe_class(class: &Class) -> String {
    let (first, later): (Vec<i32>, Vec<i32>) = class.picks.iter().map(|pick| pick.get()).partition(|level| *level == 1);
    let free = (!first.is_empty()).then(|| format!("any {}", words::count(first.len() as i64, "mastery", "masteries")));
    let starts: Vec<String> = class.masteries.iter().cloned().chain(free).collect();
    let later: Vec<String> = later.iter().map(i32::to_string).collect();
    let parts = [
        format!("{} d{}", class.magic, class.die).trim_start().into(),
        words::all(&starts),
        if later.is_empty() { String::new() } else { format!("another on reaching level {}", words::all(&later)) },
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
}

pub(super) fn fields(pack: &Pack, caster: Option<&Caster>) -> Vec<Field> {
    let mut classes: Vec<Pick> =
        pack.classes.iter().map(|(name, class)| Pick::new(name, describe_class(class))).collect();
    let removed = caster.filter(|caster| !pack.classes.contains_key(&caster.class));
    classes.extend(removed.map(|caster| Pick::new(&caster.class, "no longer in the rules")));
    let luck = caster.map(|caster| caster.luck).unwrap_or_default();
    vec![
        Field::choice("class", "Class", classes).holding(caster.map(|it| &it.class).or(pack.classes.keys().next())),
        Field::number("level", "Level", 1, MOST_LEVELS).default(caster.map_or(1, |caster| caster.level)),
        Field::several("masteries", "Masteries", pack.tables.iter().map(|(name, table)| mastery_pick(name, table)))
            .help("Spells use the first, unless they name another. Leave empty for the class's usual ones.")
            .holding(caster.map(|caster| caster.known(pack).join("\n"))),
        Field::number("ingredients", "Ingredients", 0, limits::SUPPLIES)
            .default(caster.map_or(0, |caster| caster.ingredients)),
        Field::number("luck_dice", "Luck dice", 0, limits::SUPPLIES).default(luck.dice).rare(),
        Field::number("luck_sides", "Sides of a Luck die", 2, MOST_SIDES).default(luck.sides).rare(),
    ]
}

pub(super) fn make(scene: &mut Scene, old: Option<Caster>, filled: &Filled) -> Result<Caster> {
    let (pack, was) = (scene.pack::<Masteries>(), old.unwrap_or_default());
    let (name, level, dice) = (filled.text("class"), filled.number("level"), filled.number("luck_dice"));
    let left = (was.luck.left + dice - was.luck.dice).clamp(0, limits::SUPPLIES);
    let mut caster = Caster {
        class: name.into(),
        level,
        ingredients: filled.number("ingredients"),
        luck: Luck { left, dice, sides: filled.number("luck_sides") },
        ..was.clone()
    };
    if level != was.level {
        check_level(scene, level)?;
    }
    // What the GM has already allowed, or house rules have hidden, survives an edit of something else.
    let (class, picked) = (pack.class(name), filled.several("masteries"));
    if name == was.class && level >= was.level && picked == was.known(&pack) {
        return Ok(caster);
    }
    let usual = pack.tables.keys().filter(|_| picked.is_empty());
    let allowed = class.masteries_at(level);
    caster.masteries.clear();
    for (mastery, optional) in
        picked.iter().chain(&class.masteries).map(|it| (it, false)).chain(usual.map(|it| (it, true)))
    {
        let mastery = pack.mastery(mastery)?.0.to_owned();
        if !caster.masteries.contains(&mastery) && (!optional || caster.masteries.len() < class.masteries_at(1)) {
            caster.masteries.push(mastery);
        }
    }
    let granted = was.known(&pack).len().saturating_sub(pack.class(&was.class).masteries_at(was.level));
    scene.forbid(caster.masteries.len() > allowed + granted, || {
        let (allowed, all) = (words::count(allowed as i64, "mastery", "masteries"), words::all(&caster.masteries));
        format!("a level {level} {name} has {allowed}, not {all}; pick fewer")
    })?;
    caster.masteries.extend(was.masteries.into_iter().filter(|mastery| pack.mastery(mastery).is_err()));
    Ok(caster)
}

pub(super) fn check_level(scene: &mut Scene, level: i32) -> Result<()> {
    let top = scene.pack::<Masteries>().top_level.get();
    scene.forbid(level > top, || format!("the highest level is {top}; stay at or below it"))
}

pub(super) fn samples(scene: &mut Scene) -> Result<()> {
    let pack = scene.pack::<Masteries>();
    let artifact = |name: &str, steps, trigger: &str| Artifact {
        name: name.into(),
        steps,
        trigger: trigger.into(),
        charged: true,
    };
    let mage = Caster {
        class: "Mage".into(),
        level: 1,
        masteries: vec!["Forces".into(), "Primordial".into()],
        ingredients: 3,
        artifacts: vec![artifact("Stormglass", 1, "storm")],
        ..Caster::default()
    };
    let cleric = Caster {
        class: "Cleric".into(),
        masteries: vec!["Essence".into(), "Divine".into()],
        ingredients: 0,
        artifacts: vec![artifact("Dawn Bell", 2, "sunrise")],
        luck: Luck { left: 2, dice: 2, ..Luck::default() },
        ..mage.clone()
    };
    let ready = [
        ("Ysolde", mage, [("Thunderclap", "Forces", "damage"), ("Still the River", "Primordial", "utility")]),
        ("Corwen", cleric, [("Knit Bone", "Essence", "healing"), ("Lantern of Saints", "Divine", "utility")]),
    ];
    for (name, caster, spells) in ready {
        let offer = |(spell, mastery, kind): (&str, &str, &str)| {
            Offer::now(spell, "cast", input([("spell", spell), ("mastery", mastery), ("kind", kind)]))
        };
        let recent = spells.into_iter().filter(|(_, mastery, _)| pack.mastery(mastery).is_ok()).map(offer).collect();
        scene.add(Character { recent, ..Character::new(name, Masteries::INFO.key, Saved::of(&caster)) })?;
    }
    Ok(())
}

pub(super) fn draw_die(pack: &Pack, caster: &Caster) -> Widget {
    let die = caster.die(pack);
    let notes = [
        die.is_deprived().then(|| "deprived until a long rest".into()),
        (caster.shrunk > 0).then(|| format!("shrunk {}", steps(caster.shrunk))),
        (caster.boon > 0).then(|| format!("a boon of {}", steps(caster.boon))),
    ];
    let note = notes.into_iter().flatten().collect::<Vec<String>>().join(", ");
    pack.draw_ladder((!die.is_deprived()).then_some(die.now), die.full, &note)
}

pub(super) fn draw(scene: &Scene, caster: &Caster) -> Vec<Widget> {
    let (pack, for_gm) = (scene.pack::<Masteries>(), scene.actor == Who::Gm);
    let gm_offering = |entry: Entry, offer: Offer| if for_gm { entry.offering(offer) } else { entry };
    let list = |label: &str, entries: Vec<Entry>| (!entries.is_empty()).then(|| Widget::list(label, entries));

    let mastery = |name: &String| match pack.mastery(name) {
        Ok((name, table)) => Entry { source: Some(table.source), ..Entry::new(name, &table.about) }
            .offering(Offer::asking("Cast", "cast", input([("mastery", name)]))),
        Err(_) => Entry::new(name, "no longer in the rules"),
    };
    let picks = caster.picks_left(&pack);
    let to_learn = (picks > 0).then(|| {
        Entry::new("A new mastery", format!("{picks} to choose")).offering(Offer::asking(
            "Learn",
            "learn",
            Default::default(),
        ))
    });
    let artifact = |artifact: &Artifact| Entry::new(&artifact.name, artifact.describe());
    let barred = |spell: &String| {
        gm_offering(Entry::new(spell, ""), Offer::now("Lift the bar", "lift-bar", input([("spell", spell)])))
    };
    let owed = [
        (caster.disasters_owed, "disaster", "for the Referee to roll", "Roll"),
        (caster.prices_owed, "price", "for the Referee to name", "Name"),
    ];
    let owed = owed.into_iter().filter(|(count, ..)| *count > 0).map(|(count, what, note, verb)| {
        let entry = Entry::new(words::count(count, what, &format!("{what}s")), note);
        gm_offering(entry, Offer::asking(verb, what, Default::default()))
    });

    let Luck { left, dice, sides } = caster.luck;
    let widgets = [
        Some(Widget::number("Class", &caster.class)),
        Some(Widget::number("Level", caster.level)),
        Some(Widget::number("Ingredients", caster.ingredients)),
        Some(draw_die(&pack, caster)),
        pack.missing_class(&caster.class).map(Widget::text),
        (left + dice > 0).then(|| Widget::track("Luck", left, dice, format!("d{sides}"))),
        list("Masteries", caster.masteries.iter().map(mastery).chain(to_learn).collect()),
        list(&words::capital(&pack.class(&caster.class).artifacts), caster.artifacts.iter().map(artifact).collect()),
        list("Barred spells", caster.barred.iter().map(barred).collect()),
        list("Owed", owed.collect()),
    ];
    widgets.into_iter().flatten().collect()
}

pub(super) fn draw_blank(pack: &Pack) -> Vec<Widget> {
    let lines = |label: &str, count: usize| Widget::list(label, vec![Entry::default(); count]);
    let most_masteries = pack.classes.values().map(|class| class.masteries_at(MOST_LEVELS)).max().unwrap_or(0);
    let numbers = ["Class", "Level", "Full die", "Boon", "Ingredients", "Luck dice"].map(|it| Widget::number(it, ""));
    let rest = [
        pack.draw_ladder(None, pack.top(), ""),
        lines("Masteries", most_masteries),
        lines("Artifacts, with their steps and triggers", 4),
        lines("Barred spells", 4),
        lines("Prices", 3),
    ];
    numbers.into_iter().chain(rest).collect()
}
