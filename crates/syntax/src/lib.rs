//! One grammar, for rulebooks and for the goals, events and dice that people type.
//!
//! [`declarations`] reads a rulebook's code, and goes on past each [`Mistake`] so that several are told at once.
//! [`formula`] reads one line. Neither knows what a name means.
//!
//! ```
//! use spellwright_syntax::{Arithmetic, Shape, formula};
//!
//! let goal = formula("Power − 2 burnt", &[]).unwrap();
//! assert!(matches!(goal.shape, Shape::Arithmetic(Arithmetic::Subtract, ..)));
//! assert_eq!(goal.names(), ["power", "burnt"]);
//! ```

mod declaration;
mod expr;
mod expression;
mod grammar;
mod operator;
mod outline;
mod slips;
mod source;
mod statement;
mod token;
mod tree;

pub use declaration::{DECLARATIONS, FORMAT, declarations};
pub use expr::{Choosing, Decimal, Dice, DieName, Expr, Name, Piece, Shape, Text};
pub use expression::formula;
pub use operator::{Arithmetic, Comparison, LARGEST, Trouble};
pub use source::{Mistake, Source, Span, is_mistyped, nearest};
pub use tree::{
    Alternative, Arm, Cast, Cue, Declaration, Declared, Example, Input, Parsed, Procedure, Statement, Step,
};
