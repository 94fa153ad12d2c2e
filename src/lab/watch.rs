//! `--watch`: the same command again, whenever a file that it reads is saved.

use std::{
    env,
    ffi::OsString,
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
    thread,
    time::{Duration, SystemTime},
};

use anyhow::Result;
use spellwright_kit::refuse;

use super::rulebook::{is_at, is_markdown};

const FLAG: &str = "--watch";
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";
const COMMANDS: [&str; 5] = ["odds", "compare", "find", "report", "check"];
/// Editors save by renaming, by truncating and from other machines. Looking often copes with them all.
const GLANCE: Duration = Duration::from_millis(50);
const MOST_GLANCES_AT_A_SAVE: usize = 40;

/// Set for each answer's process, whose input is then a pipe from the watcher.
const WATCHED: &str = "SPELLWRIGHT_WATCHED";

/// However a watcher ends, its pipe closes, so no answer outlives it.
pub(crate) fn end_with_the_watcher() {
    if env::var_os(WATCHED).is_some() {
        thread::spawn(|| {
            io::copy(&mut io::stdin(), &mut io::sink()).ok();
            process::exit(1)
        });
    }
}

/// A rulebook with a mistake has no flags to parse, and must be watched all the same. So this reads the bare line.
pub(crate) fn is_wanted(line: &[OsString]) -> bool {
    let has = |words: &[&str]| line.iter().any(|word| words.iter().any(|it| word == it));
    has(&[FLAG]) && has(&COMMANDS) && !has(&["--help", "-h"])
}

/// Each answer has a process of its own, so that a save cuts a long one short.
pub(crate) fn run(line: &[OsString]) -> Result<()> {
    let arguments: Vec<&OsString> = line.iter().skip(1).filter(|word| *word != FLAG).collect();
    let files = files_read(&arguments);
    if files.is_empty() {
        refuse!("there is no file to watch; name a rulebook, or house rules with --rules");
    }
    let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    let program = env::current_exe()?;
    loop {
        let saved = stamps(&files);
        if io::stdout().is_terminal() {
            io::stdout().write_all(CLEAR_SCREEN).and_then(|()| io::stdout().flush())?;
        }
        let mut answering =
            Command::new(&program).args(&arguments).env(WATCHED, "yes").stdin(Stdio::piped()).spawn()?;
        let mut is_answered = false;
        while stamps(&files) == saved {
            if !is_answered && answering.try_wait()?.is_some() {
                is_answered = true;
                writeln!(io::stderr(), "\nWatching {}. Ctrl-C stops it.", spellwright_kit::words::all(&names))?;
            }
            thread::sleep(GLANCE);
        }
        answering.kill().and_then(|()| answering.wait())?;
        let_the_save_finish(&files);
    }
}

/// A save may empty or remove a file first, and then take several writes.
fn let_the_save_finish(files: &[PathBuf]) {
    for _ in 0..MOST_GLANCES_AT_A_SAVE {
        let before = stamps(files);
        thread::sleep(GLANCE);
        if stamps(files) == before && before.iter().all(|stamp| stamp.is_some_and(|(_, size)| size > 0)) {
            return;
        }
    }
}

/// The rulebooks and house rules that are named, but for one that is written.
fn files_read(arguments: &[&OsString]) -> Vec<PathBuf> {
    let words: Vec<String> = arguments.iter().map(|word| word.to_string_lossy().into()).collect();
    let split = words.iter().flat_map(|word| word.splitn(if word.starts_with('-') { 2 } else { 1 }, '='));
    let mut before = "";
    let read = split
        .filter(|word| !matches!(std::mem::replace(&mut before, word), "--output" | "-o") && !word.starts_with('-'));
    let is_rules = |path: &&Path| {
        is_markdown(path) || is_at(path) || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    };
    read.map(Path::new).filter(is_rules).map(PathBuf::from).collect()
}

fn stamps(files: &[PathBuf]) -> Vec<Option<(SystemTime, u64)>> {
    files.iter().map(|file| fs::metadata(file).and_then(|it| Ok((it.modified()?, it.len()))).ok()).collect()
}
