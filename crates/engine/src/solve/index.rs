//! Finds a state's id: by its place where it has one, otherwise by hashing.

use rustc_hash::FxHashMap;

use crate::Machine;

/// A state's id and whether it is still being solved, in one word. Zero is "not seen".
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

impl Slot {
    const OPEN: u32 = 1 << 31;

    pub(super) fn open(id: u32) -> Slot {
        Slot((id + 1) | Slot::OPEN)
    }

    pub(super) fn finished(id: u32) -> Slot {
        Slot(id + 1)
    }

    #[inline]
    pub(super) fn id(self) -> Option<u32> {
        (self.0 & !Slot::OPEN).checked_sub(1)
    }

    #[inline]
    pub(super) fn is_open(self) -> bool {
        self.0 & Slot::OPEN != 0
    }
}

const PAGE: usize = 256;
/// Places past this are hashed, which bounds the table of pages.
const PLACES: u64 = 1 << 28;

/// Places are kept in pages made on first use, so a sparse numbering costs little.
pub(super) struct Index<M: Machine> {
    /// Where each page starts in `slots`. Unused pages share the empty one at 0.
    pages: Vec<u32>,
    slots: Vec<u32>,
    hashed: FxHashMap<M::State, Slot>,
}

impl<M: Machine> Default for Index<M> {
    fn default() -> Self {
        Index { pages: Vec::new(), slots: vec![0; PAGE], hashed: FxHashMap::default() }
    }
}

impl<M: Machine> Index<M> {
    #[inline(always)]
    pub(super) fn get(&self, machine: &M, state: M::State) -> Slot {
        let place = machine.place(state).number();
        if place >= PLACES {
            return self.get_hashed(state);
        }
        let page = self.pages.get(place as usize / PAGE).copied().unwrap_or(0);
        Slot(self.slots[page as usize + place as usize % PAGE])
    }

    #[inline(never)]
    fn get_hashed(&self, state: M::State) -> Slot {
        self.hashed.get(&state).copied().unwrap_or(Slot(0))
    }

    #[inline]
    pub(super) fn set(&mut self, machine: &M, state: M::State, slot: Slot) {
        let place = machine.place(state).number();
        if place >= PLACES {
            self.hashed.insert(state, slot);
            return;
        }
        let page = place as usize / PAGE;
        if self.pages.len() <= page {
            self.pages.resize(page + 1, 0);
        }
        if self.pages[page] == 0 {
            self.pages[page] = self.slots.len() as u32;
            self.slots.resize(self.slots.len() + PAGE, 0);
        }
        self.slots[self.pages[page] as usize + place as usize % PAGE] = slot.0;
    }

    pub(super) fn bytes(&self) -> usize {
        4 * (self.pages.len() + self.slots.len()) + self.hashed.capacity() * size_of::<(M::State, Slot)>()
    }
}
