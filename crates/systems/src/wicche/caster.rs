//! A wicche's sheet. Its numbers count even past the limits of the rules, where the GM may have put them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use spellwright_kit::{Result, refuse};

use super::{
    pack::{MOST, Marks, Pack},
    study::{self, Study},
};

/// Far more than the 160 that there are without house rules.
const MOST_STUDIES: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caster {
    pub(super) fatigue: i32,
    pub(super) studies: Vec<Known>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Known {
    #[serde(rename = "name")]
    pub(super) study: Study,
    pub(super) level: i32,
    pub(super) ticks: i32,
}

impl Known {
    /// Ticks past a full circle, which play never marks, start the next one.
    pub(super) fn spend_circle(&mut self, pack: &Pack) {
        self.ticks = (self.ticks - pack.practice_circle.get()).max(0);
    }

    pub(super) fn is_full(&self, pack: &Pack) -> bool {
        self.ticks >= pack.practice_circle.get()
    }

    pub(super) fn can_rise(&self, pack: &Pack) -> bool {
        self.is_full(pack) && self.level < pack.max_level.get()
    }
}

impl Caster {
    pub(super) fn check(&self) -> Result<()> {
        let numbers = self.studies.iter().flat_map(|known| [("a level", known.level), ("practice", known.ticks)]);
        if let Some((what, _)) = numbers.chain([("fatigue", self.fatigue)]).find(|(_, n)| !(0..=MOST).contains(n)) {
            refuse!("{what} is a whole number from 0 to {MOST}");
        }
        if self.studies.len() > MOST_STUDIES {
            refuse!("this spell book is past the limit of {MOST_STUDIES} studies; strike some out");
        }
        let mut seen = HashSet::new();
        match self.studies.iter().find(|known| !seen.insert(&known.study)) {
            Some(twin) => refuse!("{} is already in the spell book; choose another study", twin.study),
            None if seen.is_empty() => refuse!("a wicche knows at least one study; add another first"),
            None => Ok(()),
        }
    }

    /// How much of the clock is filled.
    pub(super) fn fatigue(&self, pack: &Pack) -> i32 {
        self.fatigue.min(pack.fatigue_clock.get())
    }

    pub(super) fn is_exhausted(&self, pack: &Pack) -> bool {
        self.fatigue >= pack.fatigue_clock.get()
    }

    pub(super) fn names(&self) -> Vec<&Study> {
        self.studies.iter().map(|known| &known.study).collect()
    }

    pub(super) fn known(&self, study: &Study) -> Option<&Known> {
        self.studies.iter().find(|known| known.study == *study)
    }

    pub(super) fn known_mut(&mut self, study: &Study) -> Option<&mut Known> {
        self.studies.iter_mut().find(|known| known.study == *study)
    }

    /// Why `study` cannot be used, for a wicche who does not know it.
    pub(super) fn ignorance(&self, name: &str, study: &Study) -> String {
        format!("{name} does not know {study}; did you mean {}?", study::either(self.names()))
    }

    /// The studies that a full circle in `from` could buy.
    pub(super) fn neighbours(&self, from: &Study, pack: &Pack) -> Vec<Study> {
        let known: HashSet<&Study> = self.names().into_iter().collect();
        Study::all(pack).into_iter().filter(|other| from.leads_to(other, pack) && !known.contains(other)).collect()
    }

    /// What a study's circle could be spent on now, in words; nothing unless it is full.
    pub(super) fn spending(&self, known: &Known, pack: &Pack) -> Option<String> {
        let can_learn = known.is_full(pack) && !self.neighbours(&known.study, pack).is_empty();
        let rise = format!("advance to level {}", known.level + 1);
        match (known.can_rise(pack), can_learn) {
            (true, true) => Some(format!("{rise} or learn a new study")),
            (true, false) => Some(rise),
            (false, true) => Some("learn a new study".into()),
            (false, false) => None,
        }
    }

    /// Marks fatigue, and says what that comes to.
    pub(super) fn tire(&mut self, marks: Marks, pack: &Pack) -> Option<String> {
        let (before, clock) = (self.fatigue(pack), pack.fatigue_clock.get());
        if marks.tire(0, clock) == 0 {
            return None;
        }
        self.fatigue = self.fatigue.max(marks.tire(before, clock));
        Some(match self.is_exhausted(pack) {
            true if before == clock => "Already exhausted, so no more fatigue.".into(),
            true => format!("Fatigue {clock} of {clock}: exhausted until a rest."),
            false => format!("Fatigue {} of {clock}.", self.fatigue),
        })
    }

    /// Marks practice, and says what that comes to.
    pub(super) fn teach(&mut self, study: &Study, marks: Marks, pack: &Pack) -> Option<String> {
        let circle = pack.practice_circle.get();
        let known = self.known_mut(study).filter(|_| marks.practice.get() > 0)?;
        if known.is_full(pack) {
            return Some("The circle is already full, so the practice is lost.".into());
        }
        known.ticks = marks.teach(known.ticks, circle);
        let known = known.clone();
        let full = self.spending(&known, pack).map(|ways| format!(": the circle is full, so {ways}"));
        Some(format!("Practice {} of {circle}{}.", known.ticks, full.unwrap_or_default()))
    }
}
