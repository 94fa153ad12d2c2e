//! The campaign as one viewer may see it.

use std::collections::BTreeMap;

use spellwright_engine::Who;
use spellwright_kit::{Id, Layer, Scene};

use crate::{
    Actor, Campaign, Result, editions,
    file::Save,
    records::{self, State, Versions},
    seats,
};

/// A snapshot. All players see the same one, so it can be shared between their screens.
#[derive(Debug)]
pub struct View {
    /// Sheets, forms, open casts, odds and advice all come from here.
    pub scene: Scene,
    /// The seat that each claimed character belongs to.
    pub owners: BTreeMap<Id, i64>,
    /// The players.
    pub seats: Vec<Actor>,
    /// The campaign's saved house rules.
    pub house_rules: Layer,
    /// Changes when an import or a restore replaces the whole story, after which entries' numbers mean other things.
    pub era: i64,
    versions: Versions,
}

impl View {
    /// What to send as a request's `version`, for a character's deed or for the table's.
    pub fn version(&self, character: Option<Id>) -> i64 {
        match character {
            Some(id) if self.scene.actor != Who::Gm && self.scene.is_hidden(id) => 0,
            // Only the GM edits the table, and its version would tell of secret changes.
            None if self.scene.actor != Who::Gm => 0,
            _ => self.versions.for_deed(character),
        }
    }

    pub fn may_act_for(&self, actor: &Actor, character: Id) -> bool {
        actor.role == Who::Gm || (self.owners.get(&character) == Some(&actor.seat) && !self.scene.is_hidden(character))
    }
}

impl Versions {
    pub(crate) fn for_deed(&self, character: Option<Id>) -> i64 {
        match character {
            Some(id) => self.of(&records::character_key(id)).max(self.of(&records::cast_key(id))),
            None => self.of_the_table(),
        }
    }
}

impl Campaign {
    pub fn view(&self, viewer: Who) -> Result<View> {
        let db = self.reading()?;
        let (mut state, versions) = State::load(&db)?;
        let owners = seats::owners(&db)?;
        let seats = seats::all(&db)?;
        let era = Save::last(&db)?.era;
        // Long house rules are slow to parse, and an edition never changes.
        drop(db);
        if viewer == Who::Player {
            state.table = state.table.as_players_see_it();
        }
        let house_rules = editions::saved_layer(&self.editions.load(&self.db, state.edition)?);
        let scene = state.scene(&self.db, &self.editions, viewer, [0; 32])?;
        Ok(View { scene, owners, seats, house_rules, era, versions })
    }
}
