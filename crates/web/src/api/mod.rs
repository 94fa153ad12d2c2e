//! The JSON API: the same deeds, views and odds that the screens have.

mod openapi;
mod views;

use axum::{
    Json, Router,
    extract::{Path, Query, State},
    http::{
        Method,
        header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE},
    },
    routing::get,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_campaign::{Actor, Entry, Outcome, Page, Request, Undo, new_token};
use spellwright_kit::{self as kit, Deed, Id, Preview, Refusal, Row, Sweep, refuse};
use tower_http::cors::{Any, CorsLayer};

use self::openapi::{Api, Operation};
use crate::{access::Visitor, app::App, problem::Answer};

/// What one reply may hold.
const MOST_ENTRIES: u32 = 1_000;
const MOST_ROWS: usize = 2_000;

pub(crate) fn routes() -> Router<App> {
    let (get_, post, put) = (Operation::at(Method::GET), Operation::at(Method::POST), Operation::at(Method::PUT));
    let mut api = Api::new();
    api.add(post("/api/join", "join", "Take a seat with the invite, and get a token").open().body::<Joining>(), join);
    api.add(get_("/api/table", "table", "The party, what it shares, and the table's actions"), views::table);
    api.add(get_("/api/characters/{id}", "character", "A sheet, its open cast and its actions"), views::character);
    let advice = get_("/api/characters/{id}/advice", "advice", "The odds of an open cast, and advice on its decision");
    api.add(advice.query::<views::Aim>(), views::advice);
    let owner =
        put("/api/characters/{id}/owner", "assign", "Take a free character, give one up, or as GM hand one over");
    api.add(owner.body::<Owner>(), assign);
    api.add(post("/api/deeds", "act", "Do an action, or take a step of a cast").body::<Request>(), act);
    api.add(post("/api/previews", "preview", "What a deed would do, with its odds").body::<Deed>(), preview);
    api.add(post("/api/undo", "undo", "Take a deed back").body::<Undo>(), undo);
    api.add(get_("/api/log", "log", "The latest entries that fit, oldest first").query::<Page>(), log);
    api.add(get_("/api/systems", "systems", "The systems, and the odds questions of each"), views::systems);
    api.add(post("/api/odds", "odds", "Exact odds under the campaign's house rules").body::<kit::Query>(), odds);

    let (router, document) = api.finish();
    router.route("/api/openapi.json", get(async move || Json(document)))
}

/// Any site may call with a bearer token. Browsers never show a reply to a cookie under this policy.
pub(crate) fn cors() -> CorsLayer {
    let cors = CorsLayer::new().allow_origin(Any).allow_methods(Any).allow_headers([AUTHORIZATION, CONTENT_TYPE]);
    cors.expose_headers([RETRY_AFTER, WWW_AUTHENTICATE])
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Joining {
    /// The last part of the invite link.
    invite: String,
    name: String,
    /// At least 16 random characters, kept as secret as a token. Joining again with it gives the same seat.
    ticket: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Joined {
    you: Actor,
    /// To send as `Authorization: Bearer TOKEN`.
    token: String,
}

async fn join(State(app): State<App>, Json(joining): Json<Joining>) -> Answer<Json<Joined>> {
    let (you, token) = app
        .tap(None, move |campaign| {
            campaign.join_once(&joining.invite, &joining.name, &joining.ticket.unwrap_or_else(new_token))
        })
        .await?;
    Ok(Json(Joined { you, token }))
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Owner {
    /// Null for nobody.
    seat: Option<i64>,
}

async fn assign(
    State(app): State<App>,
    visitor: Visitor,
    Path(id): Path<Id>,
    Json(owner): Json<Owner>,
) -> Answer<Json<Owner>> {
    app.tap(Some(visitor.actor.seat), move |campaign| campaign.assign(&visitor.actor, id, owner.seat)).await?;
    Ok(Json(owner))
}

async fn act(State(app): State<App>, visitor: Visitor, Json(request): Json<Request>) -> Answer<Json<Outcome>> {
    app.tap(Some(visitor.actor.seat), move |campaign| campaign.act(&visitor.actor, &request)).await.map(Json)
}

async fn preview(State(app): State<App>, visitor: Visitor, Json(deed): Json<Deed>) -> Answer<Json<Preview>> {
    Ok(Json(app.preview(&visitor, deed).await??))
}

async fn undo(State(app): State<App>, visitor: Visitor, Json(undo): Json<Undo>) -> Answer<Json<Outcome>> {
    app.tap(Some(visitor.actor.seat), move |campaign| campaign.undo(&visitor.actor, &undo)).await.map(Json)
}

async fn log(State(app): State<App>, visitor: Visitor, Query(page): Query<Page>) -> Answer<Json<Vec<Entry>>> {
    if page.limit > MOST_ENTRIES {
        refuse!("`limit` is past the limit of {MOST_ENTRIES} entries; read the rest with `before`");
    }
    app.read(move |campaign| campaign.log(visitor.actor.role, page)).await.map(Json)
}

#[derive(Serialize, JsonSchema)]
struct Odds {
    rows: Vec<Row>,
}

async fn odds(State(app): State<App>, visitor: Visitor, Json(query): Json<kit::Query>) -> Answer<Json<Odds>> {
    let rules = app.snapshot(visitor.actor.role).view.scene.rules.clone();
    let answer = app.odds(visitor.actor.seat, move |budget| {
        if Sweep::new(&rules, &query)?.row_count() > MOST_ROWS {
            return Err(Refusal::new(format!("that is past the API's limit of {MOST_ROWS} rows; ask for it in parts")));
        }
        query.rows(&rules, budget)
    });
    Ok(Json(Odds { rows: answer.await? }))
}
