//! Why a request failed: JSON for programs and our script, and a page for a browser.

use axum::{
    Extension, Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use maud::{Markup, html};
use spellwright_campaign::Fault;
use spellwright_kit::{Refusal, words};

use crate::shell::Page;

pub(crate) type Answer<T> = Result<T, Problem>;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) status: StatusCode,
    pub(crate) refusal: Refusal,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, message: impl Into<String>) -> Problem {
        Problem { status, refusal: Refusal::new(message) }
    }

    pub(crate) fn bug() -> Problem {
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "Spellwright hit a bug; the campaign is safe, so carry on")
    }

    pub(crate) fn missing(message: impl Into<String>) -> Problem {
        Problem::new(StatusCode::NOT_FOUND, message)
    }

    pub(crate) fn page(&self) -> Markup {
        let is_stranger = self.status == StatusCode::UNAUTHORIZED;
        let title = match self.status {
            _ if is_stranger => "This table is private",
            StatusCode::NOT_FOUND => "Nothing here",
            _ => "That was not done",
        };
        Page::new(title).bare(html! {
            p.lead { (sentence(&self.refusal.message)) }
            @if !is_stranger { a.button href="/" { "Back to the table" } }
        })
    }
}

/// A refusal's message as a sentence, with quotation marks for its backticks.
pub(crate) fn sentence(message: &str) -> String {
    let marks = [""].into_iter().chain(["“", "”"].into_iter().cycle());
    let quoted: String = marks.zip(message.split('`')).flat_map(<[&str; 2]>::from).collect();
    words::capital(&quoted) + if message.ends_with(['.', '?', '!']) { "" } else { "." }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        Problem { status: StatusCode::UNPROCESSABLE_ENTITY, refusal }
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Problem {
        match fault {
            Fault::Refused(refusal) => refusal.into(),
            Fault::Forbidden(why) => Problem::new(StatusCode::FORBIDDEN, why),
            Fault::Stale(why) => Problem::new(StatusCode::CONFLICT, why),
            Fault::Storage(why) | Fault::Damaged(why) | Fault::Lost(why) => {
                Problem::new(StatusCode::INSUFFICIENT_STORAGE, why)
            }
        }
    }
}

/// The guard swaps the JSON for [`Problem::page`] if a browser asked for a page.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Extension(self.clone()), Json(self.refusal)).into_response()
    }
}
