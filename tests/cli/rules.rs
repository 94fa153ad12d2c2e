//! The `rules` commands.

use std::fs;

use crate::Shell;

fn source(shell: &Shell, key: &str) -> serde_json::Value {
    shell.json(&format!("rules show {key}"))[0]["source"].clone()
}

#[test]
fn a_saved_rule_changes_play_until_it_is_cleared() {
    let shell = Shell::new();
    shell.run("demo");
    let wavers = || shell.json("cast Gothel --rolled 9,8")["measures"]["wavers"].clone();
    shell.run("rules set wicche.a.success 20");
    assert_eq!((wavers(), source(&shell, "wicche a.success")), (1.into(), "house".into()));
    shell.run("rules clear wicche.a.success");
    assert_eq!((wavers(), source(&shell, "wicche.a.success")), (0.into(), "author".into()));
    assert!(shell.refused("rules clear wicche.a.success").contains("do not set"));
}

#[test]
fn saving_a_file_keeps_the_other_house_rules_unless_told_to_replace_them() {
    let shell = Shell::new();
    shell.run("rules set wicche.a.waver=10");
    shell.run("rules set wicche.a.success 17");
    fs::write(shell.path("ours.toml"), "# Ours.\n[wicche.a]\nsuccess = 18\n[sorcery]\nmax_boosts = 4\n").unwrap();
    let saved = || -> Vec<String> {
        let rules = shell.json("rules show")["house_rules"].as_array().unwrap().clone();
        rules.iter().map(|rule| format!("{}={}", rule["key"], rule["value"]).replace('"', "")).collect()
    };
    shell.run("rules save ours.toml");
    assert_eq!(saved(), ["wicche.a.success=18", "wicche.a.waver=10", "sorcery.max_boosts=4"]);
    shell.run("rules save ours.toml --replace");
    assert_eq!(shell.run("rules print"), fs::read_to_string(shell.path("ours.toml")).unwrap());
    shell.run("rules clear");
    assert!(saved().is_empty());
    shell.run("undo");
    assert_eq!(saved().len(), 2);
}

#[test]
fn a_mistake_is_shown_at_its_line_with_the_key_that_was_meant() {
    let shell = Shell::new();
    fs::write(shell.path("ours.toml"), "[sorcery]\n\nmax_boost = 4\n").unwrap();
    for command in ["check", "save"] {
        let message = shell.refused(&format!("rules {command} ours.toml"));
        assert!(message.contains("ours.toml:3") && message.contains("max_boosts"), "{message}");
    }
}

#[test]
fn the_examples_are_sound_and_can_be_saved_over_other_rules() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/house-rules")).unwrap();
    for file in
        folder.map(|entry| entry.unwrap().path()).filter(|file| file.extension().is_some_and(|kind| kind == "toml"))
    {
        let (shell, file) = (Shell::new(), file.to_string_lossy());
        let file = shlex::try_quote(&file).unwrap();
        shell.run("rules set wicche.rest 'a night'");
        let expected = shell.json(&format!("rules show --rules {file}"));
        shell.run(&format!("rules save {file}"));
        assert_eq!(shell.json("rules show"), expected, "{file}");
    }
}

#[test]
fn the_schema_describes_each_system() {
    let schema: serde_json::Value = serde_json::from_str(&Shell::new().run("rules schema")).unwrap();
    assert_eq!(schema["properties"]["sorcery"]["properties"]["max_boosts"]["type"], "integer");
}
