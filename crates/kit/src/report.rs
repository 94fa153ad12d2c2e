//! What a balance report is made of. The lab draws it.

use serde::Serialize;

/// One question about a system, answered.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub title: String,
    /// Computed from the figures, so that they change when the rules do.
    pub sentences: Vec<String>,
    pub chart: Option<Chart>,
    /// The play behind the figures, and whether they are exact.
    pub basis: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chart {
    pub title: String,
    pub shape: Shape,
    pub x_label: String,
    /// What the values are.
    pub y_label: String,
    /// What the series differ in; a heat map's vertical axis.
    pub series_label: String,
    /// Whether the values are probabilities.
    pub is_chance: bool,
    pub x: Vec<String>,
    pub series: Vec<Series>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// For a numeric `x`, and up to about six series.
    Lines,
    Bars,
    /// A row of cells for each series.
    Heat,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    pub name: String,
    /// One for each `x`. Infinite means "never", and NaN that there is no figure.
    pub values: Vec<f64>,
}
