//! The live table: its screens, the stream that keeps them current, and the taps that change them.

mod casters;
mod controls;
mod deeds;
mod dialogs;
mod join;
mod live;
mod log;
mod panes;
mod party;
mod players;
mod prompt;
mod screen;
mod section;
mod sheet;

use axum::Router;

pub(crate) use self::{live::Lines, panes::Drawn};
use crate::{
    app::App,
    assets::{CSS, SCRIPT, asset},
    shell::Page,
};

pub(crate) fn routes() -> Router<App> {
    let styles = concat!(include_str!("../../assets/table.css"), include_str!("../../assets/dice.css"));
    [screen::routes(), live::routes(), deeds::routes(), dialogs::routes(), join::routes(), players::routes()]
        .into_iter()
        .fold(Router::new(), Router::merge)
        .route("/assets/table.css", asset(CSS, styles))
        .route("/assets/table.js", asset(SCRIPT, include_str!("../../assets/table.js")))
        .route("/assets/live.js", asset(SCRIPT, include_str!("../../assets/live.js")))
        .route("/assets/morph.js", asset(SCRIPT, include_str!("../../assets/morph.js")))
        .route("/assets/forms.js", asset(SCRIPT, include_str!("../../assets/forms.js")))
}

fn page(title: &str) -> Page<'_> {
    Page::new(title).style("/assets/table.css").script("/assets/table.js")
}
