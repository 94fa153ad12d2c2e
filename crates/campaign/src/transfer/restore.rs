//! Checking an exported campaign, and putting it in place.

use std::{collections::HashMap, path::PathBuf};

use rusqlite::Connection;
use serde_json::Value;
use spellwright_engine::Who;
use spellwright_kit::{Character, Id, Refusal, Rules, Saved, Scene, Table, names, refuse, words};

use super::{
    archive::{Archive, is_record},
    checks,
    editions::unpack,
    plan::{Plan, Work, moved_on},
};
use crate::{
    Campaign, Contents, Result,
    act::MOST_CHARACTERS,
    editions::{self, BUILT_IN},
    file::numbered,
    log,
    records::{self, State},
    story, write_output,
};

/// An export that has passed every check.
pub(super) struct Checked {
    archive: Archive,
    state: State,
}

pub(super) fn read(text: &str) -> Result<Checked> {
    let mut archive = Archive::read(text)?;
    let built_in = spellwright_systems::rules();
    let state = State { table: table(&mut archive, &built_in)?, edition: archive.house_rules };
    check_history(&archive)?;
    check_rules(&archive, &state, &built_in)?;
    Ok(Checked { archive, state })
}

/// The table as this version would save it, however the file was indented.
fn table(archive: &mut Archive, rules: &Rules) -> Result<Table> {
    let mut table = Table {
        characters: std::mem::take(&mut archive.characters),
        casts: std::mem::take(&mut archive.casts),
        settings: archive.settings,
        ..Table::default()
    };
    if table.characters.len() > MOST_CHARACTERS {
        refuse!("it is past the limit of {MOST_CHARACTERS} characters");
    }
    let mut taken = HashMap::new();
    for (id, character) in &mut table.characters {
        checks::character(character, rules)?;
        if !is_record(&records::character_key(id)) {
            refuse!("{} cannot have the number {}; characters count from 1", character.name, id.0);
        }
        if let Some(twin) = taken.insert(names::fold(&character.name), character.name.clone()) {
            refuse!("it has two characters called {twin}; rename one");
        }
    }
    // An effect or an entry can outlast its character, and must not then pass to a newcomer with their number.
    let casters = table.characters.values_mut().flat_map(Character::casters_mut).map(|caster| *caster);
    let casters: Vec<Id> = casters.filter(|caster| *caster != Id::UNKNOWN).collect();
    for id in casters.into_iter().chain(archive.log.iter().filter_map(|entry| entry.character)) {
        if !table.characters.contains_key(&id) {
            archive.records.entry(records::character_key(id)).or_default();
        }
    }
    for (id, cast) in &mut table.casts {
        if !table.characters.contains_key(id) {
            refuse!("it has an open cast for character {}, who is missing; take it out of `casts`", id.0);
        }
        for saved in [&mut cast.particulars, &mut cast.state] {
            let value: Value = saved.open()?;
            checks::numbers(&value)
                .map_err(|why| Refusal::new(format!("the open cast of character {}: {why}", id.0)))?;
            *saved = Saved::of(&value);
        }
    }
    for (system, shared) in &archive.shared {
        let game = rules.game(system)?;
        table.shared.insert(game.info().key.into(), game.check_shared(shared)?);
    }
    Ok(table)
}

fn check_history(archive: &Archive) -> Result<()> {
    let mut latest = 0;
    for entry in &archive.log {
        if !(latest + 1..=i32::MAX.into()).contains(&entry.id) {
            refuse!("entry {} of its log is out of order; export it again", entry.id);
        }
        if entry.rules != BUILT_IN && !archive.editions.contains_key(&entry.rules) {
            refuse!("entry {} of its log names house rules that are missing; export it again", entry.id);
        }
        latest = entry.id;
    }
    let fits = |version: i64, head: i64| (0..=latest).contains(&version) && (0..=version).contains(&head);
    match archive.records.iter().find(|(key, (version, head))| !is_record(key) || !fits(*version, *head)) {
        Some((key, _)) => refuse!("its record `{}` does not fit its log; export it again", words::excerpt(key)),
        None => Ok(()),
    }
}

/// Every edition must load, since undo can bring any of them back.
fn check_rules(archive: &Archive, state: &State, built_in: &Rules) -> Result<()> {
    let needed: Vec<i64> = state.table.casts.values().map(|cast| cast.rules).chain([state.edition]).collect();
    let mut scene = Scene::new(state.table.clone(), built_in.clone(), Who::Gm, [0; 32]);
    scene.earlier_rules.push(built_in.clone());
    for unpacked in unpack(&archive.editions, state.edition) {
        let (edition, layers) = unpacked?;
        if !(1..=i32::MAX.into()).contains(&edition) {
            refuse!("it has house rules numbered {edition}, but editions count from 1");
        }
        let mut rules = built_in.with(layers)?;
        rules.edition = edition;
        scene.earlier_rules.extend(needed.contains(&edition).then_some(rules));
    }
    // The last is the one in force.
    for edition in needed {
        match scene.earlier_rules.iter().find(|rules| rules.edition == edition) {
            Some(rules) => scene.rules = rules.clone(),
            None => refuse!("edition {edition} of its house rules is missing; export it again"),
        }
    }
    Ok(checks::casts(&scene).map_err(|why| Refusal::new(format!("{why}; take it out of `casts` in the file")))?)
}

pub(super) fn plan(db: &Connection, file: &str, checked: std::sync::Arc<Checked>) -> Result<Plan> {
    let now = State::load(db)?.0;
    let (table, latest) = (&checked.state.table, log::latest(db)?);
    let contents = Contents { characters: table.characters.len() as i64, entries: checked.archive.log.len() as i64 };
    let summary = format!("The campaign in {file}: {contents}.");
    let mut changes: Vec<String> = table.characters.values().map(|character| format!("+ {}", character.name)).collect();
    changes.extend(now.table.characters.values().map(|character| format!("− {}, as they are now", character.name)));
    changes.extend((checked.state.edition != BUILT_IN).then(|| "+ its house rules".into()));
    let is_partial = checked.archive.log.iter().any(|entry| !entry.has_changes());
    let notes =
        is_partial.then_some("It is a player's copy: the GM's secrets are missing, and its log cannot be undone.");
    let here = Contents::of(db)?;
    let overwrites = (!here.is_empty()).then(|| format!("this whole campaign, with its {here}"));
    let notes = notes.into_iter().map(Into::into).collect();
    Ok(Plan { summary, changes, notes, overwrites, work: Work::Restore { checked, latest } })
}

impl Campaign {
    /// Adds no entry, so that the copy is exact. Gives the file in which what was here is kept.
    pub(super) fn restore(&mut self, checked: &Checked, latest: i64) -> Result<Option<PathBuf>> {
        let check_fresh = |db: &Connection| if log::latest(db)? == latest { Ok(()) } else { Err(moved_on()) };
        check_fresh(&*self.reading()?)?;
        let is_empty = self.contents()?.is_empty();
        let copy = self.path().filter(|_| !is_empty).map(|path| numbered(path, "replaced", ".json"));
        if let Some(copy) = &copy {
            write_output(copy, |out| self.export(Who::Gm, out))?;
        }
        self.save(|db| check_fresh(db).and_then(|()| story::replace(db, || fill(db, checked))))?;
        Ok(copy)
    }
}

fn fill(db: &Connection, Checked { archive, state }: &Checked) -> Result<()> {
    State { table: Table::default(), edition: BUILT_IN }.save(state, db, 0)?;
    for (key, (version, head)) in &archive.records {
        // These two are there at their defaults once they have been changed and changed back.
        let value = match key.as_str() {
            records::SETTINGS => serde_json::to_value(state.table.settings)?,
            records::RULES => state.edition.into(),
            _ => records::read(db, key)?.0,
        };
        records::write(db, key, &value, *version, *head)?;
    }
    let as_stored = |(edition, layers)| Ok((edition, serde_json::to_value::<Vec<_>>(layers)?));
    editions::write(db, unpack(&archive.editions, state.edition).map(|edition| edition.and_then(as_stored)))?;
    archive.log.iter().try_for_each(|entry| entry.insert(db, 0, None))
}
