//! Foundry's links and inline rolls, and those that its common game systems add, as words.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use spellwright_kit::words;

use super::{Names, Plain, one_line, pattern};

/// `@UUID[Actor.x]`, `@Damage[2d4[cold]]`, `[[/r 1d6]]` or `[[1d4]]`, each perhaps with a `{label}`.
static ENRICHER: LazyLock<Regex> = LazyLock::new(|| {
    let nested = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*";
    let link = format!(r"[@&](?<kind>[A-Z][A-Za-z]+)\[(?<target>{nested})\]");
    let roll = format!(r"\[\[(?:/(?<command>\w+) *)?(?<roll>{nested})\]\]");
    pattern(&format!(r"(?:{link}|{roll})(?:\{{(?<label>[^}}]*)\}})?"))
});
/// `dc=12`, `type:reflex` or `name="Two Words"`, or else a bare word.
static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:(?<key>\w+)[=:])?(?<value>"[^"]*"|[^\s|]+)"#));

/// The options whose values belong in a sentence. The rest only steer Foundry.
const TOLD: [&str; 9] = ["ability", "condition", "formula", "rule", "skill", "tool", "type", "types", "damage"];
/// Bare words that only steer Foundry.
const UNTOLD: [&str; 4] = ["average", "extended", "long", "short"];
const ABILITIES: [&str; 6] = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
const DOCUMENTS: [(&str, &str); 6] = [
    ("Item", "item"),
    ("Actor", "character"),
    ("RollTable", "table"),
    ("JournalEntry", "page"),
    ("Scene", "scene"),
    ("Macro", "macro"),
];

pub(super) fn reword(text: &str, names: &Names<'_>) -> Plain {
    let mut had_nameless_link = false;
    let text = ENRICHER.replace_all(text, |found: &Captures<'_>| {
        let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
        match (part("kind"), part("command")) {
            _ if !part("label").is_empty() => part("label").into(),
            ("", "" | "r" | "roll" | "gmr" | "gmroll" | "br" | "blindroll" | "pr" | "sr") => formula(part("roll")),
            ("", command) => request(command, part("roll")),
            ("Damage", _) => formula(part("target").split('|').next().unwrap_or_default()),
            (kind @ ("Check" | "Template" | "Reference"), _) => request(&kind.to_lowercase(), part("target")),
            (kind, _) => linked(part("target"), names).unwrap_or_else(|| {
                had_nameless_link = true;
                nameless(kind, part("target"))
            }),
        }
    });
    Plain { text: text.into(), had_nameless_link, had_secret: false }
}

/// `2d4[cold] # a chill` is `2d4 cold`. A wiki's `[[Page|label]]` is its label.
fn formula(roll: &str) -> String {
    let shown = roll.rsplit('|').next().and_then(|shown| shown.split('#').next()).unwrap_or_default();
    one_line(&shown.replace(['[', ']', ','], " "))
}

/// `/save con 12` is `DC 12 Constitution`, and `/damage 2d4 type=cold` is `2d4 cold`.
fn request(command: &str, options: &str) -> String {
    let is_test = ["save", "check", "skill", "tool", "concentration"].contains(&command);
    let mut told: Vec<String> = Vec::new();
    for option in OPTION.captures_iter(options) {
        let value = option["value"].trim_matches('"');
        match option.name("key").map(|key| key.as_str()) {
            None | Some("dc") if is_test && value.parse::<u32>().is_ok() => told.insert(0, format!("DC {value}")),
            Some("distance") => told.insert(0, format!("{value}-foot")),
            Some("format") if is_test && value == "long" => {
                told.push(if command == "save" { "save" } else { "check" }.into())
            }
            None if UNTOLD.contains(&value) => {}
            Some(key) if !TOLD.contains(&key) => {}
            _ if is_test => {
                let ability = ABILITIES.into_iter().find(|ability| ability[..3].eq_ignore_ascii_case(value));
                told.push(words::capital(ability.unwrap_or(value)));
            }
            _ => told.push(formula(value)),
        }
    }
    if told.is_empty() { command.into() } else { told.join(" ") }
}

/// The name in a link, or that of the document in this file whose id it gives.
fn linked(target: &str, names: &Names<'_>) -> Option<String> {
    let is_id = |part: &str| part.len() == 16 && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let path = target.split('#').next().unwrap_or_default();
    match path.rsplit(['.', ' ']).find(|part| is_id(part)) {
        Some(id) => names.get(id).map(|name| (*name).into()),
        None => path.rsplit('.').next().filter(|name| !name.trim().is_empty()).map(Into::into),
    }
}

fn nameless(kind: &str, target: &str) -> String {
    let known = |part: &str| DOCUMENTS.iter().find(|(document, _)| *document == part).map(|(_, word)| *word);
    format!("(a linked {})", target.rsplit('.').chain([kind]).find_map(known).unwrap_or("document"))
}
