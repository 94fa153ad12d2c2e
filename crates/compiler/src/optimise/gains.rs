//! A measure leaves the state as soon as nothing more will read it or set it. From there on it is only added to.

use spellwright_syntax::Arithmetic;

use crate::{
    expr::{Expr, Register},
    program::{Action, Program},
};

/// A bit for each measure.
type Measures = u64;

pub(super) fn gain_early(program: &mut Program) {
    let measures = program.measures();
    // So far the one gain is the last step, which takes every measure as it then stands.
    for step in program.steps.iter_mut().filter(|step| matches!(step.action, Action::Gain(_))) {
        step.action = Action::Pass;
    }
    let held = held(program);
    for (at, here) in held.iter().enumerate() {
        if let Some((measure, amount)) = added(&program.steps[at].action, measures)
            && here & 1 << measure == 0
        {
            program.steps[at].action = Action::Gain(vec![(measure, amount)]);
        }
        let mut step = program.steps[at].clone();
        step.each_onward_mut(|to| {
            let released = (0..measures).filter(|measure| here & !held[*to] & 1 << measure != 0);
            let gains: Vec<_> = released.map(|measure| (measure, Expr::Register(Register(measure)))).collect();
            if !gains.is_empty() {
                *to = program.add(at, Action::Gain(gains), *to);
            }
        });
        program.steps[at] = step;
    }
}

/// For each step, the measures that it or a later one reads or sets.
fn held(program: &Program) -> Vec<Measures> {
    let mut held: Vec<Measures> = program.steps.iter().map(|step| touched(&step.action, program.measures())).collect();
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (at, step) in program.steps.iter().enumerate().rev() {
            let here = step.onward().fold(held[at], |here, to| here | held[to]);
            is_settled &= std::mem::replace(&mut held[at], here) == here;
        }
    }
    held
}

fn touched(action: &Action, measures: usize) -> Measures {
    let mut touched = 0;
    let mut touch = |register: Register| touched |= if register.0 < measures { 1 << register.0 } else { 0 };
    if let Some((_, amount)) = added(action, measures) {
        amount.each_register(&mut touch);
        return touched;
    }
    action.written().for_each(&mut touch);
    action.each_operand(|operand| operand.each_register(&mut touch));
    action.sets().into_iter().flatten().for_each(|set| set.value.each_register(&mut touch));
    touched
}

/// The measure that a step only adds to, and how much.
fn added(action: &Action, measures: usize) -> Option<(usize, Expr)> {
    let Action::Set(sets) = action else { return None };
    let [set] = &sets[..] else { return None };
    (set.register.0 < measures).then_some(())?;
    Some((set.register.0, less(&set.value, set.register)?))
}

/// A sum without one of its terms.
fn less(sum: &Expr, term: Register) -> Option<Expr> {
    match sum {
        Expr::Register(register) if *register == term => Some(Expr::Number(0)),
        Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), both) => match less(&both[0], term) {
            Some(left) => Some(Expr::arithmetic(*operator, left, both[1].clone())),
            None if *operator == Arithmetic::Add => {
                Some(Expr::arithmetic(*operator, both[0].clone(), less(&both[1], term)?))
            }
            None => None,
        },
        _ => None,
    }
}
