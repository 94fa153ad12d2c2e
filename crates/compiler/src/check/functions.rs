//! The functions that every rulebook has.

use spellwright_syntax::{self as syntax, Arithmetic, Name, Shape, Span, nearest};

use super::{Checker, Typed};
use crate::{
    expr::Expr,
    hand::{Origin, Part, Reading},
};

pub(super) const FUNCTIONS: [&str; 11] =
    ["min", "max", "abs", "highest", "lowest", "only", "count", "alike", "join", "without", "sum"];

/// The most that `min`, `max` and `join` take at once.
const MOST_ARGUMENTS: usize = 20;

fn usage(function: &str) -> &'static str {
    match function {
        "min" | "max" => {
            "give it two or more numbers, like `max(damage - armour, 0)`; for dice, use `highest` or `lowest`"
        }
        "abs" => "give it one number, like `abs(mine - theirs)`",
        "highest" | "lowest" => {
            "write `highest(dice)` for one die, or `highest(dice, 3)` for three; for numbers, use `max` or `min`"
        }
        "only" => "write `only(dice, 6)` or `only(dice, 4..6)`",
        "count" => "write `count(dice)`, `count(dice, 6)`, `count(dice, 4..6)` or `count(dice, symbol)`",
        "join" | "without" => "give it two hands, like `without(dice, lowest(dice, 1))`",
        _ => "give it one hand, like `alike(dice)`",
    }
}

impl<'a> Checker<'a> {
    pub(super) fn function(&mut self, name: &Name, arguments: &'a [syntax::Expr], span: Span) -> Typed {
        let word = name.word.as_str();
        let read = |reading, dice| Typed::Number(Expr::read(reading, dice));
        match (word, arguments) {
            ("min" | "max", [_, _, ..]) if arguments.len() <= MOST_ARGUMENTS => {
                let whichever = if word == "min" { Expr::min } else { Expr::max };
                let mut so_far = self.number(&arguments[0]);
                for next in &arguments[1..] {
                    so_far = whichever(self.number_before(next, so_far), self.number(next));
                }
                Typed::Number(so_far)
            }
            ("abs", [number]) => Typed::Number(Expr::Abs(self.number(number).into())),
            ("sum", [dice]) => {
                let dice = self.hand(dice, word);
                Typed::Number(self.sum(dice, span))
            }
            ("alike", [dice]) => read(Reading::Alike, self.hand(dice, word)),
            ("count", [dice]) => read(Reading::Count, self.hand(dice, word)),
            ("count", [dice, wanted]) => match self.symbol(wanted) {
                Some(symbol) => read(Reading::Symbol(symbol), self.hand(dice, word)),
                None => read(Reading::Count, self.only(dice, wanted, word)),
            },
            ("only", [dice, wanted]) => Typed::Hand(self.only(dice, wanted, word)),
            ("highest" | "lowest", [dice, kept @ ..]) if kept.len() <= 1 => self.end_of(dice, kept.first(), word),
            ("without", [dice, taken]) => {
                Typed::Hand(Part::Without([self.hand(dice, word), self.hand(taken, word)].into()))
            }
            ("join", [_, _, ..]) if arguments.len() <= MOST_ARGUMENTS => {
                let mut so_far = self.hand(&arguments[0], word);
                for next in &arguments[1..] {
                    if let Typed::Hand(settled) = self.before(next, Typed::Hand(so_far.clone())) {
                        so_far = settled;
                    }
                    so_far = Part::Join([so_far, self.hand(next, word)].into());
                }
                Typed::Hand(so_far)
            }
            _ if FUNCTIONS.contains(&word) => self.wrong(
                span,
                format!("`{word}` cannot take {} in its brackets", things(arguments.len())),
                usage(word),
            ),
            _ if self.unread.contains(word) => Typed::Unknown,
            _ => {
                let hint = match (word, nearest(word, self.procedures.keys().copied().chain(FUNCTIONS))) {
                    ("d", _) => "to roll a die, write `roll d(sides)`".into(),
                    ("floor" | "round" | "ceil", _) => {
                        "`/` rounds down already; to round up, write `(n + 1) / 2`".into()
                    }
                    _ if self.casts.contains(word) => {
                        "one cast cannot call another; put what they share in a `define`".into()
                    }
                    ("len" | "size", _) => "count dice with `count(dice)`".into(),
                    (_, Some(meant)) => format!("did you mean `{meant}`?"),
                    _ => format!("define it with `define {word}(…):`"),
                };
                self.wrong(name.span, format!("there is no function or procedure called `{word}`"), hint)
            }
        }
    }

    /// `highest` or `lowest`.
    fn end_of(&mut self, dice: &'a syntax::Expr, kept: Option<&'a syntax::Expr>, function: &str) -> Typed {
        let end = if function == "highest" { Part::Highest } else { Part::Lowest };
        let hand = self.hand(dice, function);
        let Some(kept) = kept else { return Typed::Number(self.sum(end(hand.into(), Expr::Number(1)), dice.span)) };
        let count = self.expression(kept);
        if self.keeps_all(&hand, &count) {
            let whichever = if function == "highest" { "max" } else { "min" };
            let hint =
                format!("for one of two rolls, write `{whichever}({}, {})`", self.written(dice), self.written(kept));
            return self.wrong(kept.span, "this would be how many dice to keep, and would always keep them all", hint);
        }
        Typed::Hand(end(hand.into(), self.as_number(count, kept.span)))
    }

    pub(super) fn hand(&mut self, expr: &'a syntax::Expr, function: &str) -> Part<Expr> {
        match self.expression(expr) {
            Typed::Hand(dice) => return dice,
            Typed::Unknown => {}
            _ => {
                let cause = format!("`{}` is not a hand of dice here", self.written(expr));
                let hint = match (&expr.shape, function) {
                    _ if let Some(hint) = self.to_keep_dice(expr) => hint,
                    (Shape::Number(_), "without") => {
                        "to take out the 1s, write `without(dice, only(dice, 1))`; for one die, `without(dice, lowest(dice, 1))`"
                    }
                    (_, "highest" | "lowest") | (Shape::Compare(..) | Shape::Number(_), "count" | "only") => {
                        usage(function)
                    }
                    (_, "choose") => "say which dice, like `usually lowest(dice, 1)` or `usually only(dice, 1..3)`",
                    _ => "a hand comes from `roll`, and becomes a plain number once anything is added to it",
                };
                self.wrong(expr.span, cause, hint);
            }
        }
        Part::All(Origin::Nothing)
    }

    fn symbol(&self, wanted: &syntax::Expr) -> Option<usize> {
        let Shape::Name(name) = &wanted.shape else { return None };
        self.symbols.names.iter().position(|symbol| *symbol == name.word)
    }

    /// The dice that show a number, or any in a range.
    fn only(&mut self, dice: &'a syntax::Expr, wanted: &'a syntax::Expr, function: &str) -> Part<Expr> {
        let dice = self.hand(dice, function).into();
        let [low, high] = match &wanted.shape {
            Shape::Range(low, high) => self.range(low, high),
            Shape::Compare(..) | Shape::Or(..) | Shape::And(..) => {
                self.wrong(wanted.span, format!("`{function}` wants one number or one range here"), usage(function));
                [Expr::NO, Expr::NO]
            }
            Shape::Name(name)
                if let Some(meant) = nearest(&name.word, self.symbols.names.iter().map(String::as_str))
                    .filter(|_| !self.is_declared(&name.word)) =>
            {
                let hint = if meant == name.word {
                    "symbols are for `count`".into()
                } else {
                    format!("did you mean `{meant}`?")
                };
                self.wrong(name.span, format!("`{}` is not a number", name.word), hint);
                [Expr::NO, Expr::NO]
            }
            _ => {
                self.dashed_range(wanted);
                let number = self.number(wanted);
                let number = match number {
                    Expr::Number(_) | Expr::Register(_) => number,
                    // It stands twice in the range, and nested ones would double each time.
                    _ if number.has_inner_reading() => {
                        self.kept(Typed::Number(number)).into_parts().map_or(Expr::NO, |(_, kept)| kept)
                    }
                    _ => number,
                };
                [number.clone(), number]
            }
        };
        Part::Only(dice, low, high)
    }

    pub(super) fn range(&mut self, low: &'a syntax::Expr, high: &'a syntax::Expr) -> [Expr; 2] {
        if let (Shape::Number(first), Shape::Number(last)) = (&low.shape, &high.shape)
            && first > last
        {
            self.wrong(
                low.span.to(high.span),
                "this range is empty",
                format!("put the lower number first: `{last}..{first}`"),
            );
        }
        [self.number(low), self.number(high)]
    }

    /// Tells of `4-6` where `4..6` was meant, and says whether it did.
    pub(super) fn dashed_range(&mut self, expr: &syntax::Expr) -> bool {
        let is_spaced = self.written(expr).contains(' ');
        let Some((low, high)) = dashed(expr).filter(|(low, high)| !is_spaced || (1..*high).contains(low)) else {
            return false;
        };
        let hint = format!("for a range, write `{}..{}`", low.min(high), low.max(high));
        self.wrong(expr.span, format!("this takes {high} away from {low}"), hint);
        true
    }
}

/// The two numbers of `4-6`.
pub(super) fn dashed(expr: &syntax::Expr) -> Option<(i64, i64)> {
    let Shape::Arithmetic(Arithmetic::Subtract, low, high) = &expr.shape else { return None };
    let (Shape::Number(low), Shape::Number(high)) = (&low.shape, &high.shape) else { return None };
    Some((*low, *high))
}

pub(super) fn things(count: usize) -> String {
    match count {
        0 => "nothing".into(),
        1 => "1 thing".into(),
        _ => format!("{count} things"),
    }
}
