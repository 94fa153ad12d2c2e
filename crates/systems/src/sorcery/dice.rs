//! Narrative dice: their symbols, building a pool, and saying what it showed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::{Die, Pool, Rolled, Symbol, Tally, Typed};
use spellwright_kit::{Mistake, Result, Screened, limits, refuse, words};

// The lanes of a tally. Successes and advantages are net.
pub(super) const SUCCESSES: usize = 0;
pub(super) const ADVANTAGES: usize = 1;
pub(super) const TRIUMPHS: usize = 2;
pub(super) const DESPAIRS: usize = 3;
pub(super) const LIGHT: usize = 4;
pub(super) const DARK: usize = 5;

const SYMBOLS: &[Symbol] = &[
    Symbol { letter: 'S', name: "success", tally: [1, 0, 0, 0, 0, 0] },
    Symbol { letter: 'A', name: "advantage", tally: [0, 1, 0, 0, 0, 0] },
    Symbol { letter: 'F', name: "failure", tally: [-1, 0, 0, 0, 0, 0] },
    Symbol { letter: 'T', name: "threat", tally: [0, -1, 0, 0, 0, 0] },
    Symbol { letter: '!', name: "triumph", tally: [1, 0, 1, 0, 0, 0] },
    Symbol { letter: '?', name: "despair", tally: [-1, 0, 0, 1, 0, 0] },
    Symbol { letter: 'L', name: "light", tally: [0, 0, 0, 0, 1, 0] },
    Symbol { letter: 'D', name: "dark", tally: [0, 0, 0, 0, 0, 1] },
];

/// The dice, in the order in which a pool is written.
pub(super) const LETTERS: [char; 7] = ['y', 'g', 'b', 'r', 'p', 'k', 'w'];
/// The dice that an opponent or a ward can change.
pub(super) const AGAINST: [char; 3] = ['r', 'p', 'k'];
const MOST_FACES: usize = 100;
const MOST_SYMBOLS_ON_A_FACE: usize = 4;

/// Each die's faces, in the letters S, A, F, T, ! (Triumph), ? (Despair), L and D, or - for a blank.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Faces {
    /// Proficiency.
    y: Vec<String>,
    /// Ability.
    g: Vec<String>,
    /// Boost.
    b: Vec<String>,
    /// Challenge.
    r: Vec<String>,
    /// Difficulty.
    p: Vec<String>,
    /// Setback.
    k: Vec<String>,
    /// Force.
    w: Vec<String>,
}

impl Faces {
    fn each(&self) -> impl Iterator<Item = (char, &Vec<String>)> {
        LETTERS.into_iter().zip([&self.y, &self.g, &self.b, &self.r, &self.p, &self.k, &self.w])
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        let is_symbol = |letter: char| SYMBOLS.iter().any(|symbol| symbol.letter == letter);
        let is_face = |face: &str| face == "-" || (face.len() <= MOST_SYMBOLS_ON_A_FACE && face.chars().all(is_symbol));
        for (letter, faces) in self.each() {
            if !(1..=MOST_FACES).contains(&faces.len()) {
                return Err(Mistake::new([letter], format!("a die has from 1 to {MOST_FACES} faces")));
            }
            if let Some(face) = faces.iter().find(|face| !is_face(face)) {
                let fix =
                    format!("write up to {MOST_SYMBOLS_ON_A_FACE} of S, A, F, T, !, ?, L and D, or - for a blank");
                return Err(Mistake::new([letter], format!("`{}` is not a face; {fix}", words::excerpt(face))));
            }
        }
        Ok(())
    }

    pub(super) fn pool(&self, Dice(counts): Dice) -> Pool {
        let dice = self.each().zip(counts).filter(|(_, count)| *count > 0).map(|((letter, faces), count)| {
            (Die::with_symbols(letter, faces, SYMBOLS).expect("a pack's faces are checked"), count as u32)
        });
        Pool::new(Typed::Symbols(SYMBOLS), dice)
    }

    /// What these dice give on average in one lane.
    pub(super) fn mean(&self, dice: Dice, lane: usize) -> f64 {
        self.pool(dice).reading(&[lane]).outcomes().map(|(tally, chance)| f64::from(tally[lane]) * chance).sum()
    }

    /// Puts these dice of a pool behind the GM's screen.
    pub(super) fn screen(&self, Dice(counts): Dice, secret: &[char]) -> Screened {
        let part = |is_secret: bool| {
            let count = |at: usize| if secret.contains(&LETTERS[at]) == is_secret { counts[at] } else { 0 };
            self.pool(Dice(std::array::from_fn(count)))
        };
        Screened { open: part(false), secret: part(true) }
    }
}

/// How many there are of each die in [`LETTERS`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dice([i32; 7]);

impl Dice {
    /// Reads `2y1g3p` or `yygppp`. `None` if the text is some other kind of dice.
    pub(super) fn parse(text: &str) -> Option<Result<Dice>> {
        let text = text.to_lowercase().replace([' ', '+'], "");
        let mut dice = Dice::default();
        for term in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
            let at = LETTERS.iter().position(|letter| term.ends_with(*letter))?;
            let digits = &term[..term.len() - 1];
            let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(i32::MAX) };
            dice.0[at] = dice.0[at].saturating_add(count);
        }
        (!text.is_empty()).then(|| dice.within_limit())
    }

    pub(super) fn within_limit(self) -> Result<Dice> {
        if self.0.iter().copied().map(i64::from).sum::<i64>() > limits::DICE.into() {
            refuse!("that pool is past the limit of {} dice; roll fewer", limits::DICE);
        }
        Ok(self)
    }
}

/// Everything that goes into a pool.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Check {
    pub(super) characteristic: i32,
    pub(super) ranks: i32,
    pub(super) boosts: i32,
    /// Of the roller's own dice.
    pub(super) skill_upgrades: i32,
    pub(super) difficulty: i32,
    pub(super) setbacks: i32,
    /// Of the difficulty, as are the downgrades.
    pub(super) upgrades: i32,
    pub(super) downgrades: i32,
    pub(super) spare_downgrades_remove: bool,
    pub(super) force: i32,
}

/// The plain and upgraded dice that `plain` dice become.
fn upgrade(plain: i32, times: i32) -> (i32, i32) {
    // Once none is left to turn, upgrades take turns to add a die and to turn it.
    let spare = (times - plain).max(0);
    ((plain - times).max(0) + spare % 2, times.min(plain) + spare / 2)
}

impl Check {
    pub(super) fn dice(self) -> Dice {
        let (higher, lower) = (self.characteristic.max(self.ranks), self.characteristic.min(self.ranks));
        let (ability, proficiency) = upgrade(higher, lower + self.skill_upgrades);
        let (plain, challenge) = upgrade(self.difficulty, self.upgrades);
        let turned = self.downgrades.min(challenge);
        let removed = if self.spare_downgrades_remove { self.downgrades - turned } else { 0 };
        let difficulty = (plain + turned - removed).max(0);
        Dice([proficiency, ability, self.boosts, challenge - turned, difficulty, self.setbacks, self.force])
    }

    /// The dice that someone with this skill sets against an opponent.
    pub(super) fn opposing(self) -> Check {
        let (difficulty, upgrades) = (self.characteristic.max(self.ranks), self.characteristic.min(self.ranks));
        Check { difficulty, upgrades, ..Check::default() }
    }

    /// What changes the plain pool of skill against Difficulty: `1 Boost`, `2 downgrades`.
    pub(super) fn modifiers(self) -> Vec<String> {
        let modifiers = [
            (self.skill_upgrades, "skill upgrade", "skill upgrades"),
            (self.boosts, "Boost", "Boosts"),
            (self.setbacks, "Setback", "Setbacks"),
            (self.upgrades, "difficulty upgrade", "difficulty upgrades"),
            (self.downgrades, "downgrade", "downgrades"),
        ];
        counted(&modifiers)
    }
}

/// Words for each amount above zero.
pub(super) fn counted(amounts: &[(i32, &str, &str)]) -> Vec<String> {
    amounts.iter().filter(|(n, ..)| *n > 0).map(|(n, one, many)| words::count(*n, one, many)).collect()
}

pub(super) fn succeeds(successes: i32) -> bool {
    successes > 0
}

/// The faces and what is left after cancelling: `SA SS - T → 3 successes`.
pub(super) fn tell(rolled: &Rolled) -> String {
    let faces: Vec<&str> = rolled.dice.iter().map(|die| die.face.as_str()).collect();
    if faces.is_empty() { net(rolled.tally) } else { format!("{} → {}", faces.join(" "), net(rolled.tally)) }
}

pub(super) fn net(tally: Tally) -> String {
    let left = counted(&[
        (tally[SUCCESSES], "success", "successes"),
        (-tally[SUCCESSES], "failure", "failures"),
        (tally[ADVANTAGES], "advantage", "advantages"),
        (-tally[ADVANTAGES], "threat", "threats"),
        (tally[TRIUMPHS], "Triumph", "Triumphs"),
        (tally[DESPAIRS], "Despair", "Despairs"),
        (tally[LIGHT], "light pip", "light pips"),
        (tally[DARK], "dark pip", "dark pips"),
    ]);
    if left.is_empty() { "nothing left over".into() } else { left.join(", ") }
}
