//! The GM's form for a new spell or ritual, with its odds as it is filled in.

use std::sync::Arc;

use axum::{
    Form, Router,
    extract::{Query, State},
    http::StatusCode,
    routing::{get, post},
};
use maud::{Markup, html};
use serde::Deserialize;
use spellwright_campaign::{
    Result,
    transfer::{Plan, find_list, lists},
};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Input, List, Rules};

use super::{changes, done, page};
use crate::{
    access::Visitor,
    app::App,
    draw::field,
    problem::{Answer, sentence},
};

/// Enough for a few casters' odds between two keystrokes.
const STEPS: u64 = 20_000_000;
const BYTES: u64 = 32 << 20;

type Sent = Form<Vec<(String, String)>>;

pub(super) fn routes() -> Router<App> {
    Router::new().route("/files/new", get(show).post(save)).route("/files/new/forecast", post(forecast))
}

#[derive(Clone, Deserialize)]
struct Which {
    list: Option<String>,
}

impl Which {
    /// Left unsaid, the list of a system that someone plays.
    fn find(&self, app: &App) -> Result<(Rules, List)> {
        let scene = &app.snapshot(Who::Gm).view.scene;
        let is_played = |list: &&List| scene.table.present().any(|(_, character)| character.system == list.system.key);
        let all = lists(&scene.rules);
        let usual = all.iter().rev().find(is_played).or(all.last()).map_or("", |list| list.key);
        Ok((scene.rules.clone(), find_list(&scene.rules, self.list.as_deref().unwrap_or(usual))?))
    }

    async fn plan(&self, app: &App, visitor: &Visitor, answers: Input) -> Answer<Plan> {
        let (which, inner, actor) = (self.clone(), app.clone(), visitor.actor.clone());
        app.read_at_length(actor.seat, move |campaign| {
            campaign.plan_entry(&actor, &which.find(&inner)?.1, &answers, &Budget::new(STEPS, BYTES))
        })
        .await
    }
}

fn builder(app: &App, visitor: &Visitor, which: &Which, answers: &Input, verdict: Markup) -> Answer<Markup> {
    visitor.actor.must_be_gm("change the house rules")?;
    let (rules, list) = which.find(app)?;
    let form = list.form();
    let content = html! {
        h1 { (form.title) }
        p.lead {
            (form.help) " Players can see it once it is saved."
            @for other in lists(&rules).iter().filter(|other| other.key != list.key) {
                " " a href={ "/files/new?list=" (other.key) } { "Add a " (other.one) " instead." }
            }
        }
        form #builder .files method="post" action={ "/files/new?list=" (list.key) }
            data-forecast={ "/files/new/forecast?list=" (list.key) } {
            div.card { (field::fields(&form.fields, answers)) }
            div.card.stack.pinned {
                div #forecast .stack aria-live="polite" { (verdict) }
                button.primary { "Save the " (list.one) }
            }
        }
    };
    Ok(page(&form.title).script("/assets/forecast.js").render(visitor, content))
}

async fn show(State(app): State<App>, visitor: Visitor, Query(which): Query<Which>) -> Answer<Markup> {
    builder(&app, &visitor, &which, &Input::new(), html! { p.muted { "Its odds appear here as you fill it in." } })
}

async fn forecast(
    State(app): State<App>,
    visitor: Visitor,
    Query(which): Query<Which>,
    Form(sent): Sent,
) -> Answer<Markup> {
    visitor.actor.must_be_gm("change the house rules")?;
    let mut answers = field::answers(&sent);
    // The odds need not wait for a name.
    if answers.get("name").is_none_or(|name| name.trim().is_empty()) {
        answers.insert("name".into(), "Something new".into());
    }
    Ok(match which.plan(&app, &visitor, answers).await {
        Ok(plan) => changes(&plan),
        Err(problem) => html! { p.muted { (sentence(&problem.refusal.message)) } },
    })
}

async fn save(
    State(app): State<App>,
    visitor: Visitor,
    Query(which): Query<Which>,
    Form(sent): Sent,
) -> Answer<(StatusCode, Markup)> {
    let (answers, replace) = (field::answers(&sent), sent.iter().any(|(name, _)| name == "replace"));
    let verdict = match which.plan(&app, &visitor, answers.clone()).await.map(Arc::new) {
        Err(problem) => html! { p.problem role="alert" { (sentence(&problem.refusal.message)) } },
        Ok(plan) if plan.overwrites.is_some() && !replace => changes(&plan),
        Ok(plan) => {
            let (applied, actor) = (plan.clone(), visitor.actor.clone());
            let outcome = app.write(move |campaign| campaign.import(&actor, &applied, replace)).await?;
            return Ok((StatusCode::OK, done(&visitor, &plan.summary, &outcome)));
        }
    };
    Ok((StatusCode::UNPROCESSABLE_ENTITY, builder(&app, &visitor, &which, &answers, verdict)?))
}
