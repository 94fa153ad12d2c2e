//! The one kind of error that users cause.

use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::{BadRoll, Stop};

use crate::Field;

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Input that is wrong, past a limit or against the rules. The message names the cause and the fix.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub message: String,
    /// The form field at fault, if there is one.
    pub field: Option<String>,
    /// Whether the GM could waive it.
    pub waivable: bool,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Refusal {
        Refusal { message: message.into(), field: None, waivable: false }
    }

    #[must_use]
    pub fn about(self, field: &str) -> Refusal {
        Refusal { field: Some(field.into()), ..self }
    }

    /// Its message, with each of these fields under the name that a front end shows for it.
    pub fn calling(&self, fields: &[Field], shown: impl Fn(&Field) -> String) -> String {
        let spellings = fields.iter().flat_map(|it| [(it.name.clone(), it), (it.name.replace('_', "-"), it)]);
        spellings.fold(self.message.clone(), |message, (spelt, field)| {
            message.replace(&format!("`{spelt}`"), &format!("`{}`", shown(field)))
        })
    }
}

/// Returns a [`Refusal`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Refusal::new(format!($($message)+)).into())
    };
}

impl From<BadRoll> for Refusal {
    fn from(bad: BadRoll) -> Refusal {
        Refusal::new(bad.to_string()).about("rolled")
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::new(match stop {
            Stop::Cancelled | Stop::Fault(_) | Stop::Overflow(_) => stop.to_string(),
            Stop::Growing(_) => format!("{stop}; give it a limit, or a chance of ending at every turn"),
            Stop::Endless(_) => format!("{stop}, so it may never finish; ask for the exact answer, without simulating"),
            Stop::Memory(_) | Stop::Work(_) => {
                format!(
                    "{stop}; try smaller numbers, averages alone (--means), or a simulation with no goal (--simulate)"
                )
            }
        })
    }
}
