//! What house rules and the lab need of a system, whether it is built in or read from a rulebook.

use std::{any::Any, sync::Arc};

use spellwright_engine::Budget;

use super::{Mistake, Rules};
use crate::{Askable, Finding, Game, Info, Result, Study, Trial};

pub trait Design: Send + Sync {
    fn info(&self) -> Info<&str>;
    /// Its rules as written, in the shape of a house-rules file.
    fn pack_text(&self) -> &str;
    fn load_pack(&self, merged: toml::Value) -> Result<Arc<dyn Any + Send + Sync>, Mistake>;
    fn questions(&self) -> Vec<Arc<dyn Askable>>;
    /// The findings that are its own. The lab adds those that any system gets.
    fn report(&self, _rules: &Rules, _budget: &Budget) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }

    fn trial(&self, _rules: &Rules, _question: &str) -> Trial {
        Trial::default()
    }

    /// The lines of its text that can never be reached, if it has a text.
    fn unreached(&self, _rules: &Rules, _budget: &Budget) -> Result<Option<Finding>> {
        Ok(None)
    }

    /// What its author wants charted in the report, each under a heading.
    fn studies(&self) -> Vec<(String, Study)> {
        Vec::new()
    }
}

pub(super) struct BuiltIn(pub(super) &'static dyn Game);

impl Design for BuiltIn {
    fn info(&self) -> Info<&str> {
        self.0.info()
    }

    fn pack_text(&self) -> &str {
        self.0.pack_text()
    }

    fn load_pack(&self, merged: toml::Value) -> Result<Arc<dyn Any + Send + Sync>, Mistake> {
        self.0.load_pack(merged)
    }

    fn questions(&self) -> Vec<Arc<dyn Askable>> {
        self.0.questions().into_iter().map(|question| Arc::new(question) as _).collect()
    }

    fn report(&self, rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
        self.0.report(rules, budget)
    }

    fn trial(&self, rules: &Rules, question: &str) -> Trial {
        self.0.trial(rules, question)
    }
}
