//! Tables of text to roll on: consequences, disasters, and whatever a group imports.

mod cells;
mod coverage;
mod draw;
mod rolls;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    cells::{BadRow, FromCells},
    coverage::Coverage,
    draw::Drawn,
    rolls::{Rolls, dice_named_in},
};
use crate::{Dice, Mistake, Result, Source};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RollTable {
    /// What to roll, such as `d12`, `2d6` or `d66`.
    pub dice: String,
    pub rows: Vec<TableRow>,
    /// Whether each row comes up only once, until all have been drawn or the GM puts them back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub once_each: bool,
    /// Who wrote it, and its licence.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub credit: String,
    #[serde(default, skip_serializing)]
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
    /// A group's own table, with no credit yet.
    pub fn new(dice: impl Into<String>, rows: Vec<TableRow>) -> RollTable {
        RollTable { dice: dice.into(), rows, once_each: false, credit: String::new(), source: Source::House }
    }

    /// `path` is the table's key within its pack.
    pub fn check(&self, path: &[&str]) -> Result<(), Mistake> {
        let mistake = |key: &str, message: String| Mistake::new(path.iter().copied().chain([key]), message);
        self.dice().map_err(|refusal| mistake("dice", refusal.message))?;
        match self.rows.iter().find(|row| row.roll.0 > row.roll.1) {
            _ if self.rows.is_empty() => Err(mistake("rows", "a table needs at least one row".into())),
            Some(row) => {
                Err(mistake("rows", format!("the roll {:?} runs backwards; put the lower number first", row.roll)))
            }
            None => Ok(()),
        }
    }

    /// A `d66` is tens and units if its rows are numbered that way, and otherwise has 66 sides. So too `d666` or `d48`.
    pub fn dice(&self) -> Result<Dice> {
        let dice = Dice::parse(&self.dice)?;
        let sides = dice.lone_die().map(digits).unwrap_or_default();
        let fits = |roll: i32| {
            let faces = digits(roll);
            faces.len() == sides.len() && faces.iter().zip(&sides).all(|(face, sides)| (1..=*sides).contains(face))
        };
        let could_be = sides.len() > 1 && sides.iter().all(|sides| (2..=8).contains(sides));
        let is_numbered_so = could_be && self.rows.iter().all(|row| fits(row.roll.0) && fits(row.roll.1));
        Ok(if is_numbered_so { Dice::digit_by_digit(&sides) } else { dice })
    }
}

impl TableRow {
    pub fn new(roll: (i32, i32), text: impl Into<String>) -> TableRow {
        TableRow { roll, text: text.into(), does: None }
    }

    fn is_given_by(&self, total: i32) -> bool {
        (self.roll.0..=self.roll.1).contains(&total)
    }
}

/// A minus sign counts as a 0, which no die shows.
fn digits(number: i32) -> Vec<u32> {
    number.to_string().chars().map(|digit| digit.to_digit(10).unwrap_or(0)).collect()
}
