//! How long something lasts, read from the words that people write.

use text2num::{Language, text2digits};
use unicode_normalization::UnicodeNormalization;

use crate::{Dice, Id, Line, Result, Scene, Until, clock, limits};

/// A duration before it begins, when any dice in it are still to be rolled.
///
/// ```
/// use spellwright_kit::{Duration, Until};
///
/// assert_eq!(Duration::read("Concentration, up to ten minutes"), Some(Duration::Fixed(Until::Minutes(10))));
/// assert_eq!(Duration::read("until dawn"), None);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Duration {
    Instant,
    Fixed(Until),
    UntilCasterRests,
    Rolled(Dice, Unit),
}

/// A unit of time, as its length in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit(i64);

const ROUND: i64 = 6;
const MINUTE: i64 = ROUND * clock::MINUTE;
const HOUR: i64 = ROUND * clock::HOUR;
const DAY: i64 = ROUND * clock::DAY;

/// Each also takes a plural `s`.
const UNITS: [(&[&str], i64); 9] = [
    (&["second", "sec"], 1),
    (&["round", "rnd", "rd", "turn"], ROUND),
    (&["minute", "min"], MINUTE),
    (&["hour", "hr", "h"], HOUR),
    (&["day"], DAY),
    (&["week", "wk"], 7 * DAY),
    (&["fortnight"], 14 * DAY),
    (&["month"], 30 * DAY),
    (&["year", "yr"], 365 * DAY),
];

/// Words that add nothing to a duration.
const PADDING: &str = "for at most about around roughly approx max maximum last lasts lasting it is the of this current \
    next your their its caster casters you they take takes has have full whole entire all duration";

/// Keeping a spell up is its caster's business, so these set no limit of their own.
const UPKEEP: &str = "concentration concentrate conc sustain sustained";

/// Words that make a duration depend on something that the clock does not know.
const SCALING: &str = "per each every / level levels lvl rank ranks extra extras success successes plus + * \
    then more longer minimum least";

/// What is left of each wording without its padding.
const WORDINGS: [(&[&str], Duration); 7] = [
    (&["instant", "instantaneous", "instantly", "inst", "immediate", "none", "0"], Duration::Instant),
    (&["scene", "encounter", "fight", "battle", "combat"], Duration::Fixed(Until::Scene)),
    (&["session", "game night", "game session"], Duration::Fixed(Until::Night)),
    (&["rest", "rests", "rested", "short rest", "short or long rest"], Duration::UntilCasterRests),
    (&["day"], Duration::Fixed(Until::Days(1))),
    (&["long rest"], Duration::Fixed(Until::LongRest)),
    (
        &[
            "permanent",
            "permanently",
            "perm",
            "forever",
            "ever",
            "indefinite",
            "indefinitely",
            "unlimited",
            "ended",
            "dispelled",
            "dismissed",
            "someone",
        ],
        Duration::Fixed(Until::Ended),
    ),
];

impl Duration {
    /// `None` if the clock cannot follow it, as with `until dawn` or `1 round per level`.
    pub fn read(text: &str) -> Option<Duration> {
        if text.len() > 4 * limits::NAME {
            return None;
        }
        let words = split(text);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if words.iter().all(|word| *word == "-") || words == ["n", "/", "a"] {
            return Some(Duration::Instant);
        }
        if let Some(whole) = clause(&words) {
            return Some(whole);
        }
        let mut read = Vec::new();
        let mut has_remark = false;
        let clauses = words.split(|word| [",", ";", ":", "(", ")", "or"].contains(word));
        for part in clauses.flat_map(|words| words.chunk_by(|_, next| !["until", "unless"].contains(next))) {
            match clause(part) {
                Some(duration) => read.push(duration),
                None if is_remark(part) => has_remark = true,
                None => return None,
            }
        }
        // Anything can be ended early, so the one span that the clock can count is what matters.
        let is_open = |duration: &Duration| *duration == Duration::Fixed(Until::Ended);
        let mut counted = read.iter().filter(|it| **it != Duration::Instant && !is_open(it));
        match counted.next() {
            Some(first) => counted.all(|other| other.is_as_long_as(first)).then(|| first.clone()),
            None if has_remark && words.contains(&"or") => None,
            None => read.iter().find(|it| is_open(it)).or(read.first()).cloned(),
        }
    }

    /// The same, where a wording that the clock cannot follow is left for someone to end.
    pub fn read_or_open(text: &str) -> Duration {
        Duration::read(text).unwrap_or(Duration::Fixed(Until::Ended))
    }

    /// When it will end if it begins now; `None` for an instant. Any dice are rolled and told.
    pub fn begin(&self, scene: &mut Scene, caster: Id) -> Result<Option<Until>> {
        Ok(match self {
            Duration::Instant => None,
            Duration::Fixed(until) => Some(*until),
            Duration::UntilCasterRests => Some(Until::Rest(caster)),
            Duration::Rolled(dice, unit) => {
                let rolled = scene.roll(&dice.pool())?;
                let until = span(i64::from(dice.total(&rolled).max(1)) * unit.0, *unit);
                scene.say(Line::from(format!("How long it lasts, {dice}: {}.", dice.working(&rolled))).with(rolled));
                Some(until)
            }
        })
    }

    fn is_as_long_as(&self, other: &Duration) -> bool {
        match (self, other) {
            (Duration::Fixed(one), Duration::Fixed(other)) if one.rounds().is_some() => one.rounds() == other.rounds(),
            _ => self == other,
        }
    }
}

/// Words, numbers and marks. `1d4+1hrs.` gives `1`, `d`, `4`, `+`, `1` and `hrs`.
fn split(text: &str) -> Vec<String> {
    // Without the space, 1½ would become 11/2.
    let spaced = text.replace('½', " ½").replace('¼', " ¼").replace('¾', " ¾");
    let letters: Vec<char> = spaced.nfkc().flat_map(char::to_lowercase).filter(|c| !"'’".contains(*c)).collect();
    let mut words = String::new();
    for (at, letter) in letters.iter().copied().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
        let after = letters.get(at + 1).copied().unwrap_or(' ');
        match letter {
            '.' | ',' if after.is_ascii_digit() && before.is_ascii_digit() => words.push(letter),
            '.' if after.is_ascii_digit() && !before.is_alphabetic() => words.push_str(" 0."),
            '.' | '~' => words.push(' '),
            // A hyphen before a word only joins, as in `ten-minute`.
            '-' | '‐' if before.is_alphanumeric() && begins_word(&letters[at + 1..]) => words.push(' '),
            '-' | '‐' | '–' | '—' | '−' => words.push_str(" - "),
            '⁄' => words.push_str(" / "),
            '×' => words.push_str(" * "),
            _ if !letter.is_alphanumeric() => words.extend([' ', letter, ' ']),
            _ if before.is_alphanumeric() && before.is_ascii_digit() != letter.is_ascii_digit() => {
                words.extend([' ', letter]);
            }
            _ => words.push(letter),
        }
    }
    words.split_whitespace().map(Into::into).collect()
}

fn begins_word(letters: &[char]) -> bool {
    letters.iter().take_while(|letter| letter.is_alphabetic()).count() > 1
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn unit(word: &str) -> Option<Unit> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    UNITS.iter().find(|(names, _)| names.contains(&singular)).map(|(_, seconds)| Unit(*seconds))
}

/// A rider such as `until struck` or `see text`, which says nothing of how much time passes.
fn is_remark(words: &[&str]) -> bool {
    let counts_time = |word: &&str| unit(word).is_some() || is_among(SCALING, word);
    !words.iter().any(counts_time) && number(words).is_none()
}

fn clause(words: &[&str]) -> Option<Duration> {
    wording(words).or_else(|| length(words))
}

fn wording(words: &[&str]) -> Option<Duration> {
    let is_padding = |word: &str| is_among(PADDING, word) || is_among("a an one 1 until till end ends", word);
    let is_remainder = |at: usize| is_among("rest remainder", words[at]) && words.get(at + 1) == Some(&"of");
    let kept = (0..words.len()).filter(|at| !is_remainder(*at) && !is_padding(words[*at]));
    let kept = kept.map(|at| words[at]).collect::<Vec<_>>().join(" ");
    if is_among(UPKEEP, &kept) {
        return Some(Duration::Fixed(Until::Ended));
    }
    if is_among("round turn", kept.trim_start_matches("start ").trim_start_matches("beginning ")) {
        let outlasts_next = words.contains(&"end") && words.contains(&"next");
        return Some(Duration::Fixed(Until::Rounds(if outlasts_next { 2 } else { 1 })));
    }
    WORDINGS.iter().find(|(wordings, _)| wordings.contains(&kept.as_str())).map(|(_, duration)| duration.clone())
}

/// `2d6 rounds`, `half an hour`, `1 hour and 30 minutes`.
fn length(words: &[&str]) -> Option<Duration> {
    let mut seconds = 0.0;
    let mut last: Option<Unit> = None;
    for part in words.split_inclusive(|word| unit(word).is_some()) {
        let (name, count) = part.split_last()?;
        let Some(unit) = unit(name) else {
            let half = last.filter(|_| part == ["and", "a", "half"])?;
            seconds += half.0 as f64 / 2.0;
            continue;
        };
        let count = count.iter().copied().filter(|word| !is_among(PADDING, word) && *word != "combat");
        let count = count.skip_while(|word| is_among(UPKEEP, word) || is_among("up to", word));
        let count: Vec<&str> = count.skip_while(|word| last.is_some() && is_among("and ,", word)).collect();
        if let Ok(dice) = Dice::parse(&count.join(" ")) {
            return (part.len() == words.len()).then_some(Duration::Rolled(dice, unit));
        }
        // Only a smaller unit adds to a larger one. A bare plural gives no count at all.
        let is_unclear = last.is_some_and(|last| last.0 <= unit.0) || (count.is_empty() && name.ends_with('s'));
        if is_unclear {
            return None;
        }
        seconds += if count.is_empty() && last.is_none() { 1.0 } else { number(&count)? } * unit.0 as f64;
        last = Some(unit);
    }
    Some(match (seconds.round() as i64, last?) {
        (0, _) => Duration::Instant,
        (seconds, unit) => Duration::Fixed(span(seconds, unit)),
    })
}

fn number(words: &[&str]) -> Option<f64> {
    let figure = |digits: &str| {
        let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
        let plain = digits.replace(',', if is_grouped { "" } else { "." });
        plain.parse::<f64>().ok().filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))
    };
    let fraction = |over: &str, under: &str| Some(figure(over)? / figure(under).filter(|under| *under > 0.0)?);
    match words {
        [] => None,
        ["a" | "an"] | ["single"] | ["a", "single"] => Some(1.0),
        ["half"] | ["half", "a" | "an"] | ["a", "half"] => Some(0.5),
        ["quarter"] | ["a", "quarter"] | ["a", "quarter", "an"] => Some(0.25),
        [whole @ .., "and", "a", "half"] => Some(number(whole)? + 0.5),
        [over, "/", under] => fraction(over, under),
        [whole, over, "/", under] => Some(figure(whole)? + fraction(over, under)?),
        [digits] if figure(digits).is_some() => figure(digits),
        ["a", spelt @ ..] | spelt => figure(&text2digits(&spelt.join(" "), &Language::english()).ok()?),
    }
}

/// Counted in the largest of the clock's units that is no larger than the one written, and that it fills exactly.
fn span(seconds: i64, written: Unit) -> Until {
    let count = |unit: i64| i32::try_from(seconds.unsigned_abs().div_ceil(unit as u64)).unwrap_or(i32::MAX);
    let fits = |unit: i64| written.0 >= unit && seconds % unit == 0;
    match () {
        () if fits(DAY) => Until::Days(count(DAY)),
        () if fits(HOUR) => Until::Hours(count(HOUR)),
        () if fits(MINUTE) || (written.0 > MINUTE) => Until::Minutes(count(MINUTE)),
        () => Until::Rounds(count(ROUND)),
    }
}
