//! Files as users have them. Every later version must pass this; add fixtures, and never remake these.

use std::{fs, path::Path};

use serde_json::Value;

use crate::folder::Folder;

fn holding(fixture: &str, name: &str) -> Folder {
    let (folder, fixtures) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    fs::write(folder.path(name), fs::read(fixtures.join(fixture)).unwrap()).unwrap();
    folder
}

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("{line} --json"))).unwrap()
}

fn has_the_house_rules(folder: &Folder) {
    for (line, expected) in [("export - --list spells", "Ember"), ("export - --table Omens", "A crow")] {
        assert!(folder.run(line).contains(expected), "{line}");
    }
    let made = folder.run("new masteries Second --class Wrecker") + &folder.run("sheet Second");
    assert!(made.contains("Tide"), "{made}");
    folder.run("undo");
}

fn plays_on(folder: &Folder) {
    let party = json(folder, "list");
    let names: Vec<&Value> = party["characters"].as_array().unwrap().iter().map(|one| &one["name"]).collect();
    assert_eq!(names, ["Gothel", "Ysolde", "Corwen", "Marisol", "Tobit", "Whispin", "Maren", "Stranger"]);
    assert_eq!(party["characters"][7]["hidden"], true);
    for (name, held) in [("Gothel", "Moth dust"), ("Tobit", "Soaked"), ("Corwen", "Owes Zoë 3 crowns.")] {
        assert!(json(folder, &format!("sheet {name}")).to_string().contains(held), "{name}");
    }
    let log = folder.audit(&[]);
    assert_eq!((log.len(), &log[9]["undone"], &log[10]["is_undo"]), (15, &true.into(), &true.into()));
    assert!(folder.run("log").contains("ferryman") && !folder.run("log --players").contains("ferryman"));
    has_the_house_rules(folder);

    // Each is part way: after 9 + 8, a 6 on the Tide table, 2 successes of 5, and 5 successes of 9.
    for (rest, expected) in [
        ("Gothel --rolled 1,1", [("successes", 1), ("failures", 1)]),
        ("Maren --choose take-1", [("worked", 1), ("disasters", 0)]),
        ("Marisol --rolled 3s", [("complete", 1), ("checks", 2)]),
        ("Whispin --rolled 4", [("cast", 1), ("burn", 3)]),
    ] {
        let end = json(folder, &format!("resume {rest} --auto"));
        assert!(end["open"] == false && expected.iter().all(|(name, value)| end["measures"][name] == *value), "{end}");
    }

    // The four casts, and the nine entries before them that still stand.
    (0..13).for_each(|_| drop(folder.run("undo")));
    assert_eq!(json(folder, "list")["characters"], Value::Array(Vec::new()));
    folder.audit(&[]);
}

#[test]
fn a_campaign_of_format_1() {
    plays_on(&holding("format-1/campaign.spellwright", "campaign"));
}

#[test]
fn an_export_of_format_1() {
    let folder = holding("format-1/export.json", "export.json");
    folder.run("import export.json");
    plays_on(&folder);
}

#[test]
fn house_rules_of_format_1() {
    let folder = holding("format-1/house-rules.toml", "ours.toml");
    // Tide works on 3 to 6 of a d6.
    let odds = json(&folder, "odds masteries cast --mastery tide --rules ours.toml");
    assert!((odds["rows"][0]["measures"]["worked"]["mean"].as_f64().unwrap() - 4.0 / 6.0).abs() < 1e-9);
    folder.run("rules save ours.toml");
    has_the_house_rules(&folder);
}
