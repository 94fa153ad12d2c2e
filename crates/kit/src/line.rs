//! One line of the log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::Rolled;

/// Something that happened, as a player would say it aloud. The text alone tells the whole of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    pub text: String,
    pub tone: Tone,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rolled: Option<Rolled>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gm_only: bool,
    /// Players hear it although its entry is secret: it is what the GM's character did to one of theirs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overheard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Mixed,
    Bad,
    /// The GM set something or waived a rule.
    Overruled,
}

impl Line {
    pub fn new(tone: Tone, text: impl Into<String>) -> Line {
        Line { text: text.into(), tone, rolled: None, gm_only: false, overheard: false }
    }

    pub fn reaches_players(&self, in_secret_entry: bool) -> bool {
        !self.gm_only && (!in_secret_entry || self.overheard)
    }

    #[must_use]
    pub fn with(self, rolled: Rolled) -> Line {
        Line { rolled: Some(rolled), ..self }
    }

    #[must_use]
    pub fn gm_only(self, gm_only: bool) -> Line {
        Line { gm_only: self.gm_only || gm_only, ..self }
    }
}

impl<T: Into<String>> From<T> for Line {
    fn from(text: T) -> Line {
        Line::new(Tone::Plain, text)
    }
}
