//! Numbers the states of a cast.

use std::rc::Rc;

use smallvec::SmallVec;
use spellwright_engine::{Link, Node};

use super::{
    cluster::Cluster,
    index::{Index, List},
};
use crate::{
    expr::Register,
    optimise::Liveness,
    program::{Action, At, Program},
};

pub(super) type Numbers = SmallVec<[i64; 6]>;

pub(super) struct States {
    liveness: Rc<Liveness>,
    /// For each step that has states. They are made as they are needed, since most steps have none.
    places: Vec<Option<Box<Place>>>,
    end: Option<At>,
    list: List,
}

struct Place {
    registers: Box<[Register]>,
    index: Index,
}

impl Place {
    #[inline]
    fn at<'p>(at: At, places: &'p mut [Option<Box<Place>>], liveness: &Liveness) -> &'p mut Place {
        places[at].get_or_insert_with(|| Place::new(at, liveness))
    }

    #[cold]
    fn new(at: At, liveness: &Liveness) -> Box<Place> {
        let registers: Box<[Register]> = liveness.before(at).collect();
        Place { index: Index::new(at, registers.len()), registers }.into()
    }
}

impl States {
    pub(super) fn new(program: &Program, liveness: Rc<Liveness>) -> States {
        States {
            liveness,
            places: program.steps.iter().map(|_| None).collect(),
            end: program.steps.iter().position(|step| step.action == Action::End),
            list: List::default(),
        }
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.list.count()
    }

    pub(super) fn bytes(&self) -> usize {
        self.list.bytes()
    }

    /// Those that a state at this step holds.
    #[inline]
    pub(super) fn registers(&mut self, at: At) -> &[Register] {
        &Place::at(at, &mut self.places, &self.liveness).registers
    }

    #[inline]
    pub(super) fn state(&self, node: Node) -> (At, &[i64]) {
        self.list.state(node)
    }

    /// The node of the state that `number` gives the registers of.
    #[inline]
    pub(super) fn node_by(&mut self, at: At, number: impl Fn(Register) -> i64) -> Node {
        if self.end == Some(at) {
            return Node::END;
        }
        let Place { registers, index } = Place::at(at, &mut self.places, &self.liveness);
        let numbers = || registers.iter().map(|register| number(*register));
        match index.cell(numbers()).map(|cell| index.cells[cell]) {
            Some(node) if node != Node::END => node,
            _ => index.node(&numbers().collect::<Numbers>(), &mut self.list),
        }
    }

    /// Adds a link to each state of a cluster. `values` has what each form comes to.
    #[inline(always)]
    pub(super) fn link(&mut self, cluster: &mut Cluster, values: &[i64], links: &mut Vec<Link>) {
        let at = cluster.at;
        if self.end == Some(at) {
            return cluster.members.iter().for_each(|member| links.push(Link { to: Node::END, chance: member.chance }));
        }
        let index = &mut Place::at(at, &mut self.places, &self.liveness).index;
        let shift = cluster.shift(values).filter(|_| cluster.layout == index.layout);
        let Some(shift) = shift.or_else(|| fit(cluster, values, index, &mut self.list)) else {
            return link_each(cluster, values, index, &mut self.list, links);
        };
        let cells = &mut index.cells[shift..];
        let nodes = &mut index.nodes;
        let list = &mut self.list;
        let cluster = &*cluster;
        links.extend(cluster.members.iter().enumerate().map(move |(place, member)| {
            let cell = &mut cells[member.cell];
            if *cell == Node::END {
                *cell = meet(cluster, place, values, list, nodes);
            }
            Link { to: *cell, chance: member.chance }
        }));
    }
}

#[inline(never)]
fn meet(cluster: &Cluster, member: usize, values: &[i64], list: &mut List, nodes: &mut Vec<Node>) -> Node {
    let node = list.add(cluster.at, cluster.state(member, values));
    nodes.push(node);
    node
}

/// Makes room for a cluster in its step's grid, if that has one.
#[inline(never)]
fn fit(cluster: &mut Cluster, values: &[i64], index: &mut Index, list: &mut List) -> Option<usize> {
    index.make_room(|| cluster.extent(values), list).then(|| cluster.place_in(&index.sides, index.layout))?;
    cluster.shift(values)
}

#[inline(never)]
fn link_each(cluster: &Cluster, values: &[i64], index: &mut Index, list: &mut List, links: &mut Vec<Link>) {
    for (place, member) in cluster.members.iter().enumerate() {
        let numbers: Numbers = cluster.state(place, values).collect();
        links.push(Link { to: index.node(&numbers, list), chance: member.chance });
    }
}
