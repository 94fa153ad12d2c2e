//! Readings to which each die adds alone.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Bench, Falls, Key, LOOK_UP, Table, certain, table_bytes, widest};
use crate::{Dice, Die, Hand, hand::Wanted, run::Fault};

pub(super) fn added(pool: &[Dice], wanted: &[Wanted], bench: &mut Bench<'_>) -> Result<Falls, Fault> {
    let lane = widest(wanted);
    let mut table = Table::from_iter([(Key::from_elem(0, wanted.len()), certain())]);
    for Dice { count, die } in pool {
        let faces = faces(die, wanted, lane, bench);
        for left in (0..*count as u64).rev() {
            let before = bench.spent;
            let mut next = Table::default();
            let mut cells = 0;
            for (key, spread) in &table {
                for (others, shifts) in &faces {
                    let moved =
                        next.entry(key.iter().zip(others).map(|(key, other)| key + other).collect()).or_default();
                    cells += shifts.iter().map(|(shift, chance)| moved.add(spread, *shift, *chance)).sum::<usize>();
                    bench.spend(LOOK_UP + shifts.len() * (4 + spread.cells() / 2), || 2 * table_bytes(&next, cells))?;
                }
            }
            // No die costs less than the one before it.
            bench.foresee(left * (bench.spent - before))?;
            table = next;
        }
    }
    Ok(Falls::of(table, wanted.len(), lane))
}

type Shifts = IndexMap<i64, f64, FxBuildHasher>;

/// What each face adds to the widest reading, with its chance, by what it adds to the others.
fn faces(
    die: &Die,
    wanted: &[Wanted],
    lane: Option<usize>,
    bench: &mut Bench<'_>,
) -> IndexMap<Key, Shifts, FxBuildHasher> {
    let mut faces: IndexMap<Key, Shifts, FxBuildHasher> = IndexMap::default();
    for face in die.faces() {
        let alone = Hand::from_iter([face]);
        let mut adds: Key =
            wanted.iter().map(|it| it.of(&alone, &Hand::default(), bench.symbols, bench.hands)).collect();
        let shift = lane.map_or(0, |lane| std::mem::take(&mut adds[lane]));
        *faces.entry(adds).or_default().entry(shift).or_default() += 1.0;
    }
    for shifts in faces.values_mut() {
        shifts.values_mut().for_each(|sides| *sides /= die.sides() as f64);
        shifts.sort_unstable_keys();
    }
    faces
}
