//! A table of figures, and its forms: HTML, CSV and Markdown.

use std::fmt;

use maud::{Markup, Render, html};
use serde::Serialize;
use spellwright_kit::{Chart, words};

/// A page shows no more rows than this. Downloads have them all.
const MOST_ROWS_SHOWN: usize = 600;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    pub headings: Vec<String>,
    /// How many of the first columns say which row it is.
    pub keys: usize,
    pub rows: Vec<Vec<Cell>>,
}

/// An infinite figure is "never", and NaN is no figure.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    Chance(f64),
    Mean(f64),
    Change {
        by: f64,
        is_chance: bool,
    },
    /// Whether a row meets a target.
    Met(bool),
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Cell {
        Cell::Text(text.into())
    }
}

impl Cell {
    pub fn figure(value: f64, is_chance: bool) -> Cell {
        if is_chance { Cell::Chance(value) } else { Cell::Mean(value) }
    }

    /// Whether it should catch the eye.
    pub fn is_marked(&self) -> bool {
        matches!(self, Cell::Met(true)) || matches!(self, Cell::Change { by, .. } if *by != 0.0)
    }

    fn number(&self) -> Option<f64> {
        match self {
            Cell::Chance(value) | Cell::Mean(value) | Cell::Change { by: value, .. } => Some(*value),
            Cell::Text(_) | Cell::Met(_) => None,
        }
    }

    /// In full, for a spreadsheet.
    fn csv(&self) -> String {
        match self.number().filter(|number| number.is_finite()) {
            Some(number) => number.to_string(),
            None => inert(&self.to_string()),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Cell::Text(ref text) => out.write_str(text),
            Cell::Met(met) => out.write_str(if met { "yes" } else { "no" }),
            _ if self.number().is_some_and(f64::is_nan) => Ok(()),
            Cell::Change { by: 0.0, .. } => out.write_str("same"),
            Cell::Change { by, is_chance } => {
                let (size, least, unit) =
                    if is_chance { (by.abs() * 100.0, 0.1, " points") } else { (by.abs(), 0.01, "") };
                out.write_str(if by > 0.0 { "▲ " } else { "▼ " })?;
                match size {
                    f64::INFINITY => out.write_str("without end"),
                    _ if size < least => write!(out, "under {least}{unit}"),
                    _ => write!(out, "{size:.*}{unit}", if is_chance { 1 } else { 2 }),
                }
            }
            Cell::Chance(value) | Cell::Mean(value) if value.is_infinite() => out.write_str("never"),
            Cell::Chance(chance) if chance < 0.0 || (0.001..=0.999).contains(&chance) => {
                write!(out, "{:.1}%", chance * 100.0)
            }
            Cell::Chance(chance) => out.write_str(&words::percent(chance)),
            Cell::Mean(mean) if mean.abs() < 0.005 || mean.abs() >= 1000.0 => out.write_str(&words::figure(mean)),
            Cell::Mean(mean) => write!(out, "{mean:.2}"),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (self, self.number()) {
            (_, Some(number)) => out.serialize_f64(number),
            (Cell::Met(met), _) => out.serialize_bool(*met),
            _ => out.collect_str(self),
        }
    }
}

/// Keeps text from being run as a formula. A plain number stays a number.
fn inert(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number { format!("'{text}") } else { text.into() }
}

/// Keeps text from being read as Markdown or HTML.
pub(crate) fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' => vec!['\\', c],
        _ if c.is_control() => vec![' '],
        _ => vec![c],
    };
    text.chars().flat_map(escape).collect()
}

impl Figures {
    /// A chart's own figures, with a row for each step along it.
    pub(crate) fn of(chart: &Chart) -> Figures {
        let heading = |name: &str| match name.parse::<f64>() {
            Ok(_) => format!("{} {name}", chart.series_label).trim().to_owned(),
            Err(_) => name.to_owned(),
        };
        let line = |(at, x): (usize, &String)| {
            let values = chart.series.iter().map(|series| series.values.get(at).copied().unwrap_or(f64::NAN));
            [x.into()].into_iter().chain(values.map(|value| Cell::figure(value, chart.is_chance))).collect()
        };
        Figures {
            headings: [chart.x_label.clone()]
                .into_iter()
                .chain(chart.series.iter().map(|s| heading(&s.name)))
                .collect(),
            keys: 1,
            rows: chart.x.iter().enumerate().map(line).collect(),
        }
    }

    /// The basis goes in a last column, so that the file stays one plain table.
    pub(crate) fn csv(&self, basis: &str) -> String {
        let mut file = csv::Writer::from_writer(Vec::new());
        let headings = self.headings.iter().map(|heading| inert(heading)).chain(["Basis".into()]).collect();
        let line = |(at, row): (usize, &Vec<Cell>)| {
            row.iter().map(Cell::csv).chain([inert(if at == 0 { basis } else { "" })]).collect::<Vec<_>>()
        };
        for record in [headings].into_iter().chain(self.rows.iter().enumerate().map(line)) {
            file.write_record(record).expect("every row has a cell for each heading");
        }
        String::from_utf8(file.into_inner().expect("memory takes every write")).expect("the cells are text")
    }

    pub(crate) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = (0..self.headings.len()).map(|at| if at < self.keys { "---" } else { "---:" }.to_owned());
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| literal(&cell.to_string())).collect());
        let head = [self.headings.iter().map(|heading| literal(heading)).collect(), rule.collect()];
        head.into_iter().chain(rows).map(line).collect()
    }
}

impl Render for Figures {
    fn render(&self) -> Markup {
        html! {
            .figures role="group" aria-label="The figures" tabindex="0" {
                table {
                    thead { tr {
                        @for (at, heading) in self.headings.iter().enumerate() { th.key[at < self.keys] scope="col" { (heading) } }
                    } }
                    tbody {
                        @for row in self.rows.iter().take(MOST_ROWS_SHOWN) {
                            tr {
                                @for cell in &row[..self.keys] { th.key scope="row" { (cell) } }
                                @for cell in &row[self.keys..] {
                                    td { @if cell.is_marked() { mark { (cell) } } @else { (cell) } }
                                }
                            }
                        }
                    }
                }
            }
            @if self.rows.len() > MOST_ROWS_SHOWN {
                p.basis {
                    "These are the first " (MOST_ROWS_SHOWN) " of " (words::thousands(self.rows.len() as u64))
                    " rows. A CSV download has them all."
                }
            }
        }
    }
}
