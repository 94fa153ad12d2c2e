//! Explaining the rules in force, and checking and saving house rules.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Subcommand;
use spellwright_engine::Who;
use spellwright_kit::{Layer, Rule, Rules, Source, names, refuse, words};

use super::{Sitting, send::Sent};
use crate::{
    context::rules_file,
    terminal::{BOLD, DIM, Page, paint, print_json},
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Explain the rules in force, and say whose each is
    Show {
        /// Leave it out to list the systems, and what house rules change
        system: Option<String>,
        /// One rule, or one table of them
        key: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Check a house-rules file, and list what it changes
    Check { file: PathBuf },
    /// Print the JSON Schema of a house-rules file, for editors
    Schema,
    /// Add a file's rules to the campaign's own
    Save {
        file: PathBuf,
        /// Drop the campaign's house rules first, with any spells and tables that were imported
        #[arg(long)]
        replace: bool,
    },
    /// Set one of the campaign's own house rules
    Set {
        /// Such as sorcery.max_boosts
        key: String,
        #[arg(allow_negative_numbers = true)]
        value: Option<String>,
    },
    /// Print the campaign's own house rules, as a file
    Print,
    /// Remove one of the campaign's own house rules, or all of them
    Clear { key: Option<String> },
}

pub(super) fn run(sitting: &mut Sitting<'_>, command: Command) -> Result<()> {
    match command {
        Command::Show { system, key, json } => show(sitting, system.as_deref(), key.as_deref(), json),
        Command::Check { file } => check(&file),
        Command::Schema => Ok(print_json(&spellwright_systems::rules().schema())?),
        Command::Print => Ok(io::stdout().write_all(saved(sitting)?.text.as_bytes())?),
        Command::Save { file, replace } => {
            let layer = rules_file(&file)?;
            let name = words::excerpt(&file.file_name().unwrap_or_default().to_string_lossy());
            // Checked where it stands, so that a mistake is shown at its own line.
            spellwright_systems::rules()
                .with([if replace { Layer::default() } else { saved(sitting)? }, layer.clone()])?;
            edit(sitting, |saved| {
                if replace {
                    saved.text.clear();
                }
                saved.absorb(&layer)?;
                Ok(format!(
                    "The GM {} {name}.",
                    if replace { "replaces the house rules with" } else { "adds the house rules in" }
                ))
            })
        }
        Command::Set { key, value } => {
            let Some((key, value)) = value.as_deref().map(|value| (&*key, value)).or(key.split_once('=')) else {
                refuse!("`{}` has no value; write it like `rules set sorcery.max_boosts 4`", words::excerpt(&key))
            };
            let said = format!("The GM sets the house rule {} to {}.", words::excerpt(key), words::excerpt(value));
            edit(sitting, |saved| saved.set(key, value).map(|()| said.clone()))
        }
        Command::Clear { key: Some(key) } => edit(sitting, |saved| {
            saved.unset(&key).map(|()| format!("The GM removes the house rule {}.", words::excerpt(&key)))
        }),
        Command::Clear { key: None } => edit(sitting, |saved| match std::mem::take(&mut saved.text).trim() {
            "" => refuse!("this campaign has no house rules to clear"),
            _ => Ok("The GM clears the house rules, with any spells and tables that were imported.".into()),
        }),
    }
}

fn saved(sitting: &Sitting<'_>) -> Result<Layer> {
    let view = sitting.campaign().map(|campaign| campaign.view(Who::Gm)).transpose()?;
    Ok(view.map_or_else(
        || Layer { name: "the campaign's house rules".into(), ..Layer::default() },
        |view| view.house_rules,
    ))
}

fn edit(sitting: &mut Sitting<'_>, change: impl Fn(&mut Layer) -> spellwright_kit::Result<String>) -> Result<()> {
    if sitting.campaign().is_none() {
        let mut trial = saved(sitting)?;
        change(&mut trial)?;
        spellwright_systems::rules().with([trial])?;
    }
    Sent::from(sitting.write(|campaign, gm| campaign.edit_rules(gm, None, |saved| Ok(change(saved)?)))?).print(false)
}

/// The values that house rules change, in every system.
fn changes(rules: &Rules) -> Result<Vec<Rule>> {
    let mut changes = Vec::new();
    for game in rules.games() {
        let explained = rules.explain(game.info().key)?;
        changes.extend(explained.into_iter().filter(|rule| rule.source == Source::House && rule.value.is_some()));
    }
    Ok(changes)
}

fn list_changes<'p>(page: &'p mut Page, changes: &[Rule]) -> &'p mut Page {
    for rule in changes {
        page.after("  ", &format!("{} = {}", rule.key, rule.value.as_deref().unwrap_or_default()));
    }
    page
}

fn check(file: &Path) -> Result<()> {
    let changes = changes(&spellwright_systems::rules().with([rules_file(file)?])?)?;
    let count = words::count(changes.len() as i64, "value", "values");
    let mut page = Page::new();
    Ok(list_changes(page.line(format!("{} is sound, and changes {count}.", file.display())), &changes).print()?)
}

fn show(sitting: &Sitting<'_>, system: Option<&str>, key: Option<&str>, json: bool) -> Result<()> {
    let rules = sitting.scene()?.rules;
    let Some(system) = system else { return overview(&rules, json) };
    // A key may be pasted whole, as `--set` takes it.
    let (system, key) = system.split_once('.').map_or((system, key), |(system, key)| (system, Some(key)));
    let (info, mut explained) = (rules.game(system)?.info(), rules.explain(system)?);
    if let Some(key) = key {
        explained = beneath(explained, key.strip_prefix(&format!("{}.", info.key)).unwrap_or(key))?;
    }
    if json {
        return Ok(print_json(&explained)?);
    }
    let mut page = Page::new();
    page.heading(info.title)
        .line(paint(DIM, if info.credit.is_empty() { info.blurb.into() } else { rules.credit(info) }))
        .gap();
    // The table that is being listed, within which keys are short and its own mark goes unsaid.
    let mut table: Option<&Rule> = None;
    for rule in &explained {
        let mark = paint(DIM, format!("[{}]", rule.source));
        match &rule.value {
            None => _ = page.gap().line(format!("{} {mark}", paint(BOLD, &table.insert(rule).key))),
            Some(value) => {
                let within =
                    table.and_then(|table| Some((rule.key.strip_prefix(&table.key)?.strip_prefix('.')?, table)));
                let (indent, key) = within.map_or(("", &*rule.key), |(key, _)| ("  ", key));
                let is_plain = within.is_some_and(|(_, table)| table.source == rule.source) && rule.note.is_empty();
                page.after(indent, &format!("{key} = {value} {}", if is_plain { "" } else { &mark }));
            }
        }
        if !rule.note.is_empty() {
            page.after("    ", &paint(DIM, words::capital(&rule.note)));
        }
    }
    Ok(page.print()?)
}

/// The rule with this key within its system, and all the rules under it.
fn beneath(rules: Vec<Rule>, wanted: &str) -> Result<Vec<Rule>> {
    let short = |rule: &Rule| rule.key.split_once('.').map_or("", |(_, key)| key).replace('"', "");
    let keys: Vec<String> = rules.iter().map(short).collect();
    let found = names::find("rule", &wanted.replace('"', ""), keys.iter().skip(1).map(|key| (key.as_str(), key)))?;
    let is_within = |key: &String| key == found || key.starts_with(&format!("{found}."));
    Ok(rules.into_iter().zip(&keys).filter(|(_, key)| is_within(key)).map(|(rule, _)| rule).collect())
}

fn overview(rules: &Rules, json: bool) -> Result<()> {
    let (systems, changes) = (rules.games().iter().map(|game| game.info()), changes(rules)?);
    if json {
        return Ok(print_json(&serde_json::json!({ "systems": systems.collect::<Vec<_>>(), "house_rules": changes }))?);
    }
    let mut page = Page::new();
    page.rows("", systems.map(|system| (paint(BOLD, system.key), format!("{}. {}", system.title, system.blurb))));
    page.heading(if changes.is_empty() { "No house rules are in force." } else { "House rules in force" });
    Ok(list_changes(&mut page, &changes).gap().hint("A system's rules", "spellwright rules show SYSTEM").print()?)
}
