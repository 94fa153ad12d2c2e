//! The value of an expression.

use spellwright_syntax::{Arithmetic, Comparison};

use super::{Fault, Runner, Value};
use crate::{
    Hand,
    expr::Expr,
    hand::{Origin, Part, Reading},
    limits,
};

impl Runner<'_> {
    #[inline(always)]
    pub(crate) fn value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        match expr {
            Expr::Number(number) => Ok(Value::fixed(*number)),
            Expr::Register(register) => Ok(self.registers[register.0]),
            _ => self.work_out(expr),
        }
    }

    fn work_out(&mut self, expr: &Expr) -> Result<Value, Fault> {
        self.work += 1;
        Ok(match expr {
            Expr::Number(_) | Expr::Register(_) => return self.value(expr),
            Expr::Arithmetic(operator, both) => {
                let left = self.value(&both[0])?;
                let right = self.value(&both[1])?;
                self.tracker.arithmetic(*operator, left, right)?
            }
            Expr::Compare(..) => Value::fixed(self.holds(expr)?.into()),
            Expr::Whichever(comparison, both) => {
                let left = self.value(&both[0])?;
                let right = self.value(&both[1])?;
                if self.tracker.compare(*comparison, left, right) { left } else { right }
            }
            Expr::Abs(inner) => {
                let value = self.value(inner)?;
                match self.tracker.compare(Comparison::Under, value, Value::fixed(0)) {
                    true => self.tracker.arithmetic(Arithmetic::Subtract, Value::fixed(0), value)?,
                    false => value,
                }
            }
            Expr::If(all) => {
                let taken = if self.holds(&all[0])? { 1 } else { 2 };
                self.value(&all[taken])?
            }
            Expr::Read(reading, part) => Value::fixed(self.read(*reading, part)?),
        })
    }

    #[inline]
    pub(crate) fn holds(&mut self, condition: &Expr) -> Result<bool, Fault> {
        let (comparison, left, right) = match condition {
            Expr::Compare(comparison, both) => (*comparison, self.value(&both[0])?, self.value(&both[1])?),
            _ => (Comparison::Unequal, self.value(condition)?, Value::fixed(0)),
        };
        Ok(self.tracker.compare(comparison, left, right))
    }

    /// A value that is needed just as it is, such as a number of dice.
    #[inline]
    pub(crate) fn number(&mut self, expr: &Expr) -> Result<i64, Fault> {
        let value = self.value(expr)?;
        Ok(self.tracker.pin(value))
    }

    fn read(&mut self, reading: Reading, part: &Part<Expr>) -> Result<i64, Fault> {
        let symbols = &self.program.setting.symbols;
        if let Part::All(Origin::Held(register)) = part {
            let hand = self.tracker.pin(self.registers[register.0]);
            self.work += self.hands.get(hand).0.len();
            return Ok(if reading == Reading::Whole { hand } else { reading.of_dice(self.hands.get(hand), symbols) });
        }
        let part = part.worked_out(&mut |number| self.number(number))?;
        part.each(&mut |part| {
            self.work += 10;
            if let Part::All(Origin::Held(register)) = part {
                self.work += 4 * self.hands.get(self.tracker.pin(self.registers[register.0])).0.len();
            }
        });
        let hand = part.hand(&|origin| match origin {
            Origin::Held(register) => self.hands.get(self.registers[register.0].now).clone(),
            _ => Hand::default(),
        });
        if hand.size() > limits::DICE {
            return Err(Fault::TooManyDice(hand.size()));
        }
        Ok(reading.of(&hand, symbols, &mut self.hands))
    }
}
