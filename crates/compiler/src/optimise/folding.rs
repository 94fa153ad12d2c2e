//! Writes in what is known at each step: constants, and which dice a hand's name stands for.

use std::rc::Rc;

use spellwright_syntax::Arithmetic;

use super::{
    Liveness,
    readings::{LARGEST_COPY, sole_hand},
};
use crate::{
    expr::{Expr, Register},
    hand::{Origin, Part},
    program::{Action, Among, At, Program, Step},
};

/// At one step. Without a limit, the cost would be that of the steps times the variables.
const MOST_KNOWN: usize = 128;
/// Each loop can need a round of its own. After carrying this many facts, a survey gives up and knows nothing.
const MOST_WORK: usize = 3_000_000;

#[derive(Clone, PartialEq)]
enum Known {
    Number(i64),
    /// It is this part of another hand.
    Part(Rc<Expr>),
    /// It was picked from these dice, and the other register holds the rest of them.
    Picked(Rc<Expr>, Register),
}

/// In the order of the registers.
#[derive(Clone, Default)]
struct Knowledge(Vec<(Register, Known)>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Folding {
    /// Leaves the measures alone, so that `power += 3` can still be seen for what it is.
    First { measures: usize },
    /// Leaves the hands alone, since each is by now worked out as early as it can be.
    Last,
}

/// Says whether anything changed.
pub(super) fn fold(program: &mut Program, liveness: &Liveness, folding: Folding) -> bool {
    let mut has_changed = false;
    for (knowledge, step) in survey(program, liveness, folding).into_iter().zip(&mut program.steps) {
        let Some(knowledge) = knowledge else { continue };
        step.action.each_expr_mut(|expr| has_changed |= knowledge.fold(expr));
        if let Action::Branch(Expr::Number(holds), to) = step.action {
            step.next = if holds != 0 { to } else { step.next };
            step.action = Action::Pass;
        }
        if let Action::Gain(gains) = &mut step.action {
            gains.retain(|(_, amount)| *amount != Expr::Number(0));
            if gains.is_empty() {
                step.action = Action::Pass;
            }
        }
    }
    has_changed
}

/// The registers that are needed at a step, and always hold the same number there.
pub(crate) fn constants_at(program: &Program, at: At) -> Vec<(Register, i64)> {
    let knowledge = survey(program, &Liveness::of(program), Folding::Last).swap_remove(at).unwrap_or_default();
    knowledge.0.iter().filter_map(|(register, _)| Some((*register, knowledge.number(*register)?))).collect()
}

/// What is known before each step, or nothing for one that is never reached.
fn survey(program: &Program, liveness: &Liveness, folding: Folding) -> Vec<Option<Knowledge>> {
    let mut known: Vec<Option<Knowledge>> = vec![None; program.steps.len()];
    let is_loop_head = program.loop_heads();
    known[0] = Some(Knowledge::default());
    let mut is_settled = false;
    let mut work = 0;
    while !std::mem::replace(&mut is_settled, true) {
        if work > MOST_WORK {
            return vec![Some(Knowledge::default()); program.steps.len()];
        }
        // What was worked out from a guess at a loop's head must not outlive the guess.
        (1..known.len()).filter(|at| !is_loop_head[*at]).for_each(|at| known[at] = None);
        for (at, step) in program.steps.iter().enumerate() {
            let Some(before) = &known[at] else { continue };
            work += 8 + before.0.len();
            let taken = before.branch_taken(step);
            let after = before.after(&step.action, folding);
            for to in step.onward().filter(|to| taken.is_none_or(|taken| taken == *to)) {
                let count = known[to].as_ref().map(|there| there.0.len());
                let needed = || {
                    Knowledge(after.0.iter().filter(|(it, _)| liveness.is_needed_before(to, *it)).cloned().collect())
                };
                let Knowledge(there) = known[to].get_or_insert_with(needed);
                there.retain(|(register, known)| count.is_none() || after.of(*register) == Some(known));
                is_settled &= to > at || count == Some(there.len());
            }
        }
    }
    known
}

impl Knowledge {
    fn of(&self, register: Register) -> Option<&Known> {
        self.0.binary_search_by_key(&register, |(register, _)| *register).ok().map(|at| &self.0[at].1)
    }

    fn number(&self, register: Register) -> Option<i64> {
        if let Some(Known::Number(number)) = self.of(register) { Some(*number) } else { None }
    }

    fn constant(&self, expr: &Expr) -> Option<i64> {
        expr.constant(&|register| self.number(register))
    }

    fn branch_taken(&self, step: &Step) -> Option<At> {
        let Action::Branch(condition, to) = &step.action else { return None };
        Some(if self.constant(condition)? != 0 { *to } else { step.next })
    }

    fn after(&self, action: &Action, folding: Folding) -> Knowledge {
        let is_written = |register| action.written().any(|written| written == register);
        let is_left_alone =
            |register: Register| matches!(folding, Folding::First { measures } if register.0 < measures);
        let mut after = self.0.clone();
        after.retain(|(register, _)| !is_written(*register));
        match action {
            Action::Set(sets) => {
                after.extend(sets.iter().filter(|set| !is_left_alone(set.register)).filter_map(|set| {
                    let part = || {
                        self.resolved(&set.value).filter(|part| folding != Folding::Last && sole_hand(part).is_some())
                    };
                    let known = self.constant(&set.value).map(Known::Number).or_else(|| Some(Known::Part(part()?)));
                    Some((set.register, known?))
                }))
            }
            Action::Choose(choice) if let Among::Dice { from, set, .. } = &choice.among => {
                let holder = |origin| set.iter().find(|set| set.value.hand() == Some(&Part::All(origin)));
                if let (Some(picked), Some(left)) = (holder(Origin::Fresh), holder(Origin::Left)) {
                    after.extend(self.resolved(from).map(|from| (picked.register, Known::Picked(from, left.register))));
                }
            }
            _ => {}
        }
        after.retain(
            |(_, known)| !matches!(known, Known::Part(hand) | Known::Picked(hand, _) if hand.mentions(is_written)),
        );
        after.sort_by_key(|(register, _)| *register);
        after.truncate(MOST_KNOWN);
        Knowledge(after)
    }

    /// A hand, in terms of the dice that were rolled or picked.
    fn resolved(&self, hand: &Expr) -> Option<Rc<Expr>> {
        let mut part = hand.hand().filter(|_| hand.size() <= LARGEST_COPY)?.clone();
        self.resolve(&mut part);
        Some(Expr::whole(part)).filter(|resolved| resolved.size() <= LARGEST_COPY).map(Rc::new)
    }

    fn resolve(&self, part: &mut Part<Expr>) -> bool {
        let mut has_changed = false;
        part.each_mut(&mut |part| {
            let known =
                |part: &Part<Expr>| if let Part::All(Origin::Held(held)) = part { self.of(*held) } else { None };
            let meant = match (known(part), &*part) {
                (Some(Known::Part(meant)), _) => meant.hand().cloned(),
                (_, Part::Without(both)) => match known(&both[1]) {
                    Some(Known::Picked(from, left)) if from.hand() == Some(&both[0]) => Some(Part::held(*left)),
                    _ => None,
                },
                _ => None,
            };
            has_changed |= meant.is_some();
            meant.into_iter().for_each(|meant| *part = meant);
        });
        has_changed
    }

    fn fold(&self, expr: &mut Expr) -> bool {
        if let Expr::Number(_) = expr {
            return false;
        }
        if let Some(number) = self.constant(expr) {
            *expr = Expr::Number(number);
            return true;
        }
        let mut has_changed = if let Expr::Read(_, part) = expr { self.resolve(part) } else { false };
        expr.each_inside_mut(&mut |inner| has_changed |= self.fold(inner));
        let Some(simpler) = simpler(expr) else { return has_changed };
        *expr = simpler;
        true
    }
}

fn simpler(expr: &mut Expr) -> Option<Expr> {
    use Arithmetic::{Add, Divide, Multiply, Subtract};
    match expr {
        Expr::If(all) => match &mut **all {
            [Expr::Number(0), _, taken] | [Expr::Number(_), taken, _] => Some(taken.take()),
            [_, then, otherwise] if then == otherwise => Some(then.take()),
            _ => None,
        },
        Expr::Arithmetic(operator, both) => match (operator, &mut **both) {
            (Add | Subtract, [kept, Expr::Number(0)]) | (Add, [Expr::Number(0), kept]) => Some(kept.take()),
            (Multiply | Divide, [kept, Expr::Number(1)]) | (Multiply, [Expr::Number(1), kept]) => Some(kept.take()),
            (Multiply, [Expr::Number(0), _] | [_, Expr::Number(0)]) => Some(Expr::Number(0)),
            _ => None,
        },
        _ => None,
    }
}
