//! A cast at the table: beginning it, its words, and the GM's part in it.

use serde::{Deserialize, Serialize};
use spellwright_engine::{Means, Rolled};
use spellwright_kit::{
    Ask, At, Cast, Field, Filled, Form, Goals, Id, Label, Line, Refusal, Result, Scene, Style, Tone, Turn, Widget,
    Within, limits, words,
};

use super::{
    Wicche, advancement, consequence,
    machine::{Batch, Choice, Fact, Stage, State},
    pack::MOST,
    roll::{Casting, Outcome},
    sheet,
    spell::Spell,
    study, telling,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Working {
    spell: Spell,
    on: Option<Id>,
    rolls: u8,
    situational: Within<{ -MOST }, MOST>,
    /// Whether it opens with the GM stating the stakes.
    bargained: bool,
    /// What the GM said that a poor roll would cost.
    stakes: Option<String>,
    /// Whether the last roll filled the study's circle.
    just_filled: bool,
}

pub(super) fn form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?);
    let mut fields =
        vec![advancement::study_field(&pack, "Study", &caster.studies.iter().collect::<Vec<_>>()).repeats()];
    fields.extend(Spell::fields(None));
    let makes_items = caster.names().iter().any(|study| study.path(&pack).is_some_and(|path| path.unit.is_some()));
    let rolls = Field::number("rolls", "Doses or charges", 1, limits::DICE).help("Each is a roll of its own.");
    fields.extend([
        Field { rare: !makes_items, ..rolls.default(1) },
        pack.situational_field().rare(),
        Field::choice("on", "On someone else", scene.others(Some(me))).optional().rare(),
        Field::flag("stakes", "Ask the GM for the stakes first").default(pack.stakes).rare(),
    ]);
    Ok(Form::new("Cast a spell", fields).help("Any spell that the GM accepts within a study.").primary())
}

pub(super) fn begin(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Working> {
    let (pack, caster, name) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?, scene.name(me));
    let study = study::find(filled.text("study"), &pack, &caster.names())?;
    scene.forbid(caster.known(&study).is_none(), || caster.ignorance(&name, &study))?;
    let (spell, rolls) = (Spell::read(study, filled, me), filled.number("rolls"));
    let (unit, path) = (spell.unit(&pack), &spell.study.0[2]);
    scene.forbid(rolls > 1 && unit.is_none(), || format!("a {path} is rolled once; leave out `rolls`"))?;
    let on = filled.maybe_text("on").map(|target| scene.table.find(target)).transpose()?;
    if let (Some(_), Some(unit)) = (on, unit) {
        let why = format!("a {path} finds its target when a {unit} is used; leave out `on` until then");
        return Err(Refusal::new(why).about("on"));
    }
    let what = match unit {
        Some(unit) => format!("sets out to make {} of", words::count(rolls, unit, &format!("{unit}s"))),
        None => "sets out to cast".into(),
    };
    scene.say(format!("{name} {what} {}.{}", spell.title(), spell.description()));
    let working = Working {
        spell,
        on,
        rolls: rolls as u8,
        situational: Within::clamped(filled.number("situational")),
        bargained: filled.flag("stakes"),
        stakes: None,
        just_filled: false,
    };
    if let Some(reminder) = working.reminder(scene, me) {
        scene.say(Line::new(Tone::Mixed, reminder));
    }
    Ok(working)
}

impl Working {
    /// Warns of a full circle that could be spent before the next roll.
    fn reminder(&self, scene: &Scene, me: Id) -> Option<String> {
        let caster = scene.maybe_sheet::<Wicche>(me)?;
        let ways = caster.spending(caster.known(&self.spell.study)?, &scene.pack::<Wicche>())?;
        Some(format!("The circle is full: {ways} first, or further practice is lost."))
    }

    fn mark(&mut self, scene: &mut Scene, me: Id, outcome: Outcome) -> Result<()> {
        let pack = scene.pack::<Wicche>();
        let marks = self.machine(scene, me)?.casting.marks(outcome);
        let was_waiting = self.reminder(scene, me).is_some();
        let mut said = vec![match marks.makes.get() {
            0 if self.spell.unit(&pack).is_some() => "Nothing is made.".into(),
            0 => format!("{} does not take hold.", self.spell.name()),
            count => self.spell.take_hold(scene, me, self.on, count)?,
        }];
        let marked = scene.edit::<Wicche, _>(me, |caster| {
            [caster.tire(marks, &pack), caster.teach(&self.spell.study, marks, &pack)]
        })?;
        said.extend(marked.into_iter().flatten());
        // A table that waits for its GM asks them outright.
        if marks.makes.get() == 0 && self.stakes.is_none() && !scene.table.settings.wait_for_gm {
            said.push("The GM adds a consequence.".into());
        }
        scene.say(said.join(" "));
        if let Some(stakes) = self.stakes.as_ref().filter(|_| !outcome.is_success()) {
            scene.say(Line::new(Tone::Mixed, format!("The stakes were: {stakes}")));
        }
        self.just_filled = !was_waiting && self.reminder(scene, me).is_some();
        Ok(())
    }

    fn situational_field(&self) -> Field {
        Field::number("situational", "Situational modifier", -MOST, MOST).default(self.situational)
    }

    fn set_situational(&mut self, scene: &mut Scene, filled: &Filled) {
        self.situational = Within::clamped(filled.number("situational"));
        let now = telling::signed(self.situational.get());
        scene.say(Line::new(Tone::Overruled, format!("The GM sets the situational modifier to {now}.")));
    }
}

impl Cast for Working {
    const KIND: &'static str = "cast";
    type Machine = Batch;

    fn title(&self) -> String {
        if self.rolls > 1 { format!("{} ×{}", self.spell.title(), self.rolls) } else { self.spell.title() }
    }

    fn targets(&self) -> Vec<Id> {
        self.on.into_iter().collect()
    }

    fn machine(&self, scene: &Scene, me: Id) -> Result<Batch> {
        let (pack, caster) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?);
        Ok(Batch {
            casting: Casting::new(&pack, pack.option, self.situational.get()),
            // The GM may have allowed a study that is not in the book.
            level: caster.known(&self.spell.study).map_or(0, |known| known.level),
            fatigue: caster.fatigue(&pack),
            rolls: self.rolls,
            stakes: self.bargained,
            judged: scene.table.settings.wait_for_gm,
        })
    }

    fn refresh(&self, batch: &Batch, state: State) -> State {
        State { fatigue: batch.fatigue, ..state }
    }

    fn ask(&self, at: At<'_, Self>) -> Ask {
        let reminder = self.reminder(at.scene, at.me);
        let with_reminder = |text: String| reminder.as_ref().map_or(text.clone(), |first| format!("{first} {text}"));
        let roll = telling::prompt(at.machine, at.state.fatigue);
        match at.state.stage {
            Stage::Stakes => Ask::new(format!("What will a waver or a failure of {} cost?", self.title())).waits(true),
            Stage::Bargain => {
                let stakes = self.stakes.as_deref().unwrap_or("nothing beyond the usual fatigue.");
                Ask::new(with_reminder(format!("Accept and roll, revise or withdraw? At stake: {stakes}")))
                    .style(Style::GoOn)
            }
            Stage::Wavered => Ask::new("The spell wavers. Is there a consequence?").waits(at.machine.judged),
            Stage::Failed => Ask::new("The spell fails. What is the consequence?"),
            Stage::Between => {
                // Dice that are already typed must not roll past a circle that has just filled.
                let pauses = self.just_filled && reminder.is_some();
                Ask::new(with_reminder(format!("Roll on, or stop? {} to go, at {roll}.", at.state.left)))
                    .style(if pauses { Style::Pick } else { Style::GoOn })
                    .routine(!pauses && at.state.fatigue + 1 != at.machine.casting.clock)
            }
            Stage::Rolling | Stage::Done => Ask::new(with_reminder(format!("Roll {roll}."))).routine(self.rolls > 1),
        }
    }

    fn label(&self, at: At<'_, Self>, choice: Choice) -> Label {
        let rolls_left = words::count(at.state.left, "roll", "rolls");
        match choice {
            Choice::RollOn => format!("Roll on, with {rolls_left} left").into(),
            Choice::Stop => "Stop, and keep what is made".into(),
            Choice::UsualStakes => "Nothing beyond the usual fatigue".into(),
            Choice::Accept => "Accept the stakes".into(),
            Choice::Withdraw => "Withdraw, at no cost".into(),
            Choice::NoConsequence => "No consequence".into(),
            Choice::NotCast => "Not cast; the GM tells the rest".into(),
            Choice::Miscast => "Miscast; the GM tells the rest".into(),
        }
    }

    fn progress(&self, at: At<'_, Self>) -> Vec<Widget> {
        let pack = at.scene.pack::<Wicche>();
        let done = self.rolls.saturating_sub(at.state.left);
        let rolls = (self.rolls > 1).then(|| Widget::track("Rolls", done.into(), self.rolls.into(), ""));
        let caster = at.scene.maybe_sheet::<Wicche>(at.me);
        let fatigue = caster.as_ref().map(|caster| sheet::fatigue_clock(&pack, caster.fatigue));
        let practice = caster.and_then(|caster| {
            let known = caster.known(&self.spell.study)?;
            Some(sheet::gauge("Practice", known.ticks, pack.practice_circle.get(), format!("level {}", known.level)))
        });
        let description = Some(self.spell.description()).filter(|text| !text.is_empty());
        let description = description.map(|text| Widget::text(text.trim_start()));
        [rolls, fatigue, practice, description].into_iter().flatten().collect()
    }

    fn tell_roll(&self, at: At<'_, Self>, rolled: &Rolled, outcome: Outcome) -> Line {
        telling::roll(&at.scene.name(at.me), at.machine, at.state, rolled, outcome)
    }

    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact) -> Result<()> {
        let name = scene.name(me);
        let line: Line = match fact {
            Fact::Rolled(outcome) => return self.mark(scene, me, outcome),
            Fact::Chose(Choice::RollOn | Choice::NoConsequence, _) | Fact::Chose(Choice::Stop, 0) => return Ok(()),
            Fact::Chose(Choice::Stop, left) => {
                format!("{name} stops with {} left.", words::count(left, "roll", "rolls")).into()
            }
            Fact::Chose(Choice::UsualStakes, _) => "The GM puts nothing at stake beyond the usual fatigue.".into(),
            Fact::Chose(Choice::Accept, _) => format!("{name} accepts the stakes.").into(),
            Fact::Chose(Choice::Withdraw, _) => format!("{name} thinks better of it, and casts nothing.").into(),
            Fact::Chose(Choice::NotCast, _) => "The spell is not cast.".into(),
            Fact::Chose(Choice::Miscast, _) => consequence::miscast(),
        };
        scene.say(line);
        Ok(())
    }

    fn events(&self, at: At<'_, Self>) -> Vec<Form> {
        let situation = Form::new("Set the situational modifier", [self.situational_field()]).id("situation").gm();
        let outcome = Field::choice("outcome", "Outcome", Outcome::ALL.map(Outcome::name));
        let outcome = Form::new("Set the outcome", [outcome]).id("outcome").help("Takes the place of a roll.").gm();
        let mut forms = match at.state.stage {
            Stage::Stakes => {
                let cost = Field { required: true, ..Field::note("cost", "The price of a poor roll") };
                let form = Form::new("State the stakes", [cost, self.situational_field().rare()]).id("stakes");
                return vec![
                    form.help("Ask more of an ambitious spell, or of a stretch for its study.").gm().primary(),
                ];
            }
            Stage::Wavered | Stage::Failed => return vec![consequence::form(&at.scene.pack::<Wicche>()).primary()],
            Stage::Bargain => {
                let form = Form::new("Revise the spell", Spell::fields(Some(&self.spell))).id("revise");
                vec![form.help("The GM then states the stakes again."), situation, outcome]
            }
            Stage::Rolling | Stage::Between | Stage::Done => vec![situation, outcome],
        };
        let spending = [advancement::advance_form(at.scene, at.me), advancement::learn_form(at.scene, at.me)];
        forms.splice(0..0, spending.into_iter().flatten());
        forms
    }

    fn event(&mut self, scene: &mut Scene, me: Id, state: State, id: &str, filled: &Filled) -> Result<Turn<Self>> {
        match id {
            "advance" => advancement::advance(scene, me, filled)?,
            "learn" => advancement::learn(scene, me, filled)?,
            "situation" => self.set_situational(scene, filled),
            "stakes" => {
                self.stakes = Some(filled.text("cost").into());
                scene.say(format!("The GM states the stakes: {}", filled.text("cost")));
                if filled.number("situational") != self.situational.get() {
                    self.set_situational(scene, filled);
                }
                return Ok(Turn::Go(state.at(Stage::Bargain)));
            }
            "revise" => {
                (self.spell, self.stakes) = (Spell::read(self.spell.study.clone(), filled, me), None);
                scene.say(format!("{} revises {}.{}", scene.name(me), self.spell.title(), self.spell.description()));
                return Ok(Turn::Go(state.at(Stage::Stakes)));
            }
            "consequence" => {
                consequence::inflict(scene, me, filled)?;
                // Not straight to the end, since the machine must first see any fatigue that this has marked.
                return Ok(Turn::Go(state.at(Stage::Between)));
            }
            _ => {
                let set = Outcome::ALL.into_iter().find(|outcome| outcome.name() == filled.text("outcome"));
                scene.say(Line::new(Tone::Overruled, format!("The GM rules the roll a {}.", filled.text("outcome"))));
                return Ok(set.map_or(Turn::Stay, Turn::Read));
            }
        }
        Ok(Turn::Stay)
    }

    fn goals(&self, scene: &Scene) -> Goals {
        scene.pack::<Wicche>().goals.clone()
    }

    fn outlook(&self, at: At<'_, Self>, means: &Means<Batch>) -> String {
        telling::outlook(at.machine, at.state, means, self.spell.unit(&at.scene.pack::<Wicche>()))
    }

    fn headline(&self, at: At<'_, Self>, means: &Means<Batch>) -> String {
        telling::headline(at.state, means, self.spell.unit(&at.scene.pack::<Wicche>()))
    }
}
