//! Picking a table's credit out of the prose around it, which players are not to read.

use std::sync::LazyLock;

use regex::Regex;
use spellwright_kit::limits;

use crate::transfer::markup::pattern;

/// A credit runs from here to the end of its sentence.
static BEGINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i:\b(?:credits?|sources?|authors?|licen[cs]e) ?:|©|\bcopyright\b|\blicen[cs]ed under\b)|\bCC[ -]?(?:BY|0)\b",
        r"|^(?:(?:Adapted|Compiled|Created|Made|Taken|Written) (?:by|from) |By \p{Lu}\S*(?: \S+){0,3}$)",
        r"|^.{0,60}\b(?:p|pp|pg|[Pp]age)\.? ?[0-9]+\W*$|^https?://"
    ))
});
/// Initials and short abbreviations end no sentence.
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r".+?(?:(?:[\w/)]{3}|\.[0-9])[.!?] |$)"));

/// Empty if it has none.
pub(super) fn found_in(prose: &str) -> String {
    let sentences = prose.lines().flat_map(|line| SENTENCE.find_iter(line)).map(|sentence| sentence.as_str().trim());
    let credits: Vec<&str> = sentences.filter_map(|it| Some(&it[BEGINS.find(it)?.start()..])).collect();
    credits.join(" ").chars().take(limits::NAME).collect()
}
