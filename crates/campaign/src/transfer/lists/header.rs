//! Finding the row of headings, and which list they belong to.

use std::collections::{HashMap, HashSet};

use spellwright_kit::{Kind, List, Result, names, refuse, words};

use super::grid::{Grid, Row};

/// The headings are among this many rows at the top.
const SEARCHED: usize = 50;
pub(super) const NAME: &str = "name";
/// Written for people to read, and passed over on the way back in.
pub(super) const ASIDES: [&str; 2] = ["Source", "In short"];
const UNITS: &str = "l n lethal nonlethal ft feet foot yd yard m metre meter mile km square \
    round turn sec second min minute hr hour day week target";

/// `Damage (L/N):` is `damage`.
fn plain(heading: &str) -> String {
    let heading = heading.split(['(', '[']).next().unwrap_or_default();
    names::fold(heading.trim_matches(|c: char| !c.is_alphanumeric())).replace([' ', '.'], "")
}

/// `Duration (in rounds)` gives `rounds`. A remark such as `(if any)` is no unit.
fn unit(heading: &str) -> Option<String> {
    let within = heading.split(['(', '[', ')', ']']).nth(1)?.trim().trim_start_matches("in ").trim_end_matches('.');
    let folded = names::fold(within).replace(' ', "");
    UNITS.split(' ').any(|unit| unit == folded.trim_end_matches('s')).then(|| within.into())
}

/// The field that each heading means.
fn meanings(list: &List) -> HashMap<String, &str> {
    let for_name = [NAME, "title", list.one, list.key, &format!("{} name", list.one)].map(|it| (plain(it), NAME));
    let columns = list.columns.iter();
    let others = columns.flat_map(|column| column.headings().map(|it| (plain(it), column.field().name.as_str())));
    others.chain(for_name).collect()
}

/// The line near the top that names the most columns of any list.
pub(super) fn likely_line(text: &str) -> &str {
    let lists = super::lists(&spellwright_systems::rules());
    let known: HashSet<String> = lists.iter().flat_map(|list| meanings(list).into_keys()).collect();
    let named = |line: &&str| {
        let cells = line.split(|c: char| c.is_ascii_punctuation() || c == '\t');
        cells.map(plain).filter(|cell| known.contains(cell)).collect::<HashSet<_>>().len()
    };
    let lines = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphabetic));
    let lines: Vec<&str> = lines.take(SEARCHED).filter(|line| line.len() < 10_000).collect();
    lines.into_iter().rev().max_by_key(named).unwrap_or_default()
}

pub(super) struct Header<'a> {
    pub(super) list: &'a List,
    /// Its place among the grid's rows.
    pub(super) at: usize,
    /// The field in each column that has a heading, if the list has such a field.
    pub(super) fields: HashMap<usize, Option<&'a str>>,
    /// What a bare number counts, in a column of words whose heading says.
    pub(super) units: HashMap<usize, String>,
    pub(super) ignored: Vec<String>,
}

impl<'a> Header<'a> {
    fn of(list: &'a List, meanings: &HashMap<String, &'a str>, at: usize, row: &Row) -> Header<'a> {
        let mut header = Header { list, at, fields: HashMap::new(), units: HashMap::new(), ignored: Vec::new() };
        for (column, heading) in row.cells.iter().filter_map(|(column, cell)| Some((*column, cell.as_ref().ok()?))) {
            // `Spell #` numbers the rows, and does not name them.
            let is_numbering = heading.trim_start_matches('#').contains('#');
            let field = meanings.get(&plain(heading)).copied().filter(|field| !(is_numbering && *field == NAME));
            if field.and_then(|name| list.field(name)).is_some_and(|it| matches!(it.kind, Kind::Text { .. })) {
                header.units.extend(unit(heading).map(|unit| (column, unit)));
            }
            header.fields.insert(column, field);
            if field.is_none() && !ASIDES.iter().any(|aside| names::same(aside, heading)) {
                header.ignored.push(format!("`{}`", words::excerpt(heading)));
            }
        }
        header
    }

    /// How many of its columns the list takes; 0 without the name and one other field.
    fn score(&self) -> usize {
        let named: HashSet<&str> = self.fields.values().flatten().copied().collect();
        if named.contains(NAME) && named.len() > 1 { self.fields.values().flatten().count() } else { 0 }
    }

    /// `None` if no row reads as headings, or they plainly belong to another list than `wanted`.
    pub(super) fn find(grid: &Grid, lists: &'a [List], wanted: Option<&str>) -> Result<Option<Header<'a>>> {
        let best = |list: &'a List| {
            let (meanings, rows) = (meanings(list), grid.rows.iter().enumerate().take(SEARCHED));
            rows.rev().map(|(at, row)| Header::of(list, &meanings, at, row)).max_by_key(Header::score)
        };
        let mut found: Vec<Header<'a>> = lists.iter().filter_map(best).filter(|header| header.score() > 0).collect();
        let top = found.iter().map(Header::score).max();
        found.retain(|header| match wanted {
            Some(wanted) => header.list.key == wanted && (Some(header.score()) == top || grid.name.is_empty()),
            None => Some(header.score()) == top,
        });
        if found.len() > 1 {
            let kinds: Vec<&str> = found.iter().map(|header| header.list.key).collect();
            refuse!("its columns could be those of {}; say which with `into`", words::either(&kinds));
        }
        found.pop().map(Header::without_twins).transpose()
    }

    /// Two columns of words, such as Range and Area, are joined. Two of anything else would be a guess.
    fn without_twins(self) -> Result<Header<'a>> {
        let is_words = |name: &str| {
            let kind = self.list.field(name).map(|field| &field.kind);
            matches!(kind, Some(Kind::Text { .. } | Kind::Note | Kind::Several { .. }))
        };
        let mut seen = HashSet::new();
        match self.fields.values().flatten().find(|field| !seen.insert(**field) && !is_words(field)) {
            Some(field) => refuse!("two of its columns both give the `{field}`; remove or rename one"),
            None => Ok(self),
        }
    }
}
