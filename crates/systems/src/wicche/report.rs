//! The balance report: the two dice options, fatigue, advancement and rest.

use std::cmp::Ordering;

use spellwright_engine::{Budget, Goal, Machine, Means, Measure, Solver};
use spellwright_kit::{Chart, Finding, Result, Series, Shape, words};

use super::{
    career::{Career, End},
    machine::{Batch, Yield},
    pack::{DiceOption, Pack},
    roll::Casting,
    telling::signed,
};

const RESTS: [Option<i32>; 8] = [Some(1), Some(2), Some(4), Some(6), Some(8), Some(12), Some(20), None];

pub(super) fn findings(pack: &Pack, budget: &Budget) -> Result<Vec<Finding>> {
    let bench = Bench { pack, budget };
    let mut findings = vec![bench.options()?, bench.exhaustion()?];
    if pack.max_level.get() > 0 {
        findings.extend([bench.levels()?, bench.resting()?]);
    }
    Ok(findings)
}

struct Bench<'a> {
    pack: &'a Pack,
    budget: &'a Budget,
}

/// A figure at each `x`, under option A and under option B.
type Pair = [Vec<f64>; 2];

fn both<X: Copy>(xs: &[X], figure: impl Fn(DiceOption, X) -> Result<f64>) -> Result<Pair> {
    let [a, b] = DiceOption::BOTH.map(|option| xs.iter().map(|x| figure(option, *x)).collect::<Result<_>>());
    Ok([a?, b?])
}

fn series(what: &str, pair: Pair) -> impl Iterator<Item = Series> {
    ["A", "B"]
        .into_iter()
        .zip(pair)
        .map(move |(option, values)| Series { name: format!("Option {option}{what}"), values })
}

fn rolls_chart(title: &str, shape: Shape, x_label: &str, x: Vec<String>, pair: Pair) -> Chart {
    Chart {
        title: title.into(),
        shape,
        x_label: x_label.into(),
        y_label: "Rolls, on average".into(),
        series_label: "Dice".into(),
        is_chance: false,
        x,
        series: series("", pair).collect(),
    }
}

fn rolls(mean: f64) -> String {
    if mean.is_finite() { format!("{} rolls", words::figure(mean)) } else { "for ever".into() }
}

/// Whether A's figure is above B's, by more than rounding.
fn compare(a: f64, b: f64) -> Ordering {
    Goal::beats(a, b).cmp(&Goal::beats(b, a))
}

/// Which option is ahead over each stretch of modifiers, and so where they cross.
fn crossing(what: &str, modifiers: &[i32], [a, b]: &Pair) -> String {
    let leads: Vec<(i32, Ordering)> = (0..modifiers.len()).map(|at| (modifiers[at], compare(a[at], b[at]))).collect();
    let stretch = |run: &[(i32, Ordering)]| {
        let ((first, lead), (last, _)) = (run[0], run[run.len() - 1]);
        let span = match run.len() {
            all if all == leads.len() => "at every modifier".into(),
            1 => format!("at {}", signed(first)),
            _ => format!("from {} to {}", signed(first), signed(last)),
        };
        match lead {
            Ordering::Greater => format!("likelier under A {span}"),
            Ordering::Less => format!("likelier under B {span}"),
            Ordering::Equal => format!("as likely under either {span}"),
        }
    };
    let stretches: Vec<String> = leads.chunk_by(|one, next| one.1 == next.1).map(stretch).collect();
    let crosses = |pair: &&[(i32, Ordering)]| pair[0].1.is_ne() && pair[0].1 == pair[1].1.reverse();
    let between = |pair: &[(i32, Ordering)]| format!("between {} and {}", signed(pair[0].0), signed(pair[1].0));
    let crossings: Vec<String> = leads.windows(2).filter(crosses).map(between).collect();
    let cross = if crossings.is_empty() { String::new() } else { format!(": they cross {}", words::all(&crossings)) };
    format!("{what} is {}{cross}.", words::all(&stretches))
}

impl Bench<'_> {
    fn solve<M: Machine>(&self, machine: &M) -> Result<Means<M>> {
        Ok(Solver::new(machine, None, self.budget).means(machine.start())?)
    }

    fn career(&self, option: DiceOption, level: i32, end: End, rest_every: Option<i32>) -> Result<f64> {
        let (casting, circle) = (Casting::new(self.pack, option, 0), self.pack.practice_circle.get());
        Ok(self.solve(&Career { casting, circle, level, end, rest_every })?[0])
    }

    fn options(&self) -> Result<Finding> {
        let (pack, swing) = (self.pack, self.pack.situational.get());
        let worst = Casting::new(pack, pack.option, -swing).modifier(0, pack.fatigue_clock.get());
        let best = Casting::new(pack, pack.option, swing).modifier(pack.max_level.get(), 0);
        let modifiers: Vec<i32> = (worst..=best).collect();
        let chance = |measures: &[Yield]| {
            both(&modifiers, |option, modifier| {
                let means = self.solve(&Batch::without_gm(Casting::new(pack, option, modifier), 0, 0, 1))?;
                Ok(measures.iter().map(|measure| means[measure.index()]).sum())
            })
        };
        let (success, cast) = (chance(&[Yield::Successes])?, chance(&[Yield::Successes, Yield::Wavers])?);
        let span = |chances: &[f64]| {
            format!("from {} to {}", words::percent(chances[0]), words::percent(chances[chances.len() - 1]))
        };
        let sentences = vec![
            crossing("A success", &modifiers, &success),
            crossing("Casting the spell at all (a success or a waver)", &modifiers, &cast),
            format!(
                "Between {} and {}, the chance of a success goes {} under A, and {} under B.",
                signed(worst),
                signed(best),
                span(&success[0]),
                span(&success[1])
            ),
        ];
        let x = modifiers.iter().copied().map(signed).collect();
        let chart = Chart {
            title: "One roll at each modifier".into(),
            shape: Shape::Lines,
            x_label: "Modifier".into(),
            y_label: "Chance".into(),
            series_label: "Dice and outcome".into(),
            is_chance: true,
            x,
            series: series(": success", success).chain(series(": success or waver", cast)).collect(),
        };
        let [a, b] = DiceOption::BOTH.map(|option| pack.dice(option));
        let basis = format!("Exact, for one roll. Option A is {a}; option B is {b}.");
        Ok(Finding { title: "Option A against option B".into(), sentences, chart: Some(chart), basis })
    }

    fn exhaustion(&self) -> Result<Finding> {
        let levels: Vec<i32> = (0..=self.pack.max_level.get()).collect();
        let lasts = both(&levels, |option, level| self.career(option, level, End::Exhaustion, None))?;
        let mut ends = vec![0, levels.len() - 1];
        ends.dedup();
        let sentence = |level: usize| {
            let (a, b) = (rolls(lasts[0][level]), rolls(lasts[1][level]));
            format!("At level {level}, a rested wicche lasts {a} under A and {b} under B before exhaustion.")
        };
        let sentences = ends.into_iter().map(sentence).collect();
        let x = levels.iter().map(i32::to_string).collect();
        Ok(Finding {
            title: "How soon a wicche tires".into(),
            sentences,
            chart: Some(rolls_chart("Rolls until exhausted", Shape::Bars, "Level", x, lasts)),
            basis: "Exact means, from no fatigue, with no rest, advancing or consequences.".into(),
        })
    }

    fn levels(&self) -> Result<Finding> {
        let top = self.pack.max_level.get();
        let levels: Vec<i32> = (1..=top).collect();
        let takes = both(&levels, |option, level| self.career(option, 0, End::Level(level), None))?;
        let mut ends = vec![1, levels.len()];
        ends.dedup();
        let sentence = |level: &usize| {
            let (a, b) = (rolls(takes[0][level - 1]), rolls(takes[1][level - 1]));
            format!("Reaching level {level} takes {a} under A and {b} under B.")
        };
        let mut sentences: Vec<String> = ends.iter().map(sentence).collect();
        let shares = takes.each_ref().map(|takes| takes[0] / takes[levels.len() - 1]);
        if top > 1 && shares.iter().all(|share| *share > 0.0) {
            let [a, b] = shares.map(words::percent);
            sentences.push(format!("The first level alone is {a} of the whole climb under A, and {b} under B."));
        }
        let x = levels.iter().map(i32::to_string).collect();
        Ok(Finding {
            title: "How long a study takes".into(),
            sentences,
            chart: Some(rolls_chart("Rolls from level 0 to each level", Shape::Bars, "Level reached", x, takes)),
            basis: "Exact means for a wicche who never rests, and advances the moment that a circle is full.".into(),
        })
    }

    fn resting(&self) -> Result<Finding> {
        let top = self.pack.max_level.get();
        let takes = both(&RESTS, |option, rest_every| self.career(option, 0, End::Level(top), rest_every))?;
        let sentence = |(option, takes): (&str, &Vec<f64>)| {
            let (rested, unrested) = (takes[0], takes[RESTS.len() - 1]);
            let saved = 1.0 - rested / unrested;
            let worth = match compare(unrested, rested) {
                _ if !unrested.is_finite() => String::new(),
                Ordering::Greater => format!(": rest saves {} of the rolls", words::percent(saved)),
                Ordering::Less => format!(": rest costs {} more rolls", words::percent(-saved)),
                Ordering::Equal => ": rest makes no difference".into(),
            };
            let (rested, unrested) = (rolls(rested), rolls(unrested));
            format!(
                "Under {option}, level {top} takes {rested} with a rest after every roll, and {unrested} with none{worth}."
            )
        };
        let sentences = ["A", "B"].into_iter().zip(&takes).map(sentence).collect();
        let x = RESTS.map(|every| every.map_or("never".into(), |every| every.to_string())).into();
        let title = format!("Rolls from level 0 to level {top}");
        Ok(Finding {
            title: "What resting is worth".into(),
            sentences,
            chart: Some(rolls_chart(&title, Shape::Bars, "Rolls between rests", x, takes)),
            basis: "Exact means for a wicche who advances the moment that a circle is full.".into(),
        })
    }
}
