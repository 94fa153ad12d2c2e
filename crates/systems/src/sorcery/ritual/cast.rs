//! A ritual at the table: its machine built from the sheets, and its facts written back on them.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Means, Rolled, Tally, Who};
use spellwright_kit::{
    Ask, At, Cast, Filled, Form, Goals, Id, Label, Line, Moment, Result, Scene, Screened, Tone, Turn, Widget, words,
};

use super::{
    charts::Design,
    circle::{Circle, Split},
    effects,
    machine::{Pauses, Ritual, Setup},
    outside::from_within,
    state::{Choice, Edge, Fact, Reading, Rite},
};
use crate::sorcery::{
    Sorcery,
    caster::Caster,
    dice::{self, Check, counted},
    difficulty::Difficulty,
    harm::{self, Harm},
    marks,
    path::Colour,
};

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::sorcery) struct Performance {
    pub(super) name: String,
    pub(super) design: Design,
    pub(super) difficulty: Difficulty,
    pub(super) complexity: i32,
    pub(super) colour: Colour,
    pub(super) targets: Vec<Id>,
    pub(super) circle: Circle,
    /// The GM's dice.
    pub(super) modifiers: Check,
    /// The advantages that would fend off an interruption on the next check.
    pub(super) interruption: Option<i32>,
    pub(super) checks: i32,
    pub(super) last: LastCheck,
    /// Paying for its colour felled the leader.
    pub(super) stillborn: bool,
}

/// What the GM can still amend, and whether rolling on should stop.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct LastCheck {
    pub(super) threats: i32,
    pub(super) despairs: i32,
    pub(super) shares: Vec<(Id, i32)>,
    pub(super) mattered: bool,
}

impl Performance {
    /// Puts each share on its sheet. A helper who falls drops out.
    pub(super) fn land(&mut self, scene: &mut Scene, me: Id, shares: Vec<(Id, i32)>) -> Result<()> {
        for &(id, strain) in shares.iter().filter(|(_, strain)| *strain > 0) {
            Harm::Strain.deal(scene, id, strain)?;
            if id != me && Caster::of(scene, id).is_down() {
                self.drop_out(scene, id);
            }
        }
        self.last.shares = shares;
        Ok(())
    }

    pub(super) fn wound(&mut self, scene: &mut Scene, me: Id, for_threats: i32, for_despairs: i32) -> Result<()> {
        if for_threats + for_despairs > 0 {
            let threats = for_threats * scene.pack::<Sorcery>().threats_per_wound.get();
            (self.last.threats, self.last.despairs) = (self.last.threats - threats, self.last.despairs - for_despairs);
            let causes = counted(&[(threats, "threat", "threats"), (for_despairs, "Despair", "Despairs")]);
            scene.say(format!("The GM takes {} in blood.", words::all(&causes)));
        }
        Harm::Wounds.deal(scene, me, for_threats + for_despairs)
    }

    fn record(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        match fact {
            Fact::Checked(Reading { advantages, despairs, triumph, .. }) => {
                self.checks += 1;
                let (threats, despairs) = (i32::from(-advantages).max(0), i32::from(despairs));
                self.last = LastCheck { threats, despairs, shares: Vec::new(), mattered: triumph || despairs > 0 };
                self.drop_the_absent(scene);
            }
            Fact::Wounded { for_threats, for_despairs } => self.wound(scene, me, for_threats, for_despairs)?,
            Fact::Charged { advantages, boosts, strain } => {
                scene.say(self.charge_line(scene, me, advantages, boosts, strain));
                if self.interruption.take().is_some() {
                    self.last.mattered = true;
                    scene.say(Line::new(Tone::Bad, "The interruption is not fended off; the GM says what it does."));
                }
            }
            Fact::Strain(strain) => self.land(scene, me, self.circle.shares(scene, me, strain))?,
            Fact::Collapsed => {
                scene.say(Line::new(Tone::Bad, format!("{} collapses after {}.", scene.name(me), self.so_far(scene))));
            }
            Fact::Completed => {
                scene.say(Line::new(Tone::Good, format!("{} is complete after {}.", self.name, self.so_far(scene))));
                effects::land(scene, me, self)?;
            }
            Fact::Abandoned { progress } => {
                let text = format!(
                    "{} is left at {progress} of {}. What it has cost stays spent.",
                    self.name, self.complexity
                );
                scene.say(Line::new(Tone::Mixed, text));
            }
        }
        Ok(())
    }

    /// The targets whose wards would count.
    fn wardable(&self) -> impl Iterator<Item = Id> {
        self.targets.iter().copied().filter(|_| self.colour == Colour::Black)
    }

    fn so_far(&self, scene: &Scene) -> String {
        let time = scene.pack::<Sorcery>().time(self.difficulty, self.checks.into());
        format!("{} ({time})", words::count(self.checks, "check", "checks"))
    }
}

impl Cast for Performance {
    const KIND: &'static str = "ritual";
    type Machine = Ritual;

    fn title(&self) -> String {
        self.name.clone()
    }

    fn helpers(&self) -> Vec<Id> {
        self.circle.listed().collect()
    }

    fn targets(&self) -> Vec<Id> {
        self.targets.clone()
    }

    fn machine(&self, scene: &Scene, me: Id) -> Result<Ritual> {
        let members = self.circle.members(scene, me);
        let (leader, helped) = (&members[0].1, members.len() > 1);
        let ward = if self.colour == Colour::Black { marks::ward(scene, &self.targets) } else { 0 };
        let setup = Setup {
            difficulty: self.difficulty,
            complexity: self.complexity.clamp(1, spellwright_kit::limits::TOTAL),
            check: self.circle.pool(scene, me, Check { setbacks: self.modifiers.setbacks + ward, ..self.modifiers }).0,
            magic_ratings: members.iter().map(|(_, member)| member.magic_rating).collect(),
            room: members.iter().map(|(_, member)| member.room()).sum(),
            talent: leader.ritual_talent,
        };
        let mut ritual = Ritual::new(scene.pack::<Sorcery>(), &setup)?;
        ritual.pauses = Pauses {
            wound_room: scene.table.settings.wait_for_gm.then_some((leader.wound_threshold - leader.wounds).max(0)),
            every_split: helped && self.circle.split == Split::Ask,
            last_split: helped,
            interruption: self.interruption,
        };
        Ok(ritual)
    }

    /// The machine has just read the sheets, so all the strain dealt so far is in its room.
    fn refresh(&self, _: &Ritual, rite: Rite) -> Rite {
        if self.stillborn { Rite::OVER } else { Rite { dealt: 0, ..rite } }
    }

    fn may_roll(&self, scene: &mut Scene, me: Id, _: Rite) -> Result<()> {
        harm::check_standing(scene, me)
    }

    fn ask(&self, at: At<'_, Self>) -> Ask {
        self.question(at)
    }

    fn label(&self, at: At<'_, Self>, choice: Choice) -> Label {
        self.option(at, choice)
    }

    fn progress(&self, at: At<'_, Self>) -> Vec<Widget> {
        let note = if self.checks > 0 { format!("after {}", self.so_far(at.scene)) } else { String::new() };
        let members = self.circle.members(at.scene, at.me).into_iter().map(|(id, member)| {
            let name = at.scene.name(id);
            match at.scene.is_hidden(id) && at.scene.actor != Who::Gm {
                true => Widget::number(name, "helping"),
                false => {
                    let role = if id == at.me { "leading" } else { "helping" };
                    Widget::track(format!("{name}'s strain"), member.strain, member.strain_threshold, role)
                }
            }
        });
        [Widget::track("Successes", at.state.progress.into(), self.complexity, note)]
            .into_iter()
            .chain(members)
            .chain(Caster::supposed(at.scene, self.circle.listed().chain(self.wardable())))
            .collect()
    }

    fn tell_roll(&self, at: At<'_, Self>, rolled: &Rolled, reading: Reading) -> Line {
        self.roll_line(at, rolled, reading)
    }

    /// A helper's Magic Rating and skill can change any die, and a ward only those against the leader.
    fn screen(&self, at: At<'_, Self>, edge: Edge) -> Option<Screened> {
        let secret: &[char] = if at.scene.hides_from(at.me, self.circle.listed()) {
            &dice::LETTERS
        } else if at.scene.hides_from(at.me, self.wardable()) {
            &dice::AGAINST
        } else {
            return None;
        };
        Some(at.scene.pack::<Sorcery>().dice.screen(at.machine.check_with(edge).dice(), secret))
    }

    fn tell_result(&self, at: At<'_, Self>, tally: Tally, reading: Reading) -> Line {
        self.check_line(at, &format!("the GM's dice: {}", dice::net(tally)), reading)
    }

    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        from_within(scene, me, |scene| self.record(scene, me, fact))
    }

    fn events(&self, at: At<'_, Self>) -> Vec<Form> {
        self.forms(at)
    }

    fn event(&mut self, scene: &mut Scene, me: Id, rite: Rite, id: &str, filled: &Filled) -> Result<Turn<Self>> {
        from_within(scene, me, |scene| self.happen(scene, me, rite, id, filled))
    }

    fn pass(&mut self, scene: &mut Scene, me: Id, rite: Rite, moment: &Moment) -> Result<Turn<Self>> {
        Ok(self.meet(scene, me, rite, moment))
    }

    fn goals(&self, scene: &Scene) -> Goals {
        scene.pack::<Sorcery>().goals.clone()
    }

    fn outlook(&self, at: At<'_, Self>, means: &Means<Ritual>) -> String {
        self.forecast(at, means)
    }

    fn headline(&self, at: At<'_, Self>, means: &Means<Ritual>) -> String {
        self.forecast(at, means).split(';').next().unwrap_or_default().into()
    }
}
