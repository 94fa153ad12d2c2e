//! A roll table that was typed, or pasted from a page: `1–2 Smoke.`, `3. A bell.` or a list of bullets.

use std::sync::LazyLock;

use regex::Regex;
use spellwright_kit::{Result, Rolls, dice_named_in};

use super::{Grid, top_lines};
use crate::transfer::markup::{self, pattern};

static ROLL: LazyLock<Regex> = LazyLock::new(|| {
    let to = r" *(?:[-–—−]+|to|\.\.+) *";
    let thousands = format!(r"(?:,[0-9]{{3}})?{to}[0-9]+,[0-9]{{3}}\b");
    let open_end = r" ?\+|\b (?:or|and) (?:more|less|higher|lower|above|below|over|under|up)\b";
    pattern(&format!(r"^[(\[]?[<>≤≥]?=? ?[0-9]+(?:{thousands}|{to}[0-9]+\b|{open_end}|\b)"))
});
static DIVIDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[.:)\]]* *[-–—=]+ +|[.:)\]]+ *| +|$)"));
static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*[-*+•·] +"));

struct Line {
    number: usize,
    /// Without any bullet or markup.
    text: String,
    is_bulleted: bool,
    /// Whether it is a Markdown heading, or follows an empty line.
    is_set_apart: bool,
}

/// A line that begins with a roll.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    roll: &'a str,
    rolls: Rolls,
    divider: &'a str,
    result: &'a str,
}

fn numbered(line: &str) -> Option<Numbered<'_>> {
    split_at(line, ROLL.find(line)?.end())
}

fn split_at(line: &str, end: usize) -> Option<Numbered<'_>> {
    let (roll, rest) = line.split_at(end);
    let (divider, result) = rest.split_at(DIVIDER.find(rest)?.end());
    let is_separated = result.starts_with([',', ';', '|', '\t']);
    Some(Numbered { roll, rolls: Rolls::read(roll).filter(|_| !is_separated)?, divider: divider.trim(), result })
}

fn plain(line: &str) -> String {
    let line = BULLET.replace(line, "");
    let line = line.trim().trim_start_matches('#').trim_start().replace('\u{a0}', " ");
    // Plain text has stars too, as in 2*3, so only the marks that can be nothing else count.
    let is_marked_up = ["**", "__", "]("].iter().any(|mark| line.contains(mark));
    is_marked_up.then(|| markup::from_markdown_line(&line).ok()).flatten().unwrap_or(line)
}

/// Whether it reads better as lines than as cells, given how many lines a separator would make sense of.
pub(super) fn is_table(text: &str, separated: usize) -> bool {
    let rows = top_lines(text).filter(|line| BULLET.is_match(line) || numbered(&plain(line)).is_some()).count();
    let names_dice = top_lines(text).next().and_then(dice_named_in).is_some();
    (rows >= 2 && rows >= separated) || (names_dice && separated < 2)
}

/// Rows have a roll and a result, and any other line has one cell. The text begins on line `first`.
pub(super) fn read(text: &str, first: usize) -> Result<Grid> {
    let lines = lines(text, first);
    let mut rolls = rolls(&lines);
    count_repeated_ones(&mut rolls, &lines);
    let mut rows: Vec<(usize, Option<String>, String)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let heads_next_table =
            rolls.get(at + 1).is_some_and(|next| next.as_ref().is_some_and(|(roll, _)| is_first(roll)));
        match (&rolls[at], rows.last_mut()) {
            (Some((roll, result)), _) => rows.push((line.number, Some(roll.clone()), (*result).into())),
            (None, Some((_, Some(_), result))) if result.is_empty() || !(line.is_set_apart || heads_next_table) => {
                result.extend([" ", &line.text]);
            }
            (None, _) => rows.push((line.number, None, line.text.clone())),
        }
    }
    let mut grid = Grid::default();
    for (number, roll, text) in rows {
        for (column, cell) in roll.into_iter().chain([text]).enumerate() {
            grid.add(number, column, Ok(cell))?;
        }
    }
    Ok(grid)
}

fn is_first(roll: &str) -> bool {
    Rolls::read(roll).is_some_and(|rolls| rolls.low == Some(1))
}

fn lines(text: &str, first: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let filled = (first..).zip(text.lines()).filter(|(_, line)| line.contains(char::is_alphanumeric));
    // One more than a grid can hold is enough to be refused.
    for (number, line) in filled.take(super::MOST_ROWS + 1) {
        let is_set_apart = line.starts_with('#') || lines.last().is_none_or(|last| last.number + 1 < number);
        lines.push(Line { number, text: plain(line), is_bulleted: BULLET.is_match(line), is_set_apart });
    }
    lines
}

/// For each line that begins a row, its roll and its result.
fn rolls(lines: &[Line]) -> Vec<Option<(String, &str)>> {
    let mut found: Vec<Option<Numbered<'_>>> = lines.iter().map(|line| numbered(&line.text)).collect();
    let count = found.iter().flatten().count();
    let bullets = lines.iter().filter(|line| line.is_bulleted).count();
    if 2 * count <= bullets || !counts_up(&found) {
        return in_order(lines, bullets > 0);
    }
    // A roll alone on its line has its result on the next, whatever that begins with.
    for at in 1..found.len() {
        if found[at - 1].is_some_and(|row| row.result.is_empty()) {
            found[at].take_if(|row| !row.result.is_empty());
        }
    }
    // Among rows like `2 - A bear`, `1 - 3 wolves` is no range.
    let is_dashed = |row: &Numbered<'_>| row.divider.ends_with(['-', '–', '—']);
    if 2 * found.iter().flatten().filter(|row| is_dashed(row)).count() > count {
        for (row, line) in found.iter_mut().zip(lines) {
            let space = row.filter(|row| row.divider.is_empty()).and_then(|row| row.roll.find(' '));
            *row = space.and_then(|at| split_at(&line.text, at)).filter(is_dashed).or(*row);
        }
    }
    drop_wrapped(&mut found);
    found.into_iter().map(|row| row.map(|row| (row.roll.into(), row.result))).collect()
}

/// Whether any number follows on from another or repeats it, as those that only begin results seldom do.
fn counts_up(found: &[Option<Numbered<'_>>]) -> bool {
    let rows: Vec<Rolls> = found.iter().flatten().map(|row| row.rolls).collect();
    2 * rows.len() > found.len() || rows.windows(2).any(|pair| follows(pair[0], pair[1]) || pair[0] == pair[1])
}

fn follows(before: Rolls, after: Rolls) -> bool {
    before.high.is_some_and(|high| after.low == Some(high + 1))
}

/// A long result wraps, and its next line may begin with a number that is out of turn, as in `30 feet away`.
fn drop_wrapped(found: &mut [Option<Numbered<'_>>]) {
    let rows: Vec<(usize, Numbered<'_>)> =
        found.iter().enumerate().filter_map(|(at, row)| Some((at, (*row)?))).collect();
    let mut before: Option<Numbered<'_>> = None;
    for (place, (at, row)) in rows.iter().enumerate() {
        let is_out_of_turn = |before: Numbered<'_>| match rows.get(place + 1) {
            Some((_, after)) => follows(before.rolls, after.rolls) && row.rolls != before.rolls,
            None => !follows(before.rolls, row.rolls) && row.result.starts_with(char::is_lowercase),
        };
        if row.divider.is_empty() && before.is_some_and(is_out_of_turn) {
            found[*at] = None;
        } else {
            before = Some(*row);
        }
    }
}

/// Numbers the bullets, from 1 under each heading, or else every line after the first.
fn in_order(lines: &[Line], has_bullets: bool) -> Vec<Option<(String, &str)>> {
    let mut count = 0;
    let mut rows = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let is_row = if has_bullets { line.is_bulleted } else { at > 0 };
        if is_row {
            count += 1;
        } else if line.is_set_apart {
            count = 0;
        }
        rows.push(is_row.then(|| (count.to_string(), line.text.as_str())));
    }
    rows
}

/// Markdown shows a list that is numbered `1.` throughout as 1, 2, 3.
fn count_repeated_ones(rolls: &mut [Option<(String, &str)>], lines: &[Line]) {
    if rolls.iter().flatten().any(|(roll, _)| roll != "1") {
        return;
    }
    let mut count = 0;
    for (row, line) in rolls.iter_mut().zip(lines) {
        match row {
            Some((roll, _)) => {
                count += 1;
                *roll = count.to_string();
            }
            None if line.is_set_apart => count = 0,
            None => {}
        }
    }
}
