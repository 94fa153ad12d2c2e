//! Which inputs and rules move a cast's measures most.

use spellwright_engine::About;
use spellwright_kit::{Field, Finding, Kind, Query, Result, Row, names, words};

use super::{Subject, heading};
use crate::{
    Cell, Exhibit, Figures,
    answers::{differ, yes_or_no},
};

/// The rules that are tried, from the top of the pack. Those in lists and in tables of tables are a spell's own.
const MOST_RULES: usize = 40;
const DEEPEST_RULE: usize = 2;
const MOST_NAMED: usize = 3;
/// A lever with less than this share of the strongest one's effect is left to the table.
const LEAST_SHARE: f64 = 0.05;

/// One input or rule, moved a step.
struct Lever {
    /// `Wax 6 → 7`.
    told: String,
    /// For each measure.
    changes: Vec<f64>,
}

impl Lever {
    fn is_idle(&self) -> bool {
        self.changes.iter().all(|change| *change == 0.0)
    }
}

pub(super) fn exhibit(subject: &Subject<'_>, plain: &Row) -> Result<Option<Exhibit>> {
    let inputs = subject.form.fields.iter().filter_map(|field| input(subject, plain, field));
    let (idle, mut levers): (Vec<Lever>, Vec<Lever>) = inputs.partition(Lever::is_idle);
    let (rules, untried) = rules(subject, plain)?;
    levers.extend(rules.into_iter().filter(|lever| !lever.is_idle()));

    let is_moved = |(at, _): &(usize, &About<&str>)| levers.iter().any(|lever| lever.changes[*at] != 0.0);
    let moved: Vec<(usize, &About<&str>)> = subject.measures.iter().enumerate().filter(is_moved).collect();
    let mut sentences: Vec<String> = moved.iter().map(|(at, about)| strongest(&levers, *at, about)).collect();
    if !idle.is_empty() {
        let told: Vec<&str> = idle.iter().map(|lever| lever.told.as_str()).collect();
        sentences.push(format!("Plain play is the same with {}.", words::either(&told)));
    }
    let line = |lever: &Lever| {
        let changes = moved.iter().map(|(at, about)| cell(lever, *at, about));
        [words::capital(&lever.told).into()].into_iter().chain(changes).collect()
    };
    let table = Figures {
        headings: ["Change".into()].into_iter().chain(moved.iter().map(|(_, about)| heading(about))).collect(),
        keys: 1,
        rows: levers.iter().map(line).collect(),
    };
    let scope = if untried > 0 { format!(" Only the first {MOST_RULES} rules were tried.") } else { String::new() };
    let basis = format!("{} Under plain play, with one input or rule changed at a time.{scope}", subject.as_above());
    let finding = Finding { title: subject.title("what moves it most"), sentences, chart: None, basis };
    Ok((!finding.sentences.is_empty()).then_some(Exhibit { finding, table }))
}

fn cell(lever: &Lever, measure: usize, about: &About<&str>) -> Cell {
    Cell::Change { by: lever.changes[measure], is_chance: about.is_chance }
}

fn strongest(levers: &[Lever], measure: usize, about: &About<&str>) -> String {
    let size = |lever: &Lever| lever.changes[measure].abs();
    let mut ranked: Vec<&Lever> = levers.iter().collect();
    ranked.sort_by(|one, other| size(other).total_cmp(&size(one)));
    let named = ranked.iter().take(MOST_NAMED).filter(|lever| size(lever) >= size(ranked[0]) * LEAST_SHARE);
    let named: Vec<String> = named.map(|lever| format!("{} ({})", lever.told, cell(lever, measure, about))).collect();
    format!("{}: {}.", heading(about), named.join("; "))
}

fn input(subject: &Subject<'_>, plain: &Row, field: &Field) -> Option<Lever> {
    let now = subject.given(&field.name)?;
    let steps = match &field.kind {
        Kind::Number { .. } | Kind::Flag => steps(now),
        Kind::Choice { options } => {
            let at = options.iter().position(|option| names::same(&option.value, now))?;
            let neighbours = [options.get(at + 1), options[..at].last()];
            neighbours.into_iter().flatten().map(|option| option.value.clone()).collect()
        }
        _ => return None,
    };
    steps.iter().find_map(|to| pull(subject, plain, &subject.with(&field.name, to), [&field.label, now, to]))
}

/// With how many there were beyond those tried.
fn rules(subject: &Subject<'_>, plain: &Row) -> Result<(Vec<Lever>, usize)> {
    let rules = subject.rules.explain(&subject.query.system)?;
    let prefix = rules.first().map_or(0, |system| system.key.len() + 1);
    let settings = rules.iter().filter_map(|rule| Some((&rule.key, rule.key.get(prefix..)?, rule.value.as_ref()?)));
    let mut simple =
        settings.filter(|(_, name, now)| name.split('.').count() <= DEEPEST_RULE && !steps(now).is_empty());
    let lever = |(key, name, now): (&String, &str, &String)| {
        steps(now).iter().find_map(|to| {
            let query = Query { set: [(key.clone(), to.clone())].into(), ..subject.query.clone() };
            pull(subject, plain, &query, [&format!("rule {name}"), now, to])
        })
    };
    let levers = simple.by_ref().take(MOST_RULES).filter_map(lever).collect();
    Ok((levers, simple.count()))
}

/// `None` if the rules do not accept this step.
fn pull(subject: &Subject<'_>, plain: &Row, moved: &Query, [name, from, to]: [&str; 3]) -> Option<Lever> {
    let row = subject.row(moved).ok()?;
    let change = |about: &About<&str>| match [plain, &row].map(|row| row.mean(about.name)) {
        [before, after] if differ(before, after) => after - before,
        _ => 0.0,
    };
    let told = format!("{name} {} → {}", yes_or_no(from), yes_or_no(to));
    Some(Lever { told, changes: subject.measures.iter().map(change).collect() })
}

/// Up, and then down: by 1, or by a tenth of a large number.
fn steps(now: &str) -> Vec<String> {
    match (now.parse::<i32>().map(i64::from), now.parse::<bool>()) {
        (Ok(number), _) => [1, -1].map(|sign| (number + sign * (number.abs() / 10).max(1)).to_string()).into(),
        (_, Ok(answer)) => vec![(!answer).to_string()],
        _ => Vec::new(),
    }
}
