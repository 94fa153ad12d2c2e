//! What an entry changed, kept small so that a long log stays small.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One record's part in an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub(crate) record: String,
    /// The entry that had last changed it, or 0.
    pub(crate) follows: i64,
    pub(crate) edits: Vec<Edit>,
}

/// A JSON pointer, with the value there before and after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit(pub(crate) String, pub(crate) Value, pub(crate) Value);

pub(crate) fn edits(before: &Value, after: &Value) -> Vec<Edit> {
    let mut found = Vec::new();
    compare(String::new(), before, after, &mut found);
    found
}

fn compare(pointer: String, before: &Value, after: &Value, found: &mut Vec<Edit>) {
    match (before, after) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            for ((key, old), new) in old.iter().zip(new.values()) {
                compare(format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), old, new, found);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (at, (old, new)) in old.iter().zip(new).enumerate() {
                compare(format!("{pointer}/{at}"), old, new, found);
            }
        }
        // Objects that are equal but in another order still differ: a sheet shows them in order.
        _ if before == after && !before.is_object() => {}
        _ => found.push(Edit(pointer, before.clone(), after.clone())),
    }
}

/// Takes edits back. `None` if the value is not as they left it.
pub(crate) fn revert(mut value: Value, edits: &[Edit]) -> Option<Value> {
    for Edit(pointer, before, after) in edits {
        *value.pointer_mut(pointer).filter(|now| *now == after)? = before.clone();
    }
    Some(value)
}
