//! What can happen to a ritual besides its checks: helpers, splits, Destiny, and the GM's rulings.

use spellwright_kit::{At, Field, Filled, Form, Id, Line, Pick, Result, Scene, Tone, Turn, limits, refuse, words};

use super::{
    cast::Performance,
    circle::{Lender, Split},
    state::{Choice, Edge, Rite, Step},
};
use crate::sorcery::{
    Sorcery,
    caster::{Caster, MOST_RATING, RESILIENCE},
    check,
    destiny::{self, Side},
    dice::{Check, succeeds},
    difficulty::Difficulty,
    harm::Harm,
    path,
};

/// The field for the share of the member at this place in the circle.
fn share_field(at: usize) -> String {
    if at == 0 { "leader".into() } else { format!("helper_{at}") }
}

impl Performance {
    pub(super) fn forms(&self, at: At<'_, Self>) -> Vec<Form> {
        let mut forms =
            match at.state.step {
                Step::Check(edge) | Step::Between(edge) => {
                    self.circle_forms(at, edge).into_iter().chain(self.gm_forms(at, edge)).collect()
                }
                Step::Spend { advantages } | Step::Fend { advantages } => {
                    let cost = self.interruption.filter(|cost| *cost <= advantages.into());
                    let help = |cost: i32| format!("Costs {}.", words::count(cost, "advantage", "advantages"));
                    Vec::from_iter(cost.map(|cost| {
                        Form::new("Fend off the interruption", []).id("fend-off").help(help(cost)).primary()
                    }))
                }
                Step::Split { strain, .. } => {
                    let shares = self.circle.shares(at.scene, at.me, strain.into()).into_iter().enumerate();
                    let fields = shares.map(|(place, (id, share))| {
                        Field::number(&share_field(place), &at.scene.name(id), 0, strain.into()).default(share)
                    });
                    vec![Form::new("Share the strain", fields).id("share").help(format!("{strain} in all.")).primary()]
                }
                Step::Weigh { .. } | Step::Over => Vec::new(),
            };
        forms.push(Form::new("Halt the ritual", []).id("halt").help("It ends unfinished, and the strain stays.").gm());
        forms
    }

    fn circle_forms(&self, at: At<'_, Self>, edge: Edge) -> [Form; 4] {
        let helping: Vec<String> = self.circle.helpers(at.scene).into_iter().map(|id| at.scene.name(id)).collect();
        let mut free: Vec<Pick> = at.scene.others(Some(at.me));
        free.retain(|other| !helping.contains(&other.value));
        let (anyone, helped) = (!free.is_empty(), !helping.is_empty());
        [
            Form::new("A helper joins", [Field::choice("helper", "Who", free)]).id("join").when(anyone),
            Form::new("A helper leaves", [Field::choice("helper", "Who", helping)]).id("leave").when(helped),
            Form::new(
                "Change the helpers' part",
                [self.circle.split.field(), self.circle.lender_field(at.scene, at.me)],
            )
            .id("arrange")
            .when(helped),
            Form::new("Spend Destiny on this check", [])
                .id("destiny")
                .help("A light point upgrades the leader's dice once.")
                .when(!edge.light && destiny::has(at.scene, Side::Light)),
        ]
    }

    fn gm_forms(&self, at: At<'_, Self>, edge: Edge) -> [Form; 7] {
        let pack = at.scene.pack::<Sorcery>();
        let price = Field::number("advantages", "Advantages to fend it off", pack.fend_off.get(), MOST_RATING);
        let (for_threats, for_despairs) = (self.last.threats / pack.threats_per_wound.get(), self.last.despairs);
        let wounds =
            [("for_threats", "Wounds for threats", for_threats), ("for_despairs", "Wounds for Despairs", for_despairs)]
                .map(|(name, label, most)| Field::number(name, label, 0, most).default(most));
        let successes = Field::number("successes", "Successes gathered", 0, limits::TOTAL).default(at.state.progress);
        [
            Form::new("Change the dice", check::modifier_fields(self.modifiers)).id("dice"),
            Form::new("Interrupt", [price.default(pack.fend_off)])
                .id("interrupt")
                .help("The next check's advantages can fend it off."),
            Form::new("Call for Resilience", [Difficulty::field().default("average")])
                .id("resilience")
                .help("If the leader fails, the rest of the ritual takes a Setback.")
                .rolls(),
            Form::new("Turn the last check into wounds", wounds)
                .id("wound")
                .help("The strain that those threats dealt is given back.")
                .when(for_threats + for_despairs > 0),
            Form::new("Spend dark Destiny on this check", [])
                .id("dark-destiny")
                .help("A dark point upgrades the difficulty once.")
                .when(!edge.dark && destiny::has(at.scene, Side::Dark)),
            path::recolour_form(self.colour),
            Form::new("Set the progress", [successes]).id("progress").help("Reaching the Complexity completes it."),
        ]
        .map(Form::gm)
    }

    pub(super) fn happen(
        &mut self,
        scene: &mut Scene,
        me: Id,
        rite: Rite,
        id: &str,
        filled: &Filled,
    ) -> Result<Turn<Self>> {
        let overrule = |scene: &mut Scene, text: String| scene.say(Line::new(Tone::Overruled, text));
        match id {
            "join" | "leave" => {
                let helper = scene.table.find(filled.text("helper"))?;
                if id == "join" {
                    self.circle.join(scene, helper)?
                } else {
                    self.circle.leave(helper)
                }
                scene.say(format!("{} {id}s the ritual.", scene.name(helper)));
            }
            "arrange" => {
                let (split, how) = Split::read(filled);
                self.circle.split = split;
                self.circle.name_lender(scene, me, Lender::read(scene, filled).unwrap_or(Lender::Best))?;
                scene.say(format!("{} As for strain, {how}.", self.aid(scene, me)));
            }
            "destiny" => return upgrade(scene, rite, Side::Light),
            "dark-destiny" => return upgrade(scene, rite, Side::Dark),
            "share" => return self.share(scene, me, rite, filled),
            "fend-off" => {
                let cost = words::count(self.interruption.take().unwrap_or(0), "advantage", "advantages");
                scene.say(Line::new(Tone::Good, format!("{} fends off the interruption with {cost}.", scene.name(me))));
                return Ok(Turn::Choose(Choice::FendOff));
            }
            "dice" => {
                self.modifiers = check::modifiers(filled);
                let dice = Some(words::all(&self.modifiers.modifiers())).filter(|dice| !dice.is_empty());
                overrule(scene, format!("The GM now adds {} to each check.", dice.as_deref().unwrap_or("nothing")));
            }
            "interrupt" => {
                self.interruption = Some(filled.number("advantages"));
                let cost = words::count(filled.number("advantages"), "advantage", "advantages");
                scene.say(Line::new(
                    Tone::Mixed,
                    format!("An interruption! {cost} on the next check will fend it off."),
                ));
            }
            "resilience" => self.tire(scene, me, Difficulty::read(filled).unwrap_or_default())?,
            "colour" => self.stillborn = !path::recolour(scene, me, &mut self.colour, filled)?,
            "wound" => return self.amend(scene, me, filled),
            "progress" => {
                let successes = filled.number("successes").min(self.complexity);
                overrule(scene, format!("The GM sets {} to {successes} of {}.", self.name, self.complexity));
                return Ok(Turn::Choose(Choice::Progress(successes as u16)));
            }
            _ => {
                overrule(scene, "The GM halts the ritual.".into());
                return Ok(Turn::Choose(Choice::Abandon));
            }
        }
        Ok(Turn::Stay)
    }

    /// What each helper brings.
    pub(super) fn aid(&self, scene: &Scene, me: Id) -> String {
        let lender = self.circle.pool(scene, me, Check::default()).1;
        if scene.hides_from(me, self.circle.listed()) {
            let names: Vec<String> = self.circle.listed().map(|id| scene.name(id)).collect();
            return format!("With {} helping, the checks are rolled behind the GM's screen.", words::all(&names));
        }
        let part = |id: Id| {
            format!("{} {}", scene.name(id), if Some(id) == lender { "lends their skill" } else { "adds a Boost die" })
        };
        let parts: Vec<String> = self.circle.helpers(scene).into_iter().map(part).collect();
        if parts.is_empty() { "Nobody helps.".into() } else { format!("{}.", words::all(&parts)) }
    }

    fn share(&mut self, scene: &mut Scene, me: Id, rite: Rite, filled: &Filled) -> Result<Turn<Self>> {
        let members = self.circle.members(scene, me).into_iter().enumerate();
        let shares: Vec<(Id, i32)> = members.map(|(at, (id, _))| (id, filled.number(&share_field(at)))).collect();
        let shared: i32 = shares.iter().map(|(_, share)| share).sum();
        if let Step::Split { strain, .. } = rite.step {
            scene.forbid(shared != i32::from(strain), || {
                format!("those shares add up to {shared}; share out {strain}")
            })?;
        }
        let fells_leader = shares[0].1 > Caster::of(scene, me).room();
        self.land(scene, me, shares)?;
        Ok(Turn::Choose(Choice::OwnSplit { fells_leader }))
    }

    fn tire(&mut self, scene: &mut Scene, me: Id, difficulty: Difficulty) -> Result<()> {
        if !succeeds(check::make(scene, me, RESILIENCE, difficulty, Check::default())?) {
            let setbacks = scene.pack::<Sorcery>().weary_setbacks.get();
            self.modifiers.setbacks = (self.modifiers.setbacks + setbacks).min(MOST_RATING);
            let dice = words::count(setbacks, "Setback die", "Setback dice");
            scene.say(Line::new(Tone::Bad, format!("Weariness adds {dice} to the rest of the ritual.")));
        }
        Ok(())
    }

    /// The GM's choice of wounds, made after plain play has already dealt the strain.
    fn amend(&mut self, scene: &mut Scene, me: Id, filled: &Filled) -> Result<Turn<Self>> {
        let (pack, for_threats, for_despairs) =
            (scene.pack::<Sorcery>(), filled.number("for_threats"), filled.number("for_despairs"));
        if for_threats + for_despairs == 0 {
            refuse!("that is no wounds; it takes {} threats or a Despair on the last check", pack.threats_per_wound);
        }
        let mut owed = for_threats * pack.threats_per_wound.get() * pack.strain_per_threat.get();
        for (id, share) in
            self.last.shares.iter_mut().filter(|(id, _)| scene.character(*id).is_ok()).collect::<Vec<_>>()
        {
            let back = owed.min(*share);
            (owed, *share) = (owed - back, *share - back);
            Harm::Strain.heal(scene, *id, back)?;
        }
        self.wound(scene, me, for_threats, for_despairs)?;
        Ok(if Caster::of(scene, me).is_down() { Turn::Choose(Choice::Collapse) } else { Turn::Stay })
    }
}

fn upgrade(scene: &mut Scene, mut rite: Rite, side: Side) -> Result<Turn<Performance>> {
    if let Step::Check(edge) | Step::Between(edge) = &mut rite.step {
        let (spent, why) = match side {
            Side::Light => (&mut edge.light, "The leader's next check is upgraded"),
            Side::Dark => (&mut edge.dark, "The next check's difficulty is upgraded"),
        };
        if std::mem::replace(spent, true) {
            refuse!("a {side} Destiny Point already upgrades this check; roll it first");
        }
        destiny::spend(scene, side, why)?;
    }
    Ok(Turn::Go(rite))
}
