//! The exact odds of a pool's tally.

use super::{Die, LANES, Pool, Tally};
use crate::measure::add_scaled;

/// Lays the possible tallies out in one array, so that adding a die is a few shifted sums.
pub(super) struct Grid {
    lanes: [bool; LANES],
    low: Tally,
    width: [usize; LANES],
}

fn extremes(die: &Die, lane: usize) -> (i32, i32) {
    let amounts = die.faces.iter().map(|face| face.tally[lane]);
    amounts.fold((i32::MAX, i32::MIN), |(low, high), amount| (low.min(amount), high.max(amount)))
}

impl Grid {
    pub(super) fn new(pool: &Pool, lanes: [bool; LANES]) -> Grid {
        let mut grid = Grid { lanes, low: [0; LANES], width: [1; LANES] };
        for (die, count) in &pool.dice {
            for lane in (0..LANES).filter(|lane| lanes[*lane]) {
                let (low, high) = extremes(die, lane);
                grid.low[lane] += low * *count as i32;
                grid.width[lane] += (high - low) as usize * *count as usize;
            }
        }
        grid
    }

    pub(super) fn cells(&self) -> usize {
        self.width.iter().fold(1, |cells, width| cells.saturating_mul(*width))
    }

    pub(super) fn spans(&self, tally: Tally) -> bool {
        (0..LANES).all(|lane| (0..self.width[lane] as i32).contains(&(tally[lane] - self.low[lane])))
    }

    /// Where a tally lies, counting each lane up from `low`.
    fn offset(&self, tally: Tally, low: Tally) -> usize {
        let lanes = (0..LANES).rev().filter(|lane| self.lanes[*lane]);
        lanes.fold(0, |at, lane| at * self.width[lane] + (tally[lane] - low[lane]) as usize)
    }

    fn tally(&self, mut at: usize) -> Tally {
        let mut tally = self.low;
        for (amount, width) in tally.iter_mut().zip(self.width).filter(|(_, width)| *width > 1) {
            *amount += (at % width) as i32;
            at /= width;
        }
        tally
    }

    pub(super) fn outcomes(self, pool: &Pool) -> impl Iterator<Item = (Tally, f64)> + use<> {
        let (mut chances, mut next) = (vec![1.0], Vec::new());
        for (die, count) in &pool.dice {
            let low = std::array::from_fn(|lane| extremes(die, lane).0);
            let mut offsets: Vec<usize> = die.faces.iter().map(|face| self.offset(face.tally, low)).collect();
            offsets.sort_unstable();
            for _ in 0..*count {
                next.clear();
                next.resize(chances.len() + offsets[offsets.len() - 1], 0.0);
                for alike in offsets.chunk_by(|a, b| a == b) {
                    add_scaled(&mut next[alike[0]..], &chances, alike.len() as f64 / offsets.len() as f64);
                }
                std::mem::swap(&mut chances, &mut next);
            }
        }
        let possible = chances.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0);
        possible.map(move |(at, chance)| (self.tally(at), chance))
    }
}

impl Pool {
    /// Every possible tally with its chance. Costs dice × faces × the product of the lanes' ranges.
    pub fn outcomes(&self) -> impl Iterator<Item = (Tally, f64)> + use<> {
        Grid::new(self, self.lanes_read).outcomes(self)
    }

    /// How many tallies [`Pool::outcomes`] has to consider.
    pub(crate) fn cells(&self) -> usize {
        Grid::new(self, self.lanes_read).cells()
    }
}
