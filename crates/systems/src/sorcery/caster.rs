//! A sorcerer's sheet, and what always holds of it.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{Id, Result, Scene, Widget, limits, refuse, words};

use super::{Sorcery, dice::Check, marks, pack::Pack, path::Path, ritual::Design};

// The skills that the rules call for by name.
pub(super) const RITUALS: &str = "rituals";
pub(super) const DISCIPLINE: &str = "discipline";
pub(super) const COOL: &str = "cool";
pub(super) const RESILIENCE: &str = "resilience";

/// The highest characteristic, rank, Magic Rating or Soak.
pub(super) const MOST_RATING: i32 = 20;
pub(super) const MOST_HARM: i32 = 100_000;
pub(super) const MOST_XP: i32 = 100_000;
const MOST_DESIGNS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Characteristic {
    Willpower,
    Brawn,
    Agility,
    Cunning,
    Presence,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caster {
    pub(super) path: Path,
    pub(super) magic_rating: i32,
    pub(super) willpower: i32,
    pub(super) brawn: i32,
    pub(super) agility: i32,
    pub(super) cunning: i32,
    pub(super) presence: i32,
    pub(super) skills: BTreeMap<String, i32>,
    pub(super) strain: i32,
    pub(super) strain_threshold: i32,
    pub(super) wounds: i32,
    pub(super) wound_threshold: i32,
    pub(super) soak: i32,
    /// Strain that talents made for rituals take off each check.
    pub(super) ritual_talent: i32,
    /// Not yet spent.
    pub(super) xp: i32,
    /// Whether they have made their recovery check since the last encounter.
    pub(super) recovered: bool,
    pub(super) high_magick: bool,
    pub(super) designs: IndexMap<String, Design>,
    /// The upgrades owned in each power, where 0 is the power itself.
    pub(super) powers: BTreeMap<String, BTreeSet<i32>>,
    /// Each commitment, and how often it has acted this round.
    pub(super) committed: IndexMap<String, i32>,
}

impl Caster {
    /// An ordinary person.
    pub(super) fn bystander(pack: &Pack) -> Caster {
        Caster {
            path: Path::None,
            magic_rating: 0,
            willpower: 2,
            brawn: 2,
            agility: 2,
            cunning: 2,
            presence: 2,
            skills: BTreeMap::new(),
            strain: 0,
            strain_threshold: pack.bystander_threshold.get(),
            wounds: 0,
            wound_threshold: pack.bystander_threshold.get(),
            soak: 2,
            ritual_talent: 0,
            xp: 0,
            recovered: false,
            high_magick: false,
            designs: IndexMap::new(),
            powers: BTreeMap::new(),
            committed: IndexMap::new(),
        }
    }

    /// Anyone, as these rules see them. Those with no Sorcery sheet carry their harm as effects.
    pub(super) fn of(scene: &Scene, id: Id) -> Caster {
        scene.maybe_sheet::<Sorcery>(id).unwrap_or_else(|| Caster {
            strain: marks::on(scene, id, marks::STRAIN),
            wounds: marks::on(scene, id, marks::WOUNDS),
            ..Caster::bystander(&scene.pack::<Sorcery>())
        })
    }

    /// Tells a player which of these people their odds know nothing about.
    pub(super) fn supposed(scene: &Scene, people: impl Iterator<Item = Id>) -> Option<Widget> {
        let unseen = people.filter(|id| scene.is_hidden(*id) && scene.actor != Who::Gm);
        let names: Vec<String> = unseen.map(|id| scene.name(id)).collect();
        (scene.table.settings.odds && !names.is_empty())
            .then(|| Widget::text(format!("The odds assume ordinary folk for {}.", words::all(&names))))
    }

    pub(super) fn is_down(&self) -> bool {
        self.strain > self.strain_threshold || self.wounds > self.wound_threshold
    }

    /// The strain that they can take and still stand.
    pub(super) fn room(&self) -> i32 {
        (self.strain_threshold - self.strain).max(0)
    }

    /// With what commitments add.
    pub(super) fn characteristic(&self, pack: &Pack, which: Characteristic) -> i32 {
        let own = match which {
            Characteristic::Willpower => self.willpower,
            Characteristic::Brawn => self.brawn,
            Characteristic::Agility => self.agility,
            Characteristic::Cunning => self.cunning,
            Characteristic::Presence => self.presence,
        };
        pack.street.raised(self, which, own)
    }

    pub(super) fn ranks(&self, skill: &str) -> i32 {
        self.skills.get(skill).copied().unwrap_or(0)
    }

    /// Their own dice for one of the pack's skills.
    pub(super) fn skill(&self, pack: &Pack, skill: &str) -> Check {
        let which = pack.skills.get(skill).copied().unwrap_or(Characteristic::Willpower);
        Check { characteristic: self.characteristic(pack, which), ranks: self.ranks(skill), ..Check::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let bounds = [
            ("Magic Rating", self.magic_rating, 0, MOST_RATING),
            ("Willpower", self.willpower, 1, MOST_RATING),
            ("Brawn", self.brawn, 1, MOST_RATING),
            ("Agility", self.agility, 1, MOST_RATING),
            ("Cunning", self.cunning, 1, MOST_RATING),
            ("Presence", self.presence, 1, MOST_RATING),
            ("strain", self.strain, 0, MOST_HARM),
            ("a strain threshold", self.strain_threshold, 1, limits::DICE),
            ("wounds", self.wounds, 0, MOST_HARM),
            ("a wound threshold", self.wound_threshold, 1, limits::DICE),
            ("Soak", self.soak, 0, MOST_RATING),
            ("a ritual talent", self.ritual_talent, 0, MOST_RATING),
            ("XP", self.xp, 0, MOST_XP),
        ];
        let ranks = self.skills.values().map(|ranks| ("a skill", *ranks, 0, MOST_RATING));
        let uses = self.committed.values().map(|uses| ("a commitment's uses", *uses, 0, MOST_HARM));
        for (what, value, least, most) in bounds.into_iter().chain(ranks).chain(uses) {
            if !(least..=most).contains(&value) {
                refuse!("{what} must be from {least} to {most}, not {value}");
            }
        }
        if self.designs.len() > MOST_DESIGNS {
            refuse!("a sheet holds at most {MOST_DESIGNS} designs; forget one first");
        }
        Ok(())
    }
}

/// A skill's key as it is shown: `Space piloting`.
pub(super) fn skill_name(skill: &str) -> String {
    words::capital(&skill.replace('_', " "))
}

/// `Willpower 4, Rituals 3`.
pub(super) fn skill_working(pack: &Pack, skill: &str, check: Check) -> String {
    let which = pack.skills.get(skill).copied().unwrap_or(Characteristic::Willpower);
    format!("{which:?} {}, {} {}", check.characteristic, skill_name(skill), check.ranks)
}
