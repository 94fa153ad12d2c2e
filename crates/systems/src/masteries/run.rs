//! A machine's constants: one mastery's table and one caster's means, laid out for quick reading.

use std::{marker::PhantomData, ops::Range};

use super::{
    die::{MagicDie, Rung},
    pack::{MOST_FACES, MOST_RUNGS, Pack},
    spending::Preset,
    state::{Numbering, Phase, State},
    supplies,
    table::{Mastery, Row},
};

/// What a caster brings to a run of spells.
pub(super) struct Outset {
    pub(super) spells: i32,
    pub(super) die: MagicDie,
    pub(super) boon: i32,
    pub(super) knows_another: bool,
    pub(super) ingredients: i32,
    /// How many of the ingredients are high-synergy. For a single spell only.
    pub(super) synergy: i32,
    /// Each charged artifact's steps. They may differ for a single spell only.
    pub(super) artifacts: Vec<i32>,
}

impl Outset {
    /// A rested caster with a second mastery, ordinary ingredients and artifacts of one step.
    pub(super) fn fresh(full: Rung, spells: i32, ingredients: i32, artifacts: i32) -> Outset {
        let (die, artifacts) = (MagicDie::fresh(full), vec![1; artifacts as usize]);
        Outset { spells, die, boon: 0, knows_another: true, ingredients, synergy: 0, artifacts }
    }
}

/// The faces of the check that give the same row, or the same choice of rows.
#[derive(Clone, Default)]
pub(super) struct Band {
    pub(super) low: i8,
    pub(super) rows: Range<usize>,
}

/// Spells cast one after another through one mastery, yielding the measures `M`.
pub(super) struct Run<M> {
    pub(super) first: State,
    pub(super) numbering: Numbering,
    /// In order of their rolls, so that a choice's rows are neighbours.
    pub(super) rows: Vec<Row>,
    /// Where each of `rows` stands in the table as written.
    pub(super) places: Vec<usize>,
    /// By face.
    bands: [Band; MOST_FACES as usize + 1],
    pub(super) faces: i8,
    /// By rung.
    pub(super) sides: [u8; (MOST_RUNGS as usize).next_power_of_two()],
    pub(super) top: Rung,
    /// By rung: the boon past which every row already rolls the top die.
    boon_caps: [i8; MOST_RUNGS as usize],
    pub(super) knows_another: bool,
    /// Whether ingredients are spent before the check is seen.
    pub(super) blind: bool,
    /// By face, or at 0 for a check not yet seen: the moves worth making, shortest first.
    pub(super) moves: Vec<Vec<i8>>,
    /// Ingredients by distance, and artifacts by steps.
    pub(super) move_costs: [u8; MOST_FACES as usize],
    pub(super) drain_costs: Vec<Option<u8>>,
    /// The most that one spell can use.
    pub(super) most_ingredients: u8,
    pub(super) most_artifacts: u8,
    pub(super) most_steps: i8,
    pub(super) has_luck: bool,
    pub(super) luck_sides: u8,
    pub(super) is_utility: bool,
    /// The ready ways to spend the points. With none, the points are only counted.
    pub(super) presets: Vec<Preset>,
    measures: PhantomData<M>,
}

impl<M> Run<M> {
    pub(super) fn new(pack: &Pack, table: &Mastery, outset: &Outset) -> Run<M> {
        let (faces, top) = (pack.check_die.get(), pack.top());
        let mut places: Vec<usize> = (0..table.rows.len()).collect();
        places.sort_by_key(|place| table.rows[*place].roll);
        let rows: Vec<Row> = places.iter().map(|place| table.rows[*place].clone()).collect();
        let bands: [Band; _] = std::array::from_fn(|face| {
            let Some(start) = rows.iter().position(|row| row.covers(face as i32)) else { return Band::default() };
            Band { low: rows[start].roll.0.get() as i8, rows: start..start + table.rows_at(face as i32).count() }
        });
        let move_costs = std::array::from_fn(|by| supplies::ingredients_for(pack, by as i32, outset.synergy) as u8);
        let drains = supplies::drains(&outset.artifacts);
        let lowest = rows.iter().map(|row| row.steps.get()).min().unwrap_or(0).min(0);
        let mut run = Run {
            first: State {
                phase: Phase::Check(0),
                spells: outset.spells as u8,
                die: outset.die,
                boon: 0,
                ingredients: outset.ingredients as u8,
                artifacts: outset.artifacts.len() as u8,
            },
            moves: (0..=faces as i8).map(|face| moves(&bands[..=faces as usize], face)).collect(),
            boon_caps: std::array::from_fn(|rung| boon_cap(&rows, rung as Rung, top)),
            sides: std::array::from_fn(|rung| pack.ladder[rung.min(top as usize)].get() as u8),
            most_ingredients: move_costs[faces as usize - 1],
            most_artifacts: (i32::from(top) - lowest) as u8,
            most_steps: drains.iter().rposition(Option::is_some).unwrap_or(0) as i8,
            drain_costs: drains.iter().map(|drain| drain.as_ref().map(|drained| drained.len() as u8)).collect(),
            rows,
            places,
            bands,
            move_costs,
            top,
            faces: faces as i8,
            knows_another: outset.knows_another,
            blind: !pack.ingredients_after_roll,
            has_luck: false,
            luck_sides: 1,
            is_utility: false,
            presets: Vec::new(),
            numbering: Numbering::default(),
            measures: PhantomData,
        };
        run.first.boon = run.useful_boon(outset.die, outset.boon);
        run.numbering = Numbering::new(run.first, run.boon_caps[0]);
        run
    }

    /// Whether a saved phase is one that this machine can be in.
    pub(super) fn admits(&self, phase: Phase) -> bool {
        match phase {
            Phase::Check(by) => by.unsigned_abs() < self.faces as u8,
            Phase::Seen(face) | Phase::Choose(face) => (1..=self.faces).contains(&face),
            Phase::Roll(power) => (0..=self.top).contains(&power.rung()) && power.is_valid(),
            Phase::Drain(power) => power.is_valid(),
            _ => true,
        }
    }

    #[inline]
    pub(super) fn band(&self, face: i8) -> &Band {
        &self.bands[face as usize]
    }

    #[inline]
    pub(super) fn rows_at(&self, face: i8) -> &[Row] {
        &self.rows[self.band(face).rows.clone()]
    }

    /// A check stays on its die, however far it is moved.
    #[inline]
    pub(super) fn moved(&self, face: i8, by: i8) -> i8 {
        (face + by).max(1).min(self.faces)
    }

    #[inline]
    pub(super) fn useful_boon(&self, die: MagicDie, boon: i32) -> i8 {
        boon.min(self.boon_caps[die.rolls() as usize].into()) as i8
    }

    /// A low count of best play's states: each spell's faces, for each stock that it can begin with.
    pub(super) fn least_searched(&self) -> u64 {
        let harmless = |row: &Row| row.works && row.deplete.get() + row.shrink.get() == 0;
        if !self.rows.iter().any(harmless) {
            return 0;
        }
        let spells = u64::from(self.first.spells);
        let stocks = |held: u8, most: u8, spent: u64, cast: u64| {
            let useful = u64::from(most) * (spells - cast);
            1 + u64::from(held).min(useful) - u64::from(held).saturating_sub(spent * cast).min(useful)
        };
        let moves = self.moves[1].len() as u64;
        let wears = self.rows.iter().any(|row| row.deplete.get() + row.boon.get() > 0);
        let states = |cast| {
            stocks(self.first.ingredients, self.most_ingredients, moves, cast)
                * stocks(self.first.artifacts, self.most_artifacts, 1, cast)
                * if wears { 1 + cast.min(self.first.die.full as u64) } else { 1 }
        };
        (0..spells).map(states).sum::<u64>() * if self.first.ingredients > 0 { self.faces as u64 } else { 1 }
    }
}

/// From a face, only the nearest face of each other band is worth the ingredients.
fn moves(bands: &[Band], face: i8) -> Vec<i8> {
    let faces = bands.len() as i8 - 1;
    let low = |face: i8| bands[face as usize].low;
    let enters_a_band = |by: &i8| (1..=faces).contains(&(face + by)) && low(face + by) != low(face + by - by.signum());
    (1..faces).flat_map(|distance| [distance, -distance]).filter(|by| face == 0 || enters_a_band(by)).collect()
}

fn boon_cap(rows: &[Row], rung: Rung, top: Rung) -> i8 {
    // A failure keeps the boon, so if one can lower the die, the boon may be needed at the very bottom.
    let sinks = rows.iter().any(|row| !row.works && row.deplete.get() + row.shrink.get() > 0);
    let die = MagicDie::fresh(if sinks { 0 } else { rung });
    let rolled = |row: &Row| die.depleted(row.deplete.get() as i8).rolls() + row.steps.get() as i8;
    rows.iter().filter(|row| row.works).map(|row| top - rolled(row)).max().unwrap_or(0).max(0)
}
