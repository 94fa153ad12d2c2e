//! CSV, with any of its usual separators.

use spellwright_kit::{Refusal, Result, RollTable, Rolls, refuse};

use super::{Grid, top_lines};

/// Ends the text while it is read. If it turns up inside a cell, a quote was never closed.
const END: &str = "\0";

/// Titles and prose would mislead the sniffer, so it is shown the headings alone.
pub(super) fn separator_in(headings: &str) -> u8 {
    csv_nose::Sniffer::new().sniff_bytes(headings.as_bytes()).map_or(b',', |found| found.dialect.delimiter)
}

/// The separator that sets rolls or their heading apart in the most lines near the top, and in how many.
pub(super) fn separator_of_rolls(text: &str) -> (u8, usize) {
    let has_rolls = |line: &str, separator: u8| {
        let cells: Vec<&str> = line.split(char::from(separator)).map(|cell| cell.trim().trim_matches('"')).collect();
        cells.len() > 1 && (RollTable::is_headed_by(&cells) || cells.iter().any(|cell| Rolls::read(cell).is_some()))
    };
    let counted = |separator: u8| (separator, top_lines(text).filter(|line| has_rolls(line, separator)).count());
    // A tie goes to the last, which is the least likely to be in prose.
    b",;|\t".map(counted).into_iter().max_by_key(|(_, lines)| *lines).expect("there are four")
}

pub(super) fn read(text: &str, separator: u8) -> Result<Grid> {
    let ended = format!("{text}\n{END}");
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(ended.as_bytes());
    let mut grid = Grid::default();
    let mut number = 0;
    let mut widths = [0; 3];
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
    if !text.ends_with('\n') && widths[0] == widths[1] && (2..widths[1]).contains(&widths[2]) {
        refuse!("its last row stops early, so it may be cut short; save it again, or end that row with a line break");
    }
    Ok(grid)
}
