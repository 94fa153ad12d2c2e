//! Which house-rule entries a sheet needs. It holds only their names.

use std::collections::HashSet;

use spellwright_kit::{Character, RuleKey, Rules, names};

use crate::Result;

/// Takes those that the sheet needs out of `candidates`. `entry` gives one's name and value, if it can be taken.
pub(crate) fn take_needed<T>(
    character: &Character,
    candidates: &mut Vec<T>,
    entry: impl Fn(&T) -> Option<(&str, &toml::Value)>,
) -> Result<Vec<T>> {
    let mut named = named_by_sheet(character)?;
    let mut needed = Vec::new();
    // An entry can need others, as a class needs its masteries.
    loop {
        let is_named = |it: &mut T| entry(it).is_some_and(|(name, _)| named.contains(&names::fold(name)));
        let wanted: Vec<T> = candidates.extract_if(.., is_named).collect();
        if wanted.is_empty() {
            return Ok(needed);
        }
        for (_, value) in wanted.iter().filter_map(&entry) {
            gather(&serde_json::to_value(value)?, &mut named);
        }
        needed.extend(wanted);
    }
}

/// The entries that can stay the GM's own, now that players read these sheets. `None` if all can.
pub(crate) fn still_gm_only(rules: &Rules, open: &[&Character]) -> Result<Option<Vec<RuleKey>>> {
    let listed = rules.gm_only();
    let mut kept: Vec<(&RuleKey, Option<&toml::Value>)> = listed.iter().map(|key| (key, key.value_in(rules))).collect();
    for character in open.iter().filter(|_| !listed.is_empty()) {
        take_needed(character, &mut kept, |(key, value)| match key.path()[..] {
            [system, .., name] if names::same(system, &character.system) => Some((name, (*value)?)),
            _ => None,
        })?;
    }
    Ok((kept.len() < listed.len()).then(|| kept.into_iter().map(|(key, _)| key.clone()).collect()))
}

/// Folded: what the sheet holds, what is carried, and what was cast of late.
fn named_by_sheet(character: &Character) -> Result<HashSet<String>> {
    let recent = character.recent.iter().flat_map(|offer| offer.input.values());
    let mut named = character.items.iter().map(|item| &item.name).chain(recent).map(|name| names::fold(name)).collect();
    let sheet: serde_json::Map<_, _> = character.sheet.open()?;
    sheet.values().for_each(|value| gather(value, &mut named));
    Ok(named)
}

fn gather(value: &serde_json::Value, named: &mut HashSet<String>) {
    match value {
        // A name can be made of others: Wyrd-Summoning-Token.
        serde_json::Value::String(text) => named.extend(text.split('-').chain([&**text]).map(names::fold)),
        serde_json::Value::Array(items) => items.iter().for_each(|item| gather(item, named)),
        serde_json::Value::Object(fields) => {
            named.extend(fields.keys().map(|key| names::fold(key)));
            fields.values().for_each(|field| gather(field, named));
        }
        _ => {}
    }
}
