//! Casting without a terminal.

use std::process::Stdio;

use serde_json::json;

use super::{assert_says, demo, entries};

#[test]
fn gothel_succeeds_on_19_and_her_full_circle_is_left_unspent() {
    let shell = demo();
    assert_says(&shell.run("sheet Gothel"), &["Wyrd-Summoning-Token", "level 2, practice 3 of 4", "joeyv120"]);
    let told = shell.run("cast Gothel --auto --rolled 9,8");
    // At level 2 the dice need 14, which 28 of the 100 pairs reach.
    assert!(told.find("28% success").unwrap() < told.find("9 + 8 + 2 (level) = 19").unwrap());
    assert_says(&shell.run("sheet Gothel"), &["●●●● ●●●● ●●●● ○○○○", "level 2, practice 4 of 4"]);
    shell.run("do Gothel advance");
    assert_says(&shell.run("sheet Gothel"), &["level 3, practice 0 of 4"]);
}

#[test]
fn the_odds_come_before_the_dice_in_secret_too() {
    let told = demo().run("cast Gothel --secret --auto --rolled 9,8");
    assert!(told.find("28% success").unwrap() < told.find("9 + 8").unwrap(), "{told}");
}

#[test]
fn a_long_cast_stays_open_at_8_of_9_and_is_resumed() {
    let shell = demo();
    let open = shell.json("cast Whispin Fireball --rolled 5 --rolled 3");
    assert_eq!((&open["open"], &open["measures"]["rounds"]), (&json!(true), &json!(2)));
    assert_says(&shell.run("resume Whispin"), &["8 of 9", "★", "give-up", "spellwright resume Whispin --choose"]);
    assert_says(&shell.run("sheet Whispin"), &["Casting: Fireball"]);
    assert_says(&shell.refused("cast Whispin Fireball --auto"), &["spellwright resume Whispin"]);
    let done = shell.json("resume Whispin --rolled 2 --auto");
    // Three rounds build 1 + 2 + 3 Burn, and the one extra takes 1 off.
    assert_eq!(["cast", "rounds", "burn", "stunned"].map(|name| done["measures"][name].clone()), [1, 3, 5, 1]);
    assert_eq!(done["open"], false);
}

#[test]
fn every_system_casts_in_one_entry_that_undo_takes_back() {
    let shell = demo();
    for (name, spell) in [("Gothel", ""), ("Ysolde", "Bolt"), ("Marisol", "Blessing"), ("Whispin", "Fireball")] {
        let (before, count) = (shell.json(&format!("sheet {name}")), entries(&shell).len());
        let cast = shell.json(&format!("cast {name} {spell} --auto --seed 1"));
        assert!(cast["measures"].as_object().unwrap().values().any(|measure| measure != 0), "{cast}");
        assert_eq!((entries(&shell).len(), &cast["open"]), (count + 1, &json!(false)));
        shell.run("undo");
        assert_eq!(shell.json(&format!("sheet {name}")), before);
    }
}

#[test]
fn the_program_makes_the_rolls_left_over_and_a_d10_may_show_0() {
    let shell = demo();
    assert_says(&shell.run("cast Gothel --rolled 0,0"), &["10 + 10 + 2"]);
    let cast = shell.json("cast Gothel --rolls 3 --rolled 1,1 --auto");
    let lines = cast["entry"]["lines"].as_array().unwrap();
    let real: Vec<bool> = lines.iter().filter_map(|line| line["rolled"]["real"].as_bool()).collect();
    assert_eq!(real, [true, false, false]);
    assert_eq!(shell.json("cast Gothel")["open"], false);
}

#[test]
fn a_seed_repeats_the_dice() {
    let [one, same, other] = [7, 7, 8].map(|seed| demo().run(&format!("--seed {seed} roll 20d100")));
    assert!(one == same && one != other);
}

#[test]
fn odds_can_be_seen_without_doing_anything() {
    let shell = demo();
    assert_says(&shell.run("cast Gothel --situational -1 --odds"), &["21% success"]);
    assert_says(&shell.run("roll 2d6 + 1 --odds"), &["8 on average"]);
    assert_eq!(entries(&shell).len(), 1);
    shell.run("table settings --odds no");
    assert_says(&shell.refused("cast Gothel --odds"), &["switched off"]);
}

#[test]
fn shared_flags_stand_anywhere_among_a_forms() {
    let shell = demo();
    for line in [
        "--set wicche.a.success=20 cast Gothel --json --situational -1 --rolled 9,9 --spell Ward",
        "cast --situational -1 Gothel --set wicche.a.success=20 --spell=Ward --rolled=9,9 --json",
        "cast Gothel --rolled 9,9 --spell Ward --campaign campaign --json --situational=-1 --set=wicche.a.success=20",
    ] {
        let cast: serde_json::Value = serde_json::from_str(&shell.run(line)).unwrap();
        assert_eq!(cast["measures"]["wavers"], 1, "{line}");
    }
    assert_says(&shell.run("cast Gothel --help"), &["--situational", "-1 to 1"]);
    assert_says(&shell.run("cast --help"), &["--auto", "--rolled"]);
}

#[test]
fn an_event_changes_the_roll_without_making_it() {
    let shell = demo();
    shell.run("cast Gothel --step");
    assert_eq!(shell.json("resume Gothel --event situation --situational -1")["open"], true);
    assert_says(&shell.run("resume Gothel --rolled 7,7"), &["= 15", "waver"]);
}

#[test]
fn advice_follows_the_goal() {
    let shell = demo();
    assert_says(&shell.refused("cast Gothel --goal 'stay save'"), &["did you mean `stay safe`"]);
    shell.run("set Gothel fatigue 2");
    shell.run("cast Gothel --rolls 2 --rolled 1,1");
    // One more roll makes a charge 64% of the time, and exhausts her 72% of the time.
    assert_says(&shell.run("resume Gothel --goal 'make it work'"), &["★ roll-on"]);
    assert_says(&shell.run("resume Gothel --goal 'Stay Safe'"), &["★ stop"]);
    assert_eq!(shell.json("resume Gothel --choose stop")["open"], false);
}

#[test]
fn casts_made_at_once_queue_and_none_is_lost() {
    let shell = demo();
    let start = |_| shell.command("cast Gothel --auto --rolled 6,6").stdout(Stdio::null()).spawn().unwrap();
    let casts: Vec<_> = (0..12).map(start).collect();
    assert!(casts.into_iter().all(|mut cast| cast.wait().unwrap().success()));
    assert_eq!(entries(&shell).len(), 13);
    // 14 is a waver, and so is 13 once she is exhausted; each makes a charge.
    assert_says(&shell.run("sheet Gothel"), &["12 charges", "exhausted"]);
}
