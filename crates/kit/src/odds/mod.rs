//! Odds questions, which need no campaign.

mod asking;
mod card;
mod event;
mod fitting;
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
    goal::{Goals, check_goals, narrow_goal, parse_goal},
    question::{Askable, Question, Trial},
    review::{Card, Merit, Review, Scrutiny},
    row::{Measured, Row},
    study::{Show, Study},
    sweep::{Query, Sweep},
};
