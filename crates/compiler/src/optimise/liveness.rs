//! Which registers are still needed at each step. One that only feeds unneeded ones is not.

use fixedbitset::FixedBitSet;

use crate::{
    expr::Register,
    hand::{Origin, Part},
    program::{Action, At, Program, Set},
};

/// A value that is handed down a chain of variables in a loop takes a round for each. After this many, everything
/// that is read counts as needed, which settles at once.
const MOST_ROUNDS: usize = 24;

pub(crate) struct Liveness {
    before: Vec<FixedBitSet>,
}

impl Liveness {
    pub(crate) fn of(program: &Program) -> Liveness {
        let mut after = FixedBitSet::with_capacity(program.registers.len());
        let mut needed = after.clone();
        let mut before = vec![after.clone(); program.steps.len()];
        let is_loop_head = program.loop_heads();
        let mut is_settled = false;
        let mut rounds = 0;
        while !std::mem::replace(&mut is_settled, true) {
            rounds += 1;
            for (at, step) in program.steps.iter().enumerate().rev() {
                after.clear();
                step.onward().for_each(|to| after.union_with(&before[to]));
                needed.clone_from(&after);
                needed_before(&step.action, |set| rounds > MOST_ROUNDS || after.contains(set.register.0), &mut needed);
                if needed != before[at] {
                    is_settled &= !is_loop_head[at];
                    std::mem::swap(&mut before[at], &mut needed);
                }
            }
        }
        Liveness { before }
    }

    pub(crate) fn before(&self, at: At) -> impl Iterator<Item = Register> {
        self.before[at].ones().map(Register)
    }

    pub(crate) fn is_needed_before(&self, at: At, register: Register) -> bool {
        self.before[at].contains(register.0)
    }

    /// Removes what sets a register that is not needed, and says whether anything did.
    pub(super) fn drop_dead(&self, program: &mut Program) -> bool {
        let mut has_changed = false;
        for step in &mut program.steps {
            let Some(sets) = step.action.sets_mut() else { continue };
            let count = sets.len();
            let is_needed = |set: &Set| self.is_needed_before(step.next, set.register);
            // While the picked dice are needed, folding may yet find a use for those that were left.
            let is_picking =
                sets.iter().any(|set| is_needed(set) && set.value.hand() == Some(&Part::All(Origin::Fresh)));
            let is_spared = |set: &Set| is_picking && set.value.hand() == Some(&Part::All(Origin::Left));
            sets.retain(|set| is_needed(set) || is_spared(set));
            has_changed |= sets.len() < count;
            if sets.is_empty() {
                step.action = Action::Pass;
            }
        }
        has_changed
    }
}

fn needed_before(action: &Action, is_needed: impl Fn(&Set) -> bool, needed: &mut FixedBitSet) {
    action.written().for_each(|register| needed.remove(register.0));
    let mut need = |register: Register| needed.insert(register.0);
    let mut matters = action.sets().is_none();
    for set in action.sets().into_iter().flatten().filter(|set| is_needed(set)) {
        set.value.each_register(&mut need);
        matters = true;
    }
    if let Action::Repeat(counter, _) = action {
        need(*counter);
    }
    if matters {
        action.each_operand(|operand| operand.each_register(&mut need));
    }
}
