//! A [`Machine`] as a [`Graph`], and the solver in a machine's own terms.

mod index;
mod readings;

use self::{index::Index, readings::Readings};
use crate::{
    Budget, Decision, Distribution, Goal, Graph, Link, Machine, Means, Measure, Next, Node, Outcomes, Solver, Stop,
    Watch, Ways, Who, Worded, measure::Weigh,
};

pub struct Numbered<'a, M: Machine> {
    machine: &'a M,
    /// Whether each of the player's options is a way. If not, plain play's is the only one.
    is_searched: bool,
    index: Index<M>,
    readings: Readings<M>,
    budget: Budget,
}

impl<'a, M: Machine> Numbered<'a, M> {
    pub fn new(machine: &'a M, is_searched: bool, budget: &Budget) -> Self {
        Numbered {
            machine,
            is_searched,
            index: Index::default(),
            readings: Readings::default(),
            budget: budget.clone(),
        }
    }

    pub fn machine(&self) -> &'a M {
        self.machine
    }

    #[inline(always)]
    pub fn node(&mut self, state: M::State) -> Node {
        node(self.machine, &mut self.index, state)
    }

    pub fn state(&self, node: Node) -> M::State {
        self.index.state(node)
    }

    /// The choice that each way on from a decision stands for.
    #[inline(always)]
    pub fn choices(&self, state: M::State, each: impl FnMut(M::Choice)) {
        choices(self.machine, self.is_searched, state, each);
    }

    fn choice(&self, state: M::State, way: usize) -> M::Choice {
        let mut chosen = self.machine.plain(state);
        let mut ways = 0..;
        if way > 0 {
            self.choices(state, |choice| chosen = if ways.next() == Some(way) { choice } else { chosen });
        }
        chosen
    }

    /// Applies a choice and the settled ones after it, whose states are not worth remembering.
    #[inline(always)]
    fn advance(&mut self, state: M::State, choice: M::Choice, watch: &mut impl Watch<M::Measure, M::Fact>) -> Node {
        let mut state = self.machine.chosen(state, choice, watch);
        while matches!(self.machine.next(state), Next::Decide(who) if who == Who::Gm || !self.is_searched) {
            state = self.machine.chosen(state, self.machine.plain(state), watch);
        }
        self.node(state)
    }

    #[inline(always)]
    fn roll(&mut self, state: M::State, roll: M::Roll, ways: &mut Ways) -> Result<(), Stop> {
        let readings = self.readings.of(self.machine, roll, &self.budget)?;
        let mut gains = Means::<M>::default();
        let mut readings = readings.iter().map(|&(reading, chance)| {
            (self.machine.rolled(state, reading, &mut Weigh { row: gains.as_mut(), chance }), chance)
        });
        // Results often differ only in their gains. While they do, they are followed as one.
        let Some((first, mut alike)) = readings.next() else { return Ok(()) };
        let other = readings.find(|(after, chance)| {
            alike += if *after == first { *chance } else { 0.0 };
            *after != first
        });
        let machine = self.machine;
        let index = &mut self.index;
        let mut link = |(after, chance): (M::State, f64)| Link { to: node(machine, index, after), chance };
        ways.links.push(link((first, alike)));
        ways.links.extend(other.map(&mut link));
        ways.links.extend(readings.map(link));
        for (measure, amount) in gains.as_ref().iter().enumerate().filter(|(_, amount)| **amount != 0.0) {
            ways.gain(measure, *amount);
        }
        ways.close();
        Ok(())
    }
}

#[inline(always)]
fn node<M: Machine>(machine: &M, index: &mut Index<M>, state: M::State) -> Node {
    if matches!(machine.next(state), Next::Done) {
        return Node::END;
    }
    let place = machine.place(state);
    index.find(place, state).unwrap_or_else(|| index.add(place, state))
}

#[inline(always)]
fn choices<M: Machine>(machine: &M, is_searched: bool, state: M::State, mut each: impl FnMut(M::Choice)) {
    let plain = machine.plain(state);
    each(plain);
    if is_searched && matches!(machine.next(state), Next::Decide(Who::Player)) {
        machine.options(state, |choice| {
            if choice != plain {
                each(choice);
            }
        });
    }
}

impl<M: Measure, F> Watch<M, F> for Ways {
    #[inline]
    fn gain(&mut self, measure: M, amount: i32) {
        if amount != 0 {
            Ways::gain(self, measure.index(), amount.into());
        }
    }
}

impl<M: Machine> Graph for Numbered<'_, M> {
    fn measures(&self) -> usize {
        M::Measure::ALL.len()
    }

    fn nodes(&self) -> usize {
        self.index.nodes()
    }

    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop> {
        let state = self.state(node);
        if let Next::Roll(roll) = self.machine.next(state) {
            return self.roll(state, roll, ways);
        }
        choices(self.machine, self.is_searched, state, |choice| {
            let to = self.advance(state, choice, ways);
            ways.links.push(Link { to, chance: 1.0 });
            ways.close();
        });
        Ok(())
    }

    fn outcomes(&mut self, node: Node, way: usize, outcomes: &mut Outcomes) -> Result<(), Stop> {
        let state = self.state(node);
        let mut add = |to: Node, chance: f64, gains: Means<M>| {
            outcomes.add(Link { to, chance }, gains.as_ref().iter().map(|gain| *gain as i64));
        };
        let Next::Roll(roll) = self.machine.next(state) else {
            let mut gains = Means::<M>::default();
            let to = self.advance(state, self.choice(state, way), &mut Weigh { row: gains.as_mut(), chance: 1.0 });
            add(to, 1.0, gains);
            return Ok(());
        };
        for &(reading, chance) in self.readings.of(self.machine, roll, &self.budget)?.iter() {
            let mut gains = Means::<M>::default();
            let after = self.machine.rolled(state, reading, &mut Weigh { row: gains.as_mut(), chance: 1.0 });
            add(self.node(after), chance, gains);
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.index.bytes() + self.readings.bytes()
    }

    fn least_nodes(&self) -> u64 {
        self.machine.least_states(self.is_searched)
    }
}

impl<M: Machine> Worded for Numbered<'_, M> {
    fn decision(&mut self, node: Node) -> Result<Option<Decision>, Stop> {
        let state = self.state(node);
        let is_players = matches!(self.machine.next(state), Next::Decide(Who::Player));
        Ok(self.machine.asked(state).filter(|_| is_players).map(|asked| {
            let mut answers = Vec::new();
            self.choices(state, |choice| answers.push(self.machine.answer(state, choice)));
            Decision { asked, answers }
        }))
    }
}

/// What an option leads to, if play goes on as the solver would play it.
pub struct Outlook<M: Machine> {
    pub choice: M::Choice,
    pub means: Means<M>,
}

impl<'a, M: Machine> Solver<Numbered<'a, M>> {
    /// Solves for plain play, or with a goal for best play. Ties go to plain play, then to the first option.
    pub fn new(machine: &'a M, goal: Option<&Goal>, budget: &Budget) -> Self {
        Solver::over(Numbered::new(machine, goal.is_some(), budget), goal, budget)
    }

    /// What each measure is expected to gain from `state` on; infinite if it grows for ever.
    pub fn means(&mut self, state: M::State) -> Result<Means<M>, Stop> {
        let node = self.graph_mut().node(state);
        let mut means = Means::<M>::default();
        means.as_mut().copy_from_slice(self.means_from(node)?);
        Ok(means)
    }

    /// What each option of the decision at `state` leads to.
    pub fn outlooks(&mut self, state: M::State) -> Result<Vec<Outlook<M>>, Stop> {
        let mut options = Vec::new();
        self.graph().machine.options(state, |choice| options.push(choice));
        let outlook = |choice| {
            let mut means = Means::<M>::default();
            let after = self.graph_mut().advance(state, choice, &mut Weigh { row: means.as_mut(), chance: 1.0 });
            crate::measure::add_scaled(means.as_mut(), self.means_from(after)?, 1.0);
            Ok(Outlook { choice, means })
        };
        options.into_iter().map(outlook).collect()
    }

    /// The solver's answer to a decision that [`Solver::means`] has reached.
    pub fn choice(&self, state: M::State) -> M::Choice {
        let graph = self.graph();
        let node = graph.index.find(graph.machine.place(state), state);
        graph.choice(state, node.map_or(0, |node| self.pick(node)))
    }

    /// The distribution of each measure from the machine's start.
    pub fn distributions(&mut self) -> Result<Vec<Distribution>, Stop> {
        let start = self.graph().machine.start();
        let start = self.graph_mut().node(start);
        self.distributions_from(start, &Vec::from_iter(0..M::Measure::ALL.len()))
    }
}
