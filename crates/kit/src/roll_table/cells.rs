//! Making a roll table from rows of text cells, as a spreadsheet or a Markdown table holds them.

use super::{RollTable, Rolls, TableRow, dice_named_in};
use crate::{Dice, limits, names, words};

/// A table that has been read, and what was passed over.
#[derive(Debug)]
pub struct FromCells {
    pub table: RollTable,
    /// The places of the rows that cannot be rolled, such as a footnote or the name of a section.
    pub skipped: Vec<usize>,
    /// The headings of the columns that make up each result, if there are several.
    pub joined: Vec<String>,
}

/// Why cells make no table.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct BadRow {
    /// The row's place among those given, from 0.
    pub at: usize,
    pub message: String,
}

fn bad<T>(at: usize, message: impl Into<String>) -> Result<T, BadRow> {
    Err(BadRow { at, message: message.into() })
}

/// What a column's heading says that it holds.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Rolls,
    /// The top of each range, whose foot is in the column before.
    Highest,
    Weights,
    Words,
}

fn holds(heading: &str) -> Holds {
    let folded = names::fold(heading.split(['(', '[']).next().unwrap_or_default().trim_end_matches([':', '.', ' ']));
    let is_padding = |word: &&str| ["roll", "rolled", "die", "dice", "result", "on", "a", "an"].contains(word);
    let rest: Vec<&str> = folded.split(' ').filter(|word| !is_padding(word)).collect();
    match rest.as_slice() {
        [] if folded != "result" && folded.len() > 2 => Holds::Rolls,
        ["min" | "minimum" | "from" | "low" | "%"] => Holds::Rolls,
        ["max" | "maximum" | "to" | "high"] => Holds::Highest,
        ["weight" | "weights"] => Holds::Weights,
        _ if heading.split_whitespace().count() <= 4 && is_only_dice(heading) => Holds::Rolls,
        _ => Holds::Words,
    }
}

/// `2d6`, `d20 + Luck` and `Roll 1d6`, but not `1d6 goblins`.
fn is_only_dice(heading: &str) -> bool {
    let before_bonus = heading.split('+').next().unwrap_or_default().to_lowercase();
    let is_padding = |word: &&str| ["", "roll", "die", "dice", "result", "a", "on"].contains(word);
    let rest = before_bonus.split([' ', ':', '(', ')', '[', ']']).filter(|word| !is_padding(word));
    Dice::parse(heading).is_ok() || Dice::parse(&rest.collect::<Vec<_>>().join(" ")).is_ok()
}

/// One column of rolls with the results beside it. A long table is often set in two or three of these.
struct Block {
    /// `None` if the rows are not numbered.
    rolls: Option<usize>,
    highest: Option<usize>,
    is_weighed: bool,
    results: Vec<usize>,
}

struct Entry {
    at: usize,
    rolls: Rolls,
    text: String,
}

fn cell<S: AsRef<str>>(row: &[S], column: usize) -> &str {
    row.get(column).map_or("", |cell| cell.as_ref().trim())
}

fn has_words(cell: &str) -> bool {
    cell.contains(|c: char| c.is_alphanumeric() || !(c.is_ascii() || "–—…·•".contains(c)))
}

impl RollTable {
    /// Whether a row is the headings of a roll table: one of them is dice, or a word such as `Roll`.
    pub fn is_headed_by<S: AsRef<str>>(row: &[S]) -> bool {
        let mut cells = row.iter().map(|cell| cell.as_ref().trim()).filter(|cell| !cell.is_empty());
        let is_numbered = cells.clone().any(|cell| Rolls::read(cell).is_some())
            && cells.clone().next().is_some_and(|first| Dice::parse(first).is_err());
        !is_numbered && cells.any(|cell| matches!(holds(cell), Holds::Rolls | Holds::Weights))
    }

    /// The first row may be headings. The dice are those named there or in `title`, or else those that the numbers fit.
    ///
    /// ```
    /// use spellwright_kit::RollTable;
    ///
    /// let rows = [vec!["Roll", "Mishap"], vec!["2–6", "Smoke."], vec!["7 to 12", "A bell."]];
    /// let table = RollTable::from_cells("Mishaps", &rows)?.table;
    /// assert_eq!((table.dice.as_str(), table.rows[1].roll), ("2d6", (7, 12)));
    /// # Ok::<(), spellwright_kit::BadRow>(())
    /// ```
    pub fn from_cells<S: AsRef<str>>(title: &str, rows: &[Vec<S>]) -> Result<FromCells, BadRow> {
        let Some(first) = rows.first() else { return bad(0, "it has no rows") };
        let named = |row: &[S]| {
            let mut headings = row.iter().map(AsRef::as_ref).filter(|heading| holds(heading) == Holds::Rolls);
            headings.find_map(dice_named_in)
        };
        let is_numbered = |row: &[S]| row.iter().any(|cell| Rolls::read(cell.as_ref()).is_some());
        let has_numbers = rows.iter().any(|row| is_numbered(row));
        let is_headed = RollTable::is_headed_by(first) || (has_numbers && !is_numbered(first));
        let headings: &[S] = if is_headed { first } else { &[] };
        let dice = named(headings).or_else(|| dice_named_in(title));

        let mut entries = Vec::new();
        let mut skipped = Vec::new();
        let mut joined = Vec::new();
        for block in blocks(headings, &rows[usize::from(is_headed)..])? {
            let headed = block.results.iter().map(|column| cell(headings, *column)).filter(|it| !it.is_empty());
            joined = headed.map(Into::into).collect();
            for (at, row) in rows.iter().enumerate().skip(is_headed.into()) {
                let is_repeated = is_headed && row.iter().map(AsRef::as_ref).eq(first.iter().map(AsRef::as_ref));
                if !is_repeated {
                    block.read(at, row, headings.len(), &mut entries, &mut skipped)?;
                }
            }
        }
        skipped.sort_unstable();
        skipped.dedup();
        if joined.len() == 1 {
            joined.clear();
        }
        Ok(FromCells { table: numbered(entries, dice)?, skipped, joined })
    }
}

fn blocks<S: AsRef<str>>(headings: &[S], rows: &[Vec<S>]) -> Result<Vec<Block>, BadRow> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(headings.len());
    let filled = |column: usize| rows.iter().map(move |row| cell(row, column)).filter(|cell| has_words(cell));
    let used: Vec<usize> = (0..width).filter(|column| filled(*column).next().is_some()).collect();
    let is_numeric = |column: usize| {
        let numbers = filled(column).filter(|cell| Rolls::read(cell).is_some()).count();
        2 * numbers > filled(column).count()
    };
    let mut kinds: Vec<Holds> = (0..width).map(|column| holds(cell(headings, column))).collect();
    for column in 0..width {
        let is_misleading = match kinds[column] {
            Holds::Highest => column == 0 || kinds[column - 1] != Holds::Rolls,
            // `Weight` beside `d6` is a thing's weight, and `d6 | Dice | Effect` has results that are dice.
            Holds::Weights => kinds.contains(&Holds::Rolls),
            Holds::Rolls => (used.len() == 1 || kinds[..column].contains(&Holds::Rolls)) && !is_numeric(column),
            Holds::Words => false,
        };
        if is_misleading || !used.contains(&column) {
            kinds[column] = Holds::Words;
        }
    }
    let is_roll = |kind: Holds| matches!(kind, Holds::Rolls | Holds::Weights);
    let mut starts: Vec<usize> = used.iter().copied().filter(|column| is_roll(kinds[*column])).collect();
    if starts.is_empty() {
        starts.extend(used.first().filter(|first| used.len() > 1 && is_numeric(**first)));
    }
    if starts.is_empty() {
        return Ok(vec![Block { rolls: None, highest: None, is_weighed: false, results: used }]);
    }

    let mut blocks = Vec::new();
    for (place, start) in starts.iter().copied().enumerate() {
        let beside = if place == 0 { 0 } else { start }..starts.get(place + 1).copied().unwrap_or(width);
        let is_result = |column: &usize| *column != start && beside.contains(column) && kinds[*column] == Holds::Words;
        let results: Vec<usize> = used.iter().copied().filter(is_result).collect();
        if results.is_empty() {
            let heading = words::excerpt(cell(headings, start));
            return bad(0, format!("the rolls under `{heading}` have no results beside them; give each its own"));
        }
        if results.len() > 1 && results.iter().all(|column| Rolls::read(cell(headings, *column)).is_some()) {
            return bad(0, "it is a grid, with a second die across the top; give each result a row of its own");
        }
        let highest = Some(start + 1).filter(|next| kinds.get(*next) == Some(&Holds::Highest));
        blocks.push(Block { rolls: Some(start), highest, is_weighed: kinds[start] == Holds::Weights, results });
    }
    Ok(blocks)
}

impl Block {
    /// Cells past the last of `headed` columns were most likely split at a comma.
    fn text<S: AsRef<str>>(&self, row: &[S], headed: usize) -> String {
        let mut text = String::new();
        for column in self.results.iter().copied().filter(|column| has_words(cell(row, *column))) {
            text.extend((!text.is_empty()).then_some(if column < headed { " — " } else { ", " }));
            text += &cell(row, column).split_whitespace().collect::<Vec<_>>().join(" ");
        }
        text
    }

    fn read<S: AsRef<str>>(
        &self,
        at: usize,
        row: &[S],
        headed: usize,
        entries: &mut Vec<Entry>,
        skipped: &mut Vec<usize>,
    ) -> Result<(), BadRow> {
        let mut text = self.text(row, headed);
        let next = entries.last().and_then(|last| last.rolls.high).unwrap_or(0).saturating_add(1);
        let weighing = |weight: i32| Rolls { low: Some(next), high: Some(next.saturating_add(weight - 1)), zeros: 0 };
        let Some(written) = self.rolls.map(|column| cell(row, column)) else {
            entries.extend((!text.is_empty()).then(|| Entry { at, rolls: weighing(1), text }));
            return Ok(());
        };
        let shown = words::excerpt(written);
        let rolls = match Rolls::read(written) {
            None if !has_words(written) && text.is_empty() => return Ok(()),
            None if written.is_empty() => {
                return bad(
                    at,
                    format!("`{}` has no roll; give it one, or join it to the row above", words::excerpt(&text)),
                );
            }
            None if !has_words(written) || (text.is_empty() && !written.starts_with(|c: char| c.is_ascii_digit())) => {
                skipped.push(at);
                return Ok(());
            }
            None if looks_like_a_date(written) => {
                return bad(
                    at,
                    format!("`{shown}` is a range that a spreadsheet took for a date; make that column text"),
                );
            }
            None => return bad(at, format!("cannot read `{shown}` as a roll; write it like 3, 4-6 or 10+")),
            Some(Rolls { low: Some(weight @ 1..), high, .. }) if self.is_weighed && high == Some(weight) => {
                weighing(weight)
            }
            Some(_) if self.is_weighed => return bad(at, format!("a weight is a whole number above 0, not `{shown}`")),
            Some(rolls) => match self.highest.map(|column| cell(row, column)).filter(|high| !high.is_empty()) {
                None => rolls,
                Some(high) => match Rolls::read(high) {
                    Some(high) => rolls.through(high),
                    None => return bad(at, format!("cannot read `{}` as a roll", words::excerpt(high))),
                },
            },
        };
        if text.is_empty() {
            // A dash is a result: nothing happens. An empty cell is a gap.
            text.extend(self.results.iter().map(|column| cell(row, *column)).find(|cell| !cell.is_empty()));
        }
        entries.push(Entry { at, rolls, text });
        Ok(())
    }
}

/// `2-Jan`, `01/02/2024`.
fn looks_like_a_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let lower = cell.to_lowercase();
    let parts: Vec<&str> = lower.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty()).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u32>().is_ok()).count();
    numbers == 3 || (numbers > 0 && parts.iter().any(|part| MONTHS.contains(part)))
}

/// Settles the dice, and with them what `00` and `10+` mean.
fn numbered(mut entries: Vec<Entry>, named: Option<Dice>) -> Result<RollTable, BadRow> {
    let highest = entries.iter().filter_map(|entry| entry.rolls.high).max().unwrap_or(0);
    let starts_at_zero = entries.first().is_some_and(|first| first.rolls.low == Some(0));
    let zero_is_top = highest > 0 && named.as_ref().is_none_or(|dice| dice.range().0 > 0);
    for Entry { rolls, .. } in entries.iter_mut().skip(1).filter(|entry| entry.rolls.zeros > 0 && zero_is_top) {
        // Zeros after the other numbers are the die's highest face.
        let top = 10_i32.saturating_pow(rolls.zeros.max(highest.ilog10() + 1));
        rolls.high = Some(top);
        rolls.low = rolls.low.map(|low| if low == 0 { top } else { low });
    }
    let dice = match named {
        Some(dice) => dice.to_string(),
        None => fitting(&entries)?,
    };
    let parsed = Dice::parse(&dice).or_else(|why| bad(0, why.message))?;
    let (least, most) = parsed.range();
    // A d10 or a d100 that is numbered from 0 shows its highest face as 0.
    let wraps = starts_at_zero && parsed.lone_die().is_some_and(|sides| sides == highest + 1 && sides % 10 == 0);

    let mut rows = Vec::new();
    for Entry { at, rolls, text } in entries.into_iter().filter(|entry| !entry.text.is_empty()) {
        let low = rolls.low.unwrap_or(least.min(rolls.high.unwrap_or(least)));
        let high = rolls.high.unwrap_or(most.max(low));
        if low > high {
            return bad(at, format!("the range {low}–{high} runs backwards; put the lower number first"));
        }
        if text.chars().count() > limits::NOTE {
            return bad(at, format!("it is past the limit of {} characters; shorten it", limits::NOTE));
        }
        if wraps && low == 0 {
            rows.extend((high > 0).then(|| TableRow::new((1, high), &text)));
            rows.push(TableRow::new((most, most), text));
        } else {
            rows.push(TableRow::new((low, high), text));
        }
    }
    if rows.is_empty() {
        return bad(0, "it has no rows with a roll and a result");
    }
    rows.sort_by_key(|row| row.roll.0);
    Ok(RollTable::new(dice, rows))
}

/// The usual dice for these numbers: `d20` for 1 to 20, `2d6` for 2 to 12, `d66` for 11 to 66.
fn fitting(entries: &[Entry]) -> Result<String, BadRow> {
    let unnamed = || bad(0, "its numbers do not show which dice to roll; head their column with the dice, such as 2d6");
    let closed = entries.iter().map(|entry| entry.rolls.low.zip(entry.rolls.high)).collect::<Option<Vec<_>>>();
    let Some(rolls) = closed else { return unnamed() };
    let low = rolls.iter().map(|roll| roll.0).min().unwrap_or(1);
    let high = rolls.iter().map(|roll| roll.1).max().unwrap_or(1);
    let one_die = RollTable::new(format!("d{high}"), rolls.iter().map(|roll| TableRow::new(*roll, "")).collect());
    Ok(match low {
        0 if matches!(high, 9 | 99 | 999) => format!("d{}", high + 1),
        1 => one_die.dice,
        _ if one_die.dice().is_ok_and(|dice| dice.range() == (low, high)) => one_die.dice,
        2..=6 if high % low == 0 && [4, 6, 8, 10, 12, 20].contains(&(high / low)) => format!("{low}d{}", high / low),
        _ => return unnamed(),
    })
}
