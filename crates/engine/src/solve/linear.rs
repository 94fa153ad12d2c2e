//! Sparse Gaussian elimination for a loop of states.
//!
//! Each pivot is the sum of the ways out, never one minus the ways back (Grassmann, Taksar and
//! Heyman's method), so a loop that is almost never left loses no precision. In the walk's order only
//! the states that close the loop are ever filled in, so most loops cost no more than their links.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use crate::{Meter, Stop, measure::add_scaled};

/// A link between members of a loop.
#[derive(Clone, Copy)]
pub(super) struct Inner {
    pub(super) member: usize,
    pub(super) chance: f64,
}

struct Row {
    /// Entries for members eliminated earlier, then for later ones.
    behind: Range<usize>,
    ahead: Range<usize>,
    /// The chance of moving on rather than coming back. Zero in a loop with no way out.
    onward: f64,
    leaves: f64,
}

#[derive(Default)]
pub(super) struct Eliminated {
    rows: Vec<Row>,
    entries: Vec<Inner>,
    /// Whether an earlier row leads to each member, so that it can be filled in.
    is_ahead: Vec<bool>,
    in_hand: InHand,
}

/// The row that is being eliminated.
#[derive(Default)]
struct InHand {
    member: usize,
    chances: Vec<f64>,
    earlier: BinaryHeap<Reverse<usize>>,
    later: Vec<usize>,
    leaves: f64,
}

impl InHand {
    #[inline]
    fn add(&mut self, member: usize, chance: f64) {
        // Coming straight back changes nothing.
        if member == self.member || chance == 0.0 {
            return;
        }
        if self.chances[member] == 0.0 {
            if member < self.member { self.earlier.push(Reverse(member)) } else { self.later.push(member) }
        }
        self.chances[member] += chance;
    }
}

impl Eliminated {
    /// `links` gives a member's links to the others, and its chance of leaving the loop.
    pub(super) fn eliminate<'a>(
        &mut self,
        size: usize,
        meter: &mut Meter,
        links: impl Fn(usize) -> (&'a [Inner], f64),
    ) -> Result<(), Stop> {
        self.rows.clear();
        self.entries.clear();
        self.is_ahead.clear();
        self.is_ahead.resize(size, false);
        self.in_hand.chances.resize(size, 0.0);
        for member in 0..size {
            let (links, leaves) = links(member);
            let first = self.entries.len();
            let mut steps = links.len();
            self.in_hand.member = member;
            self.in_hand.leaves = leaves;
            for link in links {
                if link.member < member && !self.is_ahead[link.member] {
                    steps += self.substitute(*link);
                } else {
                    self.in_hand.add(link.member, link.chance);
                }
            }
            while let Some(Reverse(member)) = self.in_hand.earlier.pop() {
                let chance = std::mem::take(&mut self.in_hand.chances[member]);
                steps += self.substitute(Inner { member, chance });
            }
            self.close_row(first);
            meter.spend(steps, size_of_val(&*self.entries))?;
        }
        Ok(())
    }

    /// Replaces a link to an eliminated member by where that member leads.
    #[inline]
    fn substitute(&mut self, link: Inner) -> usize {
        let known = &self.rows[link.member];
        self.in_hand.leaves += link.chance * known.leaves;
        for later in &self.entries[known.ahead.clone()] {
            self.in_hand.add(later.member, link.chance * later.chance);
        }
        self.entries.push(link);
        known.ahead.len()
    }

    #[inline]
    fn close_row(&mut self, first: usize) {
        let InHand { chances, later, leaves, .. } = &mut self.in_hand;
        let middle = self.entries.len();
        let onward = later.iter().fold(*leaves, |sum, member| sum + chances[*member]);
        for member in later.drain(..) {
            self.is_ahead[member] = true;
            self.entries.push(Inner { member, chance: std::mem::take(&mut chances[member]) / onward });
        }
        let leaves = if onward > 0.0 { *leaves / onward } else { 1.0 };
        self.rows.push(Row { behind: first..middle, ahead: middle..self.entries.len(), onward, leaves });
    }

    pub(super) fn size(&self) -> usize {
        self.rows.len() + self.entries.len()
    }

    /// Whether some members can never leave.
    pub(super) fn has_trap(&self) -> bool {
        self.rows.iter().any(|row| row.onward == 0.0)
    }

    /// Turns what each member gains in one visit, a row of `width` figures, into what it gains until the loop is left.
    pub(super) fn expect(&self, figures: &mut [f64], width: usize) {
        match width {
            1 => self.expect_columns::<1>(figures, width, 0),
            2 => self.expect_columns::<2>(figures, width, 0),
            3 => self.expect_columns::<3>(figures, width, 0),
            _ => {
                let whole = width - width % 4;
                (0..whole).step_by(4).for_each(|first| self.expect_columns::<4>(figures, width, first));
                (whole..width).for_each(|column| self.expect_columns::<1>(figures, width, column));
            }
        }
    }

    fn expect_columns<const COUNT: usize>(&self, figures: &mut [f64], width: usize, first: usize) {
        let columns = |member: usize| member * width + first..member * width + first + COUNT;
        let gather = |figures: &[f64], member: usize, entries: &Range<usize>| {
            let mut sum = [0.0; COUNT];
            sum.copy_from_slice(&figures[columns(member)]);
            for other in &self.entries[entries.clone()] {
                add_scaled(&mut sum, &figures[columns(other.member)], other.chance);
            }
            sum
        };
        for (member, row) in self.rows.iter().enumerate() {
            // With no way out this makes any gain infinite, as it should be.
            let gained = gather(figures, member, &row.behind)
                .map(|gained| if gained == 0.0 { 0.0 } else { gained / row.onward });
            figures[columns(member)].copy_from_slice(&gained);
        }
        for (member, row) in self.rows.iter().enumerate().rev() {
            let gained = gather(figures, member, &row.ahead);
            figures[columns(member)].copy_from_slice(&gained);
        }
    }

    /// Turns the chance of entering at each member into its expected visits. There must be a way out.
    pub(super) fn visit(&self, chances: &mut [f64]) {
        let scatter = |chances: &mut [f64], member: usize, entries: &Range<usize>| {
            let mine = chances[member];
            self.entries[entries.clone()].iter().for_each(|other| chances[other.member] += mine * other.chance);
        };
        for (member, row) in self.rows.iter().enumerate() {
            scatter(chances, member, &row.ahead);
        }
        for (member, row) in self.rows.iter().enumerate().rev() {
            chances[member] /= row.onward;
            scatter(chances, member, &row.behind);
        }
    }
}
