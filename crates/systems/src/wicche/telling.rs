//! A roll and its odds, as a player would say them.

use spellwright_engine::{Means, Measure, Rolled};
use spellwright_kit::{Line, Tone, words};

use super::{
    machine::{Batch, State, Yield},
    pack::DiceOption,
    roll::Outcome,
};

/// `+2`, `−1`, `+0`.
pub(super) fn signed(modifier: i32) -> String {
    format!("{modifier:+}").replace('-', "−")
}

/// ` + 2 (level) − 1 (exhausted)`, and the bound if it comes into play.
fn modifiers(batch: &Batch, fatigue: i32) -> String {
    let (terms, held) = (batch.casting.terms(batch.level, fatigue), batch.casting.modifier(batch.level, fatigue));
    let counting = terms.iter().filter(|(amount, _)| *amount != 0);
    let said: String = counting.map(|(amount, why)| format!("{} ({why})", words::term(*amount))).collect();
    match held - terms.iter().map(|(amount, _)| amount).sum::<i32>() {
        0 => said,
        back => format!("{said}{} (modifiers stop at {})", words::term(back), signed(held)),
    }
}

/// What the next roll is and needs.
pub(super) fn prompt(batch: &Batch, fatigue: i32) -> String {
    let (casting, added) = (&batch.casting, words::term(batch.casting.modifier(batch.level, fatigue)));
    let pool = casting.pool();
    match casting.option {
        DiceOption::A => format!("{pool}{added}: {} succeeds, {} wavers", casting.a.success, casting.a.waver),
        DiceOption::B => {
            let dice: Vec<&str> = pool.faces().map(|(die, _)| die).collect();
            format!("{}{added} against two {}: beat both to succeed, one to waver", dice[0], dice[1])
        }
    }
}

pub(super) fn roll(name: &str, batch: &Batch, state: State, rolled: &Rolled, outcome: Outcome) -> Line {
    let (casting, added) = (&batch.casting, modifiers(batch, state.fatigue));
    let score = rolled.tally[0] + casting.modifier(batch.level, state.fatigue);
    let sum = |dice: String| {
        if dice == score.to_string() && added.is_empty() { dice } else { format!("{dice}{added} = {score}") }
    };
    let (working, rule) = match casting.option {
        DiceOption::A => {
            let (success, waver) = (casting.a.success.get(), casting.a.waver.get());
            let faces: Vec<&str> = rolled.dice.iter().map(|die| die.face.as_str()).collect();
            let rule = match outcome {
                Outcome::Waver => format!("{waver} to {} is a waver", success - 1),
                _ if outcome.is_success() => format!("{success} or more is a success"),
                _ => format!("{} or less is a failure", waver - 1),
            };
            (sum(faces.join(" + ")), rule)
        }
        DiceOption::B => {
            let [die, one, other, ..] = rolled.tally;
            let tie = if !outcome.is_success() && !casting.beats(score, score) && [one, other].contains(&score) {
                " (a tie does not beat a die)"
            } else {
                ""
            };
            let rule = match outcome {
                Outcome::Flourish => "It beats both and they match: a success with a flourish".into(),
                Outcome::Success => "It beats both: a success".into(),
                Outcome::Waver => format!("It beats one{tie}: a waver"),
                Outcome::Failure => format!("It beats neither{tie}: a failure"),
                Outcome::HardLesson => format!("It beats neither{tie} and they match: a failure, and a hard lesson"),
            };
            (format!("{} against {one} and {other}", sum(die.to_string())), rule)
        }
    };
    let tone = match outcome {
        Outcome::Waver => Tone::Mixed,
        _ if outcome.is_success() => Tone::Good,
        _ => Tone::Bad,
    };
    Line::new(tone, format!("{name} rolls {working}. {rule}."))
}

fn made(means: &Means<Batch>, unit: Option<&str>) -> String {
    format!("{} {}s", words::figure(means[Yield::Made.index()]), unit.unwrap_or("spell"))
}

pub(super) fn headline(state: State, means: &Means<Batch>, unit: Option<&str>) -> String {
    match state.left {
        1 => format!("{} to cast", words::percent(means[Yield::Successes.index()] + means[Yield::Wavers.index()])),
        _ => format!("about {}", made(means, unit)),
    }
}

pub(super) fn outlook(batch: &Batch, state: State, means: &Means<Batch>, unit: Option<&str>) -> String {
    let [successes, wavers, failures, exhausted] =
        [Yield::Successes, Yield::Wavers, Yield::Failures, Yield::Exhausted].map(|measure| means[measure.index()]);
    let rolls = match state.left {
        _ if successes + wavers + failures == 0.0 => "nothing more is cast".into(),
        1 => {
            let [success, waver, failure] = [successes, wavers, failures].map(words::percent);
            format!("{success} success, {waver} waver, {failure} failure")
        }
        _ => format!("about {} and {} failures", made(means, unit), words::figure(failures)),
    };
    if exhausted == 0.0 || batch.casting.is_exhausted(state.fatigue) {
        return rolls;
    }
    format!("{rolls}; {} to end exhausted", words::percent(exhausted))
}
