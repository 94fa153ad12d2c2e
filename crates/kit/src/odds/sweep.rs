//! A question with lists and ranges: one row for each combination, on every core.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::{Budget, Goal};

use super::{Askable, Asking, Event, Review, Row, Scrutiny, asking::Method, parse_goal};
use crate::{Form, Input, Kind, Layer, Refusal, Result, Rules, limits, names, refuse, words};

/// Rows are solved and handed on in batches, so a long sweep streams in bounded memory.
const BATCH: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Query {
    pub system: String,
    pub question: String,
    /// The question's flags. A value may be a list (`a,b`) or a range (`4..16`).
    pub given: Input,
    /// House rules by key, which also take lists and ranges.
    pub set: Input,
    /// A weighted sum of measures for best play to maximise, or the name of one of the system's goals.
    pub maximize: Option<String>,
    /// An event to find the chance of, such as `cast and rounds <= 2`.
    pub chance: Option<String>,
    /// Leaves the distributions out, which is faster.
    pub means: bool,
    /// Plays this many casts, in place of solving.
    pub simulate: Option<u64>,
    pub seed: u64,
}

impl Query {
    /// Exact means under plain play.
    pub fn means(system: &str, question: &str, given: Input) -> Query {
        Query { system: system.into(), question: question.into(), given, means: true, ..Query::default() }
    }

    pub fn rows(&self, rules: &Rules, budget: &Budget) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        Sweep::new(rules, self)?.run(budget, |batch| {
            rows.extend(batch);
            Ok::<(), Refusal>(())
        })?;
        Ok(rows)
    }
}

/// A query that has been read. Later axes vary faster, and house rules come first.
pub struct Sweep {
    pub question: Arc<dyn Askable>,
    /// Each house rule and flag that was given, with its values.
    pub axes: Vec<(String, Vec<String>)>,
    rules: Rules,
    rule_axes: usize,
    goal: Option<Goal>,
    event: Option<Event>,
    query: Query,
}

/// The rules and form for one combination of house rules.
type Variant = (Rules, Form);

impl Sweep {
    pub fn new(rules: &Rules, query: &Query) -> Result<Sweep> {
        let question = rules.question(&query.system, &query.question)?;
        let measures = question.measures();
        let goal = query.maximize.as_deref().map(|text| goal(text, rules, &query.system, &*question)).transpose()?;
        let event = query.chance.as_deref().map(|event| Event::parse(event, &measures)).transpose()?;
        if query.simulate.is_some_and(|casts| !(1..=limits::SIMULATED_CASTS).contains(&casts)) {
            refuse!("`simulate` is past its limit; give 1 to {} casts", words::thousands(limits::SIMULATED_CASTS));
        }
        let form = question.form(rules);
        let mut axes = Vec::new();
        for (key, text) in &query.set {
            // An array, a table or a quoted string is one value, commas and all.
            let whole = text.trim_start().starts_with(['[', '{', '"', '\'']);
            axes.push((key.clone(), if whole { vec![text.clone()] } else { values(key, text)? }));
        }
        for (name, text) in &query.given {
            let name = names::find("flag", name, form.fields.iter().map(|field| (field.name.as_str(), &field.name)))?;
            if matches!(form.field(name)?.kind, Kind::Number { .. }) {
                check_not_dashed(name, text).map_err(|refusal| refusal.about(name))?;
            }
            axes.push((name.clone(), values(name, text).map_err(|refusal| refusal.about(name))?));
        }
        let rows = axes.iter().fold(1_usize, |rows, (_, values)| rows.saturating_mul(values.len()));
        if rows > limits::SWEEP_ROWS {
            return Err(too_many_rows());
        }
        Ok(Sweep {
            question,
            axes,
            rules: rules.clone(),
            rule_axes: query.set.len(),
            goal,
            event,
            query: query.clone(),
        })
    }

    pub fn row_count(&self) -> usize {
        self.axes.iter().map(|(_, values)| values.len()).product()
    }

    /// Checks every row, then solves them and hands them on in order.
    pub fn run<E: From<Refusal>>(
        &self,
        budget: &Budget,
        mut take: impl FnMut(Vec<Row>) -> Result<(), E>,
    ) -> Result<(), E> {
        let simulated = self.query.simulate.is_some();
        let (rows, mut work) =
            (self.row_count(), self.query.simulate.unwrap_or(0).saturating_mul(self.row_count() as u64));
        // Plain simulation keeps no states, so it needs no room for them.
        let roomy = Budget::new(u64::MAX, u64::MAX);
        let solved = !simulated || self.goal.is_some();
        self.in_order(0..rows, |row, variant| {
            let estimate = self.ask(row, variant, Method::Estimate, if solved { budget } else { &roomy })?.work;
            work = work.saturating_add(if solved { estimate } else { 0 });
            Ok(budget.allow(work, 0)?)
        })?;
        for first in (0..rows).step_by(BATCH) {
            let mut batch = Vec::new();
            self.in_order(first..rows.min(first + BATCH), |row, variant| {
                batch.push((row, variant.clone()));
                Ok(())
            })?;
            take(self.answer_all(&batch, budget)?)?;
        }
        Ok(())
    }

    /// Rows share the memory while they fit side by side. Once one does not, the rest have it in turn.
    fn answer_all(&self, batch: &[(usize, Arc<Variant>)], budget: &Budget) -> Result<Vec<Row>> {
        let mut answers = vec![None; batch.len()];
        if batch.len() > 1 {
            let part = budget.among(rayon::current_num_threads().min(batch.len()));
            // Later rows tend to be larger, and are best begun first.
            answers.par_iter_mut().zip(batch).rev().with_max_len(batch.len().div_ceil(64)).all(
                |(answer, (row, variant))| {
                    *answer = self.answer(*row, variant, &part).ok();
                    answer.is_some()
                },
            );
        }
        let alone = |(row, variant): &(usize, Arc<Variant>)| self.answer(*row, variant, budget);
        answers.into_iter().zip(batch).map(|(answer, row)| answer.map_or_else(|| alone(row), Ok)).collect()
    }

    /// Runs the engine's conformance suite on each row's machine. For tests; it panics on a fault.
    pub fn check_conformance(&self) -> Result<()> {
        self.in_order(0..self.row_count(), |row, variant| {
            self.ask(row, variant, Method::Conformance, &Budget::default()).map(drop)
        })
    }

    fn in_order(
        &self,
        rows: std::ops::Range<usize>,
        mut visit: impl FnMut(usize, &Arc<Variant>) -> Result<()>,
    ) -> Result<()> {
        let rows_per_variant: usize = self.axes[self.rule_axes..].iter().map(|(_, values)| values.len()).product();
        let mut variant = self.variant(rows.start)?.into();
        for row in rows.clone() {
            if row > rows.start && row % rows_per_variant == 0 {
                variant = self.variant(row)?.into();
            }
            visit(row, &variant)?;
        }
        Ok(())
    }

    fn variant(&self, row: usize) -> Result<Variant> {
        let layers =
            self.combination(row).take(self.rule_axes).map(|(key, value)| Layer::rule(&self.query.system, key, value));
        let rules = self.rules.with(layers.collect::<Result<Vec<_>>>()?);
        let rules = rules.map_err(|refusal| self.input_set_as_a_rule().unwrap_or(refusal))?;
        let form = self.question.form(&rules);
        Ok((rules, form))
    }

    fn input_set_as_a_rule(&self) -> Option<Refusal> {
        let form = self.question.form(&self.rules);
        let system = self.query.system.as_str();
        self.query.set.iter().find_map(|(key, value)| {
            let name = key.strip_prefix(&format!("{system}.")).unwrap_or(key);
            let input = form.fields.iter().find(|field| names::same(&field.name, name))?;
            let flag = format!("--{} {}", input.name.replace('_', "-"), words::excerpt(value));
            let is_a_rule = self.rules.value(&[system, name]).is_some();
            (!is_a_rule).then(|| Refusal::new(format!("`{name}` is an input, and not a rule; write `{flag}`")))
        })
    }

    fn combination(&self, row: usize) -> impl Iterator<Item = (&String, &String)> {
        let mut stride = self.row_count();
        self.axes.iter().map(move |(name, values)| {
            stride /= values.len();
            (name, &values[row / stride % values.len()])
        })
    }

    fn ask<'a>(
        &'a self,
        row: usize,
        (rules, form): &Variant,
        method: Method,
        budget: &'a Budget,
    ) -> Result<Asking<'a>> {
        let input =
            self.combination(row).skip(self.rule_axes).map(|(name, value)| (name.clone(), value.clone())).collect();
        let mut asking = Asking {
            method,
            distributions: !self.query.means,
            goal: self.goal.as_ref(),
            event: self.event.as_ref(),
            budget,
            row: Row::default(),
            review: None,
            work: 0,
        };
        self.question.ask(rules, &form.read(&input)?, &mut asking)?;
        Ok(asking)
    }

    fn answer(&self, row: usize, variant: &Variant, budget: &Budget) -> Result<Row> {
        budget.allow(0, 0)?;
        let simulate = |casts| Method::Simulate { casts, seed: self.query.seed, stream: row as u64 };
        let answer = self.ask(row, variant, self.query.simulate.map_or(Method::Exact, simulate), budget)?.row;
        Ok(self.complete(answer, row))
    }

    /// The first row, and what its best play does. `None` without a goal.
    pub fn review(&self, scrutiny: Scrutiny, budget: &Budget) -> Result<Option<(Row, Review)>> {
        let asking = self.ask(0, &self.variant(0)?, Method::Review(scrutiny), budget)?;
        Ok(asking.review.map(|review| (self.complete(asking.row, 0), review)))
    }

    fn complete(&self, answer: Row, row: usize) -> Row {
        let means: Vec<f64> = answer.measures.values().map(|measured| measured.mean).collect();
        let typed = |text: &String| match (text.parse::<i64>(), text.parse::<bool>()) {
            (Ok(number), _) => number.into(),
            (_, Ok(switch)) => switch.into(),
            _ => text.as_str().into(),
        };
        let given = self.combination(row).map(|(name, value)| (name.clone(), typed(value))).collect();
        Row { given, goal: self.goal.as_ref().map(|goal| goal.worth(&means)), ..answer }
    }
}

/// A weighted sum, or the name of one of the system's goals.
fn goal(text: &str, rules: &Rules, system: &str, question: &dyn Askable) -> Result<Goal> {
    let measures = question.measures();
    parse_goal(text, &measures).or_else(|refusal| {
        let goals = rules.goals(system, question);
        let names: Vec<String> = goals.keys().map(|name| format!("“{}”", words::excerpt(name))).collect();
        match goals.iter().find(|(name, _)| names::same(name, text)) {
            Some((_, sum)) => parse_goal(sum, &measures),
            None if goals.is_empty() => Err(refusal),
            None => refuse!("{refusal}\nThe goals that have names are {}", words::all(&names)),
        }
    })
}

fn too_many_rows() -> Refusal {
    let limit = words::thousands(limits::SWEEP_ROWS as u64);
    Refusal::new(format!("this sweep is past the limit of {limit} rows; shorten its lists and ranges"))
}

/// Refuses `1-4` where `1..4` was meant.
fn check_not_dashed(name: &str, text: &str) -> Result<()> {
    for (low, high) in text.split(',').filter_map(|part| part.split_once(['-', '–'])) {
        if let (Ok(low), Ok(high)) = (low.trim().parse::<u64>(), high.trim().parse::<u64>()) {
            refuse!("a range for `{}` needs two dots between its ends; write {low}..{high}", name.replace('_', "-"));
        }
    }
    Ok(())
}

/// Expands `1,4..6` to 1, 4, 5 and 6.
fn values(name: &str, text: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let Some((low, high)) = part.split_once("..") else {
            values.push(part.to_owned());
            continue;
        };
        let (name, part) = (name.replace('_', "-"), words::excerpt(part));
        let (Ok(low), Ok(high)) = (low.trim().parse::<i64>(), high.trim().trim_start_matches('=').parse::<i64>())
        else {
            refuse!("`{name}` has the range `{part}`; a range is two whole numbers, like 4..16");
        };
        if low > high {
            refuse!("the range `{part}` for `{name}` is empty; put the lower number first: {high}..{low}");
        }
        if high.abs_diff(low).saturating_add(values.len() as u64) >= limits::SWEEP_ROWS as u64 {
            return Err(too_many_rows());
        }
        values.extend((low..=high).map(|number| number.to_string()));
    }
    if values.is_empty() {
        refuse!("`{}` has no value; give one, or a list like 1,2 or a range like 4..16", name.replace('_', "-"));
    }
    Ok(values)
}
