//! Street Sorcery at the table.

use super::*;

fn adept(powers: &str) -> Evening {
    let mut evening = coven(rules());
    evening.play(&format!("Ada: edit | powers={powers}"));
    evening.play("set-destiny | light=1");
    evening
}

#[test]
fn each_tree_can_be_bought_for_the_sum_of_its_prices() {
    for (power, order, xp) in [
        ("Enhance", (1..=11).collect::<Vec<_>>(), 95),
        ("Influence", vec![1, 4, 2, 3, 5, 9, 13, 12, 8, 6, 7, 10, 11], 110),
        ("Move", (1..=14).collect(), 150),
        ("Sense", (1..=11).collect(), 110),
    ] {
        let mut evening = coven(rules());
        evening.play(&format!("Ada: award | xp={xp}"));
        refuses(&mut evening, &format!("Ada: learn | what={power} 1"), &format!("buy {power}"));
        evening.play(&format!("Ada: learn | what={power}"));
        refuses(&mut evening, &format!("Ada: learn | what={power} 11"), "not linked");
        order.iter().for_each(|number| drop(evening.play(&format!("Ada: learn | what={power} {number}"))));
        assert!(sheet(&evening, "Ada").contains("XP: 0\n"), "{power}");
        refuses(&mut evening, &format!("Ada: learn | what={power} 2"), "already has");
    }
}

#[test]
fn high_magick_needs_thirty_xp_and_a_magic_rating() {
    let mut evening = Evening::new(rules());
    evening.play("new-sorcery | name=Ada | magic_rating=0 | high_magick=no | xp=29");
    refuses(&mut evening, "Ada: cast | spell=Healing", "has not learned");
    refuses(&mut evening, "Ada: learn | what=high magick", "needs Magic Rating 1");
    evening.play("Ada: edit | magic_rating=1");
    refuses(&mut evening, "Ada: learn | what=high magick", "costs 30 XP");
    evening.play("Ada: award | xp=1");
    says(&mut evening, "Ada: learn | what=high magick", "leaving 0");
}

#[test]
fn other_pips_cost_one_flip_and_a_strain_each_and_are_never_taken_unasked() {
    let mut evening = adept("Move 2, Move 6");
    says(&mut evening, "Ada: street | spell=Move | rolled=L,L,LL | auto", "fails");
    assert!(sheet(&evening, "Ada").starts_with("Strain: 0"));
    evening.play("Ada: street | spell=Move | rolled=L,L,LL");
    says(&mut evening, "Ada: choose 3", "(0 light, 1 dark).\nAda takes 3 strain");
    says(&mut evening, "Ada: choose 2", "up to silhouette 4");
    says(&mut evening, "Ada: street | spell=Move | rolled=L,L,LL", "fails");
}

#[test]
fn senses_upgrades_are_paid_for_once() {
    let mut evening = adept("Sense 4, Sense 7");
    refuses(&mut evening, "Ada: street | spell=Sense | range=3", "more Range");
    evening.play("Ada: street | spell=Sense | rolled=DD,DD,DD");
    refuses(&mut evening, "Ada: choose 2", "no option");
    says(&mut evening, "Ada: choose 1", "2 range bands further");
}

#[test]
fn a_hurl_is_a_discipline_check_at_its_silhouette() {
    let mut evening = adept("Move 2, Move 7");
    says(&mut evening, "Ada: street | spell=Hurl | targets=Bo | rolled=1s 3d | auto", "Bo takes 3 wounds");
    evening.play("Ada: street | spell=Hurl | targets=Cy | silhouette=1");
    assert_eq!(next_pool(&evening, "Ada"), "4g1p3w");
    says(&mut evening, "Ada: roll! | rolled=1s 3d | auto", "Cy takes 8 wounds");
    says(&mut evening, "Ada: street | spell=Hurl | silhouette=1 | rolled=3d", "The Discipline check fails");
    evening.play("Ada: street | spell=Hurl | destiny");
    assert_eq!(next_pool(&evening, "Ada"), "1y3g3w");
}

#[test]
fn an_emotion_needs_its_own_colour_of_pips() {
    let mut evening = adept("Influence 3, Influence 8");
    evening.play("Bo: edit | discipline=1");
    evening.play("Ada: street | spell=Sway | targets=Bo | emotion=positive");
    assert_eq!(next_pool(&evening, "Ada"), "4g1r3p3w");
    says(&mut evening, "Ada: roll! | rolled=1s 3d", "fails");
    evening.play("Ada: street | spell=Sway | targets=Bo | emotion=negative | rolled=1s 3d");
    says(&mut evening, "Ada: choose 2", "Bo is under Sway for 3 rounds");
}

#[test]
fn committed_dice_are_not_rolled_and_stop_at_six() {
    let mut evening = adept("Enhance 8, Enhance 10, Sense 1, Sense 6");
    evening.play("Ada: edit | brawn=6");
    evening.play("Ada: commit | to=Might");
    evening.play("Ada: commit | to=Grace");
    assert!(sheet(&evening, "Ada").contains("Brawn 6, Agility 3"));
    says(&mut evening, "Ada: street | spell=Enhance | auto", "with 6g2p1w");
    evening.play("Ada: commit | to=Forewarning");
    refuses(&mut evening, "Ada: street | spell=Sense", "no Force die free");
    for pool in ["2g2r ", "2g2p "] {
        says(&mut evening, "Bo: check | skill=brawl | against=Ada", pool);
    }
    evening.play("clock | span=round");
    says(&mut evening, "Bo: check | skill=brawl | against=Ada", "2g2r ");
}

#[test]
fn the_strongest_target_opposes_a_sway_in_any_order() {
    let mut evening = adept("Influence 2, Influence 3");
    // Four Challenge dice average 3 failures, and five Difficulty dice 2.5.
    evening.play("Bo: edit | willpower=5");
    evening.play("Cy: edit | discipline=4");
    for targets in ["Bo, Cy", "Cy, Bo"] {
        evening.play(&format!("Ada: street | spell=Sway | targets={targets}"));
        assert_eq!(next_pool(&evening, "Ada"), "4g4r3w");
        evening.play("Ada: event call-off");
    }
}

#[test]
fn a_hurl_is_an_attack_that_sense_acts_on_once_a_round() {
    let mut evening = adept("Move 2, Move 7, Sense 9");
    evening.play("Bo: edit | powers=Sense 1");
    evening.play("Ada: commit | to=Sure Hand");
    evening.play("Bo: commit | to=Forewarning");
    let hurl = "Ada: street | spell=Hurl | targets=Bo | silhouette=1 | rolled=2d";
    says(&mut evening, hurl, "with 1y3g1r2w");
    says(&mut evening, hurl, "with 4g1p2w");
    evening.play("clock | span=round");
    evening.play("Bo: hurt | strain=15");
    says(&mut evening, hurl, "with 1y3g1p2w");
    refuses(&mut evening, "Bo: check | skill=cool", "incapacitated");
    evening.play("Bo: check | skill=cool | waive");
    says(&mut evening, "Bo: recover | rolled=1s", "can act again");
}

#[test]
fn a_hurl_is_never_harder_than_formidable() {
    let mut evening = adept("Move 2, Move 6, Move 7");
    says(&mut evening, "Ada: street | spell=Hurl | silhouette=6", "held there (our ruling)");
    assert_eq!(next_pool(&evening, "Ada"), "4g5p3w");
}

#[test]
fn the_odds_of_a_power_that_needs_the_other_colour_suppose_borrowing() {
    let mut evening = adept("Influence 3");
    evening.play("Ada: edit | willpower=1 | magic_rating=1");
    let odds = |evening: &Evening| {
        let line = "Ada: street | spell=Sway | emotion=positive | difficulty=simple";
        preview(evening, Who::Player, line).forecast.unwrap().summary
    };
    // An Ability die succeeds on 4 faces of 8, and a Force die is light on 5 of 12.
    assert!(odds(&evening).starts_with("21% to work by borrowing light pips"), "{}", odds(&evening));
    evening.play("set-destiny | light=0");
    assert!(odds(&evening).contains("no light Destiny Point"));
}

#[test]
fn enhance_gives_the_whole_result() {
    let mut evening = adept("Enhance");
    says(&mut evening, "Ada: street | spell=Enhance | rolled=1f3t3d | auto", "1 advantage → 1 success, 2 threats.");
}

#[test]
fn a_power_refuses_what_it_would_ignore() {
    let mut evening = adept("Move, Sense");
    for answer in ["skill=cool", "difficulty=hard", "emotion=positive", "setbacks=1", "destiny"] {
        let field = answer.split('=').next().unwrap();
        refuses(&mut evening, &format!("Ada: street | spell=Move | {answer}"), &format!("leave `{field}` out"));
    }
    refuses(&mut evening, "Ada: street | spell=Sense | silhouette=1", "moves no object");
    evening.play("Ada: street | spell=Move | setbacks=0 | destiny=no | skill=");
}
