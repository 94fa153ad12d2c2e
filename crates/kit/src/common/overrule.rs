//! The GM sets any number, switch or word on any sheet.

use serde_json::Value;

use crate::{Action, Field, Filled, Form, Id, Line, Pick, Refusal, Result, Saved, Scene, Tone, refuse};

pub(super) fn actions() -> Vec<Action> {
    vec![Action::new("set", form, set).for_anyone()]
}

/// Each plain value on a sheet, named by its path, which begins afresh at a list entry that has a name.
fn values<'a>(path: &str, value: &'a mut Value, found: &mut Vec<(String, &'a mut Value)>) {
    let within = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path} {key}") };
    match value {
        Value::Object(fields) => {
            let is_named = |key: &str| key == "name" && !path.is_empty();
            for (key, inner) in fields.iter_mut().filter(|(key, _)| !is_named(key)) {
                values(&within(&key.replace('_', " ")), inner, found);
            }
        }
        Value::Array(items) => {
            for (place, item) in (1..).zip(items) {
                let name = item.get("name").and_then(Value::as_str).map(str::to_owned);
                values(&name.unwrap_or_else(|| within(&format!("{place}"))), item, found);
            }
        }
        _ if path.is_empty() => {}
        _ => found.push((path.into(), value)),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}

fn form(scene: &Scene, me: Id) -> Result<Form> {
    let (mut sheet, mut found) = (scene.character(me)?.sheet.open::<Value>()?, Vec::new());
    values("", &mut sheet, &mut found);
    let options = found.iter().map(|(path, value)| Pick::new(path, format!("now {}", shown(value))));
    let fields = [Field::choice("what", "What", options), Field::text("to", "New value")];
    Ok(Form::new("Set a number", fields)
        .help("Overrules the sheet, and says so in the log.")
        .gm()
        .when(!found.is_empty()))
}

fn set(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (what, to) = (filled.text("what"), filled.text("to"));
    let (mut sheet, mut found) = (scene.character(me)?.sheet.open::<Value>()?, Vec::new());
    values("", &mut sheet, &mut found);
    let Some((_, value)) = found.into_iter().find(|(path, _)| path == what) else {
        refuse!("the sheet has no `{what}`")
    };
    let was = shown(value);
    *value = match (to.to_lowercase().as_str(), to.parse::<i64>()) {
        _ if value.is_string() => to.into(),
        (_, Ok(number)) => number.into(),
        ("yes" | "true", _) => true.into(),
        ("no" | "false", _) => false.into(),
        ("none", _) => Value::Null,
        _ => to.into(),
    };
    let cannot = |refusal: Refusal| {
        let why = refusal.message.trim_start_matches("saved data does not fit: ");
        Refusal::new(format!("`{what}` cannot be {to}: {}", why.split(" at line ").next().unwrap_or(why))).about("to")
    };
    scene.character_mut(me)?.sheet = scene.game_of(me)?.check_sheet(&Saved::of(&sheet)).map_err(cannot)?;
    scene.say(Line::new(Tone::Overruled, format!("The GM sets {}'s {what} from {was} to {to}.", scene.name(me))));
    Ok(())
}
