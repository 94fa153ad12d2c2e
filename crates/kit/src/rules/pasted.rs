//! The characters that word processors, web pages and phones put in place of those that TOML wants.

use std::ops::Range;

use super::{Layer, mistake::point_at};
use crate::{Refusal, typed};

/// Each set, the character that was meant, and what to say.
const LOOKALIKES: [(&str, &str, &str); 3] = [
    ("“”„«»", "\"", "these quotation marks are curly; type straight ones, like \"this\""),
    ("‘’‚", "'", "these quotation marks are curly; type straight ones, like \"this\""),
    ("−–—‐‑", "-", "this dash is not the keyboard's; type - in its place"),
];

/// Mends what cannot be seen, and takes off a code fence. Sound TOML is kept as it is, odd spaces in its text and all.
pub(super) fn mended(text: &str) -> String {
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    let has_no_width = |c: char| matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}');
    let lines = typed::unfenced(text).replace("\r\n", "\n").replace('\r', "\n");
    let mended = lines.replace(is_odd_space, " ").replace(has_no_width, "");
    if mended != text && fault_in(text).is_some() { mended } else { text.into() }
}

/// Points at a fault of syntax, and blames a lookalike if its line is sound with the plain character.
pub(super) fn explain(layer: &Layer, span: Option<Range<usize>>, message: &str) -> Refusal {
    let text = &layer.text;
    let at = text.floor_char_boundary(span.as_ref().map_or(0, |span| span.start));
    let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    let cause = LOOKALIKES.iter().find_map(|(marks, meant, cause)| {
        let (place, mark) = text[start..end].char_indices().find(|(_, c)| marks.contains(*c))?;
        let line = text[start..end].replace(|c| marks.contains(c), meant);
        let is_mended = fault_in(&[&text[..start], &line, &text[end..]].concat())
            .is_none_or(|fault| !(start..=start + line.len()).contains(&fault));
        is_mended.then(|| (start + place..start + place + mark.len_utf8(), *cause))
    });
    match cause {
        Some((mark, cause)) => point_at(layer, Some(mark), cause),
        None => point_at(layer, span, message),
    }
}

/// Where its first fault of syntax begins.
fn fault_in(text: &str) -> Option<usize> {
    text.parse::<toml::Table>().err().map(|fault| fault.span().map_or(0, |span| span.start))
}
