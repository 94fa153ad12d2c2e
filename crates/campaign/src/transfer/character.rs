//! One character as JSON, to keep or to take to another campaign.

use std::io::Write;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{Character, Id, Scene, Until, refuse, words};

use super::{
    checks,
    house::House,
    json::{self, FORMAT, Kind},
    luggage,
    plan::{Plan, Rewrite, Work},
};
use crate::{Fault, Result, View, editions::Editions};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Traveller {
    spellwright: Kind,
    format: u64,
    character: Character,
    /// Numbers mean nothing in another campaign, so an effect or an item that lasts until a rest names a place
    /// in this list, counting from 1. The character's own rest is 0, and that of a caster kept secret is -1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<String>,
    /// Those that their campaign had saved for their system, since a sheet holds only names.
    #[serde(default, skip_serializing_if = "toml::Table::is_empty")]
    house_rules: toml::Table,
}

impl View {
    /// The sheet with its items, effects and notes, and its system's house rules. An open cast stays behind.
    pub fn export_character(&self, me: Id, out: &mut dyn Write) -> Result<()> {
        let (mut character, mut others) = (self.scene.character(me)?.clone(), IndexSet::new());
        if character.hidden && self.scene.actor != Who::Gm {
            return Err(Fault::Forbidden("only the GM can export the GM's own characters".into()));
        }
        for caster in character.casters_mut().filter(|caster| **caster != Id::UNKNOWN) {
            caster.0 = if *caster == me { 0 } else { others.insert_full(self.scene.name(*caster)).0 as i64 + 1 };
        }
        let others = others.into_iter().collect();
        let house_rules = luggage::pack(&self.house_rules, &character, &self.scene.rules)?;
        json::write(&Traveller { spellwright: Kind::Character, format: FORMAT, character, others, house_rules }, out)
    }
}

pub(super) fn read(text: &str) -> Result<Traveller> {
    let mut traveller: Traveller = json::parse(text)?;
    json::check_text(text, "")?;
    checks::character(&mut traveller.character, &spellwright_systems::rules())?;
    // Format 1 left its own campaign's numbers on items. Most items stay with whoever made them.
    for item in traveller.character.items.iter_mut().filter(|_| traveller.format == 1) {
        if let Some(Until::Rest(maker)) = &mut item.lasts {
            *maker = Id(0);
        }
    }
    Ok(traveller)
}

impl Traveller {
    /// Puts the character on the table under `name`, over anyone of that name. Gives notes on what was adapted.
    pub(super) fn arrive(&self, scene: &mut Scene, name: &str) -> Result<(Id, Vec<String>)> {
        // A sample that has been imported is somebody's, and must outlive the other samples.
        let mut character = Character { name: name.into(), sample: false, ..self.character.clone() };
        // A player's export does not say who cast something in secret, but the sheet that it replaces does.
        let mut replaced = scene.table.find(name).and_then(|id| scene.character(id)).ok().cloned();
        let me = scene.table.find(name).or_else(|_| scene.add(character.clone()))?;
        if scene.table.casts.contains_key(&me) {
            refuse!("{name} is in the middle of a cast; finish it first, or import them under another name");
        }
        let mut notes = Vec::new();
        for (name, until) in character.spans_mut() {
            let caster = match *until {
                Until::Rest(Id(0)) => Some(me),
                Until::Rest(Id::UNKNOWN) => replaced.as_mut().and_then(|sheet| caster_of(sheet, name)),
                Until::Rest(Id(place)) => self.other(place).and_then(|other| scene.table.find(other).ok()),
                _ => continue,
            };
            *until = caster.map_or(Until::Ended, Until::Rest);
            if caster.is_none() {
                notes.push(format!("Whoever cast {name} is not here, so it lasts until someone ends it."));
            }
        }
        let secret_effects = replaced.iter().flat_map(|sheet| &sheet.effects).filter(|effect| effect.anonymous);
        for secret in secret_effects {
            for effect in &mut character.effects {
                effect.anonymous |= effect.name == secret.name && effect.until == secret.until;
            }
        }
        *scene.character_mut(me)? = character;
        scene.sheet_view(me)?;
        Ok((me, notes))
    }

    pub(super) fn name(&self) -> &str {
        &self.character.name
    }

    fn other(&self, place: i64) -> Option<&String> {
        self.others.get(usize::try_from(place).ok()?.checked_sub(1)?)
    }
}

/// Whose rest ends the effect or item of this name.
fn caster_of(sheet: &mut Character, wanted: &str) -> Option<Id> {
    sheet.spans_mut().find_map(|(name, until)| match until {
        Until::Rest(caster) if name == wanted => Some(*caster),
        _ => None,
    })
}

/// A sheet as lines of text, to say how two differ.
fn lines(scene: &Scene, me: Id) -> Result<IndexSet<String>> {
    let drawn: Vec<String> = scene.sheet_view(me)?.widgets.iter().map(ToString::to_string).collect();
    Ok(drawn.iter().flat_map(|widget| widget.lines()).map(|line| line.trim().to_owned()).collect())
}

pub(super) fn plan(
    mut scene: Scene,
    mut house: House,
    editions: &Editions,
    file: &str,
    traveller: std::sync::Arc<Traveller>,
    name: &str,
) -> Result<Plan> {
    checks::name(name)?;
    let there = scene.table.find(name).ok();
    let over = there.map(|id| scene.character(id).cloned()).transpose()?;
    let before = there.map(|id| lines(&scene, id)).transpose()?.unwrap_or_default();
    let drafted = luggage::unpack(&mut house, &traveller.house_rules, &traveller.character)?;
    if let Some(drafted) = &drafted {
        scene.rules = editions.in_force(drafted)?;
    }
    let (me, mut notes) = traveller.arrive(&mut scene, name)?;
    notes.append(&mut house.notes);
    let (after, now) = (lines(&scene, me)?, scene.character(me)?);
    let gone = before.difference(&after).map(|line| format!("− {line}"));
    let come = after.difference(&before).map(|line| format!("+ {line}"));
    let replaced = over.as_ref().filter(|old| **old != Character { sample: old.sample, ..now.clone() });
    let mut summary = match (&over, replaced) {
        (None, _) => format!("{name} joins the table from {file} ({}).", scene.game_of(me)?.info().title),
        (_, Some(_)) => format!("{name}'s sheet is replaced by the one in {file}."),
        (_, None) => format!("{name} is already here, just as in {file}."),
    };
    if drafted.is_some() {
        let added = words::count(house.changes.len() as i64, "entry", "entries");
        summary += &format!(" The house rules gain {added} that the sheet needs.");
    } else if over.is_some() && replaced.is_none() {
        return Ok(Plan::idle(summary, notes));
    }
    let overwrites = replaced.map(|old| format!("the sheet of {}", old.name));
    let rules = drafted.map(|drafted| Rewrite::between(&house.rules, &drafted));
    let changes = house.changes.into_iter().chain(gone).chain(come).collect();
    let work = Work::Arrive { traveller, name: name.into(), over: over.map(Box::new), rules };
    Ok(Plan { summary, changes, notes, overwrites, work })
}
