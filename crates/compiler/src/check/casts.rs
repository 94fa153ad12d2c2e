//! A cast's inputs, and the steps that begin and end its program.

use std::{ops::RangeInclusive, sync::Arc};

use spellwright_syntax::{self as syntax, Declaration, Name, Span};

use super::{
    Checker, Code,
    flow::{Flow, Holds, Label},
};
use crate::{
    Cast, Constant, Input,
    expr::{Expr, Register},
    optimise::tidy,
    program::{Action, Kind, Program, Set, Setting},
};

impl<'a> Checker<'a> {
    fn input(&mut self, input: &'a syntax::Input) -> Input {
        let Name { word, span } = &input.name;
        if self.measures.contains_key(word.as_str()) {
            let hint = format!("call the input `starting_{word}`, and begin the cast with `{word} = starting_{word}`");
            self.wrong(*span, format!("`{word}` is a measure, so it cannot be an input too"), hint);
        }
        let range =
            input.range.as_ref().and_then(|(low, high)| Some(self.whole_number(low)?..=self.whole_number(high)?));
        let default = input.default.as_ref().and_then(|default| self.constant(default));
        if let Some((cause, hint)) = range.as_ref().and_then(|range| unsuited(word, range, default)) {
            self.wrong(*span, cause, hint);
        }
        Input { name: word.clone(), span: *span, range, default }
    }

    /// Begins a program with a step for its inputs, and one that starts each measure.
    pub(super) fn begin(&mut self, span: Span) {
        self.code = Code { flow: Some(Flow::default()), span, ..Code::default() };
        self.emit(Action::Set(Vec::new()));
        self.label();
        let starts: Vec<_> = self.measures.iter().map(|(name, measure)| (*name, measure.start)).collect();
        for (name, start) in starts {
            let register =
                self.register(Some(name), if let Constant::YesNo(_) = start { Kind::YesNo } else { Kind::Number });
            self.emit(Action::set(register, Expr::Number(start.number())));
        }
    }

    pub(super) fn cast(&mut self, cast: &'a syntax::Cast, declaration: &Declaration, setting: &Arc<Setting>) -> Cast {
        self.each_once(&cast.inputs.iter().map(|input| &input.name).collect::<Vec<_>>());
        let inputs: Vec<Input> = cast.inputs.iter().map(|input| self.input(input)).collect();
        self.begin(declaration.span);
        let frame = self.open_frame(cast.inputs.iter().map(|input| &input.name), &cast.body);
        let given = inputs.iter().map(|input| {
            let variable = frame.variables[input.name.as_str()];
            self.note(variable, Holds::Surely(if input.is_yes_or_no() { Kind::YesNo } else { Kind::Number }));
            Set { register: variable.number, value: Expr::Number(0) }
        });
        self.code.steps[0].action = Action::Set(given.collect());
        self.code.frames.push(frame);
        self.block(&cast.body);
        self.arrive(Label::END);
        self.emit(Action::Gain((0..self.measures.len()).map(|at| (at, Expr::Register(Register(at)))).collect()));
        self.emit(Action::End);
        let Code { steps, registers, .. } = std::mem::take(&mut self.code);
        let mut program = Program { steps, registers, setting: setting.clone() };
        if !self.spent.is_past_a_limit {
            tidy(&mut program);
            program.steps.iter_mut().enumerate().for_each(|(at, step)| step.origin = at);
        }
        Cast { name: cast.name.word.clone(), help: declaration.help.clone(), inputs, program }
    }
}

/// The cause and the fix, if an input's range does not suit it.
fn unsuited(input: &str, range: &RangeInclusive<i64>, default: Option<Constant>) -> Option<(String, &'static str)> {
    Some(match default {
        _ if range.is_empty() => (format!("the range of `{input}` is empty"), "put the lower number first"),
        Some(Constant::YesNo(_)) => (format!("`{input}` is yes or no, so it has no range"), "remove the range"),
        Some(Constant::Number(default)) if !range.contains(&default) => {
            let (low, high) = range.clone().into_inner();
            let cause = format!("the default of `{input}` is {default}, outside its range of {low} to {high}");
            (cause, "change one or the other")
        }
        _ => return None,
    })
}
