//! Finding the row of headings, and which list they belong to.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use spellwright_kit::{Column, Field, Kind, List, Result, RollTable, Rolls, names, refuse, words};

use crate::transfer::grids::{Grid, Row, SEARCHED};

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

fn is_figure(field: &Field) -> bool {
    matches!(field.kind, Kind::Number { .. })
}

/// The first number that an entry has: ``a spell's `Spell Total` ``.
pub(super) fn figure(list: &List) -> Option<String> {
    let field = list.columns.iter().map(Column::field).find(|field| is_figure(field))?;
    Some(format!("a {}'s `{}`", list.one, field.label))
}

/// What any list's columns can be called, for telling what a file is before there is a campaign.
#[derive(Default)]
pub(in crate::transfer) struct Headings {
    all: HashSet<String>,
    of_names: HashSet<String>,
    of_figures: HashSet<String>,
}

impl Headings {
    pub(in crate::transfer) fn built_in() -> &'static Headings {
        static BUILT_IN: LazyLock<Headings> = LazyLock::new(|| {
            let mut headings = Headings::default();
            for list in super::lists(&spellwright_systems::rules()) {
                for (heading, field) in meanings(&list) {
                    headings.of_names.extend((field == NAME).then(|| heading.clone()));
                    headings.of_figures.extend(list.field(field).is_some_and(is_figure).then(|| heading.clone()));
                    headings.all.insert(heading);
                }
            }
            headings
        });
        &BUILT_IN
    }

    /// How many columns a line names, whatever separates them; 0 unless one is the name.
    pub(in crate::transfer) fn named_in(&self, line: &str) -> usize {
        let cells = line.split(|c: char| c.is_ascii_punctuation() || c == '\t');
        let named: HashSet<String> = cells.map(plain).filter(|cell| self.all.contains(cell)).collect();
        if named.is_disjoint(&self.of_names) { 0 } else { named.len() }
    }

    fn rows_with_name<'a>(&self, grid: &'a Grid) -> impl Iterator<Item = &'a Row> {
        grid.rows.iter().take(SEARCHED).filter(|row| row.texts().any(|cell| self.of_names.contains(&plain(cell))))
    }

    pub(super) fn row_with_name<'a>(&self, grid: &'a Grid) -> Option<&'a Row> {
        self.rows_with_name(grid).min_by_key(|row| row.cells.len() == 1)
    }

    /// The row that would head a list, if it had a column of names.
    pub(super) fn row_with_figure<'a>(&self, grid: &'a Grid) -> Option<&'a Row> {
        grid.rows.iter().take(SEARCHED).find(|row| row.texts().any(|cell| self.of_figures.contains(&plain(cell))))
    }

    pub(in crate::transfer) fn give_names(&self, grid: &Grid) -> bool {
        self.row_with_name(grid).is_some_and(|row| row.texts().all(|cell| Rolls::read(cell).is_none()))
    }

    /// Whether it has names and numbers such as a Total, and so is a list whatever else it has.
    pub(in crate::transfer) fn give_figures(&self, grid: &Grid) -> bool {
        let is_figure = |cell: &str| self.of_figures.contains(&plain(cell)) && !RollTable::is_headed_by(&[cell]);
        self.rows_with_name(grid).any(|row| row.texts().any(is_figure))
    }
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

    /// The label of a column that a new entry needs, and it does not have.
    pub(super) fn lacking(&self) -> Option<&str> {
        let has = |field: &Field| self.fields.values().flatten().any(|name| *name == field.name);
        self.list
            .columns
            .iter()
            .map(Column::field)
            .find(|it| it.required && is_figure(it) && !has(it))
            .map(|it| it.label.as_str())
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
            let figures: Vec<String> = found.iter().filter_map(|header| figure(header.list)).collect();
            refuse!(
                "none of its columns gives {}, so they could be those of {}; add one, or say which with `into`",
                words::either(&figures),
                words::either(&kinds)
            );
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
