//! A spell as its caster describes it, and what it leaves behind.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Effect, Field, Filled, Id, Item, Result, Scene, Until, words};

use super::{Wicche, pack::Pack, study::Study};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spell {
    pub(super) study: Study,
    name: Option<String>,
    effect: Option<String>,
    range: Option<String>,
    lasts: Option<Until>,
}

impl Spell {
    /// What describes a spell; when revising, each field holds the present answer.
    pub(super) fn fields(old: Option<&Spell>) -> Vec<Field> {
        let [lasts, count] = Until::fields(old.and_then(|old| old.lasts));
        let fields = [
            Field::text("spell", "Spell's name").optional().holding(old.and_then(|old| old.name.as_ref())),
            Field::note("effect", "What it does").holding(old.and_then(|old| old.effect.as_ref())),
            Field::text("range", "Range").optional().holding(old.and_then(|old| old.range.as_ref())).rare(),
            lasts,
            count,
        ];
        fields.map(Field::repeats).into()
    }

    pub(super) fn read(study: Study, filled: &Filled, me: Id) -> Spell {
        let [name, effect, range] = ["spell", "effect", "range"].map(|field| filled.maybe_text(field).map(Into::into));
        Spell { study, name, effect, range, lasts: Until::read(filled, me) }
    }

    pub(super) fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.study.to_string())
    }

    /// `Gothel's Ward (WST)`, or the study alone.
    pub(super) fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| self.name(), |name| format!("{name} ({})", self.study.initials()))
    }

    /// What its doses or charges are called, if it makes any.
    pub(super) fn unit<'a>(&self, pack: &'a Pack) -> Option<&'a str> {
        self.study.path(pack)?.unit.as_deref()
    }

    fn note(&self) -> String {
        let effect = self.effect.iter().map(|effect| effect.trim_end_matches('.').to_owned());
        effect.chain(self.range.iter().map(|range| format!("range {range}"))).collect::<Vec<_>>().join("; ")
    }

    /// Its effect, range and duration as a sentence to append, or nothing.
    pub(super) fn description(&self) -> String {
        let parts = [self.note(), self.lasts.map(|until| format!("lasts {until}")).unwrap_or_default()];
        let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ");
        if text.is_empty() { text } else { format!(" {}.", words::capital(&text)) }
    }

    /// Puts its items on the caster's sheet or its effect on the target's, and says so.
    pub(super) fn take_hold(&self, scene: &mut Scene, me: Id, on: Option<Id>, count: i32) -> Result<String> {
        let pack = scene.pack::<Wicche>();
        if let Some(unit) = self.unit(&pack) {
            let item = Item { lasts: self.lasts, ..Item::new(self.name(), self.note(), count, unit) };
            let said = format!("{} makes {}.", scene.name(me), item.describe());
            scene.character_mut(me)?.receive(item);
            return Ok(said);
        }
        // The target may have left the campaign while the cast was open.
        let on = on.filter(|on| scene.character(*on).is_ok());
        let target = on.map(|on| format!(" on {}", scene.name(on))).unwrap_or_default();
        if on.is_some_and(|on| !scene.is_hidden(on)) {
            scene.let_slip(format!("{} is cast{target}.", self.name()));
        }
        let stands = self.study.path(&pack).is_some_and(|path| path.stands);
        let Some(until) = self.lasts.or(stands.then_some(Until::Ended)) else {
            return Ok(format!("{} is cast{target}.", self.name()));
        };
        scene.character_mut(on.unwrap_or(me))?.effects.push(Effect::new(self.name(), self.note(), until));
        Ok(format!("{} is cast{target}, and {} {until}.", self.name(), if stands { "stands" } else { "lasts" }))
    }
}
