//! Datasworn's oracles: one rollable, a collection, or a whole ruleset.
//!
//! A row's range is `min` and `max` up to version 0.0.10, and `roll` from 0.1. Without one it is only a heading.

use serde_json::Value;
use spellwright_kit::{Result, RollTable, TableRow, words};

use super::{Found, bounds, markup, text_of};

/// `within` names the collection, and `source` is the nearest one above.
pub(super) fn gather(node: &Value, within: &str, source: &Value, found: &mut Vec<Found>) -> Result<()> {
    let source =
        node.get("_source").or(node.get("source")).unwrap_or(if node["authors"].is_array() { node } else { source });
    let name =
        [within, text_of(node, "name")].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
    if let Some(rows) = node["rows"].as_array() {
        let rows = rows.iter().filter_map(row).collect::<Result<_>>()?;
        let dice = node["dice"].as_str().unwrap_or("1d100");
        let table = RollTable { credit: credit(source), ..RollTable::new(dice, rows) };
        found.push(Found { name: markup::one_line(&name), table, system: String::new(), notes: Vec::new() });
    }
    let children = ["oracles", "contents", "collections"].into_iter().filter_map(|key| node[key].as_object());
    children.flat_map(|children| children.values()).try_for_each(|child| gather(child, &name, source, found))
}

fn row(row: &Value) -> Option<Result<TableRow>> {
    let range = row.get("roll").unwrap_or(row);
    let roll = bounds(&range["min"], &range["max"])?;
    let cells = ["text", "text2", "text3"].into_iter().map(|key| markup::from_markdown(text_of(row, key)));
    let cells = cells.filter(|cell| !cell.as_ref().is_ok_and(String::is_empty)).collect::<Result<Vec<_>>>();
    Some(cells.map(|cells| TableRow { roll, text: cells.join(" — "), does: None }))
}

fn credit(source: &Value) -> String {
    let authors = source["authors"].as_array().into_iter().flatten();
    let authors = words::all(&authors.map(|author| text_of(author, "name")).collect::<Vec<_>>());
    let by = if authors.is_empty() { authors } else { format!("by {authors}") };
    let parts = [text_of(source, "title"), &by, text_of(source, "url"), text_of(source, "license")];
    markup::one_line(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "))
}
