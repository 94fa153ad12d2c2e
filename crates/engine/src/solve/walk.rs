//! A depth-first walk that hands over each node after all that it leads to.
//!
//! Nodes that lead back to each other are found as it goes (Tarjan's method), and handed over together.
//! Only the ways of unfinished nodes are kept. The walk has its own stack, so no cast is too long for it.

use std::ops::Range;

use crate::{Goal, Graph, Link, Meter, Node, Stop, Ways};

const NEW: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// Is handed the nodes of a walk.
pub(super) trait Visitor {
    /// Makes room for this many nodes.
    fn grow(&mut self, nodes: usize);

    /// Takes a node that leads only to finished ones.
    fn finish(&mut self, node: Node, ways: &Ways, own: Range<usize>);

    fn finish_loop(&mut self, members: &Members<'_>, meter: &mut Meter) -> Result<(), Stop>;

    fn bytes(&self) -> usize;
}

/// A node that has been entered, and is not yet finished.
#[derive(Clone)]
struct Open {
    node: Node,
    ways: Range<usize>,
    /// A stretch of the links that holds all of its own that lead to open nodes.
    inner: Range<usize>,
    /// Its place in its loop, once that has closed.
    position: usize,
}

/// A node on the path from the start.
struct Frame {
    /// The node's mark: its place among the open ones, from 1.
    mark: u32,
    /// The earliest mark that it can lead back to.
    low: u32,
    unseen: Range<usize>,
}

/// The nodes of a loop. Each comes after all that it leads to, but for the links that close the loop.
pub(super) struct Members<'a> {
    walk: &'a Walk,
    marks: &'a [u32],
}

impl Members<'_> {
    pub(super) fn count(&self) -> usize {
        self.marks.len()
    }

    pub(super) fn ways(&self) -> &Ways {
        &self.walk.ways
    }

    pub(super) fn node(&self, member: usize) -> Node {
        self.open(self.marks[member]).node
    }

    pub(super) fn ways_of(&self, member: usize) -> Range<usize> {
        self.open(self.marks[member]).ways.clone()
    }

    /// Those of a way's links that may lead to members. In a large roll they are few.
    #[inline]
    pub(super) fn inner_links(&self, member: usize, way: usize) -> &[Link] {
        let inner = &self.open(self.marks[member]).inner;
        let own = self.walk.ways.links_of(way);
        self.walk.ways.links.get(own.start.max(inner.start)..own.end.min(inner.end)).unwrap_or_default()
    }

    /// Which member a node is, if it is one.
    #[inline]
    pub(super) fn position(&self, node: Node) -> Option<usize> {
        let mark = self.walk.marks[node.index()];
        (mark != FINISHED).then(|| self.open(mark).position)
    }

    #[inline]
    fn open(&self, mark: u32) -> &Open {
        &self.walk.open[mark as usize - 1]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Finished,
    /// The path has reached its greatest depth. The walk can be taken up again.
    Deep,
}

pub(super) struct Walk {
    marks: Vec<u32>,
    path: Vec<Frame>,
    open: Vec<Open>,
    /// The marks of open nodes that the path has left, in the order that it left them.
    left: Vec<u32>,
    ways: Ways,
    entered: u64,
}

impl Walk {
    pub(super) fn new(goal: Option<&Goal>) -> Walk {
        let ways = Ways::weighed_by(goal);
        Walk { marks: vec![FINISHED], path: Vec::new(), open: Vec::new(), left: Vec::new(), ways, entered: 0 }
    }

    pub(super) fn is_finished(&self, node: Node) -> bool {
        self.marks.get(node.index()) == Some(&FINISHED)
    }

    pub(super) fn has_finished_any(&self) -> bool {
        self.entered > self.open.len() as u64
    }

    /// The node that the walk has got to.
    pub(super) fn latest(&self) -> Option<Node> {
        self.open.last().map(|open| open.node)
    }

    /// Walks from `start`, or goes on from where the last call stopped.
    pub(super) fn run(
        &mut self,
        graph: &mut impl Graph,
        start: Node,
        deepest: usize,
        visitor: &mut impl Visitor,
        meter: &mut Meter,
    ) -> Result<Progress, Stop> {
        if self.path.is_empty() && !self.is_finished(start) {
            self.enter(graph, start, visitor, meter)?;
        }
        while !self.path.is_empty() {
            match self.next_new() {
                Some(_) if self.path.len() >= deepest => return Ok(Progress::Deep),
                Some(node) => self.enter(graph, node, visitor, meter)?,
                None => self.leave(visitor, meter)?,
            }
        }
        Ok(Progress::Finished)
    }

    /// Looks along the links of the path's last node, as far as one that has not been entered.
    #[inline]
    fn next_new(&mut self) -> Option<Node> {
        let frame = self.path.last_mut()?;
        let marks = &self.marks[..];
        loop {
            let unseen = &self.ways.links[frame.unseen.clone()];
            frame.unseen.start += unseen.iter().position(|link| marks[link.to.index()] != FINISHED)?;
            let at = frame.unseen.start;
            let node = self.ways.links[at].to;
            if marks[node.index()] == NEW {
                return Some(node);
            }
            frame.low = frame.low.min(marks[node.index()]);
            frame.unseen.start += 1;
            let inner = &mut self.open[frame.mark as usize - 1].inner;
            *inner = inner.start.min(at)..at + 1;
        }
    }

    #[inline]
    fn enter(
        &mut self,
        graph: &mut impl Graph,
        node: Node,
        visitor: &mut impl Visitor,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let first_way = self.ways.count();
        let first_link = self.ways.links.len();
        graph.ways(node, &mut self.ways)?;
        if graph.nodes() > self.marks.len() {
            let nodes = graph.nodes().next_multiple_of(256);
            self.marks.resize(nodes, NEW);
            visitor.grow(nodes);
        }
        self.open.push(Open { node, ways: first_way..self.ways.count(), inner: self.ways.links.len()..0, position: 0 });
        let mark = self.open.len() as u32;
        self.marks[node.index()] = mark;
        self.path.push(Frame { mark, low: FINISHED, unseen: first_link..self.ways.links.len() });
        self.entered += 1;
        if meter.is_due(1 + self.ways.links.len() - first_link) {
            meter.check(self.bytes() + graph.bytes() + visitor.bytes())?;
            meter.pace(|| self.entered as f64 / graph.least_nodes() as f64)?;
        }
        Ok(())
    }

    #[inline]
    fn leave(&mut self, visitor: &mut impl Visitor, meter: &mut Meter) -> Result<(), Stop> {
        let Some(Frame { mark, low, .. }) = self.path.pop() else { return Ok(()) };
        if low < mark {
            self.left.push(mark);
            self.path.last_mut().into_iter().for_each(|before| before.low = before.low.min(low));
            return Ok(());
        }
        let first = mark as usize - 1;
        let Open { node, ways, .. } = self.open[first].clone();
        if low == FINISHED {
            visitor.finish(node, &self.ways, ways.clone());
            self.marks[node.index()] = FINISHED;
        } else {
            self.close_loop(mark, visitor, meter)?;
            self.open[first..].iter().for_each(|open| self.marks[open.node.index()] = FINISHED);
        }
        self.open.truncate(first);
        self.ways.truncate(ways.start);
        Ok(())
    }

    fn close_loop(&mut self, mark: u32, visitor: &mut impl Visitor, meter: &mut Meter) -> Result<(), Stop> {
        self.left.push(mark);
        let size = self.open.len() + 1 - mark as usize;
        let first = self.left.len() - size;
        for (position, mark) in self.left[first..].iter().enumerate() {
            self.open[*mark as usize - 1].position = position;
        }
        visitor.finish_loop(&Members { walk: self, marks: &self.left[first..] }, meter)?;
        self.left.truncate(first);
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.marks) + size_of_val(&*self.path) + size_of_val(&*self.open) + self.ways.bytes()
    }
}
