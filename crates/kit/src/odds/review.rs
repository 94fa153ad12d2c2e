//! What best play does at each decision, and how much of that a simple card keeps.

use indexmap::{IndexMap, IndexSet};
use spellwright_engine::{Answer, Budget, Following, Goal, Node, Solver, Stop, Worded};

use super::card::{Advice, Case};

/// The likeliest decisions that a card is fitted to. It is then judged exactly, on all of them.
const MOST_CASES: usize = 4_000;
/// Cards are tried from the shortest, up to this many conditions on one line.
const MOST_CONDITIONS: usize = 2;

/// Best play for one goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// Each question that best play meets.
    pub choices: Vec<Choices>,
    /// What the goal is worth to someone who follows the card.
    pub by_the_card: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    pub question: String,
    /// The card's line for it.
    pub advice: String,
    /// Each option that is ever offered, and whether it is ever as good as any other.
    pub options: IndexMap<String, bool>,
}

impl Review {
    pub(super) fn of<G: Worded>(
        solver: &mut Solver<G>,
        start: Node,
        goal: &Goal,
        budget: &Budget,
    ) -> Result<Review, Stop> {
        let best = goal.worth(solver.means_from(start)?);
        let mut visits = solver.visits_from(start)?;
        visits.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut cases: IndexMap<String, Vec<Case>> = IndexMap::new();
        for (node, times) in visits {
            if cases.values().map(Vec::len).sum::<usize>() == MOST_CASES {
                break;
            }
            if let Some(case) = Case::at(node, times, solver, goal)? {
                cases.entry(case.decision.asked.question.clone()).or_default().push(case);
            }
        }
        let options = options(solver, goal)?;
        let mut kept: Option<(IndexMap<&str, Advice>, f64)> = None;
        for conditions in 0..=MOST_CONDITIONS {
            let card = cases.iter().map(|(question, cases)| (&**question, Advice::fit(cases, conditions))).collect();
            let worth = worth_by(&card, solver.graph_mut(), start, goal, budget);
            // A crude card may lead a cast on for ever, which is no fault of the rules.
            let worth = if let Err(Stop::Growing(_) | Stop::Overflow(_)) = worth { f64::NEG_INFINITY } else { worth? };
            if kept.as_ref().is_none_or(|(_, before)| is_short_of(*before, worth)) {
                kept = Some((card, worth));
            }
            if !is_short_of(worth, best) {
                break;
            }
        }
        let (card, by_the_card) = kept.unwrap_or_default();
        let questions: IndexSet<&str> = options.keys().map(String::as_str).collect();
        let choices = questions.into_iter().map(|question| Choices {
            question: question.into(),
            advice: card.get(question).map(Advice::to_string).unwrap_or_default(),
            options: options[question].clone(),
        });
        Ok(Review { choices: choices.collect(), by_the_card })
    }
}

/// Whether a worth is less than another by more than rounding.
pub(super) fn is_short_of(worth: f64, other: f64) -> bool {
    worth < other && (!(other - worth).is_finite() || other - worth > 1e-10 * other.abs().max(1.0))
}

/// Looks at every state that any play can reach, so that "never" means never.
fn options<G: Worded>(solver: &mut Solver<G>, goal: &Goal) -> Result<IndexMap<String, IndexMap<String, bool>>, Stop> {
    let mut options: IndexMap<String, IndexMap<String, bool>> = IndexMap::new();
    for node in (1..solver.graph().nodes() as u32).map(Node) {
        let Some(case) = solver.has_reached(node).then(|| Case::at(node, 0.0, solver, goal)).transpose()?.flatten()
        else {
            continue;
        };
        let known = options.entry(case.decision.asked.question).or_default();
        for (answer, regret) in case.decision.answers.into_iter().zip(case.regrets) {
            if let Answer::Option(label) = answer {
                *known.entry(label).or_default() |= regret == 0.0;
            }
        }
    }
    Ok(options)
}

fn worth_by<G: Worded>(
    card: &IndexMap<&str, Advice>,
    graph: &mut G,
    start: Node,
    goal: &Goal,
    budget: &Budget,
) -> Result<f64, Stop> {
    let pick = |graph: &mut G, node| {
        let advised =
            |decision: spellwright_engine::Decision| Some(card.get(&*decision.asked.question)?.way(&decision));
        Ok(graph.decision(node)?.and_then(advised).unwrap_or(0))
    };
    Ok(goal.worth(Solver::over(Following { graph, pick }, None, budget).means_from(start)?))
}
