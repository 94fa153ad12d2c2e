//! What is known of a hand before it is rolled, and what to say when one is taken for a number or a number for one.

use rustc_hash::FxHashMap;
use spellwright_syntax::{self as syntax, Arithmetic, DieName, Name, Shape, Span};

use super::{Checker, Typed, flow::Holds};
use crate::{
    expr::{Expr, Register},
    hand::{Origin, Part, Reading},
    program::Kind,
};

#[derive(Default)]
pub(super) struct Hands {
    /// What holds for every hand that a register has been given.
    known: FxHashMap<Register, Known>,
    /// For a variable that was given a number where dice may have been meant, how to keep the dice.
    lost: FxHashMap<Register, &'static str>,
}

#[derive(Clone, Copy, Default)]
struct Known {
    /// How many dice it has, if that is fixed and each shows at least 1.
    numbered: Option<i64>,
    is_only_symbols: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn note_roll(&mut self, register: Register, pool: &[syntax::Dice]) {
        let numbered = |so_far: i64, dice: &syntax::Dice| match (&dice.count.shape, &dice.die) {
            (Shape::Number(count), DieName::Sides(_)) => so_far.checked_add(*count),
            _ => None,
        };
        let has_only_symbols = |dice: &syntax::Dice| match &dice.die {
            DieName::Named(name) => self.symbol_dice.contains(name.word.as_str()),
            DieName::Sides(_) => false,
        };
        let is_only_symbols = !pool.is_empty() && pool.iter().all(has_only_symbols);
        self.code.hands.known.insert(register, Known { numbered: pool.iter().try_fold(0, numbered), is_only_symbols });
    }

    pub(super) fn note_hand(&mut self, register: Register, dice: &Part<Expr>) {
        let given = self.known(dice);
        let known = self.code.hands.known.entry(register).or_insert(given);
        known.numbered = known.numbered.filter(|_| known.numbered == given.numbered);
        known.is_only_symbols &= given.is_only_symbols;
    }

    fn known(&self, dice: &Part<Expr>) -> Known {
        let is_only_symbols = match dice {
            Part::All(Origin::Held(held)) => return self.code.hands.known.get(held).copied().unwrap_or_default(),
            Part::All(_) => false,
            Part::Highest(whole, _) | Part::Lowest(whole, _) | Part::Only(whole, ..) => {
                self.known(whole).is_only_symbols
            }
            Part::Without(hands) => self.known(&hands[0]).is_only_symbols,
            Part::Join(hands) => hands.iter().all(|hand| self.known(hand).is_only_symbols),
        };
        Known { numbered: None, is_only_symbols }
    }

    pub(super) fn sum(&mut self, dice: Part<Expr>, span: Span) -> Expr {
        if self.known(&dice).is_only_symbols {
            let symbol = self.symbols.names.first().map_or("symbol", String::as_str);
            let hint = format!("count a symbol, like `count(dice, {symbol})`");
            self.wrong(span, "these dice show only symbols, so their number is always 0", hint);
        }
        Expr::read(Reading::Sum, dice)
    }

    /// Whether keeping as many dice as `kept` comes to is sure to keep them all.
    pub(super) fn keeps_all(&self, dice: &Part<Expr>, kept: &Typed) -> bool {
        let Typed::Hand(kept) = kept else { return false };
        self.known(dice).numbered.zip(self.known(kept).numbered).is_some_and(|(dice, least)| dice <= least)
    }

    /// Called before a variable is set, or changed with `operator`.
    pub(super) fn note_lost_dice(&mut self, name: &Name, operator: Option<Arithmetic>, value: &syntax::Expr) {
        let hint = match operator {
            Some(operator) => combining(operator).filter(|_| self.is_hand(value)),
            None => self.to_keep_dice(value),
        };
        if let Some((variable, hint)) = self.local(&name.word).zip(hint) {
            self.code.hands.lost.insert(variable.number, hint);
        }
    }

    /// How to get dice, in place of the number that this gives.
    pub(super) fn to_keep_dice(&self, number: &syntax::Expr) -> Option<&'static str> {
        match &number.shape {
            Shape::Name(name) => self.code.hands.lost.get(&self.local(&name.word)?.number).copied(),
            Shape::Call(end, of) if of.len() == 1 && ["highest", "lowest"].contains(&end.word.as_str()) => {
                Some("that is the die's number; for the die itself, write `highest(dice, 1)` or `lowest(dice, 1)`")
            }
            Shape::Arithmetic(operator, _, right) => combining(*operator).filter(|_| self.is_hand(right)),
            _ => None,
        }
    }

    fn is_hand(&self, expr: &syntax::Expr) -> bool {
        match &expr.shape {
            Shape::Roll(_) => true,
            Shape::Name(name) => self.local(&name.word).is_some_and(|it| self.holds(it) == Holds::Surely(Kind::Hand)),
            Shape::Call(name, _) => ["highest", "lowest", "only", "join", "without"].contains(&name.word.as_str()),
            _ => false,
        }
    }
}

fn combining(operator: Arithmetic) -> Option<&'static str> {
    match operator {
        Arithmetic::Add => Some("`+` adds up the numbers; to add dice to a hand, write `join(dice, roll d6)`"),
        Arithmetic::Subtract => Some("`-` takes one sum from another; to take dice out, write `without(dice, kept)`"),
        _ => None,
    }
}
