//! Runs a question's cast through whichever driver was asked for.

use rand::SeedableRng;
use spellwright_engine::{Budget, Distribution, Goal, Graph, Node, Roller, Sample, Solvable, Solver, Stop, Worded};

use super::{Event, Measured, Review, Row, Scrutiny};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// Only checks that it can be asked.
    Estimate,
    Exact,
    Simulate {
        casts: u64,
        seed: u64,
        stream: u64,
    },
    /// Looks into best play.
    Review(Scrutiny),
    Conformance,
}

pub struct Asking<'a> {
    pub(super) method: Method,
    pub(super) distributions: bool,
    /// Over all of the question's measures.
    pub(super) goal: Option<&'a Goal>,
    pub(super) event: Option<&'a Event>,
    pub(super) budget: &'a Budget,
    pub(super) row: Row,
    pub(super) review: Option<Review>,
    /// A low estimate of the steps that solving takes.
    pub(super) work: u64,
}

/// What a driver found, for each of one cast's measures.
#[derive(Default)]
struct Found {
    means: Vec<f64>,
    distributions: Vec<Distribution>,
    chance: Option<f64>,
}

type Judge<'a> = Option<&'a dyn spellwright_engine::Event>;

impl Asking<'_> {
    /// Whether it only wants to know that the question is not too large to begin.
    pub fn is_only_an_estimate(&self) -> bool {
        self.method == Method::Estimate
    }

    pub fn solve<S: Solvable>(&mut self, cast: &S) -> Result<()> {
        let measures = cast.measures();
        let own =
            |goal: &Goal| Goal(goal.0.iter().copied().skip(self.row.measures.len()).take(measures.len()).collect());
        let goal = self.goal.map(own);
        let event = self.event.map(|event| event.among(&measures)).transpose()?.flatten();
        let (graph, start) = cast.graph(goal.is_some(), self.budget);
        let mut solver = Solver::over(graph, goal.as_ref(), self.budget);
        let found = self.drive(cast, &mut solver, start, goal.as_ref(), event.as_ref().map(|event| event as _));
        let found = found.map_err(|stop| solver.graph().explain(stop))?;
        let mut distributions = found.distributions.into_iter().filter(|_| self.distributions);
        for (about, mean) in measures.iter().zip(found.means) {
            // Rounding must not show a chance above 1.
            let mean = if about.is_chance { mean.clamp(0.0, 1.0) } else { mean };
            self.row.measures.insert(about.name.into(), Measured { mean, distribution: distributions.next() });
        }
        self.row.chance = found.chance.map(|chance| chance.min(1.0)).or(self.row.chance);
        Ok(())
    }

    fn drive<'s, S: Solvable>(
        &mut self,
        cast: &'s S,
        solver: &mut Solver<S::Graph<'s>>,
        start: Node,
        goal: Option<&Goal>,
        event: Judge<'_>,
    ) -> Result<Found, Stop> {
        match self.method {
            Method::Estimate => {
                self.work = self.work.saturating_add(solver.graph().least_nodes());
                solver.fits()?;
            }
            Method::Conformance => cast.check_conformance(),
            Method::Exact => return self.exactly(solver, start, event),
            Method::Review(scrutiny) => {
                self.review = goal.map(|goal| Review::of(solver, start, goal, scrutiny, self.budget)).transpose()?;
                return self.exactly(solver, start, event);
            }
            Method::Simulate { casts, seed, stream } => {
                let mut sample = Sample::new(solver.graph().measures(), event);
                let mut roller = Roller::seed_from_u64(seed);
                roller.set_stream(stream);
                if goal.is_some() {
                    solver.means_from(start)?;
                }
                cast.simulate(casts, goal.map(|_| solver), &mut sample, &mut roller, self.budget)?;
                let distributions = sample.distributions();
                let means = distributions.iter().map(Distribution::mean).collect();
                return Ok(Found { means, distributions, chance: sample.chance() });
            }
        }
        Ok(Found::default())
    }

    fn exactly<G: Graph>(&mut self, solver: &mut Solver<G>, start: Node, event: Judge<'_>) -> Result<Found, Stop> {
        if self.distributions {
            solver.expect_distributions();
        }
        let means = solver.means_from(start)?.to_vec();
        self.row.remainder = solver.remainder_from(start)?;
        self.row.endless = Some(solver.endless_from(start)?.min(1.0)).filter(|chance| *chance > 0.0);
        let distributions = match self.distributions {
            true => solver.distributions_from(start, &Vec::from_iter(0..means.len()))?,
            false => Vec::new(),
        };
        let chance = event.map(|event| solver.chance_from(start, event)).transpose()?;
        Ok(Found { means, distributions, chance })
    }
}
