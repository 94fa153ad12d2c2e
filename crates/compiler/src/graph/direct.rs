//! Hands what exploring finds straight to the solver, for a state that no pattern serves.

use spellwright_engine::{Gain, Link, Node, Outcomes, Ways};

use super::{explorer::Sink, states::States};
use crate::run::Runner;

#[inline]
fn node(states: &mut States, runner: &Runner<'_>) -> Node {
    states.node_by(runner.at, |register| runner.registers[register.0].now)
}

pub(super) struct IntoWays<'s> {
    states: &'s mut States,
    ways: &'s mut Ways,
    /// Where the way in hand begins.
    first_link: usize,
    first_gain: usize,
}

impl<'s> IntoWays<'s> {
    pub(super) fn new(states: &'s mut States, ways: &'s mut Ways) -> Self {
        IntoWays { first_link: ways.links.len(), first_gain: ways.gains.len(), states, ways }
    }
}

impl Sink for IntoWays<'_> {
    #[inline]
    fn result(&mut self, runner: &Runner<'_>, chance: f64) {
        let to = node(self.states, runner);
        match self.ways.links[self.first_link..].last_mut() {
            Some(last) if last.to == to => last.chance += chance,
            _ => self.ways.links.push(Link { to, chance }),
        }
        for (measure, gain) in runner.gains.iter().enumerate().filter(|(_, gain)| gain.now != 0) {
            let amount = chance * gain.now as f64;
            match self.ways.gains[self.first_gain..].iter_mut().find(|known| known.measure == measure) {
                Some(known) => known.amount += amount,
                None => self.ways.gains.push(Gain { measure, amount }),
            }
        }
    }

    #[inline]
    fn close_way(&mut self) {
        self.ways.close();
        self.first_link = self.ways.links.len();
        self.first_gain = self.ways.gains.len();
    }
}

pub(super) struct IntoOutcomes<'s> {
    pub(super) states: &'s mut States,
    pub(super) outcomes: &'s mut Outcomes,
}

impl Sink for IntoOutcomes<'_> {
    fn result(&mut self, runner: &Runner<'_>, chance: f64) {
        let row = self.outcomes.add(Link { to: node(self.states, runner), chance });
        row.iter_mut().zip(&runner.gains).for_each(|(slot, gain)| *slot = gain.now);
    }

    fn close_way(&mut self) {}
}
