//! Drawn markup, cut in pieces so that a screen is sent only the pieces that it lacks.

use std::{collections::HashSet, sync::Arc};

use maud::{Markup, PreEscaped};

use crate::app::fingerprint;

/// One element with an id, which is drawn once and shared.
#[derive(Clone)]
pub(super) struct Piece(Arc<Element>);

struct Element {
    id: String,
    html: String,
    fingerprint: u64,
}

impl Piece {
    /// `draw` must put the id on its outermost element.
    pub(super) fn new(id: impl Into<String>, draw: impl FnOnce(&str) -> Markup) -> Piece {
        let id = id.into();
        let html = draw(&id).into_string();
        Piece(Arc::new(Element { id, fingerprint: fingerprint(&html), html }))
    }
}

/// Pieces in order, inside a fixed wrapper.
pub(super) struct Section {
    /// The wrapper's opening and closing tags, which hold nobody's text.
    wrapper: (String, &'static str),
    pieces: Vec<Piece>,
    fingerprint: u64,
}

impl Section {
    pub(super) fn new(class: &str, pieces: Vec<Piece>) -> Section {
        Section::within(format!(r#"<div id="{class}" class="{class}">"#), "</div>", pieces)
    }

    pub(super) fn within(open: String, close: &'static str, pieces: Vec<Piece>) -> Section {
        let prints: Vec<u64> = pieces.iter().map(|piece| piece.0.fingerprint).collect();
        Section { fingerprint: fingerprint((&open, prints)), wrapper: (open, close), pieces }
    }

    /// A piece that `shown` already has is only named.
    fn write(&self, shown: Option<&Section>, out: &mut String) {
        let shown = shown.filter(|shown| shown.wrapper == self.wrapper);
        let had: HashSet<u64> = shown.iter().flat_map(|old| &old.pieces).map(|piece| piece.0.fingerprint).collect();
        out.push_str(&self.wrapper.0);
        for Piece(piece) in &self.pieces {
            match had.contains(&piece.fingerprint) {
                true => out.extend([r#"<template id=""#, &piece.id, r#""></template>"#]),
                false => out.push_str(&piece.html),
            }
        }
        out.push_str(self.wrapper.1);
    }
}

pub(super) fn whole(sections: &[Arc<Section>]) -> Markup {
    PreEscaped(patch(sections, &[]).unwrap_or_default())
}

/// What turns a screen that shows `shown` into one that shows `now`; `None` if they are alike.
pub(super) fn patch(now: &[Arc<Section>], shown: &[Arc<Section>]) -> Option<String> {
    let prints = |sections: &[Arc<Section>]| sections.iter().map(|one| one.fingerprint).collect::<Vec<_>>();
    (prints(now) != prints(shown)).then(|| {
        let mut out = String::new();
        for (at, section) in now.iter().enumerate() {
            section.write(shown.get(at).map(Arc::as_ref), &mut out);
        }
        out
    })
}
