//! Roll tables from other tools, into the house rules and back out.

mod cells;
mod credit;
mod datasworn;
mod documents;
mod foundry;
mod placed;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use spellwright_kit::{Coverage, Refusal, RollTable, Source, names, refuse, words};

use self::placed::{OURS, Placed, of_systems, pick, placed};
pub use self::placed::{export_table, table_names};
pub(super) use self::{
    cells::{Likeness, from_grids, likeness},
    documents::from_documents,
    placed::{is_replaceable, replaceable},
};
use super::{
    Choices, checks, first_few,
    house::{House, Tally},
};
use crate::Result;

/// Begins the credit of a table that gives none.
const FROM: &str = "from ";

/// Something in a file that means to be a roll table.
pub(super) struct Found {
    pub(super) name: String,
    read: Result<Read, Refusal>,
}

struct Read {
    table: RollTable,
    /// For a table that we exported, the system that knows what its rows do.
    system: String,
    notes: Vec<String>,
}

impl From<RollTable> for Read {
    fn from(table: RollTable) -> Read {
        Read { table, system: String::new(), notes: Vec::new() }
    }
}

/// Two tables of one name in a file are both kept.
fn named_apart(mut found: Vec<Found>) -> Vec<Found> {
    let mut seen = HashMap::<String, usize>::new();
    for table in &mut found {
        if names::fold(&table.name).is_empty() {
            table.name = "Unnamed table".into();
        }
        while let count @ 2.. = *seen.entry(names::fold(&table.name)).and_modify(|count| *count += 1).or_insert(1) {
            table.name += &format!(" ({count})");
        }
    }
    found
}

/// By its full name, or else by the end of it: `Pay the Price` for `Fate Moves: Pay the Price`.
fn only<'a>(found: &'a [Found], wanted: &str) -> Result<&'a Found> {
    let by_name = names::find("table in it called", wanted, found.iter().map(|it| (it.name.as_str(), it)));
    let mut ending =
        found.iter().filter(|it| it.name.rsplit_once(": ").is_some_and(|(_, end)| names::same(end, wanted)));
    Ok(by_name.or_else(|why| ending.next().filter(|_| ending.next().is_none()).ok_or(why))?)
}

/// Adds tables to the draft, and sums them up. Among several, one that cannot be read is named and left out.
pub(super) fn add(house: &mut House, file: &str, found: &[Found], choices: &Choices) -> Result<String> {
    let taken = match &choices.only {
        Some(wanted) => vec![only(found, wanted)?],
        None => found.iter().collect(),
    };
    if taken.len() > 1 && (choices.into.is_some() || choices.name.is_some()) {
        refuse!("it holds {} tables; say with `only` which one you mean, such as `{}`", taken.len(), taken[0].name);
    }
    let systems = of_systems(&house.rules);
    let into = choices.into.as_deref().map(|into| pick(&systems, into)).transpose()?;
    let ours: HashMap<String, Placed> = placed(&house.rules, &OURS).map(|it| (names::fold(&it.name), it)).collect();

    let mut tally = Tally::default();
    // Each remark, and the tables that it is true of.
    let mut notes = IndexMap::<String, Vec<String>>::new();
    let mut faults = IndexMap::<String, Vec<String>>::new();
    for found in taken {
        let name = choices.name.as_deref().map_or(found.name.as_str(), str::trim);
        let fitted = found.read.as_ref().map_err(Refusal::clone).and_then(|read| fit(read, name, file, into));
        match fitted {
            Err(why) => faults.entry(why.message).or_default().push(words::excerpt(name)),
            Ok(Read { table, notes: remarks, .. }) => {
                remarks.into_iter().for_each(|note| notes.entry(note).or_default().push(name.into()));
                let there = into.or(ours.get(&names::fold(name)));
                if compare(house, &mut tally, name, &table, there) {
                    let wanted = toml::Table::try_from(table).map_err(|fault| Refusal::new(fault.to_string()))?;
                    match into {
                        Some(old) => house.put(&[old.system], &old.key, &wanted, true)?,
                        None => house.put(&OURS, name, &wanted, true)?,
                    }
                }
            }
        }
    }
    if let Some((why, tables)) = faults.first().filter(|_| tally.is_empty()) {
        refuse!("{}: {why}", first_few(tables));
    }
    house.notes.extend(faults.iter().map(|(why, tables)| format!("Left out: {} ({why}).", first_few(tables))));
    house.notes.extend(notes.iter().map(|(note, tables)| format!("{}: {note}.", first_few(tables))));
    Ok(format!("Roll tables from {file}: {tally}."))
}

/// Checks a table, and makes it ready for its place.
fn fit(read: &Read, name: &str, file: &str, into: Option<&Placed>) -> Result<Read, Refusal> {
    let mut table = read.table.clone();
    let mut notes = [read.notes.clone(), coverage(&table)?].concat();
    checks::name(name)?;
    if table.credit.is_empty() {
        table.credit = format!("{FROM}{file}");
    }
    if into.is_some_and(|old| old.system != read.system) && table.rows.iter().any(|row| row.does.is_some()) {
        table.rows.iter_mut().for_each(|row| row.does = None);
        notes.push("its rows were made for another system, so they change no sheet".into());
    }
    Ok(Read { notes, ..table.into() })
}

/// Says what becomes of the table that is `there`, and gives whether anything does.
fn compare(house: &mut House, tally: &mut Tally, name: &str, table: &RollTable, there: Option<&Placed>) -> bool {
    let rows = words::count(table.rows.len() as i64, "row", "rows");
    let once = if table.once_each { ", each drawn once" } else { "" };
    let how = format!("{}, {rows}{once}; {}", table.dice, table.credit);
    match there {
        Some(old) if is_same(&old.table, table) => {
            tally.same += 1;
            return false;
        }
        Some(old) => {
            tally.changed += 1;
            house.changes.push(format!("~ {} becomes {name} ({how})", old.name));
            if old.table.source == Source::House && !is_revised(&old.table, table) {
                house.displace(&old.key, format!("the table {} ({})", old.name, words::excerpt(&old.table.credit)));
            }
        }
        None => {
            tally.new += 1;
            house.changes.push(format!("+ {name} ({how})"));
        }
    }
    true
}

/// A file's name is no part of a table's credit, since a second download has another.
fn has_same_credit(one: &RollTable, other: &RollTable) -> bool {
    let is_unknown = |table: &RollTable| table.credit.is_empty() || table.credit.starts_with(FROM);
    one.credit == other.credit || (is_unknown(one) && is_unknown(other))
}

fn is_same(old: &RollTable, new: &RollTable) -> bool {
    let rolls_alike = old.dice() == new.dice() && old.once_each == new.once_each;
    rolls_alike && old.rows == new.rows && (old.source != Source::House || has_same_credit(old, new))
}

/// Whether it is a later draft, and not another table that has the name.
fn is_revised(old: &RollTable, new: &RollTable) -> bool {
    let kept: HashSet<&str> = new.rows.iter().map(|row| row.text.as_str()).collect();
    let lost = old.rows.iter().filter(|row| !kept.contains(row.text.as_str())).count();
    lost == 0 || (has_same_credit(old, new) && lost <= old.rows.len().div_ceil(2))
}

/// Names the rolls that give no row or several, and the rows that cannot come up.
fn coverage(table: &RollTable) -> Result<Vec<String>, Refusal> {
    match table.rows.iter().map(|row| row.roll).find(|(from, to)| from > to) {
        _ if table.rows.is_empty() => refuse!("it has no rows that can be rolled"),
        Some((from, to)) => refuse!("the range {from}–{to} runs backwards; put the lower number first"),
        None => {}
    }
    let Coverage { gaps, overlaps, beyond } = table.coverage()?;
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
    first_few(&spans.iter().map(span).collect::<Vec<_>>())
}
