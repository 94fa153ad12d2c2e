//! Exports and spell books. Each is built from what its reader may see.

use axum::{
    Router,
    body::Body,
    extract::{Path, Query, State},
    http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use jiff::{Timestamp, tz::TimeZone};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use spellwright_campaign::{
    Result,
    transfer::{export_list, export_table, find_list},
};
use spellwright_engine::Who;
use spellwright_kit::Id;
use spellwright_lab::{blank_book, spell_book};

use super::stream;
use crate::{
    access::Visitor,
    app::{App, aside},
    problem::Answer,
};

const JSON: (&str, &str) = ("json", "application/json");
const CSV: (&str, &str) = ("csv", "text/csv; charset=utf-8");
const MARKDOWN: (&str, &str) = ("md", "text/markdown; charset=utf-8");
/// A book has its styles inline, and nothing else.
const BOOK_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
/// In characters, which keeps a file's name within 255 bytes.
const LONGEST_STEM: usize = 60;

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/files/campaign", get(campaign))
        .route("/files/log", get(log))
        .route("/files/character/{id}", get(character))
        .route("/files/list/{list}", get(list))
        .route("/files/table", get(table))
        .route("/files/print/{id}", get(print))
        .route("/files/blank/{system}", get(blank))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    secrets: bool,
    template: bool,
    name: String,
}

impl Wanted {
    fn viewer(&self, visitor: &Visitor) -> Result<Who> {
        if self.secrets { visitor.actor.must_be_gm("download secrets").map(|()| Who::Gm) } else { Ok(Who::Player) }
    }
}

fn attachment(stem: &str, kind: (&str, &str), write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Response> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(named(stem, kind, bytes.into()))
}

/// Any text can be the `stem`. What no file system takes is dropped, and the rest is sent as RFC 6266 says.
fn named(stem: &str, (ending, kind): (&str, &str), body: Body) -> Response {
    let kept = stem.chars().filter(|c| c.is_alphanumeric() || " -_'’()".contains(*c)).take(LONGEST_STEM);
    let stem: String = kept.collect();
    let name = format!("{}.{ending}", if stem.trim().is_empty() { "spellwright" } else { stem.trim() });
    let (plain, full) = (name.replace(|c: char| !c.is_ascii(), "_"), utf8_percent_encode(&name, NON_ALPHANUMERIC));
    let disposition = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{full}");
    ([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &disposition)], body).into_response()
}

fn dated(what: &str, viewer: Who) -> String {
    format!(
        "{what} {}{}",
        TimeZone::system().to_datetime(Timestamp::now()).date(),
        if viewer == Who::Gm { " (GM)" } else { "" }
    )
}

async fn campaign(State(app): State<App>, visitor: Visitor, Query(wanted): Query<Wanted>) -> Answer<Response> {
    let viewer = wanted.viewer(&visitor)?;
    let body = stream::body(app, visitor.actor.seat, move |campaign, out| campaign.export(viewer, out)).await?;
    Ok(named(&dated("campaign", viewer), JSON, body))
}

async fn log(State(app): State<App>, visitor: Visitor, Query(wanted): Query<Wanted>) -> Answer<Response> {
    let (viewer, zone) = (wanted.viewer(&visitor)?, TimeZone::system());
    let body = stream::body(app, visitor.actor.seat, move |campaign, out| campaign.export_log(viewer, &zone, out));
    Ok(named(&dated("log", viewer), MARKDOWN, body.await?))
}

async fn character(State(app): State<App>, visitor: Visitor, Path(id): Path<Id>) -> Answer<Response> {
    let view = &app.snapshot(visitor.actor.role).view;
    Ok(attachment(&view.scene.name(id), JSON, |out| view.export_character(id, out))?)
}

async fn list(
    State(app): State<App>,
    visitor: Visitor,
    Path(list): Path<String>,
    Query(Wanted { template, .. }): Query<Wanted>,
) -> Answer<Response> {
    let rules = app.snapshot(visitor.actor.role).view.scene.rules.clone();
    let export = move |_: &_| {
        let list = find_list(&rules, &list)?;
        let stem = format!("{}{}", list.key, if template { " template" } else { "" });
        attachment(&stem, CSV, |out| export_list(&rules, &list, template, out))
    };
    app.books.run(visitor.actor.seat, export).await
}

async fn table(
    State(app): State<App>,
    visitor: Visitor,
    Query(Wanted { name, .. }): Query<Wanted>,
) -> Answer<Response> {
    visitor.actor.must_be_gm("download roll tables")?;
    let rules = app.snapshot(Who::Gm).view.scene.rules.clone();
    aside(move || attachment(&name.replace('.', " "), JSON, |out| export_table(&rules, &name, out))).await
}

fn book(page: String) -> Response {
    ([(CONTENT_SECURITY_POLICY, BOOK_POLICY)], Html(page)).into_response()
}

async fn print(
    State(app): State<App>,
    visitor: Visitor,
    Path(id): Path<Id>,
    Query(wanted): Query<Wanted>,
) -> Answer<Response> {
    let reader = wanted.viewer(&visitor)?;
    let snapshot = app.snapshot(visitor.actor.role);
    app.books
        .run(visitor.actor.seat, move |budget| spell_book(&snapshot.view.scene, id, reader, budget))
        .await
        .map(book)
}

async fn blank(
    State(app): State<App>,
    visitor: Visitor,
    Path(system): Path<String>,
    Query(wanted): Query<Wanted>,
) -> Answer<Response> {
    let rules = app.snapshot(wanted.viewer(&visitor)?).view.scene.rules.clone();
    app.books.run(visitor.actor.seat, move |_| blank_book(&rules, &system)).await.map(book)
}
