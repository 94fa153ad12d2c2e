//! The three kinds of choice. What plain play does at each is written here, and nowhere else.

use rustc_hash::FxHashSet;
use spellwright_syntax::{Alternative, Arithmetic, Choosing, Comparison, Shape, Text};

use super::{Checker, Typed};
use crate::{
    expr::Expr,
    hand::{Origin, Part},
    limits,
    program::{Action, Among, Choice, Kind, Offered, Set},
    run::Fault,
};

impl<'a> Checker<'a> {
    fn ask(&mut self, is_gms: bool, question: &'a Text, among: Among) {
        self.text(question);
        self.emit(Action::Choose(Choice { is_gms, question: question.span, among }.into()));
    }

    /// Plain play takes the first allowed option whose habit holds, or else the first allowed.
    /// An option with no habit counts as one that always holds.
    pub(super) fn menu(&mut self, is_gms: bool, question: &'a Text, written: &'a [Alternative]) {
        let after = self.label();
        self.check_labels(written);
        let tests = written.iter().flat_map(|option| option.allowed.iter().chain(&option.habit));
        let mut habits = Vec::new();
        let mut allowed = Vec::new();
        self.in_order(tests, |checker| {
            for (at, option) in written.iter().enumerate() {
                allowed.push(option.allowed.as_ref().map_or(Expr::YES, |test| checker.yes_or_no(test)));
                let habit = option.habit.as_ref().map_or(Expr::YES, |habit| checker.yes_or_no(habit));
                habits.push((Expr::when(allowed[at].clone(), habit, Expr::NO), at));
            }
        });
        let plain = habits.into_iter().chain(allowed.iter().cloned().zip(0..)).collect();
        let labels: Vec<_> = written.iter().map(|_| self.label()).collect();
        if !self.has_room(question.span) {
            return;
        }
        let offered = written.iter().zip(allowed).zip(&labels);
        let options = offered
            .map(|((option, allowed), to)| Offered { label: option.label.span, allowed, to: self.aim(*to) })
            .collect();
        self.ask(is_gms, question, Among::Options { options, plain });
        for (option, label) in written.iter().zip(labels) {
            self.resume(label);
            self.block(&option.body);
            self.go_to(after);
        }
        self.resume(after);
    }

    /// Options may share a label only if their conditions can keep them apart.
    fn check_labels(&mut self, options: &'a [Alternative]) {
        let mut always_offered = FxHashSet::default();
        for Alternative { label, allowed, .. } in options {
            self.text(label);
            if allowed.is_none() && !always_offered.insert(self.source.at(label.span)) {
                self.wrong(
                    label.span,
                    "another option of this choice has the same label",
                    "word one of them differently",
                );
            }
        }
    }

    pub(super) fn choosing(&mut self, choosing: &'a Choosing) -> Typed {
        let from = &choosing.from;
        if let Shape::Range(low, high) = &from.shape {
            let [low, high] = self.range(low, high);
            return self.amount(choosing, low, high);
        }
        if let Shape::Arithmetic(Arithmetic::Subtract, low, high) = &from.shape {
            let hint = format!("write `{}..{}`", self.written(low), self.written(high));
            return self.wrong(from.span, "a range needs two dots between its ends", hint);
        }
        if let Shape::Compare(_, dice, count) = &from.shape {
            let [dice, count] = [dice, count].map(|part| self.written(part));
            let hint = format!(
                "write `from {dice} up to {count}`; for exactly that many, make up a short pick with `lowest` or `highest`"
            );
            return self.wrong(from.span, "a choice of dice can only have a most", hint);
        }
        match self.expression(from) {
            Typed::Hand(dice) => self.dice(choosing, dice),
            Typed::Unknown => Typed::Unknown,
            _ => {
                let hint = format!("write a range, like `1..{}`", self.written(from));
                self.wrong(from.span, "a choice is from a range of numbers or from a hand of dice", hint)
            }
        }
    }

    /// Plain play takes the usual amount, or the nearest to it that is allowed, or else the least.
    fn amount(&mut self, choosing: &'a Choosing, low: Expr, high: Expr) -> Typed {
        if let Some(most) = &choosing.up_to {
            self.wrong(most.span, "`up to` is for choosing dice from a hand", "end the range with `min(…)` instead");
        }
        let plain = match &choosing.usually {
            Some(usual) => Expr::min(Expr::max(self.number(usual), low.clone()), high.clone()),
            None => low.clone(),
        };
        self.insist(Expr::compare(Comparison::AtMost, low.clone(), high.clone()), Fault::NoAmount);
        let register = self.register(None, Kind::Number);
        self.ask(
            choosing.is_gms,
            &choosing.question,
            Among::Amounts { low, high, set: vec![Set { register, value: plain }] },
        );
        Typed::Number(Expr::Register(register))
    }

    /// Plain play takes those of the usual dice that are in the hand, lowest first and as many as are allowed.
    fn dice(&mut self, choosing: &'a Choosing, from: Part<Expr>) -> Typed {
        let most = choosing.up_to.as_ref().map(|most| self.number(most));
        let usual = match &choosing.usually {
            Some(usual) => self.hand(usual, "choose"),
            None => Part::All(Origin::Nothing),
        };
        let plain = match usual.is_within(&from) {
            true => usual,
            false => Part::Without([from.clone(), Part::Without([from.clone(), usual].into())].into()),
        };
        let plain = most.iter().fold(plain, |plain, most| Part::Lowest(plain.into(), most.clone()));
        let set = [Origin::Fresh, Origin::Left]
            .map(|origin| Set { register: self.register(None, Kind::Hand), value: Expr::whole(Part::All(origin)) });
        let picked = set[0].register;
        let most = most.unwrap_or(Expr::Number(limits::DICE));
        let among = Among::Dice { from: Expr::whole(from), most, plain: Expr::whole(plain), set: set.into() };
        self.ask(choosing.is_gms, &choosing.question, among);
        Typed::Hand(Part::held(picked))
    }
}
