//! The tables in a Markdown document, each under its heading.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use spellwright_kit::{Result, dice_named_in};

use super::{Grid, lines};
use crate::transfer::markup;

/// A heading, and what has come under it so far.
#[derive(Default)]
struct Section {
    heading: String,
    /// Where its text begins, and on which line.
    start: (usize, usize),
    has_table: bool,
}

impl Section {
    /// A list is a table only under a heading that names its dice, since prose has numbered steps too.
    fn list(&self, text: &str) -> Result<Option<Grid>> {
        let (start, line) = self.start;
        if self.has_table || dice_named_in(&self.heading).is_none() || !lines::is_table(&text[start..], 0) {
            return Ok(None);
        }
        Ok(Some(Grid { name: self.heading.clone(), ..lines::read(&text[start..], line)? }))
    }
}

/// Empty if it has no table.
pub(super) fn read(text: &str) -> Result<Vec<Grid>> {
    let is_rule = |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:> \t".contains(c));
    if !text.lines().any(is_rule) {
        return Ok(Vec::new());
    }
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |at: usize| 1 + line_ends.partition_point(|end| *end < at);

    let mut grids = Vec::new();
    let mut section = Section::default();
    let mut grid = Grid::default();
    let mut column = 0;
    let mut words = String::new();
    for (event, place) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                grids.extend(section.list(&text[..place.start])?);
                words.clear();
            }
            Event::End(TagEnd::Heading(_)) => {
                let start = (place.end, line_at(place.end));
                section = Section { heading: markup::one_line(&words), start, has_table: false };
            }
            Event::Start(Tag::Table(_)) => {
                grid = Grid::called(&section.heading);
                section.has_table = true;
            }
            Event::End(TagEnd::Table) => grids.push(std::mem::take(&mut grid)),
            Event::Start(Tag::TableHead | Tag::TableRow) => column = 0,
            Event::Start(Tag::TableCell) => words.clear(),
            Event::End(TagEnd::TableCell) => {
                // A cell that its row leaves out has no place of its own, and is empty.
                grid.add(line_at(place.start), column, Ok(std::mem::take(&mut words)))?;
                column += 1;
            }
            // Tags are read along with those in any other kind of cell.
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => words += &text,
            _ => {}
        }
    }
    grids.extend(section.list(text)?);
    Ok(grids)
}
