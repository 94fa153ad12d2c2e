//! The grammar of expressions, from the loosest joins to the tightest.

use winnow::{
    Parser,
    combinator::{alt, not, opt, peek, preceded, repeat, separated_foldl1, terminated},
    token::any,
};

use crate::{
    Arithmetic, Choosing, Comparison, Dice, DieName, Expr, Mistake, Name, Piece, Shape, Span, Text,
    grammar::{
        Context, Line, Read, closing, end, here, listed, missing, mistake_of, must, name, refuse, sign, since, word,
    },
    slips,
    token::{Kind, Sign, Token, tokens},
};

pub(crate) const MOST_TOKENS: usize = 2_000;
const MOST_BRACKETS: usize = 20;
const DEEPEST: usize = 100;
const ROLL_HINT: &str =
    "write `roll 2d6` or `roll n d6`; put a count that is worked out in brackets: `roll (n + 1) d6`";

/// Reads a goal, an event or some dice. Commas join as `and` does, and `=` compares.
///
/// A name among `known` may be written with spaces or hyphens for its underscores.
pub fn formula(text: &str, known: &[&str]) -> Result<Expr, Mistake> {
    let whole = Span::from(0..text.len());
    let mut read = tokens(text, whole);
    if read.tokens.len() > MOST_TOKENS {
        return Err(too_long(whole));
    }
    read.mistake.map_or(Ok(()), Err)?;
    join_known(&mut read.tokens, known);
    let line = &mut Context::new(text, whole).over(&read.tokens);
    let comma = (repeat::<_, _, (), _, _>(1.., sign(Sign::Comma)), opt(word("and")), peek(any));
    let all = separated_foldl1(expression, comma, |left, _, right| joined(Shape::And, left, right));
    let parsed = terminated(all, (opt(sign(Sign::Comma)), end)).parse_next(line).and_then(shallow);
    parsed.map_err(|failure| mistake_of(failure, line))
}

pub(crate) fn too_long(line: Span) -> Mistake {
    let start = Span { end: line.start, ..line };
    Mistake::new(start, format!("this line is past the limit of {MOST_TOKENS} words and signs")).hint("split it up")
}

fn join_known(tokens: &mut Vec<Token>, known: &[&str]) {
    let mut at = 0;
    while at < tokens.len() {
        let mut spelt = String::new();
        let mut longest = None;
        for (count, token) in tokens[at..].iter().enumerate().take(8) {
            match &token.kind {
                Kind::Word(word) if count == 0 => spelt.clone_from(word),
                Kind::Word(word) => spelt = format!("{spelt}_{word}"),
                Kind::Sign(Sign::Arithmetic(Arithmetic::Subtract)) if count > 0 && !known.contains(&&*spelt) => {
                    continue;
                }
                _ => break,
            }
            if count > 0 && known.contains(&&*spelt) {
                longest =
                    Some((count, Token { kind: Kind::Word(spelt.clone()), span: tokens[at].span.to(token.span) }));
            }
        }
        if let Some((count, token)) = longest {
            tokens.splice(at..=at + count, [token]);
        }
        at += 1;
    }
}

fn joined(shape: impl FnOnce(Box<Expr>, Box<Expr>) -> Shape, left: Expr, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    Expr::new(shape(left.into(), right.into()), span)
}

fn too_involved<T>(span: Span) -> Read<T> {
    refuse(Mistake::new(span, "this is too involved for one line").hint("work out parts of it on lines of their own"))
}

fn shallow(expr: Expr) -> Read<Expr> {
    if expr.depth > DEEPEST { too_involved(expr.span) } else { Ok(expr) }
}

/// Every way in which the grammar calls itself passes through here.
fn nested(line: &mut Line<'_>, inner: fn(&mut Line<'_>) -> Read<Expr>) -> Read<Expr> {
    if line.state.depth == MOST_BRACKETS {
        return too_involved(here(line));
    }
    line.state.depth += 1;
    let read = inner(line);
    line.state.depth -= 1;
    read.and_then(shallow)
}

pub(crate) fn expression(line: &mut Line<'_>) -> Read<Expr> {
    nested(line, conditional)
}

/// An expression, or a range of two.
pub(crate) fn argument(line: &mut Line<'_>) -> Read<Expr> {
    let low = expression(line)?;
    let high = opt(preceded(alt((sign(Sign::Dots), word("to"))), expression)).parse_next(line)?;
    Ok(match high {
        Some(high) => joined(Shape::Range, low, high),
        None => low,
    })
}

/// `choose` or `gm chooses`, and whether it is the GM.
pub(crate) fn chooser(line: &mut Line<'_>) -> Read<bool> {
    alt((word("choose").value(false), (word("gm"), alt((word("chooses"), word("choose")))).value(true)))
        .parse_next(line)
}

pub(crate) fn question(line: &mut Line<'_>) -> Read<Text> {
    must(text, "a question in quotes", "like `choose \"Go on?\":`").parse_next(line)
}

fn choosing(line: &mut Line<'_>) -> Read<Expr> {
    let start = here(line);
    let is_gms = chooser(line)?;
    let question = question(line)?;
    let hint = "choose an amount like `choose \"How many?\" from 1..3`; for options, begin the line with `choose`";
    must(word("from"), "`from`", hint).parse_next(line)?;
    let from = argument(line)?;
    let mut then = |joining| opt(preceded((opt(sign(Sign::Comma)), joining), expression)).parse_next(line);
    let up_to = then(up_to as fn(&mut Line<'_>) -> Read<Span>)?;
    let usually = then(|line| word("usually").parse_next(line))?;
    Ok(Expr::new(Shape::Choose(Choosing { is_gms, question, from, up_to, usually }.into()), since(start, line)))
}

fn up_to(line: &mut Line<'_>) -> Read<Span> {
    preceded(word("up"), word("to")).parse_next(line)
}

fn conditional(line: &mut Line<'_>) -> Read<Expr> {
    let then = either(line)?;
    let Some(condition) = opt(preceded(word("if"), either)).parse_next(line)? else { return Ok(then) };
    must(word("else"), "`else`", "give a value for both cases, like `2 if hit else 0`").parse_next(line)?;
    let shape = |then, otherwise| Shape::If { then, condition: condition.into(), otherwise };
    Ok(joined(shape, then, expression(line)?))
}

fn either(line: &mut Line<'_>) -> Read<Expr> {
    separated_foldl1(both, word("or"), |left, _, right| joined(Shape::Or, left, right)).parse_next(line)
}

fn both(line: &mut Line<'_>) -> Read<Expr> {
    separated_foldl1(opposite, word("and"), |left, _, right| joined(Shape::And, left, right)).parse_next(line)
}

fn opposite(line: &mut Line<'_>) -> Read<Expr> {
    let Some(start) = opt(word("not")).parse_next(line)? else { return comparison(line) };
    Ok(Expr::new(Shape::Not(nested(line, opposite)?.into()), since(start, line)))
}

fn comparison(line: &mut Line<'_>) -> Read<Expr> {
    let left = sum(line)?;
    let Some(comparison) = opt(comparer).parse_next(line)? else { return Ok(left) };
    let compared = joined(|left, right| Shape::Compare(comparison, left, right), left, sum(line)?);
    let second = here(line);
    if opt(comparer).parse_next(line)?.is_some() {
        return refuse(
            Mistake::new(second, "this compares three things at once").hint("write two, like `1 <= x and x <= 3`"),
        );
    }
    Ok(compared)
}

fn comparer(line: &mut Line<'_>) -> Read<Comparison> {
    if let Some(span) = opt(sign(Sign::Becomes)).parse_next(line)? {
        line.state.lone_equals.push(span);
        return Ok(Comparison::Equal);
    }
    alt((
        any.verify_map(|token: &Token| if let Kind::Sign(Sign::Compare(it)) = token.kind { Some(it) } else { None }),
        (word("at"), word("most")).value(Comparison::AtMost),
        (word("at"), word("least")).value(Comparison::AtLeast),
        word("exactly").value(Comparison::Equal),
    ))
    .parse_next(line)
}

fn arithmetic(line: &mut Line<'_>, operators: &[Arithmetic], operand: fn(&mut Line<'_>) -> Read<Expr>) -> Read<Expr> {
    let operator = any.verify_map(|token: &Token| match token.kind {
        Kind::Sign(Sign::Arithmetic(operator)) if operators.contains(&operator) => Some(operator),
        _ => None,
    });
    let fold = |left, operator, right| joined(|left, right| Shape::Arithmetic(operator, left, right), left, right);
    separated_foldl1(operand, operator, fold).parse_next(line)
}

pub(crate) fn sum(line: &mut Line<'_>) -> Read<Expr> {
    arithmetic(line, &[Arithmetic::Add, Arithmetic::Subtract], product)
}

fn product(line: &mut Line<'_>) -> Read<Expr> {
    arithmetic(line, &[Arithmetic::Multiply, Arithmetic::Divide, Arithmetic::Remainder], signed)
}

fn signed(line: &mut Line<'_>) -> Read<Expr> {
    if opt(sign(Sign::Arithmetic(Arithmetic::Add))).parse_next(line)?.is_some() {
        return nested(line, signed);
    }
    match opt(sign(Sign::Arithmetic(Arithmetic::Subtract))).parse_next(line)? {
        Some(start) => Ok(Expr::new(Shape::Negative(nested(line, signed)?.into()), since(start, line))),
        None => match opt(alt((counted, roll, choosing, plain))).parse_next(line)? {
            Some(value) => Ok(value),
            None => refuse(missing("a number, a name or a roll", line).hint(slips::no_value(line))),
        },
    }
}

fn number(line: &mut Line<'_>) -> Read<Expr> {
    let number = |token: &Token| match token.kind {
        Kind::Number(number) => Some(Expr::new(Shape::Number(number), token.span)),
        Kind::Decimal(decimal) => Some(Expr::new(Shape::Decimal(decimal), token.span)),
        _ => None,
    };
    any.verify_map(number).parse_next(line)
}

/// A name that does not merely carry on the line, as in `3 times` or `1 to 6`.
fn noun(line: &mut Line<'_>) -> Read<Name> {
    let carrying_on = ["at", "exactly", "from", "up", "to", "times", "then", "is"];
    name.verify(|name: &Name| !carrying_on.contains(&name.word.as_str())).parse_next(line)
}

fn counted(line: &mut Line<'_>) -> Read<Expr> {
    let number = number(line)?;
    let Some(name) = opt(noun).parse_next(line)? else { return Ok(number) };
    let span = number.span.to(name.span);
    Ok(Expr::new(Shape::Counted(number.into(), name), span))
}

/// Yes, no, a name, a call, or something in brackets.
fn plain(line: &mut Line<'_>) -> Read<Expr> {
    let start = here(line);
    if opt(sign(Sign::Open)).parse_next(line)?.is_some() {
        let inner = expression(line)?;
        closing(line, Sign::Close, "`)`")?;
        return Ok(Expr { span: since(start, line), ..inner });
    }
    if let Some(answer) = opt(alt((word("yes").value(true), word("no").value(false)))).parse_next(line)? {
        return Ok(Expr::new(Shape::Answer(answer), start));
    }
    let name = name(line)?;
    let shape = match opt(sign(Sign::Open)).parse_next(line)? {
        Some(_) => Shape::Call(name, listed(line, Sign::Close, argument)?),
        None => Shape::Name(name),
    };
    Ok(Expr::new(shape, since(start, line)))
}

fn roll(line: &mut Line<'_>) -> Read<Expr> {
    let start = word("roll").parse_next(line)?;
    let pool = match opt(sign(Sign::OpenList)).parse_next(line)? {
        Some(_) => listed(line, Sign::CloseList, dice)?,
        None => vec![dice(line)?],
    };
    Ok(Expr::new(Shape::Roll(pool), since(start, line)))
}

fn dice(line: &mut Line<'_>) -> Read<Dice> {
    let one = Expr::new(Shape::Number(1), here(line));
    let lone = terminated(die, not(alt((noun.void(), sign(Sign::Open).void()))));
    if let Some(die) = opt(lone).parse_next(line)? {
        let plus = alt((sign(Sign::Arithmetic(Arithmetic::Add)), sign(Sign::Arithmetic(Arithmetic::Subtract))));
        let rest_of_count = (plus, alt((number.void(), noun.void())), name.verify(|die: &Name| die.sides().is_some()));
        if matches!(die, DieName::Named(_)) && opt(rest_of_count).parse_next(line)?.is_some() {
            return refuse(Mistake::new(since(one.span, line), "this count of dice needs brackets").hint(ROLL_HINT));
        }
        return Ok(Dice { count: one, die });
    }
    let count = must(alt((number, plain)), "some dice", ROLL_HINT).parse_next(line)?;
    let hint = match count.shape {
        Shape::Counted(..) => "`roll` takes no brackets: write `roll 2d6`",
        _ => ROLL_HINT,
    };
    Ok(Dice { count, die: must(die, "a die", hint).parse_next(line)? })
}

fn die(line: &mut Line<'_>) -> Read<DieName> {
    let name = noun(line)?;
    if name.word == "d"
        && let Some(sides) = opt(alt((number, preceded(peek(sign(Sign::Open)), plain)))).parse_next(line)?
    {
        return Ok(DieName::Sides(sides));
    }
    Ok(match name.sides() {
        Some(sides) => DieName::Sides(Expr::new(Shape::Number(sides), name.span)),
        None => DieName::Named(name),
    })
}

/// Text in quotes, with an expression in each pair of braces.
pub(crate) fn text(line: &mut Line<'_>) -> Read<Text> {
    let inside = |token: &Token| if let Kind::Text(inside) = token.kind { Some(inside) } else { None };
    let span = any.verify_map(inside).parse_next(line)?;
    let whole = line.state.text;
    let mut pieces = Vec::new();
    let mut from = span.start;
    while let Some(open) = whole[from..span.end].find('{').map(|at| from + at) {
        let Some(close) = whole[open..span.end].find('}').map(|at| open + at) else {
            return refuse(
                Mistake::new((open..open + 1).into(), "this `{` is never closed").hint("write it like `{glow}`"),
            );
        };
        let hole = Span::from(open + 1..close);
        let read = tokens(whole, hole);
        read.mistake.or((read.tokens.len() > MOST_TOKENS).then(|| too_long(hole))).map_or(Ok(()), refuse)?;
        let inner = &mut Context { depth: line.state.depth, ..Context::new(whole, hole) }.over(&read.tokens);
        pieces.push(Piece::Words((from..open).into()));
        pieces.push(Piece::Value(terminated(expression, end).parse_next(inner)?));
        line.state.lone_equals.append(&mut inner.state.lone_equals);
        from = close + 1;
    }
    pieces.push(Piece::Words((from..span.end).into()));
    Ok(Text { pieces, span })
}
