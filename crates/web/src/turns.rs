//! Sharing what is scarce, so that nobody can take all of it.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use axum::http::StatusCode;
use spellwright_engine::Budget;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{
    app::{aside, locked},
    problem::{Answer, Problem},
};

/// So many at a time, and fewer for any one asker. Whoever wants more than their share waits behind themselves alone.
pub(crate) struct Turns<Asker> {
    all: Arc<Semaphore>,
    share: usize,
    shares: Mutex<HashMap<Asker, Weak<Semaphore>>>,
}

/// Dropping it ends the turn.
pub(crate) struct Turn {
    _own: OwnedSemaphorePermit,
    _common: OwnedSemaphorePermit,
}

impl<Asker: Hash + Eq> Turns<Asker> {
    pub(crate) fn new(all: usize, share: usize) -> Turns<Asker> {
        Turns { all: Arc::new(Semaphore::new(all)), share, shares: Mutex::default() }
    }

    fn share_of(&self, asker: Asker) -> Arc<Semaphore> {
        let mut shares = locked(&self.shares);
        shares.get(&asker).and_then(Weak::upgrade).unwrap_or_else(|| {
            let share = Arc::new(Semaphore::new(self.share));
            shares.retain(|_, share| share.strong_count() > 0);
            shares.insert(asker, Arc::downgrade(&share));
            share
        })
    }

    pub(crate) async fn take(&self, asker: Asker) -> Turn {
        let own = self.share_of(asker).acquire_owned().await.expect("it is never closed");
        Turn { _own: own, _common: self.all.clone().acquire_owned().await.expect("it is never closed") }
    }

    /// `None` in place of waiting.
    pub(crate) fn try_take(&self, asker: Asker) -> Option<Turn> {
        let own = self.share_of(asker).try_acquire_owned().ok()?;
        Some(Turn { _own: own, _common: self.all.clone().try_acquire_owned().ok()? })
    }
}

struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Turn {
    /// Runs work off the request threads, and cancels its budget if nobody waits for it any more.
    pub(crate) async fn spend<T: Send + 'static, E: Into<Problem>>(
        self,
        budget: Budget,
        work: impl FnOnce(&Budget) -> Result<T, E> + Send + 'static,
    ) -> Answer<T> {
        let _cancel = CancelOnDrop(budget.clone());
        aside(move || {
            let _turn = self;
            work(&budget)
        })
        .await
    }
}

const LONGEST_WAIT: Duration = Duration::from_secs(20);
const LONGEST_RUN: Duration = Duration::from_secs(8);

/// A few threads' worth of solving: one piece at a time for each asker, and each under its own budget.
pub(crate) struct Lane<Asker> {
    turns: Turns<Asker>,
    steps: u64,
    bytes: u64,
}

impl<Asker: Hash + Eq> Lane<Asker> {
    pub(crate) fn new(threads: usize, steps: u64, bytes: u64) -> Lane<Asker> {
        Lane { turns: Turns::new(threads, 1), steps, bytes }
    }

    pub(crate) async fn run<T: Send + 'static, E: Into<Problem>>(
        &self,
        asker: Asker,
        work: impl FnOnce(&Budget) -> Result<T, E> + Send + 'static,
    ) -> Answer<T> {
        let busy = |_| Problem::new(StatusCode::TOO_MANY_REQUESTS, "many questions are waiting; ask again in a moment");
        let turn = tokio::time::timeout(LONGEST_WAIT, self.turns.take(asker)).await.map_err(busy)?;
        let answer = turn.spend(Budget::new(self.steps, self.bytes), work);
        tokio::time::timeout(LONGEST_RUN, answer).await.unwrap_or_else(|_| {
            let seconds = LONGEST_RUN.as_secs();
            let why = format!(
                "this question needs more than the server's limit of {seconds} seconds; try smaller numbers, averages alone or a simulation, or ask it with `spellwright odds`"
            );
            Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, why))
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn whoever_asks_for_more_than_their_share_waits_behind_themselves_alone() {
        let turns = Turns::new(2, 1);
        let first = turns.take("Ann").await;
        let mut second = Box::pin(turns.take("Ann"));
        assert!((&mut second).now_or_never().is_none());
        let _other = turns.try_take("Bo").unwrap();
        assert!(turns.try_take("Cy").is_none());
        drop(first);
        second.await;
    }
}
