//! What can go wrong while a cast runs, told with its line and the values that led there.

use spellwright_engine::Stop;
use spellwright_syntax::{Mistake, Trouble};

use super::Runner;
use crate::{
    expr::Register,
    limits,
    optimise::{Liveness, constants_at},
    program::Program,
};

const MOST_VALUES_TOLD: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fault {
    Sum(Trouble),
    TooManyDice(i64),
    Sides(i64),
    NoOption,
    NoAmount,
    TooManyAmounts,
    TooManyTurns,
    /// A roll or a pick whose results would take too long to list.
    TooManyResults,
    Spinning,
    Growing,
    /// By the budget, or by the user.
    Stopped(Box<Stop>),
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Fault {
        Fault::Stopped(stop.into())
    }
}

impl Fault {
    fn cause_and_fix(&self) -> (String, &'static str) {
        match self {
            Fault::Sum(trouble @ Trouble::DividedByZero) => {
                (trouble.to_string(), "test for that first, or divide by something like `max(n, 1)`")
            }
            Fault::Sum(trouble @ Trouble::TooLarge) => {
                (trouble.to_string(), "hold it down, with something like `min(n, 1000)`")
            }
            Fault::TooManyDice(dice) => (
                format!("this comes to {dice} dice, past the limit of {}", limits::DICE),
                "roll fewer, or cap them with `min`",
            ),
            Fault::Sides(sides) => {
                (format!("this die would have {sides} sides"), "a die has from 1 side to the limit of 10,000")
            }
            Fault::NoOption => {
                ("no option of this choice is allowed".into(), "give it one with no `if`, or test before asking")
            }
            Fault::NoAmount => (
                "there is no amount to choose, since the range ends below where it begins".into(),
                "test for that before asking",
            ),
            Fault::TooManyAmounts => {
                (format!("this choice is past the limit of {} amounts", limits::AMOUNTS), "offer a shorter range")
            }
            Fault::TooManyTurns => (
                format!("this is past the limit of {} turns for one `repeat`", limits::TURNS),
                "repeat it fewer times; to go on until a `break`, write `while yes:`",
            ),
            Fault::Stopped(stop) if let Stop::Endless(_) = **stop => {
                (stop.to_string(), "give the loop a limit, or a fair chance of ending at every turn")
            }
            Fault::Stopped(stop) => (
                stop.to_string(),
                "use smaller numbers, ask for the means alone (--means), or simulate (--simulate) with no goal",
            ),
            Fault::TooManyResults => (
                "these dice have too many results to work out exactly".into(),
                "use fewer dice or read less from them, or simulate (--simulate) with no goal",
            ),
            Fault::Spinning => (
                "this loop goes round and round, with no roll or choice that could end it".into(),
                "change what its condition tests, or leave it with `break` or `stop`",
            ),
            Fault::Growing => (
                "this cast keeps growing, and no end to it is in sight".into(),
                "give the loop a limit, or a fair chance of ending at every turn",
            ),
        }
    }

    /// Whether it comes of growth, and so may be left unfollowed where it is unlikely enough.
    pub(crate) fn is_overflow(&self) -> bool {
        matches!(
            self,
            Fault::Sum(Trouble::TooLarge)
                | Fault::TooManyDice(_)
                | Fault::Sides(1..)
                | Fault::TooManyAmounts
                | Fault::TooManyTurns
        )
    }
}

impl Runner<'_> {
    /// `written` is the program before it was optimised, which still has the constants.
    pub(crate) fn tell(&self, fault: Fault, written: &Program) -> Stop {
        if let Fault::Stopped(stop) = &fault
            && !matches!(**stop, Stop::Memory(_) | Stop::Work(_) | Stop::Endless(_))
        {
            return (**stop).clone();
        }
        let step = &self.program.steps[self.at];
        let held: Vec<_> =
            Liveness::of(self.program).before(self.at).map(|it| (it, self.registers[it.0].now)).collect();
        let inputs = written.steps[0].action.sets().into_iter().flatten();
        let inputs = inputs.filter_map(|set| Some((set.register, set.value.constant(&|_| None)?)));
        let (cause, fix) = fault.cause_and_fix();
        let mut mistake = Mistake::new(step.span, cause);
        let constants = constants_at(written, step.origin).into_iter().filter(|(it, _)| it.0 >= written.measures());
        mistake
            .hints
            .extend(self.listed(held.into_iter().chain(constants)).map(|values| format!("at that point, {values}")));
        mistake.hints.extend(self.listed(inputs).map(|values| format!("the cast began with {values}")));
        let told = written.setting.source.tell(&[mistake.hint(fix)]).into();
        if fault.is_overflow() { Stop::Overflow(told) } else { Stop::Fault(told) }
    }

    fn listed(&self, values: impl Iterator<Item = (Register, i64)>) -> Option<String> {
        let named = values.filter_map(|(register, value)| {
            let holding = &self.program.registers[register.0];
            Some(format!("{} = {}", holding.name.as_ref()?, self.show(holding.kind, value)))
        });
        let named: indexmap::IndexSet<String> = named.take(MOST_VALUES_TOLD).collect();
        (!named.is_empty()).then(|| Vec::from_iter(named).join("; "))
    }
}
