//! The lab. Expected figures are counted from the dice: Wicche's option A at level 0 succeeds on 15
//! of 100 throws of 2d10 and wavers on 30, and each of Ubiquity's dice succeeds half of the time.

mod charts;
mod compare;
mod explore;
mod find;
mod findings;
mod playtest;
mod report;

use spellwright_kit::{Layer, Query, Rules};
use spellwright_lab::{Cell, Exhibit, Study};
use spellwright_systems::rules;

/// From `wicche cast level=0..4`.
fn study(line: &str) -> Study {
    let mut words = line.split(' ');
    let mut query =
        Query { system: words.next().unwrap().into(), question: words.next().unwrap().into(), ..Query::default() };
    let mut measure = None;
    for (name, value) in words.map(|word| word.split_once('=').unwrap()) {
        match name {
            "measure" => measure = Some(value.into()),
            "chance" => query.chance = Some(value.into()),
            "maximize" => query.maximize = Some(value.into()),
            _ if name.contains('.') => drop(query.set.insert(name.into(), value.into())),
            _ => drop(query.given.insert(name.into(), value.into())),
        }
    }
    Study { query, measure, show: None }
}

fn layer(text: &str) -> Layer {
    Layer::file("house.toml", text).unwrap()
}

fn house(text: &str) -> Rules {
    rules().with([layer(text)]).unwrap()
}

fn said(exhibit: &Exhibit) -> String {
    exhibit.finding.sentences.join(" ")
}

fn column(exhibit: &Exhibit, heading: &str) -> Vec<f64> {
    let at = exhibit.table.headings.iter().position(|known| known == heading).unwrap();
    let number = |cell: &Cell| serde_json::to_value(cell).unwrap().as_f64().unwrap();
    exhibit.table.rows.iter().map(|row| number(&row[at])).collect()
}

#[track_caller]
fn assert_near(got: &[f64], expected: &[f64]) {
    let is_near = got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_near, "{got:?} is not {expected:?}");
}
