//! A live cast in words: its questions, options, rolls and odds.

use spellwright_engine::{Means, Measure};
use spellwright_kit::{Ask, At, Widget, words};

use super::{
    Masteries,
    cast::{Spell, fewest_for},
    caster::{Caster, ingredients},
    machine::Choice,
    measures::Live,
    pack::Pack,
    run::Run,
    sheet::draw_die,
    spending::points,
    state::{Phase, Power},
    table::{Row, steps},
};

fn caster(at: At<'_, Spell>) -> Caster {
    at.scene.maybe_sheet::<Masteries>(at.me).unwrap_or_default()
}

/// What a check would come to: `works 1 step higher`, or each side of its choice.
fn prospect(at: At<'_, Spell>, face: i8) -> String {
    let rows: Vec<&Row> = match at.machine.rows_at(face) {
        [only] => vec![only],
        _ => at.machine.open_rows(at.state, face).map(|(_, row)| row).collect(),
    };
    rows.iter().map(|row| row.effects()).collect::<Vec<_>>().join("; or ")
}

/// `d10 × 3`, for a roll raised by some steps.
fn roll(pack: &Pack, power: Power, raised: i8) -> String {
    let die = pack.die_name(power.rung() + raised);
    if power.multiplier() > 1 { format!("{die} × {}", power.multiplier()) } else { die }
}

impl Spell {
    pub(super) fn question(&self, at: At<'_, Self>) -> Ask {
        let (pack, mastery, total) = (at.scene.pack::<Masteries>(), &self.mastery, points(self.purse.points));
        let text = match at.state.phase {
            Phase::Commit => "Spend ingredients before the check is rolled?".into(),
            Phase::Check(_) => format!("Roll the {mastery} check, a d{}.", at.machine.faces),
            Phase::Seen(face) => format!("The check shows {face}. Spend ingredients to move it?"),
            Phase::Choose(face) => format!("{mastery} {}: choose.", at.machine.rows_at(face)[0].faces()),
            Phase::Drain(power) => {
                format!(
                    "The spell works, on a {}. Drain {}?",
                    roll(&pack, power, 0),
                    pack.class(&caster(at).class).artifacts
                )
            }
            Phase::Roll(power) => {
                format!("Roll the Magic Die, a {}.", roll(&pack, power, 0))
            }
            Phase::Luck => format!("{total}. Add a Luck die?"),
            Phase::LuckRoll => format!("Roll the Luck die, a d{}.", at.machine.luck_sides),
            Phase::Spend | Phase::Done => format!("Spend {total}."),
        };
        let is_roll = matches!(at.state.phase, Phase::Check(_) | Phase::Roll(..) | Phase::LuckRoll);
        Ask::new(text).routine(is_roll).waits(at.state.phase == Phase::Spend && self.purse.has_a_choice())
    }

    pub(super) fn option(&self, at: At<'_, Self>, choice: Choice) -> String {
        let (pack, run) = (at.scene.pack::<Masteries>(), at.machine);
        let moved = |by: i8, way: &str| {
            let cost = ingredients(run.move_costs[usize::from(by.unsigned_abs())]);
            match at.state.phase {
                Phase::Seen(face) => format!("{way} to {} for {cost}: {}", face + by, prospect(at, face + by)),
                _ => format!("{way} by {} for {cost}", by.abs()),
            }
        };
        match (choice, at.state.phase) {
            (Choice::Up(by), _) => moved(by, "Up"),
            (Choice::Down(by), _) => moved(-by, "Down"),
            (Choice::Take(number), Phase::Choose(face)) => run.rows_at(face)[usize::from(number) - 1].describe(),
            (Choice::Drain(steps), Phase::Drain(power)) => {
                let caster = caster(at);
                let charged: Vec<&String> = caster.charged().map(|artifact| &artifact.name).collect();
                let names: Vec<&String> = fewest_for(&caster, steps).into_iter().map(|place| charged[place]).collect();
                format!("Drain {}: roll a {}", words::all(&names), roll(&pack, power, steps))
            }
            (Choice::Luck, _) => format!("Add a d{}, leaving {}", run.luck_sides, caster(at).luck.left - 1),
            (Choice::Spend(preset), _) => words::capital(&self.purse.describe(&self.purse.by(pack.costs, preset))),
            (_, Phase::Seen(face)) => format!("Keep the {face}: {}", prospect(at, face)),
            (_, Phase::Drain(power)) => {
                format!("Drain nothing: roll a {}", roll(&pack, power, 0))
            }
            (_, Phase::Luck) => format!("Keep to {}", points(self.purse.points)),
            _ => "Spend nothing".into(),
        }
    }

    pub(super) fn standing(&self, at: At<'_, Self>) -> Vec<Widget> {
        let (pack, caster) = (at.scene.pack::<Masteries>(), caster(at));
        let figure = match at.state.phase {
            Phase::Luck | Phase::LuckRoll | Phase::Spend => Some(Widget::number("Points", self.purse.points)),
            Phase::Commit | Phase::Check(_) | Phase::Seen(_) => Some(Widget::number("Ingredients", caster.ingredients)),
            _ => None,
        };
        [Widget::number("Mastery", &self.mastery), draw_die(&pack, &caster)].into_iter().chain(figure).collect()
    }

    pub(super) fn roll_line(&self, at: At<'_, Self>, face: i8) -> String {
        let check = format!("{} check, d{}: {face}", self.mastery, at.machine.faces);
        match at.state.phase {
            Phase::Check(0) => format!("{check}."),
            Phase::Check(by) => {
                format!("{check}{} for ingredients makes {}.", words::term(by.into()), at.machine.moved(face, by))
            }
            Phase::Roll(power) => {
                let (rung, multiplier) = (power.rung(), power.multiplier());
                let product = if multiplier > 1 { format!("{face} × {multiplier} = ") } else { String::new() };
                let total = points(i32::from(face) * i32::from(multiplier));
                format!("Magic Die, {}: {product}{total}.", self.ladder_working(&at.scene.pack::<Masteries>(), rung))
            }
            _ => {
                let (before, sides) = (self.purse.points, at.machine.luck_sides);
                format!("Luck, d{sides}: {before} + {face} = {}.", points(before + i32::from(face)))
            }
        }
    }

    /// `d12 (d8, up 1 step for the row, up 1 step for Stormglass)`.
    fn ladder_working(&self, pack: &Pack, rolled: i8) -> String {
        let sources = || self.so_far.steps.iter().filter(|(_, by)| *by != 0);
        let moves: Vec<String> = sources()
            .map(|(source, by)| format!("{} {} for {source}", if *by > 0 { "up" } else { "down" }, steps(by.abs())))
            .collect();
        if moves.is_empty() {
            return pack.die_name(rolled);
        }
        let unheld = i32::from(self.so_far.rolls) + sources().map(|(_, by)| by).sum::<i32>();
        let held = if unheld == i32::from(rolled) { "" } else { ", held at the end of the ladder" };
        format!("{} ({}, {}{held})", pack.die_name(rolled), pack.die_name(self.so_far.rolls), moves.join(", "))
    }

    pub(super) fn expected_points(&self, means: &Means<Run<Live>>) -> String {
        format!("{} points", words::figure(means[Live::Points.index()] + f64::from(self.purse.points)))
    }

    /// The points in all, the chance to work, and each risk that is left.
    pub(super) fn prospects(&self, at: At<'_, Self>, means: &Means<Run<Live>>) -> String {
        let mean = |measure: Live| means[measure.index()];
        let works = match mean(Live::Worked) {
            _ if !at.state.is_before_row() => return self.expected_points(means),
            ..1e-9 => "fails".into(),
            0.999_999.. => format!("works, for {}", self.expected_points(means)),
            chance => format!("{} to work, {} on average", words::percent(chance), self.expected_points(means)),
        };
        let risks = [
            (Live::Disasters, "a disaster"),
            (Live::Barred, "barred"),
            (Live::Prices, "a price"),
            (Live::Deprived, "deprived"),
        ];
        let risk = |(measure, what): (Live, &str)| match mean(measure) {
            ..1e-9 => None,
            0.999_999.. => Some(what.to_owned()),
            chance => Some(format!("{} {}", words::percent(chance), what.trim_start_matches("a "))),
        };
        let wear = [(Live::Depleted, "depleted"), (Live::Shrunk, "lost for good"), (Live::Restored, "restored")];
        let wear = wear.into_iter().filter(|(measure, _)| mean(*measure) > 1e-9).map(|(measure, what)| {
            let figure = words::figure(mean(measure));
            format!("{figure} {} {what}", if figure == "1" { "step" } else { "steps" })
        });
        [works].into_iter().chain(risks.into_iter().filter_map(risk)).chain(wear).collect::<Vec<_>>().join(", ")
    }
}
