//! The numbers, classes and tables that house rules can change.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use spellwright_engine::Measure;
use spellwright_kit::{Goals, Mistake, Result, RollTable, Source, Within, check_goals, names, parse_goal};

use super::{
    disaster,
    measures::{Live, Odds},
    table::Mastery,
};

/// The longest ladder, and so the most steps that one row can move a die.
pub(super) const MOST_RUNGS: i32 = 12;
pub(super) const MOST_FACES: i32 = 20;
pub(super) const MOST_SIDES: i32 = 100;
pub(super) const MOST_LEVELS: i32 = 100;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    /// The sides of each size of Magic Die, from the smallest.
    pub(super) ladder: Vec<Within<2, MOST_SIDES>>,
    /// The sides of the die rolled for a mastery check.
    pub(super) check_die: Within<2, MOST_FACES>,
    /// The steps that a short rest gives back.
    pub(super) short_rest_steps: Within<0, MOST_RUNGS>,
    /// How far a high-synergy ingredient can move the check.
    pub(super) synergy_moves: Within<1, MOST_FACES>,
    /// Whether ingredients are spent after the check is seen.
    pub(super) ingredients_after_roll: bool,
    pub(super) top_level: Within<1, MOST_LEVELS>,
    /// Whether only the GM reads the disasters that casts bring on.
    pub(super) secret_disasters: bool,
    /// The weighted sum of measures that best play aims for in the balance report.
    pub(super) report_goal: String,
    pub(super) costs: Costs,
    /// What advice can aim for. The first is the default.
    pub(super) goals: Goals,
    pub(super) classes: IndexMap<String, Class>,
    /// Each mastery's table, by its name.
    pub(super) tables: IndexMap<String, Mastery>,
    pub(super) disasters: RollTable,
}

/// What a utility spell pays, in points.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Costs {
    pub(super) turn: Within<1, 100>,
    pub(super) square: Within<1, 100>,
    pub(super) extra_target: Within<1, 100>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Class {
    /// The sides of its full Magic Die.
    pub(super) die: Within<2, MOST_SIDES>,
    /// Where its magic comes from.
    #[serde(default)]
    pub(super) magic: String,
    /// The masteries that come with it.
    #[serde(default)]
    pub(super) masteries: Vec<String>,
    /// The level at which each freely chosen mastery is gained.
    #[serde(default)]
    pub(super) picks: Vec<Within<1, MOST_LEVELS>>,
    /// What it calls its artifacts.
    #[serde(default = "artifacts")]
    pub(super) artifacts: String,
    #[serde(default)]
    pub(super) source: Source,
}

fn artifacts() -> String {
    "artifacts".into()
}

impl Class {
    pub(super) fn masteries_at(&self, level: i32) -> usize {
        self.masteries.len() + self.picks.iter().filter(|pick| pick.get() <= level).count()
    }
}

impl Pack {
    pub(super) fn mastery(&self, name: &str) -> Result<(&str, &Mastery)> {
        names::find("mastery", name, self.tables.iter().map(|(name, table)| (name.as_str(), (name.as_str(), table))))
    }

    /// A class that house rules have removed plays as the first.
    pub(super) fn class(&self, name: &str) -> &Class {
        self.classes.iter().find(|(known, _)| names::same(known, name)).map_or(&self.classes[0], |(_, class)| class)
    }

    /// A warning, if a sheet's class is not the one that it plays as.
    pub(super) fn missing_class(&self, name: &str) -> Option<String> {
        let first =
            self.classes.keys().next().filter(|_| !self.classes.keys().any(|known| names::same(known, name)))?;
        let die = self.class(name).die;
        Some(format!(
            "These rules have no {name} class, so it plays as {first} (d{die}); edit the sheet to choose one."
        ))
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        if !(1..=MOST_RUNGS as usize).contains(&self.ladder.len()) || !self.ladder.is_sorted_by(|a, b| a < b) {
            return Err(Mistake::new(["ladder"], format!("list 1 to {MOST_RUNGS} dice, each larger than the last")));
        }
        for (key, empty) in [("classes", self.classes.is_empty()), ("tables", self.tables.is_empty())] {
            if empty {
                return Err(Mistake::new([key], "there are none left; keep at least one"));
            }
        }
        for (name, table) in &self.tables {
            table.check(self.check_die.get()).map_err(|mistake| mistake.under(name).under("tables"))?;
        }
        for (name, class) in &self.classes {
            let mistake = |key: &str, message: String| Mistake::new(["classes", name, key], message);
            if !self.ladder.contains(&class.die) {
                return Err(mistake("die", format!("the ladder has no d{}; pick a die that is on it", class.die)));
            }
            for mastery in &class.masteries {
                self.mastery(mastery).map_err(|refusal| mistake("masteries", refusal.message))?;
            }
        }
        check_goals(&self.goals, Live::ALL)?;
        parse_goal(&self.report_goal, Odds::ALL).map_err(|refusal| Mistake::new(["report_goal"], refusal.message))?;
        disaster::check(&self.disasters)
    }
}
