//! A spell book: one page of HTML that stands alone, made for A4 or Letter.

mod odds;
mod reminder;
mod widgets;

use maud::{Markup, html};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Entry, Game, Id, Result, Rules, Scene, Widget, names, refuse};

use crate::page::standalone;

/// Empty lines after a list, for what is learnt on paper.
const SPARE_LINES: usize = 3;
/// More than a page can hold. Those that do not fit are cut off.
const NOTE_LINES: usize = 30;

/// A character's sheet as it stands, the rules in force, and their odds under those rules.
///
/// Whoever prints it, a player's book is for that player's eyes, unless the GM names themselves as its `reader`.
pub fn spell_book(scene: &Scene, me: Id, reader: Who, budget: &Budget) -> Result<String> {
    if scene.is_hidden(me) && scene.actor != Who::Gm {
        refuse!("only the GM can print the GM's own characters");
    }
    let is_for_gm = scene.actor == Who::Gm && (reader == Who::Gm || scene.is_hidden(me));
    let has_odds = is_for_gm || scene.table.settings.odds;
    let game = scene.game_of(me)?;
    let mut scene = if is_for_gm { scene.between_casts() } else { scene.between_casts().as_players_see_it() };
    // Drawn as for a player, without the GM's buttons.
    scene.actor = Who::Player;
    let mut sheet = scene.sheet_view(me)?;
    scene.actor = Who::Gm;
    let card = if has_odds {
        odds::card(&scene, me, &sheet.widgets, budget)?
    } else {
        html! {}
    };
    add_spare_lines(&mut sheet.widgets, &game.draw_blank(&scene.rules));
    Ok(book(game, &scene.rules, Some(&sheet.name), &sheet.widgets, card))
}

/// A book to fill in by pencil.
pub fn blank_book(rules: &Rules, system: &str) -> Result<String> {
    let game = names::find("system", system, rules.systems().iter().map(|game| (game.info().key, *game)))?;
    Ok(book(game, rules, None, &game.draw_blank(rules), html! {}))
}

/// How many entries a row stands for, if it ends a list that was cut short: `159 more`.
fn unlisted(entry: &Entry) -> Option<usize> {
    entry.title.strip_suffix(" more")?.parse().ok()
}

fn add_spare_lines(widgets: &mut [Widget], blank: &[Widget]) {
    for widget in widgets {
        let Widget::List { label, entries } = widget else { continue };
        // A row that only opens a form means nothing on paper.
        let opens_a_form = |entry: &Entry| entry.offers.first().is_some_and(|it| it.asks && it.input.is_empty());
        entries.retain(|entry| unlisted(entry).is_some() || !opens_a_form(entry));
        let empty = blank.iter().flat_map(|widget| match widget {
            Widget::List { label: same, entries } if same == label => entries.as_slice(),
            _ => &[],
        });
        entries.extend(empty.filter(|entry| entry.title.is_empty()).take(SPARE_LINES).cloned());
    }
}

fn book(game: &dyn Game, rules: &Rules, name: Option<&str>, sheet: &[Widget], card: Markup) -> String {
    let (system, reminder) = (game.info(), game.reminder(rules));
    // It stands under each title. At the foot, it could be pushed onto a page of its own.
    let credit = format!("{} This book is laid out and worded by Spellwright.", rules.credit(system));
    let has_house_rules = rules.value(&[system.key]) != Rules::new(rules.systems()).value(&[system.key]);
    let eyebrow = format!("{}{}", system.title, if has_house_rules { " · with this table's house rules" } else { "" });
    let body = html! {
        main.leaf.sheet {
            header {
                (widgets::SIGIL)
                div {
                    p.eyebrow { (system.title) " · the spell book of" }
                    h1.unwritten[name.is_none()] { (name.unwrap_or("Name")) }
                    p.credit { (credit) }
                }
            }
            (widgets::sheet(sheet))
            (card)
            div.notes { div { h2 { "Notes" } @for _ in 0..NOTE_LINES { hr; } } }
        }
        @if !reminder.is_empty() { (reminder::page(&eyebrow, &credit, &reminder)) }
    };
    standalone(&format!("{}: spell book", name.unwrap_or(system.title)), &[include_str!("book.css")], &body)
}
