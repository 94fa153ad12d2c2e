//! SQLite's connections to a file, and copies made through them.
//!
//! A file that may be in use is read only through SQLite, because closing a plain handle on it would drop every lock
//! that this process holds on it.

use std::{io, path::Path, thread, time::Duration};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{
    Connection, ErrorCode, OpenFlags,
    backup::{Backup, StepResult},
};
use tempfile::NamedTempFile;

use crate::{Fault, Result, output::beside};

/// SQLite's own waits grow to a tenth of a second, which is all the time that a tap has.
const PAUSE: Duration = Duration::from_micros(500);
/// About a minute.
const MOST_PAUSES: i32 = 100_000;
/// A megabyte, which a save waits about a millisecond for.
const PAGES_AT_ONCE: i32 = 256;
/// A copy starts again after each save. Past this many steps for each that it needs, it lets saves wait.
const MOST_REPEATS: i32 = 20;

/// `path` must be a full one, since SQLite gives names such as `:memory:` and `file:x` a meaning.
pub(super) fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let mut db = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_handler(Some(|pauses: i32| {
        thread::sleep(PAUSE);
        pauses < MOST_PAUSES
    }))?;
    Ok(db)
}

/// A connection whose saves survive a power cut. It is read-only if the file is.
pub(super) fn connect_to_save(path: &Path) -> Result<Connection> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Without `EXTRA`, a power cut can bring back the journal of a finished save, and so undo it. Without `fullfsync`,
    // macOS leaves a save in the drive's cache. Without spilling, a long import touches the file only as it ends.
    db.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_spill = OFF")?;
    Ok(db)
}

/// Reads the file alone, as it is at this instant. It takes no lock and touches nothing beside the file.
pub(crate) fn peek<T>(path: &Path, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let uri = format!("file:{}?immutable=1", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
    read(&connect(uri.as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?)
}

/// False if the file is damaged, and a fault if it cannot be checked.
pub(crate) fn is_sound(db: &Connection) -> Result<bool> {
    match db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0)) {
        Err(error) if is_damage(&error) => Ok(false),
        verdict => Ok(verdict? == "ok"),
    }
}

pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// The campaign at one moment, on disk in a scratch file to rename to `path`. Saves go on meanwhile.
pub(crate) fn copy(db: &Connection, path: &Path) -> Result<NamedTempFile> {
    let failed = |error: io::Error| Fault::Storage(format!("cannot write {}: {error}", path.display()));
    let scratch = beside(path, 0o600).map_err(failed)?;
    let mut copy = connect(scratch.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // It is synced below, when the campaign is no longer held.
    copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    let copying = Backup::new(db, &mut copy)?;
    for step in 0.. {
        let needed = 1 + copying.progress().pagecount / PAGES_AT_ONCE;
        match copying.step(if step < needed * MOST_REPEATS { PAGES_AT_ONCE } else { -1 })? {
            StepResult::Done => break,
            // A waiting save gets its turn.
            StepResult::More => thread::sleep(PAUSE),
            _ => return Err(Fault::busy()),
        }
    }
    scratch.as_file().sync_all().map_err(failed)?;
    Ok(scratch)
}
