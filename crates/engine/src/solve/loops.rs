//! Best play among states that lead back to each other, by policy iteration.
//!
//! Best play leaves a loop if it can, unless staying gains for ever.

use std::ops::Range;

use super::{
    linear::{Eliminated, Inner},
    walk::Members,
};
use crate::{Goal, Link, Meter, Stop, Way};

/// One of a member's ways.
struct LoopWay {
    links: Range<usize>,
    /// The chance of reaching a finished state.
    leaves: f64,
    /// What its gains and those finished states are worth.
    worth: f64,
}

/// The loop in hand. Its room is used again for the next.
#[derive(Default)]
pub(super) struct Loop {
    /// Where each member's ways begin, and where the last one's end.
    firsts: Vec<usize>,
    ways: Vec<LoopWay>,
    links: Vec<Inner>,
    /// The way that each member takes, as a place in `ways`.
    taken: Vec<usize>,
    worths: Vec<f64>,
    pub(super) eliminated: Eliminated,
}

/// Policy iteration needs at most a round for each member. These few more stop rounding from making it cycle.
const SPARE_ROUNDS: usize = 20;

impl Loop {
    /// Takes in a loop, with plain play at every member.
    pub(super) fn load(&mut self, members: &Members<'_>) {
        self.firsts.clear();
        self.ways.clear();
        self.links.clear();
        for member in 0..members.count() {
            self.firsts.push(self.ways.len());
            for way in members.ways_of(member) {
                let first = self.links.len();
                let inner = |link: &Link| Some(Inner { member: members.position(link.to)?, chance: link.chance });
                let mut within = 0.0;
                for link in members.inner_links(member, way).iter().filter_map(inner) {
                    within += link.chance;
                    self.links.push(link);
                }
                // Taking away is quicker, but would lose the precision of a way that seldom leaves.
                let leaving =
                    members.ways().get(way).links.iter().filter(|link| inner(link).is_none()).map(|link| link.chance);
                let leaves = if within < 0.9 { 1.0 - within } else { leaving.fold(0.0, |sum, chance| sum + chance) };
                self.ways.push(LoopWay { links: first..self.links.len(), leaves, worth: 0.0 });
            }
        }
        self.taken.clone_from(&self.firsts);
        self.firsts.push(self.ways.len());
    }

    /// Which of its own ways a member takes.
    pub(super) fn pick(&self, member: usize) -> usize {
        self.taken[member] - self.firsts[member]
    }

    pub(super) fn has_trap(&self) -> bool {
        self.eliminated.has_trap()
    }

    pub(super) fn eliminate(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.eliminated.eliminate(self.taken.len(), meter, |member| {
            let way = &self.ways[self.taken[member]];
            (&self.links[way.links.clone()], way.leaves)
        })
    }

    /// Finds each member's best way, and leaves the loop eliminated for that play.
    pub(super) fn search(
        &mut self,
        members: &Members<'_>,
        worth: impl Fn(usize, Way<'_>) -> f64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for member in 0..members.count() {
            let ways = members.ways().each(members.ways_of(member));
            ways.zip(&mut self.ways[self.firsts[member]..]).for_each(|(way, own)| own.worth = worth(member, way));
        }
        self.evaluate(meter)?;
        if self.has_trap() || self.worths.contains(&f64::NEG_INFINITY) {
            self.lead_out(|way| way.worth > f64::NEG_INFINITY, &[]);
            self.evaluate(meter)?;
        }
        let mut has_moved = self.firsts.iter().zip(&self.taken).any(|(first, taken)| first != taken);
        for _ in 0..self.taken.len() + SPARE_ROUNDS {
            if !self.improve() {
                break;
            }
            has_moved = true;
            self.evaluate(meter)?;
        }
        if has_moved { self.take_ties(meter) } else { Ok(()) }
    }

    fn evaluate(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.eliminate(meter)?;
        self.worths.clear();
        self.worths.extend(self.taken.iter().map(|taken| self.ways[*taken].worth));
        self.eliminated.expect(&mut self.worths, 1);
        meter.spend(self.links.len() + self.eliminated.size(), 0)
    }

    #[inline]
    fn worth(&self, way: usize) -> f64 {
        let way = &self.ways[way];
        self.links[way.links.clone()].iter().fold(way.worth, |sum, link| sum + link.chance * self.worths[link.member])
    }

    /// Moves each member to its best way. A gain is passed on at once to those that lead to it, which saves rounds.
    fn improve(&mut self) -> bool {
        let mut has_changed = false;
        for member in 0..self.taken.len() {
            let own = self.firsts[member]..self.firsts[member + 1];
            if own.len() == 1 && !has_changed {
                continue;
            }
            let before = self.taken[member];
            let mut best = self.worth(before);
            for way in own.filter(|way| *way != before) {
                let worth = self.worth(way);
                if Goal::beats(worth, best) {
                    best = worth;
                    self.taken[member] = way;
                    has_changed = true;
                }
            }
            self.worths[member] = best;
        }
        has_changed
    }

    /// Moves each member to its first way that is as good, unless that would keep the cast from ending.
    fn take_ties(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        if self.has_trap() {
            return Ok(());
        }
        let first_as_good = |(member, taken): (usize, &usize)| {
            let is_as_good = |way: &usize| !Goal::beats(self.worth(*taken), self.worth(*way));
            (self.firsts[member]..*taken).find(is_as_good).unwrap_or(*taken)
        };
        let tied: Vec<usize> = self.taken.iter().enumerate().map(first_as_good).collect();
        if tied == self.taken {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.taken, tied);
        self.eliminate(meter)?;
        if self.has_trap() {
            self.lead_out(|_| true, &before);
            self.eliminate(meter)?;
        }
        Ok(())
    }

    /// Turns each member that cannot leave towards a way out: one that is `usable`, and among `only` if any are given.
    fn lead_out(&mut self, usable: impl Fn(&LoopWay) -> bool, only: &[usize]) {
        let size = self.taken.len();
        // The ways that lead to each member, and last those that leave.
        let mut leading: Vec<Vec<(usize, usize)>> = vec![Vec::new(); size + 1];
        for member in 0..size {
            let is_allowed = |way: &usize| *way == self.taken[member] || only.get(member).is_none_or(|it| it == way);
            for at in (self.firsts[member]..self.firsts[member + 1]).filter(is_allowed) {
                let way = &self.ways[at];
                let reached = self.links[way.links.clone()].iter().map(|link| link.member);
                for to in reached.chain((way.leaves > 0.0).then_some(size)).filter(|_| usable(way)) {
                    leading[to].push((member, at));
                }
            }
        }
        // Members whose present way leads out go first, so that as few as possible are turned.
        let mut can_leave = vec![false; size];
        let mut waiting: std::collections::VecDeque<(usize, usize)> = [].into();
        let mut reached = Some(size);
        while let Some(to) = reached {
            for &(member, way) in &leading[to] {
                if self.taken[member] == way {
                    waiting.push_front((member, way));
                } else {
                    waiting.push_back((member, way));
                }
            }
            reached = std::iter::from_fn(|| waiting.pop_front()).find(|(member, _)| !can_leave[*member]).map(
                |(member, way)| {
                    can_leave[member] = true;
                    self.taken[member] = way;
                    member
                },
            );
        }
    }
}
