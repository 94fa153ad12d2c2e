//! Spreadsheets, Markdown and pasted text as rows of cells, whatever the cells turn out to mean.

mod delimited;
mod lines;
mod markdown;
mod ods;
mod workbook;
mod xlsx;

use std::borrow::Cow;

use spellwright_kit::{Result, refuse, words};

pub(super) use self::workbook::read_workbook;

const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1_000;
/// Headings are among this many rows at the top.
pub(super) const SEARCHED: usize = 50;

/// A worksheet, a Markdown table, or a whole text file.
#[derive(Default)]
pub(super) struct Grid {
    /// The worksheet's name, or the heading above the table. Empty for a whole file.
    pub(super) name: String,
    /// Only those that hold something.
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    /// As a spreadsheet or an editor numbers it.
    pub(super) number: usize,
    /// Only those that hold something, each with its column. An error says what the cell holds, and the fix.
    pub(super) cells: Vec<(usize, Result<String, String>)>,
}

impl Row {
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(|(_, cell)| cell.as_deref().ok())
    }
}

impl Grid {
    fn called(name: &str) -> Grid {
        Grid { name: name.into(), rows: Vec::new() }
    }

    /// Cells come in reading order.
    fn add(&mut self, number: usize, column: usize, cell: Result<String, String>) -> Result<()> {
        let cell = cell.map(|text| unguarded(text.trim()).to_owned());
        if cell.as_ref().is_ok_and(String::is_empty) {
            return Ok(());
        }
        if column >= MOST_COLUMNS {
            refuse!("row {number} is past the limit of {MOST_COLUMNS} columns; save the list alone");
        }
        match self.rows.last_mut().filter(|row| row.number == number) {
            Some(row) => row.cells.push((column, cell)),
            None => self.rows.push(Row { number, cells: vec![(column, cell)] }),
        }
        if self.rows.len() > MOST_ROWS {
            refuse!("it is past the limit of {} rows; split it up", words::thousands(MOST_ROWS as u64));
        }
        Ok(())
    }
}

/// `headings_named` counts the columns of a list that a line names.
pub(super) fn read_text(text: &str, headings_named: impl Fn(&str) -> usize) -> Result<Vec<Grid>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let tables = markdown::read(&text)?;
    if !tables.is_empty() {
        return Ok(tables);
    }
    let top: Vec<&str> = top_lines(&text).collect();
    let headings = top.into_iter().rev().max_by_key(|line| headings_named(line)).unwrap_or_default();
    let grid = match delimited::separator_of_rolls(&text) {
        (_, separated) if lines::is_table(&text, separated) && headings_named(headings) < 2 => lines::read(&text, 1)?,
        (separator, 2..) if headings_named(headings) < 2 => delimited::read(&text, separator)?,
        _ => delimited::read(&text, delimited::separator_in(headings))?,
    };
    Ok(vec![grid])
}

fn top_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
    lines.take(SEARCHED).filter(|line| line.len() < 10_000)
}

/// Whether a spreadsheet would run it, were it not for any apostrophes in front.
fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub(super) fn guarded(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) && cell.parse::<i64>().is_err() { format!("'{cell}").into() } else { cell.into() }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}
