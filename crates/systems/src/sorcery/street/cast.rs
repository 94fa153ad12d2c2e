//! A power check at the table.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Budget, Goal, Machine, Rolled, Solver, Tally};
use spellwright_kit::{
    Ask, At, Cast, Effect, Field, Filled, Form, Goals, Id, Label, Line, Result, Scene, Screened, Style, Tone, Turn,
    Until, Widget, limits, names, words,
};

use super::{
    machine::{Choice, Extra, Fact, Outcome, Reading, Skill, Spending, Step},
    powers::{Rank, Use},
    sensing,
};
use crate::sorcery::{
    Sorcery, aim,
    caster::{Caster, skill_name, skill_working},
    check,
    destiny::{self, Side},
    dice::{self, ADVANTAGES, Check, SUCCESSES, counted, succeeds},
    harm::{self, Harm},
    marks,
    pack::Pack,
    path::{self, Colour},
};

/// A few milliseconds, and far above any usual power.
const STEPS_FOR_BORROWING: u64 = 600_000;

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::sorcery) struct PowerCheck {
    pub(super) name: String,
    pub(super) colour: Colour,
    pub(super) targets: Vec<Id>,
    pub(super) skill: Option<String>,
    /// The difficulty and the GM's dice, for that skill.
    pub(super) modifiers: Check,
    /// Whether the strongest target's sheet sets the difficulty.
    pub(super) opposed: bool,
    pub(super) only: Option<Side>,
    pub(super) silhouette: i32,
    /// Each upgrade that points can pay for.
    pub(super) purchases: Vec<Purchase>,
    /// Paying for its colour felled the caster.
    pub(super) stillborn: bool,
    /// Net, as rolled.
    #[serde(default)]
    pub(super) advantages: i32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Purchase {
    pub(super) kind: Rank,
    /// The steps that one point buys.
    pub(super) ranks: i32,
    /// Points that the effect cannot do without.
    pub(super) needed: i32,
    pub(super) spare: i32,
}

/// The points that buy at least this many steps.
pub(super) fn points_for(steps: i32, ranks: i32) -> i32 {
    (steps.max(0) + ranks - 1) / ranks.max(1)
}

fn points(points: i32) -> String {
    words::count(points, "point", "points")
}

/// The chance that a power works if pips are borrowed wherever that helps.
fn chance_by_borrowing(machine: &Spending) -> Option<f64> {
    let (goal, budget) = (Goal(vec![1.0, 0.0, 0.0, 0.0]), Budget::new(STEPS_FOR_BORROWING, u64::MAX));
    Solver::new(machine, Some(&goal), &budget).means(Step::Roll).ok().map(|means| means[Outcome::Worked as usize])
}

impl Purchase {
    fn steps(&self, spare: i32) -> i32 {
        (self.needed + spare).saturating_mul(self.ranks)
    }

    /// What it comes to with this many spare points.
    fn gives(&self, spare: i32) -> String {
        let steps = self.steps(spare);
        match self.kind {
            Rank::Range if steps == 0 => "the usual range".into(),
            Rank::Range => format!("{} further", words::count(steps, "range band", "range bands")),
            Rank::Magnitude => words::count(1 + steps, "target", "targets"),
            Rank::Strength => format!("up to silhouette {steps}"),
            _ => format!("{} (or minutes)", words::count(steps, "more round", "more rounds")),
        }
    }
}

impl PowerCheck {
    fn way<'a>(&self, pack: &'a Pack) -> Result<&'a Use> {
        names::find("power", &self.name, pack.street.uses.iter().map(|(name, way)| (name.as_str(), way)))
    }

    fn steps(&self, kind: Rank) -> i32 {
        self.purchases
            .iter()
            .filter(|purchase| purchase.kind == kind)
            .map(|purchase| purchase.steps(purchase.spare))
            .sum()
    }

    fn is_attack(&self, pack: &Pack) -> bool {
        self.skill.is_some() && self.way(pack).is_ok_and(Use::is_attack)
    }

    /// What a check that takes points comes to, with these advantages added.
    fn result(&self, successes: i32, advantages: i32) -> String {
        let mut tally = Tally::default();
        (tally[SUCCESSES], tally[ADVANTAGES]) = (successes, self.advantages + advantages);
        dice::net(tally)
    }

    fn skill_dice(&self, scene: &Scene, me: Id) -> Check {
        let Some(skill) = &self.skill else { return Check::default() };
        let mut check = check::from_sheet(scene, me, skill, self.modifiers);
        if self.colour == Colour::Black {
            check.setbacks += marks::ward(scene, &self.targets);
        }
        let pack = scene.pack::<Sorcery>();
        let opponents = self.targets.iter().filter(|_| self.opposed);
        let opposing = opponents.map(|id| Caster::of(scene, *id).skill(&pack, skill).opposing());
        let successes = |against: &Check| pack.dice.mean(against.dice(), SUCCESSES);
        if let Some(strongest) = opposing.min_by(|one, other| successes(one).total_cmp(&successes(other))) {
            (check.difficulty, check.upgrades) = (strongest.difficulty, check.upgrades + strongest.upgrades);
        }
        if self.is_attack(&pack) { sensing::on_attack(scene, me, &self.targets, check) } else { check }
    }

    fn work(&self, scene: &mut Scene, me: Id) -> Result<()> {
        let (pack, caster) = (scene.pack::<Sorcery>(), Caster::of(scene, me));
        let way = self.way(&pack)?;
        if !way.adds_to.is_empty() {
            scene.say(Line::new(Tone::Good, "The check succeeds."));
            return Ok(());
        }
        let bought = self.purchases.iter().filter(|one| one.steps(one.spare) > 0).map(|one| one.gives(one.spare));
        let free =
            pack.street.owned(&caster, &way.power).filter(|upgrade| upgrade.improves.as_ref() == Some(&self.name));
        let more: Vec<String> = bought.chain(free.map(|upgrade| upgrade.text.clone())).collect();
        let more = if more.is_empty() { String::new() } else { format!(" With upgrades: {}.", more.join("; ")) };
        scene.say(Line::new(Tone::Good, format!("{} works. {}{more}", self.name, way.text)));
        let damage = (way.damage.get() * self.silhouette).max(way.least_damage.get());
        let potency = if way.strain.get() > 0 { pack.street.ranks(&caster, &way.power, Rank::Potency) } else { 0 };
        let strain = way.strain.get() + potency;
        let dealt = counted(&[(strain, "strain", "strain"), (damage, "damage", "damage")]);
        if !dealt.is_empty() {
            scene.say(format!("It deals {}.", words::all(&dealt)));
        }
        if self.targets.is_empty() && way.needs_a_target() {
            scene.say(Line::new(Tone::Mixed, aim::NO_SHEET));
        }
        let reach = 1 + self.steps(Rank::Magnitude) as usize;
        for (place, id) in self.targets.iter().copied().enumerate() {
            if place >= reach || scene.character(id).is_err() {
                scene.say(format!("It does not reach {}.", scene.name(id)));
                continue;
            }
            Harm::Strain.deal(scene, id, strain)?;
            harm::hit(scene, id, damage)?;
            if way.rounds.get() > 0 {
                let until = Until::Rounds(way.rounds.get() + self.steps(Rank::Duration));
                scene.say_to(id, format!("{} is under {} {until}.", scene.name(id), self.name));
                scene.character_mut(id)?.effects.push(Effect::new(&self.name, "", until));
            }
        }
        Ok(())
    }
}

impl Cast for PowerCheck {
    const KIND: &'static str = "street";
    type Machine = Spending;

    fn title(&self) -> String {
        self.name.clone()
    }

    fn targets(&self) -> Vec<Id> {
        self.targets.clone()
    }

    fn machine(&self, scene: &Scene, me: Id) -> Result<Spending> {
        let (pack, caster) = (scene.pack::<Sorcery>(), Caster::of(scene, me));
        let way = self.way(&pack)?;
        let repeats = pack.street.powers.get(&way.power).is_some_and(|power| power.repeats);
        let extra = |purchase: &Purchase| Extra {
            most: match purchase.kind {
                // What is hurled sets the check's difficulty, so it cannot grow after the roll.
                Rank::Strength if way.is_attack() => 0,
                _ if repeats => limits::TOTAL,
                _ => 1 - purchase.needed,
            },
            wanted: if purchase.kind == Rank::Magnitude {
                points_for(self.targets.len() as i32 - 1, purchase.ranks)
            } else {
                0
            },
        };
        let skill = match &self.skill {
            None => Skill::None,
            Some(_) if way.adds_to.is_empty() => Skill::MustSucceed,
            Some(_) => Skill::TakesPoints,
        };
        let check = Check { force: caster.force_dice(), ..self.skill_dice(scene, me) };
        check.dice().within_limit()?;
        Ok(Spending {
            check,
            skill,
            own: caster.path.side(),
            only: self.only,
            can_flip: destiny::has(scene, Side::Light),
            needed: i32::from(skill != Skill::TakesPoints) + self.purchases.iter().map(|one| one.needed).sum::<i32>(),
            extras: self.purchases.iter().map(extra).collect(),
            pack,
        })
    }

    fn refresh(&self, _: &Spending, step: Step) -> Step {
        if self.stillborn { Step::Over } else { step }
    }

    fn may_roll(&self, scene: &mut Scene, me: Id, _: Step) -> Result<()> {
        harm::check_standing(scene, me)
    }

    fn ask(&self, at: At<'_, Self>) -> Ask {
        let text = match at.state {
            Step::Roll | Step::Over => {
                return Ask::new(format!("Roll {}.", at.scene.pool_name(&at.machine.pool(()), self.screen(at, ()))));
            }
            Step::Borrow(reading) => {
                format!("{} so far. Use any {} pips too?", points(reading.own), at.machine.own.other())
            }
            Step::Add { points: left, .. } => {
                format!("{}. How many are successes? The rest are advantages.", points(left))
            }
            Step::Buy { extra, points: left } => {
                let kind = self.purchases.get(extra).map_or(Rank::Range, |purchase| purchase.kind);
                format!("{} to spare. How many on {kind:?}?", points(left))
            }
        };
        Ask::new(text).style(Style::Amount)
    }

    fn label(&self, at: At<'_, Self>, choice: Choice) -> Label {
        let (Choice::Pips(amount) | Choice::Successes(amount) | Choice::Points(amount) | Choice::Overrule(amount)) =
            choice;
        let text = match at.state {
            Step::Borrow(reading) if amount == 0 && reading.own < at.machine.needed => "None, and it fails".into(),
            Step::Borrow(reading) if amount == 0 => format!("None, keeping {}", points(reading.own)),
            Step::Borrow(reading) => {
                let strain = at.machine.strain_for(amount);
                let falls = if strain > Caster::of(at.scene, at.me).room() { ", which incapacitates" } else { "" };
                format!(
                    "{amount}, making {}, for a Destiny flip and {strain} strain{falls}",
                    points(reading.own + amount)
                )
            }
            Step::Add { points, successes } => {
                let result = if succeeds(successes + amount) { "succeeds" } else { "fails" };
                let advantages = words::count(points - amount, "advantage", "advantages");
                let (added, net) =
                    (words::count(amount, "success", "successes"), self.result(successes + amount, points - amount));
                format!("{added} and {advantages}: the check {result} ({net})")
            }
            Step::Buy { extra, .. } => {
                self.purchases.get(extra).map(|one| words::capital(&one.gives(amount))).unwrap_or_default()
            }
            Step::Roll | Step::Over => String::new(),
        };
        Label::amount(amount, text)
    }

    fn progress(&self, at: At<'_, Self>) -> Vec<Widget> {
        let points = match at.state {
            Step::Roll | Step::Over => Widget::number("Points needed", at.machine.needed),
            Step::Borrow(Reading { own: points, .. }) | Step::Add { points, .. } | Step::Buy { points, .. } => {
                Widget::number("Points to spend", points)
            }
        };
        let unseen = self.targets.iter().copied().filter(|_| self.screen(at, ()).is_some());
        [points].into_iter().chain(Caster::supposed(at.scene, unseen)).collect()
    }

    fn screen(&self, at: At<'_, Self>, (): ()) -> Option<Screened> {
        let sheets_count = self.is_attack(&at.machine.pack)
            || (self.skill.is_some() && (self.opposed || self.colour == Colour::Black));
        (sheets_count && at.scene.hides_from(at.me, self.targets.iter().copied()))
            .then(|| at.machine.pack.dice.screen(at.machine.check.dice(), &dice::AGAINST))
    }

    fn tell_result(&self, at: At<'_, Self>, tally: Tally, reading: Reading) -> Line {
        let (net, own) = (dice::net(tally), points(reading.own));
        format!("{} against the GM's dice: {net}. {own} from {} pips.", self.name, at.machine.own).into()
    }

    fn tell_roll(&self, at: At<'_, Self>, rolled: &Rolled, reading: Reading) -> Line {
        let (caster, check) = (Caster::of(at.scene, at.me), at.machine.check);
        let committed = match caster.committed.len() {
            0 => String::new(),
            dice => format!(" − {dice} committed"),
        };
        let skill = self.skill.as_ref().map(|skill| {
            let working = skill_working(&at.machine.pack, skill, check);
            [vec![format!("; {working}, difficulty {}", check.difficulty)], check.modifiers()].concat().join(", ")
        });
        let text = format!(
            "{} with {} (Magic Rating {}{committed}{}): {}. {} from {} pips.",
            self.name,
            rolled.pool,
            caster.magic_rating,
            skill.unwrap_or_default(),
            dice::tell(rolled),
            points(reading.own),
            at.machine.own,
        );
        Line::new(if reading.own >= at.machine.needed { Tone::Plain } else { Tone::Mixed }, text)
    }

    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        match fact {
            Fact::Rolled { advantages } => {
                self.advantages = advantages;
                if self.is_attack(&scene.pack::<Sorcery>()) {
                    sensing::spend(scene, me, &self.targets)?;
                }
            }
            Fact::Borrowed { pips, strain } => {
                let pips = words::count(pips, "pip", "pips");
                destiny::spend(scene, Side::Light, &format!("{} uses {pips} of the other colour", scene.name(me)))?;
                Harm::Strain.deal(scene, me, strain)?;
            }
            Fact::Added { successes, advantages, net } => {
                let added = counted(&[(successes, "success", "successes"), (advantages, "advantage", "advantages")]);
                if !added.is_empty() {
                    scene.say(format!("The points add {} → {}.", words::all(&added), self.result(net, advantages)));
                }
            }
            Fact::Bought { extra, points } => {
                self.purchases.iter_mut().skip(extra).take(1).for_each(|one| one.spare = points)
            }
            Fact::Worked => self.work(scene, me)?,
            Fact::Short { points: had } => {
                let needed = self.machine(scene, me)?.needed;
                scene.say(Line::new(
                    Tone::Bad,
                    format!("{} fails: it needs {}, and has {had}.", self.name, points(needed)),
                ));
            }
            Fact::Missed => {
                let what = self
                    .skill
                    .as_ref()
                    .map_or_else(|| self.name.clone(), |skill| format!("The {} check", skill_name(skill)));
                scene.say(Line::new(Tone::Bad, format!("{what} fails.")));
            }
        }
        Ok(())
    }

    fn events(&self, at: At<'_, Self>) -> Vec<Form> {
        let points = Field::number("points", "Points", 0, limits::SUPPLIES).default(at.machine.needed.max(1));
        let outcome =
            Form::new("Set the outcome", [points]).id("outcome").help("With no points it fails; with any it works.");
        vec![outcome.gm(), path::recolour_form(self.colour)]
    }

    fn event(&mut self, scene: &mut Scene, me: Id, _: Step, id: &str, filled: &Filled) -> Result<Turn<Self>> {
        if id == "colour" {
            self.stillborn = !path::recolour(scene, me, &mut self.colour, filled)?;
            return Ok(Turn::Stay);
        }
        self.purchases.iter_mut().for_each(|purchase| purchase.spare = 0);
        scene.say(Line::new(
            Tone::Overruled,
            format!("The GM gives {} {}.", self.name, points(filled.number("points"))),
        ));
        Ok(Turn::Choose(Choice::Overrule(filled.number("points"))))
    }

    fn goals(&self, scene: &Scene) -> Goals {
        scene.pack::<Sorcery>().street.goals.clone()
    }

    fn outlook(&self, at: At<'_, Self>, &[worked, spent, strain, flips]: &[f64; 4]) -> String {
        if worked == 0.0 && spent == 0.0 {
            // Plain play never borrows, which says little of a power that needs the other colour.
            let other = at.machine.own.other();
            return match (at.state == Step::Roll).then(|| chance_by_borrowing(at.machine)) {
                Some(Some(chance)) if chance > 0.0 => {
                    let chance = words::percent(chance);
                    format!(
                        "{chance} to work by borrowing {other} pips, for a Destiny flip and strain; it fails without"
                    )
                }
                Some(None) => format!("it fails without {other} pips"),
                Some(_) if !at.machine.can_flip && at.machine.only == Some(other) => {
                    format!("it fails, with no light Destiny Point to borrow {other} pips")
                }
                _ => "it fails".into(),
            };
        }
        let spent =
            if spent.fract() == 0.0 { points(spent as i32) } else { format!("{} points", words::figure(spent)) };
        let price =
            if flips > 0.0 { format!(", {} strain and a Destiny flip", words::figure(strain)) } else { String::new() };
        format!("{} to work, for {spent}{price}", words::percent(worked))
    }

    fn headline(&self, at: At<'_, Self>, means: &[f64; 4]) -> String {
        self.outlook(at, means).split(", ").next().unwrap_or_default().into()
    }
}
