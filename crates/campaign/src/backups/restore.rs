//! Going back to a backup, or to any other copy of a campaign file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OptionalExtension, params_from_iter, types::Value};
use spellwright_kit::{Rules, refuse};

use super::{Backup, Occasion};
use crate::{
    Actor, Campaign, Contents, Fault, Result,
    file::{self, Anchor, numbered, with_ending},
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

/// What became of the campaign that was there.
#[derive(Debug, PartialEq)]
pub enum Restored {
    /// It was just like the backup.
    Already,
    /// It is kept as this backup, unless it was empty.
    Over(Option<Backup>),
    /// Its file was missing, or was damaged and now has this name.
    Anew(Option<PathBuf>),
}

impl Restoration {
    /// The file is left as it is, even if it is in an older format.
    pub fn of(copy: &Path) -> Result<Restoration> {
        let shown = copy.display();
        if !copy.is_file() || matches!(file::is_campaign(copy), Ok(false)) {
            refuse!("{shown} is not a campaign file or a backup of one; an export is read with `import`");
        }
        let checked = Anchor::open_untouched(copy).and_then(|(anchor, db)| {
            if !file::is_sound(&db)? {
                return Err(Fault::damaged());
            }
            State::load(&db)?;
            Ok(Restoration { contents: Contents::of(&db)?, db, _anchor: anchor })
        });
        match checked {
            Err(Fault::Damaged(_)) => refuse!("{shown} is damaged, so nothing was changed; try another backup"),
            other => other,
        }
    }

    /// Restores to the campaign at `path`, whatever has become of its file.
    pub fn to_file(&self, path: &Path, rules: Rules) -> Result<Restored> {
        if !path.exists() {
            return self.as_new_file(path);
        }
        let opened = Campaign::open(path, rules).and_then(|mut campaign| {
            let latest = log::latest(&*campaign.reading()?)?;
            campaign.restore_backup(&Actor::gm(), self, latest)
        });
        // Damage to its first bytes makes it look like no database at all.
        let is_unreadable =
            || !super::Backups::of(path).list().is_empty() && !matches!(file::peek(path, file::is_sound), Ok(true));
        match opened {
            Err(Fault::Damaged(_)) => self.as_new_file(path),
            Err(Fault::Refused(_)) if path.is_file() && is_unreadable() => self.as_new_file(path),
            other => other,
        }
    }

    /// There are no links or seats to keep, so the backup's own come back too.
    fn as_new_file(&self, path: &Path) -> Result<Restored> {
        let failed = |error: io::Error| Fault::Storage(format!("cannot restore to {}: {error}", path.display()));
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
        let scratch = file::copy(&self.db, &path)?;
        let damaged = path.exists().then(|| numbered(&path, "damaged", ""));
        if let Some(damaged) = &damaged {
            for ending in [""].into_iter().chain(file::LEFTOVERS).filter(|it| with_ending(&path, it).exists()) {
                fs::rename(with_ending(&path, ending), with_ending(damaged, ending)).map_err(failed)?;
            }
        }
        scratch.persist(&path).map_err(|error| failed(error.error))?;
        Ok(Restored::Anew(damaged))
    }
}

impl Campaign {
    pub fn contents(&self) -> Result<Contents> {
        Contents::of(&*self.reading()?)
    }

    /// Takes the sheets, the log and the house rules back to a backup, having made one of them as they are.
    /// Links and seats stay. `latest` is the last entry that was on show, and nothing after it is replaced unseen.
    pub fn restore_backup(&mut self, actor: &Actor, backup: &Restoration, latest: i64) -> Result<Restored> {
        actor.must_be_gm("restore a backup")?;
        if standing(&*self.reading()?)? == standing(&backup.db)? {
            return Ok(Restored::Already);
        }
        let check_fresh = |db: &Connection| match log::latest(db)? == latest {
            true => Ok(()),
            false => Err(Fault::Stale("there has been play since that was shown, so nothing was restored".into())),
        };
        check_fresh(&*self.reading()?)?;
        let kept = self.back_up(Occasion::BeforeRestore)?;
        self.save(|db| {
            check_fresh(db)?;
            story::replace(db, || story::TABLES.iter().try_for_each(|table| copy_rows(table, &backup.db, db)))?;
            return_characters(&backup.db, db)
        })?;
        Ok(Restored::Over(kept))
    }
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
