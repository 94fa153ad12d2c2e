//! From a rulebook's code to play and to exact odds.
//!
//! | Stage | Gives |
//! |---|---|
//! | [`check`] | a [`Book`]: names and types checked, and each cast a flat program with its procedures written in |
//! | [`Cast::given`] | a [`Casting`]: the program with its inputs, which [`Play`] runs a step at a time |
//! | `optimise` | the same program, holding only what can reach a measure |
//! | `graph` | its states for the engine's solver: a place in the code, and the values still needed there |
//!
//! One evaluator runs the program for play, for simulation and for the odds.

mod book;
mod casting;
mod check;
mod dice;
mod expr;
mod falls;
mod graph;
mod hand;
pub mod limits;
mod optimise;
mod program;
mod run;

pub use book::{Book, Cast, Constant, Input, Measure, Rule};
pub use casting::Casting;
pub use check::check;
pub use dice::{Dice, Die, Symbols};
pub use hand::{Face, Hand};
pub use run::{Due, Play, Reply};
