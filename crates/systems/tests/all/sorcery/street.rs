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
    says(&mut evening, "Ada: street | spell=Hurl | target=Bo | rolled=1s 3d | auto", "Bo takes 3 wounds");
    evening.play("Ada: street | spell=Hurl | target=Cy | silhouette=1");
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
    evening.play("Ada: street | spell=Sway | target=Bo | emotion=positive");
    assert_eq!(next_pool(&evening, "Ada"), "4g1r3p3w");
    says(&mut evening, "Ada: roll! | rolled=1s 3d", "fails");
    evening.play("Ada: street | spell=Sway | target=Bo | emotion=negative | rolled=1s 3d");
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
