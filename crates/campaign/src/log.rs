//! The log: one entry for each change, and the one filter on what players see of it.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{Done, Finished, Id, Line, Tone};

use crate::{Actor, Campaign, Result, records};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub id: i64,
    #[schemars(with = "String")]
    pub time: Timestamp,
    /// The player's name, or `GM`.
    pub by: String,
    pub character: Option<Id>,
    pub title: String,
    pub lines: Vec<Line>,
    /// The entry that began the cast that this is a step of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cast: Option<i64>,
    /// The casts that it ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub finished: Vec<Finished>,
    /// The edition of the house rules that it was made under; 0 for none.
    pub rules: i64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undone: bool,
    /// Whether it is itself an undo.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_undo: bool,
}

/// Which entries to read: the latest `limit` that fit, given oldest first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    pub before: Option<i64>,
    pub after: Option<i64>,
    pub character: Option<Id>,
    pub limit: u32,
}

impl Default for Page {
    fn default() -> Page {
        Page { before: None, after: None, character: None, limit: 50 }
    }
}

impl Entry {
    pub(crate) fn new(id: i64, actor: &Actor, character: Option<Id>, rules: i64, done: Done) -> Entry {
        let Done { title, lines, secret, finished, .. } = done;
        let time = Timestamp::now().round(jiff::Unit::Second).unwrap_or_default();
        Entry {
            id,
            time,
            by: actor.name.clone(),
            character,
            title,
            lines,
            cast: None,
            finished,
            rules,
            secret,
            undone: false,
            is_undo: false,
        }
    }

    pub(crate) fn is_public(&self) -> bool {
        self.lines.iter().any(|line| line.reaches_players(self.secret))
    }

    /// Every entry passes through here on its way to anyone.
    pub(crate) fn seen_by(mut self, viewer: Who) -> Option<Entry> {
        if viewer == Who::Gm {
            return Some(self);
        }
        let heard = std::mem::take(&mut self.lines).into_iter().filter(|line| line.reaches_players(self.secret));
        // What goes well for a hidden caster may be no good news.
        let tone = |line: &Line| if line.overheard && line.tone == Tone::Good { Tone::Plain } else { line.tone };
        let lines: Vec<Line> = heard.map(|line| Line { overheard: false, tone: tone(&line), ..line }).collect();
        if self.secret {
            let (title, finished) = ("Behind the screen".into(), Vec::new());
            return (!lines.is_empty()).then_some(Entry {
                title,
                lines,
                finished,
                character: None,
                cast: None,
                secret: false,
                ..self
            });
        }
        self.finished.retain(|cast| Some(cast.character) == self.character);
        self.finished.iter_mut().for_each(|cast| cast.expected.clear());
        Some(Entry { lines, ..self })
    }

    pub(crate) fn from_story(story: &str, stands: bool) -> Result<Entry> {
        let entry: Entry = serde_json::from_str(story)?;
        Ok(Entry { undone: !entry.is_undo && !stands, ..entry })
    }

    pub(crate) fn stored(&self, changes: &impl Serialize) -> serde_json::Result<Stored> {
        Ok(Stored {
            id: self.id,
            character: self.character,
            rules: self.rules,
            cast: self.cast,
            public: self.is_public(),
            stands: !self.is_undo && !self.undone,
            story: serde_json::to_string(self)?.into(),
            changes: serde_json::to_string(changes)?.into(),
        })
    }
}

/// An entry as its row, which takes a fraction of the memory.
pub(crate) struct Stored {
    pub(crate) id: i64,
    pub(crate) character: Option<Id>,
    pub(crate) rules: i64,
    cast: Option<i64>,
    public: bool,
    stands: bool,
    story: Box<str>,
    changes: Box<str>,
}

impl Stored {
    /// False for an entry from a player's copy.
    pub(crate) fn has_changes(&self) -> bool {
        &*self.changes != "null"
    }

    pub(crate) fn insert(&self, db: &Connection, seat: i64, key: Option<&str>) -> Result<()> {
        let Stored { id, character, cast, public, stands, story, changes, .. } = self;
        let row = params![id, key, seat, character.map(|id| id.0), cast, public, stands, &**story, &**changes];
        db.prepare_cached("INSERT INTO entry VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)")?.execute(row)?;
        Ok(())
    }
}

/// Entries by a condition on the `entry` table, unfiltered.
pub(crate) fn select(db: &Connection, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Entry>> {
    let mut select = db.prepare_cached(&format!("SELECT story, stands FROM entry WHERE {condition}"))?;
    select.query_and_then(values, |row| Entry::from_story(&row.get::<_, String>(0)?, row.get(1)?))?.collect()
}

/// The id of the last entry, or 0.
pub(crate) fn latest(db: &Connection) -> Result<i64> {
    Ok(db.prepare_cached("SELECT coalesce(max(id), 0) FROM entry")?.query_row([], |row| row.get(0))?)
}

pub(crate) fn page(db: &Connection, viewer: Who, page: Page) -> Result<Vec<Entry>> {
    // Two statements, so that each can use its index.
    // What players overhear is under nobody's name.
    let whose =
        if page.character.is_some() { "character = ?4 AND (?3 OR story ->> 'secret' IS NULL)" } else { "?4 IS NULL" };
    let condition = format!("{whose} AND id > ?1 AND id < ?2 AND (public OR ?3) ORDER BY id DESC LIMIT ?5");
    let (after, before) = (page.after.unwrap_or(0), page.before.unwrap_or(i64::MAX));
    let entries =
        select(db, &condition, params![after, before, viewer == Who::Gm, page.character.map(|id| id.0), page.limit])?;
    Ok(entries.into_iter().rev().filter_map(|entry| entry.seen_by(viewer)).collect())
}

/// The latest entries that stand, that changed a record and that the viewer can see, the newest first.
fn changes_to(db: &Connection, viewer: Who, record: &str, page: Page) -> Result<Vec<Entry>> {
    let mut earlier = db.prepare_cached(
        "SELECT change.value ->> 'follows' FROM entry, json_each(entry.changes) AS change
        WHERE entry.id = ?1 AND change.value ->> 'record' = ?2 AND change.value ->> 'follows' < ?1",
    )?;
    let mut head = db.prepare_cached("SELECT head FROM record WHERE key = ?1")?;
    let mut next: Option<i64> = head.query_row([record], |row| row.get(0)).optional()?;
    let mut found = Vec::new();
    while let Some(id) = next.filter(|id| *id > page.after.unwrap_or(0) && found.len() < page.limit as usize) {
        let values = params![id, page.before.unwrap_or(i64::MAX), viewer == Who::Gm];
        let seen = select(db, "id = ?1 AND id < ?2 AND (public OR ?3)", values)?;
        found.extend(seen.into_iter().filter_map(|entry| entry.seen_by(viewer)));
        next = earlier.query_row(params![id, record], |row| row.get(0)).optional()?;
    }
    Ok(found)
}

impl Campaign {
    /// The latest entries, whoever's they are, that changed the sheet or the cast of the page's character. The newest
    /// is first. Secret changes in between make no difference to a player's.
    pub fn changes(&self, viewer: Who, page: Page) -> Result<Vec<Entry>> {
        let db = self.reading()?;
        let mut found = Vec::new();
        for record in page.character.iter().flat_map(|id| [records::character_key(id), records::cast_key(id)]) {
            found.extend(changes_to(&db, viewer, &record, page)?);
        }
        found.sort_by_key(|entry| std::cmp::Reverse(entry.id));
        found.dedup_by_key(|entry| entry.id);
        Ok(found)
    }

    /// Takes time for the entries given, however long the log is. A step of a cast may have no lines.
    pub fn log(&self, viewer: Who, which: Page) -> Result<Vec<Entry>> {
        page(&*self.reading()?, viewer, which)
    }
}
