//! The means of states that lead back to each other, and best play among them.

use super::{index::Handle, linear::Eliminated};
use crate::{Goal, Machine, Means, Stop, budget::Meter, measure::add_scaled};

/// One way on from a state: its roll, or one of its options.
pub(super) struct Way<M: Machine> {
    pub(super) choice: Option<M::Choice>,
    /// The step's own gains, and the future of the finished states that it reaches.
    pub(super) means: Means<M>,
    /// The chance of reaching a finished state.
    pub(super) leaves: f64,
    /// The unfinished states that it reaches, with their chances.
    pub(super) links: Vec<(u32, f64)>,
}

impl<M: Machine> Way<M> {
    /// An option, which leads to one state: `link` if that is unfinished.
    pub(super) fn choosing(choice: M::Choice, means: Means<M>, link: Option<u32>) -> Way<M> {
        let (leaves, links) = link.map_or((1.0, Vec::new()), |id| (0.0, vec![(id, 1.0)]));
        Way { choice: Some(choice), means, leaves, links }
    }
}

/// A member of a loop. Its ways are in the order that breaks ties.
pub(super) struct Looping<M: Machine> {
    pub(super) id: u32,
    pub(super) handle: Handle,
    pub(super) ways: Vec<Way<M>>,
}

/// Policy iteration settles in a handful of rounds; this only stops rounding from making it cycle.
const MOST_ROUNDS: usize = 100;

type Solved<M> = (u32, Handle, Means<M>, Option<<M as Machine>::Choice>);

/// Gives each member's id, handle, means and choice.
pub(super) fn solve<M: Machine>(
    mut members: Vec<Looping<M>>,
    goal: Option<&Goal>,
    meter: &mut Meter<'_>,
) -> Result<impl Iterator<Item = Solved<M>> + use<M>, Stop> {
    // Latest first: most links then point at states already eliminated, which keeps rows sparse.
    members.sort_unstable_by_key(|member| std::cmp::Reverse(member.id));
    let ids: Vec<u32> = members.iter().map(|member| member.id).collect();
    for (id, _) in members.iter_mut().flat_map(|member| &mut member.ways).flat_map(|way| &mut way.links) {
        *id = ids.partition_point(|other| other > id) as u32;
    }
    let mut picks = vec![0; members.len()];
    let mut means = evaluate(&members, &picks, meter)?;
    if let Some(goal) = goal {
        // A tie can only show once values have settled. Taking it may close a loop that
        // leads nowhere, which the rounds after it undo.
        let mut ties_taken = false;
        for _ in 0..MOST_ROUNDS {
            if !improve(&members, &means, goal, &mut picks, false) {
                if ties_taken || !improve(&members, &means, goal, &mut picks, true) {
                    break;
                }
                ties_taken = true;
            }
            means = evaluate(&members, &picks, meter)?;
        }
    }
    let solved = members.into_iter().zip(picks).zip(means);
    Ok(solved.map(|((member, pick), means)| (member.id, member.handle, means, member.ways[pick].choice)))
}

fn evaluate<M: Machine>(members: &[Looping<M>], picks: &[usize], meter: &mut Meter<'_>) -> Result<Vec<Means<M>>, Stop> {
    let way = |member: usize| &members[member].ways[picks[member]];
    let eliminated = Eliminated::new(members.len(), meter, |member, row| {
        way(member).links.iter().for_each(|&(other, chance)| row[other as usize] += chance);
        way(member).leaves
    })?;
    let mut means: Vec<Means<M>> = (0..members.len()).map(|member| way(member).means).collect();
    eliminated.expect(&mut means);
    Ok(means)
}

/// Moves each member to a better way, or with `take_ties` to an earlier one that is as good.
fn improve<M: Machine>(
    members: &[Looping<M>],
    means: &[Means<M>],
    goal: &Goal,
    picks: &mut [usize],
    take_ties: bool,
) -> bool {
    let worth = |way: &Way<M>| {
        let mut sum = way.means;
        way.links.iter().for_each(|&(other, chance)| add_scaled(sum.as_mut(), means[other as usize].as_ref(), chance));
        goal.worth(sum.as_ref())
    };
    let mut changed = false;
    for (member, pick) in members.iter().zip(picks).filter(|(member, _)| member.ways.len() > 1) {
        let mut best = worth(&member.ways[*pick]);
        for (at, rival) in member.ways.iter().map(worth).enumerate() {
            if Goal::beats(rival, best) || (take_ties && at < *pick && !Goal::beats(best, rival)) {
                (*pick, best, changed) = (at, rival, true);
            }
        }
    }
    changed
}
