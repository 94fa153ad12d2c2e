//! Foundry VTT's RollTable documents.
//!
//! A result's words are in `text` up to version 12, and in `name` and `description` from 13.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use spellwright_kit::{Result, RollTable, TableRow, refuse};

use super::{
    Found, Read, credit,
    documents::{Index, bounds, number, text_of},
};
use crate::transfer::{
    first_few,
    markup::{self, Plain, pattern},
};

/// What a formula may have beside its dice: a `[label]` or a `# remark`.
static FLAVOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[^\[\]]*\]|#.*"));

pub(super) fn read(table: &Value, index: &Index<'_>) -> Option<Found> {
    let results = table["results"].as_array().filter(|_| table["name"].is_string() || table["formula"].is_string())?;
    Some(Found { name: markup::one_line(text_of(table, "name")), read: convert(table, results, index) })
}

fn convert(table: &Value, results: &[Value], index: &Index<'_>) -> Result<Read> {
    let Some(results) = results.iter().map(|result| index.whole(result)).collect::<Option<Vec<&Value>>>() else {
        refuse!("its results are only ids, whose words are elsewhere in its pack; in Foundry, use Export Data on it")
    };
    let mut notes = Vec::new();
    let (dice, rolls) = rolls(&formula(table), &results, &mut notes)?;
    let words = results.iter().map(|result| words_of(result, index)).collect::<Result<Vec<Plain>>>()?;
    if !words.is_empty() && words.iter().all(|words| words.text.is_empty()) {
        refuse!("none of its results has words that players may read; give them some in Foundry");
    }

    let mut remark = |what: &str, is_so: &dyn Fn(usize) -> bool| {
        let places: Vec<String> = (0..results.len()).filter(|at| is_so(*at)).map(|at| (at + 1).to_string()).collect();
        let which = if places.len() == 1 { "result" } else { "results" };
        notes.extend((!places.is_empty()).then(|| format!("{what} ({which} {})", first_few(&places))));
    };
    remark("what has no range or weight is left out", &|at| rolls[at].is_none());
    remark("what has no words is left out", &|at| words[at].text.is_empty() && !words[at].had_secret);
    remark(markup::NO_SECRETS, &|at| words[at].had_secret);
    remark("a link has no label, and what it points to is not in the file", &|at| words[at].had_nameless_link);
    remark("what was marked as drawn can come up again", &|at| results[at]["drawn"] == true);

    let mut rows = Vec::new();
    for ((result, roll), Plain { text, .. }) in results.iter().zip(rolls).zip(words) {
        let does = result["flags"]["spellwright"]["does"].as_str().map(markup::one_line);
        rows.extend(roll.filter(|_| !text.is_empty()).map(|roll| TableRow { roll, text, does }));
    }
    let once_each = table["replacement"] == false;
    let system = text_of(&table["flags"]["spellwright"], "system").into();
    Ok(Read {
        table: RollTable { once_each, credit: credit(table, index)?, ..RollTable::new(dice, rows) },
        system,
        notes,
    })
}

fn formula(table: &Value) -> String {
    let formula = FLAVOUR.replace_all(text_of(table, "formula"), "");
    match formula.trim().parse::<i16>() {
        // A bare number, for a table that always gives the same results.
        Ok(total) => format!("1d1{:+}", i32::from(total) - 1),
        Err(_) => formula.trim().into(),
    }
}

type Rolls = Vec<Option<(i32, i32)>>;

/// The dice, and each result's range. With no formula, Foundry numbers the results afresh by their weights.
fn rolls(formula: &str, results: &[&Value], notes: &mut Vec<String>) -> Result<(String, Rolls)> {
    let ranges: Rolls = results.iter().map(|result| bounds(&result["range"][0], &result["range"][1])).collect();
    if !formula.is_empty() && ranges.iter().any(Option::is_some) {
        return Ok((formula.into(), ranges));
    }
    let mut total = 0_i32;
    let mut weighed = Vec::new();
    for (place, result) in (1..).zip(results) {
        let weight = number(&result["weight"]).unwrap_or(1.0);
        if weight.fract() != 0.0 || weight < 0.0 {
            refuse!("result {place} goes by its weight, which is {weight}; give it a whole number");
        }
        let low = total.saturating_add(1);
        total = total.saturating_add(weight as i32);
        weighed.push((weight > 0.0).then_some((low, total)));
    }
    let lacks = if formula.is_empty() { "formula" } else { "ranges" };
    notes.extend((weighed != ranges).then(|| format!("it has no {lacks}, so its weights are used")));
    Ok((format!("1d{total}"), weighed))
}

fn words_of(result: &Value, index: &Index<'_>) -> Result<Plain> {
    let html = ["description", "text"].map(|key| text_of(result, key)).into_iter().find(|html| !html.is_empty());
    let mut plain = markup::from_html(html.unwrap_or_default(), &index.names)?;
    let body = markup::one_line(&plain.text);
    let name = markup::one_line(&markup::from_cell(text_of(result, "name"))?.text);
    plain.text = match (name.as_str(), body.as_str()) {
        ("", "") => linked_name(result, index).unwrap_or_default(),
        (_, "") => name,
        _ if body.starts_with(&name) => body,
        _ => format!("{name}: {body}"),
    };
    markup::bounded(&plain.text)?;
    Ok(plain)
}

/// For a result that is only a link, to something in the same file.
fn linked_name(result: &Value, index: &Index<'_>) -> Option<String> {
    let links = ["documentUuid", "documentId", "resultId"].into_iter();
    let mut ids = links.filter_map(|key| text_of(result, key).rsplit('.').next());
    ids.find_map(|id| index.names.get(id)).map(|name| markup::one_line(name))
}

/// Foundry has no field for it, so authors put it in the description.
fn credit(table: &Value, index: &Index<'_>) -> Result<String> {
    Ok(match table["flags"]["spellwright"]["credit"].as_str() {
        Some(ours) => markup::one_line(ours),
        None => credit::found_in(&markup::from_html(text_of(table, "description"), &index.names)?.text),
    })
}

/// In the fields of both versions; each ignores the other's.
pub(super) fn write(name: &str, system: &str, table: &RollTable, credit: &str) -> Result<Value> {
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
    Ok(json!({
        "name": name,
        "description": html(credit),
        "formula": table.dice()?.formula(),
        "replacement": !table.once_each,
        "displayRoll": true,
        "results": table.rows.iter().map(result).collect::<Vec<_>>(),
        "flags": { "spellwright": { "credit": credit, "system": system } },
    }))
}
