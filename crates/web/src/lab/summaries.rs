//! The two tools that sum up: a system's report, and the campaign's playtest.

use axum::{
    extract::{Query, State},
    response::{IntoResponse, Response},
};
use maud::{Markup, html};
use spellwright_lab::{Playtest, Report};

use super::{Tool, address::Address, controls, download};
use crate::{access::Visitor, app::App, problem::Answer};

pub(super) async fn report(
    State(app): State<App>,
    visitor: Visitor,
    Query(address): Query<Address>,
) -> Answer<Response> {
    let snapshot = app.snapshot(visitor.actor.role);
    app.odds(visitor.actor.seat, move |budget| {
        let rules = address.rules(&snapshot);
        let report = Report::new(&rules, address.picked(&rules)?.system, budget)?;
        if address.get("format").is_some() {
            return Ok(download(&format!("{}-report.html", report.system.key), "text/html; charset=utf-8", report.page()));
        }
        let link = |name, value| format!("{}?{}", Tool::Report.path(), address.with(name, value).query_string());
        let content = html! {
            .summary.stack {
                form #lab .row action=(Tool::Report.path()) autocomplete="off" {
                    @let systems = rules.systems().iter().map(|game| controls::choice(game.info().key, game.info().title));
                    (controls::select("ask", "System", &report.system.key, systems))
                    (controls::base(&address, &snapshot))
                    noscript { button.primary { "Show" } }
                }
                article #answer .card data-live {
                    header.row {
                        h2 { (report.title()) }
                        a.button.small href=(link("format", "html")) download { "Download the page" }
                    }
                    (report)
                }
            }
        };
        Ok(Tool::Report.page(&visitor, &address.shared().query_string(), content).into_response())
    })
    .await
}

/// For the GM alone, since it counts secret rolls, and odds that rest on hidden sheets.
pub(super) async fn playtest(
    State(app): State<App>,
    visitor: Visitor,
    Query(address): Query<Address>,
) -> Answer<Markup> {
    visitor.actor.must_be_gm("see the playtest, which counts secret rolls")?;
    let playtest = app.read_at_length(visitor.actor.seat, Playtest::of).await?;
    app.odds(visitor.actor.seat, move |_| {
        let exhibits = playtest.exhibits(&spellwright_systems::rules());
        let content = html! {
            article.summary.card {
                p.lead { "This campaign's casts and dice, held against their odds. Whatever was undone is left out." }
                @for exhibit in &exhibits { (exhibit.html()) }
            }
        };
        Ok(Tool::Playtest.page(&visitor, &address.shared().query_string(), content))
    })
    .await
}
