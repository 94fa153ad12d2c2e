//! What a designer asks: a query, and the part of its answer to look at.

use crate::{Query, Result, names};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Study {
    pub query: Query,
    /// The measure to chart. By default the query's event, or else the most telling measure.
    pub measure: Option<String>,
    /// By default a distribution for one row, and means for a sweep.
    pub show: Option<Show>,
}

impl Study {
    pub fn of(query: Query) -> Study {
        Study { query, ..Study::default() }
    }
}

/// How to read a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    Mean,
    Exactly,
    AtLeast,
    AtMost,
}

impl Show {
    pub const ALL: [Show; 4] = [Show::Mean, Show::Exactly, Show::AtLeast, Show::AtMost];

    pub fn name(self) -> &'static str {
        match self {
            Show::Mean => "mean",
            Show::Exactly => "exactly",
            Show::AtLeast => "at least",
            Show::AtMost => "at most",
        }
    }

    pub fn named(name: &str) -> Result<Show> {
        names::find("way to show a measure called", name, Show::ALL.map(|show| (show.name(), show)))
    }
}
