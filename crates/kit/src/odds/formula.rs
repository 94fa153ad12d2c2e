//! What goals and events share: the rulebooks' grammar, with measures for its names.

use spellwright_engine::About;
use spellwright_syntax::{Expr, Mistake, Name};

use crate::{Result, names};

pub(super) fn read(text: &str, measures: &[About<&str>]) -> Result<Expr, Mistake> {
    spellwright_syntax::formula(text, &measures.iter().map(|about| about.name).collect::<Vec<_>>())
}

/// Its place among the measures.
pub(super) fn measure(name: &Name, measures: &[About<&str>]) -> Result<usize> {
    names::find("measure", &name.word, measures.iter().map(|about| about.name).zip(0..))
}
