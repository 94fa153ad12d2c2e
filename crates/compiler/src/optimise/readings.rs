//! Reads a hand as soon as it is rolled, so that a state holds the few numbers that matter and not the dice.
//!
//! Each reading of a hand gets a register, which is set wherever the hand is. Then the hand is seldom needed at all.

use rustc_hash::FxHashMap;
use spellwright_syntax::Arithmetic;

use super::Liveness;
use crate::{
    Symbols,
    expr::{Expr, Register},
    hand::{Origin, Part, Reading},
    program::{At, Holding, Kind, Program, Set},
};

/// A hand that is made from itself in a loop would otherwise breed readings for ever.
const LARGEST_PART: usize = 12;
/// Nothing larger is copied, so that a program cannot swell.
pub(super) const LARGEST_COPY: usize = 80;
const MOST_READINGS: usize = 2_000;
/// The size of all that may be added to a program.
const MOST_GROWTH: usize = 200_000;

pub(super) fn read_at_once(program: &mut Program) {
    let mut writers = vec![Vec::new(); program.registers.len()];
    let mut costs = vec![0; program.registers.len()];
    for (at, step) in program.steps.iter().enumerate() {
        step.action.written().for_each(|register| writers[register.0].push(at));
        for set in step.action.sets().into_iter().flatten() {
            costs[set.register.0] += LARGEST_PART * set.value.size();
        }
    }
    let before = program.clone();
    let liveness = Liveness::of(program);
    let mut readings = Readings {
        before: &before,
        liveness,
        writers,
        costs,
        growth: 0,
        known: FxHashMap::default(),
        each: Vec::new(),
    };
    for step in &mut program.steps {
        step.action.each_expr_mut(|expr| readings.replace(expr));
    }
    let mut done = 0;
    while let Some((hand, reading)) = readings.each.get(done).cloned() {
        let register = Register(before.registers.len() + done);
        program.registers.push(holding(&reading, &before));
        for at in readings.writers[hand.0].clone() {
            let set = before.steps[at].action.sets().into_iter().flatten().find(|set| set.register == hand);
            let Some(dice) = set.and_then(|set| set.value.hand()) else { continue };
            let mut value = of_other_dice(&reading, dice);
            readings.replace(&mut value);
            if let Some(sets) = program.steps[at].action.sets_mut() {
                sets.push(Set { register, value });
            }
        }
        done += 1;
    }
}

/// The one hand that a small reading is of, if its numbers read no dice.
pub(super) fn sole_hand(reading: &Expr) -> Option<Register> {
    let Expr::Read(_, part) = reading else { return None };
    let mut origins = Vec::new();
    let mut size = 0;
    part.each(&mut |part| {
        size += 1;
        origins.extend(if let Part::All(origin) = part { Some(*origin) } else { None });
    });
    origins.retain(|origin| *origin != Origin::Nothing);
    origins.dedup();
    match origins[..] {
        [Origin::Held(hand)]
            if size <= LARGEST_PART && reading.size() <= LARGEST_COPY && !reading.has_inner_reading() =>
        {
            Some(hand)
        }
        _ => None,
    }
}

fn of_other_dice(reading: &Expr, dice: &Part<Expr>) -> Expr {
    let mut moved = reading.clone();
    if let Expr::Read(_, part) = &mut moved {
        part.each_mut(&mut |part| {
            if let Part::All(Origin::Held(_)) = part {
                *part = dice.clone();
            }
        });
    }
    moved
}

struct Readings<'a> {
    before: &'a Program,
    liveness: Liveness,
    /// The steps that set each register.
    writers: Vec<Vec<At>>,
    /// What one more reading of each register would add to the program, at most.
    costs: Vec<usize>,
    growth: usize,
    known: FxHashMap<Expr, Register>,
    /// In the order of their registers, each with its hand.
    each: Vec<(Register, Expr)>,
}

impl Readings<'_> {
    fn replace(&mut self, expr: &mut Expr) {
        if let Some(apart) = added_apart(expr) {
            *expr = apart;
        }
        let is_bare = matches!(expr.hand(), Some(Part::All(_)));
        let has_room = self.each.len() < MOST_READINGS && self.growth < MOST_GROWTH;
        let hand = sole_hand(expr).filter(|hand| has_room && !is_bare && self.can_be_read_early(*hand, expr));
        let Some(hand) = hand else {
            return expr.each_inside_mut(&mut |inner| self.replace(inner));
        };
        let register = *self.known.entry(expr.clone()).or_insert_with(|| {
            self.each.push((hand, expr.clone()));
            self.growth += self.costs[hand.0];
            Register(self.writers.len() + self.each.len() - 1)
        });
        *expr = if expr.hand().is_some() { Expr::whole(Part::held(register)) } else { Expr::Register(register) };
    }

    /// Whether the numbers in a reading are safe to work out, and stay the same for as long as the hand is held.
    fn can_be_read_early(&self, hand: Register, reading: &Expr) -> bool {
        let is_held_after =
            |at: &At| self.before.steps[*at].onward().any(|to| self.liveness.is_needed_before(to, hand));
        !reading.may_divide_by_zero()
            && !reading.mentions(|register| register != hand && self.writers[register.0].iter().any(is_held_after))
    }
}

/// A total over two hands put together is the sum of their totals.
fn added_apart(expr: &Expr) -> Option<Expr> {
    fn halves(part: &Part<Expr>) -> Option<[Part<Expr>; 2]> {
        match part {
            Part::Join(both) => Some((**both).clone()),
            Part::Only(part, low, high) => {
                Some(halves(part)?.map(|half| Part::Only(half.into(), low.clone(), high.clone())))
            }
            _ => None,
        }
    }
    let Expr::Read(reading, part) = expr else { return None };
    let is_of_held_dice = !part.any(|part| matches!(part, Part::All(Origin::Fresh | Origin::Left)));
    let is_simple = expr.size() <= LARGEST_COPY && !expr.has_inner_reading();
    let [one, other] = (reading.is_a_total() && is_of_held_dice && is_simple).then(|| halves(part))??;
    Some(Expr::arithmetic(Arithmetic::Add, Expr::read(*reading, one), Expr::read(*reading, other)))
}

fn holding(reading: &Expr, program: &Program) -> Holding {
    let kind = if reading.hand().is_some() { Kind::Hand } else { Kind::Number };
    Holding { name: spelt(reading, &program.registers, &program.setting.symbols).map(Into::into), kind }
}

/// A reading as a designer would write it, if all in it have names.
fn spelt(expr: &Expr, registers: &[Holding], symbols: &Symbols) -> Option<String> {
    let number = |expr: &Expr| spelt(expr, registers, symbols);
    let dice = |part: &Part<Expr>| number(&Expr::whole(part.clone()));
    let range =
        |low, high| Some(if low == high { number(low)? } else { format!("{}..{}", number(low)?, number(high)?) });
    Some(match expr {
        Expr::Number(number) => number.to_string(),
        Expr::Register(register) => registers[register.0].name.as_deref()?.into(),
        Expr::Read(reading, part) => match (reading, &**part) {
            (Reading::Count, Part::Only(part, low, high)) => format!("count({}, {})", dice(part)?, range(low, high)?),
            (Reading::Count, part) => format!("count({})", dice(part)?),
            (Reading::Symbol(symbol), part) => format!("count({}, {})", dice(part)?, symbols.names[*symbol]),
            (Reading::Alike, part) => format!("alike({})", dice(part)?),
            (_, Part::All(Origin::Held(hand))) => number(&Expr::Register(*hand))?,
            (_, Part::Highest(part, Expr::Number(1))) => format!("highest({})", dice(part)?),
            (_, Part::Lowest(part, Expr::Number(1))) => format!("lowest({})", dice(part)?),
            (_, Part::Highest(part, kept)) => format!("highest({}, {})", dice(part)?, number(kept)?),
            (_, Part::Lowest(part, kept)) => format!("lowest({}, {})", dice(part)?, number(kept)?),
            (_, Part::Only(part, low, high)) => format!("only({}, {})", dice(part)?, range(low, high)?),
            _ => return None,
        },
        _ => return None,
    })
}
