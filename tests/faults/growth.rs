//! The file and its export grow with what was changed, however much lies beside it.

use std::fs;

use serde_json::json;

use crate::{
    folder::Folder,
    server::{SERVE, Server, entry},
};

fn sizes(folder: &Folder) -> [u64; 2] {
    [folder.path("campaign").metadata().unwrap().len(), folder.run("export -").len() as u64]
}

#[track_caller]
fn has_grown_by_less(folder: &Folder, before: [u64; 2], most: u64) {
    let after = sizes(folder);
    println!("growth: {before:?} to {after:?} bytes");
    assert!(after.iter().zip(before).all(|(after, before)| after - before < most), "{before:?} to {after:?}");
}

#[test]
fn adding_to_a_long_list_logs_only_what_was_added() {
    let folder = Folder::with_demo();
    let before = sizes(&folder);
    let server = Server::start(folder.command(SERVE));
    for number in 0..400 {
        let what = json!({ "type": "act", "action": "add-item", "input": { "name": format!("Trinket {number}") } });
        entry(server.gm.send("POST /api/deeds", &json!({ "deed": { "character": 1, "move": what } })).unwrap());
    }
    has_grown_by_less(&folder, before, 400 * 1000);
    folder.audit(&[]);
}

#[test]
fn a_small_house_rule_beside_many_spells_takes_little_room_and_can_be_undone() {
    let folder = Folder::with_demo();
    let spells: String = (0..500).map(|number| format!("Spell {number},5,2L\n")).collect();
    fs::write(folder.path("spells.csv"), format!("Spell,Total,Damage\n{spells}")).unwrap();
    folder.run("import spells.csv");
    folder.run("rules set wicche.practice_circle 20");
    let rules = folder.run("rules print");
    let before = sizes(&folder);
    (2..8).for_each(|size| drop(folder.run(&format!("rules set wicche.practice_circle {size}"))));
    has_grown_by_less(&folder, before, rules.len() as u64 / 2);

    let copy = Folder::new();
    fs::write(copy.path("all.json"), folder.run("export -")).unwrap();
    copy.run("import all.json");
    for folder in [folder, copy] {
        (2..8).for_each(|_| drop(folder.run("undo")));
        assert_eq!(folder.run("rules print"), rules);
    }
}
