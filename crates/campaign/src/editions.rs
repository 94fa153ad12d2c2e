//! Each set of house rules is stored once, so that casts and log entries can name theirs by number.
//!
//! The newest edition is stored whole, and each other as what the next one changed. A small change beside thousands of
//! spells then takes little room, and the rules in force are nearly always read in one piece.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use rusqlite::{Connection, OptionalExtension, params};
use serde::Deserialize;
use serde_json::Value;
use siphasher::sip128::SipHasher13;
use spellwright_kit::{Layer, Rules};

use crate::{
    Fault, Result,
    diff::{self, Edit},
    locked,
};

/// The rules as written.
pub(crate) const BUILT_IN: i64 = 0;
/// Rules that are not stored.
const UNSAVED: i64 = -1;
const MOST_CACHED: usize = 16;

type Digest = [u8; 16];

#[derive(Clone)]
pub(crate) struct Editions {
    pub(crate) built_in: Rules,
    /// House rules for this program alone.
    pub(crate) extra: Vec<Layer>,
    /// Each edition is parsed once. Its number is no key, since an import can reuse it.
    cache: Arc<Mutex<HashMap<Digest, Rules>>>,
}

impl Editions {
    pub(crate) fn new(built_in: Rules) -> Editions {
        Editions { built_in, extra: Vec::new(), cache: Arc::default() }
    }

    pub(crate) fn load(&self, db: &Connection, edition: i64) -> Result<Rules> {
        if edition == BUILT_IN {
            return Ok(self.built_in.clone());
        }
        let mut select = db.prepare_cached("SELECT digest FROM edition WHERE id = ?1")?;
        let stored: Digest = select.query_row([edition], |row| row.get(0))?;
        let cached = locked(&self.cache).get(&stored).cloned();
        let mut rules = cached.map_or_else(|| self.parse(db, edition), Ok)?;
        rules.edition = edition;
        Ok(rules)
    }

    fn parse(&self, db: &Connection, edition: i64) -> Result<Rules> {
        let mut layers = Value::Null;
        for (_, kept) in History::since(db, edition)?.0 {
            layers = kept.after(layers)?;
        }
        let rules = self.built_in.with(Vec::<Layer>::deserialize(&layers)?)?;
        let mut cache = locked(&self.cache);
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        cache.insert(digest(&layers), rules.clone());
        Ok(rules)
    }

    /// The saved rules under this program's own.
    pub(crate) fn in_force(&self, saved: &Rules) -> Result<Rules> {
        let mut rules = saved.with(self.extra.clone())?;
        if !self.extra.is_empty() {
            rules.edition = UNSAVED;
        }
        Ok(rules)
    }
}

fn digest(layers: &Value) -> Digest {
    SipHasher13::new().hash(layers.to_string().as_bytes()).as_bytes()
}

enum Kept {
    Whole(Value),
    /// What the next edition changed.
    Edits(Vec<Edit>),
}

impl Kept {
    /// Its layers, given those of the edition that was read before it.
    fn after(self, next: Value) -> Result<Value> {
        match self {
            Kept::Whole(layers) => Ok(layers),
            Kept::Edits(edits) => diff::revert(next, &edits).ok_or_else(Fault::damaged),
        }
    }
}

/// Editions as they are stored, the newest first.
pub(crate) struct History(Vec<(i64, Kept)>);

impl History {
    pub(crate) fn since(db: &Connection, oldest: i64) -> Result<History> {
        let mut select = db.prepare_cached("SELECT id, layers, edits FROM edition WHERE id >= ?1 ORDER BY id DESC")?;
        let rows = select.query_and_then([oldest], |row| {
            let kept = match row.get::<_, Option<String>>(1)? {
                Some(layers) => Kept::Whole(serde_json::from_str(&layers)?),
                None => Kept::Edits(serde_json::from_str(&row.get::<_, String>(2)?)?),
            };
            Ok((row.get(0)?, kept))
        })?;
        rows.collect::<Result<_>>().map(History)
    }

    /// Each edition's layers in turn, with only one in memory.
    pub(crate) fn layers(self) -> impl Iterator<Item = Result<(i64, Value)>> {
        let mut next = Value::Null;
        self.0.into_iter().map(move |(edition, kept)| {
            next = kept.after(next.take())?;
            Ok((edition, next.clone()))
        })
    }
}

/// Writes editions, given the newest first. None may be newer than these.
pub(crate) fn write(db: &Connection, editions: impl Iterator<Item = Result<(i64, Value)>>) -> Result<()> {
    let mut next = None;
    for edition in editions {
        let (id, layers) = edition?;
        let (whole, edits) = match &next {
            None => (Some(layers.to_string()), None),
            Some(next) => (None, Some(serde_json::to_string(&diff::edits(&layers, next))?)),
        };
        db.execute("REPLACE INTO edition VALUES (?1, ?2, ?3, ?4)", params![id, digest(&layers), whole, edits])?;
        next = Some(layers);
    }
    Ok(())
}

/// Gives the number of these rules, storing them if they are new.
pub(crate) fn store(db: &Connection, rules: &Rules) -> Result<i64> {
    let layers: Vec<&Layer> = rules.layers().filter(|layer| !layer.text.trim().is_empty()).collect();
    if layers.is_empty() {
        return Ok(BUILT_IN);
    }
    let layers = serde_json::to_value(layers)?;
    let same = db.query_row("SELECT id FROM edition WHERE digest = ?1", [digest(&layers)], |row| row.get(0));
    if let Some(edition) = same.optional()? {
        return Ok(edition);
    }
    let newest: i64 = db.query_row("SELECT coalesce(max(id), 0) FROM edition", [], |row| row.get(0))?;
    write(db, [Ok((newest + 1, layers))].into_iter().chain(History::since(db, newest)?.layers()))?;
    Ok(newest + 1)
}

/// A campaign's own house rules, as one file.
pub(crate) fn saved_layer(saved: &Rules) -> Layer {
    Layer { name: "the campaign's house rules".into(), text: saved.layers().map(|layer| layer.text.as_str()).collect() }
}
