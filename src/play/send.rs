//! Sending a form: asking for what it lacks, showing its odds, doing it, and telling what happened.

use anyhow::Result;
use serde_json::json;
use spellwright_campaign::{Entry, Fault, Request};
use spellwright_engine::Budget;
use spellwright_kit::{Deed, Field, Forecast, Form, Id, Input, Move, Preview, Refusal, RollView, Scene, names, refuse};

use super::{How, Sitting};
use crate::terminal::{
    BOLD, DIM, Page,
    ask::{self, Depth, Reply},
    naming_flags, paint, print_json,
};

/// For odds and advice that nobody asked for: well under a second, and far above any usual cast.
pub(super) fn table_budget() -> Budget {
    Budget::new(60_000_000, 256 << 20)
}

/// For `--odds`: some tens of seconds.
fn patient_budget() -> Budget {
    Budget::new(4_000_000_000, 2 << 30)
}

/// A form on its way to the campaign.
pub(super) struct Sending<'a> {
    pub(super) scene: &'a Scene,
    pub(super) me: Option<Id>,
    pub(super) form: &'a Form,
    /// Whether it is an event of an open cast, and not an action.
    pub(super) is_event: bool,
    /// The version of the cast that was on show.
    pub(super) version: Option<i64>,
    pub(super) how: &'a How,
}

/// What was done, with the odds as they stood beforehand.
pub(super) struct Sent {
    pub(super) entry: Entry,
    pub(super) preview: Preview,
}

impl From<Entry> for Sent {
    fn from(entry: Entry) -> Sent {
        Sent { entry, preview: Preview::default() }
    }
}

impl Sent {
    /// The odds stand where they held: after the set-up, and before any dice.
    pub(super) fn tell(&self, page: &mut Page) {
        let lines = &self.entry.lines;
        let foretold = self.preview.lines.iter().filter(|line| Some(&line.text) != self.preview.warning.as_ref());
        let (set_up, rest) = lines.split_at(foretold.count().min(lines.len()));
        set_up.iter().for_each(|line| _ = page.said("", line));
        self.preview.forecast.iter().for_each(|forecast| tell_odds(page, forecast));
        rest.iter().for_each(|line| _ = page.said("", line));
        if self.entry.secret && !lines.is_empty() {
            page.line(paint(DIM, "(Kept from the players.)"));
        }
    }

    pub(super) fn print(&self, json: bool) -> Result<()> {
        if json {
            return Ok(print_json(&json!({ "entry": self.entry }))?);
        }
        let mut page = Page::new();
        self.tell(&mut page);
        Ok(page.print()?)
    }
}

pub(super) fn tell_odds(page: &mut Page, forecast: &Forecast) {
    page.after(&paint(BOLD, "Odds: "), &forecast.summary);
}

/// The refusal within an error, if the input was at fault.
pub(super) fn refusal(error: &anyhow::Error) -> Option<&Refusal> {
    match error.downcast_ref() {
        Some(Fault::Refused(refusal)) => Some(refusal),
        _ => error.downcast_ref(),
    }
}

pub(super) fn in_flags(error: anyhow::Error, fields: &[Field]) -> anyhow::Error {
    refusal(&error).cloned().map_or(error, |refusal| naming_flags(refusal, fields).into())
}

pub(super) fn check_goal(how: &How, goals: &[String]) -> Result<()> {
    let goals = || goals.iter().map(|goal| (goal.as_str(), ()));
    Ok(how.goal.iter().try_for_each(|wanted| names::find("goal", wanted, goals()))?)
}

/// Answers `--odds`.
pub(super) fn show_odds(scene: &Scene, deed: &Deed, json: bool) -> Result<()> {
    let mut preview = scene.preview(deed, &patient_budget())?;
    if let (Move::Continue, Some(me)) = (&deed.what, deed.character) {
        preview.forecast = scene.forecast(me, &patient_budget())?;
    }
    if json {
        return Ok(print_json(&preview)?);
    }
    let mut page = Page::new();
    preview.lines.iter().for_each(|line| _ = page.said("", line));
    match &preview.forecast {
        Some(forecast) => tell_odds(&mut page, forecast),
        None if !scene.table.settings.odds => {
            refuse!("odds are switched off at this table; `spellwright table settings --odds yes` brings them back")
        }
        None => _ = page.line("This has no odds, or they are past the limit of work."),
    }
    Ok(page.line(paint(DIM, "(Nothing was done.)")).print()?)
}

/// Does a deed for someone at a prompt, who is offered the waiver of a rule that forbids it.
pub(super) fn act_or_waive(sitting: &mut Sitting<'_>, mut request: Request) -> Result<Entry> {
    let error = match sitting.act(&request) {
        Err(error) if refusal(&error).is_some_and(|refusal| refusal.waivable) => error,
        outcome => return outcome,
    };
    ask::complain(&error.to_string())?;
    if !ask::confirm("Does the GM allow it anyway?", false)? {
        return Err(inquire::InquireError::OperationCanceled.into());
    }
    request.deed.waive = true;
    sitting.act(&request)
}

impl Sending<'_> {
    fn deed(&self, input: &Input) -> Deed {
        let (id, input) = (self.form.id.clone(), input.clone());
        let what = if self.is_event { Move::Event { event: id, input } } else { Move::Act { action: id, input } };
        self.how.deed(self.me, what)
    }

    /// A deed that cannot be previewed is refused when it is sent.
    fn preview(&self, input: &Input) -> Option<Preview> {
        let wanted = (self.form.casts || self.form.rolls) && (!self.how.json() || self.how.goal.is_some());
        wanted.then(|| self.scene.preview(&self.deed(input), &table_budget()).ok()).flatten()
    }

    /// Gives `None` if only the odds were wanted. On a terminal, a slip leads back to the form.
    pub(super) fn send(&self, sitting: &mut Sitting<'_>, mut input: Input, mut depth: Depth) -> Result<Option<Sent>> {
        let is_missing = |input: &Input| self.form.fields.iter().any(|field| ask::is_missing(field, input));
        let may_ask = self.how.may_ask() && (self.form.offered || self.how.rolling.manner.waive);
        if depth == Depth::Missing && is_missing(&input) && self.form.casts {
            depth = Depth::Review;
        }
        let mut is_first_try = true;
        loop {
            let guided = may_ask && (depth != Depth::Missing || is_missing(&input));
            if guided {
                let forecast = |input: &Input| self.preview(input)?.forecast;
                ask::form(self.form, &mut input, depth, |input| {
                    forecast(input).map(|forecast| forecast.summary).unwrap_or_default()
                })?;
            }
            if may_ask && std::mem::take(&mut is_first_try) {
                self.ask_what_is_wanted(&mut input)?;
            }
            let error = match self.attempt(sitting, &input, guided) {
                Ok(sent) => return Ok(sent),
                Err(error) => error,
            };
            let at_fault = refusal(&error).and_then(|refusal| self.form.field(refusal.field.as_deref()?).ok());
            depth = match at_fault {
                // Some forms need one of several optional fields.
                Some(field) if may_ask && !guided && !input.contains_key(&field.name) => Depth::Whole,
                _ if guided && refusal(&error).is_some() && !self.form.fields.is_empty() => {
                    ask::complain(&error.to_string())?;
                    Depth::Review
                }
                _ => return Err(in_flags(error, &self.form.fields)),
            };
        }
    }

    /// Asks for an answer that a script may leave out and a person seldom means to, such as a target.
    fn ask_what_is_wanted(&self, input: &mut Input) -> Result<()> {
        if !self.form.casts || self.how.moves_on() || self.how.rolling.odds {
            return Ok(());
        }
        let preview = self.scene.preview(&self.deed(input), &Budget::new(0, 0));
        let Some(wanted) = preview.ok().and_then(|preview| preview.wanted) else { return Ok(()) };
        let field = Field { required: true, ..self.form.field(wanted)?.clone() };
        ask::form(&Form::new("", [field]), input, Depth::Missing, |_| String::new())
    }

    fn attempt(&self, sitting: &mut Sitting<'_>, input: &Input, guided: bool) -> Result<Option<Sent>> {
        let mut request = Request { version: self.version, ..self.deed(input).into() };
        if self.how.rolling.odds {
            return show_odds(self.scene, &request.deed, self.how.json()).map(|()| None);
        }
        let mut preview = self.preview(input);
        if let Some(preview) = preview.as_mut() {
            if self.form.casts {
                check_goal(self.how, &preview.goals)?;
            } else if let Some(roll) = preview.roll.as_ref().filter(|_| self.how.may_ask() && !self.how.moves_on()) {
                request.deed.rolled.extend(real_dice(roll, preview.forecast.take())?);
            }
        }
        let entry = if guided { act_or_waive(sitting, request)? } else { sitting.act(&request)? };
        Ok(Some(Sent { entry, preview: preview.unwrap_or_default() }))
    }
}

pub(super) fn dice_help(roll: &RollView) -> String {
    format!("Enter rolls {}. For real dice, type {}", roll.pool, roll.hint)
}

/// For an action that rolls at once.
fn real_dice(roll: &RollView, forecast: Option<Forecast>) -> Result<Option<String>> {
    let mut page = Page::new();
    forecast.iter().for_each(|forecast| tell_odds(&mut page, forecast));
    page.print()?;
    Ok(match ask::dice_or_one("Roll:", &dice_help(roll), &[])? {
        Reply::Dice(dice) => dice,
        Reply::Picked(_) => None,
    })
}
