//! What every request passes through: Host and Origin checks, the content policy, and failures put in words.

use std::{
    net::{IpAddr, SocketAddr},
    time::Instant,
};

use axum::{
    Router,
    body::to_bytes,
    extract::{ConnectInfo, Request, State},
    http::{
        Extensions, HeaderMap, HeaderName, HeaderValue, StatusCode, Version,
        header::{self, ACCEPT, CONTENT_DISPOSITION, CONTENT_TYPE, HOST, ORIGIN},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use tower_http::{
    CompressionLevel,
    catch_panic::CatchPanicLayer,
    compression::{CompressionLayer, DefaultPredicate, Predicate},
};

use crate::{
    access::{has_bearer, header},
    app::App,
    problem::{Answer, Problem},
    rate::Asker,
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
    // Compressing is done on the threads that answer taps, and a download can be hundreds of megabytes.
    let is_no_download =
        |_: StatusCode, _: Version, headers: &HeaderMap, _: &Extensions| !headers.contains_key(CONTENT_DISPOSITION);
    let compression = CompressionLayer::new().quality(CompressionLevel::Fastest);
    routes
        .layer(CatchPanicLayer::custom(|_| Problem::bug().into_response()))
        .layer(middleware::from_fn_with_state(app.clone(), guard))
        .layer(compression.compress_when(DefaultPredicate::new().and(is_no_download)))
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

/// Where a request comes from. A proxy on this computer puts that last in `X-Forwarded-For`.
fn address(app: &App, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let last = headers.get_all("x-forwarded-for").iter().next_back();
    let forwarded = last.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    forwarded.filter(|_| app.network.is_behind_a_proxy() && peer.is_loopback()).unwrap_or(peer)
}

async fn guard(State(app): State<App>, peer: ConnectInfo<SocketAddr>, request: Request, next: Next) -> Response {
    let address = address(&app, peer.ip(), request.headers());
    let wants_page = header(request.headers(), ACCEPT).is_some_and(|accept| accept.contains("text/html"));
    let mut response = match check(&app, &request) {
        Ok(()) => explained(next.run(request).await).await,
        Err(problem) => problem.into_response(),
    };
    if response.status() == StatusCode::UNAUTHORIZED
        && let Err(problem) = app.rates.admit(Asker::Stranger(address), Instant::now())
    {
        response = problem.into_response();
    }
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
