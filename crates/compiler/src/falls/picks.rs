//! The ways to pick from a hand. Those that read alike are one way.

use rustc_hash::FxHashSet;

use super::{Bench, Falls, Key, LOOK_UP};
use crate::{Hand, hand::Wanted, run::Fault};

/// The largest table of results that is worth clearing for each hand.
const MOST_CELLS: i64 = 1 << 14;

/// Plain play's pick comes first.
pub(crate) fn picks(
    from: &Hand,
    most: i64,
    plain: &Hand,
    wanted: &[Wanted],
    falls: &mut Falls,
    bench: &mut Bench<'_>,
) -> Result<(), Fault> {
    let most = most.min(from.size());
    let mut read = |picked: &Hand, left: &Hand| -> Key {
        wanted.iter().map(|it| it.of(picked, left, bench.symbols, bench.hands)).collect()
    };
    let plain = read(plain, &from.without(plain));
    falls.clear(wanted.len());
    falls.push(plain.iter().copied(), 1.0);
    if wanted.iter().all(Wanted::is_a_total) {
        let none = Hand::default();
        let start = read(&none, from);
        let moved = |(face, count): &(crate::Face, u32)| {
            let alone = Hand::from_iter([*face]);
            let picked = read(&alone, &none);
            (
                picked.iter().zip(read(&none, &alone)).map(|(picked, left)| picked - left).collect(),
                i64::from(*count).min(most),
            )
        };
        let runs: Vec<(Key, i64)> = from.0.iter().map(moved).collect();
        if totals(&start, &runs, most, &plain, falls) {
            return bench.spend(falls.count() * runs.len(), || 0);
        }
    }
    each_pick(from, most, plain, wanted, falls, bench)
}

/// Finds the totals that some pick gives, in a table with a cell for each. False if that would be too large.
///
/// `runs` has, for each face, what picking one such die adds to each reading, and how many can be picked.
fn totals(start: &[i64], runs: &[(Key, i64)], most: i64, plain: &[i64], falls: &mut Falls) -> bool {
    let mut cells = 1_i64;
    let mut origin = 0;
    let mut strides = Key::new();
    for at in 0..start.len() {
        let adds = || runs.iter().map(|(adds, _)| adds[at]).chain([0]);
        let low = adds().min().unwrap_or(0) * most;
        let high = adds().max().unwrap_or(0) * most;
        strides.push(cells);
        origin -= low * cells;
        cells = cells.saturating_mul(high - low + 1);
        if cells > MOST_CELLS {
            return false;
        }
    }
    let offset =
        |adds: &mut dyn Iterator<Item = i64>| adds.zip(&strides).map(|(adds, stride)| adds * stride).sum::<i64>();
    // The fewest dice that give each cell, and where its values are.
    let mut fewest = vec![(u16::MAX, 0_u16); cells as usize];
    let mut found = vec![origin];
    let mut values = start.to_vec();
    let mut before = Vec::new();
    fewest[origin as usize] = (0, 0);
    for (adds, count) in runs {
        let step = offset(&mut adds.iter().copied());
        before.clear();
        before.extend(found.iter().map(|cell| (*cell, fewest[*cell as usize])));
        for &(cell, (dice, row)) in &before {
            for taken in 1..=(*count).min(most - i64::from(dice)) {
                let reached = &mut fewest[(cell + taken * step) as usize];
                if reached.0 == u16::MAX {
                    reached.1 = found.len() as u16;
                    found.push(cell + taken * step);
                    adds.iter()
                        .enumerate()
                        .for_each(|(at, adds)| values.push(values[row as usize * start.len() + at] + taken * adds));
                }
                reached.0 = reached.0.min(dice + taken as u16);
            }
        }
    }
    let plain = origin + offset(&mut plain.iter().zip(start).map(|(plain, start)| plain - start));
    for (values, _) in values.chunks(start.len()).zip(found).filter(|(_, cell)| *cell != plain) {
        falls.push(values.iter().copied(), 1.0);
    }
    true
}

/// Tries every different pick, counting up like an odometer.
fn each_pick(
    from: &Hand,
    most: i64,
    plain: Key,
    wanted: &[Wanted],
    falls: &mut Falls,
    bench: &mut Bench<'_>,
) -> Result<(), Fault> {
    let mut seen = FxHashSet::from_iter([plain]);
    let mut taken = vec![0; from.0.len()];
    let mut size = 0;
    loop {
        let mut counts = taken.iter().copied();
        let picked = from.keeping(|_, _| counts.next().unwrap_or(0));
        let left = from.without(&picked);
        let values: Key = wanted.iter().map(|it| it.of(&picked, &left, bench.symbols, bench.hands)).collect();
        if seen.insert(values.clone()) {
            falls.push(values, 1.0);
        }
        bench.spend((4 * LOOK_UP + 8 * taken.len()) * (1 + wanted.len()), || seen.capacity() * size_of::<Key>())?;
        let turned = taken.iter_mut().zip(&from.0).any(|(taken, (_, count))| {
            let turns = *taken < *count && size < most;
            size += if turns { 1 } else { -i64::from(*taken) };
            *taken = if turns { *taken + 1 } else { 0 };
            turns
        });
        if !turned {
            return Ok(());
        }
    }
}
