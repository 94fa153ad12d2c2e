//! The `odds` command.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use spellwright_kit::{Query, Rules, Sweep};
use spellwright_lab::{Study, explore};

use super::{progress::with_progress, question::Asked, show::Figures};

/// It has only the options that every lab command has.
#[derive(clap::Args)]
pub(crate) struct Options {}

pub(super) fn run(asked: &Asked<Options>, rules: &Rules, study: &Study) -> Result<()> {
    let sweep = Sweep::new(rules, &study.query)?;
    if asked.output.json {
        return stream(&sweep, &study.query);
    }
    let figures = if sweep.row_count() == 1 { Figures::Bars } else { Figures::Table };
    asked.output.deliver(&with_progress(|budget| explore(rules, study, budget))?, figures)
}

/// Writes rows as they are solved. A question that is refused writes nothing.
fn stream(sweep: &Sweep, query: &Query) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut before = "{\"rows\":[\n";
    with_progress(|budget| {
        sweep.run(budget, |rows| {
            for row in rows {
                out.write_all(std::mem::replace(&mut before, ",\n").as_bytes())?;
                serde_json::to_writer(&mut out, &row).map_err(io::Error::from)?;
            }
            anyhow::Ok(out.flush()?)
        })
    })?;
    match query.simulate {
        Some(casts) => writeln!(out, "\n],\"simulated\":{{\"casts\":{casts},\"seed\":{}}}}}", query.seed)?,
        None => writeln!(out, "\n]}}")?,
    }
    Ok(out.flush()?)
}
