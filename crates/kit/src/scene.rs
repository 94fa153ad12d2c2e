//! The table, its rules and its dice, as the rules of a system use them.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use rand::SeedableRng;
use spellwright_engine::{Budget, Pool, Rolled, Roller, Who};

use crate::{Character, Done, Game, Id, Line, Pick, Refusal, Result, Rules, Saved, System, Table, Tone, names, refuse};

/// A scratch copy of a campaign. Its owner keeps it if a deed succeeds, and drops it if not.
#[derive(Debug)]
pub struct Scene {
    pub table: Table,
    pub rules: Rules,
    /// The earlier rules that open casts began under.
    pub earlier_rules: Vec<Rules>,
    /// Who is acting or looking.
    pub actor: Who,
    /// The characters that players have taken.
    pub claimed: BTreeSet<Id>,
    pub(crate) roller: Roller,
    pub(crate) real_dice: VecDeque<String>,
    pub(crate) waive: bool,
    /// The GM asked for secrecy. Without that, a hidden character's deed can be overheard.
    pub(crate) hushed: bool,
    pub(crate) done: Done,
    /// Set while a deed is only being tried, to show what it would do.
    pub(crate) trial: Option<Trial>,
}

#[derive(Debug)]
pub(crate) struct Trial {
    pub(crate) budget: Budget,
    pub(crate) odds: Option<String>,
    /// How many lines were said before chance came into it.
    pub(crate) sure_lines: Option<usize>,
    /// The dice with which it came.
    pub(crate) first_roll: Option<crate::RollView>,
    pub(crate) wanted: Option<&'static str>,
}

impl Scene {
    pub fn new(table: Table, rules: Rules, actor: Who, seed: [u8; 32]) -> Scene {
        Scene {
            table,
            rules,
            earlier_rules: Vec::new(),
            actor,
            claimed: BTreeSet::new(),
            roller: Roller::from_seed(seed),
            real_dice: VecDeque::new(),
            waive: false,
            hushed: false,
            done: Done::default(),
            trial: None,
        }
    }

    /// A copy to try things on. Its dice say nothing about the real ones.
    pub(crate) fn copy(&self) -> Scene {
        self.copy_with_dice([0; 32])
    }

    pub(crate) fn copy_with_dice(&self, seed: [u8; 32]) -> Scene {
        Scene {
            claimed: self.claimed.clone(),
            earlier_rules: self.earlier_rules.clone(),
            ..Scene::new(self.table.clone(), self.rules.clone(), self.actor, seed)
        }
    }

    pub fn pack<S: System>(&self) -> Arc<S::Pack> {
        self.rules.pack::<S>()
    }

    pub fn character(&self, id: Id) -> Result<&Character> {
        self.table.characters.get(&id).ok_or_else(gone)
    }

    pub fn character_mut(&mut self, id: Id) -> Result<&mut Character> {
        self.table.characters.get_mut(&id).ok_or_else(gone)
    }

    pub fn name(&self, id: Id) -> String {
        self.character(id).map_or_else(|_| "someone".into(), |character| character.name.clone())
    }

    pub fn game_of(&self, id: Id) -> Result<&'static dyn Game> {
        self.rules.game(&self.character(id)?.system)
    }

    /// Everyone present but `except`, as options for a field. Read them back with [`Table::find`].
    pub fn others(&self, except: Option<Id>) -> Vec<Pick> {
        self.table.present().filter(|(id, _)| Some(*id) != except).map(|(_, other)| Pick::from(&other.name)).collect()
    }

    /// `None` for a character of another system, and for the GM's when a player is looking.
    pub fn maybe_sheet<S: System>(&self, id: Id) -> Option<S::Sheet> {
        self.sheet::<S>(id).ok()
    }

    pub fn sheet<S: System>(&self, id: Id) -> Result<S::Sheet> {
        let character = self.character(id)?;
        if character.system != S::INFO.key {
            refuse!("{} has no {} sheet; choose someone who has", character.name, S::INFO.title);
        }
        character.sheet.open()
    }

    /// Saves a sheet, unless it breaks the system's invariants.
    pub fn put<S: System>(&mut self, id: Id, sheet: &S::Sheet) -> Result<()> {
        S::check_sheet(sheet)?;
        self.character_mut(id)?.sheet = Saved::of(sheet);
        Ok(())
    }

    pub fn edit<S: System, T>(&mut self, id: Id, change: impl FnOnce(&mut S::Sheet) -> T) -> Result<T> {
        let mut sheet = self.sheet::<S>(id)?;
        let answer = change(&mut sheet);
        self.put::<S>(id, &sheet).map(|()| answer)
    }

    pub fn shared<S: System>(&self) -> Result<S::Shared> {
        self.table.shared.get(S::INFO.key).map_or_else(|| Ok(S::Shared::default()), Saved::open)
    }

    pub fn share<S: System>(&mut self, shared: &S::Shared) {
        self.table.shared.insert(S::INFO.key.into(), Saved::of(shared));
    }

    /// Adds a character under a name that nobody has.
    pub fn add(&mut self, character: Character) -> Result<Id> {
        self.check_name(&character.name, None)?;
        self.table.last_id += 1;
        let id = Id(self.table.last_id);
        self.table.characters.insert(id, character);
        self.done.created.push(id);
        Ok(id)
    }

    pub(crate) fn check_name(&self, name: &str, owner: Option<Id>) -> Result<()> {
        if names::fold(name).is_empty() {
            refuse!("a name needs at least one letter");
        }
        match self.table.find(name) {
            Ok(id) if Some(id) != owner => {
                refuse!("there is already a character called {}; pick another name", self.name(id))
            }
            _ => Ok(()),
        }
    }

    pub fn say(&mut self, line: impl Into<Line>) {
        self.done.lines.push(line.into());
    }

    /// Says something about `id`'s sheet and no other, to whoever can see that sheet.
    pub fn say_about(&mut self, id: Id, line: impl Into<Line>) {
        let said = self.done.lines.len();
        self.say(line);
        self.address(said, self.is_hidden(id));
    }

    /// Says what reaches `id`. If they are a player's, players hear it even from one of the GM's characters.
    pub fn say_to(&mut self, id: Id, line: impl Into<Line>) {
        if self.is_hidden(id) { self.say(line) } else { self.say_about(id, line) }
    }

    /// Tells players what they notice of a hidden character's deed, where its own lines would tell too much.
    pub fn let_slip(&mut self, line: impl Into<Line>) {
        if self.can_be_overheard() {
            self.say(Line { overheard: true, ..line.into() });
        }
    }

    /// Keeps the lines from `said` on to the GM, or else lets players hear them whoever is acting.
    pub(crate) fn address(&mut self, said: usize, to_gm: bool) {
        let overheard = self.can_be_overheard();
        for line in &mut self.done.lines[said..] {
            line.gm_only |= to_gm;
            line.overheard = overheard && !line.gm_only;
        }
    }

    /// Whether the deed is secret only because its character is hidden.
    fn can_be_overheard(&self) -> bool {
        self.done.secret && !self.hushed
    }

    pub fn is_hidden(&self, id: Id) -> bool {
        self.character(id).is_ok_and(|character| character.hidden)
    }

    /// Refuses with `why` if a rule is `broken`, unless the GM waives it; the log then says so.
    pub fn forbid(&mut self, broken: bool, why: impl FnOnce() -> String) -> Result<()> {
        match (broken, self.waive) {
            (false, _) => {}
            (true, false) => return Err(Refusal { waivable: true, ..Refusal::new(why()) }),
            (true, true) => {
                let why = why();
                let line = Line::new(
                    Tone::Overruled,
                    format!("The GM waives this: {}.", why.split(';').next().unwrap_or(&why)),
                );
                if !self.done.lines.contains(&line) {
                    self.say(line);
                }
            }
        }
        Ok(())
    }

    /// Notes a field that a deed can go without, but that a person must first be asked about.
    pub fn want(&mut self, field: &'static str) {
        if let Some(trial) = &mut self.trial {
            trial.wanted.get_or_insert(field);
        }
    }

    /// Refuses for lack of an answer. A preview warns and goes on, so that a half-filled form has its odds.
    pub fn insist_on(&mut self, field: &'static str, why: String) -> Result<()> {
        if self.trial.is_none() {
            return Err(Refusal::new(why).about(field));
        }
        self.want(field);
        self.say(Line::new(Tone::Mixed, format!("{why}.")));
        Ok(())
    }

    /// Takes the next real dice that came with the deed, or else rolls.
    pub fn roll(&mut self, pool: &Pool) -> Result<Rolled> {
        if let Some(trial) = &mut self.trial {
            trial.sure_lines.get_or_insert(self.done.lines.len());
            trial.first_roll.get_or_insert_with(|| pool.into());
        }
        match self.real_dice.pop_front_if(|_| pool.size() > 0) {
            Some(typed) => Ok(pool.enter(&typed)?),
            None => Ok(pool.roll(&mut self.roller)),
        }
    }

    /// Does `work`, whose rolls are the GM's, so that a player's real dice are not spent on them.
    pub fn for_gm<T>(&mut self, work: impl FnOnce(&mut Scene) -> T) -> T {
        let kept = (self.actor != Who::Gm).then(|| std::mem::take(&mut self.real_dice));
        let outcome = work(self);
        self.real_dice.extend(kept.into_iter().flatten());
        outcome
    }

    /// Gives the odds of an action that is not a cast. `odds` runs only for a preview.
    pub fn foresee(&mut self, odds: impl FnOnce(&Budget) -> Result<String>) {
        if let Some(trial) = self.trial.as_mut().filter(|_| self.table.settings.odds) {
            trial.odds = odds(&trial.budget).ok();
        }
    }

    /// Changes one of the campaign's saved house rules, as `--set` would.
    pub(crate) fn set_rule(&mut self, key: &str, value: &str) {
        self.done.rules_set.push((key.into(), value.into()));
    }
}

fn gone() -> Refusal {
    Refusal::new("that character is no longer in the campaign")
}
