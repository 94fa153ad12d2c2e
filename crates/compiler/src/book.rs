//! A rulebook's code, once it has been checked.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use rustc_hash::FxHashSet;
use spellwright_engine::About;
use spellwright_syntax::Span;

use crate::{Casting, Symbols, program::Program};

#[derive(Debug)]
pub struct Book {
    pub rules: Vec<Rule>,
    pub measures: Vec<Measure>,
    pub casts: Vec<Cast>,
    pub symbols: Arc<Symbols>,
    /// Each run of lines that is carried out as one.
    pub passages: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Number(i64),
    YesNo(bool),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub help: String,
    pub value: Constant,
    /// Whether it is worked out from other rules.
    pub is_derived: bool,
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub about: About<String>,
    pub help: String,
    pub(crate) start: Constant,
}

#[derive(Debug)]
pub struct Cast {
    pub name: String,
    pub help: String,
    pub inputs: Vec<Input>,
    pub(crate) program: Program,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub span: Span,
    pub range: Option<RangeInclusive<i64>>,
    pub default: Option<Constant>,
}

impl Cast {
    /// `values` has one for each input, with 1 for yes.
    pub fn given(&self, values: &[i64]) -> Casting {
        Casting::new(self.program.given(values))
    }

    /// The passages that are written in it, or in a procedure that it calls, and that anything leads to.
    pub fn passages(&self) -> FxHashSet<Span> {
        self.program.passages()
    }
}

impl Input {
    pub fn is_yes_or_no(&self) -> bool {
        matches!(self.default, Some(Constant::YesNo(_)))
    }
}

impl Constant {
    pub fn number(self) -> i64 {
        match self {
            Constant::Number(number) => number,
            Constant::YesNo(answer) => answer.into(),
        }
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Constant::Number(number) => number.fmt(out),
            Constant::YesNo(answer) => out.write_str(if *answer { "yes" } else { "no" }),
        }
    }
}
