//! Clocks, tracks, ladders, tokens and lists.

use std::f64::consts::TAU;

use maud::{Markup, html};
use spellwright_kit::{Clock, Entry, Offer, Source, Widget};

/// Past this many, segments, boxes and tokens are too small to count, and a figure says it better.
const MOST_MARKS: i32 = 24;
/// A list of over twice this many rows folds the rest away, so that what follows it stays in reach.
const FIRST_ROWS: usize = 5;

/// Draws a row's offers, or nothing for someone who is only watching.
pub(crate) type Buttons<'a> = &'a dyn Fn(&[Offer]) -> Markup;

pub(crate) fn no_buttons(_: &[Offer]) -> Markup {
    html! {}
}

fn circle(Clock { filled, of }: Clock) -> Markup {
    let point = |turn: f64| format!("{:.1} {:.1}", 20.0 * (turn * TAU).sin(), -20.0 * (turn * TAU).cos());
    let at = |segment: i32| f64::from(segment) / f64::from(of);
    let spokes: String =
        (0..of).filter(|_| (2..=MOST_MARKS).contains(&of)).map(|n| format!("M0 0L{}", point(at(n)))).collect();
    html! {
        svg.circle viewBox="-22 -22 44 44" aria-hidden="true" {
            circle.filled[filled >= of] r="20" {}
            @if (1..of).contains(&filled) {
                path.filled d={ "M0 0V-20A20 20 0 " (u8::from(at(filled) > 0.5)) " 1 " (point(at(filled))) "z" } {}
            }
            path d=(spokes) {}
            circle.rim r="20" {}
        }
    }
}

fn boxes(value: i32, of: i32) -> Markup {
    html! {
        @if of.max(value) > MOST_MARKS {
            progress max=(of.max(1)) value=(value.max(0)) aria-hidden="true" {}
        } @else {
            span.boxes { @for n in 1..=of.max(value) { i.on[n <= value].over[n > of] {} } }
        }
    }
}

fn caption(label: &str, figure: Markup, note: &str) -> Markup {
    html! { p.caption { span.label { (label) } " " (figure) @if !note.is_empty() { " " span.note { (note) } } } }
}

fn out_of(value: i32, of: i32) -> Markup {
    html! { span.figure { b { (value.to_string().replace('-', "−")) } " of " (of) } }
}

/// A list's row. Its circles repeat what its note says.
pub(crate) fn entry(entry: &Entry, buttons: Buttons<'_>) -> Markup {
    html! {
        li {
            div.about {
                h3 { (entry.title) }
                @if !entry.clocks.is_empty() { span.circles { @for clock in &entry.clocks { (circle(*clock)) } } }
                p {
                    (entry.note)
                    @if let Some(source) = entry.source {
                        " " span.badge.house[source == Source::House] { (source) }
                    }
                }
            }
            (buttons(&entry.offers))
        }
    }
}

fn widget(widget: &Widget, buttons: Buttons<'_>) -> Markup {
    match widget {
        Widget::Number { label, value } => {
            html! { p.stat.wordy[value.len() > 4] { span.label { (label) } " " b { (value) } } }
        }
        Widget::Clock { label, clock, note } => html! {
            div.gauge.clock { (circle(*clock)) (caption(label, out_of(clock.filled, clock.of), note)) }
        },
        Widget::Track { label, value, of, note } => html! {
            div.gauge.track { (caption(label, out_of(*value, *of), note)) (boxes(*value, *of)) }
        },
        Widget::Ladder { label, rungs, current, full, note } => {
            let rung = |at: Option<usize>| at.and_then(|at| rungs.get(at)).map_or("none", String::as_str);
            html! {
                div.gauge.ladder {
                    (caption(label, html! { span.figure { b { (rung(*current)) } " of " (rung(Some(*full))) } }, note))
                    span.rungs aria-hidden="true" {
                        @for (at, name) in rungs.iter().enumerate() {
                            span.rung.now[Some(at) == *current].spent[Some(at) > *current].beyond[at > *full] {
                                span.die data-die=(name) { (name) }
                            }
                        }
                    }
                }
            }
        }
        Widget::Tokens { label, light, dark, offers } => html! {
            div.gauge.tokens {
                (caption(label, html! { span.figure { b { (light) } " light, " b { (dark) } " dark" } }, ""))
                span.coins {
                    @for _ in 0..*light.min(&MOST_MARKS) { i.light {} }
                    @for _ in 0..*dark.min(&MOST_MARKS) { i.dark {} }
                }
                (buttons(offers))
            }
        },
        Widget::List { label, entries } => {
            let rows = |rows: &[Entry]| html! { ul { @for row in rows { (entry(row, buttons)) } } };
            let (first, rest) =
                entries.split_at(if entries.len() > 2 * FIRST_ROWS { FIRST_ROWS } else { entries.len() });
            html! {
                div.list {
                    h2 { (label) }
                    (rows(first))
                    @if !rest.is_empty() { details { summary { "Show the rest" } (rows(rest)) } }
                }
            }
        }
        Widget::Text { text } => html! { p.prose { (text) } },
    }
}

pub(crate) fn widgets<'a>(all: impl IntoIterator<Item = &'a Widget>, buttons: Buttons<'_>) -> Markup {
    let mut all: Vec<&Widget> = all.into_iter().collect();
    // Gauges lead, so that the small figures can share their rows.
    all.sort_by_key(|one| !one.is_gauge());
    html! { @if !all.is_empty() { div.widgets { @for one in all { (widget(one, buttons)) } } } }
}
