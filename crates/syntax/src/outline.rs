//! Lines, and which stand beneath which.

use std::iter::Peekable;

use crate::{
    DECLARATIONS, Mistake, Parsed, Span,
    expression::{MOST_TOKENS, too_long},
    token::{Kind, Sign, Token, Tokens, tokens},
};

const TAB: usize = 4;
const DEEPEST: usize = 24;

/// A line, with those that are indented beneath it.
pub(crate) struct Entry {
    pub(crate) tokens: Vec<Token>,
    pub(crate) span: Span,
    pub(crate) help: String,
    /// What was wrong with its letters, which spoils the line.
    pub(crate) mistake: Option<Mistake>,
    pub(crate) beneath: Vec<Entry>,
    indent: usize,
    /// Those that are opened, less those that are closed.
    brackets: i32,
}

impl Entry {
    pub(crate) fn first_word(&self) -> &str {
        if let Some(Token { kind: Kind::Word(word), .. }) = self.tokens.first() { word } else { "" }
    }

    /// Notes the words of a line that could not be read, and of all beneath it.
    pub(crate) fn give_up(&self, parsed: &mut Parsed) {
        let word = |token: &Token| if let Kind::Word(word) = &token.kind { Some(word.clone()) } else { None };
        parsed.unread.extend(self.tokens.iter().filter_map(word));
        self.beneath.iter().for_each(|entry| entry.give_up(parsed));
    }

    /// Whether a bracket is still open, and the next line is more of what is in it.
    fn runs_on_to(&self, next: &Entry) -> bool {
        let ends_with = |wanted: Sign| self.tokens.last().is_some_and(|token| token.kind == Kind::Sign(wanted));
        let is_more = next.indent > self.indent
            || next.closes_a_bracket()
            || [Sign::Comma, Sign::OpenList].into_iter().any(ends_with) && !DECLARATIONS.contains(&next.first_word());
        is_more && !ends_with(Sign::Colon) && self.tokens.len() <= MOST_TOKENS && self.brackets > 0
    }

    fn closes_a_bracket(&self) -> bool {
        matches!(self.tokens[0].kind, Kind::Sign(Sign::Close | Sign::CloseList))
    }
}

fn brackets(token: &Token) -> i32 {
    match token.kind {
        Kind::Sign(Sign::Open | Sign::OpenList) => 1,
        Kind::Sign(Sign::Close | Sign::CloseList) => -1,
        _ => 0,
    }
}

/// `blocks` holds the lines of each block of code.
pub(crate) fn outline(text: &str, blocks: &[Vec<Span>], parsed: &mut Parsed) -> Vec<Entry> {
    let mut flat = blocks.iter().flat_map(|lines| entries(text, lines)).peekable();
    level(&mut flat, None, 0, parsed)
}

fn entries(text: &str, lines: &[Span]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut above = Vec::new();
    for line in lines {
        let read = tokens(text, *line);
        let comment = read.comment.map(|span| text[span.range()].trim());
        let written = read.tokens.iter().map(|token| token.span).chain(read.mistake.as_ref().map(|it| it.span));
        let Some(span) = written.reduce(Span::to) else {
            match comment {
                Some(comment) => above.push(comment),
                None => above.clear(),
            }
            continue;
        };
        let spaces = text[line.range()].chars().take_while(|c| c.is_whitespace());
        let indent = spaces.fold(0, |column, c| if c == '\t' { (column / TAB + 1) * TAB } else { column + 1 });
        let help = comment.map_or_else(|| above.join(" "), str::to_owned);
        above.clear();
        let brackets = read.tokens.iter().map(brackets).sum();
        let Tokens { tokens, mistake, .. } = read;
        let entry = Entry { tokens, span, help, mistake, beneath: Vec::new(), indent, brackets };
        match entries.last_mut() {
            Some(last) if entry.mistake.is_none() && last.runs_on_to(&entry) => {
                last.span = last.span.to(entry.span);
                last.brackets += entry.brackets;
                last.tokens.extend(entry.tokens);
            }
            _ => entries.push(entry),
        }
    }
    // A block may be indented as a whole.
    let margin = entries.first().filter(|first| DECLARATIONS.contains(&first.first_word())).map_or(0, |it| it.indent);
    for entry in &mut entries {
        entry.indent = entry.indent.saturating_sub(margin);
        if entry.tokens.len() > MOST_TOKENS {
            entry.mistake = Some(too_long(entry.span));
        }
    }
    entries
}

/// The entries that are indented further than `outer`.
fn level(
    flat: &mut Peekable<impl Iterator<Item = Entry>>,
    outer: Option<usize>,
    depth: usize,
    parsed: &mut Parsed,
) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    while let Some(mut entry) = flat.next_if(|entry| outer.is_none_or(|outer| entry.indent > outer)) {
        if depth == DEEPEST {
            let mistake = Mistake::new(entry.span, format!("this is past the limit of {DEEPEST} blocks within blocks"));
            parsed.mistakes.push(mistake.hint("move some of it into a `define`"));
            while flat.next_if(|next| next.indent >= entry.indent).is_some() {}
            entries.push(entry);
            break;
        }
        if entries.last().is_some_and(|last| last.indent != entry.indent) && outer.is_some() {
            let mistake = Mistake::new(entry.span, "this line does not line up with any above it");
            entry.mistake = Some(mistake.hint("indent each block's lines alike; a tab counts as four spaces"));
        }
        entry.beneath = level(flat, Some(entry.indent), depth + 1, parsed);
        entries.push(entry);
    }
    entries
}
