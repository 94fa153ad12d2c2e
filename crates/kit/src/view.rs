//! What front ends show. A player's scene holds only what players may see.

use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::{Budget, Who};

use crate::{
    Deed, Entry, Forecast, Form, Id, Info, Line, Move, Offer, Result, Scene, Tone, Widget, cast, common, input,
    scene::Trial, words,
};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SheetView {
    pub name: String,
    pub system: Info,
    pub widgets: Vec<Widget>,
}

/// What a deed would do.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Preview {
    /// What it would say before any dice are rolled.
    pub lines: Vec<Line>,
    /// The last of those lines, if the deed is secret and players would notice it anyway.
    pub warning: Option<String>,
    /// Missing when the table has odds off, or they would take too long.
    pub forecast: Option<Forecast>,
    /// What advice could aim for, if it begins a cast.
    pub goals: Vec<String>,
    /// The first dice that it would roll, so that real ones can be entered.
    pub roll: Option<crate::RollView>,
    /// A field that is unanswered, such as its target, and that a person should be asked about first.
    pub wanted: Option<&'static str>,
}

impl Scene {
    pub fn sheet_view(&self, me: Id) -> Result<SheetView> {
        let (character, game) = (self.character(me)?, self.game_of(me)?);
        let mut widgets = game.draw(self, me)?;
        let items = character.items.iter().zip(common::item_names(character)).map(|(item, name)| {
            let lasts = item.lasts.map(|until| format!(", lasting {until}")).unwrap_or_default();
            let count = words::count(item.count, &item.unit, &format!("{}s", item.unit)) + &lasts;
            let note = if item.note.is_empty() { count } else { format!("{count}: {}", item.note) };
            let used = self.why_kept(item).is_none().then(|| Offer::now("Use", "use", input([("item", &name)])));
            Entry { offers: used.into_iter().collect(), ..Entry::new(&name, note) }.offering(Offer::asking(
                "Hand over",
                "give",
                input([("item", &name)]),
            ))
        });
        let effects = character.effects.iter().zip(common::effect_names(character)).map(|(effect, name)| {
            let note = if effect.note.is_empty() {
                effect.remaining()
            } else {
                format!("{}; {}", effect.note.trim_end_matches('.'), effect.remaining())
            };
            Entry::new(&name, note).offering(Offer::now("End", "end", input([("effect", name)])))
        });
        widgets.extend((!character.items.is_empty()).then(|| Widget::list("Items", items)));
        widgets.extend((!character.effects.is_empty()).then(|| Widget::list("Effects", effects)));
        widgets.extend((!character.notes.is_empty()).then(|| Widget::text(&character.notes)));
        Ok(SheetView { name: character.name.clone(), system: game.info(), widgets })
    }

    /// What the whole table shares, such as the Destiny pool. Its offers are the table's actions.
    pub fn shared_view(&self) -> Vec<Widget> {
        self.games_in_play().iter().flat_map(|game| game.draw_shared(self)).collect()
    }

    /// The actions that the actor may send for a character, or for the table.
    pub fn forms(&self, me: Option<Id>) -> Result<Vec<Form>> {
        let forms: Vec<Form> = self.actions(me)?.iter().map(|action| action.form(self, me)).collect::<Result<_>>()?;
        Ok(forms.into_iter().filter(|form| self.check_sender(form).is_ok()).collect())
    }

    pub fn form(&self, me: Option<Id>, action: &str) -> Result<Form> {
        let form = self.action(me, action)?.form(self, me)?;
        self.check_sender(&form).map(|()| form)
    }

    /// This scene with no cast open and odds on, for odds that are wanted away from play.
    #[must_use]
    pub fn between_casts(&self) -> Scene {
        let mut copy = self.copy();
        copy.table.casts.clear();
        copy.table.settings.odds = true;
        copy
    }

    /// A copy on which a deed has been done, as far as a cast's first step.
    pub(crate) fn attempt(&self, deed: &Deed, budget: &Budget) -> Result<Scene> {
        let mut copy = self.copy();
        copy.trial =
            Some(Trial { budget: budget.clone(), odds: None, sure_lines: None, first_roll: None, wanted: None });
        copy.start(&Deed { rolled: Vec::new(), ..deed.clone() })?;
        Ok(copy)
    }

    /// Tries a deed on a copy, so that what is shown beforehand comes from the rules themselves.
    pub fn preview(&self, deed: &Deed, budget: &Budget) -> Result<Preview> {
        let mut copy = self.attempt(deed, budget)?;
        let (mut forecast, mut goals) = (None, Vec::new());
        match (&deed.what, deed.character) {
            (Move::Act { .. }, Some(me)) if copy.began_cast(deed) => {
                (forecast, goals) = (copy.forecast(me, budget)?, copy.cast_view(me)?.goals);
            }
            (Move::Act { .. }, _) | (_, None) => {}
            (what, Some(me)) => cast::step(&mut copy, me, what, crate::Pace::Step)?,
        }
        let trial = copy.trial.take().expect("nothing else ends a trial");
        let warning = self.secret_warning(deed, &copy, trial.first_roll.is_some());
        let mut lines = copy.done.lines;
        lines.truncate(trial.sure_lines.unwrap_or(usize::MAX));
        lines.extend(warning.iter().map(|warning| Line::new(Tone::Mixed, warning)));
        lines.retain(|line| !line.gm_only || self.actor == Who::Gm);
        let forecast = forecast.or(trial.odds.map(Forecast::saying));
        Ok(Preview { lines, warning, forecast, goals, roll: trial.first_roll, wanted: trial.wanted })
    }
}
