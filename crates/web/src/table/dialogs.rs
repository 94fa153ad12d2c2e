//! What opens over a screen: a form, the rules, older entries. Each is also a page of its own.

use axum::{
    Router,
    extract::{Path, Query, State},
    routing::get,
};
use maud::{Markup, html};
use serde::Deserialize;
use spellwright_campaign::{Page, View};
use spellwright_engine::Who;
use spellwright_kit::{Form, Input, Result, names, refuse};

use super::{
    casters,
    controls::{self, Controls, Sort, hidden},
    deeds::Sent,
    log,
};
use crate::{
    access::Visitor,
    app::{App, aside},
    draw::{dice, field, icon::Icon},
    problem::{Answer, Problem},
};

const OLDER: u32 = 100;

pub(super) fn routes() -> Router<App> {
    Router::new().route("/form", get(form)).route("/rules/{system}", get(rules)).route("/log/older", get(older))
}

/// The script lifts `#leaf` out of this page and into its dialog.
pub(super) fn leaf(visitor: &Visitor, title: &str, system: Option<&str>, content: Markup) -> Markup {
    let leaf = html! {
        div #leaf .leaf data-system=[system] {
            header {
                h1 #leaf-title tabindex="-1" autofocus { (title) }
                a.button.quiet.round href="/" data-close aria-label="Close" { (Icon::Close) }
            }
            (content)
        }
    };
    controls::with_keys(super::page(title).render(visitor, leaf))
}

async fn form(State(app): State<App>, visitor: Visitor, Query(sent): Query<Sent>) -> Answer<Markup> {
    let (snapshot, character) = (app.snapshot(visitor.actor.role), sent.character()?);
    visitor.must_play(&snapshot.view, character)?;
    aside(move || {
        let (view, scene) = (&snapshot.view, &snapshot.view.scene);
        let controls = Controls { view, character };
        let (sort, form) = find(view, &sent)?;
        let made = form.id.strip_prefix(casters::NEW).and_then(|key| scene.rules.game(key).ok());
        let system = character.map(|id| scene.game_of(id)).transpose()?.or(made).map(|game| game.info().key);
        // Every override is within reach of the one that the GM's screen links to.
        let mut overrides = if form.id == "adjust" { controls.offered()? } else { Vec::new() };
        overrides.retain(|other| other.who == Who::Gm && other.id != form.id);
        let content = html! {
            @if let Some(id) = character { p.eyebrow { (scene.name(id)) } }
            @if !overrides.is_empty() { (controls.forms(Sort::Action, &overrides)) }
            (filled_in(controls, sort, &form, &field::answers(&sent.0)))
        };
        Ok::<_, Problem>(leaf(&visitor, &form.title, system, content))
    })
    .await
}

fn find(view: &View, sent: &Sent) -> Result<(Sort, Form)> {
    match (sent.get("action"), sent.get("event"), sent.character()?) {
        (Some(action), _, character) => Ok((Sort::Action, view.scene.form(character, action)?)),
        (_, Some(event), Some(id)) => {
            let events = view.scene.cast_view(id)?.events;
            let form = names::find("event just now called", event, events.iter().map(|form| (form.id.as_str(), form)))?;
            Ok((Sort::Event, form.clone()))
        }
        _ => refuse!("say which action's form to show"),
    }
}

fn filled_in(controls: Controls<'_>, sort: Sort, form: &Form, given: &Input) -> Markup {
    let verb = match form {
        Form { casts: true, .. } => "Cast",
        Form { rolls: true, .. } => "Roll",
        Form { overwrites: true, .. } => "Save",
        _ if form.id.starts_with(casters::NEW) => "Join the table",
        _ => &form.title,
    };
    html! {
        form.asking id={ "form-" (form.id) } method="post" action="/act" autocomplete="off" data-send
            data-preview=(if form.overwrites { "on-change" } else { "at-once" }) {
            // Enter presses a form's first button, which must not be one of the dice pad's.
            button.unseen tabindex="-1" aria-hidden="true" {}
            (controls.envelope())
            (hidden(sort.name(), &form.id))
            @if !form.help.is_empty() { p.muted { (form.help) } }
            (field::fields(&form.fields, given))
            footer {
                div.preview data-keep aria-live="polite" {}
                div.problem role="alert" data-keep {}
                (controls.secret_switch())
                button.primary.submit { span { (verb) } " " small.odds data-keep {} (dice::entered_note()) }
            }
        }
    }
}

async fn rules(State(app): State<App>, visitor: Visitor, Path(system): Path<String>) -> Answer<Markup> {
    let rules = app.snapshot(visitor.actor.role).view.scene.rules.clone();
    let game = rules.game(&system)?;
    let content = html! {
        @for (heading, text) in game.reminder(&rules) { div { h2 { (heading) } p.prose { (text) } } }
        p { small { (rules.credit(game.info())) } }
    };
    Ok(leaf(&visitor, game.info().title, Some(game.info().key), content))
}

#[derive(Deserialize)]
struct Older {
    before: i64,
}

async fn older(State(app): State<App>, visitor: Visitor, Query(Older { before }): Query<Older>) -> Answer<Markup> {
    let (viewer, page) = (visitor.actor.role, Page { before: Some(before), limit: OLDER, ..Page::default() });
    let entries = app.read(move |campaign| campaign.log(viewer, page)).await?;
    let content = html! {
        div { @for entry in entries.iter().rev().filter(|entry| !entry.lines.is_empty()) { (log::entry(entry, viewer, None)) } }
        @if entries.len() == OLDER as usize { (log::older(&entries[0])) } @else { p.muted { "The story begins here." } }
    };
    Ok(leaf(&visitor, "Earlier in the log", None, content))
}
