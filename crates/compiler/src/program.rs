//! A cast as a flat list of steps, each of which names the next.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spellwright_engine::About;
use spellwright_syntax::{Source, Span};

use crate::{
    Dice, Die, Symbols,
    expr::{Expr, Register},
    run::Fault,
};

/// A step's place in its program.
pub(crate) type At = usize;

/// It begins at its first step, which sets the inputs. The first registers are the measures'.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) steps: Vec<Step>,
    pub(crate) registers: Vec<Holding>,
    pub(crate) setting: Arc<Setting>,
}

/// What every program of a book shares.
#[derive(Debug)]
pub(crate) struct Setting {
    pub(crate) source: Arc<Source>,
    pub(crate) symbols: Arc<Symbols>,
    pub(crate) measures: Vec<About<String>>,
}

/// What a register holds, for messages and for the card.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Holding {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    YesNo,
    Hand,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) next: At,
    pub(crate) span: Span,
    /// Its place before the program was optimised.
    pub(crate) origin: At,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Pass,
    /// Notes that a passage has been reached.
    Enter(Span),
    Say(Vec<Said>),
    /// All at once, from the values before.
    Set(Vec<Set>),
    /// Adds to measures, given by their places.
    Gain(Vec<(usize, Expr)>),
    /// Goes to the other step if the condition holds.
    Branch(Expr, At),
    /// While the register is above 0, counts it down and goes to the other step.
    Repeat(Register, At),
    /// Each value is a reading of the fresh dice.
    Roll(Vec<Dice<Expr>>, Vec<Set>),
    Choose(Box<Choice>),
    Fail(Fault),
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Set {
    pub(crate) register: Register,
    pub(crate) value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Said {
    Words(Span),
    Value(Kind, Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub(crate) is_gms: bool,
    pub(crate) question: Span,
    pub(crate) among: Among,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Among {
    /// Plain play takes the option of the first test that holds. If none does, none is allowed.
    Options { options: Vec<Offered>, plain: Vec<(Expr, usize)> },
    /// The one value that is set is plain play's.
    Amounts { low: Expr, high: Expr, set: Vec<Set> },
    /// Each value that is set is a reading of the dice that are picked, or of those that are left.
    Dice { from: Expr, most: Expr, plain: Expr, set: Vec<Set> },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Offered {
    pub(crate) label: Span,
    pub(crate) allowed: Expr,
    pub(crate) to: At,
}

/// Visits an action's expressions, but for those that it sets. The same body serves to read and to change them.
macro_rules! each_expr {
    ($action:expr, $visit:ident, $($borrow:tt)+) => {
        match $action {
            Action::Say(pieces) => {
                for piece in pieces {
                    if let Said::Value(_, value) = piece {
                        $visit(value);
                    }
                }
            }
            Action::Gain(gains) => gains.into_iter().for_each(|(_, amount)| $visit(amount)),
            Action::Branch(condition, _) => $visit(condition),
            Action::Roll(pool, _) => {
                for Dice { count, die } in pool {
                    $visit(count);
                    if let Die::Numbered(sides) = die {
                        $visit(sides);
                    }
                }
            }
            Action::Choose(choice) => match $($borrow)+ choice.among {
                Among::Options { options, plain } => {
                    options.into_iter().for_each(|Offered { allowed, .. }| $visit(allowed));
                    plain.into_iter().for_each(|(test, _)| $visit(test));
                }
                Among::Amounts { low, high, .. } => [low, high].into_iter().for_each($visit),
                Among::Dice { from, most, plain, .. } => [from, most, plain].into_iter().for_each($visit),
            },
            Action::Pass | Action::Enter(_) | Action::Set(_) | Action::Repeat(..) | Action::Fail(_) | Action::End => {}
        }
    };
}

impl Action {
    pub(crate) fn set(register: Register, value: Expr) -> Action {
        Action::Set(vec![Set { register, value }])
    }

    pub(crate) fn choice(&self) -> Option<&Choice> {
        if let Action::Choose(choice) = self { Some(choice) } else { None }
    }

    /// What it sets, if it is a step that is there to set things.
    pub(crate) fn sets(&self) -> Option<&Vec<Set>> {
        match self {
            Action::Set(sets) | Action::Roll(_, sets) => Some(sets),
            Action::Choose(choice) => match &choice.among {
                Among::Amounts { set, .. } | Among::Dice { set, .. } => Some(set),
                Among::Options { .. } => None,
            },
            _ => None,
        }
    }

    pub(crate) fn sets_mut(&mut self) -> Option<&mut Vec<Set>> {
        match self {
            Action::Set(sets) | Action::Roll(_, sets) => Some(sets),
            Action::Choose(choice) => match &mut choice.among {
                Among::Amounts { set, .. } | Among::Dice { set, .. } => Some(set),
                Among::Options { .. } => None,
            },
            _ => None,
        }
    }

    /// The registers that it changes.
    pub(crate) fn written(&self) -> impl Iterator<Item = Register> {
        let counter = if let Action::Repeat(counter, _) = self { Some(*counter) } else { None };
        self.sets().into_iter().flatten().map(|set| set.register).chain(counter)
    }

    /// Its expressions, but for those that it sets.
    pub(crate) fn each_operand(&self, mut visit: impl FnMut(&Expr)) {
        each_expr!(self, visit, &);
    }

    /// All of its expressions.
    pub(crate) fn each_expr_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        self.sets_mut().into_iter().flatten().for_each(|set| visit(&mut set.value));
        each_expr!(self, visit, &mut);
    }
}

impl Step {
    /// The steps that can come next.
    pub(crate) fn onward(&self) -> impl DoubleEndedIterator<Item = At> {
        let (next, other, options) = match &self.action {
            Action::End | Action::Fail(_) => (None, None, &[][..]),
            Action::Branch(_, to) | Action::Repeat(_, to) => (Some(self.next), Some(*to), &[][..]),
            Action::Choose(choice) if let Among::Options { options, .. } = &choice.among => (None, None, &options[..]),
            _ => (Some(self.next), None, &[][..]),
        };
        other.into_iter().chain(next).chain(options.iter().map(|option| option.to))
    }

    pub(crate) fn each_onward_mut(&mut self, mut visit: impl FnMut(&mut At)) {
        match &mut self.action {
            Action::End | Action::Fail(_) => {}
            Action::Branch(_, to) | Action::Repeat(_, to) => [to, &mut self.next].into_iter().for_each(visit),
            Action::Choose(choice) => match &mut choice.among {
                Among::Options { options, .. } => options.iter_mut().for_each(|option| visit(&mut option.to)),
                _ => visit(&mut self.next),
            },
            _ => visit(&mut self.next),
        }
    }
}

impl Program {
    pub(crate) fn given(&self, values: &[i64]) -> Program {
        let mut program = self.clone();
        for (input, value) in program.steps[0].action.sets_mut().into_iter().flatten().zip(values) {
            input.value = Expr::Number(*value);
        }
        program
    }

    pub(crate) fn measures(&self) -> usize {
        self.setting.measures.len()
    }

    /// For each step, whether it or a later one leads back to it.
    pub(crate) fn loop_heads(&self) -> Vec<bool> {
        let mut is_loop_head = vec![false; self.steps.len()];
        for (at, step) in self.steps.iter().enumerate() {
            step.onward().filter(|to| *to <= at).for_each(|to| is_loop_head[to] = true);
        }
        is_loop_head
    }

    pub(crate) fn passages(&self) -> FxHashSet<Span> {
        self.steps.iter().filter_map(|step| if let Action::Enter(it) = step.action { Some(it) } else { None }).collect()
    }

    /// Adds a step that stands in for part of another.
    pub(crate) fn add(&mut self, like: At, action: Action, next: At) -> At {
        let Step { span, origin, .. } = self.steps[like];
        self.steps.push(Step { action, next, span, origin });
        self.steps.len() - 1
    }
}
