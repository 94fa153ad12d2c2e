//! Importing: the GM sends a file, sees what it would change, and then agrees to that.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Extension, Form, Router,
    extract::{DefaultBodyLimit, Multipart, Path, Query, State, multipart::MultipartError},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use spellwright_campaign::{
    Fault,
    transfer::{Choices, Import, Plan},
};
use spellwright_engine::Who;
use spellwright_kit::limits;

use super::{changes, done, page, waiting::Waiting};
use crate::{
    access::Visitor,
    app::{App, aside, locked},
    problem::{Answer, Problem, sentence},
};

const LIFETIME: Duration = Duration::from_secs(30 * 60);

#[derive(Clone)]
enum Upload {
    Read {
        import: Arc<Import>,
        shown: Option<Shown>,
    },
    /// The file is let go, and a second click or a reload is told the same again.
    Done {
        summary: String,
        outcome: String,
    },
}

/// The plan that was last put on screen.
#[derive(Clone)]
struct Shown {
    number: u64,
    choices: Choices,
    plan: Arc<Plan>,
}

type Uploads = Extension<Arc<Waiting<Mutex<Upload>>>>;

/// The preview's form.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Chosen {
    into: String,
    only: String,
    name: String,
    /// The number of the plan on screen.
    #[serde(skip_serializing)]
    plan: Option<u64>,
    #[serde(skip_serializing)]
    replace: bool,
    /// Import was pressed, but what it would do had first to be shown.
    again: bool,
}

impl Chosen {
    fn choices(&self) -> Choices {
        let given = |text: &String| (!text.trim().is_empty()).then(|| text.clone());
        Choices { into: given(&self.into), only: given(&self.only), name: given(&self.name) }
    }
}

pub(super) fn routes() -> Router<App> {
    Router::new()
        // The limit depends on the kind of file, so `receive` applies it.
        .route("/files/import", post(receive).layer(DefaultBodyLimit::disable()))
        .route("/files/import/{ticket}", get(preview).post(apply))
        .route("/files/import/{ticket}/forecast", post(forecast))
        .layer(Extension(Waiting::<Mutex<Upload>>::new(LIFETIME)))
}

pub(super) fn form() -> Markup {
    html! {
        form.card.stack method="post" action="/files/import" enctype="multipart/form-data" {
            h2 { "Bring something in" }
            div.field {
                label for="file" { "File" }
                small #kinds {
                    "A campaign or a character from Spellwright; spells, rituals or roll tables as a spreadsheet or "
                    "Markdown; or roll tables from Foundry or Datasworn."
                }
                input #file type="file" name="file" aria-describedby="kinds";
            }
            div.field {
                label for="pasted" { "Or paste a table or a list" }
                textarea #pasted name="pasted" rows="3" placeholder="1-2 Smoke fills the room.\n3-4 A bell rings." {}
            }
            button.primary { "See what it would change" }
        }
    }
}

async fn receive(visitor: Visitor, Extension(uploads): Uploads, mut sent: Multipart) -> Answer<Redirect> {
    visitor.actor.must_be_gm("import")?;
    let broken = |error: MultipartError| Problem::new(error.status(), "the file did not arrive whole; send it again");
    let refused = |why: &str| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, why);
    let mut given = None;
    while let Some(mut field) = sent.next_field().await.map_err(broken)? {
        let file = field.file_name().filter(|name| !name.is_empty()).map(str::to_owned);
        let mut bytes = Vec::new();
        // What is past the limit is read and dropped, since a browser shows no answer until it has sent it all.
        while let Some(chunk) = field.chunk().await.map_err(broken)? {
            if bytes.len() <= limits::IMPORTED_FILE || bytes.len() <= Import::limit(&bytes) {
                bytes.extend_from_slice(&chunk);
            }
        }
        let name = file.or_else(|| (!bytes.trim_ascii().is_empty()).then(|| "pasted text".into()));
        if name.is_some_and(|name| given.replace((name, bytes)).is_some()) {
            return Err(refused("both a file and pasted text were sent; go back, and clear one of them"));
        }
    }
    let (name, bytes) = given.ok_or_else(|| refused("nothing was sent; choose a file, or paste some text"))?;
    let import = aside(move || Import::read(&name, bytes.as_slice())).await?.into();
    let ticket = uploads.keep(Mutex::new(Upload::Read { import, shown: None }));
    Ok(Redirect::to(&format!("/files/import/{ticket}")))
}

fn find(visitor: &Visitor, uploads: &Uploads, ticket: u64) -> Answer<Arc<Mutex<Upload>>> {
    visitor.actor.must_be_gm("import")?;
    let lapsed = || Problem::missing("that upload has lapsed; see the log for whether it came in, or send it again");
    uploads.get(ticket).ok_or_else(lapsed)
}

async fn plan(app: &App, visitor: &Visitor, import: Arc<Import>, choices: Choices) -> Answer<Arc<Plan>> {
    let actor = visitor.actor.clone();
    app.read_at_length(actor.seat, move |campaign| campaign.plan(&actor, &import, &choices).map(Arc::new)).await
}

/// What these choices would change, or why they cannot be made.
async fn verdict(app: &App, visitor: &Visitor, upload: &Mutex<Upload>, choices: Choices) -> (StatusCode, Markup) {
    let Upload::Read { import, .. } = locked(upload).clone() else {
        return (StatusCode::OK, html! { p { "This has been imported already." } });
    };
    match plan(app, visitor, import, choices.clone()).await {
        Err(Problem { status, refusal }) => {
            (status, html! { p.problem.lines role="alert" { (sentence(&refusal.message)) } })
        }
        Ok(plan) => {
            let number: u64 = rand::random();
            let markup = html! {
                (changes(&plan))
                @if plan.is_idle() { p { "There is nothing to change." } }
                input type="hidden" name="plan" value=(number);
            };
            if let Upload::Read { shown, .. } = &mut *locked(upload) {
                *shown = Some(Shown { number, choices, plan });
            }
            (StatusCode::OK, markup)
        }
    }
}

async fn preview(
    State(app): State<App>,
    visitor: Visitor,
    uploads: Uploads,
    Path(ticket): Path<u64>,
    Query(chosen): Query<Chosen>,
) -> Answer<(StatusCode, Markup)> {
    let upload = find(&visitor, &uploads, ticket)?;
    let import = match locked(&upload).clone() {
        Upload::Done { summary, outcome } => return Ok((StatusCode::OK, done(&visitor, &summary, &outcome))),
        Upload::Read { import, .. } => import,
    };
    let (status, verdict) = verdict(&app, &visitor, &upload, chosen.choices()).await;
    let is_again = chosen.again;
    let rules = app.snapshot(Who::Gm).view.scene.rules.clone();
    let options = aside(move || Answer::Ok(options(&import, &import.places(&rules), &chosen))).await?;
    let address = format!("/files/import/{ticket}");
    let content = html! {
        div.stack.narrow {
            h1 { "Before you import" }
            form.card.stack method="post" action=(address) data-forecast={ (address) "/forecast" } autocomplete="off" {
                @if is_again { p.notice role="status" { "Nothing was imported yet. This is how it stands now." } }
                div #forecast .stack aria-live="polite" { (verdict) }
                (options)
                div.row { button.primary { "Import" } a.button.quiet href="/files" { "Back to Files" } }
            }
        }
    };
    Ok((status, page("Import").script("/assets/forecast.js").render(&visitor, content)))
}

fn options(import: &Import, places: &[String], chosen: &Chosen) -> Markup {
    let parts = import.parts();
    let select = |name: &str, label: &str, usual: &str, values: &[String], picked: &str| {
        html! {
            div.field {
                label for=(name) { (label) }
                select id=(name) name=(name) {
                    option value="" { (usual) }
                    @for value in values { option value=(value) selected[value == picked] { (value) } }
                }
            }
        }
    };
    html! {
        @if parts.len() > 1 { (select("only", "Take only", "All of it", &parts, &chosen.only)) }
        @if !places.is_empty() { (select("into", "Put it into", "Its usual place", places, &chosen.into)) }
        @if import.can_be_renamed() {
            div.field { label for="name" { "Under another name" } input #name name="name" value=(chosen.name); }
        }
    }
}

async fn forecast(
    State(app): State<App>,
    visitor: Visitor,
    uploads: Uploads,
    Path(ticket): Path<u64>,
    Form(chosen): Form<Chosen>,
) -> Answer<Markup> {
    let upload = find(&visitor, &uploads, ticket)?;
    Ok(verdict(&app, &visitor, &upload, chosen.choices()).await.1)
}

/// Does what the form says, even if the preview had not caught up with it. What cannot be done is shown afresh.
async fn apply(
    State(app): State<App>,
    visitor: Visitor,
    uploads: Uploads,
    Path(ticket): Path<u64>,
    Form(chosen): Form<Chosen>,
) -> Answer<Response> {
    let upload = find(&visitor, &uploads, ticket)?;
    if let Some(plan) = agreed(&app, &visitor, &upload, &chosen).await {
        carry_out(&app, &visitor, upload.clone(), plan).await?;
    }
    if let Upload::Done { summary, outcome } = &*locked(&upload) {
        return Ok(done(&visitor, summary, outcome).into_response());
    }
    let again = serde_urlencoded::to_string(Chosen { again: true, ..chosen }).map_err(|_| Problem::bug())?;
    Ok(Redirect::to(&format!("/files/import/{ticket}?{again}")).into_response())
}

/// Consent to an overwrite counts only for the plan that was on screen.
async fn agreed(app: &App, visitor: &Visitor, upload: &Mutex<Upload>, chosen: &Chosen) -> Option<Arc<Plan>> {
    let Upload::Read { import, shown } = locked(upload).clone() else { return None };
    let choices = chosen.choices();
    let (plan, consents) = match shown.filter(|shown| Some(shown.number) == chosen.plan && shown.choices == choices) {
        Some(shown) => (shown.plan, chosen.replace),
        None => (plan(app, visitor, import, choices).await.ok()?, false),
    };
    (consents || plan.overwrites.is_none()).then_some(plan)
}

/// Unless the campaign has moved on. Writers take turns and are never cancelled, so a second click finds it done.
async fn carry_out(app: &App, visitor: &Visitor, upload: Arc<Mutex<Upload>>, plan: Arc<Plan>) -> Answer<()> {
    let actor = visitor.actor.clone();
    app.write(move |campaign| {
        if matches!(*locked(&upload), Upload::Done { .. }) {
            return Ok(());
        }
        match campaign.import(&actor, &plan, true) {
            Err(Fault::Stale(_)) => {}
            outcome => *locked(&upload) = Upload::Done { summary: plan.summary.clone(), outcome: outcome? },
        }
        Ok(())
    })
    .await
}
