//! Names are kept as typed, and matched whatever their case, apostrophes or spacing.

use unicode_normalization::UnicodeNormalization;

use crate::{Refusal, Result, words};

/// The form in which names are compared.
pub fn fold(name: &str) -> String {
    let kept = name.chars().filter(|c| !matches!(c, '\'' | '’' | '‘' | 'ʼ' | '`' | '´'));
    let plain = kept.nfkc().flat_map(char::to_lowercase).map(|c| match c {
        '-' | '_' | '‐' | '–' | '—' => ' ',
        '“' | '”' => '"',
        other => other,
    });
    plain.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn same(one: &str, other: &str) -> bool {
    one == other || fold(one) == fold(other)
}

/// The known name that `wanted` was most likely meant to be.
pub fn nearest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: String = fold(wanted).chars().take(crate::limits::NAME).collect();
    let likeness = |name: &str| {
        let name = fold(name);
        let within = if wanted.len() >= 3 && name.contains(&wanted) { 0.75 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&wanted, &name).max(within)
    };
    let scored = known.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.55);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

/// Says that there is no such `kind` of thing, and what there is.
pub fn unknown<'a>(kind: &str, wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Refusal {
    Refusal::new(format!("there is no {kind} `{}`; {}", words::excerpt(wanted), instead(wanted, known)))
}

/// What to say in place of a name that is not known.
pub(crate) fn instead<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match (nearest(wanted, known.iter().copied()), known.len()) {
        (Some(name), _) => format!("did you mean `{name}`?"),
        (None, 0) => "there are none yet".into(),
        (None, ..=16) => format!("choose {}", words::either(&known)),
        (None, count) => format!("choose {} or one of {} more", known[..8].join(", "), count - 8),
    }
}

/// The thing with this name, or else the names that there are.
pub(crate) fn look_up<'a, T>(wanted: &str, named: impl IntoIterator<Item = (&'a str, T)>) -> Result<T, Vec<&'a str>> {
    // Folding is slow, so it waits until no name is spelt exactly.
    let mut others = Vec::new();
    for (name, thing) in named {
        if name == wanted {
            return Ok(thing);
        }
        others.push((name, thing));
    }
    let folded = fold(wanted);
    match others.iter().position(|(name, _)| fold(name) == folded) {
        Some(at) => Ok(others.swap_remove(at).1),
        None => Err(others.into_iter().map(|(name, _)| name).collect()),
    }
}

/// Finds the thing with this name, or refuses with a suggestion.
pub fn find<'a, T>(kind: &str, wanted: &str, named: impl IntoIterator<Item = (&'a str, T)>) -> Result<T> {
    look_up(wanted, named).map_err(|known| unknown(kind, wanted, known))
}
