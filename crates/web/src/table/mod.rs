//! The live table: its screens, the stream that keeps them current, and the taps that change them.

mod befallen;
mod casters;
mod controls;
mod deeds;
mod dialogs;
mod invitation;
mod join;
mod live;
mod log;
mod panes;
mod party;
mod phones;
mod players;
mod prompt;
mod screen;
mod secret;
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
    let play = [screen::routes(), live::routes(), deeds::routes(), dialogs::routes(), secret::routes()];
    let seats = [join::routes(), invitation::routes(), players::routes(), phones::routes()];
    play.into_iter()
        .chain(seats)
        .fold(Router::new(), Router::merge)
        .route("/assets/table.css", asset(CSS, styles))
        .route("/assets/table.js", asset(SCRIPT, include_str!("../../assets/table.js")))
        .route("/assets/live.js", asset(SCRIPT, include_str!("../../assets/live.js")))
        .route("/assets/morph.js", asset(SCRIPT, include_str!("../../assets/morph.js")))
        .route("/assets/secret.js", asset(SCRIPT, include_str!("../../assets/secret.js")))
        .route("/assets/forms.js", asset(SCRIPT, include_str!("../../assets/forms.js")))
}

fn page(title: &str) -> Page<'_> {
    Page::new(title).style("/assets/table.css").script("/assets/table.js")
}
