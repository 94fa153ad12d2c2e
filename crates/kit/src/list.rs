//! A part of a pack that groups keep in a spreadsheet. One description gives the columns that are
//! imported and exported, and the form that adds an entry by hand.

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::{Duration, Field, Form, Info, Input, Kind, Refusal, Result, names, typed};

pub struct List {
    pub system: Info,
    /// Its key in the pack, which is also what several entries are called: `spells`.
    pub key: &'static str,
    /// What one entry is called: `spell`.
    pub one: &'static str,
    /// All but the name.
    pub columns: Vec<Column>,
    tidy: Box<dyn Fn(&mut Input)>,
    describe: Box<dyn Fn(Table) -> Result<String>>,
}

/// The field's name is the key within an entry, and its label is the heading.
pub struct Column {
    /// A form of its own, so that a cell is read without looking its field up.
    form: Form,
    /// Other headings that mean it.
    also: &'static [&'static str],
    sorts: bool,
    is_duration: bool,
}

impl Column {
    pub fn new(field: Field, also: &'static [&'static str]) -> Column {
        Column { form: Form::new("", [field]), also, sorts: false, is_duration: false }
    }

    /// Marks a choice that people sort a list by, so that a section's heading can give it without naming the column.
    #[must_use]
    pub fn sorting(self) -> Column {
        Column { sorts: true, ..self }
    }

    /// Marks words that are read as a [`Duration`], so that an import can name those that the clock cannot follow.
    #[must_use]
    pub fn timing(self) -> Column {
        Column { is_duration: true, ..self }
    }

    pub fn field(&self) -> &Field {
        &self.form.fields[0]
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        [self.field().name.as_str(), &self.field().label].into_iter().chain(self.also.iter().copied())
    }

    pub fn accepts(&self, cell: &str) -> bool {
        self.read(cell).is_ok()
    }

    /// Whether a cell is empty, or only says that it is.
    pub fn is_blank(cell: &str) -> bool {
        matches!(cell, "" | "-" | "–" | "—" | "n/a" | "N/A")
    }

    /// The choice that a folded heading names, alone or among words such as `sphere of` and those in `padding`.
    fn chosen_by(&self, heading: &str, padding: &[&str]) -> Option<String> {
        let own: Vec<String> = self.headings().map(names::fold).collect();
        let is_own = |word: &str| own.iter().any(|own| own == word);
        let is_padding = |word: &&str| is_own(word) || padding.contains(word) || ["the", "of", "magic"].contains(word);
        let words: Vec<&str> = heading.split([' ', ':', '=']).filter(|word| !word.is_empty()).collect();
        let start = words.iter().position(|word| !is_padding(word)).unwrap_or(0);
        let end = words.iter().rposition(|word| !is_padding(word)).map_or(words.len(), |at| at + 1);
        // A choice may itself begin or end with such a word: Blood Magic.
        let runs = (start.saturating_sub(1)..=start).flat_map(|from| (end..=end + 1).map(move |to| from..to));
        // A bare number could be anything's.
        let names_column = words.iter().any(|word| is_own(word));
        let is_plain = |run: &String| names_column || (self.sorts && run.contains(char::is_alphabetic));
        let mut runs = runs.filter_map(|run| Some(words.get(run)?.join(" ")));
        runs.find(|run| !Column::is_blank(run) && is_plain(run) && self.accepts(run))
    }

    /// `None` for an empty cell, and for a flag that is off.
    fn read(&self, cell: &str) -> Result<Option<Value>> {
        let Field { name, kind, required, .. } = self.field();
        let cell = match (kind, cell.trim()) {
            (_, cell) if Column::is_blank(cell) && !required => return Ok(None),
            (Kind::Note, cell) => cell.replace("\r\n", "\n").replace('\r', "\n"),
            (Kind::Number { .. } | Kind::Choice { .. }, cell) => {
                typed::whole_number(cell).map_or_else(|| cell.into(), |number| number.to_string())
            }
            (Kind::Flag, "x" | "X" | "✓" | "✔") => "yes".into(),
            // Split here when no option holds a separator, since a miss on the whole cell is slow.
            (Kind::Several { options }, cell) if !options.iter().any(|pick| pick.value.contains([',', ';', '+'])) => {
                cell.replace([',', ';', '+'], "\n")
            }
            (Kind::Several { .. }, cell) => cell.into(),
            (_, cell) => cell.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let filled = self.form.read(&Input::from([(name.clone(), cell)]))?;
        Ok(match kind {
            Kind::Number { .. } => filled.maybe_number(name).map(Into::into),
            Kind::Flag => filled.flag(name).then_some(true.into()),
            Kind::Several { .. } => Some(filled.several(name).to_vec().into()),
            _ => filled.maybe_text(name).map(Into::into),
        })
    }
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Boolean(false)) => String::new(),
        Some(Value::Boolean(true)) => "yes".into(),
        Some(Value::String(text)) => text.clone(),
        Some(Value::Array(items)) => items.iter().map(|item| cell(Some(item))).collect::<Vec<_>>().join("\n"),
        Some(other) => other.to_string(),
    }
}

impl List {
    /// `describe` checks one entry, and sums it up in a line.
    pub fn new<T: DeserializeOwned>(
        system: Info,
        (key, one): (&'static str, &'static str),
        columns: impl IntoIterator<Item = Column>,
        describe: impl Fn(T) -> Result<String> + 'static,
    ) -> List {
        let describe = move |entry: Table| describe(entry.try_into().map_err(|fault| Refusal::new(fault.message()))?);
        let columns = columns.into_iter().collect();
        List { system, key, one, columns, tidy: Box::new(|_| ()), describe: Box::new(describe) }
    }

    /// Rewrites a row's cells, by field name, from how people write them to how the fields read them.
    #[must_use]
    pub fn tidying(self, tidy: impl Fn(&mut Input) + 'static) -> List {
        List { tidy: Box::new(tidy), ..self }
    }

    /// Asks for one entry.
    pub fn form(&self) -> Form {
        let fields = self.columns.iter().map(|column| column.field().clone());
        Form::new(format!("New {}", self.one), [Field::text("name", "Name")].into_iter().chain(fields))
            .id(self.one)
            .help(format!("It joins the {} of {} as a house rule.", self.key, self.system.title))
            .gm()
    }

    /// An entry as a row, by field name.
    pub fn cells(&self, entry: &Table) -> Input {
        let names = self.columns.iter().map(|column| &column.field().name);
        names.map(|name| (name.clone(), cell(entry.get(name)))).collect()
    }

    /// The entry that a row makes of `old`. A column that the row lacks keeps its value, and so does
    /// a cell that only spells it another way.
    pub fn entry(&self, old: Option<&Table>, mut cells: Input) -> Result<Table> {
        let mut was = old.map(|old| self.cells(old)).unwrap_or_default();
        (self.tidy)(&mut cells);
        (self.tidy)(&mut was);
        let mut entry = old.cloned().unwrap_or_default();
        for column in &self.columns {
            let name = &column.field().name;
            let (now, was) = (cells.get(name), was.get(name));
            if was.is_some() && (now.is_none() || now == was) {
                continue;
            }
            match column.read(now.map_or("", String::as_str))? {
                value if was.is_some_and(|was| column.read(was).is_ok_and(|was| was == value)) => {}
                Some(value) => drop(entry.insert(name.clone(), value)),
                None => drop(entry.remove(name)),
            }
        }
        Ok(entry)
    }

    pub fn describe(&self, entry: &Table) -> Result<String> {
        (self.describe)(entry.clone())
    }

    /// An entry's duration, if the clock cannot follow it.
    pub fn unfollowed<'a>(&self, entry: &'a Table) -> Option<&'a str> {
        let column = self.columns.iter().find(|column| column.is_duration)?;
        entry.get(&column.field().name)?.as_str().filter(|words| Duration::read(words).is_none())
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.columns.iter().map(Column::field).find(|field| field.name == name)
    }

    /// What entries are sorted by, if the first column sorts them and is in everyday use: a spell's sphere.
    pub fn group(&self) -> Option<&Field> {
        self.columns.first().filter(|it| it.sorts).map(Column::field).filter(|it| !it.rare)
    }

    /// The cell that a section's heading stands for: `Elemental spells` or `Sphere: Warding (4)` is a sphere.
    pub fn section(&self, heading: &str) -> Option<(String, String)> {
        let is_ornament = |c: char| !c.is_alphanumeric();
        let heading = heading.trim_start_matches(is_ornament).split(['(', '[']).next()?;
        let heading = names::fold(heading.trim_end_matches(is_ornament));
        let mut choices = self.columns.iter().filter(|column| matches!(column.field().kind, Kind::Choice { .. }));
        choices.find_map(|it| Some((it.field().name.clone(), it.chosen_by(&heading, &[self.key, self.one])?)))
    }
}
