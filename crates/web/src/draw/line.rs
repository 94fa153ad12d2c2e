//! Lines of the log, and what a deed would say.

use maud::{Markup, html};
use spellwright_kit::{Line, Preview, Tone};

use super::dice;

/// Each tone has its own mark as well as its colour.
pub(crate) fn lines<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Markup {
    html! {
        @for line in lines {
            @let tone = match line.tone {
                Tone::Plain => "plain",
                Tone::Good => "good",
                Tone::Mixed => "mixed",
                Tone::Bad => "bad",
                Tone::Overruled => "overruled",
            };
            p.line.(tone) {
                @if let Some(rolled) = &line.rolled { (dice::rolled(rolled)) }
                span.said { (line.text) @if line.gm_only { " " span.badge { "GM only" } } }
            }
        }
    }
}

pub(crate) fn preview(preview: &Preview) -> Markup {
    html! {
        (lines(&preview.lines))
        @if let Some(forecast) = &preview.forecast {
            p.forecast {
                strong { (forecast.headline) }
                @match forecast.summary.strip_prefix(&forecast.headline) {
                    Some(rest) => (rest),
                    None => {
                        @let is_new = |part: &&str| !forecast.headline.split(", ").any(|said| said == *part);
                        ": " (forecast.summary.split(", ").filter(is_new).collect::<Vec<_>>().join(", "))
                    }
                }
            }
        }
    }
}
