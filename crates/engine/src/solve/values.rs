//! What each node's future holds: the mean of every measure and, under a goal, the best way on.

use std::ops::Range;

use super::{
    loops::Loop,
    order::Order,
    walk::{Members, Visitor},
};
use crate::{Goal, Link, Meter, Node, Stop, Way, Ways, measure::add_scaled};

pub(super) struct Values {
    measures: usize,
    /// A row for each node, which is zero until the node is finished.
    means: Vec<f64>,
    pub(super) play: Play,
    /// Whether some loop, as it is played, has no way out.
    pub(super) has_trap: bool,
    the_loop: Loop,
    rows: Vec<f64>,
}

pub(super) enum Play {
    /// Each node has one way on, so the walk's order is the order of play.
    Settled(Order),
    Best(Search),
}

pub(super) struct Search {
    goal: Goal,
    worths: Vec<f64>,
    picks: Vec<u32>,
}

impl Search {
    /// What a way is worth, counting only the finished nodes that it leads to.
    #[inline]
    fn worth(&self, links: &[Link], gained: f64) -> f64 {
        let onward = |link: &Link| link.chance * self.worths[link.to.index()];
        match links {
            [only] => gained + onward(only),
            _ => links.iter().fold(gained, |sum, link| sum + onward(link)),
        }
    }

    #[inline]
    fn best(&self, ways: &Ways, own: Range<usize>) -> usize {
        let mut pick = 0;
        let mut worths = ways.each_weighed(own).map(|(links, gained)| self.worth(links, gained));
        let mut best = worths.next().unwrap_or(0.0);
        for (at, worth) in (1..).zip(worths) {
            if Goal::beats(worth, best) {
                pick = at;
                best = worth;
            }
        }
        pick
    }
}

impl Values {
    pub(super) fn new(measures: usize, goal: Option<&Goal>) -> Values {
        let play = goal.map_or(Play::Settled(Order::default()), |goal| {
            let mut goal = goal.clone();
            goal.0.resize(measures, 0.0);
            Play::Best(Search { goal, worths: vec![0.0], picks: vec![0] })
        });
        let means = vec![0.0; measures];
        Values { measures, means, play, has_trap: false, the_loop: Loop::default(), rows: Vec::new() }
    }

    pub(super) fn means(&self, node: Node) -> &[f64] {
        &self.means[node.index() * self.measures..][..self.measures]
    }

    /// The way taken from a node: plain play's, unless a search has found a better.
    pub(super) fn pick(&self, node: Node) -> usize {
        match &self.play {
            Play::Best(search) => search.picks.get(node.index()).map_or(0, |pick| *pick as usize),
            Play::Settled(_) => 0,
        }
    }

    /// What a way yields, counting only the finished nodes that it leads to.
    #[inline]
    pub(super) fn expect(&self, way: Way<'_>, row: &mut [f64]) {
        // With the width known, a row stays in registers.
        match self.measures {
            1 => gather::<1>(&self.means, way.links, row),
            2 => gather::<2>(&self.means, way.links, row),
            3 => gather::<3>(&self.means, way.links, row),
            4 => gather::<4>(&self.means, way.links, row),
            5 => gather::<5>(&self.means, way.links, row),
            6 => gather::<6>(&self.means, way.links, row),
            _ => {
                row.fill(0.0);
                way.links.iter().for_each(|link| add_scaled(row, self.means(link.to), link.chance));
            }
        }
        way.gains.iter().for_each(|gain| row[gain.measure] += gain.amount);
    }

    #[inline]
    fn settle(&mut self, node: Node, pick: usize, row: &[f64]) {
        let means = &mut self.means[node.index() * self.measures..];
        means.iter_mut().zip(row).for_each(|(mean, figure)| *mean = *figure);
        if let Play::Best(search) = &mut self.play {
            search.worths[node.index()] = search.goal.worth(row);
            search.picks[node.index()] = pick as u32;
        }
    }
}

#[inline]
fn gather<const WIDTH: usize>(means: &[f64], links: &[Link], row: &mut [f64]) {
    let (rows, _) = means.as_chunks::<WIDTH>();
    let (pairs, last) = links.as_chunks::<2>();
    // Two sums, so that one addition need not wait for the one before.
    let mut even = [0.0; WIDTH];
    let mut odd = [0.0; WIDTH];
    for [one, other] in pairs {
        add_scaled(&mut even, &rows[one.to.index()], one.chance);
        add_scaled(&mut odd, &rows[other.to.index()], other.chance);
    }
    last.iter().for_each(|link| add_scaled(&mut even, &rows[link.to.index()], link.chance));
    add_scaled(&mut even, &odd, 1.0);
    row.copy_from_slice(&even);
}

impl Visitor for Values {
    fn grow(&mut self, nodes: usize) {
        self.means.resize(nodes * self.measures, 0.0);
        if let Play::Best(search) = &mut self.play {
            search.worths.resize(nodes, 0.0);
            search.picks.resize(nodes, 0);
        }
    }

    #[inline]
    fn finish(&mut self, node: Node, ways: &Ways, own: Range<usize>) {
        let mut pick = 0;
        match &mut self.play {
            Play::Settled(order) => order.finish(node, ways, own.clone()),
            Play::Best(search) if own.len() > 1 => pick = search.best(ways, own.clone()),
            Play::Best(_) => {}
        }
        let mut row = std::mem::take(&mut self.rows);
        row.resize(self.measures, 0.0);
        self.expect(ways.get(own.start + pick), &mut row);
        self.settle(node, pick, &row);
        self.rows = row;
    }

    fn finish_loop(&mut self, members: &Members<'_>, meter: &mut Meter) -> Result<(), Stop> {
        self.the_loop.load(members);
        let width = self.measures;
        let mut rows = std::mem::take(&mut self.rows);
        rows.resize(members.count() * width, 0.0);
        let is_settled = |member: &usize| members.ways_of(*member).len() == 1;
        let row = |member: usize| member * width..(member + 1) * width;
        for member in (0..members.count()).filter(is_settled) {
            self.expect(members.ways().get(members.ways_of(member).start), &mut rows[row(member)]);
        }
        match &mut self.play {
            Play::Settled(order) => {
                order.finish_loop(members, meter)?;
                self.the_loop.eliminate(meter)?;
            }
            Play::Best(search) => {
                // A roll may have many links, so its worth is taken from the row that it needs anyway.
                let worth = |member, way: Way<'_>| {
                    if is_settled(&member) {
                        search.goal.worth(&rows[row(member)])
                    } else {
                        search.worth(way.links, way.gained)
                    }
                };
                self.the_loop.search(members, worth, meter)?;
            }
        }
        self.has_trap |= self.the_loop.has_trap();
        for member in (0..members.count()).filter(|member| !is_settled(member)) {
            let way = members.ways_of(member).start + self.the_loop.pick(member);
            self.expect(members.ways().get(way), &mut rows[row(member)]);
        }
        self.the_loop.eliminated.expect(&mut rows, width);
        for member in 0..members.count() {
            self.settle(members.node(member), self.the_loop.pick(member), &rows[row(member)]);
        }
        self.rows = rows;
        Ok(())
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.means)
            + match &self.play {
                Play::Settled(order) => order.bytes(),
                Play::Best(search) => size_of_val(&*search.worths) + size_of_val(&*search.picks),
            }
    }
}
