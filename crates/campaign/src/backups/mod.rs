//! Dated copies of a campaign, in a folder beside it. Each is a campaign file like any other.

mod keep;
mod restore;

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use serde::Serialize;

pub use self::restore::{Gap, Restoration};
use crate::{Contents, Result, file};

const FOLDER: &str = "spellwright-backups";
const ENDING: &str = ".spellwright";
/// The time where it was made, with its offset. It has no colon, which Windows forbids.
const STAMP: &str = "%Y-%m-%d_%H-%M-%S%z";

/// Why a backup was made. Each kind is kept apart, so that routine ones never push out the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Routine,
    Asked,
    BeforeRestore,
    /// The file was moved or deleted while it was open.
    Rescue,
    /// A seat or a link was taken away, and must not come back with an older backup.
    ShutOut,
}

impl Occasion {
    const ALL: [Occasion; 5] =
        [Occasion::Routine, Occasion::Asked, Occasion::BeforeRestore, Occasion::Rescue, Occasion::ShutOut];

    /// What follows the time in a file's name.
    fn tag(self) -> &'static str {
        match self {
            Occasion::Routine => "",
            Occasion::Asked => ".asked",
            Occasion::BeforeRestore => ".before-restore",
            Occasion::Rescue => ".rescue",
            Occasion::ShutOut => ".shut-out",
        }
    }

    fn remark(self) -> &'static str {
        match self {
            Occasion::Routine => "",
            Occasion::Asked => ", made by hand",
            Occasion::BeforeRestore => ", from before a restore",
            Occasion::Rescue => ", from when the file went missing",
            Occasion::ShutOut => ", from when a seat or a link changed",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Backup {
    pub path: PathBuf,
    pub time: Timestamp,
    pub occasion: Occasion,
}

impl Backup {
    /// `None` for any file that we did not name, which is then never listed or removed.
    fn at(path: PathBuf) -> Option<Backup> {
        let name = path.file_name()?.to_str()?.strip_suffix(ENDING)?;
        let (time, occasion) = Occasion::ALL.into_iter().find_map(|occasion| {
            Some((Timestamp::strptime(STAMP, name.strip_suffix(occasion.tag())?).ok()?, occasion))
        })?;
        Some(Backup { path, time, occasion })
    }

    /// Its file's name.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// `2026-11-01_18-49-07`: the start of its name, which tells it from the others.
    pub fn stamp(&self) -> String {
        self.name().chars().take("2026-11-01_18-49-07".len()).collect()
    }

    /// `Sun 1 Nov 2026, 18:49`.
    pub fn when(&self) -> String {
        self.time.to_zoned_datetime(TimeZone::system()).strftime("%a %-d %b %Y, %H:%M").to_string()
    }

    pub fn contents(&self) -> Result<Contents> {
        file::peek(&self.path, Contents::of)
    }

    /// `6 characters and 40 log entries, from before a restore`.
    pub fn summary(&self) -> String {
        let contents = self.contents().map_or_else(|_| "It cannot be read".into(), |contents| contents.to_string());
        contents + self.occasion.remark()
    }
}

/// One campaign's backups, which outlast its file.
#[derive(Clone, Debug)]
pub struct Backups {
    pub folder: PathBuf,
}

impl Backups {
    pub fn of(campaign: &Path) -> Backups {
        let campaign = fs::canonicalize(campaign).or_else(|_| std::path::absolute(campaign)).unwrap_or(campaign.into());
        Backups { folder: campaign.with_file_name(FOLDER).join(campaign.file_name().unwrap_or_default()) }
    }

    /// Whether a file is some campaign's backup, and so must stay as it is until it is removed.
    pub(crate) fn hold(path: &Path) -> bool {
        path.ancestors().nth(2).is_some_and(|folder| folder.ends_with(FOLDER)) && Backup::at(path.into()).is_some()
    }

    /// The newest first.
    pub fn list(&self) -> Vec<Backup> {
        let mut backups: Vec<Backup> = self.files().filter_map(|file| Backup::at(file.path())).collect();
        backups.sort_by_key(|backup| Reverse(backup.time));
        backups
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten()
    }

    fn named(&self, time: &ZonedDateTime, occasion: Occasion) -> Backup {
        let path = self.folder.join(format!("{}{}{ENDING}", time.strftime(STAMP), occasion.tag()));
        Backup { path, time: time.timestamp(), occasion }
    }
}
