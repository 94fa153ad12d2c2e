//! A question's answer.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use spellwright_engine::Distribution;

/// One combination of a question's flags, answered.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Row {
    pub given: IndexMap<String, serde_json::Value>,
    pub measures: IndexMap<String, Measured>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<f64>,
    /// The chance of the query's event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// For a cast that can grow without end: the chance of going further than it was followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remainder: Option<f64>,
    /// The chance of coming to a loop that is never left, if there is any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endless: Option<f64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Measured {
    /// Infinite, which is `null` in JSON, if it grows for ever.
    #[schemars(with = "Option<f64>")]
    pub mean: f64,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_value")]
    #[schemars(with = "Option<IndexMap<String, f64>>")]
    pub distribution: Option<Distribution>,
}

fn by_value<S: Serializer>(distribution: &Option<Distribution>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(distribution.iter().flat_map(Distribution::iter))
}

impl Row {
    /// NaN for a measure that the question does not have.
    pub fn mean(&self, measure: &str) -> f64 {
        self.measures.get(measure).map_or(f64::NAN, |measured| measured.mean)
    }
}
