//! Opening the campaign file, and keeping its format current.

use std::{
    fs::{self, OpenOptions},
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rand::{RngExt, SeedableRng};
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};
use rusqlite_migration::{M, Migrations};
use spellwright_engine::Roller;
use spellwright_kit::{Layer, Rules, refuse};

use crate::{Fault, Result, editions::Editions, fault::not_a_campaign};

/// One step for each format version. A released step is never edited.
const STEPS: &[&str] = &[include_str!("schema.sql")];
/// The format version that this build writes.
pub const FORMAT: usize = STEPS.len();
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Spel");
/// Writers queue for this long before giving up.
const PATIENCE: Duration = Duration::from_secs(60);

/// One connection to a campaign file. Open as many as you like, in any process.
pub struct Campaign {
    pub(crate) db: Connection,
    pub(crate) editions: Editions,
    pub(crate) seed: Option<u64>,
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
        if !path.exists() {
            refuse!(
                "there is no campaign at {} yet; start one with `spellwright demo` or `spellwright new`",
                path.display()
            );
        }
        let mut db = connect(path)?;
        db.pragma_update(None, "synchronous", "FULL")?;
        migrate(&mut db, path, STEPS)?;
        Ok(Campaign { db, editions: Editions::new(rules), seed: None })
    }

    /// An empty campaign in memory, to try something on before a file is made.
    pub fn unsaved(rules: Rules) -> Result<Campaign> {
        let db = Connection::open_in_memory()?;
        STEPS.iter().try_for_each(|step| db.execute_batch(step))?;
        Ok(Campaign { db, editions: Editions::new(rules), seed: None })
    }

    /// Plays under more house rules, without saving them as the campaign's own.
    pub fn play_under(&mut self, layers: Vec<Layer>) {
        self.editions.extra = layers;
    }

    /// Makes the dice repeatable, for examples and tests.
    pub fn seed(&mut self, seed: u64) {
        self.seed = Some(seed);
    }

    /// Changes whenever another connection has written, and costs next to nothing to ask.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.db.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }
}

/// The seed of one entry's dice.
pub(crate) fn dice_seed(seed: Option<u64>, entry: i64) -> [u8; 32] {
    let Some(seed) = seed else { return rand::random() };
    let mut roller = Roller::seed_from_u64(seed);
    roller.set_stream(entry as u64);
    roller.random()
}

fn connect(path: &Path) -> Result<Connection> {
    let open = |name: &Path, flags| {
        let db = Connection::open_with_flags(name, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        db.busy_timeout(PATIENCE).map(|()| db)
    };
    // SQLite gives names such as `:memory:` and `file:x` a meaning, which a full path has not.
    let path =
        fs::canonicalize(path).map_err(|error| Fault::Storage(format!("cannot open {}: {error}", path.display())))?;
    let db = open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let folder_is_closed = || {
        let fault = db.pragma_query(None, "user_version", |_| Ok(())).err().and_then(|error| error.sqlite_error_code());
        matches!(fault, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
    };
    // Reading takes two helper files. A read-only folder has no room for them, and beside a read-only file they
    // would stay, read-only themselves, and block writing later. With no changes waiting in them, do without.
    if !with_ending(&path, "-wal").exists() && (db.is_readonly(MAIN_DB)? || folder_is_closed()) {
        let uri = format!("file:{}?immutable=1", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
        return Ok(open(uri.as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?);
    }
    Ok(db)
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Asks SQLite, because closing a plain handle on the file would drop this process's locks on it.
pub(crate) fn is_campaign(path: &Path) -> Result<bool> {
    let id =
        connect(path).and_then(|db| Ok(db.pragma_query_value(None, "application_id", |row| row.get::<_, i32>(0))?));
    match id {
        Err(Fault::Refused(_)) => Ok(false),
        other => other.map(|id| id == APPLICATION_ID),
    }
}

fn migrate(db: &mut Connection, path: &Path, steps: &[&'static str]) -> Result<()> {
    let mut tries = 0;
    loop {
        let about = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        let (id, format, tables): (i32, u32, u32) = db.query_row(about, [], |row| row.try_into())?;
        match format as usize {
            _ if id != APPLICATION_ID && (id, format, tables) != (0, 0, 0) => return Err(not_a_campaign()),
            format if format == steps.len() => return Ok(()),
            format if format > steps.len() => {
                refuse!(
                    "this campaign is in format {format}, from a newer Spellwright; this one reads up to {}, so upgrade it",
                    steps.len()
                )
            }
            0 => {}
            format => keep_copy(db, path, format)?,
        }
        let migrations = Migrations::new(steps.iter().map(|step| M::up(step)).collect());
        let outcome =
            db.pragma_update(None, "journal_mode", "WAL").map_err(Into::into).and_then(|()| migrations.to_latest(db));
        tries += 1;
        match outcome {
            Ok(()) => {}
            // Neither step waits for another process that is doing the same, so look again.
            Err(_) if tries < 40 => std::thread::sleep(Duration::from_millis(tries * 2)),
            Err(rusqlite_migration::Error::RusqliteError { err, .. }) => return Err(err.into()),
            Err(error) => return Err(Fault::Storage(format!("the campaign could not be brought up to date: {error}"))),
        }
    }
}

/// Saves the file as it was before a migration. The copy appears whole or not at all.
fn keep_copy(db: &Connection, path: &Path, format: usize) -> Result<()> {
    let copy = with_ending(path, &format!(".format-{format}.backup"));
    let failed = |error: std::io::Error| {
        Fault::Storage(format!("cannot keep a copy at {} before upgrading: {error}", copy.display()))
    };
    let scratch = crate::output::beside(&copy, 0o600).map_err(failed)?;
    db.execute("VACUUM INTO ?1", [scratch.path().to_string_lossy()])?;
    // Another process may have migrated meanwhile, and its copy is then the one to keep.
    if db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize == format {
        scratch.as_file().sync_all().map_err(failed)?;
        scratch.persist(&copy).map_err(|error| failed(error.error))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upgraded(step: &'static str) -> (tempfile::TempDir, Connection, Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("c");
        let mut db = Campaign::create(&path, Rules::new(&[])).unwrap().db;
        db.execute("INSERT INTO link VALUES ('gm', 'kept')", []).unwrap();
        let outcome = migrate(&mut db, &path, &[STEPS, &[step]].concat());
        (folder, db, outcome)
    }

    fn links(db: &Connection) -> u32 {
        db.query_row("SELECT count(*) FROM link", [], |row| row.get(0)).unwrap()
    }

    #[test]
    fn a_migration_keeps_a_copy_and_older_builds_then_refuse_the_file() {
        let (folder, db, outcome) = upgraded("DELETE FROM link");
        outcome.unwrap();
        let copy = Campaign::open(&folder.path().join(format!("c.format-{FORMAT}.backup")), Rules::new(&[])).unwrap();
        assert_eq!((links(&db), links(&copy.db)), (0, 1));
        let refusal = Campaign::open(&folder.path().join("c"), Rules::new(&[])).err().unwrap();
        assert!(refusal.to_string().contains("newer"));
    }

    #[test]
    fn a_migration_that_fails_half_way_changes_nothing() {
        let (_folder, db, outcome) = upgraded("DELETE FROM link; SELECT missing FROM link");
        assert!(outcome.is_err());
        assert_eq!(links(&db), 1);
    }

    #[test]
    fn a_migration_that_is_killed_is_done_whole_or_not_at_all() {
        // More than the cache holds, so that part of it reaches the disk before it commits.
        const STEP: &str = "DELETE FROM link; CREATE TABLE filler AS SELECT zeroblob(6000000); INSERT INTO link VALUES ('a', ''), ('b', '')";
        let upgrade = |path: &Path| migrate(&mut connect(path).unwrap(), path, &[STEPS, &[STEP]].concat()).unwrap();
        if let Some(path) = std::env::var_os("VICTIM") {
            return upgrade(path.as_ref());
        }
        let (kills, mut whole) = (4 * std::env::var("FAULTS").map_or(1, |times| times.parse().unwrap()), 0);
        for kill in 0..kills {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("c");
            Campaign::create(&path, Rules::new(&[])).unwrap().link(crate::Link::Gm).unwrap();
            let mut victim = std::process::Command::new(std::env::current_exe().unwrap());
            victim.arg("a_migration_that_is_killed").env("VICTIM", &path).stdout(std::process::Stdio::null());
            let (mut victim, written) = (victim.spawn().unwrap(), 7_000_000 * kill / kills);
            let has_come_to_it = || with_ending(&path, "-wal").metadata().is_ok_and(|wal| wal.len() >= written);
            while !has_come_to_it() && victim.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(200));
            }
            victim.kill().and_then(|()| victim.wait()).unwrap();

            let db = connect(&path).unwrap();
            let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
            assert!([(FORMAT, 1), (FORMAT + 1, 2)].contains(&(format as usize, links(&db))));
            assert_eq!(db.pragma_query_value(None, "integrity_check", |row| row.get(0)), Ok("ok".to_owned()));
            whole += format as usize - FORMAT;
            upgrade(&path);
            let copy = connect(&with_ending(&path, &format!(".format-{FORMAT}.backup"))).unwrap();
            assert_eq!((links(&db), links(&copy)), (2, 1));
        }
        println!("migrations: {kills} kills, {whole} of them too late to stop it");
    }
}
