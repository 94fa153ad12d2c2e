//! The two ways in to the file: a short reading, and a save.

use std::sync::{
    PoisonError, RwLock, RwLockReadGuard,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use rusqlite::{Connection, MAIN_DB, Transaction, TransactionBehavior};
use spellwright_kit::refuse;

use super::{Campaign, Save};
use crate::{Backups, Result};

/// Every save in this process holds it for reading.
static SAVES: RwLock<()> = RwLock::new(());
static HAS_SAVED: AtomicBool = AtomicBool::new(false);

/// Runs `end` once the saves in hand are done, and lets no other begin. A program that ends there leaves no journal.
pub fn between_saves<T>(end: impl FnOnce() -> T) -> T {
    let _paused = SAVES.write();
    end()
}

/// Whether this program has changed any campaign's file.
pub fn has_saved() -> bool {
    HAS_SAVED.load(Relaxed)
}

pub(super) struct SavePermit {
    _held: RwLockReadGuard<'static, ()>,
}

impl SavePermit {
    pub(super) fn take() -> SavePermit {
        SavePermit { _held: SAVES.read().unwrap_or_else(PoisonError::into_inner) }
    }
}

impl Campaign {
    fn begin(&self, behavior: TransactionBehavior) -> Result<Transaction<'_>> {
        let begin = || Transaction::new_unchecked(&self.db, behavior);
        let Some(anchor) = &self.anchor else { return Ok(begin()?) };
        anchor.check_place()?;
        let transaction = anchor.begin(&self.db, begin)?;
        // It may have waited long for its turn.
        anchor.check_place().map(|()| transaction)
    }

    /// The file at one moment. Every save waits until this is dropped, so do nothing slow meanwhile.
    pub(crate) fn reading(&self) -> Result<Transaction<'_>> {
        self.begin(TransactionBehavior::Deferred)
    }

    /// The one way in which the file is changed: all of `work` or none, and on disk before this returns.
    pub(crate) fn save<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        if let Some(anchor) = &self.anchor {
            if Backups::hold(&anchor.path) {
                refuse!("that file is a backup, and is never changed; bring it back with `spellwright restore`");
            }
            // It may have been made writable since.
            if self.db.is_readonly(MAIN_DB)? {
                self.db = anchor.connect()?;
            }
        }
        let begun = self.begin(TransactionBehavior::Immediate)?;
        // Taken after the wait for a turn, which an ending need not sit out, and dropped after any rollback.
        let _permit = SavePermit::take();
        let db = begun;
        let changes = db.total_changes();
        let outcome = work(&db)?;
        if db.total_changes() != changes {
            db.prepare_cached("INSERT INTO save SELECT id + 1, random(), era FROM save ORDER BY id DESC LIMIT 1")?
                .execute([])?;
        }
        let save = Save::last(&db)?;
        db.commit()?;
        if let Some(anchor) = &self.anchor {
            anchor.saw(save);
            HAS_SAVED.store(true, Relaxed);
        }
        Ok(outcome)
    }
}
