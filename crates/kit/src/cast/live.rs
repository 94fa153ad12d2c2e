//! Steps a stored cast, rebuilding its machine from the sheets each time.

use indexmap::IndexMap;
use spellwright_engine::{Budget, Machine, Next, Play, Rolled, Solver, Who};

use super::{Ask, At, Cast, Finished, OpenCast, Pace, State, Style, Turn, measures, prompt};
use crate::{Id, Input, Line, Moment, Move, Result, Saved, Scene, Tone, names, refuse};

/// Far more than any cast that can end.
const MOST_STEPS: usize = 20_000;
/// A few milliseconds, since every cast pays it.
const STEPS_FOR_PLAYTEST: u64 = 600_000;

pub(crate) fn open<C: Cast>(scene: &mut Scene, me: Id, cast: &C) -> Result<()> {
    let machine = cast.machine(scene, me)?;
    let state = machine.start();
    let budget = Budget::new(STEPS_FOR_PLAYTEST, u64::MAX);
    let means = scene.trial.is_none().then(|| Solver::new(&machine, None, &budget).means(state).ok()).flatten();
    let names = || measures::<C>().iter().map(|about| about.name.to_owned());
    let expected = means.iter().flat_map(|means| names().zip(means.as_ref().iter().copied()));
    let open = OpenCast {
        kind: C::KIND.into(),
        title: cast.title(),
        rules: scene.rules.edition,
        secret: scene.hushed,
        particulars: Saved::of(cast),
        state: Saved::of(&state),
        measures: names().map(|name| (name, 0)).collect(),
        expected: expected.filter(|(_, mean)| mean.is_finite()).collect(),
    };
    scene.table.casts.insert(me, open);
    Ok(())
}

pub(super) fn step<C: Cast>(scene: &mut Scene, me: Id, what: &Move, pace: Pace) -> Result<()> {
    if matches!(what, Move::Event { event, .. } if names::same(event, prompt::CANCEL)) {
        scene.check_sender(&prompt::cancel_form())?;
        let title = scene.table.casts.remove(&me).map(|cast| cast.title).unwrap_or_default();
        scene.say(Line::new(Tone::Overruled, format!("The GM calls off {title}. What it has cost stays spent.")));
        return Ok(());
    }
    let mut live = Live::<C>::load(scene, me)?;
    match what {
        Move::Act { .. } => {}
        _ if live.is_done() => {}
        Move::Continue if pace != Pace::RollOn => {}
        // Rolling on from something that mattered must get past it.
        Move::Continue if live.due_roll(scene).is_none() => {}
        Move::Roll | Move::Continue => live.roll_now(scene)?,
        Move::Choose { option } => live.answer(scene, option)?,
        Move::Event { event, input } => live.event(scene, event, input)?,
    }
    live.settle(scene, pace)
}

pub(super) fn pass<C: Cast>(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
    let mut live = Live::<C>::load(scene, me)?;
    let turn = live.cast.pass(scene, me, live.state, moment)?;
    live.turn(scene, turn)?;
    live.settle(scene, Pace::Step)
}

pub(super) struct Live<C: Cast> {
    pub(super) cast: C,
    pub(super) machine: C::Machine,
    pub(super) state: State<C>,
    me: Id,
    measures: IndexMap<String, i64>,
}

impl<C: Cast> Live<C> {
    pub(super) fn load(scene: &Scene, me: Id) -> Result<Live<C>> {
        let open = scene.open_cast(me)?;
        let cast: C = open.particulars.open()?;
        let machine = cast.machine(scene, me)?;
        let state = cast.refresh(&machine, open.state.open()?);
        Ok(Live { cast, machine, state, me, measures: open.measures.clone() })
    }

    /// For odds and advice.
    pub(super) fn supposing(mut self) -> Live<C> {
        self.cast.suppose(&mut self.machine);
        self
    }

    pub(super) fn at<'a>(&'a self, scene: &'a Scene) -> At<'a, C> {
        At { scene, me: self.me, machine: &self.machine, state: self.state }
    }

    pub(super) fn is_done(&self) -> bool {
        matches!(self.machine.next(self.state), Next::Done)
    }

    fn ask(&self, scene: &Scene) -> Ask {
        self.cast.ask(self.at(scene))
    }

    /// The roll that is due, or that rolling on would lead to.
    pub(super) fn due_roll(&self, scene: &Scene) -> Option<<C::Machine as Machine>::Roll> {
        let state = match self.machine.next(self.state) {
            Next::Decide(_) if self.ask(scene).style == Style::GoOn => {
                self.machine.chosen(self.state, self.machine.plain(self.state), &mut spellwright_engine::Unwatched)
            }
            _ => self.state,
        };
        if let Next::Roll(roll) = self.machine.next(state) { Some(roll) } else { None }
    }

    /// Who the cast is waiting for.
    pub(super) fn waits_for(&self, scene: &Scene) -> Who {
        match self.machine.next(self.state) {
            Next::Decide(who) => who,
            Next::Roll(_) => self.ask(scene).roller,
            Next::Done => Who::Player,
        }
    }

    fn check_turn(&self, scene: &Scene) -> Result<()> {
        if self.waits_for(scene) == Who::Gm && scene.actor != Who::Gm {
            refuse!("this cast is waiting for the GM");
        }
        Ok(())
    }

    fn roll_now(&mut self, scene: &mut Scene) -> Result<()> {
        self.check_turn(scene)?;
        if self.due_roll(scene).is_none() {
            refuse!("there is a decision to make before any roll: {}", self.ask(scene).text);
        }
        if matches!(self.machine.next(self.state), Next::Decide(_)) {
            self.take_plain(scene)?;
        }
        self.roll(scene)
    }

    fn roll(&mut self, scene: &mut Scene) -> Result<()> {
        let Next::Roll(roll) = self.machine.next(self.state) else { return Ok(()) };
        self.cast.may_roll(scene, self.me, self.state)?;
        let pool = self.machine.pool(roll);
        // A player's real dice are never spent on the GM's roll.
        let kept = self.check_turn(scene).is_err().then(|| std::mem::take(&mut scene.real_dice));
        let read = |tally| self.machine.read(roll, tally);
        let tell = |scene: &Scene, rolled: &Rolled| self.cast.tell_roll(self.at(scene), rolled, read(rolled.tally));
        let tally = if let Some(parts) = self.cast.screen(self.at(scene), roll) {
            scene.roll_screened(&pool, &parts, |scene, rolled| {
                (tell(scene, rolled), self.cast.tell_result(self.at(scene), rolled.tally, read(rolled.tally)))
            })?
        } else {
            let rolled = scene.roll(&pool)?;
            let tally = rolled.tally;
            scene.say_to(self.cast.whose_roll(self.at(scene)), tell(scene, &rolled).with(rolled));
            tally
        };
        scene.real_dice.extend(kept.into_iter().flatten());
        self.turn(scene, Turn::Read(read(tally)))
    }

    fn answer(&mut self, scene: &mut Scene, option: &str) -> Result<()> {
        self.check_turn(scene)?;
        let choice = prompt::find_option(self, scene, option)?;
        self.turn(scene, Turn::Choose(choice))
    }

    fn take_plain(&mut self, scene: &mut Scene) -> Result<()> {
        self.turn(scene, Turn::Choose(self.machine.plain(self.state)))
    }

    fn event(&mut self, scene: &mut Scene, id: &str, input: &Input) -> Result<()> {
        let forms = self.cast.events(self.at(scene));
        let form = names::find("event just now called", id, forms.iter().map(|form| (form.id.as_str(), form)))?;
        scene.check_sender(form)?;
        let turn = self.cast.event(scene, self.me, self.state, &form.id, &form.read(input)?)?;
        scene.remember_revision(self.me, self.cast.title(), form, input)?;
        self.turn(scene, turn)
    }

    fn turn(&mut self, scene: &mut Scene, turn: Turn<C>) -> Result<()> {
        let mut play = Play::at(self.state);
        match turn {
            Turn::Stay => {}
            Turn::Go(state) => play.state = state,
            Turn::Choose(choice) => play.choose(&self.machine, choice),
            Turn::Read(reading) => play.roll(&self.machine, reading),
        }
        for (about, gain) in measures::<C>().iter().zip(play.measures.as_ref()) {
            *self.measures.entry(about.name.into()).or_default() += *gain as i64;
        }
        for fact in play.facts {
            self.cast.apply(scene, self.me, fact)?;
        }
        self.state = play.state;
        if !self.is_done() {
            self.machine = self.cast.machine(scene, self.me)?;
            self.state = self.cast.refresh(&self.machine, self.state);
        }
        Ok(())
    }

    /// Whether the step that is due goes ahead unasked.
    fn goes_ahead(&self, scene: &Scene, pace: Pace) -> bool {
        let (ask, for_gm) = (self.ask(scene), self.waits_for(scene) == Who::Gm);
        let gm_is_wanted = scene.table.settings.wait_for_gm || ask.waits;
        let hurried = pace == Pace::Auto || (pace == Pace::RollOn && ask.routine);
        let dice_wait = !scene.real_dice.is_empty();
        match self.machine.next(self.state) {
            Next::Decide(_) if !ask.waits && Play::at(self.state).options(&self.machine).len() <= 1 => true,
            // Skipping the wait for an empty pool would tell a player that it was empty.
            _ if for_gm && scene.actor != Who::Gm => !gm_is_wanted,
            Next::Roll(roll) if self.machine.pool(roll).size() == 0 && for_gm => true,
            Next::Decide(_) => hurried || (for_gm && !gm_is_wanted) || (ask.style == Style::GoOn && dice_wait),
            _ => hurried || dice_wait || pace == Pace::Rolls,
        }
    }

    /// Goes on as far as the pace allows, then stores the cast or ends it.
    fn settle(mut self, scene: &mut Scene, pace: Pace) -> Result<()> {
        for steps in 0.. {
            match self.machine.next(self.state) {
                Next::Done => break,
                _ if !self.goes_ahead(scene, pace) => break,
                _ if steps == MOST_STEPS => refuse!(
                    "this cast is still going after {MOST_STEPS} steps and may never end; take it a step at a time"
                ),
                Next::Roll(_) => self.roll(scene)?,
                Next::Decide(_) => self.take_plain(scene)?,
            }
        }
        let Some(open) = scene.table.casts.remove(&self.me) else { return Ok(()) };
        let (title, done) = (self.cast.title(), self.is_done());
        if done {
            let system = scene.character(self.me)?.system.clone();
            let OpenCast { kind, expected, .. } = open;
            scene.done.finished.push(Finished {
                character: self.me,
                system,
                kind,
                title,
                measures: self.measures,
                expected,
            });
        } else {
            let (particulars, state) = (Saved::of(&self.cast), Saved::of(&self.state));
            scene.table.casts.insert(self.me, OpenCast { title, particulars, state, measures: self.measures, ..open });
        }
        Ok(())
    }
}
