//! Who is asking: a link's token, kept in a cookie or sent as a bearer token.

use std::time::Instant;

use axum::{
    extract::FromRequestParts,
    http::{
        HeaderMap, HeaderName, StatusCode,
        header::{AUTHORIZATION, COOKIE, HOST, SET_COOKIE},
        request::Parts,
    },
};
use spellwright_campaign::{Actor, View};
use spellwright_engine::Who;
use spellwright_kit::Id;

use crate::{
    app::App,
    problem::{Answer, Problem},
    rate::Asker,
};

/// The longest that browsers keep a cookie.
const COOKIE_SECONDS: u32 = 400 * 24 * 60 * 60;

/// The GM or a seated player. A handler that takes one is closed to everyone else.
#[derive(Clone)]
pub(crate) struct Visitor {
    pub(crate) actor: Actor,
    pub(crate) token: String,
}

impl Visitor {
    pub(crate) fn is_gm(&self) -> bool {
        self.actor.role == Who::Gm
    }

    pub(crate) fn must_play(&self, view: &View, character: Option<Id>) -> Answer<()> {
        match character {
            Some(id) if !view.may_act_for(&self.actor, id) => {
                Ok(self.actor.must_be_gm("act for someone else's character")?)
            }
            _ => Ok(()),
        }
    }

    /// Whoever holds this token, if it is still good.
    pub(crate) async fn holding(app: &App, token: &str) -> Answer<Option<Visitor>> {
        let token = token.to_owned();
        app.read(move |campaign| Ok(campaign.actor(&token)?.map(|actor| Visitor { actor, token }))).await
    }

    pub(crate) async fn must_still_be_welcome(&self, app: &App) -> Answer<()> {
        Visitor::holding(app, &self.token).await?.map(drop).ok_or_else(unknown)
    }

    pub(crate) async fn sending(app: &App, headers: &HeaderMap) -> Answer<Option<Visitor>> {
        match token(app, headers) {
            Some(token) => Visitor::holding(app, token).await,
            None => Ok(None),
        }
    }
}

pub(crate) fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A request that names its own token never falls back on the cookie, which other sites could borrow.
fn token<'a>(app: &App, headers: &'a HeaderMap) -> Option<&'a str> {
    if let Some(authorization) = header(headers, AUTHORIZATION).filter(|_| has_bearer(headers)) {
        return authorization.split_whitespace().nth(1);
    }
    // Bytes, because another program on this host may have left a cookie that is not ASCII.
    let cookies = headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    cookies
        .filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='))
        .find_map(|(name, value)| (name == app.cookie_name).then_some(value))
}

/// A proxy's own `Basic` password is not ours to read.
pub(crate) fn has_bearer(headers: &HeaderMap) -> bool {
    let scheme = header(headers, AUTHORIZATION).and_then(|value| value.split_whitespace().next());
    scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("bearer"))
}

/// The header that keeps a token in this browser.
pub(crate) fn remember(app: &App, request: &HeaderMap, token: &str) -> [(HeaderName, String); 1] {
    let is_secure = app.network.is_secure(header(request, HOST).unwrap_or_default())
        || header(request, "x-forwarded-proto") == Some("https");
    let (name, secure) = (&app.cookie_name, if is_secure { "; Secure" } else { "" });
    [(SET_COOKIE, format!("{name}={token}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"))]
}

fn unknown() -> Problem {
    let why = "scan the GM's invite to join; if you are the GM, open the link that `spellwright serve` printed";
    Problem::new(StatusCode::UNAUTHORIZED, why)
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Answer<Visitor> {
        let visitor = Visitor::sending(app, &parts.headers).await?.ok_or_else(unknown)?;
        app.rates.admit(Asker::Seat(visitor.actor.seat), Instant::now()).map(|()| visitor)
    }
}
