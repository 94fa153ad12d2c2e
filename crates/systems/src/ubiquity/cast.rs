//! A cast at the table: its particulars, and the words for each step.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Means, Measure, Rolled};
use spellwright_kit::{
    Ask, At, Cast, Filled, Form, Goals, Id, Label, Line, Moment, Result, Scene, Style, Tone, Turn, Until, Widget,
    Within, limits, names, words,
};

use super::{
    Ubiquity,
    begin::{self, Hindrance},
    caster::{Defense, is_unset},
    events,
    health::{self, stuns},
    live::{Live, LiveCasting},
    machine::{AtTable, Casting},
    outcome,
    spell::{Damage, Spell, extras},
    stage::{Choice, Fact, Stage},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Invocation {
    pub(super) spell: String,
    pub(super) total: Within<1, { limits::TOTAL }>,
    pub(super) from_scroll: bool,
    /// These roll first, and then the nameless ones.
    pub(super) targets: Vec<Id>,
    pub(super) nameless: Within<0, { limits::SUPPLIES }>,
    /// The dice of a target whose sheet is missing or out of sight.
    pub(super) defense: Within<0, { limits::DICE }>,
    pub(super) bearer: Option<Id>,
    /// The GM let it begin with a dead bearer.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub(super) dead_may_bear: bool,
    /// The GM let it begin in spite of a hindrance, and is not asked again each round.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub(super) excused: bool,
    /// Whom it hides from the undead.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub(super) touched: Option<Id>,
    pub(super) energy: Option<String>,
    pub(super) holding: bool,
    /// The rounds rolled when a distraction last raised the Total.
    pub(super) distracted_after: Option<i32>,
    /// Rounds of holding that the player has counted and the GM's clock has not.
    pub(super) rounds_ahead: u16,
    /// When it ends, from the time that it first takes hold. All of its targets share one roll.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub(super) until: Option<Until>,
}

pub(super) fn successes(count: i32) -> String {
    words::count(count, "success", "successes")
}

impl Invocation {
    pub(super) fn target_count(&self) -> i32 {
        self.targets.len() as i32 + self.nameless.get()
    }

    pub(super) fn target(&self, at: i32) -> Option<Id> {
        self.targets.get(at as usize).copied()
    }

    pub(super) fn target_name(&self, scene: &Scene, at: i32) -> String {
        self.target(at).map_or_else(|| format!("Target {}", at + 1 - self.targets.len() as i32), |id| scene.name(id))
    }

    /// Everyone that it is aimed at, if anyone.
    pub(super) fn aim(&self, scene: &Scene) -> Option<String> {
        let mut all: Vec<String> = self.targets.iter().map(|id| scene.name(*id)).collect();
        let nameless = self.nameless.get();
        all.extend((nameless > 0).then(|| words::count(nameless, "nameless target", "nameless targets")));
        (!all.is_empty()).then(|| words::all(&all))
    }

    /// The Burn that the caster's talents and relics take off this spell, and the most they can pass on.
    pub(super) fn relief(&self, scene: &Scene, me: Id) -> Result<(i32, i32)> {
        let pack = scene.pack::<Ubiquity>();
        let (_, spell) = pack.spell(&self.spell)?;
        let mut aids = scene.sheet::<Ubiquity>(me)?.aids(scene.character(me)?, &pack);
        aids.retain(|(_, aid)| aid.sphere.as_ref().is_none_or(|sphere| names::same(sphere, &spell.sphere)));
        let passes: i32 = aids.iter().map(|(_, aid)| aid.passes.get()).sum();
        Ok((aids.iter().map(|(_, aid)| aid.lessens.get()).sum(), passes.min(limits::SUPPLIES)))
    }

    /// A target's own Defense, if they have a sheet that can be seen.
    fn defense_of(&self, scene: &Scene, at: i32) -> Option<Defense> {
        let (id, pack) = (self.target(at)?, scene.pack::<Ubiquity>());
        let (sheet, (_, spell)) = (scene.maybe_sheet::<Ubiquity>(id)?, pack.spell(&self.spell).ok()?);
        Some(sheet.defense(scene.character(id).ok()?, &pack, spell.against(), spell.energy.as_deref()))
    }

    /// Words drawn from the spell's entry, which is there whenever its machine could be built.
    fn about_spell(&self, scene: &Scene, words: impl FnOnce(&Spell) -> String) -> String {
        scene.pack::<Ubiquity>().spell(&self.spell).map(|(_, spell)| words(spell)).unwrap_or_default()
    }

    fn damage(&self, scene: &Scene, amount: i32) -> String {
        self.about_spell(scene, |spell| Damage { amount, ..spell.damage }.to_string())
    }

    fn hindrance(&self, scene: &Scene, me: Id) -> Result<Option<Hindrance>> {
        Ok(begin::hindrances(scene, me, self.from_scroll)?.next().filter(|_| !self.excused))
    }

    /// What its damage does to these targets, as far as the viewer knows.
    fn damage_word(&self, scene: &Scene) -> &'static str {
        let heals = scene.pack::<Ubiquity>().spell(&self.spell).is_ok_and(|(_, spell)| spell.heals_undead);
        match self.targets.iter().filter(|id| heals && health::is_undead(scene, **id)).count() as i32 {
            0 => "damage",
            healed if healed == self.target_count() => "healing",
            _ => "damage or healing",
        }
    }

    fn is_awake(at: At<'_, Self>) -> bool {
        at.scene.maybe_sheet::<Ubiquity>(at.me).is_some_and(|sheet| !sheet.is_unconscious())
    }
}

/// What some Burn would do if it landed.
fn leaving(machine: &Casting, burn: i32) -> String {
    match burn {
        0 => "no Burn".into(),
        _ if stuns(burn, machine.stun) => format!("{burn} Burn, enough to stun"),
        _ => format!("{burn} Burn"),
    }
}

impl Cast for Invocation {
    const KIND: &'static str = "spell";
    type Machine = LiveCasting;

    fn title(&self) -> String {
        if self.from_scroll { format!("{} (scroll)", self.spell) } else { self.spell.clone() }
    }

    fn targets(&self) -> Vec<Id> {
        self.targets.iter().copied().chain(self.bearer).chain(self.touched).collect()
    }

    fn machine(&self, scene: &Scene, me: Id) -> Result<LiveCasting> {
        let (pack, sheet) = (scene.pack::<Ubiquity>(), scene.sheet::<Ubiquity>(me)?);
        let (_, spell) = pack.spell(&self.spell)?;
        let (lessens, passes) = self.relief(scene, me)?;
        let defense = |at: i32| self.defense_of(scene, at).map_or(self.defense.get(), |defense| defense.dice());
        let can_pass = self.bearer.is_some_and(|id| self.dead_may_bear || !health::is_dead(scene, id));
        let casting = Casting {
            rules: pack.casting,
            skill: sheet.magic(),
            total: self.total.get(),
            stun: sheet.stun(),
            style: sheet.style.get(),
            opposed: spell.opposed.get(),
            damage: spell.damage.amount,
            defenses: (0..self.target_count().min(limits::SUPPLIES)).map(defense).collect(),
            table: Some(AtTable {
                willpower_dice: sheet.willpower_dice(&pack),
                from_scroll: self.from_scroll,
                lessens,
                passes: if can_pass { passes } else { 0 },
                uses: spell.uses.0.iter().map(|(cost, _)| *cost).collect(),
                holding: self.holding,
                longest_hold: sheet.longest_hold(),
            }),
        };
        Ok(LiveCasting { casting, hindrance: self.hindrance(scene, me)?, supposed: false })
    }

    fn refresh(&self, _: &LiveCasting, stage: Stage) -> Stage {
        if stage.is_sound() { stage } else { Stage::Over }
    }

    fn may_roll(&self, scene: &mut Scene, me: Id, stage: Stage) -> Result<()> {
        if !matches!(stage, Stage::Gathering(_)) {
            return Ok(());
        }
        if let Some(Hindrance { cause, fix }) = self.hindrance(scene, me)? {
            let name = scene.name(me);
            scene.forbid(true, || format!("{name} {cause}; let the spell go with the `interrupt` event, or {fix}"))?;
        }
        if self.from_scroll { begin::check_scroll(scene, me, &self.spell) } else { Ok(()) }
    }

    fn ask(&self, at: At<'_, Self>) -> Ask {
        let (machine, total) = (at.machine, self.total);
        let amount = |text: String| Ask::new(text).style(Style::Amount);
        let hindered = machine.hindrance.map(|hindrance| format!("{} {}", at.scene.name(at.me), hindrance.cause));
        match at.state {
            Stage::Gathering(_) if let Some(hindered) = &hindered => {
                Ask::new(format!("{hindered}, and so cannot roll Magic. Lose the spell, unless that changes."))
            }
            Stage::Pausing(_) if let Some(hindered) = &hindered => {
                Ask::new(format!("{hindered}, and so cannot roll on. Give up, unless that changes.")).style(Style::GoOn)
            }
            Stage::Gathering(so_far) => {
                Ask::new(format!("Round {}: roll Magic, at {} of {total}.", so_far.rounds + 1, so_far.successes))
                    .routine(true)
            }
            Stage::Pausing(so_far) => {
                let burn = machine.burn_due(so_far.rounds);
                Ask::new(format!("{} of {total}, with {burn} Burn so far. Roll on, or give up?", so_far.successes))
                    .style(Style::GoOn)
                    .routine(!stuns(machine.burn_due(so_far.rounds + 1), machine.stun))
            }
            Stage::Steadying(_) => {
                Ask::new(format!("Roll Willpower: {} to keep casting.", successes(machine.rules.concentration.get())))
            }
            Stage::Soothing { burn, extras: spare } => {
                amount(format!("{} and {burn} Burn. How many go on Burn?", extras(spare)))
            }
            Stage::Styling { burn, .. } => amount(format!("{burn} Burn is left. How much Style goes on it?")),
            Stage::Passing { burn, .. } => {
                let bearer = self.bearer.map(|id| at.scene.name(id)).unwrap_or_default();
                amount(format!("{burn} Burn is left. How much passes to {bearer}?"))
            }
            Stage::Shaping { extras: spare } => Ask::new(format!("{} left. What more does it do?", extras(spare))),
            Stage::Harming { extras: spare } => amount(format!("{} left. How much damage is added?", extras(spare))),
            Stage::Aiming { extras: spare, .. } => amount(format!("{} left for Opposed Dice.", extras(spare))),
            // A caster whom Burn has left unconscious lets go at once.
            Stage::Holding { rounds, .. } => {
                let left = words::count((machine.longest_hold() - rounds).max(0), "more round", "more rounds");
                Ask::new(format!("{} is ready, and can be held {left}.", self.spell)).waits(Self::is_awake(at))
            }
            Stage::Opposing { dice, .. } => Ask::new(format!("Roll {dice} Opposed Dice.")).routine(true),
            Stage::Defending { score, target, .. } => {
                let (name, against) = (
                    self.target_name(at.scene, target),
                    self.about_spell(at.scene, |spell| spell.against().to_string()),
                );
                Ask::new(format!("{name} rolls {against}, and needs {score}.")).gm_rolls().routine(true)
            }
            Stage::Over => Ask::new("The cast is over."),
        }
    }

    fn label(&self, at: At<'_, Self>, choice: Choice) -> Label {
        let machine = at.machine;
        match (at.state, choice) {
            (Stage::Pausing(so_far), Choice::RollOn) => {
                format!("Roll on, for {} Burn in all", machine.burn_due(so_far.rounds + 1)).into()
            }
            (Stage::Pausing(so_far), _) => {
                format!("Give up, with {}", leaving(machine, machine.burn_due(so_far.rounds))).into()
            }
            (Stage::Soothing { burn, extras: spare }, Choice::Burn(n)) => Label::amount(
                n,
                format!("{n} on Burn, leaving {} and {}", extras(spare - n), leaving(machine, burn - n)),
            ),
            (Stage::Styling { burn, .. }, Choice::Style(n)) => {
                Label::amount(n, format!("{n} Style, leaving {}", leaving(machine, burn - n)))
            }
            (Stage::Passing { burn, .. }, Choice::Pass(n)) => {
                Label::amount(n, format!("Pass {n}, leaving {}", leaving(machine, burn - n)))
            }
            (_, Choice::Use(0)) => "Nothing more".into(),
            (_, Choice::Use(cost)) => {
                let what = self.about_spell(at.scene, |spell| spell.uses.costing(cost).unwrap_or_default().into());
                format!("{}, for {}", words::capital(&what), extras(cost)).into()
            }
            (Stage::Harming { extras: spare }, Choice::Damage(n)) => {
                let dice = machine.opposed + spare - n * machine.rules.extras_per_damage.get();
                let with = if machine.opposed > 0 { format!(" with {dice} Opposed Dice") } else { String::new() };
                Label::amount(n, format!("{}{with}", self.damage(at.scene, machine.damage + n)))
            }
            (_, Choice::Dice(n)) => Label::amount(n, format!("{} Opposed Dice", machine.opposed + n)),
            _ => format!("Release {}", self.spell).into(),
        }
    }

    fn progress(&self, at: At<'_, Self>) -> Vec<Widget> {
        let (machine, total) = (at.machine, self.total.get());
        let burning = |burn| {
            let note = if stuns(burn, machine.stun) { "more than Stun" } else { "" };
            Widget::track("Burn against Stun", burn, machine.stun, note)
        };
        let armed = |label, dice, damage| {
            let dice = (dice > 0).then(|| Widget::number(label, dice));
            dice.into_iter().chain((damage > 0).then(|| Widget::number("Damage", self.damage(at.scene, damage))))
        };
        let spare = |extras: i32| Widget::number("Extras", extras);
        let mut widgets = match at.state {
            Stage::Gathering(so_far) | Stage::Pausing(so_far) | Stage::Steadying(so_far) => vec![
                Widget::track("Successes", so_far.successes, total, ""),
                burning(machine.burn_due(so_far.rounds)),
                Widget::number("Rounds", so_far.rounds),
            ],
            Stage::Soothing { burn, extras } => vec![burning(burn), spare(extras)],
            Stage::Styling { burn, extras } | Stage::Passing { burn, extras } => {
                [burning(burn), Widget::number("Style", machine.style)].into_iter().chain(extras.map(spare)).collect()
            }
            Stage::Shaping { extras } | Stage::Harming { extras } | Stage::Aiming { extras, .. } => vec![spare(extras)],
            Stage::Holding { dice, damage, rounds } => {
                let held = Widget::track("Rounds held", rounds, machine.longest_hold(), "");
                [held].into_iter().chain(armed("Opposed Dice", dice, damage)).collect()
            }
            Stage::Opposing { dice, damage } => armed("Opposed Dice", dice, damage).collect(),
            Stage::Defending { score, damage, .. } => armed("Opposed successes", score, damage).collect(),
            Stage::Over => Vec::new(),
        };
        widgets.extend(self.aim(at.scene).map(|aim| Widget::number("Targets", aim)));
        if !at.scene.table.settings.odds {
            return widgets;
        }
        let unseen = self.targets.iter().filter(|id| at.scene.maybe_sheet::<Ubiquity>(**id).is_none());
        let unseen: Vec<String> = unseen.map(|id| at.scene.name(*id)).collect();
        if machine.opposed > 0 && !unseen.is_empty() {
            widgets.push(Widget::text(format!("The odds assume {} dice for {}.", self.defense, words::all(&unseen))));
        }
        if machine.damage + machine.opposed > 0 && self.target_count() == 0 {
            let dice = if machine.opposed > 0 { format!(" with {} dice", self.defense) } else { String::new() };
            widgets.push(Widget::text(format!("The odds assume one target{dice}.")));
        }
        widgets
    }

    fn tell_roll(&self, at: At<'_, Self>, rolled: &Rolled, _: i32) -> Line {
        let (count, name) = (rolled.tally[0], at.scene.name(at.me));
        let fell = format!("{}: {}", rolled.pool, successes(count));
        match at.state {
            Stage::Gathering(so_far) => {
                let (round, sum) = (so_far.rounds + 1, so_far.successes + count);
                let working =
                    if so_far.successes > 0 { format!("{} + {count} = ", so_far.successes) } else { String::new() };
                let (before, burn) = (at.machine.burn_after(round - 1), at.machine.burn_after(round));
                let burn = match before {
                    _ if burn == 0 => String::new(),
                    0 => format!(" Burn {burn}."),
                    _ => format!(" Burn {before} + {} = {burn}.", burn - before),
                };
                let text = format!(
                    "Round {round}: {name} rolls Magic, {fell}, making {working}{sum} of {}.{burn}",
                    self.total
                );
                Line::new(if count == 0 { Tone::Bad } else { Tone::Plain }, text)
            }
            Stage::Steadying(_) => {
                format!("{name} rolls Willpower, {fell}, needing {}.", at.machine.rules.concentration).into()
            }
            Stage::Defending { score, target, .. } => {
                let against = self.about_spell(at.scene, |spell| spell.against().to_string());
                let working = self.defense_of(at.scene, target).map(|defense| defense.working()).unwrap_or_default();
                let tie = if count == score { "; a tie goes to the target" } else { "" };
                let text = format!(
                    "{} rolls {against}{working}, {fell} against {score}{tie}.",
                    self.target_name(at.scene, target)
                );
                Line::from(text).gm_only(self.target(target).is_some_and(|id| at.scene.is_hidden(id)))
            }
            _ => format!("{name} releases {} and rolls the Opposed Dice, {fell}.", self.spell).into(),
        }
    }

    fn whose_roll(&self, at: At<'_, Self>) -> Id {
        if let Stage::Defending { target, .. } = at.state { self.target(target).unwrap_or(at.me) } else { at.me }
    }

    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        outcome::apply(self, scene, me, fact)
    }

    fn events(&self, at: At<'_, Self>) -> Vec<Form> {
        events::forms(self, at)
    }

    fn event(&mut self, scene: &mut Scene, me: Id, stage: Stage, id: &str, filled: &Filled) -> Result<Turn<Self>> {
        events::happen(self, scene, me, stage, id, filled)
    }

    fn pass(&mut self, scene: &mut Scene, me: Id, stage: Stage, moment: &Moment) -> Result<Turn<Self>> {
        events::time_passes(self, scene, me, stage, moment)
    }

    fn suppose(&self, machine: &mut LiveCasting) {
        machine.supposed = true;
        // With nobody to hit, no choice would seem to do more damage than another.
        if machine.defenses.is_empty() {
            machine.casting.defenses.push(self.defense.get());
        }
    }

    fn goals(&self, scene: &Scene) -> Goals {
        scene.pack::<Ubiquity>().goals.clone()
    }

    fn outlook(&self, at: At<'_, Self>, means: &Means<LiveCasting>) -> String {
        let mut measures = Live::ALL.to_vec();
        measures[Live::Damage as usize].label = self.damage_word(at.scene);
        if self.target_count() <= 1 {
            let overcome = &mut measures[Live::Overcome as usize];
            (overcome.label, overcome.is_chance) = ("to overcome a target", true);
        }
        let mut outlook = words::outlook(&measures, means);
        if self.target_count() == 0 && outlook.ends_with("damage") {
            outlook.push_str(" a target");
        }
        let burn_is_open = at.state.progress().is_some()
            || matches!(at.state, Stage::Soothing { .. } | Stage::Styling { .. } | Stage::Passing { .. });
        match (means[Live::Burn as usize] == 0.0 && burn_is_open, means.iter().all(|mean| *mean == 0.0)) {
            (true, true) => "no Burn".into(),
            (true, false) => format!("{outlook}, no Burn"),
            (false, _) => outlook,
        }
    }

    fn headline(&self, at: At<'_, Self>, means: &Means<LiveCasting>) -> String {
        let chance = |measure: Live| words::percent(means[measure as usize]);
        match at.state.progress() {
            Some(_) if means[Live::Stunned as usize] < 0.005 => format!("{} to finish", chance(Live::Cast)),
            Some(_) => format!("{} to finish, {} stunned", chance(Live::Cast), chance(Live::Stunned)),
            None if at.machine.damage > 0 => {
                format!("{} {}", words::figure(means[Live::Damage as usize]), self.damage_word(at.scene))
            }
            None if at.machine.opposed > 0 => self.outlook(at, means),
            None => "casting is over".into(),
        }
    }
}
