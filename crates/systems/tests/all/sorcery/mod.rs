mod circle;
mod dice;
mod evening;
mod hidden;
mod odds;
mod report;
mod ritual;
mod street;

use spellwright_engine::{Budget, Who};
use spellwright_kit::{Done, Layer, Preview, Query, Row, Rules, Widget, testing::Evening};
use spellwright_systems::rules;

fn house(text: &str) -> Rules {
    rules().with([Layer::file("house.toml", text).unwrap()]).unwrap()
}

/// Flags are written `name=value`, with spaces between.
fn query(question: &str, flags: &str) -> Query {
    let given = flags.split_whitespace().map(|flag| flag.split_once('=').unwrap());
    Query::means("sorcery", question, given.map(|(name, value)| (name.into(), value.into())).collect())
}

fn ask(rules: &Rules, query: &Query) -> Vec<Row> {
    query.rows(rules, &Budget::default()).unwrap()
}

#[track_caller]
fn close(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-9 * want.abs().max(1.0), "{got} is not {want}");
}

const ADEPT: &str = "willpower=4 | rituals=3 | magic_rating=3 | strain_threshold=14";

/// Ada leads on the black path; Bo and Cy are as able.
fn coven(rules: Rules) -> Evening {
    let mut evening = Evening::new(rules);
    for name in ["Ada", "Bo", "Cy"] {
        evening.play(&format!("new-sorcery | name={name} | path=black | {ADEPT}"));
    }
    evening
}

fn said(done: &Done) -> String {
    done.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn says(evening: &mut Evening, line: &str, expected: &str) {
    let said = said(&evening.play(line));
    assert!(said.contains(expected), "`{line}` said:\n{said}");
}

#[track_caller]
fn refuses(evening: &mut Evening, line: &str, expected: &str) {
    let why = evening.refused(line);
    assert!(why.contains(expected), "`{line}` was refused with: {why}");
}

fn preview(evening: &Evening, viewer: Who, line: &str) -> Preview {
    evening.scene(viewer).preview(&evening.parse(line).0, &Budget::default()).unwrap()
}

fn sheet(evening: &Evening, name: &str) -> String {
    let view = evening.scene(Who::Gm).sheet_view(evening.id(name)).unwrap();
    view.widgets.iter().map(Widget::to_string).collect::<Vec<_>>().join("\n")
}

fn next_pool(evening: &Evening, name: &str) -> String {
    evening.scene(Who::Gm).cast_view(evening.id(name)).unwrap().roll.unwrap().pool
}
