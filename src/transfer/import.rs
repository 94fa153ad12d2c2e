//! `import` and `add`: show what would change, and then change it.

use std::{fs::File, io, path::PathBuf};

use anyhow::Result;
use clap::Args;
use spellwright_campaign::{
    Actor, Fault,
    transfer::{Choices, Import, Plan, find_list},
};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Input, Refusal, refuse, words};

use super::campaign_or_none;
use crate::{
    context::Context,
    terminal::{
        FormFlags, Page,
        ask::{self, Depth},
        naming_flags,
    },
};

/// So that the question stays on screen with the summary. `--dry-run` lists them all.
const SCREENFUL: usize = 40;

#[derive(Args)]
pub(crate) struct Options {
    /// The file to read, or - for standard input
    file: PathBuf,
    /// The list that a spreadsheet is (spells, rituals), or the table to replace (consequences, disasters)
    #[arg(long, value_name = "WHAT")]
    into: Option<String>,
    /// Take just this roll table or worksheet
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Bring a character or a roll table in under this name
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// What a CSV file that is not Unicode is in, such as windows-1250 or macintosh [default: a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Args)]
pub(crate) struct Entry {
    /// spell or ritual; add --help for its flags
    list: String,
    /// What it is called
    name: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Args)]
struct Consent {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask, unless something would be overwritten
    #[arg(long)]
    yes: bool,
    /// Do not ask, even then
    #[arg(long)]
    replace: bool,
}

pub(super) fn file(Options { file, into, only, name, encoding, consent }: Options, context: &Context) -> Result<()> {
    // Read and closed first: closing a plain handle on the campaign's file would drop SQLite's locks.
    let import = if file.as_os_str() == "-" {
        Import::read_in("standard input", io::stdin(), encoding.as_deref())?
    } else {
        let opened =
            File::open(&file).map_err(|error| Refusal::new(format!("cannot read {}: {error}", file.display())))?;
        Import::read_in(&file.file_name().unwrap_or(file.as_os_str()).to_string_lossy(), opened, encoding.as_deref())?
    };
    let campaign = campaign_or_none(context)?;
    let plan = campaign.plan(&Actor::gm(), &import, &Choices { into, only, name }).map_err(|fault| match fault {
        Fault::Refused(why) => Refusal::new(why.message.replace("`into`", "--into").replace("`only`", "--only")).into(),
        other => other,
    })?;
    let rename = if import.can_be_renamed() { ", or --as NAME to keep both" } else { "" };
    carry_out(&plan, &consent, rename, context)
}

pub(super) fn entry(Entry { list, name, consent }: &Entry, flags: &FormFlags, context: &Context) -> Result<()> {
    let campaign = campaign_or_none(context)?;
    let list = find_list(&campaign.view(Who::Gm)?.scene.rules, list)?;
    let (form, budget) = (list.form(), Budget::default());
    let plan = |input: &Input| campaign.plan_entry(&Actor::gm(), &list, input, &budget);
    let mut input = flags.read(&form, &["add", list.one])?;
    input.extend(name.iter().map(|name| ("name".to_owned(), name.clone())));
    if ask::is_possible() {
        let outlook = |input: &Input| plan(input).map_or_else(|why| why.to_string(), |plan| plan.notes.join(" "));
        ask::form(&form, &mut input, if flags.is_empty() { Depth::Whole } else { Depth::Missing }, outlook)?;
    }
    match plan(&input) {
        Err(Fault::Refused(why)) => Err(naming_flags(why, &form.fields).into()),
        plan => carry_out(&plan?, consent, "", context),
    }
}

fn carry_out(plan: &Plan, consent: &Consent, other_way: &str, context: &Context) -> Result<()> {
    let (mut page, most) = (Page::new(), if consent.dry_run { usize::MAX } else { SCREENFUL });
    page.heading(&plan.summary);
    for change in plan.changes.iter().take(most) {
        page.after("  ", change);
    }
    if plan.changes.len() > most {
        page.after("  ", &format!("and {} more", words::thousands((plan.changes.len() - most) as u64)));
    }
    for note in &plan.notes {
        page.line(note);
    }
    if consent.dry_run || plan.is_idle() {
        let lost = plan.overwrites.as_ref().map(|lost| format!("It would overwrite {lost}. ")).unwrap_or_default();
        return Ok(page.line(format!("{lost}Nothing was changed.")).print()?);
    }
    // A reader who has seen enough has not called the change off.
    page.print().or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
    let agreed = match &plan.overwrites {
        _ if consent.replace => true,
        Some(lost) if ask::is_possible() => ask::confirm(&format!("Overwrite {lost}?"), false)?,
        Some(lost) => {
            refuse!("this would overwrite {lost}, so nothing was changed; add --replace to go ahead{other_way}")
        }
        None => consent.yes || !ask::is_possible() || is_empty(context)? || ask::confirm("Go ahead?", true)?,
    };
    let outcome = if agreed {
        context.open_or_create()?.import(&Actor::gm(), plan, true)?
    } else {
        "Nothing was changed.".into()
    };
    Ok(Page::new().line(outcome).print()?)
}

fn is_empty(context: &Context) -> Result<bool> {
    Ok(campaign_or_none(context)?.log(Who::Gm, Default::default())?.is_empty())
}
