//! A character's sheet, and the ratings that follow from it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use spellwright_kit::{Character, Item, Result, Within, limits, names, refuse, words};

use super::{
    pack::{Aid, AidKind, Pack},
    spell::{Against, ROUNDS_IN_A_MINUTE, Spell, is_cantrip},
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
    /// The dice with which a held target who has no sheet met the spell.
    pub(crate) const STRUGGLES: &str = "struggles";

    pub(crate) const RESISTS: &str = "resists ";

    pub(crate) fn resists(energy: &str) -> String {
        format!("{RESISTS}{}", spellwright_kit::names::fold(energy))
    }
}

/// Keeps a seldom-used field out of saved data, so that records without it save as they were read.
pub(super) fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
    /// The rounds that have passed of the first of those minutes.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub(super) rounds_out: Within<0, { ROUNDS_IN_A_MINUTE - 1 }>,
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
    pub(super) fn defense(
        &self,
        character: &Character,
        pack: &Pack,
        against: Against,
        energy: Option<&str>,
    ) -> Defense {
        let (body, armour) = (("Body", self.body.get()), ("armour", self.armour.get()));
        let dexterity = ("Dexterity", self.dexterity.get());
        let mut terms = match against {
            Against::Willpower => return Defense(vec![("Willpower", self.willpower_dice(pack))]),
            Against::Full => vec![body, dexterity, armour, ("Size", -self.size.get())],
            Against::Passive => vec![body, armour],
            Against::Active => vec![dexterity],
            Against::ActiveAndArmour => vec![dexterity, armour],
        };
        let resists = energy.map_or(0, |energy| character.mark(&mark::resists(energy)));
        terms
            .push(("spells", character.mark(mark::DEFENSE).saturating_add(resists).clamp(-limits::DICE, limits::DICE)));
        terms.retain(|(_, dice)| *dice != 0);
        Defense(terms)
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

/// What adds up to a target's dice.
pub(super) struct Defense(Vec<(&'static str, i32)>);

impl Defense {
    pub(super) fn dice(&self) -> i32 {
        self.0.iter().map(|(_, dice)| dice).sum::<i32>().clamp(0, limits::DICE)
    }

    /// ` (4 for Body + 1 for armour)`, or nothing if there is no sum to show.
    pub(super) fn working(&self) -> String {
        let sum: String = self.0.iter().map(|(why, dice)| format!("{} for {why}", words::term(*dice))).collect();
        if self.0.len() > 1 { format!(" ({})", sum.trim_start_matches([' ', '+'])) } else { String::new() }
    }
}

/// The kinds of harm that spells give them more Defense against.
pub(super) fn resisted(character: &Character) -> BTreeSet<&str> {
    let marks = character.effects.iter().flat_map(|effect| effect.marks.keys());
    marks.filter_map(|mark| mark.strip_prefix(mark::RESISTS)).collect()
}

pub(super) fn scrolls(character: &Character) -> impl Iterator<Item = (usize, &Item)> {
    character.items.iter().enumerate().filter(|(_, item)| names::same(&item.unit, SCROLL))
}

/// Where among their items a scroll of this spell is.
pub(super) fn scroll_of(character: &Character, spell: &str) -> Option<usize> {
    scrolls(character).find(|(_, item)| names::same(&item.name, spell)).map(|(at, _)| at)
}

/// Scrolls and relics work through a cast, so using one up like a potion would only lose it.
pub(super) fn why_kept(pack: &Pack, item: &Item) -> Option<String> {
    let name = &item.name;
    if names::same(&item.unit, SCROLL) && pack.spells.contains_key(name) {
        return Some(format!(
            "a scroll has to be cast, which takes a Ubiquity sheet; `cast` {name} with `scroll` on if you have one, \
             or `give` it to someone who has"
        ));
    }
    let is_carried = pack.aids.get(name).is_some_and(|aid| aid.kind != AidKind::Talent);
    is_carried.then(|| format!("{name} is never used up; it works on every cast while it is carried"))
}
