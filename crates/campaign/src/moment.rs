//! Reading the whole log as it stood at one moment, a little at a time, while play goes on.
//!
//! An entry never changes, except that it can be undone. So a moment is its last entry, and which were undone by then.

use std::collections::HashSet;

use rusqlite::{Connection, params};
use spellwright_engine::Who;
use spellwright_kit::Refusal;

use crate::{Campaign, Entry, Fault, Result, file::Save, log};

/// What is read in one transaction, which a save waits well under a millisecond for.
const BYTES_AT_ONCE: usize = 256 * 1024;

pub(crate) struct Moment {
    era: i64,
    latest: i64,
    fallen: HashSet<i64>,
}

/// An entry as it is stored.
pub(crate) struct Row {
    id: i64,
    pub(crate) story: String,
    pub(crate) stands: bool,
    pub(crate) changes: String,
}

impl Moment {
    /// The caller holds a transaction.
    pub(crate) fn now(db: &Connection) -> Result<Moment> {
        let mut select = db.prepare_cached("SELECT id FROM entry WHERE NOT stands")?;
        let fallen = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(Moment { era: Save::last(db)?.era, latest: log::latest(db)?, fallen })
    }

    /// The next few rows. Those that players see nothing of are among them.
    fn rows_after(&self, db: &Connection, after: i64) -> Result<Vec<Row>> {
        if Save::last(db)?.era != self.era {
            return Err(Fault::Stale("the campaign was replaced while it was being read; try again".into()));
        }
        let mut select =
            db.prepare_cached("SELECT id, story, changes FROM entry WHERE id > ?1 AND id <= ?2 ORDER BY id")?;
        let mut found = select.query(params![after, self.latest])?;
        let mut rows = Vec::new();
        let mut bytes = 0;
        while bytes < BYTES_AT_ONCE
            && let Some(row) = found.next()?
        {
            let (id, story, changes): (i64, String, String) = row.try_into()?;
            bytes += story.len() + changes.len();
            rows.push(Row { id, story, stands: !self.fallen.contains(&id), changes });
        }
        Ok(rows)
    }
}

impl Campaign {
    /// Reads the whole log, oldest first, without holding it in memory. `take` may be as slow as it likes.
    pub fn each_entry(&self, viewer: Who, take: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        let moment = Moment::now(&*self.reading()?)?;
        self.each_entry_at(&moment, viewer, take)
    }

    pub(crate) fn each_entry_at(
        &self,
        moment: &Moment,
        viewer: Who,
        mut take: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        self.each_row_at(moment, |row| {
            let entry = Entry::from_story(&row.story, row.stands)?;
            let is_seen = viewer == Who::Gm || entry.is_public();
            entry.seen_by(viewer).filter(|_| is_seen).map_or(Ok(()), &mut take)
        })
    }

    pub(crate) fn each_row_at(&self, moment: &Moment, mut take: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let mut after = 0;
        loop {
            self.budget.allow(0, 0).map_err(Refusal::from)?;
            let rows = moment.rows_after(&*self.reading()?, after)?;
            let Some(last) = rows.last() else { return Ok(()) };
            after = last.id;
            rows.into_iter().try_for_each(&mut take)?;
        }
    }
}
