//! The play driver: one cast, a step at a time.

use crate::{Machine, Means, Measure, Watch};

/// Where a live cast stands, what it has yielded, and the facts not yet acted on.
pub struct Play<M: Machine> {
    pub state: M::State,
    pub measures: Means<M>,
    pub facts: Vec<M::Fact>,
}

impl<M: Machine> Play<M> {
    pub fn at(state: M::State) -> Play<M> {
        Play { state, measures: Means::<M>::default(), facts: Vec::new() }
    }

    pub fn roll(&mut self, machine: &M, reading: M::Reading) {
        self.state = machine.rolled(self.state, reading, self);
    }

    pub fn choose(&mut self, machine: &M, choice: M::Choice) {
        self.state = machine.chosen(self.state, choice, self);
    }

    pub fn options(&self, machine: &M) -> Vec<M::Choice> {
        let mut options = Vec::new();
        machine.options(self.state, |choice| options.push(choice));
        options
    }
}

impl<M: Machine> Watch<M::Measure, M::Fact> for Play<M> {
    fn gain(&mut self, measure: M::Measure, amount: i32) {
        self.measures.as_mut()[measure.index()] += f64::from(amount);
    }

    fn fact(&mut self, fact: impl FnOnce() -> M::Fact) {
        self.facts.push(fact());
    }
}
