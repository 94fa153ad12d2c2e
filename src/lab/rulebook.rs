//! Rulebooks on the command line, where a path stands for a SYSTEM.

use std::{ffi::OsString, path::Path};

use anyhow::Result;
use spellwright_kit::{Design, names, words};
use spellwright_rulebook::{LARGEST_FILE, Rulebook};

use super::progress::with_progress;
use crate::{context::text_file, terminal::Page};

/// The commands that take a question after their SYSTEM.
const ASKING: [&str; 3] = ["odds", "compare", "find"];

/// No system's key has a dot or a slash.
pub(super) fn is_path(system: &str) -> bool {
    system.contains('.') || system.contains(std::path::is_separator)
}

pub(super) fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md") || ending.eq_ignore_ascii_case("markdown"))
}

pub(super) fn read(path: &Path) -> Result<Rulebook> {
    Ok(Rulebook::read(&path.to_string_lossy(), &text_file(path, LARGEST_FILE)?)?)
}

/// Another version of a system, which takes over its key.
pub(super) fn read_as(key: &str, path: &Path) -> Result<Rulebook> {
    Ok(Rulebook::read_as(key, &path.to_string_lossy(), &text_file(path, LARGEST_FILE)?)?)
}

/// The rulebook that a question on the command line is about.
pub(crate) struct Named {
    pub(super) command: &'static str,
    pub(super) path: String,
    pub(crate) rulebook: Rulebook,
}

impl Named {
    /// Its flags are not known until it is read, so it is looked for before the line is parsed.
    /// A rulebook's only cast need not be named, and is put into the line.
    pub(crate) fn among(line: &mut Vec<OsString>) -> Result<Option<Named>> {
        let Some((command, at)) = place(line) else { return Ok(None) };
        let path = line[at].to_string_lossy().into_owned();
        let rulebook = read(path.as_ref())?;
        let next =
            line.get(at + 1).map(|word| word.to_string_lossy().into_owned()).filter(|word| !word.starts_with('-'));
        match (next, &rulebook.questions()[..]) {
            (None, [only]) => line.insert(at + 1, only.name().into()),
            (Some(name), casts) if name != "help" => {
                line[at + 1] = names::find("cast", &name, casts.iter().map(|cast| (cast.name(), cast.name())))?.into();
            }
            _ => {}
        }
        Ok(Some(Named { command, path, rulebook }))
    }
}

/// The command, and where its SYSTEM stands if that is a path.
fn place(line: &[OsString]) -> Option<(&'static str, usize)> {
    let mut is_a_value = false;
    let mut plain = line.iter().map(|word| word.to_string_lossy()).enumerate().skip(1).filter(|(_, word)| {
        let is_flag = word.starts_with("--");
        !std::mem::replace(&mut is_a_value, is_flag && !word.contains('=') && word != "--watch") && !is_flag
    });
    let (_, command) = plain.next()?;
    let (at, system) = plain.next()?;
    Some((ASKING.into_iter().find(|asking| *asking == command)?, at)).filter(|_| is_path(&system))
}

/// The `check` command.
pub(super) fn check(path: &Path) -> Result<()> {
    let rulebook = read(path)?;
    let tried = with_progress(|budget| rulebook.try_out(budget))?;
    let casts = words::count(tried.casts as i64, "cast", "casts");
    let examples = match tried.examples {
        0 => "no examples".into(),
        count => words::count(count as i64, "example that holds", "examples that hold"),
    };
    Ok(Page::new().line(format!("{} is sound: {casts}, and {examples}.", path.display())).print()?)
}
