//! The campaign as one viewer may see it.

use std::collections::BTreeMap;

use spellwright_engine::Who;
use spellwright_kit::{Id, Layer, Scene, Table};

use crate::{
    Actor, Campaign, GmScreen, Result, editions,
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
    pub gm_screen: GmScreen,
    versions: Versions,
}

impl View {
    /// What to send as a request's `version`, for a character's deed or for the table's.
    pub fn version(&self, character: Option<Id>) -> i64 {
        match character {
            Some(id) if self.scene.actor != Who::Gm && !self.scene.table.is_open(id) => 0,
            // Only the GM edits the table, and its version would tell of secret changes.
            None if self.scene.actor != Who::Gm => 0,
            _ => self.versions.for_deed(&self.scene.table, character),
        }
    }

    pub fn may_act_for(&self, actor: &Actor, character: Id) -> bool {
        actor.role == Who::Gm || (self.owners.get(&character) == Some(&actor.seat) && !self.scene.is_hidden(character))
    }
}

impl Versions {
    /// A cast counts only while it is on `table`, so that a secret one leaves a player's version alone.
    pub(crate) fn for_deed(&self, table: &Table, character: Option<Id>) -> i64 {
        match character {
            Some(id) => {
                let cast = if table.casts.contains_key(&id) { self.of(&records::cast_key(id)) } else { 0 };
                self.of(&records::character_key(id)).max(cast)
            }
            None => self.of_the_table(),
        }
    }
}

impl Campaign {
    pub fn view(&self, viewer: Who) -> Result<View> {
        let db = self.reading()?;
        let (state, versions) = State::load(&db)?;
        let mut owners = seats::owners(&db)?;
        let seats = seats::all(&db)?;
        let era = Save::last(&db)?.era;
        let gm_screen = if viewer == Who::Gm { GmScreen::load(&db)? } else { GmScreen::default() };
        // Long house rules are slow to parse, and an edition never changes.
        drop(db);
        let mut saved = self.editions.load(&self.db, state.edition)?;
        let mut scene = state.scene(&self.db, &self.editions, viewer, [0; 32])?;
        if viewer == Who::Player {
            saved = saved.as_players_see_them(&scene.rules);
            scene = scene.as_players_see_it();
            owners.retain(|id, _| scene.table.is_open(*id));
        }
        let house_rules = editions::saved_layer(&saved);
        Ok(View { scene, owners, seats, house_rules, era, gm_screen, versions })
    }
}
