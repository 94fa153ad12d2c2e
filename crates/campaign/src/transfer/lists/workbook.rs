//! Excel and OpenDocument workbooks as rows of cells, without letting a small file become a huge one.

use std::io::{self, BufReader, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use spellwright_kit::{Refusal, Result, refuse};
use zip::ZipArchive;

use super::grid::Grid;

/// In bytes, both as XML and as cells.
const MOST_UNPACKED: u64 = 200_000_000;
const CELL_BYTES: u64 = size_of::<Data>() as u64;

type Bytes<'a> = Cursor<&'a [u8]>;

fn damaged(fault: impl std::fmt::Display) -> Refusal {
    Refusal::new(format!("it is cut short, damaged or not a workbook ({fault}); save it again as xlsx, ods or CSV"))
}

fn check_size(bytes: u64) -> Result<()> {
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
        Ok(content) => check_repeats(content).and_then(|()| ods(Ods::new(Cursor::new(bytes)).map_err(damaged)?)),
        Err(_) => xlsx(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?),
    }
}

fn empty_grids<'a>(workbook: &impl Reader<Bytes<'a>>) -> Vec<Grid> {
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    shown.map(|sheet| Grid { name: sheet.name.clone(), rows: Vec::new() }).collect()
}

fn text(cell: &Data) -> Result<String, String> {
    match cell {
        Data::Error(error) => Err(format!("the error {error}")),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => Err("a date or a time".into()),
        other => Ok(other.to_string()),
    }
}

/// Cell by cell, since one cell in a far corner would otherwise take memory for all that lie before it.
fn xlsx(mut workbook: Xlsx<Bytes<'_>>) -> Result<Vec<Grid>> {
    let (mut grids, mut size) = (empty_grids(&workbook), 0);
    for grid in &mut grids {
        let mut cells = workbook.worksheet_cells_reader(&grid.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), text) = (cell.get_position(), text(&cell.get_value().clone().into()));
            // One long text can be shared by any number of cells.
            size += text.as_ref().map_or(0, String::len) as u64;
            check_size(size)?;
            grid.add(row as usize + 1, column as usize, text)?;
        }
    }
    Ok(grids)
}

fn ods(mut workbook: Ods<Bytes<'_>>) -> Result<Vec<Grid>> {
    let mut grids = empty_grids(&workbook);
    for grid in &mut grids {
        let range = workbook.worksheet_range(&grid.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            grid.add(top as usize + row + 1, left as usize + column, text(cell))?;
        }
    }
    Ok(grids)
}

/// OpenDocument can repeat a row or a cell any number of times, and the reader spells them all out
/// on opening. This adds up what that would take. Empty repeats at the end of a sheet cost nothing.
fn check_repeats(content: impl Read) -> Result<()> {
    let repeats = |tag: &BytesStart<'_>, key: &str| {
        let number = tag.try_get_attribute(key).ok().flatten().and_then(|given| given.value.parse::<u64>().ok());
        number.unwrap_or(1).min(1 << 24)
    };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut rows, mut columns, mut row_repeats, mut copies) = (0_u64, 0_u64, 1, 1_u64);
    let (mut size, mut width, mut area) = (0_u64, 0, 0);
    loop {
        buffer.clear();
        let letters = match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table" => {
                    (size, rows, width, area) = (size + area, 0, 0, 0);
                    0
                }
                "table:table-row" => {
                    row_repeats = repeats(&tag, "table:number-rows-repeated");
                    (rows, columns) = (rows + row_repeats, 0);
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let across = repeats(&tag, "table:number-columns-repeated");
                    (columns, copies) = (columns + across, across * row_repeats);
                    if tag.contains("office:") { tag.len() } else { 0 }
                }
                "text:s" => repeats(&tag, "text:c") as usize,
                _ => 0,
            },
            Event::End(_) => 0,
            other => other.trim().len(),
        };
        if letters > 0 {
            width = width.max(columns);
            area = rows.saturating_mul(width).saturating_mul(CELL_BYTES);
            size = size.saturating_add(copies.saturating_mul(letters as u64));
            check_size(size.saturating_add(area))?;
        }
    }
}
