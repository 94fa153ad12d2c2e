//! What one rulebook may ask for. Each is far above any game, and keeps a stranger's file from doing harm.

pub const DECLARATIONS: usize = 1_000;
pub const MEASURES: usize = 32;
pub const SYMBOLS: usize = 16;
/// In one cast, with each procedure counted wherever it is called.
pub const STEPS: usize = 10_000;
/// In all casts together.
pub const ALL_STEPS: usize = 100_000;
/// Steps, names, numbers and signs in all casts together.
pub const WORDS: usize = 500_000;
/// After this many, the rest of a rulebook is not checked.
pub const MISTAKES: usize = 200;
/// Calls, blocks and expressions within each other.
pub const NESTING: usize = 120;
/// In one roll or one hand.
pub const DICE: i64 = 1_000;
/// Of one die.
pub const FACES: i64 = 10_000;
/// On one face, of its number or of a symbol.
pub const PIPS: i64 = 1_000_000;
/// The amounts in one choice.
pub const AMOUNTS: i64 = 10_000;
/// Of one `repeat`.
pub const TURNS: i64 = 1_000_000;
/// An input or a rule, either way.
pub const SETTING: i64 = 1_000_000_000;
/// Steps in a row, with no roll or choice among them.
pub const STEPS_BETWEEN_ROLLS: usize = 10_000_000;
/// The work of finding how one roll can fall, or how one hand can be picked from: a few seconds.
pub const STEPS_FOR_A_ROLL: u64 = 1_500_000_000;
