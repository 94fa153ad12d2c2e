//! Finding the line of a card that comes nearest to best play at one question.

use indexmap::IndexSet;
use spellwright_engine::{Answer, Decision, Fact};

use super::card::{Advice, Condition, Move, Test, value_of};

/// The most amounts that are tried as advice, and the most thresholds for the first of two conditions.
const MOST_TRIED: usize = 24;
/// A condition earns its place on a card if it leaves no more than this share of the loss.
pub(super) const WORTH_A_CONDITION: f64 = 0.75;

/// One time that a question comes up.
pub(super) struct Case {
    pub(super) decision: Decision,
    /// How often it does, in one cast.
    pub(super) times: f64,
    /// What each way loses against the best.
    pub(super) regrets: Vec<f64>,
}

/// A case, with what each move would lose there in a whole cast.
struct Scored<'a> {
    facts: &'a [Fact],
    losses: Vec<f64>,
}

struct Fitted {
    advice: Advice,
    loss: f64,
}

/// A place to divide cases that are sorted by a fact, with the one best move on each side of it.
struct Cut {
    at: usize,
    /// What holds of the cases before it.
    test: Test,
    under: Always,
    over: Always,
}

/// A move, by its place among those tried, and what it loses.
#[derive(Clone, Copy, Default)]
struct Always {
    tried: usize,
    loss: f64,
}

/// The advice with no more than this many conditions that loses least.
pub(super) fn advice(cases: &[Case], conditions: usize) -> Advice {
    let moves = moves_to_try(cases);
    let scored = cases.iter().map(|case| Scored {
        facts: &case.decision.asked.facts,
        losses: moves.iter().map(|it| case.times * case.regrets[it.way(&case.decision)]).collect(),
    });
    let scored: Vec<Scored<'_>> = scored.collect();
    fit(&Vec::from_iter(&scored), &moves, conditions).advice
}

/// With the easiest to follow first.
fn moves_to_try(cases: &[Case]) -> Vec<Move> {
    let mut moves = IndexSet::new();
    let mut amounts = IndexSet::new();
    if cases.iter().all(|case| case.decision.answers.contains(&Answer::Amount(0))) {
        moves.insert(Move::Amount(0));
    }
    for (answer, regret) in cases.iter().flat_map(|case| case.decision.answers.iter().zip(&case.regrets)) {
        match answer {
            Answer::Option(label) => moves.extend([Move::Option(label.clone())]),
            Answer::Dice(all) => moves.extend(all.iter().cloned().map(Move::Dice)),
            Answer::Amount(amount) => {
                moves.extend([Move::Most, Move::Least]);
                amounts.extend((*regret == 0.0).then_some(Move::Amount(*amount)));
            }
        }
    }
    let is_menu = moves.iter().all(|it| matches!(it, Move::Option(_))) && !moves.is_empty();
    moves.into_iter().chain(amounts.into_iter().take(MOST_TRIED)).chain((!is_menu).then_some(Move::Usual)).collect()
}

fn fit(cases: &[&Scored<'_>], moves: &[Move], conditions: usize) -> Fitted {
    let always = |best: Always| Fitted { advice: Advice::always(moves[best.tried].clone()), loss: best.loss };
    if conditions == 0 {
        return always(running_best(cases.iter(), moves.len())[cases.len()]);
    }
    let mut best = fit(cases, moves, conditions - 1);
    let mut to_beat = best.loss * WORTH_A_CONDITION;
    // Where two choices share a question, a fact may belong to only one of them.
    let is_known = |fact: &&Fact| cases.iter().all(|case| case.facts.iter().any(|it| it.name == fact.name));
    let mut sorted = cases.to_vec();
    for fact in cases.first().filter(|_| to_beat > 0.0).into_iter().flat_map(|case| case.facts).filter(is_known) {
        sorted.sort_by_cached_key(|case| value_of(&fact.name, case.facts));
        let cuts = cuts(&sorted, fact, moves.len());
        let mut offer = |test: Test, first: Always, rest: Fitted| {
            let loss = first.loss + rest.loss;
            if loss < to_beat {
                let condition = Condition { fact: fact.name.clone(), test };
                best = Fitted { advice: rest.advice.except(condition, moves[first.tried].clone()), loss };
                to_beat = loss * (1.0 - 1e-9);
            }
        };
        if conditions == 1 {
            cuts.iter().for_each(|cut| offer(cut.test, cut.under, always(cut.over)));
            continue;
        }
        // The last cut on each side that loses nothing is where an exact card has its first condition.
        let lossless = [cuts.iter().rfind(|cut| cut.under.loss == 0.0), cuts.iter().find(|cut| cut.over.loss == 0.0)];
        let spread = cuts.iter().step_by(cuts.len().div_ceil(MOST_TRIED).max(1));
        for cut in lossless.into_iter().flatten().chain(spread) {
            offer(cut.test, cut.under, fit(&sorted[cut.at..], moves, conditions - 1));
            offer(cut.test.opposite(), cut.over, fit(&sorted[..cut.at], moves, conditions - 1));
        }
    }
    best
}

fn cuts(sorted: &[&Scored<'_>], fact: &Fact, moves: usize) -> Vec<Cut> {
    let values: Vec<i64> = sorted.iter().map(|case| value_of(&fact.name, case.facts)).collect();
    let from_below = running_best(sorted.iter(), moves);
    let from_above = running_best(sorted.iter().rev(), moves);
    let cut = |at: usize| {
        let test = match (values[0], values[at - 1]) {
            _ if fact.is_yes_or_no => Test::No,
            (0, 0) => Test::Zero,
            (_, highest) => Test::Under(highest + 1),
        };
        Cut { at, test, under: from_below[at], over: from_above[sorted.len() - at] }
    };
    (1..sorted.len()).filter(|at| values[at - 1] < values[*at]).map(cut).collect()
}

/// The one best move for no cases, for the first, for the first two, and so on.
fn running_best<'a>(cases: impl Iterator<Item = &'a &'a Scored<'a>>, moves: usize) -> Vec<Always> {
    let mut totals = vec![0.0; moves];
    let with = |case: &&Scored<'_>| {
        totals.iter_mut().zip(&case.losses).for_each(|(total, loss)| *total += loss);
        let each = totals.iter().enumerate().map(|(tried, loss)| Always { tried, loss: *loss });
        each.min_by(|one, other| one.loss.total_cmp(&other.loss)).unwrap_or_default()
    };
    [Always::default()].into_iter().chain(cases.map(with)).collect()
}
