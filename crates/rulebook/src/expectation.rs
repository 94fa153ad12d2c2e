//! One `expect` line of an example.

use spellwright_engine::{Budget, Event as _};
use spellwright_kit::{Event, Query, Refusal, Row, Rules, parse_goal, words};
use spellwright_syntax::{Arithmetic, Comparison, Expr, Mistake, Shape, nearest};

use crate::{
    Rulebook,
    rulebook::{at, measures},
};

/// How near a figure that is written in full must be, as everywhere in the odds.
const EXACT: f64 = 1e-9;

/// What an example's expectations are held against.
pub(crate) enum Basis {
    Played { measures: Vec<i64>, said: Vec<String> },
    Odds(Rules, Box<Query>),
}

pub(crate) fn check(expected: &Expr, basis: &Basis, rulebook: &Rulebook, budget: &Budget) -> Result<(), Mistake> {
    let is_figure =
        |expr: &Expr| matches!(&expr.shape, Shape::Call(name, _) if name.word == "mean" || name.word == "chance");
    let written = |expr: &Expr| rulebook.source.at(expr.span);
    let refused = |refusal: Refusal| at(expected.span, &refusal);
    let abouts = measures(&rulebook.book);
    if let Some(mistake) = misnamed_figure(expected) {
        return Err(mistake);
    }
    let (rules, query) = match basis {
        Basis::Played { .. } if expected.any(&is_figure) => {
            let mistake = Mistake::new(expected.span, "a cast with given dice has no mean and no chance");
            return Err(mistake.hint("put this in an example with no `roll` and no `choose`"));
        }
        Basis::Played { measures, said } => {
            let event = Event::parse(written(expected), &abouts).map_err(refused)?;
            let Some(event) = event.among(&abouts).map_err(refused)? else { return Ok(()) };
            let totals: Vec<i64> = event.watched().iter().map(|watched| measures[watched.measure]).collect();
            if event.holds(&totals).map_err(|stop| refused(stop.into()))? {
                return Ok(());
            }
            let shown = |is_chance: bool, value: i64| {
                if is_chance { ["no", "yes"][usize::from(value != 0)].into() } else { value.to_string() }
            };
            let ending: Vec<_> = abouts
                .iter()
                .zip(measures)
                .map(|(it, value)| format!("{} = {}", it.name, shown(it.is_chance, *value)))
                .collect();
            let mut mistake =
                Mistake::new(expected.span, format!("this does not hold: the cast ends with {}", words::all(&ending)));
            mistake.hints.extend(said.iter().map(|line| format!("it said: {line}")));
            return Err(mistake);
        }
        Basis::Odds(rules, query) => (rules, query),
    };
    let row = |event: Option<&Expr>| -> Result<Row, Mistake> {
        let query = Query { chance: event.map(|event| written(event).into()), ..(**query).clone() };
        Ok(query.rows(rules, budget).map_err(refused)?.swap_remove(0))
    };
    let chance = |event| Ok(row(Some(event))?.chance.unwrap_or(0.0));
    match &expected.shape {
        _ if !expected.any(&is_figure) => match chance(expected)? {
            chance if chance >= 1.0 - EXACT => Ok(()),
            chance => Err(Mistake::new(
                expected.span,
                format!("this does not always hold: its chance is {}", precisely(chance, true)),
            )),
        },
        Shape::And(left, right) => [left, right].into_iter().try_for_each(|half| check(half, basis, rulebook, budget)),
        Shape::Compare(comparison, figure, bound)
            if let (true, Shape::Call(name, of), Some((wanted, within))) =
                (is_figure(figure), &figure.shape, stated(bound))
                && let [of] = &of[..] =>
        {
            let is_chance = name.word == "chance";
            if is_chance && wanted > 1.0 && !written(bound).contains('%') {
                let mistake = Mistake::new(bound.span, "with no `%`, a chance runs from 0 to 1");
                return Err(mistake.hint(format!("write `{}%`", written(bound))));
            }
            let found = match is_chance {
                true => chance(of)?,
                false => {
                    let means: Vec<f64> = row(None)?.measures.values().map(|measured| measured.mean).collect();
                    parse_goal(written(of), &abouts).map_err(refused)?.worth(&means)
                }
            };
            let is_of_likeness = matches!(comparison, Comparison::Equal | Comparison::Unequal);
            let is_same =
                (found - wanted).abs() <= EXACT * wanted.abs().max(1.0) + if is_of_likeness { within } else { 0.0 };
            let cause = || format!("this does not hold: the {} is {}", name.word, precisely(found, is_chance));
            comparison
                .holds(if is_same { wanted } else { found }, wanted)
                .then_some(())
                .ok_or_else(|| Mistake::new(expected.span, cause()))
        }
        _ => Err(Mistake::new(expected.span, "this expectation cannot be read")
            .hint("write one like `mean(power) == 3.5` or `chance(power >= 4) == 50%`")),
    }
}

fn misnamed_figure(expected: &Expr) -> Option<Mistake> {
    let Shape::Compare(_, figure, _) = &expected.shape else { return None };
    let Shape::Call(name, _) = &figure.shape else { return None };
    let meant = match name.word.as_str() {
        "average" | "avg" | "expected" => "mean",
        "probability" | "odds" | "p" => "chance",
        word => nearest(word, ["mean", "chance"]).filter(|meant| *meant != word)?,
    };
    Some(Mistake::new(name.span, format!("there is no figure called `{}`", name.word)).hint(format!("write `{meant}`")))
}

/// A figure, and how far from it still rounds to it.
fn stated(figure: &Expr) -> Option<(f64, f64)> {
    match &figure.shape {
        Shape::Number(number) => Some((*number as f64, 0.0)),
        Shape::Decimal(decimal) => Some((decimal.value, decimal.last_place / 2.0)),
        Shape::Negative(inner) => stated(inner).map(|(value, within)| (-value, within)),
        Shape::Arithmetic(Arithmetic::Divide, over, under) => Some((stated(over)?.0 / stated(under)?.0, 0.0)),
        _ => None,
    }
}

fn precisely(figure: f64, is_chance: bool) -> String {
    let rounded = |figure: f64| (figure * 1e6).round() / 1e6;
    if is_chance { format!("{}%", rounded(figure * 100.0)) } else { rounded(figure).to_string() }
}
