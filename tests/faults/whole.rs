//! The file alone is the campaign: it is copied, moved and replaced, and the server is ended in every way.

use std::{fs, os::unix::process::ExitStatusExt, thread, time::Duration};

use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
use rusqlite::Connection;
use serde_json::Value;

use crate::{
    folder::{Folder, cast},
    server::{SERVE, Server},
};

fn eventually(holds: impl Fn() -> bool) {
    assert!((0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        holds()
    }));
}

#[test]
fn a_copy_made_while_the_server_runs_has_all_that_was_acknowledged() {
    let folder = Folder::with_demo();
    let server = Server::start(folder.command(SERVE));
    let acknowledged = server.gm.play(0..10);
    assert_eq!(folder.files(), ["campaign"]);
    assert_eq!(folder.copy().audit(&acknowledged).len(), 11);
}

#[test]
fn after_any_ending_the_file_is_whole_and_a_backup_can_take_its_place() {
    for (signal, backups) in [(SIGINT, 2), (SIGTERM, 2), (SIGHUP, 2), (SIGKILL, 1)] {
        let folder = Folder::with_demo();
        let backup = folder.copy();
        let server = Server::start(folder.command(SERVE));
        let acknowledged = server.gm.play(0..5);
        server.signal(signal);
        let status = server.wait();
        assert!(if [SIGINT, SIGTERM].contains(&signal) { status.success() } else { status.signal().is_some() });
        assert_eq!(folder.files(), ["campaign"]);
        assert_eq!(folder.copy().audit(&acknowledged).len(), 6);
        assert_eq!(folder.backups().len(), backups, "{signal}");
        fs::copy(backup.path("campaign"), folder.path("campaign")).unwrap();
        assert_eq!(folder.audit(&[]).len(), 1);
    }
}

#[test]
fn under_nohup_the_server_outlives_its_window() {
    let folder = Folder::with_demo();
    let server = Server::start(folder.under("trap '' HUP", SERVE));
    server.gm.play(0..1);
    server.signal(SIGHUP);
    eventually(|| folder.backups().len() == 2);
    server.gm.play(1..10);
}

/// A campaign of six entries, as a kill leaves it when part of a save has reached the file.
fn killed_amid_a_save(live: &Folder) -> Folder {
    (0..5).for_each(|number| drop(live.run(&cast(number))));
    let db = Connection::open(live.path("campaign")).unwrap();
    let save = "UPDATE entry SET stands = 0; INSERT INTO save SELECT max(id) + 1, 7, 0 FROM save";
    db.execute_batch(&format!("BEGIN; {save}")).and_then(|()| db.cache_flush()).unwrap();
    let left = live.copy();
    fs::copy(live.path("campaign-journal"), left.path("campaign-journal")).unwrap();
    left
}

#[test]
fn the_journal_of_a_killed_save_mends_its_own_file() {
    let folder = killed_amid_a_save(&Folder::with_demo());
    assert_eq!(folder.audit(&[]).len(), 6);
    assert_eq!(folder.files(), ["campaign"]);
}

#[test]
fn the_journal_of_a_killed_save_does_not_harm_a_backup() {
    let live = Folder::with_demo();
    let older = live.copy();
    let folder = killed_amid_a_save(&live);
    let journal = fs::read(folder.path("campaign-journal")).unwrap();
    for backup in [older, Folder::with_demo()] {
        fs::write(folder.path("campaign-journal"), &journal).unwrap();
        fs::copy(backup.path("campaign"), folder.path("campaign")).unwrap();
        assert_eq!(folder.run("export -"), backup.run("export -"));
        assert_eq!(folder.audit(&[]).len(), 1);
    }
}

#[track_caller]
fn refuses(server: &Server, why: &str) {
    for (status, reply) in [server.gm.cast(99).unwrap(), server.gm.send("GET /changes", &Value::Null).unwrap()] {
        assert!(status == 507 && reply.to_string().contains(why), "{status} {reply}");
    }
}

#[test]
fn a_server_whose_file_has_been_moved_saves_nothing_until_it_is_back() {
    let folder = Folder::with_demo();
    let server = Server::start(folder.command(SERVE));
    let mut acknowledged = server.gm.play(0..2);
    fs::rename(folder.path("campaign"), folder.path("elsewhere")).unwrap();
    refuses(&server, "moved");
    fs::rename(folder.path("elsewhere"), folder.path("campaign")).unwrap();
    acknowledged.extend(server.gm.play(2..4));
    assert_eq!(folder.audit(&acknowledged).len(), 5);
}

#[test]
fn a_file_that_is_deleted_under_the_server_is_rescued_to_the_last_tap() {
    let folder = Folder::with_demo();
    let server = Server::start(folder.command(SERVE));
    let acknowledged = server.gm.play(0..3);
    fs::remove_file(folder.path("campaign")).unwrap();
    refuses(&server, "deleted");
    eventually(|| folder.backups()[0]["occasion"] == "rescue");
    drop(server);
    folder.run("restore latest");
    assert_eq!(folder.audit(&acknowledged).len(), 4);
}

#[test]
fn a_server_whose_file_has_been_swapped_leaves_the_new_one_alone() {
    let swaps: [fn(&Folder, &Folder); 2] = [
        |from, to| fs::copy(from.path("campaign"), to.path("campaign")).map(drop).unwrap(),
        |from, to| fs::rename(from.path("campaign"), to.path("campaign")).unwrap(),
    ];
    for swap in swaps {
        let folder = Folder::with_demo();
        let server = Server::start(folder.command(SERVE));
        // Played as far as the server's, so that it has the same size and count of changes.
        let other = folder.copy();
        other.run(&cast(2));
        server.gm.play(0..1);
        let bytes = fs::read(other.path("campaign")).unwrap();
        swap(&other, &folder);
        refuses(&server, "replaced");
        server.signal(SIGTERM);
        server.wait();
        assert!(fs::read(folder.path("campaign")).unwrap() == bytes);
    }
}
