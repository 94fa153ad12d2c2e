//! Limits on one question's work and memory, its progress, and cancelling it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::Node;

/// The most steps for one pass over one machine, whatever the budget: about a minute's work.
const LONGEST_PASS: u64 = 5_000_000_000;

/// Why a question went unanswered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("this question needs more than the limit of {} MiB of working memory", .0 >> 20)]
    Memory(u64),
    #[error("this question needs more than the limit of {0} steps of work")]
    Work(u64),
    #[error("the question was cancelled")]
    Cancelled,
    #[error("a simulated cast was still going after {0} steps")]
    Endless(u64),
    /// With a state that it had got to.
    #[error("this cast keeps growing, and no end to it is in sight")]
    Growing(Node),
    /// The rules cannot be carried out. The text says where and why.
    #[error("{0}")]
    Fault(Box<str>),
    /// A fault that does no harm in a state that is too unlikely to follow.
    #[error("{0}")]
    Overflow(Box<str>),
}

/// Clones share one count of steps and one cancel switch, so a sweep has a single budget.
#[derive(Clone, Debug)]
pub struct Budget {
    steps: u64,
    bytes: u64,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    spent: AtomicU64,
    cancelled: AtomicBool,
}

impl Default for Budget {
    /// Any number of questions, each in 2 GiB.
    fn default() -> Budget {
        Budget::new(u64::MAX, 2 << 30)
    }
}

impl Budget {
    /// A step is one result or option followed, and takes some nanoseconds.
    pub fn new(steps: u64, bytes: u64) -> Budget {
        Budget { steps, bytes, shared: Arc::default() }
    }

    /// The same budget for one of several questions that are solved side by side, with its part of the memory.
    pub fn among(&self, questions: usize) -> Budget {
        Budget { bytes: self.bytes / questions as u64, ..self.clone() }
    }

    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Steps taken so far, to show progress.
    pub fn spent(&self) -> u64 {
        self.shared.spent.load(Relaxed)
    }

    /// Refuses work that is known beforehand not to fit.
    pub fn allow(&self, steps: u64, bytes: u64) -> Result<(), Stop> {
        if self.shared.cancelled.load(Relaxed) {
            Err(Stop::Cancelled)
        } else if bytes > self.bytes {
            Err(Stop::Memory(self.bytes))
        } else if self.spent().saturating_add(steps) > self.steps {
            Err(Stop::Work(self.steps))
        } else {
            Ok(())
        }
    }
}

/// Counts the steps of one pass, and settles with the shared budget only now and then.
pub struct Meter {
    budget: Budget,
    unsettled: u64,
    pass: u64,
    longest: u64,
    /// Bytes that are held elsewhere for the same question.
    reserved: usize,
}

impl Meter {
    const BATCH: u64 = 1 << 14;

    pub fn new(budget: &Budget) -> Meter {
        Meter::up_to(LONGEST_PASS, budget)
    }

    pub fn up_to(longest: u64, budget: &Budget) -> Meter {
        Meter { budget: budget.clone(), unsettled: 0, pass: 0, longest, reserved: 0 }
    }

    /// For a pass that a costlier one must follow. What is too much for that is then refused before either is done.
    pub(crate) fn leading(budget: &Budget) -> Meter {
        Meter::up_to(LONGEST_PASS / 4, budget)
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.reserved += bytes;
    }

    #[inline]
    pub fn spend(&mut self, steps: usize, bytes_held: usize) -> Result<(), Stop> {
        if self.is_due(steps) { self.check(bytes_held) } else { Ok(()) }
    }

    /// The first half of `spend`, for where working out the bytes would slow every step.
    #[inline]
    pub fn is_due(&mut self, steps: usize) -> bool {
        self.unsettled += steps as u64;
        self.unsettled >= Self::BATCH
    }

    #[cold]
    pub fn check(&mut self, bytes_held: usize) -> Result<(), Stop> {
        self.settle();
        if self.pass > self.longest {
            return Err(Stop::Work(self.longest));
        }
        self.budget.allow(0, (self.reserved + bytes_held) as u64)
    }

    /// Gives up on a pass that has done this share of its work, if at its pace so far it would be too long.
    #[inline]
    pub(crate) fn pace(&self, share: impl FnOnce() -> f64) -> Result<(), Stop> {
        let is_fair_sample = self.pass > self.longest / 25;
        if is_fair_sample && self.pass as f64 > self.longest as f64 * share().min(1.0) {
            return Err(Stop::Work(self.longest));
        }
        Ok(())
    }

    fn settle(&mut self) {
        self.pass += self.unsettled;
        self.budget.shared.spent.fetch_add(std::mem::take(&mut self.unsettled), Relaxed);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.settle();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_that_cannot_end_in_time_is_given_up_early() {
        let budget = Budget::default();
        let mut meter = Meter::new(&budget);
        meter.spend(LONGEST_PASS as usize / 100, 0).unwrap();
        assert_eq!(meter.pace(|| 0.0), Ok(()));
        meter.spend(LONGEST_PASS as usize / 100 * 9, 0).unwrap();
        assert_eq!((meter.pace(|| 0.11), meter.pace(|| 0.09)), (Ok(()), Err(Stop::Work(LONGEST_PASS))));
    }

    #[test]
    fn a_pass_that_leads_a_costlier_one_is_given_up_sooner() {
        let mut meter = Meter::leading(&Budget::default());
        meter.spend(LONGEST_PASS as usize / 50, 0).unwrap();
        assert_eq!(meter.pace(|| 0.1), Ok(()));
        assert_eq!(meter.pace(|| 0.05), Err(Stop::Work(LONGEST_PASS / 4)));
    }

    #[test]
    fn questions_side_by_side_share_the_memory() {
        let part = Budget::new(10, 400).among(4);
        assert_eq!((part.allow(10, 100), part.allow(10, 101)), (Ok(()), Err(Stop::Memory(100))));
    }
}
