//! What is on the GM's screens alone, and is no part of the story.

use std::collections::BTreeMap;

use rusqlite::Connection;

use crate::{Actor, Campaign, Link, Result, seats};

/// A player's view has an empty one.
#[derive(Debug, Default)]
pub struct GmScreen {
    /// The Secret switch.
    pub in_secret: bool,
    /// Its token, once it has been made.
    pub invite: Option<String>,
    /// The token that waits for the new phone, for each seat that is moving.
    pub moves: BTreeMap<i64, String>,
}

impl GmScreen {
    pub(crate) fn load(db: &Connection) -> Result<GmScreen> {
        let in_secret = db.prepare_cached("SELECT in_secret FROM gm_screen")?.query_row([], |row| row.get(0))?;
        Ok(GmScreen { in_secret, invite: Link::Invite.token(db)?, moves: seats::moves(db)? })
    }
}

impl Campaign {
    /// Sets the Secret switch on all the GM's screens. A deed still says for itself whether it is secret.
    pub fn switch_secret(&mut self, actor: &Actor, on: bool) -> Result<()> {
        actor.must_be_gm("act in secret")?;
        self.save(|db| Ok(db.execute("UPDATE gm_screen SET in_secret = ?1", [on]).map(drop)?))
    }
}
