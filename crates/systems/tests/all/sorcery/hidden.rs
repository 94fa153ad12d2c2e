//! The GM's characters count in full, and players learn nothing of their sheets.

use super::*;

const WEAK: &str = "willpower=1 | magic_rating=0 | strain_threshold=9";
const STRONG: &str = "willpower=6 | rituals=5 | discipline=4 | magic_rating=5 | strain_threshold=30";

/// With blank dice for the GM every roll falls alike, so any other difference is a leak.
fn with_rook(sheet: &str) -> Evening {
    let mut evening =
        coven(house("[sorcery.dice]\ny = ['S', 'S']\ng = ['-']\nb = ['-']\nr = ['-']\np = ['-']\nk = ['-']"));
    evening.play("Ada: edit | powers=Influence 3");
    evening.play(&format!("new-sorcery | name=Rook | hidden | path=white | {sheet}"));
    evening
}

/// Plays as Ada's player, and gives all that the players then see.
fn seen(evening: &mut Evening, line: &str) -> String {
    let done = evening.play(&format!("{line} | as-player"));
    let (scene, me, budget) = (evening.scene(Who::Player), evening.id("Ada"), Budget::default());
    let lines: Vec<_> = done.lines.iter().filter(|line| !line.gm_only).collect();
    let cast = (scene.cast_view(me).ok(), scene.forecast(me, &budget).ok(), scene.advice(me, None, &budget).ok());
    serde_json::to_string(&(lines, cast, scene.table.casts.get(&me))).unwrap()
}

fn in_hand(evening: &Evening) -> String {
    let roll = evening.scene(Who::Player).cast_view(evening.id("Ada")).unwrap().roll.unwrap();
    roll.dice.into_iter().map(|(die, _)| die).collect()
}

#[test]
fn an_opponents_dice_count_unseen() {
    let [weak, strong] = [(WEAK, "3y1g1p3w"), (STRONG, "3y1g4r2p3w")].map(|(sheet, pool)| {
        let mut evening = with_rook(sheet);
        evening.play("Ada: edit | discipline=3");
        let before = seen(&mut evening, "Ada: street | spell=Sway | targets=Rook");
        assert_eq!((next_pool(&evening, "Ada").as_str(), in_hand(&evening).as_str()), (pool, "yyygwww"));
        before + &seen(&mut evening, "Ada: roll! | rolled=S,S,S,-,D,D,D")
    });
    assert_eq!(weak, strong);
    assert!(weak.contains("Sway works"));
}

#[test]
fn the_gms_dice_are_added_to_the_players() {
    let mut evening = coven(house("[sorcery.dice]\np = ['F']"));
    evening.play("new-sorcery | name=Rook | hidden");
    says(&mut evening, "Ada: cast | spell=Death Curse | targets=Rook | rolled=5s | as-player", "2 successes. 2 of 27");
}

#[test]
fn a_ward_and_a_sensed_attack_count_unseen() {
    let [bare, guarded] = [false, true].map(|guarded| {
        let mut evening = with_rook(&format!("{STRONG} | powers=Sense 1"));
        if guarded {
            evening.play("Rook: commit | to=Forewarning");
            evening.play("Bo: edit | path=white");
            evening.play("Bo: cast | spell=Blessing | targets=Rook | auto");
        }
        let attack = seen(&mut evening, "Ada: check | skill=rituals | against=Rook | rolled=3s");
        let curse = seen(&mut evening, "Ada: cast | spell=Death Curse | targets=Rook | rolled=S,S,S,-");
        assert_eq!(next_pool(&evening, "Ada"), if guarded { "3y1g3p1k" } else { "3y1g3p" });
        attack + &curse
    });
    assert_eq!(bare, guarded);
}

#[test]
fn a_helper_counts_unseen() {
    let [weak, strong] =
        [(WEAK, "3y1g1b3r"), ("rituals=3 | willpower=4 | magic_rating=5 | strain_threshold=30", "3y1g1b3p")].map(
            |(sheet, pool)| {
                let mut evening = with_rook(sheet);
                let before = seen(&mut evening, "Ada: cast | spell=Death Curse | helpers=Rook");
                assert_eq!((next_pool(&evening, "Ada").as_str(), in_hand(&evening).as_str()), (pool, ""));
                before + &seen(&mut evening, "Ada: roll!")
            },
        );
    assert_eq!(weak, strong);
}

#[test]
fn asking_for_help_tells_nothing() {
    let [able, down] = [1, 40].map(|strain| {
        let mut evening = with_rook(STRONG);
        evening.play(&format!("Rook: hurt | strain={strain}"));
        seen(&mut evening, "Ada: cast | spell=Evil Eye | helpers=Rook")
    });
    assert_eq!(able, down);
}

#[test]
fn a_second_target_opposes_unseen() {
    let [weak, strong] = [(WEAK, "3y1g4p3w"), (STRONG, "3y1g4r2p3w")].map(|(sheet, pool)| {
        let mut evening = with_rook(sheet);
        evening.rules = house("[sorcery.dice]\np = ['F', '-']\nr = ['F', '-']");
        evening.play("Ada: edit | discipline=3 | powers=Influence 2, Influence 3");
        let before = seen(&mut evening, "Ada: street | spell=Sway | targets=Bo, Rook");
        assert_eq!(next_pool(&evening, "Ada"), pool);
        before
    });
    assert_eq!(weak, strong);
}

#[test]
fn a_hurl_meets_forewarning_unseen() {
    let [bare, guarded] = [false, true].map(|guarded| {
        let mut evening = with_rook(&format!("{STRONG} | powers=Sense 1"));
        evening.play("Ada: edit | powers=Move 7");
        if guarded {
            evening.play("Rook: commit | to=Forewarning");
        }
        let before = seen(&mut evening, "Ada: street | spell=Hurl | targets=Rook | colour=neutral");
        assert_eq!(next_pool(&evening, "Ada"), if guarded { "4g1p3w" } else { "4g3w" });
        before + &seen(&mut evening, "Ada: roll! | rolled=3d")
    });
    assert_eq!(bare, guarded);
}

#[test]
fn players_hear_what_the_gms_sorcerer_lays_on_them() {
    let mut evening = with_rook(&format!("{STRONG} | path=black | powers=Influence 3"));
    for (line, heard) in [
        ("Rook: street | spell=Sway | targets=Ada | rolled=4s 5d | auto", "Ada is under Sway for 1 round."),
        ("Rook: cast | spell=Evil Eye | targets=Ada | auto", "Ada is under Evil Eye for the scene."),
        ("Rook: cast | spell=Death Curse | targets=Ada | auto", "Death Curse lies on Ada: 3 strikes to come."),
    ] {
        let overheard = evening.play(line).lines.into_iter().filter(|line| line.overheard);
        assert_eq!(overheard.map(|line| line.text).collect::<Vec<_>>(), [heard]);
    }
}
