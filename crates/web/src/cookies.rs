//! The tokens that a browser keeps.
//!
//! Browsers share cookies between ports, so one browser can hold several campaigns' tokens. Each has a cookie of its
//! own, and a campaign knows its tokens by their values. So a name depends on nothing that can change, and signing in
//! to one place never signs anyone out of another.

use axum::http::{
    HeaderMap, HeaderName,
    header::{COOKIE, HOST, SET_COOKIE},
};

use crate::{access::header, app::App};

const PREFIX: &str = "spellwright-";
/// How many of a token's characters tell its cookie from the others.
const NAME_LENGTH: usize = 8;
const TICKET: &str = "spellwright.ticket";
/// The longest that browsers keep a cookie.
const LONGEST_SECONDS: u32 = 400 * 24 * 60 * 60;
/// Enough to try again the same evening.
const TICKET_SECONDS: u32 = 6 * 60 * 60;
/// More than a browser keeps for one host.
const MOST_READ: usize = 200;

type SetCookie = (HeaderName, String);

/// Each name and value.
fn sent(headers: &HeaderMap) -> impl Iterator<Item = (&str, &str)> {
    // Bytes, because another program on this host may have left a cookie that is not ASCII.
    let cookies = headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('=')).take(MOST_READ)
}

/// The tokens of every campaign on this host, good or not.
pub(crate) fn tokens(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    sent(headers).filter(|(name, _)| name.starts_with(PREFIX)).map(|(_, token)| token)
}

fn set(app: &App, request: &HeaderMap, cookie: &str, path: &str, seconds: u32) -> [SetCookie; 1] {
    let is_secure = app.network.is_secure(header(request, HOST).unwrap_or_default())
        || header(request, "x-forwarded-proto") == Some("https");
    let secure = if is_secure { "; Secure" } else { "" };
    [(SET_COOKIE, format!("{cookie}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"))]
}

/// Keeps one of the campaign's tokens in this browser.
pub(crate) fn remember(app: &App, request: &HeaderMap, token: &str) -> [SetCookie; 1] {
    set(app, request, &format!("{PREFIX}{token:.NAME_LENGTH$}={token}"), "/", LONGEST_SECONDS)
}

pub(crate) fn forget(request: &HeaderMap, token: &str) -> Vec<SetCookie> {
    let holding = sent(request).filter(|(name, value)| name.starts_with(PREFIX) && *value == token);
    holding.map(|(name, _)| (SET_COOKIE, format!("{name}=; Path=/; Max-Age=0"))).collect()
}

/// What this browser was given to join with, so that a reload cannot make a second seat.
pub(crate) fn ticket(headers: &HeaderMap) -> Option<&str> {
    sent(headers).find_map(|(name, ticket)| (name == TICKET).then_some(ticket))
}

pub(crate) fn keep_ticket(app: &App, request: &HeaderMap, page: &str, ticket: &str) -> [SetCookie; 1] {
    set(app, request, &format!("{TICKET}={ticket}"), page, TICKET_SECONDS)
}
