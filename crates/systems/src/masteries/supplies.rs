//! What it takes to move a check or raise a die, worked out before a cast begins.

use super::pack::{MOST_RUNGS, Pack};

/// A row can start a whole ladder below the lowest die, and the last artifact can overshoot the top.
pub(super) const MOST_STEPS: i32 = 3 * MOST_RUNGS;

/// The fewest ingredients that move a check this far, when `synergy` of them are high-synergy.
pub(super) fn ingredients_for(pack: &Pack, distance: i32, synergy: i32) -> i32 {
    let reach = pack.synergy_moves.get();
    let strong = synergy.min((distance + reach - 1) / reach);
    strong + (distance - strong * reach).max(0)
}

/// For each number of steps from 0, the fewest artifacts that give exactly that many, as places in
/// `artifacts`, which holds each one's steps.
pub(super) fn drains(artifacts: &[i32]) -> Vec<Option<Vec<usize>>> {
    let mut fewest: Vec<Option<Vec<usize>>> = vec![None; MOST_STEPS as usize + 1];
    fewest[0] = Some(Vec::new());
    for (at, steps) in artifacts.iter().map(|steps| *steps as usize).enumerate() {
        for total in (steps..fewest.len()).rev() {
            let Some(rest) = &fewest[total - steps] else { continue };
            if fewest[total].as_ref().is_none_or(|best| rest.len() + 1 < best.len()) {
                fewest[total] = Some(rest.iter().copied().chain([at]).collect());
            }
        }
    }
    fewest
}
