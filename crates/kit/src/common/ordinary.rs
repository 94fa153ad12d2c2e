//! Ordinary rolls outside a cast, in numbered dice or in any system's own.

use spellwright_engine::{Budget, Die, Pool, Rolled, Tally, Typed};

use crate::{Action, Dice, Field, Filled, Form, Line, Refusal, Result, Scene, limits, refuse, words};

type Odds = Box<dyn Fn(&Budget) -> Result<String>>;

pub struct Ordinary {
    pub pool: Pool,
    /// The dice and what they come to: `9 + 8 + 3 = 20`.
    pub tell: Box<dyn Fn(&Rolled) -> String>,
    /// The odds in a line, with the main figure before the first comma.
    pub odds: Odds,
}

/// Numbered dice and a bonus: `2d10+3`, `d20 - d4`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    /// How many, their sides, and whether they are taken away.
    dice: Vec<(u32, u32, bool)>,
    bonus: i32,
}

impl Sum {
    pub fn parse(text: &str) -> Result<Sum> {
        let unreadable = || {
            let examples = "2d10+3, narrative dice like 2y1g3p, or a Ubiquity pool like 6u";
            Refusal::new(format!("cannot read `{}` as dice; write {examples}", words::excerpt(text)))
        };
        let is_plain = |dice: &Dice| dice.terms.iter().all(|term| term.times.unsigned_abs() == 1);
        let read = Dice::read(text)?.filter(is_plain).ok_or_else(unreadable)?;
        if read.bonus.unsigned_abs() > limits::TOTAL as u64 {
            refuse!("a roll's bonus is past the limit of {}", limits::TOTAL);
        }
        if read.size() > limits::DICE.into() {
            refuse!("that pool is past the limit of {} dice; roll fewer", limits::DICE);
        }
        if read.terms.iter().any(|term| !(1..=limits::SIDES.into()).contains(&term.sides)) {
            refuse!("a die has from 1 side to the limit of {}", limits::SIDES);
        }
        let dice = read.terms.iter().map(|term| (term.count as u32, term.sides as u32, term.times < 0));
        Ok(Sum { dice: dice.collect(), bonus: read.bonus as i32 })
    }

    /// Dice that are taken away count in the second lane.
    pub fn pool(&self) -> Pool {
        Pool::new(
            Typed::Numbers,
            self.dice.iter().map(|(count, sides, less)| (Die::numbered(*sides, usize::from(*less)), *count)),
        )
    }

    pub fn total(&self, tally: Tally) -> i32 {
        tally[0] - tally[1] + self.bonus
    }

    /// The lowest and highest totals.
    pub fn range(&self) -> (i32, i32) {
        self.dice.iter().fold((self.bonus, self.bonus), |(low, high), &(count, sides, less)| {
            let (least, most) = (count as i32, (count * sides) as i32);
            if less { (low - most, high - least) } else { (low + least, high + most) }
        })
    }

    /// `9 + 8 + 3 = 20`, or just the number on a lone die.
    pub fn working(&self, rolled: &Rolled) -> String {
        let signs = self
            .dice
            .iter()
            .flat_map(|(count, _, less)| std::iter::repeat_n(if *less { " − " } else { " + " }, *count as usize));
        let terms: String = signs.zip(&rolled.dice).map(|(sign, die)| format!("{sign}{}", die.face)).collect();
        let (terms, total) =
            (terms.trim_start_matches(" + ").to_owned() + &words::term(self.bonus), self.total(rolled.tally));
        if terms == total.to_string() { terms } else { format!("{} = {total}", terms.trim()) }
    }

    fn odds(&self, budget: &Budget) -> Result<String> {
        let (low, high) = self.range();
        let faces: u64 = self.dice.iter().map(|(count, sides, _)| u64::from(count * sides)).sum();
        budget.allow(faces * faces / 4, 0)?;
        // A die taken away has the same shape as one added, so one lane serves.
        let shape = Pool::numbers(self.dice.iter().map(|(count, sides, _)| (*sides, *count)));
        let totals: Vec<(i32, f64)> = (low..).zip(shape.outcomes().map(|(_, chance)| chance)).collect();
        let mean = f64::from(low + high) / 2.0;
        let at_least =
            |target: i32| totals.iter().filter(|(total, _)| *total >= target).map(|(_, chance)| chance).sum();
        let mut targets: Vec<i32> = [1, 2, 3].map(|quarter| low + ((high - low) * quarter + 3) / 4).into();
        targets.dedup();
        let chances: Vec<String> = targets
            .iter()
            .map(|target| format!("{} for {target} or more", words::percent(at_least(*target))))
            .collect();
        Ok(format!("{} on average, from {low} to {high}; {}", words::figure(mean), chances.join(", ")))
    }
}

fn read(scene: &Scene, dice: &str) -> Result<Ordinary> {
    if let Some(ordinary) = scene.rules.games().iter().find_map(|game| game.ordinary(&scene.rules, dice)) {
        return ordinary;
    }
    let (sum, same) = (Sum::parse(dice)?, Sum::parse(dice)?);
    Ok(Ordinary {
        pool: sum.pool(),
        tell: Box::new(move |rolled| sum.working(rolled)),
        odds: Box::new(move |budget| same.odds(budget)),
    })
}

pub(super) fn actions() -> Vec<Action> {
    let form = || {
        let dice = Field::hinted("dice", "Dice", ["2d10", "d20", "2y1g2p", "6u"])
            .help("Like 2d10+3, narrative dice like 2y1g3p, or a Ubiquity pool like 6u.");
        Ok(Form::new("Roll dice", [dice, Field::text("for", "What for").optional()]).rolls())
    };
    vec![
        Action::new(
            "roll",
            move |_, _| form(),
            |scene, me, filled| roll(scene, &format!("{} rolls", scene.name(me)), filled),
        )
        .for_anyone(),
        Action::table("roll", move |_| form(), |scene, filled| roll(scene, "Rolling", filled)),
    ]
}

fn roll(scene: &mut Scene, who_rolls: &str, filled: &Filled) -> Result<()> {
    let ordinary = read(scene, filled.text("dice")).map_err(|refusal| refusal.about("dice"))?;
    scene.foresee(&ordinary.odds);
    let rolled = scene.roll(&ordinary.pool)?;
    let purpose = filled.maybe_text("for").map(|purpose| format!(" for {purpose}")).unwrap_or_default();
    let text = format!("{who_rolls} {}{purpose}: {}.", filled.text("dice"), (ordinary.tell)(&rolled));
    scene.say(Line::from(text).with(rolled));
    Ok(())
}
