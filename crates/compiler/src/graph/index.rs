//! Finds a state among those of one step. They sit in a grid, whose ranges are learnt as they are met.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use spellwright_engine::Node;

use crate::program::At;

/// A grid may have this many cells, and so many more for each state. A sparser one gives way to hashing.
const FREE_CELLS: usize = 1 << 17;
const CELLS_PER_STATE: usize = 24;

/// Every state of a cast, in the order of their nodes.
pub(super) struct List {
    /// A state's step, and where its numbers begin.
    heads: Vec<(u32, u32)>,
    numbers: Vec<i64>,
    /// The memory that the grids hold.
    grid_bytes: usize,
}

pub(super) struct Index {
    at: At,
    pub(super) nodes: Vec<Node>,
    /// Counts the times that it has been laid out.
    pub(super) layout: u32,
    pub(super) sides: Vec<Side>,
    /// The end stands for a state that has not been met.
    pub(super) cells: Vec<Node>,
    /// In place of the grid, with the number of states at which a grid is tried again.
    hashed: Option<(HashTable<Node>, usize)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    pub(super) low: i64,
    pub(super) length: usize,
    pub(super) stride: usize,
}

impl Default for List {
    fn default() -> List {
        List { heads: vec![(0, 0)], numbers: Vec::new(), grid_bytes: 0 }
    }
}

impl List {
    #[inline]
    pub(super) fn count(&self) -> usize {
        self.heads.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.grid_bytes + self.count() * 20 + size_of_val(&*self.numbers)
    }

    #[inline]
    pub(super) fn state(&self, node: Node) -> (At, &[i64]) {
        let (at, first) = self.heads[node.index()];
        let end = self.heads.get(node.index() + 1).map_or(self.numbers.len(), |(_, next)| *next as usize);
        (at as At, &self.numbers[first as usize..end])
    }

    #[inline]
    pub(super) fn add(&mut self, at: At, numbers: impl Iterator<Item = i64>) -> Node {
        self.heads.push((at as u32, self.numbers.len() as u32));
        numbers.for_each(|number| self.numbers.push(number));
        Node(self.heads.len() as u32 - 1)
    }
}

impl Side {
    /// How many cells along a number is, if it is on the side at all.
    #[inline]
    pub(super) fn distance(&self, number: i64) -> Option<usize> {
        let along = number.wrapping_sub(self.low) as u64;
        (along < self.length as u64).then(|| along as usize * self.stride)
    }

    /// At least twice as long if it has to grow, so that it seldom does.
    fn stretched(self, (low, high): (i64, i64)) -> (i64, i64) {
        let length = self.length as i64;
        let end = self.low + length - 1;
        let new_low = if low < self.low { low.min(self.low - length) } else { self.low };
        let new_high = if high > end { high.max(end + length) } else { end };
        if length == 0 { (low, high) } else { (new_low, new_high) }
    }
}

fn hash(numbers: &[i64]) -> u64 {
    FxBuildHasher.hash_one(numbers)
}

impl Index {
    pub(super) fn new(at: At, width: usize) -> Index {
        Index {
            at,
            nodes: Vec::new(),
            layout: 1,
            sides: vec![Side::default(); width],
            cells: vec![Node::END],
            hashed: None,
        }
    }

    /// A hashed index has no cells.
    #[inline]
    pub(super) fn cell(&self, numbers: impl Iterator<Item = i64>) -> Option<usize> {
        let mut cell = 0;
        for (side, number) in self.sides.iter().zip(numbers) {
            cell += side.distance(number)?;
        }
        Some(cell)
    }

    /// Numbers the state if it is new.
    pub(super) fn node(&mut self, numbers: &[i64], list: &mut List) -> Node {
        let next = Node(list.count() as u32);
        let node = match &mut self.hashed {
            Some((table, until)) if self.nodes.len() < *until => {
                let of = |node: &Node| list.state(*node).1;
                *table.entry(hash(numbers), |node| of(node) == numbers, |node| hash(of(node))).or_insert(next).get()
            }
            _ => match self.cell(numbers.iter().copied()) {
                Some(cell) if self.cells[cell] != Node::END => self.cells[cell],
                Some(cell) => {
                    self.cells[cell] = next;
                    next
                }
                None => {
                    self.lay_out(numbers.iter().map(|number| (*number, *number)).collect(), list);
                    return self.node(numbers, list);
                }
            },
        };
        if node == next {
            self.nodes.push(list.add(self.at, numbers.iter().copied()));
        }
        node
    }

    /// Says whether it is then a grid that holds all of these ranges.
    pub(super) fn make_room(&mut self, extent: impl FnOnce() -> Vec<(i64, i64)>, list: &mut List) -> bool {
        if self.hashed.is_some() {
            return false;
        }
        let extent = extent();
        if self.cell(extent.iter().map(|ends| ends.0)).and(self.cell(extent.iter().map(|ends| ends.1))).is_none() {
            self.lay_out(extent, list);
        }
        self.hashed.is_none()
    }

    #[cold]
    fn lay_out(&mut self, mut extent: Vec<(i64, i64)>, list: &mut List) {
        let states = || self.nodes.iter().map(|node| (*node, list.state(*node).1));
        if self.hashed.is_some() {
            for (_, numbers) in states() {
                extent.iter_mut().zip(numbers).for_each(|(ends, it)| *ends = (ends.0.min(*it), ends.1.max(*it)));
            }
        } else {
            extent.iter_mut().zip(&self.sides).for_each(|(ends, side)| *ends = side.stretched(*ends));
        }
        let mut size = 1_usize;
        for (side, (low, high)) in self.sides.iter_mut().zip(extent) {
            *side = Side { low, length: usize::try_from(high - low + 1).unwrap_or(usize::MAX), stride: size };
            size = size.saturating_mul(side.length);
        }
        let mut cells = Vec::new();
        if size <= FREE_CELLS + CELLS_PER_STATE * self.nodes.len() {
            cells.resize(size, Node::END);
            for (node, numbers) in states() {
                self.cell(numbers.iter().copied()).into_iter().for_each(|cell| cells[cell] = node);
            }
            self.hashed = None;
        } else {
            let table = self.hashed.take().map(|(table, _)| table).unwrap_or_else(|| {
                let mut table = HashTable::new();
                for (node, numbers) in states() {
                    table.insert_unique(hash(numbers), node, |node| hash(list.state(*node).1));
                }
                table
            });
            self.sides.fill(Side::default());
            self.hashed = Some((table, 2 * self.nodes.len() + 16));
        }
        self.layout += 1;
        list.grid_bytes = (list.grid_bytes + size_of_val(&*cells)).saturating_sub(size_of_val(&*self.cells));
        self.cells = cells;
    }
}
