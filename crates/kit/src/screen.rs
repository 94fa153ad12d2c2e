//! Rolls whose dice would give away the sheet of one of the GM's characters.

use spellwright_engine::{Pool, Rolled, Tally, Who};

use crate::{Id, Line, Result, Scene};

/// One pool in two parts. `open` must not depend on anything that players cannot see.
#[derive(Debug)]
pub struct Screened {
    pub open: Pool,
    pub secret: Pool,
}

impl Scene {
    /// Whether a player's character is dealing with any of the GM's.
    pub fn hides_from(&self, me: Id, others: impl IntoIterator<Item = Id>) -> bool {
        !self.is_hidden(me) && others.into_iter().any(|id| self.is_hidden(id))
    }

    /// Rolls a character's own dice. A player's real dice are never spent on the GM's character.
    pub fn roll_for(&mut self, id: Id, pool: &Pool) -> Result<Rolled> {
        if self.is_hidden(id) { self.for_gm(|scene| scene.roll(pool)) } else { self.roll(pool) }
    }

    /// A player rolls the open part of `whole`, and the GM all of it. `tell` words the whole roll
    /// twice: in full for the GM, and for the players.
    pub fn roll_screened(
        &mut self,
        whole: &Pool,
        parts: &Screened,
        tell: impl FnOnce(&Scene, &Rolled) -> (Line, Line),
    ) -> Result<Tally> {
        let open = if self.actor == Who::Gm { None } else { Some(self.roll(&parts.open)?) };
        let secret = self.for_gm(|scene| scene.roll(if open.is_some() { &parts.secret } else { whole }))?;
        let mut all = secret.clone();
        if let Some(open) = open.filter(|_| parts.open.size() > 0) {
            all.pool = format!("{} + {}", open.pool, secret.pool);
            all.tally = std::array::from_fn(|lane| open.tally[lane] + secret.tally[lane]);
            all.dice = if open.dice.is_empty() { Vec::new() } else { [&open.dice[..], &secret.dice].concat() };
            let faces: String = open.dice.iter().map(|die| format!(" {}", die.face)).collect();
            let colon = if faces.is_empty() { "" } else { ":" };
            self.say(Line::from(format!("Rolled in the open, {}{colon}{faces}.", open.pool)).with(open));
        }
        let (in_full, for_players) = tell(self, &all);
        self.say(in_full.with(secret).gm_only(true));
        self.say(for_players);
        Ok(all.tally)
    }

    /// A pool as the actor may know it.
    pub fn pool_name(&self, whole: &Pool, parts: Option<Screened>) -> String {
        match parts.filter(|_| self.actor != Who::Gm) {
            None => whole.to_string(),
            Some(parts) if parts.open.size() == 0 => "the GM's dice".into(),
            Some(parts) => format!("{} and the GM's dice", parts.open),
        }
    }
}
