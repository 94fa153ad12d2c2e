//! The two ways to keep a file whole: a rollback journal, and a write-ahead log that is checkpointed when play is quiet.
//!
//! Each save is a tap's worth: a sheet rewritten, and an entry added to the log.

use std::time::{Duration, Instant};

use rusqlite::Connection;

const SAVES: usize = 500;

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[SAVES * percent / 100].as_secs_f64() * 1e3;
    println!("{what:<48} {:>8.2} {:>8.2}", at(50), at(99));
}

/// Until each save is on disk, and until the file alone has it.
fn measure(settings: &str, when_quiet: &str) -> (Vec<Duration>, Vec<Duration>) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let db = Connection::open(folder.path().join("campaign")).unwrap();
    db.execute_batch(&format!("{settings}; PRAGMA fullfsync = ON")).unwrap();
    db.execute_batch("CREATE TABLE record (key PRIMARY KEY, value); CREATE TABLE entry (story)").unwrap();
    let tap =
        "BEGIN; REPLACE INTO record VALUES (1, randomblob(1000)); INSERT INTO entry VALUES (randomblob(2500)); COMMIT";
    let save = |_| {
        let start = Instant::now();
        db.execute_batch(tap).unwrap();
        let saved = start.elapsed();
        db.execute_batch(when_quiet).unwrap();
        (saved, start.elapsed())
    };
    (0..SAVES).map(save).unzip()
}

fn main() {
    println!("{:<48} {:>8} {:>8}", "a save, ms", "median", "p99");
    report("rollback journal", measure("PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA", "").0);
    let (saved, whole) =
        measure("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", "PRAGMA wal_checkpoint(TRUNCATE)");
    report("write-ahead log", saved);
    report("write-ahead log, with its checkpoint", whole);
}
