//! A spell book: one page of HTML that stands alone, made for A4 or Letter.

mod odds;
mod widgets;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Game, Id, Result, Rules, Scene, Widget, names, refuse};

/// Empty lines after a list, for what is learnt on paper.
const SPARE_LINES: usize = 3;
/// More than a page can hold. Those that do not fit are cut off.
const NOTE_LINES: usize = 30;

/// A character's sheet as it stands, the rules in force, and their odds under those rules.
pub fn spell_book(scene: &Scene, me: Id, budget: &Budget) -> Result<String> {
    if scene.is_hidden(me) && scene.actor != Who::Gm {
        refuse!("only the GM can print the GM's own characters");
    }
    let (game, mut scene) = (scene.game_of(me)?, scene.between_casts());
    // Drawn as for a player, without the GM's buttons.
    scene.actor = Who::Player;
    let mut sheet = scene.sheet_view(me)?;
    scene.actor = Who::Gm;
    let card = odds::card(&scene, me, &sheet.widgets, budget)?;
    add_spare_lines(&mut sheet.widgets, &game.draw_blank(&scene.rules));
    Ok(book(game, &scene.rules, Some(&sheet.name), &sheet.widgets, card))
}

/// A book to fill in by pencil.
pub fn blank_book(rules: &Rules, system: &str) -> Result<String> {
    let game = names::find("system", system, rules.systems().iter().map(|game| (game.info().key, *game)))?;
    Ok(book(game, rules, None, &game.draw_blank(rules), html! {}))
}

fn add_spare_lines(widgets: &mut [Widget], blank: &[Widget]) {
    for widget in widgets {
        let Widget::List { label, entries } = widget else { continue };
        // A row that only opens a form means nothing on paper.
        entries.retain(|entry| !entry.offers.first().is_some_and(|offer| offer.asks && offer.input.is_empty()));
        let empty = blank.iter().flat_map(|widget| match widget {
            Widget::List { label: same, entries } if same == label => entries.as_slice(),
            _ => &[],
        });
        entries.extend(empty.filter(|entry| entry.title.is_empty()).take(SPARE_LINES).cloned());
    }
}

fn book(game: &dyn Game, rules: &Rules, name: Option<&str>, sheet: &[Widget], card: Markup) -> String {
    let (system, reminder) = (game.info(), game.reminder(rules));
    let credit = html! { footer { (system.credit) " This book is laid out and worded by Spellwright." } };
    let has_house_rules = rules.value(&[system.key]) != Rules::new(rules.systems()).value(&[system.key]);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (name.unwrap_or(system.title)) ": spell book" }
                style { (PreEscaped(include_str!("book.css"))) }
            }
            body {
                main.leaf.sheet {
                    header {
                        (widgets::SIGIL)
                        div {
                            p.eyebrow { (system.title) " · the spell book of" }
                            h1.unwritten[name.is_none()] { (name.unwrap_or("Name")) }
                        }
                    }
                    (widgets::sheet(sheet))
                    (card)
                    div.notes { h2 { "Notes" } @for _ in 0..NOTE_LINES { hr; } }
                    (credit)
                }
                @if !reminder.is_empty() {
                    article.leaf {
                        section.reminder.(density(&reminder)) {
                            p.eyebrow { (system.title) @if has_house_rules { " · with this table's house rules" } }
                            h2.title { "The rules in brief" }
                            div.columns {
                                @for (heading, text) in &reminder {
                                    section { h3 { (heading) } @for line in text.lines() { p { (line) } } }
                                }
                            }
                        }
                        (credit)
                    }
                }
            }
        }
    };
    page.into_string() + "\n"
}

/// The largest type in which the reminder fits on one page.
fn density(reminder: &[(String, String)]) -> &'static str {
    let letters = |(_, text): &(String, String)| text.lines().map(|line| line.chars().count() + 30).sum::<usize>() + 90;
    match reminder.iter().map(letters).sum() {
        ..3_800_usize => "roomy",
        3_800..5_500 => "close",
        _ => "dense",
    }
}
