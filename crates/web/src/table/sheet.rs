//! A character's screen: what has just happened and what comes next, then the sheet.

use maud::{Markup, html};
use spellwright_campaign::{Entry, View};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Common, Form, Id, Line, Offer, Result, SheetView, System, Widget};

use super::{
    controls::{Controls, Sort, assign, player_of},
    prompt::Prompt,
    section::{Piece, Section},
};
use crate::draw::{
    line::lines,
    widget::{no_buttons, widgets},
};

/// How many of a character's entries are searched for their latest result.
pub(super) const LATEST: u32 = 4;
const MOST_LINES: usize = 5;
/// The actions that everyone has and that are used often enough to stay unfolded. They list first among those.
const EVERYDAY: [&str; 2] = ["rest", "roll"];

struct Sheet<'a> {
    view: &'a View,
    id: Id,
    drawn: SheetView,
    controls: Controls<'a>,
    /// Empty for someone who is only watching.
    forms: Vec<Form>,
    /// Those that a row's buttons may send: no casts, for someone who is already in one.
    row_forms: Vec<Form>,
    /// The leaders of the casts that they are helping with.
    helped: Vec<Id>,
    budget: &'a Budget,
}

pub(super) fn pane(
    view: &View,
    id: Id,
    acting: bool,
    goal: Option<&str>,
    latest: &[Entry],
    budget: &Budget,
) -> Result<Section> {
    if view.scene.character(id).is_err() {
        let gone = |id: &str| html! { div.stack id=(id) { h1 { "Nobody here" } p.lead { "That character is not at the table." } } };
        return Ok(Section::new("sheet", vec![Piece::new("gone", gone)]));
    }
    let forms = if acting { view.scene.forms(Some(id))? } else { Vec::new() };
    let controls = Controls { view, character: Some(id) };
    let helped: Vec<Id> = view.scene.helped_by(id).collect();
    let is_casting = view.scene.table.casts.contains_key(&id) || !helped.is_empty();
    let row_forms = forms.iter().filter(|form| !(form.casts && is_casting)).cloned().collect();
    let sheet = Sheet { view, id, drawn: view.scene.sheet_view(id)?, controls, forms, row_forms, helped, budget };
    let prompt = Prompt::of(view, id).map(|open| if acting { open.advised(goal, budget) } else { open });

    let mut pieces = vec![sheet.heading(), sheet.stage(prompt.as_ref(), latest)];
    pieces.extend(sheet.body()?);
    pieces.extend(acting.then(|| sheet.actions()));
    pieces.push(sheet.colophon());
    let open = format!(r#"<div id="sheet" class="sheet" data-system="{}">"#, sheet.drawn.system.key);
    Ok(Section::within(open, "</div>", pieces))
}

/// The last entry; or within a cast, everything since its last roll.
fn latest_lines(entries: &[Entry]) -> Vec<&Line> {
    let Some(last) = entries.last() else { return Vec::new() };
    let is_step = |entry: &&Entry| last.cast.is_some() && entry.cast == last.cast && !entry.undone;
    let mut steps: Vec<&Entry> = entries.iter().rev().take_while(is_step).collect();
    let rolled = steps.iter().position(|entry| entry.lines.iter().any(|line| line.rolled.is_some()));
    steps.truncate(rolled.unwrap_or(0) + 1);
    steps.into_iter().skip(1).rev().chain([last]).flat_map(|entry| &entry.lines).collect()
}

impl Sheet<'_> {
    fn is_acting(&self) -> bool {
        !self.forms.is_empty()
    }

    fn is_gm(&self) -> bool {
        self.view.scene.actor == Who::Gm
    }

    fn offers(&self, offers: &[Offer]) -> Markup {
        self.controls.offers(offers, &self.row_forms, self.budget)
    }

    fn heading(&self) -> Piece {
        let (view, player) = (self.view, player_of(self.view, self.id));
        let is_hidden = view.scene.is_hidden(self.id);
        let is_also_mine = |other: Id| other != self.id && view.owners.get(&other) == view.owners.get(&self.id);
        let others =
            view.scene.table.present().filter(|(other, _)| self.is_acting() && !self.is_gm() && is_also_mine(*other));
        Piece::new("heading", |id| {
            html! {
                header.heading id=(id) {
                    span.emblem {}
                    div {
                        h1 { (self.drawn.name) }
                        p.eyebrow {
                            @if is_hidden { "The GM's character" } @else { (self.drawn.system.title) }
                            @if let Some(player) = player { " · " (player) }
                            @if view.scene.character(self.id).is_ok_and(|me| me.retired) { " · retired" }
                        }
                    }
                    (self.controls.secret_switch())
                    @if !self.is_acting() && player.is_none() && !is_hidden {
                        (assign(self.id, Some("me"), html! { button.primary { "Play " (self.drawn.name) } }))
                    }
                    @for (other, character) in others { a.button.small href={ "/sheet/" (other.0) } { (character.name) } }
                }
            }
        })
    }

    fn stage(&self, prompt: Option<&Prompt<'_>>, latest: &[Entry]) -> Piece {
        let said = latest_lines(latest);
        let last_roll = said.iter().rposition(|line| line.rolled.is_some()).unwrap_or(usize::MAX);
        let (earlier, said) = said.split_at(said.len().saturating_sub(MOST_LINES).min(last_roll));
        let next = self.forms.iter().filter(|form| form.offered && (form.primary || form.id == "return"));
        // Whatever else is pressing, such as recovering from a stun, comes before another cast.
        let (casts, pressing): (Vec<&Form>, Vec<&Form>) = next.partition(|form| form.casts);
        let is_free = self.is_acting() && prompt.is_none() && self.helped.is_empty();
        let again = if is_free { self.view.scene.casts_to_repeat(self.id).unwrap_or_default() } else { Vec::new() };
        let class = if again.is_empty() && self.helped.is_empty() { "primary" } else { "small" };
        let content = html! {
            @for (leader, cast) in self.helped.iter().filter_map(|id| Some((id, Prompt::of(self.view, *id)?))) {
                h2 { "Helping " a href={ "/sheet/" (leader.0) } { (self.view.scene.name(*leader)) } ": " (cast.cast.title) }
                (cast.progress())
            }
            @if let Some(prompt) = prompt { h2 { (prompt.cast.title) } (prompt.progress()) }
            @if !said.is_empty() {
                div.latest id={ "latest-" (crate::app::fingerprint(said.iter().map(|line| &line.text).collect::<Vec<_>>())) } {
                    @if !earlier.is_empty() { details { summary { "Before that" } (lines(earlier.iter().copied())) } }
                    (lines(said.iter().copied()))
                }
            }
            @match prompt {
                Some(prompt) => {
                    (prompt.question())
                    @if self.is_acting() { (prompt.answers()) (prompt.events(Who::Player)) (prompt.events(Who::Gm)) }
                }
                None if self.is_acting() => {
                    @for form in pressing { (self.controls.form(Sort::Action, form, "primary")) }
                    @if !again.is_empty() {
                        div.again { h2.eyebrow { "Cast again" } (self.controls.repeats(&again, &self.row_forms, self.budget)) }
                    }
                    @for form in casts { (self.controls.form(Sort::Action, form, class)) }
                }
                None => {}
            }
        };
        Piece::new(
            "stage",
            |id| html! { section.card.stage.casting[prompt.is_some()] id=(id) tabindex="-1" aria-label="Now" { (content) } },
        )
    }

    /// Gauges and figures, what this system shares, each list, and last what other systems share.
    fn body(&self) -> Result<Vec<Piece>> {
        let scene = &self.view.scene;
        let own_shared = scene.game_of(self.id)?.draw_shared(scene);
        let mut others_shared = scene.shared_view();
        others_shared.retain(|widget| self.is_acting() && !own_shared.contains(widget));
        let wants_forms = self.is_acting() && own_shared.len() + others_shared.len() > 0;
        let table_forms = if wants_forms { scene.forms(None)? } else { Vec::new() };
        let table = Controls { character: None, ..self.controls };
        let shared = |shared: &[Widget]| widgets(shared, &|offers| table.offers(offers, &table_forms, self.budget));

        let all = &self.drawn.widgets;
        let figures = all.iter().filter(|widget| widget.is_gauge() || matches!(widget, Widget::Number { .. }));
        let lists = all.iter().filter(|widget| matches!(widget, Widget::List { .. }));
        let cards = [widgets(figures, &no_buttons), shared(&own_shared)]
            .into_iter()
            .chain(lists.map(|list| widgets([list], &|offers| self.offers(offers))))
            .chain([widgets(all.iter().filter(|widget| matches!(widget, Widget::Text { .. })), &no_buttons)])
            .chain([shared(&others_shared)]);
        let card = |(at, card)| Piece::new(format!("part-{at}"), |id| html! { div.card.part id=(id) { (card) } });
        Ok(cards.filter(|card| !card.0.is_empty()).enumerate().map(card).collect())
    }

    fn actions(&self) -> Piece {
        let common_from = self.forms.iter().position(|form| form.id == EVERYDAY[0]).unwrap_or(0);
        let (mut usual, mut seldom, mut gms) = (Vec::new(), Vec::new(), Vec::new());
        for (at, form) in self.forms.iter().enumerate().filter(|(_, form)| form.offered && !form.primary) {
            match form.who {
                Who::Gm => gms.push(form),
                Who::Player if at < common_from || EVERYDAY.contains(&form.id.as_str()) => usual.push(form),
                Who::Player => seldom.push(form),
            }
        }
        Piece::new("actions", |id| {
            html! {
                div.card.stack id=(id) {
                    h2 { "Actions" }
                    (self.controls.forms(Sort::Action, usual))
                    @if !gms.is_empty() { h3.eyebrow { "For the GM" } (self.controls.forms(Sort::Action, gms)) }
                    details {
                        summary { "Items, notes and the sheet" }
                        (self.controls.forms(Sort::Action, seldom))
                        @if !self.is_gm() {
                            div.row.afterwards {
                                a.button.small href="/casters" { "Another caster" }
                                (assign(self.id, None, html! { button.small { "Give up this caster" } }))
                            }
                        }
                    }
                }
            }
        })
    }

    fn colophon(&self) -> Piece {
        let system = self.drawn.system;
        Piece::new("colophon", |id| {
            html! {
                footer.colophon id=(id) {
                    @if self.is_gm() || !self.view.scene.is_hidden(self.id) {
                        p.row {
                            @if system.key != Common::INFO.key { a href={ "/rules/" (system.key) } data-dialog { "The rules" } }
                            a href={ "/files/print/" (self.id.0) } { "Print the spell book" }
                            a href={ "/files/character/" (self.id.0) } { "Export" }
                        }
                    }
                    small { (system.credit) }
                }
            }
        })
    }
}
