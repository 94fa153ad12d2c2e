//! Making a sheet, and drawing it.

use indexmap::IndexSet;
use spellwright_kit::{
    Character, Entry, Field, Filled, Id, Offer, Pick, Result, Saved, Scene, System, Widget, Within, input, limits,
    words,
};

use super::{
    Ubiquity,
    caster::{Caster, MOST_ATTRIBUTE, mark, resisted, scrolls},
    pack::{AidKind, Pack},
    spell::Against,
};

const BLANK_SPELLS: usize = 8;

fn newcomer() -> Caster {
    let (two, three) = (Within::clamped(2), Within::clamped(3));
    Caster {
        body: two,
        dexterity: two,
        intelligence: three,
        willpower: three,
        magic_levels: three,
        reads_script: true,
        ..Caster::default()
    }
}

/// Picks from a list. What the sheet holds stays on offer even if house rules have dropped it.
fn picked(name: &str, label: &str, listed: impl Iterator<Item = Pick>, held: &[String]) -> Field {
    let mut options: Vec<Pick> = listed.collect();
    let listed: IndexSet<String> = options.iter().map(|pick| pick.value.clone()).collect();
    options.extend(held.iter().filter(|name| !listed.contains(*name)).map(Pick::from));
    Field::several(name, label, options).holding((!held.is_empty()).then(|| held.join("\n")))
}

pub(super) fn fields(pack: &Pack, sheet: Option<&Caster>) -> Vec<Field> {
    let now = sheet.cloned().unwrap_or_else(newcomer);
    let rating =
        |name, label, value: Within<0, MOST_ATTRIBUTE>| Field::number(name, label, 0, MOST_ATTRIBUTE).default(value);
    let spheres = pack.spheres.iter().map(|(name, about)| Pick::new(name, about));
    let talents = pack.aids.iter().filter(|(_, aid)| aid.kind == AidKind::Talent);
    let mut fields = vec![
        picked("spheres", "Spheres", spheres, &now.spheres)
            .help("One for each Magical Aptitude talent. With none, only scrolls can be cast."),
        rating("body", "Body", now.body).help("Also Stun, and Passive Defense."),
        rating("dexterity", "Dexterity", now.dexterity).help("Also Active Defense."),
        rating("intelligence", "Intelligence", now.intelligence),
        rating("willpower", "Willpower", now.willpower),
        rating("magic_levels", "Magic skill levels", now.magic_levels).help("Magic is these plus Intelligence."),
        Field::number("style", "Style points", 0, limits::SUPPLIES).default(now.style),
    ];
    // Afterwards the spell book changes by `learn`, `copy` and `forget`.
    fields.splice(1..1, sheet.is_none().then(|| Field::several("spells", "Spells known", spell_picks(pack))));
    let rare = [
        picked("talents", "Burn talents", talents.map(|(name, aid)| Pick::new(name, aid.summary())), &now.talents),
        Field::number("size", "Size", -8, 16).default(now.size),
        rating("focus", "Focus", now.focus).help("A spell can be held for Willpower or Focus rounds."),
        rating("armour", "Armour", now.armour).help("Adds to Passive Defense."),
        Field::flag("reads_script", "Reads the arcane script").default(now.reads_script),
        Field::flag("undead", "Undead").default(now.undead),
        Field::flag("silenced", "Cannot speak").default(now.silenced),
        Field::flag("hands_bound", "Hands are not free").default(now.hands_bound),
    ];
    fields.extend(rare.map(Field::rare));
    fields
}

pub(super) fn spell_picks(pack: &Pack) -> impl Iterator<Item = Pick> {
    pack.spells.iter().map(|(name, spell)| Pick::new(name, spell.heading()))
}

pub(super) fn make(scene: &mut Scene, sheet: Option<Caster>, filled: &Filled) -> Result<Caster> {
    let is_new = sheet.is_none();
    let rating = |name| Within::clamped(filled.number(name));
    let caster = Caster {
        body: rating("body"),
        dexterity: rating("dexterity"),
        intelligence: rating("intelligence"),
        willpower: rating("willpower"),
        magic_levels: rating("magic_levels"),
        focus: rating("focus"),
        armour: rating("armour"),
        size: Within::clamped(filled.number("size")),
        style: Within::clamped(filled.number("style")),
        spheres: filled.several("spheres").into(),
        talents: filled.several("talents").into(),
        reads_script: filled.flag("reads_script"),
        undead: filled.flag("undead"),
        silenced: filled.flag("silenced"),
        hands_bound: filled.flag("hands_bound"),
        ..sheet.unwrap_or_else(|| Caster { spells: filled.several("spells").into(), ..Caster::default() })
    };
    let most = scene.pack::<Ubiquity>().characters.starting_magic.get();
    scene.forbid(is_new && caster.magic() > most, || {
        format!("Magic {} is above the {most} that a new character may have; take fewer levels", caster.magic())
    })?;
    Ok(caster)
}

pub(super) fn samples(scene: &mut Scene) -> Result<()> {
    let five = Within::clamped(5);
    let whispin = Caster {
        body: Within::clamped(1),
        intelligence: five,
        magic_levels: five,
        spheres: vec!["Elemental".into()],
        spells: ["Fireball", "Frost Lance", "Stone Skin", "Detect Magic", "Candle Ghost"].map(Into::into).into(),
        ..newcomer()
    };
    scene.add(Character::new("Whispin", Ubiquity::INFO.key, Saved::of(&whispin))).map(drop)
}

pub(super) fn draw(scene: &Scene, me: Id, sheet: &Caster) -> Vec<Widget> {
    let (pack, Ok(character)) = (scene.pack::<Ubiquity>(), scene.character(me)) else { return Vec::new() };
    let defense = |against| sheet.defense(character, &pack, against, None).dice();
    let spheres = if sheet.spheres.is_empty() { "no Magical Aptitude".into() } else { words::all(&sheet.spheres) };
    let mut widgets = vec![
        Widget::track("Health", sheet.health(), sheet.full_health(), health_note(&pack, character, sheet)),
        Widget::number("Magic", sheet.magic()),
        Widget::number("Stun", sheet.stun()),
        Widget::number("Style", sheet.style),
        Widget::number("Defense", defense(Against::Full)),
        Widget::number("Passive", defense(Against::Passive)),
        Widget::number("Active", defense(Against::Active)),
        Widget::number("Body", sheet.body),
        Widget::number("Dexterity", sheet.dexterity),
        Widget::number("Intelligence", sheet.intelligence),
        Widget::number("Willpower", sheet.willpower),
    ];
    widgets.extend(resisted(character).into_iter().map(|harm| {
        let dice = sheet.defense(character, &pack, Against::Full, Some(harm)).dice();
        Widget::number(format!("Defense against {harm}"), dice)
    }));
    let uncommon = [("Size", sheet.size.get()), ("Focus", sheet.focus.get()), ("Armour", sheet.armour.get())];
    widgets.extend(uncommon.into_iter().filter(|(_, value)| *value != 0).map(|(name, n)| Widget::number(name, n)));
    widgets.push(Widget::number("Spheres", spheres));
    let aids = sheet.aids(character, &pack).into_iter();
    let lists: [(&str, Vec<Entry>); 3] = [
        ("Spells", sheet.spells.iter().map(|name| known_spell(&pack, sheet, name)).collect()),
        ("Scrolls", scrolls(character).map(|(_, item)| scroll(&pack, sheet, &item.name)).collect()),
        (
            "Against Burn",
            aids.map(|(name, aid)| Entry { source: Some(aid.source), ..Entry::new(name, aid.summary()) }).collect(),
        ),
    ];
    widgets.extend(lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(name, list)| Widget::list(name, list)));
    widgets
}

fn health_note(pack: &Pack, character: &Character, sheet: &Caster) -> String {
    let amounts =
        [(sheet.lethal.get(), "L"), (sheet.nonlethal.get(), "N"), (character.mark(mark::HEALTH), " temporary")];
    let amounts = amounts.into_iter().filter(|(amount, _)| *amount > 0).map(|(n, kind)| format!("{n}{kind}"));
    let states = [(sheet.silenced, "cannot speak"), (sheet.hands_bound, "hands not free"), (sheet.undead, "undead")];
    let states = states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state.to_owned());
    sheet.condition(pack).into_iter().chain(amounts).chain(states).collect::<Vec<_>>().join(", ")
}

fn spell_entry(pack: &Pack, name: &str) -> Option<Entry> {
    let spell = pack.spells.get(name)?;
    Some(Entry { source: Some(spell.source), ..Entry::new(name, spell.summary()) })
}

fn known_spell(pack: &Pack, sheet: &Caster, name: &str) -> Entry {
    let Some(mut entry) = spell_entry(pack, name) else {
        return Entry::new(name, "not in the rules in force");
    };
    let spell = &pack.spells[name];
    if sheet.is_outside_spheres(spell) {
        entry.note += &format!(" Outside their spheres: Total + {}.", pack.casting.outside_sphere);
    }
    let needs_answers = spell.needs_a_target() || spell.needs_an_energy();
    Entry { offers: Offer::to_cast(["Cast", "Cast at…"], "cast", name, needs_answers), ..entry }
}

fn scroll(pack: &Pack, sheet: &Caster, name: &str) -> Entry {
    let entry = spell_entry(pack, name).unwrap_or_else(|| Entry::new(name, ""));
    let entry = entry.offering(Offer::asking("Read aloud", "cast", input([("spell", name), ("scroll", "yes")])));
    if sheet.knows(name) { entry } else { entry.offering(Offer::now("Copy", "copy", input([("spell", name)]))) }
}

pub(super) fn blank() -> Vec<Widget> {
    let ratings = [
        "Magic",
        "Stun",
        "Style",
        "Defense",
        "Passive",
        "Active",
        "Body",
        "Dexterity",
        "Intelligence",
        "Willpower",
        "Size",
        "Focus",
        "Spheres",
    ];
    let lines = |label, count| Widget::list(label, vec![Entry::default(); count]);
    let mut widgets = vec![Widget::track("Health", 0, 12, "Body + Willpower + Size")];
    widgets.extend(ratings.map(|label| Widget::number(label, "")));
    widgets.extend([lines("Spells", BLANK_SPELLS), lines("Scrolls", 2), lines("Against Burn", 2)]);
    widgets
}
