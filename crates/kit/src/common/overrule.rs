//! The GM sets any number, switch or word on any sheet.

use indexmap::IndexMap;
use serde_json::Value;

use crate::{Action, Field, Filled, Form, Id, Line, Pick, Refusal, Result, Saved, Scene, Tone, names, refuse, words};

/// Far past any sheet's own bounds, which have the last word.
const WIDEST: i32 = 1_000_000;
/// Past this many numbers, the rest are folded away.
const MOST_STEPPERS: usize = 8;

pub(super) fn actions() -> Vec<Action> {
    vec![Action::new("adjust", adjust_form, adjust).for_anyone(), Action::new("set", set_form, set).for_anyone()]
}

/// One plain value on a sheet.
struct Setting {
    /// Its path in words, which begins afresh at a list entry that has a name.
    what: String,
    pointer: String,
    value: Value,
}

fn settings(scene: &Scene, me: Id) -> Result<Vec<Setting>> {
    let (mut sheet, mut found): (Value, _) = (scene.character(me)?.sheet.open()?, Vec::new());
    let elsewhere = scene.game_of(me)?.set_elsewhere();
    if let Value::Object(fields) = &mut sheet {
        fields.retain(|key, _| elsewhere.iter().all(|(what, _)| what != key));
    }
    gather("", "", &sheet, &mut found);
    Ok(found)
}

fn gather(what: &str, pointer: &str, value: &Value, found: &mut Vec<Setting>) {
    let within = |key: &str| format!("{what} {}", key.replace('_', " ")).trim().to_owned();
    match value {
        Value::Object(fields) => {
            for (key, inner) in fields.iter().filter(|(key, _)| *key != "name" || what.is_empty()) {
                gather(&within(key), &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), inner, found);
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                let name = item.get("name").and_then(Value::as_str).map(str::to_owned);
                gather(&name.unwrap_or_else(|| within(&(at + 1).to_string())), &format!("{pointer}/{at}"), item, found);
            }
        }
        _ if what.is_empty() => {}
        _ => found.push(Setting { what: what.into(), pointer: pointer.into(), value: value.clone() }),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}

/// Writes new values together, so that the sheet is checked only as it ends up.
fn overrule(scene: &mut Scene, me: Id, changes: Vec<(Setting, Value)>) -> Result<()> {
    let (mut sheet, mut said): (Value, _) = (scene.character(me)?.sheet.open()?, Vec::new());
    for (Setting { what, pointer, value }, to) in changes {
        said.push(format!("{what} from {} to {}", shown(&value), shown(&to)));
        sheet.pointer_mut(&pointer).into_iter().for_each(|value| *value = to.clone());
    }
    let said = words::all(&said);
    let cannot = |refusal: Refusal| {
        let why = refusal.message.trim_start_matches("saved data does not fit: ");
        Refusal::new(format!("cannot set {said}: {}", why.split(" at line ").next().unwrap_or(why)))
    };
    scene.character_mut(me)?.sheet = scene.game_of(me)?.check_sheet(&Saved::of(&sheet)).map_err(cannot)?;
    scene.say(Line::new(Tone::Overruled, format!("The GM sets {}'s {said}.", scene.name(me))));
    scene.game_of(me)?.edited(scene, me)
}

/// A sheet's whole numbers, by the name of the field for each.
fn numbers(scene: &Scene, me: Id) -> Result<IndexMap<String, Setting>> {
    let name = |what: &str| format!("new_{}", names::fold(what).replace(|c: char| !c.is_alphanumeric(), "_"));
    let is_small = |setting: &Setting| setting.value.as_i64().is_some_and(|number| number.abs() <= WIDEST.into());
    Ok(settings(scene, me)?.into_iter().filter(is_small).map(|setting| (name(&setting.what), setting)).collect())
}

fn adjust_form(scene: &Scene, me: Id) -> Result<Form> {
    let mut numbers = numbers(scene, me)?;
    // What the sheet draws as a gauge is what changes in play, so it comes first.
    let drawn = scene.game_of(me)?.draw(scene, me)?;
    let gauges: Vec<String> = drawn.iter().filter(|widget| widget.is_gauge()).map(|gauge| gauge.to_string()).collect();
    let is_gauge = |what: &str| gauges.iter().any(|gauge| names::fold(gauge).contains(&names::fold(what)));
    numbers.sort_by_cached_key(|_, setting| !is_gauge(&setting.what));
    let field = |(at, (name, setting)): (usize, (&String, &Setting))| Field {
        rare: at >= MOST_STEPPERS,
        ..Field::number(name, &words::capital(&setting.what), -WIDEST, WIDEST).default(&setting.value)
    };
    let form = Form::new("Overrule the numbers", numbers.iter().enumerate().map(field));
    Ok(form.help("The log says so.").gm().overwrites().when(!numbers.is_empty()))
}

fn adjust(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let answered = numbers(scene, me)?.into_iter().map(|(name, setting)| (setting, Value::from(filled.number(&name))));
    let changes: Vec<_> = answered.filter(|(setting, to)| setting.value != *to).collect();
    if changes.is_empty() {
        refuse!("those are the numbers already; change at least one");
    }
    overrule(scene, me, changes)
}

fn set_form(scene: &Scene, me: Id) -> Result<Form> {
    let found = settings(scene, me)?;
    let options = found.iter().map(|setting| Pick::new(&setting.what, format!("now {}", shown(&setting.value))));
    let elsewhere = scene.game_of(me)?.set_elsewhere().iter();
    let options = options.chain(elsewhere.map(|(what, how)| Pick::new(*what, format!("changed with {how}"))));
    let fields = [Field::choice("what", "What", options), Field::text("to", "New value")];
    let form = Form::new("Set anything", fields).help("Overrules the sheet, and says so in the log.");
    Ok(form.gm().when(!found.is_empty()))
}

fn set(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (what, to) = (filled.text("what"), filled.text("to"));
    if let Some((_, how)) = scene.game_of(me)?.set_elsewhere().iter().find(|(other, _)| *other == what) {
        refuse!("`{what}` is not set here; change it with {how}");
    }
    let Some(setting) = settings(scene, me)?.into_iter().find(|setting| setting.what == what) else {
        refuse!("the sheet has no `{what}`")
    };
    let value = match (to.to_lowercase().as_str(), to.parse::<i64>()) {
        _ if setting.value.is_string() => to.into(),
        (_, Ok(number)) => number.into(),
        ("yes" | "true", _) => true.into(),
        ("no" | "false", _) => false.into(),
        ("none", _) => Value::Null,
        _ => to.into(),
    };
    overrule(scene, me, vec![(setting, value)]).map_err(|refusal| refusal.about("to"))
}
