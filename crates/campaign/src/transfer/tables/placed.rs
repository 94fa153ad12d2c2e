//! The roll tables that are in the rules, and writing one out.

use std::io::Write;

use spellwright_kit::{Common, RollTable, Rules, Source, System, names};

use super::foundry;
use crate::{
    Result,
    transfer::{json, markup},
};

/// Where tables go that replace none.
pub(super) const OURS: [&str; 2] = [Common::INFO.key, "tables"];

/// A table in the rules, under the name by which people pick it.
pub(super) struct Placed {
    pub(super) name: String,
    pub(super) system: &'static str,
    /// Its key, after the system's.
    pub(super) key: String,
    pub(super) table: RollTable,
}

/// The tables directly under `section`.
pub(super) fn placed<'a>(rules: &'a Rules, section: &[&'static str]) -> impl Iterator<Item = Placed> + use<'a> {
    let (system, is_ours) = (section[0], section == OURS);
    let entries = rules.value(section).and_then(toml::Value::as_table).into_iter().flatten();
    entries.filter(|(_, value)| value.get("rows").is_some()).filter_map(move |(key, value)| {
        let name = if is_ours { key.clone() } else { format!("{system}.{key}") };
        Some(Placed { name, system, key: key.clone(), table: value.clone().try_into().ok()? })
    })
}

pub(super) fn of_systems(rules: &Rules) -> Vec<Placed> {
    rules.systems().iter().flat_map(|game| placed(rules, &[game.info().key])).collect()
}

/// By its full name, or else by its key alone: `disasters`.
pub(super) fn pick<'a>(tables: &'a [Placed], wanted: &str) -> Result<&'a Placed> {
    let found = names::find("roll table", wanted, tables.iter().map(|table| (table.name.as_str(), table)));
    Ok(found.or_else(|why| tables.iter().find(|table| names::same(&table.key, wanted)).ok_or(why))?)
}

pub(in crate::transfer) fn replaceable(rules: &Rules) -> Vec<String> {
    of_systems(rules).into_iter().map(|table| table.name).collect()
}

pub(in crate::transfer) fn is_replaceable(rules: &Rules, wanted: &str) -> bool {
    pick(&of_systems(rules), wanted).is_ok()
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
    json::write(&foundry::write(&title, system, table, &markup::one_line(&credit))?, out)
}
