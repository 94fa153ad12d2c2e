//! The flags that say how something is done, in three nested sets.

use clap::Args;
use spellwright_kit::{Deed, Id, Move, Pace};

use crate::terminal::ask;

#[derive(Args, Default)]
pub(crate) struct Manner {
    /// As the GM, let it go ahead against the rules; the log says so
    #[arg(long)]
    pub(super) waive: bool,
    /// Keep it from the players
    #[arg(long)]
    pub(super) secret: bool,
    /// Print JSON, and ask nothing
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args, Default)]
pub(crate) struct Rolling {
    /// Real dice, once for each roll in order: 9,8 or 5 or 2s1t
    #[arg(long, value_name = "DICE", allow_hyphen_values = true)]
    pub(super) rolled: Vec<String>,
    /// Show the odds, and do nothing
    #[arg(long, conflicts_with = "rolled")]
    pub(super) odds: bool,
    #[command(flatten)]
    pub(super) manner: Manner,
}

#[derive(Args, Default)]
pub(crate) struct How {
    /// Finish the cast at once, by plain play
    #[arg(long, group = "pace")]
    auto: bool,
    /// Roll on until something matters
    #[arg(long, group = "pace")]
    roll_on: bool,
    /// Make no roll that was not asked for
    #[arg(long, group = "pace")]
    step: bool,
    /// What advice aims for, such as "stay safe"
    #[arg(long, conflicts_with = "auto")]
    pub(super) goal: Option<String>,
    #[command(flatten)]
    pub(super) rolling: Rolling,
}

impl From<Rolling> for How {
    fn from(rolling: Rolling) -> How {
        How { rolling, ..How::default() }
    }
}

impl From<Manner> for How {
    fn from(manner: Manner) -> How {
        Rolling { manner, ..Rolling::default() }.into()
    }
}

impl How {
    pub(super) fn json(&self) -> bool {
        self.rolling.manner.json
    }

    pub(super) fn may_ask(&self) -> bool {
        !self.json() && ask::is_possible()
    }

    /// Whether the flags alone move an open cast on.
    pub(super) fn moves_on(&self) -> bool {
        self.auto || self.roll_on || !self.rolling.rolled.is_empty()
    }

    pub(super) fn deed(&self, me: Option<Id>, what: Move) -> Deed {
        let Rolling { rolled, manner, .. } = &self.rolling;
        let pace = match what {
            _ if self.auto => Pace::Auto,
            _ if self.roll_on => Pace::RollOn,
            _ if self.step => Pace::Step,
            _ if !rolled.is_empty() => Pace::Rolls,
            // An event changes the next roll, and is no request to make it.
            Move::Event { .. } => Pace::Step,
            _ if self.may_ask() => Pace::Step,
            _ => Pace::Rolls,
        };
        Deed { character: me, what, rolled: rolled.clone(), pace, waive: manner.waive, secret: manner.secret }
    }

    /// For the later steps of a cast, once the dice and the pace that were given are used up.
    pub(super) fn later(&self) -> How {
        let Manner { waive, secret, json } = self.rolling.manner;
        Manner { waive, secret, json }.into()
    }
}
