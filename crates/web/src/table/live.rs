//! Keeping each screen current: by a stream of changes or, where a stream will not do, by its asking for each.
//!
//! A proxy may hold a stream back, and a browser has only six connections for all its windows. Either way a screen is
//! pulled by its own connection and skips to the latest snapshot, so a slow one queues nothing and holds nobody up.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Response, Sse, sse::Event},
    routing::get,
};
use futures_util::{future::try_join_all, stream};
use serde::{Deserialize, Serialize};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until, timeout},
};

use super::{
    screen::Screen,
    section::{self, Section},
};
use crate::{
    access::Visitor,
    app::{App, fingerprint},
    problem::Answer,
    snapshot::Snapshot,
    turns::{Turn, Turns},
};

/// How often a screen is told that the line is good. `live.js` gives up after two are missed.
const HEARTBEAT: Duration = Duration::from_secs(10);
const MOST_LINES: usize = 2_000;
/// Half of a browser's connections, which leaves the rest for taps and pages.
const LINES_OF_A_BROWSER: usize = 3;
/// How long odds are worked on for a screen that could not wait for them.
const AFTERWARDS: Duration = Duration::from_secs(10);

pub(super) fn routes() -> Router<App> {
    Router::new().route("/events", get(events)).route("/changes", get(changes))
}

/// The requests that are held open for screens, by seat and browser.
pub(crate) struct Lines(Turns<(i64, u64)>);

impl Default for Lines {
    fn default() -> Lines {
        Lines(Turns::new(MOST_LINES, LINES_OF_A_BROWSER))
    }
}

impl Lines {
    fn take(&self, visitor: &Visitor, asking: &Asking) -> Option<Turn> {
        self.0.try_take((visitor.actor.seat, asking.browser.unwrap_or_else(rand::random)))
    }
}

#[derive(Deserialize)]
struct Asking {
    /// A number that a browser's windows share.
    browser: Option<u64>,
    /// The version of the screen that is on show.
    shown: Option<String>,
}

async fn events(
    State(app): State<App>,
    visitor: Visitor,
    Query(screen): Query<Screen>,
    Query(asking): Query<Asking>,
) -> Answer<Response> {
    let Some(line) = app.lines.take(&visitor, &asking) else { return Ok(StatusCode::NO_CONTENT.into_response()) };
    // A beat follows the first patch at once. It is too small to fill a buffer, so its coming shows that there is none.
    let watcher = Watcher::new(app, visitor, screen, Duration::ZERO)?;
    let events = stream::unfold((watcher, line), async |(mut watcher, line)| {
        let event = match watcher.next().await.ok()? {
            Update::Patch(patch) => Event::default().data(patch),
            Update::Beat => Event::default().event("beat").data("."),
        };
        Some((Ok::<_, Infallible>(event), (watcher, line)))
    });
    // The header asks a reverse proxy not to hold events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events)).into_response())
}

#[derive(Serialize)]
struct Changes {
    version: String,
    /// The whole screen, unless that version is on show.
    screen: Option<String>,
    /// False if there was no line to wait on, so that the screen must pause before it asks again.
    waited: bool,
}

/// Answers when the screen differs from the one on show, or at the next beat.
async fn changes(
    State(app): State<App>,
    visitor: Visitor,
    Query(screen): Query<Screen>,
    Query(asking): Query<Asking>,
) -> Answer<Json<Changes>> {
    let line = app.lines.take(&visitor, &asking);
    let mut watcher = Watcher::new(app, visitor, screen, HEARTBEAT)?;
    loop {
        let is_time = matches!(watcher.next().await?, Update::Beat);
        let whole = section::whole(&watcher.shown).into_string();
        let version = format!("{:x}", fingerprint(&whole));
        let screen = (asking.shown.as_ref() != Some(&version)).then_some(whole);
        if line.is_none() {
            tokio::spawn(async move { timeout(AFTERWARDS, watcher.next()).await.is_ok() });
            return Ok(Json(Changes { version, screen, waited: false }));
        }
        if screen.is_some() || is_time {
            return Ok(Json(Changes { version, screen, waited: true }));
        }
    }
}

enum Update {
    Patch(String),
    Beat,
}

#[derive(PartialEq)]
enum Due {
    Quick,
    Settled,
    Nothing,
}

struct Watcher {
    app: App,
    visitor: Visitor,
    screen: Screen,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    revoked: watch::Receiver<()>,
    shown: Vec<Arc<Section>>,
    due: Due,
    next_beat: Instant,
}

impl Watcher {
    fn new(app: App, visitor: Visitor, screen: Screen, first_beat: Duration) -> Answer<Watcher> {
        screen.check(&visitor.actor)?;
        Ok(Watcher {
            snapshots: app.subscribe(visitor.actor.role),
            revoked: app.revoked.subscribe(),
            shown: Vec::new(),
            due: Due::Quick,
            next_beat: Instant::now() + first_beat,
            app,
            visitor,
            screen,
        })
    }

    /// Fails once this screen may no longer watch.
    async fn next(&mut self) -> Answer<Update> {
        loop {
            let (app, visitor) = (&self.app, &self.visitor);
            let sections = if self.due == Due::Quick {
                let snapshot = self.snapshots.borrow_and_update().clone();
                self.due = Due::Settled;
                self.screen.quick(app, &snapshot, visitor).await?
            } else {
                let latest = self.snapshots.clone();
                let settle = async {
                    let snapshot = latest.borrow().clone();
                    let panes = self.screen.panes(&snapshot, visitor);
                    try_join_all(panes.iter().map(|pane| pane.settled(app, &snapshot))).await
                };
                tokio::select! {
                    biased;
                    _ = self.revoked.changed() => {
                        self.visitor.must_still_be_welcome(app).await?;
                        continue;
                    }
                    () = sleep_until(self.next_beat) => {
                        // Another program may have taken the seat away.
                        self.visitor.must_still_be_welcome(app).await?;
                        self.next_beat = Instant::now() + HEARTBEAT;
                        return Ok(Update::Beat);
                    }
                    _ = self.snapshots.changed() => {
                        self.due = Due::Quick;
                        continue;
                    }
                    settled = settle, if self.due == Due::Settled => {
                        self.due = Due::Nothing;
                        let Ok(sections) = settled else { continue };
                        sections
                    }
                }
            };
            let patch = section::patch(&sections, &self.shown);
            self.shown = sections;
            if let Some(patch) = patch {
                return Ok(Update::Patch(patch));
            }
        }
    }
}
