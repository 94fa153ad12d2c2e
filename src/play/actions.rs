//! Listing and doing actions, in full or by their short forms.

use anyhow::Result;
use spellwright_engine::Who;
use spellwright_kit::{Form, Id, Input, Kind, Move, Pick, Scene, input, refuse, words};

use super::{
    How, Sitting, cast,
    send::{self, Sending, Sent},
    sheet,
};
use crate::terminal::{
    DIM, FormFlags, Page,
    ask::{self, Depth},
    flag, paint, print_json,
};

/// `do` and `table`.
pub(super) fn any(
    sitting: &mut Sitting<'_>,
    name: Option<&str>,
    action: Option<&str>,
    flags: &FormFlags,
    how: &How,
) -> Result<()> {
    let (scene, me) = sitting.scene_with(name)?;
    let name = me.map(|me| scene.name(me));
    let typed = name.as_deref().map_or(vec!["table"], |name| vec!["do", name]);
    let Some(action) = action else {
        flags.read(&Form::new("", []), &[&typed[..], &["ACTION"]].concat())?;
        return list(sitting, &scene, me, &typed, how.json());
    };
    let form = scene.form(me, action)?;
    let answers = flags.read(&form, &[&typed[..], &[&form.id]].concat())?;
    let is_bare_edit = form.overwrites && answers.is_empty();
    if is_bare_edit && !(how.may_ask() && form.offered) {
        match form.fields.iter().map(|field| flag(&field.name)).collect::<Vec<_>>().as_slice() {
            [] => refuse!("there is nothing on this sheet to change; `spellwright do NAME` lists what can be done"),
            flags => refuse!("say what to change, with {}", words::either(flags)),
        }
    }
    perform(sitting, &scene, me, &form, answers, if is_bare_edit { Depth::Review } else { Depth::Missing }, how)
}

pub(super) fn perform(
    sitting: &mut Sitting<'_>,
    scene: &Scene,
    me: Option<Id>,
    form: &Form,
    answers: Input,
    depth: Depth,
    how: &How,
) -> Result<()> {
    let sending = Sending { scene, me, form, is_event: false, version: None, how };
    match (sending.send(sitting, answers, depth)?, me) {
        (None, _) => Ok(()),
        (Some(sent), Some(me)) if form.casts => cast::follow(sitting, me, Some(&sent), how),
        (Some(sent), _) => sent.print(how.json()),
    }
}

/// An action whose answers are all on the command line already.
pub(super) fn short(
    sitting: &mut Sitting<'_>,
    name: Option<&str>,
    action: &str,
    input: Input,
    how: &How,
) -> Result<()> {
    let (scene, me) = sitting.scene_with(name)?;
    let deed = how.deed(me, Move::Act { action: action.into(), input });
    if how.rolling.odds {
        return send::show_odds(&scene, &deed, how.json());
    }
    Sent::from(sitting.act(&deed.into()).map_err(|error| send::in_flags(error, &[]))?).print(how.json())
}

pub(super) fn demo(sitting: &mut Sitting<'_>, how: &How) -> Result<()> {
    short(sitting, None, "demo", Input::new(), how)?;
    let mut page = Page::new();
    if page.is_watched() && !how.json() {
        let scene = sitting.scene()?;
        sheet::party(page.line(""), &scene)?;
        if let Some((_, first)) = scene.table.present().next() {
            page.gap().hint("See a sheet", &sitting.context.command_line(&["sheet", &first.name]));
            page.hint("Cast a spell", &sitting.context.command_line(&["cast", &first.name]));
        }
    }
    Ok(page.print()?)
}

pub(super) fn create(
    sitting: &mut Sitting<'_>,
    system: Option<String>,
    name: Option<String>,
    flags: &FormFlags,
    how: &How,
) -> Result<()> {
    let scene = sitting.scene()?;
    let systems: Vec<_> = scene.rules.games().iter().map(|game| game.info()).collect();
    let key = match system {
        Some(system) => scene.rules.game(&system)?.info().key,
        None if how.may_ask() => {
            let picks: Vec<Pick> = systems.iter().map(|system| Pick::new(system.title, system.blurb)).collect();
            systems[ask::one("System:", "", &picks, 0)?].key
        }
        None => refuse!("name a system: {}", words::either(&systems.iter().map(|s| s.key).collect::<Vec<_>>())),
    };
    let form = scene.form(None, &format!("new-{key}"))?;
    let given = flags.read(&form, &["new", key, "NAME"])?;
    let depth = if given.is_empty() && form.fields.iter().skip(1).any(|field| !field.rare) {
        Depth::Whole
    } else {
        Depth::Missing
    };
    let answers = input(name.map(|name| ("name", name))).into_iter().chain(given).collect();
    let sending = Sending { scene: &scene, me: None, form: &form, is_event: false, version: None, how };
    let Some(sent) = sending.send(sitting, answers, depth)? else { return Ok(()) };
    sent.print(how.json())?;
    if let Some(me) = sent.entry.character.filter(|_| how.may_ask()) {
        sheet::draw(Page::new().line(""), sitting, &sitting.scene()?, me)?.print()?;
    }
    Ok(())
}

fn list(sitting: &Sitting<'_>, scene: &Scene, me: Option<Id>, typed: &[&str], json: bool) -> Result<()> {
    let forms = scene.forms(me)?;
    if json {
        return Ok(print_json(&forms)?);
    }
    let (offered, others): (Vec<&Form>, Vec<&Form>) = forms.iter().partition(|form| form.offered);
    let mut page = Page::new();
    page.heading(&format!("What {} can do", me.map_or("the table".into(), |me| scene.name(me))));
    page.rows("  ", offered.into_iter().map(form_row));
    if !others.is_empty() {
        let ids: Vec<&str> = others.iter().map(|form| form.id.as_str()).collect();
        page.gap().after(&paint(DIM, "Not just now: "), &ids.join(", "));
    }
    let help = sitting.context.command_line(&[typed, &["ACTION", "--help"]].concat());
    Ok(page.gap().hint("An action's flags", &help).print()?)
}

pub(super) fn form_row(form: &Form) -> (String, String) {
    let whose = if form.who == Who::Gm { " (GM)" } else { "" };
    (form.id.clone(), format!("{}{whose}", form.title))
}

/// Lists what an action's first field may be.
pub(super) fn options(sitting: &Sitting<'_>, name: Option<&str>, action: &str, json: bool) -> Result<()> {
    let (scene, me) = sitting.scene_with(name)?;
    let picks = match scene.form(me, action)?.fields.swap_remove(0).kind {
        Kind::Choice { options } if !options.is_empty() => options,
        _ => refuse!("there is nothing to {action} here"),
    };
    if json {
        return Ok(print_json(&picks)?);
    }
    Ok(Page::new().rows("", picks.into_iter().map(|pick| (pick.value, pick.help))).print()?)
}
