//! What best play does at each decision, and how much of that a simple card keeps.

use indexmap::IndexMap;
use spellwright_engine::{Answer, Budget, Decision, Following, Goal, Node, Solver, Stop, Worded};

use super::{
    card::Advice,
    fitting::{self, Case, WORTH_A_CONDITION},
};
use crate::words;

/// The likeliest decisions that a card is fitted to. It is then judged exactly, on all of them.
const MOST_CASES: usize = 4_000;
/// Cards are tried from the shortest, up to this many conditions on one line.
const MOST_CONDITIONS: usize = 2;
/// Stands in for an endless loss, so that losses can still be added up and compared.
const RUIN: f64 = 1e30;

/// How far to look into best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrutiny {
    Options,
    OptionsAndCard,
}

/// Best play for one goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// Each question that any play can meet, with the best that can be said of each of its options.
    pub options: IndexMap<String, IndexMap<String, Merit>>,
    pub card: Option<Card>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Merit {
    AlwaysWorse,
    /// It is as good as any only where the choice makes no difference.
    NeverBetter,
    SometimesBest,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// What to do, for each question that best play meets.
    pub advice: IndexMap<String, String>,
    /// What the goal is worth to someone who follows it.
    pub worth: f64,
}

impl Review {
    pub(super) fn of<G: Worded>(
        solver: &mut Solver<G>,
        start: Node,
        goal: &Goal,
        scrutiny: Scrutiny,
        budget: &Budget,
    ) -> Result<Review, Stop> {
        solver.means_from(start)?;
        let options = options(solver, goal, budget)?;
        let wants_a_card = scrutiny == Scrutiny::OptionsAndCard && !options.is_empty();
        Ok(Review { options, card: wants_a_card.then(|| card(solver, start, goal, budget)).transpose()? })
    }
}

/// Looks at every state that any play can reach, so that "never" means never.
fn options<G: Worded>(
    solver: &mut Solver<G>,
    goal: &Goal,
    budget: &Budget,
) -> Result<IndexMap<String, IndexMap<String, Merit>>, Stop> {
    let mut options: IndexMap<String, IndexMap<String, Merit>> = IndexMap::new();
    for node in (1..solver.graph().nodes() as u32).map(Node) {
        budget.allow(0, 0)?;
        let Some(decision) = solver.has_reached(node).then(|| choice_at(node, solver)).transpose()?.flatten() else {
            continue;
        };
        let known = options.entry(decision.asked.question.clone()).or_default();
        let is_open = |answer: &Answer| matches!(answer, Answer::Option(label) if known.get(label) != Some(&Merit::SometimesBest));
        if !decision.answers.iter().any(is_open) {
            continue;
        }
        let Some(Case { decision, regrets, .. }) = weighed(decision, node, solver, goal)? else { continue };
        let at_best = if regrets.iter().any(|it| *it > 0.0) { Merit::SometimesBest } else { Merit::NeverBetter };
        for (answer, regret) in decision.answers.into_iter().zip(regrets) {
            if let Answer::Option(label) = answer {
                let merit = known.entry(label).or_insert(Merit::AlwaysWorse);
                *merit = if regret == 0.0 { at_best.max(*merit) } else { *merit };
            }
        }
    }
    Ok(options)
}

fn card<G: Worded>(solver: &mut Solver<G>, start: Node, goal: &Goal, budget: &Budget) -> Result<Card, Stop> {
    let best = goal.worth(solver.means_from(start)?);
    let cases = likeliest_cases(solver, start, goal)?;
    let mut tried = IndexMap::new();
    let mut kept = Card { advice: IndexMap::new(), worth: f64::NEG_INFINITY };
    for conditions in 0..=MOST_CONDITIONS {
        let fitted = cases.iter().map(|(question, cases)| (&**question, fitting::advice(cases, conditions))).collect();
        if tried == fitted {
            continue;
        }
        tried = fitted;
        let worth = match worth_by(&tried, solver.graph_mut(), start, goal, budget) {
            // A crude card may lead a cast on for ever, which is no fault of the rules.
            Err(Stop::Growing(_) | Stop::Overflow(_)) => f64::NEG_INFINITY,
            worth => worth?,
        };
        let is_exact = !is_short_of(worth, best);
        if conditions == 0 || is_exact || best - worth < (best - kept.worth) * WORTH_A_CONDITION {
            let advice =
                tried.iter().map(|(question, advice)| ((*question).into(), words::capital(&advice.to_string())));
            kept = Card { advice: advice.collect(), worth };
        }
        if is_exact {
            break;
        }
    }
    Ok(kept)
}

/// By question, in the order of the cast.
fn likeliest_cases<G: Worded>(
    solver: &mut Solver<G>,
    start: Node,
    goal: &Goal,
) -> Result<IndexMap<String, Vec<Case>>, Stop> {
    let mut visits: Vec<(Node, f64)> = solver.visits_from(start)?;
    visits.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let mut cases: IndexMap<String, Vec<Case>> = IndexMap::new();
    for (node, times) in visits {
        if cases.values().map(Vec::len).sum::<usize>() == MOST_CASES {
            break;
        }
        let Some(decision) = choice_at(node, solver)? else { continue };
        if let Some(case) = weighed(decision, node, solver, goal)? {
            cases.entry(case.decision.asked.question.clone()).or_default().push(Case { times, ..case });
        }
    }
    cases.sort_by_key(|_, cases| cases[0].decision.asked.rank);
    Ok(cases)
}

/// `None` unless there is something to choose between.
fn choice_at<G: Worded>(node: Node, solver: &mut Solver<G>) -> Result<Option<Decision>, Stop> {
    Ok(solver.graph_mut().decision(node)?.filter(|decision| decision.answers.len() > 1))
}

/// `None` past the horizon of a growing cast, where a state has no ways of its own.
fn weighed<G: Worded>(
    decision: Decision,
    node: Node,
    solver: &mut Solver<G>,
    goal: &Goal,
) -> Result<Option<Case>, Stop> {
    let worths: Vec<f64> = solver.outlooks_from(node)?.iter().map(|means| goal.worth(means)).collect();
    let best = worths.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let regret = |worth: &f64| if is_short_of(*worth, best) { (best - worth).min(RUIN) } else { 0.0 };
    let regrets: Vec<f64> = worths.iter().map(regret).collect();
    Ok((regrets.len() == decision.answers.len()).then_some(Case { decision, times: 1.0, regrets }))
}

/// Whether a worth is less than another by more than rounding.
fn is_short_of(worth: f64, other: f64) -> bool {
    worth < other && (!(other - worth).is_finite() || other - worth > 1e-10 * other.abs().max(1.0))
}

fn worth_by<G: Worded>(
    card: &IndexMap<&str, Advice>,
    graph: &mut G,
    start: Node,
    goal: &Goal,
    budget: &Budget,
) -> Result<f64, Stop> {
    let pick = |graph: &mut G, node| {
        let advised = |decision: Decision| Some(card.get(&*decision.asked.question)?.way(&decision));
        Ok(graph.decision(node)?.and_then(advised).unwrap_or(0))
    };
    Ok(goal.worth(Solver::over(Following { graph, pick }, None, budget).means_from(start)?))
}
