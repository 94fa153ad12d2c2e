mod evening;
mod house_rules;
mod odds;
mod play;
mod report;

use spellwright_engine::Budget;
use spellwright_kit::{Layer, Query, Result, Row, Rules, testing::Evening};
use spellwright_systems::rules;

const DREAM: &str = include_str!("../../../../../house-rules/masteries-dream.toml");
const GRIM: &str = include_str!("../../../../../house-rules/masteries-grim.toml");
const ALL_SIX: &str = "forces,divine,aberrant,essence,chaos,primordial";

fn house(toml: &str) -> Result<Rules> {
    rules().with([Layer::file("house.toml", toml)?])
}

/// Flags are written `die=d8 casts=5`.
fn query(flags: &str, goal: Option<&str>) -> Query {
    let given = flags.split_whitespace().filter_map(|flag| flag.split_once('=')).map(|(a, b)| (a.into(), b.into()));
    Query { maximize: goal.map(Into::into), ..Query::means("masteries", "cast", given.collect()) }
}

fn ask(rules: &Rules, flags: &str, goal: Option<&str>) -> Vec<Row> {
    query(flags, goal).rows(rules, &Budget::default()).unwrap()
}

#[track_caller]
fn assert_near(figure: f64, expected: f64) {
    assert!((figure - expected).abs() < 1e-9 * expected.abs().max(1.0), "{figure} is not {expected}");
}

/// A table with one Mage, Ila, who knows Forces and Primordial unless `more` says otherwise.
fn mage(rules: Rules, more: &str) -> Evening {
    let mut evening = Evening::new(rules);
    evening
        .play(format!("new-masteries | name=Ila | masteries=forces, primordial | {more}").trim_end_matches(['|', ' ']));
    evening
}
