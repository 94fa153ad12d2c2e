//! Dice, the [`Machine`] trait, and the drivers that run any machine. No game, no I/O, no clock.
//!
//! | Driver | On a roll | On a decision |
//! |---|---|---|
//! | [`Play`] | rolls, or takes real dice | is told the answer |
//! | [`Solver`] | follows every result | plain play |
//! | [`Solver`] with a [`Goal`] | follows every result | keeps the player's best option |
//! | [`simulate`] | rolls with play's roller | plain play, or a solver's choices |
//!
//! A whole game: roll a d6 for points as often as you dare, but a 1 ends it at a cost.
//!
//! ```
//! use spellwright_engine::*;
//!
//! measures! {
//!     enum Score { Points = count("points", "points"), Bust = chance("bust", "bust") }
//! }
//!
//! #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
//! enum Turn { Rolling, Tempted, Over }
//!
//! struct Dare;
//!
//! impl Machine for Dare {
//!     type State = Turn;
//!     type Roll = ();
//!     type Reading = i32;
//!     type Choice = bool;
//!     type Measure = Score;
//!     type Fact = ();
//!
//!     fn start(&self) -> Turn { Turn::Rolling }
//!     fn next(&self, turn: Turn) -> Next<()> {
//!         match turn {
//!             Turn::Rolling => Next::Roll(()),
//!             Turn::Tempted => Next::Decide(Who::Player),
//!             Turn::Over => Next::Done,
//!         }
//!     }
//!     fn pool(&self, (): ()) -> Pool { Pool::numbers([(6, 1)]) }
//!     fn read(&self, (): (), tally: Tally) -> i32 { tally[0] }
//!     fn rolled(&self, _: Turn, face: i32, watch: &mut impl Watch<Score, ()>) -> Turn {
//!         if face == 1 {
//!             watch.gain(Score::Bust, 1);
//!             return Turn::Over;
//!         }
//!         watch.gain(Score::Points, face);
//!         Turn::Tempted
//!     }
//!     fn options(&self, _: Turn, offer: impl FnMut(bool)) { [false, true].into_iter().for_each(offer) }
//!     fn plain(&self, _: Turn) -> bool { false }
//!     fn chosen(&self, _: Turn, again: bool, _: &mut impl Watch<Score, ()>) -> Turn {
//!         if again { Turn::Rolling } else { Turn::Over }
//!     }
//! }
//!
//! let budget = Budget::default();
//! let [points, _] = Solver::new(&Dare, None, &budget).means(Dare.start())?;
//! assert!((points - 20.0 / 6.0).abs() < 1e-12);
//!
//! // When a bust costs only 10 points, best play rolls until it comes.
//! let goal = Goal(vec![1.0, -10.0]);
//! let [points, bust] = Solver::new(&Dare, Some(&goal), &budget).means(Dare.start())?;
//! assert!((points - 20.0).abs() < 1e-12 && (bust - 1.0).abs() < 1e-12);
//! # Ok::<(), Stop>(())
//! ```

mod budget;
pub mod conformance;
mod dice;
mod distribution;
mod graph;
mod machine;
mod measure;
mod numbered;
mod play;
mod simulate;
mod solvable;
mod solve;

pub use budget::{Budget, Meter, Stop};
pub use dice::{BadRoll, Die, LANES, Pool, Rolled, Roller, Shown, Symbol, Tally, Typed};
pub use distribution::Distribution;
pub use graph::{Following, Gain, Graph, Link, Node, Outcomes, Way, Ways};
pub use machine::{Machine, Next, Place, Unwatched, Watch, Who};
pub use measure::{About, Goal, Means, Measure};
pub use numbered::{Numbered, Outlook};
pub use play::Play;
pub use simulate::{Sample, simulate};
pub use solvable::{Answer, Asked, Decision, Fact, Solvable, Worded};
pub use solve::{Event, LONGEST_PATH, MOST_REMAINDER, Solver, Watched};
