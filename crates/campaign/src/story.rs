//! Replacing everything that has been played, as an import or a restore does. Links and seats stay.

use rusqlite::Connection;
use spellwright_kit::{Id, words};

use crate::{Campaign, Result, records::State, seats};

/// The tables that play writes. The rest are about access, or about the file itself.
pub(crate) const TABLES: [&str; 3] = ["record", "entry", "edition"];

/// Empties the story for `fill` to write another, within a save.
pub(crate) fn replace(db: &Connection, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    let old = State::load(db)?.0.table;
    let owners = seats::owners(db)?;
    for table in TABLES.into_iter().chain(["owner"]) {
        db.execute(&format!("DELETE FROM {table}"), [])?;
    }
    db.execute("UPDATE save SET era = era + 1 WHERE id = (SELECT max(id) FROM save)", [])?;
    fill()?;
    // Players keep the characters of the same names.
    let new = State::load(db)?.0.table;
    let heir = |id: Id| new.find(&old.characters.get(&id)?.name).ok();
    for (character, seat) in owners.into_iter().filter_map(|(id, seat)| Some((heir(id)?, seat))) {
        seats::set_owner(db, character, Some(seat))?;
    }
    Ok(())
}

impl Campaign {
    /// What the GM has left to do, if a story has come back without its players.
    pub fn seats_after_restoring(&self) -> Result<Option<&'static str>> {
        let advice = "Nobody is seated here, so invite the players again; each then takes their own caster.";
        Ok(seats::all(&*self.reading()?)?.is_empty().then_some(advice))
    }
}

/// How much of a story there is.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Contents {
    pub characters: i64,
    pub entries: i64,
}

impl Contents {
    pub(crate) fn of(db: &Connection) -> Result<Contents> {
        let count = "SELECT (SELECT count(*) FROM record WHERE key LIKE 'character/%' AND value != 'null'),
            (SELECT count(*) FROM entry WHERE stands) + (SELECT count(*) FROM entry WHERE NOT stands)";
        Ok(db.query_row(count, [], |row| Ok(Contents { characters: row.get(0)?, entries: row.get(1)? }))?)
    }

    pub fn is_empty(self) -> bool {
        self == Contents::default()
    }
}

impl std::fmt::Display for Contents {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let characters = words::count(self.characters, "character", "characters");
        write!(out, "{characters} and {}", words::count(self.entries, "log entry", "log entries"))
    }
}
