//! Numbers the states of a cast. Each step's states sit in a grid, whose ranges are learnt as they are met.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spellwright_engine::{Link, Node};

use crate::{
    expr::Register,
    optimise::Liveness,
    program::{Action, At, Program},
};

/// A grid may have this many cells, and so many more for each state. A sparser one gives way to hashing.
const FREE_CELLS: usize = 1 << 16;
const CELLS_PER_STATE: usize = 24;

pub(super) type Numbers = SmallVec<[i64; 6]>;

pub(super) struct States<'a> {
    program: &'a Program,
    liveness: Liveness,
    places: Vec<Option<Box<Place>>>,
    list: List,
    index_bytes: usize,
}

/// Every state, in the order of their nodes.
struct List {
    /// A state's step, and where its numbers begin.
    heads: Vec<(u32, u32)>,
    numbers: Vec<i64>,
}

/// A step at which there are states.
struct Place {
    registers: Box<[Register]>,
    nodes: Vec<Node>,
    index: Index,
    /// Counts the times that the grid has been laid out.
    layout: u32,
}

enum Index {
    /// The end stands for a state that has not been met.
    Grid { sides: SmallVec<[Side; 4]>, cells: Vec<Node> },
    /// Until it has this many states, when a grid is tried again.
    Hashed { table: HashTable<Node>, until: usize },
}

#[derive(Clone, Copy, Default)]
struct Side {
    low: i64,
    length: usize,
    stride: usize,
}

/// States of one step that always stand at the same distances from each other.
#[derive(Default)]
pub(super) struct Cluster {
    pub(super) at: At,
    pub(super) chances: Vec<f64>,
    /// A row for each, to be added to the cluster's base.
    offsets: Vec<i64>,
    /// The least and the most offset of each number.
    extent: SmallVec<[(i64, i64); 4]>,
    /// How far each is from the base's cell, and the layout for which that holds.
    distances: Vec<usize>,
    layout: u32,
}

impl Cluster {
    pub(super) fn new(at: At, width: usize) -> Cluster {
        Cluster { at, extent: SmallVec::from_elem((i64::MAX, i64::MIN), width), ..Cluster::default() }
    }

    pub(super) fn push(&mut self, offsets: &[i64], chance: f64) {
        for ((low, high), offset) in self.extent.iter_mut().zip(offsets) {
            *low = *offset.min(low);
            *high = *offset.max(high);
        }
        self.offsets.extend_from_slice(offsets);
        self.chances.push(chance);
    }

    fn state(&self, member: usize, base: &[i64]) -> impl Iterator<Item = i64> {
        base.iter().zip(&self.offsets[member * base.len()..]).map(|(base, offset)| base + offset)
    }
}

impl List {
    #[inline]
    fn numbers(&self, node: Node, width: usize) -> &[i64] {
        &self.numbers[self.heads[node.index()].1 as usize..][..width]
    }

    #[inline]
    fn add(&mut self, at: At, numbers: impl Iterator<Item = i64>) -> Node {
        self.heads.push((at as u32, self.numbers.len() as u32));
        self.numbers.extend(numbers);
        Node(self.heads.len() as u32 - 1)
    }
}

impl Side {
    #[inline]
    fn holds(&self, number: i64) -> bool {
        (number.wrapping_sub(self.low) as usize) < self.length
    }

    /// At least twice as long if it has to grow, so that it seldom does.
    fn stretched(self, (low, high): (i64, i64)) -> (i64, i64) {
        let length = self.length as i64;
        let end = self.low + length - 1;
        match length {
            0 => (low, high),
            _ => (
                if low < self.low { low.min(self.low - length) } else { self.low },
                if high > end { high.max(end + length) } else { end },
            ),
        }
    }
}

/// Wraps round for a state outside the grid, which still gives the right distances from it.
#[inline]
fn cell(sides: &[Side], numbers: &[i64]) -> usize {
    let part = |(side, number): (&Side, &i64)| (number.wrapping_sub(side.low) as usize).wrapping_mul(side.stride);
    sides.iter().zip(numbers).map(part).fold(0, usize::wrapping_add)
}

fn hash(numbers: &[i64]) -> u64 {
    FxBuildHasher.hash_one(numbers)
}

impl<'a> States<'a> {
    pub(super) fn new(program: &'a Program) -> States<'a> {
        let places = program.steps.iter().map(|_| None).collect();
        let list = List { heads: vec![(0, 0)], numbers: Vec::new() };
        States { program, liveness: Liveness::of(program), places, list, index_bytes: 0 }
    }

    pub(super) fn count(&self) -> usize {
        self.list.heads.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.index_bytes + self.count() * 20 + size_of_val(&*self.list.numbers)
    }

    #[inline]
    fn is_end(&self, at: At) -> bool {
        matches!(self.program.steps[at].action, Action::End)
    }

    /// Those that a state at this step holds.
    #[inline]
    pub(super) fn registers(&mut self, at: At) -> &[Register] {
        &Place::at(at, &mut self.places, &self.liveness).registers
    }

    #[inline]
    pub(super) fn state(&self, node: Node) -> (At, &[i64]) {
        let at = self.list.heads[node.index()].0 as usize;
        (at, self.list.numbers(node, self.places[at].as_ref().map_or(0, |place| place.registers.len())))
    }

    /// The node of the state that `number` gives the registers of.
    #[inline]
    pub(super) fn node_by(&mut self, at: At, number: impl Fn(Register) -> i64) -> Node {
        if self.is_end(at) {
            return Node::END;
        }
        let place = Place::at(at, &mut self.places, &self.liveness);
        if let Index::Grid { sides, cells } = &place.index {
            let part = |(side, register): (&Side, &Register)| {
                let number = number(*register);
                side.holds(number).then(|| (number - side.low) as usize * side.stride)
            };
            let known =
                sides.iter().zip(&place.registers).map(part).sum::<Option<usize>>().and_then(|cell| cells.get(cell));
            if let Some(node) = known.filter(|node| **node != Node::END) {
                return *node;
            }
        }
        let numbers: Numbers = place.registers.iter().map(|register| number(*register)).collect();
        place.node(at, &numbers, &mut self.list, &mut self.index_bytes)
    }

    /// Adds a link to each state of a cluster.
    #[inline]
    pub(super) fn link(&mut self, cluster: &mut Cluster, base: &[i64], links: &mut Vec<Link>) {
        let at = cluster.at;
        if self.is_end(at) {
            return links.extend(cluster.chances.iter().map(|chance| Link { to: Node::END, chance: *chance }));
        }
        let place = Place::at(at, &mut self.places, &self.liveness);
        let extent = base.iter().zip(&cluster.extent).map(|(base, (low, high))| (base + low, base + high));
        place.make_room(extent, &self.list, &mut self.index_bytes);
        let Index::Grid { sides, cells } = &mut place.index else {
            for (member, chance) in cluster.chances.iter().enumerate() {
                let numbers: Numbers = cluster.state(member, base).collect();
                links.push(Link {
                    to: place.node(at, &numbers, &mut self.list, &mut self.index_bytes),
                    chance: *chance,
                });
            }
            return;
        };
        if cluster.layout != place.layout {
            let zero = cell(sides, &Numbers::from_elem(0, base.len()));
            let distance = |member: usize| cell(sides, &cluster.offsets[member * base.len()..]).wrapping_sub(zero);
            cluster.distances = (0..cluster.chances.len()).map(distance).collect();
            cluster.layout = place.layout;
        }
        let origin = cell(sides, base);
        let first = links.len();
        let mut are_known = true;
        links.extend(cluster.distances.iter().zip(&cluster.chances).map(|(distance, chance)| {
            let to = cells[origin.wrapping_add(*distance)];
            are_known &= to != Node::END;
            Link { to, chance: *chance }
        }));
        for (member, link) in links[first..].iter_mut().enumerate().take_while(|_| !are_known) {
            if link.to == Node::END {
                let cell = &mut cells[origin.wrapping_add(cluster.distances[member])];
                // Members that differ only in their gains share a state.
                if *cell == Node::END {
                    *cell = self.list.add(at, cluster.state(member, base));
                    place.nodes.push(*cell);
                }
                link.to = *cell;
            }
        }
    }
}

impl Place {
    #[inline]
    fn at<'p>(at: At, places: &'p mut [Option<Box<Place>>], liveness: &Liveness) -> &'p mut Place {
        places[at].get_or_insert_with(|| {
            let registers: Box<[Register]> = liveness.before(at).collect();
            let index =
                Index::Grid { sides: SmallVec::from_elem(Side::default(), registers.len()), cells: vec![Node::END] };
            Place { registers, nodes: Vec::new(), index, layout: 1 }.into()
        })
    }

    fn node(&mut self, at: At, numbers: &[i64], list: &mut List, bytes: &mut usize) -> Node {
        self.make_room(numbers.iter().map(|number| (*number, *number)), list, bytes);
        let next = Node(list.heads.len() as u32);
        let node = match &mut self.index {
            Index::Grid { sides, cells } => {
                let cell = &mut cells[cell(sides, numbers)];
                *cell = if *cell == Node::END { next } else { *cell };
                *cell
            }
            Index::Hashed { table, .. } => {
                let of = |node: &Node| list.numbers(*node, numbers.len());
                *table.entry(hash(numbers), |node| of(node) == numbers, |node| hash(of(node))).or_insert(next).get()
            }
        };
        if node == next {
            self.nodes.push(list.add(at, numbers.iter().copied()));
        }
        node
    }

    #[inline]
    fn make_room(&mut self, extent: impl Iterator<Item = (i64, i64)> + Clone, list: &List, bytes: &mut usize) {
        let fits = match &self.index {
            Index::Grid { sides, .. } => {
                sides.iter().zip(extent.clone()).all(|(side, (low, high))| side.holds(low) && side.holds(high))
            }
            Index::Hashed { until, .. } => self.nodes.len() < *until,
        };
        if !fits {
            *bytes -= self.grid_bytes();
            self.lay_out(extent.collect(), list);
            *bytes += self.grid_bytes();
        }
    }

    fn grid_bytes(&self) -> usize {
        match &self.index {
            Index::Grid { cells, .. } if self.layout > 1 => size_of_val(&**cells),
            _ => 0,
        }
    }

    #[cold]
    fn lay_out(&mut self, mut extent: Vec<(i64, i64)>, list: &List) {
        let width = extent.len();
        let states = || self.nodes.iter().map(|node| (*node, list.numbers(*node, width)));
        match &self.index {
            Index::Grid { sides, .. } => {
                extent.iter_mut().zip(sides).for_each(|(ends, side)| *ends = side.stretched(*ends))
            }
            Index::Hashed { .. } => {
                for (_, numbers) in states() {
                    extent.iter_mut().zip(numbers).for_each(|(ends, it)| *ends = (ends.0.min(*it), ends.1.max(*it)));
                }
            }
        }
        let mut size = 1_usize;
        let side = |(low, high): (i64, i64)| {
            let side = Side { low, length: usize::try_from(high - low + 1).unwrap_or(usize::MAX), stride: size };
            size = size.saturating_mul(side.length);
            side
        };
        let sides: SmallVec<[Side; 4]> = extent.into_iter().map(side).collect();
        let until = 2 * self.nodes.len() + 16;
        self.layout += 1;
        if size <= FREE_CELLS + CELLS_PER_STATE * self.nodes.len() {
            let mut cells = vec![Node::END; size];
            states().for_each(|(node, numbers)| cells[cell(&sides, numbers)] = node);
            self.index = Index::Grid { sides, cells };
        } else if let Index::Hashed { until: retry, .. } = &mut self.index {
            *retry = until;
        } else {
            let mut table = HashTable::with_capacity(until);
            for (node, numbers) in states() {
                table.insert_unique(hash(numbers), node, |node| hash(list.numbers(*node, width)));
            }
            self.index = Index::Hashed { table, until };
        }
    }
}
