//! Dice and pools. One table of faces feeds the roller, typed dice and the odds.

mod convolve;
mod typed;

use std::{fmt, sync::Arc};

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use typed::{BadRoll, Symbol, Typed};

/// How many things a roll can count at once.
pub const LANES: usize = 6;

/// What faces add up to. Each lane counts one thing: a total, net successes, net advantages.
pub type Tally = [i32; LANES];

/// The one source of chance, in play and in simulation.
pub type Roller = rand::rngs::ChaCha8Rng;

fn add(sum: &mut Tally, tally: Tally, times: i32) {
    for (sum, amount) in sum.iter_mut().zip(tally) {
        *sum += amount * times;
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Face {
    label: String,
    tally: Tally,
}

/// Equally likely faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Die {
    name: String,
    faces: Arc<[Face]>,
}

impl Die {
    /// A die named `d6` or the like, whose number counts in `lane`.
    pub fn numbered(sides: u32, lane: usize) -> Die {
        Die::counting(format!("d{sides}"), 1..=sides as i32, lane)
    }

    /// A die whose faces show these numbers, which count in `lane`.
    pub fn counting(name: impl Into<String>, numbers: impl Iterator<Item = i32>, lane: usize) -> Die {
        let face = |number: i32| {
            let mut tally = Tally::default();
            tally[lane] = number;
            Face { label: number.to_string(), tally }
        };
        Die { name: name.into(), faces: numbers.map(face).collect() }
    }

    /// A die whose faces are written in symbols, as `"SA"`, or `"-"` for a blank.
    pub fn with_symbols(
        name: impl Into<String>,
        faces: &[impl AsRef<str>],
        symbols: &[Symbol],
    ) -> Result<Die, BadRoll> {
        let face = |text: &str| Ok(Face { label: text.to_owned(), tally: typed::count(text, symbols)? });
        let faces: Arc<[Face]> = faces.iter().map(|text| face(text.as_ref())).collect::<Result<_, _>>()?;
        if faces.is_empty() {
            return Err(BadRoll("a die needs at least one face".into()));
        }
        Ok(Die { name: name.into(), faces })
    }

    fn show(&self, face: &Face) -> Shown {
        Shown { die: self.name.clone(), face: face.label.clone() }
    }
}

/// Dice that are rolled together.
#[derive(Clone, Debug)]
pub struct Pool {
    dice: Vec<(Die, u32)>,
    typed: Typed,
    lanes_read: [bool; LANES],
}

/// One die as it fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shown {
    /// `d10`, `coin`, or a narrative die's letter.
    pub die: String,
    pub face: String,
}

/// A pool as it fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rolled {
    pub pool: String,
    /// Empty when real dice were reported only as a count or as net symbols.
    pub dice: Vec<Shown>,
    pub tally: Tally,
    /// Whether someone typed it, from real dice.
    pub real: bool,
    /// The mean and variance of the first lane under fair dice, for playtests.
    pub fair: (f64, f64),
}

impl Pool {
    pub fn new(typed: Typed, dice: impl IntoIterator<Item = (Die, u32)>) -> Pool {
        let dice = dice.into_iter().filter(|(_, count)| *count > 0).collect();
        Pool { dice, typed, lanes_read: [true; LANES] }
    }

    /// Numbered dice as `(sides, how many)`, summed in the first lane.
    pub fn numbers(dice: impl IntoIterator<Item = (u32, u32)>) -> Pool {
        Pool::new(Typed::Numbers, dice.into_iter().map(|(sides, count)| (Die::numbered(sides, 0), count)))
    }

    /// Dice that each succeed half of the time, counted in the first lane.
    pub fn coins(count: u32) -> Pool {
        Pool::new(Typed::Successes, [(Die::counting("coin", 0..2, 0), count)])
    }

    /// Leaves the other lanes at zero in the odds, which shrinks them by each one's range.
    /// Live rolls still count every lane.
    #[must_use]
    pub fn reading(mut self, lanes: &[usize]) -> Pool {
        self.lanes_read = std::array::from_fn(|lane| lanes.contains(&lane));
        self
    }

    pub fn size(&self) -> u32 {
        self.dice.iter().map(|(_, count)| count).sum()
    }

    pub fn typed(&self) -> Typed {
        self.typed
    }

    /// Each die's name and distinct faces, in the order in which real dice are typed.
    pub fn faces(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.each().map(|die| {
            let mut labels: Vec<&str> = die.faces.iter().map(|face| face.label.as_str()).collect();
            labels.dedup();
            (die.name.as_str(), labels)
        })
    }

    pub fn roll(&self, roller: &mut Roller) -> Rolled {
        let mut dice = Vec::new();
        let tally = self.throw(roller, |die, face| dice.push(die.show(face)));
        self.fell(dice, tally, false)
    }

    /// The same roll as [`Pool::roll`], with nothing kept to show.
    pub(crate) fn tally(&self, roller: &mut Roller) -> Tally {
        self.throw(roller, |_, _| {})
    }

    fn throw(&self, roller: &mut Roller, mut see: impl FnMut(&Die, &Face)) -> Tally {
        let mut tally = Tally::default();
        for die in self.each() {
            let face = &die.faces[roller.random_range(0..die.faces.len() as u32) as usize];
            add(&mut tally, face.tally, 1);
            see(die, face);
        }
        tally
    }

    fn each(&self) -> impl Iterator<Item = &Die> {
        self.dice.iter().flat_map(|(die, count)| std::iter::repeat_n(die, *count as usize))
    }

    fn fell(&self, dice: Vec<Shown>, tally: Tally, real: bool) -> Rolled {
        let fair = self.each().fold((0.0, 0.0), |(mean, variance), die| {
            let moment = |power| {
                let sum: f64 = die.faces.iter().map(|face| f64::from(face.tally[0]).powi(power)).sum();
                sum / die.faces.len() as f64
            };
            (mean + moment(1), variance + moment(2) - moment(1).powi(2))
        });
        Rolled { pool: self.to_string(), dice, tally, real, fair }
    }
}

impl fmt::Display for Pool {
    /// As a player would write it: `d6 + 2d10`, `10 dice`, `2y1g3p`.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.each().map(|die| die.name.as_str()).collect();
        let runs = names.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0]));
        match (self.typed, names.len()) {
            (_, 0) => out.write_str("no dice"),
            (Typed::Successes, 1) => out.write_str("1 die"),
            (Typed::Successes, count) => write!(out, "{count} dice"),
            (Typed::Numbers, _) => {
                let term = |(n, die): (usize, &str)| if n == 1 { die.to_owned() } else { format!("{n}{die}") };
                out.write_str(&runs.map(term).collect::<Vec<_>>().join(" + "))
            }
            (Typed::Symbols(_), _) => runs.into_iter().try_for_each(|(n, die)| write!(out, "{n}{die}")),
        }
    }
}
