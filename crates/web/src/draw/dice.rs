//! Dice as they fell, and the pad on which real ones are entered. The glyphs are in `dice.css`.

use maud::{Markup, html};
use spellwright_engine::Rolled;
use spellwright_kit::{Result, RollView, refuse, words};

use super::field::stepper;

/// Past these, a pad of faces would be slower than typing.
const MOST_FACES: usize = 20;
const MOST_ROWS: usize = 8;
/// A larger pool is told in words alone.
const MOST_DRAWN: usize = 60;

const SYMBOLS: [(char, &str); 8] = [
    ('S', "success"),
    ('A', "advantage"),
    ('!', "triumph"),
    ('F', "failure"),
    ('T', "threat"),
    ('?', "despair"),
    ('L', "light"),
    ('D', "dark"),
];

/// The symbols that also count as another, so that it matters whether a count was made before or after cancelling.
const TWOFOLD: [char; 2] = ['!', '?'];

fn symbol(letter: char) -> Option<&'static str> {
    SYMBOLS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter)).map(|(_, name)| *name)
}

fn spoken(die: &str) -> &str {
    match die {
        "b" => "Boost",
        "k" => "Setback",
        "g" => "Ability",
        "p" => "Difficulty",
        "y" => "Proficiency",
        "r" => "Challenge",
        "w" => "Force",
        "coin" => "die",
        numbered => numbered,
    }
}

fn fallen(die: &str, face: &str) -> Markup {
    let symbols: Vec<&str> = face.chars().filter_map(symbol).collect();
    let (said, shown) = match (die, face) {
        ("coin", "0") => ("miss".into(), html! {}),
        ("coin", _) => ("success".into(), html! { i.mark.success {} }),
        (_, "-") => ("blank".into(), html! {}),
        _ if symbols.is_empty() => (face.into(), html! { (face) }),
        _ => (words::all(&symbols), html! { @for name in &symbols { i.mark.(name) {} } }),
    };
    html! { span.die data-die=(die) role="img" aria-label={ (spoken(die)) ": " (said) } { (shown) } }
}

pub(crate) fn rolled(rolled: &Rolled) -> Markup {
    html! {
        @if rolled.real || (1..=MOST_DRAWN).contains(&rolled.dice.len()) {
            span.dice {
                @for shown in rolled.dice.iter().take(MOST_DRAWN) { (fallen(&shown.die, &shown.face)) }
                @if rolled.real { span.badge { "real dice" } }
            }
        }
    }
}

/// The dice to pick up. Narrative dice carry their letter, so that colour is never the only sign.
pub(crate) fn in_hand(roll: &RollView) -> Markup {
    html! {
        @if !roll.symbols.is_empty() && roll.dice.len() <= MOST_DRAWN {
            span.dice.in-hand {
                @for (die, _) in &roll.dice { span.die data-die=(die) role="img" aria-label=(spoken(die)) { (die) } }
            }
        }
    }
}

/// Goes inside a deed's form. [`entered`] reads it back.
pub(crate) fn pad(roll: &RollView) -> Markup {
    let has_few_faces = roll.dice.len() <= MOST_ROWS && roll.dice.iter().all(|(_, faces)| faces.len() <= MOST_FACES);
    html! {
        details.pad {
            summary { "I rolled real dice" }
            @if roll.counted {
                fieldset {
                    legend { "How many successes?" }
                    div.keys { @for count in 0..=roll.dice.len() { button name="real" value=(count) { (count) } } }
                }
            } @else {
                @if !roll.symbols.is_empty() {
                    (symbol_counters(roll))
                } @else if has_few_faces {
                    @for (at, (die, faces)) in roll.dice.iter().enumerate() { (face_keys(at, die, faces)) }
                } @else {
                    label { (words::capital(&roll.hint)) input name="die.all" type="text" autocomplete="off"; }
                }
                button.use-dice name="real" value="" { "Use these dice" }
            }
        }
    }
}

fn symbol_counters(roll: &RollView) -> Markup {
    html! {
        fieldset.counters {
            legend { "Count every symbol, or just what is left after cancelling" }
            @for (letter, name) in &roll.symbols {
                div.field.beside {
                    span { @if let Some(mark) = symbol(*letter) { i.mark.(mark) {} } " " (words::capital(name)) }
                    (stepper(name, html! { input type="number" name={ "symbol." (letter) } value="0" min="0" aria-label=(name) data-twofold[TWOFOLD.contains(letter)]; }))
                }
            }
        }
        @if roll.symbols.iter().any(|(letter, _)| TWOFOLD.contains(letter)) {
            fieldset.counted {
                legend { "A Triumph is also a success, and a Despair a failure. Have you counted that in?" }
                div.chips {
                    label.chip { input type="radio" name="counted" value="net"; span { "Yes: this is the net result" } }
                    label.chip { input type="radio" name="counted" value="shown"; span { "No: count it for me" } }
                }
            }
        }
    }
}

fn face_keys(at: usize, die: &str, faces: &[String]) -> Markup {
    html! {
        fieldset.faces {
            legend { "Die " (at + 1) " · " (spoken(die)) }
            div.keys {
                @for face in faces {
                    label.chip { input type="radio" name={ "die." (at) } value=(face); span { (face) } }
                }
            }
        }
    }
}

/// For a button that would otherwise roll. The script shows it once the pad holds something.
pub(crate) fn entered_note() -> Markup {
    html! { small.entered hidden { " with the real dice that you entered" } }
}

/// Real dice as a player would type them. Whatever is on the pad counts, whichever button was pressed.
pub(crate) fn entered(sent: &[(String, String)]) -> Result<Option<String>> {
    let value_of = |wanted: &str| sent.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
    let under = |prefix| sent.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.trim())));
    let faces: Vec<&str> = under("die.").map(|(_, face)| face).filter(|face| !face.is_empty()).collect();
    let symbols: Vec<(&str, &str)> =
        under("symbol.").filter(|(_, count)| !count.trim_matches('0').is_empty()).collect();
    if !faces.is_empty() {
        return Ok(Some(faces.join(",")));
    }
    if symbols.is_empty() {
        // The pad's own button, with every counter at 0, says that it all cancelled.
        let nothing = if under("symbol.").next().is_some() { "0" } else { "" };
        return Ok(value_of("real").map(|count| if count.is_empty() { nothing } else { count }.into()));
    }
    let typed: String = symbols.iter().map(|(letter, count)| format!("{count}{letter}")).collect();
    match value_of("counted") {
        _ if !typed.contains(TWOFOLD) => Ok(Some(typed)),
        Some("net") => Ok(Some(format!("net {typed}"))),
        Some(_) => Ok(Some(typed)),
        None => refuse!("say whether you have counted in the Triumph's success or the Despair's failure"),
    }
}
