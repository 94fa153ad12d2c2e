//! What was probably meant, where a line stops making sense.

use crate::{
    Name, Span,
    grammar::Line,
    token::{Kind, Token},
};

const KEEPING: &str = "keep some of the dice with `highest(roll 4d6, 3)` or `lowest(roll 2d20, 1)`";
const OPTION: &str = "write an option like `\"Go on\" if wax > 0, usually if glow < 7:`";
const MIXING: &str = "roll several kinds of dice like `roll [2d6, d8]`";
const RANGE: &str = "give a range of numbers, like `4..6`";

/// The words and signs around the first that was not understood, in lower case.
struct Around {
    /// Nearest first.
    before: Vec<String>,
    found: String,
    is_text: bool,
}

impl Around {
    fn of(line: &Line<'_>) -> Around {
        let spelt = |token: &Token| match token.kind {
            Kind::Text(_) => "\"".into(),
            _ => line.state.text[token.span.range()].to_lowercase(),
        };
        Around {
            before: line.previous_tokens().map(spelt).collect(),
            found: line.first().map(spelt).unwrap_or_default(),
            is_text: line.first().is_some_and(|token| matches!(token.kind, Kind::Text(_))),
        }
    }

    fn last(&self) -> &str {
        self.before.first().map_or("", String::as_str)
    }

    fn begins_with(&self, words: &[&str]) -> bool {
        self.before.last().is_some_and(|first| words.contains(&first.as_str()))
    }

    fn follows(&self, word: &str) -> bool {
        self.before.iter().any(|before| before == word)
    }

    fn is_a_die(&self) -> bool {
        Name { word: self.found.clone(), span: Span::default() }.sides().is_some()
    }
}

/// For a word or a sign that is left over.
pub(crate) fn left_over(line: &Line<'_>) -> &'static str {
    let around = Around::of(line);
    match (around.last(), around.found.as_str()) {
        (_, ")" | "]") => "no bracket is open; remove it",
        (_, ":") if around.begins_with(&["measure"]) => "give it a starting value like `measure guttered = no`",
        (_, ":") => "only a line that begins a block ends with `:`; remove it",
        (_, "then") => "write `:` in its place",
        (_, "is" | "equals") => "compare with `==`, `<` or `>`",
        (_, "in" | "between" | "..") => "test both ends, like `face >= 4 and face <= 6`",
        ("until", _) => "write `while`, with the condition for going on, like `while glow < 7:`",
        (_, "mod") => "write `%` for a remainder",
        ("x", _) | (_, "x" | "(") => "to multiply, write `*`",
        ("with", _) | (_, "keep" | "drop" | "with") => KEEPING,
        (_, found) if found.starts_with("kh") || found.starts_with("kl") => KEEPING,
        ("highest" | "lowest" | "count" | "alike" | "min" | "max", _) => "give it brackets, like `highest(roll 4d6)`",
        _ if around.is_a_die() => "write `roll 2d6`, `roll n d6` or `roll (n + 1) d6`",
        _ if around.begins_with(&["say"]) => "put values inside the text, like `say \"The glow is {glow}.\"`",
        _ if around.begins_with(&["\""]) => OPTION,
        (_, "up") => "`up to` comes before `usually`",
        (_, ",") if around.follows("from") => RANGE,
        (_, ",") if around.follows("roll") => MIXING,
        (_, ",") => "write a number without commas, and each step on a line of its own",
        (_, "=" | "+=" | "-=" | "*=" | "stop" | "break" | "continue" | "say")
            if around.begins_with(&["if", "elif", "while", "repeat"]) =>
        {
            "put `:` after the condition, and indent its steps on the lines beneath"
        }
        _ => "is a sign such as `+` or `==` missing before it? A name of two words needs `_` between them",
    }
}

/// For a place where a value should be.
pub(crate) fn no_value(line: &Line<'_>) -> &'static str {
    let around = Around::of(line);
    match (around.last(), around.found.as_str()) {
        _ if around.begins_with(&["die"]) => "a face is a number or a symbol, like `[-1, 0, 1]` or `[0, hit, 2 edge]`",
        _ if around.is_text => "a value is a number, or yes or no; text is only for `say` and `choose`",
        ("*", "*") => "there are no powers; multiply instead",
        ("/", "/") => "a note begins with `#`, and one `/` divides and rounds down",
        ("==", "=") => "write `==`",
        ("repeat", _) => "say how many times, like `repeat 3:`; or go on until a `break` with `while yes:`",
        ("and" | "or", "<" | "<=" | ">" | ">=" | "==") => "write each comparison in full, like `n > 1 and n < 4`",
        ("+", ")") | (",", "<" | "<=" | ">" | ">=") | (_, "[") => RANGE,
        (_, "") => "finish it on this line",
        _ => "add what is missing, or remove the sign before it",
    }
}

/// For a list whose next item does not follow a comma.
pub(crate) fn no_comma(line: &Line<'_>) -> &'static str {
    let around = Around::of(line);
    match around.found.as_str() {
        "=" if around.begins_with(&["define"]) => "only a cast's inputs have defaults; give just the name",
        ":" if around.begins_with(&["cast"]) && line.len() > 1 => "the range comes first, like `level: 1..9 = 3`",
        "" | ":" => "close the bracket",
        "+" if around.follows("roll") => MIXING,
        "keep" | "drop" | "is" | "mod" => left_over(line),
        _ if around.is_a_die() => left_over(line),
        _ => "is a comma, or a sign such as `+`, missing before it?",
    }
}
