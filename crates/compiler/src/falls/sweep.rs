//! Readings that compare dice. The faces are taken in order, deciding at each how many of the dice show it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Bench, Falls, Key, LOOK_UP, Table, certain, table_bytes, widest};
use crate::{
    Dice, Face, Hand,
    hand::{Origin, Part, Reading, Wanted},
    run::Fault,
};

/// A part of the roll, as something that each face's dice pass through in turn. Its counters are places in the key.
enum Sieve {
    All,
    Nothing,
    Take(usize, Box<Sieve>),
    Skip(usize, Box<Sieve>),
    Only(i64, i64, Box<Sieve>),
    Join(Box<[Sieve; 2]>),
    Without(Box<[Sieve; 2]>),
}

/// A key holds the dice left of each kind, then the sieves' counters, then each reading so far.
struct Plan {
    is_rising: bool,
    kinds: usize,
    size: i64,
    start: Key,
    sieves: Vec<(Reading, Sieve)>,
}

impl Plan {
    /// `None` if the parts cannot all be found going this way.
    fn new(pool: &[Dice], wanted: &[Wanted], is_rising: bool) -> Option<Plan> {
        let start: Key = pool.iter().map(|dice| dice.count).collect();
        let mut plan = Plan { is_rising, kinds: pool.len(), size: start.iter().sum(), start, sieves: Vec::new() };
        for Wanted { reading, part } in wanted {
            let (sieve, _) = plan.sieve(part)?;
            plan.sieves.push((*reading, sieve));
        }
        plan.start.extend(wanted.iter().map(|_| 0));
        Some(plan)
    }

    /// With the number of dice that it lets through, if that is always the same.
    fn sieve(&mut self, part: &Part<i64>) -> Option<(Sieve, Option<i64>)> {
        Some(match part {
            Part::All(Origin::Fresh) => (Sieve::All, Some(self.size)),
            Part::All(_) => (Sieve::Nothing, Some(0)),
            Part::Only(part, low, high) => (Sieve::Only(*low, *high, self.sieve(part)?.0.into()), None),
            Part::Highest(inner, kept) | Part::Lowest(inner, kept) => {
                let (inner, size) = self.sieve(inner)?;
                let comes_first = matches!(part, Part::Lowest(..)) == self.is_rising;
                let kept = *kept.max(&0);
                self.start.push(if comes_first { kept } else { (size? - kept).max(0) });
                let end = if comes_first { Sieve::Take } else { Sieve::Skip };
                (end(self.start.len() - 1, inner.into()), size.map(|size| size.min(kept)))
            }
            Part::Join(both) | Part::Without(both) => {
                let (one, one_size) = self.sieve(&both[0])?;
                let (other, other_size) = self.sieve(&both[1])?;
                let sizes = one_size.zip(other_size);
                match part {
                    Part::Join(_) => (Sieve::Join([one, other].into()), sizes.map(|(one, other)| one + other)),
                    _ => {
                        let size = sizes.filter(|_| both[1].is_within(&both[0])).map(|(one, other)| one - other);
                        (Sieve::Without([one, other].into()), size)
                    }
                }
            }
        })
    }

    /// Whether no die after this face could change a reading.
    fn is_finished(&self, key: &Key, face: Face) -> bool {
        self.sieves.iter().all(|(_, sieve)| sieve.is_spent(key, face.number.into(), self.is_rising))
    }
}

impl Sieve {
    /// How many of the dice that show a number get through.
    fn pass(&self, number: i64, dice: i64, key: &mut [i64]) -> i64 {
        match self {
            Sieve::All => dice,
            Sieve::Nothing => 0,
            Sieve::Take(counter, inner) | Sieve::Skip(counter, inner) => {
                let dice = inner.pass(number, dice, key);
                let counted = dice.min(key[*counter]);
                key[*counter] -= counted;
                if matches!(self, Sieve::Take(..)) { counted } else { dice - counted }
            }
            Sieve::Only(low, high, inner) => {
                inner.pass(number, dice, key) * i64::from((*low..=*high).contains(&number))
            }
            Sieve::Join(both) => both[0].pass(number, dice, key) + both[1].pass(number, dice, key),
            Sieve::Without(both) => (both[0].pass(number, dice, key) - both[1].pass(number, dice, key)).max(0),
        }
    }

    fn is_spent(&self, key: &[i64], number: i64, is_rising: bool) -> bool {
        let is_spent = |inner: &Sieve| inner.is_spent(key, number, is_rising);
        match self {
            Sieve::All => false,
            Sieve::Nothing => true,
            Sieve::Take(counter, inner) => key[*counter] == 0 || is_spent(inner),
            Sieve::Skip(_, inner) => is_spent(inner),
            Sieve::Only(low, high, inner) => {
                (if is_rising { number > *high } else { number < *low }) || is_spent(inner)
            }
            Sieve::Join(both) => both.iter().all(is_spent),
            Sieve::Without(both) => is_spent(&both[0]),
        }
    }
}

pub(super) fn swept(pool: &[Dice], wanted: &[Wanted], bench: &mut Bench<'_>) -> Result<Falls, Fault> {
    let has = |test: fn(&Part<i64>) -> bool| wanted.iter().any(|wanted| wanted.part.any(test));
    let is_rising = !has(|part| matches!(part, Part::Highest(..)));
    let needs_whole = wanted.iter().any(|wanted| *wanted == whole());
    let plan = Plan::new(pool, wanted, is_rising).or_else(|| Plan::new(pool, wanted, !is_rising));
    match plan.filter(|_| !needs_whole || wanted.len() == 1) {
        Some(plan) => sweep(pool, &plan, widest(wanted), bench),
        None => from_whole_hands(pool, wanted, bench),
    }
}

fn whole() -> Wanted {
    Wanted { reading: Reading::Whole, part: Part::All(Origin::Fresh) }
}

fn from_whole_hands(pool: &[Dice], wanted: &[Wanted], bench: &mut Bench<'_>) -> Result<Falls, Fault> {
    let mut merged: IndexMap<Key, f64, FxBuildHasher> = IndexMap::default();
    for (hand, chance) in swept(pool, &[whole()], bench)?.iter() {
        let hand = bench.hands.get(hand[0]).clone();
        let readings = wanted.iter().map(|wanted| wanted.of(&hand, &Hand::default(), bench.symbols, bench.hands));
        *merged.entry(readings.collect()).or_default() += chance;
        bench.spend(4 * LOOK_UP * wanted.len(), || 0)?;
    }
    let mut falls = Falls { width: wanted.len(), ..Falls::default() };
    merged.into_iter().for_each(|(values, chance)| falls.push(values, chance));
    Ok(falls)
}

fn sweep(pool: &[Dice], plan: &Plan, lane: Option<usize>, bench: &mut Bench<'_>) -> Result<Falls, Fault> {
    let mut sweep = Sweep {
        plan,
        lane,
        partial_hands: Vec::new(),
        known_hands: FxHashMap::default(),
        going: Table::default(),
        done: Table::default(),
        cells: 0,
    };
    sweep.going.insert(plan.start.clone(), certain());
    let mut sides_left: Vec<usize> = pool.iter().map(|dice| dice.die.sides()).collect();
    let mut faces = Vec::from_iter(sides_by_face(pool));
    if !plan.is_rising {
        faces.reverse();
    }
    for (face, sides) in faces {
        let mut showing = Vec::new();
        for ((dice, sides), left) in pool.iter().zip(sides).zip(&mut sides_left) {
            showing.push(binomials(dice.count as usize, if sides == 0 { 0.0 } else { sides as f64 / *left as f64 }));
            *left -= sides;
            bench.spend((dice.count * dice.count) as usize, || 0)?;
        }
        sweep.take(face, &showing, bench)?;
        if sweep.going.is_empty() {
            break;
        }
    }
    let width = plan.sieves.len();
    let mut falls = Falls::of(std::mem::take(&mut sweep.done), width, lane);
    for (at, value) in falls.values.iter_mut().enumerate() {
        if plan.sieves[at % width].0 == Reading::Whole {
            *value = bench.hands.number(&sweep.hand(*value));
        }
    }
    Ok(falls)
}

/// For each face, how many sides of each kind of die show it.
fn sides_by_face(pool: &[Dice]) -> BTreeMap<Face, Vec<usize>> {
    let mut faces = BTreeMap::new();
    for (kind, dice) in pool.iter().enumerate() {
        dice.die.faces().for_each(|face| faces.entry(face).or_insert_with(|| vec![0; pool.len()])[kind] += 1);
    }
    faces
}

/// For each number of dice, each number of them that can show a face, with its chance.
fn binomials(most: usize, chance: f64) -> Vec<Vec<(i64, f64)>> {
    let mut row = vec![1.0];
    let mut rows = Vec::new();
    for _ in 0..=most {
        rows.push((0..).zip(row.iter().copied()).filter(|(_, chance)| *chance > 0.0).collect());
        row.push(0.0);
        for shown in (0..row.len()).rev() {
            row[shown] = row[shown] * (1.0 - chance) + shown.checked_sub(1).map_or(0.0, |fewer| row[fewer] * chance);
        }
    }
    rows
}

struct Sweep<'a> {
    plan: &'a Plan,
    lane: Option<usize>,
    /// Each hand so far is an earlier one, given by its place from 1, with some more dice.
    partial_hands: Vec<(i64, Face, u32)>,
    known_hands: FxHashMap<(i64, Face, u32), i64>,
    /// The results so far that later faces can still change.
    going: Table,
    done: Table,
    cells: usize,
}

impl Sweep<'_> {
    fn take(&mut self, face: Face, showing: &[Vec<Vec<(i64, f64)>>], bench: &mut Bench<'_>) -> Result<(), Fault> {
        let adds: Vec<Option<i64>> = self.plan.sieves.iter().map(|(it, _)| it.of_one(face, bench.symbols)).collect();
        for (key, spread) in std::mem::take(&mut self.going) {
            let rows: SmallVec<[&[(i64, f64)]; 4]> =
                showing.iter().zip(&key).map(|(rows, left)| &rows[*left as usize][..]).collect();
            let ways = rows.iter().fold(1_usize, |ways, row| ways.saturating_mul(row.len()));
            bench.foresee((ways as u64).saturating_mul(LOOK_UP as u64))?;
            // Once enough dice are kept, more of them change nothing, so like results come in runs.
            let mut run: Option<(Key, i64, f64)> = None;
            for way in 0..=ways {
                let next = (way < ways).then(|| self.step(&key, face, &adds, &rows, way));
                if let (Some((key, shift, chance)), Some(next)) = (&mut run, &next)
                    && (&*key, *shift) == (&next.0, next.1)
                {
                    *chance += next.2;
                } else if let Some((key, shift, chance)) = std::mem::replace(&mut run, next) {
                    let is_done = key[..self.plan.kinds].iter().all(|left| *left == 0);
                    let table = if is_done { &mut self.done } else { &mut self.going };
                    self.cells += table.entry(key).or_default().add(&spread, shift, chance);
                    bench.spend(2 * LOOK_UP + spread.cells() / 2, || self.bytes())?;
                }
            }
            self.cells = self.cells.saturating_sub(spread.cells());
            bench.spend(ways * (LOOK_UP / 2 + 2 * key.len()), || self.bytes())?;
        }
        Ok(())
    }

    fn hand(&self, mut place: i64) -> Hand {
        let mut hand = Hand::default();
        while let Some((earlier, face, dice)) = (place as usize).checked_sub(1).map(|at| self.partial_hands[at]) {
            hand.add(face, dice);
            place = earlier;
        }
        hand
    }

    fn bytes(&self) -> usize {
        2 * table_bytes(&self.going, self.cells) + table_bytes(&self.done, 0) + 3 * size_of_val(&*self.partial_hands)
    }

    /// One way for the dice to show a face: the key after it, what it adds to the widest reading, and its chance.
    #[inline]
    fn step(
        &mut self,
        key: &Key,
        face: Face,
        adds: &[Option<i64>],
        rows: &[&[(i64, f64)]],
        mut way: usize,
    ) -> (Key, i64, f64) {
        let mut key = Key::from_slice(key);
        let mut dice = 0;
        let mut chance = 1.0;
        for (left, row) in key.iter_mut().zip(rows) {
            let (shown, likelihood) = row[way % row.len()];
            way /= row.len();
            *left -= shown;
            dice += shown;
            chance *= likelihood;
        }
        let first = key.len() - adds.len();
        let mut shift = 0;
        for (at, ((reading, sieve), each)) in self.plan.sieves.iter().zip(adds).enumerate().filter(|_| dice > 0) {
            let dice = sieve.pass(face.number.into(), dice, &mut key);
            let so_far = if self.lane == Some(at) { &mut shift } else { &mut key[first + at] };
            *so_far = match (each, reading) {
                (Some(each), _) => *so_far + each * dice,
                (None, Reading::Alike) => dice.max(*so_far),
                (None, _) if dice == 0 => *so_far,
                (None, _) => *self.known_hands.entry((*so_far, face, dice as u32)).or_insert_with_key(|hand| {
                    self.partial_hands.push(*hand);
                    self.partial_hands.len() as i64
                }),
            };
        }
        if key[..self.plan.kinds].iter().all(|left| *left == 0) || self.plan.is_finished(&key, face) {
            key[..first].fill(0);
        }
        (key, shift, chance)
    }
}
