//! OpenDocument's workbooks, and what the reader leaves out of them.

use std::{
    collections::{BTreeMap, HashMap},
    io::{BufReader, Cursor, Read},
    ops::Range,
};

use calamine::{Data, Ods, Reader};
use quick_xml::{
    escape::unescape,
    events::{BytesStart, Event},
};
use spellwright_kit::Result;

use super::{
    Grid,
    workbook::{CELL_BYTES, Merged, UNWORKED, as_shown, check_size, damaged, empty_grids, fill_down, text},
};

/// What the reader leaves out of a worksheet.
#[derive(Default)]
struct Unread {
    merged: Vec<Merged>,
    /// The row and column of each formula that has no result.
    unworked: Vec<(usize, usize)>,
    shown: Vec<Shown>,
}

/// The text that a number is shown as, and the cells that repeat it.
struct Shown {
    rows: Range<usize>,
    columns: Range<usize>,
    text: String,
}

/// `content` is the workbook's `content.xml`.
pub(super) fn read(bytes: &[u8], content: impl Read) -> Result<Vec<Grid>> {
    let unread = survey(content)?;
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut unread: HashMap<String, Unread> = workbook.sheet_names().into_iter().zip(unread).collect();
    let mut grids = empty_grids(&workbook);
    let mut size = 0;
    for grid in &mut grids {
        let Unread { merged, unworked, shown } = unread.remove(&grid.name).unwrap_or_default();
        let shown: HashMap<(usize, usize), &str> = shown.iter().flat_map(Shown::cells).collect();
        let range = workbook.worksheet_range(&grid.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let used =
            range.used_cells().map(|(row, column, cell)| ((top as usize + row, left as usize + column), Some(cell)));
        let cells: BTreeMap<_, _> = used.chain(unworked.into_iter().map(|place| (place, None))).collect();
        for ((row, column), cell) in cells {
            let text = match (cell, shown.get(&(row, column))) {
                (None, _) => Err(UNWORKED.into()),
                (Some(Data::Float(number)), Some(shown)) if !shown.is_empty() => Ok(as_shown(*number, shown)),
                (Some(cell), _) => text(cell),
            };
            grid.add(row + 1, column, text)?;
        }
        merged.iter().try_for_each(|merged| fill_down(grid, merged, &mut size))?;
    }
    Ok(grids)
}

impl Shown {
    fn cells(&self) -> impl Iterator<Item = ((usize, usize), &str)> {
        self.rows
            .clone()
            .flat_map(move |row| self.columns.clone().map(move |column| ((row, column), self.text.as_str())))
    }
}

/// Gathers the text inside a number's cell, apart from any comment on it.
#[derive(Default)]
struct Gathering {
    cell: Option<Shown>,
    is_in_comment: bool,
}

impl Gathering {
    /// Gives the cell once it ends.
    fn take(&mut self, event: &Event<'_>) -> Option<Shown> {
        let text = &mut self.cell.as_mut()?.text;
        match event {
            Event::Start(tag) if tag.name().as_ref() == "office:annotation" => self.is_in_comment = true,
            Event::End(tag) if tag.name().as_ref() == "office:annotation" => self.is_in_comment = false,
            Event::End(tag) if tag.name().as_ref().ends_with("table-cell") => return self.cell.take(),
            _ if self.is_in_comment => {}
            Event::Text(letters) if !letters.trim().is_empty() => text.push_str(letters),
            Event::GeneralRef(name) => text.extend(unescape(&format!("&{};", &**name)).ok()),
            Event::Empty(tag) if tag.name().as_ref() == "text:s" => text.push(' '),
            _ => {}
        }
        None
    }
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
    let mut gathering = Gathering::default();
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer).map_err(damaged)?;
        if let Some((cell, sheet)) = gathering.take(&event).zip(sheets.last_mut()) {
            sheet.shown.push(cell);
        }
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
                    if let Some(Unread { merged, unworked, .. }) = sheets.last_mut() {
                        let is_unworked = is_hollow && !has_value && tag.contains("table:formula");
                        unworked.extend(is_unworked.then_some((top, column)));
                        merged.extend((down > 1).then(|| Merged { top, bottom: top + down - 1, column }));
                    }
                    let across = repeats(&tag, "table:number-columns-repeated");
                    (columns, copies) = (columns + across, across * row_repeats);
                    gathering.cell = (!is_hollow && tag.contains("office:value=")).then(|| Shown {
                        rows: top..rows as usize,
                        columns: column..columns as usize,
                        text: String::new(),
                    });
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
