//! A choice that is not searched is just what plain play does, written as ordinary steps.

use super::Purpose;
use crate::{
    program::{Action, Among, Program},
    run::Fault,
};

pub(super) fn settle(program: &mut Program, purpose: Purpose) {
    for at in 0..program.steps.len() {
        let Some(choice) = program.steps[at].action.choice() else { continue };
        if purpose == Purpose::Reach || purpose == Purpose::BestPlay && !choice.is_gms {
            continue;
        }
        program.steps[at].action = match choice.among.clone() {
            Among::Amounts { set, .. } => Action::Set(set),
            Among::Dice { plain, set, .. } => Action::set(set[0].register, plain),
            Among::Options { options, plain } => {
                let mut next = program.add(at, Action::Fail(Fault::NoOption), at);
                for (test, option) in plain.into_iter().rev() {
                    next = program.add(at, Action::Branch(test, options[option].to), next);
                }
                program.steps[at].next = next;
                Action::Pass
            }
        };
    }
}
