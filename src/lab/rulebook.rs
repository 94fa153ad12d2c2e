//! Rulebooks on the command line, where a path stands for a SYSTEM.

use std::{ffi::OsString, path::Path};

use anyhow::Result;
use spellwright_kit::{Design, names, refuse, words};
use spellwright_rulebook::{LARGEST_FILE, Rulebook};

use super::progress::with_progress;
use crate::{
    context::{Context, read_file, text_file},
    terminal::Page,
};

/// The commands that take a question after their SYSTEM.
const ASKING: [&str; 3] = ["odds", "compare", "find"];

/// No system's key has a dot or a slash.
pub(super) fn is_path(system: &str) -> Result<bool> {
    if system.contains('.') || system.contains(std::path::is_separator) {
        return Ok(true);
    }
    let is_built_in = spellwright_systems::SYSTEMS.iter().any(|game| names::same(game.info().key, system));
    if !is_built_in && Path::new(&format!("{system}.md")).is_file() {
        refuse!("there is no built-in system `{system}`; for the rulebook, write `{system}.md`");
    }
    Ok(false)
}

pub(super) fn is_at(path: &Path) -> bool {
    path.is_file()
        && read_file(path, LARGEST_FILE).is_ok_and(|bytes| Rulebook::is_in(&encoding_rs::UTF_8.decode(&bytes).0))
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
    /// A rulebook's only cast need not be named, and is put into the line. So is `--against`, for a second version.
    pub(crate) fn among(line: &mut Vec<OsString>) -> Result<Option<Named>> {
        let Some((command, at)) = place(line) else { return Ok(None) };
        let path = line[at].to_string_lossy().into_owned();
        if !is_path(&path)? {
            return Ok(None);
        }
        let rulebook = read(path.as_ref())?;
        if command == "compare" && line.get(at + 1).is_some_and(|word| is_markdown(word.as_ref())) {
            let other_version = line.remove(at + 1);
            line.extend(["--against".into(), other_version]);
        }
        let wants_help = line.len() == at + 1 || line.iter().any(|word| word == "--help" || word == "-h");
        let next =
            line.get(at + 1).map(|word| word.to_string_lossy().into_owned()).filter(|word| !word.starts_with('-'));
        match (next, &rulebook.questions()[..]) {
            (None, [only]) => line.insert(at + 1, only.name().into()),
            (None, casts) if !wants_help => {
                let names: Vec<&str> = casts.iter().map(|cast| cast.name()).collect();
                refuse!("{path} has several casts; put {} straight after its name", words::either(&names));
            }
            (Some(name), casts) => {
                line[at + 1] = names::find("cast", &name, casts.iter().map(|cast| (cast.name(), cast.name())))?.into();
            }
            _ => {}
        }
        Ok(Some(Named { command, path, rulebook }))
    }
}

/// The command, and where its SYSTEM stands.
fn place(line: &[OsString]) -> Option<(&'static str, usize)> {
    let mut is_a_value = false;
    let mut plain = line.iter().map(|word| word.to_string_lossy()).enumerate().skip(1).filter(|(_, word)| {
        let is_flag = word.starts_with("--");
        !std::mem::replace(&mut is_a_value, is_flag && !word.contains('=') && word != "--watch") && !is_flag
    });
    let (_, command) = plain.next()?;
    let (at, _) = plain.next()?;
    Some((ASKING.into_iter().find(|asking| *asking == command)?, at))
}

/// The `check` command.
pub(super) fn check(path: &Path, context: &Context) -> Result<()> {
    if !context.rules.is_empty() || !context.set.is_empty() {
        refuse!("a rulebook is checked as it is written; to try another value, put `rule NAME = VALUE` in an example");
    }
    let rulebook = read(path)?;
    let tried = with_progress(|budget| rulebook.try_out(budget))?;
    let casts = words::count(tried.casts as i64, "cast", "casts");
    let examples = match tried.examples {
        0 => "no examples".into(),
        count => words::count(count as i64, "example that holds", "examples that hold"),
    };
    Ok(Page::new().line(format!("{} is sound: {casts}, and {examples}.", path.display())).print()?)
}
