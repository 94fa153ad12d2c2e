//! The shape of `[sorcery]` in a pack or a house-rules file.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use spellwright_engine::Measure;
use spellwright_kit::{Goals, Mistake, Within, check_goals, limits, words};

use super::{
    caster::{COOL, Characteristic, DISCIPLINE, RESILIENCE, RITUALS},
    dice::Faces,
    difficulty::Difficulty,
    ritual::{self, Design, Duration, Range, Targets, Working},
    sheet,
    street::{self, Street},
};

pub(super) type Small = Within<0, 20>;
pub(super) type Cost = Within<0, { limits::TOTAL }>;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    /// The most Boost dice that one check's advantages can buy.
    pub(super) max_boosts: Within<0, { limits::BOOSTS }>,
    /// Advantages for one Boost die.
    pub(super) boost_cost: Within<1, 10>,
    pub(super) strain_per_difficulty: Within<0, 10>,
    pub(super) strain_per_threat: Within<0, 10>,
    pub(super) threats_per_wound: Within<1, 20>,
    /// The fewest advantages that fend off an interruption.
    pub(super) fend_off: Within<1, 20>,
    /// Whether a downgrade with no Challenge die to turn removes a Difficulty die from a ritual.
    pub(super) spare_downgrades_remove: bool,
    /// Setback dice for a failed Resilience check.
    pub(super) weary_setbacks: Small,
    /// Rolling on stops once this many threats would fell the leader.
    pub(super) wary_threats: Small,
    pub(super) off_path_strain: Small,
    pub(super) high_magick_xp: Cost,
    pub(super) least_magic_rating: Small,
    /// The thresholds of someone with no Sorcery sheet.
    pub(super) bystander_threshold: Within<1, { limits::DICE }>,
    pub(super) goals: Goals,
    pub(super) dice: Faces,
    minutes: Minutes,
    /// The characteristic that each skill rests on.
    pub(super) skills: IndexMap<String, Characteristic>,
    pub(super) injuries: Injuries,
    pub(super) ranges: IndexMap<String, Range>,
    pub(super) durations: IndexMap<String, Duration>,
    pub(super) targets: IndexMap<String, Targets>,
    pub(super) effects: IndexMap<String, Working>,
    /// Ready rituals, by name.
    pub(super) rituals: IndexMap<String, Design>,
    pub(super) street: Street,
}

/// How long one ritual check takes; 0 is one action.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Minutes {
    simple: Within<0, 100_000>,
    easy: Within<0, 100_000>,
    average: Within<0, 100_000>,
    hard: Within<0, 100_000>,
    daunting: Within<0, 100_000>,
    formidable: Within<0, 100_000>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Injuries {
    pub(super) die: Within<1, { limits::SIDES }>,
    /// Added to the roll for each injury not yet healed.
    pub(super) per_unhealed: Cost,
    /// The lowest roll of each band.
    pub(super) bands: IndexMap<String, Cost>,
}

impl Pack {
    pub(super) fn minutes(&self, difficulty: Difficulty) -> i32 {
        let Minutes { simple, easy, average, hard, daunting, formidable } = self.minutes;
        [simple, easy, average, hard, daunting, formidable][difficulty.dice() as usize].get()
    }

    /// How long so many checks take: `3 actions`, `25 minutes`, `2 hours 30 minutes`.
    pub(super) fn time(&self, difficulty: Difficulty, checks: f64) -> String {
        let minutes = (f64::from(self.minutes(difficulty)) * checks).round() as i64;
        let hours = |minutes: i64| words::count(minutes / 60, "hour", "hours");
        match minutes {
            _ if self.minutes(difficulty) == 0 => words::count(checks.round() as i64, "action", "actions"),
            ..60 => words::count(minutes, "minute", "minutes"),
            _ if minutes % 60 == 0 => hours(minutes),
            600.. => hours(minutes.saturating_add(30)),
            _ => format!("{} {}", hours(minutes), words::count(minutes % 60, "minute", "minutes")),
        }
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        check_goals(&self.goals, ritual::Outcome::ALL)?;
        check_goals(&self.street.goals, street::Outcome::ALL).map_err(|mistake| mistake.under("street"))?;
        self.dice.check().map_err(|mistake| mistake.under("dice"))?;
        if self.injuries.bands.is_empty() {
            return Err(Mistake::new(["injuries", "bands"], "there must be at least one band"));
        }
        if let Some(skill) = [RITUALS, DISCIPLINE, COOL, RESILIENCE].iter().find(|s| !self.skills.contains_key(**s)) {
            return Err(Mistake::new(["skills"], format!("the rules need `{skill}`; put it back")));
        }
        sheet::check_skills(self)?;
        ritual::check_charts(self)?;
        self.street.check(self).map_err(|mistake| mistake.under("street"))
    }
}
