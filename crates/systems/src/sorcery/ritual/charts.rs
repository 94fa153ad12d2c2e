//! The Scope and Effect charts, and the arithmetic that prices a design from them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_kit::{self as kit, Mistake, Refusal, Result, Source, Until, Within, limits, names, refuse, words};

use crate::sorcery::{
    difficulty::Difficulty,
    pack::{Cost, Pack, Small},
    path::Colour,
};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Range {
    pub(super) difficulty: Difficulty,
    pub(super) cost: Cost,
    pub(super) text: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Duration {
    pub(super) difficulty: Difficulty,
    pub(super) cost: Cost,
    pub(super) text: String,
    /// When its effects end; left out, they are done at once.
    pub(super) lasts: Option<Until>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Targets {
    pub(super) difficulty: Difficulty,
    pub(super) cost: Cost,
    /// How many it can touch.
    pub(super) most: Within<1, { limits::SUPPLIES }>,
    pub(super) multiplier: Within<1, 100>,
}

/// One entry of the Effect chart. Its amounts are for each target.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Working {
    pub(super) difficulty: Difficulty,
    pub(super) cost: Cost,
    pub(super) text: String,
    /// Whether it harms a person, and so cannot be white.
    pub(super) harmful: bool,
    /// Not allowed in this setting.
    pub(super) forbidden: bool,
    pub(super) heals_strain: Cost,
    pub(super) heals_wounds: Cost,
    pub(super) heals_injuries: Small,
    pub(super) lifts_curses: bool,
    /// Setback dice on black magick against the target.
    pub(super) ward: Small,
    pub(super) soak: Small,
    /// Boost dice on the target's checks.
    pub(super) boosts: Small,
    /// Setback dice on the target's checks.
    pub(super) setbacks: Small,
    pub(super) strain: Cost,
    pub(super) wounds: Cost,
    /// Whether Soak reduces its wounds.
    pub(super) soaked: bool,
    /// Deals a critical injury, with this added to the roll.
    pub(super) injury: Option<Cost>,
    /// Its harm comes this many times, when the GM says, in place of once and at once.
    pub(super) strikes: Small,
    /// The Resilience check that shrugs off one strike.
    pub(super) resist: Option<Difficulty>,
    /// Discipline resists in place of Resilience.
    pub(super) resist_with_will: bool,
}

/// A ritual. Name entries of the charts, or give `difficulty` and `complexity` directly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Design {
    #[serde(skip_serializing)]
    pub(in crate::sorcery) source: Source,
    /// Left out, a harmful ritual is black and any other is neutral.
    pub(super) colour: Option<Colour>,
    /// Left out, the first of its chart, as are `duration` and `targets`.
    pub(super) range: Option<String>,
    pub(super) duration: Option<String>,
    pub(super) targets: Option<String>,
    pub(super) effects: Vec<String>,
    /// In place of the highest among its entries.
    pub(super) difficulty: Option<Difficulty>,
    /// In place of the sum of its entries' costs.
    pub(super) complexity: Option<Within<1, { limits::TOTAL }>>,
    /// How long it lasts in words, such as `1 hour`, in place of its entry on the Duration chart.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) lasts_for: String,
    /// The leader cannot be its target.
    pub(super) others_only: bool,
    pub(super) text: String,
}

/// A design with its entries looked up.
pub(in crate::sorcery) struct Priced<'a> {
    pub(super) design: &'a Design,
    range: (&'a str, &'a Range),
    pub(super) duration: (&'a str, &'a Duration),
    targets: (&'a str, &'a Targets),
    pub(super) effects: Vec<(&'a str, &'a Working)>,
    pub(in crate::sorcery) difficulty: Difficulty,
    pub(in crate::sorcery) complexity: i32,
}

fn entry<'a, T>(kind: &str, chart: &'a IndexMap<String, T>, wanted: Option<&String>) -> Result<(&'a str, &'a T)> {
    let mut entries = chart.iter().map(|(name, entry)| (name.as_str(), (name.as_str(), entry)));
    let found = match wanted {
        Some(wanted) => names::find(kind, wanted, entries),
        None => {
            entries.next().map(|(_, first)| first).ok_or_else(|| Refusal::new(format!("no {kind} is on the chart")))
        }
    };
    found.map_err(|refusal| refusal.about(kind))
}

impl Design {
    pub(in crate::sorcery) fn price<'a>(&'a self, pack: &'a Pack) -> Result<Priced<'a>> {
        if self.effects.is_empty() && (self.difficulty.is_none() || self.complexity.is_none()) {
            refuse!("a ritual needs something to do; choose an effect, or give both its Difficulty and Complexity");
        }
        let effect = |name| entry("effect", &pack.effects, Some(name)).map_err(|refusal| refusal.about("effects"));
        let mut priced = Priced {
            design: self,
            range: entry("range", &pack.ranges, self.range.as_ref())?,
            duration: entry("duration", &pack.durations, self.duration.as_ref())?,
            targets: entry("targets", &pack.targets, self.targets.as_ref())?,
            effects: self.effects.iter().map(effect).collect::<Result<_>>()?,
            difficulty: Difficulty::default(),
            complexity: 0,
        };
        let hardest = priced.parts().map(|(_, difficulty, _)| difficulty).max().unwrap_or_default();
        let sum: i64 = priced.parts().map(|(.., cost)| i64::from(cost)).sum();
        let charted = (sum * i64::from(priced.targets.1.multiplier.get())).max(1);
        let complexity = self.complexity.map_or(charted, |given| given.get().into());
        if complexity > limits::TOTAL.into() {
            refuse!("Complexity {complexity} is past the limit of {}; choose less", limits::TOTAL);
        }
        (priced.difficulty, priced.complexity) = (self.difficulty.unwrap_or(hardest), complexity as i32);
        Ok(priced)
    }
}

impl Priced<'_> {
    fn parts(&self) -> impl Iterator<Item = (&str, Difficulty, i32)> {
        let scope = [
            (self.range.0, self.range.1.difficulty, self.range.1.cost.get()),
            (self.duration.0, self.duration.1.difficulty, self.duration.1.cost.get()),
            (self.targets.0, self.targets.1.difficulty, self.targets.1.cost.get()),
        ];
        scope.into_iter().chain(self.effects.iter().map(|(name, effect)| (*name, effect.difficulty, effect.cost.get())))
    }

    /// A Complexity that was given directly says nothing of how many it touches.
    pub(super) fn most_targets(&self) -> i32 {
        let uncharted = self.design.targets.is_none() && self.design.complexity.is_some();
        if uncharted { limits::SUPPLIES } else { self.targets.1.most.get() }
    }

    pub(super) fn lasts(&self) -> kit::Duration {
        match self.design.lasts_for.as_str() {
            "" => self.duration.1.lasts.map_or(kit::Duration::Instant, kit::Duration::Fixed),
            time => kit::Duration::read_or_open(time),
        }
    }

    /// Whether it is meant for a person, so that there is no point in it without one.
    pub(super) fn needs_a_target(&self) -> bool {
        self.design.others_only || self.effects.iter().any(|(_, effect)| effect.harmful || effect.changes_a_sheet())
    }

    pub(super) fn is_harmful(&self) -> bool {
        self.effects.iter().any(|(_, effect)| effect.harmful)
    }

    pub(super) fn colour(&self) -> Colour {
        self.design.colour.unwrap_or(Colour::usual(self.is_harmful()))
    }

    /// Where the Difficulty and the Complexity come from, a sentence for each.
    pub(super) fn arithmetic(&self) -> [String; 2] {
        let steps: Vec<String> = self.parts().map(|(name, difficulty, _)| format!("{name} ({difficulty})")).collect();
        let costs: Vec<String> = self.parts().map(|(name, _, cost)| format!("{name} {cost}")).collect();
        let (difficulty, complexity, times) = (self.difficulty, self.complexity, self.targets.1.multiplier);
        [
            match self.design.difficulty {
                Some(_) => format!("Difficulty {difficulty}, as given."),
                None => format!("Difficulty {difficulty}: the highest of {}.", words::all(&steps)),
            },
            match self.design.complexity {
                Some(_) => format!("Complexity {complexity}, as given."),
                None => format!("Complexity {complexity}: ({}) × {times}.", costs.join(" + ")),
            },
        ]
    }

    /// What it does, in a line.
    pub(super) fn does(&self) -> String {
        let texts = self.effects.iter().map(|(_, effect)| effect.text.as_str()).chain([self.design.text.as_str()]);
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn summary(&self) -> String {
        let Priced { difficulty, complexity, range, duration, targets, .. } = self;
        let is_charted = !self.effects.is_empty() || self.design.range.is_some();
        let scope = match (is_charted, self.design.lasts_for.as_str()) {
            (false, "") => String::new(),
            (false, time) => format!("; {time}"),
            (true, "") => format!("; {}, {}, {}", range.0, duration.0, targets.0),
            (true, time) => format!("; {}, {time}, {}", range.0, targets.0),
        };
        format!("{difficulty}, Complexity {complexity}, {}{scope}. {}", self.colour(), self.does()).trim_end().into()
    }
}

pub(in crate::sorcery) fn check_charts(pack: &Pack) -> Result<(), Mistake> {
    let charts = [("ranges", pack.ranges.len()), ("durations", pack.durations.len()), ("targets", pack.targets.len())];
    if let Some((chart, _)) = charts.iter().find(|(_, entries)| *entries == 0) {
        return Err(Mistake::new([chart], "a chart needs at least one entry"));
    }
    pack.rituals.iter().try_for_each(|(name, design)| {
        design.price(pack).map(drop).map_err(|refusal| {
            Mistake::new(["rituals", name].into_iter().chain(refusal.field.as_deref()), &refusal.message)
        })
    })
}
