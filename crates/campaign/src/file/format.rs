//! The file's format, and bringing an older one up to date.

use std::{path::Path, thread, time::Duration};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use spellwright_kit::refuse;

use super::{
    connection::{connect_to_save, copy, peek},
    leftovers,
    transaction::SavePermit,
    with_ending,
};
use crate::{Fault, Result, editions, fault::not_a_campaign};

type Step = fn(&Connection) -> Result<()>;

/// One step for each format version. A released step is never edited.
pub(super) const STEPS: &[Step] = &[format_1, format_2];
/// The format version that this build writes.
pub const FORMAT: usize = STEPS.len();
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Spel");
/// About two seconds' worth.
const MOST_TRIES: u32 = 80;

fn format_1(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(include_str!("format-1.sql"))?)
}

fn format_2(db: &Connection) -> Result<()> {
    db.execute_batch(include_str!("format-2.sql"))?;
    let mut select = db.prepare("SELECT id, layers FROM whole_edition ORDER BY id DESC")?;
    let whole = select.query_and_then([], |row| Ok((row.get(0)?, serde_json::from_str(&row.get::<_, String>(1)?)?)))?;
    editions::write(db, whole)?;
    Ok(db.execute_batch("DROP TABLE whole_edition")?)
}

/// A campaign's format, or 0 for an empty file. Any other file is refused.
pub(super) fn of(db: &Connection) -> Result<usize> {
    let about = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    match db.query_row(about, [], |row| <(i32, u32, u32)>::try_from(row))? {
        (APPLICATION_ID, format, _) => Ok(format as usize),
        (0, 0, 0) => Ok(0),
        _ => Err(not_a_campaign()),
    }
}

/// Format 1 could keep even its label beside the file.
pub(crate) fn is_campaign(path: &Path) -> Result<bool> {
    match peek(path, of) {
        Err(Fault::Refused(_)) => Ok(false),
        format => Ok(format? > 0 || leftovers::any(path)),
    }
}

/// Connects to a file, having brought it up to date.
pub(super) fn upgrade(path: &Path, steps: &[Step]) -> Result<Connection> {
    for _ in 0..MOST_TRIES {
        let db = connect_to_save(path)?;
        let format = of(&db)?;
        if format > steps.len() {
            let newest = steps.len();
            refuse!(
                "this campaign is in format {format}, from a newer Spellwright; this one reads up to {newest}, so upgrade it"
            );
        }
        // Format 1 had a write-ahead log. Leaving it needs the file alone, so rivals let go and try at different times.
        match db.pragma_update(None, "journal_mode", "DELETE") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                drop(db);
                thread::sleep(Duration::from_millis(rand::random_range(0..50)));
                continue;
            }
            outcome => outcome?,
        }
        if format < steps.len() {
            keep_copy(&db, path, format)?;
            take_steps(&db, steps)?;
        }
        return Ok(db);
    }
    Err(Fault::Storage(
        "the campaign cannot be brought up to date while another Spellwright has it open; stop that one and try again"
            .into(),
    ))
}

/// Takes the steps that the file still lacks, all or none.
pub(super) fn take_steps(db: &Connection, steps: &[Step]) -> Result<()> {
    let _permit = SavePermit::take();
    let db = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    // Another process may have got there first.
    for (format, step) in (1..).zip(steps).skip(of(&db)?) {
        step(&db)?;
        db.pragma_update(None, "user_version", format)?;
    }
    Ok(db.commit()?)
}

/// Saves the file as it was before a migration. The copy appears whole or not at all.
fn keep_copy(db: &Connection, path: &Path, format: usize) -> Result<()> {
    if format == 0 {
        return Ok(());
    }
    let kept = with_ending(path, &format!(".format-{format}.backup"));
    let scratch = copy(db, &kept)?;
    // Another process may have migrated meanwhile, and its copy is then the one to keep.
    if of(db)? == format {
        scratch.persist(&kept).map_err(|error| {
            Fault::Storage(format!("cannot keep a copy at {} before upgrading: {}", kept.display(), error.error))
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use spellwright_kit::Rules;

    use super::*;
    use crate::{Campaign, Link};

    fn with_a_link() -> (tempfile::TempDir, std::path::PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("c");
        Campaign::create(&path, Rules::new(&[])).unwrap().link(Link::Gm).unwrap();
        (folder, path)
    }

    fn one_more(path: &Path, step: Step) -> Result<Connection> {
        upgrade(path, &[STEPS, &[step]].concat())
    }

    fn links(path: &Path) -> u32 {
        connect_to_save(path).unwrap().query_row("SELECT count(*) FROM link", [], |row| row.get(0)).unwrap()
    }

    fn copy_of(path: &Path) -> std::path::PathBuf {
        with_ending(path, &format!(".format-{FORMAT}.backup"))
    }

    #[test]
    fn a_migration_keeps_a_copy_and_older_builds_then_refuse_the_file() {
        let (_folder, path) = with_a_link();
        one_more(&path, |db| Ok(db.execute_batch("DELETE FROM link")?)).unwrap();
        Campaign::open(&copy_of(&path), Rules::new(&[])).unwrap();
        assert_eq!((links(&path), links(&copy_of(&path))), (0, 1));
        assert!(Campaign::open(&path, Rules::new(&[])).err().unwrap().to_string().contains("newer"));
    }

    #[test]
    fn a_migration_that_fails_half_way_changes_nothing() {
        let (_folder, path) = with_a_link();
        assert!(one_more(&path, |db| Ok(db.execute_batch("DELETE FROM link; SELECT missing FROM link")?)).is_err());
        assert_eq!(links(&path), 1);
    }

    #[test]
    fn a_migration_that_is_killed_is_done_whole_or_not_at_all() {
        // Large, so that it can be killed while the file is half written.
        const STEP: &str = "DELETE FROM link; CREATE TABLE filler AS SELECT zeroblob(6000000); INSERT INTO link VALUES ('a', ''), ('b', '')";
        let upgrade = |path: &Path| drop(one_more(path, |db| Ok(db.execute_batch(STEP)?)).unwrap());
        if let Some(path) = std::env::var_os("VICTIM") {
            return upgrade(path.as_ref());
        }
        let kills = 4 * std::env::var("FAULTS").map_or(1, |times| times.parse().unwrap());
        let mut whole = 0;
        for kill in 0..kills {
            let (_folder, path) = with_a_link();
            let mut victim = std::process::Command::new(std::env::current_exe().unwrap());
            victim.arg("a_migration_that_is_killed").env("VICTIM", &path).stdout(std::process::Stdio::null());
            let mut victim = victim.spawn().unwrap();
            while path.metadata().unwrap().len() < 7_000_000 * kill / kills && victim.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_micros(200));
            }
            victim.kill().and_then(|()| victim.wait()).unwrap();

            leftovers::set_strays_aside(&path).unwrap();
            let db = connect_to_save(&path).unwrap();
            let format = of(&db).unwrap();
            assert!([(FORMAT, 1), (FORMAT + 1, 2)].contains(&(format, links(&path))));
            assert!(crate::file::is_sound(&db).unwrap());
            whole += format - FORMAT;
            upgrade(&path);
            assert_eq!((links(&path), links(&copy_of(&path))), (2, 1));
        }
        println!("migrations: {kills} kills, {whole} of them too late to stop it");
    }
}
