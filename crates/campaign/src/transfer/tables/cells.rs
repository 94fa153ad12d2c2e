//! Roll tables in rows of cells: telling them from other grids, and from each other.

use std::{path::Path, sync::LazyLock};

use regex::Regex;
use spellwright_kit::{
    BadRow, Dice, FromCells, Refusal, Result, RollTable, Rolls, dice_named_in, names, refuse, words,
};

use super::{Found, Read, credit, named_apart};
use crate::transfer::{
    first_few,
    grids::{Grid, Row, SEARCHED},
    markup::{self, pattern},
};

/// Titles that say nothing of their table: `Sheet1`, `d6 Effect`, `sep=;`.
static EMPTY_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:\W|[0-9]*d(?:[0-9]+|%)|[0-9]|dice|die|effects?|results?|roll|sep|sheet|table|text)*$")
});

/// The headings of columns that are for whoever keeps the table, and not for those who hear its results.
static PRIVATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:gm|dm|hidden|private|referee|spoilers?)\b|^(?:comments?|page|remarks?|secrets?|source|status)$")
});

/// How much a grid looks like a roll table.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::transfer) enum Likeness {
    None,
    /// Most of its rows begin with a number.
    Numbered,
    /// It has a heading such as `Min` or `Weight` over numbers, or `d6` over none.
    Headed,
    /// Its headings or its title name dice, or say `Roll`.
    Rolled,
}

fn is_heading(row: &Row) -> bool {
    RollTable::is_headed_by(&row.texts().collect::<Vec<_>>())
}

fn first_roll(row: &Row) -> Option<Rolls> {
    row.texts().find_map(Rolls::read).filter(|_| row.cells.len() > 1)
}

pub(in crate::transfer) fn likeness(grid: &Grid) -> Likeness {
    let top = &grid.rows[..grid.rows.len().min(SEARCHED)];
    let Some(first) = top.iter().position(|row| first_roll(row).is_some()) else {
        let heads_rolls = |row: &Row| row.texts().any(|cell| Dice::parse(cell).is_ok() || names::same(cell, "roll"));
        return if top.first().is_some_and(heads_rolls) { Likeness::Headed } else { Likeness::None };
    };
    let (above, rows) = top.split_at(first);
    let mut said = above.iter().flat_map(Row::texts).chain([grid.name.as_str()]);
    let numbered = rows.iter().filter(|row| row.texts().next().and_then(Rolls::read).is_some());
    match () {
        () if said.any(|text| dice_named_in(text).is_some() || names::same(text, "roll")) => Likeness::Rolled,
        () if above.iter().any(is_heading) => Likeness::Headed,
        () if rows.len() > 1 && 2 * numbered.count() > rows.len() => Likeness::Numbered,
        () => Likeness::None,
    }
}

pub(in crate::transfer) fn from_grids(file: &str, grids: &[&Grid]) -> Vec<Found> {
    let tables = grids.iter().flat_map(|grid| stacked(&grid.rows).into_iter().map(|rows| one(file, &grid.name, rows)));
    named_apart(tables.collect())
}

/// Another table begins with the titles or headings after which the numbers start again.
fn stacked(rows: &[Row]) -> Vec<&[Row]> {
    let mut starts = vec![0];
    let mut first: Option<Rolls> = None;
    // The place and the rolls of the last row that had any.
    let mut last: Option<(usize, Rolls)> = None;
    for (at, rolls) in rows.iter().enumerate().filter_map(|(at, row)| Some((at, first_roll(row)?))) {
        let starts_again = first.is_some_and(|first| rolls.low <= first.low.max(Some(3)));
        if let Some((before, _)) = last.filter(|(before, had)| starts_again && before + 1 < at && rolls.low < had.high)
        {
            starts.push(before + 1);
            first = None;
        }
        first.get_or_insert(rolls);
        last = Some((at, rolls));
    }
    starts.push(rows.len());
    starts.windows(2).map(|ends| &rows[ends[0]..ends[1]]).collect()
}

fn one(file: &str, sheet: &str, rows: &[Row]) -> Found {
    let first = rows.iter().position(|row| first_roll(row).is_some()).unwrap_or(rows.len().min(1));
    let above = &rows[..first];
    let headings = above.iter().rposition(is_heading).or_else(|| above.iter().rposition(|row| row.cells.len() > 1));
    let (titles, rows) = rows.split_at(headings.unwrap_or(first));
    let titles: Vec<&str> = titles.iter().filter_map(|row| row.texts().next()).collect();

    let stem = Path::new(file).extension().and(Path::new(file).file_stem()).and_then(|stem| stem.to_str());
    let column = headings.and_then(|_| rows[0].texts().last());
    let is_title = |text: &&str| !EMPTY_TITLE.is_match(text) && credit::found_in(text).is_empty();
    let titled = titles.iter().copied().chain([sheet]).find(is_title);
    let name = titled.or(stem).or(column.filter(is_title)).unwrap_or_default().trim_end_matches(':');
    let names_dice = titles.iter().rev().copied().chain([sheet]).find(|title| dice_named_in(title).is_some());
    let read = read(names_dice.unwrap_or_default(), &titles, rows);
    Found { name: words::excerpt(&markup::one_line(name)), read }
}

/// `dice` is the title that names them, if any does.
fn read(dice: &str, titles: &[&str], rows: &[Row]) -> Result<Read> {
    let mut had_secret = false;
    let mut cells: Vec<Vec<String>> = Vec::new();
    for row in rows {
        let mut texts = Vec::new();
        for (column, cell) in &row.cells {
            let plain = match cell {
                Ok(cell) => markup::from_cell(cell)?,
                Err(what) => refuse!("row {} holds {what}", row.number),
            };
            had_secret |= plain.had_secret;
            texts.resize(*column, String::new());
            texts.push(markup::one_line(&plain.text));
        }
        cells.push(texts);
    }
    let private = remove_private(&mut cells);
    let FromCells { mut table, skipped, joined } =
        RollTable::from_cells(dice, &cells).map_err(|BadRow { at, message }| {
            match rows.get(at).filter(|_| at > 0) {
                Some(row) => Refusal::new(format!("row {}: {message}", row.number)),
                None => Refusal::new(message),
            }
        })?;

    let skipped: Vec<(usize, String)> = skipped.into_iter().map(|at| (rows[at].number, cells[at].concat())).collect();
    let prose: Vec<&str> = titles.iter().copied().chain(skipped.iter().map(|(_, text)| text.as_str())).collect();
    table.credit = markup::one_line(&credit::found_in(&prose.join("\n")));
    let skipped = skipped.iter().filter(|(_, text)| credit::found_in(text).is_empty());
    let skipped: Vec<String> = skipped.map(|(row, text)| format!("row {row} (`{}`)", words::excerpt(text))).collect();
    let quoted = |headings: &[String]| {
        first_few(&headings.iter().map(|heading| format!("`{}`", words::excerpt(heading))).collect::<Vec<_>>())
    };
    let notes = [
        (!private.is_empty()).then(|| format!("what is under {} is left out", quoted(&private))),
        (!joined.is_empty()).then(|| format!("each result is made of {}", quoted(&joined))),
        (!skipped.is_empty()).then(|| format!("what has no roll is left out, at {}", first_few(&skipped))),
        had_secret.then(|| markup::NO_SECRETS.into()),
    ];
    Ok(Read { notes: notes.into_iter().flatten().collect(), ..table.into() })
}

/// Empties the private columns, and gives their headings.
fn remove_private(cells: &mut [Vec<String>]) -> Vec<String> {
    let Some(headings) = cells.first().filter(|first| first.iter().all(|cell| Rolls::read(cell).is_none())) else {
        return Vec::new();
    };
    let headed = headings.iter().enumerate().filter(|(_, heading)| !heading.is_empty());
    let (private, others): (Vec<_>, Vec<_>) = headed.partition(|(_, heading)| PRIVATE.is_match(heading));
    // In `d6, Secret`, that column is the table.
    let private = private.into_iter().filter(|_| others.len() > 1);
    let (columns, headings): (Vec<usize>, Vec<String>) = private.map(|(at, heading)| (at, heading.clone())).unzip();
    for row in cells {
        columns.iter().for_each(|column| row.get_mut(*column).into_iter().for_each(String::clear));
    }
    headings
}
