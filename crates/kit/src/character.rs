//! What every character has, whatever their system.

use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::{Offer, Refusal, Result, Until, names};

/// A character's number in one campaign. It survives renaming, and is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Id(pub i64);

impl Id {
    /// Stands, in what players see, for a caster whom they must not know.
    pub const UNKNOWN: Id = Id(-1);
}

/// A system's own data, kept as JSON until that system asks for it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Saved(#[schemars(with = "serde_json::Value")] Arc<RawValue>);

impl Saved {
    pub fn of(value: &impl Serialize) -> Saved {
        Saved(serde_json::value::to_raw_value(value).expect("game data has only string keys").into())
    }

    pub fn open<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.0.get()).map_err(|fault| Refusal::new(format!("saved data does not fit: {fault}")))
    }
}

impl PartialEq for Saved {
    fn eq(&self, other: &Saved) -> bool {
        self.0.get() == other.0.get()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub name: String,
    pub system: String,
    pub sheet: Saved,
    pub items: Vec<Item>,
    pub effects: Vec<Effect>,
    pub notes: String,
    /// Their latest spells, the last first, to repeat with one tap or by name.
    pub recent: Vec<Offer>,
    /// The GM's own: players see the name and nothing else.
    pub hidden: bool,
    pub retired: bool,
    /// One of the ready casters, whom no player has played yet.
    pub sample: bool,
}

/// Something carried, which anyone can hold, use or hand over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub name: String,
    pub note: String,
    pub count: i32,
    /// What is counted, in the singular: `dose`, `charge`, `scroll`.
    pub unit: String,
    /// How long using one stays listed as an effect, if at all.
    pub lasts: Option<Until>,
    /// What a system's rules read, such as an artifact's trigger.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub marks: BTreeMap<String, String>,
}

impl Item {
    pub fn new(name: impl Into<String>, note: impl Into<String>, count: i32, unit: impl Into<String>) -> Item {
        Item { name: name.into(), note: note.into(), count, unit: unit.into(), lasts: None, marks: BTreeMap::new() }
    }
}

/// Something that stays on a sheet until it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    pub name: String,
    pub note: String,
    pub until: Until,
    /// The rounds of it that have passed, if the clock counts it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub elapsed: u32,
    /// It was cast in secret, so players are not told whose rest ends it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anonymous: bool,
    /// Amounts that a system's rules read, such as `defense` or `strikes`.
    pub marks: BTreeMap<String, i32>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Effect {
    pub fn new(name: impl Into<String>, note: impl Into<String>, until: Until) -> Effect {
        Effect { name: name.into(), note: note.into(), until, elapsed: 0, anonymous: false, marks: BTreeMap::new() }
    }

    #[must_use]
    pub fn marking(mut self, mark: &str, amount: i32) -> Effect {
        self.marks.insert(mark.into(), amount);
        self
    }
}

impl Character {
    pub fn new(name: &str, system: &str, sheet: Saved) -> Character {
        Character {
            name: name.into(),
            system: system.into(),
            sheet,
            items: Vec::new(),
            effects: Vec::new(),
            notes: String::new(),
            recent: Vec::new(),
            hidden: false,
            retired: false,
            sample: false,
        }
    }

    /// Everyone whom the sheet points at: those whose rests end its effects, or the effects of its items.
    pub fn casters_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        self.spans_mut().filter_map(|(_, until)| if let Until::Rest(caster) = until { Some(caster) } else { None })
    }

    /// The name of each effect and each item that lasts, and how long it does.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = (&str, &mut Until)> {
        let effects = self.effects.iter_mut().map(|effect| (effect.name.as_str(), &mut effect.until));
        effects.chain(self.items.iter_mut().filter_map(|item| Some((item.name.as_str(), item.lasts.as_mut()?))))
    }

    /// The sum of one mark over the effects in force.
    pub fn mark(&self, mark: &str) -> i32 {
        self.effects.iter().filter_map(|effect| effect.marks.get(mark)).fold(0, |sum, n| sum.saturating_add(*n))
    }

    /// Adds to the pile of the same thing, or starts one.
    pub fn receive(&mut self, item: Item) {
        let alike = |held: &&mut Item| {
            names::same(&held.name, &item.name)
                && (&held.note, &held.unit, held.lasts, &held.marks)
                    == (&item.note, &item.unit, item.lasts, &item.marks)
        };
        match self.items.iter_mut().find(alike) {
            Some(held) => held.count = held.count.saturating_add(item.count),
            None => self.items.push(item),
        }
    }

    /// Takes up to `count` from the pile at `at`.
    pub fn take(&mut self, at: usize, count: i32) -> Item {
        let taken = Item { count: count.min(self.items[at].count), ..self.items[at].clone() };
        self.items[at].count -= taken.count;
        self.items.retain(|item| item.count > 0);
        taken
    }
}
