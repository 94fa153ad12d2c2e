//! The powers' trees, and what a caster's upgrades add up to.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_kit::{Goals, Mistake, Within, names};

use crate::sorcery::{
    caster::{Caster, Characteristic},
    pack::{Cost, Pack, Small},
};

type Number = Within<0, 100>;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::sorcery) struct Street {
    /// For each pip used that is not the caster's own colour.
    pub(in crate::sorcery) strain_per_pip: Small,
    highest_characteristic: Small,
    pub(in crate::sorcery) goals: Goals,
    pub(in crate::sorcery) powers: IndexMap<String, Power>,
    /// What the powers can be rolled for.
    pub(in crate::sorcery) uses: IndexMap<String, Use>,
    pub(super) commitments: IndexMap<String, Commitment>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Power {
    pub(in crate::sorcery) xp: Cost,
    /// Whether one check may pay for the same upgrade more than once.
    pub(super) repeats: bool,
    /// By number, from 1.
    upgrades: BTreeMap<String, Upgrade>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Upgrade {
    xp: Cost,
    /// The upgrades that it is joined to; 0 is the power itself.
    links: Vec<Number>,
    /// What it is a rank of.
    kind: Option<Rank>,
    /// Another skill that the power's points can add to.
    pub(super) skill: Option<String>,
    /// The use that its text applies to, at no cost in points.
    pub(super) improves: Option<String>,
    pub(super) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::sorcery) enum Rank {
    Range,
    Magnitude,
    Strength,
    Duration,
    /// More strain from a use, or more upgrades from a commitment.
    Potency,
    /// A commitment acts once more each round.
    Frequency,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::sorcery) struct Use {
    pub(super) power: String,
    /// The upgrade that grants it; 0 is the power itself.
    pub(super) needs: Number,
    pub(super) text: String,
    pub(super) harmful: bool,
    /// What spare points can buy, in the order asked.
    pub(super) steps: Vec<Rank>,
    /// Skills to whose checks its points add successes or advantages.
    pub(super) adds_to: Vec<String>,
    /// A skill check that must also succeed.
    pub(super) check: Option<String>,
    /// Whether the target's same skill sets that check's difficulty.
    pub(super) opposed: bool,
    pub(super) strain: Cost,
    /// For each point of silhouette, which is also the check's Difficulty.
    pub(super) damage: Cost,
    pub(super) least_damage: Cost,
    /// How long it stays on its targets.
    pub(super) rounds: Small,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Commitment {
    pub(super) power: String,
    #[serde(default)]
    pub(super) needs: Number,
    pub(super) gives: Gift,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Gift {
    Brawn,
    Agility,
    /// Upgrades the difficulty of an incoming attack.
    Defence,
    /// Upgrades the caster's own attack.
    Attack,
}

/// A power or an upgrade, as something to buy.
pub(in crate::sorcery) struct Lesson<'a> {
    pub(in crate::sorcery) power: &'a str,
    pub(in crate::sorcery) number: i32,
    pub(in crate::sorcery) xp: i32,
    pub(in crate::sorcery) text: String,
    /// Owning any of these opens it. A link can be followed in either direction.
    pub(in crate::sorcery) after: Vec<i32>,
}

impl Lesson<'_> {
    /// `Move`, or `Move 3`.
    pub(in crate::sorcery) fn name(&self) -> String {
        self.name_of(self.number)
    }

    pub(in crate::sorcery) fn name_of(&self, number: i32) -> String {
        if number == 0 { self.power.into() } else { format!("{} {number}", self.power) }
    }

    pub(in crate::sorcery) fn is_open_to(&self, caster: &Caster) -> bool {
        self.number == 0 || self.after.iter().any(|number| caster.owns(self.power, *number))
    }
}

impl Caster {
    pub(in crate::sorcery) fn owns(&self, power: &str, number: i32) -> bool {
        self.powers.get(power).is_some_and(|owned| owned.contains(&number))
    }

    pub(in crate::sorcery) fn force_dice(&self) -> i32 {
        (self.magic_rating - self.committed.len() as i32).max(0)
    }
}

impl Use {
    /// Whether it is done to a person, so that there is no point in it without one.
    pub(super) fn needs_a_target(&self) -> bool {
        self.harmful || self.opposed || self.is_attack() || self.strain.get() > 0 || self.rounds.get() > 0
    }

    pub(super) fn is_attack(&self) -> bool {
        self.damage.get() > 0
    }
}

impl Power {
    fn numbered(&self) -> Vec<(i32, &Upgrade)> {
        let mut upgrades: Vec<_> =
            self.upgrades.iter().filter_map(|(key, one)| Some((key.parse().ok()?, one))).collect();
        upgrades.sort_by_key(|(number, _)| *number);
        upgrades
    }

    fn has(&self, number: Number) -> bool {
        number.get() == 0 || self.upgrades.contains_key(&number.to_string())
    }
}

impl Street {
    pub(in crate::sorcery) fn lessons(&self) -> Vec<Lesson<'_>> {
        let mut lessons = Vec::new();
        for (name, power) in &self.powers {
            lessons.push(Lesson {
                power: name,
                number: 0,
                xp: power.xp.get(),
                text: "the power".into(),
                after: Vec::new(),
            });
            let upgrades = power.numbered();
            for &(number, upgrade) in &upgrades {
                let back = upgrades.iter().filter(|(_, other)| other.links.iter().any(|link| link.get() == number));
                let mut after: Vec<i32> =
                    upgrade.links.iter().map(|link| link.get()).chain(back.map(|(n, _)| *n)).collect();
                after.sort_unstable();
                after.dedup();
                let rank = upgrade.kind.filter(|_| upgrade.text.is_empty()).map(|kind| format!("{kind:?}"));
                let text = rank.unwrap_or_else(|| upgrade.text.clone());
                lessons.push(Lesson { power: name, number, xp: upgrade.xp.get(), text, after });
            }
        }
        lessons
    }

    pub(super) fn owned<'a>(&'a self, caster: &'a Caster, power: &'a str) -> impl Iterator<Item = &'a Upgrade> {
        let upgrades = self.powers.get(power).map(Power::numbered).unwrap_or_default();
        upgrades.into_iter().filter(move |(number, _)| caster.owns(power, *number)).map(|(_, upgrade)| upgrade)
    }

    pub(super) fn ranks(&self, caster: &Caster, power: &str, kind: Rank) -> i32 {
        self.owned(caster, power).filter(|upgrade| upgrade.kind == Some(kind)).count() as i32
    }

    fn committed<'a>(&'a self, caster: &'a Caster, gift: Gift) -> impl Iterator<Item = (&'a String, &'a Commitment)> {
        self.commitments.iter().filter(move |(name, one)| one.gives == gift && caster.committed.contains_key(*name))
    }

    /// A characteristic with what commitments add to it.
    pub(in crate::sorcery) fn raised(&self, caster: &Caster, which: Characteristic, own: i32) -> i32 {
        let gift = match which {
            Characteristic::Brawn => Gift::Brawn,
            Characteristic::Agility => Gift::Agility,
            _ => return own,
        };
        (own + self.committed(caster, gift).count() as i32).min(self.highest_characteristic.get()).max(own)
    }

    /// How many upgrades a commitment gives an attack, and to how many attacks a round.
    pub(super) fn strength_of(&self, caster: &Caster, commitment: &Commitment) -> (i32, i32) {
        let ranks = |kind| 1 + self.ranks(caster, &commitment.power, kind);
        (ranks(Rank::Potency), ranks(Rank::Frequency))
    }

    /// Has a commitment act on an attack if it still can this round, and gives its name and upgrades.
    pub(super) fn act(&self, caster: &mut Caster, gift: Gift) -> Option<(String, i32)> {
        let ready = self.committed(caster, gift).map(|(name, one)| (name.clone(), self.strength_of(caster, one)));
        let (name, (upgrades, _)) = { ready }.find(|(name, (_, times))| caster.committed[name] < *times)?;
        caster.committed[&name] += 1;
        Some((name, upgrades))
    }

    pub(in crate::sorcery) fn check(&self, pack: &Pack) -> Result<(), Mistake> {
        let skill = |path: &[&str], skill: &String| match pack.skills.contains_key(skill) {
            true => Ok(()),
            false => {
                Err(Mistake::new(path, names::unknown("skill", skill, pack.skills.keys().map(String::as_str)).message))
            }
        };
        let granted = |path: &[&str], power: &String, number: Number| match self.powers.get(power) {
            Some(tree) if tree.has(number) => Ok(()),
            Some(_) => Err(Mistake::new(path, format!("{power} has no upgrade {number}; name one that it has, or 0"))),
            None => {
                Err(Mistake::new(path, names::unknown("power", power, self.powers.keys().map(String::as_str)).message))
            }
        };
        for (name, power) in &self.powers {
            for (key, upgrade) in &power.upgrades {
                let path = ["powers", name, "upgrades", key];
                if !(1..=100).any(|number: i32| number.to_string() == *key) {
                    return Err(Mistake::new(path, "an upgrade's key is its number, from 1 to 100"));
                }
                upgrade.links.iter().try_for_each(|link| granted(&path, name, *link))?;
                upgrade.skill.iter().try_for_each(|one| skill(&path, one))?;
            }
        }
        for (name, way) in &self.uses {
            granted(&["uses", name], &way.power, way.needs)?;
            way.adds_to.iter().chain(&way.check).try_for_each(|one| skill(&["uses", name], one))?;
            let ranks = [Rank::Range, Rank::Magnitude, Rank::Strength, Rank::Duration];
            if ranks.iter().filter(|rank| way.steps.contains(rank)).count() != way.steps.len() {
                let fix = "name any of range, magnitude, strength and duration, each once";
                return Err(Mistake::new(["uses", name, "steps"], fix));
            }
        }
        self.commitments.iter().try_for_each(|(name, one)| granted(&["commitments", name], &one.power, one.needs))
    }
}
