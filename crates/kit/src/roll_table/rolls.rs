//! A table's numbers and dice, as people write them.

use crate::{Dice, typed};

/// The rolls that one cell stands for: `3`, `01–05`, `96-00`, `1, 2`, `12+` or `6 or less`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rolls {
    /// `None` at an end that is left open.
    pub low: Option<i32>,
    pub high: Option<i32>,
    /// How many zeros it ends in, if that is all that its last number is: `00` may be 100.
    pub(super) zeros: u32,
}

const OR_MORE: [&str; 8] = ["+", "or more", "or higher", "or above", "or over", "or greater", "and up", "and above"];
const OR_LESS: [&str; 8] = ["-", "or less", "or lower", "or below", "or under", "or fewer", "and under", "and below"];

impl Rolls {
    pub fn read(cell: &str) -> Option<Rolls> {
        let cell = cell.to_lowercase().replace(['–', '—', '−', '‐', '‑', '‒'], "-");
        let cell = cell.trim().trim_start_matches(['(', '[']).trim_end_matches(['.', ':', ')', ']']).trim();
        let ending = |endings: &[&str]| endings.iter().find_map(|ending| number(cell.strip_suffix(ending)?));
        let beginning = |marks: &[&str]| marks.iter().find_map(|mark| number(cell.strip_prefix(mark)?));
        let open = |low, high| Some(Rolls { low, high, zeros: 0 });
        if let Some(low) = ending(&OR_MORE).or(beginning(&["≥", ">="])).or(beginning(&[">"]).map(|n| n + 1)) {
            return open(Some(low), None);
        }
        if let Some(high) = ending(&OR_LESS).or(beginning(&["≤", "<="])).or(beginning(&["<"]).map(|n| n - 1)) {
            return open(None, Some(high));
        }
        let (low, high) = ends(cell)?;
        let zeros =
            if number(high)? == 0 { high.trim().chars().take_while(|digit| *digit == '0').count() as u32 } else { 0 };
        Some(Rolls { low: Some(number(low)?), high: Some(number(high)?), zeros })
    }

    /// From two columns, such as Min and Max.
    pub(super) fn through(self, last: Rolls) -> Rolls {
        Rolls { low: self.low, ..last }
    }
}

fn number(text: &str) -> Option<i32> {
    typed::whole_number(text).filter(|number| number.unsigned_abs() < 1_000_000_000).map(|number| number as i32)
}

/// The first and last number of a range, or of a list with none missing.
fn ends(cell: &str) -> Option<(&str, &str)> {
    // The first character may be a minus sign.
    let after_first = cell.ceil_char_boundary(1);
    for mark in ["...", "..", "…", "to", "~", "--", "-"] {
        let Some(at) = cell[after_first..].find(mark).map(|at| at + after_first) else { continue };
        let (low, high) = (&cell[..at], &cell[at + mark.len()..]);
        // `-3--1` is a range of negative numbers, and `1--3` has a typist's dash.
        if mark != "--" || !low.starts_with('-') {
            return Some((low, high));
        }
    }
    let listed: Vec<&str> = cell.split([',', '/', '&']).flat_map(|part| part.split(" or ")).collect();
    let numbers: Vec<i32> = listed.iter().map(|part| number(part)).collect::<Option<_>>()?;
    let is_run = numbers.is_sorted_by(|one, next| one + 1 == *next);
    is_run.then(|| (listed[0], listed[listed.len() - 1])).or(number(cell).map(|_| (cell, cell)))
}

/// The dice in a heading or a title: `d6`, `Roll (2d6 + 1)`, `d100 Rumours`.
pub fn dice_named_in(text: &str) -> Option<Dice> {
    let phrases = text.split(['(', ')', '[', ']', ':']);
    let words = text.split(|c: char| c.is_whitespace() || "()[]:,".contains(c));
    // A bonus that is not a number, as in `2d6+Wis`, is the GM's to add.
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '%');
    [text].into_iter().chain(phrases).chain(words).chain(parts).find_map(|part| Dice::parse(part).ok())
}
