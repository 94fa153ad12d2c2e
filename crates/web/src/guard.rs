//! What every request passes through: Host and Origin checks, the content policy, and failures put in words.

use axum::{
    Router,
    body::to_bytes,
    extract::{Request, State},
    http::{
        HeaderName, HeaderValue, StatusCode,
        header::{self, ACCEPT, CONTENT_TYPE, HOST, ORIGIN},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use tower_http::{CompressionLevel, catch_panic::CatchPanicLayer, compression::CompressionLayer};

use crate::{
    access::{has_bearer, header},
    app::App,
    problem::{Answer, Problem},
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A response may set its own, as a self-contained page does for its inline styles.
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

pub(crate) fn around(routes: Router<App>, app: &App) -> Router<App> {
    routes
        .fallback(async || Problem::missing("there is nothing at this address"))
        .layer(CatchPanicLayer::custom(|_| Problem::bug().into_response()))
        .layer(middleware::from_fn_with_state(app.clone(), guard))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
}

fn check(app: &App, request: &Request) -> Answer<()> {
    let headers = request.headers();
    let host = header(headers, HOST).unwrap_or_default();
    if !app.network.answers_to(host) {
        let why = "this table does not answer to that name; start it with --public-url and the address that you use";
        return Err(Problem::new(StatusCode::FORBIDDEN, why));
    }
    let is_foreign = match header(headers, ORIGIN) {
        Some(origin) => !app.network.is_own_origin(origin, host),
        None => matches!(header(headers, "sec-fetch-site"), Some("cross-site" | "same-site")),
    };
    // Only a cookie is sent without its owner's say, so a bearer token may come from any site.
    if is_foreign && !request.method().is_safe() && !has_bearer(headers) {
        return Err(Problem::new(StatusCode::FORBIDDEN, "that request came from another site, so it was not done"));
    }
    Ok(())
}

/// Gives the router's own plain-text rejections the shape of every other failure.
async fn explained(response: Response) -> Response {
    let status = response.status();
    let is_plain = header(response.headers(), CONTENT_TYPE).is_none_or(|kind| kind.starts_with("text/plain"));
    if !(status.is_client_error() && is_plain) {
        return response;
    }
    let said = to_bytes(response.into_body(), 4096).await.unwrap_or_default();
    let why = match status {
        StatusCode::PAYLOAD_TOO_LARGE => "that is past the limit on a request's size; send less".into(),
        _ if said.is_empty() => status.canonical_reason().unwrap_or_default().to_lowercase(),
        _ => String::from_utf8_lossy(&said).into_owned(),
    };
    Problem::new(status, why).into_response()
}

async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let wants_page = header(request.headers(), ACCEPT).is_some_and(|accept| accept.contains("text/html"));
    let mut response = match check(&app, &request) {
        Ok(()) => explained(next.run(request).await).await,
        Err(problem) => problem.into_response(),
    };
    if let Some(problem) = response.extensions().get::<Problem>().filter(|_| wants_page) {
        response = (problem.status, problem.page()).into_response();
    }
    let particular = match response.status() {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
        StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, "1")),
        _ => None,
    };
    for (name, value) in HEADERS.into_iter().chain(particular) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
