//! One file's worth of house rules.

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

use super::{RuleKey, pasted};
use crate::{Refusal, Result, limits, names, refuse, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// What to call it in a message, such as its file's name.
    pub name: String,
    /// TOML, as its author wrote it.
    pub text: String,
}

impl Layer {
    /// A house-rules file that someone has supplied.
    pub fn file(name: &str, text: &str) -> Result<Layer> {
        if text.len() > limits::RULES_FILE {
            refuse!("{name} is past the limit of 1 MB for house rules; keep only what differs from the built-in rules");
        }
        Ok(Layer { name: name.into(), text: pasted::mended(text) })
    }

    /// One `--set KEY=VALUE`.
    pub fn setting(key: &str, value: &str) -> Result<Layer> {
        let mut layer = Layer { name: "--set".into(), text: String::new() };
        layer.set(key, value)?;
        Ok(layer)
    }

    /// The same for one of a system's rules, whose key may leave the system out.
    pub fn rule(system: &str, key: &str, value: &str) -> Result<Layer> {
        // A rulebook's key is its file's name, which may need quotes.
        let within = key.strip_prefix(system).and_then(|rest| rest.strip_prefix('.'));
        match within.or((!key.contains('.')).then_some(key)) {
            Some(name) => Layer::setting(&format!("{}.{name}", Key::new(system).display_repr()), value),
            None => Layer::setting(key, value),
        }
    }

    /// Sets one rule, keeping the rest of the text and its comments. A value that is not TOML is text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let value = value.trim().parse::<Value>().unwrap_or_else(|_| value.trim().into());
        self.edit(|document| {
            *Layer::entry(document, &RuleKey::parse(key)?.path())? = Item::Value(value);
            Ok(())
        })
    }

    /// Takes one rule, or a table of them, back out.
    pub fn unset(&mut self, key: &str) -> Result<()> {
        let rule = RuleKey::parse(key).unwrap_or_else(|_| RuleKey::new([key]));
        self.edit(|document| match std::mem::take(Layer::entry(document, &rule.path())?) {
            Item::None => refuse!("the house rules do not set `{}`", words::excerpt(key)),
            _ => Ok(()),
        })
    }

    /// Adds another file's rules to these. Where both set a rule, the other's stands.
    pub fn absorb(&mut self, other: &Layer) -> Result<()> {
        fn lay(document: &mut DocumentMut, path: &[&str], item: &Item) -> Result<()> {
            let slot = Layer::entry(document, path)?;
            match item.as_table_like().filter(|_| slot.is_table_like() || slot.is_array() || slot.is_array_of_tables())
            {
                Some(table) => table.iter().try_for_each(|(key, item)| lay(document, &[path, &[key]].concat(), item)),
                None => {
                    *slot = item.clone();
                    // An inline table can hold only values.
                    if Layer::entry(document, &path[..path.len() - 1])?.is_value() {
                        Layer::entry(document, path)?.make_value();
                    }
                    Ok(())
                }
            }
        }
        if self.text.trim().is_empty() {
            self.text.clone_from(&other.text);
            return Ok(());
        }
        other.clone().edit(|theirs| self.edit(|ours| lay(ours, &[], theirs.as_item())))
    }

    /// Changes the text as a document, keeping its comments.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut DocumentMut) -> Result<T>) -> Result<T> {
        let parsed = self.text.parse::<DocumentMut>();
        let mut document = parsed.map_err(|fault| pasted::explain(self, fault.span(), fault.message()))?;
        let answer = change(&mut document)?;
        self.text = document.to_string();
        Ok(answer)
    }

    /// The item at a path, however its keys are spelt. Missing tables are made on the way.
    pub fn entry<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Result<&'a mut Item> {
        path.iter().try_fold(document.as_item_mut(), |item, key| {
            if item.is_none() {
                let mut table = Table::new();
                table.set_implicit(true);
                *item = Item::Table(table);
            }
            let no_such = || {
                Refusal::new(format!(
                    "the house rules have no `{}` to set in `{}`",
                    words::excerpt(key),
                    path.join(".")
                ))
            };
            if item.is_array() || item.is_array_of_tables() {
                let place = key.parse::<usize>().ok().and_then(|place| place.checked_sub(1));
                return place.and_then(|at| item.get_mut(at)).ok_or_else(no_such);
            }
            let table: &mut dyn TableLike = item.as_table_like_mut().ok_or_else(no_such)?;
            let spelt =
                table.iter().map(|(spelt, _)| spelt).find(|spelt| names::same(spelt, key)).unwrap_or(key).to_owned();
            Ok(table.entry(&spelt).or_insert(Item::None))
        })
    }

    /// The rules alone, without their comments.
    pub fn parse(&self) -> Result<toml::Table> {
        self.text.parse().map_err(|fault: toml::de::Error| pasted::explain(self, fault.span(), fault.message()))
    }
}
