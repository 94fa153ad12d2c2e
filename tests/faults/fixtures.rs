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
fn a_campaign_of_format_1_is_kept_as_it_was_and_can_be_restored_from() {
    let folder = holding("format-1/campaign.spellwright", "campaign");
    folder.run("undo");
    assert_eq!(folder.files(), ["campaign", "campaign.format-1.backup"]);
    let kept = fs::read(folder.path("campaign.format-1.backup")).unwrap();
    folder.run("restore campaign.format-1.backup --replace");
    assert_eq!(fs::read(folder.path("campaign.format-1.backup")).unwrap(), kept);
    plays_on(&folder);
}

/// Format 1 as a killed server left it: `checkpointed` has reached the file, and `waiting` is in the log beside it.
fn left_by_format_1(checkpointed: &str, waiting: &str) -> Folder {
    let live = holding("format-1/campaign.spellwright", "campaign");
    let db = rusqlite::Connection::open(live.path("campaign")).unwrap();
    db.execute_batch(&format!("PRAGMA journal_mode = WAL; {checkpointed}; PRAGMA wal_checkpoint(TRUNCATE); {waiting}"))
        .unwrap();
    let left = live.copy();
    fs::copy(live.path("campaign-wal"), left.path("campaign-wal")).unwrap();
    left
}

const ONE_MORE_ENTRY: &str = "INSERT INTO entry (id, seat, public, stands, story, changes)
    SELECT id + 1, 0, 1, 1, json_set(story, '$.id', id + 1), '[]' FROM entry ORDER BY id DESC LIMIT 1";

#[test]
fn what_format_1_left_in_its_write_ahead_log_is_taken_in() {
    let folder = left_by_format_1("", ONE_MORE_ENTRY);
    assert_eq!(folder.audit(&[]).len(), 16);
    assert_eq!(folder.copy().audit(&[]).len(), 16);
}

#[test]
fn the_write_ahead_log_of_format_1_does_not_harm_a_backup() {
    let older = holding("format-1/campaign.spellwright", "campaign");
    for (backup, entries) in [(older, 15), (Folder::with_demo(), 1)] {
        let folder = left_by_format_1(&[ONE_MORE_ENTRY; 50].join(";"), ONE_MORE_ENTRY);
        fs::copy(backup.path("campaign"), folder.path("campaign")).unwrap();
        assert_eq!(folder.audit(&[]).len(), entries);
        assert!(folder.path("campaign.stray-1-wal").exists());
    }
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
