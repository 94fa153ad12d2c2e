//! The rows under a header: entries, section headings and mistakes.

use spellwright_kit::{Input, Result, names, refuse, words};

use super::{
    grid::{Grid, Row},
    header::{Header, NAME},
};

/// A row that means to be an entry.
pub(super) struct Record {
    /// `row 7`, with its worksheet if there are several.
    pub(super) place: String,
    pub(super) cells: Result<Input>,
}

/// Also gives the rows that were taken for headings or sums.
pub(super) fn records(grid: &Grid, header: &Header<'_>, name_the_sheet: bool) -> (Vec<Record>, Vec<String>) {
    let sheet = if name_the_sheet { format!(" of {}", words::excerpt(&grid.name)) } else { String::new() };
    let (mut records, mut sections) = (Vec::new(), Vec::new());
    let (headings, first) = (&grid.rows[header.at].cells, header.fields.keys().min());
    let above = header.at.checked_sub(1).and_then(|at| grid.rows[at].cells[0].1.as_deref().ok());
    let of_the_sheet = header.list.section(&grid.name);
    let mut section = above.and_then(|title| header.list.section(title)).or(of_the_sheet.clone());
    for row in grid.rows[header.at + 1..].iter().filter(|row| row.cells != *headings) {
        let place = format!("row {}{sheet}", row.number);
        match row.cells.as_slice() {
            [(column, Ok(text))] if Some(column) <= first || header.fields.get(column) == Some(&Some(NAME)) => {
                section = header.list.section(text).or(of_the_sheet.clone());
                sections.push(format!("{place} (`{}`)", words::excerpt(text)));
            }
            [(_, Ok(text)), figures @ ..] if is_sum(text) && figures.iter().all(|(_, cell)| is_number(cell)) => {
                sections.push(format!("{place} (`{}`)", words::excerpt(text)));
            }
            _ => records.push(Record { place, cells: cells(row, header, section.as_ref()) }),
        }
    }
    (records, sections)
}

fn is_sum(label: &str) -> bool {
    ["total", "totals", "subtotal", "grand total", "sum"].contains(&names::fold(label.trim_end_matches(':')).as_str())
}

fn is_number(cell: &Result<String, String>) -> bool {
    cell.as_ref().is_ok_and(|text| !text.contains(char::is_alphabetic))
}

fn cells(row: &Row, header: &Header<'_>, section: Option<&(String, String)>) -> Result<Input> {
    let mut cells: Input = header.fields.values().flatten().map(|field| ((*field).into(), String::new())).collect();
    let last = header.fields.keys().max();
    for (column, cell) in &row.cells {
        match (header.fields.get(column), cell) {
            (Some(Some(field)), Ok(text)) => {
                let joined = &mut cells[*field];
                joined.extend((!joined.is_empty()).then_some(", "));
                joined.push_str(text);
            }
            (Some(Some(field)), Err(what)) => refuse!("`{field}` holds {what}; make that cell text"),
            (None, Ok(text)) if Some(column) > last => refuse!(
                "`{}` lies beyond the last heading; head its column, or put quotes round a cell that holds the separator",
                words::excerpt(text)
            ),
            _ => {}
        }
    }
    if let Some((field, value)) = section.filter(|(field, _)| cells.get(field).is_none_or(String::is_empty)) {
        cells.insert(field.clone(), value.clone());
    }
    if names::fold(&cells[NAME]).is_empty() {
        refuse!("it has no name; give it one, or remove the row");
    }
    Ok(cells)
}
