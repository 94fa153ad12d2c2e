//! What a cast is waiting for, and going on once it is given.

use smallvec::SmallVec;

use super::{Fault, Halt, Runner, Value};
use crate::{
    Dice, Die, Hand,
    expr::Expr,
    hand::Wanted,
    limits,
    program::{Action, Among, At},
};

pub(crate) type Pool = SmallVec<[Dice; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Due {
    Roll(Pool),
    /// The places of the allowed options, with plain play's first.
    Option(SmallVec<[usize; 4]>),
    Amount {
        low: i64,
        high: i64,
        plain: i64,
    },
    Dice {
        from: Hand,
        most: i64,
        plain: Hand,
    },
    Over,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Option(usize),
    Amount(i64),
    /// Those that were rolled, or those that are picked.
    Dice(Hand),
}

impl Due {
    /// Plain play's reply to a choice.
    pub fn plain(&self) -> Option<Reply> {
        match self {
            Due::Option(allowed) => Some(Reply::Option(allowed[0])),
            Due::Amount { plain, .. } => Some(Reply::Amount(*plain)),
            Due::Dice { plain, .. } => Some(Reply::Dice(plain.clone())),
            Due::Roll(_) | Due::Over => None,
        }
    }
}

impl Runner<'_> {
    #[inline]
    pub(crate) fn due(&mut self) -> Result<Due, Fault> {
        let among = match &self.program.steps[self.at].action {
            Action::Roll(pool, _) => return self.pool(pool).map(Due::Roll),
            Action::Choose(choice) => &choice.among,
            _ => return Ok(Due::Over),
        };
        Ok(match among {
            Among::Options { options, plain } => {
                let mut allowed = SmallVec::new();
                for (test, option) in plain {
                    if self.holds(test)? {
                        allowed.push(*option);
                        break;
                    }
                }
                let first = *allowed.first().ok_or(Fault::NoOption)?;
                for (at, option) in options.iter().enumerate() {
                    if at != first && self.holds(&option.allowed)? {
                        allowed.push(at);
                    }
                }
                Due::Option(allowed)
            }
            Among::Amounts { low, high, set } => {
                Due::Amount { low: self.number(low)?, high: self.number(high)?, plain: self.number(&set[0].value)? }
            }
            Among::Dice { from, most, plain, .. } => {
                Due::Dice { from: self.hand(from)?, most: self.number(most)?.max(0), plain: self.hand(plain)? }
            }
        })
    }

    fn hand(&mut self, hand: &Expr) -> Result<Hand, Fault> {
        self.number(hand).map(|number| self.hands.get(number).clone())
    }

    fn pool(&mut self, written: &[Dice<Expr>]) -> Result<Pool, Fault> {
        let mut pool = Pool::new();
        for Dice { count, die } in written {
            let count = self.number(count)?;
            if count <= 0 {
                continue;
            }
            let die = match die {
                Die::Named(name, faces) => Die::Named(name.clone(), faces.clone()),
                Die::Numbered(sides) => match self.number(sides)? {
                    sides @ 1..=limits::FACES => Die::Numbered(sides),
                    sides => return Err(Fault::Sides(sides)),
                },
            };
            pool.push(Dice { count, die });
        }
        match pool.iter().map(|dice| dice.count).sum() {
            ..=limits::DICE => Ok(pool),
            size => Err(Fault::TooManyDice(size)),
        }
    }

    /// What the roll or the pick that is due will be read for.
    pub(crate) fn wanted(&mut self) -> Result<SmallVec<[Wanted; 3]>, Fault> {
        let readings = self.program.steps[self.at].action.sets().into_iter().flatten();
        let readings =
            readings.filter_map(|set| if let Expr::Read(it, part) = &set.value { Some((*it, part)) } else { None });
        readings
            .map(|(reading, part)| Ok(Wanted { reading, part: part.worked_out(&mut |n| self.number(n))? }))
            .collect()
    }

    /// Goes on from the roll or choice that is due. The reply must be one that it allows.
    pub(crate) fn reply(&mut self, due: &Due, reply: &Reply) -> Result<(), Fault> {
        match reply {
            Reply::Option(option) => self.take_option(self.at, *option),
            Reply::Amount(amount) => self.take_values(self.at, &[*amount], Halt::NOWHERE),
            Reply::Dice(fresh) => {
                let left = if let Due::Dice { from, .. } = due { from.without(fresh) } else { Hand::default() };
                let values = self.readings(fresh, &left)?;
                self.take_values(self.at, &values, Halt::NOWHERE)
            }
        }
    }

    pub(crate) fn readings(&mut self, fresh: &Hand, left: &Hand) -> Result<SmallVec<[i64; 4]>, Fault> {
        let symbols = &self.program.setting.symbols;
        Ok(self.wanted()?.iter().map(|wanted| wanted.of(fresh, left, symbols, &mut self.hands)).collect())
    }

    #[inline]
    pub(crate) fn take_option(&mut self, at: At, option: usize) -> Result<(), Fault> {
        match self.program.steps[at].action.choice().map(|choice| &choice.among) {
            Some(Among::Options { options, .. }) => self.run(options[option].to, Halt::NOWHERE),
            _ => Err(Fault::NoOption),
        }
    }

    /// Goes on from a step, with a value for each register that it sets.
    #[inline]
    pub(crate) fn take_values(&mut self, at: At, values: &[i64], halt: Halt<'_>) -> Result<(), Fault> {
        let step = &self.program.steps[at];
        for (set, value) in step.action.sets().map_or(&[][..], |sets| sets).iter().zip(values) {
            self.registers[set.register.0] = Value::fixed(*value);
        }
        self.run(step.next, halt)
    }
}
