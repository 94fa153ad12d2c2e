//! The pages under `/files`.

use axum::{Router, extract::DefaultBodyLimit, routing::get};
use maud::{Markup, html};

use crate::{
    access::Visitor,
    app::App,
    shell::{Page, Tab},
};

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route("/files", get(index))
        .layer(DefaultBodyLimit::max(spellwright_kit::limits::IMPORTED_FILE + (1 << 16)))
}

async fn index(visitor: Visitor) -> Markup {
    Page::new("Files").tab(Tab::Files).render(&visitor, html! { h1 { "Files" } })
}
