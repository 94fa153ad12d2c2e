//! What takes people out of a ritual, and what it leaves on those with no Sorcery sheet.

use super::*;

/// Ada has gathered 2 successes, with Bo and Dee, who is no sorcerer.
fn under_way() -> Evening {
    let mut evening = coven(rules());
    evening.play("new-common | name=Dee");
    evening.play("Ada: cast | spell=Death Curse | helpers=Bo, Dee | rolled=2s");
    evening
}

#[test]
fn a_leader_felled_from_outside_collapses() {
    for blow in ["hurt | strain=15", "hurt | wounds=13 | rolled=50", "set | what=strain | to=15"] {
        let mut evening = under_way();
        assert_eq!(evening.play(&format!("Ada: {blow}")).finished[0].measures["collapsed"], 1, "{blow}");
        assert!(evening.table.casts.is_empty());
    }
    let mut evening = under_way();
    evening.play("Ada: set | what=strain | to=14");
    evening.play("Cy: edit | powers=Influence");
    says(&mut evening, "Cy: street | spell=Influence | targets=Ada | rolled=3d", "Ada collapses");
}

#[test]
fn a_ritual_that_fells_its_own_leader_ends_once() {
    let mut evening = coven(rules());
    evening.play("Ada: hurt | wounds=12");
    let done = evening.play("Ada: design | effects=scourge | targets=Ada | rolled=6s");
    assert_eq!((done.finished.len(), done.finished[0].measures["complete"]), (1, 1));
}

#[test]
fn a_helper_who_falls_or_rests_drops_out_for_good() {
    for (line, who) in [
        ("Bo: hurt | wounds=13 | rolled=50", "Bo"),
        ("Bo: rest", "Bo"),
        ("Dee: rest", "Dee"),
        ("Dee: set-harm | strain=11", "Dee"),
    ] {
        let mut evening = under_way();
        says(&mut evening, line, &format!("{who} drops out"));
        evening.play("Bo: heal | wounds=13");
        assert!(next_pool(&evening, "Ada").starts_with("3y1g1b"), "{line}");
    }
    let mut evening = under_way();
    evening.play("Bo: retire");
    says(&mut evening, "Ada: roll! | rolled=1s", "Bo drops out");
}

#[test]
fn a_ritual_goes_on_through_story_time_but_not_through_sleep() {
    let mut evening = under_way();
    for span in ["round", "scene", "short-rest", "busy-day", "night"] {
        evening.play(&format!("clock | span={span}"));
        assert!(next_pool(&evening, "Ada").starts_with("3y1g2b"), "{span}");
    }
    refuses(&mut evening, "Bo: recover", "helping with Ada's Death Curse");
    for span in ["long-rest", "day", "week"] {
        let mut evening = under_way();
        says(&mut evening, &format!("clock | span={span}"), "to rest.\nDeath Curse is left at 2 of 27");
        assert!(evening.table.casts.is_empty());
    }
}

#[test]
fn nobody_is_in_two_casts_at_once() {
    let mut evening = under_way();
    evening.play("Bo: edit | powers=Sense");
    for line in ["Bo: cast | spell=Evil Eye", "Bo: street | spell=Sense", "Cy: cast | spell=Evil Eye | helpers=Dee"] {
        refuses(&mut evening, line, "helping with Ada's Death Curse");
    }
    evening.play("Cy: cast | spell=Evil Eye | helpers=Dee | waive");
    evening.play("Ada: event leave | helper=Bo");
    evening.play("Bo: cast | spell=Evil Eye");
}

#[test]
fn a_refusal_gives_away_no_secret_ritual() {
    let mut evening = coven(rules());
    evening.play("Ada: cast | spell=Evil Eye | helpers=Bo | secret");
    evening.play("Bo: cast | spell=Evil Eye | as-player");
}

#[test]
fn only_a_long_rest_or_the_gm_heals_a_non_sorcerers_strain() {
    let mut evening = coven(rules());
    evening.play("new-ubiquity | name=Dee");
    evening.play("Ada: edit | powers=Influence");
    evening.play("Ada: street | spell=Influence | targets=Dee | rolled=3d | auto");
    evening.play("Dee: rest | length=short");
    assert!(sheet(&evening, "Dee").contains("1 strain"));
    refuses(&mut evening, "Dee: set-harm | strain=0 | as-player", "only the GM");
    refuses(&mut evening, "Dee: set-harm | strain=1", "already");
    evening.play("Dee: set-harm | strain=4 | wounds=2");
    assert!(sheet(&evening, "Dee").contains("4 strain"));
    evening.play("Dee: rest");
    assert!(!sheet(&evening, "Dee").contains("4 strain") && sheet(&evening, "Dee").contains("2 wounds"));
}

#[test]
fn a_checks_strain_still_lands_when_the_leader_is_felled_before_it_is_shared() {
    let mut evening = coven(rules());
    evening.play("Ada: cast | spell=Death Curse | helpers=Bo | split=ask | rolled=2s");
    says(&mut evening, "Ada: hurt | strain=15", "Bo takes 3 strain");
}
