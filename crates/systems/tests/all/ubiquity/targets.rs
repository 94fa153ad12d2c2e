//! Whom a spell lands on, and what is said of it.

use super::*;

fn with_zombie() -> Evening {
    let mut evening = with_mo();
    evening.play("new-ubiquity | name=Zombie | body=3 | willpower=1 | undead");
    evening
}

#[test]
fn hide_from_undead_is_on_the_one_touched_and_the_undead_resist() {
    for (how, hidden, says) in [
        ("touched=Whispin | targets=Zombie | rolled=0", "Whispin", "Zombie overlooks Whispin"),
        ("targets=Zombie | rolled=2", "Mo", "Zombie still sees Mo"),
        ("touched=Whispin", "Whispin", "hides Whispin from any undead whose Willpower rolls under 2"),
    ] {
        let mut evening = with_zombie();
        let done = evening.play(&format!("Mo: cast | spell=Hide from Undead | auto | rolled=6 | rolled=2 | {how}"));
        assert_says(&said(&done), says);
        let affected = evening.table.characters.values().filter(|character| !character.effects.is_empty());
        assert_eq!(affected.map(|character| &character.name).collect::<Vec<_>>(), [hidden]);
    }
    assert_says(&with_zombie().refused("Mo: cast | spell=Hide from Undead | targets=Whispin"), "`touched`");
}

#[test]
fn death_touch_mends_the_undead_until_they_are_destroyed() {
    let mut evening = with_zombie();
    evening.play("Zombie: hurt | damage=3L");
    evening.play("Mo: cast | spell=Death Touch | targets=Zombie");
    let forecast = evening.scene(Who::Player).forecast(evening.id("Mo"), &Budget::default()).unwrap().unwrap();
    assert!(forecast.summary.contains("healing") && !forecast.summary.contains("damage"), "{}", forecast.summary);
    let rolls = "auto | rolled=2 | rolled=3 | rolled=0";
    assert_says(&said(&evening.play(&format!("Mo: continue | {rolls}"))), "mends Zombie, for 2L");
    // Health 4, less 1 and 8, is −5.
    evening.play("Zombie: hurt | damage=8L");
    evening.play(&format!("Mo: cast | spell=Death Touch | targets=Zombie | {rolls}"));
    assert_eq!(sheet(&evening, "Zombie")["lethal"], 9);
}

#[test]
fn a_target_with_no_sheet_struggles_with_the_dice_that_met_the_spell() {
    let mut evening = with_mo();
    evening.play("new-common | name=Guard");
    evening.play("Mo: cast | spell=Hold Person | targets=Guard | defense=10 | auto | rolled=6 | rolled=3 | rolled=0");
    assert_says(&said(&evening.play("Guard: struggle | rolled=2")), "10 dice");
    assert_says(&said(&evening.play("Guard: struggle | dice=7 | rolled=2")), "7 dice");
}

#[test]
fn too_many_targets_are_named() {
    let mut evening = with_mo();
    evening.play("Whispin: cast | spell=Frost Lance | nameless=1 | rolled=2");
    assert_says(&evening.refused("Whispin: event aim | targets=Mo"), "Mo and 1 nameless target");
    evening.play("Whispin: event aim | targets=Mo | nameless=0");
}

#[test]
fn a_scroll_says_that_it_takes_a_ubiquity_sheet() {
    let mut evening = with_mo();
    for line in ["new-common | name=Guard", "Mo: add-scroll | spell=Mend", "Mo: give | to=Guard"] {
        evening.play(line);
    }
    assert_says(&evening.refused("Guard: use"), "takes a Ubiquity sheet");
}
