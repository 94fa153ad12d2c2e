//! The table as rows: loading it, and saving what has changed.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use serde_json::Value;
use spellwright_engine::Who;
use spellwright_kit::{Id, Scene, Table};

use crate::{
    Campaign, Fault, Result,
    diff::{self, Change},
    editions::{BUILT_IN, Editions},
    seats,
};

pub(crate) const SETTINGS: &str = "settings";
pub(crate) const RULES: &str = "rules";

pub(crate) fn character_key(id: impl std::borrow::Borrow<Id>) -> String {
    format!("character/{}", id.borrow().0)
}

pub(crate) fn cast_key(id: impl std::borrow::Borrow<Id>) -> String {
    format!("cast/{}", id.borrow().0)
}

/// Everything that undo can take back.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub(crate) table: Table,
    /// The campaign's own house rules.
    pub(crate) edition: i64,
}

/// The last entry to change each record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Versions(BTreeMap<String, i64>);

impl Versions {
    pub(crate) fn of(&self, key: &str) -> i64 {
        self.0.get(key).copied().unwrap_or(0)
    }

    /// The highest that anyone can have been shown for a character, or for the table.
    pub(crate) fn highest(&self, character: Option<Id>) -> i64 {
        character.map_or_else(|| self.of_the_table(), |id| self.of(&character_key(id)).max(self.of(&cast_key(id))))
    }

    /// The latest among what belongs to no character: the settings, the rules, and what the systems share.
    pub(crate) fn of_the_table(&self) -> i64 {
        let shared = self.0.iter().filter(|(key, _)| key.starts_with("shared/")).map(|(_, version)| *version);
        shared.fold(self.of(SETTINGS).max(self.of(RULES)), i64::max)
    }
}

impl Campaign {
    /// The table as it stands. Its editions can be read afterwards, while play goes on, since they never change.
    pub(crate) fn state(&self) -> Result<State> {
        Ok(State::load(&*self.reading()?)?.0)
    }
}

impl State {
    pub(crate) fn load(db: &Connection) -> Result<(State, Versions)> {
        let (mut table, mut edition, mut versions) = (Table::default(), BUILT_IN, Versions::default());
        let mut select = db.prepare_cached("SELECT key, value, version FROM record")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (key, value, version): (String, String, i64) = row.try_into()?;
            let (kind, name) = key.split_once('/').unwrap_or((&key, ""));
            let unknown = || Fault::Storage(format!("the campaign file holds an unknown record, `{key}`"));
            let id = || name.parse().map(Id).map_err(|_| unknown());
            if kind == "character" {
                table.last_id = table.last_id.max(id()?.0);
            }
            match kind {
                _ if value == "null" => {}
                "character" => drop(table.characters.insert(id()?, serde_json::from_str(&value)?)),
                "cast" => drop(table.casts.insert(id()?, serde_json::from_str(&value)?)),
                "shared" => drop(table.shared.insert(name.into(), serde_json::from_str(&value)?)),
                SETTINGS => table.settings = serde_json::from_str(&value)?,
                RULES => edition = serde_json::from_str(&value)?,
                _ => return Err(unknown()),
            }
            versions.0.insert(key, version);
        }
        Ok((State { table, edition }, versions))
    }

    /// This state with the rules that it and its open casts need. The caller decides what is hidden.
    pub(crate) fn scene(self, db: &Connection, editions: &Editions, actor: Who, seed: [u8; 32]) -> Result<Scene> {
        let begun_under: BTreeSet<i64> = self.table.casts.values().map(|cast| cast.rules).collect();
        let mut scene = Scene::new(self.table, editions.in_force(&editions.load(db, self.edition)?)?, actor, seed);
        scene.claimed = seats::owners(db)?.into_keys().collect();
        scene.earlier_rules =
            begun_under.into_iter().map(|edition| editions.load(db, edition)).collect::<Result<_>>()?;
        Ok(scene)
    }

    /// Writes the records in which `after` differs, as the work of `entry`.
    pub(crate) fn save(&self, after: &State, db: &Connection, entry: i64) -> Result<Vec<Change>> {
        let (old, new) = (&self.table, &after.table);
        let mut differing = Vec::new();
        differences(&old.characters, &new.characters, |id| character_key(id), &mut differing)?;
        differences(&old.casts, &new.casts, |id| cast_key(id), &mut differing)?;
        differences(&old.shared, &new.shared, |system| format!("shared/{system}"), &mut differing)?;
        differing.extend(difference(SETTINGS.into(), &old.settings, &new.settings)?);
        differing.extend(difference(RULES.into(), &self.edition, &after.edition)?);
        let save = |(record, before, after): Difference| {
            let follows = read(db, &record)?.1;
            write(db, &record, &after, entry, entry)?;
            Ok(Change { record, follows, edits: diff::edits(&before, &after) })
        };
        differing.into_iter().map(save).collect()
    }
}

type Difference = (String, Value, Value);

fn difference<T: PartialEq + Serialize>(key: String, before: &T, after: &T) -> Result<Option<Difference>> {
    Ok(if before == after { None } else { Some((key, serde_json::to_value(before)?, serde_json::to_value(after)?)) })
}

fn differences<K: Ord, T: PartialEq + Serialize>(
    before: &BTreeMap<K, T>,
    after: &BTreeMap<K, T>,
    key: impl Fn(&K) -> String,
    found: &mut Vec<Difference>,
) -> Result<()> {
    for id in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        found.extend(difference(key(id), &before.get(id), &after.get(id))?);
    }
    Ok(())
}

/// A record's value, and the last entry still standing that changed it.
pub(crate) fn read(db: &Connection, key: &str) -> Result<(Value, i64)> {
    let mut select = db.prepare_cached("SELECT value, head FROM record WHERE key = ?1")?;
    match select.query_row([key], |row| <(String, i64)>::try_from(row)).optional()? {
        Some((value, head)) => Ok((serde_json::from_str(&value)?, head)),
        None => Ok((Value::Null, 0)),
    }
}

pub(crate) fn write(db: &Connection, key: &str, value: &Value, version: i64, head: i64) -> Result<()> {
    db.prepare_cached("REPLACE INTO record VALUES (?1, ?2, ?3, ?4)")?.execute(params![
        key,
        value.to_string(),
        version,
        head
    ])?;
    Ok(())
}
