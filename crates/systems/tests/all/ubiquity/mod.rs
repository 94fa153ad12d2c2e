mod evening;
mod odds;
mod play;
mod report;

use spellwright_engine::Budget;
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
