//! The GM's page of invites, seats and links, and handing casters over.

use axum::{
    Form, Router,
    extract::{Path, State},
    http::{HeaderMap, header::HOST},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use maud::{Markup, PreEscaped, html};
use qrcode::{QrCode, render::svg};
use serde::Deserialize;
use spellwright_campaign::{Actor, Link, View};
use spellwright_kit::{Id, Refusal, names, words};

use super::{
    controls::{assign, player_of},
    deeds::{Reply, page_of},
    dialogs::leaf,
    section::{Piece, Section},
};
use crate::{
    access::{Visitor, header, remember},
    app::App,
    draw::icon::Icon,
    network,
    problem::{Answer, Problem},
};

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/assign", post(hand_over))
        .route("/invite", post(invite))
        .route("/invite/replace", post(replace_invite))
        .route("/gm-link", get(gm_link).post(replace_gm_link))
        .route("/players/{seat}", get(seat))
        .route("/players/{seat}/link", post(reseat))
        .route("/players/{seat}/remove", post(remove))
}

pub(super) fn invite_button(label: &str) -> Markup {
    html! { form.tap method="post" action="/invite" data-send { button.primary { (Icon::People) (label) } } }
}

/// A link as a code to scan and as text to copy.
fn code(link: &str) -> Markup {
    let image = QrCode::new(link).map(|code| code.render::<svg::Color<'_>>().build()).unwrap_or_default();
    html! {
        div.qr role="img" aria-label="A QR code for the link below" { (PreEscaped(&image[image.find("<svg").unwrap_or(0)..])) }
        p.link { code { (link) } }
    }
}

pub(super) async fn invitation(app: &App) -> Answer<Markup> {
    let token = app.write(|campaign| campaign.link(Link::Invite)).await?;
    let links: Vec<String> =
        app.network.shared_origins().iter().map(|origin| format!("{origin}/join/{token}")).collect();
    Ok(html! {
        div.invitation.stack {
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
                    p.lead { "Inviting shares it on your local network. Nobody sees anything without the link." }
                    (invite_button("Invite players"))
                }
            }
            div.row {
                a.button.small href="/gm-link" data-dialog { "The GM's link" }
                form.tap method="post" action="/invite/replace" data-send
                    data-confirm="Replace the invite? The old one stops working. Seated players stay." {
                    button.small { "Replace the invite" }
                }
            }
        }
    })
}

fn casters_of(view: &View, seat: i64) -> impl Iterator<Item = Id> {
    view.owners
        .iter()
        .filter(move |(id, owner)| **owner == seat && view.scene.character(**id).is_ok())
        .map(|(id, _)| *id)
}

/// Someone who joins under a taken name gets a number after it, and has most likely lost their phone.
pub(super) fn returning(view: &View) -> Option<Piece> {
    let mut offers = Vec::new();
    for new in view.seats.iter().filter(|seat| seat.name.ends_with(')') && casters_of(view, seat.seat).next().is_none())
    {
        let plain = |seat: &'_ Actor| seat.name.rsplit_once(" (").map_or(&*seat.name, |(name, _)| name).to_owned();
        let earlier = view.seats.iter().filter(|old| old.seat < new.seat && names::same(&plain(old), &plain(new)));
        offers.extend(earlier.flat_map(|old| casters_of(view, old.seat)).map(|id| (new, id)));
    }
    let draw = |element: &str| {
        html! {
            div.notice.wide.row id=(element) {
                span { "Someone has joined under a name that is taken. Back with a new phone?" }
                @for (new, id) in &offers {
                    (assign(*id, Some(&new.seat.to_string()), html! { button.primary.small { "Hand " (view.scene.name(*id)) " to " (new.name) } }))
                }
            }
        }
    };
    (!offers.is_empty()).then(|| Piece::new("returning", draw))
}

pub(super) fn pane(view: &View) -> Section {
    let heading = Piece::new(
        "seated",
        |id| html! { h2 id=(id) { (words::count(view.seats.len() as i64, "player", "players")) " seated" } },
    );
    let row = |player: &Actor| {
        let casters: Vec<String> = casters_of(view, player.seat).map(|id| view.scene.name(id)).collect();
        Piece::new(format!("seat-{}", player.seat), |id| {
            html! {
                a.button.tile id=(id) href={ "/players/" (player.seat) } data-dialog {
                    (Icon::People)
                    span { b { (player.name) } " " small { @if casters.is_empty() { "No caster yet" } @else { (words::all(&casters)) } } }
                }
            }
        })
    };
    Section::new("seats", [heading].into_iter().chain(returning(view)).chain(view.seats.iter().map(row)).collect())
}

async fn seat(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>) -> Answer<Markup> {
    visitor.actor.must_be_gm("manage seats")?;
    let view = &app.snapshot(visitor.actor.role).view;
    let player =
        view.seats.iter().find(|player| player.seat == seat).ok_or_else(|| Problem::missing("that player has left"))?;
    let content = html! {
        h2 { "Casters" }
        div.row {
            @for (id, character) in view.scene.table.present().filter(|(_, character)| !character.hidden) {
                @if view.owners.get(&id) == Some(&seat) {
                    (assign(id, None, html! { button.small.primary { "Take back " (character.name) } }))
                } @else {
                    (assign(id, Some(&seat.to_string()), html! {
                        button.small { "Hand over " (character.name) @if let Some(now) = player_of(view, id) { " " small { "from " (now) } } }
                    }))
                }
            }
        }
        h2 { "Seat" }
        div.row {
            form.tap method="post" action={ "/players/" (seat) "/link" } { button.small { "Move to a new phone" } }
            form.tap method="post" action={ "/players/" (seat) "/remove" } data-send
                data-confirm={ "Remove " (player.name) "? Their casters stay at the table." } {
                button.small.danger { "Remove from the table" }
            }
        }
    };
    Ok(leaf(&visitor, &player.name, None, content))
}

#[derive(Deserialize)]
struct Handing {
    character: i64,
    /// A seat's number, or `me`.
    seat: Option<String>,
}

async fn hand_over(
    State(app): State<App>,
    visitor: Visitor,
    reply: Reply,
    Form(to): Form<Handing>,
) -> Answer<Response> {
    let (id, is_taking) = (Id(to.character), to.seat.as_deref() == Some("me"));
    let seat = to.seat.map(|seat| if is_taking { Ok(visitor.actor.seat) } else { seat.parse() }).transpose();
    let seat = seat.map_err(|_| Refusal::new("that is not a seat; load the page again"))?;
    app.write(move |campaign| campaign.assign(&visitor.actor, id, seat)).await?;
    Ok(if is_taking { reply.go(&page_of(Some(id))) } else { reply.stay("/") })
}

async fn invite(State(app): State<App>, visitor: Visitor, reply: Reply) -> Answer<Response> {
    visitor.actor.must_be_gm("invite players")?;
    // Behind a proxy the table is already shared, and opening it to the local network was not asked for.
    if !app.network.is_behind_a_proxy() {
        network::share(&app)?;
    }
    Ok(reply.go("/players"))
}

async fn replace_invite(State(app): State<App>, visitor: Visitor, reply: Reply) -> Answer<Response> {
    app.write(move |campaign| campaign.replace_link(&visitor.actor, Link::Invite)).await?;
    Ok(reply.go("/players"))
}

/// A token's link, at the address that another device is likeliest to reach.
fn link(app: &App, headers: &HeaderMap, token: &str) -> String {
    let here = || format!("http://{}", header(headers, HOST).unwrap_or_default());
    format!("{}/enter/{token}", app.network.shared_origins().into_iter().next().unwrap_or_else(here))
}

async fn gm_link(State(app): State<App>, visitor: Visitor, headers: HeaderMap) -> Answer<Markup> {
    visitor.actor.must_be_gm("see the GM's link")?;
    let content = html! {
        p { "Whoever opens this runs the table and sees its secrets. Scan it to run the game from your own phone." }
        (code(&link(&app, &headers, &visitor.token)))
        form method="post" action="/gm-link" data-send data-confirm="Replace the GM's link? Every other GM screen is shut out." {
            button.danger { "It has leaked: replace it" }
        }
    };
    Ok(leaf(&visitor, "The GM's link", None, content))
}

async fn replace_gm_link(
    State(app): State<App>,
    visitor: Visitor,
    headers: HeaderMap,
    reply: Reply,
) -> Answer<Response> {
    let token = app.revoke(move |campaign| campaign.replace_link(&visitor.actor, Link::Gm)).await?;
    Ok((remember(&app, &headers, &token), reply.go("/gm-link")).into_response())
}

async fn reseat(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>, headers: HeaderMap) -> Answer<Markup> {
    let actor = visitor.actor.clone();
    let token = app.revoke(move |campaign| campaign.seat_token(&actor, seat)).await?;
    let content = html! {
        p { "Scanning this gives the player their seat and casters. Their old phone is shut out." }
        (code(&link(&app, &headers, &token)))
    };
    Ok(leaf(&visitor, "Scan with the new phone", None, content))
}

async fn remove(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>, reply: Reply) -> Answer<Response> {
    app.revoke(move |campaign| campaign.unseat(&visitor.actor, seat)).await?;
    Ok(reply.stay("/players"))
}
