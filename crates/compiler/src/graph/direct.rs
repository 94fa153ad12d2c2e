//! Hands what exploring finds straight to the solver, for a state that no pattern serves.

use smallvec::SmallVec;
use spellwright_engine::{Link, Node, Outcomes, Ways};

use super::{explorer::Sink, states::States};
use crate::run::Runner;

#[inline]
fn node(states: &mut States, runner: &Runner<'_>) -> Node {
    states.node_by(runner.at, |register| runner.registers[register.0].now)
}

pub(super) struct IntoWays<'s> {
    states: &'s mut States,
    ways: &'s mut Ways,
    /// Where the way in hand begins, and what it gains on average.
    first_link: usize,
    means: SmallVec<[f64; 8]>,
    has_gained: bool,
}

impl<'s> IntoWays<'s> {
    pub(super) fn new(states: &'s mut States, ways: &'s mut Ways, measures: usize) -> Self {
        IntoWays {
            first_link: ways.links.len(),
            means: SmallVec::from_elem(0.0, measures),
            has_gained: false,
            states,
            ways,
        }
    }
}

impl Sink for IntoWays<'_> {
    #[inline(always)]
    fn result(&mut self, runner: &Runner<'_>, chance: f64) {
        let to = node(self.states, runner);
        match self.ways.links[self.first_link..].last_mut() {
            Some(last) if last.to == to => last.chance += chance,
            _ => self.ways.links.push(Link { to, chance }),
        }
        for (measure, gain) in runner.gains.iter().enumerate().filter(|(_, gain)| gain.now != 0) {
            self.means[measure] += chance * gain.now as f64;
            self.has_gained = true;
        }
    }

    #[inline]
    fn close_way(&mut self) {
        if std::mem::take(&mut self.has_gained) {
            for (measure, mean) in self.means.iter_mut().enumerate().filter(|(_, mean)| **mean != 0.0) {
                self.ways.gain(measure, std::mem::take(mean));
            }
        }
        self.ways.close();
        self.first_link = self.ways.links.len();
    }
}

pub(super) struct IntoOutcomes<'s> {
    pub(super) states: &'s mut States,
    pub(super) outcomes: &'s mut Outcomes,
}

impl Sink for IntoOutcomes<'_> {
    fn result(&mut self, runner: &Runner<'_>, chance: f64) {
        self.outcomes.add(Link { to: node(self.states, runner), chance }, runner.gains.iter().map(|gain| gain.now));
    }

    fn close_way(&mut self) {}
}
