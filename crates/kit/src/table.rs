//! Everything that an action can change.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Character, Id, OpenCast, Result, Saved, names};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub characters: BTreeMap<Id, Character>,
    /// At most one for each character.
    pub casts: BTreeMap<Id, OpenCast>,
    /// What a system's players share, such as the Destiny pool, by the system's key.
    pub shared: BTreeMap<String, Saved>,
    pub settings: Settings,
    /// The highest id that has ever been used.
    pub last_id: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub odds: bool,
    pub advice: bool,
    /// Off, plain play stands in for the GM's choices.
    pub wait_for_gm: bool,
    /// Whether players may undo their own actions.
    pub players_undo: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { odds: true, advice: true, wait_for_gm: false, players_undo: true }
    }
}

impl Table {
    /// The characters who have not retired.
    pub fn present(&self) -> impl Iterator<Item = (Id, &Character)> {
        self.characters.iter().filter(|(_, character)| !character.retired).map(|(id, character)| (*id, character))
    }

    /// Everyone's id and name, retired or not.
    pub fn roll_call(&self) -> Vec<(Id, String)> {
        self.characters.iter().map(|(id, character)| (*id, character.name.clone())).collect()
    }

    pub fn find(&self, name: &str) -> Result<Id> {
        names::find("character", name, self.characters.iter().map(|(id, character)| (character.name.as_str(), *id)))
    }
}
