//! The balance report. Every figure comes from solving the machine that play uses.

use std::collections::HashSet;

use spellwright_engine::{Budget, Goal, Machine, Means, Measure, Next, Play, Solver, Unwatched};
use spellwright_kit::{Chart, Finding, Result, Series, Shape, Source, Trial, input, names, parse_goal, words};

use super::{
    die::Rung,
    machine::{Choice, Fact},
    measures::Odds,
    pack::Pack,
    run::{Outset, Run},
    state::Phase,
    table::{Lasts, Mastery, Row},
};

/// A day's casting, between rests.
const SPELLS: i32 = 6;
const LONG_RUNS: [i32; 10] = [3, 6, 9, 12, 15, 18, 21, 24, 27, 30];
/// Enough supplies for their effect on a choice to show.
const STOCK: i32 = 2;

struct Study<'a> {
    pack: &'a Pack,
    budget: &'a Budget,
    goal: Goal,
    /// The die of the middle class, on which masteries are compared.
    middle: Rung,
}

/// The same day's casting and the same goal as the findings here, so that the two agree.
pub(super) fn trial(pack: &Pack) -> Trial {
    let mut given = input([("casts", SPELLS), ("ingredients", STOCK), ("artifacts", STOCK)]);
    given.insert("die".into(), format!("d{}", middle_die(pack)));
    Trial { given, goals: [("a good day".into(), pack.report_goal.clone())].into(), judges_its_own_options: true }
}

fn middle_die(pack: &Pack) -> i32 {
    let mut dice: Vec<i32> = pack.classes.values().map(|class| class.die.get()).collect();
    dice.sort_unstable();
    dice[dice.len() / 2]
}

pub(super) fn findings(pack: &Pack, budget: &Budget) -> Result<Vec<Finding>> {
    let study =
        Study { pack, budget, goal: parse_goal(&pack.report_goal, Odds::ALL)?, middle: pack.rung(middle_die(pack)) };
    [Study::points, Study::risks, Study::endurance, Study::supplies, Study::choices]
        .iter()
        .map(|it| it(&study))
        .collect()
}

/// The places of the lowest and the highest value.
fn extremes(values: &[f64]) -> (usize, usize) {
    let order = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
    ((0..values.len()).min_by(order).unwrap_or(0), (0..values.len()).max_by(order).unwrap_or(0))
}

impl Study<'_> {
    fn solve(&self, table: &Mastery, outset: &Outset, goal: Option<&Goal>) -> Result<Means<Run<Odds>>> {
        let run = Run::<Odds>::new(self.pack, table, outset);
        Ok(Solver::new(&run, goal, self.budget).means(run.start())?)
    }

    fn plain(&self, table: &Mastery, die: Rung, spells: i32, measure: Odds) -> Result<f64> {
        Ok(self.solve(table, &Outset::fresh(die, spells, 0, 0), None)?[measure.index()])
    }

    /// One figure for each mastery.
    fn series(&self, name: impl Into<String>, figure: impl Fn(&Mastery) -> Result<f64>) -> Result<Series> {
        Ok(Series { name: name.into(), values: self.pack.tables.values().map(figure).collect::<Result<_>>()? })
    }

    fn name(&self, at: usize) -> &str {
        self.pack.tables.get_index(at).map_or("", |(name, _)| name)
    }

    fn bars(&self, title: String, y_label: &str, series_label: &str, series: Vec<Series>) -> Option<Chart> {
        Some(Chart {
            title,
            shape: Shape::Bars,
            x_label: "Mastery".into(),
            y_label: y_label.into(),
            series_label: series_label.into(),
            is_chance: false,
            x: self.pack.tables.keys().cloned().collect(),
            series,
        })
    }

    fn day(&self) -> String {
        format!("{SPELLS} spells from a {}", self.pack.die_name(self.middle))
    }

    fn plain_basis(&self) -> String {
        let ours = self.pack.tables.iter().filter(|(_, table)| table.source != Source::Author);
        let ours: Vec<&String> = ours.map(|(name, _)| name).collect();
        let whose = if ours.is_empty() { "".into() } else { format!(" Not the author's: {}.", words::all(&ours)) };
        format!("Exact, under plain play, with no rests or supplies. Disasters are counted, not rolled.{whose}")
    }

    fn best_basis(&self) -> String {
        format!("Exact, under best play for `{}`, with no rests.", self.pack.report_goal)
    }

    fn points(&self) -> Result<Finding> {
        let on = |name: String, die| self.series(name, |table| self.plain(table, die, SPELLS, Odds::Points));
        let classes = self.pack.classes.iter();
        let classes: Vec<Series> = classes
            .map(|(name, class)| on(format!("{name} (d{})", class.die), self.pack.rung(class.die.get())))
            .collect::<Result<_>>()?;
        let points = on(String::new(), self.middle)?.values;
        let (least, most) = extremes(&points);
        let mut sentences = vec![format!(
            "Over {}, {} gives the most points, {}, and {} the fewest, {}.",
            self.day(),
            self.name(most),
            words::figure(points[most]),
            self.name(least),
            words::figure(points[least])
        )];
        for ((name, class), series) in self.pack.classes.iter().zip(&classes) {
            let fixed = |at: usize| class.masteries.iter().any(|it| names::same(it, self.name(at)));
            let open = (0..points.len()).filter(|at| class.masteries_at(1) > class.masteries.len() || fixed(*at));
            sentences.extend(open.max_by(|a, b| series.values[*a].total_cmp(&series.values[*b])).map(|best| {
                let points = words::figure(series.values[best]);
                format!("A first-level {name} does best with {}: {points} points.", self.name(best))
            }));
        }
        let chart = self.bars(format!("Points from {SPELLS} spells"), "Mean points", "Class", classes);
        Ok(Finding { title: "Classes and masteries compared".into(), sentences, chart, basis: self.plain_basis() })
    }

    fn risks(&self) -> Result<Finding> {
        let count = |table: &Mastery, measure| self.plain(table, self.middle, SPELLS, measure);
        let worked = self.series("", |table| count(table, Odds::Worked))?.values;
        let (least, _) = extremes(&worked);
        let mut sentences = vec![format!(
            "{} is the least reliable: of {}, {} work.",
            self.name(least),
            self.day(),
            words::figure(worked[least])
        )];
        let mut all = Vec::new();
        for measure in [Odds::Disasters, Odds::Barred, Odds::Prices] {
            let label = Odds::ALL[measure.index()].label;
            let series = self.series(words::capital(label), |table| count(table, measure))?;
            let (_, most) = extremes(&series.values);
            sentences.push(match series.values[most] {
                0.0 => format!("Plain play brings no {label}."),
                mean => format!("{} brings the most {label}: {}.", self.name(most), words::figure(mean)),
            });
            all.push(series);
        }
        let chart = self.bars(format!("Trouble from {}", self.day()), "Mean count", "Kind", all);
        Ok(Finding { title: "What each mastery risks".into(), sentences, chart, basis: self.plain_basis() })
    }

    fn endurance(&self) -> Result<Finding> {
        let (longest, die) = (LONG_RUNS[LONG_RUNS.len() - 1], self.pack.die_name(self.middle));
        let (mut series, mut sentences, mut tireless) = (Vec::new(), Vec::new(), Vec::new());
        for (name, table) in &self.pack.tables {
            let deprived = |spells| self.plain(table, self.middle, spells, Odds::Deprived);
            let by_spells: Vec<f64> = (1..=longest).map(deprived).collect::<Result<_>>()?;
            match (by_spells.iter().position(|chance| *chance >= 0.5), by_spells[longest as usize - 1]) {
                (_, 0.0) => tireless.push(name),
                (Some(at), _) => {
                    let spells = words::count(at as i64 + 1, "spell", "spells");
                    sentences.push(format!("{name} has used up a {die}, more often than not, after {spells}."));
                }
                (None, chance) => sentences.push(format!(
                    "{name} uses up a {die} within {longest} spells {} of the time.",
                    words::percent(chance)
                )),
            }
            series.push(Series { name: name.clone(), values: LONG_RUNS.map(|it| by_spells[it as usize - 1]).into() });
        }
        if !tireless.is_empty() {
            sentences
                .push(format!("Plain play is never deprived by {longest} spells of {}.", words::either(&tireless)));
        }
        let chart = Chart {
            title: format!("Chance that a {die} has run out"),
            shape: Shape::Lines,
            x_label: "Spells cast".into(),
            y_label: "Deprived".into(),
            series_label: "Mastery".into(),
            is_chance: true,
            x: LONG_RUNS.iter().map(i32::to_string).collect(),
            series,
        };
        Ok(Finding { title: "How long a die lasts".into(), sentences, chart: Some(chart), basis: self.plain_basis() })
    }

    fn supplies(&self) -> Result<Finding> {
        let worth = |table: &Mastery, ingredients, artifacts| -> Result<f64> {
            let outset = Outset::fresh(self.middle, SPELLS, ingredients, artifacts);
            Ok(self.goal.worth(&self.solve(table, &outset, Some(&self.goal))?))
        };
        let series = vec![
            self.series("One ingredient", |table| Ok(worth(table, 1, 0)? - worth(table, 0, 0)?))?,
            self.series("One artifact", |table| Ok(worth(table, 0, 1)? - worth(table, 0, 0)?))?,
        ];
        let range = |series: &Series| {
            let (least, most) = extremes(&series.values);
            let [low, high] =
                [least, most].map(|at| format!("{} ({})", self.name(at), words::figure(series.values[at])));
            format!("{} is worth most with {high}, and least with {low}.", series.name)
        };
        let mut sentences: Vec<String> = series.iter().map(range).collect();
        let better = (0..self.pack.tables.len()).filter(|at| Goal::beats(series[0].values[*at], series[1].values[*at]));
        sentences.push(match better.map(|at| self.name(at)).collect::<Vec<_>>().as_slice() {
            [] => "No mastery gains more from the ingredient than from the artifact.".into(),
            names => format!("The ingredient is the better find for {}.", words::all(names)),
        });
        let chart = self.bars(format!("Gain over {}", self.day()), "Gain in the goal", "Supply", series);
        let title = "What an ingredient or an artifact is worth".into();
        Ok(Finding { title, sentences, chart, basis: self.best_basis() })
    }

    fn choices(&self) -> Result<Finding> {
        let mut sentences = Vec::new();
        for (name, table) in &self.pack.tables {
            let mut best = HashSet::new();
            for class in self.pack.classes.values() {
                let outset = Outset::fresh(self.pack.rung(class.die.get()), SPELLS, STOCK, STOCK);
                best.extend(self.rows_chosen(&Run::new(self.pack, table, &outset))?);
            }
            let unloved = |(at, row): &(usize, &Row)| table.rows_at(row.roll.0.get()).count() > 1 && !best.contains(at);
            sentences.extend(table.rows.iter().enumerate().filter(unloved).map(|(_, row)| {
                let but = if row.lasts == Lasts::Bought {
                    ""
                } else {
                    ", though the goal puts no value on how long it lasts"
                };
                format!("On {name} {}, this is never best{but}: {}.", row.faces(), row.describe())
            }));
        }
        if sentences.is_empty() {
            sentences.push("Every option of every choice is sometimes the best.".into());
        }
        let scope = format!(
            " It covers every position that any class can reach in {SPELLS} spells, with {STOCK} ingredients and \
             {STOCK} artifacts. A tie goes to plain play."
        );
        Ok(Finding {
            title: "Choices that are never best".into(),
            sentences,
            chart: None,
            basis: self.best_basis() + &scope,
        })
    }

    /// The rows that best play takes at some choice, however the caster came to face it.
    fn rows_chosen(&self, run: &Run<Odds>) -> Result<HashSet<usize>> {
        let mut solver = Solver::new(run, Some(&self.goal), self.budget);
        solver.means(run.start())?;
        let (mut chosen, mut seen, mut waiting) = (HashSet::new(), HashSet::new(), vec![run.start()]);
        while let Some(state) = waiting.pop() {
            match run.next(state) {
                _ if !seen.insert(state) => {}
                Next::Done => {}
                // The Magic Die's face gives points, and changes nothing else.
                Next::Roll(_) if matches!(state.phase, Phase::Roll(_)) => {
                    waiting.push(run.rolled(state, 1, &mut Unwatched))
                }
                Next::Roll(sides) => {
                    waiting.extend((1..=sides as i8).map(|face| run.rolled(state, face, &mut Unwatched)))
                }
                Next::Decide(_) => {
                    run.options(state, |choice| waiting.push(run.chosen(state, choice, &mut Unwatched)));
                    if let choice @ Choice::Take(_) = solver.choice(state) {
                        let mut play = Play::at(state);
                        play.choose(run, choice);
                        let taken = |fact: &Fact| if let Fact::Took { row, .. } = fact { Some(*row) } else { None };
                        chosen.extend(play.facts.iter().filter_map(taken));
                    }
                }
            }
        }
        Ok(chosen)
    }
}
