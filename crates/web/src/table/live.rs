//! Each screen's stream of changes.
//!
//! A stream is pulled by its own connection and always skips to the latest snapshot, so a slow
//! screen queues nothing and holds nobody up.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Sse, sse::Event},
    routing::get,
};
use futures_util::{future::try_join_all, stream};
use tokio::{
    sync::{OwnedSemaphorePermit, watch},
    time::{Instant, sleep_until},
};

use super::{
    screen::Screen,
    section::{self, Section},
};
use crate::{
    access::Visitor,
    app::{App, MOST_SCREENS},
    problem::{Answer, Problem},
    snapshot::Snapshot,
};

/// How often a screen is told that the line is good. `live.js` gives up after two are missed.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub(super) fn routes() -> Router<App> {
    Router::new().route("/events", get(events))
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
    _place: OwnedSemaphorePermit,
}

async fn events(State(app): State<App>, visitor: Visitor, Query(screen): Query<Screen>) -> Answer<impl IntoResponse> {
    screen.check(&visitor.actor)?;
    let full =
        |_| Problem::new(StatusCode::TOO_MANY_REQUESTS, format!("the table is at its limit of {MOST_SCREENS} screens"));
    let watcher = Watcher {
        _place: app.screens.clone().try_acquire_owned().map_err(full)?,
        snapshots: app.subscribe(visitor.actor.role),
        revoked: app.revoked.subscribe(),
        shown: Vec::new(),
        due: Due::Quick,
        next_beat: Instant::now() + HEARTBEAT,
        app,
        visitor,
        screen,
    };
    let events =
        stream::unfold(watcher, async |mut watcher| Some((Ok::<_, Infallible>(watcher.next().await?), watcher)));
    // The header asks a reverse proxy not to hold events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events)))
}

impl Watcher {
    /// The next event, or `None` once this screen may no longer watch.
    async fn next(&mut self) -> Option<Event> {
        loop {
            let (app, actor) = (&self.app, &self.visitor.actor);
            let sections = if self.due == Due::Quick {
                let snapshot = self.snapshots.borrow_and_update().clone();
                self.due = Due::Settled;
                self.screen.quick(app, &snapshot, actor).await.ok()?
            } else {
                let latest = self.snapshots.clone();
                let settle = async {
                    let snapshot = latest.borrow().clone();
                    let panes = self.screen.panes(&snapshot, actor);
                    try_join_all(panes.iter().map(|pane| pane.settled(app, &snapshot))).await
                };
                tokio::select! {
                    biased;
                    _ = self.revoked.changed() => {
                        Visitor::holding(app, &self.visitor.token).await.ok()??;
                        continue;
                    }
                    () = sleep_until(self.next_beat) => {
                        // Another program may have taken the seat away.
                        Visitor::holding(app, &self.visitor.token).await.ok()??;
                        self.next_beat = Instant::now() + HEARTBEAT;
                        return Some(Event::default().event("beat").data("."));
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
                return Some(Event::default().data(patch));
            }
        }
    }
}
