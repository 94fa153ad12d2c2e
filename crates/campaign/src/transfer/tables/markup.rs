//! Other tools' markup, reduced to one line of text.

use std::sync::LazyLock;

use html2text::render::TrivialDecorator;
use pulldown_cmark::{Event, Options, Parser, TagEnd};
use regex::{Captures, Regex};
use spellwright_kit::{Refusal, Result, limits, refuse, words};

/// Foundry's links and inline rolls: `@UUID[Actor.x]{Label}`, `[[/r 1d6]]`, `[[1d4]]{Label}`.
static ENRICHER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:[@&]\w+\[(?<link>[^\]]*)\]|\[\[(?:/\w+ +)?(?<roll>.*?\]?)\]\])(?:\{(?<label>[^}]*)\})?")
        .expect("the pattern is sound")
});
/// Datasworn's embedded tables: `{{table>id}}`.
static MACRO: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{[^}]*\}\}").expect("the pattern is sound"));

pub(super) fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Deeply nested markup is slow to parse, so its length is checked first.
fn bounded(markup: &str) -> Result<&str> {
    if markup.chars().count() > limits::NOTE {
        refuse!("`{}` is past the limit of {} characters; shorten it", words::excerpt(markup), limits::NOTE);
    }
    Ok(markup)
}

pub(super) fn from_html(html: &str) -> Result<String> {
    let config = html2text::config::with_decorator(TrivialDecorator::new());
    let config = config.raw_mode(true).unicode_strikeout(false).allow_width_overflow();
    let text = config.string_from_read(bounded(html)?.as_bytes(), 4 * limits::NOTE);
    let text = text.map_err(|fault| Refusal::new(format!("cannot read `{}`: {fault}", words::excerpt(html))))?;
    let shown = |found: &Captures<'_>| {
        ["label", "roll", "link"].iter().find_map(|part| found.name(part)).map_or("", |part| part.as_str()).to_owned()
    };
    Ok(one_line(&ENRICHER.replace_all(&text, shown)))
}

pub(super) fn from_markdown(markdown: &str) -> Result<String> {
    let markdown = MACRO.replace_all(bounded(markdown)?, "");
    let words = Parser::new_ext(&markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::Start(_) | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => "".into(),
        _ => " ".into(),
    });
    Ok(one_line(&words.map(|text| text.into_string()).collect::<String>()))
}
