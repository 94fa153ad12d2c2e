//! Where a rule, an entry or a table of them stands in the rules.

use std::fmt;

use toml_edit::Key;

use super::Rules;
use crate::{Result, names, refuse, words};

/// `sorcery.max_boosts`. Like names, keys match whatever their case.
#[derive(Clone, Debug)]
pub struct RuleKey(Vec<String>);

impl RuleKey {
    pub fn new<'a>(path: impl IntoIterator<Item = &'a str>) -> RuleKey {
        RuleKey(path.into_iter().map(Into::into).collect())
    }

    /// Splits a dotted key. Names with spaces need no quotes.
    pub fn parse(key: &str) -> Result<RuleKey> {
        let RuleKey(path) = match Key::parse(key) {
            Ok(keys) => RuleKey::new(keys.iter().map(Key::get)),
            Err(_) => RuleKey::new(key.split('.').map(str::trim)),
        };
        if !(2..=16).contains(&path.len()) || path.iter().any(String::is_empty) {
            refuse!("`{}` is not a rule's key; write it in full, like sorcery.max_boosts", words::excerpt(key));
        }
        Ok(RuleKey(path))
    }

    pub fn path(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// Whether `other` is this key, or one beneath it.
    pub(super) fn covers(&self, other: &RuleKey) -> bool {
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(|(mine, theirs)| names::same(mine, theirs))
    }

    pub fn value_in<'a>(&self, rules: &'a Rules) -> Option<&'a toml::Value> {
        let (system, rest) = self.0.split_first()?;
        rest.iter().try_fold(rules.value(&[&names::fold(system)])?, |value, wanted| {
            let spelt_otherwise = || Some(value.as_table()?.iter().find(|(name, _)| names::same(name, wanted))?.1);
            value.get(wanted).or_else(spelt_otherwise)
        })
    }
}

impl PartialEq for RuleKey {
    fn eq(&self, other: &RuleKey) -> bool {
        self.0.len() == other.0.len() && self.covers(other)
    }
}

impl fmt::Display for RuleKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(|part| Key::new(part).display_repr().into_owned()).collect();
        out.write_str(&parts.join("."))
    }
}
