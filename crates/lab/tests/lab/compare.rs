use spellwright_engine::Budget;
use spellwright_kit::Result;
use spellwright_lab::{Variant, adopt, compare};

use super::*;

fn against(line: &str, house_rules: &str, goal: Option<&str>) -> Result<Exhibit> {
    let variant = Variant { house_rules: vec![layer(house_rules)], goal: goal.map(String::from) };
    compare(&rules(), &study(line), &variant, &Budget::default())
}

#[test]
fn a_variant_wins_over_a_rule_that_the_base_sets() {
    let ask = |values: &str| {
        let line = format!("ubiquity cast skill=1 total=1 ubiquity.casting.first_burn={values}");
        against(&line, "ubiquity.casting.first_burn = 2", None)
    };
    assert!(said(&ask("5").unwrap()).contains("falls from 5.00 to 2.00"));
    assert!(ask("1..3").unwrap_err().message.contains("varies on both sides"));
}

#[test]
fn only_what_a_house_rule_changes_is_marked() {
    let exhibit = against("ubiquity cast skill=1 total=1", "ubiquity.casting.first_burn = 2", None).unwrap();
    let marked: Vec<_> = exhibit.table.rows.iter().filter(|row| row[3].is_marked()).collect();
    assert_eq!(marked.len(), 1);
    assert_eq!(marked[0].iter().map(Cell::to_string).collect::<Vec<_>>(), ["Burn", "1.00", "2.00", "▲ 1.00"]);
    assert!(said(&exhibit).starts_with("The mean of “burn” rises from 1.00 to 2.00. Unchanged: cast"));
}

#[test]
fn two_ways_of_playing_are_compared_along_a_range() {
    // Best play that shuns failures stops after the roll that it must make.
    let exhibit = against("wicche cast rolls=1..3 measure=successes", "", Some("-failures")).unwrap();
    assert_near(&column(&exhibit, "Change"), &[0.0, -0.15, -0.30]);
    assert!(exhibit.finding.basis.contains("Base: Plain play") && exhibit.finding.basis.contains("Variant: Best play"));
    assert!(said(&exhibit).contains("changes most at Rolls 3"));
}

#[test]
fn a_variant_that_changes_nothing_says_so() {
    let exhibit = against("wicche cast level=0,1 rolls=1,2", "sorcery.max_boosts = 1", Some("plain")).unwrap();
    assert_eq!(said(&exhibit), "The variant changes none of this question's figures.");
}

#[test]
fn adopting_a_variant_keeps_the_other_house_rules_and_their_comments() {
    let mut ours = layer("# Agreed in March.\n[ubiquity.casting]\nFirst_Burn = 3\ndistraction = 1\n");
    let variant = layer("sorcery.max_boosts = 1\n[ubiquity]\ncasting = { first_burn = 2 }\nmodifiers.Rain = 1\n");
    let summary = adopt(&rules(), &mut ours, &variant).unwrap();
    assert!(summary.contains("ubiquity.casting.first_burn = 2") && !summary.contains("distraction"), "{summary}");
    assert!(ours.text.contains("# Agreed in March."));
    let now = house(&ours.text);
    let number = |key: &str| now.value(&key.split('.').collect::<Vec<_>>()).unwrap().as_integer().unwrap();
    let keys = [
        "ubiquity.casting.first_burn",
        "ubiquity.casting.distraction",
        "ubiquity.modifiers.Rain",
        "sorcery.max_boosts",
    ];
    assert_eq!(keys.map(number), [2, 1, 1, 1]);

    let before = ours.clone();
    assert!(adopt(&rules(), &mut ours, &variant).unwrap_err().message.contains("nothing to send"));
    assert!(adopt(&rules(), &mut ours, &layer("sorcery.max_bosts = 2")).unwrap_err().message.contains("max_boosts"));
    assert_eq!(ours, before);
}
