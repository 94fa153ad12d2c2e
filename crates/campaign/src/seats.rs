//! Who is at the table: links, players' seats, and whose character is whose.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::Who;
use spellwright_kit::{Field, Id, names, refuse};

use crate::{Campaign, Fault, Result, records::State};

const MOST_SEATS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Actor {
    /// 0 for the GM.
    pub seat: i64,
    pub name: String,
    pub role: Who,
}

impl Actor {
    /// Whoever has the GM's link, or the file itself.
    pub fn gm() -> Actor {
        Actor { seat: 0, name: "GM".into(), role: Who::Gm }
    }

    pub fn must_be_gm(&self, to: &str) -> Result<()> {
        if self.role == Who::Gm { Ok(()) } else { Err(Fault::Forbidden(format!("only the GM can {to}"))) }
    }
}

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
}

/// 128 bits from the system's secure generator.
fn new_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

fn player(row: &rusqlite::Row<'_>) -> rusqlite::Result<Actor> {
    Ok(Actor { seat: row.get(0)?, name: row.get(1)?, role: Who::Player })
}

pub(crate) fn all(db: &Connection) -> Result<Vec<Actor>> {
    Ok(db.prepare_cached("SELECT id, name FROM seat ORDER BY id")?.query_map([], player)?.collect::<Result<_, _>>()?)
}

pub(crate) fn owners(db: &Connection) -> Result<BTreeMap<Id, i64>> {
    let mut select = db.prepare_cached("SELECT character, seat FROM owner")?;
    Ok(select.query_map([], |row| Ok((Id(row.get(0)?), row.get(1)?)))?.collect::<Result<_, _>>()?)
}

pub(crate) fn set_owner(db: &Connection, character: Id, seat: Option<i64>) -> Result<()> {
    match seat {
        Some(seat) => db.execute("REPLACE INTO owner VALUES (?1, ?2)", [character.0, seat])?,
        None => db.execute("DELETE FROM owner WHERE character = ?1", [character.0])?,
    };
    Ok(())
}

fn is_link(db: &Connection, link: Link, token: &str) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM link WHERE kind = ?1 AND token = ?2")?.exists([link.kind(), token])?)
}

fn is_seated(db: &Connection, seat: i64) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM seat WHERE id = ?1")?.exists([seat])?)
}

pub(crate) fn check_seated(db: &Connection, actor: &Actor) -> Result<()> {
    if actor.role == Who::Player && !is_seated(db, actor.seat)? {
        return Err(Fault::Forbidden("you are no longer seated at this table; ask the GM for the invite".into()));
    }
    Ok(())
}

impl Campaign {
    /// A link's token, which stays the same until it is replaced.
    pub fn link(&mut self, link: Link) -> Result<String> {
        let stored =
            |db: &Connection| db.query_row("SELECT token FROM link WHERE kind = ?1", [link.kind()], |row| row.get(0));
        if let Some(token) = stored(&*self.reading()?).optional()? {
            return Ok(token);
        }
        self.save(|db| {
            db.execute("INSERT OR IGNORE INTO link VALUES (?1, ?2)", [link.kind(), &new_token()])?;
            Ok(stored(db)?)
        })
    }

    /// Makes a leaked link useless. Replacing the invite keeps those who are already seated.
    pub fn replace_link(&mut self, actor: &Actor, link: Link) -> Result<String> {
        actor.must_be_gm("replace a link")?;
        let token = new_token();
        self.save(|db| Ok(db.execute("REPLACE INTO link VALUES (?1, ?2)", [link.kind(), &token])?))?;
        Ok(token)
    }

    pub fn is_link(&self, link: Link, token: &str) -> Result<bool> {
        is_link(&*self.reading()?, link, token)
    }

    /// Whose token this is: the GM's link or a player's seat.
    pub fn actor(&self, token: &str) -> Result<Option<Actor>> {
        let db = self.reading()?;
        if is_link(&db, Link::Gm, token)? {
            return Ok(Some(Actor::gm()));
        }
        Ok(db.prepare_cached("SELECT id, name FROM seat WHERE token = ?1")?.query_row([token], player).optional()?)
    }

    /// Seats a player who has the invite, and gives their own token.
    ///
    /// A name alone never wins back a seat, or anyone could take anyone's. A player who has lost
    /// their token joins again and the GM hands their characters over, or shows them [`Campaign::seat_token`].
    pub fn join(&mut self, invite: &str, name: &str) -> Result<(Actor, String)> {
        if !self.is_link(Link::Invite, invite)? {
            return Err(Fault::Forbidden("that invite is no longer good; ask the GM for the new one".into()));
        }
        Field::text("name", "Name").check(name)?;
        self.save(|db| {
            let seated = all(db)?;
            if seated.len() >= MOST_SEATS {
                refuse!("this table is at the limit of {MOST_SEATS} players; ask the GM to remove some");
            }
            let taken: Vec<String> =
                seated.iter().chain([&Actor::gm()]).map(|actor| names::fold(&actor.name)).collect();
            let mut spellings =
                (1..).map(|n| if n == 1 { name.trim().to_owned() } else { format!("{} ({n})", name.trim()) });
            let (name, token) =
                (spellings.find(|name| !taken.contains(&names::fold(name))).unwrap_or_default(), new_token());
            let actor = db.query_row(
                "INSERT INTO seat (name, token) VALUES (?1, ?2) RETURNING id, name",
                [&name, &token],
                player,
            )?;
            Ok((actor, token))
        })
    }

    /// Gives a seat a new token, for a player with a new phone. Their old one stops working.
    pub fn seat_token(&mut self, actor: &Actor, seat: i64) -> Result<String> {
        actor.must_be_gm("reseat a player")?;
        let token = new_token();
        if self.save(|db| Ok(db.execute("UPDATE seat SET token = ?1 WHERE id = ?2", params![token, seat])?))? == 0 {
            refuse!("that player has left the table");
        }
        Ok(token)
    }

    /// Removes a player. Their characters stay, unclaimed.
    pub fn unseat(&mut self, actor: &Actor, seat: i64) -> Result<()> {
        actor.must_be_gm("remove a player")?;
        self.save(|db| {
            db.execute("DELETE FROM seat WHERE id = ?1", [seat])?;
            db.execute("DELETE FROM owner WHERE seat = ?1", [seat])?;
            Ok(())
        })
    }

    /// Hands a character to a seat, or to nobody. A player may take a free character, or give up their own.
    pub fn assign(&mut self, actor: &Actor, character: Id, seat: Option<i64>) -> Result<()> {
        self.save(|db| {
            check_seated(db, actor)?;
            let free = State::load(db)?.0.table.characters.get(&character).map(|character| !character.hidden);
            let mine = |seat: Option<i64>| seat.is_none_or(|seat| seat == actor.seat);
            if !(free == Some(true) && mine(seat) && mine(owners(db)?.get(&character).copied())) {
                actor.must_be_gm("hand that character over")?;
            }
            if free.is_none() || !seat.map_or(Ok(true), |seat| is_seated(db, seat))? {
                refuse!("that character or player is no longer at the table");
            }
            set_owner(db, character, seat)
        })
    }
}
