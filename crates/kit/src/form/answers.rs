//! Checking what was typed into a form. Flags, web forms and the API are all read here.

use indexmap::IndexMap;

use super::{Field, Form, Input, Kind, Pick};
use crate::{Refusal, Result, limits, names, refuse, words};

impl Form {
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
    /// Checks one answer, as a prompt does before moving on.
    pub fn check(&self, text: &str) -> Result<()> {
        self.read(text.trim()).map(drop)
    }

    /// The several picks that an answer holds, in its order and as the form spells them.
    pub fn picked(&self, text: &str) -> Vec<String> {
        let picks =
            |line: &str| if let Ok(Answer::Several(picks)) = self.read(line.trim()) { picks } else { Vec::new() };
        text.lines().flat_map(picks).collect::<indexmap::IndexSet<_>>().into_iter().collect()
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
    let named = options.iter().map(|pick| (pick.value.as_str(), pick));
    match names::look_up(text, named).or_else(|known| also().ok_or(known)) {
        Ok(pick) => Ok(pick.value.clone()),
        Err(known) => refuse!("`{field}` cannot be `{}`; {}", words::excerpt(text), names::instead(text, known)),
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

    /// `None` if it was left unanswered.
    pub fn maybe_flag(&self, name: &str) -> Option<bool> {
        self.maybe_number(name).map(|number| number != 0)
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
