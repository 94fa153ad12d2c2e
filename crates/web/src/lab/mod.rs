//! The pages under `/lab`. Each is a form whose answers are its address, so a link shares it.

mod address;
mod controls;
mod sending;
mod studies;
mod summaries;

use std::sync::LazyLock;

use axum::{
    Router,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::get,
};
use maud::{Markup, html};

use crate::{
    access::Visitor,
    app::App,
    assets::{CSS, SCRIPT, asset},
    shell::{Page, Tab},
};

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Explore,
    Compare,
    Find,
    Report,
    Playtest,
}

impl Tool {
    const ALL: [Tool; 5] = [Tool::Explore, Tool::Compare, Tool::Find, Tool::Report, Tool::Playtest];

    fn path(self) -> &'static str {
        match self {
            Tool::Explore => "/lab",
            Tool::Compare => "/lab/compare",
            Tool::Find => "/lab/find",
            Tool::Report => "/lab/report",
            Tool::Playtest => "/lab/playtest",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Tool::Explore => "Explore",
            Tool::Compare => "Compare",
            Tool::Find => "Work backwards",
            Tool::Report => "Reports",
            Tool::Playtest => "Playtest",
        }
    }

    /// `carried` is the query that goes along to the other tools.
    fn page(self, visitor: &Visitor, carried: &str, content: Markup) -> Markup {
        let content = html! {
            h1 { "The lab" span.unseen { ": " (self.title()) } }
            nav #tools .tools aria-label="The lab's tools" data-live {
                @for tool in Tool::ALL.into_iter().filter(|tool| *tool != Tool::Playtest || visitor.is_gm()) {
                    a href={ (tool.path()) @if !carried.is_empty() { "?" (carried) } }
                        aria-current=[(tool == self).then_some("page")] { (tool.title()) }
                }
            }
            (content)
        };
        Page::new(self.title()).tab(Tab::Lab).style("/assets/lab.css").script("/assets/lab.js").render(visitor, content)
    }
}

static STYLE: LazyLock<String> = LazyLock::new(|| [spellwright_lab::STYLE, include_str!("lab.css")].concat());

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route(Tool::Explore.path(), get(studies::explore))
        .route(Tool::Compare.path(), get(studies::compare).post(sending::send))
        .route(Tool::Find.path(), get(studies::find))
        .route(Tool::Report.path(), get(summaries::report))
        .route(Tool::Playtest.path(), get(summaries::playtest))
        .route("/assets/lab.css", asset(CSS, &STYLE))
        .route("/assets/lab.js", asset(SCRIPT, include_str!("lab.js")))
}

/// `name` must be ours, and never a user's text.
fn download(name: &str, media_type: &str, text: String) -> Response {
    ([(CONTENT_TYPE, media_type), (CONTENT_DISPOSITION, &format!("attachment; filename=\"{name}\""))], text)
        .into_response()
}
