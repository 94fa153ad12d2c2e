//! A ritual in the players' words: its questions, options, rolls and forecast.

use spellwright_engine::{Machine, Measure, Rolled};
use spellwright_kit::{Ask, At, Cast, Id, Label, Line, Scene, Style, Tone, words};

use super::{
    cast::Performance,
    circle::Split,
    machine::Outcome,
    state::{Choice, Edge, Reading, Step},
};
use crate::sorcery::{
    Sorcery,
    caster::{Caster, RITUALS, skill_working},
    dice::{self, Check, counted},
    harm::Harm,
};

type Now<'a> = At<'a, Performance>;

/// A chance too small to be worth the words.
const NEGLIGIBLE: f64 = 1e-9;

fn boost_dice(boosts: i32) -> String {
    if boosts == 0 { "no Boost die".into() } else { words::count(boosts, "Boost die", "Boost dice") }
}

impl Performance {
    pub(super) fn question(&self, at: Now<'_>) -> Ask {
        let pack = at.scene.pack::<Sorcery>();
        let risky = at.machine.fells_leader(at.state, at.machine.strain(-pack.wary_threats.get(), 0));
        let calm = !self.last.mattered && self.interruption.is_none();
        let standing = format!("{} of {}", at.state.progress, self.complexity);
        let pool = |edge| at.scene.pool_name(&at.machine.pool(edge), self.screen(at, edge));
        match at.state.step {
            Step::Check(edge) => Ask::new(format!("{standing}. Roll {}.", pool(edge))).routine(true),
            Step::Between(edge) => {
                let warning =
                    if risky { format!(" {} is close to collapse.", at.scene.name(at.me)) } else { String::new() };
                let text = format!("{standing}.{warning} Go on with {}, or abandon the ritual?", pool(edge));
                Ask::new(text).style(Style::GoOn).routine(calm && !risky)
            }
            Step::Spend { advantages } => {
                let warning = self
                    .interruption
                    .filter(|cost| *cost <= advantages.into())
                    .map(|cost| format!(" Fend off the interruption first, for {cost}, or it goes ahead."));
                let (advantages, warning) =
                    (words::count(advantages, "advantage", "advantages"), warning.unwrap_or_default());
                Ask::new(format!(
                    "{advantages} to spend.{warning} How many Boost dice for the next check? The rest take off strain."
                ))
                .style(Style::Amount)
                .waits(self.interruption.is_some())
                .routine(calm)
            }
            Step::Fend { advantages } => {
                let (advantages, cost) =
                    (words::count(advantages, "advantage", "advantages"), self.interruption.unwrap_or(0));
                Ask::new(format!("{standing}, with {advantages} to spend. Fend off the interruption, for {cost}?"))
                    .waits(true)
            }
            Step::Weigh { .. } => Ask::new("Does the GM take any of this check in wounds?"),
            Step::Split { strain, .. } => {
                // A player's machine may overrate a hidden helper's room, but nothing else pauses a standing split.
                let fells = self.circle.split != Split::Ask || at.machine.fells_leader(at.state, strain.into());
                let warning = if fells { " There is no room for it all, so someone must fall." } else { "" };
                Ask::new(format!("Who takes the {strain} strain?{warning}")).waits(true)
            }
            Step::Over => Ask::new("The ritual is over."),
        }
    }

    pub(super) fn option(&self, at: Now<'_>, choice: Choice) -> Label {
        match (at.state.step, choice) {
            (Step::Spend { advantages }, Choice::Boosts(boosts)) => {
                let strain = at.machine.strain(advantages.into(), boosts.into());
                Label::amount(
                    boosts.into(),
                    format!("{}, and {strain} strain", words::capital(&boost_dice(boosts.into()))),
                )
            }
            (Step::Fend { advantages }, _) => {
                format!("Let the interruption go ahead, and take {} strain", at.machine.strain(advantages.into(), 0))
                    .into()
            }
            (Step::Weigh { advantages, .. }, Choice::Wounds(for_threats, for_despairs)) => {
                let threats = i32::from(for_threats) * at.scene.pack::<Sorcery>().threats_per_wound.get();
                let strain = at.machine.strain(i32::from(advantages) + threats, 0);
                let causes = counted(&[(threats, "threat", "threats"), (for_despairs.into(), "Despair", "Despairs")]);
                let wounds = Harm::Wounds.amount(i32::from(for_threats) + i32::from(for_despairs));
                match causes.is_empty() {
                    true => format!("No wounds, and {strain} strain").into(),
                    false => format!("{wounds} for {}, and {strain} strain", words::all(&causes)).into(),
                }
            }
            (Step::Split { .. }, _) if at.scene.hides_from(at.me, self.circle.listed()) => "The standard split".into(),
            (Step::Split { strain, .. }, _) => {
                let shares = self.circle.shares(at.scene, at.me, strain.into()).into_iter().filter(|(_, n)| *n > 0);
                let shares: Vec<String> = shares.map(|(id, n)| format!("{} {n}", at.scene.name(id))).collect();
                format!("The standard split: {}", words::all(&shares)).into()
            }
            (_, Choice::Abandon) => "Abandon the ritual; the strain stays".into(),
            _ => "Go on".into(),
        }
    }

    /// Each change to the plain pool, with where it comes from.
    fn sources(&self, at: Now<'_>, edge: Edge) -> String {
        let (all, gm, none) = (at.machine.check_with(edge), self.modifiers, Check::default());
        let lenders = i32::from(self.circle.pool(at.scene, at.me, none).1.is_some());
        let (helpers, carried) = (self.circle.helpers(at.scene).len() as i32 - lenders, i32::from(edge.boosts));
        let destiny = Check { skill_upgrades: all.skill_upgrades, upgrades: edge.dark.into(), ..none };
        let (upgrades, downgrades) = (all.upgrades - gm.upgrades - destiny.upgrades, all.downgrades - gm.downgrades);
        let (boosts, setbacks) = (all.boosts - gm.boosts - helpers - carried, all.setbacks - gm.setbacks);
        let sources = [
            (Check { upgrades, downgrades, ..none }, "Magic Rating"),
            (Check { boosts: helpers, ..none }, "help"),
            (Check { boosts: carried, ..none }, "advantage"),
            (Check { boosts, setbacks, ..none }, "spells in force"),
            (destiny, "Destiny"),
            (gm, "the GM"),
        ];
        let changes = sources.iter().filter(|(dice, _)| !dice.modifiers().is_empty());
        changes.map(|(dice, source)| format!("; {} from {source}", words::all(&dice.modifiers()))).collect()
    }

    pub(super) fn roll_line(&self, at: Now<'_>, rolled: &Rolled, reading: Reading) -> Line {
        let Step::Check(edge) = at.state.step else { return dice::tell(rolled).into() };
        let skill = skill_working(&at.scene.pack::<Sorcery>(), RITUALS, at.machine.check_with(edge));
        let (pool, sources) = (&rolled.pool, self.sources(at, edge));
        self.check_line(at, &format!("{pool} ({skill}, {}{sources}): {}", self.difficulty, dice::tell(rolled)), reading)
    }

    pub(super) fn check_line(&self, at: Now<'_>, dice: &str, reading: Reading) -> Line {
        let gathered = (i32::from(at.state.progress) + i32::from(reading.successes)).min(self.complexity);
        let text = format!("Check {} with {dice}. {gathered} of {}.", self.checks + 1, self.complexity);
        Line::new(if reading.successes > 0 { Tone::Good } else { Tone::Mixed }, text)
    }

    pub(super) fn charge_line(&self, scene: &Scene, me: Id, advantages: i32, boosts: i32, strain: i32) -> String {
        let pack = scene.pack::<Sorcery>();
        let base = self.difficulty.dice() * pack.strain_per_difficulty.get();
        let threats = (-advantages).max(0) * pack.strain_per_threat.get();
        let talent = Caster::of(scene, me).ritual_talent.min(base + threats);
        let terms = [(threats, "threat"), (-talent, "talent"), (strain + talent - base - threats, "advantage")];
        let terms = terms.iter().filter(|(amount, _)| *amount != 0);
        let terms: String = terms.map(|(amount, cause)| format!("{} for {cause}", words::term(*amount))).collect();
        let sum = if terms.is_empty() { String::new() } else { format!("{terms} = {strain}") };
        let bought = if boosts > 0 {
            format!(" Advantage buys {} for the next check.", boost_dice(boosts))
        } else {
            String::new()
        };
        format!("Strain: {base} for {}{sum}.{bought}", self.difficulty)
    }

    /// The chance to finish comes first, before a semicolon.
    pub(super) fn forecast(&self, at: Now<'_>, &[complete, checks, strain, collapsed]: &[f64; 4]) -> String {
        if Caster::of(at.scene, at.me).is_down() {
            return format!("{} is incapacitated; the ritual cannot go on", at.scene.name(at.me));
        }
        if !checks.is_finite() {
            return format!("{} to finish; it may go on for ever", words::percent(complete));
        }
        if complete == 0.0 && collapsed == 0.0 && checks == 0.0 {
            let strain = if strain == 0.0 { "no".into() } else { words::figure(strain) };
            return format!("left unfinished; {strain} more strain");
        }
        let time = at.scene.pack::<Sorcery>().time(self.difficulty, checks);
        let more = words::measure(Outcome::ALL[Outcome::Checks as usize], checks);
        let time = if checks > 0.0 { format!("{more} ({time}) and ") } else { String::new() };
        let ends = [
            // Best play abandons a forlorn ritual, which makes a slim chance none at all.
            Some(if complete == 0.0 {
                "little or no chance to finish".into()
            } else {
                format!("{} to finish", words::percent(complete))
            }),
            (collapsed >= NEGLIGIBLE).then(|| format!("{} to collapse", words::percent(collapsed))),
            giving_up(complete, collapsed),
        ];
        let ends: Vec<String> = ends.into_iter().flatten().collect();
        format!("{}; on average {time}{} strain", ends.join("; "), words::figure(strain))
    }
}

/// How often best play abandons later. One check can both finish and fell, so what is left over is a floor.
fn giving_up(complete: f64, collapsed: f64) -> Option<String> {
    let (left, overlap) = (1.0 - complete - collapsed, complete.min(collapsed));
    let floor = if overlap < 0.005 { "" } else { "at least " };
    (left >= 0.005).then(|| format!("{floor}{} to give up later", words::percent(left)))
}
