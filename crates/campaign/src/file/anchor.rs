//! Which file a campaign is in, and noticing when that file has gone or been swapped.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::SystemTime,
};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::{
    connection::{connect, connect_to_save, is_damage, peek},
    format::{self, FORMAT, STEPS},
    leftovers::{self, PrivateCopy},
};
use crate::{Backups, Fault, Result, locked, output::beside};

/// One transaction, as the file remembers it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Save {
    pub(super) id: i64,
    pub(super) mark: i64,
    /// Changes when the whole story is replaced, after which entries' numbers mean other things.
    pub(crate) era: i64,
}

impl Save {
    pub(super) fn latest(db: &Connection, count: u32) -> rusqlite::Result<Vec<Save>> {
        let mut select = db.prepare_cached("SELECT id, mark, era FROM save ORDER BY id DESC LIMIT ?1")?;
        select.query_map([count], |row| Ok(Save { id: row.get(0)?, mark: row.get(1)?, era: row.get(2)? }))?.collect()
    }

    pub(crate) fn last(db: &Connection) -> rusqlite::Result<Save> {
        Save::latest(db, 1)?.pop().ok_or(rusqlite::Error::QueryReturnedNoRows)
    }

    pub(crate) fn is_in(self, db: &Connection) -> rusqlite::Result<bool> {
        db.prepare_cached("SELECT 1 FROM save WHERE id = ?1 AND mark = ?2")?.exists([self.id, self.mark])
    }
}

/// Shared by a program's connections, so that what one has seen, all have.
pub(crate) struct Anchor {
    /// With any links followed.
    pub(crate) path: PathBuf,
    /// As it was given, since a link can be pointed elsewhere.
    named: PathBuf,
    identity: Identity,
    /// What is read in place of a file that needs upgrading or mending, and may not be written.
    stand_in: Option<PrivateCopy>,
    seen: Mutex<Save>,
    is_overwritten: AtomicBool,
}

#[derive(PartialEq)]
struct Identity {
    /// Device and inode. Windows has no need of them, as it lets nobody move or delete an open campaign.
    node: (u64, u64),
    modified: Option<SystemTime>,
}

impl Identity {
    fn of(path: &Path) -> io::Result<Identity> {
        let file = fs::metadata(path)?;
        #[cfg(unix)]
        let node = (std::os::unix::fs::MetadataExt::dev(&file), std::os::unix::fs::MetadataExt::ino(&file));
        #[cfg(not(unix))]
        let node = (0, 0);
        Ok(Identity { node, modified: file.modified().ok() })
    }
}

fn is_writable(path: &Path) -> Result<bool> {
    Ok(!connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?.is_readonly(MAIN_DB)? && beside(path, 0o600).is_ok())
}

impl Anchor {
    /// Opens a file to play in, mending and upgrading it if need be.
    pub(super) fn open(named: &Path) -> Result<(Anchor, Connection)> {
        Anchor::open_by(named, |path| {
            let is_ready = || leftovers::waiting(path).is_empty() && matches!(peek(path, format::of), Ok(FORMAT));
            Ok(!Backups::hold(path) && (is_ready() || is_writable(path)?))
        })
    }

    /// Opens a file to read, leaving it just as it is.
    pub(crate) fn open_untouched(named: &Path) -> Result<(Anchor, Connection)> {
        Anchor::open_by(named, |_| Ok(false))
    }

    fn open_by(named: &Path, in_place: impl Fn(&Path) -> Result<bool>) -> Result<(Anchor, Connection)> {
        let failed = |error: io::Error| Fault::Storage(format!("cannot open {}: {error}", named.display()));
        let path = fs::canonicalize(named).map_err(failed)?;
        let identity = Identity::of(&path).map_err(failed)?;
        let stand_in = if in_place(&path)? { None } else { Some(PrivateCopy::of(&path, &leftovers::waiting(&path))?) };
        let used = stand_in.as_ref().map_or(&path, |copy| &copy.path);
        leftovers::set_strays_aside(used)?;
        let db = format::upgrade(used, STEPS)?;
        db.pragma_update(None, "query_only", stand_in.is_some())?;
        let anchor = Anchor {
            path,
            named: std::path::absolute(named).map_err(failed)?,
            identity,
            stand_in,
            seen: Save::last(&db)?.into(),
            is_overwritten: false.into(),
        };
        Ok((anchor, db))
    }

    pub(super) fn connect(&self) -> Result<Connection> {
        self.check_place()?;
        match &self.stand_in {
            Some(copy) => Ok(connect(&copy.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?),
            None => connect_to_save(&self.path),
        }
    }

    /// Asked before SQLite is, which would take another file's journal for this one's.
    pub(crate) fn check_place(&self) -> Result<()> {
        if self.is_overwritten.load(Relaxed) {
            return Err(swapped());
        }
        for path in [&self.named, &self.path] {
            let now = Identity::of(path).map_err(|_| gone())?;
            // A stand-in cannot follow what is written to its file.
            if now.node != self.identity.node || (self.stand_in.is_some() && now != self.identity) {
                return Err(swapped());
            }
        }
        Ok(())
    }

    /// Begins a transaction, unless the file lacks a save that has been seen in it.
    ///
    /// That is so of any other campaign, and of any older copy of this one. Once it is so, the file is left alone for good.
    pub(crate) fn begin<T>(&self, db: &Connection, begin: impl FnOnce() -> rusqlite::Result<T>) -> Result<T> {
        // SQLite trusts its cache while the file's size and count of changes are the same, as another file's can be.
        db.release_memory()?;
        let seen = *locked(&self.seen);
        let checked = begin().and_then(|transaction| Ok((seen.is_in(db)?.then_some(transaction), Save::last(db)?)));
        match checked {
            Ok((Some(transaction), last)) => {
                self.saw(last);
                Ok(transaction)
            }
            // A file with no table of saves gives a fault that has no code.
            Err(error)
                if !is_damage(&error) && error.sqlite_error_code().is_some_and(|it| it != ErrorCode::Unknown) =>
            {
                Err(error.into())
            }
            _ => {
                self.is_overwritten.store(true, Relaxed);
                Err(swapped())
            }
        }
    }

    pub(super) fn saw(&self, save: Save) {
        let mut seen = locked(&self.seen);
        if save.id > seen.id {
            *seen = save;
        }
    }

    pub(crate) fn is_overwritten(&self) -> bool {
        self.is_overwritten.load(Relaxed)
    }
}

fn gone() -> Fault {
    Fault::Lost(
        "the campaign file has been moved, renamed or deleted, so nothing more can be saved; \
         put it back, or run `spellwright restore latest` and start Spellwright again"
            .into(),
    )
}

fn swapped() -> Fault {
    Fault::Lost(
        "the campaign file has been replaced while it was open, so nothing more can be saved; \
         start Spellwright again to play the file that is there now"
            .into(),
    )
}
