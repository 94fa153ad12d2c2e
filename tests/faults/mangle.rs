//! Seeded slips in text and in data.

use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value, json};
use spellwright_engine::Roller;

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", " ", "0", "1", "-1", "9", "127", "128", "200", "255", "256", "1000", "32768", "65536", "2147483647", "-2147483648",
    "4294967296", "9223372036854775807", "-9223372036854775808", "99999999999999999999", "1e308", "NaN", "inf", "0.5",
    "d", "+", "-", "−", "*", "..", ".", ",", ";", "=", "<", ">=", "(", ")", "[", "]", "{", "}", "\"", "'", "\\", "#", "|", "/",
    "\n", "\r", "\t", "\0", "é", "İ", "ß", "ﬃ", "٣", "²", "🎲", "\u{301}", "\u{feff}", "\u{202e}", " and ", "<p>", "&#", "none",
];
const NUMBERS: &[i64] = &[
    0,
    0,
    1,
    1,
    -1,
    2,
    3,
    10,
    20,
    100,
    -100,
    127,
    200,
    255,
    256,
    1000,
    -1000,
    32767,
    1_000_000,
    2147483647,
    -2147483648,
];

pub(crate) fn pick<'a, T>(from: &'a [T], roller: &mut Roller) -> &'a T {
    from.choose(roller).unwrap()
}

/// Replaces, drops or repeats a few short stretches.
pub(crate) fn text(text: &str, roller: &mut Roller) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..roller.random_range(1..=3) {
        let from = roller.random_range(0..=letters.len());
        let stretch = from..letters.len().min(from + roller.random_range(0..4));
        let new = match roller.random_range(0..8) {
            0 => letters[stretch.clone()].repeat(*pick(&[2, 3, 70, 300], roller)),
            _ => pick(SCRAPS, roller).chars().collect(),
        };
        letters.splice(stretch, new);
    }
    letters.into_iter().collect()
}

pub(crate) fn number(roller: &mut Roller) -> i64 {
    *pick(NUMBERS, roller)
}

/// Changes one value somewhere within, and says where. Those near the top are likeliest.
pub(crate) fn data(value: &mut Value, roller: &mut Roller) -> String {
    let deeper = roller.random_ratio(9, 10);
    let (key, inner) = match value {
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(roller.random_range(0..fields.len())).unwrap().clone();
            if roller.random_ratio(1, 40) {
                fields.shift_remove(&key);
                return format!("/{key} removed");
            }
            (key.clone(), &mut fields[&key])
        }
        Value::Array(items) if deeper && !items.is_empty() => {
            let at = roller.random_range(0..items.len());
            (at.to_string(), &mut items[at])
        }
        _ => {
            *value = odd(value, roller);
            return format!(" = {value}");
        }
    };
    format!("/{key}{}", data(inner, roller))
}

fn odd(value: &Value, roller: &mut Roller) -> Value {
    match value {
        _ if roller.random_ratio(1, 20) => pick(&[json!(null), json!({}), json!(i64::MAX), json!(0.5)], roller).clone(),
        Value::Bool(switch) => (!switch).into(),
        Value::String(_) if roller.random_ratio(1, 3) => (*pick(SCRAPS, roller)).into(),
        Value::String(words) => text(words, roller).into(),
        Value::Array(items) => {
            let count = *pick(&[0, 1, 2 * items.len(), 300], roller);
            items.iter().cycle().take(count).cloned().collect()
        }
        _ => number(roller).into(),
    }
}
