//! Each cast as an odds question.

use std::sync::Arc;

use spellwright_compiler::{Book, Cast, Constant, Input, limits};
use spellwright_engine::{About, Budget};
use spellwright_kit::{self as kit, Askable, Asking, Field, Filled, Form, Query, Result, Rules, words};
use spellwright_syntax::{Declared, Mistake, Parsed};

use crate::{Rulebook, rulebook::measures};

/// The flags of `spellwright odds`, which no input may be named after.
pub const RESERVED: [&str; 16] = [
    "campaign",
    "campaign_rules",
    "chance",
    "format",
    "help",
    "json",
    "maximize",
    "means",
    "measure",
    "output",
    "rules",
    "seed",
    "set",
    "show",
    "simulate",
    "watch",
];

pub(crate) fn flag_clashes(parsed: &Parsed) -> impl Iterator<Item = Mistake> {
    let inputs = parsed
        .declarations
        .iter()
        .flat_map(|it| if let Declared::Cast(cast) = &it.declared { &cast.inputs[..] } else { &[] });
    inputs.map(|input| &input.name).filter_map(|name| {
        let word = &name.word;
        let cause = match word {
            _ if RESERVED.contains(&word.as_str()) => {
                format!("an input becomes a flag, and `--{}` is one of Spellwright's own", word.replace('_', "-"))
            }
            _ if word.starts_with('_') => "an input becomes a flag, so its name cannot begin with `_`".into(),
            _ => return None,
        };
        Some(
            Mistake::new(name.span, cause)
                .hint(format!("call it something else, such as `spell_{}`", word.trim_start_matches('_'))),
        )
    })
}

struct Question {
    key: String,
    /// As written. House rules change neither the casts nor the measures that there are.
    book: Arc<Book>,
    cast: usize,
}

pub(crate) fn all(rulebook: &Rulebook) -> Vec<Arc<dyn Askable>> {
    let question = |cast| Arc::new(Question { key: rulebook.key.clone(), book: rulebook.book.clone(), cast }) as _;
    (0..rulebook.book.casts.len()).map(question).collect()
}

/// Meets any fault that plain play of a cast's default inputs would.
pub(crate) fn solve_each(rulebook: &Rulebook, rules: &Rules, budget: &Budget) -> Result<()> {
    for question in all(rulebook) {
        Query::means(&rulebook.key, question.name(), question.example(rules)).rows(rules, budget)?;
    }
    Ok(())
}

/// An input's default, or else a value in the middle of its range.
pub(crate) fn typical(input: &Input) -> i64 {
    let middle = input.range.as_ref().map(|range| range.start().midpoint(*range.end()).min(range.start() + 4));
    input.default.map(Constant::number).or(middle).unwrap_or(1)
}

pub(crate) fn values(cast: &Cast, filled: &Filled) -> Vec<i64> {
    cast.inputs.iter().map(|input| filled.number(&input.name).into()).collect()
}

fn field(input: &Input) -> Field {
    let label = words::capital(&input.name.replace('_', " "));
    let range = input.range.clone().unwrap_or(-limits::SETTING..=limits::SETTING);
    match input.default {
        Some(Constant::YesNo(answer)) => Field::flag(&input.name, &label).default(answer),
        default => Field::number(&input.name, &label, *range.start() as i32, *range.end() as i32).holding(default),
    }
}

impl Askable for Question {
    fn name(&self) -> &str {
        &self.book.casts[self.cast].name
    }

    fn form(&self, rules: &Rules) -> Form {
        let book: Arc<Book> = rules.pack_of(&self.key);
        let cast = &book.casts[self.cast];
        let noted = book.measures.iter().filter(|measure| !measure.help.is_empty());
        let notes = noted.map(|measure| format!("{}: {}", measure.about.name, measure.help));
        let help: Vec<String> =
            [words::capital(&cast.help)].into_iter().filter(|help| !help.is_empty()).chain(notes).collect();
        Form::new(words::capital(&cast.name.replace('_', " ")), cast.inputs.iter().map(field)).help(help.join("\n"))
    }

    fn measures(&self) -> Vec<About<&str>> {
        measures(&self.book)
    }

    fn example(&self, rules: &Rules) -> kit::Input {
        let book: Arc<Book> = rules.pack_of(&self.key);
        let required = book.casts[self.cast].inputs.iter().filter(|input| input.default.is_none());
        required.map(|input| (input.name.clone(), typical(input).to_string())).collect()
    }

    fn ask(&self, rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
        let book: Arc<Book> = rules.pack_of(&self.key);
        let cast = &book.casts[self.cast];
        // There is no telling a cast's size without compiling and solving it.
        if asking.is_only_an_estimate() { Ok(()) } else { asking.solve(&cast.given(&values(cast, filled))) }
    }
}
