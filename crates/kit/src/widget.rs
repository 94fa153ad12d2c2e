//! The closed set of things that every front end knows how to draw.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Input, Source};

/// A `note` is empty, or a word on what the figure means just now, such as "exhausted".
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "widget", rename_all = "snake_case")]
pub enum Widget {
    /// A small figure or word: Willpower 4, Path white.
    Number {
        label: String,
        value: String,
    },
    /// A circle cut in segments.
    Clock {
        label: String,
        clock: Clock,
        note: String,
    },
    /// A row of boxes. `value` may pass `of`, or be negative.
    Track {
        label: String,
        value: i32,
        of: i32,
        note: String,
    },
    /// Rungs from the lowest; `current` is `None` below them all.
    Ladder {
        label: String,
        rungs: Vec<String>,
        current: Option<usize>,
        full: usize,
        note: String,
    },
    /// Two-sided tokens.
    Tokens {
        label: String,
        light: i32,
        dark: i32,
        offers: Vec<Offer>,
    },
    List {
        label: String,
        entries: Vec<Entry>,
    },
    Text {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Clock {
    pub filled: i32,
    pub of: i32,
}

/// A row of a list: a study, a spell, an item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Entry {
    pub title: String,
    pub note: String,
    /// Whose content it is, where that must be shown.
    pub source: Option<Source>,
    pub clocks: Vec<Clock>,
    pub offers: Vec<Offer>,
}

/// A button: an action with some answers filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    pub label: String,
    pub action: String,
    pub input: Input,
    /// Whether it opens the form, where otherwise it is sent at once.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub asks: bool,
}

impl Offer {
    pub fn now(label: impl Into<String>, action: &str, input: Input) -> Offer {
        Offer { label: label.into(), action: action.into(), input, asks: false }
    }

    pub fn asking(label: impl Into<String>, action: &str, input: Input) -> Offer {
        Offer { asks: true, ..Offer::now(label, action, input) }
    }

    /// The buttons of a spell's row: one that casts it at once, and one that opens its form.
    /// A spell that `needs_answers`, such as a target, has only the form.
    pub fn to_cast([at_once, by_form]: [&str; 2], action: &str, spell: &str, needs_answers: bool) -> Vec<Offer> {
        let spell = crate::input([("spell", spell)]);
        if needs_answers {
            vec![Offer::asking(format!("{at_once}…"), action, spell)]
        } else {
            vec![Offer::now(at_once, action, spell.clone()), Offer::asking(by_form, action, spell)]
        }
    }
}

impl Entry {
    pub fn new(title: impl Into<String>, note: impl Into<String>) -> Entry {
        Entry { title: title.into(), note: note.into(), ..Entry::default() }
    }

    #[must_use]
    pub fn offering(mut self, offer: Offer) -> Entry {
        self.offers.push(offer);
        self
    }
}

impl Widget {
    pub fn number(label: impl Into<String>, value: impl ToString) -> Widget {
        Widget::Number { label: label.into(), value: value.to_string() }
    }

    pub fn track(label: impl Into<String>, value: i32, of: i32, note: impl Into<String>) -> Widget {
        Widget::Track { label: label.into(), value, of, note: note.into() }
    }

    pub fn list(label: impl Into<String>, entries: impl IntoIterator<Item = Entry>) -> Widget {
        Widget::List { label: label.into(), entries: entries.into_iter().collect() }
    }

    pub fn text(text: impl Into<String>) -> Widget {
        Widget::Text { text: text.into() }
    }

    /// Whether it shows how someone is doing, and so belongs in the party at a glance.
    pub fn is_gauge(&self) -> bool {
        matches!(self, Widget::Clock { .. } | Widget::Track { .. } | Widget::Ladder { .. } | Widget::Tokens { .. })
    }
}

/// In plain words, as for a screen reader.
impl fmt::Display for Widget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let aside = |note: &str| if note.is_empty() { String::new() } else { format!(" ({note})") };
        match self {
            Widget::Number { label, value } => write!(out, "{label}: {value}"),
            Widget::Clock { label, clock: Clock { filled: value, of }, note }
            | Widget::Track { label, value, of, note } => {
                write!(out, "{label}: {value} of {of}{}", aside(note))
            }
            Widget::Ladder { label, rungs, current, full, note } => {
                let rung = |at: Option<usize>| at.and_then(|at| rungs.get(at)).map_or("none", String::as_str);
                write!(out, "{label}: {} of {}{}", rung(*current), rung(Some(*full)), aside(note))
            }
            Widget::Tokens { label, light, dark, .. } => write!(out, "{label}: {light} light, {dark} dark"),
            Widget::List { label, entries } => {
                write!(out, "{label}:")?;
                entries.iter().try_for_each(|entry| write!(out, "\n  {}{}", entry.title, aside(&entry.note)))
            }
            Widget::Text { text } => out.write_str(text),
        }
    }
}
