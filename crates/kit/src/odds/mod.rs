//! Odds questions, which need no campaign.

mod event;
mod goal;
mod sweep;

use indexmap::IndexMap;
use rand::SeedableRng;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use spellwright_engine::{About, Budget, Distribution, Goal, Machine, Measure, Roller, Solver, conformance, simulate};

use self::event::{Condition, Judged};
pub use self::{
    goal::{Goals, check_goals, parse_goal},
    sweep::{Query, Sweep},
};
use crate::{Filled, Form, Result, Rules, refuse};

pub struct Question {
    pub name: &'static str,
    /// Its flags. The title says what is asked, and the help what plain play does.
    pub form: fn(&Rules) -> Form,
    /// The measures of each machine that `ask` solves, in the same order.
    pub measures: Vec<About>,
    /// Table-sized answers for the required flags, for a first look and for the conformance suite.
    pub example: &'static [(&'static str, &'static str)],
    /// Builds the machine and hands it to [`Asking::solve`]. A question without decisions may
    /// solve several, each for some of its measures.
    pub ask: fn(&Rules, &Filled, &mut Asking<'_>) -> Result<()>,
}

/// One combination of a question's flags, answered.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Row {
    pub given: IndexMap<String, serde_json::Value>,
    pub measures: IndexMap<&'static str, Measured>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<f64>,
    /// The chance of the query's event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Measured {
    /// Infinite, which is `null` in JSON, if it grows for ever.
    #[schemars(with = "Option<f64>")]
    pub mean: f64,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_value")]
    #[schemars(with = "Option<IndexMap<String, f64>>")]
    pub distribution: Option<Distribution>,
}

fn by_value<S: Serializer>(distribution: &Option<Distribution>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(distribution.iter().flat_map(Distribution::iter))
}

impl Row {
    /// NaN for a measure that the question does not have.
    pub fn mean(&self, measure: &str) -> f64 {
        self.measures.get(measure).map_or(f64::NAN, |measured| measured.mean)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// Only checks that it can be asked.
    Estimate,
    Exact,
    Simulate {
        casts: u64,
        seed: u64,
        stream: u64,
    },
    Conformance,
}

/// Runs a question's machine through whichever driver was asked for.
pub struct Asking<'a> {
    method: Method,
    distributions: bool,
    /// Over all of the question's measures.
    goal: Option<&'a Goal>,
    event: &'a [Condition],
    chance: Option<f64>,
    budget: &'a Budget,
    measures: IndexMap<&'static str, Measured>,
    /// A low estimate of the steps that solving takes.
    work: u64,
}

impl Asking<'_> {
    pub fn solve<M: Machine>(&mut self, machine: &M) -> Result<()> {
        let all = M::Measure::ALL;
        let goal =
            self.goal.map(|goal| Goal(goal.0.iter().copied().skip(self.measures.len()).take(all.len()).collect()));
        let mut solver = Solver::new(machine, goal.as_ref(), self.budget);
        let (means, distributions): (Vec<f64>, Vec<Distribution>) = match self.method {
            Method::Estimate => {
                self.work = self.work.saturating_add(machine.least_states(goal.is_some()));
                return Ok(solver.fits()?);
            }
            Method::Conformance => {
                conformance::check(machine);
                return Ok(());
            }
            Method::Exact => {
                let means = solver.means(machine.start())?.as_ref().to_vec();
                (means, if self.distributions { solver.distributions()? } else { Vec::new() })
            }
            Method::Simulate { casts, seed, stream } => {
                if goal.is_some() {
                    solver.means(machine.start())?;
                }
                let seen =
                    simulate(machine, casts, &mut roller(seed, stream), self.budget, |state| solver.choice(state))?;
                (seen.iter().map(Distribution::mean).collect(), seen)
            }
        };
        let mut distributions = distributions.into_iter().filter(|_| self.distributions);
        for (about, mean) in all.iter().zip(means) {
            // Rounding must not show a chance above 1.
            let mean = if about.is_chance { mean.min(1.0) } else { mean };
            self.measures.insert(about.name, Measured { mean, distribution: distributions.next() });
        }
        self.judge(machine, &|state| solver.choice(state))
    }

    /// Finds the event's chance under the same play, or among the same simulated casts.
    fn judge<M: Machine>(&mut self, machine: &M, decide: &dyn Fn(M::State) -> M::Choice) -> Result<()> {
        let Some(judged) = Judged::new(machine, decide, self.event)? else { return Ok(()) };
        let chance = match self.method {
            Method::Simulate { casts, seed, stream } => {
                simulate(&judged, casts, &mut roller(seed, stream), self.budget, drop)?[0].mean()
            }
            _ => Solver::new(&judged, None, self.budget).means(judged.start())?[0],
        };
        if judged.lost_count.get() {
            refuse!("this chance is not worked out for a measure that rises and then falls; read its distribution");
        }
        self.chance = Some(chance.min(1.0));
        Ok(())
    }
}

fn roller(seed: u64, stream: u64) -> Roller {
    let mut roller = Roller::seed_from_u64(seed);
    roller.set_stream(stream);
    roller
}
