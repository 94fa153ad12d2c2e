//! Numbers a machine's states: by their places where they have them, otherwise by hashing.

use rustc_hash::FxHashMap;

use crate::{Machine, Node, Place};

const PAGE: usize = 256;
/// Places past this are hashed, which bounds the table of pages.
const PLACES: u64 = 1 << 28;

/// Places are kept in pages made on first use, so a sparse numbering costs little.
pub(super) struct Index<M: Machine> {
    /// Where each page starts in `slots`. Unused pages share the empty one at 0.
    pages: Vec<u32>,
    /// The end stands for a state that has not been met.
    slots: Vec<Node>,
    hashed: FxHashMap<M::State, Node>,
    /// Each state but the end, in the order of their nodes.
    states: Vec<M::State>,
}

impl<M: Machine> Default for Index<M> {
    fn default() -> Self {
        Index { pages: Vec::new(), slots: vec![Node::END; PAGE], hashed: FxHashMap::default(), states: Vec::new() }
    }
}

impl<M: Machine> Index<M> {
    pub(super) fn nodes(&self) -> usize {
        self.states.len() + 1
    }

    #[inline(always)]
    pub(super) fn state(&self, node: Node) -> M::State {
        self.states[node.index() - 1]
    }

    #[inline(always)]
    pub(super) fn find(&self, place: Place, state: M::State) -> Option<Node> {
        let place = place.number();
        if place >= PLACES {
            return self.find_hashed(state);
        }
        let page = *self.pages.get(place as usize / PAGE)?;
        Some(self.slots[page as usize + place as usize % PAGE]).filter(|node| *node != Node::END)
    }

    #[inline(never)]
    fn find_hashed(&self, state: M::State) -> Option<Node> {
        self.hashed.get(&state).copied()
    }

    /// Numbers a state that has not been met.
    #[inline(never)]
    pub(super) fn add(&mut self, place: Place, state: M::State) -> Node {
        self.states.push(state);
        let node = Node(self.states.len() as u32);
        if place.number() >= PLACES {
            self.hashed.insert(state, node);
            return node;
        }
        let place = place.number() as usize;
        let page = place / PAGE;
        if self.pages.get(page).is_none_or(|first| *first == 0) {
            self.pages.resize(self.pages.len().max(page + 1), 0);
            self.pages[page] = self.slots.len() as u32;
            self.slots.resize(self.slots.len() + PAGE, Node::END);
        }
        self.slots[self.pages[page] as usize + place % PAGE] = node;
        node
    }

    pub(super) fn bytes(&self) -> usize {
        let table = self.hashed.capacity() * (size_of::<(M::State, Node)>() + 1) * 8 / 7;
        // A table that is nearly full is about to be held beside one of twice its size.
        let tables = if self.hashed.len() > self.hashed.capacity() / 100 * 99 { 3 } else { 1 };
        4 * (self.pages.len() + self.slots.len()) + size_of_val(&*self.states) + tables * table
    }
}
