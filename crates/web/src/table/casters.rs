//! Taking a free caster, or making a new one.

use maud::{Markup, html};
use spellwright_campaign::View;
use spellwright_engine::Who;
use spellwright_kit::{Info, Input};

use super::{
    controls::{Controls, Sort, assign},
    section::{Piece, Section},
};

/// With a system's key, the action that makes one of its characters.
pub(super) const NEW: &str = "new-";

fn tile(system: Info, name: &str, about: &str) -> Markup {
    html! { span.emblem data-system=(system.key) {} span { b { (name) } " " small { (about) } } }
}

pub(super) fn systems(view: &View) -> Markup {
    let form = |system: Info| {
        Controls { view, character: None }.form_address(Sort::Action, &format!("{NEW}{}", system.key), &Input::new())
    };
    html! {
        div.grid {
            @for system in view.scene.rules.games().iter().map(|game| game.info()) {
                a.button.tile href=(form(system)) data-dialog { (tile(system, system.title, system.blurb)) }
            }
        }
    }
}

pub(super) fn pane(view: &View) -> Section {
    let is_player = view.scene.actor == Who::Player;
    let free = view.scene.table.present().filter(|(id, one)| is_player && !one.hidden && !view.owners.contains_key(id));
    let free: Vec<_> =
        free.filter_map(|(id, one)| Some((id, &one.name, view.scene.game_of(id).ok()?.info()))).collect();
    let choice = Piece::new("choice", |id| {
        html! {
            div.stack id=(id) {
                h1 { @if is_player { "Choose your caster" } @else { "A new character" } }
                @if !free.is_empty() {
                    div.grid {
                        @for (id, name, system) in free {
                            (assign(id, Some("me"), html! { button.tile { (tile(system, name, system.title)) } }))
                        }
                    }
                    h2 { "Or make your own" }
                }
                (systems(view))
                @if is_player { p.muted { "Played here before? Your caster is safe: the GM can hand them back." } }
                @if is_player { p { a href="/name" data-dialog { "Change your name" } } }
            }
        }
    });
    Section::new("casters", vec![choice])
}
