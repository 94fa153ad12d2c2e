//! Casting again. What is repeated is the spell, and never what was answered for one occasion:
//! targets, helpers, modifiers, supplies or stakes.

use spellwright_engine::Budget;

use crate::{Character, Deed, Field, Form, Id, Input, Kind, Offer, Result, Scene, names};

/// More than a sheet shows, so that a spell cast again by name keeps its description.
const REMEMBERED: usize = 10;
const OFFERED: usize = 3;
/// The fields that may hold what a spell is called.
const NAMING: [&str; 2] = ["spell", "name"];

impl Form {
    /// The answers that say what the spell is. Defaults are written in, since they may change.
    fn spell_in(&self, input: &Input) -> Input {
        let answer = |field: &Field| {
            let given = input.iter().find(|(name, _)| names::same(name, &field.name)).map(|(_, text)| text);
            let text = given.or(field.default.as_ref())?;
            Some((field.name.clone(), text.clone())).filter(|_| !text.trim().is_empty())
        };
        self.fields.iter().filter(|field| field.repeats).filter_map(answer).collect()
    }

    /// Whether it has a list of spells, and this is on it.
    fn lists(&self, spell: &str) -> bool {
        let Ok(Field { kind: Kind::Text { hints }, .. }) = self.field("spell") else { return false };
        hints.iter().any(|hint| names::same(&hint.value, spell))
    }
}

impl Scene {
    /// Notes the spell of the cast that `form` has just begun.
    pub(crate) fn remember_cast(&mut self, me: Id, form: &Form, input: &Input) -> Result<()> {
        if self.hushed {
            return Ok(());
        }
        let offer = Offer::now(&self.open_cast(me)?.title, &form.id, form.spell_in(input));
        self.character_mut(me)?.remember(offer);
        Ok(())
    }

    /// Notes an event of the open cast, if it has changed the spell.
    pub(super) fn remember_revision(&mut self, me: Id, title: String, form: &Form, input: &Input) -> Result<()> {
        if self.hushed || !form.fields.iter().any(|field| field.repeats) {
            return Ok(());
        }
        let was_called = self.open_cast(me)?.title.clone();
        let character = self.character_mut(me)?;
        if let Some(mut offer) = character.forget_cast(&was_called) {
            offer.input.retain(|name, _| form.field(name).is_err());
            offer.input.extend(form.spell_in(input));
            character.remember(Offer { label: title, ..offer });
        }
        Ok(())
    }

    /// Their latest spells, the last first. Format 1 saved whole casts, so each is read through its form.
    fn recent_spells<'a>(&'a self, me: Id, recent: &'a [Offer]) -> impl Iterator<Item = Offer> {
        recent.iter().take(REMEMBERED).filter_map(move |offer| {
            let form = self.form(Some(me), &offer.action).ok().filter(|form| form.casts)?;
            Some(Offer::now(&offer.label, &form.id, form.spell_in(&offer.input)))
        })
    }

    /// The last few spells that could begin now.
    pub fn casts_to_repeat(&self, me: Id) -> Result<Vec<Offer>> {
        let mut offers: Vec<Offer> = Vec::new();
        for offer in self.recent_spells(me, &self.character(me)?.recent).filter_map(|offer| self.if_ready(me, offer)) {
            if offers.iter().all(|later| later.label != offer.label) {
                offers.push(offer);
            }
            if offers.len() == OFFERED {
                break;
            }
        }
        Ok(offers)
    }

    /// Tries a cast, and names its button for what would really begin.
    fn if_ready(&self, me: Id, offer: Offer) -> Option<Offer> {
        // A design's name may since have been given to a spell on the list, which is what the terminal would cast.
        if offer.input.contains_key("name") && self.casting(me, Some(&offer.input["name"])).ok()?.0 != offer.action {
            return None;
        }
        let tried = self.attempt(&Deed::act(Some(me), &offer.action, offer.input.clone()), &Budget::new(0, 0)).ok()?;
        let label = tried.open_cast(me).ok()?.title.clone();
        let is_stillborn = tried.cast_is_over(me).ok()?;
        let asks = tried.trial?.wanted.is_some();
        (!is_stillborn).then_some(Offer { label, asks, ..offer })
    }

    /// The action and answers that `cast NAME WORDS` means. A spell that is on no list is cast as it last was.
    pub fn casting(&self, me: Id, words: Option<&str>) -> Result<(String, Input)> {
        let (action, input) = self.game_of(me)?.casting(self, me, words);
        let is_listed = |spell: &str| self.form(Some(me), &action).is_ok_and(|form| form.lists(spell));
        let Some(spell) = input.get("spell").filter(|spell| !is_listed(spell)) else { return Ok((action, input)) };
        let is_named = |offer: &Offer| {
            NAMING.iter().filter_map(|field| offer.input.get(*field)).any(|name| names::same(name, spell))
        };
        let last = self.recent_spells(me, &self.character(me)?.recent).find(is_named);
        Ok(last.map_or((action, input), |offer| (offer.action, offer.input)))
    }
}

impl Character {
    fn remember(&mut self, offer: Offer) {
        self.forget_cast(&offer.label);
        self.recent.insert(0, offer);
        self.recent.truncate(REMEMBERED);
    }

    /// Takes a spell off those to cast again, as when its name has come to mean something else.
    pub fn forget_cast(&mut self, title: &str) -> Option<Offer> {
        let at = self.recent.iter().position(|offer| names::same(&offer.label, title))?;
        Some(self.recent.remove(at))
    }
}
