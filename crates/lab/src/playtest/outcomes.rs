//! Outcomes seen and expected, for each kind of cast.

use indexmap::IndexMap;
use spellwright_engine::About;
use spellwright_kit::{Finding, Finished, Rules, words};
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::is_unusual;
use crate::{Cell, Exhibit, Figures, answers::Quantity};

/// A count's spread is judged from the casts themselves, which takes this many.
const FEWEST_FOR_COUNTS: usize = 20;
const NEGLIGIBLE: f64 = 1e-18;

/// By system and kind of cast.
#[derive(Default)]
pub(super) struct Outcomes(IndexMap<(String, String), Casts>);

#[derive(Default)]
struct Casts {
    count: usize,
    /// Those that were too large to forecast as they began.
    unforecast: usize,
    /// What was seen and what was expected, in each cast.
    measures: IndexMap<String, Vec<(f64, f64)>>,
}

impl Outcomes {
    pub(super) fn add(&mut self, cast: &Finished) {
        let casts = self.0.entry((cast.system.clone(), cast.kind.clone())).or_default();
        *if cast.expected.is_empty() { &mut casts.unforecast } else { &mut casts.count } += 1;
        for (name, expected) in &cast.expected {
            let seen = cast.measures.get(name).copied().unwrap_or(0) as f64;
            casts.measures.entry(name.clone()).or_default().push((seen, *expected));
        }
    }

    pub(super) fn exhibits(&self, rules: &Rules) -> Vec<Exhibit> {
        let exhibit = |((system, kind), casts): (&(String, String), &Casts)| {
            let game = rules.game(system).ok()?;
            let measures = game.casts().into_iter().find(|known| known.kind == kind)?.measures;
            Some(casts.exhibit(format!("{}: {}", game.info().title, kind.replace(['_', '-'], " ")), measures))
        };
        self.0.iter().filter_map(exhibit).collect()
    }
}

impl Casts {
    fn exhibit(&self, title: String, measures: &[About]) -> Exhibit {
        let happens = |pairs: &&Vec<(f64, f64)>| pairs.iter().any(|(seen, expected)| *seen != 0.0 || *expected != 0.0);
        let measured: Vec<_> = measures
            .iter()
            .filter_map(|about| Some((*about, self.measures.get(about.name).filter(happens)?)))
            .collect();
        let (mut rows, mut unusual, mut notable, mut unjudged) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (about, pairs) in &measured {
            let (seen, expected) = pairs.iter().fold((0.0, 0.0), |sum, pair| (sum.0 + pair.0, sum.1 + pair.1));
            let judged = if about.is_chance { Some(judge_chances(pairs, seen)) } else { judge_counts(pairs, expected) };
            let what = Quantity::Measure(about.owned());
            let (range, luck) = match judged {
                Some(Judgement { low, high, luck }) => {
                    if is_unusual(luck, measured.len()) {
                        unusual.push(format!("{} ({seen} against {})", what.name(), words::figure(expected)));
                    } else if is_unusual(luck, 1) {
                        notable.push(what.name());
                    }
                    (format!("{} to {}", words::figure(low), words::figure(high)), luck)
                }
                None => {
                    unjudged += 1;
                    ("too few to say".into(), f64::NAN)
                }
            };
            rows.push(vec![
                what.heading().into(),
                seen.to_string().into(),
                Cell::Mean(expected),
                range.into(),
                Cell::Chance(luck),
            ]);
        }
        let casts = words::count(self.count as i64, "cast", "casts");
        let mut sentences = vec![match unusual.as_slice() {
            [] if self.count < FEWEST_FOR_COUNTS => {
                format!("Nothing stands out in {casts}, but that is too few to show much.")
            }
            [] => format!("Nothing in {casts} is further from the odds than luck explains."),
            some => format!(
                "In {casts}, luck alone hardly explains {}. Choices other than plain play, interruptions and the GM's \
                 rulings also move these figures.",
                words::all(some)
            ),
        }];
        if !notable.is_empty() {
            sentences.push(format!(
                "Worth watching: {}. With {} measures in view, luck does this too often to call it a finding.",
                words::all(&notable),
                measured.len()
            ));
        }
        if unjudged > 0 {
            sentences.push(format!("A count is judged once it has {FEWEST_FOR_COUNTS} casts."));
        }
        if self.unforecast > 0 {
            let casts = words::count(self.unforecast as i64, "cast", "casts");
            sentences.push(format!("Left out, as too large to forecast at the table: {casts}."));
        }
        let basis = "Totals over the casts. Expected totals are exact, for plain play from each cast's own sheets and \
                     rules. Luck stays within the usual range 19 times in 20, and “By luck” is how often it strays \
                     this far. Those two are exact for yes-or-no outcomes, and estimates for counts.";
        let headings = ["Measure", "Seen", "Expected", "Usual range", "By luck"].map(String::from).into();
        Exhibit {
            finding: Finding { title, sentences, chart: None, basis: basis.into() },
            table: Figures { headings, keys: 1, rows },
        }
    }
}

struct Judgement {
    low: f64,
    high: f64,
    /// Twice the smaller tail.
    luck: f64,
}

/// Each cast had its own chance, so the total's distribution is built up a cast at a time.
fn judge_chances(pairs: &[(f64, f64)], seen: f64) -> Judgement {
    let (mut lowest, mut chances) = (0, vec![1.0]);
    for (_, chance) in pairs {
        let chance = chance.clamp(0.0, 1.0);
        let (stays, moves) = (chances.iter().chain(&[0.0]), [0.0].iter().chain(&chances));
        let mut next: Vec<f64> = stays.zip(moves).map(|(stay, moved)| stay * (1.0 - chance) + moved * chance).collect();
        next.truncate(next.iter().rposition(|chance| *chance > NEGLIGIBLE).map_or(1, |last| last + 1));
        let first = next.iter().position(|chance| *chance > NEGLIGIBLE).unwrap_or(0);
        (lowest, chances) = (lowest + first, next.split_off(first));
    }
    let totals = || (lowest..).map(|total| total as f64).zip(chances.iter().copied());
    let quantile = |share: f64| {
        let mut below = 0.0;
        let reached = totals().find(|(_, chance)| {
            below += chance;
            below >= share
        });
        reached.map_or(f64::NAN, |(total, _)| total)
    };
    let tail =
        |within: &dyn Fn(f64) -> bool| totals().filter(|(total, _)| within(*total)).map(|pair| pair.1).sum::<f64>();
    let smaller = tail(&|total| total <= seen).min(tail(&|total| total >= seen));
    Judgement { low: quantile(0.025), high: quantile(0.975), luck: (2.0 * smaller).clamp(NEGLIGIBLE, 1.0) }
}

/// Only a count's mean is logged, so its spread is taken from how far the casts fell from theirs.
fn judge_counts(pairs: &[(f64, f64)], expected: f64) -> Option<Judgement> {
    let count = pairs.len() as f64;
    let misses = || pairs.iter().map(|(seen, expected)| seen - expected);
    let miss: f64 = misses().sum();
    let mut variance = misses().map(|one| (one - miss / count).powi(2)).sum::<f64>() * count / (count - 1.0);
    // A whole number with a fractional mean must vary at least this much, even if it has not yet.
    variance = variance.max(pairs.iter().map(|(_, mean)| (mean - mean.floor()) * (mean.ceil() - mean)).sum());
    if pairs.len() < FEWEST_FOR_COUNTS {
        return None;
    }
    if variance < 1e-9 {
        return Some(Judgement {
            low: expected,
            high: expected,
            luck: if miss.abs() < 0.5 { 1.0 } else { NEGLIGIBLE },
        });
    }
    let spread = StudentsT::new(0.0, variance.sqrt(), count - 1.0).ok()?;
    let reach = spread.inverse_cdf(0.975);
    let never_negative = pairs.iter().all(|(seen, expected)| *seen >= 0.0 && *expected >= 0.0);
    let low = if never_negative { (expected - reach).max(0.0) } else { expected - reach };
    // Totals are whole, hence the half.
    let luck = 2.0 * spread.sf((miss.abs() - 0.5).max(0.0));
    Some(Judgement { low: low.round(), high: (expected + reach).round(), luck: luck.clamp(NEGLIGIBLE, 1.0) })
}
