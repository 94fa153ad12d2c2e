//! The pages under `/files`: printing, downloads, imports and the spell builder.

mod backups;
mod builder;
mod download;
mod stream;
mod upload;
mod waiting;

use axum::{Router, extract::State, routing::get};
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use spellwright_campaign::transfer::{Plan, lists, table_names};
use spellwright_kit::{Common, Id, Scene, System, words};

use crate::{
    access::Visitor,
    app::{App, aside},
    assets::{CSS, SCRIPT, asset},
    problem::{Answer, Problem},
    shell::{Page, Tab},
};

/// A list can bring thousands.
const MOST_CHANGES_SHOWN: usize = 500;

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route("/files", get(index))
        .route("/assets/files.css", asset(CSS, include_str!("files.css")))
        .route("/assets/forecast.js", asset(SCRIPT, include_str!("forecast.js")))
        .merge(backups::routes())
        .merge(download::routes())
        .merge(upload::routes())
        .merge(builder::routes())
}

fn page(title: &str) -> Page<'_> {
    Page::new(title).tab(Tab::Files).style("/assets/files.css")
}

async fn index(State(app): State<App>, visitor: Visitor) -> Answer<Markup> {
    let snapshot = app.snapshot(visitor.actor.role);
    aside(move || {
        let (scene, is_gm) = (&snapshot.view.scene, visitor.is_gm());
        let content = html! {
            h1 { "Files" }
            div.files {
                div.stack { @if is_gm { (upload::form()) } (books(scene, is_gm)) }
                div.stack { (campaign(is_gm)) @if is_gm { (backups::card(&app)) } (content(scene, is_gm)) }
            }
        };
        Ok::<_, Problem>(page("Files").render(&visitor, content))
    })
    .await
}

/// A name, and links that each say whose they are to a screen reader.
fn shelf(name: &str, about: &str, links: &[(&str, String)]) -> Markup {
    html! {
        li {
            div { b { (name) } @if !about.is_empty() { small { (about) } } }
            div.row { @for (label, address) in links { a.button.small href=(address) aria-label={ (label) ": " (name) } { (label) } } }
        }
    }
}

/// The GM's copy of a book, if the players' leaves something out.
fn with_secrets(scene: &Scene, id: Id) -> Option<(&'static str, String)> {
    let has_secret_rules = scene.game_of(id).is_ok_and(|game| !game.secrets(&scene.rules).is_empty());
    let is_cut = has_secret_rules || !scene.table.settings.odds;
    let is_players_caster =
        scene.table.is_open(id) && scene.character(id).is_ok_and(|it| it.system != Common::INFO.key);
    (is_cut && is_players_caster).then(|| ("The GM's copy", format!("/files/print/{}?secrets=true", id.0)))
}

fn books(scene: &Scene, is_gm: bool) -> Markup {
    html! {
        section.card {
            h2 { "Spell books" }
            p.muted { "Each opens as a page to print, with the rules in brief and the caster's odds." }
            ul.shelf {
                @for (id, character) in scene.table.characters.iter().filter(|(_, it)| is_gm || !it.hidden) {
                    @let system = scene.game_of(*id).map_or("", |game| game.info().title);
                    @let links = [("Print", format!("/files/print/{}", id.0)), ("Download", format!("/files/character/{}", id.0))];
                    @let links: Vec<_> = links.into_iter().chain(with_secrets(scene, *id).filter(|_| is_gm)).collect();
                    (shelf(&character.name, if character.retired { "Retired" } else { system }, &links))
                }
                @for system in scene.rules.systems().iter().map(|game| game.info()) {
                    (shelf(system.title, "A blank book", &[("Print", format!("/files/blank/{}", system.key))]))
                }
            }
        }
    }
}

fn campaign(is_gm: bool) -> Markup {
    let download = |address: &str| ("Download", address.to_owned());
    html! {
        section.card {
            h2 { "Take everything out" }
            ul.shelf {
                @if is_gm {
                    (shelf("The whole campaign", "Sheets, open casts, the log and house rules, secrets too. Import it to get all of it back.", &[download("/files/campaign?secrets=true")]))
                }
                (shelf("The players' copy", "The campaign without the GM's secrets.", &[download("/files/campaign")]))
                (shelf("The log", "As Markdown, for a write-up. It has no secrets.", &[download("/files/log")]))
                @if is_gm { (shelf("The GM's log", "The same, with the secrets marked.", &[download("/files/log?secrets=true")])) }
            }
        }
    }
}

fn content(scene: &Scene, is_gm: bool) -> Markup {
    html! {
        section.card {
            h2 { "Lists" @if is_gm { " and roll tables" } }
            ul.shelf {
                @for list in lists(&scene.rules) {
                    @let links = [
                        ("CSV", format!("/files/list/{}", list.key)),
                        ("Template", format!("/files/list/{}?template=true", list.key)),
                        ("Add one", format!("/files/new?list={}", list.key)),
                    ];
                    (shelf(&words::capital(list.key), list.system.title, &links[..if is_gm { 3 } else { 2 }]))
                }
                @for name in table_names(&scene.rules).iter().filter(|_| is_gm) {
                    @let address = format!("/files/table?name={}", utf8_percent_encode(name, NON_ALPHANUMERIC));
                    @let (title, system) = table_title(scene, name);
                    (shelf(&title, &format!("A roll table{system}"), &[("For Foundry", address)]))
                }
            }
        }
    }
}

/// A system's own table is named like `wicche.consequences`.
fn table_title(scene: &Scene, name: &str) -> (String, String) {
    match name.split_once('.').and_then(|(system, table)| Some((scene.rules.game(system).ok()?, table))) {
        Some((game, table)) => (words::capital(table), format!(" of {}", game.info().title)),
        None => (name.into(), String::new()),
    }
}

/// What a plan would do, and a box to tick if anything would be lost.
fn changes(plan: &Plan) -> Markup {
    let more = plan.changes.len().saturating_sub(MOST_CHANGES_SHOWN);
    html! {
        h2 { (plan.summary) }
        @if !plan.changes.is_empty() {
            ul.changes tabindex="0" aria-label="What would change" {
                @for change in plan.changes.iter().take(MOST_CHANGES_SHOWN) { li { (change) } }
                @if more > 0 { li { "and " (words::thousands(more as u64)) " more" } }
            }
        }
        @for note in plan.notes.iter().take(MOST_CHANGES_SHOWN) { p.notice { (note) } }
        @if let Some(lost) = &plan.overwrites {
            label.problem.consent { input type="checkbox" name="replace" value="true" required; span { "Overwrite " (lost) } }
        }
    }
}

fn done(visitor: &Visitor, summary: &str, outcome: &str) -> Markup {
    let content = html! {
        section.card.stack.narrow {
            h1 { (summary) }
            p role="status" { (outcome) }
            div.row { a.button.primary href="/" { "Back to the table" } a.button href="/files" { "Files" } }
        }
    };
    page("Done").render(visitor, content)
}
