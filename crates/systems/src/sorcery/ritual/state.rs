//! Where a ritual stands, and what can happen to it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::sorcery) struct Rite {
    pub(super) progress: u16,
    /// Strain dealt since the machine read the sheets.
    pub(super) dealt: u16,
    pub(super) step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Step {
    Check(Edge),
    /// The GM may turn threats and Despairs into wounds.
    Weigh {
        advantages: i16,
        despairs: u8,
    },
    Spend {
        advantages: i16,
    },
    /// The check has completed the ritual, and its advantages could still fend off an interruption.
    Fend {
        advantages: i16,
    },
    Split {
        strain: u16,
        boosts: u8,
    },
    Between(Edge),
    Over,
}

/// What holds for the next check only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::sorcery) struct Edge {
    pub(super) boosts: u8,
    /// A light Destiny Point upgrades the skill.
    pub(super) light: bool,
    /// A dark one upgrades the difficulty.
    pub(super) dark: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sorcery) struct Reading {
    pub(super) successes: u16,
    /// Net, and no more than can be used.
    pub(super) advantages: i16,
    pub(super) despairs: u8,
    pub(super) triumph: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sorcery) enum Choice {
    GoOn,
    Abandon,
    /// Buys this many Boost dice; the other advantages take off strain.
    Boosts(u8),
    /// Wounds for threats, and wounds for Despairs.
    Wounds(u8, u8),
    StandingSplit,
    /// Leaves an interruption to do its worst.
    LetIt,
    // The rest arrive as events, and are never searched.
    OwnSplit {
        fells_leader: bool,
    },
    FendOff,
    Progress(u16),
    Collapse,
}

pub(in crate::sorcery) enum Fact {
    Checked(Reading),
    Wounded {
        for_threats: i32,
        for_despairs: i32,
    },
    Charged {
        advantages: i32,
        boosts: i32,
        strain: i32,
    },
    /// To be shared by the standing split.
    Strain(i32),
    Collapsed,
    Completed,
    Abandoned {
        progress: i32,
    },
}

impl Rite {
    pub(super) const OVER: Rite = Rite { progress: 0, dealt: 0, step: Step::Over };
}
