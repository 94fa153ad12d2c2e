//! Forms as flags and prompts, and widgets as text. Nothing here knows a command or a campaign.

pub(crate) mod ask;
mod flags;
mod page;
mod widgets;

pub(crate) use self::{
    flags::{FormFlags, argument, flag, naming_flags},
    page::{BOLD, DIM, Page, paint, print_json},
    widgets::glance,
};
