//! An answer as the lab shows it: sentences, a chart, the figures, and the play behind them.

use maud::{Markup, html};
use serde::Serialize;
use spellwright_kit::{Finding, Refusal, Result, names};

use crate::{Figures, chart, figures::literal};

/// The style sheet for exhibits. It takes its colours from the page's text.
pub const STYLE: &str = include_str!("exhibit.css");

/// Begins a sentence that is one line of a card.
pub(crate) const BULLET: &str = "• ";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exhibit {
    #[serde(flatten)]
    pub finding: Finding,
    pub table: Figures,
}

/// What an exhibit can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Csv,
    Markdown,
}

impl Format {
    pub const ALL: [Format; 3] = [Format::Svg, Format::Csv, Format::Markdown];

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn extension(self) -> &'static str {
        self.facts().1
    }

    pub fn media_type(self) -> &'static str {
        self.facts().2
    }

    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Format::Svg => ("SVG", "svg", "image/svg+xml"),
            Format::Csv => ("CSV", "csv", "text/csv; charset=utf-8"),
            Format::Markdown => ("Markdown", "md", "text/markdown; charset=utf-8"),
        }
    }

    /// By its name or its extension.
    pub fn named(name: &str) -> Result<Format> {
        let by_name = Format::ALL.into_iter().find(|format| names::same(format.name(), name));
        by_name.map_or_else(|| names::find("format", name, Format::ALL.map(|format| (format.extension(), format))), Ok)
    }
}

/// Sets what stands between backticks as code.
pub(crate) fn prose(text: &str) -> Markup {
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}

impl From<Finding> for Exhibit {
    fn from(finding: Finding) -> Exhibit {
        Exhibit { table: finding.chart.as_ref().map(Figures::of).unwrap_or_default(), finding }
    }
}

impl Exhibit {
    pub fn save(&self, format: Format) -> Result<String> {
        let Finding { title, chart, basis, .. } = &self.finding;
        match format {
            Format::Csv => Ok(self.table.csv(basis)),
            Format::Markdown => Ok(self.markdown()),
            Format::Svg => chart.as_ref().and_then(|chart| chart::file(chart, title, basis)).ok_or_else(|| {
                Refusal::new(
                    "this answer has no chart; vary one or two inputs over a table-sized range, or save it as CSV",
                )
            }),
        }
    }

    pub fn has_chart(&self) -> bool {
        self.finding.chart.as_ref().is_some_and(chart::can_draw)
    }

    pub fn markdown(&self) -> String {
        let Finding { title, sentences, basis, .. } = &self.finding;
        let table = if self.table.rows.is_empty() { String::new() } else { self.table.markdown() + "\n" };
        format!("## {}\n\n{}\n\n{table}{}\n", literal(title), literal(&sentences.join(" ")), literal(basis))
    }

    /// With its figures in view.
    pub fn html(&self) -> Markup {
        self.around(html! { @if !self.table.rows.is_empty() { (self.table) } })
    }

    /// With its figures folded away, for a page of several.
    pub(crate) fn folded(&self) -> Markup {
        self.around(html! { @if !self.table.rows.is_empty() { details { summary { "The figures" } (self.table) } } })
    }

    fn around(&self, table: Markup) -> Markup {
        let Finding { title, sentences, chart, basis } = &self.finding;
        html! {
            section.exhibit {
                h2 { (title) }
                @for run in sentences.chunk_by(|one, next| one.starts_with(BULLET) && next.starts_with(BULLET)) {
                    @if run[0].starts_with(BULLET) {
                        ul.advice-card { @for line in run { li { (&line[BULLET.len()..]) } } }
                    } @else {
                        p { (prose(&run[0])) }
                    }
                }
                @if let Some(chart) = chart { (chart::figure(chart)) }
                p.basis { (prose(basis)) }
                (table)
            }
        }
    }
}
