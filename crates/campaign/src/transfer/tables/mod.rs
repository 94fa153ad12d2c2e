//! Roll tables from other tools, into the house rules and back out.

mod datasworn;
mod foundry;
mod markup;

use std::{collections::HashMap, io::Write};

use serde_json::Value;
use spellwright_kit::{Common, Refusal, RollTable, Rules, Source, Sum, System, names, refuse, words};

use super::{
    Choices, checks,
    house::{House, Tally},
    json,
    plan::Plan,
};
use crate::Result;

/// Where tables go that replace none.
const OURS: [&str; 2] = [Common::INFO.key, "tables"];

pub(super) struct Found {
    pub(super) name: String,
    table: RollTable,
    /// For a table that we exported, the system that knows what its rows do.
    system: String,
    notes: Vec<String>,
}

fn text_of<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

/// Generated files hold numbers as `3`, `3.0` or `"3"`.
fn bounds(low: &Value, high: &Value) -> Option<(i32, i32)> {
    let whole = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).map(|n| n as i32);
    whole(low).zip(whole(high))
}

pub(super) fn read(file: &Value) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for node in file.as_array().map_or(std::slice::from_ref(file), Vec::as_slice) {
        match foundry::read(node) {
            Some(table) => found.push(table?),
            None => datasworn::gather(node, "", &Value::Null, &mut found)?,
        }
    }
    if found.is_empty() {
        refuse!("it is JSON, but not a Spellwright export, a Foundry RollTable or a Datasworn oracle");
    }
    // Two tables of one name in a file are both kept.
    let mut seen = HashMap::<String, usize>::new();
    for table in &mut found {
        if names::fold(&table.name).is_empty() {
            table.name = "Unnamed table".into();
        }
        let count = *seen.entry(names::fold(&table.name)).and_modify(|count| *count += 1).or_insert(1);
        table.name.extend((count > 1).then(|| format!(" ({count})")));
    }
    Ok(found)
}

/// A table in the rules, under the name by which people pick it.
struct Placed {
    name: String,
    system: &'static str,
    /// Its key, after the system's.
    key: String,
    table: RollTable,
}

/// The tables directly under `section`.
fn placed<'a>(rules: &'a Rules, section: &[&'static str]) -> impl Iterator<Item = Placed> + use<'a> {
    let (system, is_ours) = (section[0], section == OURS);
    let entries = rules.value(section).and_then(toml::Value::as_table).into_iter().flatten();
    entries.filter(|(_, value)| value.get("rows").is_some()).filter_map(move |(key, value)| {
        let name = if is_ours { key.clone() } else { format!("{system}.{key}") };
        Some(Placed { name, system, key: key.clone(), table: value.clone().try_into().ok()? })
    })
}

fn of_systems(rules: &Rules) -> Vec<Placed> {
    rules.systems().iter().flat_map(|game| placed(rules, &[game.info().key])).collect()
}

/// By its full name, or else by its key alone: `disasters`.
fn pick<'a>(tables: &'a [Placed], wanted: &str) -> Result<&'a Placed> {
    let found = names::find("roll table", wanted, tables.iter().map(|table| (table.name.as_str(), table)));
    Ok(found.or_else(|why| tables.iter().find(|table| names::same(&table.key, wanted)).ok_or(why))?)
}

pub(super) fn replaceable(rules: &Rules) -> Vec<String> {
    of_systems(rules).into_iter().map(|table| table.name).collect()
}

/// Every roll table in the rules: the systems' own, and then the group's.
pub fn table_names(rules: &Rules) -> Vec<String> {
    replaceable(rules).into_iter().chain(placed(rules, &OURS).map(|table| table.name)).collect()
}

/// Writes one as a Foundry RollTable.
pub fn export_table(rules: &Rules, name: &str, out: &mut dyn Write) -> Result<()> {
    let tables: Vec<Placed> = of_systems(rules).into_iter().chain(placed(rules, &OURS)).collect();
    let Placed { name, system, key, table } = pick(&tables, name)?;
    let about = rules.game(system)?.info();
    let title = if name == key { name.clone() } else { format!("{} {key}", about.title) };
    let credit = match table.source {
        Source::House => table.credit.clone(),
        source => format!("This table is {source}. {} {}", table.credit, about.credit),
    };
    json::write(&foundry::write(&title, system, table, &markup::one_line(&credit)), out)
}

pub(super) fn plan(mut house: House, file: &str, found: &[Found], choices: &Choices) -> Result<Plan> {
    let taken = match &choices.only {
        Some(only) => vec![names::find("table in it called", only, found.iter().map(|it| (it.name.as_str(), it)))?],
        None => found.iter().collect(),
    };
    if taken.len() > 1 && (choices.into.is_some() || choices.name.is_some()) {
        refuse!("it holds {} tables; say with `only` which one you mean, such as `{}`", taken.len(), taken[0].name);
    }
    let (systems, ours) = (of_systems(&house.rules), placed(&house.rules, &OURS));
    let ours: HashMap<String, Placed> = ours.map(|table| (names::fold(&table.name), table)).collect();
    let into = choices.into.as_deref().map(|into| pick(&systems, into)).transpose()?;
    let mut tally = Tally::default();
    for Found { name, table, system, notes } in taken {
        let name = choices.name.as_deref().map_or(name.as_str(), str::trim);
        let faults = coverage(table).map_err(|why| Refusal::new(format!("{}: {why}", words::excerpt(name))))?;
        house.notes.extend(notes.iter().chain(&faults).map(|note| format!("{name}: {note}.")));
        let mut table = table.clone();
        if table.credit.is_empty() {
            table.credit = format!("from {file}");
        }
        if into.is_some_and(|old| old.system != system) && table.rows.iter().any(|row| row.does.is_some()) {
            table.rows.iter_mut().for_each(|row| row.does = None);
            house.notes.push(format!("{name}: its rows were made for another system, so they change no sheet."));
        }
        let there = into.or(ours.get(&names::fold(name)));
        let how = format!("{}, {}; {}", table.dice, words::count(table.rows.len() as i64, "row", "rows"), table.credit);
        match there {
            Some(old) if Sum::parse(&old.table.dice) == Sum::parse(&table.dice) && old.table.rows == table.rows => {
                tally.same += 1;
                continue;
            }
            Some(old) => {
                tally.changed += 1;
                house.changes.push(format!("~ {} becomes {name} ({how})", old.name));
            }
            None => {
                checks::name(name)?;
                tally.new += 1;
                house.changes.push(format!("+ {name} ({how})"));
            }
        }
        let wanted = toml::Table::try_from(table).map_err(|fault| Refusal::new(fault.to_string()))?;
        match into {
            Some(old) => house.put(&[old.system], &old.key, &wanted, true)?,
            None => house.put(&OURS, name, &wanted, true)?,
        }
    }
    house.plan(format!("Roll tables from {file}: {tally}."))
}

/// Names the rolls that give no row or several, and the rows that cannot come up.
fn coverage(table: &RollTable) -> Result<Vec<String>, Refusal> {
    let (low, high) = Sum::parse(&table.dice)
        .map_err(|_| {
            Refusal::new(format!(
                "its dice, `{}`, are not like 1d100 or 2d6+1; change them",
                words::excerpt(&table.dice)
            ))
        })?
        .range();
    let mut rolls: Vec<(i32, i32)> = table.rows.iter().map(|row| row.roll).collect();
    match rolls.iter().find(|(from, to)| from > to) {
        _ if rolls.is_empty() => refuse!("it has no rows that can be rolled"),
        Some((from, to)) => refuse!("the range {from}–{to} runs backwards; put the lower number first"),
        None => rolls.sort_unstable(),
    }
    let (reached, beyond): (Vec<_>, Vec<_>) = rolls.into_iter().partition(|(from, to)| *to >= low && *from <= high);
    let (mut gaps, mut overlaps, mut next) = (Vec::new(), Vec::new(), low);
    for (from, to) in reached.into_iter().map(|(from, to)| (from.max(low), to.min(high))) {
        gaps.extend((from > next).then_some((next, from - 1)));
        overlaps.extend((from < next).then_some((from, to.min(next - 1))));
        next = next.max(to + 1);
    }
    gaps.extend((next <= high).then_some((next, high)));
    overlaps.dedup();
    let faults = [
        (gaps, "a gap", "where the GM will choose".to_owned()),
        (overlaps, "an overlap", "where every row that fits comes up".into()),
        (beyond, "rows", format!("which {} cannot roll", table.dice)),
    ];
    let faults = faults.into_iter().filter(|(at, ..)| !at.is_empty());
    Ok(faults.map(|(at, what, so)| format!("{what} at {}, {so}", spans(&at))).collect())
}

fn spans(spans: &[(i32, i32)]) -> String {
    let span = |(from, to): &(i32, i32)| if from == to { from.to_string() } else { format!("{from}–{to}") };
    super::first_few(&spans.iter().map(span).collect::<Vec<_>>())
}
