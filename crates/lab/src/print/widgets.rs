//! Widgets in ink. What is filled in is pale, so that a pencil can go over it.

use std::f64::consts::TAU;

use maud::{Markup, PreEscaped, html};
use spellwright_kit::{Clock, Entry, Widget};

pub(super) const SIGIL: PreEscaped<&str> = PreEscaped(
    r#"<svg class="sigil" viewBox="-50 -50 100 100" aria-hidden="true"><circle r="48"/><circle r="43"/><circle r="13"/><path d="M0-43 18.7 38.7-33.6-26.8 41.9 9.6H-41.9L33.6-26.8-18.7 38.7Z"/></svg>"#,
);
/// Past this, a track is written as a number.
const MOST_BOXES: i32 = 40;
/// A longer list is set in two columns.
const MOST_IN_ONE_COLUMN: usize = 12;

/// Gauges first, then figures, then the rest in order.
pub(super) fn sheet(widgets: &[Widget]) -> Markup {
    let is_figure = |widget: &&Widget| matches!(widget, Widget::Number { .. });
    html! {
        div.gauges { @for widget in widgets.iter().filter(|widget| widget.is_gauge()) { (draw(widget)) } }
        div.figures { @for widget in widgets.iter().filter(is_figure) { (draw(widget)) } }
        @for widget in widgets.iter().filter(|widget| !widget.is_gauge() && !is_figure(widget)) { (draw(widget)) }
    }
}

fn draw(widget: &Widget) -> Markup {
    let gauge = |label: &str, note: &str, drawing: Markup| {
        html! {
            div.gauge role="img" aria-label=(widget) { div { h2 { (label) } small { (note) } } div.marks { (drawing) } }
        }
    };
    match widget {
        Widget::Number { label, value } => html! {
            div.figure.wordy[value.chars().count() > 10] { b { (value) } span { (label) } }
        },
        Widget::Clock { label, clock, note } => gauge(label, note, circle(*clock)),
        Widget::Track { label, value, of, note } => {
            let reading = (*value != 0).then(|| format!("{value} of {of}"));
            let words: Vec<String> = reading.into_iter().chain((!note.is_empty()).then(|| note.clone())).collect();
            gauge(label, &words.join(", "), boxes(*value, *of))
        }
        Widget::Ladder { label, rungs, current, full, note } => {
            let rungs = html! {
                @for (at, rung) in rungs.iter().enumerate() {
                    span.rung.filled[Some(at) == *current].beyond[at > *full] { (rung) }
                }
            };
            gauge(label, note, rungs)
        }
        Widget::Tokens { label, light, dark, .. } => gauge(label, "", html! { (light) " light, " (dark) " dark" }),
        Widget::List { label, entries } => html! {
            section.list {
                h2 { (label) }
                ul.columns[entries.len() > MOST_IN_ONE_COLUMN] { @for entry in entries { (row(entry)) } }
            }
        },
        Widget::Text { text } => html! { p.text { (text) } },
    }
}

fn boxes(value: i32, of: i32) -> Markup {
    html! {
        @if of > MOST_BOXES { span.rung.wide {} "of " (of) }
        @else { @for at in 1..=of { span.box.filled[at <= value] { (at) } } }
    }
}

fn row(entry: &Entry) -> Markup {
    html! {
        li.unwritten[entry.title.is_empty()] {
            div {
                b { (entry.title) }
                @if let Some(source) = entry.source { " " small { (source) } }
                @if !entry.note.is_empty() { p { (entry.note) } }
            }
            @if !entry.clocks.is_empty() {
                div.marks { @for (at, clock) in entry.clocks.iter().enumerate() { span { (circle(*clock)) small { (at) } } } }
            }
        }
    }
}

/// A circle cut in equal parts, filled clockwise from the top.
fn circle(Clock { filled, of }: Clock) -> Markup {
    let rim = |part: i32| {
        let (sine, cosine) = (TAU * f64::from(part) / f64::from(of.max(1))).sin_cos();
        format!("{:.2} {:.2}", 20.0 * sine, -20.0 * cosine)
    };
    let spokes: String = (0..of).filter(|_| of > 1).map(|part| format!("M0 0L{}", rim(part))).collect();
    html! {
        svg.clock viewBox="-21 -21 42 42" role="img" aria-label={ (filled) " of " (of) } {
            @if filled >= of {
                circle.filled r="20" {}
            } @else if filled > 0 {
                path.filled d={ "M0 0V-20A20 20 0 " (u8::from(filled * 2 > of)) " 1 " (rim(filled)) "Z" } {}
            }
            circle r="20" {}
            path d=(spokes) {}
        }
    }
}
