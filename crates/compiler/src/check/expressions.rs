//! Expressions. Rolls, choices and calls become steps, and what is left of each is its value.

use spellwright_syntax::{self as syntax, Arithmetic, Comparison, Shape, Span};

use super::{
    Checker, Typed,
    flow::{Holds, Label},
    functions::dashed,
};
use crate::{expr::Expr, hand::Part, program::Action};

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
                if *operator == Arithmetic::Multiply {
                    self.check_factor(left, right);
                    self.check_factor(right, left);
                }
                let so_far = self.number(left);
                Typed::Number(Expr::arithmetic(*operator, self.number_before(right, so_far), self.number(right)))
            }
            Shape::Compare(comparison, left, right) => self.comparison(*comparison, left, right),
            Shape::Not(inner) => Typed::YesNo(Expr::compare(Comparison::Equal, self.yes_or_no(inner), Expr::NO)),
            Shape::And(..) | Shape::Or(..) if self.needs_branches(expr) => {
                self.one_of(expr, expr.span, |_, holds| Typed::YesNo(Expr::Number(holds.into())))
            }
            Shape::And(left, right) => Typed::YesNo(Expr::when(self.yes_or_no(left), self.yes_or_no(right), Expr::NO)),
            Shape::Or(left, right) => Typed::YesNo(Expr::when(self.yes_or_no(left), Expr::YES, self.yes_or_no(right))),
            Shape::If { then, condition, otherwise } => self.conditional(expr, condition, [then, otherwise]),
            Shape::Call(name, arguments) => self.call(name, arguments, expr.span),
            Shape::Roll(pool) => self.roll(pool),
            Shape::Choose(choosing) => self.choosing(choosing),
            Shape::Decimal(_) | Shape::Counted(..) | Shape::Range(..) => self.misplaced(expr),
        }
    }

    /// `1/2 * damage` rounds the half down before it multiplies.
    fn check_factor(&mut self, factor: &syntax::Expr, other: &syntax::Expr) {
        if let Shape::Arithmetic(Arithmetic::Divide, over, under) = &factor.shape
            && let (Shape::Number(over), Shape::Number(under @ 1..)) = (&over.shape, &under.shape)
            && over % under != 0
            && (over < under || !self.written(factor).contains(' '))
            && !matches!(other.shape, Shape::Number(_))
        {
            let times = if *over == 1 { String::new() } else { format!(" * {over}") };
            let hint = format!("divide last: `{}{times} / {under}`", self.written(other));
            self.wrong(factor.span, format!("`/` rounds down, so this is {}", over / under), hint);
        }
    }

    fn misplaced(&mut self, expr: &syntax::Expr) -> Typed {
        let written = self.written(expr);
        match &expr.shape {
            Shape::Counted(_, die) if die.sides().is_some() || self.dice.contains_key(die.word.as_str()) => {
                self.wrong(expr.span, "these dice are not rolled", format!("write `roll {written}`"))
            }
            Shape::Counted(count, name) if name.word == "x" && !self.is_declared("x") => {
                self.wrong(name.span, "`x` means nothing here", format!("write just `{}`", self.written(count)))
            }
            Shape::Counted(count, name) => {
                let hint = format!("to multiply, write `{} * {}`", self.written(count), name.word);
                self.wrong(expr.span, "a sign is missing between this number and this name", hint)
            }
            Shape::Range(..) => {
                self.wrong(expr.span, "a range cannot stand here", "ranges are for `count`, `only` and `choose`")
            }
            _ if let Some(number) = written.strip_suffix('%') => {
                let hint = format!("for a chance, write `roll d100 <= {number}`; for a share, `n * {number} / 100`");
                self.wrong(expr.span, "a cast works in whole numbers, with no `%` after them", hint)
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
        expr.any(&|expr| matches!(expr.shape, Shape::Roll(_) | Shape::Choose(_))) || self.last_call(expr).is_some()
    }

    /// Whether its cases must be branches. What a hand's function is given may become a step, and a step that
    /// divides must not be taken unless its case is.
    fn needs_branches(&self, expr: &syntax::Expr) -> bool {
        let divides = |expr: &syntax::Expr| {
            matches!(expr.shape, Shape::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, ..))
        };
        let is_call = |expr: &syntax::Expr| matches!(expr.shape, Shape::Call(..));
        self.is_active(expr) || !self.code.frames.is_empty() && expr.any(&divides) && expr.any(&is_call)
    }

    /// Works a value out now if what is next rolls or chooses, so that the odds of `roll d6 + roll d8 + roll d10`
    /// need only the total so far.
    pub(super) fn before(&mut self, next: &syntax::Expr, typed: Typed) -> Typed {
        let is_plain = matches!(
            typed,
            Typed::Hand(Part::All(_))
                | Typed::Number(Expr::Number(_) | Expr::Register(_))
                | Typed::YesNo(Expr::Number(_) | Expr::Register(_))
        );
        if !is_plain && self.is_active(next) { self.kept(typed) } else { typed }
    }

    pub(super) fn number_before(&mut self, next: &syntax::Expr, number: Expr) -> Expr {
        let typed = self.before(next, Typed::Number(number));
        self.as_number(typed, next.span)
    }

    pub(super) fn number(&mut self, expr: &'a syntax::Expr) -> Expr {
        let typed = self.expression(expr);
        self.as_number(typed, expr.span)
    }

    pub(super) fn as_number(&mut self, typed: Typed, span: Span) -> Expr {
        match typed {
            Typed::Number(number) => return number,
            Typed::Hand(dice) => return self.sum(dice, span),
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
                let hint = match expr.shape {
                    Shape::Number(_) => {
                        "write `yes` or `no`, or each comparison in full, like `n == 1 or n == 2`".into()
                    }
                    _ => format!("compare it with something, like `{} > 0`", self.written(expr)),
                };
                self.wrong(expr.span, "this is a number, where yes or no is wanted", hint);
            }
        }
        Expr::NO
    }

    fn comparison(&mut self, comparison: Comparison, left: &'a syntax::Expr, right: &'a syntax::Expr) -> Typed {
        let is_of_likeness = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        if let Some((low, high)) = dashed(right).filter(|(low, high)| (1..*high).contains(low))
            && is_of_likeness
            && !self.written(right).contains(' ')
        {
            let tested = self.written(left);
            let hint = format!("for a range, write `{tested} >= {low} and {tested} <= {high}`");
            return self.wrong(right.span, format!("this takes {high} away from {low}"), hint);
        }
        let first = self.expression(left);
        Typed::YesNo(match [self.before(right, first), self.expression(right)] {
            [Typed::YesNo(one), Typed::YesNo(other)] if is_of_likeness => Expr::compare(comparison, one, other),
            [Typed::Unknown, _] | [_, Typed::Unknown] => Expr::NO,
            [Typed::YesNo(_), _] | [_, Typed::YesNo(_)] if is_of_likeness => {
                let hint = "compare a number with a number, and yes or no with `yes` or `no`";
                return self.wrong(left.span.to(right.span), "this compares a number with yes or no", hint);
            }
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
        if self.needs_branches(whole) {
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
}
