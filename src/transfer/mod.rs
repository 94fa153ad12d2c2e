use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(command: Command, _: &Context) -> anyhow::Result<()> {
    match command {}
}
