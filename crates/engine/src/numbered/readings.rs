//! The odds of each distinct roll, worked out once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{Budget, Machine, Stop};

type Chances<M> = Rc<[(<M as Machine>::Reading, f64)]>;

pub(super) struct Readings<M: Machine> {
    known: FxHashMap<M::Roll, Chances<M>>,
    count: usize,
}

impl<M: Machine> Default for Readings<M> {
    fn default() -> Self {
        Readings { known: FxHashMap::default(), count: 0 }
    }
}

impl<M: Machine> Readings<M> {
    /// Each reading of the roll with its chance, equal readings merged.
    #[inline]
    pub(super) fn of(&mut self, machine: &M, roll: M::Roll, budget: &Budget) -> Result<Chances<M>, Stop> {
        match self.known.get(&roll) {
            Some(known) => Ok(known.clone()),
            None => self.work_out(machine, roll, budget),
        }
    }

    fn work_out(&mut self, machine: &M, roll: M::Roll, budget: &Budget) -> Result<Chances<M>, Stop> {
        let pool = machine.pool(roll);
        let cells = pool.cells() as u64;
        budget.allow(cells.saturating_mul(u64::from(pool.size())) / 4, cells.saturating_mul(16))?;
        let (mut merged, mut at) = (Vec::new(), FxHashMap::default());
        for (tally, chance) in pool.outcomes() {
            let reading = machine.read(roll, tally);
            let at = *at.entry(reading).or_insert_with(|| {
                merged.push((reading, 0.0));
                merged.len() - 1
            });
            merged[at].1 += chance;
        }
        self.count += merged.len();
        Ok(self.known.entry(roll).or_insert(merged.into()).clone())
    }

    pub(super) fn bytes(&self) -> usize {
        self.count * size_of::<(M::Reading, f64)>()
    }
}
