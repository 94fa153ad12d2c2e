//! The `spellwright` command.

mod backups;
mod context;
mod ending;
mod lab;
mod play;
mod serve;
mod terminal;
mod transfer;

use std::{ffi::OsString, io::Write, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use spellwright_campaign::Fault;
use spellwright_kit::Refusal;

use crate::{context::Context, terminal::FormFlags};

/// Play four tabletop magic systems, see the exact odds of a cast, and balance them.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Start the web table (also what `spellwright` alone does)
    Serve(serve::Options),
    #[command(flatten)]
    Play(play::Command),
    #[command(flatten)]
    Lab(Box<lab::Command>),
    #[command(flatten)]
    Transfer(transfer::Command),
    #[command(flatten)]
    Backups(backups::Command),
    /// Print the script that completes commands in your shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    ending::watch();
    lab::watch::end_with_the_watcher();
    let mut line: Vec<OsString> = std::env::args_os().collect();
    if lab::watch::is_wanted(&line) {
        return lab::watch::run(&line).map_or_else(|error| report(&error), |()| ExitCode::SUCCESS);
    }
    let rulebook = match lab::Named::among(&mut line) {
        Ok(rulebook) => rulebook,
        Err(error) => return report(&error),
    };
    let (Cli { context, command }, flags) = rulebook.as_ref().map_or_else(parse, |named| parse_for(named, line));
    if let Err(error) = context.check_none_dropped(std::env::args_os()) {
        return report(&error);
    }
    let outcome = match command.unwrap_or_else(|| Command::Serve(serve::Options::default())) {
        Command::Serve(options) => serve::run(&options, &context),
        Command::Play(command) => play::run(command, &flags, &context),
        Command::Completions { shell } => completions(shell),
        Command::Lab(command) => lab::run(*command, rulebook.map(|named| named.rulebook), &context),
        Command::Transfer(command) => transfer::run(command, &flags, &context),
        Command::Backups(command) => backups::run(command, &context),
    };
    backups::keep(&context);
    outcome.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
}

/// A form's flags are known only once the campaign is open, so they are set aside until then.
fn parse() -> (Cli, FormFlags) {
    let (known, flags) =
        FormFlags::set_aside(std::env::args_os(), &Cli::command(), &[play::TAKE_FORMS, &["add"]].concat());
    match Cli::try_parse_from(&known) {
        Ok(cli @ Cli { command: Some(Command::Transfer(_)), .. }) => (cli, flags),
        Ok(cli) if !flags.help || matches!(&cli.command, Some(Command::Play(play)) if play.names_a_form()) => {
            (cli, flags)
        }
        Err(error) if !flags.help => error.exit(),
        _ => (Cli::parse_from(std::env::args_os()), flags),
    }
}

/// A question about a rulebook, whose casts and inputs are added to the command.
fn parse_for(named: &lab::Named, line: Vec<OsString>) -> (Cli, FormFlags) {
    let parsed = Cli::from_arg_matches(&lab::with_rulebook(Cli::command(), named).get_matches_from(line));
    (parsed.unwrap_or_else(|error| error.exit()), FormFlags::default())
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "spellwright", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// Exit status 2 is for wrong input, and 1 for anything else.
fn report(error: &anyhow::Error) -> ExitCode {
    // A reader such as `head` has simply seen enough.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    // With nowhere left to complain, the exit status must still be right.
    let _ = writeln!(anstream::stderr(), "error: {error:#}");
    let wrong_input = error.is::<Refusal>() || error.downcast_ref().is_some_and(Fault::is_the_askers);
    ExitCode::from(if wrong_input { 2 } else { 1 })
}
