//! Dice as they fell, parts of them, and what can be read from them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{Symbols, expr::Register};

/// Two dice are equal if their faces are, whatever kind of die each is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Face {
    pub(crate) number: i32,
    /// Its place among the book's [`Symbols`]; 0 for none.
    pub(crate) marks: u32,
}

/// Each face that shows, lowest first, with how many dice show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand(pub(crate) SmallVec<[(Face, u32); 8]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Sum,
    Count,
    Symbol(usize),
    Alike,
    /// The hand itself, as its number among the [`Hands`].
    Whole,
}

/// Some dice, worked out from others. `N` is how its numbers are given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part<N> {
    All(Origin),
    Highest(Box<Part<N>>, N),
    Lowest(Box<Part<N>>, N),
    Only(Box<Part<N>>, N, N),
    Join(Box<[Part<N>; 2]>),
    Without(Box<[Part<N>; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Held(Register),
    /// The dice that this step has rolled or picked.
    Fresh,
    /// Those that it did not pick.
    Left,
    Nothing,
}

/// Numbers hands, so that a register can hold one. The empty hand is 0.
pub(crate) struct Hands(IndexSet<Hand, FxBuildHasher>);

impl Default for Hands {
    fn default() -> Hands {
        Hands(IndexSet::from_iter([Hand::default()]))
    }
}

impl Hands {
    pub(crate) fn number(&mut self, hand: &Hand) -> i64 {
        self.0.get_index_of(hand).unwrap_or_else(|| self.0.insert_full(hand.clone()).0) as i64
    }

    pub(crate) fn get(&self, number: i64) -> &Hand {
        &self.0[number as usize]
    }

    pub(crate) fn forget(&mut self) {
        self.0.truncate(1);
    }

    pub(crate) fn bytes(&self) -> usize {
        let last = self.0.last().filter(|hand| hand.0.spilled()).map_or(0, |hand| size_of_val(&*hand.0));
        self.0.capacity() * (size_of::<Hand>() + 16) + self.0.len() * last
    }
}

impl FromIterator<Face> for Hand {
    fn from_iter<I: IntoIterator<Item = Face>>(faces: I) -> Hand {
        let mut hand = Hand::default();
        faces.into_iter().for_each(|face| hand.add(face, 1));
        hand
    }
}

impl Hand {
    pub fn faces(&self) -> impl Iterator<Item = Face> {
        self.0.iter().flat_map(|(face, count)| std::iter::repeat_n(*face, *count as usize))
    }

    pub fn size(&self) -> i64 {
        self.0.iter().map(|(_, count)| i64::from(*count)).sum()
    }

    pub fn add(&mut self, face: Face, count: u32) {
        match self.0.binary_search_by_key(&face, |(face, _)| *face) {
            Ok(at) => self.0[at].1 += count,
            Err(at) if count > 0 => self.0.insert(at, (face, count)),
            Err(_) => {}
        }
    }

    #[must_use]
    pub fn without(&self, other: &Hand) -> Hand {
        let taken = |face: Face| other.0.iter().find(|(theirs, _)| *theirs == face).map_or(0, |(_, count)| *count);
        self.keeping(|face, count| count.saturating_sub(taken(face)))
    }

    /// Asks how many to keep of each face, from the lowest.
    pub(crate) fn keeping(&self, mut kept: impl FnMut(Face, u32) -> u32) -> Hand {
        Hand(self.0.iter().map(|&(face, count)| (face, kept(face, count))).filter(|(_, count)| *count > 0).collect())
    }

    pub(crate) fn lowest(&self, dice: i64) -> Hand {
        let mut wanted = dice.max(0);
        self.keeping(|_, count| {
            let taken = wanted.min(count.into());
            wanted -= taken;
            taken as u32
        })
    }

    pub(crate) fn highest(&self, dice: i64) -> Hand {
        self.without(&self.lowest(self.size() - dice.max(0)))
    }

    pub(crate) fn only(&self, low: i64, high: i64) -> Hand {
        self.keeping(|face, count| if (low..=high).contains(&face.number.into()) { count } else { 0 })
    }
}

impl Reading {
    /// What one die adds, if the reading is a total over the dice.
    #[inline]
    pub(crate) fn of_one(self, face: Face, symbols: &Symbols) -> Option<i64> {
        match self {
            Reading::Sum => Some(face.number.into()),
            Reading::Count => Some(1),
            Reading::Symbol(symbol) => Some(symbols.count(face, symbol)),
            Reading::Alike | Reading::Whole => None,
        }
    }

    pub(crate) fn is_a_total(self) -> bool {
        !matches!(self, Reading::Alike | Reading::Whole)
    }

    pub(crate) fn of(self, hand: &Hand, symbols: &Symbols, hands: &mut Hands) -> i64 {
        match self {
            Reading::Whole => hands.number(hand),
            _ => self.of_dice(hand, symbols),
        }
    }

    /// Any reading but the whole hand.
    pub(crate) fn of_dice(self, hand: &Hand, symbols: &Symbols) -> i64 {
        let runs = hand.0.iter().map(|(face, count)| (self.of_one(*face, symbols).unwrap_or(1), i64::from(*count)));
        let worths = runs.map(|(each, count)| each * count);
        if self == Reading::Alike { worths.max().unwrap_or(0) } else { worths.sum() }
    }
}

impl<N> Part<N> {
    pub(crate) fn held(register: Register) -> Part<N> {
        Part::All(Origin::Held(register))
    }

    /// The parts and the numbers directly inside it.
    pub(crate) fn inside(&self) -> (&[Part<N>], [Option<&N>; 2]) {
        match self {
            Part::All(_) => (&[], [None, None]),
            Part::Highest(part, n) | Part::Lowest(part, n) => (std::slice::from_ref(part), [Some(n), None]),
            Part::Only(part, low, high) => (std::slice::from_ref(part), [Some(low), Some(high)]),
            Part::Join(both) | Part::Without(both) => (&both[..], [None, None]),
        }
    }

    pub(crate) fn inside_mut(&mut self) -> (&mut [Part<N>], [Option<&mut N>; 2]) {
        match self {
            Part::All(_) => (&mut [], [None, None]),
            Part::Highest(part, n) | Part::Lowest(part, n) => (std::slice::from_mut(part), [Some(n), None]),
            Part::Only(part, low, high) => (std::slice::from_mut(part), [Some(low), Some(high)]),
            Part::Join(both) | Part::Without(both) => (&mut both[..], [None, None]),
        }
    }

    /// Visits it, and every part within it.
    pub(crate) fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Part<N>)) {
        visit(self);
        self.inside().0.iter().for_each(|part| part.each(visit));
    }

    /// Visits every part within it, and then it.
    pub(crate) fn each_mut(&mut self, visit: &mut impl FnMut(&mut Part<N>)) {
        self.inside_mut().0.iter_mut().for_each(|part| part.each_mut(visit));
        visit(self);
    }

    pub(crate) fn any(&self, test: impl Fn(&Part<N>) -> bool) -> bool {
        let mut found = false;
        self.each(&mut |part| found |= test(part));
        found
    }

    /// The same part, with each of its numbers worked out.
    pub(crate) fn worked_out<E>(&self, number: &mut impl FnMut(&N) -> Result<i64, E>) -> Result<Part<i64>, E> {
        Ok(match self {
            Part::All(origin) => Part::All(*origin),
            Part::Highest(part, n) => Part::Highest(part.worked_out(number)?.into(), number(n)?),
            Part::Lowest(part, n) => Part::Lowest(part.worked_out(number)?.into(), number(n)?),
            Part::Only(part, low, high) => Part::Only(part.worked_out(number)?.into(), number(low)?, number(high)?),
            Part::Join(both) => Part::Join([both[0].worked_out(number)?, both[1].worked_out(number)?].into()),
            Part::Without(both) => Part::Without([both[0].worked_out(number)?, both[1].worked_out(number)?].into()),
        })
    }
}

impl<N: PartialEq> Part<N> {
    /// Whether its dice are plainly all among another part's.
    pub(crate) fn is_within(&self, whole: &Part<N>) -> bool {
        match self {
            _ if self == whole => true,
            Part::All(origin) => *origin == Origin::Nothing,
            Part::Join(_) => false,
            _ => self.inside().0[0].is_within(whole),
        }
    }
}

impl Part<i64> {
    pub(crate) fn hand(&self, origin: &impl Fn(Origin) -> Hand) -> Hand {
        match self {
            Part::All(from) => origin(*from),
            Part::Highest(part, dice) => part.hand(origin).highest(*dice),
            Part::Lowest(part, dice) => part.hand(origin).lowest(*dice),
            Part::Only(part, low, high) => part.hand(origin).only(*low, *high),
            Part::Without(both) => both[0].hand(origin).without(&both[1].hand(origin)),
            Part::Join(both) => {
                let mut hand = both[0].hand(origin);
                both[1].hand(origin).0.into_iter().for_each(|(face, count)| hand.add(face, count));
                hand
            }
        }
    }
}

/// One thing that a roll or a pick is wanted for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wanted {
    pub(crate) reading: Reading,
    pub(crate) part: Part<i64>,
}

impl Wanted {
    pub(crate) fn of(&self, fresh: &Hand, left: &Hand, symbols: &Symbols, hands: &mut Hands) -> i64 {
        let origin = |origin| match origin {
            Origin::Fresh => fresh.clone(),
            Origin::Left => left.clone(),
            Origin::Held(_) | Origin::Nothing => Hand::default(),
        };
        self.reading.of(&self.part.hand(&origin), symbols, hands)
    }

    /// What one die from one origin adds to it, if it is a total.
    pub(crate) fn of_one(&self, face: Face, origin: Origin, symbols: &Symbols) -> i64 {
        fn times(part: &Part<i64>, number: i64, origin: Origin) -> i64 {
            match part {
                Part::All(from) => (*from == origin).into(),
                Part::Only(_, low, high) if !(*low..=*high).contains(&number) => 0,
                _ => part.inside().0.iter().map(|inner| times(inner, number, origin)).sum(),
            }
        }
        times(&self.part, face.number.into(), origin) * self.reading.of_one(face, symbols).unwrap_or(0)
    }

    /// Whether each die adds to it alone, whatever the others show.
    pub(crate) fn is_a_total(&self) -> bool {
        let compares_dice = |part: &Part<i64>| matches!(part, Part::Highest(..) | Part::Lowest(..) | Part::Without(_));
        self.reading.is_a_total() && !self.part.any(compares_dice)
    }
}
