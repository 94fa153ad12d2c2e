//! Ordinary rolls of a Ubiquity pool.

use spellwright_engine::Pool;
use spellwright_kit::{Ordinary, Result, limits, refuse, words};

use super::cast::successes;

/// Reads `6u`, `6 dice` or a bare `6`.
pub(super) fn read(text: &str) -> Option<Result<Ordinary>> {
    let text = text.trim().to_lowercase();
    let count = ["u", "dice", "die"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text).trim_end();
    let is_count = !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit());
    is_count.then(|| pool(count.parse().unwrap_or(i32::MAX)))
}

fn pool(dice: i32) -> Result<Ordinary> {
    if !(1..=limits::DICE).contains(&dice) {
        refuse!("a pool has from 1 die to the limit of {} dice; roll a number between", limits::DICE);
    }
    let pool = Pool::coins(dice as u32);
    let same = pool.clone();
    let odds = move || {
        let mean: f64 = same.outcomes().map(|(tally, chance)| f64::from(tally[0]) * chance).sum();
        let near = (dice / 2 - 1..=dice / 2 + 2).filter(|needed| (1..=dice).contains(needed));
        let chances: Vec<String> =
            near.map(|needed| format!("{} for {needed} or more", words::percent(at_least(&same, needed)))).collect();
        format!("{} successes on average; {}", words::figure(mean), chances.join(", "))
    };
    Ok(Ordinary { pool, tell: Box::new(|rolled| successes(rolled.tally[0])), odds: Box::new(move |_| Ok(odds())) })
}

pub(super) fn at_least(pool: &Pool, needed: i32) -> f64 {
    pool.outcomes().filter(|(tally, _)| tally[0] >= needed).map(|(_, chance)| chance).sum()
}
