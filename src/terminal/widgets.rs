//! Clocks, tracks, ladders and lists, drawn in text. Every drawing has its figure beside it.

use spellwright_kit::{Clock, Entry, Source, Widget};

use super::{BOLD, DIM, Page, paint};

/// A longer track is drawn to scale.
const MOST_MARKS: i32 = 24;

fn marks(value: i32, of: i32, [full, empty]: [&str; 2]) -> String {
    let length = of.clamp(0, MOST_MARKS);
    let filled = i64::from(value.min(of).max(0)) * i64::from(length) / i64::from(of.max(1));
    full.repeat(filled as usize) + &paint(DIM, empty.repeat((i64::from(length) - filled) as usize))
}

fn circle(clock: &Clock) -> String {
    marks(clock.filled, clock.of, ["●", "○"])
}

fn spaced(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn aside(note: &str) -> String {
    if note.is_empty() { String::new() } else { format!("({note})") }
}

/// The label and drawing of a widget that fits on one line.
fn row(widget: &Widget) -> Option<(String, String)> {
    let (label, parts) = match widget {
        Widget::Number { label, value } => (label, vec![value.clone()]),
        Widget::Clock { label, clock, note } => {
            (label, vec![circle(clock), format!("{} of {}", clock.filled, clock.of), aside(note)])
        }
        Widget::Track { label, value, of, note } => {
            (label, vec![marks(*value, *of, ["■", "□"]), format!("{value} of {of}"), aside(note)])
        }
        Widget::Ladder { label, rungs, current, full, note } => {
            let rung = |(at, rung): (usize, &String)| match Some(at) == *current {
                true => paint(BOLD, format!("[{rung}]")),
                false => paint(DIM, rung),
            };
            let reached = rungs.iter().enumerate().take((*full).max(current.unwrap_or(0)) + 1).map(rung);
            let below = current.is_none().then(|| paint(BOLD, "[none]"));
            (label, below.into_iter().chain(reached).chain([aside(note)]).collect())
        }
        Widget::Tokens { label, light, dark, .. } => {
            let tokens = |count: i32, token: &str| token.repeat(count.clamp(0, MOST_MARKS) as usize);
            (label, vec![tokens(*light, "◇") + &tokens(*dark, "◆"), format!("{light} light, {dark} dark")])
        }
        Widget::List { .. } | Widget::Text { .. } => return None,
    };
    Some((label.clone(), spaced(parts)))
}

/// How someone is doing, in one line.
pub(crate) fn glance(widgets: &[Widget]) -> String {
    let gauges = widgets.iter().filter(|widget| widget.is_gauge());
    gauges.map(Widget::to_string).collect::<Vec<_>>().join("; ")
}

fn entry_row(entry: &Entry, shared_source: Option<Source>) -> (String, String) {
    let source = entry.source.filter(|_| shared_source.is_none()).map(|source| paint(DIM, format!("[{source}]")));
    (entry.title.clone(), spaced(entry.clocks.iter().map(circle).chain([entry.note.clone()]).chain(source)))
}

impl Page {
    pub(crate) fn widgets(&mut self, indent: &str, widgets: &[Widget]) -> &mut Page {
        for run in widgets.chunk_by(|one, next| row(one).is_some() && row(next).is_some()) {
            // A sheet has room to breathe; what is set in under something else stays tight.
            if indent.is_empty() {
                self.gap();
            }
            match &run[0] {
                Widget::Text { text } => self.after(indent, text),
                Widget::List { label, entries } => self.list(indent, label, entries),
                _ => self.rows(indent, run.iter().filter_map(row)),
            };
        }
        self
    }

    fn list(&mut self, indent: &str, label: &str, entries: &[Entry]) -> &mut Page {
        let first = entries.first().and_then(|entry| entry.source);
        let shared_source = first.filter(|_| entries.iter().all(|entry| entry.source == first));
        let whose = shared_source.map(|source| paint(DIM, format!("[{source}]")));
        let none = entries.is_empty().then(|| paint(DIM, "none yet"));
        self.after(indent, &spaced([paint(BOLD, label)].into_iter().chain(whose).chain(none)));
        self.rows(&format!("{indent}  "), entries.iter().map(|entry| entry_row(entry, shared_source)))
    }
}
