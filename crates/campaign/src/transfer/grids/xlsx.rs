//! Excel's workbooks, which keep a cell's value apart from the format that shows it.

use std::{collections::HashMap, io::Cursor};

use calamine::{Data, Dimensions, Reader, Style, Xlsx};
use spellwright_kit::{Result, words};
use ssfmt::{FormatOptions, NumberFormat};

use super::{
    Grid,
    workbook::{Bytes, CELL_BYTES, Merged, UNWORKED, as_shown, check_size, damaged, empty_grids, fill_down, text},
};

/// Excel's own limit, in characters.
const LONGEST_FORMAT: usize = 255;

/// An error says what the cell holds, and the fix.
type Format = Result<NumberFormat, String>;

/// The number formats in one worksheet.
#[derive(Default)]
struct Formats {
    by_style: HashMap<usize, Option<Format>>,
    /// The style of each cell that has a format, by row and column.
    styles: HashMap<(u32, u32), usize>,
}

impl Formats {
    fn of(workbook: &mut Xlsx<Bytes<'_>>, sheet: &str) -> Result<Formats> {
        let mut formats = Formats::default();
        let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some((row, column, style)) = cells.next_style_id().map_err(damaged)? {
            if formats.by_style.entry(style).or_insert_with(|| format_in(&cells.styles()[style])).is_some() {
                formats.styles.insert((row, column), style);
                check_size(formats.styles.len() as u64 * CELL_BYTES)?;
            }
        }
        Ok(formats)
    }

    fn show(&self, place: (u32, u32), value: &Data, options: &FormatOptions) -> Result<String, String> {
        match (value, self.styles.get(&place).and_then(|style| self.by_style[style].as_ref())) {
            (Data::Float(number), Some(format)) => {
                Ok(as_shown(*number, &format.as_ref().map_err(String::clone)?.format(*number, options)))
            }
            (Data::String(text), Some(Ok(format))) if !text.is_empty() => Ok(show_text(text, format, options)),
            _ => text(value),
        }
    }
}

/// A format's last section is for text if it has an `@`, but the library looks only in a fourth.
fn show_text(text: &str, format: &NumberFormat, options: &FormatOptions) -> String {
    match format.sections().last().filter(|section| section.has_text_placeholder()) {
        Some(section) => NumberFormat::from_sections(vec![section.clone(); 4]).format_text(text, options),
        None => text.into(),
    }
}

/// `None` for a style that shows values as they are.
fn format_in(style: &Style) -> Option<Format> {
    let given = style.number_format.as_ref()?;
    let built_in = given.format_id.and_then(ssfmt::format_code_from_id);
    let code = Some(given.format_code.as_str()).filter(|code| !code.eq_ignore_ascii_case("general")).or(built_in)?;
    // The library would drop the unit from `1/2 hour`.
    let is_fraction_of_a_unit = code.contains("?/") && code.contains(char::is_alphabetic);
    let is_readable = code.chars().count() <= LONGEST_FORMAT && !is_fraction_of_a_unit;
    let format = is_readable.then(|| NumberFormat::parse(code).ok()).flatten();
    let unread = || format!("a number in the format `{}`; make that cell text", words::excerpt(code));
    (!["General", "@"].contains(&code)).then(|| format.ok_or_else(unread))
}

/// Cell by cell, since one cell in a far corner would otherwise take memory for all that lie before it.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut grids = empty_grids(&workbook);
    let options = FormatOptions::default();
    let mut size = 0;
    for grid in &mut grids {
        let formats = Formats::of(&mut workbook, &grid.name)?;
        let mut cells = workbook.worksheet_cells_reader(&grid.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let text = match cell.value.into() {
                Data::Empty if cell.formula.is_some() => Err(UNWORKED.into()),
                value => formats.show(cell.pos, &value, &options),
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
