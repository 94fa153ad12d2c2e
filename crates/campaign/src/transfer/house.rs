//! Writing entries into the campaign's house rules, beside whatever the GM has written there.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use indexmap::IndexMap;
use serde::Serialize;
use spellwright_kit::{Layer, Refusal, RuleKey, Rules, names, refuse, words};
use toml_edit::{DocumentMut, Item, Key, Table, Value, ser::ValueSerializer};

use super::{
    first_few,
    plan::{Plan, Rewrite, Work},
};
use crate::{Result, editions};

/// A draft of the house rules.
pub(super) struct House {
    pub(super) built_in: Rules,
    /// As they are before the draft.
    pub(super) rules: Rules,
    document: DocumentMut,
    /// For each section that has been written to.
    spellings: HashMap<Vec<String>, Spellings>,
    pub(super) changes: Vec<String>,
    pub(super) notes: Vec<String>,
    /// Entries that someone wrote, and the draft replaces.
    overwritten: Vec<String>,
    /// Entries that the draft replaces with something else of the same name: each name, and what to call it.
    displaced: IndexMap<String, String>,
}

/// How each folded name is spelt.
struct Spellings {
    built_in: HashMap<String, String>,
    house: HashMap<String, String>,
}

impl House {
    pub(super) fn open(built_in: &Rules, rules: Rules) -> Result<House> {
        let document = editions::saved_layer(&rules).edit(|document| Ok(std::mem::take(document)))?;
        let (spellings, changes, notes, overwritten, displaced) = Default::default();
        Ok(House { built_in: built_in.clone(), rules, document, spellings, changes, notes, overwritten, displaced })
    }

    /// Makes `name` in `section` come to `wanted`, by writing how that differs from the built-in one.
    /// Each entry takes constant time and one line.
    pub(super) fn put(&mut self, section: &[&str], name: &str, wanted: &toml::Table, imported: bool) -> Result<()> {
        let spelt = self.spellings(section)?.built_in.get(&names::fold(name)).cloned();
        let built_in = spelt.and_then(|spelt| self.built_in.value(section)?.get(spelt));
        let built_in = built_in.and_then(toml::Value::as_table).cloned().unwrap_or_default();
        let differing = wanted.iter().filter(|(key, value)| built_in.get(*key) != Some(value));
        let removed = built_in.keys().filter(|key| !wanted.contains_key(*key)).map(|key| (key.clone(), false.into()));
        let mut entry: toml::Table =
            differing.map(|(key, value)| (key.clone(), value.clone())).chain(removed).collect();
        // Whose it is follows from its having been changed.
        entry.remove("source");
        self.write(section, name, &entry.into(), imported)
    }

    /// Writes an entry just as it is given.
    pub(super) fn write(&mut self, section: &[&str], name: &str, entry: &toml::Value, imported: bool) -> Result<()> {
        let mut value = entry.serialize(ValueSerializer::new()).map_err(|fault| Refusal::new(fault.to_string()))?;
        one_row_a_line(&mut value);
        let after = if imported { format!(" {}", mark(&value)) } else { String::new() };
        value.decor_mut().set_suffix(after);

        let spelt = self.spellings(section)?.house.get(&names::fold(name)).map_or(name, String::as_str).to_owned();
        let (table, mut key) = (open_section(&mut self.document, section)?, Key::new(&spelt));
        comment_above(table, &spelt).into_iter().for_each(|comment| key.leaf_decor_mut().set_prefix(comment));
        if table.insert_formatted(&key, value.into()).is_some_and(|old| !is_as_imported(&old)) {
            self.overwritten.push(name.into());
        }
        Ok(())
    }

    /// Adds to the entries that players cannot read.
    pub(super) fn keep_from_players(&mut self, keys: impl Iterator<Item = RuleKey>) -> Result<()> {
        let mut all = self.rules.gm_only();
        all.extend(keys);
        let mut draft = self.draft();
        draft.set_gm_only(&all)?;
        self.document = draft.edit(|document| Ok(std::mem::take(document)))?;
        Ok(())
    }

    /// Asks for consent to lose an entry, even one that is as it was imported.
    pub(super) fn displace(&mut self, name: &str, called: String) {
        self.displaced.insert(names::fold(name), called);
    }

    fn spellings(&mut self, section: &[&str]) -> Result<&Spellings> {
        let spelling = |key: &str| (names::fold(key), key.to_owned());
        Ok(match self.spellings.entry(section.iter().map(|key| (*key).into()).collect()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let built_in = self.built_in.value(section).and_then(toml::Value::as_table).into_iter().flatten();
                place.insert(Spellings {
                    built_in: built_in.map(|(key, _)| spelling(key)).collect(),
                    house: open_section(&mut self.document, section)?.iter().map(|(key, _)| spelling(key)).collect(),
                })
            }
        })
    }

    fn draft(&self) -> Layer {
        Layer { name: "the house rules with it".into(), text: self.document.to_string() }
    }

    /// The rules under the draft, which must load.
    pub(super) fn drafted(&self) -> Result<Rules> {
        Ok(self.built_in.with([self.draft()])?)
    }

    /// `add` writes entries, and sums them up.
    pub(super) fn plan_with(mut self, add: impl FnOnce(&mut House) -> Result<String>) -> Result<Plan> {
        let summary = add(&mut self)?;
        self.plan(summary)
    }

    pub(super) fn plan(self, summary: String) -> Result<Plan> {
        if self.changes.is_empty() {
            return Ok(Plan::idle(summary, self.notes));
        }
        let work = Work::Rules(Rewrite::between(&self.rules, &self.drafted()?));
        let own = self.overwritten.iter().map(|name| names::fold(name)).collect::<HashSet<_>>();
        let displaced = self.displaced.into_iter().filter(|(name, _)| !own.contains(name)).map(|(_, called)| called);
        let own = (!own.is_empty()).then(|| format!("your own house rules for {}", first_few(&self.overwritten)));
        let lost: Vec<String> = own.into_iter().chain(displaced).collect();
        let overwrites = (!lost.is_empty()).then(|| first_few(&lost));
        Ok(Plan { summary, changes: self.changes, notes: self.notes, overwrites, work })
    }
}

/// The comment on an entry that a later import may update without asking. It holds a checksum (FNV-1a),
/// so that an edit voids it however the edit was made.
fn mark(entry: &Value) -> String {
    let text = entry.clone().decorated("", "").to_string();
    let letters = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let sum = letters.fold(0x811c_9dc5_u32, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("# imported {sum:08x}")
}

fn is_as_imported(entry: &Item) -> bool {
    let Some(entry) = entry.as_value() else { return false };
    entry.decor().suffix().and_then(|after| after.as_str()).is_some_and(|after| after.trim() == mark(entry))
}

fn comment_above(table: &Table, key: &str) -> Option<String> {
    let (key, item) = table.get_key_value(key)?;
    let above = item.as_table().map_or(key.leaf_decor(), Table::decor).prefix()?.as_str()?;
    above.contains('#').then(|| above.into())
}

fn one_row_a_line(entry: &mut Value) {
    let values = entry.as_inline_table_mut().into_iter().flat_map(|entry| entry.iter_mut());
    for rows in
        values.filter_map(|(_, value)| value.as_array_mut()).filter(|rows| rows.iter().any(Value::is_inline_table))
    {
        rows.iter_mut().for_each(|row| row.decor_mut().set_prefix("\n  "));
        rows.set_trailing("\n");
    }
}

/// The table at a path. One that was written inline is given a header, so that its lines can hold comments.
fn open_section<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Result<&'a mut Table> {
    let mut table = document.as_table_mut();
    for key in path {
        let spelt =
            table.iter().map(|(spelt, _)| spelt).find(|spelt| names::same(spelt, key)).unwrap_or(key).to_owned();
        if !table.contains_table(&spelt) {
            let comment = comment_above(table, &spelt);
            let Ok(mut inner) = table.remove(&spelt).unwrap_or_else(toml_edit::table).into_table() else {
                refuse!("the house rules switch `{}` off; take that line out of them first", path.join("."))
            };
            inner.set_implicit(comment.is_none());
            comment.into_iter().for_each(|comment| inner.decor_mut().set_prefix(comment));
            table.insert(&spelt, inner.into());
        }
        table = table[&spelt].as_table_mut().expect("it has just been made a table");
    }
    Ok(table)
}

/// `3 new, 1 changed and 20 unchanged`.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) new: usize,
    pub(super) changed: usize,
    pub(super) same: usize,
}

impl Tally {
    pub(super) fn is_empty(&self) -> bool {
        self.new + self.changed + self.same == 0
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [(self.new, "new"), (self.changed, "changed"), (self.same, "unchanged")].into_iter();
        let parts =
            counts.filter(|(count, _)| *count > 0).map(|(n, how)| format!("{} {how}", words::thousands(n as u64)));
        out.write_str(&words::all(&parts.collect::<Vec<_>>()))
    }
}
