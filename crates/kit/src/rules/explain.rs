//! The rules in force, each with whose it is and the pack's comment on it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml_edit::{Decor, DocumentMut, Item, Key};

use super::{Rules, built_in};
use crate::{Info, Result};

/// Whose a rule or a piece of content is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Author,
    Ruling,
    Ours,
    #[default]
    House,
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Source::Author => "the author's",
            Source::Ruling => "Spellwright's ruling",
            Source::Ours => "Spellwright's own",
            Source::House => "house rule",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Rule {
    /// As `--set` takes it.
    pub key: String,
    /// In TOML; none for a table, whose rules follow it.
    pub value: Option<String>,
    pub source: Source,
    pub note: String,
}

impl Rules {
    pub fn explain(&self, system: &str) -> Result<Vec<Rule>> {
        let game = &**self.design(system)?;
        let key = game.info().key;
        let document: DocumentMut = game.pack_text().parse().expect("a built-in pack is TOML");
        let mut rules = Vec::new();
        if let Some(value) = self.value(&[key]) {
            let written = Written { value: Some(&built_in(game)), item: document.get(key), key: None };
            walk(Key::new(key).display_repr().into_owned(), value, written, Source::Ours, &mut rules);
        }
        let is_withheld = self.withholds();
        rules.retain(|rule| !is_withheld(&rule.key));
        Ok(rules)
    }

    /// A system's credit, and then that of each roll table that house rules put in place of one of its own.
    pub fn credit(&self, system: Info<&str>) -> String {
        let tables = self.value(&[system.key]).and_then(toml::Value::as_table).into_iter().flatten();
        let replaced = tables.filter_map(|(name, table)| {
            let credit = table.get("credit")?.as_str()?.trim_end_matches('.');
            let is_house = table.get("source").is_none_or(|source| source.as_str() == Some("house"));
            is_house.then(|| format!(" Here, house rules replace the table of {name}. Its credit: {credit}."))
        });
        [system.credit.to_owned()].into_iter().chain(replaced).collect()
    }
}

/// The built-in pack at the same path, as a value and as commented text.
#[derive(Clone, Copy)]
struct Written<'a> {
    value: Option<&'a toml::Value>,
    item: Option<&'a Item>,
    key: Option<&'a Key>,
}

impl Written<'_> {
    fn comment(&self) -> (Option<Source>, String) {
        let decor = self.item.and_then(Item::as_table).map(|table| table.decor()).or(self.key.map(Key::leaf_decor));
        let text = decor.and_then(Decor::prefix).and_then(|prefix| prefix.as_str()).unwrap_or_default();
        // Only the block that touches the key is about it.
        let mut lines: Vec<&str> =
            text.trim_end().lines().rev().map_while(|line| line.trim().strip_prefix('#')).map(str::trim).collect();
        lines.reverse();
        let comment = lines.join(" ");
        let marks = [("Author:", Source::Author), ("Ruling:", Source::Ruling), ("Ours:", Source::Ours)];
        let marked = marks
            .iter()
            .find_map(|(mark, source)| Some((Some(*source), comment.strip_prefix(mark)?.trim().to_owned())));
        marked.unwrap_or((None, comment))
    }
}

fn walk(key: String, value: &toml::Value, mut written: Written<'_>, inherited: Source, rules: &mut Vec<Rule>) {
    let (marked, note) = written.comment();
    // Rows that replace all of the built-in ones owe nothing to those that stood in their places.
    if let (Some(rows), Some(old)) = (value.as_array(), written.value.and_then(toml::Value::as_array))
        && rows != old
        && rows.iter().zip(old).all(|(row, old)| row != old)
    {
        written = Written { value: None, item: None, key: None };
    }
    let stated = written.value.and_then(|value| value.get("source")?.clone().try_into().ok());
    let theirs = stated.or(marked).unwrap_or(inherited);
    let children: Vec<(String, &toml::Value, Written<'_>)> = match value {
        toml::Value::Table(table) => {
            let inner = |(name, value): (&String, _)| {
                let key = written.item.and_then(Item::as_table_like).and_then(|table| table.key(name));
                let written = Written {
                    value: written.value.and_then(|v| v.get(name)),
                    item: written.item.and_then(|i| i.get(name)),
                    key,
                };
                (Key::new(name).display_repr().into_owned(), value, written)
            };
            table.iter().filter(|(name, _)| *name != "source").map(inner).collect()
        }
        toml::Value::Array(items) if items.iter().any(toml::Value::is_table) => {
            let inner = |(at, value): (usize, _)| {
                let item = written.item.and_then(|item| item.get(at));
                ((at + 1).to_string(), value, Written { value: written.value.and_then(|v| v.get(at)), item, key: None })
            };
            items.iter().enumerate().map(inner).collect()
        }
        _ => {
            let source = if written.value == Some(value) { theirs } else { Source::House };
            return rules.push(Rule { key, value: Some(value.to_string()), source, note });
        }
    };
    let changed = written.value.is_none() || value.get("source").is_some_and(|source| source.as_str() == Some("house"));
    rules.push(Rule { key: key.clone(), value: None, source: if changed { Source::House } else { theirs }, note });
    for (name, value, written) in children {
        walk(format!("{key}.{name}"), value, written, theirs, rules);
    }
    for removed in written.value.and_then(toml::Value::as_table).into_iter().flat_map(|table| table.keys()) {
        if value.is_table() && value.get(removed).is_none() {
            let key = format!("{key}.{}", Key::new(removed).display_repr());
            rules.push(Rule { key, value: Some("false".into()), source: Source::House, note: "Removed.".into() });
        }
    }
}
