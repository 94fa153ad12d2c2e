//! The lines that no dice and no choices lead to.

use spellwright_compiler::{Book, Cast, Input};
use spellwright_engine::Budget;
use spellwright_kit::{Finding, Result, words};
use spellwright_syntax::{Source, Span};

use crate::question::typical;

/// The results followed for one set of inputs. A search that is cut short accuses no line that it might have reached.
const MOST_LINKS: usize = 200_000;
/// The values that are tried of each input.
const VALUES: i64 = 12;
const MOST_LISTED: usize = 20;

pub(crate) fn finding(source: &Source, book: &Book, budget: &Budget) -> Result<Finding> {
    let mut unreached = book.passages.clone();
    let mut tries = 0;
    for cast in &book.casts {
        let own = cast.passages();
        for inputs in inputs_to_try(cast) {
            if !unreached.iter().any(|passage| own.contains(passage)) {
                break;
            }
            let reached = cast.given(&inputs).reach(MOST_LINKS, budget)?;
            unreached.retain(|passage| !reached.contains(passage));
            tries += 1;
        }
    }
    let told = |passage: &Span| {
        let text = words::excerpt(source.at(*passage).lines().next().unwrap_or_default()).replace('`', "'");
        match [passage.start, passage.end].map(|offset| source.line_of(offset)) {
            [first, last] if first == last => format!("Line {first} is never reached: `{text}`"),
            [first, last] => format!("Lines {first} to {last} are never reached, from `{text}`"),
        }
    };
    let mut sentences: Vec<String> = unreached.iter().take(MOST_LISTED).map(told).collect();
    match unreached.len() {
        0 => sentences.push("None was found.".into()),
        count if count > MOST_LISTED => sentences.push(format!("So are {} more passages.", count - MOST_LISTED)),
        _ => {}
    }
    let basis = format!(
        "By any dice and any choices, the GM's too, under the rules in force. Tried with {}.",
        words::count(tries, "set of inputs", "sets of inputs")
    );
    Ok(Finding { title: "Lines that are never reached".into(), sentences, chart: None, basis })
}

/// The defaults, then each input changed alone, then all at each end of their ranges.
fn inputs_to_try(cast: &Cast) -> Vec<Vec<i64>> {
    let usual: Vec<i64> = cast.inputs.iter().map(typical).collect();
    let values: Vec<Vec<i64>> = cast.inputs.iter().map(values_to_try).collect();
    let ends: [Vec<i64>; 2] =
        [values.iter().map(|all| all[0]).collect(), values.iter().map(|all| all[all.len() - 1]).collect()];
    let mut sets = vec![usual.clone()];
    for (at, values) in values.iter().enumerate() {
        let others = values.iter().filter(|value| **value != usual[at]);
        sets.extend(others.map(|value| [&usual[..at], &[*value], &usual[at + 1..]].concat()));
    }
    sets.extend(ends);
    sets
}

/// Lowest first.
fn values_to_try(input: &Input) -> Vec<i64> {
    let usual = typical(input);
    let range = match &input.range {
        _ if input.is_yes_or_no() => 0..=1,
        Some(range) => range.clone(),
        None => usual.min(0) - 1..=(3 * usual).max(VALUES),
    };
    let (low, high) = range.clone().into_inner();
    let spread = (0..=VALUES).map(|step| low + (high - low) * step / VALUES);
    let mut values: Vec<i64> = spread.chain((0..VALUES).filter(|small| range.contains(small))).collect();
    values.sort_unstable();
    values.dedup();
    values
}
