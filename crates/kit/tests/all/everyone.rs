//! The actions that every character has.

use spellwright_engine::{Budget, Who};
use spellwright_kit::{Effect, Layer, Rules, Until, testing::Evening};

fn pair() -> Evening {
    let mut evening = Evening::new(Rules::new(&[]));
    evening.play("new-common | name=Ansa");
    evening.play("new-common | name=Hob");
    evening
}

fn effects(evening: &Evening, name: &str) -> Vec<String> {
    evening.table.characters[&evening.id(name)].effects.iter().map(|effect| effect.name.clone()).collect()
}

#[test]
fn the_clock_ends_each_duration_in_turn() {
    let mut evening = pair();
    for lasts in ["rounds", "scene", "night", "rest", "days", "ended"] {
        evening.play(&format!("Ansa: add-effect | name={lasts} | lasts={lasts} | how_many=2"));
    }
    evening.play("clock | span=round");
    evening.play("Hob: rest");
    for (line, first) in [
        ("clock | span=round", "rounds"),
        ("clock | span=scene", "scene"),
        ("clock | span=night", "night"),
        ("Ansa: rest | length=short", "rest"),
        ("clock | span=week", "days"),
        ("Ansa: end", "ended"),
    ] {
        let before = effects(&evening, "Ansa");
        evening.play(line);
        assert_eq!((before[0].as_str(), &before[1..]), (first, effects(&evening, "Ansa").as_slice()), "{line}");
    }
}

#[test]
fn a_busy_day_counts_as_a_day_and_not_as_a_rest() {
    let mut evening = pair();
    evening.play("Ansa: add-effect | name=Glow | lasts=days");
    evening.play("Ansa: add-effect | name=Ward | lasts=rest");
    evening.play("clock | span=busy-day");
    assert_eq!(effects(&evening, "Ansa"), ["Ward"]);
}

#[test]
fn a_spell_that_lasts_until_a_retired_caster_rests_ends_when_its_bearer_does() {
    let mut evening = pair();
    let (ansa, hob) = (evening.id("Ansa"), evening.id("Hob"));
    evening.table.characters.get_mut(&ansa).unwrap().effects.push(Effect::new("Ward", "", Until::Rest(hob)));
    evening.play("Ansa: rest");
    assert_eq!(effects(&evening, "Ansa"), ["Ward"]);
    evening.play("Hob: retire");
    evening.play("Ansa: rest");
    assert_eq!(effects(&evening, "Ansa"), [""; 0]);
}

#[test]
fn items_pile_up_change_hands_and_run_out() {
    let mut evening = pair();
    evening.play("Ansa: add-item | name=Gothel’s Ward | count=2");
    evening.play("Ansa: add-item | name=gothel's ward");
    assert!(evening.refused("Ansa: give | to=Hob | count=4").contains("only 3 uses of Gothel’s Ward"));
    evening.play("Ansa: give | to=hob | count=3");
    evening.play("Hob: use | item=gothel's ward");
    let held =
        |name| evening.table.characters[&evening.id(name)].items.iter().map(|item| item.count).collect::<Vec<_>>();
    assert_eq!((held("Ansa"), held("Hob")), (vec![], vec![2]));
}

#[test]
fn the_gm_can_waive_a_refusal_and_the_log_says_so() {
    let mut evening = pair();
    evening.play("Hob: retire");
    assert!(evening.refused("Hob: rest").contains("has retired"));
    assert_eq!(evening.play("Hob: rest | waive").lines[0].text, "The GM waives this: Hob has retired.");
    assert!(evening.refused("new-common | name=HOB").contains("already a character called Hob"));
}

#[test]
fn an_ordinary_roll_has_odds_and_its_preview_shows_no_dice() {
    let evening = pair();
    let preview =
        evening.scene(Who::Player).preview(&evening.parse("Ansa: roll | dice=2d6+1").0, &Budget::default()).unwrap();
    // 2d6 makes 7 or more 21 times in 36.
    assert!(preview.forecast.unwrap().summary.contains("58% for 8 or more") && preview.lines.is_empty());
}

#[test]
fn a_table_gives_its_row_and_its_credit() {
    let mut evening = pair();
    let omens = "{ dice = 'd4', credit = 'from Ansa', rows = [{ roll = [1, 3], text = 'Crows.' }] }";
    evening.rules = evening.rules.with([Layer::setting("common.tables.Omens", omens).unwrap()]).unwrap();
    assert_eq!(evening.play("draw | table=omens | rolled=3").lines[0].text, "Omens (from Ansa), d4: 3. Crows.");
    assert!(evening.play("draw | table=omens | rolled=4").lines[0].text.contains("No row"));
    assert!(evening.refused("draw | table=omens | rolled=1 | rolled=2").contains("1 roll more"));
}
