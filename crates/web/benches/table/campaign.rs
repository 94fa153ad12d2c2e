//! A campaign of the size to measure.

use std::{collections::BTreeMap, path::Path};

use spellwright_campaign::{Actor, Campaign, Link, Result};
use spellwright_engine::Who;
use spellwright_kit::{Deed, Id, Input, Scene, Widget, input};

use crate::Size;

pub(crate) struct Seated {
    pub(crate) gm: String,
    /// Each player's token, and whether they have a caster.
    pub(crate) players: Vec<(String, bool)>,
    pub(crate) characters: usize,
    /// A cast in each system.
    pub(crate) casts: Vec<(String, Deed)>,
}

pub(crate) fn open(path: &Path) -> Result<Campaign> {
    Campaign::create(path, spellwright_systems::rules())
}

/// The last cast that a sheet offers in one tap, which is where the long ones are listed.
fn one_tap_cast(scene: &Scene, id: Id) -> Option<Deed> {
    let sheet = scene.sheet_view(id).unwrap();
    let rows = sheet
        .widgets
        .into_iter()
        .flat_map(|one| if let Widget::List { entries, .. } = one { entries } else { Vec::new() });
    let offers = scene.casts_to_repeat(id).unwrap().into_iter().chain(rows.flat_map(|row| row.offers));
    let casts = offers.filter(|offer| !offer.asks && scene.form(Some(id), &offer.action).unwrap().casts);
    let mut deeds = casts.map(|offer| Deed::act(Some(id), &offer.action, offer.input));
    deeds.rfind(|deed| scene.preview(deed, &spellwright_engine::Budget::default()).is_ok())
}

pub(crate) fn fill(path: &Path, size: &Size) -> Seated {
    let (mut campaign, gm) = (open(path).unwrap(), Actor::gm());
    let mut ids: Vec<Id> = Vec::new();
    while ids.len() < size.characters.max(1) as usize {
        campaign.act(&gm, &Deed { waive: true, ..Deed::act(None, "demo", Input::new()) }.into()).unwrap();
        for (id, sample) in campaign.view(Who::Gm).unwrap().scene.table.present().skip(ids.len()) {
            let rename = Deed::act(Some(id), "rename", input([("name", format!("{} {}", sample.name, id.0))]));
            campaign.act(&gm, &rename.into()).unwrap();
            ids.push(id);
        }
    }
    let last = campaign.act(&gm, &Deed::act(None, "roll", input([("dice", "3y1g2p")])).into()).unwrap().entry.id;
    // One transaction for each would take minutes.
    let copies = "WITH RECURSIVE n(i) AS (SELECT ?1 + 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)
        INSERT INTO entry (id, seat, character, public, stands, story, changes)
        SELECT i, 0, 1 + i % ?3, 1, 1, json_set(story, '$.id', i), changes FROM n, entry WHERE id = ?1";
    rusqlite::Connection::open(path).unwrap().execute(copies, [last, size.entries.into(), ids.len() as i64]).unwrap();

    let invite = campaign.link(Link::Invite).unwrap();
    let seat = |at: usize| {
        let (player, token) = campaign.join(&invite, &format!("Player {at}")).unwrap();
        (token, ids.get(at).map(|id| campaign.assign(&gm, *id, Some(player.seat)).unwrap()).is_some())
    };
    let players = (0..size.screens as usize - 1).map(seat).collect();
    let scene = campaign.view(Who::Gm).unwrap().scene;
    let mut casts = BTreeMap::new();
    for (id, character) in scene.table.present() {
        casts.entry(character.system.clone()).or_insert_with(|| one_tap_cast(&scene, id).expect("samples can cast"));
    }
    Seated { gm: campaign.link(Link::Gm).unwrap(), players, characters: ids.len(), casts: casts.into_iter().collect() }
}
