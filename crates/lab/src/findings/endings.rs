//! How a cast ends.

use spellwright_engine::About;
use spellwright_kit::{Chart, Finding, Query, Result, Row, Series, Shape, Show, words};

use super::Subject;
use crate::{
    Exhibit,
    answers::{Quantity, caveats, spread_chart},
};

/// With more yes-or-no measures than this, their combinations are too many to read.
const MOST_COMBINED: usize = 4;

pub(super) fn exhibit(subject: &Subject<'_>, plain: &Row) -> Result<Exhibit> {
    let spread = |about: &About<&str>| plain.measures[about.name].distribution.as_ref();
    // A measure that this cast never touches belongs to another.
    let is_touched = |about: &&About<&str>| {
        spread(about).is_some_and(|it| it.iter().any(|(value, _)| value != 0)) || plain.mean(about.name) != 0.0
    };
    let (flags, counts): (Vec<About<&str>>, Vec<_>) =
        subject.measures.iter().filter(is_touched).partition(|about| about.is_chance);
    let endings = endings(subject, &flags, plain);
    let mut sentences = Vec::new();
    if !endings.is_empty() {
        let told: Vec<String> =
            endings.iter().map(|(name, chance)| format!("{} {name}", words::percent(*chance))).collect();
        sentences.push(format!("It ends {}.", told.join("; ")));
    }
    sentences.extend(counts.iter().map(|about| {
        let name = words::capital(&about.name.replace('_', " "));
        let mean = plain.mean(about.name);
        match spread(about).map(|spread| (spread.bulk(0.05).into_inner(), spread.iter().nth(1))) {
            _ if !mean.is_finite() => format!("{name} may grow for ever."),
            Some(((low, _), None)) => format!("{name} is always {low}."),
            Some(((low, high), _)) if low < high => {
                format!(
                    "{name} is {} on average, and from {low} to {high} in at least nine casts of ten.",
                    words::figure(mean)
                )
            }
            _ => format!("{name} is {} on average.", words::figure(mean)),
        }
    }));
    if sentences.is_empty() {
        sentences.push("Every measure ends at 0 or no.".into());
    }
    sentences.extend(caveats(std::slice::from_ref(plain)));
    let varied = counts.iter().find_map(|about| Some((about, spread(about).filter(|it| it.iter().nth(1).is_some())?)));
    let chart = match varied {
        Some((about, spread)) if endings.len() <= 2 => {
            spread_chart(&Quantity::Measure(about.owned()), Show::Exactly, "", &[("Chance", spread)])
        }
        _ => (!endings.is_empty()).then(|| chart(&endings)),
    };
    Ok(Finding { title: subject.title("how it ends"), sentences, chart, basis: subject.plain_basis()? }.into())
}

/// Each way that the yes-or-no measures can stand together, likeliest first; or else each alone.
fn endings(subject: &Subject<'_>, flags: &[About<&str>], plain: &Row) -> Vec<(String, f64)> {
    let spoken = |about: &About<&str>| about.name.replace('_', " ");
    let together = |mask: usize| {
        let holds = |at: &usize| mask >> at & 1 == 1;
        let conditions = (0..flags.len()).map(|at| format!("{} = {}", flags[at].name, u8::from(holds(&at))));
        let query = Query { chance: Some(conditions.collect::<Vec<_>>().join(" and ")), ..subject.query.clone() };
        let name = match (0..flags.len()).filter(holds).map(|at| spoken(&flags[at])).collect::<Vec<_>>() {
            held if held.is_empty() => format!("not {}", words::either(&flags.iter().map(spoken).collect::<Vec<_>>())),
            held => words::all(&held),
        };
        Some((name, subject.row(&query).ok()?.chance?))
    };
    let combined =
        (1..=MOST_COMBINED).contains(&flags.len()).then(|| (0..1 << flags.len()).map(together).collect()).flatten();
    let mut endings: Vec<(String, f64)> =
        combined.unwrap_or_else(|| flags.iter().map(|it| (spoken(it), plain.mean(it.name))).collect());
    endings.retain(|(_, chance)| *chance > 0.0);
    endings.sort_by(|one, other| other.1.total_cmp(&one.1));
    endings
}

fn chart(endings: &[(String, f64)]) -> Chart {
    Chart {
        title: "Chance of each ending".into(),
        shape: Shape::Bars,
        x_label: "Ending".into(),
        y_label: "Chance".into(),
        series_label: String::new(),
        is_chance: true,
        x: endings.iter().map(|(name, _)| words::capital(name)).collect(),
        series: vec![Series { name: "Chance".into(), values: endings.iter().map(|(_, chance)| *chance).collect() }],
    }
}
