//! Writing steps and jumps, and following what each variable is sure to hold along them.

use super::{Checker, Typed};
use crate::{
    expr::{Expr, Register},
    hand::{Origin, Part, Reading},
    program::{Action, At, Holding, Kind, Set, Step},
    run::Fault,
};

/// A variable may hold a hand at one line and a number at another, so it has a register for each.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    place: usize,
    pub(super) number: Register,
    hand: Register,
}

/// What a variable holds, on every way to a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Surely(Kind),
    /// Nothing, on at least one way.
    Unset,
    /// A number on one way, and yes or no on another.
    Mixed,
    Unknown,
}

/// For each variable. Those past the end are unset.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Flow(Vec<Holds>);

#[derive(Clone, Copy)]
pub(super) struct Label(usize);

/// A step that others jump to, with what all of them have in common.
pub(super) struct Landing {
    at: At,
    flow: Option<Flow>,
}

impl Label {
    /// The first label of every program.
    pub(super) const END: Label = Label(0);
}

impl Holds {
    fn or(self, other: Holds) -> Holds {
        match (self, other) {
            _ if self == other => self,
            (Holds::Unset, _) | (_, Holds::Unset) => Holds::Unset,
            (Holds::Unknown, _) | (_, Holds::Unknown) => Holds::Unknown,
            (Holds::Surely(one), Holds::Surely(other)) if one != Kind::YesNo && other != Kind::YesNo => {
                Holds::Surely(Kind::Number)
            }
            _ => Holds::Mixed,
        }
    }
}

impl Checker<'_> {
    fn push(&mut self, action: Action) -> At {
        let at = self.code.steps.len();
        self.code.steps.push(Step { action, next: at, span: self.code.span, origin: at });
        self.spent.steps += 1;
        at
    }

    pub(super) fn emit(&mut self, action: Action) {
        let goes_on = !matches!(action, Action::End | Action::Fail(_));
        let at = self.push(action);
        if let Some(tail) = self.code.tail.replace(at) {
            self.code.steps[tail].next = at;
        }
        if !goes_on {
            self.leave();
        }
    }

    /// Fails the cast unless a condition holds.
    pub(super) fn insist(&mut self, condition: Expr, fault: Fault) {
        let holds = self.label();
        let to = self.aim(holds);
        self.emit(Action::Branch(condition, to));
        self.emit(Action::Fail(fault));
        self.resume(holds);
    }

    /// Nothing leads on from here.
    pub(super) fn leave(&mut self) {
        self.code.tail = None;
        self.code.flow = None;
    }

    pub(super) fn label(&mut self) -> Label {
        let at = self.push(Action::Pass);
        self.code.landings.push(Landing { at, flow: None });
        Label(self.code.landings.len() - 1)
    }

    /// Notes that the present line can lead to a label, and gives its step.
    pub(super) fn aim(&mut self, label: Label) -> At {
        let landing = &mut self.code.landings[label.0];
        match (&mut landing.flow, &self.code.flow) {
            (Some(Flow(there)), Some(Flow(here))) => {
                there.truncate(here.len());
                there.iter_mut().zip(here).for_each(|(there, here)| *there = there.or(*here));
            }
            (there @ None, here) => there.clone_from(here),
            (Some(_), None) => {}
        }
        landing.at
    }

    pub(super) fn go_to(&mut self, label: Label) {
        let at = self.aim(label);
        if let Some(tail) = self.code.tail {
            self.code.steps[tail].next = at;
        }
        self.leave();
    }

    /// Goes on writing from a label, once all that leads there from above has been written.
    pub(super) fn resume(&mut self, label: Label) {
        let landing = &self.code.landings[label.0];
        self.code.tail = Some(landing.at);
        self.code.flow.clone_from(&landing.flow);
    }

    /// Runs on into a label, and goes on from there.
    pub(super) fn arrive(&mut self, label: Label) {
        self.go_to(label);
        self.resume(label);
    }

    pub(super) fn flow_at(&self, label: Label) -> Option<Flow> {
        self.code.landings[label.0].flow.clone()
    }

    pub(super) fn register(&mut self, name: Option<&str>, kind: Kind) -> Register {
        self.code.registers.push(Holding { name: name.map(Into::into), kind });
        Register(self.code.registers.len() - 1)
    }

    pub(super) fn variable(&mut self, name: Option<&str>) -> Variable {
        self.code.variables += 1;
        Variable {
            place: self.code.variables - 1,
            number: self.register(name, Kind::Number),
            hand: self.register(name, Kind::Hand),
        }
    }

    pub(super) fn holds(&self, variable: Variable) -> Holds {
        let Some(Flow(flow)) = &self.code.flow else { return Holds::Unknown };
        flow.get(variable.place).copied().unwrap_or(Holds::Unset)
    }

    pub(super) fn note(&mut self, variable: Variable, holds: Holds) {
        if let Some(Flow(flow)) = &mut self.code.flow {
            flow.resize(flow.len().max(variable.place + 1), Holds::Unset);
            flow[variable.place] = holds;
        }
        if let Holds::Surely(kind @ (Kind::Number | Kind::YesNo)) = holds {
            self.code.registers[variable.number.0].kind = kind;
        }
    }

    /// Unknown unless it surely holds one kind of thing.
    pub(super) fn held(&self, variable: Variable) -> Typed {
        match self.holds(variable) {
            Holds::Surely(Kind::Number) => Typed::Number(Expr::Register(variable.number)),
            Holds::Surely(Kind::YesNo) => Typed::YesNo(Expr::Register(variable.number)),
            Holds::Surely(Kind::Hand) => Typed::Hand(Part::held(variable.hand)),
            _ => Typed::Unknown,
        }
    }

    pub(super) fn assign(&mut self, variable: Variable, value: Typed) {
        let Some((kind, value)) = value.into_parts() else { return self.note(variable, Holds::Unknown) };
        self.note(variable, Holds::Surely(kind));
        let Some(dice) = value.hand() else { return self.emit(Action::set(variable.number, value)) };
        self.note_hand(variable.hand, dice);
        // The odds follow the dice as they were rolled, so those need the name too.
        if let Part::All(Origin::Held(rolled)) = dice
            && self.code.registers[rolled.0].name.is_none()
        {
            self.code.registers[rolled.0].name = self.code.registers[variable.hand.0].name.clone();
        }
        let sum = Set { register: variable.number, value: Expr::read(Reading::Sum, dice.clone()) };
        self.emit(Action::Set(vec![sum, Set { register: variable.hand, value }]));
    }

    /// Keeps a value as it is now, whatever is set later.
    pub(super) fn kept(&mut self, value: Typed) -> Typed {
        let kept = self.variable(None);
        self.assign(kept, value);
        self.held(kept)
    }
}
