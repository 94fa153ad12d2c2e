//! The dice that a rulebook rolls, and the symbols on their faces.

use std::sync::Arc;

use indexmap::IndexSet;
use rand::RngExt;
use spellwright_engine::Roller;
use spellwright_syntax::{Arithmetic, Expr, Mistake, Shape, nearest};

use crate::{Face, Hand, limits};

/// Of one hand, in a message.
const MOST_SHOWN: usize = 40;

/// Some dice of one kind. `N` is how its numbers are given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice<N = i64> {
    pub count: N,
    pub die: Die<N>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Die<N = i64> {
    Numbered(N),
    Named(Arc<str>, Arc<[Face]>),
}

/// A name stands for its faces, which would be slow to hash.
impl<N: std::hash::Hash> std::hash::Hash for Die<N> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Die::Numbered(sides) => sides.hash(state),
            Die::Named(name, _) => name.hash(state),
        }
    }
}

impl Die {
    pub fn sides(&self) -> usize {
        match self {
            Die::Numbered(sides) => *sides as usize,
            Die::Named(_, faces) => faces.len(),
        }
    }

    fn face(&self, side: usize) -> Face {
        match self {
            Die::Numbered(_) => Face { number: side as i32 + 1, marks: 0 },
            Die::Named(_, faces) => faces[side],
        }
    }

    /// All equally likely.
    pub fn faces(&self) -> impl Iterator<Item = Face> {
        (0..self.sides()).map(|side| self.face(side))
    }

    pub fn roll(&self, roller: &mut Roller) -> Face {
        self.face(roller.random_range(0..self.sides() as u32) as usize)
    }

    pub fn name(&self) -> String {
        match self {
            Die::Numbered(sides) => format!("d{sides}"),
            Die::Named(name, _) => name.to_string(),
        }
    }
}

/// A book's symbols, and each mix of them that some face shows.
#[derive(Debug)]
pub struct Symbols {
    pub(crate) names: Vec<String>,
    mixes: IndexSet<Vec<i64>>,
}

/// A face as it was written: its number, and how many of each symbol.
struct Written {
    number: i64,
    counts: Vec<i64>,
}

impl Symbols {
    pub(crate) fn new(names: Vec<String>) -> Symbols {
        Symbols { mixes: IndexSet::from([vec![0; names.len()]]), names }
    }

    #[inline]
    pub(crate) fn count(&self, face: Face, symbol: usize) -> i64 {
        self.mixes[face.marks as usize][symbol]
    }

    /// Reads a face of a die that is being declared. `rule` gives the value of a name that is no symbol.
    pub(crate) fn declare(&mut self, face: &Expr, rule: &dyn Fn(&str) -> Option<i64>) -> Result<Face, Mistake> {
        let Written { number, counts } = self.read(face, rule)?;
        Ok(Face { number: number as i32, marks: self.mixes.insert_full(counts).0 as u32 })
    }

    /// Reads a face that some die has.
    pub fn face(&self, face: &Expr) -> Result<Face, Mistake> {
        let Written { number, counts } = self.read(face, &|_| None)?;
        let marks = self.mixes.get_index_of(&counts).ok_or_else(|| Mistake::new(face.span, "no die has this face"))?;
        Ok(Face { number: number as i32, marks: marks as u32 })
    }

    fn read(&self, face: &Expr, rule: &dyn Fn(&str) -> Option<i64>) -> Result<Written, Mistake> {
        let mut written = Written { number: 0, counts: vec![0; self.names.len()] };
        self.add(face, 1, rule, &mut written)?;
        if written.counts.iter().chain([&written.number]).any(|pips| pips.unsigned_abs() > limits::PIPS as u64) {
            return Err(Mistake::new(face.span, "this face is past the limit of 1,000,000").hint("use smaller numbers"));
        }
        Ok(written)
    }

    fn add(
        &self,
        term: &Expr,
        times: i64,
        rule: &dyn Fn(&str) -> Option<i64>,
        sum: &mut Written,
    ) -> Result<(), Mistake> {
        let mut name = |word: &str, times: i64| {
            let (slot, each) = match (self.names.iter().position(|symbol| symbol == word), rule(word)) {
                (Some(symbol), _) => (&mut sum.counts[symbol], 1),
                (None, Some(value)) => (&mut sum.number, value),
                (None, None) => return Err(self.unknown(word, term)),
            };
            *slot = slot.saturating_add(times.saturating_mul(each));
            Ok(())
        };
        let factor = |expr: &Expr| if let Shape::Number(n) = expr.shape { Some(times.saturating_mul(n)) } else { None };
        let unreadable =
            || Mistake::new(term.span, "this is not a face").hint("write one like `3`, `2 edge` or `hit + edge`");
        match &term.shape {
            Shape::Name(symbol) => name(&symbol.word, times)?,
            Shape::Counted(count, symbol) => name(&symbol.word, factor(count).ok_or_else(unreadable)?)?,
            Shape::Number(number) => sum.number = sum.number.saturating_add(times.saturating_mul(*number)),
            Shape::Negative(inner) => self.add(inner, times.saturating_neg(), rule, sum)?,
            Shape::Arithmetic(Arithmetic::Multiply, count, inner) => {
                self.add(inner, factor(count).ok_or_else(unreadable)?, rule, sum)?;
            }
            Shape::Arithmetic(sign @ (Arithmetic::Add | Arithmetic::Subtract), left, right) => {
                self.add(left, times, rule, sum)?;
                self.add(right, if *sign == Arithmetic::Add { times } else { times.saturating_neg() }, rule, sum)?;
            }
            _ => return Err(unreadable()),
        }
        Ok(())
    }

    fn unknown(&self, word: &str, term: &Expr) -> Mistake {
        let hint = match nearest(word, self.names.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("declare it with `symbol {word}`; a blank face is 0"),
        };
        Mistake::new(term.span, format!("there is no symbol `{word}`")).hint(hint)
    }

    /// `4`, `2 edge`, `hit - edge`.
    pub fn show(&self, face: Face) -> String {
        let mut shown = if face.number != 0 || face.marks == 0 { face.number.to_string() } else { String::new() };
        for (name, count) in self.names.iter().zip(&self.mixes[face.marks as usize]).filter(|(_, count)| **count != 0) {
            shown += match (shown.is_empty(), *count < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            shown.extend((count.abs() > 1).then(|| format!("{} ", count.abs())));
            shown += name;
        }
        shown
    }

    pub fn show_all(&self, hand: &Hand) -> String {
        let faces: Vec<String> = hand.faces().map(|face| self.show(face)).collect();
        match faces.len() {
            0 => "no dice".into(),
            1..=MOST_SHOWN => faces.join(", "),
            dice => format!("{} and {} more", faces[..MOST_SHOWN].join(", "), dice - MOST_SHOWN),
        }
    }
}
