//! An expression, as it was written.

use crate::{Arithmetic, Comparison, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub shape: Shape,
    pub span: Span,
    /// How deeply it nests, which is limited so that nothing that walks it can run out of stack.
    pub(crate) depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Number(i64),
    Decimal(Decimal),
    Answer(bool),
    Name(Name),
    /// A number straight before a name: `2 edge`, `3d6`, `0.5 burn`.
    Counted(Box<Expr>, Name),
    Negative(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    If {
        then: Box<Expr>,
        condition: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Range(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Roll(Vec<Dice>),
    Choose(Box<Choosing>),
}

/// A number with a point or a percent sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub value: f64,
    /// What 1 in its last written place is worth.
    pub last_place: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In lower case.
    pub word: String,
    pub span: Span,
}

/// Dice of one kind, in a roll.
#[derive(Clone, Debug, PartialEq)]
pub struct Dice {
    pub count: Expr,
    pub die: DieName,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DieName {
    Sides(Expr),
    Named(Name),
}

/// `choose "Question" from … up to … usually …`
#[derive(Clone, Debug, PartialEq)]
pub struct Choosing {
    pub is_gms: bool,
    pub question: Text,
    pub from: Expr,
    pub up_to: Option<Expr>,
    pub usually: Option<Expr>,
}

/// What stands between quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub pieces: Vec<Piece>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Words(Span),
    /// Between braces.
    Value(Expr),
}

impl Name {
    /// The sides of the die that a word such as `d20` names.
    pub fn sides(&self) -> Option<i64> {
        let digits = self.word.strip_prefix('d').filter(|rest| !rest.is_empty())?;
        digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().unwrap_or(i64::MAX))
    }
}

impl Expr {
    pub fn new(shape: Shape, span: Span) -> Expr {
        let mut expr = Expr { shape, span, depth: 0 };
        let mut deepest = 0;
        expr.each_part(|part| deepest = deepest.max(part.depth));
        expr.depth = deepest + 1;
        expr
    }

    /// Visits the expressions directly inside it, from the left.
    pub fn each_part<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match &self.shape {
            Shape::Number(_) | Shape::Decimal(_) | Shape::Answer(_) | Shape::Name(_) => {}
            Shape::Counted(inner, _) | Shape::Negative(inner) | Shape::Not(inner) => visit(inner),
            Shape::Arithmetic(_, left, right)
            | Shape::Compare(_, left, right)
            | Shape::And(left, right)
            | Shape::Or(left, right)
            | Shape::Range(left, right) => [left, right].into_iter().for_each(|part| visit(part)),
            Shape::If { then, condition, otherwise } => {
                [then, condition, otherwise].into_iter().for_each(|part| visit(part));
            }
            Shape::Call(_, arguments) => arguments.iter().for_each(visit),
            Shape::Roll(pool) => pool.iter().for_each(|dice| {
                visit(&dice.count);
                if let DieName::Sides(sides) = &dice.die {
                    visit(sides);
                }
            }),
            Shape::Choose(choosing) => {
                [&choosing.from].into_iter().chain(&choosing.up_to).chain(&choosing.usually).for_each(visit);
            }
        }
    }

    /// Whether it, or anything inside it, passes a test.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        let mut found = test(self);
        self.each_part(|part| found = found || part.any(test));
        found
    }

    /// The names that it reads, from the left.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.each_part(|part| names.extend(part.names()));
        if let Shape::Name(name) | Shape::Counted(_, name) = &self.shape {
            names.push(&name.word);
        }
        names
    }
}
