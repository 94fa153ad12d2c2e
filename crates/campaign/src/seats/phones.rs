//! A player who changes phones, or loses one.
//!
//! A name alone never wins back a seat, or anyone could take anyone's. Each way back needs the GM.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, params};
use spellwright_kit::refuse;

use super::{Link, find, has_left, new_token, player};
use crate::{Actor, Campaign, Result};

/// The token that waits for the new phone, for each seat that is moving.
pub(crate) fn moves(db: &Connection) -> Result<BTreeMap<i64, String>> {
    let mut select = db.prepare_cached("SELECT id, next_token FROM seat WHERE next_token IS NOT NULL")?;
    Ok(select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

impl Campaign {
    /// Gives a token for a player's new phone, the same one until it is used. The old phone plays on until then.
    pub fn begin_move(&mut self, actor: &Actor, seat: i64) -> Result<String> {
        actor.must_be_gm("move a player to a new phone")?;
        self.save(|db| {
            let begin = "UPDATE seat SET next_token = coalesce(next_token, ?1) WHERE id = ?2 RETURNING next_token";
            db.query_row(begin, params![new_token(), seat], |row| row.get(0)).optional()?.ok_or_else(has_left)
        })
    }

    pub fn call_off_move(&mut self, actor: &Actor, seat: i64) -> Result<()> {
        actor.must_be_gm("call off a move")?;
        self.save(|db| Ok(db.execute("UPDATE seat SET next_token = NULL WHERE id = ?1", [seat]).map(drop)?))
    }

    /// The player whose seat this token would take.
    pub fn mover(&self, token: &str) -> Result<Option<Actor>> {
        let select = "SELECT id, name FROM seat WHERE next_token = ?1";
        Ok(self.reading()?.query_row(select, [token], player).optional()?)
    }

    /// Makes the new phone's token the seat's own, which shuts the old phone out. Any other token changes nothing.
    pub fn finish_move(&mut self, token: &str) -> Result<()> {
        let finish = "UPDATE seat SET token = next_token, next_token = NULL, ticket = NULL WHERE next_token = ?1";
        self.save(|db| Ok(db.execute(finish, [token]).map(drop)?))
    }

    /// Shuts out a lost phone at once. Its history holds the invite, so that is replaced too.
    pub fn shut_out_phone(&mut self, actor: &Actor, seat: i64) -> Result<()> {
        actor.must_be_gm("shut a phone out")?;
        self.save(|db| {
            find(db, seat)?.ok_or_else(has_left)?;
            db.execute("UPDATE seat SET token = ?1, ticket = NULL WHERE id = ?2", params![new_token(), seat])?;
            Link::Invite.replace(db).map(drop)
        })
    }

    /// Gives a player who has joined again all that was theirs: their name, their characters and what they may undo.
    /// Their old seat goes.
    pub fn hand_back(&mut self, actor: &Actor, old: i64, new: i64) -> Result<()> {
        actor.must_be_gm("hand a seat back")?;
        if old == new {
            refuse!("that is the same seat; choose the one that they had before");
        }
        self.save(|db| {
            find(db, new)?.ok_or_else(has_left)?;
            // The request may have come twice.
            let Some(player) = find(db, old)? else { return Ok(()) };
            db.execute("DELETE FROM seat WHERE id = ?1", [old])?;
            db.execute("UPDATE seat SET name = ?1 WHERE id = ?2", params![player.name, new])?;
            db.execute("UPDATE owner SET seat = ?1 WHERE seat = ?2", [new, old])?;
            db.execute("UPDATE entry SET seat = ?1, key = NULL WHERE seat = ?2 AND stands", [new, old])?;
            Ok(())
        })
    }
}
