//! Each set of house rules is stored once, so that casts and log entries can name theirs by number.

use std::{cell::RefCell, collections::HashMap};

use rusqlite::{Connection, OptionalExtension};
use spellwright_kit::{Layer, Rules};

use crate::Result;

/// The rules as written.
pub(crate) const BUILT_IN: i64 = 0;
/// Rules that are not stored.
const UNSAVED: i64 = -1;
const MOST_CACHED: usize = 16;

pub(crate) struct Editions {
    pub(crate) built_in: Rules,
    /// House rules for this connection alone.
    pub(crate) extra: Vec<Layer>,
    /// Each edition is parsed once. Its text is part of the key, since an import can reuse its number.
    cache: RefCell<HashMap<i64, (String, Rules)>>,
}

impl Editions {
    pub(crate) fn new(built_in: Rules) -> Editions {
        Editions { built_in, extra: Vec::new(), cache: RefCell::default() }
    }

    /// Only for an edition that has been committed.
    pub(crate) fn load(&self, db: &Connection, edition: i64) -> Result<Rules> {
        if edition == BUILT_IN {
            return Ok(self.built_in.clone());
        }
        let mut cache = self.cache.borrow_mut();
        let layers = text(db, edition)?;
        if let Some((_, rules)) = cache.get(&edition).filter(|(parsed, _)| *parsed == layers) {
            return Ok(rules.clone());
        }
        let mut rules = self.built_in.with(serde_json::from_str::<Vec<Layer>>(&layers)?)?;
        rules.edition = edition;
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        cache.insert(edition, (layers, rules.clone()));
        Ok(rules)
    }

    /// The saved rules under this connection's own.
    pub(crate) fn in_force(&self, saved: &Rules) -> Result<Rules> {
        let mut rules = saved.with(self.extra.clone())?;
        if !self.extra.is_empty() {
            rules.edition = UNSAVED;
        }
        Ok(rules)
    }
}

/// An edition's layers, as JSON.
pub(crate) fn text(db: &Connection, edition: i64) -> Result<String> {
    Ok(db.prepare_cached("SELECT layers FROM edition WHERE id = ?1")?.query_row([edition], |row| row.get(0))?)
}

/// Gives the number of these rules, storing them if they are new.
pub(crate) fn store(db: &Connection, rules: &Rules) -> Result<i64> {
    let layers: Vec<&Layer> = rules.layers().filter(|layer| !layer.text.trim().is_empty()).collect();
    if layers.is_empty() {
        return Ok(BUILT_IN);
    }
    let layers = serde_json::to_string(&layers)?;
    match db.query_row("SELECT id FROM edition WHERE layers = ?1", [&layers], |row| row.get(0)).optional()? {
        Some(edition) => Ok(edition),
        None => Ok(db.query_row("INSERT INTO edition (layers) VALUES (?1) RETURNING id", [&layers], |row| row.get(0))?),
    }
}

/// A campaign's own house rules, as one file.
pub(crate) fn saved_layer(saved: &Rules) -> Layer {
    Layer { name: "the campaign's house rules".into(), text: saved.layers().map(|layer| layer.text.as_str()).collect() }
}
