//! What the API shows, all from the asker's own snapshot.

use axum::{
    Json,
    extract::{Path, Query, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_campaign::{Actor, View};
use spellwright_kit::{Advice, CastView, Forecast, Form, Id, Info, Offer, Result, Settings, SheetView, Widget};

use crate::{
    access::Visitor,
    app::{App, aside},
    problem::{Answer, Problem},
};

#[derive(Serialize, JsonSchema)]
pub(super) struct Table {
    you: Actor,
    /// To send with a deed that is no character's.
    version: i64,
    settings: Settings,
    characters: Vec<Member>,
    players: Vec<Actor>,
    shared: Vec<Widget>,
    /// The actions that you may send with no character.
    forms: Vec<Form>,
}

#[derive(Serialize, JsonSchema)]
struct Member {
    id: Id,
    name: String,
    system: String,
    /// The seat of whoever plays them.
    seat: Option<i64>,
    /// Whether they are the GM's own.
    hidden: bool,
    retired: bool,
    casting: bool,
}

pub(super) async fn table(State(app): State<App>, visitor: Visitor) -> Answer<Json<Table>> {
    let snapshot = app.snapshot(visitor.actor.role);
    aside(move || -> Result<_> {
        let (view, table) = (&snapshot.view, &snapshot.view.scene.table);
        let characters = table.characters.iter().map(|(id, character)| Member {
            id: *id,
            name: character.name.clone(),
            system: character.system.clone(),
            seat: view.owners.get(id).copied(),
            hidden: character.hidden,
            retired: character.retired,
            casting: table.casts.contains_key(id),
        });
        Ok(Json(Table {
            you: visitor.actor,
            version: view.version(None),
            settings: table.settings,
            characters: characters.collect(),
            players: view.seats.clone(),
            shared: view.scene.shared_view(),
            forms: view.scene.forms(None)?,
        }))
    })
    .await
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Character {
    /// To send with this character's deeds.
    version: i64,
    sheet: Sheet,
    cast: Option<CastView>,
    /// The actions that you may send for them.
    forms: Vec<Form>,
}

#[derive(Serialize, JsonSchema)]
struct Sheet {
    #[serde(flatten)]
    drawn: SheetView,
    /// The last few spells that could be cast again now.
    recent: Vec<Offer>,
}

fn is_casting(view: &View, id: Id) -> Answer<bool> {
    view.scene.character(id).map_err(|refusal| Problem::missing(refusal.message))?;
    Ok(view.scene.table.casts.contains_key(&id))
}

pub(super) async fn character(State(app): State<App>, visitor: Visitor, Path(id): Path<Id>) -> Answer<Json<Character>> {
    let snapshot = app.snapshot(visitor.actor.role);
    aside(move || -> Answer<_> {
        let (view, scene) = (&snapshot.view, &snapshot.view.scene);
        Ok(Json(Character {
            cast: is_casting(view, id)?.then(|| scene.cast_view(id)).transpose()?,
            version: view.version(Some(id)),
            sheet: Sheet { drawn: scene.sheet_view(id)?, recent: scene.casts_to_repeat(id)? },
            forms: if view.may_act_for(&visitor.actor, id) { scene.forms(Some(id))? } else { Vec::new() },
        }))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Aim {
    /// One of the advice's `goals`; the first by default.
    goal: Option<String>,
}

/// Each is null if no cast is open, the table has it off, or it would take too long.
#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Outlook {
    forecast: Option<Forecast>,
    advice: Option<Advice>,
}

pub(super) async fn advice(
    State(app): State<App>,
    visitor: Visitor,
    Path(id): Path<Id>,
    Query(Aim { goal }): Query<Aim>,
) -> Answer<Json<Outlook>> {
    let snapshot = app.snapshot(visitor.actor.role);
    if !is_casting(&snapshot.view, id)? {
        return Ok(Json::default());
    }
    let work = app.previews.run(visitor.actor.seat, move |budget| -> Result<_> {
        let scene = &snapshot.view.scene;
        Ok(Outlook { forecast: scene.forecast(id, budget)?, advice: scene.advice(id, goal.as_deref(), budget)? })
    });
    work.await.map(Json)
}

#[derive(Serialize, JsonSchema)]
pub(super) struct System {
    system: Info,
    questions: Vec<Question>,
}

#[derive(Serialize, JsonSchema)]
struct Question {
    name: &'static str,
    /// Its fields are the keys of a query's `given`.
    form: Form,
    measures: Vec<&'static str>,
}

pub(super) async fn systems(State(app): State<App>, visitor: Visitor) -> Answer<Json<Vec<System>>> {
    let rules = &app.snapshot(visitor.actor.role).view.scene.rules;
    let question = |question: spellwright_kit::Question| Question {
        name: question.name,
        form: (question.form)(rules),
        measures: question.measures.iter().map(|about| about.name).collect(),
    };
    let systems = rules.systems().iter();
    Ok(Json(
        systems
            .map(|game| System { system: game.info(), questions: game.questions().into_iter().map(question).collect() })
            .collect(),
    ))
}
