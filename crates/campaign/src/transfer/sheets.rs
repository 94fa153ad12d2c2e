//! A file of cells, whose grids may be lists, roll tables or neither.

use spellwright_kit::{Rules, names, refuse, words};

use super::{
    Choices,
    grids::{self, Grid},
    house::House,
    lists::{self, Headings},
    tables::{self, Likeness},
};
use crate::Result;

pub(super) struct Sheets(Vec<Sheet>);

struct Sheet {
    grid: Grid,
    is_table: bool,
}

impl Sheets {
    pub(super) fn from_workbook(bytes: &[u8]) -> Result<Sheets> {
        Ok(Sheets::sorted(grids::read_workbook(bytes)?, Headings::built_in()))
    }

    pub(super) fn from_text(text: &str) -> Result<Sheets> {
        let headings = Headings::built_in();
        Ok(Sheets::sorted(grids::read_text(text, |line| headings.named_in(line))?, headings))
    }

    fn sorted(grids: Vec<Grid>, headings: &Headings) -> Sheets {
        let has_list = grids.iter().any(|grid| headings.give_figures(grid));
        let sheet = |grid: Grid| {
            let is_table = match tables::likeness(&grid) {
                _ if headings.give_figures(&grid) => false,
                Likeness::Rolled => true,
                // Beside a list, numbered rows are as likely to be prices or levels.
                Likeness::Headed => !has_list,
                Likeness::Numbered => !has_list && !headings.give_names(&grid),
                Likeness::None => false,
            };
            Sheet { grid, is_table }
        };
        Sheets(grids.into_iter().filter(|grid| !grid.rows.is_empty()).map(sheet).collect())
    }

    pub(super) fn has_tables(&self) -> bool {
        self.0.iter().any(|sheet| sheet.is_table)
    }

    pub(super) fn places(&self, rules: &Rules) -> Vec<String> {
        let has_others = self.0.iter().any(|sheet| !sheet.is_table);
        let lists = lists::lists(rules).into_iter().filter(|_| has_others).map(|list| list.key.into());
        lists.chain(tables::replaceable(rules).into_iter().filter(|_| self.has_tables())).collect()
    }

    /// Each grid that is no roll table by its own name, and each roll table by the name that it will have.
    pub(super) fn parts(&self, file: &str) -> Vec<String> {
        let tables = tables::from_grids(file, &self.grids(true)).into_iter().map(|table| table.name);
        self.grids(false).into_iter().map(|grid| grid.name.clone()).chain(tables).collect()
    }

    fn grids(&self, are_tables: bool) -> Vec<&Grid> {
        self.0.iter().filter(|sheet| sheet.is_table == are_tables).map(|sheet| &sheet.grid).collect()
    }

    /// Adds what it holds to the draft, and sums that up.
    pub(super) fn add(&self, house: &mut House, file: &str, choices: &Choices) -> Result<String> {
        let mut choices = choices.clone();
        let mut for_lists = self.grids(false);
        let mut for_tables = self.grids(true);
        if let Some(only) = &choices.only {
            let is_meant = |grid: &&Grid| names::same(&grid.name, only);
            for_lists.retain(is_meant);
            if !for_lists.is_empty() || for_tables.iter().any(is_meant) {
                for_tables.retain(is_meant);
                choices.only = None;
            } else if for_tables.is_empty() {
                return Err(names::unknown("worksheet", only, self.0.iter().map(|it| it.grid.name.as_str())).into());
            }
        }
        // Whoever says where it goes has also said what it is.
        match choices.into.as_deref().map(|into| is_list(&house.rules, into)).transpose()? {
            Some(true) => for_lists.append(&mut for_tables),
            Some(false) if for_tables.is_empty() => for_tables.append(&mut for_lists),
            _ => {}
        }
        if for_tables.is_empty() {
            if choices.name.is_some() {
                refuse!("only a character or a roll table can come in under another name");
            }
            return lists::add(house, file, &for_lists, choices.into.as_deref());
        }

        let headings = Headings::built_in();
        let mut summaries = Vec::new();
        if choices.into.is_none() && for_lists.iter().any(|grid| headings.give_figures(grid)) {
            summaries.push(lists::add(house, file, &for_lists, None)?);
        } else {
            let left_out =
                |grid: &&Grid| format!("`{}` is no roll table, so it is left out.", words::excerpt(&grid.name));
            house.notes.extend(for_lists.iter().map(left_out));
        }
        summaries.push(tables::add(house, file, &tables::from_grids(file, &for_tables), &choices)?);
        Ok(summaries.join(" "))
    }
}

/// Whether a place is a list, and not a system's table.
fn is_list(rules: &Rules, place: &str) -> Result<bool> {
    let tables = tables::replaceable(rules);
    if lists::find_list(rules, place).is_ok() {
        return Ok(true);
    }
    if !tables::is_replaceable(rules, place) {
        let lists = lists::lists(rules).into_iter().map(|list| list.key);
        let tables = tables.iter().map(String::as_str);
        return Err(
            names::unknown("list or table called", place, lists.collect::<Vec<_>>().into_iter().chain(tables)).into()
        );
    }
    Ok(false)
}
