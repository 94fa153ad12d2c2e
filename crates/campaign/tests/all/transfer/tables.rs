//! Roll tables from Foundry and Datasworn, and back to Foundry.

use proptest::prelude::*;
use serde_json::{Value, json};
use spellwright_campaign::transfer::{export_table, table_names};
use spellwright_kit::{RollTable, TableRow};

use super::*;
use crate::common::Game;

pub(super) fn table(campaign: &Campaign, path: &[&str]) -> RollTable {
    rules_of(campaign).value(path).unwrap().clone().try_into().unwrap()
}

/// The table called Mishaps, and the notes on it.
pub(super) fn mishaps(file: &Value) -> (RollTable, Vec<String>) {
    let mut campaign = empty();
    let notes = import(&mut campaign, file.to_string()).notes;
    (table(&campaign, &["common", "tables", "Mishaps"]), notes)
}

pub(super) fn rows(table: &RollTable) -> Vec<(i32, i32, &str)> {
    table.rows.iter().map(|row| (row.roll.0, row.roll.1, row.text.as_str())).collect()
}

pub(super) fn foundry(formula: &str, results: Value) -> Value {
    json!({ "name": "Mishaps", "description": "<p>For bad days.</p><p>Credit: A. Author</p>", "formula": formula, "results": results })
}

#[test]
fn foundrys_old_and_new_fields_are_read_and_markup_becomes_text() {
    let results = json!([
        { "type": 0, "text": "<p>Smoke &amp; <b>sparks</b></p><script>x()</script><p>fly.</p>", "range": [1, 2], "weight": 50 },
        { "type": "text", "name": "", "description": "Take [[/r 1d4]] from @UUID[Actor.abc]{the imp}.", "range": [3, 4], "weight": 1 },
        { "type": "document", "name": "Goblin", "description": "", "documentUuid": "Actor.abc", "range": [5, 5] },
        { "type": "text", "name": "Frost", "description": "<em>Cold</em> hands.", "range": [6, 6] },
    ]);
    let (table, notes) = mishaps(&foundry("1d6", results));
    let expected = [
        (1, 2, "Smoke & sparks fly."),
        (3, 4, "Take 1d4 from the imp."),
        (5, 5, "Goblin"),
        (6, 6, "Frost: Cold hands."),
    ];
    assert_eq!((rows(&table), table.credit.as_str(), notes), (expected.into(), "Credit: A. Author", vec![]));
}

#[test]
fn weights_serve_only_when_there_are_no_ranges() {
    let (table, _) = mishaps(&foundry("", json!([{ "text": "a", "weight": 3 }, { "text": "b", "range": [] }])));
    assert_eq!((table.dice.as_str(), rows(&table)), ("1d4", vec![(1, 3, "a"), (4, 4, "b")]));
}

#[test]
fn gaps_overlaps_and_rows_out_of_reach_are_reported() {
    let results = [[2, 4], [4, 5], [8, 11], [13, 14]].map(|range| json!({ "text": "x", "range": range }));
    let notes = mishaps(&foundry("2d6", json!(results))).1.join("\n");
    for fault in ["a gap at 6–7 and 12,", "an overlap at 4,", "rows at 13–14, which 2d6 cannot roll"] {
        assert!(notes.contains(fault), "{notes}");
    }
    assert_refused(foundry("1d6", json!([{ "text": "x", "range": [6, 1] }])).to_string(), "6–1 runs backwards");
    assert_refused(foundry("1d20+@wis", json!(results)).to_string(), "`1d20+@wis`");
    assert_refused(foundry("1d6", json!([])).to_string(), "no rows");
}

#[test]
fn datasworns_old_and_new_rows_are_read_with_their_credit() {
    let source = json!({ "title": "A Book", "authors": [{ "name": "A. Author" }], "license": "CC BY 4.0" });
    let oracle = json!({ "name": "Mishaps", "dice": "1d10", "_source": source, "rows": [
        { "min": null, "max": null, "text": "A heading" },
        { "min": 1, "max": 5, "text": "__Pay__ [the price](id:a/b).\n\n{{table>a.b}}" },
        { "roll": null, "text": "Another" },
        { "roll": { "min": 6, "max": 10 }, "text": "Fog", "text2": "It *clings*.", "text3": null },
    ] });
    let (table, _) = mishaps(&oracle);
    assert_eq!(rows(&table), [(1, 5, "Pay the price."), (6, 10, "Fog — It clings.")]);
    assert_eq!(table.credit, "A Book, by A. Author, CC BY 4.0");

    let ruleset = json!({ "oracles": { "a": { "name": "Sea", "contents": { "b": oracle } }, "c": { "name": "Sky", "contents": { "b": oracle } } } });
    let mut campaign = empty();
    assert!(plan_as(&campaign, ruleset.to_string(), &into("disasters")).err().unwrap().to_string().contains("`only`"));
    import(&mut campaign, ruleset.to_string());
    assert!(table_names(&rules_of(&campaign)).ends_with(&["Sea: Mishaps".into(), "Sky: Mishaps".into()]));
}

#[test]
fn datasworns_tables_are_found_inside_moves_assets_and_truths() {
    let rows = json!([{ "roll": { "min": 1, "max": 100 }, "text": "Woe." }]);
    let oracles = |name: &str| json!({ "x": { "name": name, "dice": "1d100", "rows": rows } });
    let ruleset = json!({
        "title": "A Book", "authors": [{ "name": "A. Author" }],
        "moves": { "a": { "name": "Fate", "contents": { "b": { "name": "Pay Up", "oracles": oracles("Pay Up") } } } },
        "assets": { "a": { "contents": { "b": { "name": "Seer", "abilities": [{ "oracles": oracles("Signs") }] } } } },
        "truths": { "a": { "name": "Doom", "options": [{ "roll": { "min": 1, "max": 100 }, "oracles": oracles("Cause") }] } },
    });
    let mut campaign = empty();
    let plan = import(&mut campaign, ruleset.to_string());
    assert!(
        table_names(&rules_of(&campaign)).ends_with(&["Fate: Pay Up", "Seer: Signs", "Doom: Cause"].map(Into::into))
    );
    assert!(plan.changes.iter().all(|change| change.ends_with("A Book, by A. Author)")), "{:?}", plan.changes);
    assert!(plan.notes[0].starts_with("Left out: Doom (a truth"), "{:?}", plan.notes);
    let only = Choices { only: Some("pay up".into()), ..into("disasters") };
    assert_eq!(import_as(&mut campaign, ruleset.to_string(), &only).changes.len(), 1);
}

#[test]
fn a_table_can_stand_in_for_a_systems_own_and_is_credited_in_play() {
    let mut game = Game::new();
    let file = foundry("1d2", json!([{ "text": "Frogs.", "range": [1, 2] }])).to_string();
    for place in ["wicche.consequences", "Disasters"] {
        import_as(&mut game.campaign, &file, &into(place));
        assert!(import_as(&mut game.campaign, &file, &into(place)).is_idle());
    }
    import_as(&mut game.campaign, file.replace("Frogs", "Toads"), &into("disasters"));
    let said: String = game.play("Ysolde: disaster").entry.lines.into_iter().map(|line| line.text).collect();
    assert!(said.contains("Toads.") && said.contains("A. Author"), "{said}");
}

#[test]
fn a_built_in_table_goes_out_with_its_credit_and_comes_back_unchanged() {
    let campaign = empty();
    for name in table_names(&rules_of(&campaign)) {
        let file = written(|out| export_table(&rules_of(&campaign), &name, out));
        assert!(file.contains("This table is Spellwright's own."));
        assert!(plan_as(&campaign, &file, &into(&name)).unwrap().is_idle());
        let other = if name.starts_with("wicche") { "disasters" } else { "consequences" };
        assert!(plan_as(&campaign, &file, &into(other)).unwrap().notes[0].contains("change no sheet"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_table_survives_foundry_and_its_text_stays_text(texts in prop::collection::vec("(<b>|&amp;|[a-zé<>&\"'*#]){1,9}", 1..6)) {
        let row = |(low, text): (i32, String)| TableRow { roll: (low, low + 1), text, does: None };
        let rows = (1..).step_by(2).zip(texts).map(row).collect();
        let ours = RollTable { credit: "<Me>".into(), ..RollTable::new("2d6+1", rows) };
        let mut campaign = empty();
        write_rules(&mut campaign, &format!("common.tables.Mishaps = {}", toml::Value::try_from(&ours).unwrap()));
        let file: Value = serde_json::from_str(&written(|out| export_table(&rules_of(&campaign), "mishaps", out))).unwrap();
        prop_assert!(!file["results"].to_string().contains('<') && file["results"][0]["weight"] == 2);
        prop_assert_eq!(mishaps(&file).0, ours);
    }
}

#[test]
fn a_table_that_replaces_ours_is_not_called_ours() {
    let mut campaign = empty();
    let file =
        r#"{"name": "Woe", "formula": "1d2", "description": "By Ann", "results": [{"range": [1, 2], "text": "Woe."}]}"#;
    import_as(&mut campaign, file, &into("disasters"));
    let rules = rules_of(&campaign);
    for rule in rules.explain("masteries").unwrap().iter().filter(|rule| rule.key.contains("disasters.rows")) {
        assert_eq!((rule.source, rule.note.as_str()), (spellwright_kit::Source::House, ""), "{}", rule.key);
    }
    let system = rules.game("masteries").unwrap().info();
    assert!(rules.credit(system).ends_with("replace the table of disasters. Its credit: By Ann."));
    assert_eq!(rules_of(&empty()).credit(system), system.credit);
}
