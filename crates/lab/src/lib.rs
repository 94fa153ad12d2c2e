//! The designer's lab: odds questions turned into sentences, charts and tables.
//!
//! [`explore`], [`compare`], [`find`], [`Playtest`] and [`Report`] each give [`Exhibit`]s, which any
//! front end can show or save. The lab holds no rule, and knows no system by name.
//!
//! ```
//! use spellwright_engine::Budget;
//! use spellwright_kit::{Query, input};
//! use spellwright_lab::{Study, explore};
//!
//! let query = Query::means("sorcery", "check", input([("pool", "yp,yypp")]));
//! let exhibit = explore(&spellwright_systems::rules(), &Study::of(query), &Budget::default())?;
//! assert!(exhibit.markdown().contains("| yp | 45.8% |"));
//! # Ok::<(), spellwright_kit::Refusal>(())
//! ```

mod answers;
mod chart;
mod compare;
mod exhibit;
mod explore;
mod figures;
mod find;
mod findings;
mod page;
mod playtest;
mod print;
mod report;
mod variant;

pub use compare::{Variant, compare, compare_versions};
pub use exhibit::{Exhibit, Format, STYLE};
pub use explore::explore;
pub use figures::{Cell, Figures};
pub use find::{Target, find};
pub use playtest::Playtest;
pub use print::{blank_book, spell_book};
pub use report::Report;
pub use spellwright_kit::{Show, Study};
pub use variant::adopt;
