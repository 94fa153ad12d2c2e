//! Lays house rules over a pack.
//!
//! Tables merge key by key, whatever the case; `false` removes anything but a switch; `1`, `2` and so on reach
//! into an array; anything else replaces what was there.

use std::collections::HashMap;

use toml::{Table, Value};

use super::Mistake;
use crate::names;

pub(super) fn merge(base: &mut Value, house: Value) -> Result<(), Mistake> {
    match (base, house) {
        (Value::Table(base), Value::Table(house)) => merge_tables(base, house),
        (Value::Array(base), Value::Table(house)) => house.into_iter().try_for_each(|(key, house)| {
            let count = base.len();
            let item = key.parse::<usize>().ok().and_then(|place| base.get_mut(place.checked_sub(1)?));
            let item = item.ok_or_else(|| {
                Mistake::new([&key], format!("this is a list; give all of it, or a place from 1 to {count}"))
            })?;
            merge(item, house).map_err(|mistake| mistake.under(&key))
        }),
        (base, house) => {
            check_text(&house)?;
            *base = house;
            Ok(())
        }
    }
}

fn merge_tables(base: &mut Table, house: Table) -> Result<(), Mistake> {
    let before = base.contains_key("source").then(|| base.clone());
    let mut spellings: HashMap<String, String> = base.keys().map(|key| (names::fold(key), key.clone())).collect();
    for (key, value) in house {
        let spelt = spellings.entry(names::fold(&key)).or_insert_with(|| key.clone()).clone();
        check_text(&Value::String(key.clone())).map_err(|mistake| mistake.under(&key))?;
        let slot = base.entry(&spelt).or_insert(Value::Boolean(false));
        if !slot.is_bool() && value == Value::Boolean(false) {
            base.remove(&spelt);
        } else {
            merge(slot, value).map_err(|mistake| mistake.under(&key))?;
        }
    }
    // An author's spell that has been changed is no longer theirs.
    if before.is_some_and(|before| before != *base && before.get("source") == base.get("source")) {
        base.insert("source".into(), "house".into());
    }
    Ok(())
}

/// House rules' words are printed, so they must not be able to steer a terminal.
fn check_text(value: &Value) -> Result<(), Mistake> {
    match value {
        Value::String(text) if text.chars().any(|c| c.is_control() && !c.is_whitespace()) => {
            Err(Mistake::new([""; 0], "this holds a control character; remove it"))
        }
        Value::Array(items) => items.iter().try_for_each(check_text),
        Value::Table(table) => table.iter().try_for_each(|(key, value)| {
            check_text(&key.as_str().into()).and_then(|()| check_text(value)).map_err(|mistake| mistake.under(key))
        }),
        _ => Ok(()),
    }
}
