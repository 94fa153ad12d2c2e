//! Spell and ritual lists: spreadsheets into the house rules, and back out as CSV.

mod design;
mod header;
mod rows;

use std::{collections::HashMap, io::Write};

use indexmap::IndexMap;
use spellwright_kit::{Input, List, Refusal, Rules, Source, names, refuse, words};
use toml::{Table, Value};

pub(super) use self::header::Headings;
use self::header::{ASIDES, Header, NAME};
use super::{
    checks,
    grids::{self, Grid},
    house::{House, Tally},
    markup, unwritten,
};
use crate::Result;

const MOST_FAULTS: usize = 50;
const TEMPLATE_ROWS: usize = 3;

/// Every system's list.
pub fn lists(rules: &Rules) -> Vec<List> {
    rules.systems().iter().filter_map(|game| game.list(rules)).collect()
}

/// By its own name, singular or plural, or by its system's.
pub fn find_list(rules: &Rules, wanted: &str) -> Result<List> {
    let mut lists = lists(rules);
    let is_meant = |list: &List| {
        let full = format!("{}.{}", list.system.key, list.key);
        [list.key, list.one, list.system.key, &full].iter().any(|name| names::same(name, wanted))
    };
    let at = lists.iter().position(is_meant);
    let at = at.ok_or_else(|| names::unknown("list of", wanted, lists.iter().map(|list| list.key)))?;
    Ok(lists.swap_remove(at))
}

fn entries<'a>(rules: &'a Rules, list: &List) -> impl Iterator<Item = (&'a String, &'a Table)> + use<'a> {
    let all = rules.value(&[list.system.key, list.key]).and_then(Value::as_table).into_iter().flatten();
    all.filter_map(|(name, entry)| Some((name, entry.as_table()?)))
}

/// Writes the entries in force as CSV. A template has only the first few, as examples.
pub fn export_list(rules: &Rules, list: &List, template: bool, out: &mut dyn Write) -> Result<()> {
    // Without a byte-order mark, Excel does not take it for UTF-8.
    out.write_all("\u{feff}".as_bytes()).map_err(unwritten)?;
    let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let (asides, most) = if template { (0, TEMPLATE_ROWS) } else { (ASIDES.len(), usize::MAX) };
    let labels = list.columns.iter().map(|column| column.field().label.as_str());
    csv.write_record(["Name"].into_iter().chain(labels).chain(ASIDES.into_iter().take(asides))).map_err(unwritten)?;
    for (name, entry) in entries(rules, list).take(most) {
        let source: Source = entry.get("source").and_then(|it| it.clone().try_into().ok()).unwrap_or_default();
        let about = [source.to_string(), list.describe(entry)?].into_iter().take(asides);
        let row = [name.clone()].into_iter().chain(list.cells(entry).into_values()).chain(about);
        csv.write_record(row.map(|cell| grids::guarded(&cell).into_owned())).map_err(unwritten)?;
    }
    csv.flush().map_err(unwritten)
}

/// Rows on their way into one list.
struct Intake<'a> {
    list: &'a List,
    /// The entries in force, by folded name.
    known: HashMap<String, (&'a String, &'a Table)>,
    /// Where each name was first given, and what it came to.
    taken: HashMap<String, (String, Table)>,
    tally: Tally,
    /// The new and changed entries that are in no [`List::group`].
    ungrouped: Vec<String>,
    /// Each duration that the clock cannot follow, and the entries that have it.
    unfollowed: IndexMap<String, Vec<String>>,
    imported: bool,
}

impl<'a> Intake<'a> {
    fn new(rules: &'a Rules, list: &'a List, imported: bool) -> Intake<'a> {
        let known = entries(rules, list).map(|entry| (names::fold(entry.0), entry)).collect();
        Intake {
            list,
            known,
            taken: HashMap::new(),
            tally: Tally::default(),
            ungrouped: Vec::new(),
            unfollowed: IndexMap::new(),
            imported,
        }
    }

    /// Gives the entry's name as the list spells it.
    fn take(&mut self, house: &mut House, place: &str, mut cells: Input) -> Result<String> {
        let typed = cells.shift_remove(NAME).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let (list, folded) = (self.list, names::fold(&typed));
        let (name, old) = self.known.get(&folded).map_or((&typed, None), |(name, old)| (*name, Some(*old)));
        if old.is_none() {
            checks::name(name).map_err(|why| why.about(NAME))?;
        }
        let entry = list.entry(old, cells)?;
        match self.taken.get(&folded) {
            Some((_, first)) if *first == entry => return Ok(name.clone()),
            Some((first, _)) => refuse!("{first} has the same name; remove or rename one"),
            None if old == Some(&entry) => self.tally.same += 1,
            None => {
                let summary = list.describe(&entry)?;
                house.changes.push(match old {
                    Some(old) => format!("~ {name}: {}", differences(list, old, &entry)),
                    None => format!("+ {name}: {}", summary.replace('\n', " ")),
                });
                *(if old.is_some() { &mut self.tally.changed } else { &mut self.tally.new }) += 1;
                self.ungrouped.extend(list.group().filter(|it| !entry.contains_key(&it.name)).map(|_| name.clone()));
                house.put(&[list.system.key, list.key], name, &entry, self.imported)?;
            }
        }
        if let Some(words) = list.unfollowed(&entry) {
            self.unfollowed.entry(words.into()).or_default().push(name.clone());
        }
        self.taken.insert(folded, (place.into(), entry));
        Ok(name.clone())
    }

    fn unfollowed_notes(&self) -> impl Iterator<Item = String> {
        self.unfollowed.iter().map(|(words, names)| {
            let last = if names.len() == 1 { "lasts until someone ends it" } else { "last until someone ends them" };
            format!("The clock cannot follow `{words}`, so {} {last}.", super::first_few(names))
        })
    }

    /// `2 spells have no sphere: Ember and Ash.`
    fn ungrouped_note(&self) -> Option<String> {
        let (List { key, one, .. }, group) = (self.list, self.list.group().filter(|_| !self.ungrouped.is_empty())?);
        let count = words::count(self.ungrouped.len() as i64, &format!("{one} has"), &format!("{key} have"));
        Some(format!("{count} no {}: {}.", group.name, super::first_few(&self.ungrouped)))
    }
}

/// `Spell Total 9 → 10`.
fn differences(list: &List, old: &Table, new: &Table) -> String {
    let shown = |cell: String| if cell.is_empty() { "none".into() } else { words::excerpt(&cell) };
    let pairs = list.columns.iter().zip(list.cells(old).into_values().zip(list.cells(new).into_values()));
    let differing = pairs.filter(|(_, (old, new))| old != new);
    let parts =
        differing.map(|(column, (old, new))| format!("{} {} → {}", column.field().label, shown(old), shown(new)));
    parts.collect::<Vec<_>>().join("; ")
}

/// Adds the entries to the draft, and sums them up.
pub(super) fn add(house: &mut House, file: &str, grids: &[&Grid], into: Option<&str>) -> Result<String> {
    let (rules, lists) = (house.rules.clone(), lists(&house.rules));
    let wanted = into.map(|into| find_list(&rules, into)).transpose()?.map(|list| list.key);
    let mut intakes: Vec<Intake<'_>> = lists.iter().map(|list| Intake::new(&rules, list, true)).collect();
    let (mut faults, mut any_header) = (Vec::new(), false);
    for grid in grids {
        let Some(header) = Header::find(grid, &lists, wanted)? else {
            house.notes.push(format!("`{}` is not such a list, so it is left out.", words::excerpt(&grid.name)));
            continue;
        };
        any_header = true;
        let rows::Records { records, sections, with_secrets } = rows::records(grid, &header, grids.len() > 1);
        let skipped = [
            ("Columns that are left out", &header.ignored),
            ("Read as headings or sums, and not as entries", &sections),
            (markup::NO_SECRETS, &with_secrets),
        ];
        let skipped = skipped.into_iter().filter(|(_, which)| !which.is_empty());
        house
            .notes
            .extend(skipped.map(|(what, which)| format!("{}: {}.", words::capital(what), super::first_few(which))));
        let intake = intakes.iter_mut().find(|it| it.list.key == header.list.key).expect("it is one of the lists");
        for rows::Record { place, cells } in records {
            let name = cells.as_ref().map(|cells| format!(" ({})", words::excerpt(&cells[NAME]))).unwrap_or_default();
            let is_new = cells.as_ref().is_ok_and(|it| !intake.known.contains_key(&names::fold(&it[NAME])));
            if let Some(lacking) = header.lacking().filter(|_| is_new) {
                let one = header.list.one;
                refuse!("it has no `{lacking}` column, which the new {one} in {place}{name} needs; add or rename one");
            }
            if let Err(why) = cells.map_err(Into::into).and_then(|cells| intake.take(house, &place, cells)) {
                faults.push(format!("\n  {place}{name}: {why}"));
            }
            if faults.len() == MOST_FAULTS {
                refuse!("mend these rows, and any like them further on; nothing was imported{}", faults.concat());
            }
        }
    }
    if !faults.is_empty() {
        let rows = if faults.len() == 1 { "this row" } else { "these rows" };
        refuse!("mend {rows}; nothing was imported{}", faults.concat());
    }
    intakes.retain(|intake| !intake.taken.is_empty());
    if intakes.is_empty() {
        let other = grids.iter().find_map(|grid| Header::find(grid, &lists, None).ok()?);
        match wanted.zip(other) {
            _ if any_header => refuse!("it has headings, but no rows under them"),
            Some((wanted, other)) => {
                refuse!("its columns are those of {}, and not of {wanted}; leave out `into`", other.list.key)
            }
            None => return Err(no_list(grids, &lists).into()),
        }
    }
    house.notes.extend(intakes.iter().filter_map(Intake::ungrouped_note));
    house.notes.extend(intakes.iter().flat_map(Intake::unfollowed_notes));
    let summary = |it: &Intake<'_>| format!("{} from {file}: {}.", words::capital(it.list.key), it.tally);
    Ok(intakes.iter().map(summary).collect::<Vec<_>>().join(" "))
}

fn no_list(grids: &[&Grid], lists: &[List]) -> Refusal {
    let example = |list: &List| {
        let labels: Vec<&str> = list.columns.iter().take(3).map(|column| column.field().label.as_str()).collect();
        format!("for {}, `Name, {}`", list.key, labels.join(", "))
    };
    let examples = lists.iter().map(example).collect::<Vec<_>>().join("; ");
    let headings = Headings::built_in();
    let figures = words::either(&lists.iter().filter_map(header::figure).collect::<Vec<_>>());
    let with_name = grids.iter().find_map(|grid| Some((headings.row_with_name(grid)?, figures.as_str())));
    let with_figure = || grids.iter().find_map(|grid| Some((headings.row_with_figure(grid)?, "a `Name`")));
    Refusal::new(match with_name.or_else(with_figure) {
        Some((row, lacking)) => {
            let given: Vec<String> = row.texts().map(|heading| format!("`{}`", words::excerpt(heading))).collect();
            let given = super::first_few(&given);
            format!("its headings are {given}, and none gives {lacking}; add or rename a column ({examples})")
        }
        None => format!(
            "no row near its top heads a list ({examples}), and its rows are not numbered as a roll table's are; \
             start from a template"
        ),
    })
}
