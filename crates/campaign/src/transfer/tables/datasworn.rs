//! Datasworn's oracles, on their own or inside a collection, a move, an asset or a truth.
//!
//! A row's range is `min` and `max` up to version 0.0.10, and `roll` from 0.1. Without one it is only a heading.

use serde_json::Value;
use spellwright_kit::{Refusal, Result, RollTable, TableRow, words};

use super::{
    Found,
    documents::{bounds, text_of},
};
use crate::transfer::markup;

/// Lists that have ranges but are no oracles, and why.
const OTHERS: [(&str, &str); 4] = [
    ("options", "a truth is chosen as a world is made, and is no oracle"),
    ("features", "a site's theme and domain each hold only part of a table"),
    ("dangers", "a site's theme and domain each hold only part of a table"),
    ("denizens", "a site's denizens are links to characters"),
];

/// What a node takes from those that it lies in.
#[derive(Clone, Default)]
pub(super) struct Setting<'a> {
    /// Their names, outermost first.
    names: Vec<&'a str>,
    source: Option<&'a Value>,
}

impl<'a> Setting<'a> {
    pub(super) fn within(&self, node: &'a Value) -> Setting<'a> {
        let mut names = self.names.clone();
        names.extend(node["name"].as_str().filter(|name| !name.is_empty() && self.names.last() != Some(name)));
        let source = [&node["_source"], &node["source"]].into_iter().find(|source| source.is_object());
        Setting { names, source: source.or(node["authors"].is_array().then_some(node)).or(self.source) }
    }
}

pub(super) fn read(node: &Value, setting: &Setting<'_>) -> Option<Found> {
    let ranged = |key: &str| node[key].as_array().filter(|rows| rows.iter().any(|row| range(row).is_some()));
    let read = match ranged("rows") {
        Some(rows) => rows.iter().filter_map(row).collect::<Result<_>>().map(|rows| {
            let table = RollTable::new(node["dice"].as_str().unwrap_or("1d100"), rows);
            RollTable { credit: setting.source.map(credit).unwrap_or_default(), ..table }.into()
        }),
        None => Err(Refusal::new(OTHERS.iter().find(|(key, _)| ranged(key).is_some())?.1)),
    };
    Some(Found { name: markup::one_line(&setting.names.join(": ")), read })
}

fn range(row: &Value) -> Option<(i32, i32)> {
    let range = row.get("roll").unwrap_or(row);
    bounds(&range["min"], &range["max"])
}

fn row(row: &Value) -> Option<Result<TableRow>> {
    let roll = range(row)?;
    let cells = ["text", "text2", "text3"].into_iter().map(|key| markup::from_markdown(text_of(row, key)));
    let cells = cells.filter(|cell| !cell.as_ref().is_ok_and(String::is_empty)).collect::<Result<Vec<_>>>();
    Some(cells.map(|cells| TableRow::new(roll, cells.join(" — "))))
}

fn credit(source: &Value) -> String {
    let authors = source["authors"].as_array().into_iter().flatten();
    let authors = words::all(&authors.map(|author| text_of(author, "name")).collect::<Vec<_>>());
    let by = if authors.is_empty() { authors } else { format!("by {authors}") };
    let parts = [text_of(source, "title"), &by, text_of(source, "url"), text_of(source, "license")];
    markup::one_line(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "))
}
