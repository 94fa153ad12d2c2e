//! One cast, a step at a time, just as it was written.

use spellwright_engine::Stop;

use super::{Due, Fault, Reply, Runner};
use crate::{
    Hand,
    program::{Among, Program},
};

pub struct Play<'a> {
    runner: Runner<'a>,
    due: Due,
}

impl<'a> Play<'a> {
    pub(crate) fn begin(program: &'a Program) -> Result<Play<'a>, Stop> {
        let runner = Runner { said: Some(Vec::new()), ..Runner::new(program) };
        let mut play = Play { runner, due: Due::Over };
        let begun = play.runner.begin();
        play.settle(begun)?;
        Ok(play)
    }

    pub fn due(&self) -> &Due {
        &self.due
    }

    /// The question that is being asked, as it was written.
    pub fn question(&self) -> Option<&'a str> {
        let program = self.runner.program;
        Some(program.setting.source.at(program.steps[self.runner.at].action.choice()?.question))
    }

    /// An option of that question, as it was written.
    pub fn label(&self, option: usize) -> Option<&'a str> {
        let program = self.runner.program;
        let Among::Options { options, .. } = &program.steps[self.runner.at].action.choice()?.among else { return None };
        Some(program.setting.source.at(options.get(option)?.label))
    }

    /// Whether a choice allows this reply. Any dice will do for a roll, since the GM may overrule one.
    pub fn allows(&self, reply: &Reply) -> bool {
        match (&self.due, reply) {
            (Due::Option(allowed), Reply::Option(option)) => allowed.contains(option),
            (Due::Amount { low, high, .. }, Reply::Amount(amount)) => (low..=high).contains(&amount),
            (Due::Dice { from, most, .. }, Reply::Dice(picked)) => {
                picked.size() <= *most && picked.without(from).size() == 0
            }
            (Due::Roll(_), Reply::Dice(_)) => true,
            _ => false,
        }
    }

    pub fn reply(&mut self, reply: &Reply) -> Result<(), Stop> {
        if !self.allows(reply) {
            return Err(Stop::Fault("the cast is not waiting for that".into()));
        }
        let went = self.runner.reply(&self.due, reply);
        self.settle(went)
    }

    /// Goes past each roll of no dice, which asks for nothing.
    fn settle(&mut self, mut went: Result<(), Fault>) -> Result<(), Stop> {
        let most = self.runner.work + crate::limits::STEPS_BETWEEN_ROLLS;
        loop {
            let due =
                went.and_then(|()| if self.runner.work > most { Err(Fault::Spinning) } else { self.runner.due() });
            self.due = due.map_err(|fault| self.runner.tell(fault, self.runner.program))?;
            if !matches!(&self.due, Due::Roll(pool) if pool.is_empty()) {
                return Ok(());
            }
            went = self.runner.reply(&self.due, &Reply::Dice(Hand::default()));
        }
    }

    /// Takes the lines that have been said since the last call.
    pub fn said(&mut self) -> Vec<String> {
        self.runner.said.replace(Vec::new()).unwrap_or_default()
    }

    /// Each measure, as it stands.
    pub fn measures(&self) -> Vec<i64> {
        self.runner.registers[..self.runner.program.measures()].iter().map(|value| value.now).collect()
    }
}
