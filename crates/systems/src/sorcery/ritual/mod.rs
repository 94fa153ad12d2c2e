//! High Magick: designing a ritual, performing it check by check, and landing its effects.

mod actions;
mod cast;
mod charts;
mod circle;
mod effects;
mod events;
pub(super) mod lists;
mod machine;
mod outside;
mod state;
mod telling;

pub(super) use self::{
    actions::{actions, entries, known},
    cast::Performance,
    charts::{Design, Duration, Range, Targets, Working, check_charts},
    effects::land_remaining_strikes,
    machine::{Outcome, Ritual, Setup},
    outside::withdraw,
};
