//! What goes wrong in real use: kills, full disks, crowds, mangled input and limits.
//!
//! `FAULTS=50 cargo test --test faults -- --nocapture` runs fifty times as many seeded cases, and prints the counts.

mod backups;
#[cfg(unix)]
mod disk;
mod fixtures;
mod folder;
mod fuzz;
mod growth;
mod kills;
mod limits;
mod mangle;
mod server;
#[cfg(unix)]
mod whole;
mod writers;

use rand::SeedableRng;
use spellwright_engine::Roller;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

/// The cases to run, each with dice of its own. `FAULTS_FROM` starts at a later one.
fn cases(usually: u64) -> impl Iterator<Item = (u64, Roller)> {
    let (first, count) = (setting("FAULTS_FROM").unwrap_or(0), usually * setting("FAULTS").unwrap_or(1));
    (first..first + count).map(|case| (case, Roller::seed_from_u64(case)))
}
