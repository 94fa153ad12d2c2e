//! Rolling on a table, and remembering the rows of one that gives each only once.

use std::collections::{BTreeMap, HashSet};

use rand::RngExt;
use serde::{Deserialize, Serialize};
use spellwright_engine::Rolled;

use super::{RollTable, TableRow, coverage::within};
use crate::{Common, Dice, Line, Result, Scene, Tone, dice::merged, refuse, words};

/// Dice thrown in search of a row that is left. The last row of a d10000 escapes this once in e^100.
const MOST_THROWN: usize = 1_000_000;

/// The rows that have come up, by table. A row that is edited is a new row.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Drawn(BTreeMap<String, Vec<String>>);

impl Drawn {
    pub(crate) fn tables(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub(crate) fn put_back(&mut self, table: &str) {
        self.0.remove(table);
    }
}

fn label(row: &TableRow) -> String {
    format!("{}: {}", row.roll.0, words::excerpt(&row.text))
}

impl RollTable {
    /// Rolls, and gives the line to say and the rows that came up. Gaps give none, and overlaps several.
    /// `name` tells this table from every other, and `title` begins the line.
    pub fn draw(&self, scene: &mut Scene, name: &str, title: &str) -> Result<(Line, Vec<&TableRow>)> {
        let dice = self.dice()?;
        let (rolled, rows, afterwards) = if self.once_each {
            self.draw_once(scene, &dice, name)?
        } else {
            let rolled = scene.roll(&dice.pool())?;
            let total = dice.total(&rolled);
            (rolled, self.rows.iter().filter(|row| row.is_given_by(total)).collect(), "")
        };
        let texts: Vec<&str> = rows.iter().map(|row| row.text.as_str()).collect();
        let result =
            if rows.is_empty() { "No row has this number, so the GM chooses.".into() } else { texts.join(" ") };
        let whose = if self.credit.is_empty() { self.source.to_string() } else { self.credit.clone() };
        let text = format!("{title} ({whose}), {}: {}. {result}{afterwards}", self.dice, dice.working(&rolled));
        Ok((Line::new(Tone::Mixed, text).with(rolled), rows))
    }

    /// Also gives what to say if that was the last row.
    fn draw_once(&self, scene: &mut Scene, dice: &Dice, name: &str) -> Result<(Rolled, Vec<&TableRow>, &'static str)> {
        let mut drawn = scene.shared::<Common>()?;
        let totals = dice.totals();
        let gone: HashSet<&String> = drawn.0.get(name).into_iter().flatten().collect();
        let reachable = self.rows.iter().filter(|row| within(&totals, row.roll).next().is_some());
        let (spent, mut left): (Vec<_>, Vec<_>) = reachable.partition(|row| gone.contains(&label(row)));
        if left.is_empty() {
            // An edit took away the rows that were left.
            drawn.put_back(name);
            left.clone_from(&spent);
        }
        let [spent_rolls, left_rolls] = [&spent, &left].map(|rows| merged(rows.iter().map(|row| row.roll).collect()));
        let holds = |runs: &[(i32, i32)], total: i32| within(runs, (total, total)).next().is_some();
        let rolled = roll_avoiding(scene, dice, |total| holds(&spent_rolls, total) && !holds(&left_rolls, total))?;

        let total = dice.total(&rolled);
        let rows: Vec<&TableRow> = left.extract_if(.., |row| row.is_given_by(total)).collect();
        if left.is_empty() {
            drawn.put_back(name);
        } else if !rows.is_empty() {
            drawn.0.entry(name.into()).or_default().extend(rows.iter().map(|row| label(row)));
        }
        scene.share::<Common>(&drawn);
        Ok((rolled, rows, if left.is_empty() { " (That was the last row, so they all go back.)" } else { "" }))
    }
}

/// Rolls again while the total is spent. Real dice are rolled again by whoever holds them.
fn roll_avoiding(scene: &mut Scene, dice: &Dice, is_spent: impl Fn(i32) -> bool) -> Result<Rolled> {
    let pool = dice.pool();
    let mut rolled = scene.roll(&pool)?;
    while rolled.real && is_spent(dice.total(&rolled)) {
        if scene.real_dice.is_empty() {
            refuse!("the row for {} has been drawn already; roll again", dice.total(&rolled));
        }
        rolled = scene.roll(&pool)?;
    }
    if !is_spent(dice.total(&rolled)) {
        return Ok(rolled);
    }
    // Bare numbers, since a large die is slow to roll in full and may be needed thousands of times.
    let throw = |_| dice.sides().map(|sides| scene.roller.random_range(1..=sides)).collect::<Vec<i64>>();
    let throws = 0..MOST_THROWN / pool.size() as usize;
    match throws.map(throw).find(|faces| !is_spent(dice.total_of(faces))) {
        Some(faces) => {
            let faces: Vec<String> = faces.iter().map(i64::to_string).collect();
            Ok(Rolled { real: false, ..pool.enter(&faces.join(","))? })
        }
        None => refuse!("the rows that are left hardly ever come up on {dice}; put the drawn rows back"),
    }
}
