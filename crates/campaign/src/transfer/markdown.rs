//! The log as Markdown, for a game's write-up.

use std::{fmt::Write as _, io::Write};

use jiff::tz::TimeZone;
use spellwright_engine::Who;

use super::unwritten;
use crate::{Campaign, Result};

impl Campaign {
    /// A heading for each day in `zone`, and the steps of a cast under one title. What was undone is left out.
    pub fn export_log(&self, viewer: Who, zone: &TimeZone, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "# Campaign log").map_err(unwritten)?;
        let (mut day, mut cast) = (None, None);
        self.each_entry(viewer, |entry| {
            if entry.undone || entry.is_undo || entry.lines.is_empty() {
                return Ok(());
            }
            let (today, mut text) = (zone.to_datetime(entry.time).date(), String::new());
            if day.replace(today) != Some(today) {
                text += &format!("\n## {}\n", today.strftime("%A %-d %B %Y"));
                cast = None;
            }
            if entry.cast.is_none() || entry.cast != cast {
                text += &format!("\n### {}\n\n", literal(&entry.title));
            }
            cast = entry.cast;
            for line in &entry.lines {
                let secret = if !line.reaches_players(entry.secret) { " *(secret)*" } else { "" };
                writeln!(text, "- {}{secret}", literal(&line.text)).map_err(unwritten)?;
            }
            out.write_all(text.as_bytes()).map_err(unwritten)
        })
    }
}

/// Text on one line that no Markdown reader takes for markup.
fn literal(text: &str) -> String {
    let (mut safe, mut at_start) = (String::new(), true);
    for letter in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        // A list or a rule can only begin a line, or follow the digits that do.
        if r"\`*_[]<>#|~&${".contains(letter) || (at_start && "-+=.)".contains(letter)) {
            safe.push('\\');
        }
        at_start &= letter.is_ascii_digit();
        safe.push(letter);
    }
    safe
}
