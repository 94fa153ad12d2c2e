//! The six Difficulties, written by name or by their number of dice.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use spellwright_kit::{Field, Filled, Pick, names, words};

const NAMES: [&str; 6] = ["simple", "easy", "average", "hard", "daunting", "formidable"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Difficulty(u8);

impl Difficulty {
    pub(super) fn all() -> impl Iterator<Item = Difficulty> {
        (0..NAMES.len() as u8).map(Difficulty)
    }

    pub(super) fn of_dice(dice: i32) -> Difficulty {
        Difficulty(dice.clamp(0, NAMES.len() as i32 - 1) as u8)
    }

    pub(super) fn dice(self) -> i32 {
        self.0.into()
    }

    pub(super) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    fn named(text: &str) -> Option<Difficulty> {
        Difficulty::all().find(|one| names::same(one.name(), text) || one.0.to_string() == text.trim())
    }

    pub(super) fn field() -> Field {
        let pick = |one: Difficulty| Pick::new(one.name(), words::count(one.0, "die", "dice")).or(one.0);
        Field::choice("difficulty", "Difficulty", Difficulty::all().map(pick))
    }

    /// The answer to [`Difficulty::field`].
    pub(super) fn read(filled: &Filled) -> Option<Difficulty> {
        Difficulty::named(filled.maybe_text("difficulty")?)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&words::capital(self.name()))
    }
}

impl Serialize for Difficulty {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl de::Visitor<'_> for Difficulty {
    type Value = Difficulty;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a Difficulty's name, or 0 to 5")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Difficulty, E> {
        Difficulty::named(text).ok_or_else(|| E::custom(names::unknown("Difficulty", text, NAMES)))
    }

    fn visit_i64<E: de::Error>(self, dice: i64) -> Result<Difficulty, E> {
        self.visit_str(&dice.to_string())
    }

    fn visit_u64<E: de::Error>(self, dice: u64) -> Result<Difficulty, E> {
        self.visit_str(&dice.to_string())
    }
}

impl<'de> Deserialize<'de> for Difficulty {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Difficulty, D::Error> {
        from.deserialize_any(Difficulty::default())
    }
}

impl JsonSchema for Difficulty {
    fn schema_name() -> Cow<'static, str> {
        "Difficulty".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "enum": NAMES }, { "type": "integer", "minimum": 0, "maximum": 5 }] })
    }
}
