//! Street Sorcery: the four powers, their upgrades, power checks and committed dice.

mod actions;
mod cast;
mod machine;
mod powers;
pub(super) mod sensing;

pub(super) use self::{
    actions::{actions, entries},
    cast::PowerCheck,
    machine::{Outcome, Spending},
    powers::Street,
};
