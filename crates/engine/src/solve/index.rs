//! Finds a state's id: by its place where it has one, otherwise by hashing.

use rustc_hash::FxHashMap;

use crate::{Machine, Place};

/// A state's id and whether it is still being solved, in one word. Zero is "not seen".
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

impl Slot {
    const OPEN: u32 = 1 << 31;

    #[inline]
    pub(super) fn id(self) -> Option<u32> {
        (self.0 & !Slot::OPEN).checked_sub(1)
    }

    #[inline]
    pub(super) fn is_open(self) -> bool {
        self.0 & Slot::OPEN != 0
    }
}

/// Where a state's slot is.
#[derive(Clone, Copy)]
pub(super) struct Handle(u32);

const PAGE: usize = 256;
/// Places past this are hashed, which bounds the table of pages.
const PLACES: u64 = 1 << 28;

/// Places are kept in pages made on first use, so a sparse numbering costs little.
pub(super) struct Index<M: Machine> {
    /// Where each page starts in `slots`. Unused pages share the empty one at 0.
    pages: Vec<u32>,
    slots: Vec<u32>,
    /// Where the slot of each state without a place is.
    hashed: FxHashMap<M::State, u32>,
}

impl<M: Machine> Default for Index<M> {
    fn default() -> Self {
        Index { pages: Vec::new(), slots: vec![0; PAGE], hashed: FxHashMap::default() }
    }
}

impl<M: Machine> Index<M> {
    #[inline(always)]
    pub(super) fn get(&self, place: Place, state: M::State) -> Slot {
        let place = place.number();
        if place >= PLACES {
            return self.get_hashed(state);
        }
        let page = self.pages.get(place as usize / PAGE).copied().unwrap_or(0);
        Slot(self.slots[page as usize + place as usize % PAGE])
    }

    #[inline(never)]
    fn get_hashed(&self, state: M::State) -> Slot {
        Slot(self.hashed.get(&state).map_or(0, |at| self.slots[*at as usize]))
    }

    /// Notes a new state as open, and gives the handle that finishes it.
    #[inline(always)]
    pub(super) fn open(&mut self, place: Place, state: M::State, id: u32) -> Handle {
        let place = place.number();
        let at = match self.pages.get(place as usize / PAGE) {
            Some(page @ 1..) if place < PLACES => *page as usize + place as usize % PAGE,
            _ => self.make_room(place, state),
        };
        self.slots[at] = (id + 1) | Slot::OPEN;
        Handle(at as u32)
    }

    #[inline(never)]
    fn make_room(&mut self, place: u64, state: M::State) -> usize {
        let first = self.slots.len();
        if place >= PLACES {
            self.hashed.insert(state, first as u32);
            self.slots.push(0);
            return first;
        }
        let page = place as usize / PAGE;
        self.pages.resize(self.pages.len().max(page + 1), 0);
        self.pages[page] = first as u32;
        self.slots.resize(first + PAGE, 0);
        first + place as usize % PAGE
    }

    #[inline]
    pub(super) fn finish(&mut self, Handle(at): Handle) {
        self.slots[at as usize] &= !Slot::OPEN;
    }

    pub(super) fn bytes(&self) -> usize {
        let table = self.hashed.capacity() * (size_of::<(M::State, u32)>() + 1) * 8 / 7;
        // A table that is nearly full is about to be held beside one of twice its size.
        let tables = if self.hashed.len() > self.hashed.capacity() / 100 * 99 { 3 } else { 1 };
        4 * (self.pages.len() + self.slots.len()) + tables * table
    }
}
