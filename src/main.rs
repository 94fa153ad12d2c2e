//! The `spellwright` command.

mod context;
mod lab;
mod serve;
mod transfer;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use spellwright_campaign::Fault;
use spellwright_kit::Refusal;

use crate::context::Context;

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
    Lab(lab::Command),
    #[command(flatten)]
    Transfer(transfer::Command),
}

fn main() -> ExitCode {
    let Cli { context, command } = Cli::parse();
    let outcome = match command.unwrap_or_else(|| Command::Serve(serve::Options::default())) {
        Command::Serve(options) => serve::run(&options, &context),
        Command::Lab(command) => lab::run(command, &context),
        Command::Transfer(command) => transfer::run(command, &context),
    };
    outcome.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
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
    anstream::eprintln!("error: {error:#}");
    let wrong_input =
        error.is::<Refusal>() || error.downcast_ref().is_some_and(|fault| !matches!(fault, Fault::Storage(_)));
    ExitCode::from(if wrong_input { 2 } else { 1 })
}
