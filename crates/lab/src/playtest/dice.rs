//! Whether real dice, and Spellwright's, look fair.

use std::collections::BTreeMap;

use spellwright_engine::Rolled;
use spellwright_kit::{Chart, Finding, Series, Shape, words};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::is_unusual;
use crate::{Cell, Exhibit, Figures};

/// Fewer rolls than this do not add up to a bell curve.
const FEWEST_ROLLS: u32 = 20;
/// The chi-squared test wants about this many of each face.
const FEWEST_OF_A_FACE: usize = 5;
const MOST_SIDES: usize = 100;

/// Spellwright's dice, and then real ones.
#[derive(Default)]
pub(super) struct Dice([Rolls; 2]);

const WHOSE: [&str; 2] = ["Spellwright's", "Real"];

#[derive(Default)]
struct Rolls {
    count: u32,
    /// How far the results fell above a fair die's mean, each in its own standard deviations.
    lean: f64,
    /// How often each face fell, by the die's number of sides.
    faces: BTreeMap<usize, Vec<u32>>,
}

/// One look at some dice. `luck` is how often fair dice stray as far; none if there are too few.
struct Test {
    name: String,
    rolls: u32,
    result: String,
    luck: Option<f64>,
}

impl Dice {
    pub(super) fn add(&mut self, rolled: &Rolled) {
        let (rolls, (mean, variance)) = (&mut self.0[usize::from(rolled.real)], rolled.fair);
        if variance > 0.0 {
            rolls.count += 1;
            rolls.lean += (f64::from(rolled.tally[0]) - mean) / variance.sqrt();
        }
        for shown in &rolled.dice {
            let sides = shown.die.strip_prefix('d').and_then(|sides| sides.parse().ok());
            if let (Some(sides @ 2..=MOST_SIDES), Ok(face @ 1..)) = (sides, shown.face.parse::<usize>())
                && face <= sides
            {
                rolls.faces.entry(sides).or_insert_with(|| vec![0; sides])[face - 1] += 1;
            }
        }
    }

    pub(super) fn exhibit(&self) -> Exhibit {
        let tests: Vec<Test> = self.0.iter().zip(WHOSE).flat_map(|(rolls, whose)| rolls.tests(whose)).collect();
        let made = tests.iter().filter(|test| test.luck.is_some()).count();
        let odd = tests.iter().filter(|test| test.luck.is_some_and(|luck| is_unusual(luck, made)));
        let odd: Vec<String> = odd.map(|test| format!("{} ({})", test.name, test.result)).collect();
        let mut sentences = vec![match (tests.len(), made, odd.as_slice()) {
            (0, ..) => "No dice have been rolled yet. Play a while, and look again.".into(),
            (_, 0, _) => format!("There are too few rolls to judge; it takes at least {FEWEST_ROLLS}."),
            (_, _, []) => "The dice look fair: nothing is further out than luck explains.".into(),
            (_, _, odd) => format!(
                "These do not look fair: {}. Fair dice raise such an alarm in at most 1 campaign in 20, so look again after more play.",
                words::all(odd)
            ),
        }];
        for (rolls, whose) in self.0.iter().zip(WHOSE).filter(|(rolls, _)| rolls.count >= FEWEST_ROLLS) {
            // The lean that a test at 1 in 20 finds four times in five, put in a d20's terms.
            let hidden = 2.8 / f64::from(rolls.count).sqrt() * (399.0_f64 / 12.0).sqrt();
            sentences.push(format!(
                "{whose} dice: {} rolls could still hide a lean as large as {} on a d20.",
                words::thousands(rolls.count.into()),
                words::figure(hidden)
            ));
        }
        let line = |test: &Test| {
            let luck = test.luck.map_or_else(|| "too few to say".into(), Cell::Chance);
            vec![(&test.name).into(), test.rolls.to_string().into(), luck, (&test.result).into()]
        };
        let basis = "Rolls as logged, whatever the play. “By luck” estimates how often fair dice stray this far: by \
                     the normal curve for high or low results, and by the chi-squared test for faces.";
        let headings = ["Dice", "Rolls", "By luck", "Result"].map(String::from).into();
        Exhibit {
            finding: Finding {
                title: "Do the dice look fair?".into(),
                sentences,
                chart: self.chart(),
                basis: basis.into(),
            },
            table: Figures { headings, keys: 1, rows: tests.iter().map(line).collect() },
        }
    }

    /// The faces of the die that was rolled most, by preference a real one.
    fn chart(&self) -> Option<Chart> {
        let total = |faces: &[u32]| faces.iter().sum::<u32>();
        let all =
            self.0.iter().zip(WHOSE).flat_map(|(rolls, whose)| rolls.faces.values().map(move |faces| (whose, faces)));
        let enough = all.filter(|(_, faces)| total(faces) as usize >= FEWEST_OF_A_FACE * faces.len());
        let (whose, faces) = enough.max_by_key(|(whose, faces)| (*whose == WHOSE[1], total(faces)))?;
        let fair = words::figure(f64::from(total(faces)) / faces.len() as f64);
        Some(Chart {
            title: format!("{whose} d{}: a fair die would show each face about {fair} times", faces.len()),
            shape: Shape::Bars,
            x_label: "Face".into(),
            y_label: "Times seen".into(),
            series_label: String::new(),
            is_chance: false,
            x: (1..=faces.len()).map(|face| face.to_string()).collect(),
            series: vec![Series { name: "Seen".into(), values: faces.iter().copied().map(f64::from).collect() }],
        })
    }
}

impl Rolls {
    fn tests(&self, whose: &str) -> Vec<Test> {
        let lean = self.lean / f64::from(self.count).sqrt();
        let high_or_low = (self.count > 0).then(|| Test {
            name: format!("{whose} dice"),
            rolls: self.count,
            result: match lean {
                ..-1.96 => "running low",
                1.96.. => "running high",
                _ => "no clear lean",
            }
            .into(),
            luck: (self.count >= FEWEST_ROLLS).then(|| (2.0 * Normal::standard().sf(lean.abs())).max(1e-18)),
        });
        let evenness = |(sides, faces): (&usize, &Vec<u32>)| {
            let rolls: u32 = faces.iter().sum();
            let fair = f64::from(rolls) / *sides as f64;
            let gap: f64 = faces.iter().map(|seen| (f64::from(*seen) - fair).powi(2) / fair).sum();
            let (most, face) = faces.iter().zip(1..).max().unwrap_or((&0, 0));
            let curve = ChiSquared::new(*sides as f64 - 1.0).ok().filter(|_| fair >= FEWEST_OF_A_FACE as f64);
            Test {
                name: format!("{whose} d{sides} faces"),
                rolls,
                result: format!("most often {face}, {}", words::count(*most, "time", "times")),
                luck: curve.map(|curve| curve.sf(gap).max(1e-18)),
            }
        };
        high_or_low.into_iter().chain(self.faces.iter().map(evenness)).collect()
    }
}
