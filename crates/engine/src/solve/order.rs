//! The order in which a walk finished its nodes.

use std::ops::Range;

use super::walk::{Members, Visitor};
use crate::{Meter, Node, Stop, Ways};

#[derive(Default)]
pub(super) struct Order {
    /// Every node after all that it leads to, loops apart.
    nodes: Vec<Node>,
    /// The stretches of `nodes` that are loops.
    loops: Vec<Range<usize>>,
}

pub(super) enum Stage<'a> {
    Node(Node),
    Loop(&'a [Node]),
}

impl Order {
    pub(super) fn count(&self) -> usize {
        self.nodes.len()
    }

    /// From the start of a cast to its end.
    pub(super) fn forwards(&self) -> impl Iterator<Item = Stage<'_>> {
        let mut left = self.nodes.len();
        let mut loops = self.loops.iter().rev().peekable();
        std::iter::from_fn(move || match loops.next_if(|members| members.end == left) {
            Some(members) => {
                left = members.start;
                Some(Stage::Loop(&self.nodes[members.clone()]))
            }
            None => {
                left = left.checked_sub(1)?;
                Some(Stage::Node(self.nodes[left]))
            }
        })
    }
}

impl Visitor for Order {
    fn grow(&mut self, _: usize) {}

    #[inline]
    fn finish(&mut self, node: Node, _: &Ways, _: Range<usize>) {
        self.nodes.push(node);
    }

    fn finish_loop(&mut self, members: &Members<'_>, _: &mut Meter) -> Result<(), Stop> {
        let first = self.nodes.len();
        self.nodes.extend((0..members.count()).map(|member| members.node(member)));
        self.loops.push(first..self.nodes.len());
        Ok(())
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.loops)
    }
}
