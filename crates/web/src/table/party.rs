//! The table at a glance, which for the GM is also the screen that runs it.

use maud::{Markup, html};
use spellwright_campaign::View;
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Common, Form, Id, Input, Kind, Result, System, Widget, input};

use super::{
    casters,
    controls::{Controls, Sort, player_of},
    invitation, phones,
    prompt::Prompt,
    section::{Piece, Section},
};
use crate::{
    app::locked,
    draw::{
        icon::Icon,
        widget::{entry, no_buttons, widgets},
    },
    network::Reach,
    snapshot::Snapshot,
};

pub(super) fn pane(snapshot: &Snapshot, reach: &Reach, budget: &Budget) -> Result<Section> {
    let (view, table) = (&snapshot.view, &snapshot.view.scene.table);
    let controls = Controls { view, character: None };
    let (forms, is_gm) = (controls.offered()?, view.scene.actor == Who::Gm);
    let mut pieces = vec![heading(controls)];
    if table.characters.is_empty() {
        pieces.push(welcome(controls, &forms));
        return Ok(Section::new("party", pieces));
    }
    if is_gm {
        pieces.extend(invitation::cut_off(view, reach));
        pieces.extend(phones::returning(view));
    }
    // Open casts come first, as they are what the table is waiting on.
    let (casting, resting): (Vec<Id>, _) =
        table.present().map(|(id, _)| id).partition(|id| table.casts.contains_key(id));
    for id in casting.into_iter().chain(resting) {
        let drawn = locked(&snapshot.drawn.cards).get(&id).cloned();
        pieces.push(drawn.map_or_else(|| draw_card(snapshot, id, budget), Ok)?);
    }
    let shared = widgets(&view.scene.shared_view(), &|offers| controls.offers(offers, &forms, budget));
    pieces.extend(
        (!shared.0.is_empty()).then(|| Piece::new("shared", |id| html! { div.card.wide id=(id) { (shared) } })),
    );
    pieces.extend(forms.iter().find(|form| form.id == "clock").map(|form| clock(controls, form)));
    pieces.push(tools(controls, &forms));
    Ok(Section::new("party", pieces))
}

pub(super) fn redraw_cards(snapshot: &Snapshot, budget: &Budget) -> Result<()> {
    snapshot.view.scene.table.present().try_for_each(|(id, _)| {
        budget.allow(0, 0)?;
        draw_card(snapshot, id, budget).map(drop)
    })
}

fn heading(controls: Controls<'_>) -> Piece {
    Piece::new("heading", |id| {
        html! {
            header.heading.wide id=(id) {
                div { h1 { "The table" } }
                (controls.secret_switch())
                @if controls.view.scene.actor == Who::Gm { (invitation::invite_button("Invite")) }
            }
        }
    })
}

fn welcome(controls: Controls<'_>, forms: &[Form]) -> Piece {
    Piece::new("welcome", |id| {
        html! {
            div.wide.stack id=(id) {
                @if let Some(demo) = forms.iter().find(|form| form.id == "demo") {
                    div.card.welcome {
                        (Icon::Sigil)
                        h2 { "The table is set" }
                        p.lead { "Try each kind of magic with a ready caster. They are easy to remove afterwards." }
                        (controls.form(Sort::Action, demo, "primary"))
                        p { a href="/files" { "Or bring in a campaign" } }
                    }
                }
                h2 { "Make the first character" }
                (casters::systems(controls.view))
            }
        }
    })
}

fn draw_card(snapshot: &Snapshot, id: Id, budget: &Budget) -> Result<Piece> {
    let view = &snapshot.view;
    let (sheet, prompt) = (view.scene.sheet_view(id)?, Prompt::of(view, id));
    let (is_gm, is_hidden) = (view.scene.actor == Who::Gm, view.scene.is_hidden(id));
    let controls = Controls { view, character: Some(id) };
    let card = Piece::new(format!("card-{}", id.0), |element| {
        html! {
            article.card.member.casting[prompt.is_some()] id=(element) data-system=(sheet.system.key) {
                header {
                    span.emblem {}
                    div {
                        h2 { a href={ "/sheet/" (id.0) } { (sheet.name) } }
                        p.eyebrow {
                            @if is_hidden { "The GM's own" } @else { (player_of(view, id).unwrap_or("Unclaimed")) }
                            @if is_gm || !is_hidden { " · " (sheet.system.title) }
                        }
                    }
                    @if is_gm && sheet.system.key != Common::INFO.key {
                        a.button.small href=(controls.form_address(Sort::Action, "adjust", &Input::new())) data-dialog
                            aria-label={ "Override: " (sheet.name) } { "Override" }
                    }
                }
                @if let Some(prompt) = &prompt {
                    h3 { (prompt.cast.title) @if view.scene.table.casts[&id].secret { " " span.badge { "secret" } } }
                    (prompt.progress())
                    (prompt.question())
                    @if is_gm && prompt.cast.waiting_for == Who::Gm { (prompt.answers()) }
                    @if is_gm { (prompt.events(Who::Gm)) }
                } @else {
                    (widgets(sheet.widgets.iter().filter(|widget| widget.is_gauge()), &no_buttons))
                }
                (effects(view, id))
                @if is_gm { (for_the_gm(controls, &sheet.widgets, budget)) }
            }
        }
    });
    locked(&snapshot.drawn.cards).insert(id, card.clone());
    Ok(card)
}

fn effects(view: &View, id: Id) -> Markup {
    let effects = &view.scene.table.characters[&id].effects;
    html! { @if !effects.is_empty() { p.chips { @for effect in effects { span.badge { (effect.name) } } } } }
}

/// The rows of a sheet that wait on the GM, such as a disaster that is owed.
fn for_the_gm(controls: Controls<'_>, sheet: &[Widget], budget: &Budget) -> Markup {
    let rows =
        sheet.iter().flat_map(|widget| if let Widget::List { entries, .. } = widget { &entries[..] } else { &[] });
    let mut actions: Vec<&str> = rows.clone().flat_map(|row| &row.offers).map(|offer| offer.action.as_str()).collect();
    actions.sort_unstable();
    actions.dedup();
    let forms = actions.iter().filter_map(|action| controls.view.scene.form(controls.character, action).ok());
    let forms: Vec<Form> = forms.filter(|form| form.who == Who::Gm).collect();
    let waiting = rows.filter(|row| row.offers.iter().any(|offer| forms.iter().any(|form| form.id == offer.action)));
    html! {
        @if !forms.is_empty() {
            div.list { ul { @for row in waiting { (entry(row, &|offers| controls.offers(offers, &forms, budget))) } } }
        }
    }
}

/// Each span of time is one tap.
fn clock(controls: Controls<'_>, form: &Form) -> Piece {
    let spans = form
        .fields
        .iter()
        .flat_map(|field| if let Kind::Choice { options } = &field.kind { &options[..] } else { &[] });
    Piece::new("clock", |id| {
        html! {
            div.card.wide.stack id=(id) {
                h2 { "Time passes" }
                div.row {
                    @for span in spans {
                        @let button = html! { button.small { (span.help) } };
                        (controls.send(Sort::Action, &form.id, &input([("span", &span.value)]), false, button))
                    }
                }
            }
        }
    })
}

fn tools(controls: Controls<'_>, forms: &[Form]) -> Piece {
    let scene = &controls.view.scene;
    let retired: Vec<_> = scene.table.characters.iter().filter(|(_, character)| character.retired).collect();
    Piece::new("tools", |id| {
        html! {
            div.card.wide.stack id=(id) {
                h2 { "At the table" }
                (controls.forms(Sort::Action, forms.iter().filter(|form| !form.id.starts_with(casters::NEW))))
                div.row {
                    a.button.small href="/casters" { (Icon::Plus) "New character" }
                    @if scene.actor == Who::Gm { a.button.small href="/files/new" { (Icon::Plus) "New spell" } }
                    @else { a.button.small href="/name" data-dialog { "Change your name" } }
                }
                @if !retired.is_empty() {
                    details {
                        summary { "Retired" }
                        div.row { @for (id, one) in retired { a.button.small href={ "/sheet/" (id.0) } { (one.name) } } }
                    }
                }
            }
        }
    })
}
