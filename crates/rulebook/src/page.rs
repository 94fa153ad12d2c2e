//! What a rulebook's Markdown holds.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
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
    /// Each `rules` block whose closing fence is missing.
    unclosed: Vec<Span>,
    pub(crate) mistakes: Vec<Mistake>,
}

impl Page {
    pub(crate) fn read(source: &Source) -> Page {
        let mut page = Page::default();
        if source.text().starts_with("{\\rtf") {
            let mistake = Mistake::new(Span::default(), "this file is rich text (RTF)");
            page.mistakes.push(mistake.hint("save it as plain text; in TextEdit, choose Format, then Make Plain Text"));
            return page;
        }
        let mut unmarked = Vec::new();
        let mut heading = String::new();
        let mut other_code = None;
        let mut words = String::new();
        let mut lines: Vec<Span> = Vec::new();
        let mut label = None;
        let start = front_matter(source.text());
        for (event, place) in Parser::new(&source.text()[start..]).into_offset_iter() {
            let place = start + place.start..start + place.end;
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
                        ("rules", _) => {
                            page.unclosed
                                .extend(is_unclosed(source, place.clone().into(), &lines).then_some(Span::from(place)));
                            page.code.push(lines);
                        }
                        ("odds", _) => page.odds.extend(lines.into_iter().map(|line| (heading.clone(), line))),
                        (_, Some(meant)) => {
                            let mistake = Mistake::new(fence, format!("a block marked `{label}` is not read"));
                            page.mistakes.push(mistake.hint(format!("mark it `{meant}`")));
                        }
                        _ => {
                            other_code = other_code.or(Some(fence));
                            let is_bare = ["```", "~~~"].contains(&source.at(fence).trim());
                            unmarked.extend((is_bare && is_code(source, &lines)).then_some(fence));
                        }
                    }
                }
                _ => {}
            }
        }
        if page.code.is_empty() && page.mistakes.is_empty() {
            let mistake = Mistake::new(other_code.unwrap_or_default(), "this file has no `rules` block");
            page.mistakes.push(mistake.hint("put its code between a line of ```rules and a line of ```"));
        } else {
            let hint = "write `rules` after the backticks; or `text`, if it is only there to be shown";
            let unread = |fence| Mistake::new(fence, "this block looks like rules, but is not read").hint(hint);
            page.mistakes.extend(unmarked.into_iter().map(unread));
        }
        page
    }

    /// A block that is not closed takes in the prose after it, so the mistakes there have this one cause.
    pub(crate) fn missing_fence(&self, mistakes: &[Mistake]) -> Option<Mistake> {
        let is_spoilt = |block: &&Span| mistakes.iter().any(|mistake| block.range().contains(&mistake.span.start));
        let start = self.unclosed.iter().find(is_spoilt)?.start;
        let mistake = Mistake::new((start..start).into(), "this block is never closed");
        Some(mistake.hint("put a line of ``` after its last step"))
    }
}

/// The length of the settings that a blog or a notebook puts at the top, between two lines of `---`.
fn front_matter(text: &str) -> usize {
    if !text.starts_with("---") {
        return 0;
    }
    match Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter().next() {
        Some((Event::Start(Tag::MetadataBlock(_)), place)) if !text[place.clone()].contains("```") => place.end,
        _ => 0,
    }
}

/// It runs to the end of the file, or on into the next block.
fn is_unclosed(source: &Source, block: Span, lines: &[Span]) -> bool {
    let is_fence =
        |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start_matches([' ', '>']).starts_with(fence));
    !source.at(block).lines().last().is_some_and(is_fence) || lines.iter().any(|line| is_fence(source.at(*line)))
}

/// Whether a cast or an example begins in these lines.
fn is_code(source: &Source, lines: &[Span]) -> bool {
    let code = || lines.iter().map(|line| source.at(*line).split('#').next().unwrap_or_default().trim());
    let is_cast = |line: &str| line.starts_with("cast ") && line.ends_with("):");
    let is_example = |line: &str| line.starts_with("example") && line.ends_with(':');
    code().any(is_cast) || code().any(is_example) && code().any(|line| line.starts_with("expect "))
}

fn lines_of(source: &Source, text: Span) -> impl Iterator<Item = Span> {
    source.at(text).split_inclusive('\n').scan(text.start, |start, line| {
        let span = Span { start: *start, end: *start + line.trim_end_matches('\n').len() };
        *start += line.len();
        Some(span)
    })
}
