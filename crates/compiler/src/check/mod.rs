//! Checks names and types, and writes each cast out as a program, in one pass.

mod calls;
mod casts;
mod choices;
mod declarations;
mod expressions;
mod flow;
mod functions;
mod hands;
mod names;
mod rolls;
mod statements;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use spellwright_syntax::{self as syntax, Mistake, Parsed, Procedure, Source, Span};

use self::{
    flow::{Flow, Label, Landing, Variable},
    hands::Hands,
    names::Uses,
};
use crate::{
    Book, Constant, Die, Measure, Rule, Symbols,
    expr::Expr,
    hand::Part,
    limits,
    program::{At, Holding, Kind, Step},
};

/// `house` gives other values for some of the rules. The mistakes are in the order of their lines.
pub fn check(source: &Arc<Source>, parsed: &Parsed, house: &[(String, Constant)]) -> Result<Book, Vec<Mistake>> {
    let mut checker = Checker {
        source,
        unread: parsed.unread.iter().map(String::as_str).collect(),
        mistakes: parsed.mistakes.clone(),
        rules: IndexMap::new(),
        measures: IndexMap::new(),
        symbols: Symbols::new(Vec::new()).into(),
        dice: IndexMap::new(),
        symbol_dice: FxHashSet::default(),
        procedures: IndexMap::new(),
        casts: FxHashSet::default(),
        called: FxHashSet::default(),
        uses: Uses::default(),
        passages: FxHashSet::default(),
        code: Code::default(),
        spent: Spent::default(),
    };
    let casts = checker.declare(&parsed.declarations, house);
    let Checker { mut mistakes, rules, measures, symbols, passages, .. } = checker;
    // A procedure is checked wherever it is called, so its mistakes repeat.
    mistakes.sort();
    mistakes.dedup_by_key(|mistake| mistake.span);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let mut passages = Vec::from_iter(passages);
    passages.sort();
    let rules = rules.into_values().flatten().collect();
    Ok(Book { rules, measures: measures.into_values().collect(), casts, symbols, passages })
}

struct Checker<'a> {
    source: &'a Arc<Source>,
    unread: FxHashSet<&'a str>,
    mistakes: Vec<Mistake>,
    /// Without a value if that could not be worked out.
    rules: IndexMap<&'a str, Option<Rule>>,
    measures: IndexMap<&'a str, Measure>,
    symbols: Arc<Symbols>,
    dice: IndexMap<&'a str, Die<Expr>>,
    /// The dice whose faces have symbols and no numbers.
    symbol_dice: FxHashSet<&'a str>,
    procedures: IndexMap<&'a str, &'a Procedure>,
    casts: FxHashSet<&'a str>,
    called: FxHashSet<&'a str>,
    uses: Uses<'a>,
    passages: FxHashSet<Span>,
    code: Code<'a>,
    spent: Spent,
}

/// The work that has been done, counting whatever was written more than once.
#[derive(Default)]
struct Spent {
    steps: usize,
    words: usize,
    mistakes: usize,
    /// Whether a limit has been passed. Then the rest of the rulebook is skipped.
    is_past_a_limit: bool,
}

/// The program that is being written.
#[derive(Default)]
struct Code<'a> {
    steps: Vec<Step>,
    registers: Vec<Holding>,
    landings: Vec<Landing>,
    /// The step that the next one follows, and what is known there. Neither, where nothing leads.
    tail: Option<At>,
    flow: Option<Flow>,
    variables: usize,
    hands: Hands,
    /// The cast, and then each procedure that is being written into it.
    frames: Vec<Frame<'a>>,
    /// Those that are open in the last frame.
    loops: Vec<Loop>,
    /// The line that is being written.
    span: Span,
    depth: usize,
    /// Where the last call of a procedure begins, in what is being worked out. It may change any measure.
    last_call: usize,
}

#[derive(Default)]
struct Frame<'a> {
    variables: IndexMap<&'a str, Variable>,

    procedure: Option<Returning<'a>>,
}

/// Where `continue` and `break` lead.
#[derive(Clone, Copy)]
struct Loop {
    again: Label,
    leave: Label,
}

#[derive(Clone, Copy)]
struct Returning<'a> {
    name: &'a str,
    result: Variable,
    to: Label,
}

/// An expression with its type. One that is unknown has had its mistake told already.
#[derive(Clone)]
enum Typed {
    Number(Expr),
    YesNo(Expr),
    Hand(Part<Expr>),
    Unknown,
}

impl Typed {
    fn constant(constant: Constant) -> Typed {
        match constant {
            Constant::Number(number) => Typed::Number(Expr::Number(number)),
            Constant::YesNo(answer) => Typed::YesNo(Expr::Number(answer.into())),
        }
    }

    fn into_parts(self) -> Option<(Kind, Expr)> {
        match self {
            Typed::Number(number) => Some((Kind::Number, number)),
            Typed::YesNo(answer) => Some((Kind::YesNo, answer)),
            Typed::Hand(dice) => Some((Kind::Hand, Expr::whole(dice))),
            Typed::Unknown => None,
        }
    }
}

impl<'a> Checker<'a> {
    fn wrong(&mut self, span: Span, cause: impl Into<String>, hint: impl Into<String>) -> Typed {
        if !self.spent.is_past_a_limit {
            self.spent.mistakes += 1;
            self.mistakes.push(Mistake::new(span, cause).hint(hint));
        }
        Typed::Unknown
    }

    /// An expression as it was written, to quote in a message.
    fn written(&self, expr: &syntax::Expr) -> &'a str {
        let written = self.source.at(expr.span);
        if written.len() > 50 || written.contains('\n') { "…" } else { written }
    }

    /// Goes one level further in, unless a limit has been passed.
    fn within<T>(&mut self, span: Span, otherwise: T, write: impl FnOnce(&mut Self) -> T) -> T {
        if !self.has_room(span) {
            return otherwise;
        }
        self.code.depth += 1;
        let written = write(self);
        self.code.depth -= 1;
        written
    }

    fn has_room(&mut self, span: Span) -> bool {
        self.spent.words += 1;
        if !self.spent.is_past_a_limit
            && let Some((cause, hint)) = self.limit_passed()
        {
            self.wrong(span, cause, hint);
            self.spent.is_past_a_limit = true;
        }
        !self.spent.is_past_a_limit
    }

    fn limit_passed(&self) -> Option<(String, &'static str)> {
        use limits::{ALL_STEPS, MISTAKES, NESTING, STEPS, WORDS};
        let simpler = "a procedure counts wherever it is called, so call it from a loop rather than many times over";
        Some(if self.code.depth == NESTING {
            let cause = format!("this is past the limit of {NESTING} calls, blocks and brackets within each other");
            (cause, "work out parts of it on lines of their own")
        } else if self.code.steps.len().max(self.code.registers.len()) > STEPS {
            (format!("this cast is past the limit of {STEPS} steps"), simpler)
        } else if self.spent.steps > ALL_STEPS {
            (format!("this rulebook is past the limit of {ALL_STEPS} steps"), simpler)
        } else if self.spent.words > WORDS {
            (format!("this rulebook is past the limit of {WORDS} words and signs"), simpler)
        } else if self.spent.mistakes > MISTAKES {
            ("there are too many mistakes to check any further".into(), "mend the others first")
        } else {
            return None;
        })
    }
}
