//! Whole distributions, carried forwards from the start and freed behind.

mod arrival;
mod circling;

use rustc_hash::FxHashMap;

use self::{
    arrival::Arrival,
    circling::{Circle, Step},
};
use super::order::{Order, Stage};
use crate::{Distribution, Graph, Link, Meter, Node, Outcomes, Stop};

/// Chances below this are dropped. Even millions of them add up to far less than 1e-10.
const NEGLIGIBLE: f64 = 1e-21;

pub(super) struct Ending {
    pub(super) distributions: Vec<Distribution>,
    /// The chance of coming to a loop that is never left.
    pub(super) endless: f64,
}

struct Spread<'a> {
    graph: &'a mut dyn Graph,
    measures: &'a [usize],
    /// Hears how often each node is come to.
    visit: &'a mut dyn FnMut(Node, f64),
    meter: Meter,
    arrivals: Vec<Option<Arrival>>,
    cells: usize,
    endless: f64,
}

/// `graph` has one way on from each node, and `order` holds every node that `start` leads to.
pub(super) fn forwards(
    graph: &mut dyn Graph,
    order: &Order,
    start: Node,
    measures: &[usize],
    visit: &mut dyn FnMut(Node, f64),
    meter: Meter,
) -> Result<Ending, Stop> {
    let mut arrivals: Vec<Option<Arrival>> = std::iter::repeat_with(|| None).take(graph.nodes()).collect();
    let first = arrivals[start.index()].insert(Arrival::certain(measures.len()));
    let mut outcomes = Outcomes::default();
    let mut spread = Spread { cells: first.cells(), graph, measures, visit, meter, arrivals, endless: 0.0 };
    let mut passed = 0;
    for stage in order.forwards() {
        match stage {
            Stage::Node(node) => spread.pass(node, &mut outcomes)?,
            Stage::Loop(members) => spread.cross(members)?,
        }
        passed += if let Stage::Loop(members) = stage { members.len() } else { 1 };
        // Once most casts have ended, most of the states that are left are too unlikely to follow.
        let ended = spread.arrivals[Node::END.index()].as_ref().map_or(0.0, |end| end.chance);
        spread.meter.pace(|| (passed as f64 / order.count() as f64).max(ended))?;
    }
    let end = spread.arrivals.swap_remove(Node::END.index()).unwrap_or_else(|| Arrival::never(measures.len()));
    Ok(Ending { distributions: end.into_distributions(), endless: spread.endless })
}

impl Spread<'_> {
    fn take(&mut self, node: Node) -> Option<Arrival> {
        let mut arrival = self.arrivals[node.index()].take()?;
        self.cells = self.cells.saturating_sub(arrival.cells());
        arrival.trim(NEGLIGIBLE);
        (arrival.chance > NEGLIGIBLE).then_some(arrival)
    }

    fn pass(&mut self, node: Node, outcomes: &mut Outcomes) -> Result<(), Stop> {
        let Some(arrival) = self.take(node) else { return Ok(()) };
        (self.visit)(node, arrival.chance);
        outcomes.clear();
        self.graph.outcomes(node, 0, outcomes)?;
        self.send(&arrival, outcomes.iter())
    }

    fn send<'o>(&mut self, from: &Arrival, outcomes: impl Iterator<Item = (Link, &'o [i64])>) -> Result<(), Stop> {
        let mut sent = 0;
        for (link, gains) in outcomes.filter(|(link, _)| link.chance * from.chance > NEGLIGIBLE) {
            let to = self.arrivals[link.to.index()].get_or_insert_with(|| {
                let never = Arrival::never(self.measures.len());
                self.cells += never.cells();
                never
            });
            self.cells += to.join(from, link.chance, self.measures.iter().map(|measure| gains[*measure]));
            sent += 1;
        }
        if self.meter.is_due(sent * (2 + from.cells() / 8)) {
            self.meter.check(self.graph.bytes() + size_of_val(&*self.arrivals) + 8 * self.cells)?;
        }
        Ok(())
    }

    /// Works out every visit to a loop's states, then sends on what leaves them.
    fn cross(&mut self, members: &[Node]) -> Result<(), Stop> {
        let entries: Vec<Option<Arrival>> = members.iter().map(|node| self.take(*node)).collect();
        if entries.iter().all(Option::is_none) {
            return Ok(());
        }
        let positions: FxHashMap<Node, usize> = members.iter().copied().zip(0..).collect();
        let mut all = Vec::with_capacity(members.len());
        for node in members {
            let mut outcomes = Outcomes::default();
            self.graph.outcomes(*node, 0, &mut outcomes)?;
            all.push(outcomes);
        }
        let mut circle = Circle { entries, steps: Vec::new(), leaves: vec![0.0; members.len()] };
        let mut leaving = vec![Vec::new(); members.len()];
        for (from, outcomes) in all.iter().enumerate() {
            for (link, gains) in outcomes.iter() {
                if let Some(to) = positions.get(&link.to) {
                    circle.steps.push(Step { from, to: *to, chance: link.chance, gains });
                } else {
                    circle.leaves[from] += link.chance;
                    leaving[from].push((link, gains));
                }
            }
        }
        if leaving.iter().all(Vec::is_empty) {
            self.stay(&circle);
            return Ok(());
        }
        let visits = circle.visits(self.measures, &mut self.meter)?;
        for ((node, visit), leaving) in members.iter().zip(visits).zip(leaving) {
            (self.visit)(*node, visit.chance);
            self.send(&visit, leaving.into_iter())?;
        }
        Ok(())
    }

    /// In a loop with no way out, a measure that stands still has its last value; the rest have none.
    fn stay(&mut self, circle: &Circle<'_>) {
        let moves = |at: usize| circle.steps.iter().any(|step| step.gains[self.measures[at]] != 0);
        let end = self.arrivals[Node::END.index()].get_or_insert_with(|| Arrival::never(self.measures.len()));
        for entry in circle.entries.iter().flatten() {
            self.endless += entry.chance;
            self.cells += end.join(&entry.without(moves), 1.0, std::iter::repeat(0));
        }
    }
}
