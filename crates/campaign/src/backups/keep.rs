//! Making backups, and thinning out the old ones.

use std::{fs, io, path::Path};

use jiff::{SignedDuration, Timestamp, ZonedDateTime, tz::TimeZone};

use super::{Backup, Backups, Occasion};
use crate::{
    Campaign, Fault, Result,
    file::{self, Save},
    log,
    output::SCRATCH,
};

/// Between routine backups, while the campaign is changing.
const INTERVAL: SignedDuration = SignedDuration::from_mins(15);
/// The latest of each occasion.
const RECENT: usize = 5;
/// The last routine backup of so many days, and of so many months, on which there was play.
const DAYS: usize = 5;
const MONTHS: usize = 6;

impl Backups {
    /// Whether it is time for a routine backup, should the campaign have changed.
    pub fn are_due(&self) -> bool {
        let now = Timestamp::now();
        self.list().iter().all(|backup| now.duration_since(backup.time).abs() >= INTERVAL)
    }

    /// A name that is free, and that sorts after any other of this second.
    fn next(&self, occasion: Occasion) -> Backup {
        let taken: Vec<i64> = self.list().iter().map(|backup| backup.time.as_second()).collect();
        let second = (Timestamp::now().as_second()..).find(|second| !taken.contains(second));
        let time = second.and_then(|second| Timestamp::from_second(second).ok()).unwrap_or_default();
        self.named(&time.to_zoned_datetime(TimeZone::system()), occasion)
    }

    /// What cannot be removed is only in the way, and is tried again next time.
    fn thin(&self, newest: &Backup) {
        // It comes first even if the clock has been set back.
        let mut backups = self.list();
        backups.sort_by_key(|backup| backup != newest);
        for backup in surplus(&backups, &TimeZone::system()) {
            fs::remove_file(&backup.path).ok();
        }
        // A program that was killed while making one leaves it half made.
        for file in self.files().filter(|file| file.file_name().to_string_lossy().starts_with(SCRATCH)) {
            let age = file.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > INTERVAL.unsigned_abs()) {
                fs::remove_file(file.path()).ok();
            }
        }
    }
}

/// Those to remove, given the newest first. Age alone never counts, so a campaign that rests for years loses none.
fn surplus<'a>(backups: &'a [Backup], zone: &TimeZone) -> Vec<&'a Backup> {
    let of = |occasion: Occasion| backups.iter().filter(move |backup| backup.occasion == occasion);
    let last_of_each = |period: fn(ZonedDateTime) -> jiff::civil::Date, count: usize| {
        let mut last: Vec<&Backup> = of(Occasion::Routine).collect();
        last.dedup_by_key(|backup| period(backup.time.to_zoned_datetime(zone.clone())));
        last.into_iter().take(count)
    };
    let mut kept: Vec<&Backup> = Occasion::ALL.into_iter().flat_map(|occasion| of(occasion).take(RECENT)).collect();
    kept.extend(last_of_each(|time| time.date(), DAYS));
    kept.extend(last_of_each(|time| time.date().first_of_month(), MONTHS));
    backups.iter().filter(|backup| !kept.contains(backup)).collect()
}

impl Campaign {
    /// `None` if it has no file.
    pub fn backups(&self) -> Option<Backups> {
        self.path().map(Backups::of)
    }

    /// Makes a backup while play goes on. An empty campaign gets none, so that it never pushes out those of one that
    /// was here before. Nor is a routine one made if nothing has changed since the last.
    pub fn back_up(&self, occasion: Occasion) -> Result<Option<Backup>> {
        let Some(backups) = self.backups() else { return Ok(None) };
        let (save, latest) = self.reading().and_then(|db| Ok((Save::last(&db)?, log::latest(&db)?)))?;
        let is_the_same = |last: &Backup| file::peek(&last.path, |db| Ok(Save::last(db)? == save)).unwrap_or(false);
        let is_empty = latest == 0 && save.era == 0;
        if is_empty || (occasion == Occasion::Routine && backups.list().first().is_some_and(is_the_same)) {
            return Ok(None);
        }
        self.copy_into(&backups, occasion).map(Some)
    }

    /// Makes a backup from a file that has been moved or deleted, which this connection can still read.
    pub fn rescue(&self) -> Result<Option<Backup>> {
        // SQLite would take a journal at the old place for this file's.
        let anchor = self.anchor.as_ref().filter(|it| !it.is_overwritten() && !file::has_leftovers(&it.path));
        // A folder that has been moved or deleted is not made again.
        let anchor = anchor.filter(|anchor| anchor.path.parent().is_some_and(Path::is_dir));
        let (Some(anchor), Some(backups)) = (anchor, self.backups()) else { return Ok(None) };
        let _reading = anchor.begin(&self.db, || self.db.unchecked_transaction())?;
        self.copy_into(&backups, Occasion::Rescue).map(Some)
    }

    fn copy_into(&self, backups: &Backups, occasion: Occasion) -> Result<Backup> {
        let folder = backups.folder.display();
        let failed = |error: io::Error| Fault::Storage(format!("cannot keep a backup in {folder}: {error}"));
        fs::create_dir_all(&backups.folder).map_err(failed)?;
        let scratch = file::copy(&self.db, &backups.next(occasion).path)?;
        // A damaged copy must not push out a sound one.
        if !file::peek(scratch.path(), file::is_sound)? {
            return Err(Fault::damaged());
        }
        let backup = backups.next(occasion);
        scratch.persist(&backup.path).map_err(|error| failed(error.error))?;
        backups.thin(&backup);
        Ok(backup)
    }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    #[test]
    fn a_year_of_weekly_games_leaves_a_few_recent_backups_and_a_few_older() {
        let backups = Backups { folder: "anywhere".into() };
        let first = jiff::civil::date(2025, 1, 3).at(19, 0, 0, 0).to_zoned_datetime(TimeZone::UTC).unwrap();
        let mut kept = vec![backups.named(&first, Occasion::BeforeRestore)];
        for week in 0..52 {
            for quarter in 0..=12 {
                kept.insert(0, backups.named(&(&first + week.weeks().minutes(15 * quarter)), Occasion::Routine));
                let gone: Vec<Backup> = surplus(&kept, &TimeZone::UTC).into_iter().cloned().collect();
                kept.retain(|backup| !gone.contains(backup));
            }
        }
        assert!(kept.iter().all(|backup| Backup::at(backup.path.clone()).as_ref() == Some(backup)));
        let times: Vec<String> = kept.iter().map(|backup| backup.time.strftime("%m-%d %H:%M").to_string()).collect();
        let recent = ["12-26 22:00", "12-26 21:45", "12-26 21:30", "12-26 21:15", "12-26 21:00"];
        let evenings = ["12-19 22:00", "12-12 22:00", "12-05 22:00", "11-28 22:00"];
        let months = ["10-31 22:00", "09-26 22:00", "08-29 22:00", "07-25 22:00"];
        assert_eq!(times, [&recent[..], &evenings, &months, &["01-03 19:00"]].concat());
    }
}
