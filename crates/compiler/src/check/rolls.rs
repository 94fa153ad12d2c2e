//! Rolls, and the dice that they name.

use spellwright_syntax::{self as syntax, DieName, Name, Shape, nearest};

use super::{Checker, Typed};
use crate::{
    Dice, Die,
    expr::Expr,
    hand::{Origin, Part},
    limits,
    program::{Action, Kind, Set},
};

impl<'a> Checker<'a> {
    pub(super) fn roll(&mut self, written: &'a [syntax::Dice]) -> Typed {
        let pool = written.iter().filter_map(|dice| self.of_one_kind(dice)).collect();
        let register = self.register(None, Kind::Hand);
        self.note_roll(register, written);
        self.emit(Action::Roll(pool, vec![Set { register, value: Expr::whole(Part::All(Origin::Fresh)) }]));
        Typed::Hand(Part::held(register))
    }

    fn of_one_kind(&mut self, dice: &'a syntax::Dice) -> Option<Dice<Expr>> {
        if let Shape::Number(count) = dice.count.shape
            && count > limits::DICE
        {
            let cause = format!("{count} dice are past the limit of {} in one roll", limits::DICE);
            self.wrong(dice.count.span, cause, "roll fewer");
        }
        let count = self.number(&dice.count);
        let die = match &dice.die {
            DieName::Sides(sides) => self.numbered_die(sides),
            DieName::Named(name) => self.named_die(name)?,
        };
        Some(Dice { count, die })
    }

    fn numbered_die(&mut self, sides: &'a syntax::Expr) -> Die<Expr> {
        if matches!(sides.shape, Shape::Number(sides) if !(1..=limits::FACES).contains(&sides)) {
            self.wrong(sides.span, "there is no such die", "a die has from 1 side to the limit of 10,000");
        }
        Die::Numbered(self.number(sides))
    }

    fn named_die(&mut self, name: &Name) -> Option<Die<Expr>> {
        let word = name.word.as_str();
        let known = self.dice.get(word).cloned();
        if known.is_none() && !self.unread.contains(word) && self.has_room(name.span) {
            self.wrong(name.span, format!("there is no die called `{word}`"), self.instead_of_die(word));
        }
        known
    }

    fn instead_of_die(&self, word: &str) -> String {
        let numbered = word.rsplit_once('d').filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
        match (nearest(word, self.dice.keys().copied()), numbered, word.strip_prefix('d')) {
            _ if ["die", "dice"].contains(&word) => "say which dice, like `roll 3d6` or `roll skill d6`".into(),
            (Some(meant), ..) => format!("did you mean `{meant}`?"),
            (_, Some(("", rest)), _) if rest.ends_with('s') => format!("write `d{}`", rest.trim_end_matches('s')),
            (_, Some(("", _)), _) => {
                "keep some of the dice with `highest(roll 4d6, 3)` or `lowest(roll 2d20, 1)`".into()
            }
            (_, Some((count, sides)), _) => format!("put a space before the die: `roll {count} d{sides}`"),
            (.., Some("f")) => "declare `die fate = [-1, 0, 1]`, and write `roll 4 fate`".into(),
            (.., Some(sides)) if self.is_declared(sides) => format!("put its sides in brackets: `d({sides})`"),
            _ if self.is_declared(word) => format!("name a die, like `roll {word} d6` or `roll d({word})`"),
            _ => format!("name one by its sides, like `d6`; or declare `die {word} = [1, 2, 3]`"),
        }
    }
}
