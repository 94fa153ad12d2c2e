//! Reading the log, and undo.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::Args;
use jiff::{civil::Date, tz::TimeZone};
use spellwright_campaign::{Entry, Fault, Page as Which, Undo};
use spellwright_engine::Who;
use spellwright_kit::{Id, Line};

use super::{Sitting, send::Sent};
use crate::terminal::{DIM, Page, paint};

const SCREENFUL: u32 = 20;

#[derive(Args)]
pub(crate) struct Options {
    /// Show only this character's entries
    name: Option<String>,
    /// How many of the latest entries [default: 20, or all with --json]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<u32>,
    /// Show only entries earlier than this one
    #[arg(long, value_name = "ENTRY")]
    before: Option<i64>,
    /// Show the whole log
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Show only what the players may see
    #[arg(long)]
    players: bool,
    /// Print JSON: an array of entries, oldest first
    #[arg(long)]
    json: bool,
}

pub(super) fn show(sitting: &Sitting<'_>, options: &Options) -> Result<()> {
    if options.json {
        let (mut out, mut comma) = (BufWriter::with_capacity(1 << 16, io::stdout().lock()), "");
        each(sitting, options, options.limit, |entry| {
            writeln!(out, "{}", if comma.is_empty() { "[" } else { comma })?;
            comma = ",";
            Ok(serde_json::to_writer(&mut out, &entry)?)
        })?;
        writeln!(out, "{}", if comma.is_empty() { "[]" } else { "\n]" })?;
        return Ok(out.flush()?);
    }
    let limit = (!options.all).then(|| options.limit.unwrap_or(SCREENFUL));
    let (mut page, zone, mut day, mut first, mut count) = (Page::new(), TimeZone::system(), None, None, 0);
    each(sitting, options, limit, |entry| {
        first.get_or_insert(entry.id);
        count += 1;
        draw(&mut page, &entry, &zone, &mut day);
        if count % 256 == 0 { page.print() } else { Ok(()) }
    })?;
    match first {
        None => _ = page.line("Nothing is in the log here."),
        Some(first) if first > 1 && Some(count) == limit => {
            let (first, name) = (first.to_string(), options.name.as_deref());
            let words = ["log"].into_iter().chain(name).chain(options.players.then_some("--players"));
            page.hint("Earlier", &sitting.context.command_line(&words.chain(["--before", &first]).collect::<Vec<_>>()));
        }
        Some(_) => {}
    }
    Ok(page.print()?)
}

/// Gives the entries that were asked for, oldest first. The whole log is never held in memory.
fn each(
    sitting: &Sitting<'_>,
    options: &Options,
    limit: Option<u32>,
    mut take: impl FnMut(Entry) -> io::Result<()>,
) -> Result<()> {
    let (campaign, viewer) = (sitting.existing(), if options.players { Who::Player } else { Who::Gm });
    let character = options.name.as_deref().map(|name| anyhow::Ok(sitting.scene()?.table.find(name)?)).transpose()?;
    if let Some(limit) = limit {
        let which = Which { before: options.before, after: None, character, limit };
        return Ok(campaign.log(viewer, which)?.into_iter().try_for_each(take)?);
    }
    let mut written = Ok(());
    let read = campaign.each_entry(viewer, |entry| {
        if options.before.is_none_or(|before| entry.id < before)
            && character.is_none_or(|id| entry.character == Some(id))
        {
            written = take(entry);
        }
        // Any fault stops the reading; the one to report is in `written`.
        if written.is_ok() { Ok(()) } else { Err(Fault::Storage(String::new())) }
    });
    written?;
    Ok(read?)
}

fn draw(page: &mut Page, entry: &Entry, zone: &TimeZone, day: &mut Option<Date>) {
    let time = zone.to_datetime(entry.time);
    if day.replace(time.date()) != Some(time.date()) {
        page.heading(&time.strftime("%A %-d %B %Y").to_string());
    }
    let mut start = paint(DIM, format!("{:>4}  {}  ", entry.id, time.strftime("%H:%M")));
    let indent = " ".repeat(textwrap::core::display_width(&start));
    let marks = [(entry.undone, "undone"), (entry.secret, "secret")].into_iter().filter(|(holds, _)| *holds);
    let marks: String = marks.map(|(_, mark)| format!("[{mark}] ")).collect();
    for line in &entry.lines {
        let line = Line { text: format!("{marks}{}", line.text), ..line.clone() };
        page.said(&std::mem::replace(&mut start, indent.clone()), &line);
    }
}

pub(super) fn undo(sitting: &mut Sitting<'_>, name: Option<&str>, json: bool) -> Result<()> {
    let character = if name.is_some() { sitting.scene_with(name)?.1 } else { None };
    Sent::from(take_back(sitting, character)?).print(json)
}

pub(super) fn take_back(sitting: &mut Sitting<'_>, character: Option<Id>) -> Result<Entry> {
    sitting.write(|campaign, gm| campaign.undo(gm, &Undo { character, ..Undo::default() }))
}
