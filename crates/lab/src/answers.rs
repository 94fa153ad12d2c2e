//! A query's rows, with the words and axes that every tool in the lab reads them by.

use std::collections::HashMap;

use spellwright_engine::{About, Budget, Distribution};
use spellwright_kit::{Chart, Form, Query, Result, Row, Rule, Rules, Series, Shape, Source, Sweep, names, words};

use crate::{Cell, Show, chart::MOST_LINES};

/// A distribution's chart has at most this many steps.
const MOST_STEPS: i64 = 24;
/// The chance that a distribution's chart may leave out at each end.
const TAIL: f64 = 0.0005;

/// An input or house rule that takes several values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) values: Vec<String>,
    /// Rows between one value and the next.
    pub(crate) stride: usize,
}

impl Axis {
    pub(crate) fn is_numeric(&self) -> bool {
        self.values.iter().all(|value| value.parse::<f64>().is_ok())
    }

    pub(crate) fn value(&self, row: usize) -> &str {
        &self.values[row / self.stride % self.values.len()]
    }
}

/// One figure that every row has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Quantity {
    Event(String),
    Measure(About<String>),
    Goal,
}

impl Quantity {
    pub(crate) fn of(&self, row: &Row) -> f64 {
        match self {
            Quantity::Event(_) => row.chance.unwrap_or(f64::NAN),
            Quantity::Measure(about) => row.mean(&about.name),
            Quantity::Goal => row.goal.unwrap_or(f64::NAN),
        }
    }

    pub(crate) fn cell(&self, row: &Row) -> Cell {
        Cell::figure(self.of(row), self.is_chance())
    }

    pub(crate) fn is_chance(&self) -> bool {
        matches!(self, Quantity::Event(_) | Quantity::Measure(About { is_chance: true, .. }))
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Quantity::Event(event) => event.clone(),
            Quantity::Measure(about) => about.name.replace('_', " "),
            Quantity::Goal => "goal".into(),
        }
    }

    pub(crate) fn heading(&self) -> String {
        words::capital(&self.name())
    }

    /// `chance of “complete”`, `mean of “burn”`.
    pub(crate) fn phrase(&self) -> String {
        match self {
            Quantity::Goal => "worth of the goal".into(),
            _ => format!("{} of “{}”", if self.is_chance() { "chance" } else { "mean" }, self.name()),
        }
    }

    pub(crate) fn distribution<'a>(&self, row: &'a Row) -> Option<&'a Distribution> {
        let Quantity::Measure(about) = self else { return None };
        row.measures.get(&about.name)?.distribution.as_ref()
    }
}

/// A query that has been read, but not yet solved.
pub(crate) struct Asked {
    pub(crate) axes: Vec<Axis>,
    pub(crate) quantities: Vec<Quantity>,
    pub(crate) title: String,
    /// The inputs that do not vary, as `Skill = 10`.
    fixed: Vec<String>,
}

impl Asked {
    pub(crate) fn new(rules: &Rules, query: &Query) -> Result<Asked> {
        let sweep = Sweep::new(rules, query)?;
        let form: Form = sweep.question.form(rules);
        let (mut axes, mut fixed, mut stride) = (Vec::new(), Vec::new(), sweep.row_count());
        for (name, values) in sweep.axes {
            let label = form.field(&name).map_or_else(|_| name.clone(), |field| field.label.clone());
            stride /= values.len();
            match values.as_slice() {
                [only] => fixed.push(format!("{label} = {}", words::excerpt(only))),
                _ => axes.push(Axis { name, label, values, stride }),
            }
        }
        let event = query.chance.as_deref().map(|event| Quantity::Event(event.trim().into()));
        let measures = sweep.question.measures().into_iter().map(|about| Quantity::Measure(about.owned()));
        let quantities = event.into_iter().chain(measures).chain(query.maximize.as_ref().map(|_| Quantity::Goal));
        let title = match rules.design(&query.system)?.info().title {
            system if names::same(system, &form.title) => system.into(),
            system => format!("{system}: {}", form.title),
        };
        Ok(Asked { axes, quantities: quantities.collect(), title, fixed })
    }

    /// The quantity that was named, or else the query's event.
    pub(crate) fn chosen(&self, measure: Option<&str>) -> Result<Option<&Quantity>> {
        let Some(measure) = measure else {
            return Ok(self.quantities.first().filter(|first| matches!(first, Quantity::Event(_))));
        };
        let named = self.quantities.iter().filter_map(|quantity| match quantity {
            Quantity::Measure(about) => Some((about.name.as_str(), quantity)),
            Quantity::Goal => Some(("goal", quantity)),
            Quantity::Event(_) => None,
        });
        names::find("measure", measure, named).map(Some)
    }

    /// The first quantity that passes a test, or else the first of all.
    pub(crate) fn first(&self, telling: impl Fn(&Quantity) -> bool) -> &Quantity {
        self.quantities.iter().find(|quantity| telling(quantity)).unwrap_or(&self.quantities[0])
    }

    /// Which row this is: `Skill 8, Spell Total 5`.
    pub(crate) fn place(&self, row: usize) -> String {
        self.axes.iter().map(|axis| format!("{} {}", axis.label, axis.value(row))).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn keys(&self, row: usize) -> impl Iterator<Item = Cell> {
        self.axes.iter().map(move |axis| Cell::from(axis.value(row)))
    }

    pub(crate) fn key_headings(&self) -> impl Iterator<Item = String> {
        self.axes.iter().map(|axis| axis.label.clone())
    }

    /// Whether the figures are exact, the play behind them, and the inputs.
    pub(crate) fn basis(&self, query: &Query, play: &str) -> String {
        let given = if self.fixed.is_empty() { String::new() } else { format!(" Given: {}.", self.fixed.join("; ")) };
        let Some(casts) = query.simulate else { return format!("Exact. {play}.{given}") };
        format!(
            "Simulated, from {} casts with seed {}: 19 times in 20, a chance is right to within {} points. {play}.{given}",
            words::thousands(casts),
            query.seed,
            words::figure(98.0 / (casts as f64).sqrt())
        )
    }

    /// One figure for each row, along `x` and by the other axis. None unless one or two inputs vary.
    pub(crate) fn chart(&self, x: Option<&Axis>, what: &Quantity, figure: impl Fn(usize) -> f64) -> Option<Chart> {
        let x = x.or_else(|| self.axes.iter().max_by_key(|axis| (axis.is_numeric(), axis.values.len())))?;
        let along = |name: &str, first: usize| Series {
            name: name.into(),
            values: (0..x.values.len()).map(|at| figure(first + at * x.stride)).collect(),
        };
        let (series_label, series): (_, Vec<_>) = match self.axes.iter().filter(|axis| *axis != x).collect::<Vec<_>>()[..]
        {
            [] => (String::new(), vec![along(&what.heading(), 0)]),
            [by] => {
                (by.label.clone(), by.values.iter().zip(0..).map(|(name, at)| along(name, at * by.stride)).collect())
            }
            _ => return None,
        };
        let y_label = words::capital(&what.phrase());
        Some(Chart {
            title: format!("{y_label} by {}", words::all(&self.key_headings().collect::<Vec<_>>())),
            shape: fitting_shape(x.is_numeric(), series.len()),
            x_label: x.label.clone(),
            y_label,
            series_label,
            is_chance: what.is_chance(),
            x: x.values.clone(),
            series,
        })
    }
}

pub(crate) fn fitting_shape(is_numeric: bool, series: usize) -> Shape {
    match (is_numeric, series) {
        (true, ..=MOST_LINES) => Shape::Lines,
        (false, ..=3) => Shape::Bars,
        _ => Shape::Heat,
    }
}

/// Solves a query, with distributions only if they will be read.
pub(crate) fn solve(rules: &Rules, query: &Query, distributions: bool, budget: &Budget) -> Result<Vec<Row>> {
    Query { means: !distributions, ..query.clone() }.rows(rules, budget)
}

/// Whether two figures differ by more than the solver's rounding.
pub(crate) fn differ(one: f64, other: f64) -> bool {
    one != other && (!(one - other).is_finite() || (one - other).abs() > 1e-9 * one.abs().max(1.0))
}

/// Distributions over one range of values, grouped into steps if it is wide.
pub(crate) fn spread_chart(what: &Quantity, show: Show, by: &str, spreads: &[(&str, &Distribution)]) -> Option<Chart> {
    let bulk = |spread: &Distribution| {
        let (total, mut below) = (spread.at_least(i64::MIN), 0.0);
        let kept = spread.iter().filter(|(_, chance)| {
            below += chance;
            below > TAIL * total && below - chance < (1.0 - TAIL) * total
        });
        kept.map(|(value, _)| value).collect::<Vec<_>>()
    };
    let values: Vec<i64> = spreads.iter().flat_map(|(_, spread)| bulk(spread)).collect();
    let (low, high) = (*values.iter().min()?, *values.iter().max()?);
    let mut round_steps = (0..18).flat_map(|power| [1, 2, 5].map(|first| first * 10_i64.pow(power)));
    let step = round_steps.find(|step| high.div_euclid(*step) - low.div_euclid(*step) < MOST_STEPS)?;
    let last = if show == Show::AtMost { high + step - 1 } else { high };
    let starts = || (low.div_euclid(step)..=last.div_euclid(step)).map(|at| at * step);
    let chance = |spread: &Distribution, start: i64| match show {
        Show::AtLeast => spread.at_least(start),
        Show::AtMost => spread.at_most(start),
        Show::Exactly | Show::Mean => spread.within(start..=start + step - 1),
    };
    let grouped = show == Show::Exactly && step > 1;
    let label = |start: i64| if grouped { format!("{start}–{}", start + step - 1) } else { start.to_string() };
    let series = |(name, spread): &(&str, &Distribution)| Series {
        name: (*name).into(),
        values: starts().map(|start| chance(spread, start).min(1.0)).collect(),
    };
    let reading = if grouped { "each range".into() } else { format!("{} each number", show.name()) };
    Some(Chart {
        title: format!("{}: the chance of {reading}", what.heading()),
        shape: if spreads.len() == 1 { Shape::Bars } else { fitting_shape(true, spreads.len()) },
        x_label: what.heading(),
        y_label: "Chance".into(),
        series_label: by.into(),
        is_chance: true,
        x: starts().map(label).collect(),
        series: spreads.iter().map(series).collect(),
    })
}

/// The rules of a system that its house rules change.
pub(crate) fn house_rules(rules: &Rules, system: &str) -> Result<Vec<Rule>> {
    let mut changed = if rules.layers().next().is_some() { rules.explain(system)? } else { Vec::new() };
    changed.retain(|rule| rule.source == Source::House && rule.value.is_some());
    Ok(changed)
}

/// The rules of a system that have other values after than before.
pub(crate) fn changes(before: &Rules, after: &Rules, system: &str) -> Result<Vec<Rule>> {
    if before.value(&[system]) == after.value(&[system]) {
        return Ok(Vec::new());
    }
    let old: HashMap<_, _> = before.explain(system)?.into_iter().map(|rule| (rule.key, rule.value)).collect();
    let mut changed = after.explain(system)?;
    changed.retain(|rule| rule.value.is_some() && old.get(&rule.key) != Some(&rule.value));
    Ok(changed)
}

/// `sorcery.max_boosts = 4`.
pub(crate) fn stated(rule: &Rule) -> String {
    format!("{} = {}", rule.key, words::excerpt(rule.value.as_deref().unwrap_or_default()))
}

/// `Plain play, with the rules as written`.
pub(crate) fn play(rules: &Rules, query: &Query) -> Result<String> {
    let play = match &query.maximize {
        Some(goal) => format!("Best play for “{}”", goal.trim()),
        None => "Plain play".into(),
    };
    let changed = house_rules(rules, &query.system)?;
    Ok(match changed.len() {
        0 if query.set.is_empty() => format!("{play}, with the rules as written"),
        0 => format!("{play}, with no other house rules than those named"),
        1..=3 => format!("{play}, with {}", words::all(&changed.iter().map(stated).collect::<Vec<_>>())),
        count => format!("{play}, with {count} house rules"),
    })
}

/// What must be said beside rows of a cast that may not end, or that was cut off.
pub(crate) fn caveats(rows: &[Row]) -> Vec<String> {
    let most = |figure: fn(&Row) -> Option<f64>| rows.iter().filter_map(figure).reduce(f64::max);
    let up_to = if rows.len() > 1 { "up to " } else { "" };
    let endless = most(|row| row.endless)
        .map(|chance| format!("The chance that it never ends is {up_to}{}.", words::percent(chance)));
    let remainder = most(|row| row.remainder).filter(|chance| *chance > 0.0).map(|chance| {
        format!("It could go on for ever, so a remainder with a chance of {up_to}{chance:.0e} is left out.")
    });
    endless.into_iter().chain(remainder).collect()
}

/// Whether two names are of one rule, when either may leave out the system's key.
pub(crate) fn is_called(key: &str, name: &str) -> bool {
    let is_short_for = |short: &str, full: &str| full.split_once('.').is_some_and(|(_, rest)| names::same(rest, short));
    names::same(key, name) || is_short_for(key, name) || is_short_for(name, key)
}

/// A stored value, as people say it.
pub(crate) fn yes_or_no(value: &str) -> &str {
    match value {
        "true" => "yes",
        "false" => "no",
        other => other,
    }
}
