//! Casts that can grow without end are followed, likeliest states first, until next to nothing is left.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{values::Values, walk::Walk};
use crate::{Budget, Goal, Graph, Link, Meter, Node, Outcomes, Stop, Ways};

/// The most chance that may be left unfollowed.
pub const MOST_REMAINDER: f64 = 1e-12;
/// What is aimed for, since the states that are left tend to be those with the largest measures.
const WANTED_REMAINDER: f64 = 1e-14;

/// How unlikely a path is: the logarithm of its odds, in thousandths.
type Unlikeliness = u64;

fn unlikeliness(chance: f64) -> Unlikeliness {
    (-1000.0 * chance.ln()) as Unlikeliness
}

/// A graph that may be cut off. If so, it has one more measure: the chance of passing the horizon.
pub(super) struct Bounded<G> {
    pub(super) graph: G,
    /// Whether each node is followed.
    pub(super) horizon: Option<Vec<bool>>,
}

impl<G> Bounded<G> {
    #[inline]
    fn is_beyond(&self, node: Node) -> bool {
        self.horizon.as_ref().is_some_and(|is_inside| is_inside.get(node.index()) != Some(&true))
    }
}

impl<G: Graph> Graph for Bounded<G> {
    fn measures(&self) -> usize {
        self.graph.measures() + usize::from(self.horizon.is_some())
    }

    #[inline]
    fn nodes(&self) -> usize {
        self.graph.nodes()
    }

    #[inline]
    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop> {
        if !self.is_beyond(node) {
            return self.graph.ways(node, ways);
        }
        ways.links.push(Link { to: Node::END, chance: 1.0 });
        ways.gain(self.graph.measures(), 1.0);
        ways.close();
        Ok(())
    }

    fn outcomes(&mut self, node: Node, way: usize, outcomes: &mut Outcomes) -> Result<(), Stop> {
        if self.is_beyond(node) { Ok(()) } else { self.graph.outcomes(node, way, outcomes) }
    }

    fn bytes(&self) -> usize {
        self.graph.bytes()
    }

    fn least_nodes(&self) -> u64 {
        self.graph.least_nodes()
    }
}

/// Meets a graph's nodes in the order of the likeliest path to each (Dijkstra's method).
pub(super) struct Survey {
    start: Node,
    waiting: BinaryHeap<Reverse<(Unlikeliness, Node)>>,
    nearest: Vec<Unlikeliness>,
    is_inside: Vec<bool>,
    /// How far to go before measuring what is left.
    reach: Unlikeliness,
    links: usize,
    /// The likeliest number that grew too large. Its node is left beyond the horizon.
    pub(super) overflow: Option<Stop>,
    /// What best play was worth at the last horizon that it kept within, and the links that had been followed then.
    last_worth: Option<(f64, usize)>,
    meter: Meter,
}

pub(super) enum Finding {
    /// Every node has been met.
    Finite,
    /// These nodes leave next to nothing unfollowed.
    Horizon(Vec<bool>),
    Undecided,
}

impl Survey {
    pub(super) fn new(start: Node, budget: &Budget) -> Survey {
        Survey {
            start,
            waiting: [Reverse((0, start))].into(),
            nearest: Vec::new(),
            is_inside: Vec::new(),
            reach: unlikeliness(1e-17),
            links: 0,
            overflow: None,
            last_worth: None,
            meter: Meter::new(budget),
        }
    }

    /// Looks further, until it has followed `most_links` in all.
    pub(super) fn widen<G: Graph>(&mut self, bounded: &mut Bounded<G>, most_links: usize) -> Result<Finding, Stop> {
        while self.go_to_reach(&mut bounded.graph, most_links)? {
            let is_exhausted = self.waiting.is_empty();
            if is_exhausted && self.overflow.is_none() {
                return Ok(Finding::Finite);
            }
            // No way of playing may get past the horizon, or what lies beyond might be best.
            let mut worst_case = vec![0.0; bounded.graph.measures()];
            worst_case.push(1.0);
            let remainder = self.solve_within(bounded, &Goal(worst_case))?.pop().unwrap_or(1.0);
            if remainder < if self.overflow.is_some() { MOST_REMAINDER } else { WANTED_REMAINDER } {
                return Ok(Finding::Horizon(std::mem::take(&mut self.is_inside)));
            }
            if is_exhausted {
                break;
            }
            self.reach += self.reach / 2;
        }
        Ok(Finding::Undecided)
    }

    /// For a cast that a stubborn player could prolong for ever. A horizon will do once best play keeps within it,
    /// and has gained nothing since the survey was half as large.
    pub(super) fn settle_for<G: Graph>(&mut self, bounded: &mut Bounded<G>, goal: &Goal) -> Result<Finding, Stop> {
        if self.last_worth.is_some_and(|(_, links)| self.links < 2 * links) {
            return Ok(Finding::Undecided);
        }
        let means = self.solve_within(bounded, goal)?;
        let keeps_within = means.last().is_some_and(|remainder| *remainder < WANTED_REMAINDER);
        let worth = keeps_within.then(|| (goal.worth(&means), self.links));
        Ok(match std::mem::replace(&mut self.last_worth, worth).zip(worth) {
            Some(((before, _), (now, _))) if !Goal::beats(now, before) => {
                Finding::Horizon(std::mem::take(&mut self.is_inside))
            }
            _ => Finding::Undecided,
        })
    }

    /// Whether it got there within the links allowed.
    fn go_to_reach(&mut self, graph: &mut impl Graph, most_links: usize) -> Result<bool, Stop> {
        let mut ways = Ways::default();
        while let Some(&Reverse((distance, node))) = self.waiting.peek().filter(|Reverse((far, _))| *far <= self.reach)
        {
            if self.links >= most_links {
                return Ok(false);
            }
            self.waiting.pop();
            if self.nearest.get(node.index()).is_some_and(|nearest| *nearest < distance) {
                continue;
            }
            ways.truncate(0);
            match graph.ways(node, &mut ways) {
                Ok(()) => self.take_in(node, distance, &ways, graph.nodes()),
                Err(stop @ Stop::Overflow(_)) if distance > unlikeliness(MOST_REMAINDER) => {
                    self.overflow.get_or_insert(stop);
                }
                Err(stop) => return Err(stop),
            }
            self.meter.spend(4 * ways.links.len(), graph.bytes() + size_of_val(&*self.nearest))?;
        }
        Ok(true)
    }

    fn take_in(&mut self, node: Node, distance: Unlikeliness, ways: &Ways, nodes: usize) {
        self.nearest.resize(nodes, Unlikeliness::MAX);
        self.is_inside.resize(nodes, false);
        self.nearest[node.index()] = distance;
        self.is_inside[node.index()] = true;
        self.links += ways.links.len();
        // Options count as a toss of a coin, so that a run of choices gets no nearer than a run of luck.
        let chosen = distance + if ways.count() > 1 { unlikeliness(0.5) } else { 0 };
        for link in ways.links.iter().filter(|link| link.to != Node::END) {
            let distance = chosen.saturating_add(unlikeliness(link.chance));
            if distance < self.nearest[link.to.index()] {
                self.nearest[link.to.index()] = distance;
                self.waiting.push(Reverse((distance, link.to)));
            }
        }
    }

    /// The means from the start, and last the remainder, if the horizon were where the survey has got to.
    fn solve_within<G: Graph>(&mut self, bounded: &mut Bounded<G>, goal: &Goal) -> Result<Vec<f64>, Stop> {
        bounded.horizon = Some(self.is_inside.clone());
        let mut values = Values::new(bounded.measures(), Some(goal));
        let walked = Walk::new(Some(goal)).run(bounded, self.start, usize::MAX, &mut values, &mut self.meter);
        bounded.horizon = None;
        walked.map(|_| values.means(self.start).to_vec())
    }
}
