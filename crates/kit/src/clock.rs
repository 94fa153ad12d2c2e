//! The game clock: moments that the GM announces, and the durations that they end.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Id, Result, Scene, cast, words};

#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    Round,
    Scene,
    /// One game night ends, and the next begins.
    Night,
    /// A day of rest in the story.
    Day,
    /// A day in the story that rests nobody.
    BusyDay,
    ShortRest,
    LongRest,
    /// Something that a sheet may be waiting for: sunrise, blood, a storm.
    Trigger(String),
}

/// When something ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    Rounds(i32),
    Scene,
    Night,
    Days(i32),
    /// This character's next rest.
    Rest(Id),
    /// Its bearer's next long rest.
    LongRest,
    /// Someone ends it.
    Ended,
}

impl Until {
    /// What is left after `moment`. For a rest, `rests` says whose it is.
    fn after(self, moment: &Moment, bearer: Id, rests: impl Fn(Id) -> bool) -> Option<Until> {
        match (self, moment) {
            (Until::Rounds(left), Moment::Round) => (left > 1).then(|| Until::Rounds(left - 1)),
            (Until::Days(left), Moment::Day | Moment::BusyDay) => (left > 1).then(|| Until::Days(left - 1)),
            (Until::Rounds(_) | Until::Scene, Moment::Scene | Moment::Night | Moment::Day | Moment::BusyDay) => None,
            (Until::Rounds(_), Moment::ShortRest | Moment::LongRest) if rests(bearer) => None,
            (Until::Scene, Moment::LongRest) if rests(bearer) => None,
            (Until::Rest(who), Moment::ShortRest | Moment::LongRest | Moment::Day) if rests(who) => None,
            (Until::LongRest, Moment::LongRest | Moment::Day) if rests(bearer) => None,
            (Until::Night, Moment::Night) => None,
            _ => Some(self),
        }
    }
}

impl fmt::Display for Until {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Until::Rounds(left) => write!(out, "for {}", words::count(*left, "round", "rounds")),
            Until::Scene => out.write_str("for the scene"),
            Until::Night => out.write_str("for the game night"),
            Until::Days(left) => write!(out, "for {}", words::count(*left, "day", "days")),
            Until::Rest(_) => out.write_str("until its caster rests"),
            Until::LongRest => out.write_str("until a long rest"),
            Until::Ended => out.write_str("until someone ends it"),
        }
    }
}

impl Scene {
    /// Lets a moment pass for these characters: open casts, then effects, then each system's own rules.
    pub(crate) fn pass(&mut self, moment: &Moment, characters: &[Id]) -> Result<()> {
        for id in characters {
            cast::pass(self, *id, moment)?;
        }
        let present: Vec<Id> = self.table.present().map(|(id, _)| id).collect();
        for id in present.iter().copied() {
            // A caster who has left the table is taken to rest when the bearer does.
            let rests = |who: Id| characters.contains(if present.contains(&who) { &who } else { &id });
            let mut ended = Vec::new();
            self.character_mut(id)?.effects.retain_mut(|effect| {
                let left = effect.until.after(moment, id, rests);
                match left {
                    Some(left) => effect.until = left,
                    None => ended.push(effect.clone()),
                }
                left.is_some()
            });
            for effect in ended {
                self.effect_ended(id, &effect, Some(moment))?;
            }
        }
        let games = self.games_in_play();
        for id in characters {
            games.iter().try_for_each(|game| game.pass_anyone(self, *id, moment))?;
            self.game_of(*id)?.pass(self, *id, moment)?;
        }
        Ok(())
    }

    /// Lets a moment reach one character's open cast alone, as when a wound breaks it. Never call
    /// it for the cast that is being stepped.
    pub fn disturb(&mut self, id: Id, moment: &Moment) -> Result<()> {
        // The real dice in hand belong to whoever is acting.
        let dice = std::mem::take(&mut self.real_dice);
        let outcome = cast::pass(self, id, moment);
        self.real_dice = dice;
        outcome
    }

    /// Announces an effect that has been taken off a sheet, and lets the systems act on it.
    pub(crate) fn effect_ended(&mut self, id: Id, effect: &crate::Effect, moment: Option<&Moment>) -> Result<()> {
        self.say_about(id, format!("{} ends for {}.", effect.name, self.name(id)));
        self.rules.games().to_vec().iter().try_for_each(|game| game.effect_ended(self, id, effect, moment))
    }
}
