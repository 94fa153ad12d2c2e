//! What a killed program leaves beside a campaign: the journal of a save, or format 1's write-ahead log.
//!
//! SQLite pours either into whatever file then has the campaign's name, even a backup that was put in its place. So it
//! is tried on a copy first, and set aside if it is another file's.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, OptionalExtension, ffi::SQLITE_READONLY_ROLLBACK};
use tempfile::TempDir;

use super::{
    anchor::Save,
    connection::{connect, is_sound, peek},
    format, numbered, with_ending,
};
use crate::{Fault, Result};

const JOURNAL: &str = "-journal";
const WAL: &str = "-wal";
pub(crate) const ENDINGS: [&str; 2] = [JOURNAL, WAL];

fn is_there(path: &Path, ending: &str) -> bool {
    with_ending(path, ending).metadata().is_ok_and(|file| file.len() > 0)
}

pub(crate) fn any(path: &Path) -> bool {
    ENDINGS.iter().any(|ending| is_there(path, ending))
}

/// Those that SQLite would use. The journal of a save that is still going on is not one.
pub(super) fn waiting(path: &Path) -> Vec<&'static str> {
    let is_abandoned = || {
        let read =
            connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(|db| db.execute_batch("PRAGMA user_version"));
        read.is_err_and(|error| error.sqlite_error().is_some_and(|it| it.extended_code == SQLITE_READONLY_ROLLBACK))
    };
    // Asking about the journal would also read the log.
    if is_there(path, WAL) {
        ENDINGS.into_iter().filter(|ending| is_there(path, ending)).collect()
    } else {
        Vec::from_iter((is_there(path, JOURNAL) && is_abandoned()).then_some(JOURNAL))
    }
}

/// A copy of a file, and of some of what is beside it, in a folder of its own.
pub(super) struct PrivateCopy {
    pub(super) path: PathBuf,
    _folder: TempDir,
}

impl PrivateCopy {
    pub(super) fn of(original: &Path, leftovers: &[&str]) -> Result<PrivateCopy> {
        let copy = || {
            let folder = TempDir::with_prefix("spellwright-")?;
            let path = std::path::absolute(folder.path().join("campaign"))?;
            for ending in [""].iter().chain(leftovers) {
                let mut from = match File::open(with_ending(original, ending)) {
                    // Another program has dealt with it.
                    Err(error) if error.kind() == ErrorKind::NotFound && !ending.is_empty() => continue,
                    opened => opened?,
                };
                let mut to = tempfile::NamedTempFile::new_in(&folder)?;
                io::copy(&mut from, &mut to)?;
                to.persist(with_ending(&path, ending))?;
            }
            Ok(PrivateCopy { path, _folder: folder })
        };
        copy().map_err(|error: io::Error| {
            Fault::Storage(format!("cannot make a working copy of {}: {error}", original.display()))
        })
    }
}

/// Renames whatever beside the file is not its own. Nothing is deleted, since its own file may turn up.
pub(super) fn set_strays_aside(path: &Path) -> Result<()> {
    for ending in waiting(path) {
        let leftover = with_ending(path, ending);
        let stamp = || leftover.metadata().and_then(|file| file.modified()).ok();
        let judged = stamp();
        // Another program may have dealt with it meanwhile, and begun a save of its own.
        if !belongs(path, ending)? && stamp() == judged {
            match fs::rename(&leftover, numbered(path, "stray", ending)) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(Fault::Storage(format!("cannot set {} aside: {error}", leftover.display())));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn belongs(path: &Path, ending: &str) -> Result<bool> {
    let trial = PrivateCopy::of(path, &[ending])?;
    // A file that was left half written needs it, and another program's is not ours to judge.
    let Ok(Some(alone)) = peek(&trial.path, Alone::read) else { return Ok(true) };
    if ending == WAL && !has_write_ahead_log(&trial.path) {
        return Ok(false);
    }
    let together = connect(&trial.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if !is_sound(&together)? {
        return Ok(false);
    }
    Ok(match (ending, alone.last_entry) {
        (WAL, None) => true,
        // Only an import takes an entry out of the log, and it leaves what it replaced.
        (WAL, Some((id, story))) => {
            let kept = together.query_row("SELECT story = ?2 FROM entry WHERE id = ?1", (id, story), |row| row.get(0));
            let follows_on = kept.unwrap_or(false) || with_ending(path, ".replaced-1.json").exists();
            follows_on && agrees_with_its_log(&together)?
        }
        // A journal leads back to the save before the one that was cut short.
        _ => match Save::last(&together) {
            Ok(save) => alone.last_saves.contains(&save),
            // That was the migration which makes the first save.
            Err(_) => alone.last_saves.len() <= 1,
        },
    })
}

/// What SQLite's own check misses when a file is given some of a later one's pages.
fn agrees_with_its_log(db: &Connection) -> Result<bool> {
    let agrees = "SELECT (SELECT coalesce(max(version), 0) FROM record) <= (SELECT coalesce(max(id), 0) FROM entry)
        AND (SELECT count(*) FROM entry INDEXED BY entry_by_seat WHERE stands)
            = (SELECT count(*) FROM entry NOT INDEXED WHERE stands)";
    Ok(db.query_row(agrees, [], |row| row.get(0))?)
}

/// As byte 18 of SQLite's header says.
fn has_write_ahead_log(copy: &Path) -> bool {
    let mut header = [0; 19];
    File::open(copy).and_then(|mut file| io::Read::read_exact(&mut file, &mut header)).is_ok() && header[18] == 2
}

/// What a file says without what is beside it.
struct Alone {
    last_entry: Option<(i64, String)>,
    last_saves: Vec<Save>,
}

impl Alone {
    /// `None` if it is not sound.
    fn read(db: &Connection) -> Result<Option<Alone>> {
        let format = format::of(db)?;
        if !is_sound(db)? {
            return Ok(None);
        }
        let mut alone = Alone { last_entry: None, last_saves: Vec::new() };
        if format >= 1 {
            let last = db.query_row("SELECT id, story FROM entry ORDER BY id DESC LIMIT 1", [], |row| row.try_into());
            alone.last_entry = last.optional()?;
        }
        if format >= 2 {
            alone.last_saves = Save::latest(db, 2)?;
        }
        Ok(Some(alone))
    }
}
