//! The numbers, tables and switches that house rules can change.

use std::collections::HashSet;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use spellwright_engine::Measure;
use spellwright_kit::{Goals, Mistake, Result, Source, Within, check_goals, limits, names};

use super::{
    live::Live,
    spell::{CANTRIP, Spell, is_cantrip},
};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "UbiquityPack")]
pub struct Pack {
    pub(super) casting: CastingRules,
    pub(super) characters: CharacterRules,
    /// What advice can aim for, as weighted sums of measures.
    pub(super) goals: Goals,
    /// Each sphere, with a few words on it.
    pub(super) spheres: IndexMap<String, String>,
    /// What each circumstance adds to the Spell Total.
    pub(super) modifiers: IndexMap<String, Within<-100, 100>>,
    /// Talents, artifacts and relics that lessen Burn or pass it on.
    pub(super) aids: IndexMap<String, Aid>,
    pub(super) spells: IndexMap<String, Spell>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "UbiquityCasting")]
pub(super) struct CastingRules {
    /// The Burn that the first round adds.
    pub(super) first_burn: Within<0, 10>,
    /// How much more Burn each round adds than the one before.
    pub(super) burn_growth: Within<0, 10>,
    /// The extras that add 1 damage.
    pub(super) extras_per_damage: Within<1, 20>,
    /// What doing anything else adds to the Spell Total.
    pub(super) distraction: Within<0, 100>,
    /// The Willpower successes that keep a distracted cast going.
    pub(super) concentration: Within<0, 100>,
    /// What a spell outside the caster's spheres adds to the Total.
    pub(super) outside_sphere: Within<0, 100>,
    /// Whether Burn can knock out as other blows do.
    pub(super) burn_knocks_out: bool,
    /// The Defense dice of a target with no sheet.
    pub(super) usual_defense: Within<0, { limits::DICE }>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "UbiquityCharacters")]
pub(super) struct CharacterRules {
    /// The highest Magic rating of a new character.
    pub(super) starting_magic: Within<1, { limits::DICE }>,
    /// An attribute roll's dice for each point.
    pub(super) attribute_dice: Within<1, 4>,
    /// A blow greater than this many times Stun knocks out.
    pub(super) knockout: Within<1, 100>,
    /// How far below 0 Health lethal damage kills.
    pub(super) death: Within<1, 100>,
    /// The non-lethal damage that a day of rest heals.
    pub(super) daily_healing: Within<0, 100>,
    /// The days of rest that heal 1 lethal damage.
    pub(super) days_per_lethal: Within<1, 100>,
    /// Whether a long rest heals as a day of rest does.
    pub(super) long_rest_heals: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Aid {
    pub(super) source: Source,
    /// A talent is on the sheet; an artifact or a relic is an item, and can change hands.
    pub(super) kind: AidKind,
    /// The Burn that it takes off every cast.
    pub(super) lessens: Within<0, 100>,
    /// The most Burn that it can pass to someone willing.
    pub(super) passes: Within<0, 100>,
    /// The one sphere that it works for, if not all.
    pub(super) sphere: Option<String>,
    pub(super) note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum AidKind {
    #[default]
    Talent,
    Artifact,
    Relic,
}

impl Aid {
    pub(super) fn summary(&self) -> String {
        let lessens = (self.lessens.get() > 0).then(|| format!("{} less Burn", self.lessens));
        let passes = (self.passes.get() > 0).then(|| format!("passes up to {} Burn to someone willing", self.passes));
        let does = lessens.into_iter().chain(passes).collect::<Vec<_>>().join(", ");
        let sphere = self.sphere.as_ref().map(|sphere| format!(" on {sphere} spells")).unwrap_or_default();
        format!("{does}{sphere}. {}", self.note).trim().into()
    }
}

impl CastingRules {
    /// The Burn that this many rounds of casting build up.
    #[inline]
    pub(super) fn burn_after(&self, rounds: i32) -> i32 {
        self.first_burn.get() * rounds + self.burn_growth.get() * (rounds * (rounds - 1) / 2)
    }
}

impl Pack {
    /// A spell, with its name as the list spells it.
    pub(super) fn spell(&self, name: &str) -> Result<(&String, &Spell)> {
        let alike = || names::find("spell", name, self.spells.iter().map(|entry| (entry.0.as_str(), entry)));
        self.spells.get_key_value(name).map_or_else(alike, Ok)
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        if self.goals.is_empty() {
            return Err(Mistake::new(["goals"], "advice needs a goal; give at least one"));
        }
        check_goals(&self.goals, Live::ALL)?;
        let spheres: HashSet<String> = self.spheres.keys().map(|sphere| names::fold(sphere)).collect();
        let of_spells = self.spells.iter().map(|(name, spell)| ("spells", name, &spell.sphere));
        let of_aids = self.aids.iter().filter_map(|(name, aid)| Some(("aids", name, aid.sphere.as_ref()?)));
        for (table, name, sphere) in of_spells.chain(of_aids) {
            if !self.spheres.contains_key(sphere) && !is_cantrip(sphere) && !spheres.contains(&names::fold(sphere)) {
                let known = self.spheres.keys().map(String::as_str).chain([CANTRIP]);
                return Err(Mistake::new([table, name, "sphere"], names::unknown("sphere", sphere, known).message));
            }
        }
        Ok(())
    }
}
