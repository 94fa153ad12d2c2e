//! Going back to a backup, or to any other copy of a campaign file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OptionalExtension, params_from_iter, types::Value};
use spellwright_kit::{Rules, refuse};

use super::{Backup, Backups, Occasion};
use crate::{
    Actor, Campaign, Contents, Fault, Result,
    file::{self, Anchor, Save, numbered, with_ending},
    log,
    records::State,
    seats, story,
};

/// A copy that has been checked, and is ready to be restored.
pub struct Restoration {
    pub contents: Contents,
    db: Connection,
    /// Holds the working copy that `db` reads, so it is dropped after it.
    _anchor: Anchor,
}

/// How a campaign differs from a backup.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub then: Contents,
    pub now: Contents,
    /// The campaign's last entry.
    pub latest: i64,
}

impl Restoration {
    /// The file is left as it is, even if it is in an older format.
    pub fn of(copy: &Path) -> Result<Restoration> {
        let shown = copy.display();
        if !copy.is_file() || matches!(file::is_campaign(copy), Ok(false)) {
            refuse!("{shown} is not a campaign file or a backup of one; an export is read with `import`");
        }
        let checked = Anchor::open_untouched(copy).and_then(|(anchor, db)| {
            check(&db)?;
            Ok(Restoration { contents: Contents::of(&db)?, db, _anchor: anchor })
        });
        match checked {
            Err(Fault::Damaged(_)) => refuse!("{shown} is damaged, so nothing was changed; try another backup"),
            other => other,
        }
    }

    /// The campaign to restore over. `None` if its file is missing or damaged, so that it needs a new one.
    pub fn target(path: &Path, rules: Rules) -> Result<Option<Campaign>> {
        if !path.exists() {
            return Ok(None);
        }
        let opened = Campaign::open(path, rules).and_then(|campaign| {
            check(&*campaign.reading()?)?;
            Ok(campaign)
        });
        // Damage to its first bytes makes it look like no database at all.
        let is_unreadable =
            || !Backups::of(path).list().is_empty() && !matches!(file::peek(path, file::is_sound), Ok(true));
        match opened {
            Err(Fault::Damaged(_)) => Ok(None),
            Err(Fault::Refused(_)) if path.is_file() && is_unreadable() => Ok(None),
            other => other.map(Some),
        }
    }

    /// Restores where there is no [target](Self::target), with the last links and seats that were backed up.
    /// Gives the name under which a damaged file is kept.
    pub fn as_new_file(&self, path: &Path) -> Result<Option<PathBuf>> {
        let failed = |error: io::Error| Fault::Storage(format!("cannot restore to {}: {error}", path.display()));
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
        let later = self.successor_among(&Backups::of(&path))?;
        let scratch = file::copy(&later.as_ref().unwrap_or(self).db, &path)?;
        if later.is_some() {
            Campaign::open(scratch.path(), spellwright_systems::rules())?.save(|db| self.replace_story(db))?;
        }
        let damaged = path.exists().then(|| numbered(&path, "damaged", ""));
        if let Some(damaged) = &damaged {
            for ending in [""].into_iter().chain(file::LEFTOVERS).filter(|it| with_ending(&path, it).exists()) {
                fs::rename(with_ending(&path, ending), with_ending(damaged, ending)).map_err(failed)?;
            }
        }
        scratch.persist(&path).map_err(|error| failed(error.error))?;
        Ok(damaged)
    }

    /// The newest sound backup that went on from this copy, and so knows who has joined or been shut out since.
    fn successor_among(&self, backups: &Backups) -> Result<Option<Restoration>> {
        let last = Save::last(&self.db)?;
        let goes_on = |db: &Connection| Ok(last.is_in(db)? && Save::last(db)? != last);
        let mut later = backups.list().into_iter().filter(|backup| file::peek(&backup.path, goes_on).unwrap_or(false));
        Ok(later.find_map(|backup| Restoration::of(&backup.path).ok()))
    }

    /// Puts its sheets, log and house rules in place of a campaign's, within a save.
    fn replace_story(&self, db: &Connection) -> Result<()> {
        story::replace(db, || story::TABLES.iter().try_for_each(|table| copy_rows(table, &self.db, db)))?;
        return_characters(&self.db, db)
    }
}

impl Campaign {
    pub fn contents(&self) -> Result<Contents> {
        Contents::of(&*self.reading()?)
    }

    /// `None` if it is just like the backup.
    pub fn gap_to(&self, backup: &Restoration) -> Result<Option<Gap>> {
        let then = standing(&backup.db)?;
        let db = self.reading()?;
        let gap = Gap { then: backup.contents, now: Contents::of(&db)?, latest: log::latest(&db)? };
        Ok((standing(&db)? != then).then_some(gap))
    }

    /// Takes the sheets, the log and the house rules back to a backup, and gives one of them as they were.
    /// Links and seats stay. `latest` is the last entry that was on show, and nothing after it is replaced unseen.
    pub fn restore_backup(&mut self, actor: &Actor, backup: &Restoration, latest: i64) -> Result<Option<Backup>> {
        actor.must_be_gm("restore a backup")?;
        if self.gap_to(backup)?.is_none() {
            return Ok(None);
        }
        let check_fresh = |db: &Connection| match log::latest(db)? == latest {
            true => Ok(()),
            false => Err(Fault::Stale("there has been play since that was shown, so nothing was restored".into())),
        };
        check_fresh(&*self.reading()?)?;
        let kept = self.back_up(Occasion::BeforeRestore)?;
        self.save(|db| check_fresh(db).and_then(|()| backup.replace_story(db)))?;
        Ok(kept)
    }
}

fn check(db: &Connection) -> Result<()> {
    if !file::is_sound(db)? {
        return Err(Fault::damaged());
    }
    State::load(db).map(drop)
}

/// Enough to tell two stories apart: the table, and the last entry.
fn standing(db: &Connection) -> Result<(State, Option<String>)> {
    let last = db.query_row("SELECT story FROM entry ORDER BY id DESC LIMIT 1", [], |row| row.get(0));
    Ok((State::load(db)?.0, last.optional()?))
}

fn copy_rows(table: &str, from: &Connection, to: &Connection) -> Result<()> {
    let mut select = from.prepare(&format!("SELECT * FROM {table}"))?;
    let columns = select.column_count();
    let mut insert = to.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(", ")))?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let values: Vec<Value> = (0..columns).map(|column| row.get(column)).collect::<Result<_, _>>()?;
        insert.execute(params_from_iter(values))?;
    }
    Ok(())
}

/// A character who is nobody's now goes back to the player who had them then, if that player is still seated.
fn return_characters(then: &Connection, now: &Connection) -> Result<()> {
    let seated_then = seats::all(then)?;
    let seated = seats::all(now)?;
    let owned = seats::owners(now)?;
    for (character, seat) in seats::owners(then)? {
        let is_still_seated = seated.iter().any(|player| player.seat == seat && seated_then.contains(player));
        if is_still_seated && !owned.contains_key(&character) {
            seats::set_owner(now, character, Some(seat))?;
        }
    }
    Ok(())
}
