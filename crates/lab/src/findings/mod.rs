//! What every system's report tells, whoever wrote it: how each cast ends, what moves that, and what good play is.

mod endings;
mod levers;
mod options;
mod play;

use spellwright_engine::{About, Budget};
use spellwright_kit::{Askable, Form, Kind, Query, Result, Row, Rules, words};

use crate::{Exhibit, answers::yes_or_no};

/// One question, with table-sized inputs.
struct Subject<'a> {
    rules: &'a Rules,
    measures: Vec<About<&'a str>>,
    form: Form,
    query: Query,
    budget: &'a Budget,
}

pub(crate) fn of(rules: &Rules, system: &str, question: &dyn Askable, budget: &Budget) -> Result<Vec<Exhibit>> {
    let trial = rules.design(system)?.trial(rules, question.name());
    let given = question.example(rules).into_iter().chain(trial.given).collect();
    let query = Query::means(system, question.name(), given);
    let subject = Subject { rules, measures: question.measures(), form: question.form(rules), query, budget };
    let plain = subject.row(&Query { means: false, ..subject.query.clone() })?;
    let mut exhibits = vec![endings::exhibit(&subject, &plain)?];
    exhibits.extend(levers::exhibit(&subject, &plain)?);
    let (aims, play) = play::exhibits(&subject, &plain, &rules.goals(system, question));
    exhibits.extend(play);
    if !trial.judges_its_own_options {
        exhibits.extend(options::exhibit(&subject, &aims));
    }
    // What was left out for want of time must not pass for a finding that there was nothing to say.
    budget.allow(0, 0)?;
    Ok(exhibits)
}

impl Subject<'_> {
    fn row(&self, query: &Query) -> Result<Row> {
        Ok(query.rows(self.rules, self.budget)?.swap_remove(0))
    }

    fn title(&self, finding: &str) -> String {
        format!("{}: {finding}", self.form.title)
    }

    /// What was typed for an input, or else its default.
    fn given(&self, name: &str) -> Option<&String> {
        self.query.given.get(name).or(self.form.field(name).ok()?.default.as_ref())
    }

    /// The same question with another value for one input.
    fn with(&self, input: &str, value: &str) -> Query {
        let mut query = self.query.clone();
        query.given.insert(input.into(), value.into());
        query
    }

    /// `Given: Wax = 6; Bright enough = 7.`
    fn inputs(&self) -> Option<String> {
        let given = self.form.fields.iter().filter_map(|field| {
            let value = self.given(&field.name)?;
            let value = if field.kind == Kind::Flag { yes_or_no(value).into() } else { words::excerpt(value) };
            Some(format!("{} = {value}", field.label))
        });
        let given: Vec<String> = given.collect();
        (!given.is_empty()).then(|| format!("Given: {}.", given.join("; ")))
    }

    /// The basis of each finding after a question's first, which gives the inputs.
    fn as_above(&self) -> &'static str {
        if self.form.fields.is_empty() { "Exact." } else { "Exact, with the same inputs." }
    }
}

fn spoken(measure: &About<&str>) -> String {
    measure.name.replace('_', " ")
}

fn heading(measure: &About<&str>) -> String {
    words::capital(&spoken(measure))
}

/// A question, so that an answer can follow it. A sentence with a `{value}` in it is dropped if the last has none.
fn as_a_prompt(question: &str) -> String {
    let sentences: Vec<&str> = question.split_inclusive(['.', '!', '?', ':']).collect();
    let plain = sentences.iter().rposition(|sentence| sentence.contains('{')).map_or(0, |last| last + 1);
    let prompt = match sentences[plain..].concat().trim() {
        "" => without_values(question),
        plain => plain.into(),
    };
    if prompt.ends_with(['?', '.', '!', ':']) { prompt } else { prompt + ":" }
}

/// `Bank {pot}` as `Bank [pot]`, since no one value is meant.
fn without_values(text: &str) -> String {
    text.replace('{', "[").replace('}', "]")
}
