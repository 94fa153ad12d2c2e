//! The buttons and forms that send deeds.

use maud::{Markup, PreEscaped, html};
use serde::Serialize;
use spellwright_campaign::{Entry, View};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Deed, Form, Id, Input, Offer, Result};

use super::section::{Piece, Section};
use crate::draw::{field, icon::Icon};

/// Drawings are shared, so a key is filled in later: by the script for each tap, or by [`with_keys`].
const BLANK_KEY: &str = r#"<input type="hidden" name="key" value="">"#;

/// Gives each form on a page its own key, for a browser that runs no script.
pub(super) fn with_keys(page: Markup) -> Markup {
    let mut parts = page.0.split(BLANK_KEY);
    let mut keyed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        keyed.extend([&hidden("key", format!("{:032x}", rand::random::<u128>())).0, part]);
    }
    PreEscaped(keyed)
}

pub(super) fn hidden(name: &str, value: impl maud::Render) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

pub(super) fn address(path: &str, query: impl Serialize) -> String {
    format!("{path}?{}", serde_urlencoded::to_string(query).expect("a query is flat"))
}

/// Whether a form is an action's, or an event of the open cast.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Action,
    Event,
}

impl Sort {
    pub(super) fn name(self) -> &'static str {
        if self == Sort::Action { "action" } else { "event" }
    }
}

/// Draws the controls of one character, or of the table.
#[derive(Clone, Copy)]
pub(super) struct Controls<'a> {
    pub(super) view: &'a View,
    pub(super) character: Option<Id>,
}

impl Controls<'_> {
    /// What every deed's form holds.
    pub(super) fn envelope(self) -> Markup {
        html! {
            (PreEscaped(BLANK_KEY))
            (hidden("version", self.view.version(self.character)))
            @if let Some(id) = self.character { (hidden("character", id.0)) }
        }
    }

    pub(super) fn form_address(self, sort: Sort, id: &str, input: &Input) -> String {
        let character = self.character.map(|id| ("character".to_owned(), id.0.to_string()));
        let query = character.into_iter().chain([(sort.name().into(), id.into())]).chain(field::as_sent(input));
        address("/form", query.collect::<Vec<_>>())
    }

    /// One tap sends it. If it `rolls`, someone who uses real dice is shown its form instead.
    pub(super) fn send(self, sort: Sort, id: &str, input: &Input, rolls: bool, button: Markup) -> Markup {
        html! {
            form.tap method="post" action="/act" data-send data-real=[rolls.then(|| self.form_address(sort, id, input))] {
                (self.envelope())
                (hidden(sort.name(), id))
                @for (name, value) in field::as_sent(input) { (hidden(&name, value)) }
                (button)
            }
        }
    }

    /// Opens a form, or sends it if there is nothing to fill in or to read first.
    pub(super) fn form(self, sort: Sort, form: &Form, class: &str) -> Markup {
        let nothing = Input::new();
        if form.fields.is_empty() && form.help.is_empty() {
            self.send(sort, &form.id, &nothing, form.rolls, html! { button class=(class) { (form.title) } })
        } else {
            html! { a.button.(class) href=(self.form_address(sort, &form.id, &nothing)) data-dialog { (form.title) } }
        }
    }

    pub(super) fn forms<'f>(self, sort: Sort, forms: impl IntoIterator<Item = &'f Form>) -> Markup {
        let buttons: String = forms.into_iter().map(|form| self.form(sort, form, "small").0).collect();
        html! { @if !buttons.is_empty() { div.row { (PreEscaped(buttons)) } } }
    }

    /// The forms that are worth showing now.
    pub(super) fn offered(self) -> Result<Vec<Form>> {
        Ok(self.view.scene.forms(self.character)?.into_iter().filter(|form| form.offered).collect())
    }

    /// Buttons for a row's offers, with odds on those that cast or roll. `forms` are all that may be offered.
    pub(super) fn offers(self, offers: &[Offer], forms: &[Form], budget: &Budget) -> Markup {
        self.each(offers, forms, |offer, form| {
            let mut alike = offers.iter().filter(|other| other.action == offer.action);
            let has_form_button = alike.clone().any(|other| other.asks);
            let has_odds = !offer.asks || (form.casts && alike.next() == Some(offer));
            self.offer(offer, form, !has_form_button, has_odds.then_some(budget))
        })
    }

    /// Buttons for spells that have nothing to do with each other.
    pub(super) fn repeats(self, offers: &[Offer], forms: &[Form], budget: &Budget) -> Markup {
        self.each(offers, forms, |offer, form| self.offer(offer, form, true, Some(budget)))
    }

    fn each(self, offers: &[Offer], forms: &[Form], draw: impl Fn(&Offer, &Form) -> Markup) -> Markup {
        let form_of = |offer: &Offer| forms.iter().find(|form| form.id == offer.action);
        let drawn: Vec<Markup> = offers.iter().filter_map(|offer| Some(draw(offer, form_of(offer)?))).collect();
        html! { @if !drawn.is_empty() { div.offers { @for offer in drawn { (offer) } } } }
    }

    /// It shows odds if there is a budget for them.
    fn offer(self, offer: &Offer, form: &Form, adjustable: bool, odds: Option<&Budget>) -> Markup {
        let scene = &self.view.scene;
        let budget = odds.filter(|_| scene.table.settings.odds && (form.casts || form.rolls));
        let deed = || Deed::act(self.character, &offer.action, offer.input.clone());
        let forecast = budget.and_then(|budget| scene.preview(&deed(), budget).ok()?.forecast);
        let face = html! { span { (offer.label) } @if let Some(forecast) = forecast { " " small.odds { (forecast.headline) } } };
        let address = self.form_address(Sort::Action, &offer.action, &offer.input);
        if offer.asks {
            return html! { a.button.small.casts[form.casts && odds.is_some()] href=(address) data-dialog { (face) } };
        }
        let buttons = html! {
            button.small.casts[form.casts] { (face) }
            @if form.casts && adjustable {
                a.button.small.adjust href=(address) data-dialog aria-label={ "Adjust: " (offer.label) } { (Icon::Sliders) }
            }
        };
        self.send(Sort::Action, &offer.action, &offer.input, form.rolls, buttons)
    }

    /// The GM's switch. The script adds it to every deed.
    pub(super) fn secret_switch(self) -> Markup {
        html! {
            @if self.view.scene.actor == Who::Gm {
                label.secret { (Icon::Veiled) "Secret" input.switch type="checkbox" role="switch" name="secret" value="yes"
                    checked[self.view.gm_screen.in_secret]; }
            }
        }
    }
}

/// It names the entry that it shows, so that it never takes back something newer.
pub(super) fn undo(view: &View, entry: Option<&Entry>) -> Section {
    let entry = entry.filter(|_| view.scene.actor == Who::Gm || view.scene.table.settings.players_undo);
    let button = |entry: &Entry| {
        Piece::new("undo-form", |id| {
            html! {
                form id=(id) method="post" action="/undo" data-send {
                    (PreEscaped(BLANK_KEY))
                    (hidden("entry", entry.id))
                    button.small { (Icon::Undo) b { "Undo" } " " small { (entry.title) } }
                }
            }
        })
    };
    Section::new("undo", entry.map(button).into_iter().collect())
}

/// Hands a character to a seat, or to nobody.
pub(super) fn assign(character: Id, seat: Option<&str>, button: Markup) -> Markup {
    html! {
        form.tap method="post" action="/assign" data-send {
            (hidden("character", character.0))
            @if let Some(seat) = seat { (hidden("seat", seat)) }
            (button)
        }
    }
}

pub(super) fn player_of(view: &View, id: Id) -> Option<&str> {
    let seat = view.owners.get(&id)?;
    view.seats.iter().find(|player| player.seat == *seat).map(|player| player.name.as_str())
}
