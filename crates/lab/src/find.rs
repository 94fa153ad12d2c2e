//! Working backwards: the values of one input or house rule that meet a target.
//!
//! Every value in the range is solved, so nothing is assumed about which way the figure moves.

use spellwright_engine::Budget;
use spellwright_kit::{Finding, Kind, Query, Refusal, Result, Rules, Series, Shape, names, refuse, words};

use crate::{
    Cell, Exhibit, Figures, Study,
    answers::{Asked, Axis, Quantity, caveats, is_called, play, solve},
    chart::MOST_LINES,
};

/// How many numbers are tried when no range is given.
const TRIED: i32 = 30;
/// Past this many, the table alone gives each case's answer.
const MOST_SENTENCES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    /// The input or house rule to find. By default, the one that varies.
    pub vary: Option<String>,
    /// Whether the figure may be no more than `value`, in place of no less.
    pub at_most: bool,
    /// As typed: `70%`, `0.7`, `2.5`.
    pub value: String,
}

/// A target that has been read.
struct Aim<'a> {
    what: &'a Quantity,
    at_most: bool,
    value: f64,
}

impl<'a> Aim<'a> {
    fn new(what: &'a Quantity, target: &Target) -> Result<Aim<'a>> {
        let text = target.value.trim().replace('−', "-");
        let (is_percent, shown) = (text.ends_with('%'), words::excerpt(&text));
        let Some(number) = text.trim_end_matches('%').trim().parse::<f64>().ok().filter(|n| n.is_finite()) else {
            refuse!("the target `{shown}` is not a number; write a chance like 70%, or a mean like 2.5");
        };
        let value = match what.is_chance() {
            false if is_percent => refuse!(
                "the {} is not a chance; give a plain number, or ask for the chance of an event like `{} <= 2`",
                what.phrase(),
                what.name()
            ),
            true if !(0.0..=100.0).contains(&number) => refuse!("no chance is `{shown}`; give 0% to 100%"),
            true if is_percent || number > 1.0 => number / 100.0,
            _ => number,
        };
        Ok(Aim { what, at_most: target.at_most, value })
    }

    /// How far a figure falls short; nothing or less if it meets the target.
    fn shortfall(&self, figure: f64) -> f64 {
        (if self.at_most { figure - self.value } else { self.value - figure }) - 1e-12
    }

    fn phrase(&self) -> String {
        let rounded = |number: f64| (number * 1e9).round() / 1e9;
        let value =
            if self.what.is_chance() { format!("{}%", rounded(self.value * 100.0)) } else { self.value.to_string() };
        format!("{} {value}", if self.at_most { "at most" } else { "at least" })
    }
}

pub fn find(rules: &Rules, study: &Study, target: &Target, budget: &Budget) -> Result<Exhibit> {
    let query = with_range(rules, &study.query, target.vary.as_deref())?;
    let asked = Asked::new(rules, &query)?;
    let axis = sought(&asked, target.vary.as_deref())?;
    let what = asked.chosen(study.measure.as_deref())?.ok_or_else(|| {
        let measures: Vec<String> = asked.quantities.iter().map(Quantity::name).collect();
        let fix = format!("name a measure ({}), or an event to find the chance of", words::either(&measures));
        Refusal::new(format!("the target is not about anything yet; {fix}"))
    })?;
    let aim = Aim::new(what, target)?;
    let rows = solve(rules, &query, false, budget)?;
    let figure = |row: usize| what.of(&rows[row]);

    let cases: Vec<usize> = (0..rows.len()).filter(|row| row / axis.stride % axis.values.len() == 0).collect();
    let verdict = |first: &usize| {
        let figures: Vec<f64> = (0..axis.values.len()).map(|at| figure(first + at * axis.stride)).collect();
        let others = asked.axes.iter().filter(|other| *other != axis);
        let case: Vec<String> = others.map(|other| format!("{} {}", other.label, other.value(*first))).collect();
        let verdict = verdict(axis, &aim, &figures);
        if case.is_empty() { verdict } else { format!("With {}: {verdict}", words::all(&case)) }
    };
    let mut sentences: Vec<String> = cases.iter().take(MOST_SENTENCES).map(verdict).collect();
    if cases.len() > MOST_SENTENCES {
        sentences.push(format!("The table has the other {} cases.", cases.len() - MOST_SENTENCES));
    }
    sentences.push(format!("Nothing was tried but {} {}.", axis.label, runs(axis, 0..axis.values.len())));

    sentences.extend(caveats(&rows));

    let mut chart = asked.chart(Some(axis), what, figure);
    if let Some(chart) = chart.as_mut().filter(|chart| chart.shape == Shape::Lines && chart.series.len() < MOST_LINES) {
        chart.series.push(Series { name: "Target".into(), values: vec![aim.value; chart.x.len()] });
    }
    let line =
        |row| asked.keys(row).chain([what.cell(&rows[row]), Cell::Met(aim.shortfall(figure(row)) <= 0.0)]).collect();
    let table = Figures {
        headings: asked.key_headings().chain([what.heading(), words::capital(&aim.phrase())]).collect(),
        keys: asked.axes.len(),
        rows: (0..rows.len()).map(line).collect(),
    };
    let basis = asked.basis(&query, &play(rules, &query)?);
    Ok(Exhibit { finding: Finding { title: asked.title.clone(), sentences, chart, basis }, table })
}

/// Gives the sought input its first values to try, unless it has a list or range already.
fn with_range(rules: &Rules, query: &Query, vary: Option<&str>) -> Result<Query> {
    let mut query = query.clone();
    let Some(name) = vary.filter(|name| !name.contains('.')) else { return Ok(query) };
    let form = rules.question(&query.system, &query.question)?.form(rules);
    let is_a_rule = query.set.keys().any(|key| is_called(key, name)) || rules.value(&[&query.system, name]).is_some();
    let field = match form.field(name) {
        Err(_) if is_a_rule => return Ok(query),
        field => field?,
    };
    query.given.retain(|given, text| !names::same(given, name) || text.contains(',') || text.contains(".."));
    if query.given.keys().any(|given| names::same(given, name)) {
        return Ok(query);
    }
    let values = match &field.kind {
        Kind::Number { min, max, .. } => {
            let low = (*min).max(-TRIED / 3);
            format!("{low}..{}", (*max).min(low.saturating_add(TRIED - 1)))
        }
        Kind::Choice { options } => options.iter().map(|pick| &pick.value[..]).collect::<Vec<_>>().join(","),
        Kind::Flag => "no,yes".into(),
        _ => refuse!("`{}` can be anything; list the values to try, with commas between", field.name),
    };
    query.given.insert(field.name.clone(), values);
    Ok(query)
}

fn sought<'a>(asked: &'a Asked, vary: Option<&str>) -> Result<&'a Axis> {
    match (vary, asked.axes.as_slice()) {
        (Some(name), axes) => axes.iter().rfind(|axis| is_called(&axis.name, name)).ok_or_else(|| {
            let name = words::excerpt(name);
            Refusal::new(format!("`{name}` has no values to try; set it to a list or a range, like {name}=1..6"))
        }),
        (None, [only]) => Ok(only),
        (None, []) => refuse!("there is nothing to find; name an input to find, or give one a range like 1..30"),
        (None, axes) => {
            refuse!("say which to find: {}", words::either(&axes.iter().map(|axis| &axis.name).collect::<Vec<_>>()))
        }
    }
}

fn verdict(axis: &Axis, aim: &Aim<'_>, figures: &[f64]) -> String {
    let (label, phrase) = (&axis.label, aim.what.phrase());
    let meets = |at: usize| aim.shortfall(figures[at]) <= 0.0;
    let at = |at: usize| format!("{} at {}", Cell::figure(figures[at], aim.what.is_chance()), axis.values[at]);
    let all = 0..figures.len();
    let order = |one: &usize, other: &usize| aim.shortfall(figures[*one]).total_cmp(&aim.shortfall(figures[*other]));
    if !all.clone().any(meets) {
        let nearest = all.clone().min_by(order).unwrap_or(0);
        let fix = if figures.iter().all(|figure| !crate::answers::differ(*figure, figures[0])) {
            "It makes no difference here, so change another input"
        } else if axis.is_numeric() && (nearest == 0 || nearest + 1 == figures.len()) {
            "That is the end of the range: go past it if the rules allow, or change another input"
        } else {
            "Ease the target, or change another input"
        };
        return format!("No {label} tried makes the {phrase} {}. The nearest is {}. {fix}.", aim.phrase(), at(nearest));
    }
    let edge = match (1..figures.len()).find(|next| meets(next - 1) != meets(*next)) {
        Some(next) => format!("It is {}, and {}.", at(next - 1), at(next)),
        None => format!("Even the worst is {}.", at(all.clone().max_by(order).unwrap_or(0))),
    };
    format!("The {phrase} is {} with {label} {}. {edge}", aim.phrase(), runs(axis, all.filter(|at| meets(*at))))
}

/// `1 to 7 or 9`.
fn runs(axis: &Axis, places: impl Iterator<Item = usize>) -> String {
    let values: Vec<&str> = places.map(|at| &axis.values[at][..]).collect();
    let follows = |one: &&str, next: &&str| {
        one.parse::<i64>().is_ok_and(|one| next.parse::<i64>().is_ok_and(|next| next.checked_sub(one) == Some(1)))
    };
    let run = |run: &[&str]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.iter().map(|value| (*value).to_owned()).collect(),
    };
    words::either(&values.chunk_by(follows).flat_map(run).collect::<Vec<_>>())
}
