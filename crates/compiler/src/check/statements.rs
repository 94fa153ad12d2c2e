//! The steps of a cast.

use spellwright_syntax::{self as syntax, Arithmetic, Arm, Comparison, Name, Piece, Statement, Step, Text};

use super::{Checker, Loop, Typed, flow::Label};
use crate::{
    expr::Expr,
    limits,
    program::{Action, Kind, Said},
    run::Fault,
};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, body: &'a [Statement]) {
        let outer = self.code.span;
        let mut rest = body;
        while rest.first().is_some_and(|first| self.has_room(first.span)) {
            let length =
                rest.iter().position(|statement| !self.always_goes_on(statement)).map_or(rest.len(), |at| at + 1);
            let (passage, later) = rest.split_at(length);
            let span = passage[0].span.to(passage[length - 1].span);
            self.code.span = passage[0].span;
            self.passages.insert(span);
            self.emit(Action::Enter(span));
            for statement in passage {
                self.code.span = statement.span;
                self.within(statement.span, (), |checker| checker.statement(statement));
            }
            rest = later;
        }
        self.code.span = outer;
    }

    fn always_goes_on(&self, statement: &Statement) -> bool {
        match &statement.step {
            Step::Set(_, value) | Step::Change(_, _, value) => self.last_call(value).is_none(),
            Step::Say(_) | Step::Pass => true,
            _ => false,
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        match &statement.step {
            Step::Set(name, value) => {
                self.note_lost_dice(name, None, value);
                let value = self.in_order([value], |checker| checker.expression(value));
                self.set(name, value);
            }
            Step::Change(name, operator, amount) => self.change(name, *operator, amount),
            Step::If(arms, otherwise) => self.alternatives(arms, otherwise),
            Step::While(condition, body) => {
                self.looped(body, false, |checker, enter, leave| checker.test(condition, enter, leave));
            }
            Step::Repeat(times, body) => self.repeat(times, body),
            Step::Break | Step::Continue => match self.code.loops.last() {
                Some(&Loop { again, leave }) => self.go_to(if statement.step == Step::Break { leave } else { again }),
                None => {
                    let hint = "it belongs inside a `while` or a `repeat`; to end the cast, write `stop`";
                    self.wrong(statement.span, "there is no loop here to leave or go round", hint);
                }
            },
            Step::Stop => self.go_to(Label::END),
            Step::Return(value) => self.give_back(value.as_ref(), statement.span),
            Step::Say(text) => {
                let said = self.text(text);
                self.emit(Action::Say(said));
            }
            Step::Choose { is_gms, question, options } => self.menu(*is_gms, question, options),
            Step::Call(name, arguments) => self.in_order(arguments, |checker| checker.call_as_step(name, arguments)),
            Step::Pass => {}
            // It may have been a `return` or a `stop`, so nothing is sure of what follows.
            Step::Unread => self.code.flow = None,
        }
    }

    fn change(&mut self, name: &'a Name, operator: Arithmetic, amount: &'a syntax::Expr) {
        self.note_lost_dice(name, Some(operator), amount);
        // The amount comes first, so that nothing that a procedure in it adds is lost.
        let amount = self.in_order([amount], |checker| checker.number(amount));
        let after = match self.name(name) {
            Typed::Unknown => Typed::Unknown,
            Typed::YesNo(_) => {
                let word = &name.word;
                let hint = format!("write `{word} = yes`; or to count, start it at 0");
                self.wrong(name.span, format!("`{word}` is yes or no, so it cannot go up or down"), hint)
            }
            before => Typed::Number(Expr::arithmetic(operator, self.as_number(before, name.span), amount)),
        };
        self.set(name, after);
    }

    fn test(&mut self, condition: &'a syntax::Expr, yes: Label, no: Label) {
        self.in_order([condition], |checker| checker.condition(condition, yes, no));
    }

    fn alternatives(&mut self, arms: &'a [Arm], otherwise: &'a [Statement]) {
        let after = self.label();
        for Arm { condition, body } in arms {
            if !self.has_room(condition.span) {
                return;
            }
            self.code.span = condition.span;
            let then = self.label();
            let next = self.label();
            self.test(condition, then, next);
            self.resume(then);
            self.block(body);
            self.go_to(after);
            self.resume(next);
        }
        self.block(otherwise);
        self.arrive(after);
    }

    fn repeat(&mut self, times: &'a syntax::Expr, body: &'a [Statement]) {
        let count = self.in_order([times], |checker| checker.number(times));
        let is_sure_to_run = matches!(count.constant(&|_| None), Some(1..));
        let counter = self.register(Some("the number of turns left"), Kind::Number);
        self.emit(Action::set(counter, count));
        let within_limit = Expr::compare(Comparison::AtMost, Expr::Register(counter), Expr::Number(limits::TURNS));
        self.insist(within_limit, Fault::TooManyTurns);

        self.looped(body, is_sure_to_run, |checker, enter, leave| {
            let enter = checker.aim(enter);
            checker.emit(Action::Repeat(counter, enter));
            if is_sure_to_run {
                checker.code.flow = None;
            }
            checker.go_to(leave);
        });
    }

    /// A loop is written again if going round it changes what a variable holds, as from a hand to a number.
    fn looped(&mut self, body: &'a [Statement], is_sure_to_run: bool, test: impl Fn(&mut Self, Label, Label)) {
        let top = self.label();
        self.go_to(top);
        let steps = self.code.steps.len();
        let mistakes = self.mistakes.len();
        loop {
            let before = self.flow_at(top);
            let [enter, again, leave] = [(); 3].map(|()| self.label());
            self.resume(top);
            test(self, enter, leave);
            self.resume(enter);
            self.code.loops.push(Loop { again, leave });
            self.block(body);
            self.code.loops.pop();
            self.arrive(again);
            if is_sure_to_run {
                self.aim(leave);
            }
            self.go_to(top);
            if self.flow_at(top) == before || self.spent.is_past_a_limit {
                return self.resume(leave);
            }
            self.code.steps.truncate(steps);
            self.mistakes.truncate(mistakes);
        }
    }

    /// Text only shows values, so that it can be left out of the odds.
    pub(super) fn text(&mut self, text: &'a Text) -> Vec<Said> {
        let said = |piece: &'a Piece| match piece {
            Piece::Words(words) => Some(Said::Words(*words)),
            Piece::Value(value) if self.is_active(value) => {
                let cause = "text can show a value, but cannot roll, choose or call a procedure";
                self.wrong(value.span, cause, "do that on the line before, and show its name here");
                None
            }
            Piece::Value(value) => self.expression(value).into_parts().map(|(kind, value)| Said::Value(kind, value)),
        };
        text.pieces.iter().filter_map(said).collect()
    }
}
