//! Excel and OpenDocument workbooks as rows of cells, without letting a small file become a huge one.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, BufReader, Cursor, Read},
};

use calamine::{Data, Dimensions, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use spellwright_kit::{Refusal, Result, refuse};
use zip::ZipArchive;

use super::grid::{Grid, Row};

/// In bytes, both as XML and as cells.
const MOST_UNPACKED: u64 = 200_000_000;
const CELL_BYTES: u64 = size_of::<Data>() as u64;

const UNWORKED: &str = "a formula with no saved result; open the file in a spreadsheet, and save it again";

/// A cell that is merged with those below it. Rows and columns count from 0.
struct Merged {
    top: usize,
    bottom: usize,
    column: usize,
}

/// What the reader leaves out of an OpenDocument worksheet.
#[derive(Default)]
struct Unread {
    merged: Vec<Merged>,
    /// The row and column of each formula that has no result.
    unworked: Vec<(usize, usize)>,
}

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
        Ok(content) => survey(content).and_then(|unread| ods(Ods::new(Cursor::new(bytes)).map_err(damaged)?, unread)),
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
        Data::Error(error) => Err(format!("the error {error}; make that cell text")),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            Err("a date or a time; make that cell text".into())
        }
        other => Ok(other.to_string()),
    }
}

/// Cell by cell, since one cell in a far corner would otherwise take memory for all that lie before it.
fn xlsx(mut workbook: Xlsx<Bytes<'_>>) -> Result<Vec<Grid>> {
    let (mut grids, mut size) = (empty_grids(&workbook), 0);
    for grid in &mut grids {
        let mut cells = workbook.worksheet_cells_reader(&grid.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let text = match cell.value.into() {
                Data::Empty if cell.formula.is_some() => Err(UNWORKED.into()),
                value => text(&value),
            };
            // One long text can be shared by any number of cells.
            size += text.as_ref().map_or(0, String::len) as u64;
            check_size(size)?;
            grid.add(cell.pos.0 as usize + 1, cell.pos.1 as usize, text)?;
        }
        drop(cells);
        for Dimensions { start, end } in workbook.merge_cells_by_sheet_name(&grid.name).map_err(damaged)? {
            let merged = Merged { top: start.0 as usize, bottom: end.0 as usize, column: start.1 as usize };
            fill_down(grid, &merged, &mut size)?;
        }
    }
    Ok(grids)
}

fn ods(mut workbook: Ods<Bytes<'_>>, unread: Vec<Unread>) -> Result<Vec<Grid>> {
    let mut unread: HashMap<String, Unread> = workbook.sheet_names().into_iter().zip(unread).collect();
    let (mut grids, mut size) = (empty_grids(&workbook), 0);
    for grid in &mut grids {
        let Unread { merged, unworked } = unread.remove(&grid.name).unwrap_or_default();
        let range = workbook.worksheet_range(&grid.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let used =
            range.used_cells().map(|(row, column, cell)| ((top as usize + row, left as usize + column), Some(cell)));
        let cells: BTreeMap<_, _> = used.chain(unworked.into_iter().map(|place| (place, None))).collect();
        for ((row, column), cell) in cells {
            grid.add(row + 1, column, cell.map_or_else(|| Err(UNWORKED.into()), text))?;
        }
        merged.iter().try_for_each(|merged| fill_down(grid, merged, &mut size))?;
    }
    Ok(grids)
}

/// A merged cell belongs to every row beside it. One that is merged across is a title, and stays one cell.
fn fill_down(grid: &mut Grid, &Merged { top, bottom, column }: &Merged, size: &mut u64) -> Result<()> {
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

/// OpenDocument can repeat a row or a cell any number of times, and the reader spells them all out
/// on opening. This adds up what that would take. Empty repeats at the end of a sheet cost nothing.
/// On the way, it notes what the reader will leave out of each worksheet.
fn survey(content: impl Read) -> Result<Vec<Unread>> {
    let repeats = |tag: &BytesStart<'_>, key: &str| {
        let number = tag.try_get_attribute(key).ok().flatten().and_then(|given| given.value.parse::<u64>().ok());
        number.unwrap_or(1).min(1 << 24)
    };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut rows, mut columns, mut row_repeats, mut copies) = (0_u64, 0_u64, 1, 1_u64);
    let (mut size, mut width, mut area) = (0_u64, 0, 0);
    let mut sheets: Vec<Unread> = Vec::new();
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer).map_err(damaged)?;
        let is_hollow = matches!(event, Event::Empty(_));
        let letters = match event {
            Event::Eof => return Ok(sheets),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table" => {
                    (size, rows, width, area) = (size + area, 0, 0, 0);
                    sheets.push(Unread::default());
                    0
                }
                "table:table-row" => {
                    row_repeats = repeats(&tag, "table:number-rows-repeated");
                    (rows, columns) = (rows + row_repeats, 0);
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let (top, column) = (rows.saturating_sub(row_repeats) as usize, columns as usize);
                    let (down, has_value) =
                        (repeats(&tag, "table:number-rows-spanned") as usize, tag.contains("office:"));
                    if let Some(Unread { merged, unworked }) = sheets.last_mut() {
                        let is_unworked = is_hollow && !has_value && tag.contains("table:formula");
                        unworked.extend(is_unworked.then_some((top, column)));
                        merged.extend((down > 1).then(|| Merged { top, bottom: top + down - 1, column }));
                    }
                    let across = repeats(&tag, "table:number-columns-repeated");
                    (columns, copies) = (columns + across, across * row_repeats);
                    if has_value { tag.len() } else { 0 }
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
