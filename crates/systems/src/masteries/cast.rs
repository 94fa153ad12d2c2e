//! One spell at the table: what its steps do to the sheet, and how it can be interrupted.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Means, Rolled};
use spellwright_kit::{
    Ask, At, Cast, Field, Filled, Form, Goals, Id, Label, Line, Result, Scene, Tone, Turn, Widget, limits, refuse,
    words,
};

use super::{
    Masteries,
    artifacts::Artifact,
    caster::{Caster, die_line, ingredients, luck_dice, move_die, raise},
    die::{MagicDie, Rung},
    disaster,
    machine::{Choice, Fact},
    measures::Live,
    run::{Outset, Run},
    spending::{Kind, Purse, points},
    state::{Phase, State},
    supplies,
    table::steps,
};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Spell {
    pub(super) name: String,
    pub(super) mastery: String,
    /// How many of the caster's ingredients the Referee calls high-synergy for it.
    pub(super) synergy: i32,
    pub(super) purse: Purse,
    pub(super) so_far: SoFar,
}

/// What has happened, kept for wording what follows.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct SoFar {
    /// The rung that the Magic Die's roll starts from, and each source of steps.
    pub(super) rolls: Rung,
    pub(super) steps: Vec<(String, i32)>,
    pub(super) spending: bool,
    /// The row taken, and the die before and after it, whose news reads best once the spell is over.
    row: Option<usize>,
    moved: Option<(MagicDie, MagicDie)>,
    disaster: bool,
    /// Artifacts that the player has picked by name, as places among the charged ones.
    #[serde(skip)]
    picked: Option<Vec<usize>>,
}

pub(super) fn synergy_field() -> Field {
    Field::number("synergy", "High-synergy ingredients", 0, limits::SUPPLIES)
        .help("How many of your ingredients the Referee calls high-synergy for this spell.")
}

fn charged_steps(caster: &Caster) -> Vec<i32> {
    caster.charged().map(|artifact| artifact.steps).collect()
}

/// The fewest charged artifacts that give this many steps, as places among them.
pub(super) fn fewest_for(caster: &Caster, steps: i8) -> Vec<usize> {
    supplies::drains(&charged_steps(caster)).into_iter().nth(steps as usize).flatten().unwrap_or_default()
}

impl Spell {
    pub(super) fn set_synergy(&mut self, scene: &mut Scene, me: Id, synergy: i32) -> Result<()> {
        let (name, held) = (scene.name(me), scene.sheet::<Masteries>(me)?.ingredients);
        if synergy > held {
            refuse!("{name} has only {}; call no more than that high-synergy", ingredients(held));
        }
        if std::mem::replace(&mut self.synergy, synergy) != synergy {
            scene.say(format!("High synergy with {}: {}.", self.name, ingredients(synergy)));
        }
        Ok(())
    }

    fn take_row(&mut self, scene: &mut Scene, me: Id, place: usize, rolls: Rung, die: MagicDie) -> Result<()> {
        let pack = scene.pack::<Masteries>();
        let row = &pack.mastery(&self.mastery)?.1.rows[place];
        let costs = row.bar || row.disaster || row.price || row.deplete.get() + row.shrink.get() > 0;
        let tone = match (row.works, costs || row.steps.get() < 0) {
            (true, false) => Tone::Good,
            (true, true) => Tone::Mixed,
            (false, _) => Tone::Bad,
        };
        scene.say(Line::new(tone, format!("{} {}: {}.", self.mastery, row.faces(), row.describe())));

        let (spent, was) = scene.edit::<Masteries, _>(me, |caster| {
            let spent = if row.works { std::mem::take(&mut caster.boon) } else { 0 };
            raise(&mut caster.boon, row.boon.get());
            raise(&mut caster.prices_owed, row.price.into());
            raise(&mut caster.disasters_owed, row.disaster.into());
            if row.bar {
                caster.bar(&self.name);
            }
            (spent, caster.die(&pack))
        })?;
        let mut moved = None;
        match move_die(scene, me, |_| die)? {
            Some(line) if row.deplete.get() > 0 => scene.say(line),
            _ => moved = Some((was, die)),
        }
        let steps = vec![("the row".into(), row.steps.get()), ("the boon".into(), spent)];
        self.so_far = SoFar { rolls, steps, row: Some(place), moved, disaster: row.disaster, ..SoFar::default() };
        self.purse.lasts = row.lasts;
        Ok(())
    }

    fn drain(&mut self, scene: &mut Scene, me: Id, steps: i8) -> Result<()> {
        let drained: Vec<(String, i32)> = scene.edit::<Masteries, _>(me, |caster| {
            let picked = self.so_far.picked.take().unwrap_or_else(|| fewest_for(caster, steps));
            let charged = caster.artifacts.iter_mut().filter(|artifact| artifact.charged).enumerate();
            let empty = |(_, artifact): (usize, &mut Artifact)| {
                artifact.charged = false;
                (artifact.name.clone(), artifact.steps)
            };
            charged.filter(|(at, _)| picked.contains(at)).map(empty).collect()
        })?;
        let names: Vec<&String> = drained.iter().map(|(name, _)| name).collect();
        scene.say(format!("{} drains {}.", scene.name(me), words::all(&names)));
        self.so_far.steps.extend(drained);
        Ok(())
    }

    fn tell_afterwards(&self, scene: &mut Scene, me: Id) -> Result<()> {
        let (pack, name, boon) = (scene.pack::<Masteries>(), scene.name(me), scene.sheet::<Masteries>(me)?.boon);
        let rows = &pack.mastery(&self.mastery)?.1.rows;
        let Some(row) = self.so_far.row.and_then(|place| rows.get(place)) else { return Ok(()) };
        let moved = self.so_far.moved.and_then(|(was, die)| die_line(&pack, &name, was, die));
        let notes = [
            (row.boon.get() > 0, Tone::Good, format!("{name} holds a boon of {} for the next roll.", steps(boon))),
            (row.bar, Tone::Bad, format!("{name} can never cast {} again.", self.name)),
            (row.price, Tone::Mixed, format!("{name} owes a price, for the Referee to name.")),
        ];
        let notes = notes.into_iter().filter(|(due, ..)| *due).map(|(_, tone, text)| Line::new(tone, text));
        moved.into_iter().chain(notes).for_each(|line| scene.say(line));
        Ok(())
    }

    /// A table that waits for its GM leaves the disaster for them to roll, in the open or in secret.
    fn end(&mut self, scene: &mut Scene, me: Id) -> Result<()> {
        self.tell_afterwards(scene, me)?;
        if !self.so_far.disaster {
            return Ok(());
        }
        if scene.table.settings.wait_for_gm {
            scene.say(Line::new(Tone::Bad, "A disaster is coming, for the Referee to roll."));
            return Ok(());
        }
        scene.edit::<Masteries, _>(me, |caster| raise(&mut caster.disasters_owed, -1))?;
        scene.for_gm(|scene| disaster::roll(scene, me, true))
    }
}

impl Cast for Spell {
    const KIND: &'static str = "spell";
    type Machine = Run<Live>;

    fn title(&self) -> String {
        self.name.clone()
    }

    fn machine(&self, scene: &Scene, me: Id) -> Result<Run<Live>> {
        let (pack, caster) = (scene.pack::<Masteries>(), scene.sheet::<Masteries>(me)?);
        let (mastery, table) = pack.mastery(&self.mastery)?;
        let outset = Outset {
            spells: 1,
            die: caster.die(&pack),
            boon: caster.boon,
            knows_another: caster.known(&pack).iter().any(|known| *known != mastery),
            ingredients: caster.ingredients,
            synergy: self.synergy.clamp(0, caster.ingredients),
            artifacts: charged_steps(&caster),
        };
        let mut run = Run::new(&pack, table, &outset);
        (run.has_luck, run.luck_sides) = (caster.luck.left > 0, caster.luck.sides as u8);
        (run.is_utility, run.presets) = (self.purse.kind == Kind::Utility, self.purse.presets(pack.costs));
        Ok(run)
    }

    fn refresh(&self, run: &Run<Live>, state: State) -> State {
        let state = run.first.at(if run.admits(state.phase) { state.phase } else { Phase::Check(0) });
        State { spells: state.is_before_row().into(), ..state }
    }

    fn ask(&self, at: At<'_, Self>) -> Ask {
        self.question(at)
    }

    fn label(&self, at: At<'_, Self>, choice: Choice) -> Label {
        self.option(at, choice).into()
    }

    fn progress(&self, at: At<'_, Self>) -> Vec<Widget> {
        self.standing(at)
    }

    fn tell_roll(&self, at: At<'_, Self>, _: &Rolled, face: i8) -> Line {
        self.roll_line(at, face).into()
    }

    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        let name = scene.name(me);
        match fact {
            Fact::Moved { by, from, ingredients: spent } => {
                scene.edit::<Masteries, _>(me, |caster| raise(&mut caster.ingredients, -i32::from(spent)))?;
                let moved = match from {
                    Some(face) => format!("from {face} to {}", face + by),
                    None => format!("{} by {}", if by > 0 { "up" } else { "down" }, by.abs()),
                };
                scene.say(format!("{name} spends {} to move the check {moved}.", ingredients(spent)));
            }
            Fact::Took { row, rolls, die } => self.take_row(scene, me, row, rolls, die)?,
            Fact::Drained(steps) => self.drain(scene, me, steps)?,
            Fact::LuckSpent => {
                let left = scene.edit::<Masteries, _>(me, |caster| {
                    raise(&mut caster.luck.left, -1);
                    caster.luck.left
                })?;
                scene.say(format!("{name} spends Luck, and has {} left.", luck_dice(left)));
            }
            Fact::Points(more) => self.purse.points += more,
            Fact::Spending => self.so_far.spending = true,
            Fact::Spend(preset) => {
                let spent = self.purse.by(scene.pack::<Masteries>().costs, preset);
                self.purse.spend(scene, me, &self.name, &spent)?;
            }
            Fact::Over => self.end(scene, me)?,
        }
        Ok(())
    }

    fn events(&self, at: At<'_, Self>) -> Vec<Form> {
        let (phase, caster) = (at.state.phase, at.scene.maybe_sheet::<Masteries>(at.me).unwrap_or_default());
        let charged: Vec<&String> = caster.charged().map(|artifact| &artifact.name).collect();
        let check = Field::number("check", "The check", 1, at.machine.faces.into());
        let points = Field::number("points", "Points", 0, limits::TOTAL);
        let forms = [
            (phase == Phase::Spend && self.purse.has_a_choice())
                .then(|| self.purse.form(at.scene.pack::<Masteries>().costs).id("spend").primary()),
            matches!(phase, Phase::Commit | Phase::Check(_) | Phase::Seen(_)).then(|| {
                Form::new("Call high synergy", [synergy_field().default(1)]).id("synergy").when(caster.ingredients > 0)
            }),
            matches!(phase, Phase::Drain(..)).then(|| {
                let which = Field { required: true, ..Field::several("artifacts", "Artifacts", &charged) };
                Form::new("Pick which to drain", [which]).id("drain").when(charged.len() > 1)
            }),
            at.state.is_before_row().then(|| Form::new("Set the check", [check]).id("set-check").gm()),
            Some(
                Form::new("Set the points", [points])
                    .id("set-points")
                    .help("Before a row is taken, this skips the table, and 0 makes the spell fail.")
                    .gm(),
            ),
        ];
        forms.into_iter().flatten().collect()
    }

    fn event(&mut self, scene: &mut Scene, me: Id, _: State, id: &str, filled: &Filled) -> Result<Turn<Self>> {
        let mut overrule = |text: String| scene.say(Line::new(Tone::Overruled, text));
        Ok(Turn::Choose(match id {
            "set-check" => {
                overrule(format!("The GM sets the check to {}.", filled.number("check")));
                Choice::SetCheck(filled.number("check") as i8)
            }
            "set-points" => {
                overrule(format!("The GM gives {} {}.", self.name, points(filled.number("points"))));
                Choice::AddPoints((filled.number("points") - self.purse.points) as i16)
            }
            "spend" => {
                self.purse.spend(scene, me, &self.name, &self.purse.read(filled)?)?;
                Choice::Spent
            }
            "drain" => {
                let caster = scene.sheet::<Masteries>(me)?;
                let picked =
                    caster.charged().enumerate().filter(|(_, it)| filled.several("artifacts").contains(&it.name));
                let (places, steps): (Vec<usize>, Vec<i32>) = picked.map(|(at, it)| (at, it.steps)).unzip();
                self.so_far.picked = Some(places);
                Choice::Drain(steps.iter().sum::<i32>().min(supplies::MOST_STEPS) as i8)
            }
            _ => return self.set_synergy(scene, me, filled.number("synergy")).map(|()| Turn::Stay),
        }))
    }

    /// How the points are spent is the player's alone, so it gets no advice.
    fn goals(&self, scene: &Scene) -> Goals {
        if self.so_far.spending { Goals::new() } else { scene.pack::<Masteries>().goals.clone() }
    }

    fn outlook(&self, at: At<'_, Self>, means: &Means<Run<Live>>) -> String {
        self.prospects(at, means)
    }

    fn headline(&self, _: At<'_, Self>, means: &Means<Run<Live>>) -> String {
        self.expected_points(means)
    }
}
