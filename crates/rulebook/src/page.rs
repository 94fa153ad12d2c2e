//! What a rulebook's Markdown holds.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use spellwright_syntax::{Mistake, Source, Span, nearest};

#[derive(Default)]
pub(crate) struct Page {
    /// The first heading.
    pub(crate) title: Option<String>,
    /// The first paragraph.
    pub(crate) blurb: Option<String>,
    /// The lines of each `rules` block.
    pub(crate) code: Vec<Vec<Span>>,
    /// Each line of an `odds` block, with the heading that it stands under.
    pub(crate) odds: Vec<(String, Span)>,
    pub(crate) mistakes: Vec<Mistake>,
}

impl Page {
    pub(crate) fn read(source: &Source) -> Page {
        let mut page = Page::default();
        let mut heading = String::new();
        let mut other_code = None;
        let mut words = String::new();
        let mut lines: Vec<Span> = Vec::new();
        let mut label = None;
        for (event, place) in Parser::new(source.text()).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { .. } | Tag::Paragraph) => words.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let written = if let CodeBlockKind::Fenced(written) = &kind { written.as_ref() } else { "" };
                    let word = written.split_whitespace().next().unwrap_or_default().to_lowercase();
                    label = Some((word, lines_of(source, place.into()).next().unwrap_or_default()));
                }
                Event::Text(_) if label.is_some() => lines.extend(lines_of(source, place.into())),
                Event::Text(text) | Event::Code(text) => words += &text.replace(char::is_control, " "),
                Event::SoftBreak | Event::HardBreak => words.push(' '),
                Event::End(TagEnd::Heading(_)) => {
                    heading.clone_from(&words);
                    page.title.get_or_insert_with(|| words.clone());
                }
                Event::End(TagEnd::Paragraph) => drop(page.blurb.get_or_insert_with(|| words.clone())),
                Event::End(TagEnd::CodeBlock) => {
                    let (label, fence) = label.take().unwrap_or_default();
                    let lines = std::mem::take(&mut lines);
                    match (label.as_str(), nearest(&label, ["rules", "odds"])) {
                        ("rules", _) => page.code.push(lines),
                        ("odds", _) => page.odds.extend(lines.into_iter().map(|line| (heading.clone(), line))),
                        (_, Some(meant)) => {
                            let mistake = Mistake::new(fence, format!("a block marked `{label}` is not read"));
                            page.mistakes.push(mistake.hint(format!("mark it `{meant}`")));
                        }
                        _ => other_code = other_code.or(Some(fence)),
                    }
                }
                _ => {}
            }
        }
        if page.code.is_empty() && page.mistakes.is_empty() {
            let mistake = Mistake::new(other_code.unwrap_or_default(), "this file has no `rules` block");
            page.mistakes.push(mistake.hint("put its code between a line of ```rules and a line of ```"));
        }
        page
    }
}

fn lines_of(source: &Source, text: Span) -> impl Iterator<Item = Span> {
    source.at(text).split_inclusive('\n').scan(text.start, |start, line| {
        let span = Span { start: *start, end: *start + line.trim_end_matches('\n').len() };
        *start += line.len();
        Some(span)
    })
}
