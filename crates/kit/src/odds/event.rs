//! Events as people write them, `cast and rounds <= 2`, and the machine that finds their chance.

use std::cell::Cell;

use spellwright_engine::{About, Machine, Measure, Next, Pool, Tally, Watch, Who, measures};

use crate::{Refusal, Result, names, refuse, words};

const MOST_CONDITIONS: usize = 4;
/// A cast that can loop needs states for every total up to the bound.
const LARGEST_BOUND: i32 = 10_000;

/// A measure ends between two values, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Condition {
    pub(super) measure: &'static str,
    low: Option<i32>,
    high: Option<i32>,
}

impl Condition {
    /// Totals from here up are all alike, which keeps the states few.
    fn ceiling(self) -> i32 {
        self.high.map(|high| high + 1).or(self.low).unwrap_or(0).max(0) + 1
    }

    fn holds(self, total: i32) -> bool {
        self.low.is_none_or(|low| total >= low) && self.high.is_none_or(|high| total <= high)
    }
}

pub(super) fn parse_event(text: &str, measures: &[About]) -> Result<Vec<Condition>> {
    let spellings = [("at most", "<="), ("at least", ">="), ("exactly", "="), ("≤", "<="), ("≥", ">="), ("−", "-")];
    let text = spellings.iter().fold(text.to_lowercase(), |text, (spelt, meant)| text.replace(spelt, meant));
    let text = text.replace(" and ", ",");
    let parts: Vec<&str> = text.split([',', '&']).map(str::trim).filter(|part| !part.is_empty()).collect();
    if !(1..=MOST_CONDITIONS).contains(&parts.len()) {
        refuse!("a chance needs 1 to {MOST_CONDITIONS} conditions joined by `and`, like `{} >= 1`", measures[0].name);
    }
    parts.into_iter().map(|part| parse_condition(part, measures)).collect()
}

fn parse_condition(part: &str, measures: &[About]) -> Result<Condition> {
    let unreadable = || {
        Refusal::new(format!(
            "cannot read `{}`; compare a measure with a whole number up to {}, like `{} >= 1`, and join conditions \
             with `and`",
            words::excerpt(part),
            words::thousands(LARGEST_BOUND as u64),
            measures[0].name
        ))
    };
    let is_sign = |c: char| matches!(c, '<' | '>' | '=' | '!');
    let (name, low, high) = match (part.find(is_sign), part.strip_prefix("not ")) {
        (None, Some(name)) => (name, Some(0), Some(0)),
        (None, None) => (part, Some(1), None),
        (Some(at), _) => {
            let (name, rest) = part.split_at(at);
            let (sign, number) = rest.split_at(rest.find(|c| !is_sign(c)).ok_or_else(unreadable)?);
            let number = number.trim().parse().ok().filter(|n| (-LARGEST_BOUND..=LARGEST_BOUND).contains(n));
            let number: i32 = number.ok_or_else(unreadable)?;
            match sign {
                "<=" => (name, None, Some(number)),
                "<" => (name, None, Some(number - 1)),
                ">=" => (name, Some(number), None),
                ">" => (name, Some(number + 1), None),
                "=" | "==" => (name, Some(number), Some(number)),
                _ => return Err(unreadable()),
            }
        }
    };
    let measure = names::find("measure", name.trim(), measures.iter().map(|about| (about.name, about.name)))?;
    Ok(Condition { measure, low, high })
}

measures! {
    pub(super) enum Event { Met = chance("met", "met") }
}

type Totals = [i32; MOST_CONDITIONS];

/// Plays another machine while keeping the totals that an event asks about, and judges them at the end.
pub(super) struct Judged<'a, M: Machine> {
    machine: &'a M,
    decide: &'a dyn Fn(M::State) -> M::Choice,
    /// Each with its measure's place among the machine's.
    conditions: Vec<(usize, Condition)>,
    /// Set if a total fell after it had reached its ceiling, which makes the answer wrong.
    pub(super) lost_count: Cell<bool>,
}

impl<'a, M: Machine> Judged<'a, M> {
    /// `None` if the event is about some other machine's measures.
    pub(super) fn new(
        machine: &'a M,
        decide: &'a dyn Fn(M::State) -> M::Choice,
        event: &[Condition],
    ) -> Result<Option<Self>> {
        let place = |condition: &Condition| M::Measure::ALL.iter().position(|about| about.name == condition.measure);
        let conditions: Vec<_> = event.iter().filter_map(|condition| Some((place(condition)?, *condition))).collect();
        match (conditions.first(), event.iter().find(|condition| place(condition).is_none())) {
            (None, _) => Ok(None),
            (Some((_, here)), Some(apart)) => refuse!(
                "`{}` and `{}` are worked out apart, so the chance of both is not known; ask for each alone",
                here.measure,
                apart.measure
            ),
            _ => Ok(Some(Judged { machine, decide, conditions, lost_count: Cell::new(false) })),
        }
    }

    fn step(&self, mut totals: Totals, step: impl FnOnce(&mut Gains<'_>) -> M::State) -> Option<(M::State, Totals)> {
        let mut gains = Gains { conditions: &self.conditions, gained: Totals::default() };
        let state = step(&mut gains);
        for ((total, gain), (_, condition)) in totals.iter_mut().zip(gains.gained).zip(&self.conditions) {
            if gain < 0 && *total == condition.ceiling() {
                self.lost_count.set(true);
            }
            *total = total.saturating_add(gain).min(condition.ceiling());
        }
        Some((state, totals))
    }
}

struct Gains<'a> {
    conditions: &'a [(usize, Condition)],
    gained: Totals,
}

impl<M: Measure, F> Watch<M, F> for Gains<'_> {
    fn gain(&mut self, measure: M, amount: i32) {
        for (gained, (place, _)) in self.gained.iter_mut().zip(self.conditions) {
            *gained += if *place == measure.index() { amount } else { 0 };
        }
    }
}

impl<M: Machine> Machine for Judged<'_, M> {
    /// `None` once judged.
    type State = Option<(M::State, Totals)>;
    type Roll = M::Roll;
    type Reading = M::Reading;
    /// Every decision is made already, by `decide`.
    type Choice = ();
    type Measure = Event;
    type Fact = ();

    fn start(&self) -> Self::State {
        Some((self.machine.start(), Totals::default()))
    }

    fn next(&self, state: Self::State) -> Next<M::Roll> {
        match state.map(|(inner, _)| self.machine.next(inner)) {
            Some(Next::Roll(roll)) => Next::Roll(roll),
            Some(_) => Next::Decide(Who::Gm),
            None => Next::Done,
        }
    }

    fn pool(&self, roll: M::Roll) -> Pool {
        self.machine.pool(roll)
    }

    fn read(&self, roll: M::Roll, tally: Tally) -> M::Reading {
        self.machine.read(roll, tally)
    }

    fn rolled(&self, state: Self::State, reading: M::Reading, _: &mut impl Watch<Event, ()>) -> Self::State {
        let (inner, totals) = state?;
        self.step(totals, |gains| self.machine.rolled(inner, reading, gains))
    }

    fn options(&self, _: Self::State, mut offer: impl FnMut(())) {
        offer(());
    }

    fn plain(&self, _: Self::State) {}

    fn chosen(&self, state: Self::State, (): (), watch: &mut impl Watch<Event, ()>) -> Self::State {
        let (inner, totals) = state?;
        if !matches!(self.machine.next(inner), Next::Done) {
            return self.step(totals, |gains| self.machine.chosen(inner, (self.decide)(inner), gains));
        }
        let met = self.conditions.iter().zip(totals).all(|((_, condition), total)| condition.holds(total));
        watch.gain(Event::Met, met.into());
        None
    }
}
