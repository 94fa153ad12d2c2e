//! The bounds that play keeps to, applied to characters and casts from a file.

use serde_json::Value;
use spellwright_kit::{Character, Field, Refusal, Result, Rules, Scene, limits, names, refuse, words};

/// Systems build a note from several things that people typed.
const LONGEST_TEXT: usize = 4 * limits::NOTE;
const LARGEST_NUMBER: f64 = 10_000_000.0;

pub(super) fn name(name: &str) -> Result<()> {
    Field::text("name", "Name").check(name)?;
    if names::fold(name).is_empty() || name != name.trim() {
        refuse!("`{}` cannot be a name; give it a letter, and no space at either end", words::excerpt(name));
    }
    Ok(())
}

/// Also puts the sheet in the form that this version saves.
pub(super) fn character(character: &mut Character, rules: &Rules) -> Result<()> {
    let who = words::excerpt(&character.name);
    bounds(character, rules).map_err(|why| Refusal::new(format!("{who}'s sheet cannot be used: {why}")))
}

fn bounds(character: &mut Character, rules: &Rules) -> Result<()> {
    name(&character.name)?;
    Field::note("notes", "Notes").check(&character.notes)?;
    let game = rules.game(&character.system)?;
    character.system = game.info().key.into();
    // The place that a fault gives is within the sheet, not within the file.
    let unplaced = |why: Refusal| Refusal::new(why.message.split(" at line ").next().unwrap_or_default());
    character.sheet = game.check_sheet(&character.sheet).map_err(unplaced)?;

    let items = character.items.iter().flat_map(|item| [&item.name, &item.note, &item.unit]);
    let effects = character.effects.iter().flat_map(|effect| [&effect.name, &effect.note]);
    let recent = character.recent.iter().flat_map(|offer| offer.input.values().chain([&offer.label]));
    if let Some(text) = items.chain(effects).chain(recent).find(|text| text.chars().count() > LONGEST_TEXT) {
        refuse!("`{}` is past the limit of {LONGEST_TEXT} characters; shorten it", words::excerpt(text));
    }
    if let Some(item) = character.items.iter().find(|item| item.count < 0) {
        refuse!("the count of `{}` is below 0; raise it, or remove the item", words::excerpt(&item.name));
    }
    let wild = |amount: &i32| !(-limits::TOTAL..=limits::TOTAL).contains(amount);
    if let Some(effect) = character.effects.iter().find(|effect| effect.marks.values().any(wild)) {
        refuse!("a mark on `{}` is past the limit of {}; lower it", words::excerpt(&effect.name), limits::TOTAL);
    }
    Ok(())
}

/// A cast's own data has no check like a sheet's, so its numbers are kept where sums cannot overflow.
pub(super) fn numbers(value: &Value) -> Result<()> {
    match value {
        Value::Array(items) => items.iter().try_for_each(numbers),
        Value::Object(fields) => fields.values().try_for_each(numbers),
        Value::Number(number) if number.as_f64().is_none_or(|number| number.abs() > LARGEST_NUMBER) => {
            refuse!("{number} is past the limit of {LARGEST_NUMBER}; lower it")
        }
        _ => Ok(()),
    }
}

/// Every open cast must be able to say what it is waiting for.
pub(super) fn casts(scene: &Scene) -> Result<()> {
    for id in scene.table.casts.keys() {
        if let Err(why) = scene.cast_view(*id) {
            refuse!("{}'s open cast could not go on ({why})", scene.name(*id));
        }
    }
    Ok(())
}
