//! Odds questions: those that Rust declares, and the one shape in which the lab sees any.

use spellwright_engine::About;

use super::{Asking, Goals};
use crate::{Filled, Form, Input, Result, Rules, input};

pub struct Question {
    pub name: &'static str,
    /// Its flags. The title says what is asked, and the help what plain play does.
    pub form: fn(&Rules) -> Form,
    /// The measures of each machine that `ask` solves, in the same order.
    pub measures: Vec<About>,
    /// Table-sized answers for the required flags, for a first look, the report and the conformance suite.
    pub example: &'static [(&'static str, &'static str)],
    /// Builds the machine and hands it to [`Asking::solve`]. A question without decisions may
    /// solve several, each for some of its measures.
    pub ask: fn(&Rules, &Filled, &mut Asking<'_>) -> Result<()>,
}

/// How the report's general findings put one question to the test.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// Inputs under which its choices matter, on top of the question's example.
    pub given: Input,
    /// With none, those of the pack that are about the question's measures alone.
    pub goals: Goals,
    /// Whether the system's own findings already say which options are never best.
    pub judges_its_own_options: bool,
}

/// A [`Question`], or a rulebook's cast.
pub trait Askable: Send + Sync {
    fn name(&self) -> &str;
    fn form(&self, rules: &Rules) -> Form;
    fn measures(&self) -> Vec<About<&str>>;
    fn example(&self, rules: &Rules) -> Input;
    fn ask(&self, rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()>;
}

impl Askable for Question {
    fn name(&self) -> &str {
        self.name
    }

    fn form(&self, rules: &Rules) -> Form {
        (self.form)(rules)
    }

    fn measures(&self) -> Vec<About<&str>> {
        self.measures.clone()
    }

    fn example(&self, _: &Rules) -> Input {
        input(self.example.iter().copied())
    }

    fn ask(&self, rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
        (self.ask)(rules, filled, asking)
    }
}
