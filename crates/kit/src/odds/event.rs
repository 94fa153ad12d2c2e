//! Events as people write them: `cast and (rounds <= 2 or burn < damage)`.

use spellwright_engine::{About, Stop, Watched};
use spellwright_syntax::{Arithmetic, Comparison, Expr, Name, Shape, Trouble};

use super::formula;
use crate::{Refusal, Result, refuse, words};

/// Something that is true or false of a finished cast.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// The measures that it reads, each with the totals at which the answer can change.
    read: Vec<(String, Option<Vec<i64>>)>,
    condition: Condition,
}

#[derive(Clone, Debug, PartialEq)]
enum Condition {
    Compare(Comparison, Amount, Amount),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
enum Amount {
    Number(i64),
    /// A place among the measures that the event reads.
    Measure(usize),
    Arithmetic(Arithmetic, Box<[Amount; 2]>),
}

impl Event {
    pub fn parse(text: &str, measures: &[About<&str>]) -> Result<Event> {
        let mut reading = Reading { text, measures, read: Vec::new() };
        let expr = formula::read(text, measures).map_err(|_| reading.unreadable(text))?;
        let condition = reading.condition(&expr)?;
        if reading.read.is_empty() {
            return Err(reading.unreadable(text));
        }
        Ok(Event { read: reading.read, condition })
    }

    /// The event as a solver with these measures takes it. `None` if it is about none of them.
    pub fn among(&self, measures: &[About<&str>]) -> Result<Option<Among<'_>>> {
        let place = |name: &str| measures.iter().position(|about| about.name == name);
        let (here, apart): (Vec<_>, Vec<_>) = self.read.iter().partition(|(name, _)| place(name).is_some());
        if let (Some((here, _)), Some((apart, _))) = (here.first(), apart.first()) {
            refuse!(
                "`{here}` and `{apart}` are worked out apart, so the chance of both is not known; ask for each alone"
            );
        }
        let watched =
            here.iter().filter_map(|(name, steps)| Some(Watched { measure: place(name)?, steps: steps.clone() }));
        Ok(apart.is_empty().then(|| Among { condition: &self.condition, watched: watched.collect() }))
    }
}

pub struct Among<'a> {
    condition: &'a Condition,
    watched: Vec<Watched>,
}

impl spellwright_engine::Event for Among<'_> {
    fn watched(&self) -> Vec<Watched> {
        self.watched.clone()
    }

    fn holds(&self, totals: &[i64]) -> Result<bool, Stop> {
        self.condition.holds(totals).map_err(|trouble| Stop::Fault(format!("in the event, {trouble}").into()))
    }
}

impl Condition {
    fn holds(&self, totals: &[i64]) -> Result<bool, Trouble> {
        Ok(match self {
            Condition::Compare(comparison, left, right) => comparison.holds(left.of(totals)?, right.of(totals)?),
            Condition::Not(inner) => !inner.holds(totals)?,
            Condition::And(both) => both[0].holds(totals)? && both[1].holds(totals)?,
            Condition::Or(either) => either[0].holds(totals)? || either[1].holds(totals)?,
        })
    }
}

impl Amount {
    fn of(&self, totals: &[i64]) -> Result<i64, Trouble> {
        match self {
            Amount::Number(number) => Ok(*number),
            Amount::Measure(at) => Ok(totals[*at]),
            Amount::Arithmetic(operator, both) => operator.apply(both[0].of(totals)?, both[1].of(totals)?),
        }
    }
}

struct Reading<'a> {
    text: &'a str,
    measures: &'a [About<&'a str>],
    read: Vec<(String, Option<Vec<i64>>)>,
}

impl Reading<'_> {
    fn condition(&mut self, expr: &Expr) -> Result<Condition> {
        Ok(match &expr.shape {
            Shape::Name(name) => self.against(name, Comparison::AtLeast, 1)?,
            Shape::Not(inner) => match &inner.shape {
                Shape::Name(name) => self.against(name, Comparison::Equal, 0)?,
                _ => Condition::Not(self.condition(inner)?.into()),
            },
            Shape::And(left, right) => Condition::And([self.condition(left)?, self.condition(right)?].into()),
            Shape::Or(left, right) => Condition::Or([self.condition(left)?, self.condition(right)?].into()),
            Shape::Compare(comparison, left, right) => match (&left.shape, whole(right)) {
                (Shape::Name(name), Some(bound)) => self.against(name, *comparison, bound)?,
                _ => Condition::Compare(*comparison, self.amount(left)?, self.amount(right)?),
            },
            _ => return Err(self.unreadable(&self.text[expr.span.range()])),
        })
    }

    /// A measure against a number, which tells few of its totals apart.
    fn against(&mut self, name: &Name, comparison: Comparison, bound: i64) -> Result<Condition> {
        let at = self.place(name)?;
        let changes = |total: &i64| comparison.holds(*total, bound) != comparison.holds(total - 1, bound);
        self.read[at].1.iter_mut().for_each(|steps| steps.extend([bound, bound + 1].into_iter().filter(changes)));
        Ok(Condition::Compare(comparison, Amount::Measure(at), Amount::Number(bound)))
    }

    fn amount(&mut self, expr: &Expr) -> Result<Amount> {
        let joined = |operator, left, right| Ok(Amount::Arithmetic(operator, [left, right].into()));
        match (&expr.shape, whole(expr)) {
            (_, Some(number)) => Ok(Amount::Number(number)),
            (Shape::Name(name), _) => self.total(name),
            (Shape::Counted(count, name), _) => joined(Arithmetic::Multiply, self.amount(count)?, self.total(name)?),
            (Shape::Negative(inner), _) => joined(Arithmetic::Subtract, Amount::Number(0), self.amount(inner)?),
            (Shape::Arithmetic(operator, left, right), _) => joined(*operator, self.amount(left)?, self.amount(right)?),
            _ => Err(self.unreadable(&self.text[expr.span.range()])),
        }
    }

    fn total(&mut self, name: &Name) -> Result<Amount> {
        let at = self.place(name)?;
        self.read[at].1 = None;
        Ok(Amount::Measure(at))
    }

    fn place(&mut self, name: &Name) -> Result<usize> {
        let name = self.measures[formula::measure(name, self.measures)?].name;
        Ok(self.read.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.read.push((name.into(), Some(Vec::new())));
            self.read.len() - 1
        }))
    }

    fn unreadable(&self, part: &str) -> Refusal {
        Refusal::new(format!(
            "cannot read `{}`; compare a measure with a whole number, like `{} >= 1`, and join conditions with `and` or `or`",
            words::excerpt(part.trim()),
            self.measures.first().map_or("power", |about| about.name)
        ))
    }
}

fn whole(expr: &Expr) -> Option<i64> {
    match &expr.shape {
        Shape::Number(number) => Some(*number),
        Shape::Answer(answer) => Some((*answer).into()),
        Shape::Negative(inner) => Some(-whole(inner)?),
        _ => None,
    }
}
