//! A campaign's log against the exact odds of the casts that were really made.

mod dice;
mod outcomes;

use spellwright_campaign::{Campaign, Result};
use spellwright_engine::Who;
use spellwright_kit::{Finished, Line, Rules};

use self::{dice::Dice, outcomes::Outcomes};
use crate::Exhibit;

/// The chance that a table of fair results is wrongly called unusual.
const FALSE_ALARM: f64 = 0.05;

/// Running totals, so that a log of any length is read in one pass.
#[derive(Default)]
pub struct Playtest {
    outcomes: Outcomes,
    dice: Dice,
}

impl Playtest {
    /// Reads every entry that stands, secret ones too, so the result is for the GM alone.
    pub fn of(campaign: &Campaign) -> Result<Playtest> {
        let mut playtest = Playtest::default();
        campaign.each_entry(Who::Gm, |entry| {
            if !entry.undone {
                playtest.add(&entry.lines, &entry.finished);
            }
            Ok(())
        })?;
        Ok(playtest)
    }

    /// Counts one entry of the log.
    pub fn add(&mut self, lines: &[Line], finished: &[Finished]) {
        lines.iter().filter_map(|line| line.rolled.as_ref()).for_each(|rolled| self.dice.add(rolled));
        finished.iter().for_each(|cast| self.outcomes.add(cast));
    }

    /// One exhibit for each kind of cast, and then one for the dice.
    pub fn exhibits(&self, rules: &Rules) -> Vec<Exhibit> {
        self.outcomes.exhibits(rules).into_iter().chain([self.dice.exhibit()]).collect()
    }
}

/// Whether a result is too rare for luck, given how many were looked at together.
fn is_unusual(luck: f64, tests: usize) -> bool {
    luck < FALSE_ALARM / tests as f64
}
