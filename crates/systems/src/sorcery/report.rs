//! The balance report: which rituals can be finished, at what cost, and what improves the odds.

use spellwright_engine::Budget;
use spellwright_kit::{Chart, Finding, Input, Query, Result, Row, Rules, Series, Shape, input, words};

use super::{Sorcery, difficulty::Difficulty, pack::Pack};

/// Willpower, Rituals, Magic Rating and strain threshold.
type Leader = [i32; 4];

const ADEPT: Leader = [4, 3, 3, 14];
const NOVICE: Leader = [3, 2, 1, 12];
const MOST_HELPERS: i32 = 3;
/// A ritual this likely to finish is within reach.
const DEPENDABLE: f64 = 0.9;
/// A longer list is cut short, and costlier rituals are left out, to keep the report quick and readable.
const MOST_RITUALS: usize = 30;
const HIGHEST_COMPLEXITY: i32 = 60;
/// The Complexity on which improvements are compared.
const YARDSTICK: i32 = 12;

struct Study<'a> {
    rules: &'a Rules,
    pack: &'a Pack,
    budget: &'a Budget,
}

/// One ready ritual's odds for the adept, by the number of helpers.
struct Tried<'a> {
    name: &'a str,
    difficulty: Difficulty,
    rows: Vec<Row>,
}

impl Tried<'_> {
    fn helpers_needed(&self) -> Option<usize> {
        self.rows.iter().position(|row| row.mean("complete") >= DEPENDABLE)
    }

    /// With the fewest helpers that make it dependable, or else the most.
    fn usual(&self) -> &Row {
        &self.rows[self.helpers_needed().unwrap_or(self.rows.len() - 1)]
    }
}

pub(super) fn findings(rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
    let study = Study { rules, pack: &rules.pack::<Sorcery>(), budget };
    let tried = study.try_rituals()?;
    let of_rituals = (!tried.is_empty()).then(|| [study.reach(&tried), study.cost(&tried)]);
    let general = [study.improvements()?, study.magic_rating()?, study.street()?];
    Ok(of_rituals.into_iter().flatten().chain(general).collect())
}

fn describe([willpower, rituals, rating, threshold]: Leader) -> String {
    format!("Willpower {willpower}, Rituals {rituals}, Magic Rating {rating} and strain threshold {threshold}")
}

fn chances(title: &str, shape: Shape, labels: [&str; 3], x: Vec<String>, series: Vec<Series>) -> Chart {
    let [x_label, y_label, series_label] = labels.map(String::from);
    Chart { title: title.into(), shape, x_label, y_label, series_label, is_chance: true, x, series }
}

fn series(name: impl ToString, rows: &[Row], measure: &str) -> Series {
    Series { name: name.to_string(), values: rows.iter().map(|row| row.mean(measure)).collect() }
}

fn numbers(from: i32, to: i32) -> Vec<String> {
    (from..=to).map(|number| number.to_string()).collect()
}

impl<'a> Study<'a> {
    /// `changes` add to the question's flags, or replace them.
    fn ritual(&self, leader: Leader, difficulty: Difficulty, complexity: i32, changes: Input) -> Result<Vec<Row>> {
        let mut given = input(["willpower", "rituals", "magic_rating", "strain_threshold"].into_iter().zip(leader));
        given.extend(input([("difficulty", difficulty.dice()), ("complexity", complexity)]).into_iter().chain(changes));
        Query::means("sorcery", "ritual", given).rows(self.rules, self.budget)
    }

    /// Easiest first.
    fn try_rituals(&self) -> Result<Vec<Tried<'a>>> {
        let priced = self.pack.rituals.iter().filter_map(|(name, design)| Some((name, design.price(self.pack).ok()?)));
        let mut priced: Vec<_> =
            priced.filter(|(_, one)| one.complexity <= HIGHEST_COMPLEXITY).take(MOST_RITUALS).collect();
        priced.sort_by_key(|(_, one)| (one.difficulty, one.complexity));
        let mut tried = Vec::new();
        for (name, one) in priced {
            let rows = self.ritual(
                ADEPT,
                one.difficulty,
                one.complexity,
                input([("assistants", format!("0..{MOST_HELPERS}"))]),
            )?;
            tried.push(Tried { name, difficulty: one.difficulty, rows });
        }
        Ok(tried)
    }

    fn basis(&self, tried: &[Tried<'_>]) -> String {
        let cut = if tried.len() < self.pack.rituals.len() {
            format!(" Only the first {MOST_RITUALS} rituals of Complexity {HIGHEST_COMPLEXITY} or less are shown.")
        } else {
            String::new()
        };
        format!("Exact, under plain play, for a leader with {}. Helpers are just as able.{cut}", describe(ADEPT))
    }

    fn reach(&self, tried: &[Tried<'_>]) -> Finding {
        let needing = |helpers| {
            tried.iter().filter(|one| one.helpers_needed() == helpers).map(|one| one.name).collect::<Vec<_>>()
        };
        let (alone, often) = (needing(Some(0)).len(), words::percent(DEPENDABLE));
        let mut sentences = vec![format!(
            "Alone, the leader finishes {alone} of {} rituals at least {often} of the time.",
            tried.len()
        )];
        for helpers in
            (1..=MOST_HELPERS as usize).map(Some).chain([None]).filter(|helpers| !needing(*helpers).is_empty())
        {
            let names = words::all(&needing(helpers));
            sentences.push(match helpers {
                Some(helpers) => format!(
                    "It takes {} to do as well with {names}.",
                    words::count(helpers as i64, "helper", "helpers")
                ),
                None => format!("Even {MOST_HELPERS} helpers are not enough for {names}."),
            });
        }
        let worst = tried.iter().map(|one| (one.name, one.rows[0].mean("complete"))).min_by(|a, b| a.1.total_cmp(&b.1));
        sentences.extend(
            worst.map(|(name, chance)| format!("The longest odds alone are {name}'s: {}.", words::percent(chance))),
        );
        let rows = tried.iter().map(|one| series(one.name, &one.rows, "complete")).collect();
        let labels = ["Helpers", "Chance to finish", "Ritual"];
        let chart = chances("Chance to finish each ritual", Shape::Heat, labels, numbers(0, MOST_HELPERS), rows);
        Finding {
            title: "Which rituals can be finished".into(),
            sentences,
            chart: Some(chart),
            basis: self.basis(tried),
        }
    }

    fn cost(&self, tried: &[Tried<'_>]) -> Finding {
        let minutes = |one: &Tried<'_>| f64::from(self.pack.minutes(one.difficulty)) * one.usual().mean("checks");
        let strain = |one: &Tried<'_>| one.usual().mean("strain");
        let tell = |which: &str, one: &Tried<'_>| {
            let time = self.pack.time(one.difficulty, one.usual().mean("checks"));
            format!("{} is the {which}, at {time} and {} strain on average.", one.name, words::figure(strain(one)))
        };
        let extremes = [
            ("quickest", tried.iter().min_by(|a, b| minutes(a).total_cmp(&minutes(b)))),
            ("slowest", tried.iter().max_by(|a, b| minutes(a).total_cmp(&minutes(b)))),
        ];
        let mut sentences: Vec<String> =
            extremes.iter().filter_map(|(which, one)| Some(tell(which, (*one)?))).collect();
        let past = tried.iter().filter(|one| strain(one) > ADEPT[3].into()).count();
        sentences
            .push(format!("{past} of {} deal more strain on average than the leader could bear alone.", tried.len()));
        let values = |name: &str, measure: &str| Series {
            name: name.into(),
            values: tried.iter().map(|one| one.usual().mean(measure)).collect(),
        };
        let (names, both) = (
            tried.iter().map(|one| one.name.into()).collect(),
            vec![values("Checks", "checks"), values("Strain", "strain")],
        );
        let chart = chances("Checks and strain", Shape::Bars, ["Ritual", "Average", "Measure"], names, both);
        Finding {
            title: "Time and strain".into(),
            sentences,
            chart: Some(Chart { is_chance: false, ..chart }),
            basis: format!("{} Each has the fewest helpers that make it dependable.", self.basis(tried)),
        }
    }

    fn improvements(&self) -> Result<Finding> {
        let [willpower, rituals, rating, threshold] = NOVICE;
        let changes = [
            ("nothing more", Input::new()),
            ("a point of Magic Rating", input([("magic_rating", rating + 1)])),
            ("a rank of Rituals", input([("rituals", rituals + 1)])),
            ("a point of Willpower", input([("willpower", willpower + 1)])),
            ("a point of strain threshold", input([("strain_threshold", threshold + 1)])),
            ("a helper with no Magic Rating", input([("assistants", 1), ("assistant_magic_rating", 0)])),
            ("a helper as able as the leader", input([("assistants", 1)])),
        ];
        let (difficulty, mut rows) = (Difficulty::of_dice(2), Vec::new());
        for (_, change) in &changes {
            rows.extend(self.ritual(NOVICE, difficulty, YARDSTICK, change.clone())?);
        }
        let finish = series("Chance to finish", &rows, "complete");
        let mut ranked: Vec<(&str, f64)> =
            changes.iter().map(|(name, _)| *name).zip(finish.values.clone()).skip(1).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest: Vec<String> =
            ranked[1..].iter().map(|(name, chance)| format!("{name} ({})", words::percent(*chance))).collect();
        let sentences = vec![
            format!("The leader's chance of finishing alone is {}.", words::percent(finish.values[0])),
            format!("{} buys the most, making it {}.", words::capital(ranked[0].0), words::percent(ranked[0].1)),
            format!("After that come {}.", words::all(&rest)),
        ];
        let x = changes.iter().map(|(name, _)| words::capital(name)).collect();
        let chart = chances(
            "What each improvement buys",
            Shape::Bars,
            ["Improvement", "Chance to finish", ""],
            x,
            vec![finish],
        );
        let basis =
            format!("Exact, under plain play: {difficulty}, Complexity {YARDSTICK}, led with {}.", describe(NOVICE));
        Ok(Finding { title: "Magic Rating, skill or a helper".into(), sentences, chart: Some(chart), basis })
    }

    fn magic_rating(&self) -> Result<Finding> {
        let (highest, mut lines, mut sentences) = (6, Vec::new(), Vec::new());
        for difficulty in Difficulty::all().skip(2).take(3) {
            let rows = self.ritual(ADEPT, difficulty, YARDSTICK, input([("magic_rating", format!("1..{highest}"))]))?;
            let line = series(difficulty, &rows, "complete");
            let last_gain = line.values.windows(2).rposition(|pair| pair[1] - pair[0] > 1e-12).map_or(0, |at| at + 1);
            let (low, high, rating) =
                (words::percent(line.values[0]), words::percent(line.values[last_gain]), last_gain + 1);
            let after = if rating < highest { ", and more buys nothing" } else { "" };
            sentences.push(format!("{difficulty}: from {low} at Magic Rating 1 to {high} at {rating}{after}."));
            lines.push(line);
        }
        let labels = ["Magic Rating", "Chance to finish", "Difficulty"];
        let chart = chances("Chance to finish alone", Shape::Lines, labels, numbers(1, highest as i32), lines);
        let [willpower, rituals, _, threshold] = ADEPT;
        let basis = format!(
            "Exact, under plain play: Complexity {YARDSTICK}, Willpower {willpower}, Rituals {rituals}, strain threshold {threshold}."
        );
        Ok(Finding { title: "Where Magic Rating stops helping".into(), sentences, chart: Some(chart), basis })
    }

    fn street(&self) -> Result<Finding> {
        let (most, mut lines, mut sentences) = (5, Vec::new(), Vec::new());
        for points in 1..=2 {
            let mut alone = Vec::new();
            for path in ["white", "black"] {
                let given = input([
                    ("magic_rating", format!("1..{most}")),
                    ("points", points.to_string()),
                    ("path", path.into()),
                ]);
                let rows = Query::means("sorcery", "street", given).rows(self.rules, self.budget)?;
                alone.push(format!("{} on the {path} path", words::percent(rows[0].mean("worked"))));
                lines.push(series(format!("{}, {path}", words::count(points, "point", "points")), &rows, "worked"));
            }
            sentences.push(format!(
                "One Force die gives at least {}: {}.",
                words::count(points, "point", "points"),
                words::all(&alone)
            ));
        }
        let chart = chances(
            "Chance of enough points",
            Shape::Lines,
            ["Force dice", "Chance", "Need and path"],
            numbers(1, most),
            lines,
        );
        let basis = "Exact, under plain play, which uses only pips of the caster's own colour.".into();
        Ok(Finding { title: "Street Sorcery by path".into(), sentences, chart: Some(chart), basis })
    }
}
