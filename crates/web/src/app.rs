//! What every request shares, and the only ways in which it reaches the campaign or the solver.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Deref,
    sync::{Arc, Mutex},
};

pub(crate) use spellwright_campaign::locked;
use spellwright_campaign::{Campaign, Occasion, Result};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Deed, Id, Preview, Refusal, refuse};
use tokio::sync::{Mutex as Queue, Semaphore, watch};

use crate::{
    access::Visitor,
    keeper::Keeper,
    network::Network,
    problem::{Answer, Problem},
    rate::Rates,
    snapshot::{Publisher, Snapshot},
    table::Lines,
    turns::{Lane, Turns},
};

const READERS: usize = 4;

/// A seat's number.
type Seat = i64;

#[derive(Clone)]
pub(crate) struct App(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) network: Network,
    pub(crate) rates: Rates,
    /// Changes when someone loses their access, so that open streams check theirs.
    pub(crate) revoked: watch::Sender<()>,
    pub(crate) keeper: Keeper,
    /// The lab's and the API's questions, which never hold up the table's own.
    questions: Lane<Seat>,
    /// Spell books to print, and spell lists.
    pub(crate) books: Lane<Seat>,
    /// Odds and advice on the screens, for each sheet and for the party.
    pub(crate) forecasts: Lane<Option<Id>>,
    /// What a form would do, as someone fills it in.
    pub(crate) previews: Lane<Seat>,
    /// Downloads, and whatever else reads for long.
    long_readings: Turns<Seat>,
    /// Half of the cores, which leaves the rest for play.
    pub(crate) cores_for_downloads: Arc<Semaphore>,
    /// Those who have no seat yet share one place in the queue.
    taps: Turns<Option<Seat>>,
    /// A permit for each core, so that a change to every sheet does not start a thread for each.
    pub(crate) pens: Semaphore,
    pub(crate) lines: Lines,
    writer: Arc<Queue<Campaign>>,
    readers: Mutex<Vec<Campaign>>,
    free_readers: Arc<Semaphore>,
    pub(crate) publisher: Publisher,
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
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
    pub(crate) fn new(campaign: Campaign, network: Network) -> Result<App> {
        let Some(backups) = campaign.backups() else { refuse!("a campaign needs a file to be served") };
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        Ok(App(Arc::new(Shared {
            network,
            rates: Rates::default(),
            revoked: watch::Sender::new(()),
            keeper: Keeper::new(backups),
            questions: Lane::new(4, 2_000_000_000, 512 << 20),
            books: Lane::new(2, 2_000_000_000, 512 << 20),
            forecasts: Lane::new(4, 100_000_000, 32 << 20),
            previews: Lane::new(4, 100_000_000, 32 << 20),
            long_readings: Turns::new(32, 4),
            cores_for_downloads: Arc::new(Semaphore::new(cores.div_ceil(2))),
            taps: Turns::new(Semaphore::MAX_PERMITS, 1),
            pens: Semaphore::new(cores),
            lines: Lines::default(),
            readers: Mutex::new((0..READERS).map(|_| campaign.another()).collect::<Result<_>>()?),
            free_readers: Arc::new(Semaphore::new(READERS)),
            publisher: Publisher::new(campaign.another()?)?,
            writer: Arc::new(Queue::new(campaign)),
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

    /// A write that a player can ask for. However many one seat sends at once, the others' wait for only one.
    pub(crate) async fn tap<T: Send + 'static>(
        &self,
        seat: Option<Seat>,
        work: impl FnOnce(&mut Campaign) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let _turn = self.taps.take(seat).await;
        self.write(work).await
    }

    /// Draws the screens again, after a change that is not in the campaign.
    pub(crate) async fn redraw(&self) -> Answer<()> {
        let app = self.clone();
        aside(move || app.publisher.publish_anew()).await
    }

    /// A write that takes someone's access away. Their screens are closed before anything more is sent, and a backup
    /// keeps them out even if the file is lost.
    pub(crate) async fn revoke<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Campaign) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let app = self.clone();
        let outcome = self.write(move |campaign| work(campaign).inspect(|_| app.revoked.send_replace(()))).await?;
        self.back_up_unasked(Occasion::ShutOut).await;
        Ok(outcome)
    }

    /// What a deed would do on the table as this visitor sees it, or why it would be refused.
    pub(crate) async fn preview(&self, visitor: &Visitor, deed: Deed) -> Answer<Result<Preview, Refusal>> {
        let snapshot = self.snapshot(visitor.actor.role);
        visitor.must_play(&snapshot.view, deed.character)?;
        self.previews
            .run(visitor.actor.seat, move |budget| Answer::Ok(snapshot.view.scene.preview(&deed, budget)))
            .await
    }

    /// Reads a little of the campaign. Every request does, so nothing slow belongs here.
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

    /// A connection of its own, for work that would keep a shared one too long.
    pub(crate) async fn connection(&self) -> Answer<Campaign> {
        self.read(Campaign::another).await
    }

    /// Reads for as long as it takes, holding nobody else up. It is stopped if the asker goes away.
    pub(crate) async fn read_at_length<T: Send + 'static>(
        &self,
        seat: Seat,
        work: impl FnOnce(&Campaign) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let turn = self.long_readings.take(seat).await;
        let mut campaign = self.connection().await?;
        let read = move |budget: &Budget| {
            campaign.stop_with(budget);
            work(&campaign)
        };
        turn.spend(Budget::default(), read).await
    }

    /// Answers a question within a few seconds' budget. It is cancelled if the asker goes away.
    pub(crate) async fn odds<T: Send + 'static>(
        &self,
        seat: Seat,
        work: impl FnOnce(&Budget) -> spellwright_kit::Result<T> + Send + 'static,
    ) -> Answer<T> {
        let solve = |budget: &Budget| {
            // In threads that they shared, one sweep's rows would wait for all of another's.
            let threads = rayon::ThreadPoolBuilder::new().build().map_err(|_| Problem::bug())?;
            Answer::Ok(threads.install(|| work(budget))?)
        };
        self.questions.run(seat, solve).await
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;
    use rayon::prelude::*;
    use spellwright_campaign::Link;

    use super::*;

    fn app(folder: &tempfile::TempDir) -> App {
        let path = folder.path().join("campaign");
        let network = Network::new(0, &crate::Options::default());
        App::new(Campaign::create(&path, spellwright_systems::rules()).unwrap(), network).unwrap()
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_request_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let app = app(&folder);
        for _ in 0..=READERS {
            let failed = [
                app.write::<()>(|_| panic!("on purpose")).await,
                app.read(|_| panic!("on purpose")).await,
                app.odds(1, |_| panic!("on purpose")).await,
            ];
            assert_eq!(failed.map(|answer| answer.unwrap_err().status), [StatusCode::INTERNAL_SERVER_ERROR; 3]);
        }
        let token = app.write(|campaign| campaign.link(Link::Gm)).await.unwrap();
        assert!(app.read(move |campaign| campaign.is_link(Link::Gm, &token)).await.unwrap());
    }

    /// Runs until it is cancelled, and says when it has begun.
    fn endless(budget: &Budget, started: &tokio::sync::mpsc::UnboundedSender<()>) -> spellwright_kit::Result<()> {
        started.send(()).ok();
        loop {
            budget.allow(0, 0)?;
            std::thread::yield_now();
        }
    }

    #[tokio::test]
    async fn one_seats_endless_questions_stall_nobody_else_and_stop_when_it_leaves() {
        let folder = tempfile::tempdir().unwrap();
        let app = app(&folder);
        let (started, mut running) = tokio::sync::mpsc::unbounded_channel();
        let ask = |_| {
            let (app, started) = (app.clone(), started.clone());
            let sweep = move |budget: &Budget| (0..1000).into_par_iter().try_for_each(|_| endless(budget, &started));
            tokio::spawn(async move { app.odds(1, sweep).await })
        };
        let askers = [(); 8].map(ask);
        running.recv().await;
        app.write(|campaign| campaign.link(Link::Gm)).await.unwrap();
        app.forecasts.run(None, |_| Answer::Ok(())).await.unwrap();
        app.books.run(1, |_| Answer::Ok(())).await.unwrap();
        assert_eq!(app.odds(2, |_| Ok((1..=100).into_par_iter().sum::<u32>())).await.unwrap(), 5050);
        assert!(askers.iter().all(|asker| !asker.is_finished()));
        askers.iter().for_each(tokio::task::JoinHandle::abort);
        app.odds(1, |_| Ok(())).await.unwrap();
    }

    #[tokio::test]
    async fn one_seats_endless_readings_stall_nobody_else_and_stop_when_it_leaves() {
        let folder = tempfile::tempdir().unwrap();
        let app = app(&folder);
        let (started, mut running) = tokio::sync::mpsc::unbounded_channel();
        let read = |_| {
            let (app, started) = (app.clone(), started.clone());
            let for_ever = move |campaign: &Campaign| -> Result<()> {
                started.send(()).unwrap();
                loop {
                    campaign.export(Who::Gm, &mut std::io::sink())?;
                }
            };
            tokio::spawn(async move { app.read_at_length(1, for_ever).await })
        };
        let readers = [(); 20].map(read);
        running.recv().await;
        app.tap(Some(1), |campaign| campaign.link(Link::Gm)).await.unwrap();
        app.read(Campaign::contents).await.unwrap();
        app.read_at_length(2, Campaign::contents).await.unwrap();
        assert!(readers.iter().all(|reader| !reader.is_finished()));
        readers.iter().for_each(tokio::task::JoinHandle::abort);
        app.read_at_length(1, Campaign::contents).await.unwrap();
    }
}
