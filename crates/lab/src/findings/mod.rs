//! What every system's report tells, whoever wrote it: how each cast ends, what moves that, and what good play is.

mod endings;
mod levers;
mod play;

use spellwright_engine::{About, Budget};
use spellwright_kit::{Askable, Form, Kind, Query, Result, Row, Rules, words};

use crate::{Exhibit, answers::play};

/// One question, with table-sized inputs.
struct Subject<'a> {
    rules: &'a Rules,
    measures: Vec<About<&'a str>>,
    form: Form,
    query: Query,
    budget: &'a Budget,
}

pub(crate) fn of(rules: &Rules, system: &str, question: &dyn Askable, budget: &Budget) -> Result<Vec<Exhibit>> {
    let query = Query::means(system, question.name(), question.example(rules));
    let subject = Subject { rules, measures: question.measures(), form: question.form(rules), query, budget };
    let plain = subject.row(&Query { means: false, ..subject.query.clone() })?;
    let mut exhibits = vec![endings::exhibit(&subject, &plain)?];
    exhibits.extend(levers::exhibit(&subject, &plain)?);
    exhibits.extend(play::exhibits(&subject, &plain)?);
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

    /// `Given: Wax = 6; Bright enough = 7.`
    fn inputs(&self) -> String {
        let given = self.form.fields.iter().filter_map(|field| {
            let value = match (&field.kind, self.given(&field.name)?.as_str()) {
                (Kind::Flag, "true") => "yes",
                (Kind::Flag, "false") => "no",
                (_, value) => value,
            };
            Some(format!("{} = {}", field.label, words::excerpt(value)))
        });
        let given: Vec<String> = given.collect();
        if given.is_empty() { String::new() } else { format!(" Given: {}.", given.join("; ")) }
    }

    fn plain_basis(&self) -> Result<String> {
        Ok(format!("Exact. {}.{}", play(self.rules, &self.query)?, self.inputs()))
    }
}
