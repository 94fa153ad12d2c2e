//! The spell list as a spreadsheet, and as the GM's form for a new spell.

use spellwright_kit::{Column, Field, Input, List, Pick, System, limits};

use super::{
    Ubiquity,
    pack::Pack,
    spell::{CANTRIP, Damage, Spell},
};

pub(super) fn spells(pack: &Pack) -> List {
    let spheres = pack.spheres.iter().map(|(name, about)| Pick::new(name, about));
    let spheres = spheres.chain([Pick::new(CANTRIP, "in no sphere").or("cantrips").or("none")]);
    let defenses = [
        Pick::from("full").or("defense").or("defence"),
        Pick::from("passive").or("passive defense"),
        Pick::from("active").or("active defense"),
        Pick::from("active-and-armour").or("active defense and armour"),
        Pick::from("willpower").or("will"),
    ];
    let durations = ["instant", "5 rounds", "10 minutes", "1 hour", "scene", "until the caster rests"];
    let rare = |field: Field, also| Column::new(field.optional().rare(), also);
    let columns = [
        Column::new(Field::choice("sphere", "Sphere", spheres).optional(), &["school"]).sorting(),
        Column::new(Field::number("total", "Spell Total", 1, limits::TOTAL), &["st"]),
        Column::new(Field::number("opposed", "Opposed Dice", 0, limits::DICE).optional(), &["dice", "od"]),
        Column::new(Field::text("damage", "Damage").help("Like 4L for lethal, or 2N.").optional(), &["dmg"]),
        Column::new(
            Field::text("reach", "Range or area").help("Like touch, or 20 ft radius within 75 ft.").optional(),
            &["range", "area", "range/area", "area of effect"],
        ),
        Column::new(Field::hinted("lasts", "Duration", durations).optional(), &[]).timing(),
        Column::new(
            Field::note("does", "What it does"),
            &["description", "effect", "effects", "text", "notes", "note"],
        ),
        rare(Field::choice("against", "Resisted by", defenses), &["opposed by", "versus", "vs"]),
        rare(Field::number("targets", "Most targets", 0, limits::SUPPLIES).help("0 is the caster alone."), &["target"]),
        rare(Field::text("uses", "Uses for extras").help("Like 1: its sphere; 2: the spells."), &["extras"]),
        rare(Field::text("energy", "Energy").help("What its damage is made of, such as fire."), &["element"]),
        rare(Field::number("defense", "Defense given", -100, 100), &["defense bonus"]),
        rare(Field::number("resists", "Defense given against one energy", 0, 100), &[]),
        rare(Field::number("health", "Temporary Health", 0, 100), &[]),
        rare(Field::flag("holds", "Holds its targets"), &[]),
        rare(Field::flag("heals_undead", "Heals the undead"), &[]),
        rare(Field::flag("hides_from_undead", "Hides from the undead"), &[]),
    ];
    List::new(Ubiquity::INFO, ("spells", "spell"), columns, |spell: Spell| Ok(spell.summary())).tidying(tidy)
}

fn tidy(cells: &mut Input) {
    if let Some(cell) = cells.get_mut("damage")
        && let Ok(damage) = Damage::parse(cell)
    {
        *cell = if damage.amount == 0 { String::new() } else { damage.to_string() };
    }
    if let Some(cell) = cells.get_mut("opposed") {
        *cell = cell.to_lowercase().trim_end_matches("dice").replace("none", "");
    }
    // Many lists use "Target" for words such as "one animal", which belong with the range.
    if cells.get("targets").is_some_and(|cell| cell.contains(char::is_alphabetic) && !cell.eq_ignore_ascii_case("n/a"))
    {
        let whom = cells.shift_remove("targets").unwrap_or_default();
        let reach = cells.entry("reach".into()).or_default();
        *reach = if reach.is_empty() { whom } else { format!("{whom}, {reach}") };
    }
}
