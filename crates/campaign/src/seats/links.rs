//! The GM's link and the invite, and whose a token is.

use rusqlite::{Connection, OptionalExtension};

use super::player;
use crate::{Actor, Campaign, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Its token is also the GM's credential.
    Gm,
    /// Lets someone take a seat, and nothing more.
    Invite,
}

impl Link {
    fn kind(self) -> &'static str {
        match self {
            Link::Gm => "gm",
            Link::Invite => "invite",
        }
    }

    pub(crate) fn token(self, db: &Connection) -> Result<Option<String>> {
        let mut select = db.prepare_cached("SELECT token FROM link WHERE kind = ?1")?;
        Ok(select.query_row([self.kind()], |row| row.get(0)).optional()?)
    }

    pub(super) fn is(self, db: &Connection, token: &str) -> Result<bool> {
        Ok(self.token(db)?.as_deref() == Some(token))
    }

    pub(super) fn replace(self, db: &Connection) -> Result<String> {
        let token = new_token();
        db.execute("REPLACE INTO link VALUES (?1, ?2)", [self.kind(), &token])?;
        Ok(token)
    }
}

/// 128 bits from the system's secure generator.
pub fn new_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Campaign {
    /// A link's token, which stays the same until it is replaced.
    pub fn link(&mut self, link: Link) -> Result<String> {
        if let Some(token) = link.token(&*self.reading()?)? {
            return Ok(token);
        }
        // Another program may have made it meanwhile.
        self.save(|db| link.token(db)?.map_or_else(|| link.replace(db), Ok))
    }

    /// Makes a leaked link useless. Replacing the invite keeps those who are already seated.
    pub fn replace_link(&mut self, actor: &Actor, link: Link) -> Result<String> {
        actor.must_be_gm("replace a link")?;
        self.save(|db| link.replace(db))
    }

    pub fn is_link(&self, link: Link, token: &str) -> Result<bool> {
        link.is(&*self.reading()?, token)
    }

    /// Whose token this is: the GM's link or a player's seat.
    pub fn actor(&self, token: &str) -> Result<Option<Actor>> {
        let db = self.reading()?;
        if Link::Gm.is(&db, token)? {
            return Ok(Some(Actor::gm()));
        }
        Ok(db.prepare_cached("SELECT id, name FROM seat WHERE token = ?1")?.query_row([token], player).optional()?)
    }
}
