mod evening;
mod health;
mod interruptions;
mod odds;
mod play;
mod report;
mod targets;

use serde_json::Value;
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Done, Layer, Query, Row, Rules, testing::Evening};
use spellwright_systems::ubiquity::Ubiquity;

const GENTLE: &str = include_str!("../../../../../house-rules/ubiquity-gentle-burn.toml");
const BLOOD: &str = include_str!("../../../../../house-rules/ubiquity-blood-magic.toml");

fn house(text: &str) -> Rules {
    Rules::new(&[&Ubiquity]).with([Layer::file("house rules", text).unwrap()]).unwrap()
}

fn rules() -> Rules {
    Rules::new(&[&Ubiquity])
}

fn with_whispin(rules: Rules) -> Evening {
    let mut evening = Evening::new(rules);
    evening.play("demo");
    evening
}

/// Whispin, and Mo, who has Style and spells to use on him.
fn with_mo() -> Evening {
    let mut evening = with_whispin(rules());
    evening.play(
        "new-ubiquity | name=Mo | body=3 | style=3 | spheres=Sorcery, Necromancy | talents=Shared Burden \
         | spells=Hold Person, Death Touch, Hide from Undead",
    );
    evening
}

fn sheet(evening: &Evening, name: &str) -> Value {
    evening.table.characters[&evening.id(name)].sheet.open().unwrap()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// A question written like `skill=10 total=9`.
fn query(flags: &str, goal: Option<&str>) -> Query {
    let pairs = flags.split_whitespace().map(|flag| flag.split_once('=').unwrap());
    let given = pairs.map(|(name, value)| (name.into(), value.into())).collect();
    Query { maximize: goal.map(Into::into), ..Query::means("ubiquity", "cast", given) }
}

fn answer(rules: &Rules, query: &Query) -> Row {
    query.rows(rules, &Budget::default()).unwrap().remove(0)
}

fn said(done: &Done) -> String {
    done.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_near(ours: f64, expected: f64) {
    assert!((ours - expected).abs() < 1e-9, "{ours} is not {expected}");
}
