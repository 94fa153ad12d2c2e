//! The editions of the house rules in an export.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use spellwright_kit::{Layer, Refusal};

use crate::{
    Result,
    diff::{self, Edit},
};

/// A layer of house rules, in lines so that it can be read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lines {
    name: String,
    lines: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "an edition of the house rules is neither `lines` nor `edits`")]
pub(super) enum Edition {
    Whole(Vec<Lines>),
    /// What the next edition changed, passing over the one in force.
    Changed {
        edits: Vec<Edit>,
    },
}

/// The edition in force is whole, and nothing rests on it, so that it can be edited.
pub(super) fn pack(
    newest_first: impl Iterator<Item = Result<(i64, Value)>>,
    in_force: i64,
) -> Result<BTreeMap<i64, Edition>> {
    let mut packed = BTreeMap::new();
    let mut next = None;
    for stored in newest_first {
        let (id, layers) = stored?;
        let edition = match next.as_ref().filter(|_| id != in_force) {
            Some(next) => Edition::Changed { edits: diff::edits(&layers, next) },
            None => {
                let lines = |Layer { name, text }| Lines { name, lines: text.split('\n').map(Into::into).collect() };
                Edition::Whole(Vec::<Layer>::deserialize(&layers)?.into_iter().map(lines).collect())
            }
        };
        packed.insert(id, edition);
        if id != in_force {
            next = Some(layers);
        }
    }
    Ok(packed)
}

/// Each edition's layers, the newest first, with only one in memory.
pub(super) fn unpack(
    editions: &BTreeMap<i64, Edition>,
    in_force: i64,
) -> impl Iterator<Item = Result<(i64, Vec<Layer>)>> {
    let mut next = Value::Null;
    editions.iter().rev().map(move |(id, edition)| {
        let misfit = || Refusal::new(format!("edition {id} of its house rules does not fit the next; export it again"));
        let mut layers: Vec<Layer> = match edition {
            Edition::Whole(layers) => {
                layers.iter().map(|layer| Layer { name: layer.name.clone(), text: layer.lines.join("\n") }).collect()
            }
            Edition::Changed { edits } => {
                diff::revert(next.clone(), edits).and_then(|it| serde_json::from_value(it).ok()).ok_or_else(misfit)?
            }
        };
        if *id != in_force {
            next = serde_json::to_value(&layers)?;
        }
        for layer in &mut layers {
            layer.name = layer.name.replace(char::is_control, " ");
        }
        Ok((*id, layers))
    })
}
