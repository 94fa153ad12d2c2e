//! Tables of text to roll on: consequences, disasters, and whatever a group imports.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Line, Mistake, Result, Scene, Source, Sum, Tone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RollTable {
    /// What to roll, such as `d12` or `2d6`.
    pub dice: String,
    pub rows: Vec<TableRow>,
    /// Who wrote it, and its licence.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub credit: String,
    #[serde(default, skip_serializing)]
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TableRow {
    /// The lowest and highest rolls that give this row.
    pub roll: (i32, i32),
    pub text: String,
    /// A change to the sheet that the table's system knows by this name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub does: Option<String>,
}

impl RollTable {
    /// `path` is the table's key within its pack.
    pub fn check(&self, path: &[&str]) -> Result<(), Mistake> {
        let mistake = |key: &str, message: String| Mistake::new(path.iter().copied().chain([key]), message);
        Sum::parse(&self.dice).map_err(|refusal| mistake("dice", refusal.message))?;
        match self.rows.iter().find(|row| row.roll.0 > row.roll.1) {
            _ if self.rows.is_empty() => Err(mistake("rows", "a table needs at least one row".into())),
            Some(row) => {
                Err(mistake("rows", format!("the roll {:?} runs backwards; put the lower number first", row.roll)))
            }
            None => Ok(()),
        }
    }

    /// Rolls, and gives the line to say and the rows that came up. Gaps give none, and overlaps several.
    pub fn draw(&self, scene: &mut Scene, name: &str) -> Result<(Line, Vec<&TableRow>)> {
        let sum = Sum::parse(&self.dice)?;
        let rolled = scene.roll(&sum.pool())?;
        let total = sum.total(rolled.tally);
        let rows: Vec<&TableRow> = self.rows.iter().filter(|row| (row.roll.0..=row.roll.1).contains(&total)).collect();
        let texts: Vec<&str> = rows.iter().map(|row| row.text.as_str()).collect();
        let result =
            if rows.is_empty() { "No row has this number, so the GM chooses.".into() } else { texts.join(" ") };
        let whose = if self.credit.is_empty() { self.source.to_string() } else { self.credit.clone() };
        let text = format!("{name} ({whose}), {}: {}. {result}", self.dice, sum.working(&rolled));
        Ok((Line::new(Tone::Mixed, text).with(rolled), rows))
    }
}
