//! The simplest advice that comes near best play at one question: "Feed it while glow is under 20".

use std::fmt;

use indexmap::IndexSet;
use spellwright_engine::{Answer, Decision, Fact, Goal, Node, Solver, Stop, Worded};

use super::review::is_short_of;

/// The most amounts that are tried as advice, and the most thresholds for the outer of two conditions.
const MOST_TRIED: usize = 24;
/// Stands in for an endless loss, so that losses can still be added up and compared.
const RUIN: f64 = 1e30;

/// One time that a question comes up.
pub(super) struct Case {
    pub(super) decision: Decision,
    /// How often it does, in one cast.
    times: f64,
    /// What each way loses against the best.
    pub(super) regrets: Vec<f64>,
}

impl Case {
    /// `None` unless there is something to choose between.
    pub(super) fn at<G: Worded>(
        node: Node,
        times: f64,
        solver: &mut Solver<G>,
        goal: &Goal,
    ) -> Result<Option<Case>, Stop> {
        let Some(decision) = solver.graph_mut().decision(node)?.filter(|it| it.answers.len() > 1) else {
            return Ok(None);
        };
        let worths: Vec<f64> = solver.outlooks_from(node)?.iter().map(|means| goal.worth(means)).collect();
        let best = worths.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let regret = |worth: &f64| if is_short_of(*worth, best) { (best - worth).min(RUIN) } else { 0.0 };
        let regrets: Vec<f64> = worths.iter().map(regret).collect();
        // A state past the horizon of a growing cast has no ways of its own.
        Ok((regrets.len() == decision.answers.len()).then_some(Case { decision, times, regrets }))
    }
}

/// Something that a player can be told to do at every turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Move {
    Option(String),
    Dice(String),
    Most,
    Least,
    /// Or as near to it as is allowed.
    Amount(i64),
    /// What plain play does.
    Usual,
}

impl Move {
    fn way(&self, decision: &Decision) -> usize {
        let answers = || decision.answers.iter().enumerate();
        let amounts =
            || answers().filter_map(|(way, it)| if let Answer::Amount(n) = it { Some((way, *n)) } else { None });
        let found = match self {
            Move::Option(label) => answers().position(|(_, it)| matches!(it, Answer::Option(it) if it == label)),
            Move::Dice(which) => answers().position(|(_, it)| matches!(it, Answer::Dice(all) if all.contains(which))),
            Move::Most => amounts().max_by_key(|(_, amount)| *amount).map(|(way, _)| way),
            Move::Least => amounts().min_by_key(|(_, amount)| *amount).map(|(way, _)| way),
            Move::Amount(wanted) => amounts().min_by_key(|(_, amount)| amount.abs_diff(*wanted)).map(|(way, _)| way),
            Move::Usual => None,
        };
        found.unwrap_or(0)
    }

    /// Those worth trying, with the easiest to follow first.
    fn all(cases: &[Case]) -> Vec<Move> {
        let mut moves = IndexSet::new();
        let mut amounts = IndexSet::new();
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
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Advice {
    Always(Move),
    /// The first if a fact is under the threshold's value, and otherwise the second.
    Either(Fact, Box<[Advice; 2]>),
}

/// A case, with what each move would lose there in a whole cast.
struct Scored<'a> {
    facts: &'a [Fact],
    losses: Vec<f64>,
}

impl Scored<'_> {
    fn fact(&self, name: &str) -> i64 {
        value(self.facts, name)
    }
}

fn value(facts: &[Fact], name: &str) -> i64 {
    facts.iter().find(|fact| fact.name == name).map_or(0, |fact| fact.value)
}

impl Advice {
    /// The advice with no more than this many conditions that loses least.
    pub(super) fn fit(cases: &[Case], conditions: usize) -> Advice {
        let moves = Move::all(cases);
        let scored = cases.iter().map(|case| Scored {
            facts: &case.decision.asked.facts,
            losses: moves.iter().map(|it| case.times * case.regrets[it.way(&case.decision)]).collect(),
        });
        let scored: Vec<Scored<'_>> = scored.collect();
        fit(&mut scored.iter().collect::<Vec<_>>(), &moves, conditions).0
    }

    pub(super) fn way(&self, decision: &Decision) -> usize {
        match self {
            Advice::Always(always) => always.way(decision),
            Advice::Either(threshold, both) => {
                both[usize::from(value(&decision.asked.facts, &threshold.name) >= threshold.value)].way(decision)
            }
        }
    }
}

/// With what it loses.
fn fit(cases: &mut [&Scored<'_>], moves: &[Move], conditions: usize) -> (Advice, f64) {
    let least =
        |losses: &[f64]| losses.iter().copied().enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0));
    let always = |losses: &[f64]| (Advice::Always(moves[least(losses).0].clone()), least(losses).1);
    let mut best = always(&running_losses(cases.iter(), moves.len())[cases.len()]);
    if conditions > 1 {
        best = fit(cases, moves, conditions - 1);
    }
    let facts = cases.first().filter(|_| conditions > 0).map_or(&[][..], |case| case.facts);
    for fact in facts {
        cases.sort_by_key(|case| case.fact(&fact.name));
        let values: Vec<i64> = cases.iter().map(|case| case.fact(&fact.name)).collect();
        let cuts: Vec<usize> = (1..cases.len()).filter(|at| values[at - 1] < values[*at]).collect();
        let below = running_losses(cases.iter(), moves.len());
        let above = running_losses(cases.iter().rev(), moves.len());
        let stride = if conditions > 1 { cuts.len().div_ceil(MOST_TRIED).max(1) } else { 1 };
        for cut in cuts.into_iter().step_by(stride) {
            let simple = [always(&below[cut]), always(&above[cases.len() - cut])];
            let mut tried = Vec::new();
            if conditions > 1 {
                tried.push([fit(&mut cases[..cut].to_vec(), moves, conditions - 1), simple[1].clone()]);
                tried.push([simple[0].clone(), fit(&mut cases[cut..].to_vec(), moves, conditions - 1)]);
            }
            for [(under, one), (over, other)] in [simple].into_iter().chain(tried) {
                if one + other < best.1 * (1.0 - 1e-9) {
                    let threshold = Fact { value: values[cut - 1] + 1, ..fact.clone() };
                    best = (Advice::Either(threshold, [under, over].into()), one + other);
                }
            }
        }
    }
    best
}

/// What each move loses over no cases, over the first, over the first two, and so on.
fn running_losses<'a>(cases: impl Iterator<Item = &'a &'a Scored<'a>>, moves: usize) -> Vec<Vec<f64>> {
    let mut totals = vec![vec![0.0; moves]];
    for case in cases {
        totals.push(totals[totals.len() - 1].iter().zip(&case.losses).map(|(sum, loss)| sum + loss).collect());
    }
    totals
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Option(label) => write!(out, "“{label}”"),
            Move::Dice(which) => write!(out, "take {which}"),
            Move::Most => out.write_str("take as many as you may"),
            Move::Least => out.write_str("take as few as you may"),
            Move::Amount(amount) => write!(out, "take {amount}"),
            Move::Usual => out.write_str("do as plain play does"),
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Fact { name, value, is_yes_or_no }, both) = match self {
            Advice::Always(always) => return always.fmt(out),
            Advice::Either(threshold, both) => (threshold, both),
        };
        let name = name.replace('_', " ");
        // The plain side comes first, so that the line reads from left to right.
        match (&**both, is_yes_or_no) {
            ([Advice::Always(under), over], false) => {
                write!(out, "{under} while {name} is under {value}; otherwise {over}")
            }
            ([Advice::Always(under), over], true) => write!(out, "{under} unless {name}; otherwise {over}"),
            ([under, over], false) => write!(out, "{over} once {name} is {value} or more; otherwise {under}"),
            ([under, over], true) => write!(out, "{over} if {name}; otherwise {under}"),
        }
    }
}
