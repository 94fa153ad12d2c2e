//! Artifacts: gaining, handing over and recharging them. Anyone who cannot drain one carries it as an item.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Action, Field, Filled, Form, Id, Item, Line, Result, Scene, Tone, names, refuse};

use super::{Masteries, pack::MOST_RUNGS, table::steps};

const UNIT: &str = "artifact";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Artifact {
    pub(super) name: String,
    pub(super) steps: i32,
    pub(super) trigger: String,
    pub(super) charged: bool,
}

impl Artifact {
    /// `2 steps, empty until sunrise`.
    pub(super) fn describe(&self) -> String {
        let state = if self.charged { "charged; recharges on" } else { "empty until" };
        format!("{}, {state} {}", steps(self.steps), self.trigger)
    }

    fn to_item(&self) -> Item {
        let marks = [
            ("steps", self.steps.to_string()),
            ("trigger", self.trigger.clone()),
            ("charged", self.charged.to_string()),
        ];
        let marks = marks.map(|(mark, value)| (mark.into(), value)).into();
        Item { marks, ..Item::new(&self.name, self.describe(), 1, UNIT) }
    }

    fn from_item(item: &Item) -> Option<Artifact> {
        let mark = |name: &str| item.marks.get(name).filter(|_| item.unit == UNIT);
        let (steps, charged) = (mark("steps")?.parse().ok()?, mark("charged")?.parse().ok()?);
        Some(Artifact { name: item.name.clone(), steps, trigger: mark("trigger")?.clone(), charged })
    }

    /// Whether this trigger has filled it.
    fn recharge(&mut self, trigger: &str) -> bool {
        same_trigger(&self.trigger, trigger) && !std::mem::replace(&mut self.charged, true)
    }
}

/// A sheet's `storms` is waiting for `a storm`.
fn same_trigger(one: &str, other: &str) -> bool {
    let bare = |trigger: &str| {
        let folded = names::fold(trigger);
        let noun = ["a ", "an ", "the "].iter().find_map(|article| folded.strip_prefix(article)).unwrap_or(&folded);
        noun.trim_end_matches('s').to_owned()
    };
    bare(one) == bare(other)
}

pub(super) fn recharge(scene: &mut Scene, id: Id, trigger: &str) -> Result<()> {
    let mut filled = Vec::new();
    if scene.maybe_sheet::<Masteries>(id).is_some() {
        scene.edit::<Masteries, _>(id, |caster| {
            filled.extend(caster.artifacts.iter_mut().filter_map(|it| it.recharge(trigger).then(|| it.name.clone())));
        })?;
    }
    for item in &mut scene.character_mut(id)?.items {
        if let Some(mut artifact) = Artifact::from_item(item)
            && artifact.recharge(trigger)
        {
            *item = Item { count: item.count, ..artifact.to_item() };
            filled.push(artifact.name);
        }
    }
    for artifact in filled {
        scene.say_about(id, Line::new(Tone::Good, format!("{}'s {artifact} is charged again.", scene.name(id))));
    }
    Ok(())
}

pub(super) fn why_kept(item: &Item) -> Option<String> {
    Artifact::from_item(item)
        .map(|it| format!("{} is an artifact; a caster of the Masteries can `take-up` and drain it", it.name))
}

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new("add-artifact", |_, _| Ok(add_artifact_form()), add_artifact),
        Action::new("drop-artifact", drop_artifact_form, drop_artifact),
        Action::new("take-up", take_up_form, take_up),
    ]
}

fn add_artifact_form() -> Form {
    let fields = [
        Field::text("name", "Name"),
        Field::number("steps", "Steps that it raises the die", 1, MOST_RUNGS).default(1),
        Field::hinted("trigger", "Recharges on", ["sunrise", "blood", "death", "storm"]).default("sunrise"),
    ];
    Form::new("Add an artifact", fields)
}

fn add_artifact(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (name, trigger) = (filled.text("name").into(), filled.text("trigger").into());
    receive(scene, me, Artifact { name, steps: filled.number("steps"), trigger, charged: true })
}

fn receive(scene: &mut Scene, me: Id, artifact: Artifact) -> Result<()> {
    let (mut caster, name) = (scene.sheet::<Masteries>(me)?, scene.name(me));
    if caster.artifacts.iter().any(|held| names::same(&held.name, &artifact.name)) {
        refuse!("{name} already has an artifact called {}; give this one another name", artifact.name);
    }
    let Artifact { name: called, trigger, .. } = &artifact;
    scene.say_about(me, format!("{name} gains {called}: {}, recharged by {trigger}.", steps(artifact.steps)));
    caster.artifacts.push(artifact);
    scene.put::<Masteries>(me, &caster)
}

fn drop_artifact_form(scene: &Scene, me: Id) -> Result<Form> {
    let held: Vec<String> = scene.sheet::<Masteries>(me)?.artifacts.into_iter().map(|artifact| artifact.name).collect();
    let to = Field::choice("to", "Hand it to", scene.others(Some(me))).optional();
    Ok(Form::new("Part with an artifact", [Field::choice("artifact", "Artifact", &held), to]).when(!held.is_empty()))
}

fn drop_artifact(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let name = filled.text("artifact");
    let gone = scene.edit::<Masteries, _>(me, |caster| caster.artifacts.extract_if(.., |it| it.name == name).next())?;
    let to = filled.maybe_text("to").map(|to| scene.table.find(to)).transpose()?;
    let handed = to.map(|to| format!(", handing it to {}", scene.name(to))).unwrap_or_default();
    scene.say(format!("{} parts with {name}{handed}.", scene.name(me)));
    let Some((artifact, to)) = gone.zip(to) else { return Ok(()) };
    // The GM's characters all take it as an item, or a refusal would tell what is on their sheet.
    if !scene.is_hidden(to) && scene.maybe_sheet::<Masteries>(to).is_some() {
        return receive(scene, to, artifact);
    }
    scene.say_about(to, format!("{} carries {name}: {}.", scene.name(to), artifact.describe()));
    scene.character_mut(to)?.receive(artifact.to_item());
    Ok(())
}

fn take_up_form(scene: &Scene, me: Id) -> Result<Form> {
    let carried: Vec<String> =
        scene.character(me)?.items.iter().filter_map(Artifact::from_item).map(|it| it.name).collect();
    let which = Field::choice("artifact", "Artifact", &carried).holding(carried.first());
    Ok(Form::new("Take up an artifact", [which]).help("Readies one that is among the items.").when(!carried.is_empty()))
}

fn take_up(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let character = scene.character_mut(me)?;
    let mut carried =
        character.items.iter().enumerate().filter_map(|(at, item)| Some((at, Artifact::from_item(item)?)));
    let Some((at, artifact)) = carried.find(|(_, artifact)| artifact.name == filled.text("artifact")) else {
        refuse!("{} has no such artifact among their items", character.name)
    };
    character.take(at, 1);
    receive(scene, me, artifact)
}
