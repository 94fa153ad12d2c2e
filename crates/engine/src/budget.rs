//! Limits on one question's work and memory, its progress, and cancelling it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

/// Why a question went unanswered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("this question needs more than the limit of {} MiB of working memory", .0 >> 20)]
    Memory(u64),
    #[error("this question needs more than the limit of {0} steps of work")]
    Work(u64),
    #[error("the question was cancelled")]
    Cancelled,
    #[error("a simulated cast was still going after {0} steps")]
    Endless(u64),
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
    /// Any amount of work, in 2 GiB.
    fn default() -> Budget {
        Budget::new(u64::MAX, 2 << 30)
    }
}

impl Budget {
    /// A step is one result or option followed, and takes some nanoseconds.
    pub fn new(steps: u64, bytes: u64) -> Budget {
        Budget { steps, bytes, shared: Arc::default() }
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

/// Counts steps locally, and settles with the shared budget only now and then.
pub(crate) struct Meter<'a> {
    pub(crate) budget: &'a Budget,
    unsettled: u64,
}

impl Meter<'_> {
    const BATCH: u64 = 1 << 14;

    pub(crate) fn new(budget: &Budget) -> Meter<'_> {
        Meter { budget, unsettled: 0 }
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize, bytes_held: usize) -> Result<(), Stop> {
        if self.is_due(steps) { self.check(bytes_held) } else { Ok(()) }
    }

    /// The first half of `spend`, for where working out the bytes would slow every step.
    #[inline]
    pub(crate) fn is_due(&mut self, steps: usize) -> bool {
        self.unsettled += steps as u64;
        self.unsettled >= Self::BATCH
    }

    #[cold]
    pub(crate) fn check(&mut self, bytes_held: usize) -> Result<(), Stop> {
        self.settle();
        self.budget.allow(0, bytes_held as u64)
    }

    fn settle(&mut self) {
        self.budget.shared.spent.fetch_add(std::mem::take(&mut self.unsettled), Relaxed);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.settle();
    }
}
