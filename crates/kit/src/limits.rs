//! Limits on input, set far above real play.

/// Dice in a pool, rolls or casts in a run, and a threshold.
pub const DICE: i32 = 200;
/// Ingredients, artifacts, Style and targets.
pub const SUPPLIES: i32 = 100;
pub const ASSISTANTS: i32 = 20;
pub const BOOSTS: i32 = 10;
/// Complexity and Spell Total.
pub const TOTAL: i32 = 1_000;
/// Sides of a numbered die.
pub const SIDES: i32 = 1_000;
/// Sides of the die that a roll table is rolled with.
pub const TABLE_SIDES: i32 = 10_000;
pub const SWEEP_ROWS: usize = 100_000;
pub const SIMULATED_CASTS: u64 = 100_000_000;
/// In characters.
pub const NAME: usize = 200;
pub const NOTE: usize = 10_000;
/// In bytes.
pub const RULES_FILE: usize = 1_000_000;
pub const IMPORTED_FILE: usize = 20_000_000;
