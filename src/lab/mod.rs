//! The designer's lab in the terminal.

mod odds;
mod progress;
mod question;
mod rulebook;
mod show;
pub(crate) mod watch;

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::{ArgGroup, Args};
use spellwright_kit::{Design, Layer, refuse};
use spellwright_lab::{Playtest, Report, Target, Variant, compare_versions, find};
use spellwright_rulebook::Rulebook;

pub(crate) use self::rulebook::Named;
use self::{
    progress::with_progress,
    question::{Asked, Start, Watch, rulebook_command},
    show::{Figures, print},
};
use crate::{
    context::{Context, rules_file},
    terminal::{Page, print_json},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// The exact odds of a cast, or of a range of casts; needs no campaign
    #[command(after_help = "Each question has its own --help. For example:\n  \
        spellwright odds ubiquity cast --skill 10 --total 9\n  \
        spellwright odds wicche cast --option a,b --level 0..4 --output levels.svg\n  \
        spellwright odds my-rulebook.md my_cast --help")]
    Odds(Asked<odds::Options>),
    /// One question under two rule sets, two versions of a rulebook, or two ways of playing
    #[command(after_help = "Each question has its own --help. For example:\n  \
        spellwright compare ubiquity cast --skill 6 --total 5..12 --against-maximize \"cast - stunned\"")]
    Compare(Asked<Against>),
    /// Work backwards, to the values of one input that meet a target
    #[command(after_help = "Each question has its own --help. For example:\n  \
        spellwright find ubiquity cast --skill 8 --for total --chance \"cast and rounds <= 2\" --at-least 70%")]
    Find(Asked<Wanted>),
    /// A system's balance report
    Report {
        /// A built-in system, or the path of a rulebook
        system: String,
        /// Write it as one page that stands alone, with charts
        #[arg(long, short, value_name = "FILE.html")]
        output: Option<PathBuf>,
        /// Print it for a script
        #[arg(long, conflicts_with = "output")]
        json: bool,
        #[command(flatten)]
        start: Start,
        #[command(flatten)]
        watch: Watch,
    },
    /// Look for mistakes in a rulebook, and run its examples
    Check {
        #[arg(value_name = "FILE.md")]
        rulebook: PathBuf,
        #[command(flatten)]
        watch: Watch,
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
    /// A house-rules file, which may be repeated; or another version of the rulebook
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

/// Adds a rulebook to the systems of the command that asks about it.
pub(crate) fn with_rulebook(cli: clap::Command, named: &Named) -> clap::Command {
    let system = match named.command {
        "compare" => rulebook_command::<Against>(named),
        "find" => rulebook_command::<Wanted>(named),
        _ => rulebook_command::<odds::Options>(named),
    };
    cli.mut_subcommand(named.command, |command| command.subcommand(system))
}

/// `named` is the rulebook that a question is about, if it is about one.
pub(crate) fn run(command: Command, named: Option<Rulebook>, context: &Context) -> Result<()> {
    let named = named.as_ref();
    match command {
        Command::Odds(asked) => asked.answer(named, context, |rules, study| odds::run(&asked, &rules, &study)),
        Command::Compare(asked) => asked.answer(named, context, |rules, mut study| {
            // People get a table of means, so distributions would be work for nothing.
            study.query.means |= asked.output.is_for_people();
            let version = asked.own.version(&study.query.system)?;
            let variant = asked.own.variant(&study.query.system)?;
            let compared = with_progress(|budget| compare_versions(&rules, &study, version, &variant, budget))?;
            asked.output.deliver(&compared, Figures::Table)
        }),
        Command::Find(asked) => asked.answer(named, context, |rules, study| {
            let Wanted { vary, at_least, at_most } = asked.own.clone();
            let target = Target { vary, at_most: at_most.is_some(), value: at_most.or(at_least).unwrap_or_default() };
            asked.output.deliver(&with_progress(|budget| find(&rules, &study, &target, budget))?, Figures::Table)
        }),
        Command::Report { system, output, json, start, .. } => {
            let rulebook = rulebook::is_path(&system)?.then(|| rulebook::read(system.as_ref())).transpose()?;
            let key = rulebook.as_ref().map_or(system.as_str(), |rulebook| rulebook.info().key);
            let rules = start.rules(rulebook.as_ref(), context)?.with(settings(key, &context.set)?)?;
            let report = with_progress(|budget| Report::new(&rules, key, budget))?;
            match output {
                Some(path) => show::save(&path, &report.page()),
                None if json => Ok(print_json(&report)?),
                None => print_report(&report, &system, &start, context),
            }
        }
        Command::Check { rulebook, .. } => rulebook::check(&rulebook, context),
        Command::Playtest { json } => {
            let campaign = context.open()?;
            let exhibits = Playtest::of(&campaign)?.exhibits(&spellwright_systems::rules());
            if json { Ok(print_json(&exhibits)?) } else { print(&exhibits, Figures::Table) }
        }
    }
}

fn print_report(report: &Report, system: &str, start: &Start, context: &Context) -> Result<()> {
    let (mut page, (listed, more)) = (Page::new(), report.house_rules_listed());
    if !listed.is_empty() {
        page.heading("House rules in force");
        for line in listed.iter().chain(&more) {
            page.after("  ", line);
        }
        page.gap().print()?;
    }
    let (asked_for, findings) = report.exhibits.split_at(report.asked_for);
    for exhibit in asked_for {
        print(std::slice::from_ref(exhibit), Figures::fitting(exhibit))?;
        page.line("").print()?;
    }
    print(findings, Figures::None)?;
    let files: Vec<_> = context.rules.iter().map(|path| path.to_string_lossy()).collect();
    let mut words = vec!["report", system, "--output", "FILE.html"];
    words.extend(files.iter().flat_map(|file| ["--rules", file]));
    words.extend(context.set.iter().flat_map(|setting| ["--set", setting]));
    words.extend(start.campaign_rules.then_some("--campaign-rules"));
    Ok(page.line(&report.credit).hint("For the charts", &context.command_line(&words)).print()?)
}

impl Against {
    fn variant(&self, system: &str) -> Result<Variant> {
        let files = self.against.iter().filter(|path| !rulebook::is_markdown(path)).map(|path| rules_file(path));
        let house_rules = [files.collect::<Result<_>>()?, settings(system, &self.against_set)?].concat();
        Ok(Variant { house_rules, goal: self.against_maximize.clone() })
    }

    fn version(&self, key: &str) -> Result<Option<Arc<dyn Design>>> {
        match self.against.iter().filter(|path| rulebook::is_markdown(path)).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [path] => Ok(Some(Arc::new(rulebook::read_as(key, path)?))),
            _ => refuse!("two versions are compared at a time; give one rulebook to --against"),
        }
    }
}

/// Reads `KEY=VALUE`s as `--set` does.
fn settings(system: &str, set: &[String]) -> Result<Vec<Layer>> {
    let settings = Context { set: set.into(), ..Context::default() }.settings()?;
    settings.iter().map(|(key, value)| Ok(Layer::rule(system, key, value)?)).collect()
}
