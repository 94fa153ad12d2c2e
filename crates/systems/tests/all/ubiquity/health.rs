//! Wounds, knockouts and death.

use super::*;

#[test]
fn a_new_lethal_wound_takes_its_own_week() {
    let mut evening = with_mo();
    for line in ["Mo: hurt | damage=2L", "clock | span=day | times=6", "Mo: heal | damage=2L", "Mo: hurt | damage=1L"] {
        evening.play(line);
    }
    evening.play("clock | span=day | times=6");
    assert_eq!(sheet(&evening, "Mo")["lethal"], 1);
    evening.play("clock | span=day");
    assert_eq!(sheet(&evening, "Mo")["lethal"], 0);
}

#[test]
fn a_knockout_lasts_ten_rounds_a_minute() {
    let mut evening = with_mo();
    // 4 is 2 past twice Stun 1.
    evening.play("Whispin: hurt | damage=4N");
    evening.play("clock | span=round | times=19");
    assert_eq!(sheet(&evening, "Whispin")["knocked_out_minutes"], 1);
    assert_says(&said(&evening.play("clock | span=round")), "no longer knocked out, but is still stunned");
}

#[test]
fn the_dead_do_nothing_unless_the_gm_allows_it() {
    let mut evening = with_mo();
    evening.play("Whispin: hurt | damage=9L");
    let burdened = "Mo: cast | spell=Hold Person | bearer=Whispin";
    for line in ["Whispin: recover", "Whispin: defend", "Whispin: struggle", burdened] {
        assert_says(&evening.refused(line), "Whispin is dead");
    }
    assert_says(&said(&evening.play("Whispin: rest")), "Whispin is dead");
    assert_says(&said(&evening.play("Whispin: recover | waive")), "still dead");
    evening.play("Mo: style | points=-3");
    assert_says(&said(&evening.play(&format!("{burdened} | waive | auto | rolled=0"))), "passes 1 Burn");
}

#[test]
fn a_bearer_who_dies_during_the_cast_takes_no_burn() {
    let mut evening = with_mo();
    evening.play("Mo: cast | spell=Hold Person | bearer=Whispin | rolled=2");
    evening.play("Whispin: hurt | damage=9L");
    evening.play("Mo: roll! | rolled=0");
    assert_eq!(evening.play("Mo: choose 0").finished[0].measures["burn"], 3);
}
