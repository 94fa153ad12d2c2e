//! The pages under `/lab`.

use axum::{Router, routing::get};
use maud::{Markup, html};

use crate::{
    access::Visitor,
    app::App,
    shell::{Page, Tab},
};

pub(crate) fn routes() -> Router<App> {
    Router::new().route("/lab", get(index))
}

async fn index(visitor: Visitor) -> Markup {
    Page::new("Lab").tab(Tab::Lab).render(&visitor, html! { h1 { "Lab" } })
}
