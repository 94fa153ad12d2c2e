//! A player with a new phone: moving their seat to it, or handing it back once they have joined again.

use axum::{
    Router,
    extract::{Path, State},
    response::Response,
    routing::post,
};
use maud::{Markup, html};
use spellwright_campaign::{Actor, Campaign, View};
use spellwright_kit::words;

use super::{
    deeds::Reply,
    invitation::{after_asking, entrance, link_pane},
    players::casters_of,
    section::{Piece, Section},
};
use crate::{access::Visitor, app::App, network::Reach, problem::Answer};

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/players/{seat}/link", post(begin_move))
        .route("/players/{seat}/link/call-off", post(call_off))
        .route("/players/{seat}/shut-out", post(shut_out))
        .route("/players/{seat}/was/{old}", post(hand_back))
}

pub(super) fn move_button(seat: i64) -> Markup {
    html! {
        form.tap method="post" action={ "/players/" (seat) "/link" } data-send { button.small { "Move to a new phone" } }
    }
}

pub(super) fn shut_out_button(player: &Actor) -> Markup {
    let question = format!(
        "Shut {}'s phone out now? Their seat and casters wait for a new one. The invite is replaced.",
        player.name
    );
    let button = html! { button.small.danger { "Shut out a lost phone" } };
    after_asking(&question, &format!("/players/{}/shut-out", player.seat), button)
}

pub(super) fn hand_back_button(old: &Actor, new: &Actor, button: Markup) -> Markup {
    let question = format!("Give {} the name and casters of {}? The old phone is shut out.", new.name, old.name);
    after_asking(&question, &format!("/players/{}/was/{}", new.seat, old.seat), button)
}

/// Someone who joins under a taken name gets a number after it, and has most likely lost their phone.
pub(super) fn returning(view: &View) -> Vec<Piece> {
    let earlier = |new: &Actor| {
        let is_namesake = |old: &&Actor| old.seat < new.seat && new.is_namesake_of(old);
        view.seats.iter().filter(is_namesake).map(|old| (old, casters_of(view, old.seat))).collect::<Vec<_>>()
    };
    let notice = |new: &Actor| {
        let mut earlier = earlier(new);
        earlier.retain(|(_, casters)| !casters.is_empty());
        let draw = |id: &str| {
            html! {
                div.notice.wide.row id=(id) {
                    span { (new.name) " has joined under a name that is taken. Back with a new phone?" }
                    @for (old, casters) in &earlier {
                        (hand_back_button(old, new, html! { button.primary.small { "Hand " (words::all(casters)) " to " (new.name) } }))
                    }
                    a.button.small href={ "/players/" (new.seat) } data-dialog { "No, rename them" }
                }
            }
        };
        (!earlier.is_empty()).then(|| Piece::new(format!("returning-{}", new.seat), draw))
    };
    let newcomers = view.seats.iter().filter(|seat| seat.name.ends_with(')') && casters_of(view, seat.seat).is_empty());
    newcomers.filter_map(notice).collect()
}

pub(super) fn pane(view: &View, reach: &Reach, seat: i64) -> Section {
    let Some(player) = view.seats.iter().find(|player| player.seat == seat) else {
        return link_pane("That player has left", html! {});
    };
    let name = &player.name;
    let Some(token) = view.gm_screen.moves.get(&seat) else {
        let content =
            html! { p.lead { "The code has been used, or called off. None is waiting now." } (move_button(seat)) };
        return link_pane(&format!("{name} is seated"), content);
    };
    let content = html! {
        p { "This gives " (name) "'s seat and casters to one phone. The old one works until then." }
        (entrance(reach, token))
        div.row {
            form.tap method="post" action={ "/players/" (seat) "/link/call-off" } data-send { button.small { "Call it off" } }
            (shut_out_button(player))
        }
    };
    link_pane("Scan with the new phone", content)
}

fn move_page(seat: i64) -> String {
    format!("/players/{seat}/link")
}

async fn begin_move(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>, reply: Reply) -> Answer<Response> {
    app.write(move |campaign| campaign.begin_move(&visitor.actor, seat)).await?;
    Ok(reply.go(&move_page(seat)))
}

async fn call_off(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>, reply: Reply) -> Answer<Response> {
    app.write(move |campaign| campaign.call_off_move(&visitor.actor, seat)).await?;
    Ok(reply.go("/players"))
}

async fn shut_out(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>, reply: Reply) -> Answer<Response> {
    let shut_out = move |campaign: &mut Campaign| {
        campaign.shut_out_phone(&visitor.actor, seat)?;
        campaign.begin_move(&visitor.actor, seat)
    };
    app.revoke(shut_out).await?;
    Ok(reply.go(&move_page(seat)))
}

async fn hand_back(
    State(app): State<App>,
    visitor: Visitor,
    Path((new, old)): Path<(i64, i64)>,
    reply: Reply,
) -> Answer<Response> {
    app.revoke(move |campaign| campaign.hand_back(&visitor.actor, old, new)).await?;
    Ok(reply.stay("/players"))
}
