//! The four magic systems. Each folder holds one system's pack, sheet, machines and questions.
//!
//! ```
//! use spellwright_engine::Budget;
//! use spellwright_kit::{Query, input};
//!
//! let query = Query::means("sorcery", "check", input([("pool", "yp")]));
//! let rows = query.rows(&spellwright_systems::rules(), &Budget::default())?;
//! assert!((rows[0].mean("success") - 11.0 / 24.0).abs() < 1e-12);
//! # Ok::<(), spellwright_kit::Refusal>(())
//! ```

pub mod masteries;
pub mod sorcery;
pub mod ubiquity;
pub mod wicche;

use spellwright_kit::{Game, Rules};

/// A new system is one more entry here.
pub const SYSTEMS: &[&dyn Game] = &[&wicche::Wicche, &masteries::Masteries, &sorcery::Sorcery, &ubiquity::Ubiquity];

/// Every system's rules as written.
pub fn rules() -> Rules {
    Rules::new(SYSTEMS)
}
