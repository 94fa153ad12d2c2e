//! Taps: deeds, their previews, and undo.

use axum::{
    Form, Json, Router,
    extract::{FromRequestParts, State},
    http::{header::ACCEPT, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::post,
};
use maud::{Markup, html};
use serde::Deserialize;
use spellwright_campaign::{Request, Undo};
use spellwright_kit::{Deed, Id, Move, Pace, Refusal, Result, words};

use super::casters;
use crate::{
    access::{Visitor, header},
    app::App,
    draw::{dice, field, line},
    problem::{Answer, Problem, sentence},
};

pub(super) fn routes() -> Router<App> {
    Router::new().route("/act", post(act)).route("/preview", post(preview)).route("/undo", post(undo))
}

/// How to answer a form. The script stays on its live screen, and a browser without it loads a page.
pub(super) struct Reply {
    to_script: bool,
}

impl<S: Sync> FromRequestParts<S> for Reply {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Reply> {
        Ok(Reply { to_script: header(&parts.headers, ACCEPT) == Some("application/json") })
    }
}

impl Reply {
    pub(super) fn go(&self, to: &str) -> Response {
        if self.to_script {
            Json(serde_json::json!({ "go": to })).into_response()
        } else {
            Redirect::to(to).into_response()
        }
    }

    /// `page` is where the result can be seen.
    pub(super) fn stay(&self, page: &str) -> Response {
        if self.to_script { Json(serde_json::json!({})).into_response() } else { self.go(page) }
    }
}

pub(super) fn page_of(character: Option<Id>) -> String {
    character.map_or_else(|| "/table".into(), |id| format!("/sheet/{}", id.0))
}

/// A form's names and values, in order.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Sent(pub(super) Vec<(String, String)>);

impl Sent {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(sent, _)| sent == name).map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    fn number(&self, name: &str) -> Result<Option<i64>> {
        let unreadable =
            |text| Refusal::new(format!("`{name}` cannot be `{}`; load the page again", words::excerpt(text)));
        self.get(name).map(|text| text.parse().map_err(|_| unreadable(text))).transpose()
    }

    pub(super) fn character(&self) -> Result<Option<Id>> {
        Ok(self.number("character")?.map(Id))
    }

    pub(super) fn deed(&self) -> Result<Deed> {
        let input = field::answers(&self.0);
        let what = match (self.get("action"), self.get("event"), self.get("option")) {
            (Some(action), ..) => Move::Act { action: action.into(), input },
            (_, Some(event), _) => Move::Event { event: event.into(), input },
            (.., Some(option)) => Move::Choose { option: option.into() },
            _ if self.get("roll").is_some() => Move::Roll,
            _ => Move::Continue,
        };
        Ok(Deed {
            character: self.character()?,
            what,
            rolled: Vec::new(),
            pace: match self.get("pace") {
                Some("auto") => Pace::Auto,
                Some("roll_on") => Pace::RollOn,
                _ => Pace::Step,
            },
            waive: self.get("waive").is_some(),
            secret: self.get("secret").is_some(),
        })
    }
}

async fn act(State(app): State<App>, visitor: Visitor, reply: Reply, Form(sent): Form<Sent>) -> Answer<Response> {
    let mut deed = Deed { rolled: dice::entered(&sent.0)?.into_iter().collect(), ..sent.deed()? };
    // A screen may not have heard yet that the switch was turned on elsewhere.
    deed.secret |= reply.to_script && app.snapshot(visitor.actor.role).view.gm_screen.in_secret;
    let request = Request { deed, key: sent.get("key").map(Into::into), version: sent.number("version")? };
    let (is_gm, character) = (visitor.is_gm(), request.deed.character);
    let acting = app.tap(Some(visitor.actor.seat), move |campaign| campaign.act(&visitor.actor, &request));
    let outcome = acting.await.map_err(|mut problem| {
        problem.refusal.waivable &= is_gm;
        problem
    })?;
    let is_new = sent.get("action").is_some_and(|action| action.starts_with(casters::NEW));
    Ok(if is_new { reply.go(&page_of(outcome.entry.character)) } else { reply.stay(&page_of(character)) })
}

/// A form that is not yet good gets its reason here, as a hint.
async fn preview(State(app): State<App>, visitor: Visitor, Form(sent): Form<Sent>) -> Answer<Markup> {
    Ok(match app.preview(&visitor, sent.deed()?).await? {
        Ok(preview) => html! {
            div.outcome tabindex="0" { (line::preview(&preview)) }
            @if let Some(roll) = preview.roll.filter(|roll| !roll.dice.is_empty()) {
                div id={ "pad-" (crate::app::fingerprint(&roll.pool)) } { (dice::in_hand(&roll)) (dice::pad(&roll)) }
            }
        },
        Err(refusal) if refusal.field.as_ref().is_some_and(|name| is_untouched(&sent, name)) => html! {},
        Err(refusal) => html! { p.outcome.muted { (sentence(&refusal.message)) } },
    })
}

/// Nobody need be told that they have yet to fill a field in.
fn is_untouched(sent: &Sent, name: &str) -> bool {
    field::answers(&sent.0).get(name).is_none_or(String::is_empty)
}

async fn undo(State(app): State<App>, visitor: Visitor, reply: Reply, Form(undo): Form<Undo>) -> Answer<Response> {
    let undo = Undo { key: undo.key.filter(|key| !key.is_empty()), ..undo };
    let outcome = app.tap(Some(visitor.actor.seat), move |campaign| campaign.undo(&visitor.actor, &undo)).await?;
    Ok(reply.stay(&page_of(outcome.entry.character)))
}
