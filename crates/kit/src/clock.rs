//! The game clock: moments that the GM announces, and the durations that they end.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Effect, Id, Result, Scene, cast, words};

/// Story time is counted in rounds, of six seconds each.
pub const MINUTE: i64 = 10;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
const SHORT_REST: i64 = HOUR;
const LONG_REST: i64 = 8 * HOUR;

#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    Round,
    Minutes(i32),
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

impl Moment {
    /// The rounds that it is known to take.
    pub fn rounds(&self) -> i64 {
        match self {
            Moment::Round => 1,
            Moment::Minutes(count) => i64::from(*count) * MINUTE,
            Moment::Day | Moment::BusyDay => DAY,
            Moment::Scene | Moment::Night | Moment::ShortRest | Moment::LongRest | Moment::Trigger(_) => 0,
        }
    }
}

/// When something ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    Rounds(i32),
    Minutes(i32),
    Hours(i32),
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
    /// How long it is, if the clock counts it.
    pub fn rounds(self) -> Option<i64> {
        match self {
            Until::Rounds(count) => Some(count.into()),
            Until::Minutes(count) => Some(i64::from(count) * MINUTE),
            Until::Hours(count) => Some(i64::from(count) * HOUR),
            Until::Days(count) => Some(i64::from(count) * DAY),
            _ => None,
        }
    }

    /// Too short to outlast a scene or a rest.
    fn is_brief(self) -> bool {
        matches!(self, Until::Rounds(_)) || self.rounds().is_some_and(|rounds| rounds < HOUR)
    }

    /// Whether `moment` ends it, however much of it is left. For a rest, `rests` says whose it is.
    fn is_ended_by(self, moment: &Moment, bearer: Id, rests: impl Fn(Id) -> bool) -> bool {
        match (self, moment) {
            (_, Moment::Scene | Moment::Night | Moment::Day | Moment::BusyDay) if self.is_brief() => true,
            (_, Moment::ShortRest | Moment::LongRest) if self.is_brief() => rests(bearer),
            (Until::Scene, Moment::Scene | Moment::Night | Moment::Day | Moment::BusyDay) => true,
            (Until::Scene, Moment::LongRest) => rests(bearer),
            (Until::Rest(who), Moment::ShortRest | Moment::LongRest | Moment::Day) => rests(who),
            (Until::LongRest, Moment::LongRest | Moment::Day) => rests(bearer),
            (Until::Night, Moment::Night) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Until {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Until::Rounds(count) => write!(out, "for {}", words::count(*count, "round", "rounds")),
            Until::Minutes(count) => write!(out, "for {}", words::count(*count, "minute", "minutes")),
            Until::Hours(count) => write!(out, "for {}", words::count(*count, "hour", "hours")),
            Until::Scene => out.write_str("for the scene"),
            Until::Night => out.write_str("for the game night"),
            Until::Days(count) => write!(out, "for {}", words::count(*count, "day", "days")),
            Until::Rest(_) => out.write_str("until its caster rests"),
            Until::LongRest => out.write_str("until a long rest"),
            Until::Ended => out.write_str("until someone ends it"),
        }
    }
}

impl Effect {
    /// `None` unless the clock counts it.
    pub fn rounds_left(&self) -> Option<i64> {
        Some(self.until.rounds()? - i64::from(self.elapsed))
    }

    /// What is left of it: `for 3 rounds`, `for 1 hour and 50 minutes`, `until a long rest`.
    pub fn remaining(&self) -> String {
        match (self.until, self.rounds_left()) {
            (Until::Rounds(_), Some(left)) => format!("for {}", words::count(left, "round", "rounds")),
            (_, Some(left)) => format!("for {}", in_words(left)),
            (until, None) => until.to_string(),
        }
    }

    /// Counts a moment against it, and says whether it goes on.
    fn outlasts(&mut self, moment: &Moment, bearer: Id, rests: impl Fn(Id) -> bool) -> bool {
        // Days are counted on the clock alone, since the GM who marks a day means its night's rest too.
        let counts_rest = matches!(self.until, Until::Minutes(_) | Until::Hours(_)) && rests(bearer);
        let rounds = match moment {
            Moment::ShortRest if counts_rest => SHORT_REST,
            Moment::LongRest if counts_rest => LONG_REST,
            moment => moment.rounds(),
        };
        if self.until.rounds().is_some() {
            self.elapsed = self.elapsed.saturating_add(u32::try_from(rounds).unwrap_or(u32::MAX));
        }
        let has_run_out = rounds > 0 && self.rounds_left().is_some_and(|left| left <= 0);
        !has_run_out && !self.until.is_ended_by(moment, bearer, rests)
    }
}

/// A number of rounds, in the largest unit that it fills and the next one down, rounded up.
pub(crate) fn in_words(rounds: i64) -> String {
    const UNITS: [(i64, &str); 4] = [(DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "round")];
    let finest = UNITS.windows(2).find(|pair| rounds >= pair[0].0).map_or(1, |pair| pair[1].0);
    let mut left = (rounds.max(1) + finest - 1) / finest * finest;
    let mut parts = Vec::new();
    for (length, name) in UNITS {
        parts.extend((left >= length).then(|| words::count(left / length, name, &format!("{name}s"))));
        left %= length;
    }
    words::all(&parts)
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
            let rests =
                |who: Id| who != Id::UNKNOWN && characters.contains(if present.contains(&who) { &who } else { &id });
            let effects = &mut self.character_mut(id)?.effects;
            let ended: Vec<Effect> = effects.extract_if(.., |effect| !effect.outlasts(moment, id, rests)).collect();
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
    pub(crate) fn effect_ended(&mut self, id: Id, effect: &Effect, moment: Option<&Moment>) -> Result<()> {
        self.say_about(id, format!("{} ends for {}.", effect.name, self.name(id)));
        self.rules.games().to_vec().iter().try_for_each(|game| game.effect_ended(self, id, effect, moment))
    }
}
