//! The pieces that every part of the grammar is built from.

use winnow::{
    Parser, Stateful,
    combinator::{opt, peek},
    error::{ErrMode, ParserError},
    stream::TokenSlice,
    token::any,
};

use crate::{
    Arithmetic, Mistake, Name, Span, slips,
    token::{Kind, Sign, Token},
};

/// Words that join or begin expressions, and so cannot be names.
pub(crate) const JOINING: [&str; 10] = ["and", "or", "not", "if", "else", "yes", "no", "roll", "choose", "usually"];

#[derive(Debug)]
pub(crate) struct Context<'a> {
    pub(crate) text: &'a str,
    /// The whole line.
    pub(crate) line: Span,
    /// How many brackets and the like are open.
    pub(crate) depth: usize,
    /// Each `=` that was read as a comparison. A rulebook refuses these, and an event does not.
    pub(crate) lone_equals: Vec<Span>,
}

pub(crate) type Line<'a> = Stateful<TokenSlice<'a, Token>, Context<'a>>;

/// Empty while the parser is only trying one thing among others.
#[derive(Debug)]
pub(crate) struct Failure(Option<Box<Mistake>>);

pub(crate) type Read<T> = Result<T, ErrMode<Failure>>;

impl ParserError<Line<'_>> for Failure {
    type Inner = Failure;

    fn from_input(_: &Line<'_>) -> Failure {
        Failure(None)
    }

    fn into_inner(self) -> Result<Failure, Failure> {
        Ok(self)
    }
}

impl<'a> Context<'a> {
    pub(crate) fn over(self, tokens: &'a [Token]) -> Line<'a> {
        Stateful { input: TokenSlice::new(tokens), state: self }
    }

    pub(crate) fn new(text: &'a str, line: Span) -> Context<'a> {
        Context { text, line, depth: 0, lone_equals: Vec::new() }
    }
}

/// Gives the line up.
pub(crate) fn refuse<T>(mistake: Mistake) -> Read<T> {
    Err(ErrMode::Cut(Failure(Some(mistake.into()))))
}

/// What is wrong with a line that was given up.
pub(crate) fn mistake_of(failure: ErrMode<Failure>, line: &Line<'_>) -> Mistake {
    let told = failure.into_inner().ok().and_then(|failure| failure.0);
    told.map_or_else(|| Mistake::new(line.state.line, "this line cannot be read"), |mistake| *mistake)
}

/// The next token, or the place just past the last.
pub(crate) fn here(line: &Line<'_>) -> Span {
    let end = line.state.line.end;
    line.first().map_or(Span { start: end, end }, |token| token.span)
}

/// From `start` to the last token that has been read.
pub(crate) fn since(start: Span, line: &Line<'_>) -> Span {
    line.previous_tokens()
        .next()
        .map_or(start, |token| Span { start: start.start, end: token.span.end.max(start.start) })
}

pub(crate) fn missing(wanted: &str, line: &Line<'_>) -> Mistake {
    let cause = match line.first() {
        Some(token) => format!("{wanted} should come here, not `{}`", shortened(&line.state.text[token.span.range()])),
        None => format!("this stops short: {wanted} should come next"),
    };
    Mistake::new(here(line), cause)
}

fn shortened(text: &str) -> &str {
    text.char_indices().nth(40).map_or(text, |(at, _)| &text[..at])
}

/// Insists on a parser, and says what was wanted if it finds nothing of the kind.
pub(crate) fn must<'a, T>(
    mut parser: impl Parser<Line<'a>, T, ErrMode<Failure>>,
    wanted: &'static str,
    hint: &'static str,
) -> impl Parser<Line<'a>, T, ErrMode<Failure>> {
    move |line: &mut Line<'a>| match opt(parser.by_ref()).parse_next(line)? {
        Some(found) => Ok(found),

        None => refuse(missing(wanted, line).hint(hint)),
    }
}

pub(crate) fn sign<'a>(wanted: Sign) -> impl Parser<Line<'a>, Span, ErrMode<Failure>> {
    any.verify_map(move |token: &Token| matches!(token.kind, Kind::Sign(sign) if sign == wanted).then_some(token.span))
}

pub(crate) fn word<'a>(wanted: &'static str) -> impl Parser<Line<'a>, Span, ErrMode<Failure>> {
    any.verify_map(move |token: &Token| matches!(&token.kind, Kind::Word(word) if word == wanted).then_some(token.span))
}

pub(crate) fn name(line: &mut Line<'_>) -> Read<Name> {
    let named = |token: &Token| match &token.kind {
        Kind::Word(word) if !JOINING.contains(&word.as_str()) => Some(Name { word: word.clone(), span: token.span }),
        _ => None,
    };
    any.verify_map(named).parse_next(line)
}

/// A name that is being given to something.
pub(crate) fn new_name(line: &mut Line<'_>) -> Read<Name> {
    if let Some(Token { kind: Kind::Word(word), span }) = line.first()
        && JOINING.contains(&word.as_str())
    {
        let mistake = Mistake::new(*span, format!("`{word}` is a word of the language, so it cannot be a name"));
        return refuse(mistake.hint(format!("choose another, such as `my_{word}`")));
    }
    let first =
        must(name, "a name", "a name is one word of letters, digits and `_`, like `spell_level`").parse_next(line)?;
    let hyphen = sign(Sign::Arithmetic(Arithmetic::Subtract));
    match opt(peek((opt(hyphen), name))).parse_next(line)? {
        None => Ok(first),
        Some((_, second)) => {
            let mistake = Mistake::new(first.span.to(second.span), "a name is one word");
            let hint = format!("write `{}_{}`, or put a comma between two names", first.word, second.word);
            refuse(mistake.hint(hint))
        }
    }
}

/// Items with commas between them, up to a closing bracket. The opening one has been read.
pub(crate) fn listed<'a, T>(
    line: &mut Line<'a>,
    close: Sign,
    mut item: impl FnMut(&mut Line<'a>) -> Read<T>,
) -> Read<Vec<T>> {
    let wanted = if close == Sign::Close { "a comma or `)`" } else { "a comma or `]`" };
    let mut items = Vec::new();
    while opt(sign(close)).parse_next(line)?.is_none() {
        items.push(item(line)?);
        if opt(sign(Sign::Comma)).parse_next(line)?.is_none() {
            closing(line, close, wanted)?;
            break;
        }
    }
    Ok(items)
}

pub(crate) fn closing(line: &mut Line<'_>, close: Sign, wanted: &str) -> Read<()> {
    match opt(sign(close)).parse_next(line)? {
        Some(_) => Ok(()),
        None => refuse(missing(wanted, line).hint(slips::no_comma(line))),
    }
}

/// Insists that nothing is left of the line.
pub(crate) fn end(line: &mut Line<'_>) -> Read<()> {
    let Some(token) = line.first() else { return Ok(()) };
    let mistake =
        Mistake::new(token.span, format!("`{}` is not expected here", shortened(&line.state.text[token.span.range()])));
    refuse(mistake.hint(slips::left_over(line)))
}
