//! What every request shares, and the only ways in which it reaches the campaign or the solver.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Deref,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use axum::http::StatusCode;
use spellwright_campaign::{Campaign, Fault, Result};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Deed, Preview, Refusal};
use tokio::sync::{Mutex as Queue, Semaphore, watch};

use crate::{
    access::Visitor,
    network::Network,
    problem::{Answer, Problem},
    rate::Rates,
    snapshot::{Publisher, Snapshot},
};

const READERS: usize = 4;
pub(crate) const MOST_SCREENS: usize = 2_000;
/// How often the file is checked for changes made by other programs.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(crate) struct App(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) network: Network,
    pub(crate) rates: Rates,
    /// Browsers share cookies between ports, so each campaign has its own.
    pub(crate) cookie_name: String,
    /// Changes when someone loses their access, so that open streams check theirs.
    pub(crate) revoked: watch::Sender<()>,
    /// The lab's and the API's questions, which never hold up the table's own.
    questions: Lane,
    /// Odds and advice on the screens.
    pub(crate) forecasts: Lane,
    /// What a form would do, as someone fills it in.
    pub(crate) previews: Lane,
    /// A permit for each core, so that a change to every sheet does not start a thread for each.
    pub(crate) pens: Semaphore,
    /// A permit for each screen that may be connected.
    pub(crate) screens: Arc<Semaphore>,
    writer: Arc<Queue<Campaign>>,
    readers: Mutex<Vec<Campaign>>,
    free_readers: Arc<Semaphore>,
    publisher: Publisher,
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// Nothing that is kept behind these locks can be left half changed by a panic.
pub(crate) fn locked<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Runs work off the request threads. A panic in it fails this request alone.
pub(crate) async fn aside<T: Send + 'static, E: Into<Problem>>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Answer<T> {
    tokio::task::spawn_blocking(|| work().map_err(Into::into)).await.unwrap_or_else(|_| Err(Problem::bug()))
}

impl App {
    pub(crate) fn new<E: From<Fault>>(
        path: &Path,
        open: impl Fn() -> Result<Campaign, E>,
        network: Network,
    ) -> Result<App, E> {
        let writer = open()?;
        let file = path.canonicalize().unwrap_or_else(|_| path.into());
        Ok(App(Arc::new(Shared {
            network,
            rates: Rates::default(),
            cookie_name: format!("spellwright-{:016x}", fingerprint(file)),
            revoked: watch::Sender::new(()),
            questions: Lane::new(2, 2_000_000_000, 512 << 20),
            forecasts: Lane::new(2, 100_000_000, 32 << 20),
            previews: Lane::new(2, 100_000_000, 32 << 20),
            pens: Semaphore::new(std::thread::available_parallelism().map_or(2, usize::from)),
            screens: Arc::new(Semaphore::new(MOST_SCREENS)),
            writer: Arc::new(Queue::new(writer)),
            readers: Mutex::new((0..READERS).map(|_| open()).collect::<Result<_, E>>()?),
            free_readers: Arc::new(Semaphore::new(READERS)),
            publisher: Publisher::new(open()?)?,
        })))
    }

    /// The campaign as this viewer may see it now.
    pub(crate) fn snapshot(&self, viewer: Who) -> Arc<Snapshot> {
        self.publisher.channel(viewer).borrow().clone()
    }

    /// Wakes only for changes that this viewer can see.
    pub(crate) fn subscribe(&self, viewer: Who) -> watch::Receiver<Arc<Snapshot>> {
        self.publisher.channel(viewer).subscribe()
    }

    /// Changes the campaign, in turn with other writers, and then tells the screens.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Campaign) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (app, mut campaign) = (self.clone(), self.writer.clone().lock_owned().await);
        aside(move || {
            let outcome = work(&mut campaign);
            drop(campaign);
            // The change is saved whether or not this succeeds, and the watcher tries again.
            app.publisher.refresh().ok();
            outcome
        })
        .await
    }

    /// A write that takes someone's access away. Their screens are closed before anything more is sent.
    pub(crate) async fn revoke<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Campaign) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let app = self.clone();
        self.write(move |campaign| work(campaign).inspect(|_| app.revoked.send_replace(()))).await
    }

    /// What a deed would do on the table as this visitor sees it, or why it would be refused.
    pub(crate) async fn preview(&self, visitor: &Visitor, deed: Deed) -> Answer<Result<Preview, Refusal>> {
        let snapshot = self.snapshot(visitor.actor.role);
        visitor.must_play(&snapshot.view, deed.character)?;
        self.previews.run(move |budget| Answer::Ok(snapshot.view.scene.preview(&deed, budget))).await
    }

    /// Reads the campaign, without holding up its writers.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Campaign) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (app, turn) = (self.clone(), self.free_readers.clone().acquire_owned().await);
        aside(move || {
            let campaign = locked(&app.readers).pop().expect("there is a reader for each turn");
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&campaign)));
            locked(&app.readers).push(campaign);
            drop(turn);
            outcome.map_err(|_| Problem::bug())?.map_err(Problem::from)
        })
        .await
    }

    /// Answers a question within a few seconds' budget. It is cancelled if the asker goes away.
    pub(crate) async fn odds<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Budget) -> spellwright_kit::Result<T> + Send + 'static,
    ) -> Answer<T> {
        self.questions.run(work).await
    }

    /// Shows changes that other programs make, such as the terminal.
    pub(crate) async fn watch_the_file(self) {
        loop {
            tokio::time::sleep(GLANCE).await;
            let app = self.clone();
            if aside(move || app.publisher.refresh()).await.is_err() {
                tokio::time::sleep(GLANCE * 20).await;
            }
        }
    }
}

/// A few threads' worth of solving, each piece under its own budget.
pub(crate) struct Lane {
    turns: Arc<Semaphore>,
    steps: u64,
    bytes: u64,
}

struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    const LONGEST_WAIT: Duration = Duration::from_secs(20);
    const LONGEST_RUN: Duration = Duration::from_secs(8);

    fn new(threads: usize, steps: u64, bytes: u64) -> Lane {
        Lane { turns: Arc::new(Semaphore::new(threads)), steps, bytes }
    }

    pub(crate) async fn run<T: Send + 'static, E: Into<Problem>>(
        &self,
        work: impl FnOnce(&Budget) -> Result<T, E> + Send + 'static,
    ) -> Answer<T> {
        let busy = |_| Problem::new(StatusCode::TOO_MANY_REQUESTS, "many questions are waiting; ask again in a moment");
        let turn = tokio::time::timeout(Self::LONGEST_WAIT, self.turns.clone().acquire_owned()).await.map_err(busy)?;
        let budget = Budget::new(self.steps, self.bytes);
        let _cancel = CancelOnDrop(budget.clone());
        let answer = aside(move || {
            let _turn = turn;
            work(&budget)
        });
        tokio::time::timeout(Self::LONGEST_RUN, answer).await.unwrap_or_else(|_| {
            let seconds = Self::LONGEST_RUN.as_secs();
            let why = format!(
                "this question needs more than the server's limit of {seconds} seconds; try smaller numbers, averages alone or a simulation, or ask it with `spellwright odds`"
            );
            Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, why))
        })
    }
}

#[cfg(test)]
mod tests {
    use spellwright_campaign::Link;

    use super::*;

    fn app(folder: &tempfile::TempDir) -> App {
        let path = folder.path().join("campaign");
        let network = Network::new(0, &crate::Options::default());
        App::new(&path, || Campaign::create(&path, spellwright_systems::rules()), network).unwrap()
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_request_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let app = app(&folder);
        for _ in 0..=READERS {
            let failed = [
                app.write::<()>(|_| panic!("on purpose")).await,
                app.read(|_| panic!("on purpose")).await,
                app.odds(|_| panic!("on purpose")).await,
            ];
            assert_eq!(failed.map(|answer| answer.unwrap_err().status), [StatusCode::INTERNAL_SERVER_ERROR; 3]);
        }
        let token = app.write(|campaign| campaign.link(Link::Gm)).await.unwrap();
        assert!(app.read(move |campaign| campaign.is_link(Link::Gm, &token)).await.unwrap());
    }

    #[tokio::test]
    async fn endless_questions_stall_nothing_and_stop_when_their_askers_leave() {
        let folder = tempfile::tempdir().unwrap();
        let app = app(&folder);
        let (started, mut running) = tokio::sync::mpsc::unbounded_channel();
        let ask = |_| {
            let (app, started) = (app.clone(), started.clone());
            let endless = move |budget: &Budget| -> spellwright_kit::Result<()> {
                started.send(()).unwrap();
                loop {
                    budget.allow(0, 0)?;
                    std::thread::yield_now();
                }
            };
            tokio::spawn(async move { app.odds(endless).await })
        };
        let askers = [1, 2].map(ask);
        for _ in &askers {
            running.recv().await;
        }
        app.write(|campaign| campaign.link(Link::Gm)).await.unwrap();
        app.forecasts.run(|_| Answer::Ok(())).await.unwrap();
        assert!(askers.iter().all(|asker| !asker.is_finished()));
        askers.iter().for_each(tokio::task::JoinHandle::abort);
        app.odds(|_| Ok(())).await.unwrap();
    }
}
