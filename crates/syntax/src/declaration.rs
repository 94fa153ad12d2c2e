//! The grammar of what a rulebook declares.

use winnow::{
    Parser,
    combinator::{alt, opt, preceded, separated},
    token::any,
};

use crate::{
    Arithmetic, Cast, Cue, Declaration, Declared, Example, Expr, Input, Mistake, Name, Parsed, Procedure, Shape,
    Source, Span,
    expression::{argument, expression, sum, text},
    grammar::{Line, Read, listed, must, new_name, refuse, sign, word},
    nearest,
    outline::{Entry, outline},
    statement::Reader,
    token::{Kind, Sign, Token},
};

/// The newest form of the language. A rulebook that needs more than format 1 says `format N`.
pub const FORMAT: i64 = 1;

pub const DECLARATIONS: [&str; 9] = ["rule", "measure", "symbol", "die", "define", "cast", "goal", "example", "format"];

/// Reads a rulebook's code. `blocks` holds the lines of each of its `rules` blocks.
pub fn declarations(source: &Source, blocks: &[Vec<Span>]) -> Parsed {
    let mut parsed = Parsed::default();
    let entries = outline(source.text(), blocks, &mut parsed);
    // Whatever else a newer rulebook seems to have wrong, this is the cause.
    if let Some(newer) = entries.iter().find_map(newer_format) {
        return Parsed { mistakes: vec![newer], ..Parsed::default() };
    }
    let mut reader = Reader { text: source.text(), parsed };
    let mut is_adrift = false;
    for entry in &entries {
        // Steps that have lost their indent are one mistake.
        if is_adrift && meant_declaration(entry.first_word()).is_none() {
            entry.give_up(&mut reader.parsed);
            continue;
        }
        let read = reader.entry(entry, Reader::declared);
        is_adrift = read.is_none();
        let declaration = |declared| Declaration { declared, help: entry.help.clone(), span: entry.span };
        reader.parsed.declarations.extend(read.flatten().map(declaration));
    }
    reader.parsed
}

fn newer_format(entry: &Entry) -> Option<Mistake> {
    let Kind::Number(format) = entry.tokens.get(1)?.kind else { return None };
    let cause = format!("this rulebook is in format {format}, and this Spellwright reads up to format {FORMAT}");
    (entry.first_word() == "format" && format > FORMAT)
        .then(|| Mistake::new(entry.span, cause).hint("update Spellwright"))
}

impl<'a> Reader<'a> {
    fn declared(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Option<Declared>> {
        let first = any.parse_next(line)?;
        let begun = if let Kind::Word(word) = &first.kind { word.as_str() } else { "" };
        Ok(Some(match begun {
            "rule" => {
                let (name, value) = setting(line)?;
                Declared::Rule(name, value)
            }
            "measure" => {
                Declared::Measure(lone_name(line)?, opt(preceded(sign(Sign::Becomes), expression)).parse_next(line)?)
            }
            "symbol" | "symbols" => Declared::Symbols(separated(1.., new_name, sign(Sign::Comma)).parse_next(line)?),
            "die" => {
                let name = new_name(line)?;
                let hint = "like `die fate = [-1, 0, 1]`";
                must(sign(Sign::Becomes), "`=`", hint).parse_next(line)?;
                must(sign(Sign::OpenList), "a list of faces in square brackets", hint).parse_next(line)?;
                Declared::Die(name, listed(line, Sign::CloseList, argument)?)
            }
            "define" => {
                let name = new_name(line)?;
                let parameters = bracketed(line, new_name)?;
                Declared::Procedure(Procedure { name, parameters, body: self.body(line, beneath)? })
            }
            "cast" => {
                let name = new_name(line)?;
                let inputs = bracketed(line, input)?;
                Declared::Cast(Cast { name, inputs, body: self.body(line, beneath)? })
            }
            "goal" => {
                let hint = "like `goal \"hit hard\" = power - 2*burn`";
                let name = must(text, "the goal's name in quotes", hint).parse_next(line)?;
                must(sign(Sign::Becomes), "`=`", hint).parse_next(line)?;
                Declared::Goal(name, expression(line)?)
            }
            "example" => Declared::Example(self.example(line, beneath)?),
            "format" => {
                let known = any.verify(|token: &Token| matches!(token.kind, Kind::Number(1..=FORMAT)));
                return must(known, "a format's number", "like `format 1`").value(None).parse_next(line);
            }
            _ => return refuse(not_a_declaration(begun, first.span, line)),
        }))
    }

    fn example(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Example> {
        let title = opt(text).parse_next(line)?;
        let entries = self.colon(line, beneath)?;
        let cue = |entry: &'a Entry| Some((self.entry(entry, |_, line, _| cue(line))?, entry.span));
        Ok(Example { title, cues: entries.iter().filter_map(cue).collect() })
    }
}

fn meant_declaration(word: &str) -> Option<&'static str> {
    match word {
        "def" | "function" | "procedure" => Some("define"),
        "spell" | "action" => Some("cast"),
        _ => nearest(word, DECLARATIONS),
    }
}

fn not_a_declaration(begun: &str, span: Span, line: &Line<'_>) -> Mistake {
    let is_setting = line.first().is_some_and(|token| token.kind == Kind::Sign(Sign::Becomes));
    let hint = match meant_declaration(begun) {
        _ if is_setting => format!("write `rule {begun} = …` for a fixed value, or indent this beneath a cast"),
        _ if ["else", "elif"].contains(&begun) => "line it up with its `if`".into(),
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "a step is indented beneath its `cast`; a note begins with `#`".into(),
    };
    let cause = "outside a cast, a line begins with rule, measure, symbol, die, define, cast, goal or example";
    Mistake::new(span, cause).hint(hint)
}

fn lone_name(line: &mut Line<'_>) -> Read<Name> {
    let name = new_name(line)?;
    match opt(sign(Sign::Comma)).parse_next(line)? {
        Some(comma) => refuse(Mistake::new(comma, "a line declares one measure").hint("give each a line of its own")),
        None => Ok(name),
    }
}

/// `name = value`.
fn setting(line: &mut Line<'_>) -> Read<(Name, Expr)> {
    let name = new_name(line)?;
    must(sign(Sign::Becomes), "`=` and a value", "like `cost = 3`").parse_next(line)?;
    Ok((name, expression(line)?))
}

/// The brackets may be left out when they would be empty.
fn bracketed<'a, T>(line: &mut Line<'a>, item: impl FnMut(&mut Line<'a>) -> Read<T>) -> Read<Vec<T>> {
    match opt(sign(Sign::Open)).parse_next(line)? {
        Some(_) => listed(line, Sign::Close, item),
        None => Ok(Vec::new()),
    }
}

fn input(line: &mut Line<'_>) -> Read<Input> {
    let name = new_name(line)?;
    let range = opt(preceded(sign(Sign::Colon), range)).parse_next(line)?;
    let default = opt(preceded(sign(Sign::Becomes), argument)).parse_next(line)?;
    // `a = 1 b = 2` reads as a comparison.
    if let Some(equals) = line.state.lone_equals.pop() {
        let mistake = Mistake::new(equals, "this `=` runs on from the input before it");
        return refuse(mistake.hint("put a comma between inputs"));
    }
    if let Some(Expr { shape: Shape::Range(..), span, .. }) = default {
        let hint = format!("put it after a colon, like `{}: 1..6 = 3`", name.word);
        return refuse(Mistake::new(span, "a default is one value, and this is a range").hint(hint));
    }
    Ok(Input { name, range, default })
}

fn range(line: &mut Line<'_>) -> Read<(Expr, Expr)> {
    let low = sum(line)?;
    if let Some(high) = opt(preceded(alt((sign(Sign::Dots), word("to"))), sum)).parse_next(line)? {
        return Ok((low, high));
    }
    let at = |span: Span| &line.state.text[span.range()];
    let hint = match &low.shape {
        Shape::Arithmetic(Arithmetic::Subtract, low, high) => format!("write `{}..{}`", at(low.span), at(high.span)),
        _ => "write a range like `level: 1..9 = 3`, or just a default like `level = 3`".into(),
    };
    refuse(Mistake::new(low.span, "a range needs two dots between its ends").hint(hint))
}

fn cue(line: &mut Line<'_>) -> Read<Cue> {
    let values = || separated(1.., expression, sign(Sign::Comma));
    let cast = |line: &mut Line<'_>| Ok(Cue::Cast(new_name(line)?, bracketed(line, setting)?));
    let formula = |line: &mut Line<'_>| expression(line).map(|formula| formula.span);
    let goal = alt((text.map(|name| name.span), formula)).map(Cue::Maximize);
    let chosen = alt((text.map(Cue::Option), word("none").value(Cue::Pick(Vec::new())), values().map(Cue::Pick)));
    let any_cue = alt((
        preceded(word("cast"), cast),
        preceded(word("rule"), setting).map(|(name, value)| Cue::Rule(name, value)),
        preceded(word("roll"), values()).map(Cue::Roll),
        preceded(word("choose"), chosen),
        preceded(alt((word("maximize"), word("maximise"))), goal),
        preceded(word("expect"), expression).map(Cue::Expect),
    ));
    let hint = "an example names a `cast`, may `roll` and `choose`, and says what to `expect`";
    must(any_cue, "cast, rule, roll, choose, maximize or expect", hint).parse_next(line)
}
