//! What a generated rulebook means, written as plainly as it can be. It shares nothing with the compiler.
//!
//! A step is run from its start with the replies that it has had so far. If it needs another, it halts and asks.

use std::collections::BTreeMap;

use crate::tree::{Choosing, DICE, Die, Expr, Face, MARGIN, MIXES, Name, Offer, Rulebook, Step};

/// Lowest first.
pub type Hand = Vec<Face>;

/// Yes is 1, and no is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i64),
    Hand(Hand),
}

#[derive(Debug)]
pub enum Halt {
    /// The faces of each die.
    Roll(Vec<Vec<Face>>),
    /// Plain play's reply is first.
    Choice {
        is_gms: bool,
        replies: Vec<Value>,
    },
    Over,
    Returned(Value),
    /// Past what is worth listing in full.
    TooLarge,
}

/// A block, known by where it is.
#[derive(Clone, Copy)]
struct Rest<'a>(&'a [Step]);

impl PartialEq for Rest<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Rest<'_> {}

impl std::hash::Hash for Rest<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// The steps that are left of a block.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Open<'a> {
    rest: Rest<'a>,
    /// If the first of them is a loop that has begun: the turns that it has left.
    turns: Option<i64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State<'a> {
    blocks: Vec<Open<'a>>,
    variables: BTreeMap<Name, Value>,
    /// Power, strain and won.
    pub measures: [i64; 3],
    pub replies: Vec<Value>,
}

/// What finished steps have done besides changing the state.
#[derive(Default)]
pub struct Effects {
    pub tally: i64,
    /// Each line's mark and value.
    pub said: Vec<(usize, i64)>,
}

struct Run<'a> {
    rulebook: &'a Rulebook,
    state: State<'a>,
    replies: std::vec::IntoIter<Value>,
    effects: Effects,
}

impl<'a> State<'a> {
    pub fn first(rulebook: &'a Rulebook) -> State<'a> {
        State {
            blocks: vec![Open { rest: Rest(&rulebook.cast), turns: None }],
            variables: ["x", "y"].into_iter().zip(rulebook.inputs.map(Value::Number)).collect(),
            measures: [rulebook.power_starts_at, 0, 0],
            replies: Vec::new(),
        }
    }

    /// Runs on until something is asked, or the cast is over.
    pub fn go_on(&mut self, rulebook: &'a Rulebook, effects: &mut Effects) -> Halt {
        loop {
            let mut state = self.clone();
            let replies = std::mem::take(&mut state.replies).into_iter();
            let mut run = Run { rulebook, state, replies, effects: Effects::default() };
            let stepped = run.step();
            if let Ok(()) | Err(Halt::Over) = stepped {
                *self = run.state;
                effects.tally += run.effects.tally;
                effects.said.extend(run.effects.said);
            }
            if let Err(Halt::Over) = stepped {
                self.blocks.clear();
                self.variables.clear();
            }
            if let Err(halt) = stepped {
                return halt;
            }
        }
    }
}

fn measure(name: Name) -> Option<usize> {
    ["power", "strain", "won"].iter().position(|measure| *measure == name)
}

fn sum(value: Value) -> i64 {
    match value {
        Value::Number(number) => number,
        Value::Hand(hand) => hand.iter().map(|face| face.0).sum(),
    }
}

fn without(mut hand: Hand, taken: &[Face]) -> Hand {
    for face in taken {
        if let Some(at) = hand.iter().position(|own| own == face) {
            hand.remove(at);
        }
    }
    hand
}

fn apply(sign: &str, left: i64, right: i64) -> Result<i64, Halt> {
    let quotient = || (left as f64 / right as f64).floor() as i64;
    let answer = match sign {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => quotient(),
        "%" => left - right * quotient(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        _ => (left >= right).into(),
    };
    if answer.abs() > 100_000 { Err(Halt::TooLarge) } else { Ok(answer) }
}

impl<'a> Run<'a> {
    fn innermost(&mut self) -> &mut Open<'a> {
        self.state.blocks.last_mut().expect("a block is open")
    }

    /// Moves past the step in hand.
    fn pass(&mut self) {
        let open = self.innermost();
        *open = Open { rest: Rest(&open.rest.0[1..]), turns: None };
    }

    fn enter(&mut self, block: &'a [Step]) {
        self.state.blocks.push(Open { rest: Rest(block), turns: None });
    }

    fn turn(&mut self, turns: i64, body: &'a [Step]) {
        if turns > 0 {
            self.innermost().turns = Some(turns - 1);
            self.enter(body);
        } else {
            self.pass();
        }
    }

    fn step(&mut self) -> Result<(), Halt> {
        let Open { rest, turns } = *self.state.blocks.last().ok_or(Halt::Over)?;
        let Some(step) = rest.0.first() else {
            self.state.blocks.pop();
            return Ok(());
        };
        if !matches!(step, Step::While(..) | Step::Repeat(..)) {
            self.pass();
        }
        match step {
            Step::Set(name, sign, value) => self.set(name, sign, value)?,
            Step::If(arms, otherwise) => {
                let mut taken = otherwise;
                for (condition, body) in arms {
                    if self.holds(condition)? {
                        taken = body;
                        break;
                    }
                }
                self.enter(taken);
            }
            Step::While(condition, body) => self.number(condition).map(|holds| self.turn(holds, body))?,
            Step::Repeat(times, body) => {
                turns.map_or_else(|| self.number(times), Ok).map(|turns| self.turn(turns, body))?;
            }
            Step::Menu { is_gms, options } => self.menu(*is_gms, options)?,
            Step::Call(call) => drop(self.value(call)?),
            Step::Return(value) => return Err(Halt::Returned(self.value(value)?)),
            Step::Say(mark, value) => self.number(value).map(|number| self.effects.said.push((*mark, number)))?,
            Step::Word("stop") => return Err(Halt::Over),
            Step::Word("pass") => {}
            Step::Word(word) => {
                while self.state.blocks.pop_if(|open| open.turns.is_none()).is_some() {}
                if *word == "break" {
                    self.pass();
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, name: Name, sign: Name, value: &Expr) -> Result<(), Halt> {
        let mut value = self.value(value)?;
        if name == "tally" {
            self.effects.tally += apply(&sign[..1], 0, sum(value))?;
            return Ok(());
        }
        if sign != "=" {
            value = Value::Number(apply(&sign[..1], self.number(&Expr::Name(name))?, sum(value))?);
        }
        match measure(name) {
            Some(at) => self.state.measures[at] = sum(value),
            None => drop(self.state.variables.insert(name, value)),
        }
        Ok(())
    }

    fn ask(&mut self, is_gms: bool, plain: Value, all: impl IntoIterator<Item = Value>) -> Result<Value, Halt> {
        self.replies.next().ok_or_else(|| {
            let mut replies = vec![plain];
            for reply in all {
                replies.extend((!replies.contains(&reply)).then_some(reply));
            }
            Halt::Choice { is_gms, replies }
        })
    }

    fn menu(&mut self, is_gms: bool, options: &'a [Offer]) -> Result<(), Halt> {
        let mut allowed = Vec::new();
        let mut usual = None;
        for (at, option) in (0..).zip(options) {
            if option.allowed.as_ref().map_or(Ok(true), |test| self.holds(test))? {
                allowed.push(Value::Number(at));
                if option.habit.as_ref().map_or(Ok(true), |test| self.holds(test))? {
                    usual.get_or_insert(Value::Number(at));
                }
            }
        }
        let taken = self.ask(is_gms, usual.unwrap_or(allowed[0].clone()), allowed)?;
        self.enter(&options[sum(taken) as usize].body);
        Ok(())
    }

    fn holds(&mut self, expr: &Expr) -> Result<bool, Halt> {
        Ok(self.number(expr)? != 0)
    }

    fn number(&mut self, expr: &Expr) -> Result<i64, Halt> {
        self.value(expr).map(sum)
    }

    fn hand(&mut self, expr: &Expr) -> Result<Hand, Halt> {
        let Value::Hand(hand) = self.value(expr)? else { panic!("`{expr}` is not a hand") };
        if hand.len() > 8 { Err(Halt::TooLarge) } else { Ok(hand) }
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Halt> {
        Ok(Value::Number(match expr {
            Expr::Number(number) => *number,
            Expr::Answer(answer) => (*answer).into(),
            Expr::Name("margin") => MARGIN,
            Expr::Name(name) => match measure(name) {
                Some(at) => self.state.measures[at],
                None => return Ok(self.state.variables[name].clone()),
            },
            Expr::Negative(inner) => -self.number(inner)?,
            Expr::Not(inner) => (!self.holds(inner)?).into(),
            Expr::Joined("and", both) => (self.holds(&both[0])? && self.holds(&both[1])?).into(),
            Expr::Joined("or", both) => (self.holds(&both[0])? || self.holds(&both[1])?).into(),
            Expr::Joined(sign, both) => apply(sign, self.number(&both[0])?, self.number(&both[1])?)?,
            Expr::If(all) => return self.holds(&all[0]).and_then(|holds| self.value(&all[if holds { 1 } else { 2 }])),
            Expr::Call(name, arguments) => return self.call(name, arguments),
            Expr::Roll(pool) => return self.roll(pool),
            Expr::Choose(choosing) => return self.choose(choosing),
        }))
    }

    fn roll(&mut self, pool: &[(Expr, Die)]) -> Result<Value, Halt> {
        let mut dice = Vec::new();
        for (count, die) in pool {
            let count = self.number(count)?;
            let faces = match die {
                Die::Sides(sides) => (1..=self.number(sides)?).map(|number| (number, 0)).collect(),
                Die::Named(die) => DICE[*die].1.to_vec(),
            };
            dice.extend((0..count).map(|_| faces.clone()));
        }
        if dice.is_empty() { Ok(Value::Hand(Vec::new())) } else { self.replies.next().ok_or(Halt::Roll(dice)) }
    }

    fn choose(&mut self, choosing: &Choosing) -> Result<Value, Halt> {
        if let Expr::Joined("..", ends) = &choosing.from {
            let low = self.number(&ends[0])?;
            let high = self.number(&ends[1])?;
            let usual = choosing.usually.as_ref().map_or(Ok(low), |usual| self.number(usual))?;
            return self.ask(choosing.is_gms, Value::Number(usual.clamp(low, high)), (low..=high).map(Value::Number));
        }
        let from = self.hand(&choosing.from)?;
        let most = choosing.up_to.as_ref().map_or(Ok(i64::MAX), |most| self.number(most))?.max(0) as usize;
        let usual = choosing.usually.as_ref().map_or(Ok(Vec::new()), |usual| self.hand(usual))?;
        let plain = without(from.clone(), &without(from.clone(), &usual)).into_iter().take(most).collect();
        let pick = |mask: u32| Hand::from_iter((0..from.len()).filter(|at| mask >> at & 1 == 1).map(|at| from[at]));
        let picks = (0..1 << from.len()).map(pick).filter(|picked| picked.len() <= most);
        self.ask(choosing.is_gms, Value::Hand(plain), picks.map(Value::Hand))
    }

    fn call(&mut self, name: Name, arguments: &[Expr]) -> Result<Value, Halt> {
        let number = match (name, arguments) {
            ("min", [one, other]) => self.number(one)?.min(self.number(other)?),
            ("max", [one, other]) => self.number(one)?.max(self.number(other)?),
            ("abs", [number]) => self.number(number)?.abs(),
            ("highest", [hand]) => self.hand(hand)?.last().map_or(0, |face| face.0),
            ("lowest", [hand]) => self.hand(hand)?.first().map_or(0, |face| face.0),
            ("alike", [hand]) => self.hand(hand)?.chunk_by(Face::eq).map(|set| set.len() as i64).max().unwrap_or(0),
            ("count", [hand]) => self.hand(hand)?.len() as i64,
            ("count", [hand, Expr::Name("hit")]) => self.hand(hand)?.iter().map(|face| MIXES[face.1].1[0]).sum(),
            ("count", [hand, Expr::Name("edge")]) => self.hand(hand)?.iter().map(|face| MIXES[face.1].1[1]).sum(),
            ("count", [hand, showing]) => self.part("only", hand, showing)?.len() as i64,
            ("highest" | "lowest" | "only" | "join" | "without", [hand, other]) => {
                return self.part(name, hand, other).map(Value::Hand);
            }
            _ => return self.procedure(name, arguments),
        };
        Ok(Value::Number(number))
    }

    fn part(&mut self, name: Name, hand: &Expr, other: &Expr) -> Result<Hand, Halt> {
        let dice = self.hand(hand)?.into_iter();
        let mut part: Hand = match (name, other) {
            ("highest", _) => dice.rev().take(self.number(other)?.max(0) as usize).collect(),
            ("lowest", _) => dice.take(self.number(other)?.max(0) as usize).collect(),
            ("join", _) => dice.chain(self.hand(other)?).collect(),
            ("without", _) => without(dice.collect(), &self.hand(other)?),
            (_, Expr::Joined("..", ends)) => {
                let range = self.number(&ends[0])?..=self.number(&ends[1])?;
                dice.filter(|face| range.contains(&face.0)).collect()
            }
            _ => self.number(other).map(|number| dice.filter(|face| face.0 == number).collect())?,
        };
        part.sort_unstable();
        Ok(part)
    }

    fn procedure(&mut self, name: Name, arguments: &[Expr]) -> Result<Value, Halt> {
        let (_, body) = self.rulebook.procedures.iter().find(|(own, _)| *own == name).expect("it is defined");
        let given = [("x", self.value(&arguments[0])?), ("h", self.value(&arguments[1])?)];
        let variables = std::mem::replace(&mut self.state.variables, given.into());
        let blocks = std::mem::take(&mut self.state.blocks);
        self.enter(body);
        loop {
            match self.step() {
                Err(Halt::Returned(value)) => {
                    self.state.variables = variables;
                    self.state.blocks = blocks;
                    return Ok(value);
                }
                other => other?,
            }
        }
    }
}
