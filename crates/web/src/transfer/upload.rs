//! Importing: the GM sends a file, sees what it would change, and then agrees to exactly that.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use axum::{
    Extension, Form, Router,
    extract::{DefaultBodyLimit, Multipart, Path, Query, State, multipart::MultipartError},
    http::StatusCode,
    response::Redirect,
    routing::{get, post},
};
use maud::{Markup, html};
use serde::Deserialize;
use spellwright_campaign::transfer::{Choices, Import, Plan};
use spellwright_engine::Who;
use spellwright_kit::limits;

use super::{changes, done, page};
use crate::{
    access::Visitor,
    app::{App, aside, locked},
    problem::{Answer, Problem, sentence},
};

/// The last few files or plans, each under a number that is never guessed or used again.
struct Waiting<T>(Mutex<VecDeque<(u64, Arc<T>)>>);

impl<T> Waiting<T> {
    const MOST: usize = 4;

    fn new() -> Extension<Arc<Waiting<T>>> {
        Extension(Arc::new(Waiting(Mutex::default())))
    }

    fn keep(&self, item: T) -> u64 {
        let (mut waiting, ticket) = (locked(&self.0), rand::random());
        waiting.truncate(Self::MOST - 1);
        waiting.push_front((ticket, Arc::new(item)));
        ticket
    }

    fn get(&self, ticket: u64) -> Answer<Arc<T>> {
        let found = locked(&self.0).iter().find(|(kept, _)| *kept == ticket).map(|(_, item)| item.clone());
        found.ok_or_else(|| {
            Problem::missing("that import is done already, or has lapsed; see the log, or send the file again")
        })
    }

    fn forget(&self, ticket: u64) {
        locked(&self.0).retain(|(kept, _)| *kept != ticket);
    }
}

type Files = Extension<Arc<Waiting<Import>>>;
type Plans = Extension<Arc<Waiting<Plan>>>;

pub(super) fn routes() -> Router<App> {
    Router::new()
        // The limit depends on the kind of file, so `receive` applies it.
        .route("/files/import", post(receive).layer(DefaultBodyLimit::disable()))
        .route("/files/import/{file}", get(preview).post(apply))
        .layer(Waiting::<Import>::new())
        .layer(Waiting::<Plan>::new())
}

pub(super) fn form() -> Markup {
    html! {
        form.card.stack method="post" action="/files/import" enctype="multipart/form-data" {
            h2 { "Bring something in" }
            div.field {
                label for="file" { "File" }
                small #kinds {
                    "A campaign or a character from Spellwright; spells or rituals as CSV, TSV, xlsx or ods; "
                    "or a Foundry or Datasworn roll table."
                }
                input #file type="file" name="file" required aria-describedby="kinds";
            }
            button.primary { "See what it would change" }
        }
    }
}

async fn receive(visitor: Visitor, Extension(files): Files, mut sent: Multipart) -> Answer<Redirect> {
    visitor.actor.must_be_gm("import")?;
    let broken = |error: MultipartError| Problem::new(error.status(), "the file did not arrive whole; send it again");
    let none = || Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "no file was sent; choose one");
    let mut field = sent.next_field().await.map_err(broken)?.ok_or_else(none)?;
    let (name, mut bytes) = (field.file_name().unwrap_or("the file").to_owned(), Vec::new());
    // What is past the limit is read and dropped, since a browser shows no answer until it has sent it all.
    while let Some(chunk) = field.chunk().await.map_err(broken)? {
        if bytes.len() <= limits::IMPORTED_FILE || bytes.len() <= Import::limit(&bytes) {
            bytes.extend_from_slice(&chunk);
        }
    }
    let import = aside(move || Import::read(&name, bytes.as_slice())).await?;
    Ok(Redirect::to(&format!("/files/import/{}", files.keep(import))))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chosen {
    into: String,
    only: String,
    name: String,
}

async fn preview(
    State(app): State<App>,
    visitor: Visitor,
    (Extension(files), Extension(plans)): (Files, Plans),
    Path(file): Path<u64>,
    Query(chosen): Query<Chosen>,
) -> Answer<(StatusCode, Markup)> {
    visitor.actor.must_be_gm("import")?;
    let (import, actor) = (files.get(file)?, visitor.actor.clone());
    let options = options(&import, &import.places(&app.snapshot(Who::Gm).view.scene.rules), &chosen);
    let given = |text: String| Some(text).filter(|text| !text.trim().is_empty());
    let choices = Choices { into: given(chosen.into), only: given(chosen.only), name: given(chosen.name) };
    let (status, verdict) = match app.read(move |campaign| campaign.plan(&actor, &import, &choices)).await {
        Err(Problem { status, refusal }) => {
            (status, html! { p.problem.lines role="alert" { (sentence(&refusal.message)) } })
        }
        Ok(plan) if plan.is_idle() => (StatusCode::OK, html! { (changes(&plan)) p { "There is nothing to change." } }),
        Ok(plan) => (
            StatusCode::OK,
            html! {
                (changes(&plan))
                button.primary name="plan" value=(plans.keep(plan)) { "Import" }
            },
        ),
    };
    let content = html! {
        div.stack.narrow {
            h1 { "Before you import" }
            form.card.stack method="post" { (verdict) a.button.quiet href="/files" { "Back to Files" } }
            (options)
        }
    };
    Ok((status, page("Import").render(&visitor, content)))
}

fn options(import: &Import, places: &[String], chosen: &Chosen) -> Markup {
    let (places, parts): (Vec<&str>, _) = (places.iter().map(String::as_str).collect(), import.parts());
    let select = |name: &str, label: &str, usual: &str, values: &[&str], picked: &str| {
        html! {
            div.field {
                label for=(name) { (label) }
                select id=(name) name=(name) {
                    option value="" { (usual) }
                    @for value in values { option value=(value) selected[*value == picked] { (value) } }
                }
            }
        }
    };
    html! {
        @if !places.is_empty() || import.can_be_renamed() {
            form.card.stack {
                h2 { "Bring it in another way" }
                @if parts.len() > 1 { (select("only", "Take only", "All of it", &parts, &chosen.only)) }
                @if !places.is_empty() { (select("into", "Put it into", "Its usual place", &places, &chosen.into)) }
                @if import.can_be_renamed() {
                    div.field { label for="name" { "Under another name" } input #name name="name" value=(chosen.name); }
                }
                button { "See what that would change" }
            }
        }
    }
}

#[derive(Deserialize)]
struct Agreed {
    plan: u64,
    #[serde(default)]
    replace: bool,
}

async fn apply(
    State(app): State<App>,
    visitor: Visitor,
    (Extension(files), Extension(plans)): (Files, Plans),
    Path(file): Path<u64>,
    Form(agreed): Form<Agreed>,
) -> Answer<Markup> {
    visitor.actor.must_be_gm("import")?;
    let (plan, actor) = (plans.get(agreed.plan)?, visitor.actor.clone());
    let applied = plan.clone();
    let outcome = app.write(move |campaign| campaign.import(&actor, &applied, agreed.replace)).await?;
    files.forget(file);
    plans.forget(agreed.plan);
    Ok(done(&visitor, &plan, &outcome))
}
