//! The lines of an `odds` block: a cast's name, and flags as `spellwright odds` takes them.

use spellwright_engine::Budget;
use spellwright_kit::{Query, Result, Rules, Show, Study, names};

/// `None` for a blank line or a comment. The study is not yet of any system.
pub(crate) fn read(line: &str) -> Result<Option<Study>, String> {
    let line = line.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace(['–', '—'], "--").replace('\u{a0}', " ");
    let mut words = shlex::split(&line).ok_or("these quotes are never closed")?.into_iter().peekable();
    let Some(question) = words.next() else { return Ok(None) };
    let mut study = Study::of(Query { question, ..Query::default() });
    while let Some(word) = words.next() {
        let flag = word
            .strip_prefix("--")
            .ok_or(format!("`{word}` is not a flag; write a cast and then flags, like `spell --level 1..6`"))?;
        let (flag, value) = match flag.split_once('=') {
            Some((flag, value)) => (flag, Some(value.to_owned())),
            None => (flag, words.next_if(|next| !next.starts_with("--"))),
        };
        let value = value.unwrap_or_else(|| "yes".into());
        match flag.to_lowercase().as_str() {
            "maximize" => study.query.maximize = Some(value),
            "chance" => study.query.chance = Some(value),
            "means" => study.query.means = true,
            "measure" => study.measure = Some(value),
            "show" => study.show = Some(Show::named(&value).map_err(|refusal| refusal.message)?),
            "set" => {
                let (key, value) =
                    value.split_once('=').ok_or("write a rule and its values, like `--set limit=1..3`")?;
                study.query.set.insert(key.trim().into(), value.into());
            }
            _ => drop(study.query.given.insert(flag.into(), value)),
        }
    }
    Ok(Some(study))
}

pub(crate) fn answer(study: &Study, rules: &Rules, budget: &Budget) -> Result<()> {
    let question = rules.question(&study.query.system, &study.query.question)?;
    let measures = question.measures().into_iter().map(|about| about.name).chain(["goal"]);
    study.measure.as_ref().map(|name| names::find("measure", name, measures.map(|name| (name, ())))).transpose()?;
    Query { means: true, ..study.query.clone() }.rows(rules, budget).map(drop)
}
