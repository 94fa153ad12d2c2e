//! Forms: what an action or a question asks for.

mod answers;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::Who;

pub use self::answers::Filled;
use crate::{Result, names};

/// Answers as typed, by field name. Several picks are separated by line breaks or commas.
pub type Input = IndexMap<String, String>;

pub fn input<V: ToString>(answers: impl IntoIterator<Item = (&'static str, V)>) -> Input {
    answers.into_iter().map(|(name, value)| (name.into(), value.to_string())).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Form {
    pub id: String,
    pub title: String,
    pub help: String,
    pub fields: Vec<Field>,
    /// `gm` if only the GM may send it.
    pub who: Who,
    /// Whether it is worth showing now. One that is not still explains itself when sent.
    pub offered: bool,
    /// Whether it is what the player most likely wants next.
    pub primary: bool,
    /// Whether it rolls at once, and so takes real dice.
    pub rolls: bool,
    /// Whether it begins a cast.
    pub casts: bool,
    /// Whether it writes back the values that it was opened with, so that a stale copy would lose a change.
    pub overwrites: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Field {
    /// In snake_case; the terminal's flag has hyphens.
    pub name: String,
    pub label: String,
    pub help: String,
    #[serde(flatten)]
    pub kind: Kind,
    pub default: Option<String>,
    pub required: bool,
    /// Seldom changed, so folded away.
    pub rare: bool,
    /// Whether it says what a spell is, so that casting again repeats its answer.
    pub repeats: bool,
    /// Whether its text is a list with commas between, which a hint adds to.
    pub is_list: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Kind {
    /// `unset` is a word that may be typed for no number, such as `never`.
    Number {
        min: i32,
        max: i32,
        unset: Option<String>,
    },
    /// One line. Hints are suggestions, not limits.
    Text {
        hints: Vec<Pick>,
    },
    Note,
    Flag,
    Choice {
        options: Vec<Pick>,
    },
    Several {
        options: Vec<Pick>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Pick {
    pub value: String,
    pub help: String,
    /// Other spellings that mean it.
    #[serde(skip)]
    pub also: Vec<String>,
}

impl Pick {
    pub fn new(value: impl Into<String>, help: impl Into<String>) -> Pick {
        Pick { value: value.into(), help: help.into(), also: Vec::new() }
    }

    #[must_use]
    pub fn or(mut self, spelling: impl ToString) -> Pick {
        self.also.push(spelling.to_string());
        self
    }
}

impl<T: AsRef<str>> From<T> for Pick {
    fn from(value: T) -> Pick {
        Pick::new(value.as_ref(), "")
    }
}

fn picks(options: impl IntoIterator<Item: Into<Pick>>) -> Vec<Pick> {
    options.into_iter().map(Into::into).collect()
}

impl Form {
    pub fn new(title: impl Into<String>, fields: impl IntoIterator<Item = Field>) -> Form {
        Form {
            id: String::new(),
            title: title.into(),
            help: String::new(),
            fields: fields.into_iter().collect(),
            who: Who::Player,
            offered: true,
            primary: false,
            rolls: false,
            casts: false,
            overwrites: false,
        }
    }

    /// Names a cast's event. An action's form takes the action's id.
    #[must_use]
    pub fn id(self, id: &str) -> Form {
        Form { id: id.into(), ..self }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Form {
        Form { help: help.into(), ..self }
    }

    #[must_use]
    pub fn gm(self) -> Form {
        Form { who: Who::Gm, ..self }
    }

    #[must_use]
    pub fn when(self, offered: bool) -> Form {
        Form { offered, ..self }
    }

    #[must_use]
    pub fn primary(self) -> Form {
        Form { primary: true, ..self }
    }

    #[must_use]
    pub fn rolls(self) -> Form {
        Form { rolls: true, ..self }
    }

    #[must_use]
    pub fn overwrites(self) -> Form {
        Form { overwrites: true, ..self }
    }

    pub fn field(&self, name: &str) -> Result<&Field> {
        names::find("field", name, self.fields.iter().map(|field| (field.name.as_str(), field)))
    }
}

impl Field {
    /// Required, unless it is a flag, a note or several picks, or is given a default.
    fn new(name: &str, label: &str, kind: Kind) -> Field {
        let required = matches!(kind, Kind::Number { .. } | Kind::Text { .. } | Kind::Choice { .. });
        Field {
            name: name.into(),
            label: label.into(),
            help: String::new(),
            kind,
            default: None,
            required,
            rare: false,
            repeats: false,
            is_list: false,
        }
    }

    pub fn number(name: &str, label: &str, min: i32, max: i32) -> Field {
        Field::new(name, label, Kind::Number { min, max, unset: None })
    }

    pub fn text(name: &str, label: &str) -> Field {
        Field::new(name, label, Kind::Text { hints: Vec::new() })
    }

    /// Text with suggestions, for names that the system matches itself or the GM may waive.
    pub fn hinted(name: &str, label: &str, hints: impl IntoIterator<Item: Into<Pick>>) -> Field {
        Field::new(name, label, Kind::Text { hints: picks(hints) })
    }

    /// Any number of names, which need not be among the hints.
    pub fn list(name: &str, label: &str, hints: impl IntoIterator<Item: Into<Pick>>) -> Field {
        Field { is_list: true, ..Field::hinted(name, label, hints).optional() }
    }

    pub fn note(name: &str, label: &str) -> Field {
        Field::new(name, label, Kind::Note)
    }

    pub fn flag(name: &str, label: &str) -> Field {
        Field::new(name, label, Kind::Flag)
    }

    pub fn choice(name: &str, label: &str, options: impl IntoIterator<Item: Into<Pick>>) -> Field {
        Field::new(name, label, Kind::Choice { options: picks(options) })
    }

    pub fn several(name: &str, label: &str, options: impl IntoIterator<Item: Into<Pick>>) -> Field {
        Field::new(name, label, Kind::Several { options: picks(options) })
    }

    #[must_use]
    pub fn default(self, value: impl ToString) -> Field {
        Field { default: Some(value.to_string()), required: false, ..self }
    }

    /// Presets the answer if there is one, as when editing; otherwise leaves the field as it is.
    #[must_use]
    pub fn holding(self, value: Option<impl ToString>) -> Field {
        match value {
            Some(value) => self.default(value),
            None => self,
        }
    }

    #[must_use]
    pub fn optional(self) -> Field {
        Field { required: false, ..self }
    }

    /// Makes a number optional, with a word for leaving it out.
    #[must_use]
    pub fn or_word(mut self, word: &str) -> Field {
        if let Kind::Number { unset, .. } = &mut self.kind {
            *unset = Some(word.into());
        }
        self.optional()
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Field {
        Field { help: help.into(), ..self }
    }

    #[must_use]
    pub fn rare(self) -> Field {
        Field { rare: true, ..self }
    }

    /// Makes it part of the spell. Any other answer is for one cast alone.
    #[must_use]
    pub fn repeats(self) -> Field {
        Field { repeats: true, ..self }
    }
}
