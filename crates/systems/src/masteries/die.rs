//! The Magic Die on its ladder. Rows, rests and disasters all move it through here.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Pick, Widget};

use super::pack::Pack;

/// A place on the ladder, counted from 0.
pub(super) type Rung = i8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct MagicDie {
    pub(super) now: Rung,
    pub(super) full: Rung,
}

impl MagicDie {
    pub(super) const DEPRIVED: Rung = -1;

    pub(super) fn fresh(full: Rung) -> MagicDie {
        MagicDie { now: full, full }
    }

    pub(super) fn is_deprived(self) -> bool {
        self.now == MagicDie::DEPRIVED
    }

    /// The rung that a roll starts from: the spell that deprives a caster still rolls the lowest die.
    pub(super) fn rolls(self) -> Rung {
        self.now.max(0)
    }

    pub(super) fn depleted(self, steps: i8) -> MagicDie {
        MagicDie { now: (self.now - steps).max(MagicDie::DEPRIVED), ..self }
    }

    /// Does nothing for a deprived caster.
    pub(super) fn recovered(self, steps: i8) -> MagicDie {
        if self.is_deprived() { self } else { MagicDie { now: (self.now + steps).min(self.full), ..self } }
    }

    pub(super) fn restored(self) -> MagicDie {
        MagicDie::fresh(self.full)
    }

    pub(super) fn shrunk(self, steps: i8) -> MagicDie {
        MagicDie { full: (self.full - steps).max(0), ..self.depleted(steps) }
    }
}

impl Pack {
    pub(super) fn top(&self) -> Rung {
        self.ladder.len() as Rung - 1
    }

    /// The highest rung with no more than this many sides.
    pub(super) fn rung(&self, sides: i32) -> Rung {
        self.ladder.iter().rposition(|rung| rung.get() <= sides).unwrap_or(0) as Rung
    }

    /// `d10`. A rung past either end is held at that end.
    pub(super) fn die_name(&self, rung: impl Into<i32>) -> String {
        format!("d{}", self.ladder[rung.into().clamp(0, self.top().into()) as usize])
    }

    /// The ladder as options for a field. Read one back with [`Pack::rung_named`].
    pub(super) fn die_picks(&self) -> impl Iterator<Item = Pick> {
        self.ladder.iter().map(|sides| Pick::from(format!("d{sides}")).or(sides))
    }

    pub(super) fn rung_named(&self, name: &str) -> Option<Rung> {
        (0..=self.top()).find(|rung| self.die_name(*rung) == name)
    }

    pub(super) fn draw_ladder(&self, current: Option<Rung>, full: Rung, note: &str) -> Widget {
        Widget::Ladder {
            label: "Magic Die".into(),
            rungs: self.die_picks().map(|pick| pick.value).collect(),
            current: current.map(|rung| rung as usize),
            full: full as usize,
            note: note.into(),
        }
    }
}
