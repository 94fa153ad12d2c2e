//! Restoring from the Files page.

use spellwright_campaign::{Backups, Restoration};
use spellwright_web::Options;

use crate::{Client, Table};

/// The address of the newest backup's page, and the entry that its button carries.
fn offer(gm: &Client) -> (String, String) {
    let after = |page: &str, start: &str| page.split_once(start).unwrap().1.split_once('"').unwrap().0.to_owned();
    let address = format!("/files/backups/{}", after(&gm.get("/files").text, r#"href="/files/backups/"#));
    let latest = after(&gm.get(&address).ok().text, r#"name="latest" value=""#);
    (address, latest)
}

fn with_play_since_a_backup() -> (Table, Client) {
    let table = Table::new();
    let gm = table.gm();
    assert_eq!(gm.post("/files/backups", &[]).status, 303);
    gm.act(&[("action", "say"), ("f.text", "A mistake")]).ok();
    (table, gm)
}

#[test]
fn a_restore_keeps_the_seats_and_is_done_once() {
    let (table, gm) = with_play_since_a_backup();
    let ann = table.player("Ann", "Gothel");
    let (address, latest) = offer(&gm);
    for _ in 0..2 {
        assert_eq!(gm.post(&address, &[("latest", &latest)]).header("location"), "/files/restored");
    }
    assert!(gm.get(&address).text.contains("is as it was"));
    assert_eq!(gm.get("/files").text.matches("from before a restore").count(), 1);
    assert!(!ann.get("/log").text.contains("A mistake"));
    ann.act(&[("character", &table.id("Gothel")), ("action", "rest")]).ok();
}

#[test]
fn play_since_the_page_was_shown_is_not_replaced() {
    let (table, gm) = with_play_since_a_backup();
    let (address, latest) = offer(&gm);
    gm.act(&[("action", "say"), ("f.text", "More")]).ok();
    assert_eq!(gm.post(&address, &[("latest", &latest)]).status, 409);
    assert_eq!(table.entries(), 3);
}

#[test]
fn backups_are_the_gms_alone_and_a_name_is_no_path() {
    let (table, gm) = with_play_since_a_backup();
    let ann = table.player("Ann", "Gothel");
    let (address, latest) = offer(&gm);
    assert!(!ann.get("/files").text.contains("backups"));
    for reply in [ann.get(&address), ann.post(&address, &[("latest", &latest)]), ann.post("/files/backups", &[])] {
        assert_eq!(reply.status, 403);
    }
    assert_eq!(gm.get("/files/backups/..%2F..%2Fcampaign").status, 404);
}

#[test]
fn whoever_was_removed_stays_out_when_a_lost_file_is_restored_from_before() {
    let table = Table::new();
    let [ann, bo] = [table.player("Ann", "Gothel"), table.player("Bo", "Whispin")];
    let (gm, invite) = (table.gm(), table.invite());
    gm.post("/files/backups", &[]);
    gm.act(&[("action", "say"), ("f.text", "A mistake")]).ok();
    gm.post("/players/1/remove", &[]).ok();

    let Table { server, folder } = table;
    drop(server);
    let path = folder.path().join("campaign");
    std::fs::remove_file(&path).unwrap();
    let backups = Backups::of(&path).list();
    let asked = backups.iter().find(|backup| backup.name().contains("asked")).unwrap();
    Restoration::of(&asked.path).unwrap().as_new_file(&path).unwrap();

    let table = Table::start(folder, Options::default());
    let [ann, bo] = [ann, bo].map(|player| Client { origin: table.stranger().origin, ..player });
    assert_eq!(table.entries(), 1);
    assert_eq!(ann.get("/api/table").status, 401);
    assert_ne!(table.invite(), invite);
    bo.act(&[("character", &table.id("Whispin")), ("action", "rest")]).ok();
}
