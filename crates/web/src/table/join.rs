//! Links, and trading one for a cookie.

use axum::{
    Form, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use maud::html;
use serde::Deserialize;
use spellwright_campaign::Link;
use spellwright_kit::limits;

use super::deeds::Reply;
use crate::{
    access::{Visitor, remember},
    app::App,
    problem::{Answer, Problem},
};

pub(super) fn routes() -> Router<App> {
    Router::new().route("/enter/{token}", get(enter)).route("/join/{invite}", get(invited).post(join))
}

fn dead_link() -> Problem {
    let why = "that link is no longer good; ask the GM for the new one, which `spellwright serve` also prints";
    Problem::new(StatusCode::UNAUTHORIZED, why)
}

/// The GM's link, or a seat's.
async fn enter(State(app): State<App>, Path(token): Path<String>, headers: HeaderMap) -> Answer<Response> {
    let visitor = Visitor::holding(&app, &token).await?.ok_or_else(dead_link)?;
    Ok((remember(&app, &headers, &visitor.token), Redirect::to("/")).into_response())
}

async fn invited(State(app): State<App>, Path(invite): Path<String>, headers: HeaderMap) -> Answer<Response> {
    // Scanning the code again must not cost someone their seat.
    if Visitor::sending(&app, &headers).await?.is_some() {
        return Ok(Redirect::to("/").into_response());
    }
    if !app.read(move |campaign| campaign.is_link(Link::Invite, &invite)).await? {
        return Err(dead_link());
    }
    let form = html! {
        p.lead { "There is nothing to install, and no account to make." }
        form.card.stack method="post" data-send {
            div.field {
                label for="name" { "Your name" }
                input #name name="name" type="text" required autofocus maxlength=(limits::NAME) autocomplete="given-name";
            }
            div.problem role="alert" {}
            button.primary { "Take a seat" }
        }
    };
    Ok(super::page("Join the table").bare(form).into_response())
}

#[derive(Deserialize)]
struct Joining {
    name: String,
}

async fn join(
    State(app): State<App>,
    Path(invite): Path<String>,
    headers: HeaderMap,
    reply: Reply,
    Form(Joining { name }): Form<Joining>,
) -> Answer<Response> {
    let token = match Visitor::sending(&app, &headers).await? {
        Some(seated) => seated.token,
        None => app.tap(None, move |campaign| campaign.join(&invite, &name)).await?.1,
    };
    Ok((remember(&app, &headers, &token), reply.go("/")).into_response())
}
