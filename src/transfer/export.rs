//! `export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use jiff::tz::TimeZone;
use spellwright_campaign::transfer::{export_list, export_table, find_list, lists};
use spellwright_engine::Who;
use spellwright_kit::{refuse, words};

use super::{campaign_or_none, save};
use crate::context::Context;

#[derive(Args)]
pub(crate) struct Options {
    /// The file to write, or - for standard output. With no flag it gets the whole campaign, or the log if it ends in .md
    file: PathBuf,
    /// One character, as JSON
    #[arg(long, value_name = "NAME", group = "what")]
    character: Option<String>,
    /// The log, as Markdown
    #[arg(long, group = "what")]
    log: bool,
    /// The spells or rituals in force, as CSV
    #[arg(long, value_name = "LIST", group = "what")]
    list: Option<String>,
    /// A CSV file to start a list of spells or rituals from
    #[arg(long, value_name = "LIST", group = "what")]
    template: Option<String>,
    /// A roll table, for Foundry
    #[arg(long, value_name = "NAME", group = "what")]
    table: Option<String>,
    /// Only what the players may see, as the log is by default
    #[arg(long)]
    players: bool,
    /// Put the GM's secrets in the log
    #[arg(long, conflicts_with = "players")]
    secrets: bool,
}

pub(super) fn run(options: &Options, context: &Context) -> Result<()> {
    let Options { file, character, log, list, template, table, players, secrets } = options;
    let viewer = if *players { Who::Player } else { Who::Gm };
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ["tsv", "xlsx", "ods"].contains(&ending.as_str()) {
        refuse!("nothing is exported as {ending}; for a list, end the name in .csv, which every spreadsheet opens");
    }
    let promised = match ending.as_str() {
        "json" => Some("JSON"),
        "csv" => Some("CSV"),
        "md" | "markdown" => Some("Markdown"),
        _ => None,
    };
    let check_ending = |what: &str, form: &str, fitting: &str| match promised {
        Some(other) if other != form => refuse!("{what} is exported as {form}, not {other}; end the name in {fitting}"),
        _ => anyhow::Ok(()),
    };
    let rules = || anyhow::Ok(campaign_or_none(context)?.view(viewer)?.scene.rules);
    if let Some(wanted) = list.as_ref().or(template.as_ref()) {
        check_ending("a list", "CSV", ".csv")?;
        let rules = rules()?;
        let list = find_list(&rules, wanted)?;
        let remark = "Edit it in any spreadsheet, and `import` it.";
        return save(file, remark, |out| export_list(&rules, &list, template.is_some(), out));
    }
    if let Some(name) = table {
        check_ending("a roll table", "JSON", ".json")?;
        let rules = rules()?;
        return save(file, "In Foundry, choose Import Data on a roll table.", |out| export_table(&rules, name, out));
    }
    let campaign = context.open()?;
    if let Some(name) = character {
        check_ending("a character", "JSON", ".json")?;
        let view = campaign.view(viewer)?;
        let me = view.scene.table.find(name)?;
        let is_casting = view.scene.table.casts.contains_key(&me);
        let for_players = view.scene.table.clone().as_players_see_it();
        let has_secrets = for_players.characters.get(&me) != view.scene.table.characters.get(&me);
        let remarks = [(is_casting, "Their open cast is not in it."), (has_secrets, SECRETS)];
        let remarks: Vec<&str> = remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        return save(file, &remarks.join(" "), |out| view.export_character(me, out));
    }
    if *log || promised == Some("Markdown") {
        check_ending("the log", "Markdown", ".md")?;
        let (viewer, remark) = if *secrets { (Who::Gm, SECRETS) } else { (Who::Player, NO_SECRETS) };
        return save(file, remark, |out| campaign.export_log(viewer, &TimeZone::system(), out));
    }
    if ending == "csv" {
        let flags: Vec<String> = lists(&rules()?).iter().map(|list| format!("--list {}", list.key)).collect();
        refuse!("a campaign is exported as JSON; for a list as CSV, add {}", words::either(&flags));
    }
    save(file, if *players { NO_SECRETS } else { SECRETS }, |out| campaign.export(viewer, out))
}

const SECRETS: &str = "It holds everything, the GM's secrets too.";
const NO_SECRETS: &str = "It holds only what the players may see.";
