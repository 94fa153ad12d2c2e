//! House rules reach play and the odds, and mistakes in them are caught on loading.

use spellwright_engine::Who;
use spellwright_kit::Source;
use spellwright_systems::rules;

use super::{DREAM, GRIM, ask, assert_near, house, mage};

#[test]
fn a_seventh_mastery_plays_and_has_odds() {
    let dream = house(DREAM).unwrap();
    // A failure, two d8s, two d10s and a tripled d10.
    assert_near(ask(&dream, "mastery=dream die=d10", None)[0].mean("points"), (2.0 * 4.5 + 2.0 * 5.5 + 16.5) / 6.0);
    let explained = dream.explain("masteries").unwrap();
    assert!(explained.iter().any(|rule| rule.key == "masteries.tables.Dream" && rule.source == Source::House));

    let mut evening = mage(dream, "class=sleepwalker | masteries=");
    let done = evening.play("Ila: cast | spell=Lull | auto | rolled=6 | rolled=0");
    assert_eq!((done.finished[0].measures["points"], done.finished[0].measures["barred"]), (30, 1));
}

#[test]
fn one_row_can_be_changed() {
    assert_near(ask(&house(GRIM).unwrap(), "", None)[0].mean("points"), (5.5 + 13.0 + 21.0 + 11.0) / 6.0);
}

#[test]
fn a_boon_keeps_its_worth_while_failures_sink_the_die() {
    let sinking = house(
        "[masteries.tables.Sink]
         rows = [{ roll = [4, 6] }, { roll = [3, 3], works = false, boon = 5 }, { roll = [1, 2], works = false, deplete = 5 }]",
    );
    let points =
        |casts| ask(sinking.as_ref().unwrap(), &format!("mastery=sink die=d20 casts={casts}"), None)[0].mean("points");
    // The third spell rolls a d20 after no sinking, or after storing and sinking in either order.
    // After sinking and working it rolls a d4, and sinking twice deprives.
    let (work, store, sink) = (3.0 / 6.0, 1.0 / 6.0, 2.0 / 6.0);
    let on_d20 = (work + store) * (work + store) + 2.0 * store * sink;
    assert_near(points(3) - points(2), work * (on_d20 * 10.5 + 2.0 * work * sink * 2.5));
}

#[test]
fn an_imported_disaster_table_is_rolled_and_credited() {
    let table = "[masteries.disasters]\ndice = '2d4'\ncredit = 'A zine'\nrows = [{ roll = [2, 8], text = 'Frogs.' }]";
    let mut evening = mage(house(table).unwrap(), "");
    assert_eq!(evening.play("Ila: disaster | rolled=1,4").lines[0].text, "Disaster (A zine), 2d4: 1 + 4 = 5. Frogs.");
}

#[test]
fn a_sheet_survives_losing_its_class_its_mastery_and_its_die() {
    let mut evening = mage(rules(), "");
    let lean = "[masteries]\nladder = [8, 10]\nclasses.Mage = false\ntables.Forces = false";
    evening.rules = house(lean).unwrap();
    evening.play("Ila: edit | ingredients=0");
    evening.show("Ila");
    assert!(evening.transcript().contains("Forces (no longer in the rules)"));
    assert_eq!(evening.play("Ila: cast | spell=Dusk | auto | rolled=4 | rolled=0").finished[0].measures["points"], 10);
    assert!(evening.wander(1, 100) > 30);
    assert!(evening.scene(Who::Player).sheet_view(evening.id("Ila")).is_ok());
}

#[test]
fn the_widest_rules_allowed_still_play() {
    let widest = house(
        "[masteries]
         ladder = [2, 3, 4, 6, 8, 10, 12, 20, 30, 40, 50, 100]
         tables.Forces.rows = [
           { roll = [1, 2], steps = -12, multiplier = 10, deplete = 12, boon = 12 },
           { roll = [3, 4], steps = 12, multiplier = 10, boon = 12, recover = 12 },
           { roll = [5, 6], works = false, boon = 12, shrink = 12 },
         ]",
    );
    let widest = widest.unwrap();
    let row = &ask(&widest, "die=d100 casts=3 ingredients=2 artifacts=30", Some("points"))[0];
    assert_near(row.mean("points"), row.goal.unwrap());
    assert!(row.mean("points") > 505.0);
    let mut evening = mage(widest, "ingredients=9");
    (1..5).for_each(|n| drop(evening.play(&format!("Ila: add-artifact | name=Rod {n} | steps=12"))));
    evening.play("Ila: cast | spell=Bolt | rolled=1");
    evening.play("Ila: choose keep");
    let done = evening.play("Ila: event drain | artifacts=Rod 1, Rod 2, Rod 3, Rod 4 | auto | rolled=100");
    assert_eq!(done.finished[0].measures["points"], 1000);
}

#[test]
fn mistakes_are_named() {
    let mistakes = [
        ("ladder = [6, 4]", "each larger than the last"),
        ("check_die = 8", "no row has a check of 7"),
        ("classes.Mage.die = 7", "the ladder has no d7"),
        ("tables.Divine = false", "no mastery `Divine`"),
        ("tables.Forces.rows.2.roll = [2, 4]", "4–5 overlaps 2–4"),
        ("tables.Forces.rows.2.roll = [3, 2]", "lower number first"),
        ("tables.Forces.rows.1.works = false", "a spell that fails has no steps"),
        ("tables.Forces.rows.1.other_mastery = true", "no option on a 1"),
        ("tables.Forces.rows.1.depleet = 1", "did you mean `deplete`?"),
        ("disasters.rows.1.does = 'deprave'", "did you mean `deprive`?"),
        ("goals.bold = 'pionts'", "did you mean `points`?"),
        ("costs.turn = 0", "from 1 to 100"),
    ];
    for (rule, expected) in mistakes {
        let message = house(&format!("[masteries]\n{rule}")).unwrap_err().message;
        assert!(message.contains(expected), "{rule}: {message}");
    }
}
