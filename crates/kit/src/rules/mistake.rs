//! A mistake in house rules, and pointing at its line.

use std::{ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde_path_to_error::Segment;
use toml_edit::{Document, Item};

use super::Layer;
use crate::{Refusal, names};

/// What is wrong, at a path of keys within a pack. Places in a list count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    path: Vec<String>,
    message: String,
}

impl Mistake {
    pub fn new(path: impl IntoIterator<Item: ToString>, message: impl Into<String>) -> Mistake {
        Mistake { path: path.into_iter().map(|key| key.to_string()).collect(), message: message.into() }
    }

    #[must_use]
    pub fn under(mut self, key: &str) -> Mistake {
        self.path.insert(0, key.into());
        self
    }

    /// Points into the latest layer that gets furthest along the path.
    pub(super) fn locate(&self, layers: &[Arc<Layer>]) -> Refusal {
        let message = format!("{}: {}", self.path.join("."), self.message);
        let found = layers.iter().filter_map(|layer| Some((layer, self.find_in(layer)?)));
        match found.max_by_key(|(_, (depth, _))| *depth) {
            Some((layer, (_, span))) if layer.name != "--set" => point_at(layer, Some(span), &message),
            _ => Refusal::new(message),
        }
    }

    fn find_in(&self, layer: &Layer) -> Option<(usize, Range<usize>)> {
        let document = Document::parse(layer.text.as_str()).ok()?;
        let (mut item, mut found) = (document.as_item(), None);
        for (depth, key) in self.path.iter().enumerate() {
            let Some((inner, span)) = child(item, key) else { break };
            item = inner;
            found = span.map(|span| (depth, span)).or(found);
        }
        found
    }
}

fn child<'a>(item: &'a Item, key: &str) -> Option<(&'a Item, Option<Range<usize>>)> {
    let Some(table) = item.as_table_like() else {
        let inner = item.get(key.parse::<usize>().ok()?.checked_sub(1)?)?;
        return Some((inner, inner.span()));
    };
    let (spelt, inner) = table.iter().find(|(spelt, _)| names::same(spelt, key))?;
    Some((inner, table.key(spelt)?.span()))
}

pub(super) fn point_at(layer: &Layer, span: Option<Range<usize>>, message: &str) -> Refusal {
    let Some(span) = span else { return Refusal::new(format!("{}: {message}", layer.name)) };
    let snippet =
        Snippet::source(layer.text.as_str()).path(layer.name.as_str()).annotation(AnnotationKind::Primary.span(span));
    Refusal::new(Renderer::plain().render(&[Level::ERROR.no_name().primary_title(message).element(snippet)]))
}

impl From<serde_path_to_error::Error<toml::de::Error>> for Mistake {
    fn from(fault: serde_path_to_error::Error<toml::de::Error>) -> Mistake {
        let key = |segment: &Segment| match segment {
            Segment::Seq { index } => Some((index + 1).to_string()),
            Segment::Map { key } | Segment::Enum { variant: key } => Some(key.clone()),
            Segment::Unknown => None,
        };
        let message = fault.inner().message();
        // Serde quotes the unknown word first, and then each word that it knows.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let message = match (message.split(" `").next(), quoted.next()) {
            (Some("unknown field"), Some(word)) => names::unknown("rule called", word, quoted).message,
            (Some("unknown variant"), Some(word)) => names::unknown("option", word, quoted).message,
            (Some("missing field"), Some(word)) => format!("`{word}` is missing; add it"),
            _ => message
                .replace("invalid type: ", "this is the ")
                .replace("invalid value: ", "this is the ")
                .replace(", expected", ", but should be"),
        };
        Mistake::new(fault.path().iter().filter_map(key), message)
    }
}
