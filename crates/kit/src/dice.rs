//! The numbered dice that roll tables and durations call for: `2d6+1`, `d10000`, `d6*10+d6`.

use std::fmt;

use spellwright_engine::{Pool, Rolled};
use spellwright_syntax::{Arithmetic, Expr, LARGEST, Name, Shape, formula};

use crate::{Refusal, Result, limits, refuse, words};

const LARGEST_TOTAL: i64 = 10_000_000;
/// The ways in which multiplied dice can fall.
const MOST_SCATTERED: i64 = 10_000;

/// Dice, each of which may be multiplied, and a bonus.
#[derive(Clone, Debug)]
pub struct Dice {
    pub(crate) terms: Vec<Term>,
    pub(crate) bonus: i64,
    written: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Term {
    pub(crate) count: i64,
    pub(crate) sides: i64,
    /// Negative for dice that are taken away.
    pub(crate) times: i64,
}

impl PartialEq for Dice {
    fn eq(&self, other: &Dice) -> bool {
        self.terms == other.terms && self.bonus == other.bonus
    }
}

impl Dice {
    pub fn parse(text: &str) -> Result<Dice> {
        let unreadable = || {
            Refusal::new(format!("cannot read `{}` as dice; write them like d100, 2d6+1 or d66", words::excerpt(text)))
        };
        Dice::read(text)?.ok_or_else(unreadable)?.within_limits()
    }

    /// `None` if the text is not dice. It may be any size.
    pub(crate) fn read(text: &str) -> Result<Option<Dice>> {
        let plain = text.to_lowercase().replace(['−', '–'], "-").replace(['×', 'x'], "*").replace("d%", "d100");
        let parts: Vec<&str> = plain.split_whitespace().collect();
        let is_digit = |letter: char| letter.is_ascii_digit();
        if parts.windows(2).any(|pair| pair[0].ends_with(is_digit) && pair[1].starts_with(is_digit))
            || plain.contains('#')
        {
            return Ok(None);
        }
        let written = parts.concat();
        let expr = match formula(&written, &[]) {
            Err(_)
                if written.split(|letter| !is_digit(letter)).any(|digits| digits.len() > LARGEST.ilog10() as usize) =>
            {
                refuse!("a number in these dice is past the limit of {}", words::thousands(LARGEST as u64));
            }
            read => read.ok(),
        };
        Ok(expr.as_ref().and_then(Dice::of).filter(|dice| dice.size() > 0).map(|dice| Dice { written, ..dice }))
    }

    fn of(expr: &Expr) -> Option<Dice> {
        let dice = |count, die: &Name| {
            Some(Dice { terms: vec![Term { count, sides: die.sides()?, times: 1 }], ..Dice::number(0) })
        };
        match &expr.shape {
            Shape::Number(number) => Some(Dice::number(*number)),
            Shape::Name(die) => dice(1, die),
            Shape::Counted(count, die) => dice(Dice::of(count)?.bonus, die),
            Shape::Negative(inner) => Some(Dice::of(inner)?.times(-1)),
            Shape::Arithmetic(operator, left, right) => match (operator, Dice::of(left)?, Dice::of(right)?) {
                (Arithmetic::Add, left, right) => Some(left.plus(right)),
                (Arithmetic::Subtract, left, right) => Some(left.plus(right.times(-1))),
                (Arithmetic::Multiply, dice, number) | (Arithmetic::Multiply, number, dice)
                    if number.terms.is_empty() =>
                {
                    Some(dice.times(number.bonus))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// One die for each digit of the result, as `d66` is a d6 for the tens and a d6 for the units.
    pub(crate) fn digit_by_digit(sides: &[u32]) -> Dice {
        let places = (0..sides.len() as u32).rev().map(|place| 10_i64.pow(place));
        let terms = sides.iter().zip(places).map(|(sides, times)| Term { count: 1, sides: (*sides).into(), times });
        let digits: String = sides.iter().map(u32::to_string).collect();
        Dice { terms: terms.collect(), bonus: 0, written: format!("d{digits}") }
    }

    fn within_limits(self) -> Result<Dice> {
        if self.size() > limits::DICE.into() {
            refuse!("that pool is past the limit of {} dice; roll fewer", limits::DICE);
        }
        if self.terms.iter().any(|term| !(1..=limits::TABLE_SIDES.into()).contains(&term.sides)) {
            refuse!("a die has from 1 side to the limit of {}", words::thousands(limits::TABLE_SIDES as u64));
        }
        let largest = |term: &Term| (term.count * term.sides).saturating_mul(term.times.saturating_abs());
        if self.terms.iter().map(largest).fold(self.bonus.saturating_abs(), i64::saturating_add) > LARGEST_TOTAL {
            refuse!("its total can pass the limit of {}", words::thousands(LARGEST_TOTAL as u64));
        }
        let multiplied = self.terms.iter().filter(|term| term.times.abs() > 1);
        if multiplied.map(|term| term.count * (term.sides - 1) + 1).fold(1, i64::saturating_mul) > MOST_SCATTERED {
            refuse!("its multiplied dice are past the limit of {} results", words::thousands(MOST_SCATTERED as u64));
        }
        Ok(self)
    }

    pub(crate) fn size(&self) -> i64 {
        self.terms.iter().map(|term| term.count).fold(0, i64::saturating_add)
    }

    /// Its sides, if it is one die and nothing else.
    pub(crate) fn lone_die(&self) -> Option<i32> {
        match (self.terms.as_slice(), self.bonus) {
            ([Term { count: 1, sides, times: 1 }], 0) => Some(*sides as i32),
            _ => None,
        }
    }

    pub fn pool(&self) -> Pool {
        Pool::numbers(self.terms.iter().map(|term| (term.sides as u32, term.count as u32)))
    }

    /// Each die's sides and what it is multiplied by, in the pool's order.
    fn each(&self) -> impl Iterator<Item = (i64, i64)> {
        self.terms.iter().flat_map(|term| std::iter::repeat_n((term.sides, term.times), term.count as usize))
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = i64> {
        self.each().map(|(sides, _)| sides)
    }

    pub(crate) fn total_of(&self, faces: &[i64]) -> i32 {
        (self.each().zip(faces).map(|((_, times), face)| times * face).sum::<i64>() + self.bonus) as i32
    }

    pub fn total(&self, rolled: &Rolled) -> i32 {
        self.total_of(&rolled.dice.iter().map(|die| die.face.parse().unwrap_or_default()).collect::<Vec<_>>())
    }

    /// `9 + 8 + 3 = 20`, `3×10 + 4 = 34`, or just the number on a lone die.
    pub fn working(&self, rolled: &Rolled) -> String {
        let mut working = String::new();
        for ((_, times), die) in self.each().zip(&rolled.dice) {
            working += if times < 0 { " − " } else { " + " };
            working += &die.face;
            working.extend((times.abs() != 1).then(|| format!("×{}", times.abs())));
        }
        let working = working.trim_start_matches(" + ").trim().to_owned() + &words::term(self.bonus as i32);
        let total = self.total(rolled).to_string();
        if working == total { total } else { format!("{working} = {total}") }
    }

    /// The runs of totals that can come up, lowest first.
    pub fn totals(&self) -> Vec<(i32, i32)> {
        let mut runs = vec![(self.bonus, self.bonus)];
        for Term { count, sides, times } in self.terms.iter().copied() {
            let (least, most) = (count, count * sides);
            let shifts: Vec<(i64, i64)> = match times {
                0 => vec![(0, 0)],
                1 => vec![(least, most)],
                -1 => vec![(-most, -least)],
                _ => (least..=most).map(|sum| (sum * times, sum * times)).collect(),
            };
            let shifted = |(low, high): (i64, i64)| shifts.iter().map(move |(from, to)| (low + from, high + to));
            runs = runs.into_iter().flat_map(shifted).collect();
        }
        merged(runs.into_iter().map(|(low, high)| (low as i32, high as i32)).collect())
    }

    /// The lowest and highest totals.
    pub fn range(&self) -> (i32, i32) {
        let totals = self.totals();
        (totals[0].0, totals[totals.len() - 1].1)
    }

    /// With every count and multiplier spelt out, as other programs read dice: `1d6*10+1d6`.
    pub fn formula(&self) -> String {
        let mut formula = String::new();
        for Term { count, sides, times } in &self.terms {
            formula += &format!("{}{count}d{sides}", if *times < 0 { '-' } else { '+' });
            formula.extend((times.abs() != 1).then(|| format!("*{}", times.abs())));
        }
        formula.extend((self.bonus != 0).then(|| format!("{:+}", self.bonus)));
        formula.trim_start_matches('+').into()
    }

    fn number(bonus: i64) -> Dice {
        Dice { terms: Vec::new(), bonus, written: String::new() }
    }

    fn plus(mut self, other: Dice) -> Dice {
        self.terms.extend(other.terms);
        self.bonus = self.bonus.saturating_add(other.bonus);
        self
    }

    fn times(mut self, factor: i64) -> Dice {
        self.terms.iter_mut().for_each(|term| term.times = term.times.saturating_mul(factor));
        self.bonus = self.bonus.saturating_mul(factor);
        self
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written)
    }
}

/// Runs of numbers in order, with those that touch made one.
pub(crate) fn merged(mut runs: Vec<(i32, i32)>) -> Vec<(i32, i32)> {
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let touches = next.0 <= run.1.saturating_add(1);
        if touches {
            run.1 = run.1.max(next.1);
        }
        touches
    });
    runs
}
