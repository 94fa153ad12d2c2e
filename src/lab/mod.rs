//! The designer's lab in the terminal.

mod odds;
mod progress;
mod question;
mod show;

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use spellwright_kit::Layer;
use spellwright_lab::{Playtest, Report, Target, Variant, compare, find};

use self::{
    progress::with_progress,
    question::{Asked, Start},
    show::{Figures, print},
};
use crate::{
    context::Context,
    terminal::{Page, print_json},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// The exact odds of a cast, or of a range of casts; needs no campaign
    #[command(after_help = "Each question has its own --help. For example:\n  \
        spellwright odds ubiquity cast --skill 10 --total 9\n  \
        spellwright odds wicche cast --option a,b --level 0..4 --output levels.svg")]
    Odds(Asked<odds::Options>),
    /// One question under two rule sets, or two ways of playing
    #[command(after_help = "Each question has its own --help. For example:\n  \
        spellwright compare ubiquity cast --skill 6 --total 5..12 --against-maximize \"cast - stunned\"")]
    Compare(Asked<Against>),
    /// Work backwards, to the values of one input that meet a target
    #[command(after_help = "Each question has its own --help. For example:\n  \
        spellwright find ubiquity cast --skill 8 --for total --chance \"cast and rounds <= 2\" --at-least 70%")]
    Find(Asked<Wanted>),
    /// A system's balance report
    Report {
        system: String,
        /// Write it as one page that stands alone, with charts
        #[arg(long, short, value_name = "FILE.html")]
        output: Option<PathBuf>,
        /// Print it for a script
        #[arg(long, conflicts_with = "output")]
        json: bool,
        #[command(flatten)]
        start: Start,
    },
    /// Hold the campaign's log against the odds, and see whether the dice look fair
    Playtest {
        /// Print it for a script
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
#[group(required = true, multiple = true)]
#[command(next_help_heading = "The variant, which is the base with these changes")]
pub(crate) struct Against {
    /// A house-rules file; may be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// One house rule; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    against_set: Vec<String>,
    /// Another goal for best play, or `plain`
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    against_maximize: Option<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "The target, for --chance or --measure")]
#[command(group = ArgGroup::new("target").required(true).args(["at_least", "at_most"]))]
pub(crate) struct Wanted {
    /// The input or house rule to find [default: the one with a range]
    #[arg(long = "for", value_name = "NAME")]
    vary: Option<String>,
    /// The least that will do, such as 70% or 2.5
    #[arg(long, value_name = "FIGURE", allow_hyphen_values = true)]
    at_least: Option<String>,
    /// The most that will do
    #[arg(long, value_name = "FIGURE", allow_hyphen_values = true)]
    at_most: Option<String>,
}

pub(crate) fn run(command: Command, context: &Context) -> Result<()> {
    match command {
        Command::Odds(asked) => asked.answer(context, |rules, study| odds::run(&asked, &rules, &study)),
        Command::Compare(asked) => asked.answer(context, |rules, mut study| {
            // People get a table of means, so distributions would be work for nothing.
            study.query.means |= asked.output.is_for_people();
            let variant = asked.own.variant()?;
            asked.output.deliver(&with_progress(|budget| compare(&rules, &study, &variant, budget))?, Figures::Table)
        }),
        Command::Find(asked) => asked.answer(context, |rules, study| {
            let Wanted { vary, at_least, at_most } = asked.own.clone();
            let target = Target { vary, at_most: at_most.is_some(), value: at_most.or(at_least).unwrap_or_default() };
            asked.output.deliver(&with_progress(|budget| find(&rules, &study, &target, budget))?, Figures::Table)
        }),
        Command::Report { system, output, json, start } => {
            let rules = start.rules(context)?.with(layers(&[], &context.set)?)?;
            let report = with_progress(|budget| Report::new(&rules, &system, budget))?;
            match output {
                Some(path) => show::save(&path, &report.page()),
                None if json => Ok(print_json(&report)?),
                None => print_report(&report, &start, context),
            }
        }
        Command::Playtest { json } => {
            let campaign = context.open()?;
            let exhibits = Playtest::of(&campaign)?.exhibits(&spellwright_systems::rules());
            if json { Ok(print_json(&exhibits)?) } else { print(&exhibits, Figures::Table) }
        }
    }
}

fn print_report(report: &Report, start: &Start, context: &Context) -> Result<()> {
    let (mut page, (listed, more)) = (Page::new(), report.house_rules_listed());
    if !listed.is_empty() {
        page.heading("House rules in force");
        for line in listed.iter().chain(&more) {
            page.after("  ", line);
        }
        page.gap().print()?;
    }
    print(&report.exhibits, Figures::None)?;
    let files: Vec<_> = context.rules.iter().map(|path| path.to_string_lossy()).collect();
    let mut words = vec!["report", report.system.key, "--output", "FILE.html"];
    words.extend(files.iter().flat_map(|file| ["--rules", file]));
    words.extend(context.set.iter().flat_map(|setting| ["--set", setting]));
    words.extend(start.campaign_rules.then_some("--campaign-rules"));
    Ok(page.line(&report.credit).hint("For the charts", &context.command_line(&words)).print()?)
}

impl Against {
    fn variant(&self) -> Result<Variant> {
        Ok(Variant { house_rules: layers(&self.against, &self.against_set)?, goal: self.against_maximize.clone() })
    }
}

/// Reads house rules as `--rules` and `--set` do.
fn layers(files: &[PathBuf], set: &[String]) -> Result<Vec<Layer>> {
    Context { rules: files.into(), set: set.into(), ..Context::default() }.layers()
}
