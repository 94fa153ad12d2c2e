//! A cast played at the prompt. Each step is saved as it is made, so leaving loses nothing.

use anyhow::Result;
use spellwright_campaign::{Entry, Fault, Request};
use spellwright_engine::Who;
use spellwright_kit::{Advice, CastView, Deed, Form, Id, Input, Move, Pace, Pick};

use super::{
    How, Sitting, actions, cast, log,
    send::{self, Sending, Sent},
    sheet,
};
use crate::terminal::{
    Page,
    ask::{self, Depth, Reply},
};

enum Step {
    Make(Move, Pace),
    /// With real dice, if there are any.
    Roll(Option<String>),
    Event(Form),
    ChangeGoal,
    Undo,
    Leave,
}

/// `resumed` is true when the odds have not just been shown.
pub(super) fn play(sitting: &mut Sitting<'_>, me: Id, how: &How, resumed: bool) -> Result<()> {
    let (mut goal, how) = (how.goal.clone(), how.later());
    let (mut drawn, mut show_odds) = (None, resumed);
    loop {
        let table = sitting.existing().view(Who::Gm)?;
        let (scene, mut page) = (&table.scene, Page::new());
        if !scene.table.casts.contains_key(&me) {
            return Ok(sheet::afterwards(&mut page, sitting, scene, me)?.print()?);
        }
        let (view, advice) = (scene.cast_view(me)?, scene.advice(me, goal.as_deref(), &send::table_budget())?);
        if drawn.replace(view.progress.clone()).as_ref() != Some(&view.progress) {
            cast::progress(page.line(""), &scene.name(me), &view);
        }
        if advice.is_none() && std::mem::replace(&mut show_odds, false) {
            scene.forecast(me, &send::table_budget())?.iter().for_each(|odds| send::tell_odds(&mut page, odds));
        }
        page.print()?;
        let step = match next_step(&view, advice.as_ref()) {
            Err(error) if ask::is_cancel(&error) => Step::Leave,
            step => step?,
        };
        show_odds = matches!(step, Step::Event(_));
        // The version on show goes with each step, so an answer never lands on a question that has moved on.
        let version = Some(table.version(Some(me)));
        let mut make = |deed: Deed| send::act_or_waive(sitting, Request { version, ..deed.into() });
        let told = |entry: Entry| Some(Sent::from(entry));
        let outcome = match step {
            Step::Make(what, pace) => make(Deed { pace, ..how.deed(Some(me), what) }).map(told),
            Step::Roll(dice) => make(Deed { rolled: Vec::from_iter(dice), ..how.deed(Some(me), Move::Roll) }).map(told),
            Step::Event(form) => {
                let sending = Sending { scene, me: Some(me), form: &form, is_event: true, version, how: &how };
                sending.send(sitting, Input::new(), Depth::Whole)
            }
            Step::Undo => log::take_back(sitting, Some(me)).map(told),
            Step::ChangeGoal => {
                let goals: Vec<Pick> = view.goals.iter().map(Pick::from).collect();
                ask::one("Aim to:", "", &goals, 0).inspect(|at| goal = Some(view.goals[*at].clone())).map(|_| None)
            }
            Step::Leave => {
                let resume = sitting.context.command_line(&["resume", &scene.name(me)]);
                return Ok(page.line("").hint("The cast is saved. To go on", &resume).print()?);
            }
        };
        match outcome {
            Err(error) if ask::is_cancel(&error) => {}
            Err(error) if send::refusal(&error).is_some() || matches!(error.downcast_ref(), Some(Fault::Stale(_))) => {
                ask::complain(&error.to_string())?;
            }
            outcome => outcome?.iter().try_for_each(|sent| sent.print(false))?,
        }
    }
}

fn menu(view: &CastView, advice: Option<&Advice>) -> Vec<(Pick, Step)> {
    let mut menu = Vec::new();
    for option in &view.options {
        let (best, outlook) = cast::outlook(option, advice);
        let pick = Pick::new(format!("{}{}", option.label, if best { " ★" } else { "" }), outlook);
        let rolls = option.plain && view.roll.is_some();
        menu.push((
            pick,
            Step::Make(if rolls { Move::Roll } else { Move::Choose { option: option.id.clone() } }, Pace::Step),
        ));
    }
    let mut offer = |wanted: bool, label: &str, step| menu.extend(wanted.then(|| (Pick::from(label), step)));
    offer(view.roll.is_none() && view.options.is_empty(), "Close the cast", Step::Make(Move::Continue, Pace::Step));
    let (primary, others): (Vec<&Form>, Vec<&Form>) = view.events.iter().partition(|form| form.primary);
    let event = |form: &Form| (actions::form_row(form).1, Step::Event(form.clone()));
    primary.into_iter().map(event).for_each(|(label, step)| offer(true, &label, step));
    offer(view.can_roll_on, "Roll on until something matters", Step::Make(Move::Continue, Pace::RollOn));
    offer(true, "Finish by plain play", Step::Make(Move::Continue, Pace::Auto));
    offer(advice.is_some_and(|advice| advice.goals.len() > 1), "Change the goal", Step::ChangeGoal);
    offer(true, "Undo the last step", Step::Undo);
    offer(true, "Leave it open", Step::Leave);
    others.into_iter().map(event).for_each(|(label, step)| offer(true, &label, step));
    menu
}

fn next_step(view: &CastView, advice: Option<&Advice>) -> Result<Step> {
    let (picks, mut steps): (Vec<Pick>, Vec<Step>) = menu(view, advice).into_iter().unzip();
    let legend = advice.map(cast::legend);
    let question = if view.waiting_for == Who::Gm { format!("GM: {}", view.question) } else { view.question.clone() };
    let Some(roll) = &view.roll else {
        // Advice never acts by itself, so the cursor begins on plain play.
        let plain = view.options.iter().position(|option| option.plain).unwrap_or(0);
        return Ok(steps.swap_remove(ask::one(&question, &legend.unwrap_or_default(), &picks, plain)?));
    };
    let help = [send::dice_help(roll), "↑↓ picks".into()].into_iter().chain(legend).collect::<Vec<_>>().join(". ");
    Ok(match ask::dice_or_one(&question, &help, &picks)? {
        Reply::Picked(at) => steps.swap_remove(at),
        Reply::Dice(dice) => Step::Roll(dice),
    })
}
