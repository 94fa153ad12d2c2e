//! A whole campaign as JSON. It holds no links, seats or request keys.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Write,
};

use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::value::RawValue;
use spellwright_engine::Who;
use spellwright_kit::{Character, Id, Layer, OpenCast, Saved, Settings};

use super::{
    editions::{self, Edition},
    json::{self, FORMAT, Kind},
    unwritten,
};
use crate::{
    Campaign, Entry, Result,
    diff::Change,
    editions::{BUILT_IN, History},
    log::Stored,
    moment::Moment,
    records::{RULES, SETTINGS, State},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Archive {
    spellwright: Kind,
    format: u64,
    pub(super) characters: BTreeMap<Id, Character>,
    pub(super) casts: BTreeMap<Id, OpenCast>,
    pub(super) shared: BTreeMap<String, Saved>,
    pub(super) settings: Settings,
    /// The edition in force.
    pub(super) house_rules: i64,
    pub(super) editions: BTreeMap<i64, Edition>,
    /// For each record, the last entry that changed it and the last that still stands. Undo needs both.
    pub(super) records: BTreeMap<String, (i64, i64)>,
    /// Written and read apart from the rest, since it is nearly all of a long campaign.
    #[serde(skip_serializing)]
    pub(super) log: Vec<Stored>,
}

impl Archive {
    /// Reads the log's entries on all cores.
    pub(super) fn read(text: &str) -> Result<Archive> {
        #[derive(Deserialize)]
        struct Parts<'a> {
            #[serde(borrow)]
            editions: &'a RawValue,
            log: Vec<&'a RawValue>,
        }
        let Parts { editions, log } = json::parse(text)?;
        // House rules have a check of their own, which lets their comments be.
        json::check_text(text, editions.get())?;
        let start = |entry: &RawValue| entry.get().as_ptr().addr() - text.as_ptr().addr();
        let (from, to) =
            log.first().zip(log.last()).map_or((0, 0), |(first, last)| (start(first), start(last) + last.get().len()));
        let rest = serde_json::from_str([&text[..from], &text[to..]].concat().as_str());
        let log: serde_json::Result<_> = log.par_iter().map(|entry| serde_json::from_str(entry.get())).collect();
        match (rest, log) {
            (Ok(rest), Ok(log)) => Ok(Archive { log, ..rest }),
            // Only the whole file can give a fault's line.
            _ => Ok(json::parse(text)?),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Logged<E, C> {
    entry: E,
    /// None in a player's copy, since they would give secrets away.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<C>,
}

/// Each entry is checked and packed as it is read, so that a long log is never unpacked all at once.
impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Stored, D::Error> {
        let Logged { entry, changes } = Logged::<Entry, Vec<Change>>::deserialize(from)?;
        match changes.iter().flatten().find(|change| !is_record(&change.record)) {
            Some(change) => Err(D::Error::custom(format!("there is no record `{}`", change.record))),
            None => entry.stored(&changes).map_err(D::Error::custom),
        }
    }
}

pub(super) fn is_record(key: &str) -> bool {
    match key.split_once('/') {
        Some(("character" | "cast", id)) => {
            id.parse::<i32>().is_ok_and(|number| number > 0 && number.to_string() == id)
        }
        Some((kind, _)) => kind == "shared",
        None => key == SETTINGS || key == RULES,
    }
}

impl Campaign {
    /// Everything that `viewer` may see, at one moment. The GM's export imports to an exact copy.
    pub fn export(&self, viewer: Who, out: &mut dyn Write) -> Result<()> {
        let db = self.reading()?;
        let moment = Moment::now(&db)?;
        let mut state = State::load(&db)?.0;
        let history = History::since(&db, BUILT_IN)?;
        let stamp = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, (row.get(1)?, row.get(2)?)));
        let records =
            db.prepare("SELECT key, version, head FROM record")?.query_map([], stamp)?.collect::<Result<_, _>>()?;
        drop(db);

        if viewer == Who::Gm {
            let editions = editions::pack(history.layers(), state.edition)?;
            let mut writer = Writer::begin(state, editions, records, out)?;
            self.each_row_at(&moment, |row| {
                let changes = serde_json::from_str(&row.changes)?;
                // An entry that stands is just as it was stored.
                match row.stands {
                    true => writer.add(serde_json::from_str::<&RawValue>(&row.story)?, changes),
                    false => writer.add(Entry::from_story(&row.story, row.stands)?, changes),
                }
            })?;
            return writer.end();
        }
        state.table = state.table.as_players_see_it();
        let mut seen: BTreeSet<i64> =
            state.table.casts.values().map(|cast| cast.rules).chain([state.edition]).collect();
        self.each_entry_at(&moment, viewer, |entry| {
            seen.insert(entry.rules);
            Ok(())
        })?;
        let in_force = self.editions.in_force(&self.editions.load(&self.db, state.edition)?)?;
        let wanted = history.layers().filter(|stored| !matches!(stored, Ok((edition, _)) if !seen.contains(edition)));
        let screened = wanted.map(|stored| {
            let (edition, layers) = stored?;
            let rules = self.editions.built_in.with(Vec::<Layer>::deserialize(layers)?)?.as_players_see_them(&in_force);
            Ok((edition, serde_json::to_value(rules.layers().collect::<Vec<_>>())?))
        });
        let editions = editions::pack(screened, state.edition)?;
        let mut writer = Writer::begin(state, editions, BTreeMap::new(), out)?;
        self.each_entry_at(&moment, viewer, |entry| writer.add(entry, None))?;
        writer.end()
    }
}

/// Writes the table indented, and then the log at one entry a line.
struct Writer<'a> {
    out: &'a mut dyn Write,
    separator: &'static str,
}

impl<'a> Writer<'a> {
    fn begin(
        State { table, edition }: State,
        editions: BTreeMap<i64, Edition>,
        records: BTreeMap<String, (i64, i64)>,
        out: &'a mut dyn Write,
    ) -> Result<Writer<'a>> {
        let head = json::indented(&Archive {
            spellwright: Kind::Campaign,
            format: FORMAT,
            characters: table.characters,
            casts: table.casts,
            shared: table.shared,
            settings: table.settings,
            house_rules: edition,
            editions,
            records,
            log: Vec::new(),
        })?;
        write!(out, "{},\n  \"log\": [", head.strip_suffix("\n}").unwrap_or(&head)).map_err(unwritten)?;
        Ok(Writer { out, separator: "" })
    }

    fn add(&mut self, entry: impl Serialize, changes: Option<&RawValue>) -> Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",");
        write!(self.out, "{separator}\n    {}", serde_json::to_string(&Logged { entry, changes })?).map_err(unwritten)
    }

    fn end(self) -> Result<()> {
        writeln!(self.out, "\n  ]\n}}").map_err(unwritten)
    }
}
