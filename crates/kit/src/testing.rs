//! Help for testing a system: scripted evenings, and random legal play.

use std::fmt::Write;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use spellwright_engine::{Budget, Roller, Who};

use crate::{Deed, Done, Field, Form, Id, Input, Kind, Layer, Move, Pace, Result, Rules, Scene, Table};

/// A table in memory, played from lines of script, that keeps a readable transcript.
///
/// A line is `[NAME:] VERB | key=value | …`. The verb is an action's id, or for an open cast
/// `roll!`, `choose OPTION`, `event ID` or `continue`. Beside a form's fields there are
/// `rolled=DICE` (once for each roll), `auto`, `roll-on`, `waive`, `secret` and `as-player`.
pub struct Evening {
    pub table: Table,
    pub rules: Rules,
    transcript: String,
    roller: Roller,
}

impl Evening {
    pub fn new(rules: Rules) -> Evening {
        Evening { table: Table::default(), rules, transcript: String::new(), roller: Roller::seed_from_u64(1) }
    }

    /// What this viewer may see.
    pub fn scene(&self, viewer: Who) -> Scene {
        let scene = Scene::new(self.table.clone(), self.rules.clone(), viewer, [0; 32]);
        if viewer == Who::Gm { scene } else { scene.as_players_see_it() }
    }

    pub fn id(&self, name: &str) -> Id {
        self.table.find(name).expect("the script names a character")
    }

    pub fn transcript(&self) -> &str {
        &self.transcript
    }

    /// Plays a line that must be accepted.
    #[track_caller]
    pub fn play(&mut self, line: &str) -> Done {
        self.attempt(line).unwrap_or_else(|refusal| panic!("`{line}` was refused: {refusal}\n{}", self.transcript))
    }

    /// Plays a line that must be refused, and gives the reason.
    #[track_caller]
    pub fn refused(&mut self, line: &str) -> String {
        self.attempt(line).map(drop).expect_err(line).message
    }

    fn attempt(&mut self, line: &str) -> Result<Done> {
        let (deed, actor) = self.parse(line);
        self.note(format!("> {line}"));
        let outcome = self.perform(&deed, actor);
        match &outcome {
            Err(refusal) => self.note(format!("  refused: {refusal}")),
            Ok(done) => {
                for line in &done.lines {
                    self.note(format!(
                        "  {}{}",
                        if !line.reaches_players(done.secret) { "(GM only) " } else { "" },
                        line.text
                    ));
                }
                if let Some(view) = deed.character.and_then(|me| self.scene(Who::Gm).cast_view(me).ok()) {
                    let options: Vec<String> =
                        view.options.iter().map(|option| format!("\n      {}: {}", option.id, option.label)).collect();
                    self.note(format!("  ? {}{}", view.question, options.concat()));
                }
            }
        }
        outcome
    }

    /// Does a deed, keeping its changes only if it is accepted.
    pub fn perform(&mut self, deed: &Deed, actor: Who) -> Result<Done> {
        let mut scene = Scene::new(self.table.clone(), self.rules.clone(), actor, self.roller.random());
        let done = scene.perform(deed)?;
        for (key, value) in &done.rules_set {
            self.rules = self.rules.with([Layer::setting(key, value)?])?;
        }
        self.table = scene.table;
        Ok(done)
    }

    /// Writes a sheet into the transcript.
    pub fn show(&mut self, name: &str) {
        let view = self.scene(Who::Gm).sheet_view(self.id(name)).expect("a sheet can be drawn");
        self.note(format!("> sheet {name}"));
        view.widgets.iter().for_each(|widget| self.note(format!("  {}", widget.to_string().replace('\n', "\n  "))));
    }

    pub fn note(&mut self, text: impl AsRef<str>) {
        writeln!(self.transcript, "{}", text.as_ref()).expect("a string takes any text");
    }

    /// Reads a line of script.
    pub fn parse(&self, line: &str) -> (Deed, Who) {
        let mut parts = line.split('|').map(str::trim);
        let head = parts.next().unwrap_or_default();
        let (character, verb) =
            head.rsplit_once(':').map_or((None, head), |(name, verb)| (Some(self.id(name)), verb.trim()));
        let (mut deed, mut input, mut actor) = (Deed { character, ..Deed::default() }, Input::new(), Who::Gm);
        for part in parts {
            match part.split_once('=').unwrap_or((part, "yes")) {
                ("rolled", dice) => deed.rolled.push(dice.into()),
                ("auto", _) => deed.pace = Pace::Auto,
                ("roll-on", _) => deed.pace = Pace::RollOn,
                ("waive", _) => deed.waive = true,
                ("secret", _) => deed.secret = true,
                ("as-player", _) => actor = Who::Player,
                (name, value) => drop(input.insert(name.into(), value.into())),
            }
        }
        deed.what = match verb.split_once(' ').unwrap_or((verb, "")) {
            ("roll!", _) => Move::Roll,
            ("continue", _) => Move::Continue,
            ("choose", option) => Move::Choose { option: option.into() },
            ("event", event) => Move::Event { event: event.into(), input },
            _ => Move::Act { action: verb.into(), input },
        };
        (deed, actor)
    }

    /// Plays random deeds. Nothing may panic, every offered option must be accepted, and everything
    /// must still draw for the GM and for players. Gives how many deeds were accepted.
    pub fn wander(&mut self, seed: u64, deeds: usize) -> usize {
        let (mut roller, mut accepted) = (Roller::seed_from_u64(seed), 0);
        for _ in 0..deeds {
            let deed = random_deed(&self.scene(Who::Gm), &mut roller);
            match self.perform(&deed, Who::Gm) {
                Ok(_) => accepted += 1,
                Err(refusal) if matches!(deed.what, Move::Choose { .. } | Move::Roll) => {
                    assert!(refusal.waivable, "{deed:?}: {refusal}")
                }
                Err(_) => continue,
            }
            for scene in [Who::Gm, Who::Player].map(|viewer| self.scene(viewer)) {
                let budget = Budget::new(20_000, u64::MAX);
                for me in scene.table.characters.keys().copied() {
                    scene.sheet_view(me).unwrap_or_else(|refusal| panic!("after {deed:?}: {refusal}"));
                }
                for me in scene.table.casts.keys().copied() {
                    let looked =
                        scene.cast_view(me).and(scene.forecast(me, &budget)).and(scene.advice(me, None, &budget));
                    looked.unwrap_or_else(|refusal| panic!("after {deed:?}: {refusal}"));
                }
            }
        }
        accepted
    }
}

/// Something that the scene offers, with random answers. The rules may still refuse it.
pub fn random_deed(scene: &Scene, roller: &mut Roller) -> Deed {
    let everyone: Vec<Id> = scene.table.characters.keys().copied().collect();
    let me = everyone.choose(roller).copied().filter(|_| roller.random_ratio(9, 10));
    let pace = *[Pace::Step, Pace::Step, Pace::Step, Pace::RollOn, Pace::Auto].choose(roller).unwrap_or(&Pace::Step);
    let waive = roller.random_ratio(1, 8);
    if let Some(view) = me.and_then(|me| scene.cast_view(me).ok()).filter(|_| roller.random_ratio(5, 6)) {
        let what = match (view.events.choose(roller), view.options.choose(roller)) {
            (Some(form), _) if roller.random_ratio(1, 4) => {
                Move::Event { event: form.id.clone(), input: random_input(form, roller) }
            }
            (_, Some(option)) => Move::Choose { option: option.id.clone() },
            _ if view.roll.is_some() => Move::Roll,
            _ => Move::Continue,
        };
        return Deed { waive, ..Deed::new(me, what) };
    }
    let mut forms = scene.forms(me).expect("every form can be drawn");
    forms.retain(|form| form.offered && !["remove-samples", "retire"].contains(&form.id.as_str()));
    let form =
        forms.choose_weighted(roller, |form| if form.casts { 6 } else { 1 }).expect("something is always offered");
    Deed { pace, waive, ..Deed::act(me, &form.id, random_input(form, roller)) }
}

fn random_input(form: &Form, roller: &mut Roller) -> Input {
    let mut input = Input::new();
    for Field { name, kind, required, .. } in &form.fields {
        if !required && roller.random_ratio(2, 3) {
            continue;
        }
        let answer = match kind {
            Kind::Number { min, max, .. } => roller.random_range(*min..=*max.min(&(min.max(&0) + 6))).to_string(),
            Kind::Flag => roller.random_bool(0.5).to_string(),
            Kind::Choice { options } | Kind::Several { options } | Kind::Text { hints: options }
                if !options.is_empty() =>
            {
                options[roller.random_range(0..options.len())].value.clone()
            }
            _ => roller.random_range(0..12).to_string(),
        };
        input.insert(name.clone(), answer);
    }
    input
}
