//! The lab commands.

use std::{fs, io::Read, process::Stdio};

use serde_json::json;

use crate::Shell;

#[test]
fn json_has_a_row_for_each_combination_and_makes_no_campaign() {
    let shell = Shell::new();
    for range in ["--situational -1..1", "--situational=-1..1", "--situational -1,0,1"] {
        let rows = shell.json(&format!("odds wicche cast --option a {range}"))["rows"].clone();
        assert_eq!(rows[0]["given"], json!({"option": "a", "situational": -1}));
        // 2d10 shows 17 or more 10 times in 100, 16 or more 15 times, and 15 or more 21 times.
        for (row, chance) in rows.as_array().unwrap().iter().zip([0.10, 0.15, 0.21]) {
            let successes = &row["measures"]["successes"];
            assert!((successes["mean"].as_f64().unwrap() - chance).abs() < 1e-12);
            assert!((successes["distribution"]["1"].as_f64().unwrap() - chance).abs() < 1e-12);
        }
    }
    assert!(!shell.path("campaign").exists());
}

#[test]
fn house_rules_come_from_a_file_and_from_set() {
    let shell = Shell::new();
    fs::write(shell.path("ours.toml"), "[ubiquity.casting]\nfirst_burn = 5\n").unwrap();
    let ask =
        |flags: &str| shell.json(&format!("odds ubiquity cast --skill 1 --total 1 --means {flags}"))["rows"].clone();
    assert_eq!(ask("--rules ours.toml")[0]["measures"]["burn"], json!({"mean": 5.0}));
    let rows = ask("--rules ours.toml --set ubiquity.casting.first_burn=2..3");
    assert_eq!(rows[1]["given"]["ubiquity.casting.first_burn"], 3);
    assert_eq!(rows[1]["measures"]["burn"]["mean"], 3.0);
}

#[test]
fn best_play_reports_its_goal() {
    let row = &Shell::new().json("odds wicche cast --rolls 3 --maximize -failures")["rows"][0];
    assert!((row["goal"].as_f64().unwrap() + 0.55).abs() < 1e-12);
}

#[test]
fn a_simulation_can_be_repeated_from_the_seed_that_it_reports() {
    let (shell, line) = (Shell::new(), "odds wicche cast --rolls 5 --simulate 500");
    let first = shell.json(line);
    let seed = first["simulated"]["seed"].as_u64().unwrap();
    assert_eq!(shell.json(&format!("{line} --seed {seed}")), first);
    assert_ne!(shell.json(&format!("{line} --seed {}", seed + 1))["rows"], first["rows"]);
}

#[test]
fn people_get_a_chart_or_a_table_with_no_colour_in_a_pipe() {
    let shell = Shell::new();
    let one = shell.run("odds wicche cast");
    assert!(one.contains(" 1  15.0%  ██████") && one.contains("Exact. Plain play") && !one.contains('\x1b'), "{one}");
    let sweep = shell.run("odds sorcery check --pool yp,yypp");
    assert!(sweep.lines().any(|line| line.starts_with(" yp ") && line.contains("45.8%")), "{sweep}");
}

#[test]
fn each_question_has_its_own_help() {
    let help = Shell::new().run("odds sorcery ritual --help");
    for part in ["--magic-rating <N>", "--assistants", "Plain play", "complete"] {
        assert!(help.contains(part), "{help}");
    }
}

#[test]
fn answers_are_saved_by_the_ending_of_the_file_name() {
    let shell = Shell::new();
    for (name, start) in [("a.svg", "<svg xmlns"), ("a.CSV", "Level,Successes"), ("a.md", "## Wicche")] {
        shell.run(&format!("odds wicche cast --level 0..4 --output {name}"));
        assert!(fs::read_to_string(shell.path(name)).unwrap().starts_with(start));
    }
    assert!(shell.run("odds wicche cast --level 0..4 --format markdown").contains("| 4 | 0.45 |"));
    shell.run("report wicche --output wicche.html");
    assert!(fs::read_to_string(shell.path("wicche.html")).unwrap().contains("<svg"));
}

#[test]
fn bad_input_exits_2_with_the_cause_and_prints_no_rows() {
    let shell = Shell::new();
    let cases = [
        ("odds ubiquity cast --skill 9999999 --total 9", "0 to 200"),
        ("odds ubiquity cast --skill 10", "`total` is missing"),
        ("odds ubiquity cast --skil 10", "--skill"),
        ("odds ubiquty cast", "ubiquity"),
        ("odds ubiquity cast --skill 1..200 --total 1..1000", "100,000 rows"),
        ("odds wicche cast --maximize mad", "did you mean `made`"),
        ("odds wicche cast --set wicche.fatigue_clok=3", "fatigue_clock"),
        ("odds wicche cast --rules missing.toml", "cannot read missing.toml"),
        ("--set sorcery.max_boosts=1 odds wicche cast --set wicche.fatigue_clock=3", "before and after"),
        ("odds wicche career --chance 'casts < 2.5'", "a whole number"),
        ("odds wicche cast --simulate 0", "1 to"),
        ("odds wicche cast --output odds.png", ".svg, .csv or .md"),
        ("compare wicche cast", "--against"),
        ("find wicche cast --for level --measure made", "--at-least"),
        ("report wiche", "did you mean `wicche`"),
        ("playtest", "no campaign"),
    ];
    for (line, why) in cases {
        let message = shell.refused(line);
        assert!(message.contains(why), "`{line}`: {message}");
    }
    assert!(shell.command("odds wicche cast --level 0..99 --json").output().unwrap().stdout.is_empty());
}

#[test]
fn a_reader_may_stop_early() {
    let shell = Shell::new();
    let mut command = shell.command("odds ubiquity cast --skill 1..4 --total 1..4 --stun 0..99 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn compare_and_find_answer_in_a_sentence() {
    let shell = Shell::new();
    let compared = shell.run("compare ubiquity cast --skill 1 --total 1 --against-set ubiquity.casting.first_burn=2");
    assert!(compared.contains("rises from 1.00 to 2.00") && compared.contains("▲ 1.00"), "{compared}");
    let found =
        shell.run("find ubiquity cast --skill 8 --for total --chance 'rounds at most 2, and cast' --at-least 70%");
    assert!(found.contains("with Spell Total 1 to 7."), "{found}");
}

#[test]
fn the_worked_question_in_the_manual_is_what_the_commands_print() {
    trycmd::TestCases::new().case("docs/lab.md");
}

#[test]
fn a_playtest_counts_what_stands_in_the_log() {
    let shell = Shell::new();
    shell.run("demo");
    shell.run("cast Gothel WST --auto --rolled 1,1");
    shell.run("cast Gothel WST --auto --rolled 9,8");
    shell.run("undo");
    let successes = &shell.json("playtest")[0]["table"]["rows"][0];
    // At level 2 a success needs 14 on 2d10, which is 28 in 100.
    assert_eq!((&successes[0], &successes[1]), (&json!("Successes"), &json!("0")));
    assert!((successes[2].as_f64().unwrap() - 0.28).abs() < 1e-12);
}

#[test]
fn the_campaigns_house_rules_apply_only_when_asked_for() {
    let shell = Shell::new();
    shell.run("rules set ubiquity.casting.first_burn 4");
    let line = "odds ubiquity cast --skill 1 --total 1";
    assert!(shell.run(line).contains(" 1 Burn"));
    assert!(shell.run(&format!("{line} --campaign-rules")).contains(" 4 Burn"));
}

#[test]
fn a_report_names_its_house_rules_and_its_hint_keeps_them() {
    let said = Shell::new().run("report wicche --set wicche.a.success=14");
    assert!(said.starts_with("House rules in force\n  wicche.a.success = 14\n"), "{said}");
    assert!(said.lines().last().unwrap().contains("wicche.a.success=14"), "{said}");
}

#[test]
fn an_answer_of_zeros_gives_them_and_a_lone_chance_is_not_charted() {
    let shell = Shell::new();
    assert!(!shell.run("odds wicche cast --level 2 --means").contains("each outcome"));
    assert!(shell.run("odds wicche cast --level 2 --means --measure exhausted").contains("each outcome"));
    for question in ["sorcery check --pool 2w", "wicche career --level 4"] {
        assert!(shell.run(&format!("odds {question}")).contains("On average: 0"));
    }
}

#[test]
fn a_choice_that_only_the_campaign_has_points_to_its_rules() {
    let (shell, line) = (Shell::new(), "odds masteries cast --mastery dream");
    assert!(!shell.refused(line).contains("--campaign-rules") && !shell.path("campaign").exists());
    fs::write(shell.path("dream.toml"), include_str!("../../house-rules/masteries-dream.toml")).unwrap();
    shell.run("rules save dream.toml");
    assert!(shell.refused(line).contains("--campaign-rules"));
    assert!(!shell.refused("odds masteries cast --mastery drem --campaign-rules").contains("--campaign-rules"));
}
