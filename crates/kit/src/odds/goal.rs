//! Goals as people write them: `damage - burn - 5*stunned`.

use indexmap::IndexMap;
use spellwright_engine::{About, Goal};
use spellwright_syntax::{Arithmetic, Expr, Name, Shape};

use super::formula;
use crate::{Mistake, Refusal, Result, refuse, words};

/// A pack's named goals, such as `"stay safe" = "cast - 2*burn"`. The first is the default.
pub type Goals = IndexMap<String, String>;

const HEAVIEST: f64 = 1e9;

/// Checks the `goals` table of a pack.
pub fn check_goals(goals: &Goals, measures: &[About<&str>]) -> Result<(), Mistake> {
    goals.iter().try_for_each(|(name, goal)| {
        parse_goal(goal, measures).map(drop).map_err(|refusal| Mistake::new(["goals", name], refusal.message))
    })
}

pub fn parse_goal(text: &str, measures: &[About<&str>]) -> Result<Goal> {
    let mut reading = Weighing { text, measures, weights: vec![0.0; measures.len()] };
    let sum = formula::read(text, measures).map_err(|_| reading.unreadable(text))?;
    reading.add(&sum, 1.0)?;
    Ok(Goal(reading.weights))
}

/// A goal over `all` measures, without the terms that are not among those `kept`.
pub fn narrow_goal(text: &str, all: &[About<&str>], kept: &[About<&str>]) -> Result<String> {
    let weighed = all.iter().zip(parse_goal(text, all)?.0);
    let mut sum = String::new();
    for (about, weight) in weighed.filter(|(about, weight)| *weight != 0.0 && kept.contains(about)) {
        let sign = match (sum.is_empty(), weight < 0.0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let times = if weight.abs() == 1.0 { String::new() } else { format!("{}*", weight.abs()) };
        sum += &format!("{sign}{times}{}", about.name);
    }
    Ok(sum)
}

struct Weighing<'a> {
    text: &'a str,
    measures: &'a [About<&'a str>],
    weights: Vec<f64>,
}

impl Weighing<'_> {
    fn add(&mut self, term: &Expr, weight: f64) -> Result<()> {
        let written = &self.text[term.span.range()];
        let times = |factor: f64| match weight * factor {
            weight if weight.abs() <= HEAVIEST => Result::<f64>::Ok(weight),
            _ => refuse!("the weight in `{}` is past the limit of {HEAVIEST}", words::excerpt(written)),
        };
        let unreadable = self.unreadable(written);
        match &term.shape {
            Shape::Name(name) => self.weigh(name, weight),
            Shape::Counted(count, name) => self.weigh(name, times(constant(count).ok_or(unreadable)?)?),
            Shape::Negative(inner) => self.add(inner, -weight),
            Shape::Arithmetic(operator, left, right) => match (operator, constant(left), constant(right)) {
                (Arithmetic::Add, ..) => self.add(left, weight).and_then(|()| self.add(right, weight)),
                (Arithmetic::Subtract, ..) => self.add(left, weight).and_then(|()| self.add(right, -weight)),
                (Arithmetic::Multiply, Some(factor), None) => self.add(right, times(factor)?),
                (Arithmetic::Multiply, None, Some(factor)) => self.add(left, times(factor)?),
                (Arithmetic::Divide, None, Some(divisor)) => self.add(left, times(divisor.recip())?),
                _ => Err(unreadable),
            },
            _ => Err(unreadable),
        }
    }

    fn weigh(&mut self, name: &Name, weight: f64) -> Result<()> {
        self.weights[formula::measure(name, self.measures)?] += weight;
        Ok(())
    }

    fn unreadable(&self, part: &str) -> Refusal {
        let example = self.measures.iter().take(2).map(|about| about.name).collect::<Vec<_>>().join(" - 2*");
        let part = words::excerpt(part.trim());
        Refusal::new(format!("cannot read `{part}` in the goal; write a weighted sum, like `{example}`"))
    }
}

fn constant(expr: &Expr) -> Option<f64> {
    match &expr.shape {
        Shape::Number(number) => Some(*number as f64),
        Shape::Decimal(decimal) => Some(decimal.value),
        Shape::Negative(inner) => Some(-constant(inner)?),
        Shape::Arithmetic(Arithmetic::Multiply, left, right) => Some(constant(left)? * constant(right)?),
        Shape::Arithmetic(Arithmetic::Divide, left, right) => Some(constant(left)? / constant(right)?),
        _ => None,
    }
}
