//! The GM's Secret switch, which is kept with the campaign so that all their tabs and devices agree.

use axum::{Form, Json, Router, extract::State, http::StatusCode, routing::post};
use serde::Deserialize;
use spellwright_campaign::View;
use spellwright_engine::Budget;

use super::{deeds::Sent, section::Section};
use crate::{
    access::Visitor,
    app::{App, aside},
    problem::Answer,
};

pub(super) fn routes() -> Router<App> {
    Router::new().route("/secret", post(switch)).route("/secret/warning", post(warning))
}

/// The script sets every switch on the screen by this.
pub(super) fn pane(view: &View) -> Section {
    let on = if view.gm_screen.in_secret { " data-on" } else { "" };
    Section::within(format!(r#"<div id="secrecy" hidden{on}>"#), "</div>", Vec::new())
}

#[derive(Deserialize)]
struct Switch {
    on: bool,
}

async fn switch(State(app): State<App>, visitor: Visitor, Form(Switch { on }): Form<Switch>) -> Answer<StatusCode> {
    app.write(move |campaign| campaign.switch_secret(&visitor.actor, on)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// What to tell the GM before a secret tap, or null. A deed that would be refused gets its reason when it is sent.
async fn warning(State(app): State<App>, visitor: Visitor, Form(sent): Form<Sent>) -> Answer<Json<Option<String>>> {
    visitor.actor.must_be_gm("act in secret")?;
    let snapshot = app.snapshot(visitor.actor.role);
    let no_odds = Budget::new(0, 0);
    aside(move || Answer::Ok(Json(snapshot.view.scene.preview(&sent.deed()?, &no_odds).ok().and_then(|it| it.warning))))
        .await
}
