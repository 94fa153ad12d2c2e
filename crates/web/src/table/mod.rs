//! The live table.

use axum::{
    Router,
    extract::{Path, State},
    http::HeaderMap,
    response::{IntoResponse, Redirect},
    routing::get,
};
use maud::{Markup, html};
use spellwright_kit::Id;

use crate::{
    access::{self, Visitor},
    app::App,
    shell::{Page, Tab},
};

#[derive(Default)]
pub(crate) struct Drawn;

impl Drawn {
    pub(crate) fn inherit(&self, _: &Drawn, _: impl Fn(Id) -> bool) {}
}

pub(crate) fn routes() -> Router<App> {
    Router::new().route("/", get(home)).route("/enter/{token}", get(enter))
}

async fn enter(State(app): State<App>, Path(token): Path<String>, headers: HeaderMap) -> impl IntoResponse {
    (access::remember(&app, &headers, &token), Redirect::to("/"))
}

async fn home(State(app): State<App>, visitor: Visitor) -> Markup {
    let snapshot = app.snapshot(visitor.actor.role);
    let party = html! { h1 { "The table" } @for (_, one) in snapshot.view.scene.table.present() { p { (one.name) } } };
    Page::new("The table").tab(Tab::Table).render(&visitor, party)
}
