//! One casting roll: its modifier, its outcome and what it marks. Batches and careers are made of these.

use spellwright_engine::{Die, Pool, Tally, Typed};

use super::pack::{AllMarks, DiceOption, Marks, OptionA, OptionB, Pack};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Outcome {
    /// A success on matching dice.
    Flourish,
    Success,
    Waver,
    Failure,
    /// A failure on matching dice.
    HardLesson,
}

impl Outcome {
    pub(super) const ALL: [Outcome; 5] =
        [Outcome::Success, Outcome::Waver, Outcome::Failure, Outcome::Flourish, Outcome::HardLesson];

    pub(super) fn name(self) -> &'static str {
        match self {
            Outcome::Flourish => "flourish",
            Outcome::Success => "success",
            Outcome::Waver => "waver",
            Outcome::Failure => "failure",
            Outcome::HardLesson => "hard lesson",
        }
    }

    pub(super) fn is_success(self) -> bool {
        matches!(self, Outcome::Flourish | Outcome::Success)
    }
}

/// The rules of a roll, in one situation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Casting {
    pub(super) option: DiceOption,
    pub(super) a: OptionA,
    b: OptionB,
    marks: AllMarks,
    pub(super) clock: i32,
    exhaustion: i32,
    situational: i32,
    lowest: i32,
    highest: i32,
}

impl Casting {
    pub(super) fn new(pack: &Pack, option: DiceOption, situational: i32) -> Casting {
        Casting {
            option,
            a: pack.a,
            b: pack.b,
            marks: pack.marks,
            clock: pack.fatigue_clock.get(),
            exhaustion: pack.exhaustion.get(),
            situational,
            lowest: pack.lowest_modifier.get(),
            highest: pack.highest_modifier.get(),
        }
    }

    pub(super) fn is_exhausted(&self, fatigue: i32) -> bool {
        fatigue >= self.clock
    }

    /// Each modifier with its name, before their sum is held within its bounds.
    pub(super) fn terms(&self, level: i32, fatigue: i32) -> [(i32, &'static str); 3] {
        let tired = if self.is_exhausted(fatigue) { -self.exhaustion } else { 0 };
        [(level, "level"), (tired, "exhausted"), (self.situational, "situation")]
    }

    pub(super) fn modifier(&self, level: i32, fatigue: i32) -> i32 {
        self.terms(level, fatigue).iter().map(|(amount, _)| amount).sum::<i32>().clamp(self.lowest, self.highest)
    }

    /// The dice that score count in the first lane, and each resistance die in a lane of its own.
    pub(super) fn pool(&self) -> Pool {
        match self.option {
            DiceOption::A => Pool::numbers([(self.a.sides.get() as u32, self.a.dice.get() as u32)]),
            DiceOption::B => {
                let sides = [self.b.casting_die, self.b.resistance_die, self.b.resistance_die];
                let die = |lane: usize| (Die::numbered(sides[lane].get() as u32, lane), 1);
                Pool::new(Typed::Numbers, (0..sides.len()).map(die))
            }
        }
    }

    /// Whether a score overcomes one resistance die.
    pub(super) fn beats(&self, score: i32, die: i32) -> bool {
        score > die || (self.b.ties_win && score == die)
    }

    pub(super) fn read(&self, modifier: i32, tally: Tally) -> Outcome {
        let score = tally[0] + modifier;
        match self.option {
            DiceOption::A if score >= self.a.success.get() => Outcome::Success,
            DiceOption::A if score >= self.a.waver.get() => Outcome::Waver,
            DiceOption::A => Outcome::Failure,
            DiceOption::B => {
                let beats = |die| self.beats(score, die);
                match (beats(tally[1]), beats(tally[2]), self.b.matches && tally[1] == tally[2]) {
                    (true, true, true) => Outcome::Flourish,
                    (true, true, false) => Outcome::Success,
                    (false, false, true) => Outcome::HardLesson,
                    (false, false, false) => Outcome::Failure,
                    _ => Outcome::Waver,
                }
            }
        }
    }

    pub(super) fn marks(&self, outcome: Outcome) -> Marks {
        match outcome {
            Outcome::Flourish | Outcome::Success => self.marks.success,
            Outcome::Waver => self.marks.waver,
            Outcome::Failure => self.marks.failure,
            Outcome::HardLesson => self.marks.hard_lesson,
        }
    }
}

impl Marks {
    /// The fatigue clock once these are marked. Ticks past a full clock are lost.
    pub(super) fn tire(self, fatigue: i32, clock: i32) -> i32 {
        if self.exhausts { clock } else { clock.min(fatigue + self.fatigue.get()) }
    }

    /// A study's circle once these are marked. Ticks past a full circle are lost.
    pub(super) fn teach(self, ticks: i32, circle: i32) -> i32 {
        circle.min(ticks + self.practice.get())
    }
}
