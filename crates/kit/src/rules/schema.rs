//! The JSON Schema of a house-rules file, for editors.

use schemars::{Schema, generate::SchemaSettings, transform::transform_subschemas};
use serde_json::{Map, Value, json};

use super::Rules;

/// House rules hold only what differs, so nothing is required, and `false` removes an entry.
fn loosen(schema: &mut Schema) {
    schema.remove("required");
    transform_subschemas(&mut loosen, schema);
    if let Some(entry) = schema.get_mut("additionalProperties").filter(|entry| entry.is_object()) {
        *entry = json!({ "anyOf": [entry.take(), { "const": false }] });
    }
}

impl Rules {
    /// In draft 7, which TOML editors read.
    pub fn schema(&self) -> Value {
        let mut generator =
            SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
        let mut systems = Map::new();
        for game in self.games() {
            let mut schema = game.schema(&mut generator);
            generator.transforms_mut().for_each(|transform| transform.transform(&mut schema));
            loosen(&mut schema);
            systems.insert(game.info().key.into(), schema.into());
        }
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "Spellwright house rules",
            "type": "object",
            "properties": systems,
            "additionalProperties": false,
            "definitions": generator.take_definitions(true),
        })
    }
}
