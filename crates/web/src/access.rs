//! Who is asking: a link's token, kept in a cookie or sent as a bearer token.

use std::time::Instant;

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, header::AUTHORIZATION, request::Parts},
};
use spellwright_campaign::{Actor, View};
use spellwright_engine::Who;
use spellwright_kit::Id;

use crate::{
    app::App,
    cookies,
    problem::{Answer, Problem},
    rate::Asker,
};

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

    /// A request that names its own token never falls back on cookies, which other sites could borrow.
    /// A browser that is both the GM's and a player's is the GM's.
    pub(crate) async fn sending(app: &App, headers: &HeaderMap) -> Answer<Option<Visitor>> {
        let tokens: Vec<String> = match header(headers, AUTHORIZATION).filter(|_| has_bearer(headers)) {
            Some(authorization) => authorization.split_whitespace().nth(1).into_iter().map(Into::into).collect(),
            None => cookies::tokens(headers).map(Into::into).collect(),
        };
        app.read(move |campaign| {
            let mut known = Vec::new();
            for token in tokens {
                known.extend(campaign.actor(&token)?.map(|actor| Visitor { actor, token }));
            }
            Ok(known.into_iter().max_by_key(Visitor::is_gm))
        })
        .await
    }
}

pub(crate) fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A proxy's own `Basic` password is not ours to read.
pub(crate) fn has_bearer(headers: &HeaderMap) -> bool {
    let scheme = header(headers, AUTHORIZATION).and_then(|value| value.split_whitespace().next());
    scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("bearer"))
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
