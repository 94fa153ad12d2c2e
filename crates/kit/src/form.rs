//! Forms: what an action or a question asks for. Flags, web forms and the API are all read here.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::Who;

use crate::{Refusal, Result, limits, names, refuse, words};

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

    /// Checks answers and fills in defaults. An empty answer clears an optional field.
    pub fn read(&self, input: &Input) -> Result<Filled> {
        let mut typed = IndexMap::new();
        for (name, text) in input {
            typed.insert(self.field(name)?.name.as_str(), text.trim());
        }
        let mut answers = IndexMap::new();
        for field in &self.fields {
            let clearable =
                !field.required && matches!(field.kind, Kind::Text { .. } | Kind::Note | Kind::Several { .. });
            let text = typed.get(field.name.as_str()).copied().filter(|text| clearable || !text.is_empty());
            let answer = field.read(text.or(field.default.as_deref()).unwrap_or(""));
            answers.insert(field.name.clone(), answer.map_err(|refusal| refusal.about(&field.name))?);
        }
        Ok(Filled(answers))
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

    /// Checks one answer, as a prompt does before moving on.
    pub fn check(&self, text: &str) -> Result<()> {
        self.read(text.trim()).map(drop)
    }

    fn read(&self, text: &str) -> Result<Answer> {
        let (name, shown) = (self.name.replace('_', "-"), || words::excerpt(text));
        Ok(match &self.kind {
            _ if text.is_empty() && self.required => refuse!("`{name}` is missing: give {}", self.wanted()),
            _ if text.is_empty() => Answer::Unset,
            Kind::Number { unset: Some(word), .. } if names::same(word, text) => Answer::Unset,
            Kind::Number { min, max, .. } => match text.replace('−', "-").parse::<i128>() {
                Ok(number) if (i128::from(*min)..=i128::from(*max)).contains(&number) => Answer::Number(number as i32),
                Ok(_) => refuse!("`{name}` is {}, past its limit; give {}", shown(), self.wanted()),
                Err(_) => refuse!("`{name}` cannot be `{}`; give {}", shown(), self.wanted()),
            },
            Kind::Text { .. } => Answer::Text(plain_text(&name, text, limits::NAME, &[])?),
            Kind::Note => Answer::Text(plain_text(&name, &text.replace("\r\n", "\n"), limits::NOTE, &['\n', '\t'])?),
            Kind::Flag => match text.to_lowercase().as_str() {
                "true" | "yes" | "y" | "on" | "1" => Answer::Number(1),
                "false" | "no" | "n" | "off" | "0" => Answer::Number(0),
                _ => refuse!("`{name}` cannot be `{}`; give yes or no", shown()),
            },
            Kind::Choice { options } => Answer::Text(pick(&name, options, text)?),
            Kind::Several { options } => {
                let mut picked = Vec::new();
                for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
                    // A name may hold a comma, so the whole line is tried first.
                    match pick(&name, options, line) {
                        Ok(one) => picked.push(one),
                        Err(_) => {
                            for part in line.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
                                picked.push(pick(&name, options, part)?);
                            }
                        }
                    }
                }
                Answer::Several(picked.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect())
            }
        })
    }

    /// What a good answer looks like.
    pub fn wanted(&self) -> String {
        let values = |options: &[Pick]| words::either(&options.iter().map(|pick| &pick.value).collect::<Vec<_>>());
        match &self.kind {
            Kind::Number { min, max, .. } => format!("a whole number from {min} to {max}"),
            Kind::Flag => "yes or no".into(),
            Kind::Choice { options } | Kind::Several { options } if options.is_empty() => {
                "a choice, but there is none to make just now".into()
            }
            Kind::Choice { options } if options.len() <= 16 => values(options),
            Kind::Several { options } if options.len() <= 16 => format!("any of {}", values(options)),
            Kind::Text { hints } if (1..=16).contains(&hints.len()) => {
                format!("the {}, such as {}", self.label.to_lowercase(), values(hints))
            }
            _ => format!("the {}", self.label.to_lowercase()),
        }
    }
}

fn pick(field: &str, options: &[Pick], text: &str) -> Result<String> {
    let also = || options.iter().find(|pick| pick.also.iter().any(|spelling| names::same(spelling, text)));
    let values = || options.iter().map(|pick| pick.value.as_str());
    match names::find(field, text, values().zip(options)).ok().or_else(also) {
        Some(pick) => Ok(pick.value.clone()),
        None => refuse!("`{field}` cannot be `{}`; {}", words::excerpt(text), names::instead(text, values())),
    }
}

/// Control characters are refused so that stored text can never steer a terminal.
fn plain_text(field: &str, text: &str, most: usize, allowed: &[char]) -> Result<String> {
    if text.chars().count() > most {
        refuse!("`{field}` is past the limit of {most} characters; shorten it");
    }
    if text.chars().any(|c| c.is_control() && !allowed.contains(&c)) {
        return Err(Refusal::new(format!("`{field}` holds a line break or control character; remove it")));
    }
    Ok(text.into())
}

#[derive(Clone, Debug)]
enum Answer {
    Unset,
    Number(i32),
    Text(String),
    Several(Vec<String>),
}

/// A form's answers, checked. A field left empty, or not on the form, reads as nothing.
#[derive(Clone, Debug)]
pub struct Filled(IndexMap<String, Answer>);

impl Filled {
    pub fn maybe_number(&self, name: &str) -> Option<i32> {
        if let Some(Answer::Number(number)) = self.0.get(name) { Some(*number) } else { None }
    }

    pub fn number(&self, name: &str) -> i32 {
        self.maybe_number(name).unwrap_or(0)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.number(name) != 0
    }

    /// Text as typed, or a choice as the form spells it.
    pub fn maybe_text(&self, name: &str) -> Option<&str> {
        if let Some(Answer::Text(text)) = self.0.get(name) { Some(text) } else { None }
    }

    pub fn text(&self, name: &str) -> &str {
        self.maybe_text(name).unwrap_or("")
    }

    pub fn several(&self, name: &str) -> &[String] {
        if let Some(Answer::Several(picks)) = self.0.get(name) { picks } else { &[] }
    }
}
