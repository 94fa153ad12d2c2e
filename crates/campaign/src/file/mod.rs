//! Opening the campaign file.
//!
//! The file has a rollback journal, which is beside it only during a save. At any other moment the file alone is the
//! whole campaign. The price is that a save waits for readers, so no reading may hold its transaction for long.

mod anchor;
mod connection;
mod format;
mod leftovers;
mod transaction;

use std::{
    fs::{self, OpenOptions},
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use rand::{RngExt, SeedableRng};
use rusqlite::Connection;
use spellwright_engine::{Budget, Roller};
use spellwright_kit::{Layer, Rules, refuse};

pub(crate) use self::{
    anchor::{Anchor, Save},
    connection::{copy, is_sound, peek},
    format::is_campaign,
    leftovers::{ENDINGS as LEFTOVERS, any as has_leftovers},
};
pub use self::{
    format::FORMAT,
    transaction::{between_saves, has_saved},
};
use crate::{Backups, Fault, Result, editions::Editions};

/// One connection to a campaign file. Open as many as you like, in any process.
pub struct Campaign {
    pub(crate) db: Connection,
    pub(crate) editions: Editions,
    pub(crate) seed: Option<u64>,
    /// `None` if it has no file.
    pub(crate) anchor: Option<Arc<Anchor>>,
    /// Cancelling it stops a long reading.
    pub(crate) budget: Budget,
}

impl Campaign {
    /// Opens a campaign, starting an empty one if the file is missing. `rules` are the rules as written.
    pub fn create(path: &Path, rules: Rules) -> Result<Campaign> {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        // The file holds the GM's link and secrets.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        match fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| options.open(path)).map(drop) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists && !path.exists() => {
                Err(Fault::Storage(format!("cannot create {}: {error}", path.display())))
            }
            _ => Campaign::open(path, rules),
        }
    }

    /// Opens a campaign that exists.
    pub fn open(path: &Path, rules: Rules) -> Result<Campaign> {
        if path.is_dir() {
            refuse!("{} is a folder; name a campaign file", path.display());
        }
        let has_backups = || !Backups::of(path).list().is_empty();
        if !path.exists() {
            let shown = path.display();
            if has_backups() {
                refuse!("the campaign at {shown} is gone; `spellwright backups` lists the backups of it");
            }
            refuse!("there is no campaign at {shown} yet; start one with `spellwright demo` or `spellwright new`");
        }
        match Anchor::open(path) {
            Ok((anchor, db)) => Ok(Campaign::on(db, Some(anchor), rules)),
            Err(Fault::Refused(why)) if has_backups() => {
                refuse!("{why}. There are backups of the campaign that was here, which `spellwright backups` lists")
            }
            Err(fault) => Err(fault),
        }
    }

    /// An empty campaign in memory, to try something on before a file is made.
    pub fn unsaved(rules: Rules) -> Result<Campaign> {
        let db = Connection::open_in_memory()?;
        format::take_steps(&db, format::STEPS)?;
        Ok(Campaign::on(db, None, rules))
    }

    fn on(db: Connection, anchor: Option<Anchor>, rules: Rules) -> Campaign {
        let editions = Editions::new(rules);
        Campaign { db, editions, seed: None, anchor: anchor.map(Arc::new), budget: Budget::default() }
    }

    /// Another connection, with the same rules and dice, for another thread.
    pub fn another(&self) -> Result<Campaign> {
        let Some(anchor) = &self.anchor else { refuse!("this campaign has no file to share") };
        Ok(Campaign {
            db: anchor.connect()?,
            editions: self.editions.clone(),
            seed: self.seed,
            anchor: Some(anchor.clone()),
            budget: Budget::default(),
        })
    }

    /// Where the file was when it was opened.
    pub fn path(&self) -> Option<&Path> {
        self.anchor.as_ref().map(|anchor| anchor.path.as_path())
    }

    /// Plays under more house rules, without saving them as the campaign's own.
    pub fn play_under(&mut self, layers: Vec<Layer>) {
        self.editions.extra = layers;
    }

    /// Makes the dice repeatable, for examples and tests.
    pub fn seed(&mut self, seed: u64) {
        self.seed = Some(seed);
    }

    /// Gives up any export or other long reading once this budget is cancelled.
    pub fn stop_with(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    /// Changes whenever another connection has written, and costs next to nothing to ask.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.reading()?.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }
}

/// The seed of one entry's dice.
pub(crate) fn dice_seed(seed: Option<u64>, entry: i64) -> [u8; 32] {
    let Some(seed) = seed else { return rand::random() };
    let mut roller = Roller::seed_from_u64(seed);
    roller.set_stream(entry as u64);
    roller.random()
}

pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The first free name of `PATH.WORD-1ENDING`, `PATH.WORD-2ENDING` and so on.
pub(crate) fn numbered(path: &Path, word: &str, ending: &str) -> PathBuf {
    let mut names = (1..).map(|number: u64| with_ending(path, &format!(".{word}-{number}{ending}")));
    names.find(|name| !name.exists()).expect("there is no last number")
}
