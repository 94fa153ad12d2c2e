//! The ways to pick from a hand. Those that read alike are one way.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Bench, Falls, Key, LOOK_UP};
use crate::{
    Face, Hand,
    hand::{Origin, Wanted},
    run::Fault,
};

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
    let plain: Key = wanted.iter().map(|it| it.of(plain, &from.without(plain), bench.symbols, bench.hands)).collect();
    falls.clear(wanted.len());
    falls.push(plain.iter().copied(), 1.0);
    if wanted.iter().all(Wanted::is_a_total) {
        let adds = |wanted: &Wanted, face, origin| wanted.of_one(face, origin, bench.symbols);
        let left = |it| from.0.iter().map(|(face, count)| adds(it, *face, Origin::Left) * i64::from(*count)).sum();
        let start: Key = wanted.iter().map(left).collect();
        let run = |&(face, count): &(Face, u32)| {
            let moved = wanted.iter().map(|it| adds(it, face, Origin::Fresh) - adds(it, face, Origin::Left));
            (moved.collect(), i64::from(count).min(most))
        };
        let runs: SmallVec<[(Key, i64); 8]> = from.0.iter().map(run).collect();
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
    let plain = origin + offset(&mut plain.iter().zip(start).map(|(plain, start)| plain - start));
    // The fewest dice that give each cell; and each cell that is found, with its row among the falls.
    let mut fewest = vec![u16::MAX; cells as usize];
    let mut found: Vec<Found> = Vec::with_capacity(cells as usize);
    let note = |falls: &mut Falls, cell: i64, from: Option<usize>, adds: &[i64], taken: i64| {
        if cell == plain {
            return 0;
        }
        match from {
            Some(row) => falls.push_moved(row, adds, taken),
            None => falls.push(start.iter().copied(), 1.0),
        }
        falls.count() - 1
    };
    fewest[origin as usize] = 0;
    found.push(Found { cell: origin, row: note(falls, origin, None, &[], 0), dice: 0 });
    for (adds, count) in runs {
        let step = offset(&mut adds.iter().copied());
        found.iter_mut().for_each(|it| it.dice = fewest[it.cell as usize].into());
        for at in 0..found.len() {
            let Found { mut cell, row, dice } = found[at];
            for taken in 1..(*count).min(most - dice) + 1 {
                cell += step;
                let fewest = &mut fewest[cell as usize];
                if *fewest == u16::MAX {
                    found.push(Found { cell, row: note(falls, cell, Some(row), adds, taken), dice: 0 });
                }
                *fewest = (*fewest).min((dice + taken) as u16);
            }
        }
    }
    true
}

#[derive(Clone, Copy)]
struct Found {
    cell: i64,
    row: usize,
    /// The fewest dice that gave it, before the face in hand.
    dice: i64,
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
