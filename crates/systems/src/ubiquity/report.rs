//! The balance report: each spell's risk, the outliers, Style, and the use of extras.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use spellwright_engine::{Budget, Machine, Means, Solver};
use spellwright_kit::{Chart, Finding, Result, Series, Shape, words};

use super::{
    machine::{Casting, Yield},
    pack::Pack,
    spell::{Spell, extras},
    stage::Stage,
};

const SKILLS: [i32; 6] = [4, 6, 8, 10, 12, 14];
/// The caster that the figures describe where they do not say otherwise.
const SKILL: i32 = 8;
const STUN: i32 = 2;
/// Spells past this Total are left out: they are nobody's to cast, and slow to solve.
const HIGHEST_TOTAL: i32 = 40;
/// A longer list is charted by Total, or by its extremes.
const MOST_ROWS: usize = 40;
/// An outlier is this many times above or below the middle of the list.
const OUTLYING: f64 = 1.5;

struct Study<'a> {
    pack: &'a Pack,
    budget: &'a Budget,
    /// Lowest Total first.
    spells: Vec<(&'a str, &'a Spell)>,
}

pub(super) fn findings(pack: &Pack, budget: &Budget) -> Result<Vec<Finding>> {
    let mut spells: Vec<_> = pack.spells.iter().map(|(name, spell)| (name.as_str(), spell)).collect();
    spells.retain(|(_, spell)| spell.total.get() <= HIGHEST_TOTAL);
    spells.sort_by_key(|(_, spell)| spell.total);
    let study = Study { pack, budget, spells };
    Ok([study.risk()?, study.outliers()?, Some(study.style()?), study.extras()?].into_iter().flatten().collect())
}

fn chart(title: &str, shape: Shape, labels: [&str; 3], x: Vec<String>, series: Vec<Series>) -> Chart {
    let [x_label, y_label, series_label] = labels.map(String::from);
    Chart { title: title.into(), shape, x_label, y_label, series_label, is_chance: false, x, series }
}

fn ticks(numbers: impl IntoIterator<Item = i32>) -> Vec<String> {
    numbers.into_iter().map(|number| number.to_string()).collect()
}

/// The first few names, and how many more there are.
fn some_of(mut names: Vec<String>) -> String {
    let more = names.len().saturating_sub(4);
    names.truncate(4);
    names.extend((more > 0).then(|| format!("{more} more")));
    words::all(&names)
}

impl Study<'_> {
    fn bare(&self, skill: i32, total: i32) -> Casting {
        let rules = self.pack.casting;
        Casting { rules, skill, total, stun: STUN, style: 0, opposed: 0, damage: 0, defenses: Vec::new(), table: None }
    }

    fn attack(&self, spell: &Spell, defense: i32) -> Casting {
        let (opposed, damage) = (spell.opposed.get(), spell.damage.amount);
        Casting { opposed, damage, defenses: vec![defense], ..self.bare(SKILL, spell.total.get()) }
    }

    fn plainly(&self, casting: &Casting) -> Result<Means<Casting>> {
        Ok(Solver::new(casting, None, self.budget).means(casting.start())?)
    }

    fn risk(&self) -> Result<Option<Finding>> {
        let Some((hardest, top)) = self.spells.last().map(|(name, spell)| (name, spell.total.get())) else {
            return Ok(None);
        };
        let mut risks: BTreeMap<i32, Vec<f64>> = self.spells.iter().map(|(_, s)| (s.total.get(), Vec::new())).collect();
        for (total, row) in &mut risks {
            for skill in SKILLS {
                row.push(self.plainly(&self.bare(skill, *total))?[Yield::Stunned as usize]);
            }
        }
        let row = |name: String, total: i32| Series { name, values: risks[&total].clone() };
        let series = if self.spells.len() <= MOST_ROWS {
            self.spells
                .iter()
                .map(|(name, spell)| row(format!("{name} ({})", spell.total), spell.total.get()))
                .collect()
        } else {
            risks.keys().map(|total| row(format!("Total {total}"), *total)).collect()
        };
        let safe = |at: usize| self.spells.iter().filter(|(_, spell)| risks[&spell.total.get()][at] < 0.25).count();
        let (last, listed) = (SKILLS.len() - 1, self.spells.len());
        let (weakest, strongest) = (SKILLS[0], SKILLS[last]);
        let mut sentences = vec![
            format!(
                "At Magic {weakest}, {} of the {listed} spells stun less than one time in four; at Magic {strongest}, {} do.",
                safe(0),
                safe(last)
            ),
            format!(
                "The hardest, {hardest} at Total {top}, has a stun chance of {} at Magic {weakest} and {} at Magic {strongest}.",
                words::percent(risks[&top][0]),
                words::percent(risks[&top][last])
            ),
        ];
        let beyond = self.pack.spells.len() - listed;
        sentences.extend(
            (beyond > 0).then(|| format!("This report leaves out {beyond} with a Total above {HIGHEST_TOTAL}.")),
        );
        let labels = ["Magic", "Chance of being stunned", "Spell (Total)"];
        Ok(Some(Finding {
            title: "Each spell's risk, by skill".into(),
            sentences,
            chart: Some(Chart {
                is_chance: true,
                ..chart("How often Burn stuns the caster", Shape::Heat, labels, ticks(SKILLS), series)
            }),
            basis: format!("Exact, under plain play, with Stun {STUN}, no Style and no modifiers."),
        }))
    }

    fn outliers(&self) -> Result<Option<Finding>> {
        let (defense, mut solved) = (self.pack.casting.usual_defense.get(), HashMap::new());
        // Each damaging spell, with its damage and its Burn for a round of casting.
        let mut rates: Vec<(&str, [f64; 2])> = Vec::new();
        for (name, spell) in self.spells.iter().filter(|(_, spell)| spell.damage.amount > 0) {
            let means = match solved.entry((spell.total, spell.opposed, spell.damage.amount)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(slot) => *slot.insert(self.plainly(&self.attack(spell, defense))?),
            };
            rates.push((
                name,
                [Yield::Damage, Yield::Burn].map(|of| means[of as usize] / means[Yield::Rounds as usize]),
            ));
        }
        rates.sort_by(|(_, a), (_, b)| b[0].total_cmp(&a[0]));
        let Some((costliest, [_, most_burn])) = rates.iter().copied().max_by(|(_, a), (_, b)| a[1].total_cmp(&b[1]))
        else {
            return Ok(None);
        };
        let middle = (rates[rates.len() / 2].1[0] + rates[(rates.len() - 1) / 2].1[0]) / 2.0;
        let beyond = |side: &str, is_out: &dyn Fn(f64) -> bool| {
            let out = rates.iter().filter(|(_, rate)| is_out(rate[0]));
            let out: Vec<String> = out.map(|(name, rate)| format!("{name} ({})", words::figure(rate[0]))).collect();
            let names = if out.is_empty() { "none".into() } else { some_of(out) };
            format!("More than {OUTLYING} times {side}: {names}.")
        };
        let sentences = vec![
            format!(
                "The middle damaging spell deals {} to one target for each round of casting.",
                words::figure(middle)
            ),
            beyond("stronger", &|rate| rate > middle * OUTLYING),
            beyond("weaker", &|rate| rate < middle / OUTLYING),
            format!("{costliest} costs the most Burn: {} a round.", words::figure(most_burn)),
        ];
        if rates.len() > MOST_ROWS / 2 {
            rates.drain(MOST_ROWS / 4..rates.len() - MOST_ROWS / 4);
        }
        let series = ["Damage dealt", "Burn taken"]
            .into_iter()
            .enumerate()
            .map(|(at, name)| Series { name: name.into(), values: rates.iter().map(|(_, rate)| rate[at]).collect() });
        let (labels, names) =
            (["Spell", "For each round of casting", ""], rates.iter().map(|(name, _)| (*name).into()));
        Ok(Some(Finding {
            title: "Outliers in the list".into(),
            sentences,
            chart: Some(chart(
                "What damaging spells give and take",
                Shape::Bars,
                labels,
                names.collect(),
                series.collect(),
            )),
            basis: format!(
                "Exact, under plain play, at Magic {SKILL} against one target with {defense} dice. An area spell \
                 deals this to everyone in it."
            ),
        }))
    }

    fn style(&self) -> Result<Finding> {
        let (styles, mut series, mut sentences) = (0..=6, Vec::new(), Vec::new());
        for total in [5, 9, 13] {
            let solve = |style| self.plainly(&Casting { style, ..self.bare(SKILL, total) });
            let means: Vec<Means<Casting>> = styles.clone().map(solve).collect::<Result<_>>()?;
            let values: Vec<f64> = means.iter().map(|means| means[Yield::Stunned as usize]).collect();
            let enough = match values.iter().position(|chance| *chance < 0.1) {
                Some(0) => "it is under 10% with none".into(),
                Some(style) => format!("it takes {style} to get under 10%"),
                None => format!("even {} do not get it under 10%", styles.end()),
            };
            sentences.push(format!(
                "At Total {total}, the first Style point saves {} Burn and moves the stun chance from {} to {}; {enough}.",
                words::figure(means[0][Yield::Burn as usize] - means[1][Yield::Burn as usize]),
                words::percent(values[0]),
                words::percent(values[1]),
            ));
            series.push(Series { name: format!("Total {total}"), values });
        }
        let labels = ["Style points in hand", "Chance of being stunned", "Spell Total"];
        Ok(Finding {
            title: "What Style is worth".into(),
            sentences,
            chart: Some(Chart {
                is_chance: true,
                ..chart("Style against being stunned", Shape::Lines, labels, ticks(styles), series)
            }),
            basis: format!("Exact, under plain play, at Magic {SKILL} with Stun {STUN}."),
        })
    }

    fn extras(&self) -> Result<Option<Finding>> {
        let attacks = || self.spells.iter().filter(|(_, spell)| spell.opposed.get() > 0 && spell.damage.amount > 0);
        let Some((name, spell)) = attacks().find(|(name, _)| *name == "Fireball").or(attacks().next_back()) else {
            return Ok(None);
        };
        let (price, defenses) = (self.pack.casting.extras_per_damage.get(), 1..=10);
        let spare = 2 * price;
        let ways = [
            format!("+{spare} dice"),
            format!("+{} and +1 damage", words::count(price, "die", "dice")),
            "+2 damage".into(),
        ];
        let mut series = ways.map(|name| Series { name, values: Vec::new() });
        let mut best: Vec<(i32, usize)> = Vec::new();
        for defense in defenses.clone() {
            let casting = self.attack(spell, defense);
            let outlooks = Solver::new(&casting, None, self.budget).outlooks(Stage::Harming { extras: spare })?;
            let dealt: Vec<f64> = outlooks.iter().map(|outlook| outlook.means[Yield::Damage as usize]).collect();
            series.iter_mut().zip(&dealt).for_each(|(series, dealt)| series.values.push(*dealt));
            best.extend((0..dealt.len()).max_by(|a, b| dealt[*a].total_cmp(&dealt[*b])).map(|way| (defense, way)));
        }
        let stretch = |run: &[(i32, usize)]| {
            let ((from, way), (to, _)) = (run[0], run[run.len() - 1]);
            let span = if from == to { from.to_string() } else { format!("{from} to {to}") };
            format!("Against Defense {span}, {} deals the most.", series[way].name)
        };
        let mut sentences = vec![format!("Say that {name} has {} left once its Burn is settled.", extras(spare))];
        sentences.extend(best.chunk_by(|a, b| a.1 == b.1).map(stretch));
        let labels = ["The target's Defense dice", "Damage to each target", "Spent on"];
        Ok(Some(Finding {
            title: "The best use of extras".into(),
            sentences,
            chart: Some(chart(
                &format!("{name} with {}", extras(spare)),
                Shape::Lines,
                labels,
                ticks(defenses),
                series.into(),
            )),
            basis: "Exact, for each way of spending, from the opposed roll on.".into(),
        }))
    }
}
