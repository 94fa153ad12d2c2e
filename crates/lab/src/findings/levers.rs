//! Which inputs and rules move a cast's measures most.

use spellwright_engine::About;
use spellwright_kit::{Finding, Kind, Query, Result, Row, words};

use super::Subject;
use crate::{Cell, Exhibit, Figures, answers::differ};

/// The rules that are tried, from the top of the pack. Those in lists and in tables of tables are a spell's own.
const MOST_RULES: usize = 40;
const DEEPEST_RULE: usize = 2;
const MOST_NAMED: usize = 3;

/// One input or rule, moved a step.
struct Lever {
    /// `Wax 6 → 7`.
    told: String,
    row: Row,
}

pub(super) fn exhibit(subject: &Subject<'_>, plain: &Row) -> Result<Option<Exhibit>> {
    let mut levers = Vec::new();
    for field in &subject.form.fields {
        let Some(now) = subject.given(&field.name).filter(|_| matches!(field.kind, Kind::Number { .. } | Kind::Flag))
        else {
            continue;
        };
        levers.extend(pull(subject, &field.label, now, |query, to| query.given.insert(field.name.clone(), to)));
    }
    let rules = subject.rules.explain(&subject.query.system)?;
    let prefix = rules.first().map_or(0, |system| system.key.len() + 1);
    let settings = rules.iter().filter_map(|rule| Some((&rule.key, rule.key.get(prefix..)?, rule.value.as_ref()?)));
    let simple = settings.filter(|(_, name, now)| name.split('.').count() <= DEEPEST_RULE && !steps(now).is_empty());
    for (key, name, now) in simple.take(MOST_RULES) {
        levers.extend(pull(subject, &format!("rule {name}"), now, |query, to| query.set.insert(key.clone(), to)));
    }
    subject.budget.allow(0, 0)?;

    let change = |lever: &Lever, about: &About<&str>| match [plain, &lever.row].map(|row| row.mean(about.name)) {
        [before, after] if differ(before, after) => after - before,
        _ => 0.0,
    };
    let moved: Vec<_> =
        subject.measures.iter().filter(|about| levers.iter().any(|it| change(it, about) != 0.0)).collect();
    levers.retain(|lever| moved.iter().any(|about| change(lever, about) != 0.0));
    let cell =
        |lever: &Lever, about: &About<&str>| Cell::Change { by: change(lever, about), is_chance: about.is_chance };
    let sentence = |about: &&About<&str>| {
        let mut ranked: Vec<&Lever> = levers.iter().filter(|lever| change(lever, about) != 0.0).collect();
        ranked.sort_by(|one, other| change(other, about).abs().total_cmp(&change(one, about).abs()));
        let named: Vec<_> =
            ranked.iter().take(MOST_NAMED).map(|lever| format!("{} ({})", lever.told, cell(lever, about))).collect();
        format!("{} moves most with {}.", words::capital(&about.name.replace('_', " ")), named.join(", then "))
    };
    let line = |lever: &Lever| {
        [words::capital(&lever.told).into()].into_iter().chain(moved.iter().map(|it| cell(lever, it))).collect()
    };
    let headings = moved.iter().map(|about| words::capital(&about.name.replace('_', " ")));
    let table = Figures {
        headings: ["Change".into()].into_iter().chain(headings).collect(),
        keys: 1,
        rows: levers.iter().map(line).collect(),
    };
    let basis = format!("{} Each number was moved alone, by 1 or by a tenth of itself.", subject.plain_basis()?);
    let finding = Finding {
        title: subject.title("what moves it"),
        sentences: moved.iter().map(sentence).collect(),
        chart: None,
        basis,
    };
    Ok((!moved.is_empty()).then_some(Exhibit { finding, table }))
}

/// Takes the first step that the rules accept.
fn pull(
    subject: &Subject<'_>,
    name: &str,
    now: &str,
    set: impl Fn(&mut Query, String) -> Option<String>,
) -> Option<Lever> {
    steps(now).into_iter().find_map(|to| {
        let mut query = subject.query.clone();
        set(&mut query, to.clone());
        let spoken = |value: &str| value.replace("true", "yes").replace("false", "no");
        Some(Lever { told: format!("{name} {} → {}", spoken(now), spoken(&to)), row: subject.row(&query).ok()? })
    })
}

/// Up, and then down.
fn steps(now: &str) -> Vec<String> {
    match (now.parse::<i32>().map(i64::from), now.parse::<bool>()) {
        (Ok(number), _) => [1, -1].map(|sign| (number + sign * (number.abs() / 10).max(1)).to_string()).into(),
        (_, Ok(answer)) => vec![(!answer).to_string()],
        _ => Vec::new(),
    }
}
