//! The invite, the GM's link, and sharing the table. Their codes are drawn live, so none is shown once it is dead.

use axum::{
    Router,
    extract::{Query, State},
    http::HeaderMap,
    response::{AppendHeaders, IntoResponse, Response},
    routing::post,
};
use maud::{Markup, PreEscaped, html};
use qrcode::{QrCode, render::svg};
use serde::Deserialize;
use spellwright_campaign::{Link, View};
use spellwright_kit::words;

use super::{
    deeds::Reply,
    section::{Piece, Section},
};
use crate::{access::Visitor, app::App, cookies, draw::icon::Icon, network::Reach, problem::Answer, sharing};

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/invite", post(invite))
        .route("/invite/replace", post(replace_invite))
        .route("/invite/stop", post(stop_sharing))
        .route("/gm-link", post(replace_gm_link))
}

pub(super) fn invite_button(label: &str) -> Markup {
    html! { form.tap method="post" action="/invite" data-send { button.primary { (Icon::People) (label) } } }
}

/// A button that asks before it posts.
pub(super) fn after_asking(question: &str, address: &str, button: Markup) -> Markup {
    html! { form.tap method="post" action=(address) data-send data-confirm=(question) { (button) } }
}

/// A link as a code to scan and as text to copy.
fn code(link: &str) -> Markup {
    let image = QrCode::new(link).map(|code| code.render::<svg::Color<'_>>().build()).unwrap_or_default();
    html! {
        div.qr role="img" aria-label="A QR code for the link below" { (PreEscaped(&image[image.find("<svg").unwrap_or(0)..])) }
        p.link { code { (link) } }
    }
}

/// A token's link, at the address that another device is likeliest to reach.
pub(super) fn entrance(reach: &Reach, token: &str) -> Markup {
    html! {
        @if let Some(origin) = reach.shared.first() {
            (code(&format!("{origin}/enter/{token}")))
        } @else {
            p.notice { "Sharing is off, so this link works only on this computer." }
            p.link { code { (reach.local) "/enter/" (token) } }
            form.tap method="post" action="/invite?stay=true" data-send { button.primary { "Share the table" } }
        }
    }
}

/// For the GM's screen, since a restart ends sharing and nothing else there would show it.
pub(super) fn cut_off(view: &View, reach: &Reach) -> Option<Piece> {
    let draw =
        |id: &str| html! { p.notice.wide id=(id) { (seated_cannot_reach(view)) " Press Invite to let them back." } };
    (reach.shared.is_empty() && !view.seats.is_empty()).then(|| Piece::new("cut-off", draw))
}

fn seated_cannot_reach(view: &View) -> String {
    let seated = words::count(view.seats.len() as i64, "seated player", "seated players");
    format!("Sharing is off, so {seated} cannot reach the table.")
}

pub(super) fn pane(view: &View, reach: &Reach) -> Section {
    let invite = view.gm_screen.invite.as_deref().unwrap_or_default();
    let links: Vec<String> = reach.shared.iter().map(|origin| format!("{origin}/join/{invite}")).collect();
    let content = html! {
        h1 { "Players" }
        div.card.stack.welcome {
            @if let [link, others @ ..] = &links[..] {
                h2 { "Scan to join" }
                (code(link))
                details {
                    summary { "A phone cannot connect?" }
                    p { "It must be on the same network as this computer, whose firewall must let Spellwright in." }
                    @for other in others { p { "This computer is also at:" } (code(other)) }
                    (invite_button("Look for the network again"))
                }
            } @else {
                h2 { "Only this computer can reach the table" }
                @if !view.seats.is_empty() { p.notice { (seated_cannot_reach(view)) " Once you invite, their phones reconnect." } }
                p.lead { "Inviting shares it on your local network. Nobody sees anything without the link." }
                (invite_button("Invite players"))
            }
        }
        div.row {
            a.button.small href="/gm-link" { "The GM's link" }
            (after_asking(
                "Replace the invite? The old one stops working. Seated players stay.",
                "/invite/replace",
                html! { button.small { "Replace the invite" } },
            ))
            @if reach.is_on_local_network {
                (after_asking(
                    "Stop sharing? Every other device on this network is cut off, a GM's too, until you invite again. Players keep their seats.",
                    "/invite/stop",
                    html! { button.small { "Stop sharing" } },
                ))
            }
        }
    };
    Section::new("invitation", vec![Piece::new("invite", |id| html! { div.stack id=(id) { (content) } })])
}

/// A screen that is one card around a link.
pub(super) fn link_pane(title: &str, content: Markup) -> Section {
    let draw = |id: &str| {
        html! {
            div.card.stack.welcome id=(id) {
                h1 { (title) }
                (content)
                p { a href="/players" { "Back to the players" } }
            }
        }
    };
    Section::new("entrance", vec![Piece::new("entrance-card", draw)])
}

pub(super) fn gm_link_pane(reach: &Reach, token: &str) -> Section {
    let content = html! {
        p { "Whoever opens this runs the table and sees its secrets. Scan it to run the game from your own phone." }
        (entrance(reach, token))
        div.row {
            (after_asking(
                "Replace the GM's link? Every other GM screen is shut out.",
                "/gm-link",
                html! { button.small.danger { "It has leaked: replace it" } },
            ))
            (after_asking(
                "Sign the GM out of this browser? Opening the GM's link signs you in again.",
                "/sign-out",
                html! { button.small { "Sign out here" } },
            ))
        }
    };
    link_pane("The GM's link", content)
}

#[derive(Deserialize)]
struct Inviting {
    /// The screen that asked has a code of its own to show.
    #[serde(default)]
    stay: bool,
}

async fn invite(
    State(app): State<App>,
    visitor: Visitor,
    Query(Inviting { stay }): Query<Inviting>,
    reply: Reply,
) -> Answer<Response> {
    visitor.actor.must_be_gm("invite players")?;
    // Behind a proxy the table is already shared, and opening it to the local network was not asked for.
    if !app.network.is_behind_a_proxy() {
        sharing::share(&app)?;
        app.redraw().await?;
    }
    Ok(if stay { reply.stay("/players") } else { reply.go("/players") })
}

async fn stop_sharing(State(app): State<App>, visitor: Visitor, reply: Reply) -> Answer<Response> {
    visitor.actor.must_be_gm("stop sharing")?;
    app.network.sharing.stop();
    app.redraw().await?;
    Ok(reply.stay("/players"))
}

async fn replace_invite(State(app): State<App>, visitor: Visitor, reply: Reply) -> Answer<Response> {
    app.revoke(move |campaign| campaign.replace_link(&visitor.actor, Link::Invite)).await?;
    Ok(reply.stay("/players"))
}

async fn replace_gm_link(
    State(app): State<App>,
    Visitor { actor, token: old }: Visitor,
    headers: HeaderMap,
    reply: Reply,
) -> Answer<Response> {
    let token = app.revoke(move |campaign| campaign.replace_link(&actor, Link::Gm)).await?;
    let changes = cookies::remember(&app, &headers, &token).into_iter().chain(cookies::forget(&headers, &old));
    Ok((AppendHeaders(changes), reply.go("/gm-link")).into_response())
}
