//! Reading real dice as players type them.

use super::{LANES, Pool, Rolled, Tally, add, convolve::Grid};

/// Typed dice that the pool cannot have shown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadRoll(pub(crate) String);

/// How a pool's real dice are reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Typed {
    /// Each die's number, in order: `9,8`.
    Numbers,
    /// One count for the pool: `5`.
    Successes,
    /// Each die's face (`SA,-,F`) or the symbols in all (`2s1t`, `2 successes, 1 threat`).
    /// After the word `net`, a symbol does not bring along another that it also counts as.
    Symbols(&'static [Symbol]),
}

/// A mark on a die's face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symbol {
    /// In upper case.
    pub letter: char,
    /// In lower case.
    pub name: &'static str,
    pub tally: Tally,
}

/// Past this many tallies, typed symbols are checked only against each lane's range.
const CELLS_WORTH_SEARCHING: usize = 200_000;
const MOST_OF_ONE_SYMBOL: i32 = 10_000;

fn parts(text: &str) -> Vec<&str> {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '+' | '/');
    text.split(separates).filter(|part| !part.is_empty()).collect()
}

/// The word that marks symbols as what is left after cancelling.
const NET: &str = "net";

impl Symbol {
    /// Whether it counts as just one thing.
    fn is_plain(&self) -> bool {
        self.tally.iter().filter(|amount| **amount != 0).count() == 1
    }

    /// What it adds to a net result, where the plain symbols already hold all that it did in their lanes.
    fn net_among(self, symbols: &[Symbol]) -> Symbol {
        let is_told = |lane: usize| symbols.iter().any(|other| other.is_plain() && other.tally[lane] != 0);
        let tally = std::array::from_fn(|lane| if !self.is_plain() && is_told(lane) { 0 } else { self.tally[lane] });
        Symbol { tally, ..self }
    }
}

/// The symbols in a text that has the word `net` anywhere in it.
fn net_symbols(text: &str) -> Option<String> {
    let (marks, symbols): (Vec<&str>, Vec<&str>) =
        parts(text).into_iter().partition(|part| part.eq_ignore_ascii_case(NET));
    (!marks.is_empty()).then(|| symbols.join(" "))
}

/// Adds up symbols written as letters or names, each with an optional count before it.
pub(super) fn count(text: &str, symbols: &[Symbol]) -> Result<Tally, BadRoll> {
    let unreadable = || {
        let known: Vec<String> = symbols.iter().map(|s| format!("{} {}", s.letter, s.name)).collect();
        BadRoll(format!("cannot read `{text}` as symbols; write them like `2s1a`, from: {}, - blank", known.join(", ")))
    };
    let lower = text.to_lowercase();
    let (mut tally, mut times) = (Tally::default(), None);
    for mut rest in parts(&lower).into_iter().filter(|part| !["-", "blank", "none", "and"].contains(part)) {
        while let Some(first) = rest.chars().next() {
            let run = |within: fn(char) -> bool| &rest[..rest.find(|c| !within(c)).unwrap_or(rest.len())];
            let (digits, word) = (run(|c| c.is_ascii_digit()), run(char::is_alphabetic));
            if !digits.is_empty() {
                let number = digits.parse().ok().filter(|n| *n <= MOST_OF_ONE_SYMBOL && times.is_none());
                times = Some(number.ok_or_else(unreadable)?);
                rest = &rest[digits.len()..];
                continue;
            }
            let named = |s: &&Symbol| word.len() >= 3 && (s.name.starts_with(word) || word.starts_with(s.name));
            let lettered = || symbols.iter().find(|s| s.letter.eq_ignore_ascii_case(&first));
            let (symbol, length) = match symbols.iter().find(named) {
                Some(symbol) => (symbol, word.len()),
                None => (lettered().ok_or_else(unreadable)?, first.len_utf8()),
            };
            add(&mut tally, symbol.tally, times.take().unwrap_or(1));
            if tally.iter().any(|amount| amount.abs() > MOST_OF_ONE_SYMBOL) {
                return Err(unreadable());
            }
            rest = &rest[length..];
        }
    }
    // A lone 0 is how people write that everything cancelled.
    if times.is_some_and(|left_over| left_over != 0) { Err(unreadable()) } else { Ok(tally) }
}

impl Pool {
    /// Reads real dice, refusing what this pool cannot show.
    pub fn enter(&self, text: &str) -> Result<Rolled, BadRoll> {
        match self.typed {
            Typed::Numbers => self.enter_numbers(text),
            Typed::Successes => self.enter_successes(text),
            Typed::Symbols(symbols) => self.enter_symbols(text, symbols),
        }
    }

    /// Says what to type for this pool.
    pub fn hint(&self) -> String {
        match self.typed {
            Typed::Numbers if self.size() == 1 => format!("the number on the {self}"),
            Typed::Numbers => format!("{} numbers for {self}, in that order, with commas between", self.size()),
            Typed::Successes => format!("the number of successes, 0 to {}", self.size()),
            Typed::Symbols(symbols) => {
                let shows = |symbol: &Symbol| {
                    self.faces().flat_map(|(_, faces)| faces).any(|face| face.contains(symbol.letter))
                };
                let net = symbols.iter().find(|symbol| !symbol.is_plain() && shows(symbol));
                let net =
                    net.map(|symbol| format!("; or what is left after cancelling, like `{NET} 1s1{}`", symbol.letter));
                format!("the symbols, like `2s1t`, or each die's face, like `SA,-,F`{}", net.unwrap_or_default())
            }
        }
    }

    fn enter_numbers(&self, text: &str) -> Result<Rolled, BadRoll> {
        let numbers = parts(text);
        if numbers.len() != self.size() as usize {
            return Err(BadRoll(format!("`{text}` does not fit this roll; type {}", self.hint())));
        }
        let (mut dice, mut tally) = (Vec::new(), Tally::default());
        for (die, number) in self.each().zip(numbers) {
            let sides = die.faces.len();
            // Real d10s and percentile dice show 0 for their highest number.
            let meant =
                number.parse().ok().map(|n: usize| if n == 0 && [10, 100].contains(&sides) { sides } else { n });
            let face = meant.and_then(|n| die.faces.iter().find(|face| face.label == n.to_string()));
            let face =
                face.ok_or_else(|| BadRoll(format!("a {} cannot show `{number}`; type 1 to {sides}", die.name)))?;
            add(&mut tally, face.tally, 1);
            dice.push(die.show(face));
        }
        Ok(self.fell(dice, tally, true))
    }

    fn enter_successes(&self, text: &str) -> Result<Rolled, BadRoll> {
        let mut tally = Tally::default();
        tally[0] = match text.trim().parse::<u32>() {
            Ok(successes) if successes <= self.size() => successes as i32,
            Ok(successes) => {
                return Err(BadRoll(format!("{self} cannot give {successes} successes; type {}", self.hint())));
            }
            Err(_) => return Err(BadRoll(format!("`{text}` is not a count; type {}", self.hint()))),
        };
        Ok(self.fell(Vec::new(), tally, true))
    }

    fn enter_symbols(&self, text: &str, symbols: &[Symbol]) -> Result<Rolled, BadRoll> {
        let net = net_symbols(text);
        if parts(net.as_deref().unwrap_or(text)).is_empty() {
            return Err(BadRoll(format!("no dice were given; type {}", self.hint())));
        }
        let tally = match &net {
            Some(left) => count(left, &symbols.iter().map(|symbol| symbol.net_among(symbols)).collect::<Vec<_>>())?,
            None => count(text, symbols)?,
        };
        let grid = Grid::new(self, [true; LANES]);
        let possible = grid.spans(tally)
            && (grid.cells() > CELLS_WORTH_SEARCHING || grid.outcomes(self).any(|(other, _)| other == tally));
        if !possible {
            return Err(BadRoll(format!("{self} cannot show `{text}`; count the symbols again")));
        }
        // Only faces in the pool's order can be drawn.
        let faces =
            Some(parts(text)).filter(|parts| net.is_none() && parts.len() == self.size() as usize).and_then(|parts| {
                let shown = self.each().zip(parts).map(|(die, part)| {
                    let tally = count(part, symbols).ok()?;
                    die.faces.iter().find(|face| face.tally == tally).map(|face| die.show(face))
                });
                shown.collect()
            });
        Ok(self.fell(faces.unwrap_or_default(), tally, true))
    }
}
