//! The GM's list of backups, and going back to one.

use axum::{
    Form, Router,
    extract::{Path, State},
    response::Redirect,
    routing::{get, post},
};
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use spellwright_campaign::{Backup, Restoration};
use spellwright_kit::refuse;

use super::{page, shelf};
use crate::{
    access::Visitor,
    app::{App, aside},
    problem::{Answer, Problem, sentence},
};

/// The older ones are folded away.
const SHOWN: usize = 3;

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/files/backups", post(back_up))
        .route("/files/restored", get(restored))
        .route("/files/backups/{name}", get(offer).post(restore))
}

fn address(backup: &Backup) -> String {
    format!("/files/backups/{}", utf8_percent_encode(&backup.name(), NON_ALPHANUMERIC))
}

pub(super) fn card(app: &App) -> Markup {
    let backups = app.keeper.backups.list();
    let (recent, older) = backups.split_at(backups.len().min(SHOWN));
    let list = |backups: &[Backup]| {
        html! {
            ul.shelf { @for backup in backups { (shelf(&backup.when(), &backup.summary(), &[("Restore", address(backup))])) } }
        }
    };
    html! {
        section #backups .card {
            h2 { "Backups" }
            p.muted {
                "One is made every quarter of an hour of play, and when the server stops. They are in "
                code.path { (app.keeper.backups.folder.display()) } "."
            }
            @if let Some(why) = app.keeper.failure() { p.problem { "The last one was not made. " (sentence(&why)) } }
            (list(recent))
            @if !older.is_empty() { details { summary { (older.len()) " older" } (list(older)) } }
            form method="post" action="/files/backups" { button.small { "Back up now" } }
        }
    }
}

async fn back_up(State(app): State<App>, visitor: Visitor) -> Answer<Redirect> {
    visitor.actor.must_be_gm("make a backup")?;
    if app.back_up_now().await?.is_none() {
        refuse!("the campaign is empty, so there is nothing to back up");
    }
    Ok(Redirect::to("/files#backups"))
}

/// Only by the list, so that a name is never taken for a path.
async fn find(app: &App, visitor: &Visitor, name: String) -> Answer<Backup> {
    visitor.actor.must_be_gm("restore a backup")?;
    let backups = app.keeper.backups.clone();
    aside(move || {
        let found = backups.list().into_iter().find(|backup| backup.name() == name);
        found.ok_or_else(|| Problem::missing("that backup is no longer kept; the Files page lists those that are"))
    })
    .await
}

/// Says how the campaign stands against the backup, so it is as true after restoring, Back or a reload as before.
async fn offer(State(app): State<App>, visitor: Visitor, Path(name): Path<String>) -> Answer<Markup> {
    let backup = find(&app, &visitor, name).await?;
    let path = backup.path.clone();
    let gap = app.read_at_length(visitor.actor.seat, move |campaign| campaign.gap_to(&Restoration::of(&path)?)).await?;
    let content = html! {
        form.card.stack.narrow method="post" {
            @if let Some(gap) = gap {
                h1 { "Go back to " (backup.when()) "?" }
                p { "That backup has " (gap.then) ". The campaign now has " (gap.now) "." }
                p {
                    "The sheets, the log and the house rules go back. Links and players stay. "
                    "The campaign as it is now is backed up first, so you can return to it."
                }
                div.row {
                    button.primary name="latest" value=(gap.latest) { "Restore" }
                    a.button href="/files#backups" { "Back to Files" }
                }
            } @else {
                h1 { "The campaign is as it was on " (backup.when()) }
                p { "There is nothing to restore." }
                (ways_on())
            }
        }
    };
    Ok(page("Restore").render(&visitor, content))
}

#[derive(Deserialize)]
struct Shown {
    latest: i64,
}

async fn restore(
    State(app): State<App>,
    visitor: Visitor,
    Path(name): Path<String>,
    Form(Shown { latest }): Form<Shown>,
) -> Answer<Redirect> {
    let backup = find(&app, &visitor, name).await?;
    let restoration = aside(move || Restoration::of(&backup.path)).await?;
    app.write(move |campaign| campaign.restore_backup(&visitor.actor, &restoration, latest)).await?;
    Ok(Redirect::to("/files/restored"))
}

async fn restored(State(app): State<App>, visitor: Visitor) -> Answer<Markup> {
    visitor.actor.must_be_gm("restore a backup")?;
    let advice = app.read(|campaign| campaign.seats_after_restoring()).await?;
    let content = html! {
        section.card.stack.narrow {
            h1 { "The backup was restored" }
            p role="status" { "What it replaced is among the backups, so you can return to that." }
            @if let Some(advice) = advice { p.notice { (advice) } }
            (ways_on())
        }
    };
    Ok(page("Restored").render(&visitor, content))
}

fn ways_on() -> Markup {
    html! { div.row { a.button.primary href="/" { "Back to the table" } a.button href="/files#backups" { "Files" } } }
}
