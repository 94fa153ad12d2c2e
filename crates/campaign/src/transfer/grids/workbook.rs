//! What Excel and OpenDocument workbooks share: cells as they were seen, and not letting a small file become a huge one.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible};
use spellwright_kit::{Refusal, Result, refuse};
use zip::ZipArchive;

use super::{Grid, Row, ods, xlsx};

/// In bytes, both as XML and as cells.
const MOST_UNPACKED: u64 = 200_000_000;
pub(super) const CELL_BYTES: u64 = size_of::<Data>() as u64;

pub(super) const UNWORKED: &str = "a formula with no saved result; open the file in a spreadsheet, and save it again";

/// A cell that is merged with those below it. Rows and columns count from 0.
pub(super) struct Merged {
    pub(super) top: usize,
    pub(super) bottom: usize,
    pub(super) column: usize,
}

pub(super) type Bytes<'a> = Cursor<&'a [u8]>;

pub(super) fn damaged(fault: impl std::fmt::Display) -> Refusal {
    Refusal::new(format!("it is cut short, damaged or not a workbook ({fault}); save it again as xlsx, ods or CSV"))
}

pub(super) fn check_size(bytes: u64) -> Result<()> {
    if bytes > MOST_UNPACKED {
        refuse!("it unpacks to more than the limit of {} MB; save the list alone", MOST_UNPACKED / 1_000_000);
    }
    Ok(())
}

/// The worksheets that are not hidden.
pub(in crate::transfer) fn read_workbook(bytes: &[u8]) -> Result<Vec<Grid>> {
    let (mut archive, mut unpacked) = (ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, 0);
    // The sizes that an archive states can be false, so they are measured.
    for at in 0..archive.len() {
        let mut part = archive.by_index(at).map_err(damaged)?.take(MOST_UNPACKED - unpacked + 1);
        unpacked += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        check_size(unpacked)?;
    }
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(bytes, content),
        Err(_) => xlsx::read(bytes),
    }
}

pub(super) fn empty_grids<'a>(workbook: &impl Reader<Bytes<'a>>) -> Vec<Grid> {
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    shown.map(|sheet| Grid::called(&sheet.name)).collect()
}

pub(super) fn text(cell: &Data) -> Result<String, String> {
    match cell {
        Data::Error(error) => Err(format!("the error {error}; make that cell text")),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            Err("a date or a time; make that cell text".into())
        }
        other => Ok(other.to_string()),
    }
}

/// A number as its format shows it, unless that only adds zeros or groups its digits.
pub(super) fn as_shown(number: f64, shown: &str) -> String {
    let is_same = |(groups, point): (char, &str)| {
        let plain = shown.replace(|c: char| c == groups || c.is_whitespace(), "").replace(point, ".");
        plain.parse() == Ok(number)
    };
    if [(',', "."), ('.', ",")].into_iter().any(is_same) { number.to_string() } else { shown.into() }
}

/// A merged cell belongs to every row beside it. One that is merged across is a title, and stays one cell.
pub(super) fn fill_down(grid: &mut Grid, &Merged { top, bottom, column }: &Merged, size: &mut u64) -> Result<()> {
    let place = |row: &Row| row.cells.binary_search_by_key(&column, |(column, _)| *column);
    let Ok(first) = grid.rows.binary_search_by_key(&(top + 1), |row| row.number) else { return Ok(()) };
    let Ok(cell) = place(&grid.rows[first]).map(|at| grid.rows[first].cells[at].clone()) else { return Ok(()) };
    for row in grid.rows[first + 1..].iter_mut().take_while(|row| row.number <= bottom + 1) {
        *size += CELL_BYTES + cell.1.as_ref().map_or(0, String::len) as u64;
        check_size(*size)?;
        match place(row) {
            Ok(at) => row.cells[at].clone_from(&cell),
            Err(at) => row.cells.insert(at, cell.clone()),
        }
    }
    Ok(())
}
