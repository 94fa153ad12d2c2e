//! Goals as people write them: `damage - burn - 5*stunned`.

use indexmap::IndexMap;
use spellwright_engine::{About, Goal};

use crate::{Mistake, Refusal, Result, names, refuse, words};

/// A pack's named goals, such as `"stay safe" = "cast - 2*burn"`. The first is the default.
pub type Goals = IndexMap<String, String>;

const HEAVIEST: f64 = 1e9;

/// Checks the `goals` table of a pack.
pub fn check_goals(goals: &Goals, measures: &[About]) -> Result<(), Mistake> {
    goals.iter().try_for_each(|(name, goal)| {
        parse_goal(goal, measures).map(drop).map_err(|refusal| Mistake::new(["goals", name], refusal.message))
    })
}

pub fn parse_goal(text: &str, measures: &[About]) -> Result<Goal> {
    let text = text.replace('−', "-").replace('×', "*").to_lowercase();
    let unreadable = |part: &str| {
        let example = measures.iter().take(2).map(|about| about.name).collect::<Vec<_>>().join(" - 2*");
        Refusal::new(format!(
            "cannot read `{}` in the goal; write a weighted sum, like `{example}`",
            words::excerpt(part.trim())
        ))
    };
    let mut weights = vec![0.0; measures.len()];
    for (sign, term) in terms(&text) {
        let is_letter = |c: char| c.is_alphabetic() || c == '_';
        let (weight, name) = match term.split_once('*') {
            Some((name, weight)) if name.trim_start().starts_with(is_letter) => (weight, name),
            Some(pair) => pair,
            None => term.split_at(term.find(is_letter).ok_or_else(|| unreadable(&text))?),
        };
        let weight: f64 =
            if weight.trim().is_empty() { 1.0 } else { weight.trim().parse().map_err(|_| unreadable(term))? };
        if !(0.0..=HEAVIEST).contains(&weight) {
            refuse!("the weight in `{}` is past the limit of {HEAVIEST}", words::excerpt(term.trim()));
        }
        weights[names::find("measure", name.trim(), measures.iter().map(|about| about.name).zip(0..))?] +=
            sign * weight;
    }
    Ok(Goal(weights))
}

/// Splits at each sign, except that of an exponent.
fn terms(text: &str) -> Vec<(f64, &str)> {
    let (mut terms, mut sign, mut from) = (Vec::new(), 1.0, 0);
    for (at, mark) in text.match_indices(['+', '-']) {
        let before = &text[from..at];
        if before.strip_suffix('e').is_some_and(|number| number.ends_with(|c: char| c.is_ascii_digit())) {
            continue;
        }
        if !before.trim().is_empty() {
            terms.push((sign, before));
            sign = 1.0;
        }
        sign *= if mark == "-" { -1.0 } else { 1.0 };
        from = at + 1;
    }
    terms.push((sign, &text[from..]));
    terms
}
