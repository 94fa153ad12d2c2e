//! Other tools' markup, reduced to the text that players would have seen.

mod enrichers;

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use html2text::{Element, Handle, render::TrivialDecorator};
use pulldown_cmark::{Event, Options, Parser, TagEnd};
use regex::{Captures, Regex};
use spellwright_kit::{Refusal, Result, limits, refuse, words};

pub(super) const NO_SECRETS: &str = "secret text is left out, since players may be shown the rest";

/// Deeply nested markup is slow to parse.
const MOST_TAGS: usize = 3_000;
/// In bytes. Markup can be many times longer than its text.
const LONGEST_HTML: usize = 20 * limits::NOTE;

/// Datasworn's embedded tables: `{{table>id}}`.
static MACRO: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{[^}]*\}\}"));
/// A tag that editors write, or else any other `<`.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let names = "a|b|blockquote|br|code|del|div|em|font|h[1-6]|hr|i|img|li|ol|p|pre|s|script|section|small|span|strong|\
        style|sub|sup|table|tbody|td|th|thead|tr|u|ul";
    pattern(&format!(r"(?i)(?<tag></?(?:{names})(?:\s[^<>]*=[^<>]*)?\s*/?>)|<"))
});
static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&(?:[A-Za-z]{2,8}|#[0-9]+|#x[0-9A-Fa-f]+);"));

/// The names of the documents in a file, by id, for links to them.
pub(super) type Names<'a> = HashMap<&'a str, &'a str>;

#[derive(Default)]
pub(super) struct Plain {
    /// A line for each paragraph.
    pub(super) text: String,
    pub(super) had_secret: bool,
    pub(super) had_nameless_link: bool,
}

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is sound")
}

pub(super) fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn bounded(text: &str) -> Result<&str> {
    if text.chars().count() > limits::NOTE {
        refuse!("`{}` is past the limit of {} characters; shorten it", words::excerpt(text), limits::NOTE);
    }
    Ok(text)
}

pub(super) fn from_html(html: &str, names: &Names<'_>) -> Result<Plain> {
    if html.len() > LONGEST_HTML || html.matches('<').count() > MOST_TAGS {
        refuse!("`{}` is past the limit of {MOST_TAGS} tags or {LONGEST_HTML} bytes; shorten it", words::excerpt(html));
    }
    let unread = |fault: html2text::Error| Refusal::new(format!("cannot read `{}`: {fault}", words::excerpt(html)));
    let config = html2text::config::with_decorator(TrivialDecorator::new());
    let config = config.raw_mode(true).unicode_strikeout(false).allow_width_overflow();
    let dom = config.parse_html(html.as_bytes()).map_err(unread)?;
    let had_secret = remove_secrets(&dom.document);
    let text = config.render_to_string(config.dom_to_render_tree(&dom).map_err(unread)?, LONGEST_HTML);
    let Plain { text, had_nameless_link, .. } = enrichers::reword(&text.map_err(unread)?, names);
    let lines: Vec<String> = text.lines().map(one_line).filter(|line| !line.is_empty()).collect();
    Ok(Plain { text: lines.join("\n"), had_secret, had_nameless_link })
}

/// Says whether there were any.
fn remove_secrets(document: &Handle) -> bool {
    let mut had_secret = false;
    let mut waiting = vec![document.clone()];
    while let Some(node) = waiting.pop() {
        let mut children = node.children.borrow_mut();
        had_secret |= children.extract_if(.., |child| is_secret(child)).count() > 0;
        waiting.extend(children.iter().cloned());
    }
    had_secret
}

/// Foundry hides the class `secret` until it is `revealed`, and some of its game systems go by `data-visibility`.
fn is_secret(node: &Handle) -> bool {
    let Element { attrs, .. } = &node.data else { return false };
    attrs.borrow().iter().any(|attribute| {
        let has = |word: &str| attribute.value.split_whitespace().any(|given| given.eq_ignore_ascii_case(word));
        match &*attribute.name.local {
            "class" => has("secret") && !has("revealed"),
            "data-visibility" => !has("all"),
            _ => false,
        }
    })
}

/// A cell is plain text, so only what is surely markup is read as such: `<br>`, but not `<target>`.
pub(super) fn from_cell(cell: &str) -> Result<Plain> {
    let has_tags = cell.contains('<') && TAG.captures_iter(cell).any(|found| found.name("tag").is_some());
    if !has_tags && !ENTITY.is_match(cell) {
        return Ok(enrichers::reword(cell, &Names::new()));
    }
    let kept = |found: &Captures<'_>| found.name("tag").map_or("&lt;", |tag| tag.as_str()).replace('\n', " ");
    from_html(&TAG.replace_all(cell, kept).replace('\n', "<br>"), &Names::new())
}

pub(super) fn from_markdown(markdown: &str) -> Result<String> {
    let markdown = MACRO.replace_all(bounded(markdown)?, "");
    let words = Parser::new_ext(&markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Text(text) | Event::Code(text) => Cow::from(text),
        Event::Start(_) | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => "".into(),
        _ => " ".into(),
    });
    Ok(one_line(&words.collect::<String>()))
}

/// Keeps any number or tag in it, for whatever reads it next.
pub(super) fn from_markdown_line(line: &str) -> Result<String> {
    // After a space, written so, nothing begins a list or a heading.
    from_markdown(&format!("&#32;{}", line.replace('<', "\\<")))
}
