//! The players' seats: naming and removing them, and handing casters over.

use axum::{
    Form, Router,
    extract::{Path, State},
    response::Response,
    routing::{get, post},
};
use maud::{Markup, html};
use serde::Deserialize;
use spellwright_campaign::{Actor, View};
use spellwright_kit::{Id, Refusal, words};

use super::{
    controls::{assign, player_of},
    deeds::{Reply, page_of},
    dialogs::leaf,
    invitation::after_asking,
    join::name_field,
    phones,
    section::{Piece, Section},
};
use crate::{
    access::Visitor,
    app::App,
    draw::icon::Icon,
    problem::{Answer, Problem},
};

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/assign", post(hand_over))
        .route("/name", get(own_name))
        .route("/players/{seat}", get(seat))
        .route("/players/{seat}/name", post(rename))
        .route("/players/{seat}/remove", post(remove))
}

/// The names of a seat's characters.
pub(super) fn casters_of(view: &View, seat: i64) -> Vec<String> {
    let owned = view.owners.iter().filter(|(_, owner)| **owner == seat);
    owned.filter_map(|(id, _)| Some(view.scene.character(*id).ok()?.name.clone())).collect()
}

pub(super) fn pane(view: &View) -> Section {
    let heading = Piece::new(
        "seated",
        |id| html! { h2 id=(id) { (words::count(view.seats.len() as i64, "player", "players")) " seated" } },
    );
    let row = |player: &Actor| {
        let casters = casters_of(view, player.seat);
        Piece::new(format!("seat-{}", player.seat), |id| {
            html! {
                a.button.tile id=(id) href={ "/players/" (player.seat) } data-dialog {
                    (Icon::People)
                    span {
                        b { (player.name) } " "
                        small {
                            @if casters.is_empty() { "No caster yet" } @else { (words::all(&casters)) }
                            @if view.gm_screen.moves.contains_key(&player.seat) { " · a code waits for their new phone" }
                        }
                    }
                }
            }
        })
    };
    let rows = view.seats.iter().map(row);
    Section::new("seats", [heading].into_iter().chain(phones::returning(view)).chain(rows).collect())
}

fn name_form(player: &Actor, label: &str) -> Markup {
    html! {
        form.stack method="post" action={ "/players/" (player.seat) "/name" } data-send {
            (name_field(label, Some(&player.name)))
            div.problem role="alert" {}
            div.row { button.small { "Rename" } }
        }
    }
}

async fn own_name(visitor: Visitor) -> Answer<Markup> {
    if visitor.is_gm() {
        return Err(Problem::missing("the GM is always called GM"));
    }
    Ok(leaf(&visitor, "Change your name", None, name_form(&visitor.actor, "Your name")))
}

async fn seat(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>) -> Answer<Markup> {
    visitor.actor.must_be_gm("manage seats")?;
    let view = &app.snapshot(visitor.actor.role).view;
    let player =
        view.seats.iter().find(|player| player.seat == seat).ok_or_else(|| Problem::missing("that player has left"))?;
    let earlier: Vec<&Actor> = view.seats.iter().filter(|other| other.seat < seat).collect();
    let removing = format!(
        "Remove {}? Their casters stay at the table. The invite is replaced, so that they cannot use it again.",
        player.name
    );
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
        (name_form(player, "Name"))
        div.row {
            (phones::move_button(seat))
            (phones::shut_out_button(player))
            (after_asking(&removing, &format!("/players/{seat}/remove"), html! { button.small.danger { "Remove from the table" } }))
        }
        @if !earlier.is_empty() {
            details {
                summary { "Were they already seated, on another phone?" }
                div.row { @for old in earlier { (phones::hand_back_button(old, player, html! { button.small { "This is " (old.name) } })) } }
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
    let id = Id(to.character);
    let is_taking = to.seat.as_deref() == Some("me");
    let seat = to.seat.map(|seat| if is_taking { Ok(visitor.actor.seat) } else { seat.parse() }).transpose();
    let seat = seat.map_err(|_| Refusal::new("that is not a seat; load the page again"))?;
    app.tap(Some(visitor.actor.seat), move |campaign| campaign.assign(&visitor.actor, id, seat)).await?;
    Ok(if is_taking { reply.go(&page_of(Some(id))) } else { reply.stay("/") })
}

#[derive(Deserialize)]
struct Naming {
    name: String,
}

async fn rename(
    State(app): State<App>,
    visitor: Visitor,
    Path(seat): Path<i64>,
    reply: Reply,
    Form(Naming { name }): Form<Naming>,
) -> Answer<Response> {
    let is_gm = visitor.is_gm();
    app.tap(Some(visitor.actor.seat), move |campaign| campaign.rename_seat(&visitor.actor, seat, &name)).await?;
    Ok(if is_gm { reply.stay("/players") } else { reply.go("/") })
}

async fn remove(State(app): State<App>, visitor: Visitor, Path(seat): Path<i64>, reply: Reply) -> Answer<Response> {
    app.revoke(move |campaign| campaign.unseat(&visitor.actor, seat)).await?;
    Ok(reply.stay("/players"))
}
