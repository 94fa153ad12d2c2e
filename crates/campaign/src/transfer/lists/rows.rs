//! The rows under a header: entries, section headings and mistakes.

use spellwright_kit::{Column, Input, Kind, Refusal, Result, limits, names, refuse, words};

use super::header::{Header, NAME};
use crate::transfer::{
    grids::{Grid, Row},
    markup,
};

#[derive(Default)]
pub(super) struct Records {
    pub(super) records: Vec<Record>,
    /// The rows that were taken for headings or sums.
    pub(super) sections: Vec<String>,
    /// The rows whose secret text was left out.
    pub(super) with_secrets: Vec<String>,
}

/// A row that means to be an entry.
pub(super) struct Record {
    /// `row 7`, with its worksheet if there are several.
    pub(super) place: String,
    pub(super) cells: Result<Input>,
}

/// A field, and the value that a heading gives it.
type Section = (String, String);

enum Role<'a> {
    Entry,
    Sum(&'a str),
    Heading(&'a str, Option<Section>),
    /// A name and nothing else.
    Unclear(&'a str),
}

pub(super) fn records(grid: &Grid, header: &Header<'_>, name_the_sheet: bool) -> Records {
    let sheet = if name_the_sheet { format!(" of {}", words::excerpt(&grid.name)) } else { String::new() };
    let Records { mut records, mut sections, mut with_secrets } = Records::default();
    let under = grid.rows[header.at + 1..].iter().filter(|row| row.cells != grid.rows[header.at].cells);
    let mut rows: Vec<(&Row, Role<'_>)> =
        under.filter(|row| !is_filler(row, header)).map(|row| (row, role(row, header))).collect();
    find_bare_headings(&mut rows);
    let above = header.at.checked_sub(1).and_then(|at| grid.rows[at].cells[0].1.as_deref().ok());
    let (title, of_the_sheet) = (above.and_then(|title| header.list.section(title)), header.list.section(&grid.name));
    let mut read =
        rows.iter().filter_map(|(_, role)| if let Role::Heading(_, read) = role { read.clone() } else { None });
    let sorted_by = title.clone().or_else(|| read.next()).map(|(field, _)| field);
    // `unread` is a heading that gives nothing where others do. That matters once a row under it has no value.
    let (mut section, mut unread) = (title.or(of_the_sheet.clone()), None);
    for (row, role) in rows {
        let place = format!("row {}{sheet}", row.number);
        if let Role::Sum(text) | Role::Heading(text, _) = role {
            sections.push(format!("{place} (`{}`)", words::excerpt(text)));
        }
        match role {
            Role::Sum(_) => {}
            Role::Heading(text, read) => {
                unread = sorted_by
                    .as_ref()
                    .filter(|field| read.as_ref().is_none_or(|(given, _)| given != *field))
                    .map(|field| (place, text, field));
                section = read.or(of_the_sheet.clone());
            }
            Role::Unclear(text) => {
                let why = format!(
                    "`{}` stands alone, and could be a heading or an unfinished {}; fill the row in, or end a heading with a colon",
                    words::excerpt(text),
                    header.list.one
                );
                records.push(Record { place, cells: Err(Refusal::new(why)) });
            }
            Role::Entry => {
                let mut had_secret = false;
                let cells = cells(row, header, section.as_ref(), &mut had_secret);
                with_secrets.extend(had_secret.then(|| place.clone()));
                let lacks = |field: &String| cells.as_ref().is_ok_and(|it| it.get(field).is_none_or(String::is_empty));
                if let Some((place, text, field)) = unread.take_if(|(_, _, field)| lacks(field)) {
                    let why = format!(
                        "`{}` names no {field}, as other headings do; mend it, or give the rows under it a {field}",
                        words::excerpt(text)
                    );
                    records.push(Record { place, cells: Err(Refusal::new(why)) });
                }
                records.push(Record { place, cells });
            }
        }
    }
    Records { records, sections, with_secrets }
}

/// A rule, a row of dots, or a spare row that has only its number, a formula's 0 or an unticked box.
fn is_filler(row: &Row, header: &Header<'_>) -> bool {
    row.cells.iter().all(|(column, cell)| {
        let Ok(text) = cell else { return false };
        let is_spare = match header.fields.get(column) {
            Some(Some(NAME)) => false,
            Some(Some(_)) => text == "0" || text.eq_ignore_ascii_case("false"),
            Some(None) | None => text.parse::<u32>().is_ok() || text.eq_ignore_ascii_case("false"),
        };
        is_spare || Column::is_blank(text) || text.chars().all(|c| c.is_ascii_punctuation() || " –—…·•─═".contains(c))
    })
}

fn role<'a>(row: &'a Row, header: &Header<'_>) -> Role<'a> {
    let is_name = |column: &usize| header.fields.get(column) == Some(&Some(NAME));
    match row.cells.as_slice() {
        [(column, Ok(text))] if Some(column) <= header.fields.keys().min() || is_name(column) => {
            match header.list.section(text) {
                None if is_name(column) && could_be_a_name(text, header.list.key) => Role::Unclear(text),
                section => Role::Heading(text, section),
            }
        }
        [(_, Ok(text)), figures @ ..] if is_sum(text) && figures.iter().all(|(_, cell)| is_figure(cell)) => {
            Role::Sum(text)
        }
        _ => Role::Entry,
    }
}

/// A bare name above entries is a heading where it looks like one: at the top, after a gap, in capitals, or among others.
fn find_bare_headings(rows: &mut [(&Row, Role<'_>)]) {
    let lone = rows.iter().filter(|(_, role)| matches!(role, Role::Heading(..) | Role::Unclear(_))).count();
    for at in 0..rows.len() {
        let Role::Unclear(text) = rows[at].1 else { continue };
        let is_set_apart = at == 0
            || rows[at - 1].0.number + 1 < rows[at].0.number
            || (text == text.to_uppercase() && text != text.to_lowercase());
        if matches!(rows.get(at + 1), Some((_, Role::Entry))) && (is_set_apart || lone > 1) {
            rows[at].1 = Role::Heading(text, None);
        }
    }
}

/// Not `Combat:`, `— Combat —`, `Combat spells`, `Total` or a remark.
fn could_be_a_name(text: &str, plural: &str) -> bool {
    let is_ornate =
        text.starts_with(|c: char| !c.is_alphanumeric() && !"'‘\"“¡¿".contains(c)) || text.ends_with([':', '.']);
    let names_the_list = names::fold(text).split(' ').any(|word| word == plural);
    !(is_ornate || names_the_list || is_sum(text) || text.chars().count() > limits::NAME)
}

fn is_sum(label: &str) -> bool {
    ["total", "totals", "subtotal", "grand total", "sum"].contains(&names::fold(label.trim_end_matches(':')).as_str())
}

/// A sum may be a formula that has gone wrong, or has not been worked out.
fn is_figure(cell: &Result<String, String>) -> bool {
    !cell.as_ref().is_ok_and(|text| text.contains(char::is_alphabetic))
}

/// Adds a cell to those of other columns that give the same field.
fn join(joined: &mut String, text: &str, is_prose: impl Fn() -> bool) {
    if Column::is_blank(joined) {
        text.clone_into(joined);
    } else if !Column::is_blank(text) {
        joined.extend([if joined.ends_with(['.', '!', '?']) && is_prose() { " " } else { ", " }, text]);
    }
}

fn cells(row: &Row, header: &Header<'_>, section: Option<&Section>, had_secret: &mut bool) -> Result<Input> {
    let mut cells: Input = header.fields.values().flatten().map(|field| ((*field).into(), String::new())).collect();
    let last = header.fields.keys().max();
    for (column, cell) in &row.cells {
        match (header.fields.get(column), cell) {
            // A name is how an entry is found again, so it stays as it was typed.
            (Some(Some(NAME)), Ok(text)) => text.clone_into(&mut cells[NAME]),
            (Some(Some(field)), Ok(text)) => {
                let plain = markup::from_cell(text)?;
                *had_secret |= plain.had_secret;
                let text = &plain.text;
                let unit = header.units.get(column).filter(|_| text.parse::<f32>().is_ok_and(f32::is_finite));
                let counted = unit.map(|unit| format!("{text} {unit}"));
                let is_prose = || header.list.field(field).is_some_and(|it| matches!(it.kind, Kind::Note));
                join(&mut cells[*field], counted.as_ref().unwrap_or(text), is_prose);
            }
            (Some(Some(field)), Err(what)) => refuse!("`{field}` holds {what}"),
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
