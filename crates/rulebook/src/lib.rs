//! A rulebook: one Markdown file whose prose is the rules for people, and whose `rules` blocks are the same for us.
//!
//! Once it is among the [`Rules`](spellwright_kit::Rules), each of its casts is an odds question like any other.
//!
//! ```
//! use spellwright_engine::Budget;
//! use spellwright_kit::{Query, Rules, input};
//! use spellwright_rulebook::Rulebook;
//!
//! let page = "~~~rules\nmeasure power\ncast spark(dice = 1):\n    power += highest(roll dice d6)\n~~~";
//! let rules = Rulebook::read("sparks.md", page)?.among(&Rules::new(&[]))?;
//! let rows = Query::means("sparks", "spark", input([("dice", 2)])).rows(&rules, &Budget::default())?;
//! assert!((rows[0].mean("power") - 161.0 / 36.0).abs() < 1e-12);
//! # Ok::<(), spellwright_kit::Refusal>(())
//! ```

mod charts;
mod examples;
mod expectation;
mod pack;
mod page;
mod question;
mod rulebook;
mod unreached;

pub use question::RESERVED;
pub use rulebook::{LARGEST_FILE, Rulebook, Tried};
