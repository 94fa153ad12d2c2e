//! `backups` and `restore`, and the backups that other commands keep.

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::Subcommand;
use spellwright_campaign::{Actor, Backups, Occasion, Restoration, has_saved};
use spellwright_kit::{refuse, words};

use crate::{
    context::Context,
    terminal::{Page, ask, print_json},
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the campaign's dated backups
    Backups {
        /// Make one first
        #[arg(long)]
        now: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Go back to a backup, keeping one of the campaign as it is
    Restore {
        /// A backup's name or the start of it, `latest`, or the path of any copy of a campaign file
        backup: PathBuf,
        /// Do not ask before replacing the campaign
        #[arg(long, alias = "yes")]
        replace: bool,
    },
}

pub(crate) fn run(command: Command, context: &Context) -> Result<()> {
    match command {
        Command::Backups { now, json } => list(now, json, context),
        Command::Restore { backup, replace } => restore(backup, replace, context),
    }
}

/// Makes a backup if this command has changed the campaign and one is due. The command has succeeded either way.
pub(crate) fn keep(context: &Context) {
    let back_up = || -> Result<()> {
        if has_saved() && Backups::of(&context.path()?).are_due() {
            context.open()?.back_up(Occasion::Routine)?;
        }
        Ok(())
    };
    if let Err(error) = back_up() {
        writeln!(anstream::stderr(), "warning: that is saved, but no backup was made: {error:#}").ok();
    }
}

fn list(now: bool, json: bool, context: &Context) -> Result<()> {
    if now && context.open()?.back_up(Occasion::Asked)?.is_none() {
        refuse!("the campaign is empty, so there is nothing to back up");
    }
    let backups = Backups::of(&context.path()?);
    let kept = backups.list();
    if json {
        return Ok(print_json(&kept)?);
    }
    let mut page = Page::new();
    let Some(newest) = kept.first() else {
        return Ok(page.line(format!("There are no backups in {} yet.", backups.folder.display())).print()?);
    };
    page.heading(&format!("Backups in {}", backups.folder.display()));
    for backup in &kept {
        page.after(&format!("  {}  ", backup.stamp()), &backup.summary());
    }
    Ok(page.gap().hint("To go back to one", &context.command_line(&["restore", &newest.stamp()])).print()?)
}

/// The file that a name stands for.
fn find(name: PathBuf, backups: &Backups) -> Result<PathBuf> {
    if name.is_file() {
        return Ok(name);
    }
    let name = name.to_string_lossy();
    let mut fitting = backups.list();
    if name == "latest" {
        fitting.truncate(1);
    } else {
        fitting.retain(|backup| backup.name().starts_with(&*name));
    }
    match &fitting[..] {
        [backup] => Ok(backup.path.clone()),
        [] => refuse!("there is no backup or file called `{name}`; `spellwright backups` lists the backups"),
        several => {
            let stamps: Vec<String> = several.iter().map(|backup| backup.stamp()).collect();
            refuse!("`{name}` fits {}; name one of them", words::all(&stamps))
        }
    }
}

fn restore(name: PathBuf, replace: bool, context: &Context) -> Result<()> {
    let path = context.path()?;
    let copy = find(name, &Backups::of(&path))?;
    let restoration = Restoration::of(&copy)?;
    let mut page = Page::new();
    page.line(format!("{} has {}.", copy.file_name().unwrap_or_default().display(), restoration.contents)).print()?;
    let Some(mut campaign) = Restoration::target(&path, spellwright_systems::rules())? else {
        let damaged = restoration.as_new_file(&path)?;
        let kept = damaged.map(|damaged| format!(" The damaged file is kept as {}.", damaged.display()));
        page.line(format!("Restored.{}", kept.unwrap_or_default()));
        page.line("The seats are as they were last backed up. Invite again anyone who joined since, or everyone if the table's address has changed.");
        return Ok(page.print()?);
    };
    let Some(gap) = campaign.gap_to(&restoration)? else {
        return Ok(page.line("The campaign is just like it already.").print()?);
    };
    if !(replace || gap.now.is_empty()) {
        if !ask::is_possible() {
            refuse!("this would replace the campaign's {}, so nothing was changed; add --replace to go ahead", gap.now);
        }
        if !ask::confirm(&format!("Replace this campaign, with its {}?", gap.now), false)? {
            return Ok(page.line("Nothing was changed.").print()?);
        }
    }
    let kept = campaign.restore_backup(&Actor::gm(), &restoration, gap.latest)?;
    page.line("Restored.");
    if let Some(advice) = campaign.seats_after_restoring()?.filter(|_| gap.now.is_empty()) {
        page.line(advice);
    }
    if let Some(kept) = kept {
        page.hint("To take that back", &context.command_line(&["restore", &kept.stamp()]));
    }
    Ok(page.print()?)
}
