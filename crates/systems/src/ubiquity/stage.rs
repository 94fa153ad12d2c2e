//! The vocabulary of a cast: where it stands, what can be chosen, and what comes of it.

use serde::{Deserialize, Serialize};
use spellwright_kit::limits;

/// Where a cast stands, in the order that it goes. `damage` is the spell's, with what extras have added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// A Magic roll is due.
    Gathering(Progress),
    /// Roll on, or give up.
    Pausing(Progress),
    /// A distracted caster's Willpower roll is due.
    Steadying(Progress),
    /// Extras against Burn.
    Soothing {
        burn: i32,
        extras: i32,
    },
    /// Style against Burn. A failed cast has no `extras`.
    Styling {
        burn: i32,
        extras: Option<i32>,
    },
    /// Burn passed to someone else.
    Passing {
        burn: i32,
        extras: Option<i32>,
    },
    /// Extras on the spell's own uses.
    Shaping {
        extras: i32,
    },
    /// Extras on damage.
    Harming {
        extras: i32,
    },
    /// Extras on Opposed Dice.
    Aiming {
        extras: i32,
        damage: i32,
    },
    Holding {
        dice: i32,
        damage: i32,
        rounds: i32,
    },
    /// The Opposed Dice are due.
    Opposing {
        dice: i32,
        damage: i32,
    },
    /// A target's roll is due against the caster's `score`.
    Defending {
        score: i32,
        damage: i32,
        target: i32,
    },
    Over,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) successes: i32,
    /// The rounds already rolled.
    pub(super) rounds: i32,
}

/// Far past what any cast can reach.
pub(super) const MOST_BURN: i32 = 10_000_000;
pub(super) const MOST_DAMAGE: i32 = 2 * limits::TOTAL;
pub(super) const MOST_DICE: i32 = 2 * limits::DICE;

impl Stage {
    /// How far the casting has come, while it is still going on.
    pub(super) fn progress(self) -> Option<Progress> {
        match self {
            Stage::Gathering(progress) | Stage::Pausing(progress) | Stage::Steadying(progress) => Some(progress),
            _ => None,
        }
    }

    /// Whether there is still a spell to lose: it has neither failed nor gone off.
    pub(super) fn can_be_lost(self) -> bool {
        !matches!(
            self,
            Stage::Styling { extras: None, .. }
                | Stage::Passing { extras: None, .. }
                | Stage::Defending { .. }
                | Stage::Over
        )
    }

    /// Whether its numbers could have come from play, which an imported cast's might not have.
    pub(super) fn is_sound(self) -> bool {
        let within = |number: i32, most: i32| (0..=most).contains(&number);
        let settling = |burn, extras| within(burn, MOST_BURN) && within(extras, limits::DICE);
        let armed = |dice, damage| within(dice, MOST_DICE) && within(damage, MOST_DAMAGE);
        match self {
            Stage::Gathering(so_far) | Stage::Pausing(so_far) | Stage::Steadying(so_far) => {
                within(so_far.successes, limits::TOTAL) && within(so_far.rounds, 2 * limits::TOTAL)
            }
            Stage::Soothing { burn, extras } => settling(burn, extras),
            Stage::Styling { burn, extras } | Stage::Passing { burn, extras } => settling(burn, extras.unwrap_or(0)),
            Stage::Shaping { extras } | Stage::Harming { extras } => settling(0, extras),
            Stage::Aiming { extras, damage } => settling(0, extras) && armed(0, damage),
            Stage::Holding { dice, damage, rounds } => armed(dice, damage) && within(rounds, limits::TOTAL),
            Stage::Opposing { dice, damage } => armed(dice, damage),
            Stage::Defending { score, damage, target } => armed(score, damage) && within(target, limits::SUPPLIES),
            Stage::Over => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    RollOn,
    GiveUp,
    /// Extras that cancel Burn.
    Burn(i32),
    Style(i32),
    Pass(i32),
    /// The spell's own use that costs this many extras.
    Use(i32),
    /// Points of damage added.
    Damage(i32),
    Dice(i32),
    Release,
    // The rest arrive only as events at the table.
    Split(Split),
    Distract,
    Break(Failure),
    /// The GM ends the casting well.
    Finish {
        extras: u8,
        rounds: u16,
    },
    /// The GM ends it badly.
    Fail {
        rounds: u16,
    },
    /// Holds the spell for one more round.
    Wait,
}

/// Every amount that settles a cast, given at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Split {
    pub(super) burn: u8,
    pub(super) style: u8,
    pub(super) pass: u8,
    pub(super) shape: u8,
    pub(super) damage: u8,
    pub(super) dice: u8,
}

impl Split {
    /// Takes out the amount that answers this stage, if it asks for one.
    pub(super) fn take(&mut self, stage: Stage) -> Option<i32> {
        let amount = match stage {
            Stage::Soothing { .. } => &mut self.burn,
            Stage::Styling { .. } => &mut self.style,
            Stage::Passing { .. } => &mut self.pass,
            Stage::Shaping { .. } => &mut self.shape,
            Stage::Harming { .. } => &mut self.damage,
            Stage::Aiming { .. } => &mut self.dice,
            _ => return None,
        };
        Some(std::mem::take(amount).into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    NoSuccesses,
    GaveUp,
    Distracted,
    Wounded,
    /// A spell holds the caster.
    Helpless,
    /// The attack action went on something else.
    Neglected,
    HeldTooLong,
    Overruled,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fact {
    Finished {
        extras: i32,
        burn: i32,
    },
    Failed {
        why: Failure,
        burn: i32,
    },
    Lessened(i32),
    Spent(Choice),
    Burned(i32),
    Held {
        rounds: i32,
    },
    /// A spell with no Opposed Dice reaches all of its targets.
    TookEffect {
        damage: i32,
    },
    /// The Opposed Dice have fallen.
    Scored {
        score: i32,
        damage: i32,
    },
    Hit {
        target: i32,
        score: i32,
        damage: i32,
    },
    Missed {
        target: i32,
    },
}

/// A pool whose successes matter only from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Roll {
    pub(super) dice: i32,
    pub(super) least: i32,
    pub(super) most: i32,
}
