//! Street Sorcery: the four powers, their upgrades, power checks and committed dice.

mod actions;
mod cast;
mod machine;
mod powers;

pub(super) use self::{
    actions::{actions, entries},
    cast::PowerCheck,
    machine::{Outcome, Spending},
    powers::{Gift, Street},
};
