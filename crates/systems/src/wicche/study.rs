//! Studies, and the ways in which people write them.

use std::fmt;

use serde::{Deserialize, Serialize};
use spellwright_kit::{Pick, Refusal, Result, names, words};

use super::pack::Pack;

/// A sphere, a fiat and a path. It keeps their names, so it outlives a house rule that removes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Study(pub(super) [String; 3]);

const LONGEST_COMPONENT: usize = 40;

pub(super) fn is_component(name: &str) -> bool {
    (1..=LONGEST_COMPONENT).contains(&name.chars().count()) && name.chars().all(char::is_alphabetic)
}

impl TryFrom<String> for Study {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Study, Self::Error> {
        let parts = <[String; 3]>::try_from(name.split('-').map(words::capital).collect::<Vec<_>>());
        let parts = parts.ok().filter(|parts| parts.iter().all(|part| is_component(part)));
        parts.map(Study).ok_or("a study is written in full, like Wyrd-Summoning-Token")
    }
}

impl From<Study> for String {
    fn from(study: Study) -> String {
        study.to_string()
    }
}

impl fmt::Display for Study {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join("-"))
    }
}

impl Study {
    pub(super) fn of(parts: [&str; 3]) -> Study {
        Study(parts.map(words::capital))
    }

    pub(super) fn all(pack: &Pack) -> Vec<Study> {
        let [spheres, fiats, paths] = pack.components();
        let mut all = Vec::new();
        for sphere in &spheres {
            for fiat in &fiats {
                all.extend(paths.iter().map(|path| Study::of([&sphere.value, &fiat.value, &path.value])));
            }
        }
        all
    }

    pub(super) fn initials(&self) -> String {
        self.0.iter().filter_map(|part| part.chars().next()).collect()
    }

    pub(super) fn path<'a>(&self, pack: &'a Pack) -> Option<&'a super::pack::Path> {
        pack.paths.iter().find(|(name, _)| names::same(name, &self.0[2])).map(|(_, path)| path)
    }

    /// Whether a full circle in this study can buy the other.
    pub(super) fn leads_to(&self, other: &Study, pack: &Pack) -> bool {
        let shared = self.0.iter().zip(&other.0).filter(|(mine, theirs)| mine == theirs).count();
        self != other && shared as i32 >= pack.shared_components.get()
    }

    /// The keywords of each component, or only of those that `beside` lacks.
    pub(super) fn keywords(&self, components: &[Vec<Pick>; 3], beside: Option<&Study>) -> String {
        let new = (0..3).filter(|at| beside.is_none_or(|other| other.0[*at] != self.0[*at]));
        let picks = new.filter_map(|at| components[at].iter().find(|pick| names::same(&pick.value, &self.0[at])));
        picks.map(|pick| pick.help.as_str()).filter(|help| !help.is_empty()).collect::<Vec<_>>().join("; ")
    }
}

/// What someone's words come to.
pub(super) enum Written {
    Study(Study),
    /// Meant as a study, with the likeliest ones.
    NearMiss(Vec<Study>),
    /// Nothing like a study, so perhaps a spell's name.
    Other,
}

impl Written {
    /// Known studies win where house rules make initials ambiguous, and are suggested first.
    pub(super) fn read(text: &str, pack: &Pack, known: &[&Study]) -> Written {
        let folded = names::fold(&text.replace([',', '.', '/'], " "));
        let (parts, joined) = (folded.split(' ').collect::<Vec<_>>(), folded.replace(' ', ""));
        let is_meant = |study: &&Study| {
            let whole = study.0.concat().to_lowercase();
            let spells = |(part, word): (&String, &&str)| is_spelt(part, word);
            joined == study.initials().to_lowercase()
                || is_spelt(&whole, &joined)
                || (parts.len() == 3 && study.0.iter().zip(&parts).all(spells))
        };
        let all = Study::all(pack);
        let mut meant: Vec<Study> = known.iter().copied().filter(is_meant).cloned().collect();
        if meant.is_empty() {
            meant = all.iter().filter(is_meant).cloned().collect();
        }
        match meant.len() {
            1 => return Written::Study(meant.remove(0)),
            2.. => return Written::NearMiss(meant),
            0 => {}
        }

        // Three capitals, or three letters that make no word, can only be initials.
        let is_wordless = !text.chars().any(char::is_lowercase) || !joined.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let is_initials = is_wordless && joined.len() == 3 && joined.chars().all(|c| c.is_ascii_alphabetic());
        let mentions = |component: &str| match parts.as_slice() {
            [run_together] => run_together.contains(&component.to_lowercase()),
            _ => parts.iter().take(4).any(|word| resembles(component, word)),
        };
        let likeness = |study: &Study| match is_initials {
            true => study.initials().to_lowercase().chars().filter(|initial| joined.contains(*initial)).count(),
            false => study.0.iter().filter(|part| mentions(part)).count(),
        };
        // `max_by_key` keeps the last of equals, and the first should win.
        let candidates = known.iter().copied().chain(&all).rev();
        let Some(nearest) = candidates.max_by_key(|study| likeness(study)) else { return Written::Other };
        let in_place = nearest.0.iter().zip(&parts).filter(|(part, word)| resembles(part, word)).count();
        let is_near = match parts.len() {
            _ if is_initials => true,
            1 => joined.len() > nearest.0[0].len() + nearest.0[1].len() && resembles(&nearest.0.concat(), &joined),
            // "Warding Circle" is a fine name for a spell, unless it is most of a study that she knows.
            2 => likeness(nearest) == 2 && known.contains(&nearest),
            3 => likeness(nearest) == 3 || in_place == 2 || (in_place == 1 && text.matches('-').count() == 2),
            4 => in_place == 3,
            _ => false,
        };
        if is_near { Written::NearMiss(vec![nearest.clone()]) } else { Written::Other }
    }
}

fn is_spelt(component: &str, word: &str) -> bool {
    let component = component.to_lowercase();
    word == component || word.strip_suffix('s') == Some(&component)
}

/// Within a slip or two of the pen, or cut short.
fn resembles(component: &str, word: &str) -> bool {
    let component = component.to_lowercase();
    let slips = 1 + component.len() / 7;
    (word.len() >= 5 && component.starts_with(word))
        || (word.len().abs_diff(component.len()) <= slips && strsim::osa_distance(&component, word) <= slips)
}

/// Reads a study, or refuses with a suggestion.
pub(super) fn find(text: &str, pack: &Pack, known: &[&Study]) -> Result<Study> {
    let fix = match Written::read(text, pack, known) {
        Written::Study(study) => return Ok(study),
        Written::NearMiss(likely) => format!("did you mean {}?", either(&likely)),
        Written::Other => {
            let example = known.first().map_or_else(|| Study::all(pack).remove(0), |study| (*study).clone());
            format!("write a sphere, a fiat and a path, like {example} or {}", example.initials())
        }
    };
    Err(Refusal::new(format!("there is no study `{}`; {fix}", words::excerpt(text))).about("study"))
}

/// The first few, as alternatives.
pub(super) fn either<'a>(studies: impl IntoIterator<Item = &'a Study>) -> String {
    words::either(&studies.into_iter().take(16).map(Study::to_string).collect::<Vec<_>>())
}
