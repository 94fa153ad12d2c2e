//! How a cast ends.

use spellwright_engine::{About, Distribution};
use spellwright_kit::{Chart, Finding, Query, Result, Row, Series, Shape, Show, words};

use super::{Subject, heading, spoken};
use crate::{
    Exhibit,
    answers::{Quantity, caveats, play, spread_chart},
};

/// With more yes-or-no measures than this, their combinations are too many to read.
const MOST_COMBINED: usize = 4;
/// The chance that a usual range leaves out at each end.
const UNUSUAL: f64 = 0.05;

struct Ending {
    name: String,
    chance: f64,
}

pub(super) fn exhibit(subject: &Subject<'_>, plain: &Row) -> Result<Exhibit> {
    let spread = |about: &About<&str>| plain.measures[about.name].distribution.as_ref();
    // A measure that this cast never touches belongs to another.
    let is_touched = |about: &&About<&str>| {
        spread(about).is_some_and(|it| it.iter().any(|(value, _)| value != 0)) || plain.mean(about.name) != 0.0
    };
    let (flags, counts): (Vec<About<&str>>, Vec<_>) =
        subject.measures.iter().filter(is_touched).partition(|about| about.is_chance);
    let alone = || flags.iter().map(|flag| Ending { name: spoken(flag), chance: plain.mean(flag.name) }).collect();
    let mut endings: Vec<Ending> = combined(subject, &flags).unwrap_or_else(alone);
    endings.sort_by(|one, other| other.chance.total_cmp(&one.chance));

    let told = |ending: &Ending| format!("{}: {}.", words::capital(&ending.name), words::percent(ending.chance));
    let mut sentences: Vec<String> = endings.iter().map(told).collect();
    sentences.extend(counts.iter().map(|about| count(about, plain.mean(about.name), spread(about))));
    if sentences.is_empty() {
        sentences.push("Every measure ends at 0 or no.".into());
    }
    sentences.extend(caveats(std::slice::from_ref(plain)));

    let varied = counts.iter().find_map(|about| Some((about, spread(about).filter(|it| it.iter().nth(1).is_some())?)));
    let chart = match varied {
        Some((about, spread)) if endings.len() <= 2 => {
            spread_chart(&Quantity::Measure(about.owned()), Show::Exactly, "", &[("Chance", spread)])
        }
        _ => (endings.len() > 1).then(|| chart(&endings)),
    };
    let basis = [format!("Exact. {}.", play(subject.rules, &subject.query)?)].into_iter().chain(subject.inputs());
    let usually = varied.map(|_| "“Usually” is at least nine times in ten.".into());
    let basis = basis.chain(usually).collect::<Vec<_>>().join(" ");
    Ok(Finding { title: subject.title("how it ends"), sentences, chart, basis }.into())
}

fn count(about: &About<&str>, mean: f64, spread: Option<&Distribution>) -> String {
    let average = format!("{} on average", words::figure(mean));
    let told = match spread.map(|spread| (spread.bulk(UNUSUAL).into_inner(), spread.iter().nth(1))) {
        _ if !mean.is_finite() => "may grow for ever".into(),
        Some(((only, _), None)) => format!("always {only}"),
        Some(((low, high), _)) if low < high => format!("{average}, and usually {low} to {high}"),
        _ => average,
    };
    format!("{}: {told}.", heading(about))
}

/// Each way that a few yes-or-no measures can stand together. `None` if they cannot be worked out together.
fn combined(subject: &Subject<'_>, flags: &[About<&str>]) -> Option<Vec<Ending>> {
    (2..=MOST_COMBINED).contains(&flags.len()).then_some(())?;
    let mut possible: Vec<(usize, f64)> = Vec::new();
    for held in 0..1 << flags.len() {
        let conditions = flags.iter().enumerate().map(|(at, flag)| format!("{} = {}", flag.name, held >> at & 1));
        let query = Query { chance: Some(conditions.collect::<Vec<_>>().join(" and ")), ..subject.query.clone() };
        let chance = subject.row(&query).ok()?.chance?;
        possible.extend((chance > 0.0).then_some((held, chance)));
    }
    let named = |set: usize| -> Vec<String> {
        flags.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).map(|(_, flag)| spoken(flag)).collect()
    };
    let ending = |&(held, chance): &(usize, f64)| {
        // Only what could have come with these is worth denying.
        let company = possible.iter().filter(|(other, _)| other & held == held).fold(0, |all, (other, _)| all | other);
        let name = match (named(held), named(company & !held)) {
            (held, denied) if held.is_empty() && denied.len() > 1 => format!("neither {}", denied.join(" nor ")),
            (held, denied) if held.is_empty() => format!("not {}", denied.concat()),
            (held, denied) if denied.is_empty() => words::all(&held),
            (held, denied) if denied.len() > 1 => {
                format!("{}, but neither {}", words::all(&held), denied.join(" nor "))
            }
            (held, denied) => format!("{}, not {}", words::all(&held), denied.concat()),
        };
        Ending { name, chance }
    };
    Some(possible.iter().map(ending).collect())
}

fn chart(endings: &[Ending]) -> Chart {
    Chart {
        title: "Chance of each ending".into(),
        shape: Shape::Bars,
        x_label: "Ending".into(),
        y_label: "Chance".into(),
        series_label: String::new(),
        is_chance: true,
        x: endings.iter().map(|ending| words::capital(&ending.name)).collect(),
        series: vec![Series { name: "Chance".into(), values: endings.iter().map(|ending| ending.chance).collect() }],
    }
}
