//! A question as an address holds it.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Input, Query, Question, Refusal, Result, Rules, names, refuse, words};
use spellwright_lab::{Show, Study};

use crate::snapshot::Snapshot;

/// Sets a question's own inputs apart from the page's controls.
pub(super) const INPUT: &str = "in.";

/// A query string's names and values, in order. An empty value counts as none.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Address(Vec<(String, String)>);

/// The question that an address picks.
pub(super) struct Picked {
    pub(super) system: &'static str,
    pub(super) question: Question,
}

impl Picked {
    /// As the `ask` control spells it.
    pub(super) fn id(&self) -> String {
        format!("{}.{}", self.system, self.question.name)
    }
}

impl Address {
    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).find(|value| !value.trim().is_empty())
    }

    pub(super) fn text<'a>(&'a self, name: &'a str) -> &'a str {
        self.get(name).unwrap_or_default()
    }

    /// The same, with one value replaced or, if it is empty, left out.
    pub(super) fn with(&self, name: &str, value: &str) -> Address {
        let others = self.0.iter().filter(|(key, _)| key != name).cloned();
        Address(others.chain([(name.into(), value.into())]).collect())
    }

    pub(super) fn query_string(&self) -> String {
        let filled: Vec<_> = self.0.iter().filter(|(_, value)| !value.is_empty()).collect();
        serde_urlencoded::to_string(filled).expect("pairs of text can be encoded")
    }

    /// What means the same to every tool.
    pub(super) fn shared(&self) -> Address {
        let is_shared = |key: &str| {
            ["ask", "base", "maximize"].contains(&key)
                || [INPUT, "rule.", "values."].iter().any(|kind| key.starts_with(kind))
        };
        Address(self.0.iter().filter(|(key, _)| is_shared(key)).cloned().collect())
    }

    /// The table's rules, unless the rules as written are asked for.
    pub(super) fn rules(&self, snapshot: &Snapshot) -> Rules {
        if self.get("base") == Some("written") {
            spellwright_systems::rules()
        } else {
            snapshot.view.scene.rules.clone()
        }
    }

    pub(super) fn picked(&self, rules: &Rules) -> Result<Picked> {
        let ask = self.get("ask").unwrap_or(rules.systems()[0].info().key);
        let (system, name) = ask.split_once('.').unwrap_or((ask, ""));
        let game = rules.game(system)?;
        let question = match game.questions().into_iter().next() {
            Some(first) if name.is_empty() => first,
            _ => {
                names::find(&format!("{system} question"), name, game.questions().into_iter().map(|it| (it.name, it)))?
            }
        };
        Ok(Picked { system: game.info().key, question })
    }

    /// The inputs, with repeats joined into a list. A bare address has the question's example.
    pub(super) fn given(&self, question: &Question) -> Input {
        let mut given = Input::new();
        for (key, value) in self.0.iter().filter(|(_, value)| !value.trim().is_empty()) {
            if let Some(name) = key.strip_prefix(INPUT) {
                given.entry(name.into()).and_modify(|list| *list += &format!(",{value}")).or_insert(value.clone());
            }
        }
        if given.is_empty() { spellwright_kit::input(question.example.iter().copied()) } else { given }
    }

    /// Each house rule that is picked and has values.
    pub(super) fn set(&self) -> Input {
        let setting = |(key, rule): &(String, String)| {
            let values = format!("values.{}", key.strip_prefix("rule.").filter(|_| !rule.is_empty())?);
            Some((rule.clone(), self.get(&values)?.to_owned()))
        };
        self.0.iter().filter_map(setting).collect()
    }

    fn number(&self, name: &str) -> Result<Option<u64>> {
        let read = |text: &str| match text.replace([',', ' ', '_'], "").parse() {
            Ok(number) => Ok(number),
            Err(_) => refuse!("`{name}` cannot be `{}`; give a whole number, or leave it empty", words::excerpt(text)),
        };
        self.get(name).map(read).transpose().map_err(|refusal: Refusal| refusal.about(name))
    }

    pub(super) fn study(&self, picked: &Picked) -> Result<Study> {
        let owned = |name| self.get(name).map(String::from);
        let query = Query {
            system: picked.system.into(),
            question: picked.question.name.into(),
            given: self.given(&picked.question),
            set: self.set(),
            maximize: owned("maximize"),
            chance: owned("chance"),
            means: false,
            simulate: self.number("simulate")?,
            seed: self.number("seed")?.unwrap_or(1),
        };
        Ok(Study { query, measure: owned("measure"), show: self.get("show").map(Show::named).transpose()? })
    }
}
