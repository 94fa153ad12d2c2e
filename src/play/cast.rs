//! Beginning and resuming a cast, and saying where it stands.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use spellwright_kit::{Advice, CastView, Deed, Form, Id, Kind, Move, OptionView, Pick, Scene, names, refuse};

use super::{
    How, Sitting, actions, prompt,
    send::{self, Sending, Sent},
};
use crate::terminal::{
    BOLD, DIM, FormFlags, Page,
    ask::{self, Depth},
    paint, print_json,
};

#[derive(Args)]
pub(crate) struct Resume {
    name: String,
    /// Answer the decision, by an option's name or number
    #[arg(long, value_name = "OPTION", group = "move", conflicts_with = "odds", allow_negative_numbers = true)]
    choose: Option<String>,
    /// Make the roll that is due
    #[arg(long, group = "move", conflicts_with = "odds")]
    roll: bool,
    /// Send one of the cast's events, such as an interruption or a ruling
    #[arg(long, value_name = "ID", group = "move")]
    pub(super) event: Option<String>,
    #[command(flatten)]
    how: How,
}

pub(super) fn begin(
    sitting: &mut Sitting<'_>,
    name: &str,
    spell: Option<&str>,
    flags: &FormFlags,
    how: &How,
) -> Result<()> {
    let scene = sitting.scene()?;
    let me = scene.table.find(name)?;
    let (name, line) = (scene.name(me), |verb| sitting.context.command_line(&[verb, &scene.name(me)]));
    let casting = |spell: Option<&str>| -> Result<_> {
        let (action, mut answers) = scene.casting(me, spell)?;
        let Ok(form) = scene.form(Some(me), &action) else {
            refuse!("{name} casts no spells; `{}` lists what they can do", line("do"))
        };
        answers.extend(flags.read(&form, &["cast", &name, "[SPELL]"])?);
        Ok((form, answers))
    };
    let (mut form, mut answers) = casting(spell)?;
    if let Some(open) = scene.table.casts.get(&me).filter(|_| form.casts) {
        let (resume, undo) = (line("resume"), line("undo"));
        refuse!("{name} is in the middle of {}; go on with `{resume}`, or step back with `{undo}`", open.title);
    }
    let mut was_asked = false;
    if spell.is_none()
        && !answers.contains_key("spell")
        && how.may_ask()
        && let Some(picked) = pick_among_kinds(&scene, me)?
    {
        ((form, answers), was_asked) = (casting(Some(&picked))?, true);
    }
    // Someone who names nothing is shown what there is to choose.
    let is_bare = spell.is_none() && flags.is_empty() && !how.moves_on() && !how.rolling.odds;
    actions::perform(
        sitting,
        &scene,
        Some(me),
        &form,
        answers,
        if is_bare || was_asked { Depth::Review } else { Depth::Missing },
        how,
    )
}

/// Asks for the spell first if the caster has several kinds, since its kind decides the form.
fn pick_among_kinds(scene: &Scene, me: Id) -> Result<Option<String>> {
    let spells = |form: Form| match &form.field("spell").ok()?.kind {
        Kind::Text { hints: picks } | Kind::Choice { options: picks } => Some(picks.clone()),
        _ => None,
    };
    let offered = scene.forms(Some(me))?.into_iter().filter(|form| form.casts && form.offered);
    let kinds: Vec<Vec<Pick>> = offered.filter_map(spells).filter(|picks| !picks.is_empty()).collect();
    if kinds.len() < 2 {
        return Ok(None);
    }
    let mut picks = kinds.concat();
    Ok(Some(picks.swap_remove(ask::one("Spell:", "", &picks, 0)?).value))
}

pub(super) fn resume(sitting: &mut Sitting<'_>, resume: &Resume, flags: &FormFlags) -> Result<()> {
    let (scene, how) = (sitting.scene()?, &resume.how);
    let me = scene.table.find(&resume.name)?;
    let view = scene.cast_view(me)?;
    send::check_goal(how, &view.goals)?;
    if let Some(event) = &resume.event {
        let form = names::find("event just now called", event, view.events.iter().map(|form| (&*form.id, form)))?;
        let answers = flags.read(form, &["resume", &resume.name, "--event", &form.id])?;
        let sending = Sending { scene: &scene, me: Some(me), form, is_event: true, version: None, how };
        let sent = sending.send(sitting, answers, Depth::Missing)?;
        return sent.map_or(Ok(()), |sent| follow(sitting, me, Some(&sent), how));
    }
    flags.read(&Form::new("", []), &["resume", &resume.name])?;
    let is_over = view.roll.is_none() && view.options.is_empty();
    let what = match &resume.choose {
        Some(option) => Move::Choose { option: option.clone() },
        None if resume.roll => Move::Roll,
        None if how.moves_on() || how.rolling.odds || is_over => Move::Continue,
        None => return follow(sitting, me, None, how),
    };
    if how.rolling.odds {
        return send::show_odds(&scene, &Deed::new(Some(me), what), how.json());
    }
    let entry = sitting.act(&how.deed(Some(me), what).into()).map_err(|error| send::in_flags(error, &[]))?;
    follow(sitting, me, Some(&entry.into()), how)
}

/// Tells of a step, and then asks for the next one or says how to give it.
pub(super) fn follow(sitting: &mut Sitting<'_>, me: Id, sent: Option<&Sent>, how: &How) -> Result<()> {
    if how.json() {
        return as_json(sitting, me, sent, how);
    }
    let mut page = Page::new();
    sent.iter().for_each(|sent| sent.tell(&mut page));
    page.print()?;
    if how.may_ask() {
        return prompt::play(sitting, me, how, sent.is_none());
    }
    // Once this cast has ended, an open one is another process's.
    if sent.is_some_and(|sent| sent.entry.finished.iter().any(|cast| cast.character == me)) {
        return Ok(());
    }
    let scene = sitting.scene()?;
    if scene.table.casts.contains_key(&me) {
        if sent.is_some() {
            page.line("");
        }
        standing(&mut page, sitting, &scene, me, how.goal.as_deref())?;
    }
    Ok(page.print()?)
}

fn as_json(sitting: &Sitting<'_>, me: Id, sent: Option<&Sent>, how: &How) -> Result<()> {
    let entry = sent.map(|sent| &sent.entry);
    let mut object = json!({ "measures": {}, "open": false, "entry": entry });
    if let Some(ended) = entry.and_then(|entry| entry.finished.iter().find(|cast| cast.character == me)) {
        object["measures"] = json!(ended.measures);
        return Ok(print_json(&object)?);
    }
    let scene = sitting.scene()?;
    if let Some(open) = scene.table.casts.get(&me) {
        object["measures"] = json!(open.measures);
        object["open"] = true.into();
        object["cast"] = json!(scene.cast_view(me)?);
        object["forecast"] = json!(scene.forecast(me, &send::table_budget())?);
        object["advice"] = json!(scene.advice(me, how.goal.as_deref(), &send::table_budget())?);
    }
    Ok(print_json(&object)?)
}

/// What an option leads to, and whether it is the best.
pub(super) fn outlook(option: &OptionView, advice: Option<&Advice>) -> (bool, String) {
    let advised = advice.and_then(|advice| advice.options.iter().find(|advised| advised.id == option.id));
    advised.map(|advised| (advised.best, advised.outlook.clone())).unwrap_or_default()
}

pub(super) fn legend(advice: &Advice) -> String {
    format!("★ is best for the goal \"{}\"", advice.goal)
}

pub(super) fn progress(page: &mut Page, name: &str, view: &CastView) {
    page.heading(&format!("{name}: {}", view.title)).widgets("  ", &view.progress);
}

/// An open cast, with the commands that go on with it.
fn standing(page: &mut Page, sitting: &Sitting<'_>, scene: &Scene, me: Id, goal: Option<&str>) -> Result<()> {
    let (view, name) = (scene.cast_view(me)?, scene.name(me));
    let advice = scene.advice(me, goal, &send::table_budget())?;
    progress(page, &name, &view);
    page.line(paint(BOLD, &view.question));
    let row = |option: &OptionView| {
        let (best, outlook) = outlook(option, advice.as_ref());
        let text = if outlook.is_empty() { option.label.clone() } else { format!("{} — {outlook}", option.label) };
        (format!("{} {}", if best { "★" } else { " " }, option.id), text)
    };
    page.rows("", view.options.iter().map(row));
    match &advice {
        Some(advice) => _ = page.line(paint(DIM, legend(advice) + ".")),
        None => scene.forecast(me, &send::table_budget())?.iter().for_each(|odds| send::tell_odds(page, odds)),
    }
    let mut hint = |purpose: &str, flags: &[&str]| {
        page.hint(purpose, &sitting.context.command_line(&[&["resume", &name], flags].concat()));
    };
    if !view.options.is_empty() {
        hint("Choose", &["--choose", "OPTION"]);
    }
    if view.roll.is_some() {
        hint("Roll, or give --rolled DICE", &["--roll"]);
    }
    hint("Finish by plain play", &["--auto"]);
    let events: Vec<&str> = view.events.iter().map(|form| form.id.as_str()).collect();
    hint(&format!("Events ({})", events.join(", ")), &["--event", "ID"]);
    Ok(())
}
