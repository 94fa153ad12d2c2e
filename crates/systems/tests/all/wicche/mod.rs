//! Wicche, through the same deeds and queries that front ends send.

mod evening;
mod odds;
mod play;
mod report;

use spellwright_engine::Who;
use spellwright_kit::{Layer, Rules, testing::Evening};
use spellwright_systems::wicche::Wicche;

fn rules(house: &str) -> Rules {
    Rules::new(&[&Wicche]).with([Layer::file("house.toml", &format!("[wicche]\n{house}")).unwrap()]).unwrap()
}

/// A table with Gothel at it.
fn table(house: &str) -> Evening {
    let mut evening = Evening::new(rules(house));
    evening.play("demo");
    evening
}

fn sheet(evening: &Evening, name: &str) -> String {
    let view = evening.scene(Who::Gm).sheet_view(evening.id(name)).unwrap();
    view.widgets.iter().map(|widget| format!("{widget}\n")).collect()
}

#[track_caller]
fn assert_close(ours: f64, expected: f64) {
    assert!((ours - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{ours} should be {expected}");
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
