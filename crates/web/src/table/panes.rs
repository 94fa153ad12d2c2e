//! The parts of a screen, each drawn once for all who are looking at it.
//!
//! A change reaches a screen in two steps. The quick drawing spends next to nothing on odds, and
//! reuses whatever belongs to characters whom the change left alone. The settled drawing follows in
//! the background, with full odds and nothing reused, and is sent only if it differs.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
    time::Duration,
};

use spellwright_campaign::{Actor, Entry, Page};
use spellwright_engine::{Budget, Who};
use spellwright_kit::Id;
use tokio::sync::OnceCell;

use super::{
    befallen, casters, controls, invitation, log, party, phones, players, secret,
    section::{Piece, Section},
    sheet,
};
use crate::{
    app::{App, aside, locked},
    network::Reach,
    problem::Answer,
    snapshot::Snapshot,
};

/// A millisecond or two, for all of one pane's odds.
const QUICK_STEPS: u64 = 200_000;
const QUICK_BYTES: u64 = 4 << 20;
/// What was reused is seldom wrong, so checking it waits for a lull.
const LULL: Duration = Duration::from_millis(300);
/// Far more than a table's screens can be showing.
const MOST_PANES: usize = 4096;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Pane {
    Party,
    Casters,
    Invitation,
    Players,
    /// The code for a seat's new phone.
    Move(i64),
    /// It shows the token that its viewer came with, and so never a newer one.
    GmLink(String),
    Secret,
    Log,
    /// `acting` is for its player or the GM; `goal` is what advice aims for.
    Sheet {
        id: Id,
        acting: bool,
        goal: Option<String>,
    },
    /// The last thing that a seat did, or for the GM the last thing done for a character.
    Undo {
        seat: i64,
        character: Option<Id>,
    },
}

#[derive(Default)]
struct Slot {
    quick: OnceCell<Arc<Section>>,
    settled: OnceCell<Arc<Section>>,
    reused: bool,
    /// Reused, though something that every sheet shows has changed, such as the Destiny pool.
    outdated: bool,
}

impl Slot {
    fn best(&self) -> Option<Arc<Section>> {
        self.settled.get().or(self.quick.get()).cloned()
    }
}

/// What has been drawn from one snapshot.
#[derive(Default)]
pub(crate) struct Drawn {
    slots: Mutex<HashMap<Pane, Arc<Slot>>>,
    /// Each character's card in the party.
    pub(super) cards: Mutex<HashMap<Id, Piece>>,
}

impl Drawn {
    /// Starts a new snapshot off with what the change has left alone.
    pub(crate) fn inherit(new: &Snapshot, old: &Snapshot) {
        let Some(news) = new.news_since(old) else { return };
        let everyone = new.view.scene.table.characters.keys().copied();
        let mut alone: HashSet<Id> = everyone.filter(|id| new.left_alone(*id, old, news)).collect();
        // A helper's sheet shows someone else's cast.
        for (helper, _) in new.view.scene.helping().chain(old.view.scene.helping()) {
            alone.remove(&helper);
        }
        let owners = new.view.owners.iter().filter(|(id, _)| !alone.contains(id)).map(|(_, seat)| *seat);
        let did_something = |seat: &&Actor| {
            news.iter().any(|entry| entry.by == seat.name || (entry.is_undo && entry.character.is_none()))
        };
        let busy: HashSet<i64> =
            new.view.seats.iter().filter(did_something).map(|seat| seat.seat).chain(owners).collect();

        let still_good = |pane: &Pane| match pane {
            Pane::Sheet { id, .. } => alone.contains(id),
            Pane::Undo { seat, .. } => new.viewer() == Who::Player && !busy.contains(seat),
            _ => false,
        };
        let shares_anew = new.view.scene.table.shared != old.view.scene.table.shared;
        let reuse = |(pane, slot): (&Pane, &Arc<Slot>)| {
            let quick = slot.best().filter(|_| still_good(pane))?.into();
            let outdated = shares_anew || (slot.outdated && !slot.settled.initialized());
            Some((pane.clone(), Arc::new(Slot { quick, settled: OnceCell::new(), reused: true, outdated })))
        };
        *locked(&new.drawn.slots) = locked(&old.drawn.slots).iter().filter_map(reuse).collect();
        let mut cards = locked(&old.drawn.cards).clone();
        cards.retain(|id, _| alone.contains(id) && !new.view.scene.table.casts.contains_key(id));
        *locked(&new.drawn.cards) = cards;
    }

    fn slot(&self, pane: &Pane) -> Arc<Slot> {
        let mut slots = locked(&self.slots);
        if slots.len() >= MOST_PANES {
            slots.clear();
        }
        slots.entry(pane.clone()).or_default().clone()
    }
}

impl Pane {
    pub(super) async fn quick(&self, app: &App, snapshot: &Arc<Snapshot>) -> Answer<Arc<Section>> {
        let slot = snapshot.drawn.slot(self);
        if let Some(section) = slot.best() {
            return Ok(section);
        }
        let draw = async || {
            let (entries, pane, snapshot) = (self.entries(app, snapshot).await?, self.clone(), snapshot.clone());
            let reach = app.network.reach();
            let _turn = app.pens.acquire().await;
            aside(move || pane.draw(&snapshot, &entries, &reach, &Budget::new(QUICK_STEPS, QUICK_BYTES))).await
        };
        slot.quick.get_or_try_init(draw).await.cloned()
    }

    /// For a whole page, which without scripts is never corrected.
    pub(super) async fn current(&self, app: &App, snapshot: &Arc<Snapshot>) -> Answer<Arc<Section>> {
        if snapshot.drawn.slot(self).outdated {
            self.settled(app, snapshot).await
        } else {
            self.quick(app, snapshot).await
        }
    }

    pub(super) async fn settled(&self, app: &App, snapshot: &Arc<Snapshot>) -> Answer<Arc<Section>> {
        let slot = snapshot.drawn.slot(self);
        let can_wait = match self {
            // An open cast may show other characters, such as a ritual's helpers.
            Pane::Sheet { id, .. } => {
                slot.reused && !slot.outdated && !snapshot.view.scene.table.casts.contains_key(id)
            }
            Pane::Party => true,
            _ => return self.quick(app, snapshot).await,
        };
        let character = if let Pane::Sheet { id, .. } = self { Some(*id) } else { None };
        let draw = async || {
            if can_wait {
                tokio::time::sleep(LULL).await;
            }
            let (entries, pane, snapshot) = (self.entries(app, snapshot).await?, self.clone(), snapshot.clone());
            let reach = app.network.reach();
            let afresh = move |budget: &Budget| {
                if pane == Pane::Party {
                    party::redraw_cards(&snapshot, budget)?;
                }
                pane.draw(&snapshot, &entries, &reach, budget)
            };
            app.forecasts.run(character, afresh).await
        };
        slot.settled.get_or_try_init(draw).await.cloned()
    }

    /// The entries that it shows, beyond the snapshot's own.
    async fn entries(&self, app: &App, snapshot: &Snapshot) -> Answer<Vec<Entry>> {
        let role = snapshot.viewer();
        match *self {
            Pane::Sheet { id, .. } => {
                // The file may be ahead of the snapshot, and a result must not arrive before its sheet.
                let before = Some(snapshot.log.last().map_or(0, |entry| entry.id) + 1);
                let page = Page { before, character: Some(id), limit: sheet::LATEST, ..Page::default() };
                let mut entries = app.read(move |campaign| campaign.log(role, page)).await?;
                let last_own = entries.last().map(|entry| entry.id);
                entries.extend(befallen::latest(app, snapshot, id, page, last_own).await?);
                Ok(entries)
            }
            Pane::Undo { seat, character } => {
                let actor = Actor { seat, role, name: String::new() };
                app.read(move |campaign| Ok(campaign.next_undo(&actor, character)?.into_iter().collect())).await
            }
            _ => Ok(Vec::new()),
        }
    }

    fn draw(
        &self,
        snapshot: &Snapshot,
        entries: &[Entry],
        reach: &Reach,
        budget: &Budget,
    ) -> spellwright_kit::Result<Arc<Section>> {
        let view = &snapshot.view;
        Ok(Arc::new(match self {
            Pane::Party => party::pane(snapshot, reach, budget)?,
            Pane::Casters => casters::pane(view),
            Pane::Players => players::pane(view),
            Pane::Invitation => invitation::pane(view, reach),
            Pane::Move(seat) => phones::pane(view, reach, *seat),
            Pane::GmLink(token) => invitation::gm_link_pane(reach, token),
            Pane::Secret => secret::pane(view),
            Pane::Log => log::pane(snapshot),
            Pane::Sheet { id, acting, goal } => sheet::pane(view, *id, *acting, goal.as_deref(), entries, budget)?,
            Pane::Undo { .. } => controls::undo(view, entries.first()),
        }))
    }
}
