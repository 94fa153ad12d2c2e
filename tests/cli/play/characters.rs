//! Making and keeping characters, and their names.

use super::{assert_says, demo, entries};
use crate::Shell;

#[test]
fn a_character_is_made_edited_rested_renamed_and_retired() {
    let shell = Shell::new();
    shell.run("new wicche Ansa --sphere pyre --fiat warding --path circle --level 1");
    shell.run("edit ansa --fatigue 3");
    assert_says(&shell.run("sheet Ansa"), &["●●●○ 3 of 4", "Pyre-Warding-Circle", "level 1"]);
    shell.run("rest Ansa --short");
    assert_says(&shell.run("list"), &["Fatigue: 3 of 4"]);
    shell.run("rest Ansa");
    shell.run("rename Ansa Brede");
    shell.run("retire Brede");
    assert_says(&shell.run("list"), &["Brede", "retired", "Fatigue: 0 of 4"]);
}

#[test]
fn removing_the_samples_keeps_everyone_else() {
    let shell = demo();
    shell.run("new common Ansa");
    assert_says(&shell.refused("demo"), &["already has characters"]);
    shell.run("demo --remove");
    let characters = shell.json("list")["characters"].as_array().unwrap().clone();
    assert_eq!(characters.iter().map(|character| &character["name"]).collect::<Vec<_>>(), ["Ansa"]);
}

#[test]
fn names_are_kept_as_typed_and_found_however_they_are_typed() {
    let shell = Shell::new();
    for (name, typed) in [("Gothel’s Ward", "gothel's ward"), (r#"Mara "Ash" Vale: II"#, r#"MARA "ASH" VALE: II"#)] {
        let quote = |name| shlex::try_quote(name).unwrap();
        shell.run(&format!("new common {}", quote(name)));
        assert_eq!(shell.json(&format!("sheet {}", quote(typed)))["name"], name);
    }
    assert_says(&shell.refused("sheet 'Gothel Wart'"), &["did you mean `Gothel’s Ward`"]);
    assert_says(&shell.refused("new common 'GOTHELS WARD'"), &["already"]);
}

#[test]
fn the_clock_ends_an_effect() {
    let shell = demo();
    shell.run("do Gothel add-effect --name Haste --lasts rounds --how-many 3");
    shell.run("clock round 2");
    assert_says(&shell.run("sheet Gothel"), &["Haste", "for 1 round"]);
    assert_says(&shell.run("clock round"), &["Haste ends"]);
}

#[test]
fn a_sheets_json_does_not_depend_on_its_place_in_a_campaign() {
    let sheets = [0, 2].map(|earlier| {
        let shell = Shell::new();
        (0..earlier).for_each(|number| _ = shell.run(&format!("new common Extra{number}")));
        shell.run("new wicche Ansa --study Pyre-Warding-Ritual");
        shell.run("do Ansa add-effect --name Ward --lasts rest");
        shell.run("cast Ansa --lasts rest --step");
        shell.json("sheet Ansa")
    });
    assert_eq!(sheets[0], sheets[1]);
    assert_says(&sheets[0].to_string(), &["until its caster rests", "measures"]);
}

#[test]
fn the_log_pages_by_character_and_keeps_secrets_from_players() {
    let shell = demo();
    for line in ["roll d6 --as Gothel", "roll d8 --secret", "roll d10 --as Gothel", "roll d12", "undo Gothel"] {
        shell.run(line);
    }
    let ids = |line: &str| -> Vec<i64> {
        shell.json(line).as_array().unwrap().iter().map(|entry| entry["id"].as_i64().unwrap()).collect()
    };
    assert_eq!(ids("log --limit 2 --before 5"), [3, 4]);
    assert_eq!(ids("log gothel"), [2, 4, 6]);
    assert_eq!(ids("log --players --before 5"), [1, 2, 4]);
    assert!(ids("log --before 1").is_empty());
    assert_eq!(entries(&shell)[3]["undone"], true);
    assert_says(&shell.run("log -n 4"), &["[secret] Rolling d8", "[undone] Gothel rolls d10", "log --before 3"]);
}

/// A field named like a fixed flag could never be answered.
#[test]
fn every_field_of_every_action_can_be_given_as_a_flag() {
    let shell = demo();
    let names = shell.json("list")["characters"].as_array().unwrap().clone();
    for command in names.iter().map(|character| format!("do {}", character["name"])).chain(["table".into()]) {
        let help = shell.run(&format!("help {}", command.split(' ').next().unwrap()));
        let fixed: Vec<&str> = help.split_whitespace().filter_map(|word| word.strip_prefix("--")).collect();
        assert!(fixed.contains(&"waive"));
        for form in shell.json(&command).as_array().unwrap() {
            for field in form["fields"].as_array().unwrap() {
                let flag = field["name"].as_str().unwrap().replace('_', "-");
                assert!(!fixed.contains(&flag.as_str()), "`{command} {}` has a field `{flag}`", form["id"]);
            }
        }
    }
}

#[test]
fn a_sheet_lists_entries_that_have_only_a_name() {
    let shell = Shell::new();
    shell.run("demo");
    shell.run("cast Ysolde Fog --mastery Primordial --rolled 1 --auto");
    assert_says(&shell.run("sheet Ysolde"), &["Barred spells\n  Fog\n"]);
}
