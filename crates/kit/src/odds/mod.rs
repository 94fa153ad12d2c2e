//! Odds questions, which need no campaign.

mod asking;
mod card;
mod event;
mod formula;
mod goal;
mod question;
mod review;
mod row;
mod study;
mod sweep;

pub use self::{
    asking::Asking,
    event::Event,
    goal::{Goals, check_goals, parse_goal},
    question::{Askable, Question},
    review::{Choices, Review},
    row::{Measured, Row},
    study::{Show, Study},
    sweep::{Query, Sweep},
};
