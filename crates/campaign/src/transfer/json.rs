//! What our own JSON files share: a kind and a format version, and faults that name their line.

use std::io::Write;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, error::Category};
use spellwright_kit::{Refusal, Result, refuse};

use super::unwritten;

/// The version of the exports that this build writes.
pub(super) const FORMAT: u64 = 2;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Campaign,
    Character,
}

/// The kind of export that this is, or `None` for another program's JSON.
pub(super) fn kind(text: &str) -> Result<Option<Kind>> {
    #[derive(Deserialize)]
    struct Label {
        spellwright: Option<Value>,
        format: Option<Value>,
    }
    if text.trim_start().starts_with('[') {
        return Ok(None);
    }
    let Label { spellwright: Some(kind), format } = parse(text)? else { return Ok(None) };
    match (Kind::deserialize(kind), format.and_then(|format| format.as_u64())) {
        (_, Some(format)) if format > FORMAT => {
            refuse!("it is in format {format}, from a newer Spellwright; this one reads up to {FORMAT}, so upgrade it")
        }
        (Ok(kind), Some(1..)) => Ok(Some(kind)),
        _ => refuse!("its `spellwright` and `format` lines have been changed; export it again"),
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(unsound)
}

/// Whether its first line is a whole document and more follow, as in a compendium pack.
pub(super) fn is_one_a_line(text: &str) -> bool {
    text.trim().split_once(['\n', '\r']).is_some_and(|(first, _)| serde_json::from_str::<IgnoredAny>(first).is_ok())
}

/// Any number of documents, one after another.
pub(super) fn parse_each(text: &str) -> Result<Vec<Value>> {
    serde_json::Deserializer::from_str(text).into_iter().map(|document| document.map_err(unsound)).collect()
}

fn unsound(fault: serde_json::Error) -> Refusal {
    let (line, why) = (fault.line(), fault.to_string().replace(char::is_control, " "));
    Refusal::new(match fault.classify() {
        Category::Eof => format!("it is cut short at line {line}; copy or export it again"),
        Category::Data => format!("it does not hold what it should ({why}); mend that line, or export it again"),
        _ => format!("it is not sound JSON ({why}); mend that line, or export it again"),
    })
}

/// Refuses JSON whose strings could steer a terminal, outside the part `except`.
pub(super) fn check_text(json: &str, except: &str) -> Result<()> {
    let skipped = json.find(except).map_or(0..0, |at| at..at + except.len());
    // JSON holds a control character only as an escape, as DEL, or in UTF-8 that begins with C2.
    let bytes = json.as_bytes();
    let mut read_to = 0;
    for at in memchr::memchr3_iter(b'\\', 0x7f, 0xc2, bytes) {
        if at < read_to || skipped.contains(&at) {
            continue;
        }
        let meant = match bytes[at..] {
            [b'\\', b'b', ..] => Some('\u{8}'),
            [b'\\', b'u', ..] => {
                json.get(at + 2..at + 6).and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?))
            }
            _ => json[at..].chars().next(),
        };
        if meant.is_some_and(|meant| meant.is_control() && !meant.is_whitespace()) {
            refuse!("line {} holds a control character; remove it", json[..at].split('\n').count());
        }
        read_to = at + if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Ok(())
}

/// Indented throughout: by way of a `Value`, since a sheet is kept as raw JSON.
pub(super) fn indented(value: &impl Serialize) -> crate::Result<String> {
    Ok(serde_json::to_string_pretty(&serde_json::to_value(value)?)?)
}

pub(super) fn write(value: &impl Serialize, out: &mut dyn Write) -> crate::Result<()> {
    writeln!(out, "{}", indented(value)?).map_err(unwritten)
}
