//! Cuts a program down to what can reach a measure, so that as many states as possible are the same state.

mod choices;
mod folding;
mod gains;
mod liveness;
mod readings;
mod tidy;

use self::folding::Folding;
pub(crate) use self::{folding::constants_at, liveness::Liveness, tidy::tidy};
use crate::program::{Action, Program};

/// Each round can uncover work for the next. A few are enough for any real cast, and more would only cost time.
const MOST_ROUNDS: usize = 8;

/// What a program is being optimised for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    PlainPlay,
    BestPlay,
    /// Finding the passages that anyone's choices can lead to.
    Reach,
}

pub(crate) fn optimise(program: &Program, purpose: Purpose) -> Program {
    let mut program = program.clone();
    for step in &mut program.steps {
        if matches!((&step.action, purpose), (Action::Say(_), _) | (Action::Gain(_), Purpose::Reach))
            || matches!(step.action, Action::Enter(_)) && purpose != Purpose::Reach
        {
            step.action = Action::Pass;
        }
    }
    choices::settle(&mut program, purpose);
    let measures = program.measures();
    simplify(&mut program, Folding::First { measures });
    gains::gain_early(&mut program);
    tidy(&mut program);
    readings::read_at_once(&mut program);
    simplify(&mut program, Folding::Last);
    program
}

fn simplify(program: &mut Program, folding: Folding) {
    tidy(program);
    let mut liveness = Liveness::of(program);
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = liveness.drop_dead(program);
        has_changed |= folding::fold(program, &liveness, folding);
        has_changed |= tidy(program);
        if !has_changed {
            return;
        }
        liveness = Liveness::of(program);
    }
    liveness.drop_dead(program);
}
