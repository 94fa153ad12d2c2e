//! Expressions. Rolls, choices and calls become steps, and what is left of each is its value.

use spellwright_syntax::{self as syntax, Arithmetic, Comparison, DieName, Name, Shape, Span, nearest};

use super::{
    Checker, Typed,
    flow::{Holds, Label},
};
use crate::{
    Dice, Die,
    expr::Expr,
    hand::{Origin, Part, Reading},
    limits,
    program::{Action, Kind, Set},
};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expr: &'a syntax::Expr) -> Typed {
        self.within(expr.span, Typed::Unknown, |checker| checker.shape(expr))
    }

    fn shape(&mut self, expr: &'a syntax::Expr) -> Typed {
        match &expr.shape {
            Shape::Number(number) => Typed::Number(Expr::Number(*number)),
            Shape::Answer(answer) => Typed::YesNo(Expr::Number((*answer).into())),
            Shape::Name(name) => self.name(name),
            Shape::Negative(inner) => {
                Typed::Number(Expr::arithmetic(Arithmetic::Subtract, Expr::Number(0), self.number(inner)))
            }
            Shape::Arithmetic(operator, left, right) => {
                let [left, right] = self.numbers([left, right]);
                Typed::Number(Expr::arithmetic(*operator, left, right))
            }
            Shape::Compare(comparison, left, right) => self.comparison(*comparison, left, right),
            Shape::Not(inner) => Typed::YesNo(Expr::compare(Comparison::Equal, self.yes_or_no(inner), Expr::NO)),
            Shape::And(..) | Shape::Or(..) if self.is_active(expr) => {
                self.one_of(expr, expr.span, |_, holds| Typed::YesNo(Expr::Number(holds.into())))
            }
            Shape::And(left, right) => Typed::YesNo(Expr::when(self.yes_or_no(left), self.yes_or_no(right), Expr::NO)),
            Shape::Or(left, right) => Typed::YesNo(Expr::when(self.yes_or_no(left), Expr::YES, self.yes_or_no(right))),
            Shape::If { then, condition, otherwise } => self.conditional(expr, condition, [then, otherwise]),
            Shape::Call(name, arguments) => self.call(name, arguments, expr.span),
            Shape::Roll(pool) => self.roll(pool, expr.span),
            Shape::Choose(choosing) => self.choosing(choosing),
            Shape::Decimal(_) | Shape::Counted(..) | Shape::Range(..) => self.misplaced(expr),
        }
    }

    fn misplaced(&mut self, expr: &syntax::Expr) -> Typed {
        let written = self.written(expr);
        match &expr.shape {
            Shape::Counted(_, die) if die.sides().is_some() || self.dice.contains_key(die.word.as_str()) => {
                self.wrong(expr.span, "these dice are not rolled", format!("write `roll {written}`"))
            }
            Shape::Counted(count, name) => {
                let hint = format!("to multiply, write `{} * {}`", self.written(count), name.word);
                self.wrong(expr.span, "a sign is missing between this number and this name", hint)
            }
            Shape::Range(..) => {
                self.wrong(expr.span, "a range cannot stand here", "ranges are for `count`, `only` and `choose`")
            }
            _ => self.wrong(
                expr.span,
                "a cast works in whole numbers",
                "multiply and then divide: `n * 3 / 2` rounds down",
            ),
        }
    }

    /// Whether it rolls, chooses or calls a procedure.
    pub(super) fn is_active(&self, expr: &syntax::Expr) -> bool {
        expr.any(&|expr| matches!(expr.shape, Shape::Roll(_) | Shape::Choose(_))) || self.calls_a_procedure(expr)
    }

    pub(super) fn calls_a_procedure(&self, expr: &syntax::Expr) -> bool {
        expr.any(
            &|expr| matches!(&expr.shape, Shape::Call(name, _) if self.procedures.contains_key(name.word.as_str())),
        )
    }

    /// From the left.
    pub(super) fn in_turn(&mut self, exprs: &[&'a syntax::Expr]) -> Vec<Typed> {
        let last_active = exprs.iter().rposition(|expr| self.is_active(expr)).unwrap_or(0);
        let typed = |(at, expr): (usize, &&'a syntax::Expr)| {
            let typed = self.expression(expr);
            if at < last_active { self.settled(typed) } else { typed }
        };
        exprs.iter().enumerate().map(typed).collect()
    }

    /// Works a value out before a roll, a choice or a call to its right. A procedure may change a measure, and the
    /// odds of `roll d6 + roll d8 + roll d10` need only the total so far.
    pub(super) fn settled(&mut self, typed: Typed) -> Typed {
        let Some((_, value)) = typed.clone().into_parts() else { return typed };
        let is_plain =
            matches!(value.hand(), Some(Part::All(_))) || matches!(value, Expr::Number(_) | Expr::Register(_));
        let reads_a_measure = value.mentions(|register| register.0 < self.measures.len());
        if is_plain && !reads_a_measure { typed } else { self.kept(typed) }
    }

    pub(super) fn number(&mut self, expr: &'a syntax::Expr) -> Expr {
        let typed = self.expression(expr);
        self.as_number(typed, expr.span)
    }

    pub(super) fn numbers<const N: usize>(&mut self, exprs: [&'a syntax::Expr; N]) -> [Expr; N] {
        let mut typed = self.in_turn(&exprs).into_iter();
        exprs.map(|expr| self.as_number(typed.next().unwrap_or(Typed::Unknown), expr.span))
    }

    pub(super) fn as_number(&mut self, typed: Typed, span: Span) -> Expr {
        match typed {
            Typed::Number(number) => return number,
            Typed::Hand(dice) => return Expr::read(Reading::Sum, dice),
            Typed::YesNo(_) => {
                self.wrong(span, "this is yes or no, where a number is wanted", "to count it, write `(1 if … else 0)`");
            }
            Typed::Unknown => {}
        }
        // Not 0, which could be divided by.
        Expr::Number(1)
    }

    pub(super) fn yes_or_no(&mut self, expr: &'a syntax::Expr) -> Expr {
        match self.expression(expr) {
            Typed::YesNo(answer) => return answer,
            Typed::Unknown => {}
            _ => {
                let hint = format!("compare it with something, like `{} > 0`", self.written(expr));
                self.wrong(expr.span, "this is a number, where yes or no is wanted", hint);
            }
        }
        Expr::NO
    }

    fn comparison(&mut self, comparison: Comparison, left: &'a syntax::Expr, right: &'a syntax::Expr) -> Typed {
        let mut typed = self.in_turn(&[left, right]).into_iter();
        let is_of_likeness = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        Typed::YesNo(match [(); 2].map(|()| typed.next().unwrap_or(Typed::Unknown)) {
            [Typed::YesNo(one), Typed::YesNo(other)] if is_of_likeness => Expr::compare(comparison, one, other),
            [Typed::Unknown, _] | [_, Typed::Unknown] => Expr::NO,
            [one, other] => {
                Expr::compare(comparison, self.as_number(one, left.span), self.as_number(other, right.span))
            }
        })
    }

    /// Goes to one label or the other. What stands after `and` or `or` is worked out only if it has to be.
    pub(super) fn condition(&mut self, expr: &'a syntax::Expr, yes: Label, no: Label) {
        self.within(expr.span, (), |checker| match &expr.shape {
            Shape::Answer(answer) => checker.go_to(if *answer { yes } else { no }),
            Shape::Not(inner) => checker.condition(inner, no, yes),
            Shape::And(left, right) | Shape::Or(left, right) => {
                let undecided = checker.label();
                match expr.shape {
                    Shape::And(..) => checker.condition(left, undecided, no),
                    _ => checker.condition(left, yes, undecided),
                }
                checker.resume(undecided);
                checker.condition(right, yes, no);
            }
            _ => {
                let condition = checker.yes_or_no(expr);
                let yes = checker.aim(yes);
                checker.emit(Action::Branch(condition, yes));
                checker.go_to(no);
            }
        });
    }

    fn conditional(
        &mut self,
        whole: &'a syntax::Expr,
        condition: &'a syntax::Expr,
        cases: [&'a syntax::Expr; 2],
    ) -> Typed {
        if self.is_active(whole) {
            return self.one_of(condition, whole.span, |checker, holds| checker.expression(cases[usize::from(!holds)]));
        }
        let test = self.yes_or_no(condition);
        match cases.map(|case| self.expression(case)) {
            [Typed::Unknown, _] | [_, Typed::Unknown] => Typed::Unknown,
            [Typed::YesNo(then), Typed::YesNo(otherwise)] => Typed::YesNo(Expr::when(test, then, otherwise)),
            hands @ [Typed::Hand(_), Typed::Hand(_)] => {
                self.one_of(condition, whole.span, |_, holds| hands[usize::from(!holds)].clone())
            }
            [then, otherwise] => Typed::Number(Expr::when(
                test,
                self.as_number(then, cases[0].span),
                self.as_number(otherwise, cases[1].span),
            )),
        }
    }

    /// A value that is worked out one way if a condition holds, and another way if not.
    fn one_of(&mut self, condition: &'a syntax::Expr, span: Span, case: impl Fn(&mut Self, bool) -> Typed) -> Typed {
        let result = self.variable(None);
        let [yes, no, after] = [(); 3].map(|()| self.label());
        self.condition(condition, yes, no);
        for (label, holds) in [(yes, true), (no, false)] {
            self.resume(label);
            let value = case(self, holds);
            self.assign(result, value);
            self.go_to(after);
        }
        self.resume(after);
        match self.holds(result) {
            Holds::Mixed => {
                self.wrong(span, "this gives a number in one case, and yes or no in the other", "make both alike")
            }
            _ => self.held(result),
        }
    }

    fn roll(&mut self, written: &'a [syntax::Dice], span: Span) -> Typed {
        let sides = |dice: &'a syntax::Dice| if let DieName::Sides(sides) = &dice.die { Some(sides) } else { None };
        let exprs: Vec<_> = written.iter().flat_map(|dice| [&dice.count].into_iter().chain(sides(dice))).collect();
        let typed = self.in_turn(&exprs);
        let numbers: Vec<Expr> =
            typed.into_iter().zip(exprs).map(|(typed, expr)| self.as_number(typed, expr.span)).collect();
        let mut numbers = numbers.into_iter();
        let mut pool = Vec::new();
        for dice in written {
            let count = numbers.next().unwrap_or(Expr::Number(0));
            let die = match &dice.die {
                DieName::Sides(_) => numbers.next().map(Die::Numbered),
                DieName::Named(name) => self.die(name),
            };
            if let Some(Die::Numbered(Expr::Number(sides))) =
                die.as_ref().filter(|_| matches!(sides(dice), Some(it) if it.names().is_empty()))
                && !(1..=limits::FACES).contains(sides)
            {
                self.wrong(span, "there is no such die", "a die has from 1 side to the limit of 10,000");
            }
            if let Shape::Number(count) = dice.count.shape
                && count > limits::DICE
            {
                self.wrong(
                    span,
                    format!("{count} dice are past the limit of {} in one roll", limits::DICE),
                    "roll fewer",
                );
            }
            pool.extend(die.map(|die| Dice { count, die }));
        }
        let register = self.register(None, Kind::Hand);
        self.emit(Action::Roll(pool, vec![Set { register, value: Expr::whole(Part::All(Origin::Fresh)) }]));
        Typed::Hand(Part::held(register))
    }

    fn die(&mut self, name: &Name) -> Option<Die<Expr>> {
        let word = name.word.as_str();
        let known = self.dice.get(word).cloned();
        if known.is_none() && !self.unread.contains(word) {
            let numbered = word.rsplit_once('d').filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
            let hint = match (nearest(word, self.dice.keys().copied()), numbered) {
                (Some(meant), _) => format!("did you mean `{meant}`?"),
                (_, Some(("", _))) => {
                    "keep some of the dice with `highest(roll 4d6, 3)` or `lowest(roll 2d20, 1)`".into()
                }
                (_, Some((count, sides))) => format!("put a space before the die: `roll {count} d{sides}`"),
                _ => format!(
                    "name a die, like `roll {word} d6` or `roll d({word})`; or declare `die {word} = [1, 2, 3]`"
                ),
            };
            self.wrong(name.span, format!("there is no die called `{word}`"), hint);
        }
        known
    }
}
