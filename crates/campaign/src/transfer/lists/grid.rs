//! Delimited text as rows of cells, and cells as CSV that a spreadsheet shows as text.

use std::borrow::Cow;

use spellwright_kit::{Refusal, Result, refuse, words};

use super::header;

pub(super) const MOST_ROWS: usize = 100_000;
pub(super) const MOST_COLUMNS: usize = 1_000;
/// Ends the text while it is read. If it turns up inside a cell, a quote was never closed.
const END: &str = "\0";

/// A worksheet, or a whole CSV file.
pub(in crate::transfer) struct Grid {
    /// Empty for a CSV file.
    pub(in crate::transfer) name: String,
    /// Only those that hold something.
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    /// As a spreadsheet numbers it.
    pub(super) number: usize,
    /// Only those that hold something, each with its column. An error says what the cell holds, and the fix.
    pub(super) cells: Vec<(usize, Result<String, String>)>,
}

impl Grid {
    /// Cells come in reading order.
    pub(super) fn add(&mut self, number: usize, column: usize, cell: Result<String, String>) -> Result<()> {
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

pub(in crate::transfer) fn read_text(text: &str) -> Result<Grid> {
    // Titles and prose would mislead the sniffer, so it is shown the headings alone.
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(header::likely_line(text).as_bytes());
    let separator = sniffed.map_or(b',', |found| found.dialect.delimiter);
    let ended = format!("{}\n{END}", text.replace("\r\n", "\n").replace('\r', "\n"));
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(ended.as_bytes());
    let (mut grid, mut number, mut widths) = (Grid { name: String::new(), rows: Vec::new() }, 0, [0; 3]);
    for record in reader.records() {
        let record = record.map_err(|fault| Refusal::new(fault.to_string()))?;
        // The reader passes over empty lines, but a spreadsheet counts them.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + ended[start..].bytes().take_while(|byte| *byte == b'\n').count();
        match record.iter().next_back() {
            Some(END) => break,
            Some(last) if last.ends_with(END) => {
                refuse!(
                    "a quotation mark in row {number} is never closed, so it may be cut short; close it, or save it again"
                )
            }
            _ => widths = [widths[1], widths[2], record.len()],
        }
        record.iter().enumerate().try_for_each(|(column, cell)| grid.add(number, column, Ok(cell.into())))?;
    }
    if !text.ends_with(['\n', '\r']) && widths[0] == widths[1] && (2..widths[1]).contains(&widths[2]) {
        refuse!("its last row stops early, so it may be cut short; save it again, or end that row with a line break");
    }
    Ok(grid)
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
