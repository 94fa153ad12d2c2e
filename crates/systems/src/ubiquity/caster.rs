//! A character's sheet, and the ratings that follow from it.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Character, Item, Result, Within, limits, names, refuse};

use super::{
    pack::{Aid, AidKind, Pack},
    spell::{Against, Spell, is_cantrip},
};

pub(super) const MOST_ATTRIBUTE: i32 = 50;
pub(super) const MOST_WOUNDS: i32 = 100_000_000;
const MOST_SPELLS: usize = 1_000;
/// The unit of an item that is a scroll. The item's name is its spell.
pub(super) const SCROLL: &str = "scroll";

/// What effects on a character can mark.
pub(super) mod mark {
    pub(crate) const DEFENSE: &str = "defense";
    pub(crate) const HEALTH: &str = "health";
    /// The successes that a Willpower roll needs to break free.
    pub(crate) const HELD: &str = "held";

    pub(crate) fn resists(energy: &str) -> String {
        format!("resists {}", spellwright_kit::names::fold(energy))
    }
}

type Attribute = Within<0, MOST_ATTRIBUTE>;
type Wounds = Within<0, MOST_WOUNDS>;

/// Anyone who lives by Ubiquity's rules. With no sphere they have no Magical Aptitude.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caster {
    pub(super) body: Attribute,
    pub(super) dexterity: Attribute,
    pub(super) intelligence: Attribute,
    pub(super) willpower: Attribute,
    pub(super) size: Within<-8, 16>,
    pub(super) magic_levels: Attribute,
    pub(super) focus: Attribute,
    pub(super) armour: Attribute,
    pub(super) style: Within<0, { limits::SUPPLIES }>,
    pub(super) spheres: Vec<String>,
    pub(super) spells: Vec<String>,
    pub(super) talents: Vec<String>,
    pub(super) reads_script: bool,
    pub(super) undead: bool,
    pub(super) lethal: Wounds,
    pub(super) nonlethal: Wounds,
    /// Days of rest towards healing the next lethal point.
    pub(super) days_rested: Within<0, 100>,
    pub(super) stunned: bool,
    pub(super) knocked_out_minutes: Wounds,
    pub(super) silenced: bool,
    pub(super) hands_bound: bool,
}

impl Caster {
    pub(super) fn check(&self) -> Result<()> {
        for (what, list) in [("spells", &self.spells), ("spheres", &self.spheres), ("talents", &self.talents)] {
            if list.len() > MOST_SPELLS {
                refuse!("a sheet is past the limit of {MOST_SPELLS} {what}; take some off first");
            }
            if list.iter().any(|name| name.chars().any(char::is_control)) {
                refuse!("one of a sheet's {what} holds a control character; remove it");
            }
        }
        Ok(())
    }

    /// Someone untrained has no levels, and so rolls Intelligence.
    pub(super) fn magic(&self) -> i32 {
        self.intelligence.get() + self.magic_levels.get()
    }

    pub(super) fn stun(&self) -> i32 {
        self.body.get()
    }

    pub(super) fn willpower_dice(&self, pack: &Pack) -> i32 {
        self.willpower.get() * pack.characters.attribute_dice.get()
    }

    pub(super) fn longest_hold(&self) -> i32 {
        self.willpower.max(self.focus).get()
    }

    pub(super) fn knows(&self, spell: &str) -> bool {
        self.spells.iter().any(|known| names::same(known, spell))
    }

    pub(super) fn is_outside_spheres(&self, spell: &Spell) -> bool {
        !is_cantrip(&spell.sphere) && !self.spheres.iter().any(|sphere| names::same(sphere, &spell.sphere))
    }

    /// The dice rolled against a spell, with the effects that `character` is under.
    pub(super) fn defense(&self, character: &Character, pack: &Pack, against: Against, energy: Option<&str>) -> i32 {
        let (body, active, armour) = (self.body.get(), self.dexterity.get(), self.armour.get());
        let own = match against {
            Against::Willpower => return self.willpower_dice(pack),
            Against::Full => body + armour + active - self.size.get(),
            Against::Passive => body + armour,
            Against::Active => active,
            Against::ActiveAndArmour => active + armour,
        };
        let resists = energy.map_or(0, |energy| character.mark(&mark::resists(energy)));
        own.saturating_add(character.mark(mark::DEFENSE)).saturating_add(resists).clamp(0, limits::DICE)
    }

    /// Their talents, and the artifacts and relics that `character` carries.
    pub(super) fn aids<'a>(&self, character: &Character, pack: &'a Pack) -> Vec<(&'a String, &'a Aid)> {
        let has = |(name, aid): &(&String, &Aid)| match aid.kind {
            AidKind::Talent => self.talents.iter().any(|talent| names::same(talent, name)),
            AidKind::Artifact | AidKind::Relic => character.items.iter().any(|item| names::same(&item.name, name)),
        };
        pack.aids.iter().filter(has).collect()
    }
}

pub(super) fn scrolls(character: &Character) -> impl Iterator<Item = (usize, &Item)> {
    character.items.iter().enumerate().filter(|(_, item)| names::same(&item.unit, SCROLL))
}

/// Where among their items a scroll of this spell is.
pub(super) fn scroll_of(character: &Character, spell: &str) -> Option<usize> {
    scrolls(character).find(|(_, item)| names::same(&item.name, spell)).map(|(at, _)| at)
}
