use crate::context::Context;

#[derive(clap::Args, Default)]
pub(crate) struct Options {}

pub(crate) fn run(_: &Options, _: &Context) -> anyhow::Result<()> {
    anyhow::bail!("the web table is not built yet")
}
