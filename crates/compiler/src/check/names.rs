//! What a name stands for, and what to suggest when it stands for nothing.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use spellwright_syntax::{Name, Span, Statement, Step, is_mistyped, nearest};

use super::{
    Checker, Frame, Typed,
    flow::{Holds, Variable},
    functions::FUNCTIONS,
};
use crate::{
    expr::{Expr, Register},
    program::Action,
};

/// The names that are read or set anywhere in a rulebook.
#[derive(Default)]
pub(super) struct Uses<'a> {
    read: FxHashSet<&'a str>,
    /// Each with where it is first set.
    set: IndexMap<&'a str, Span>,
}

impl<'a> Checker<'a> {
    /// A variable belongs to its whole cast or procedure, so all are known from its first line.
    pub(super) fn open_frame(&mut self, given: impl Iterator<Item = &'a Name>, body: &'a [Statement]) -> Frame<'a> {
        let mut set = Vec::new();
        names_set(body, &mut set);
        set.retain(|name| !self.measures.contains_key(name) && !self.rules.contains_key(name));
        let mut frame = Frame::default();
        for name in given.map(|name| name.word.as_str()).chain(set) {
            frame.variables.entry(name).or_insert_with(|| self.variable(Some(name)));
        }
        frame
    }

    pub(super) fn local(&self, word: &str) -> Option<Variable> {
        self.code.frames.last()?.variables.get(word).copied()
    }

    pub(super) fn is_declared(&self, word: &str) -> bool {
        self.local(word).is_some() || self.rules.contains_key(word) || self.measures.contains_key(word)
    }

    pub(super) fn name(&mut self, name: &'a Name) -> Typed {
        let Name { word, span } = name;
        self.uses.read.insert(word);
        if let Some(variable) = self.local(word) {
            return match self.holds(variable) {
                Holds::Unset if !self.unread.contains(word.as_str()) => self.wrong(
                    *span,
                    format!("`{word}` may have no value yet: there is a way to this line that does not set it"),
                    format!("set it first, like `{word} = 0`; or to report it, declare `measure {word}`"),
                ),
                Holds::Mixed => self.wrong(
                    *span,
                    format!("`{word}` is a number on one way to this line, and yes or no on another"),
                    "set it to the same kind of value on every way",
                ),
                _ => self.held(variable),
            };
        }
        if let Some(rule) = self.rules.get(word.as_str()) {
            return rule.as_ref().map_or(Typed::Unknown, |rule| Typed::constant(rule.value));
        }
        match self.measures.get_full(word.as_str()) {
            Some(_) if self.code.frames.is_empty() => self.wrong(
                *span,
                format!("`{word}` is a measure, which has no value outside a cast"),
                "use a number or a rule",
            ),
            Some((at, _, measure)) => {
                let typed = if measure.about.is_chance { Typed::YesNo } else { Typed::Number };
                let value = typed(Expr::Register(Register(at)));
                if span.start < self.code.last_call { self.kept(value) } else { value }
            }
            None => self.unknown(name),
        }
    }

    pub(super) fn unknown(&mut self, name: &Name) -> Typed {
        let word = name.word.as_str();
        if self.unread.contains(word) || self.spent.is_past_a_limit {
            return Typed::Unknown;
        }
        let frames = &self.code.frames;
        let locals = frames.last().into_iter().flat_map(|frame| frame.variables.keys());
        let meant = nearest(word, locals.chain(self.measures.keys()).chain(self.rules.keys()).copied());
        let hint = match word {
            "true" => "write `yes`".into(),
            "false" => "write `no`".into(),
            "a" | "an" | "one" | "two" | "three" | "four" | "five" | "six" => {
                "write the number in digits, like `roll 2d6`".into()
            }
            _ if name.sides().is_some() && frames.is_empty() => {
                "give the number of sides, and later `roll d(sides)`".into()
            }
            _ if name.sides().is_some() || self.dice.contains_key(word) => {
                format!("to roll this die, write `roll {word}`")
            }
            _ if self.symbols.names.iter().any(|it| it == word) => {
                format!("count a symbol in a hand with `count(dice, {word})`")
            }
            _ if self.procedures.contains_key(word) || FUNCTIONS.contains(&word) => {
                format!("call it with brackets: `{word}(…)`")
            }
            _ if frames.iter().any(|frame| frame.variables.contains_key(word)) => {
                "a procedure cannot see its caller's variables; pass it one in its brackets".into()
            }
            _ => match meant {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if frames.is_empty() => {
                    format!("only numbers and rules can stand here; declare `rule {word} = …`")
                }
                None => format!(
                    "set it first, make it an input of the cast, or declare `rule {word} = …` or `measure {word}`"
                ),
            },
        };
        self.wrong(name.span, format!("nothing is called `{word}`"), hint)
    }

    pub(super) fn set(&mut self, name: &'a Name, value: Typed) {
        let word = name.word.as_str();
        self.uses.set.entry(word).or_insert(name.span);
        if let Some(variable) = self.local(word) {
            return self.assign(variable, value);
        }
        if self.rules.contains_key(word) {
            let hint = format!("copy it to a variable, like `left = {word}`, and change that");
            self.wrong(name.span, format!("`{word}` is a rule, which a cast cannot change"), hint);
        }
        let Some((at, _, measure)) = self.measures.get_full(word) else { return };
        let value = match (measure.about.is_chance, value) {
            (true, Typed::YesNo(value)) | (false, Typed::Number(value)) => value,
            (false, Typed::Hand(dice)) => self.sum(dice, name.span),
            (_, Typed::Unknown) => return,
            (is_chance, _) => {
                let (cause, hint) = wrong_kind(word, is_chance);
                self.wrong(name.span, cause, hint);
                return;
            }
        };
        self.emit(Action::set(Register(at), value));
    }

    /// `powr = 1` makes a variable, so the slip shows only in that nothing reads it.
    /// If something else sets `power`, the names must be nearer still.
    pub(super) fn find_misspelt_measures(&mut self) {
        let Uses { read, set } = std::mem::take(&mut self.uses);
        let idle: Vec<&str> =
            set.keys().copied().filter(|name| !read.contains(name) && !self.is_declared(name)).collect();
        let slip = |measure: &str| match set.contains_key(measure) {
            true => idle.iter().copied().find(|name| is_mistyped(name, measure)),
            false => nearest(measure, idle.iter().copied()),
        };
        let slips: Vec<_> = self.measures.keys().filter_map(|measure| Some((*measure, slip(measure)?))).collect();
        for (measure, name) in slips {
            let cause = format!("nothing reads `{name}`, and it is not the measure `{measure}`");
            self.wrong(set[name], cause, format!("did you mean `{measure}`?"));
        }
    }
}

/// The cause and the fix, when a measure is given the other kind of value.
fn wrong_kind(word: &str, is_chance: bool) -> (String, String) {
    if is_chance {
        let hint = format!("give it `yes`, `no` or a comparison; or to count, declare just `measure {word}`");
        (format!("`{word}` is yes or no, and this gives it a number"), hint)
    } else {
        let hint = format!("for a yes or no, declare `measure {word} = no`");
        (format!("`{word}` is a number, and this gives it yes or no"), hint)
    }
}

/// The names that `=` sets. One that is only added to has no value to start from.
fn names_set<'a>(body: &'a [Statement], names: &mut Vec<&'a str>) {
    for statement in body {
        match &statement.step {
            Step::Set(name, _) => names.push(&name.word),
            Step::If(arms, otherwise) => {
                arms.iter().map(|arm| &arm.body).chain([otherwise]).for_each(|body| names_set(body, names))
            }
            Step::While(_, body) | Step::Repeat(_, body) => names_set(body, names),
            Step::Choose { options, .. } => options.iter().for_each(|option| names_set(&option.body, names)),
            _ => {}
        }
    }
}
