//! The house rules that travel with a character: what their sheet needs is added, and the rest is only told.

use std::collections::HashMap;

use spellwright_kit::{Character, Layer, Refusal, RuleKey, Rules, names, words};
use toml::{Table, Value};

use super::{first_few, house::House};
use crate::{Result, needs::take_needed};

/// Their system's part of a campaign's house rules. No sheet needs a secret table, and an open one gets handed on.
pub(super) fn pack(saved: &Layer, character: &Character, in_force: &Rules) -> Result<Table> {
    let secrets = if character.hidden { in_force.secret_tables() } else { in_force.secrets() };
    Ok(saved.without(&secrets)?.parse()?.into_iter().filter(|(key, _)| names::same(key, &character.system)).collect())
}

/// The rules that a character played by.
fn open(built_in: &Rules, packed: &Table) -> Result<Rules> {
    let unsound = |why: String| Refusal::new(format!("its `house_rules` cannot be used; mend or remove them. {why}"));
    let text = toml::to_string(packed).map_err(|fault| unsound(fault.to_string()))?;
    Ok(built_in.with([Layer { name: "house_rules".into(), text }]).map_err(|why| unsound(why.message))?)
}

/// A rule or an entry that was otherwise in the character's campaign.
struct Difference<'a> {
    section: Vec<&'a str>,
    name: &'a str,
    there: &'a Value,
    here: Option<&'a Value>,
    /// Whether adding it would change no rule. A built-in entry is missing only if a house rule removes it.
    is_new: bool,
}

/// Drafts the entries that a sheet needs of those packed with it. Gives the rules here, if they gain anything.
pub(super) fn unpack(house: &mut House, packed: &Table, character: &Character) -> Result<Option<Rules>> {
    if packed.is_empty() {
        return Ok(None);
    }
    let (built_in, here) = (house.built_in.clone(), house.rules.clone());
    let (system, there) = (built_in.game(&character.system)?.info().key, open(&built_in, packed)?);
    let mut others = Vec::new();
    compare(&[system], [&built_in, &there, &here], &mut others);
    let mut needed = take_needed(character, &mut others, |it| it.is_new.then_some((it.name, it.there)))?;
    for entry in &needed {
        house.write(&entry.section, entry.name, entry.there, true)?;
    }
    if character.hidden && !needed.is_empty() {
        house.keep_from_players(
            needed.iter().map(|entry| RuleKey::new(entry.section.iter().copied().chain([entry.name]))),
        )?;
    }
    // The character comes in even if their entries cannot.
    let drafted = (!needed.is_empty()).then(|| house.drafted()).transpose().unwrap_or_else(|why| {
        let keys: Vec<String> = needed.drain(..).map(|entry| entry.key()).collect();
        house.notes.push(format!(
            "The sheet needs {}, which cannot join the house rules here. Make room, and import it again. {why}",
            first_few(&keys)
        ));
        None
    });
    let whose = if character.hidden { ", for the GM only" } else { "" };
    house.changes.extend(needed.iter().map(|entry| format!("+ House rule{whose}: {}", entry.key())));
    if !others.is_empty() {
        let told: Vec<String> = others.iter().map(Difference::told).collect();
        house.notes.push(format!("The rules here stand, but their campaign's differ: {}.", first_few(&told)));
    }
    Ok(drafted)
}

/// Goes down through the pack's own sections, and takes each entry whole.
fn compare<'a>(section: &[&'a str], rules: [&'a Rules; 3], found: &mut Vec<Difference<'a>>) {
    let [built_in, there, here] =
        rules.map(|rules| rules.value(section).and_then(Value::as_table).into_iter().flatten());
    let [built_in, here]: [HashMap<String, &Value>; 2] =
        [built_in, here].map(|entries| entries.map(|(name, value)| (names::fold(name), value)).collect());
    for (name, there) in there {
        let folded = names::fold(name);
        let (built_in, here) = (built_in.get(&folded), here.get(&folded).copied());
        let is_section = built_in.is_some_and(|it| it.is_table() && it.get("source").is_none());
        if here == Some(there) {
            continue;
        } else if is_section && here.is_some() {
            compare(&[section, &[name]].concat(), rules, found);
        } else {
            let is_new = here.is_none() && built_in.is_none();
            found.push(Difference { section: section.into(), name, there, here, is_new });
        }
    }
}

impl Difference<'_> {
    fn key(&self) -> String {
        format!("{}.{}", self.section.join("."), words::excerpt(self.name))
    }

    fn told(&self) -> String {
        let how = match (self.there, self.here) {
            (_, None) => "not here".into(),
            (Value::Table(there), Some(Value::Table(here))) => {
                let keys = there.keys().chain(here.keys().filter(|key| !there.contains_key(*key)));
                let (whose, rest): (Vec<_>, Vec<_>) =
                    keys.filter(|key| there.get(*key) != here.get(*key)).partition(|key| *key == "source");
                format!("in its {}", words::all(if rest.is_empty() { &whose } else { &rest }))
            }
            (there, Some(here)) => {
                format!("{} there, {} here", words::excerpt(&there.to_string()), words::excerpt(&here.to_string()))
            }
        };
        format!("{} ({how})", self.key())
    }
}
