//! The kit with no magic system in it. One test program, since each costs a link.

mod durations;
mod everyone;
mod input;
mod pasted;
mod roll_tables;
mod rules;

fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() }
}
