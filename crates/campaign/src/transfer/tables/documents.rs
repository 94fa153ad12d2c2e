//! Finding the roll tables in JSON, however deep a pack, an adventure or a ruleset keeps them.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;
use spellwright_kit::{Result, refuse};

use super::{Found, datasworn, foundry, named_apart};
use crate::transfer::markup::Names;

/// Everything in a file that has an id, for whatever refers to it.
#[derive(Default)]
pub(super) struct Index<'a> {
    documents: HashMap<&'a str, &'a Value>,
    pub(super) names: Names<'a>,
}

impl<'a> Index<'a> {
    /// A document that is given in place, or by its id.
    pub(super) fn whole(&self, given: &'a Value) -> Option<&'a Value> {
        given.as_str().map_or(Some(given), |id| self.documents.get(id).copied())
    }

    fn add(&mut self, node: &'a Value) {
        if let Some(id) = node["_id"].as_str() {
            self.documents.insert(id, node);
            self.names.extend(node["name"].as_str().filter(|name| !name.is_empty()).map(|name| (id, name)));
        }
        children(node).for_each(|child| self.add(child));
    }
}

pub(super) fn text_of<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

/// Generated files hold numbers as `3`, `3.0` or `"3"`.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

pub(super) fn bounds(low: &Value, high: &Value) -> Option<(i32, i32)> {
    Some((number(low)? as i32, number(high)? as i32))
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node.as_array().into_iter().flatten().chain(node.as_object().into_iter().flat_map(|fields| fields.values()))
}

/// A file has one document, or a pack's one on each line.
pub(in crate::transfer) fn from_documents(documents: &[Value]) -> Result<Vec<Found>> {
    let documents = current(documents);
    let mut index = Index::default();
    documents.iter().for_each(|document| index.add(document));
    let mut found = Vec::new();
    for document in documents {
        gather(document, &datasworn::Setting::default(), &index, &mut found);
    }
    if found.is_empty() {
        refuse!("it is JSON, but not a Spellwright export, and holds no Foundry RollTable or Datasworn oracle");
    }
    Ok(named_apart(found))
}

/// A pack is only ever added to, so a later line replaces or deletes an earlier one of the same id.
fn current(documents: &[Value]) -> Vec<&Value> {
    let by_id = documents.iter().enumerate().map(|(line, document)| (document["_id"].as_str().ok_or(line), document));
    by_id.collect::<IndexMap<_, _>>().into_values().filter(|document| document["$$deleted"] != true).collect()
}

fn gather<'a>(node: &'a Value, around: &datasworn::Setting<'a>, index: &Index<'_>, found: &mut Vec<Found>) {
    if let Some(table) = foundry::read(node, index) {
        return found.push(table);
    }
    let setting = around.within(node);
    found.extend(datasworn::read(node, &setting));
    for child in children(node).filter(|child| child.is_object() || child.is_array()) {
        gather(child, &setting, index, found);
    }
}
