//! Style sheets and scripts, built into the binary.

use axum::{
    Router,
    http::{
        HeaderMap, StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH},
    },
    response::IntoResponse,
    routing::{MethodRouter, get},
};

use crate::{
    access::header,
    app::{App, fingerprint},
};

pub(crate) const CSS: &str = "text/css; charset=utf-8";
pub(crate) const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Serves fixed text, which a browser keeps until it changes.
pub(crate) fn asset(kind: &'static str, text: &'static str) -> MethodRouter<App> {
    let tag = format!("W/\"{:x}\"", fingerprint(text));
    get(async move |request: HeaderMap| {
        let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-cache"), (ETAG, &tag)];
        match header(&request, IF_NONE_MATCH) == Some(&tag) {
            true => (StatusCode::NOT_MODIFIED, headers).into_response(),
            false => (headers, text).into_response(),
        }
    })
}

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route("/assets/base.css", asset(CSS, include_str!("../assets/base.css")))
        .route("/assets/base.js", asset(SCRIPT, include_str!("../assets/base.js")))
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("../assets/icon.svg")))
}
