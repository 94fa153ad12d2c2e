//! The screens, and which panes each is made of.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Query, State},
    routing::{MethodRouter, get},
};
use futures_util::future::try_join_all;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use spellwright_campaign::{Actor, Link};
use spellwright_engine::Who;
use spellwright_kit::{Id, words};

use super::{
    controls,
    panes::Pane,
    section::{self, Section},
};
use crate::{access::Visitor, app::App, problem::Answer, shell::Tab, snapshot::Snapshot};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    /// The GM's screen; a player's caster, or the choice of one.
    #[default]
    Home,
    Table,
    Casters,
    Sheet,
    Log,
    Players,
    Move,
    GmLink,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Screen {
    place: Place,
    character: Option<Id>,
    seat: Option<i64>,
    goal: Option<String>,
}

pub(super) fn routes() -> Router<App> {
    let at = |place: Place| -> MethodRouter<App> {
        get(async move |app: State<App>, visitor: Visitor, Query(screen): Query<Screen>| {
            Screen { place, ..screen }.page(&app, &visitor).await
        })
    };
    let sheet = async |app: State<App>, visitor: Visitor, Path(id): Path<Id>, Query(screen): Query<Screen>| {
        Screen { place: Place::Sheet, character: Some(id), ..screen }.page(&app, &visitor).await
    };
    let moving = async |app: State<App>, visitor: Visitor, Path(seat): Path<i64>| {
        Screen { place: Place::Move, seat: Some(seat), ..Screen::default() }.page(&app, &visitor).await
    };
    Router::new()
        .route("/", at(Place::Home))
        .route("/table", at(Place::Table))
        .route("/casters", at(Place::Casters))
        .route("/log", at(Place::Log))
        .route("/players", at(Place::Players))
        .route("/players/{seat}/link", get(moving))
        .route("/gm-link", at(Place::GmLink))
        .route("/sheet/{id}", get(sheet))
}

impl Screen {
    pub(super) fn check(&self, actor: &Actor) -> Answer<()> {
        if matches!(self.place, Place::Players | Place::Move | Place::GmLink) {
            actor.must_be_gm("see the links and seats")?;
        }
        Ok(())
    }

    /// Worked out afresh for each change, so that a player sees a caster as soon as it is theirs.
    fn main(&self, snapshot: &Snapshot, Visitor { actor, token }: &Visitor) -> Option<Pane> {
        let view = &snapshot.view;
        let goal = self.goal.as_deref().map(words::excerpt);
        let sheet = |id| Pane::Sheet { id, acting: view.may_act_for(actor, id), goal };
        let mut present = view.scene.table.present().map(|(id, _)| id);
        Some(match self.place {
            Place::Home if actor.role == Who::Gm => Pane::Party,
            Place::Home => present.find(|id| view.may_act_for(actor, *id)).map_or(Pane::Casters, sheet),
            Place::Sheet => sheet(self.character?),
            Place::Table => Pane::Party,
            Place::Casters => Pane::Casters,
            Place::Players => Pane::Players,
            Place::Move => Pane::Move(self.seat?),
            Place::GmLink => Pane::GmLink(token.clone()),
            Place::Log => return None,
        })
    }

    pub(super) fn panes(&self, snapshot: &Snapshot, visitor: &Visitor) -> Vec<Pane> {
        let undo = Pane::Undo { seat: visitor.actor.seat, character: self.character.filter(|_| visitor.is_gm()) };
        let secret = visitor.is_gm().then_some(Pane::Secret);
        match self.main(snapshot, visitor) {
            Some(Pane::Players) => vec![Pane::Invitation, Pane::Players],
            Some(link @ (Pane::Move(_) | Pane::GmLink(_))) => vec![link],
            main => [undo].into_iter().chain(main).chain([Pane::Log]).chain(secret).collect(),
        }
    }

    pub(super) async fn quick(
        &self,
        app: &App,
        snapshot: &Arc<Snapshot>,
        visitor: &Visitor,
    ) -> Answer<Vec<Arc<Section>>> {
        let panes = self.panes(snapshot, visitor);
        try_join_all(panes.iter().map(|pane| pane.quick(app, snapshot))).await
    }

    async fn page(&self, app: &App, visitor: &Visitor) -> Answer<Markup> {
        self.check(&visitor.actor)?;
        if self.place == Place::Players {
            app.write(|campaign| campaign.link(Link::Invite)).await?;
        }
        let snapshot = app.snapshot(visitor.actor.role);
        let (title, tab) = match self.main(&snapshot, visitor) {
            Some(Pane::Sheet { id, acting, .. }) => {
                (snapshot.view.scene.name(id), if acting && !visitor.is_gm() { Tab::Caster } else { Tab::Table })
            }
            Some(Pane::Casters) => ("Choose a caster".into(), if visitor.is_gm() { Tab::Table } else { Tab::Caster }),
            Some(Pane::Players) => ("Players".into(), Tab::Players),
            Some(Pane::Move(_)) => ("A new phone".into(), Tab::Players),
            Some(Pane::GmLink(_)) => ("The GM's link".into(), Tab::Players),
            Some(_) => ("The table".into(), Tab::Table),
            None => ("The log".into(), Tab::Log),
        };
        let panes = self.panes(&snapshot, visitor);
        let sections = try_join_all(panes.iter().map(|pane| pane.current(app, &snapshot))).await?;
        let content = html! {
            @if self.place == Place::Log { h1.unseen { (title) } }
            div #live data-stream=(controls::address("/events", self)) { (section::whole(&sections)) }
            p #connection role="status" {}
            div #announcer .unseen aria-live="polite" {}
        };
        Ok(controls::with_keys(super::page(&title).tab(tab).render(visitor, content)))
    }
}
