//! Casts as the table holds them, with their types hidden, and the ways in to each kind.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::{Budget, Who};

use super::{Advice, Cast, CastView, Forecast, Pace, advice, live, measures, prompt};
use crate::{Id, Moment, Move, Refusal, Result, Saved, Scene, Widget, refuse};

/// A half-finished cast, as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpenCast {
    pub kind: String,
    pub title: String,
    /// The edition of the rules that it began under.
    pub rules: i64,
    pub secret: bool,
    pub particulars: Saved,
    pub state: Saved,
    pub measures: IndexMap<String, i64>,
    /// Each measure's mean under plain play as it began; empty if that was too much work.
    pub expected: IndexMap<String, f64>,
}

/// A cast that has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Finished {
    pub character: Id,
    pub system: String,
    pub kind: String,
    pub title: String,
    pub measures: IndexMap<String, i64>,
    /// Each measure's mean under plain play as it began. For the GM only, as it may rest on secrets.
    pub expected: IndexMap<String, f64>,
}

type Advise = fn(&Scene, Id, Option<&str>, &Budget) -> Result<Option<Advice>>;

/// A [`Cast`] with its types hidden.
#[derive(Clone, Copy)]
pub struct CastKind {
    pub kind: &'static str,
    pub measures: &'static [spellwright_engine::About],
    step: fn(&mut Scene, Id, &Move, Pace) -> Result<()>,
    pass: fn(&mut Scene, Id, &Moment) -> Result<()>,
    helpers: fn(&Saved) -> Result<Vec<Id>>,
    targets: fn(&Saved) -> Result<Vec<Id>>,
    is_over: fn(&Scene, Id) -> Result<bool>,
    view: fn(&Scene, Id) -> Result<CastView>,
    forecast: fn(&Scene, Id, &Budget) -> Result<Option<Forecast>>,
    advise: Advise,
}

impl CastKind {
    pub fn of<C: Cast>() -> CastKind {
        CastKind {
            kind: C::KIND,
            measures: measures::<C>(),
            step: live::step::<C>,
            pass: live::pass::<C>,
            helpers: |particulars| Ok(particulars.open::<C>()?.helpers()),
            targets: |particulars| Ok(particulars.open::<C>()?.targets()),
            is_over: |scene, me| Ok(live::Live::<C>::load(scene, me)?.is_done()),
            view: prompt::view::<C>,
            forecast: advice::forecast::<C>,
            advise: advice::advise::<C>,
        }
    }
}

pub(crate) fn step(scene: &mut Scene, me: Id, what: &Move, pace: Pace) -> Result<()> {
    let cast = scene.open_cast(me)?;
    (scene.done.title, scene.hushed) = (format!("{}: {}", scene.name(me), cast.title), scene.hushed || cast.secret);
    scene.done.secret |= scene.hushed;
    change(scene, me, |scene, kind| (kind.step)(scene, me, what, pace))
}

pub(crate) fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
    if !scene.table.casts.contains_key(&me) {
        return Ok(());
    }
    let (secret, said) = (scene.table.hides_cast(me), scene.done.lines.len());
    change(scene, me, |scene, kind| (kind.pass)(scene, me, moment))?;
    scene.address(said, secret);
    Ok(())
}

/// Runs `work` under the rules that the cast began under.
fn change(scene: &mut Scene, me: Id, work: impl FnOnce(&mut Scene, CastKind) -> Result<()>) -> Result<()> {
    let (kind, rules) = scene.kind_and_rules(me)?;
    let current = std::mem::replace(&mut scene.rules, rules);
    let outcome = work(scene, kind);
    scene.rules = current;
    outcome
}

impl Scene {
    pub(super) fn open_cast(&self, me: Id) -> Result<&OpenCast> {
        self.table
            .casts
            .get(&me)
            .ok_or_else(|| Refusal::new(format!("{} has no cast open; begin one first", self.name(me))))
    }

    fn kind_of_cast(&self, me: Id) -> Result<CastKind> {
        let (cast, kinds) = (self.open_cast(me)?, self.game_of(me)?.casts());
        crate::names::find("kind of cast", &cast.kind, kinds.iter().map(|kind| (kind.kind, *kind)))
    }

    /// Each helper in an open cast, with its leader. It reads every open cast.
    pub fn helping(&self) -> impl Iterator<Item = (Id, Id)> {
        self.table.casts.iter().flat_map(|(leader, cast)| {
            let helpers = self.kind_of_cast(*leader).and_then(|kind| (kind.helpers)(&cast.particulars));
            helpers.into_iter().flatten().map(|helper| (helper, *leader))
        })
    }

    /// Those whose open casts `id` is helping with.
    pub fn helped_by(&self, id: Id) -> impl Iterator<Item = Id> {
        self.helping().filter(move |(helper, _)| *helper == id).map(|(_, leader)| leader)
    }

    /// Refuses if an open cast points at someone who was on this roll call, and has since left the campaign.
    pub fn check_nobody_is_missed(&self, roll_call: &[(Id, String)]) -> Result<()> {
        let leaving: Vec<_> = roll_call.iter().filter(|(id, _)| !self.table.characters.contains_key(id)).collect();
        for (leader, cast) in self.table.casts.iter().filter(|_| !leaving.is_empty()) {
            // A cast that cannot be read points at nobody else, and must not stand in the way.
            let others = self.others_in_cast(*leader).unwrap_or_default();
            let Some((_, name)) = leaving.iter().find(|(id, _)| id == leader || others.contains(id)) else { continue };
            if self.actor != Who::Gm && self.table.hides_cast(*leader) {
                refuse!("that cannot be done just now; ask the GM");
            }
            refuse!(
                "{name} has a part in {}'s open {}; finish that cast, or undo it, first",
                self.name(*leader),
                cast.title
            );
        }
        Ok(())
    }

    fn others_in_cast(&self, me: Id) -> Result<Vec<Id>> {
        let kind = self.kind_of_cast(me)?;
        let particulars = &self.open_cast(me)?.particulars;
        Ok([(kind.helpers)(particulars)?, (kind.targets)(particulars)?].concat())
    }

    pub(super) fn cast_is_over(&self, me: Id) -> Result<bool> {
        self.look(me, |scene, kind| (kind.is_over)(scene, me))
    }

    /// Refuses, unless the GM waives it, while `id` is helping with a cast.
    pub fn check_not_helping(&mut self, id: Id) -> Result<()> {
        // A refusal would tell a player of a cast that they cannot see.
        let known = |leader: &Id| self.actor == Who::Gm || !self.table.hides_cast(*leader);
        let Some(leader) = self.helped_by(id).find(known) else { return Ok(()) };
        let (name, title, leader) = (self.name(id), self.open_cast(leader)?.title.clone(), self.name(leader));
        self.forbid(true, || format!("{name} is helping with {leader}'s {title}; its leader must let them go first"))
    }

    fn kind_and_rules(&self, me: Id) -> Result<(CastKind, crate::Rules)> {
        let (cast, kind) = (self.open_cast(me)?, self.kind_of_cast(me)?);
        let earlier = self.earlier_rules.iter().find(|rules| rules.edition == cast.rules);
        Ok((kind, earlier.unwrap_or(&self.rules).clone()))
    }

    fn look<T>(&self, me: Id, work: impl FnOnce(&Scene, CastKind) -> Result<T>) -> Result<T> {
        let (kind, rules) = self.kind_and_rules(me)?;
        if rules.edition == self.rules.edition { work(self, kind) } else { work(&Scene { rules, ..self.copy() }, kind) }
    }

    /// What a character's open cast is asking for.
    pub fn cast_view(&self, me: Id) -> Result<CastView> {
        let mut view = self.look(me, |scene, kind| (kind.view)(scene, me))?;
        if self.open_cast(me)?.rules != self.rules.edition {
            view.progress.push(Widget::text("This cast keeps the rules that it began under."));
        }
        Ok(view)
    }

    /// The odds of the rest of an open cast under plain play. `None` if odds are off or past the budget.
    pub fn forecast(&self, me: Id, budget: &Budget) -> Result<Option<Forecast>> {
        if !self.table.settings.odds {
            return Ok(None);
        }
        self.look(me, |scene, kind| (kind.forecast)(scene, me, budget))
    }

    /// Advice on the player's decision, for the named goal or else the first. `None` if advice is
    /// off or past the budget, or there is nothing to choose.
    pub fn advice(&self, me: Id, goal: Option<&str>, budget: &Budget) -> Result<Option<Advice>> {
        if !self.table.settings.advice {
            return Ok(None);
        }
        self.look(me, |scene, kind| (kind.advise)(scene, me, goal, budget))
    }
}
