//! Backups that nobody asked for, and going back to one in the terminal.

use std::fs;

use crate::{
    folder::{Folder, cast, fails},
    server::{SERVE, Server},
};

#[test]
fn a_command_that_saves_keeps_a_backup_if_one_is_due() {
    let folder = Folder::with_demo().copy();
    folder.run("log");
    assert_eq!(folder.backups().len(), 0);
    (0..2).for_each(|number| drop(folder.run(&cast(number))));
    assert_eq!(folder.backups().len(), 1);

    let kept = folder.path("spellwright-backups/campaign");
    fs::rename(folder.backups()[0]["path"].as_str().unwrap(), kept.join("2020-02-29_20-00-00+0100.spellwright"))
        .unwrap();
    folder.run(&cast(2));
    let listed = folder.run("backups");
    assert!(listed.contains("4 log entries\n  2020-02-29_20-00-00  6 characters and 2 log entries"), "{listed}");
}

#[test]
fn a_restore_needs_consent_and_can_be_taken_back() {
    let folder = Folder::with_demo();
    let early = folder.run("export -");
    folder.run(&cast(0));
    let late = folder.run("export -");
    fails(folder.command("restore latest"), 2, "--replace");
    fails(folder.command("restore 1999"), 2, "no backup");
    assert_eq!(folder.run("export -"), late);

    let said = folder.run("restore latest --replace");
    assert_eq!(folder.run("export -"), early);
    fails(folder.command("restore 2 --replace"), 2, "name one");
    folder.run(&format!("{} --replace", said.split_once("take that back: spellwright ").unwrap().1));
    assert_eq!(folder.run("export -"), late);
    folder.run("undo");
    folder.audit(&[]);
}

#[test]
fn a_running_server_plays_on_from_a_restore() {
    let folder = Folder::with_demo();
    let server = Server::start(folder.command(SERVE));
    server.gm.play(0..3);
    folder.run("restore latest --replace");
    assert_eq!(folder.audit(&server.gm.play(3..4)).len(), 2);
}

#[test]
fn a_damaged_campaign_points_to_its_backups_and_is_kept_when_one_is_restored() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[..100].fill(7), |bytes| bytes[4096..].fill(7), |bytes| bytes.truncate(10_000)];
    for damage in damages {
        let folder = Folder::with_demo();
        let export = folder.run("export -");
        let mut bytes = fs::read(folder.path("campaign")).unwrap();
        damage(&mut bytes);
        fs::write(folder.path("campaign"), &bytes).unwrap();
        let complaint = String::from_utf8(folder.command("list").output().unwrap().stderr).unwrap();
        assert!(complaint.contains("spellwright backups"), "{complaint}");
        folder.run("restore latest");
        assert_eq!(folder.run("export -"), export);
        assert!(fs::read(folder.path("campaign.damaged-1")).unwrap() == bytes);
    }
}

#[test]
fn a_backup_is_never_played_in_and_a_damaged_one_changes_nothing() {
    let folder = Folder::with_demo();
    let backup = folder.backups()[0]["path"].as_str().unwrap().to_owned();
    assert!(folder.run(&format!("list --campaign '{backup}'")).contains("Gothel"));
    fails(folder.command(&format!("{} --campaign '{backup}'", cast(0))), 2, "is a backup");

    folder.run(&cast(0));
    let mut bytes = fs::read(&backup).unwrap();
    bytes[8192..].fill(7);
    fs::write(&backup, bytes).unwrap();
    fails(folder.command("restore latest --replace"), 2, "damaged");
    assert_eq!(folder.audit(&[]).len(), 2);
}

#[test]
fn a_backup_that_cannot_be_made_is_told_of_and_stops_no_play() {
    let folder = Folder::new();
    fs::write(folder.path("spellwright-backups"), "in the way").unwrap();
    fails(folder.command("demo"), 0, "no backup was made");
    assert_eq!(folder.audit(&[]).len(), 1);
}
