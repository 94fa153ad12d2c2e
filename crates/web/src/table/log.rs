//! The shared log, newest first.

use std::{
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
};

use jiff::tz::TimeZone;
use maud::{Markup, html};
use spellwright_campaign::Entry;
use spellwright_engine::Who;

use super::section::{Piece, Section};
use crate::{
    draw::line::lines,
    snapshot::{RECENT, Snapshot},
};

/// Scrambles entries' numbers, whose gaps would show players where the GM did something in secret.
static SCRAMBLE: LazyLock<RandomState> = LazyLock::new(RandomState::new);
static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);

pub(super) fn entry(entry: &Entry, viewer: Who, element: Option<&str>) -> Markup {
    html! {
        article.entry.undone[entry.undone].veiled[entry.secret] id=[element] {
            p.byline {
                b { (entry.by) }
                @if entry.secret { span.badge { "secret" } }
                @if entry.undone { span.badge { "undone" } }
                time datetime=(entry.time) {
                    @if viewer == Who::Gm { "#" (entry.id) " · " }
                    (ZONE.to_datetime(entry.time).strftime("%-d %b %H:%M"))
                }
            }
            (lines(&entry.lines))
        }
    }
}

pub(super) fn older(before: &Entry) -> Markup {
    html! { a.button.small href={ "/log/older?before=" (before.id) } data-dialog { "Older entries" } }
}

pub(super) fn pane(snapshot: &Snapshot) -> Section {
    let told = snapshot.log.iter().rev().filter(|one| !one.lines.is_empty());
    let piece = |one: &Entry| {
        Piece::new(format!("e{:x}", SCRAMBLE.hash_one(one.id)), |id| entry(one, snapshot.viewer(), Some(id)))
    };
    let end = Piece::new("log-end", |id| {
        html! {
            p.muted id=(id) {
                @match snapshot.log.first() {
                    None => "Nothing has happened yet.",
                    Some(first) if snapshot.log.len() == RECENT as usize => (older(first)),
                    Some(_) => "The story begins here.",
                }
            }
        }
    });
    let open = r#"<section id="log" class="log" aria-labelledby="log-title"><h2 id="log-title">The log</h2>"#;
    Section::within(open.into(), "</section>", told.map(piece).chain([end]).collect())
}
