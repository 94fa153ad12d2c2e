//! The `spellwright` command.

mod backups;
mod context;
mod ending;
mod lab;
mod play;
mod serve;
mod terminal;
mod transfer;

use std::{io::Write, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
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
    let (Cli { context, command }, flags) = parse();
    if let Err(error) = context.check_none_dropped(std::env::args_os()) {
        return report(&error);
    }
    let outcome = match command.unwrap_or_else(|| Command::Serve(serve::Options::default())) {
        Command::Serve(options) => serve::run(&options, &context),
        Command::Play(command) => play::run(command, &flags, &context),
        Command::Completions { shell } => completions(shell),
        Command::Lab(command) => lab::run(*command, &context),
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
