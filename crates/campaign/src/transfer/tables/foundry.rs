//! Foundry VTT's RollTable documents.
//!
//! A result's words are in `text` up to version 12, and in `name` and `description` from 13.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use spellwright_kit::{Result, RollTable, TableRow, refuse};

use super::{Found, bounds, markup, text_of};

static CREDIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(credits?|source|authors?|licen[cs]e) ?:|©|copyright\b").expect("the pattern is sound")
});

pub(super) fn read(table: &Value) -> Option<Result<Found>> {
    Some(convert(table, text_of(table, "name"), table["results"].as_array()?))
}

fn convert(table: &Value, name: &str, results: &[Value]) -> Result<Found> {
    let range = |result: &Value| bounds(&result["range"][0], &result["range"][1]);
    let has_ranges = results.iter().any(|result| range(result).is_some());
    let (mut rows, mut notes, mut weighed) = (Vec::new(), Vec::new(), 0_i32);
    for (place, result) in (1..).zip(results) {
        let weight = result["weight"].as_f64().unwrap_or(1.0);
        let roll = match range(result) {
            None if !has_ranges && weight > 0.0 => {
                if weight.fract() != 0.0 {
                    refuse!("result {place} has no range, and a weight of {weight}; give it a whole number");
                }
                let low = weighed.saturating_add(1);
                weighed = weighed.saturating_add(weight as i32);
                (low, weighed)
            }
            None => {
                notes.push(format!("result {place} has no range, so it is left out"));
                continue;
            }
            Some(roll) => roll,
        };
        let does = result["flags"]["spellwright"]["does"].as_str().map(markup::one_line);
        rows.push(TableRow { roll, text: words_of(result)?, does });
    }
    notes.extend((!has_ranges).then(|| "it has no ranges, so its weights are used".into()));
    let dice = match text_of(table, "formula").trim() {
        formula if has_ranges && !formula.is_empty() => formula.into(),
        _ => format!("1d{}", rows.iter().map(|row| row.roll.1).max().unwrap_or(1)),
    };
    let system = text_of(&table["flags"]["spellwright"], "system").into();
    let table = RollTable { credit: credit(table)?, ..RollTable::new(dice, rows) };
    Ok(Found { name: markup::one_line(name), table, system, notes })
}

fn words_of(result: &Value) -> Result<String> {
    let html = ["description", "text"].map(|key| text_of(result, key)).into_iter().find(|html| !html.is_empty());
    let (name, body) = (markup::one_line(text_of(result, "name")), markup::from_html(html.unwrap_or_default())?);
    Ok(match () {
        () if body.starts_with(&name) => body,
        () if body.is_empty() => name,
        () => format!("{name}: {body}"),
    })
}

/// Foundry has no field for it, so authors put it in the description, often after a word such as `Credit:`.
fn credit(table: &Value) -> Result<String> {
    if let Some(ours) = table["flags"]["spellwright"]["credit"].as_str() {
        return Ok(markup::one_line(ours));
    }
    let description = markup::from_html(text_of(table, "description"))?;
    Ok(description[CREDIT.find(&description).map_or(0, |word| word.start())..].into())
}

/// In the fields of both versions; each ignores the other's.
pub(super) fn write(name: &str, system: &str, table: &RollTable, credit: &str) -> Value {
    let html = |text: &str| maud::html! { (text) }.into_string();
    let result = |TableRow { roll: (low, high), text, does }: &TableRow| {
        json!({
            "type": "text",
            "text": html(text),
            "description": html(text),
            "weight": i64::from(*high) - i64::from(*low) + 1,
            "range": [low, high],
            "drawn": false,
            "flags": does.as_ref().map_or_else(|| json!({}), |does| json!({ "spellwright": { "does": does } })),
        })
    };
    let dice = table.dice.trim().to_lowercase().replace('−', "-").replace("d%", "d100");
    json!({
        "name": name,
        "description": html(credit),
        "formula": if dice.starts_with('d') { format!("1{dice}") } else { dice },
        "replacement": true,
        "displayRoll": true,
        "results": table.rows.iter().map(result).collect::<Vec<_>>(),
        "flags": { "spellwright": { "credit": credit, "system": system } },
    })
}
