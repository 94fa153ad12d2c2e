//! One question under two rule sets or two ways of playing, with the differences marked.

use std::sync::Arc;

use spellwright_engine::Budget;
use spellwright_kit::{
    Chart, Design, Finding, Layer, Query, Refusal, Result, Row, Rules, Series, Shape, Sweep, names, refuse, words,
};

use crate::{
    Cell, Exhibit, Figures, Show, Study,
    answers::{Asked, Quantity, caveats, changes, differ, is_called, play, solve, spread_chart, yes_or_no},
};

/// The other side of a comparison: the base with these changes.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    pub house_rules: Vec<Layer>,
    /// Another goal, or `plain` for plain play.
    pub goal: Option<String>,
}

const SIDES: [&str; 2] = ["Base", "Variant"];

/// Both sides' rows, which match one for one.
struct Pairs {
    base: Vec<Row>,
    variant: Vec<Row>,
}

impl Pairs {
    fn change(&self, what: &Quantity, row: usize) -> f64 {
        let (base, variant) = (what.of(&self.base[row]), what.of(&self.variant[row]));
        if differ(base, variant) { variant - base } else { 0.0 }
    }

    /// The row where a quantity changes most, if it changes at all.
    fn widest(&self, what: &Quantity) -> Option<usize> {
        let changed = (0..self.base.len()).rev().filter(|row| self.change(what, *row) != 0.0);
        changed.max_by(|one, other| self.change(what, *one).abs().total_cmp(&self.change(what, *other).abs()))
    }

    fn cells(&self, what: &Quantity, row: usize) -> [Cell; 3] {
        let change = Cell::Change { by: self.change(what, row), is_chance: what.is_chance() };
        [what.cell(&self.base[row]), what.cell(&self.variant[row]), change]
    }
}

/// Moves the query's fixed house rules into the rules, so that a variant can change them again.
fn settled(rules: &Rules, query: &Query) -> Result<(Rules, Query)> {
    let (mut query, mut fixed) = (query.clone(), Vec::new());
    for (key, values) in Sweep::new(rules, &query)?.axes.into_iter().take(query.set.len()) {
        if let [value] = &values[..] {
            fixed.push(Layer::rule(&query.system, &key, value)?);
            query.set.shift_remove(&key);
        }
    }
    Ok((rules.with(fixed)?, query))
}

pub fn compare(rules: &Rules, study: &Study, variant: &Variant, budget: &Budget) -> Result<Exhibit> {
    compare_versions(rules, study, None, variant, budget)
}

/// The same, where the variant may also have another version of the rulebook, under the same key.
pub fn compare_versions(
    rules: &Rules,
    study: &Study,
    version: Option<Arc<dyn Design>>,
    variant: &Variant,
    budget: &Budget,
) -> Result<Exhibit> {
    let (rules, query) = &settled(rules, &study.query)?;
    let is_of_versions = version.is_some();
    let (changed, other) = other_side(rules, query, version, variant)?;
    let mut asked = Asked::new(rules, query)?;
    // Two goals' values are in different units.
    asked.quantities.retain(|quantity| *quantity != Quantity::Goal || other.maximize == query.maximize);
    let theirs = Asked::new(&changed, &other).map_err(|refusal| match is_of_versions {
        true => Refusal::new(format!("in the other version, {refusal}")),
        false => refusal,
    })?;
    let unshared = keep_shared(&mut asked.quantities, &theirs.quantities)?;
    let chosen = asked.chosen(study.measure.as_deref())?;
    let alone = asked.axes.is_empty();
    let show = study.show.unwrap_or(if query.means { Show::Mean } else { Show::Exactly });
    let spread = alone && show != Show::Mean;
    let pairs = Pairs { base: solve(rules, query, spread, budget)?, variant: solve(&changed, &other, spread, budget)? };
    let what = chosen.unwrap_or_else(|| asked.first(|quantity| pairs.widest(quantity).is_some()));

    let sides =
        |first: Vec<String>| first.into_iter().chain([SIDES[0], SIDES[1], "Change"].map(String::from)).collect();
    let table = if alone {
        let line = |what: &Quantity| [what.heading().into()].into_iter().chain(pairs.cells(what, 0)).collect();
        Figures { headings: sides(vec!["Measure".into()]), keys: 1, rows: asked.quantities.iter().map(line).collect() }
    } else {
        let line = |row| asked.keys(row).chain(pairs.cells(what, row)).collect();
        let mut headings: Vec<String> = sides(asked.key_headings().collect());
        headings[asked.axes.len()..][..2].iter_mut().for_each(|side| *side = format!("{side}: {}", what.name()));
        Figures { headings, keys: asked.axes.len(), rows: (0..pairs.base.len()).map(line).collect() }
    };
    let other_version = if is_of_versions { ", in the other version" } else { "" };
    let plays =
        format!("{}: {}. {}: {}{other_version}", SIDES[0], play(rules, query)?, SIDES[1], play(&changed, &other)?);
    let mut sentences = differences(&asked, &pairs);
    if !unshared.is_empty() {
        sentences.push(format!("In one version only, and so not compared: {}.", words::all(&unshared)));
    }
    if is_of_versions {
        sentences.extend(unlike_defaults([(rules, query), (&changed, &other)])?);
    }
    sentences.extend(caveats(&[&pairs.base[..], &pairs.variant].concat()));
    if query.simulate.is_some() {
        sentences.push("Both sides are simulated, so a small change may be luck.".into());
    }
    let (chart, basis) = (chart(&asked, &pairs, what, show), asked.basis(query, &plays));
    Ok(Exhibit { finding: Finding { title: asked.title.clone(), sentences, chart, basis }, table })
}

/// The variant's rules and question.
fn other_side(
    rules: &Rules,
    query: &Query,
    version: Option<Arc<dyn Design>>,
    variant: &Variant,
) -> Result<(Rules, Query)> {
    let its_rules = version.map_or(Ok(rules.clone()), |version| rules.with_design(version))?;
    let changed = its_rules.with(variant.house_rules.clone())?;
    let design = rules.design(&query.system)?;
    for rule in changes(&its_rules, &changed, design.info().key)? {
        if query.set.keys().any(|key| is_called(&rule.key, key)) {
            refuse!("`{}` varies on both sides, so the variant cannot also set it; leave one of them out", rule.key);
        }
    }
    // A rulebook's only cast is the same one, whatever it is now called.
    let question = match (&design.questions()[..], &changed.design(&query.system)?.questions()[..]) {
        ([_], [only]) => only.name().into(),
        _ => query.question.clone(),
    };
    let maximize = variant.goal.clone().or(query.maximize.clone()).filter(|goal| !names::same(goal, "plain"));
    Ok((changed, Query { question, maximize, ..query.clone() }))
}

/// Gives the names of the measures that only one side has.
fn keep_shared(ours: &mut Vec<Quantity>, theirs: &[Quantity]) -> Result<Vec<String>> {
    let lacks = |side: &[Quantity], it: &Quantity| matches!(it, Quantity::Measure(_)) && !side.contains(it);
    let only_theirs: Vec<Quantity> = theirs.iter().filter(|it| lacks(ours, it)).cloned().collect();
    let unshared = ours.extract_if(.., |it| lacks(theirs, it)).chain(only_theirs).map(|it| it.name()).collect();
    if ours.is_empty() {
        refuse!("the two versions have no measure in common; give the same things the same names in both");
    }
    Ok(unshared)
}

/// An input that is not given takes each version's own default, which could pass for an effect of the rules.
fn unlike_defaults(sides: [(&Rules, &Query); 2]) -> Result<Vec<String>> {
    let [base, variant] =
        sides.map(|(rules, query)| rules.question(&query.system, &query.question).map(|it| it.form(rules)));
    let [base, variant] = [base?, variant?];
    let (_, query) = sides[0];
    let left_out = base.fields.iter().filter(|field| !query.given.keys().any(|name| names::same(name, &field.name)));
    let unlike = left_out.filter_map(|field| {
        let ours = field.default.as_ref()?;
        let theirs = variant.field(&field.name).ok()?.default.as_ref().filter(|theirs| *theirs != ours)?;
        let [ours, theirs] = [ours, theirs].map(|default| yes_or_no(default));
        Some(format!("{} is {ours} by default in the base, and {theirs} in the variant.", field.label))
    });
    Ok(unlike.collect())
}

fn differences(asked: &Asked, pairs: &Pairs) -> Vec<String> {
    let (mut sentences, mut same) = (Vec::new(), Vec::new());
    for what in &asked.quantities {
        let Some(row) = pairs.widest(what) else {
            same.push(what.name());
            continue;
        };
        let [base, variant, _] = pairs.cells(what, row);
        let way = if pairs.change(what, row) > 0.0 { "rises" } else { "falls" };
        sentences.push(match asked.place(row) {
            place if place.is_empty() => format!("The {} {way} from {base} to {variant}.", what.phrase()),
            place => format!("The {} changes most at {place}, where it {way} from {base} to {variant}.", what.phrase()),
        });
    }
    match (sentences.is_empty(), same.is_empty()) {
        (true, _) => vec!["The variant changes none of this question's figures.".into()],
        (_, true) => sentences,
        _ => sentences.into_iter().chain([format!("Unchanged: {}.", words::all(&same))]).collect(),
    }
}

fn chart(asked: &Asked, pairs: &Pairs, what: &Quantity, show: Show) -> Option<Chart> {
    let (base, variant) = (&pairs.base, &pairs.variant);
    let spreads = what.distribution(&base[0]).zip(what.distribution(&variant[0])).filter(|_| !what.is_chance());
    match (asked.axes.len(), spreads) {
        (0, Some((base, variant))) => spread_chart(what, show, "", &[(SIDES[0], base), (SIDES[1], variant)])
            .map(|chart| Chart { shape: if chart.x.len() <= 8 { Shape::Bars } else { chart.shape }, ..chart }),
        (0, None) => Some(Chart {
            title: words::capital(&what.phrase()),
            shape: Shape::Bars,
            x_label: String::new(),
            y_label: words::capital(&what.phrase()),
            series_label: String::new(),
            is_chance: what.is_chance(),
            x: SIDES.map(String::from).into(),
            series: vec![Series { name: what.heading(), values: vec![what.of(&base[0]), what.of(&variant[0])] }],
        }),
        (1, _) => {
            let side = |(name, rows): (&str, &Vec<Row>)| Series {
                name: name.into(),
                values: rows.iter().map(|row| what.of(row)).collect(),
            };
            let series = SIDES.into_iter().zip([base, variant]).map(side).collect();
            asked.chart(None, what, |_| 0.0).map(|chart| Chart { series, ..chart })
        }
        _ => asked.chart(None, what, |row| pairs.change(what, row)).map(|chart| Chart {
            title: format!("{}: the variant less the base", chart.title),
            y_label: format!("Change in {}", what.phrase()),
            ..chart
        }),
    }
}
