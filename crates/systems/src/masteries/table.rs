//! A mastery's table, and the vocabulary that its rows are written in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_kit::{Mistake, Source, Until, Within, words};

use super::pack::{MOST_FACES, MOST_RUNGS};

pub(super) const MOST_MULTIPLIER: i32 = 10;
const MOST_ROWS: usize = 100;

type Steps = Within<0, MOST_RUNGS>;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Mastery {
    /// What kind of magic it is.
    #[serde(default)]
    pub(super) about: String,
    /// Every face of the check needs a row. Rows with the same roll are a choice.
    pub(super) rows: Vec<Row>,
    #[serde(default)]
    pub(super) source: Source,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    /// The lowest and highest checks that give this row.
    pub(super) roll: (Within<1, MOST_FACES>, Within<1, MOST_FACES>),
    /// What happens in the story. What happens in the rules is worded for you.
    #[serde(default)]
    text: String,
    #[serde(default = "yes")]
    pub(super) works: bool,
    /// Steps up or down the ladder, for this roll only.
    #[serde(default)]
    pub(super) steps: Within<{ -MOST_RUNGS }, MOST_RUNGS>,
    /// Multiplies the Magic Die's roll.
    #[serde(default)]
    pub(super) multiplier: Within<1, MOST_MULTIPLIER>,
    /// Steps that the current die loses, before it is rolled.
    #[serde(default)]
    pub(super) deplete: Steps,
    /// Steps that the current die regains afterwards.
    #[serde(default)]
    pub(super) recover: Steps,
    /// The die is full again afterwards.
    #[serde(default)]
    pub(super) restore: bool,
    /// Steps that the full and the current die lose for good, afterwards. As a choice, it is
    /// offered only to a die that has them to lose.
    #[serde(default)]
    pub(super) shrink: Steps,
    /// Steps stored for the next Magic Die roll.
    #[serde(default)]
    pub(super) boon: Steps,
    /// This caster can never cast this spell again.
    #[serde(default)]
    pub(super) bar: bool,
    /// The Referee rolls a disaster.
    #[serde(default)]
    pub(super) disaster: bool,
    /// The Referee names a price.
    #[serde(default)]
    pub(super) price: bool,
    #[serde(default)]
    pub(super) lasts: Lasts,
    /// A choice only for a caster who knows another mastery.
    #[serde(default)]
    pub(super) other_mastery: bool,
    /// Plain play takes this choice, and not the first.
    #[serde(default)]
    pub(super) plain: bool,
}

fn yes() -> bool {
    true
}

/// How long a utility spell lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Lasts {
    /// As many turns as its points buy.
    #[default]
    Bought,
    Scene,
    /// The game night.
    Night,
    Ever,
}

impl Lasts {
    /// A duration that costs no points, and the words for it.
    pub(super) fn free(self) -> Option<(Until, &'static str)> {
        match self {
            Lasts::Bought => None,
            Lasts::Scene => Some((Until::Scene, "for the scene")),
            Lasts::Night => Some((Until::Night, "for the game night")),
            Lasts::Ever => Some((Until::Ended, "for ever")),
        }
    }
}

/// `1 step`, `2 steps`.
pub(super) fn steps(count: impl Into<i64>) -> String {
    words::count(count, "step", "steps")
}

impl Row {
    pub(super) fn covers(&self, face: i32) -> bool {
        (self.roll.0.get()..=self.roll.1.get()).contains(&face)
    }

    /// `1`, `2–3`.
    pub(super) fn faces(&self) -> String {
        let (low, high) = self.roll;
        if low == high { low.to_string() } else { format!("{low}–{high}") }
    }

    /// What the row does in the rules: `works 1 step lower, a disaster`.
    pub(super) fn effects(&self) -> String {
        let some = |amount: Steps, before: &str, after: &str| {
            (amount.get() > 0).then(|| format!("{before} {}{after}", steps(amount.get())))
        };
        let result = match self.steps.get() {
            _ if !self.works => "fails".into(),
            0 => "works".into(),
            up @ 1.. => format!("works {} higher", steps(up)),
            down => format!("works {} lower", steps(-down)),
        };
        let parts = [
            some(self.deplete, "depletes", ""),
            Some(if self.other_mastery { format!("{result} through another mastery") } else { result }),
            (self.multiplier.get() > 1).then(|| format!("points × {}", self.multiplier)),
            self.lasts.free().map(|(_, span)| format!("lasts {span}")),
            some(self.recover, "the die regains", ""),
            self.restore.then(|| "the die is restored".into()),
            some(self.shrink, "the die shrinks", " for good"),
            some(self.boon, "a boon of", ""),
            self.bar.then(|| "the spell is barred".into()),
            self.disaster.then(|| "a disaster".into()),
            self.price.then(|| "a price".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The story, or else the rules.
    pub(super) fn name(&self) -> String {
        if self.text.trim().is_empty() { words::capital(&self.effects()) } else { self.text.trim().into() }
    }

    /// The story and the rules together.
    pub(super) fn describe(&self) -> String {
        match self.text.trim().trim_end_matches('.') {
            "" => words::capital(&self.effects()),
            text => format!("{text} ({})", self.effects()),
        }
    }
}

impl Mastery {
    /// The rows that a check gives, each with its place in the table.
    pub(super) fn rows_at(&self, face: i32) -> impl Iterator<Item = (usize, &Row)> {
        self.rows.iter().enumerate().filter(move |(_, row)| row.covers(face))
    }

    pub(super) fn check(&self, faces: i32) -> Result<(), Mistake> {
        if self.rows.len() > MOST_ROWS {
            return Err(Mistake::new(["rows"], format!("this is past the limit of {MOST_ROWS} rows; remove some")));
        }
        for (place, row) in (1..).zip(&self.rows) {
            let mistake = |key: &str, message: String| Err(Mistake::new(["rows", &format!("{place}"), key], message));
            let (low, high) = (row.roll.0.get(), row.roll.1.get());
            if low > high || high > faces {
                return mistake("roll", format!("give the lower number first, and both from 1 to {faces}"));
            }
            if let Some((_, other)) = self.rows_at(low).find(|(_, other)| other.roll != row.roll) {
                let fix = "give the options of a choice the same roll, and other rows none in common";
                return mistake("roll", format!("{} overlaps {}; {fix}", row.faces(), other.faces()));
            }
            if !row.works && (row.steps.get() != 0 || row.multiplier.get() != 1 || row.lasts != Lasts::Bought) {
                return mistake("works", "a spell that fails has no steps, multiplier or duration; remove them".into());
            }
        }
        for face in 1..=faces {
            let rows: Vec<&Row> = self.rows_at(face).map(|(_, row)| row).collect();
            let open_to_all = |row: &&Row| !row.other_mastery && (rows.len() == 1 || row.shrink.get() == 0);
            let message = match rows.len() {
                0 => format!("no row has a check of {face}; add one"),
                _ if !rows.iter().any(open_to_all) => format!(
                    "some casters would have no option on a {face}; add one with neither `shrink` nor `other_mastery`"
                ),
                _ => continue,
            };
            return Err(Mistake::new(["rows"], message));
        }
        Ok(())
    }
}
