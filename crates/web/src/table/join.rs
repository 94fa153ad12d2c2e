//! Links, and trading one for a cookie.

use axum::{
    Form, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use maud::{Markup, html};
use serde::Deserialize;
use spellwright_campaign::{Actor, Link, new_token};
use spellwright_kit::limits;

use super::{controls::hidden, deeds::Reply};
use crate::{
    access::Visitor,
    app::App,
    cookies,
    problem::{Answer, Problem},
};

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/enter/{token}", get(enter).post(sit))
        .route("/join/{invite}", get(invited).post(join))
        .route("/sign-out", post(sign_out))
}

fn dead_link() -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "that link is no longer good; ask the GM for the new one")
}

/// The GM's link, or a seat's. Merely opening one, as a chat program's preview does, costs nobody their place.
async fn enter(State(app): State<App>, Path(token): Path<String>, headers: HeaderMap) -> Answer<Response> {
    let here = Visitor::sending(&app, &headers).await?;
    if let Some(holder) = Visitor::holding(&app, &token).await? {
        return Ok(match here.filter(|here| !holder.is_gm() && here.token != token) {
            Some(here) => offer(&holder.actor, Some(&here), false).into_response(),
            None => (cookies::remember(&app, &headers, &token), Redirect::to("/")).into_response(),
        });
    }
    let mover = app.read(move |campaign| campaign.mover(&token)).await?.ok_or_else(dead_link)?;
    Ok(offer(&mover, here.as_ref(), true).into_response())
}

/// Asks before a seat's link takes anything from anyone.
fn offer(player: &Actor, here: Option<&Visitor>, is_move: bool) -> Markup {
    let name = &player.name;
    super::page(&format!("{name}'s seat")).bare(html! {
        @if here.is_some_and(Visitor::is_gm) {
            p.lead { "This link is for " (name) "'s phone. Here you are still the GM, and nothing has changed." }
            a.button href="/" { "Back to the table" }
        } @else {
            p.lead { "This gives you " (name) "'s seat and casters." @if is_move { " The old phone is then shut out." } }
            form.card.stack method="post" data-send {
                @if let Some(here) = here.filter(|here| here.actor.seat != player.seat) {
                    p.notice { "This browser is " (here.actor.name) "'s, and will lose that seat. " a href="/" { "Keep it" } }
                }
                div.problem role="alert" {}
                button.primary { "Play here as " (name) }
            }
        }
    })
}

async fn sit(State(app): State<App>, Path(token): Path<String>, headers: HeaderMap, reply: Reply) -> Answer<Response> {
    let here = Visitor::sending(&app, &headers).await?;
    if here.as_ref().is_some_and(Visitor::is_gm) {
        return Ok(reply.go("/"));
    }
    let moving = token.clone();
    if app.read(move |campaign| campaign.mover(&moving)).await?.is_some() {
        let moving = token.clone();
        app.revoke(move |campaign| campaign.finish_move(&moving)).await?;
    }
    Visitor::holding(&app, &token).await?.ok_or_else(dead_link)?;
    let left = here.iter().filter(|here| here.token != token).flat_map(|here| cookies::forget(&headers, &here.token));
    let changes: Vec<_> = cookies::remember(&app, &headers, &token).into_iter().chain(left).collect();
    Ok((AppendHeaders(changes), reply.go("/")).into_response())
}

/// For a GM who has borrowed a device. A player's seat that it held before is still there.
async fn sign_out(visitor: Visitor, headers: HeaderMap, reply: Reply) -> Response {
    (AppendHeaders(cookies::forget(&headers, &visitor.token)), reply.go("/")).into_response()
}

async fn invited(State(app): State<App>, Path(invite): Path<String>, headers: HeaderMap) -> Answer<Response> {
    // Scanning the code again must not cost someone their seat.
    if Visitor::sending(&app, &headers).await?.is_some() {
        return Ok(Redirect::to("/").into_response());
    }
    let page = format!("/join/{invite}");
    if !app.read(move |campaign| campaign.is_link(Link::Invite, &invite)).await? {
        return Err(dead_link());
    }
    let ticket = cookies::ticket(&headers).map_or_else(new_token, Into::into);
    let form = html! {
        p.lead { "There is nothing to install, and no account to make." }
        form.card.stack method="post" data-send {
            (hidden("ticket", &ticket))
            (name_field("Your name", None))
            div.problem role="alert" {}
            button.primary { "Take a seat" }
        }
    };
    Ok((cookies::keep_ticket(&app, &headers, &page, &ticket), super::page("Join the table").bare(form)).into_response())
}

pub(super) fn name_field(label: &str, now: Option<&str>) -> Markup {
    html! {
        div.field {
            label for="name" { (label) }
            input #name name="name" type="text" value=[now] required autofocus[now.is_none()] maxlength=(limits::NAME)
                autocomplete="given-name";
        }
    }
}

#[derive(Deserialize)]
struct Joining {
    name: String,
    #[serde(default = "new_token")]
    ticket: String,
}

async fn join(
    State(app): State<App>,
    Path(invite): Path<String>,
    headers: HeaderMap,
    reply: Reply,
    Form(Joining { name, ticket }): Form<Joining>,
) -> Answer<Response> {
    let token = match Visitor::sending(&app, &headers).await? {
        Some(seated) => seated.token,
        None => app.tap(None, move |campaign| campaign.join_once(&invite, &name, &ticket)).await?.1,
    };
    Ok((cookies::remember(&app, &headers, &token), reply.go("/")).into_response())
}
