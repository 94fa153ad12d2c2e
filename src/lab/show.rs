//! Exhibits on the terminal, or in a file.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use spellwright_campaign::{Fault, write_output};
use spellwright_kit::{Chart, Finding, Refusal, Shape, refuse};
use spellwright_lab::{Cell, Exhibit, Format};

use crate::terminal::{BOLD, DIM, Page, paint, print_json};

const BAR: Style = AnsiColor::Blue.on_default();
const SCREENFUL: usize = 24;
const LONGEST_BAR: f64 = 36.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Output {
    /// Print it for a script
    #[arg(long, conflicts_with_all = ["format", "output"])]
    pub(super) json: bool,
    /// Print it as svg, csv or md
    #[arg(long, value_name = "FORMAT")]
    format: Option<String>,
    /// Write it to a file ending in .svg, .csv or .md
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// How a person is shown an exhibit's figures.
#[derive(Clone, Copy)]
pub(super) enum Figures {
    None,
    Bars,
    Table,
}

impl Figures {
    pub(super) fn fitting(exhibit: &Exhibit) -> Figures {
        let is_bars = |chart: &Chart| chart.shape == Shape::Bars && chart.series.len() == 1;
        if exhibit.finding.chart.as_ref().is_some_and(is_bars) { Figures::Bars } else { Figures::Table }
    }
}

impl Output {
    pub(super) fn is_for_people(&self) -> bool {
        !self.json && self.format.is_none() && self.output.is_none()
    }

    pub(super) fn deliver(&self, exhibit: &Exhibit, figures: Figures) -> Result<()> {
        let by_name = |path: &PathBuf| {
            Format::named(&path.extension().unwrap_or_default().to_string_lossy()).map_err(|_| {
                Refusal::new(format!(
                    "cannot tell what to write in {}; end its name in .svg, .csv or .md",
                    path.display()
                ))
            })
        };
        let format =
            self.format.as_deref().map(Format::named).or_else(|| self.output.as_ref().map(by_name)).transpose()?;
        match (format, &self.output) {
            (Some(format), Some(path)) => save(path, &exhibit.save(format)?),
            (Some(format), None) => Ok(io::stdout().write_all(exhibit.save(format)?.as_bytes())?),
            (None, _) if self.json => Ok(print_json(exhibit)?),
            (None, _) => print(std::slice::from_ref(exhibit), figures),
        }
    }
}

pub(super) fn save(path: &Path, text: &str) -> Result<()> {
    if super::rulebook::is_at(path) {
        refuse!("{} holds a rulebook, which would be lost; write to another file", path.display());
    }
    let failed = |error: io::Error| Fault::Storage(format!("cannot write {}: {error}", path.display()));
    write_output(path, |file| file.write_all(text.as_bytes()).map_err(failed))?;
    Ok(writeln!(io::stderr(), "Wrote {}.", path.display())?)
}

pub(super) fn print(exhibits: &[Exhibit], figures: Figures) -> Result<()> {
    let mut page = Page::new();
    for Exhibit { finding: Finding { title, sentences, chart, basis }, table } in exhibits {
        let figures = match (figures, chart) {
            (Figures::Bars, Some(chart)) => format!("\n{}\n{}\n\n", paint(BOLD, &chart.title), bars(chart)),
            (Figures::Table, _) if !table.rows.is_empty() => format!("\n{}\n\n", columns(table)),
            _ => String::new(),
        };
        // The figures go round the page, which would wrap them. A long table comes before the answer,
        // which it would otherwise push off the screen.
        let (before, after) = if figures.lines().count() > SCREENFUL { (&*figures, "") } else { ("", &*figures) };
        page.line(paint(BOLD, title)).print()?;
        anstream::stdout().write_all(before.as_bytes())?;
        page.line(sentences.join("\n")).print()?;
        anstream::stdout().write_all(after.as_bytes())?;
        page.line(paint(DIM, basis));
        if exhibits.len() > 1 {
            page.gap();
        }
    }
    Ok(page.print()?)
}

fn columns(figures: &spellwright_lab::Figures) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(&figures.headings);
    table.add_rows(figures.rows.iter().map(|row| row.iter().map(Cell::to_string)));
    table.column_iter_mut().skip(figures.keys).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    let text = table.trim_fmt();
    let (headings, rows) = text.split_once('\n').unwrap_or((&text, ""));
    format!("{}\n{rows}", paint(BOLD, headings))
}

/// The first series, a line for each value.
fn bars(chart: &Chart) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let values = chart.series.first().map_or(&[][..], |series| &series.values);
    let most = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let figures: Vec<String> = values.iter().map(|value| Cell::figure(*value, chart.is_chance).to_string()).collect();
    let widest = |texts: &[String]| texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let (left, middle) = (widest(&chart.x), widest(&figures));
    let line = |((x, figure), value): ((&String, &String), &f64)| {
        let eighths = (value / most * LONGEST_BAR * 8.0).round() as usize;
        let bar = paint(BAR, "█".repeat(eighths / 8) + PARTS[eighths % 8]);
        format!(" {x:>left$}  {figure:>middle$}  {bar}").trim_end().to_owned()
    };
    chart.x.iter().zip(&figures).zip(values).map(line).collect::<Vec<_>>().join("\n")
}
