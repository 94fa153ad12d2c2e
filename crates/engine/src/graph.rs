//! A cast as the solver sees it: numbered states, and the ways on from each.

use std::ops::Range;

use crate::{Goal, Stop};

/// A state's number. A graph counts them up from 1 as it meets them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

impl Node {
    /// Where every cast ends.
    pub const END: Node = Node(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the solver needs of a cast. [`Numbered`](crate::Numbered) makes one from any machine.
pub trait Graph {
    fn measures(&self) -> usize;

    /// How many nodes have been met so far, counting the end.
    fn nodes(&self) -> usize;

    /// Adds the ways on from a node: one for a roll, and one for each option worth searching, plain play's first.
    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop>;

    /// Adds one way's results, each with its own gains.
    fn outcomes(&mut self, node: Node, way: usize, outcomes: &mut Outcomes) -> Result<(), Stop>;

    /// The memory that it holds.
    fn bytes(&self) -> usize;

    /// Whether there might be no end to its nodes.
    fn may_grow(&self) -> bool {
        false
    }

    /// A low estimate of how many nodes solving must visit, or 0 if there is no telling.
    fn least_nodes(&self) -> u64 {
        0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub to: Node,
    pub chance: f64,
}

/// What a way adds to a measure on average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gain {
    pub measure: usize,
    pub amount: f64,
}

/// A roll, or an option.
#[derive(Clone, Copy, Debug)]
pub struct Way<'a> {
    pub links: &'a [Link],
    pub gains: &'a [Gain],
    /// What its gains are worth to the goal.
    pub(crate) gained: f64,
}

/// A stack of ways. Push a way's links and gains, and then [`close`](Ways::close) it.
#[derive(Debug)]
pub struct Ways {
    pub links: Vec<Link>,
    gains: Vec<Gain>,
    /// Where each way begins, and where the next one will.
    starts: Vec<Start>,
    /// The goal's, if there is one. Weighing each gain as it comes makes options quicker to compare.
    weights: Box<[f64]>,
    gained: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Start {
    link: u32,
    gain: u32,
    /// By the way before it.
    gained: f64,
}

impl Default for Ways {
    fn default() -> Ways {
        Ways::weighed_by(None)
    }
}

impl Ways {
    pub(crate) fn weighed_by(goal: Option<&Goal>) -> Ways {
        let weights = goal.map(|goal| goal.0[..].into()).unwrap_or_default();
        Ways { links: Vec::new(), gains: Vec::new(), starts: vec![Start::default()], weights, gained: 0.0 }
    }

    /// Adds to what the way in hand adds to a measure on average.
    #[inline]
    pub fn gain(&mut self, measure: usize, amount: f64) {
        self.gains.push(Gain { measure, amount });
        if let Some(weight) = self.weights.get(measure) {
            self.gained += weight * amount;
        }
    }

    #[inline]
    pub fn close(&mut self) {
        let gained = std::mem::take(&mut self.gained);
        self.starts.push(Start { link: self.links.len() as u32, gain: self.gains.len() as u32, gained });
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, way: usize) -> Way<'_> {
        let end = self.starts[way + 1];
        let gains = &self.gains[self.starts[way].gain as usize..end.gain as usize];
        Way { links: &self.links[self.links_of(way)], gains, gained: end.gained }
    }

    #[inline]
    pub(crate) fn links_of(&self, way: usize) -> Range<usize> {
        self.starts[way].link as usize..self.starts[way + 1].link as usize
    }

    #[inline]
    pub fn each(&self, ways: Range<usize>) -> impl Iterator<Item = Way<'_>> {
        ways.map(|way| self.get(way))
    }

    /// Each way's links, and what its gains are worth.
    #[inline]
    pub(crate) fn each_weighed(&self, ways: Range<usize>) -> impl Iterator<Item = (&[Link], f64)> {
        let ends = self.starts[ways.start..=ways.end].windows(2);
        ends.map(|ends| (&self.links[ends[0].link as usize..ends[1].link as usize], ends[1].gained))
    }

    /// Drops every way from `first` on.
    #[inline]
    pub fn truncate(&mut self, first: usize) {
        let start = self.starts[first];
        self.gained = 0.0;
        self.links.truncate(start.link as usize);
        self.gains.truncate(start.gain as usize);
        self.starts.truncate(first + 1);
    }

    /// Of the ways from `first` on, keeps one.
    fn keep_only(&mut self, first: usize, kept: usize) {
        let dropped = self.starts[first];
        let start = self.starts[first + kept];
        self.truncate(first + kept + 1);
        self.gained = self.starts[first + kept + 1].gained;
        self.links.drain(dropped.link as usize..start.link as usize);
        self.gains.drain(dropped.gain as usize..start.gain as usize);
        self.starts.truncate(first + 1);
        self.close();
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.links) + size_of_val(&*self.gains) + size_of_val(&*self.starts)
    }
}

/// The results of one way, kept apart wherever their gains differ.
#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    links: Vec<Link>,
    gains: Vec<i64>,
}

impl Outcomes {
    /// Adds a result, with a gain for each measure.
    #[inline]
    pub fn add(&mut self, link: Link, gains: impl Iterator<Item = i64>) {
        self.links.push(link);
        self.gains.extend(gains);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Link, &[i64])> {
        let width = self.gains.len().checked_div(self.links.len()).unwrap_or(0);
        self.links.iter().enumerate().map(move |(at, link)| (*link, &self.gains[at * width..][..width]))
    }

    pub fn count(&self) -> usize {
        self.links.len()
    }

    pub fn clear(&mut self) {
        self.links.clear();
        self.gains.clear();
    }
}

/// A graph with every decision made: `pick` says which way is taken from each node.
pub struct Following<'a, G, P> {
    pub graph: &'a mut G,
    pub pick: P,
}

impl<G: Graph, P: FnMut(&mut G, Node) -> Result<usize, Stop>> Graph for Following<'_, G, P> {
    fn measures(&self) -> usize {
        self.graph.measures()
    }

    fn nodes(&self) -> usize {
        self.graph.nodes()
    }

    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop> {
        let first = ways.count();
        self.graph.ways(node, ways)?;
        if ways.count() > first + 1 {
            ways.keep_only(first, (self.pick)(self.graph, node)?);
        }
        Ok(())
    }

    fn outcomes(&mut self, node: Node, _: usize, outcomes: &mut Outcomes) -> Result<(), Stop> {
        let way = (self.pick)(self.graph, node)?;
        self.graph.outcomes(node, way, outcomes)
    }

    fn bytes(&self) -> usize {
        self.graph.bytes()
    }

    fn may_grow(&self) -> bool {
        self.graph.may_grow()
    }
}
