//! Filling in a sheet, and drawing one.

use std::collections::BTreeSet;

use spellwright_kit::{
    Character, Entry, Field, Filled, Id, Mistake, Offer, Pick, Result, Saved, Scene, System, Widget, limits,
};

use super::{
    Sorcery,
    caster::{Caster, Characteristic, DISCIPLINE, MOST_RATING, MOST_XP, RITUALS, skill_name},
    destiny, marks,
    pack::Pack,
    path::Path,
    ritual, street,
};

fn novice(pack: &Pack) -> Caster {
    let skills = [(RITUALS.into(), 2)].into();
    let (strain_threshold, wound_threshold) = (13, 12);
    let person = Caster { strain_threshold, wound_threshold, ..Caster::bystander(pack) };
    Caster { path: Path::White, magic_rating: 1, willpower: 3, skills, high_magick: true, ..person }
}

pub(super) fn fields(pack: &Pack, caster: Option<&Caster>) -> Vec<Field> {
    let novice = novice(pack);
    let now = caster.unwrap_or(&novice);
    let rating =
        |name: &str, label: &str, least: i32, now: i32| Field::number(name, label, least, MOST_RATING).default(now);
    let threshold = |name: &str, label: &str, now: i32| Field::number(name, label, 1, limits::DICE).default(now);
    let skill = |skill: &str| rating(skill, &skill_name(skill), 0, now.ranks(skill));
    let lessons = pack.street.lessons();
    let owned: Vec<String> =
        lessons.iter().filter(|one| now.owns(one.power, one.number)).map(|one| one.name()).collect();
    let common = [
        Path::field(now.path).help("With no path, every spell flips a Destiny Point."),
        rating("magic_rating", "Magic Rating", 0, now.magic_rating),
        rating("willpower", "Willpower", 1, now.willpower),
        skill(RITUALS),
        threshold("strain_threshold", "Strain threshold", now.strain_threshold),
        threshold("wound_threshold", "Wound threshold", now.wound_threshold),
        Field::flag("high_magick", "Knows High Magick").default(now.high_magick),
    ];
    let rare = [
        Field::several("powers", "Powers and upgrades", lessons.iter().map(|one| Pick::new(one.name(), &one.text)))
            .help("Those already owned. To pay XP for more, use Spend XP.")
            .default(owned.join("\n")),
        Field::number("xp", "XP to spend", 0, MOST_XP).default(now.xp),
        rating("soak", "Soak", 0, now.soak),
        rating("ritual_talent", "Ritual talent", 0, now.ritual_talent).help("Strain taken off each ritual check."),
        rating("brawn", "Brawn", 1, now.brawn),
        rating("agility", "Agility", 1, now.agility),
        rating("cunning", "Cunning", 1, now.cunning),
        rating("presence", "Presence", 1, now.presence),
    ];
    let skills = pack.skills.keys().filter(|name| *name != RITUALS).map(|name| skill(name));
    common.into_iter().chain(rare.into_iter().chain(skills).map(Field::rare)).collect()
}

/// Each skill is a field of the sheet's form, and so a flag in the terminal.
pub(super) fn check_skills(pack: &Pack) -> Result<(), Mistake> {
    let flags = "name hidden json auto rolled waive secret set rules campaign goal seed system help".split(' ');
    let taken: Vec<String> =
        fields(pack, None).into_iter().map(|field| field.name).chain(flags.map(Into::into)).collect();
    let fits = |skill: &String| {
        skill.starts_with(|c: char| c.is_ascii_lowercase())
            && skill.chars().all(|c| c.is_ascii_lowercase() || c == '_')
            && taken.iter().filter(|name| *name == skill).count() == 1
    };
    match pack.skills.keys().find(|skill| !fits(skill)) {
        Some(skill) => {
            Err(Mistake::new(["skills", skill], "name a skill like `street_lore`, unlike anything else on a sheet"))
        }
        None => Ok(()),
    }
}

pub(super) fn make(pack: &Pack, before: Option<Caster>, filled: &Filled) -> Caster {
    let mut caster = Caster {
        path: Path::read(filled),
        magic_rating: filled.number("magic_rating"),
        willpower: filled.number("willpower"),
        brawn: filled.number("brawn"),
        agility: filled.number("agility"),
        cunning: filled.number("cunning"),
        presence: filled.number("presence"),
        strain_threshold: filled.number("strain_threshold"),
        wound_threshold: filled.number("wound_threshold"),
        soak: filled.number("soak"),
        ritual_talent: filled.number("ritual_talent"),
        xp: filled.number("xp"),
        high_magick: filled.flag("high_magick"),
        ..before.unwrap_or_else(|| Caster::bystander(pack))
    };
    // Skills and upgrades that house rules have removed are not on the form, and stay as they were.
    caster.skills.extend(pack.skills.keys().map(|skill| (skill.clone(), filled.number(skill))));
    for lesson in pack.street.lessons() {
        let owned = caster.powers.entry(lesson.power.into()).or_default();
        if filled.several("powers").contains(&lesson.name()) {
            owned.extend([0, lesson.number]);
        } else {
            owned.remove(&lesson.number);
        }
    }
    caster.powers.retain(|_, owned| !owned.is_empty());
    caster
}

pub(super) fn samples(scene: &mut Scene) -> Result<()> {
    let novice = novice(&scene.pack::<Sorcery>());
    let leader = Caster {
        magic_rating: 3,
        willpower: 4,
        skills: [(RITUALS.into(), 3), (DISCIPLINE.into(), 2)].into(),
        strain_threshold: 14,
        xp: 15,
        powers: [("Move".into(), BTreeSet::from([0, 2, 3])), ("Sense".into(), BTreeSet::from([0, 1]))].into(),
        ..novice.clone()
    };
    let powers = [("Influence".into(), BTreeSet::from([0, 3])), ("Enhance".into(), BTreeSet::from([0]))].into();
    let helper = Caster { path: Path::Black, magic_rating: 2, powers, ..novice };
    for (name, mut caster) in [("Marisol", leader), ("Tobit", helper)] {
        // As on a sheet made by hand, every skill is there for the GM to set.
        for skill in scene.pack::<Sorcery>().skills.keys() {
            caster.skills.entry(skill.clone()).or_insert(0);
        }
        scene.add(Character::new(name, Sorcery::INFO.key, Saved::of(&caster)))?;
    }
    destiny::seed(scene);
    Ok(())
}

fn gauge(label: &str, value: i32, threshold: i32) -> Widget {
    Widget::track(label, value, threshold, if value > threshold { "incapacitated" } else { "" })
}

pub(super) fn draw(scene: &Scene, me: Id, caster: &Caster) -> Vec<Widget> {
    let pack = scene.pack::<Sorcery>();
    let mut widgets = vec![
        gauge("Strain", caster.strain, caster.strain_threshold),
        gauge("Wounds", caster.wounds, caster.wound_threshold),
        Widget::number("Path", caster.path.name()),
        Widget::number("Magic Rating", caster.magic_rating),
        Widget::number("Willpower", caster.willpower),
        Widget::number("Rituals", caster.ranks(RITUALS)),
        Widget::number("Soak", caster.soak + marks::on(scene, me, marks::SOAK)),
        Widget::number("XP", caster.xp),
    ];
    widgets.extend((caster.ritual_talent > 0).then(|| Widget::number("Ritual talent", caster.ritual_talent)));
    let powers = street::entries(&pack, caster);
    if !powers.is_empty() {
        widgets.extend([Widget::number("Force dice", caster.force_dice()), Widget::list("Street Sorcery", powers)]);
    }
    if caster.high_magick {
        let designer = Entry::new("A new design", "Choose its effects, range, duration and targets.")
            .offering(Offer::asking("Design", "design", Default::default()));
        widgets.push(Widget::list(
            "Own rituals",
            ritual::entries(&pack, &caster.designs, false).into_iter().chain([designer]),
        ));
        widgets.push(Widget::list("Ready rituals", ritual::entries(&pack, &pack.rituals, true)));
    } else {
        widgets.push(Widget::text("No High Magick"));
    }
    let characteristics =
        [Characteristic::Brawn, Characteristic::Agility, Characteristic::Cunning, Characteristic::Presence]
            .map(|which| format!("{which:?} {}", caster.characteristic(&pack, which)));
    let trained = caster.skills.iter().filter(|(skill, ranks)| **ranks > 0 && *skill != RITUALS);
    let trained = trained.map(|(skill, ranks)| format!("{} {ranks}", skill_name(skill)));
    widgets.push(Widget::text(characteristics.into_iter().chain(trained).collect::<Vec<_>>().join(", ")));
    widgets
}

pub(super) fn blank(pack: &Pack) -> Vec<Widget> {
    let tracks = ["Strain", "Wounds"].map(|label| Widget::track(label, 0, 20, "mark the threshold"));
    let numbers = ["Path", "Magic Rating", "Willpower", "Rituals", "Soak", "XP"].map(|label| Widget::number(label, ""));
    let lessons = pack.street.lessons();
    let trees = pack.street.powers.iter().map(|(name, power)| {
        let upgrades = lessons.iter().filter(|one| one.power == name && one.number > 0);
        let upgrades: Vec<String> =
            upgrades.map(|one| format!("☐\u{a0}{}\u{a0}{}\u{a0}({})", one.number, one.text, one.xp)).collect();
        Entry::new(format!("☐ {name} ({} XP)", power.xp), upgrades.join("  "))
    });
    let ready =
        ritual::entries(pack, &pack.rituals, true).into_iter().map(|entry| Entry { offers: Vec::new(), ..entry });
    let lists = [
        Widget::list("Own rituals", vec![Entry::default(); 5]),
        Widget::list("Street Sorcery", trees),
        Widget::list("Ready rituals", ready),
    ];
    tracks.into_iter().chain(numbers).chain(lists).collect()
}
