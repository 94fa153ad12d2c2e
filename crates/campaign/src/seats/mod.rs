//! Who is at the table: links, players' seats, and whose character is whose.

mod links;
mod phones;

use std::collections::{BTreeMap, HashSet};

use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::Who;
use spellwright_kit::{Field, Id, Refusal, limits, names, refuse};

pub use self::links::{Link, new_token};
pub(crate) use self::phones::moves;
use crate::{Campaign, Fault, Result, records::State};

const MOST_SEATS: usize = 1_000;
/// A ticket wins a seat, so it must be too long to guess.
const SHORTEST_TICKET: usize = 16;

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

    /// Whether the name is `other`'s with a number after it, as when someone joins under a name that is taken.
    pub fn is_namesake_of(&self, other: &Actor) -> bool {
        let mine = unnumbered(&self.name);
        mine != self.name && names::same(mine, unnumbered(&other.name))
    }

    pub fn must_be_gm(&self, to: &str) -> Result<()> {
        if self.role == Who::Gm { Ok(()) } else { Err(Fault::Forbidden(format!("only the GM can {to}"))) }
    }
}

fn unnumbered(name: &str) -> &str {
    let numbered = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    numbered.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(plain, _)| plain)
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

fn find(db: &Connection, seat: i64) -> Result<Option<Actor>> {
    Ok(db.prepare_cached("SELECT id, name FROM seat WHERE id = ?1")?.query_row([seat], player).optional()?)
}

fn is_seated(db: &Connection, seat: i64) -> Result<bool> {
    Ok(find(db, seat)?.is_some())
}

fn has_left() -> Fault {
    Refusal::new("that player has left the table").into()
}

/// Everyone's name but one seat's, folded.
fn names_taken(seated: &[Actor], except: Option<i64>) -> HashSet<String> {
    let others = seated.iter().filter(|player| Some(player.seat) != except);
    others.chain([&Actor::gm()]).map(|actor| names::fold(&actor.name)).collect()
}

fn check_name(name: &str) -> Result<()> {
    Field::text("name", "Name").check(name)?;
    if names::fold(name).is_empty() {
        refuse!("a name needs at least one letter");
    }
    Ok(())
}

pub(crate) fn check_seated(db: &Connection, actor: &Actor) -> Result<()> {
    if actor.role == Who::Player && !is_seated(db, actor.seat)? {
        return Err(Fault::Forbidden("you are no longer seated at this table; ask the GM for the invite".into()));
    }
    Ok(())
}

impl Campaign {
    /// Seats a player who has the invite, and gives their own token. A name that is taken gets a number after it.
    pub fn join(&mut self, invite: &str, name: &str) -> Result<(Actor, String)> {
        self.join_once(invite, name, &new_token())
    }

    /// Joins with a random ticket. Coming again with the same one, as after a lost reply, gives the same seat.
    pub fn join_once(&mut self, invite: &str, name: &str, ticket: &str) -> Result<(Actor, String)> {
        self.save(|db| {
            if !Link::Invite.is(db, invite)? {
                return Err(Fault::Forbidden("that invite is no longer good; ask the GM for the new one".into()));
            }
            check_name(name)?;
            if !(SHORTEST_TICKET..=limits::NAME).contains(&ticket.len()) {
                refuse!("a ticket is {SHORTEST_TICKET} to {} random characters", limits::NAME);
            }
            let with_token = |row: &rusqlite::Row<'_>| Ok((player(row)?, row.get(2)?));
            let earlier = db.query_row("SELECT id, name, token FROM seat WHERE ticket = ?1", [ticket], with_token);
            if let Some(earlier) = earlier.optional()? {
                return Ok(earlier);
            }
            let seated = all(db)?;
            if seated.len() >= MOST_SEATS {
                refuse!("this table is at the limit of {MOST_SEATS} players; ask the GM to remove some");
            }
            let taken = names_taken(&seated, None);
            let name = name.trim();
            let mut spellings = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
            let name = spellings.find(|name| !taken.contains(&names::fold(name))).unwrap_or_default();
            let insert = "INSERT INTO seat (name, token, ticket) VALUES (?1, ?2, ?3) RETURNING id, name, token";
            Ok(db.query_row(insert, [&name, &new_token(), ticket], with_token)?)
        })
    }

    /// The GM renames anyone, and a player themselves. The log keeps the name that each entry was made under.
    pub fn rename_seat(&mut self, actor: &Actor, seat: i64, name: &str) -> Result<()> {
        if actor.seat != seat {
            actor.must_be_gm("rename another player")?;
        }
        check_name(name)?;
        let name = name.trim();
        self.save(|db| {
            find(db, seat)?.ok_or_else(has_left)?;
            if names_taken(&all(db)?, Some(seat)).contains(&names::fold(name)) {
                refuse!("someone at the table is already called {name}; pick another name");
            }
            db.execute("UPDATE seat SET name = ?1 WHERE id = ?2", params![name, seat])?;
            Ok(())
        })
    }

    /// Removes a player, and replaces the invite, which would let them back in. Their characters stay, unclaimed.
    pub fn unseat(&mut self, actor: &Actor, seat: i64) -> Result<()> {
        actor.must_be_gm("remove a player")?;
        self.save(|db| {
            if db.execute("DELETE FROM seat WHERE id = ?1", [seat])? > 0 {
                db.execute("DELETE FROM owner WHERE seat = ?1", [seat])?;
                Link::Invite.replace(db)?;
            }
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
