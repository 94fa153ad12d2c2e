//! Items and effects, which any character can have.

use crate::{
    Action, Character, Effect, Field, Filled, Form, Id, Item, Pick, Result, Scene, Until, limits, names, refuse, words,
};

/// Tells things of the same name apart: `Ward`, `Ward (2)`.
fn distinct<'a>(all: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = std::collections::HashMap::new();
    let name = |name: &String| match *seen.entry(names::fold(name)).and_modify(|count| *count += 1).or_insert(1) {
        1 => name.clone(),
        count => format!("{name} ({count})"),
    };
    all.map(name).collect()
}

pub(crate) fn item_names(character: &Character) -> Vec<String> {
    distinct(character.items.iter().map(|item| &item.name))
}

pub(crate) fn effect_names(character: &Character) -> Vec<String> {
    distinct(character.effects.iter().map(|effect| &effect.name))
}

/// A choice among what a character has, already made if they have only one.
fn one_of(name: &str, label: &str, held: &[String]) -> Field {
    Field::choice(name, label, held).holding(held.first().filter(|_| held.len() == 1))
}

fn position(held: &[String], wanted: &str) -> usize {
    held.iter().position(|name| name == wanted).unwrap_or(0)
}

/// A span's name, a shorter spelling, and what it comes to for a count and a caster.
type Span = (&'static str, Option<&'static str>, fn(i32, Id) -> Option<Until>);

const SPANS: [Span; 9] = [
    ("instant", None, |_, _| None),
    ("rounds", None, |count, _| Some(Until::Rounds(count))),
    ("minutes", Some("minute"), |count, _| Some(Until::Minutes(count))),
    ("hours", Some("hour"), |count, _| Some(Until::Hours(count))),
    ("scene", None, |_, _| Some(Until::Scene)),
    ("game night", Some("night"), |_, _| Some(Until::Night)),
    ("days", None, |count, _| Some(Until::Days(count))),
    ("until the caster rests", Some("rest"), |_, caster| Some(Until::Rest(caster))),
    ("until ended", Some("ended"), |_, _| Some(Until::Ended)),
];

impl Until {
    /// The fields that ask how long something lasts, holding this answer; `None` is an instant.
    pub fn fields(now: Option<Until>) -> [Field; 2] {
        let how_many = match now {
            Some(Until::Rounds(count) | Until::Minutes(count) | Until::Hours(count) | Until::Days(count)) => count,
            _ => 1,
        };
        let kind = |until: Option<Until>| until.as_ref().map(std::mem::discriminant);
        let held = SPANS.iter().find(|(.., until)| kind(until(how_many, Id(0))) == kind(now));
        let spans = SPANS.map(|(name, short, _)| short.into_iter().fold(Pick::from(name), Pick::or));
        [
            Field::choice("lasts", "Lasts", spans).holding(held.map(|(name, ..)| name)),
            Field::number("how_many", "How many rounds, minutes, hours or days", 1, limits::TOTAL).default(how_many),
        ]
    }

    /// Reads those fields; `None` is an instant.
    pub fn read(filled: &Filled, caster: Id) -> Option<Until> {
        let (.., until) = SPANS.iter().find(|(name, ..)| *name == filled.text("lasts"))?;
        until(filled.number("how_many"), caster)
    }
}

impl Item {
    /// `2 doses of Ember Tea`.
    pub fn describe(&self) -> String {
        format!("{} of {}", words::count(self.count, &self.unit, &format!("{}s", self.unit)), self.name)
    }
}

impl Scene {
    /// Why this item is not one to use up, if a system in play says so.
    pub(crate) fn why_kept(&self, item: &Item) -> Option<String> {
        self.games_in_play().iter().find_map(|game| game.keeps(&self.rules, item))
    }
}

pub(super) fn actions() -> Vec<Action> {
    let actions = [
        Action::new("use", use_form, use_item),
        Action::new("give", give_form, give),
        Action::new("add-item", |_, _| Ok(add_item_form()), add_item),
        Action::new("drop", drop_form, drop_item),
        Action::new("add-effect", |_, _| Ok(add_effect_form()), add_effect),
        Action::new("end", end_form, end),
    ];
    actions.into_iter().map(Action::for_anyone).collect()
}

fn item_form(scene: &Scene, me: Id, title: &str, more: impl IntoIterator<Item = Field>) -> Result<Form> {
    let held = item_names(scene.character(me)?);
    Ok(Form::new(title, [one_of("item", "Item", &held)].into_iter().chain(more)).when(!held.is_empty()))
}

fn count_field() -> Field {
    Field::number("count", "How many", 1, limits::TOTAL).default(1)
}

fn take(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Item> {
    let count = filled.maybe_number("count").unwrap_or(1);
    let character = scene.character_mut(me)?;
    let at = position(&item_names(character), filled.text("item"));
    if character.items[at].count < count {
        refuse!("{} has only {}", character.name, character.items[at].describe());
    }
    Ok(character.take(at, count))
}

fn use_form(scene: &Scene, me: Id) -> Result<Form> {
    item_form(
        scene,
        me,
        "Use an item",
        [Field::choice("on", "On someone else", scene.others(Some(me))).optional().rare()],
    )
}

fn use_item(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let item = take(scene, me, filled)?;
    let kept = scene.why_kept(&item);
    scene.forbid(kept.is_some(), || kept.unwrap_or_default())?;
    let on = filled.maybe_text("on").map_or(Ok(me), |name| scene.table.find(name))?;
    let target = if on == me { String::new() } else { format!(" on {}", scene.name(on)) };
    let lasts = item.lasts.map(|until| format!(" It lasts {until}.")).unwrap_or_default();
    let text = format!("{} uses {}{target}.{lasts}", scene.name(me), item.describe());
    scene.say_to(on, text);
    scene.character_mut(on)?.effects.extend(item.lasts.map(|until| Effect::new(item.name, item.note, until)));
    Ok(())
}

fn give_form(scene: &Scene, me: Id) -> Result<Form> {
    item_form(scene, me, "Hand over an item", [Field::choice("to", "To", scene.others(Some(me))), count_field()])
}

fn give(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (item, to) = (take(scene, me, filled)?, scene.table.find(filled.text("to"))?);
    scene.say_to(to, format!("{} hands {} to {}.", scene.name(me), item.describe(), scene.name(to)));
    scene.character_mut(to)?.receive(item);
    Ok(())
}

fn drop_form(scene: &Scene, me: Id) -> Result<Form> {
    item_form(scene, me, "Lose an item", [count_field()])
}

fn drop_item(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let item = take(scene, me, filled)?;
    scene.say(format!("{} loses {}.", scene.name(me), item.describe()));
    Ok(())
}

fn add_item_form() -> Form {
    let unit = Field::hinted("unit", "Counted in", ["use", "dose", "charge"]).default("use").rare();
    Form::new("Add an item", [Field::text("name", "Name"), count_field(), Field::note("note", "What it does"), unit])
}

fn add_item(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let unit = filled.maybe_text("unit").unwrap_or("use");
    let item = Item::new(filled.text("name"), filled.text("note"), filled.number("count"), unit);
    scene.say(format!("{} gains {}.", scene.name(me), item.describe()));
    scene.character_mut(me)?.receive(item);
    Ok(())
}

fn add_effect_form() -> Form {
    Form::new(
        "Add an effect",
        [Field::text("name", "Name"), Field::note("note", "What it does")]
            .into_iter()
            .chain(Until::fields(Some(Until::Scene))),
    )
}

fn add_effect(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let Some(until) = Until::read(filled, me) else {
        refuse!("an instant effect leaves nothing to list; say how long it lasts")
    };
    scene.say(format!("{} is under {} {until}.", scene.name(me), filled.text("name")));
    scene.character_mut(me)?.effects.push(Effect::new(filled.text("name"), filled.text("note"), until));
    Ok(())
}

fn end_form(scene: &Scene, me: Id) -> Result<Form> {
    let held = effect_names(scene.character(me)?);
    Ok(Form::new("End an effect", [one_of("effect", "Effect", &held)]).when(!held.is_empty()))
}

fn end(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let character = scene.character_mut(me)?;
    let effect = character.effects.remove(position(&effect_names(character), filled.text("effect")));
    scene.effect_ended(me, &effect, None)
}
