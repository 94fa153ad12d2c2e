//! Wicche's numbers, components and tables.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use spellwright_engine::Measure;
use spellwright_kit::{Field, Goals, Mistake, Pick, RollTable, Source, Within, check_goals, names};

use super::{consequence::Toll, machine::Yield};

/// The most ticks on a clock, and the highest level, under any house rules.
pub(super) const MOST: i32 = 20;
/// Of each kind, which keeps the list of all studies short enough to offer.
const MOST_COMPONENTS: usize = 20;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    pub(super) option: DiceOption,
    /// Whether each cast begins with the GM stating the stakes.
    pub(super) stakes: bool,
    pub(super) fatigue_clock: Within<1, MOST>,
    /// What exhaustion takes off a roll.
    pub(super) exhaustion: Within<0, MOST>,
    /// The most that the situation adds to a roll, or takes off.
    pub(super) situational: Within<0, MOST>,
    pub(super) lowest_modifier: Within<-100, 100>,
    pub(super) highest_modifier: Within<-100, 100>,
    /// The practice ticks that fill a study's circle.
    pub(super) practice_circle: Within<1, MOST>,
    pub(super) max_level: Within<0, MOST>,
    /// How many components a new study keeps from the one whose circle buys it.
    pub(super) shared_components: Within<0, 2>,
    /// How long a rest takes in the story.
    pub(super) rest: String,
    pub(super) short_rest_clears: bool,
    /// The ticks that a consequence of more fatigue marks.
    pub(super) extra_fatigue: Within<0, MOST>,
    pub(super) a: OptionA,
    pub(super) b: OptionB,
    pub(super) marks: AllMarks,
    pub(super) spheres: IndexMap<String, Component>,
    pub(super) fiats: IndexMap<String, Component>,
    pub(super) paths: IndexMap<String, Path>,
    pub(super) consequences: RollTable,
    /// Weighted sums of measures for advice. The first is the default.
    pub(super) goals: Goals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum DiceOption {
    #[serde(alias = "A")]
    A,
    #[serde(alias = "B")]
    B,
}

/// The dice and the modifier, added up.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct OptionA {
    pub(super) dice: Within<1, 20>,
    pub(super) sides: Within<2, 100>,
    /// The least total that is a success.
    pub(super) success: Within<-1000, 1000>,
    /// The least total that is a waver.
    pub(super) waver: Within<-1000, 1000>,
}

/// One die and the modifier, against each of two others.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct OptionB {
    pub(super) casting_die: Within<2, 30>,
    pub(super) resistance_die: Within<2, 30>,
    pub(super) ties_win: bool,
    /// Whether matching resistance dice mean anything.
    pub(super) matches: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AllMarks {
    pub(super) success: Marks,
    pub(super) waver: Marks,
    pub(super) failure: Marks,
    /// A failure on matching dice.
    pub(super) hard_lesson: Marks,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Marks {
    pub(super) practice: Within<0, MOST>,
    pub(super) fatigue: Within<0, MOST>,
    /// Whether it fills the fatigue clock.
    pub(super) exhausts: bool,
    /// Doses or charges. With none, the spell is not cast.
    pub(super) makes: Within<0, 10>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Component {
    /// Hints at what it covers.
    keywords: String,
    source: Source,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Path {
    /// Hints at what it covers.
    keywords: String,
    /// What each roll makes, in the singular, if the path leaves items.
    pub(super) unit: Option<String>,
    /// Whether the spell stays until someone ends it.
    pub(super) stands: bool,
    source: Source,
}

/// The kinds of component, in the order in which a study names them.
pub(super) const KINDS: [&str; 3] = ["sphere", "fiat", "path"];

impl DiceOption {
    pub(super) const BOTH: [DiceOption; 2] = [DiceOption::A, DiceOption::B];

    pub(super) fn key(self) -> &'static str {
        match self {
            DiceOption::A => "a",
            DiceOption::B => "b",
        }
    }
}

impl Pack {
    /// The spheres, fiats and paths, each with its keywords.
    pub(super) fn components(&self) -> [Vec<Pick>; 3] {
        let pick = |name: &String, keywords: &str, source| match source {
            Source::House => Pick::new(name, format!("{keywords} ({source})").trim_start()),
            _ => Pick::new(name, keywords),
        };
        let plain = |all: &IndexMap<String, Component>| {
            all.iter().map(|(name, one)| pick(name, &one.keywords, one.source)).collect()
        };
        let paths = self.paths.iter().map(|(name, path)| pick(name, &path.keywords, path.source));
        [plain(&self.spheres), plain(&self.fiats), paths.collect()]
    }

    /// `2d10 + modifier`.
    pub(super) fn dice(&self, option: DiceOption) -> String {
        match option {
            DiceOption::A => format!("{}d{} + modifier", self.a.dice, self.a.sides),
            DiceOption::B => format!("d{} + modifier against two d{}", self.b.casting_die, self.b.resistance_die),
        }
    }

    pub(super) fn option_field(&self, name: &str, label: &str) -> Field {
        let options = DiceOption::BOTH.map(|option| Pick::new(option.key(), self.dice(option)));
        Field::choice(name, label, options).default(self.option.key())
    }

    pub(super) fn situational_field(&self) -> Field {
        Field::number("situational", "Situational modifier", -self.situational.get(), self.situational.get()).default(0)
    }

    pub(super) fn level_field(&self, name: &str, label: &str) -> Field {
        Field::number(name, label, 0, self.max_level.get()).default(0)
    }

    pub(super) fn fatigue_field(&self) -> Field {
        Field::number("fatigue", "Fatigue", 0, self.fatigue_clock.get()).default(0)
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        if self.lowest_modifier > self.highest_modifier {
            let why = format!("this is above `highest_modifier`; give {} or less", self.highest_modifier);
            return Err(Mistake::new(["lowest_modifier"], why));
        }
        if self.a.waver > self.a.success {
            let why = format!("a waver cannot need more than a success; give {} or less", self.a.success);
            return Err(Mistake::new(["a", "waver"], why));
        }
        if self.rest.trim().is_empty() {
            return Err(Mistake::new(["rest"], "say how long a rest takes, such as \"8 hours\""));
        }
        for (kind, all) in KINDS.iter().zip(self.components()) {
            let key = format!("{kind}s");
            if !(1..=MOST_COMPONENTS).contains(&all.len()) {
                return Err(Mistake::new([&key], format!("give from 1 to {MOST_COMPONENTS} {key}")));
            }
            if let Some(odd) = all.iter().find(|pick| !super::study::is_component(&pick.value)) {
                return Err(Mistake::new([&key, &odd.value], format!("a {kind}'s name is one word, of letters only")));
            }
        }
        for (name, path) in &self.paths {
            if path.unit.as_ref().is_some_and(|unit| unit.trim().is_empty() || path.stands) {
                let why = "a path either stands, or leaves items that are counted in a word such as \"dose\"";
                return Err(Mistake::new(["paths", name, "unit"], why));
            }
        }
        self.consequences.check(&["consequences"])?;
        for (place, row) in (1..).zip(&self.consequences.rows) {
            if let Some(does) = &row.does {
                names::find("change to the sheet called", does, Toll::NAMED).map_err(|refusal| {
                    Mistake::new(["consequences", "rows", &format!("{place}"), "does"], refusal.message)
                })?;
            }
        }
        check_goals(&self.goals, Yield::ALL)
    }
}
