//! What differs between two JSON values, in room that grows with the difference and not with the values.

use std::{hash::Hash, ops::Range};

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Text up to this many bytes is easier to read whole, and hardly longer.
const SHORT_TEXT: usize = 200;

/// One record's part in an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub(crate) record: String,
    /// The entry that had last changed it, or 0.
    pub(crate) follows: i64,
    pub(crate) edits: Vec<Edit>,
}

/// A JSON pointer, with what was there before and after. Edits are made in order.
///
/// With a fourth part, the two are not the whole of a list, an object or a text, but the stretch of it that begins at
/// that item, field or byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit(String, Value, Value, #[serde(default, skip_serializing_if = "Option::is_none")] Option<usize>);

pub(crate) fn edits(before: &Value, after: &Value) -> Vec<Edit> {
    let mut found = Vec::new();
    compare("", before, after, &mut found);
    found
}

fn compare(pointer: &str, before: &Value, after: &Value, found: &mut Vec<Edit>) {
    match (before, after) {
        (Value::Object(old), Value::Object(new)) => compare_objects(pointer, old, new, found),
        (Value::Array(old), Value::Array(new)) => compare_lists(pointer, old, new, found),
        _ if before == after => {}
        (Value::String(old), Value::String(new)) if old.len().min(new.len()) > SHORT_TEXT => {
            compare_texts(pointer, old, new, found);
        }
        _ => found.push(Edit(pointer.into(), before.clone(), after.clone(), None)),
    }
}

/// Each stretch of `old` that gave way to a stretch of `new`, in order. Either may be empty.
fn stretches<T: Hash + Eq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: imara_diff::Interner::new(0) };
    input.update_before(old);
    input.update_after(new);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    Diff::compute(Algorithm::Myers, &input).hunks().map(|hunk| (widen(hunk.before), widen(hunk.after))).collect()
}

fn compare_lists(pointer: &str, old: &[Value], new: &[Value], found: &mut Vec<Edit>) {
    // As text, since objects that are equal but in another order still differ: a sheet shows them in order.
    for (gone, come) in stretches(old.iter().map(Value::to_string), new.iter().map(Value::to_string)) {
        let paired = gone.len().min(come.len());
        for (from, to) in gone.clone().zip(come.clone()) {
            compare(&format!("{pointer}/{to}"), &old[from], &new[to], found);
        }
        if gone.len() != come.len() {
            let before = Value::from(&old[gone][paired..]);
            let after = Value::from(&new[come.clone()][paired..]);
            found.push(Edit(pointer.into(), before, after, Some(come.start + paired)));
        }
    }
}

fn compare_objects(pointer: &str, old: &Map<String, Value>, new: &Map<String, Value>, found: &mut Vec<Edit>) {
    let moved = if old.keys().eq(new.keys()) { Vec::new() } else { stretches(old.keys(), new.keys()) };
    let fields = |of: &Map<String, Value>, range: &Range<usize>| -> Value {
        of.iter().skip(range.start).take(range.len()).map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    // All that go are taken out before any comes, so that a field that has moved is never there twice.
    for (gone, _) in moved.iter().rev().filter(|(gone, _)| !gone.is_empty()) {
        found.push(Edit(pointer.into(), fields(old, gone), Map::new().into(), Some(gone.start)));
    }
    for (_, come) in moved.iter().filter(|(_, come)| !come.is_empty()) {
        found.push(Edit(pointer.into(), Map::new().into(), fields(new, come), Some(come.start)));
    }
    for (at, (key, after)) in new.iter().enumerate() {
        if !moved.iter().any(|(_, come)| come.contains(&at)) {
            compare(&format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), &old[key], after, found);
        }
    }
}

/// Finds the lines that differ, and then leaves out what they begin and end with alike.
fn compare_texts(pointer: &str, old: &str, new: &str, found: &mut Vec<Edit>) {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    let mut line = 0;
    let mut byte = 0;
    for (gone, come) in stretches(old.iter(), new.iter()) {
        byte += new[line..come.start].iter().map(|line| line.len()).sum::<usize>();
        line = come.start;
        let before = old[gone].concat();
        let after = new[come].concat();
        let start = bytes_alike(before.chars(), after.chars());
        let end = bytes_alike(before[start..].chars().rev(), after[start..].chars().rev());
        let middle = |text: &str| Value::from(&text[start..text.len() - end]);
        found.push(Edit(pointer.into(), middle(&before), middle(&after), Some(byte + start)));
    }
}

fn bytes_alike(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(letter, _)| letter.len_utf8()).sum()
}

/// Takes edits back. `None` if the value is not as they left it.
pub(crate) fn revert(mut value: Value, edits: &[Edit]) -> Option<Value> {
    for Edit(pointer, before, after, start) in edits.iter().rev() {
        let now = value.pointer_mut(pointer)?;
        match start {
            Some(start) => revert_stretch(now, *start, before, after)?,
            None if now == after => *now = before.clone(),
            None => return None,
        }
    }
    Some(value)
}

fn revert_stretch(now: &mut Value, start: usize, before: &Value, after: &Value) -> Option<()> {
    match (now, before, after) {
        (Value::Array(items), Value::Array(before), Value::Array(after)) if items.get(start..)?.starts_with(after) => {
            items.splice(start..start + after.len(), before.iter().cloned());
        }
        (Value::String(text), Value::String(before), Value::String(after)) if text.get(start..)?.starts_with(after) => {
            text.replace_range(start..start + after.len(), before);
        }
        (Value::Object(fields), Value::Object(before), Value::Object(after)) => {
            let mut in_order: Vec<(String, Value)> = std::mem::take(fields).into_iter().collect();
            if !in_order.get(start..)?.iter().take(after.len()).map(|(key, value)| (key, value)).eq(after) {
                return None;
            }
            in_order.splice(start..start + after.len(), before.clone());
            fields.extend(in_order);
        }
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};
    use serde_json::json;

    use super::*;

    /// Few enough kinds of value that two of them often have parts in common.
    fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![(0..3).prop_map(Value::from), "(é\n|è|a{70}\n|b{70}){0,12}".prop_map(Value::from)];
        leaf.prop_recursive(2, 24, 6, |inner| {
            prop_oneof![
                vec(inner.clone(), 0..6).prop_map(Value::from),
                vec(("[ab/~]", inner), 0..6).prop_map(Value::from_iter)
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn reverting_gives_back_the_value_with_its_order(before in values(), after in values(), other in values()) {
            let stored = serde_json::to_string(&edits(&before, &after)).unwrap();
            let edits: Vec<Edit> = serde_json::from_str(&stored).unwrap();
            prop_assert_eq!(revert(after, &edits).unwrap().to_string(), before.to_string());
            // An imported log can set any edit against any value, which must not panic.
            revert(other, &edits);
        }
    }

    #[test]
    fn small_changes_far_apart_in_anything_long_take_little_room() {
        let names = |changed: bool| {
            let kept = (0..2000).filter(move |number| !changed || ![3, 1000].contains(number));
            kept.chain(changed.then_some(3)).map(|number| format!("thing {number}"))
        };
        let shapes: [&dyn Fn(bool) -> Value; 4] = [
            &|changed| names(changed).map(|name| json!({ "name": name, "count": 1 })).collect(),
            &|changed| names(changed).map(|name| (name, 1)).collect(),
            &|changed| names(changed).collect::<Vec<_>>().join("\n").into(),
            &|changed| format!("{0}{changed}{0}", "on one line ".repeat(400)).into(),
        ];
        for shape in shapes {
            let stored = serde_json::to_string(&edits(&shape(false), &shape(true))).unwrap();
            assert!(stored.len() < 200, "{stored}");
        }
    }
}
