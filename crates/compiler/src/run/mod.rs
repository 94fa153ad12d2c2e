//! Runs a program from one roll or choice to the next. Play, simulation and the odds all run it here.

mod evaluate;
mod fault;
mod forms;
mod play;
mod stops;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spellwright_syntax::{Arithmetic, Comparison, Span};

pub(crate) use self::{
    fault::Fault,
    forms::{Form, Forms, Tracker, Value},
};
pub use self::{
    play::Play,
    stops::{Due, Reply},
};
use crate::{
    hand::Hands,
    limits,
    program::{Action, At, Kind, Program, Said},
};

const MOST_SAID: usize = 500;
/// In bytes.
const LONGEST_SAID: usize = 4_000;

pub(crate) struct Runner<'a> {
    pub(crate) program: &'a Program,
    pub(crate) at: At,
    pub(crate) registers: Vec<Value>,
    /// What each measure has gained.
    pub(crate) gains: Vec<Value>,
    pub(crate) hands: Hands,
    pub(crate) tracker: Tracker,
    /// Steps taken since anyone last counted them.
    pub(crate) work: usize,
    /// What has been said, if anyone is listening.
    pub(crate) said: Option<Vec<String>>,
    pub(crate) entered: FxHashSet<Span>,
}

/// Where else a run should stop, before it takes a branch.
#[derive(Clone, Copy)]
pub(crate) enum Halt<'a> {
    At(&'a [At]),
    /// At the first branch that depends on the state that it began from.
    InDoubt,
}

impl Halt<'_> {
    pub(crate) const NOWHERE: Halt<'static> = Halt::At(&[]);
}

impl<'a> Runner<'a> {
    pub(crate) fn new(program: &'a Program) -> Runner<'a> {
        Runner {
            program,
            at: 0,
            registers: vec![Value::fixed(0); program.registers.len()],
            gains: vec![Value::fixed(0); program.measures()],
            hands: Hands::default(),
            tracker: Tracker::default(),
            work: 0,
            said: None,
            entered: FxHashSet::default(),
        }
    }

    /// Runs a new cast up to its first roll or choice.
    pub(crate) fn begin(&mut self) -> Result<(), Fault> {
        self.registers.fill(Value::fixed(0));
        self.gains.fill(Value::fixed(0));
        self.tracker.follow_nothing();
        self.run(0, Halt::NOWHERE)
    }

    /// Runs from a step up to a roll, a choice or the end.
    #[inline]
    pub(crate) fn run(&mut self, from: At, halt: Halt<'_>) -> Result<(), Fault> {
        let steps = &self.program.steps;
        let most = self.work + limits::STEPS_BETWEEN_ROLLS;
        self.at = from;
        loop {
            let step = &steps[self.at];
            let mut next = step.next;
            self.work += 1;
            match &step.action {
                Action::Roll(..) | Action::Choose(_) | Action::End => return Ok(()),
                Action::Fail(fault) => return Err(fault.clone()),
                Action::Set(sets) => match &sets[..] {
                    [set] => self.registers[set.register.0] = self.value(&set.value)?,
                    _ => {
                        let values: Result<SmallVec<[Value; 4]>, _> =
                            sets.iter().map(|set| self.value(&set.value)).collect();
                        sets.iter().zip(values?).for_each(|(set, value)| self.registers[set.register.0] = value);
                    }
                },
                Action::Gain(gains) => {
                    for (measure, amount) in gains {
                        let amount = self.value(amount)?;
                        self.gains[*measure] =
                            self.tracker.arithmetic(Arithmetic::Add, self.gains[*measure], amount)?;
                    }
                }
                Action::Branch(condition, to) => {
                    if matches!(halt, Halt::At(halts) if halts.contains(&self.at)) {
                        return Ok(());
                    }
                    let doubts = self.tracker.doubts;
                    next = if self.holds(condition)? { *to } else { next };
                    if matches!(halt, Halt::InDoubt) && self.tracker.doubts != doubts {
                        return Ok(());
                    }
                }
                Action::Repeat(counter, body) => {
                    let left = &mut self.registers[counter.0];
                    if self.tracker.compare(Comparison::Over, *left, Value::fixed(0)) {
                        left.now -= 1;
                        next = *body;
                    }
                }
                Action::Say(pieces) if self.said.is_some() => self.say(pieces)?,
                Action::Enter(passage) if self.said.is_some() => drop(self.entered.insert(*passage)),
                Action::Pass | Action::Say(_) | Action::Enter(_) => {}
            }
            let goes_back = next <= self.at;
            self.at = next;
            if goes_back && self.work > most {
                return Err(Fault::Spinning);
            }
        }
    }

    #[cold]
    fn say(&mut self, pieces: &[Said]) -> Result<(), Fault> {
        let mut line = String::new();
        for piece in pieces {
            line += &match piece {
                Said::Words(words) => self.program.setting.source.at(*words).to_owned(),
                Said::Value(kind, value) => self.value(value).map(|value| self.show(*kind, value.now))?,
            };
            if line.len() > LONGEST_SAID {
                line.truncate(line.floor_char_boundary(LONGEST_SAID));
                break;
            }
        }
        self.work += line.len();
        // A loop may talk for ever, and only the end of it is of use.
        let said = self.said.get_or_insert_default();
        said.drain(..if said.len() == 2 * MOST_SAID { MOST_SAID } else { 0 });
        said.push(line);
        Ok(())
    }

    pub(crate) fn show(&self, kind: Kind, value: i64) -> String {
        match kind {
            Kind::Number => value.to_string(),
            Kind::YesNo => crate::Constant::YesNo(value != 0).to_string(),
            Kind::Hand => self.program.setting.symbols.show_all(self.hands.get(value)),
        }
    }
}
