//! Exact odds and best play, over any [`Graph`].
//!
//! One [`walk`] gives every state its expected future measures, with [`loops`] solved exactly. The order in
//! which states finish then lets [`spread`] carry whole distributions forwards.

mod event;
mod horizon;
mod linear;
mod loops;
mod order;
mod spread;
mod values;
mod walk;

pub use self::{
    event::{Event, Watched},
    horizon::MOST_REMAINDER,
};
use self::{
    horizon::{Bounded, Finding, Survey},
    order::Order,
    spread::Ending,
    values::{Play, Values},
    walk::{Progress, Visitor, Walk},
};
use crate::{Budget, Distribution, Following, Goal, Graph, Meter, Node, Stop, Ways};

/// A walk this deep may be running away, so a horizon is looked for. Each further look is four times as deep and as long.
const FIRST_LOOK: usize = 128;
const LINKS_PER_DEPTH: usize = 64;
/// From here on, a cast that only some ways of playing prolong may be cut off too.
const STUBBORN_LOOK: usize = 2048;
/// A deep walk that has met this many nodes, and has yet to finish one, is taken to be growing.
const MOST_UNFINISHED: usize = 1 << 20;
/// The most rolls and choices in a row, in a cast that is not known to end.
pub const LONGEST_PATH: usize = 1 << 19;

/// Time is proportional to the results and options that can be reached, and memory to the states.
pub struct Solver<G> {
    bounded: Bounded<G>,
    goal: Option<Goal>,
    walk: Walk,
    values: Values,
    meter: Meter,
    /// Once stopped, its walk is left half done.
    stop: Option<Stop>,
}

impl<G: Graph> Solver<G> {
    /// Without a goal, the graph must have one way on from each node. With one, ties go to the first way.
    pub fn over(graph: G, goal: Option<&Goal>, budget: &Budget) -> Solver<G> {
        let nodes = graph.least_nodes();
        let node_bytes = 8 * graph.measures() as u64 + 16;
        Solver {
            values: Values::new(graph.measures(), goal),
            bounded: Bounded { graph, horizon: None },
            goal: goal.cloned(),
            walk: Walk::new(goal),
            meter: Meter::new(budget),
            stop: budget.allow(nodes, nodes.saturating_mul(node_bytes)).err(),
        }
    }

    /// Says that distributions will be asked for. They cost several times the means, so less is spent on those.
    pub fn expect_distributions(&mut self) {
        self.meter = Meter::leading(self.meter.budget());
    }

    pub fn graph(&self) -> &G {
        &self.bounded.graph
    }

    pub fn graph_mut(&mut self) -> &mut G {
        &mut self.bounded.graph
    }

    /// Refuses a graph that is known to be past the budget, without solving anything.
    pub fn fits(&self) -> Result<(), Stop> {
        self.stop.clone().map_or(Ok(()), Err)
    }

    /// What each measure is expected to gain from a node on; infinite if it grows for ever.
    pub fn means_from(&mut self, node: Node) -> Result<&[f64], Stop> {
        self.solve(node)?;
        Ok(&self.values.means(node)[..self.bounded.graph.measures()])
    }

    /// The means after each way on from a node, with the solver's own play from then on.
    pub fn outlooks_from(&mut self, node: Node) -> Result<Vec<Vec<f64>>, Stop> {
        self.solve(node)?;
        let mut ways = Ways::default();
        self.bounded.ways(node, &mut ways)?;
        let outlook = |way| {
            let mut means = vec![0.0; self.bounded.measures()];
            self.values.expect(way, &mut means);
            means.truncate(self.bounded.graph.measures());
            means
        };
        Ok(ways.each(0..ways.count()).map(outlook).collect())
    }

    pub fn has_reached(&self, node: Node) -> bool {
        self.walk.is_finished(node)
    }

    /// The way that the solver takes from a node that it has reached.
    pub fn pick(&self, node: Node) -> usize {
        self.values.pick(node)
    }

    /// The chance of going further than a growing cast was followed. `None` if nothing was cut off.
    pub fn remainder_from(&mut self, node: Node) -> Result<Option<f64>, Stop> {
        self.solve(node)?;
        Ok(self.values.means(node).get(self.bounded.graph.measures()).copied())
    }

    /// The chance of coming to a loop that is never left.
    pub fn endless_from(&mut self, node: Node) -> Result<f64, Stop> {
        self.solve(node)?;
        if self.values.has_trap { Ok(self.spread(node, &[], &mut |_, _| {})?.endless) } else { Ok(0.0) }
    }

    /// The distribution of what each of these measures gains.
    pub fn distributions_from(&mut self, node: Node, measures: &[usize]) -> Result<Vec<Distribution>, Stop> {
        Ok(self.spread(node, measures, &mut |_, _| {})?.distributions)
    }

    /// Each node that play comes to, with how often it does so in one cast.
    pub fn visits_from(&mut self, node: Node) -> Result<Vec<(Node, f64)>, Stop> {
        let mut visits = Vec::new();
        self.spread(node, &[], &mut |node, times| visits.push((node, times)))?;
        Ok(visits)
    }

    fn spread(&mut self, start: Node, measures: &[usize], visit: &mut dyn FnMut(Node, f64)) -> Result<Ending, Stop> {
        self.solve(start)?;
        let mut meter = Meter::new(self.meter.budget());
        meter.reserve(self.walk.bytes() + self.values.bytes());
        let values = &self.values;
        let mut played = Following { graph: &mut self.bounded, pick: |_: &mut _, node| Ok(values.pick(node)) };
        if let Play::Settled(order) = &values.play {
            return spread::forwards(&mut played, order, start, measures, visit, meter);
        }
        // Walking the chosen play alone finds its own loops, and skips what it never reaches.
        let mut order = Order::default();
        Walk::new(None).run(&mut played, start, usize::MAX, &mut order, &mut meter)?;
        spread::forwards(&mut played, &order, start, measures, visit, meter)
    }

    fn solve(&mut self, node: Node) -> Result<(), Stop> {
        if self.stop.is_none() && !self.walk.is_finished(node) {
            let may_grow = self.bounded.graph.may_grow() && self.bounded.horizon.is_none();
            let solved = if may_grow { self.solve_warily(node) } else { self.walk_to(node, usize::MAX).map(drop) };
            self.stop = solved.err();
        }
        self.fits()
    }

    fn walk_to(&mut self, start: Node, deepest: usize) -> Result<Progress, Stop> {
        self.walk.run(&mut self.bounded, start, deepest, &mut self.values, &mut self.meter)
    }

    /// Takes turns at the exact walk and at looking for a horizon, so that neither can waste much.
    fn solve_warily(&mut self, start: Node) -> Result<(), Stop> {
        let mut survey = Survey::new(start, self.meter.budget());
        let mut depth = FIRST_LOOK;
        loop {
            let overflow = match self.walk_to(start, depth) {
                Ok(Progress::Finished) => return Ok(()),
                Ok(Progress::Deep) => None,
                Err(overflow @ Stop::Overflow(_)) => Some(overflow),
                Err(stop) => return Err(stop),
            };
            let is_stuck = !self.walk.has_finished_any();
            let is_hopeless = is_stuck && depth > STUBBORN_LOOK && self.bounded.nodes() > MOST_UNFINISHED;
            let is_last_look = overflow.is_some() || is_hopeless || depth >= LONGEST_PATH;
            let links =
                LINKS_PER_DEPTH * if overflow.is_some() { LONGEST_PATH / 16 } else { depth.min(LONGEST_PATH / 4) };
            let links = links.max(if is_stuck { 0 } else { 4 * self.bounded.nodes() });
            let mut finding = survey.widen(&mut self.bounded, links)?;
            if let (Finding::Undecided, Some(goal), STUBBORN_LOOK..) = (&finding, &self.goal, depth) {
                finding = survey.settle_for(&mut self.bounded, goal)?;
            }
            match finding {
                Finding::Horizon(is_inside) => return self.solve_within(is_inside, start),
                Finding::Finite if overflow.is_none() => return self.walk_to(start, usize::MAX).map(drop),
                _ if is_last_look => {
                    let growing = Stop::Growing(self.walk.latest().unwrap_or(start));
                    return Err(survey.overflow.or(overflow).unwrap_or(growing));
                }
                _ => depth *= 4,
            }
        }
    }

    fn solve_within(&mut self, is_inside: Vec<bool>, start: Node) -> Result<(), Stop> {
        self.bounded.horizon = Some(is_inside);
        self.walk = Walk::new(self.goal.as_ref());
        self.values = Values::new(self.bounded.measures(), self.goal.as_ref());
        self.walk_to(start, usize::MAX).map(drop)
    }
}
