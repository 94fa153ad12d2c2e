//! A procedure is written out afresh wherever it is called, so each call has its own types and its own states.

use spellwright_syntax::{self as syntax, Name, Procedure, Shape, Span};

use super::{
    Checker, Returning, Typed,
    flow::{Holds, Variable},
    functions::things,
};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, name: &Name, arguments: &'a [syntax::Expr], span: Span) -> Typed {
        let Some(procedure) = self.procedures.get(name.word.as_str()).copied() else {
            return self.function(name, arguments, span);
        };
        let Some(result) = self.write_call(procedure, arguments, span) else { return Typed::Unknown };
        let word = &name.word;
        match self.holds(result) {
            Holds::Unset => self.wrong(
                span,
                format!("`{word}` can end without giving a value"),
                "end every way through it with `return …`",
            ),
            Holds::Mixed => self.wrong(
                span,
                format!("`{word}` gives a number on one way through it, and yes or no on another"),
                "make its `return`s alike",
            ),
            _ => self.held(result),
        }
    }

    /// Works out a line from the left: a measure is read before any procedure to its right can change it.
    pub(super) fn in_order<T>(
        &mut self,
        line: impl IntoIterator<Item = &'a syntax::Expr>,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let last_call = line.into_iter().filter_map(|expr| self.last_call(expr)).max().unwrap_or(0);
        let outer = std::mem::replace(&mut self.code.last_call, last_call);
        let written = write(self);
        self.code.last_call = outer;
        written
    }

    /// Where the last call of a procedure in it begins.
    pub(super) fn last_call(&self, expr: &syntax::Expr) -> Option<usize> {
        let mut last = match &expr.shape {
            Shape::Call(name, _) if self.procedures.contains_key(name.word.as_str()) => Some(name.span.start),
            _ => None,
        };
        expr.each_part(|part| last = last.max(self.last_call(part)));
        last
    }

    pub(super) fn call_as_step(&mut self, name: &Name, arguments: &'a [syntax::Expr]) {
        let span = self.code.span;
        if let Some(procedure) = self.procedures.get(name.word.as_str()).copied() {
            self.write_call(procedure, arguments, span);
        } else if !matches!(self.function(name, arguments, span), Typed::Unknown) {
            self.wrong(
                span,
                format!("what `{}` gives is not kept", name.word),
                format!("give it a name, like `best = {}(…)`", name.word),
            );
        }
    }

    /// Each is worked out before any to its right rolls or chooses, so that the odds need only its value.
    fn arguments(&mut self, arguments: &'a [syntax::Expr]) -> Vec<Typed> {
        let last_active = arguments.iter().rposition(|argument| self.is_active(argument)).unwrap_or(0);
        let value = |(at, argument)| {
            let value = self.expression(argument);
            if at < last_active { self.kept(value) } else { value }
        };
        arguments.iter().enumerate().map(value).collect()
    }

    fn write_call(&mut self, procedure: &'a Procedure, arguments: &'a [syntax::Expr], span: Span) -> Option<Variable> {
        let word = procedure.name.word.as_str();
        let values = self.arguments(arguments);
        if self.code.frames.iter().any(|frame| frame.procedure.is_some_and(|caller| caller.name == word)) {
            self.wrong(
                span,
                format!("`{word}` ends up calling itself, which a procedure may not do"),
                "go round with `while` instead",
            );
            return None;
        }
        if values.len() != procedure.parameters.len() {
            let names: Vec<&str> = procedure.parameters.iter().map(|name| name.word.as_str()).collect();
            let cause = format!("`{word}` takes {}, and is given {}", things(names.len()), things(values.len()));
            self.wrong(span, cause, format!("write `{word}({})`", names.join(", ")));
            return None;
        }
        Some(self.write_procedure(procedure, values))
    }

    pub(super) fn write_procedure(&mut self, procedure: &'a Procedure, values: Vec<Typed>) -> Variable {
        let returning = Returning { name: &procedure.name.word, result: self.variable(None), to: self.label() };
        self.called.insert(returning.name);
        let mut frame = self.open_frame(procedure.parameters.iter(), &procedure.body);
        for (parameter, value) in procedure.parameters.iter().zip(values) {
            self.assign(frame.variables[parameter.word.as_str()], value);
        }
        frame.procedure = Some(returning);
        self.code.frames.push(frame);
        let callers_loops = std::mem::take(&mut self.code.loops);
        self.in_order([], |checker| checker.block(&procedure.body));
        self.code.loops = callers_loops;
        self.code.frames.pop();
        self.arrive(returning.to);
        returning.result
    }

    pub(super) fn give_back(&mut self, value: Option<&'a syntax::Expr>, span: Span) {
        let Some(Returning { result, to, .. }) = self.code.frames.last().and_then(|frame| frame.procedure) else {
            self.wrong(
                span,
                "only a procedure can `return`",
                "a cast reports by setting its measures, and ends early with `stop`",
            );
            return;
        };
        if let Some(value) = value {
            let value = self.in_order([value], |checker| checker.expression(value));
            self.assign(result, value);
        }
        self.go_to(to);
    }
}
