//! Import, export and printing.

mod export;
mod import;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Subcommand;
use spellwright_campaign::{Campaign, Fault, write_output};
use spellwright_engine::{Budget, Who};
use spellwright_lab::{blank_book, spell_book};

use crate::{
    context::Context,
    terminal::{FormFlags, Page},
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Save the campaign, a character, the log, a spell list or a roll table to a file
    Export(export::Options),
    /// Bring in an export, a spell or ritual list, or roll tables
    Import(import::Options),
    /// Add a spell or a ritual to the house rules, and see its odds
    Add(import::Entry),
    /// Make a spell book to print, filled in or blank
    Print {
        /// Whose book
        #[arg(required_unless_present = "blank")]
        name: Option<String>,
        /// An empty book for this system
        #[arg(long, value_name = "SYSTEM", conflicts_with = "name")]
        blank: Option<String>,
        /// The page to write [default: standard output]
        #[arg(long, short, value_name = "FILE.html", default_value = "-", hide_default_value = true)]
        output: PathBuf,
        /// Make it for the GM: with secret tables, and with odds even if the table has them off
        #[arg(long)]
        secrets: bool,
    },
}

pub(crate) fn run(command: Command, flags: &FormFlags, context: &Context) -> Result<()> {
    match command {
        Command::Export(options) => export::run(&options, context),
        Command::Import(options) => import::file(options, context),
        Command::Add(entry) => import::entry(&entry, flags, context),
        Command::Print { name, blank, output, secrets } => {
            let reader = if secrets { Who::Gm } else { Who::Player };
            let page = match name {
                Some(name) => {
                    let scene = context.open()?.view(Who::Gm)?.scene;
                    spell_book(&scene, scene.table.find(&name)?, reader, &Budget::default())?
                }
                None => blank_book(&campaign_or_none(context)?.view(reader)?.scene.rules, &blank.unwrap_or_default())?,
            };
            save(&output, "Open it in a browser, and print it from there.", |out| {
                out.write_all(page.as_bytes())
                    .map_err(|error| Fault::Storage(format!("cannot write the book: {error}")))
            })
        }
    }
}

/// The campaign, or an empty one that leaves no file behind.
fn campaign_or_none(context: &Context) -> Result<Campaign> {
    if context.path()?.exists() {
        return context.open();
    }
    let mut campaign = Campaign::unsaved(spellwright_systems::rules())?;
    campaign.play_under(context.layers()?);
    Ok(campaign)
}

/// `-` is standard output.
fn save(path: &Path, remark: &str, write: impl FnOnce(&mut dyn Write) -> Result<(), Fault>) -> Result<()> {
    if path == "-" {
        // By way of memory, so that a reader who stops early is not taken for a failed export.
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        return Ok(std::io::stdout().write_all(&bytes)?);
    }
    write_output(path, write)?;
    // A device such as /dev/stdout must get the file and nothing more.
    if path.is_file() && !path.starts_with("/dev") {
        Page::new().line(format!("Wrote {}. {remark}", path.display()).trim_end()).print()?;
    }
    Ok(())
}
