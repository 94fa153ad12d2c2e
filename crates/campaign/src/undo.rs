//! Undo: a new, visible entry that takes an earlier one back.

use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{Done, Id, Line, Refusal, Tone, refuse};

use crate::{
    Actor, Campaign, Entry, Fault, Outcome, Result,
    act::Writing,
    diff::{self, Change},
    log, records, seats,
};

/// With nothing named, the last thing done: by anyone if the GM asks, and otherwise by that player.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Undo {
    /// The last thing done for this character.
    pub character: Option<Id>,
    /// This entry. A button sends it, so that it never takes back something newer than it showed.
    pub entry: Option<i64>,
    /// As in a request.
    pub key: Option<String>,
}

impl Campaign {
    /// In an open cast, takes back the last step; otherwise the whole cast or other action.
    pub fn undo(&mut self, actor: &Actor, undo: &Undo) -> Result<Outcome> {
        self.write(actor, undo.key.as_deref(), |writing| Ok((writing.undo(undo)?, Vec::new())))
    }

    /// The entry that an undo would begin with.
    pub fn next_undo(&self, actor: &Actor, character: Option<Id>) -> Result<Option<Entry>> {
        let last = target(&*self.reading()?, actor, &Undo { character, ..Undo::default() })?;
        Ok(last.and_then(|entry| entry.seen_by(actor.role)))
    }
}

fn target(db: &Connection, actor: &Actor, undo: &Undo) -> Result<Option<Entry>> {
    let seat = (actor.role == Who::Player).then_some(actor.seat);
    let wanted = [("id", undo.entry), ("character", undo.character.map(|id| id.0)), ("seat", seat)];
    let (columns, values): (String, Vec<i64>) =
        wanted.into_iter().filter_map(|(column, value)| Some((format!(" AND {column} = ?"), value?))).unzip();
    Ok(log::select(db, &format!("stands{columns} ORDER BY id DESC LIMIT 1"), rusqlite::params_from_iter(values))?.pop())
}

impl Writing<'_> {
    fn undo(&self, undo: &Undo) -> Result<Entry> {
        let Some(last) = target(self.db, self.actor, undo)? else {
            refuse!(
                "{}",
                if undo.entry.is_some() {
                    "that is already undone, or is not yours to undo"
                } else {
                    "there is nothing to undo"
                }
            )
        };
        self.check_allowed(&last)?;
        let still_open = last.character.is_some_and(|id| self.before.table.casts.contains_key(&id));
        let steps = match (last.cast.filter(|_| !still_open), last.character) {
            (Some(cast), Some(id)) => {
                let of_the_cast =
                    r#"character = ?1 AND id BETWEEN ?2 AND ?3 AND "cast" = ?2 AND stands ORDER BY id DESC"#;
                log::select(self.db, of_the_cast, params![id.0, cast, last.id])?
            }
            _ => vec![last.clone()],
        };
        let mut text = match last.cast {
            Some(cast) if still_open && cast != last.id => format!("Undone: the last step of {}.", last.title),
            _ => format!("Undone: {}.", last.title),
        };
        for step in &steps {
            let changes = self.changes_of(step)?;
            match self.built_on_by(step, &changes)? {
                // The GM's secret steps are not a player's to take back.
                _ if step.secret && self.actor.role == Who::Player => {}
                None => {
                    self.take_back(step, &changes)?;
                    continue;
                }
                Some(later) if later > last.id => {
                    refuse!(
                        "{} cannot be undone, because {} has since built on it; that must be undone first",
                        last.title,
                        self.describe(later)?
                    )
                }
                // Refusing here would leave the cast and the entry amid its steps each waiting on the other.
                Some(_) => {}
            }
            text = format!(
                "Undone: the later steps of {}. It is open again, because something else happened during it.",
                last.title
            );
            break;
        }
        // Only an imported log that was edited can lead here.
        if target(self.db, self.actor, &Undo { entry: Some(last.id), ..Undo::default() })?.is_some() {
            refuse!("{} cannot be undone: the log does not agree with itself about it", last.title);
        }
        self.check_characters()?;
        let secret =
            !steps.iter().any(Entry::is_public) && (last.secret || last.cast.is_none()) && self.actor.role == Who::Gm;
        let done = Done {
            title: "Undo".into(),
            lines: vec![Line::new(Tone::Overruled, text)],
            secret: secret || last.secret,
            ..Done::default()
        };
        Ok(Entry { is_undo: true, ..Entry::new(self.id, self.actor, last.character, self.before.edition, done) })
    }

    fn check_allowed(&self, entry: &Entry) -> Result<()> {
        if !self.before.table.settings.players_undo {
            self.actor.must_be_gm("undo at this table")?;
        }
        let owners = seats::owners(self.db)?;
        let hidden = |id: Id| self.before.table.characters.get(&id).is_some_and(|character| character.hidden);
        match entry.character {
            Some(id) if hidden(id) || owners.get(&id) != Some(&self.actor.seat) => {
                self.actor.must_be_gm("undo for a character that is not yours")
            }
            _ => Ok(()),
        }
    }

    fn changes_of(&self, entry: &Entry) -> Result<Vec<Change>> {
        let changes: String =
            self.db.query_row("SELECT changes FROM entry WHERE id = ?1", [entry.id], |row| row.get(0))?;
        let lost = || format!("{} came from a player's copy of the campaign, so it cannot be undone", entry.title);
        Ok(serde_json::from_str::<Option<_>>(&changes)?.ok_or_else(|| Refusal::new(lost()))?)
    }

    /// The latest entry that has changed something that this one changed.
    fn built_on_by(&self, entry: &Entry, changes: &[Change]) -> Result<Option<i64>> {
        let heads = changes.iter().map(|change| Ok(records::read(self.db, &change.record)?.1));
        Ok(heads.collect::<Result<Vec<i64>>>()?.into_iter().filter(|head| *head != entry.id).max())
    }

    fn take_back(&self, entry: &Entry, changes: &[Change]) -> Result<()> {
        for change in changes {
            let before = diff::revert(records::read(self.db, &change.record)?.0, &change.edits);
            let before = before.ok_or_else(|| {
                Refusal::new(format!("{} cannot be undone: the sheets are not as it left them", entry.title))
            })?;
            records::write(self.db, &change.record, &before, self.id, change.follows)?;
        }
        self.db.execute("UPDATE entry SET stands = 0 WHERE id = ?1", [entry.id])?;
        Ok(())
    }

    /// Undoing a renaming or a removal must not bring back a name that has since been taken.
    /// Nor may an imported log, which anyone can edit, bring back a sheet that is out of bounds.
    /// Nor may someone vanish from under an open cast.
    fn check_characters(&self) -> Result<()> {
        let mut taken = std::collections::HashSet::new();
        let unreadable =
            |why| Refusal::new(format!("that cannot be undone, as its entry in the log is damaged: {why}"));
        let (after, _) = records::State::load(self.db).map_err(unreadable)?;
        let scene = after.scene(self.db, self.editions, self.actor.role, [0; 32])?;
        let characters = &scene.table.characters;
        scene.check_nobody_is_missed(&self.before.table.roll_call())?;
        for (_, character) in characters.iter().filter(|(id, now)| self.before.table.characters.get(id) != Some(now)) {
            self.editions.built_in.game(&character.system)?.check_sheet(&character.sheet)?;
        }
        match characters.values().find(|character| !taken.insert(spellwright_kit::names::fold(&character.name))) {
            Some(twin) => {
                refuse!("undoing that would make two characters called {}; rename the newer one first", twin.name)
            }
            None => Ok(()),
        }
    }

    fn describe(&self, id: i64) -> Result<String, Fault> {
        let seen = log::select(self.db, "id = ?1", [id])?
            .pop()
            .filter(|entry| entry.is_public() || self.actor.role == Who::Gm)
            .and_then(|entry| entry.seen_by(self.actor.role));
        Ok(seen
            .map_or_else(|| "the GM".into(), |entry| format!("entry {} ({}, by {})", entry.id, entry.title, entry.by)))
    }
}
