//! Places in a file, and mistakes that point at them.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// More mistakes than this are counted, since the later ones tend to follow from the first.
const MOST_TOLD: usize = 20;

/// Comparing words is slow, and a hint is only a courtesy.
const MOST_COMPARED: usize = 500;

/// A stretch of text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    #[must_use]
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start, end: range.end }
    }
}

/// Where something is wrong, why, and the likely fix.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    pub span: Span,
    pub cause: String,
    pub hints: Vec<String>,
}

impl Mistake {
    pub fn new(span: Span, cause: impl Into<String>) -> Mistake {
        Mistake { span, cause: cause.into(), hints: Vec::new() }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Mistake {
        self.hints.push(hint.into());
        self
    }
}

/// A file's text, with the name that messages give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Every kind of line ending becomes one. Other control characters become spaces, so none reaches a terminal.
    pub fn new(name: &str, text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Source { name: name.into(), text: text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ") }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn at(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() + 1
    }

    /// Each mistake with its `FILE:LINE`, the line itself, and its hints. The first lacks its `error: `.
    pub fn tell(&self, mistakes: &[Mistake]) -> String {
        let told = mistakes.iter().take(MOST_TOLD).map(|mistake| {
            let marked = AnnotationKind::Primary.span(mistake.span.range());
            let snippet = Snippet::source(&self.text).path(&self.name).annotation(marked);
            let hints = mistake.hints.iter().map(|hint| Level::HELP.message(hint));
            let report = Level::ERROR.no_name().primary_title(&mistake.cause).element(snippet).elements(hints);
            Renderer::plain().render(&[report])
        });
        let more = mistakes.len().checked_sub(MOST_TOLD).filter(|more| *more > 0);
        let more = more.map(|more| format!("there are {more} more; mend these first"));
        told.chain(more).collect::<Vec<_>>().join("\n\nerror: ")
    }
}

/// The known word that `wanted` is most likely a slip for.
pub fn nearest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |word: &str| {
        let longest = wanted.chars().count().max(word.chars().count());
        1.0 - strsim::osa_distance(wanted, word) as f64 / longest as f64
    };
    let scored = known.into_iter().take(MOST_COMPARED).map(|word| (likeness(word), word));
    let close = scored.filter(|(likeness, _)| *likeness >= 0.6);
    close.min_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(other.1))).map(|(_, word)| word)
}

/// Whether one slip of the finger lies between them. Names such as `hit`, `hits` and `hits2` differ on purpose.
pub fn is_mistyped(typed: &str, meant: &str) -> bool {
    let [typed_stem, meant_stem] =
        [typed, meant].map(|word| word.trim_end_matches(|c: char| c == 's' || c == '_' || c.is_ascii_digit()));
    meant.len() > 4
        && typed.chars().next() == meant.chars().next()
        && typed_stem != meant_stem
        && strsim::osa_distance(typed, meant) == 1
}
