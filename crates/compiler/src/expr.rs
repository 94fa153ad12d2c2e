//! Expressions that neither roll nor choose. Yes is 1, and no is 0.

use spellwright_syntax::{Arithmetic, Comparison};

use crate::hand::{Origin, Part, Reading};

/// Holds one number: a variable's, or the number of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Register(pub(crate) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Number(i64),
    Register(Register),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// The first if the comparison holds, and otherwise the second: `min` and `max`.
    Whichever(Comparison, Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// A condition, and then what is given for yes and for no.
    If(Box<[Expr; 3]>),
    Read(Reading, Box<Part<Expr>>),
}

impl Expr {
    pub(crate) const YES: Expr = Expr::Number(1);
    pub(crate) const NO: Expr = Expr::Number(0);

    pub(crate) fn arithmetic(operator: Arithmetic, left: Expr, right: Expr) -> Expr {
        Expr::Arithmetic(operator, [left, right].into())
    }

    pub(crate) fn compare(comparison: Comparison, left: Expr, right: Expr) -> Expr {
        Expr::Compare(comparison, [left, right].into())
    }

    pub(crate) fn min(left: Expr, right: Expr) -> Expr {
        Expr::Whichever(Comparison::AtMost, [left, right].into())
    }

    pub(crate) fn max(left: Expr, right: Expr) -> Expr {
        Expr::Whichever(Comparison::AtLeast, [left, right].into())
    }

    pub(crate) fn when(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        Expr::If([condition, then, otherwise].into())
    }

    pub(crate) fn read(reading: Reading, part: Part<Expr>) -> Expr {
        Expr::Read(reading, part.into())
    }

    pub(crate) fn whole(part: Part<Expr>) -> Expr {
        Expr::read(Reading::Whole, part)
    }

    /// The dice, if it stands for a hand.
    pub(crate) fn hand(&self) -> Option<&Part<Expr>> {
        if let Expr::Read(Reading::Whole, part) = self { Some(part) } else { None }
    }

    pub(crate) fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::NO)
    }

    /// Visits the expressions directly inside it, those in a part included.
    pub(crate) fn each_inside<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Expr::Number(_) | Expr::Register(_) => {}
            Expr::Arithmetic(_, both) | Expr::Compare(_, both) | Expr::Whichever(_, both) => {
                both.iter().for_each(visit)
            }
            Expr::Abs(inner) => visit(inner),
            Expr::If(all) => all.iter().for_each(visit),
            Expr::Read(_, part) => part.each(&mut |part| part.inside().1.into_iter().flatten().for_each(&mut *visit)),
        }
    }

    pub(crate) fn each_inside_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        match self {
            Expr::Number(_) | Expr::Register(_) => {}
            Expr::Arithmetic(_, both) | Expr::Compare(_, both) | Expr::Whichever(_, both) => {
                both.iter_mut().for_each(visit);
            }
            Expr::Abs(inner) => visit(inner),
            Expr::If(all) => all.iter_mut().for_each(visit),
            Expr::Read(_, part) => {
                part.each_mut(&mut |part| part.inside_mut().1.into_iter().flatten().for_each(&mut *visit));
            }
        }
    }

    pub(crate) fn each_register(&self, visit: &mut dyn FnMut(Register)) {
        match self {
            Expr::Register(register) => visit(*register),
            Expr::Read(_, part) => part.each(&mut |part| {
                if let Part::All(Origin::Held(register)) = part {
                    visit(*register);
                }
            }),
            _ => {}
        }
        self.each_inside(&mut |inner| inner.each_register(visit));
    }

    pub(crate) fn mentions(&self, test: impl Fn(Register) -> bool) -> bool {
        let mut found = false;
        self.each_register(&mut |register| found |= test(register));
        found
    }

    /// How many numbers, signs and hands it is made of.
    pub(crate) fn size(&self) -> usize {
        let mut size = 1;
        if let Expr::Read(_, part) = self {
            part.each(&mut |_| size += 1);
        }
        self.each_inside(&mut |inner| size += inner.size());
        size
    }

    pub(crate) fn may_divide_by_zero(&self) -> bool {
        let mut may = matches!(self, Expr::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, both)
            if !matches!(both[1], Expr::Number(divisor) if divisor != 0));
        self.each_inside(&mut |inner| may |= inner.may_divide_by_zero());
        may
    }

    /// Whether anything inside it reads a hand.
    pub(crate) fn has_inner_reading(&self) -> bool {
        let mut found = false;
        self.each_inside(&mut |inner| found |= matches!(inner, Expr::Read(..)) || inner.has_inner_reading());
        found
    }

    /// Its value, if the registers that are `known` settle it and nothing goes wrong.
    pub(crate) fn constant(&self, known: &impl Fn(Register) -> Option<i64>) -> Option<i64> {
        let pair = |both: &[Expr; 2]| Some((both[0].constant(known)?, both[1].constant(known)?));
        match self {
            Expr::Number(number) => Some(*number),
            Expr::Register(register) => known(*register),
            Expr::Arithmetic(operator, both) => pair(both).and_then(|(left, right)| operator.apply(left, right).ok()),
            Expr::Compare(comparison, both) => pair(both).map(|(left, right)| comparison.holds(left, right).into()),
            Expr::Whichever(comparison, both) => {
                pair(both).map(|(left, right)| if comparison.holds(left, right) { left } else { right })
            }
            Expr::Abs(inner) => inner.constant(known).map(i64::abs),
            Expr::If(all) => all[if all[0].constant(known)? != 0 { 1 } else { 2 }].constant(known),
            Expr::Read(..) => None,
        }
    }
}
