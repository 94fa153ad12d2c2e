//! The words, numbers and signs of one line, however a keyboard or a word processor spelt them.

use winnow::{
    LocatingSlice, Parser,
    ascii::{digit0, digit1},
    combinator::{alt, not, opt},
    error::EmptyError,
    token::{any, one_of, rest, take_till, take_while},
};

use crate::{Arithmetic, Comparison, Decimal, LARGEST, Mistake, Span};

const LONGEST_NAME: usize = 80;
const DOUBLE_QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// In lower case. No word is set aside here, so a word that a later version uses is still free as a name.
    Word(String),
    Number(i64),
    Decimal(Decimal),
    /// With the place of what stands between the quotes.
    Text(Span),
    Sign(Sign),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Arithmetic(Arithmetic),
    /// `+=` and its like.
    Change(Arithmetic),
    Compare(Comparison),
    Becomes,
    Dots,
    Comma,
    Colon,
    Open,
    Close,
    OpenList,
    CloseList,
}

#[derive(Default)]
pub(crate) struct Tokens {
    pub(crate) tokens: Vec<Token>,
    pub(crate) comment: Option<Span>,
    pub(crate) mistake: Option<Mistake>,
}

type Letters<'a> = LocatingSlice<&'a str>;
type Lexed<T> = Result<T, EmptyError>;

enum Lexeme {
    Token(Kind),
    /// With the width of its quotes. It may lack the closing one.
    Quoted {
        opening: usize,
        closing: Option<usize>,
    },
    Comment,
    Space,
    Wrong(String, &'static str),
}

pub(crate) fn tokens(text: &str, line: Span) -> Tokens {
    let mut letters = Letters::new(&text[line.range()]);
    let mut read = Tokens::default();
    while let Ok((lexeme, place)) = lexeme.with_span().parse_next(&mut letters) {
        let span = Span::from(line.start + place.start..line.start + place.end);
        let mut wrong = |cause: &str, fix: &str| {
            read.mistake.get_or_insert(Mistake::new(span, cause).hint(fix));
        };
        match lexeme {
            Lexeme::Token(kind) => read.tokens.push(Token { kind, span }),
            Lexeme::Quoted { opening, closing: Some(closing) } => {
                let kind = Kind::Text((span.start + opening..span.end - closing).into());
                read.tokens.push(Token { kind, span });
            }
            Lexeme::Quoted { .. } => wrong("these quotes are never closed", "end the text with `\"` on the same line"),
            Lexeme::Comment => read.comment = Some((span.start + 1..span.end).into()),
            Lexeme::Space => {}
            Lexeme::Wrong(cause, fix) => wrong(&cause, fix),
        }
    }
    read
}

fn lexeme(letters: &mut Letters<'_>) -> Lexed<Lexeme> {
    let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    alt((
        take_while(1.., is_space).map(|_| Lexeme::Space),
        word,
        number,
        ('#', rest).map(|_| Lexeme::Comment),
        |letters: &mut Letters<'_>| quoted(letters, &DOUBLE_QUOTES),
        |letters: &mut Letters<'_>| quoted(letters, &SINGLE_QUOTES),
        sign,
    ))
    .parse_next(letters)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn word(letters: &mut Letters<'_>) -> Lexed<Lexeme> {
    let percentile = (one_of(['d', 'D']), '%', not(one_of(is_in_word))).value("d100");
    let spelt = (one_of(|c: char| c.is_alphabetic() || c == '_'), take_while(0.., is_in_word)).take();
    let word: &str = alt((percentile, spelt)).parse_next(letters)?;
    let possessive = (one_of(SINGLE_QUOTES), 's', not(one_of(char::is_alphanumeric)));
    if opt(possessive).parse_next(letters)?.is_some() {
        return Ok(Lexeme::Wrong("a name cannot have an apostrophe".into(), "leave it out, like `foes_armour`"));
    }
    Ok(match word.chars().count() {
        ..=LONGEST_NAME => Lexeme::Token(Kind::Word(word.to_lowercase())),
        _ => Lexeme::Wrong(format!("this name is past the limit of {LONGEST_NAME} letters"), "shorten it"),
    })
}

fn number(letters: &mut Letters<'_>) -> Lexed<Lexeme> {
    let fraction = opt(('.', not('.'), digit0));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
    let written: &str =
        (alt(((digit1, fraction).void(), ('.', digit1).void())), exponent).take().parse_next(letters)?;
    // `50%` is a share, and `50%7` or `50 % n` a remainder.
    let operand = (take_while(0.., ' '), alt((digit1.void(), '('.void(), name_but_not_joining)));
    let is_percent = opt(('%', not(operand))).parse_next(letters)?.is_some();
    if !is_percent && written.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(match written.parse() {
            Ok(number @ ..=LARGEST) => Lexeme::Token(Kind::Number(number)),
            _ => Lexeme::Wrong("this number is past the limit of 1,000,000,000,000,000".into(), "use a smaller one"),
        });
    }
    let scale = if is_percent { 0.01 } else { 1.0 };
    let places = written.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let value = written.parse::<f64>().map_err(|_| EmptyError)? * scale;
    Ok(Lexeme::Token(Kind::Decimal(Decimal { value, last_place: scale * 0.1_f64.powi(places as i32) })))
}

fn name_but_not_joining(letters: &mut Letters<'_>) -> Lexed<()> {
    let is_name = |word: &str| !["and", "or"].contains(&word.to_lowercase().as_str());
    take_while(1.., is_in_word).verify(is_name).void().parse_next(letters)
}

fn quoted(letters: &mut Letters<'_>, quotes: &[char]) -> Lexed<Lexeme> {
    let opening = one_of(|c| quotes.contains(&c)).parse_next(letters)?;
    // Curly quotes may stand inside straight ones.
    let closes = |c: char| c == '"' && opening == '"' && letters.contains('"') || opening != '"' && quotes.contains(&c);
    let closing = letters.chars().find(|c| closes(*c)).or_else(|| letters.chars().rfind(|c| quotes.contains(c)));
    let closing = (take_till(0.., |c| Some(c) == closing), opt(any)).parse_next(letters)?.1;
    Ok(Lexeme::Quoted { opening: opening.len_utf8(), closing: closing.map(char::len_utf8) })
}

fn sign(letters: &mut Letters<'_>) -> Lexed<Lexeme> {
    use {Arithmetic::*, Comparison::*};
    let first = any.parse_next(letters)?;
    let mut then = |second: char| opt::<_, _, EmptyError, _>(second).parse_next(letters).is_ok_and(|it| it.is_some());
    let mut arithmetic = |operator| if then('=') { Sign::Change(operator) } else { Sign::Arithmetic(operator) };
    let sign = match first {
        '+' => arithmetic(Add),
        '-' | '−' | '–' | '—' | '‑' => arithmetic(Subtract),
        '*' | '×' => arithmetic(Multiply),
        '/' | '÷' => arithmetic(Divide),
        '%' => arithmetic(Remainder),
        '=' if then('=') => Sign::Compare(Equal),
        '=' if then('<') => Sign::Compare(AtMost),
        '=' if then('>') => Sign::Compare(AtLeast),
        '=' => Sign::Becomes,
        '!' if then('=') => Sign::Compare(Unequal),
        '<' if then('>') => Sign::Compare(Unequal),
        '<' => Sign::Compare(if then('=') { AtMost } else { Under }),
        '>' => Sign::Compare(if then('=') { AtLeast } else { Over }),
        '≠' => Sign::Compare(Unequal),
        '≤' => Sign::Compare(AtMost),
        '≥' => Sign::Compare(AtLeast),
        '.' if then('.') => {
            then('.');
            Sign::Dots
        }
        '…' => Sign::Dots,
        ',' => Sign::Comma,
        ':' => Sign::Colon,
        '(' => Sign::Open,
        ')' => Sign::Close,
        '[' => Sign::OpenList,
        ']' => Sign::CloseList,
        '&' | '|' => {
            then(first);
            return Ok(Lexeme::Token(Kind::Word(if first == '&' { "and" } else { "or" }.into())));
        }
        _ => return Ok(Lexeme::Wrong(format!("`{first}` means nothing here"), instead_of(first))),
    };
    Ok(Lexeme::Token(Kind::Sign(sign)))
}

fn instead_of(sign: char) -> &'static str {
    match sign {
        '!' => "write `not` for the opposite; a die that explodes is a `while` loop",
        '{' | '}' => "a block needs no braces: end its first line with `:`, and indent the rest; a list goes in `[ ]`",
        '^' => "there are no powers; multiply instead",
        ';' => "remove it; a line that begins a block ends with `:`, and any other with nothing",
        '?' => "put a question in quotes, like `choose \"Go on?\":`",
        _ => "remove it, or begin a comment with `#`",
    }
}
