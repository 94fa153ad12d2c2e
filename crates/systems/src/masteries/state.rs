//! Where a run of spells stands, in one machine word.

use serde::{Deserialize, Serialize};
use spellwright_engine::Place;

use super::{
    die::{MagicDie, Rung},
    pack::MOST_RUNGS,
    table::MOST_MULTIPLIER,
};

/// A roll's rung and multiplier, sharing a byte. The rung may be a whole ladder below the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Power(u8);

impl Power {
    const RUNGS: u8 = 2 * MOST_RUNGS as u8;
    const HIGHEST: Rung = MOST_RUNGS as Rung - 1;

    #[inline]
    pub(super) fn new(rung: Rung, multiplier: u8) -> Power {
        Power((multiplier - 1) * Power::RUNGS + (Power::HIGHEST - rung) as u8)
    }

    #[inline]
    pub(super) fn rung(self) -> Rung {
        Power::HIGHEST - (self.0 % Power::RUNGS) as Rung
    }

    #[inline]
    pub(super) fn multiplier(self) -> u8 {
        self.0 / Power::RUNGS + 1
    }

    pub(super) fn is_valid(self) -> bool {
        i32::from(self.multiplier()) <= MOST_MULTIPLIER
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    /// Ingredients may be spent blind.
    Commit,
    /// The check is due, and will be moved this far.
    Check(i8),
    /// The check shows this face, and ingredients may move it.
    Seen(i8),
    /// The check stands, in the choice that begins at this face.
    Choose(i8),
    /// Artifacts may raise this roll, whose rung is not yet held to the ladder.
    Drain(Power),
    Roll(Power),
    Luck,
    LuckRoll,
    Spend,
    Done,
}

/// Once a row has been taken, all but the phase describe the caster as the next spell finds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) phase: Phase,
    /// Spells whose row is still to be taken.
    pub(super) spells: u8,
    pub(super) die: MagicDie,
    pub(super) boon: i8,
    pub(super) ingredients: u8,
    pub(super) artifacts: u8,
}

impl State {
    #[inline]
    pub(super) fn at(self, phase: Phase) -> State {
        State { phase, ..self }
    }

    pub(super) fn is_before_row(self) -> bool {
        matches!(self.phase, Phase::Commit | Phase::Check(_) | Phase::Seen(_) | Phase::Choose(_))
    }
}

/// Numbers the states of one run. Supplies and the full die only ever fall, so the first state
/// bounds every digit, and none needs checking.
#[derive(Default)]
pub(super) struct Numbering {
    ingredients: u64,
    spells: u64,
    now: u64,
    full: u64,
    boon: u64,
    phase: u64,
}

impl Numbering {
    /// The digits that take every value are the lowest, so that the solver's pages are full.
    pub(super) fn new(first: State, most_boon: i8) -> Numbering {
        let ingredients = u64::from(first.artifacts) + 1;
        let spells = ingredients * (u64::from(first.ingredients) + 1);
        let now = spells * (u64::from(first.spells) + 1);
        let full = now * (first.die.full as u64 + 2);
        let boon = full * (first.die.full as u64 + 1);
        Numbering { ingredients, spells, now, full, boon, phase: boon * (most_boon as u64 + 1) }
    }

    #[inline(always)]
    pub(super) fn place(&self, state: State) -> Place {
        let phase = match state.phase {
            Phase::Check(by) => 5 * u64::from(by as u8),
            Phase::Seen(face) => 5 * u64::from(face as u8) + 1,
            Phase::Choose(face) => 5 * u64::from(face as u8) + 2,
            Phase::Drain(power) => 5 * u64::from(power.0) + 3,
            Phase::Roll(power) => 5 * u64::from(power.0) + 4,
            _ => return Place::NONE,
        };
        let number = phase * self.phase
            + state.boon as u64 * self.boon
            + state.die.full as u64 * self.full
            + (state.die.now + 1) as u64 * self.now
            + u64::from(state.spells) * self.spells
            + u64::from(state.ingredients) * self.ingredients
            + u64::from(state.artifacts);
        Place::ZERO.digit(number as i64, i64::MAX)
    }
}
