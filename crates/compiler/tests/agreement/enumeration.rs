//! The reference's odds: every state is listed with all of its variables, and every roll die by die.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::{
    reference::{Effects, Halt, Hand, State, Value},
    tree::{Face, Rulebook},
};

const MOST_LINKS: usize = 10_000;
const MOST_MOVES: usize = 300_000;
/// A loop is followed until a state is less likely than this.
const NEGLIGIBLE: f64 = 1e-16;

/// A value for each measure.
pub type Totals = [i64; 4];

struct Link {
    to: usize,
    chance: f64,
    tally: i64,
}

enum Node {
    Over([i64; 3]),
    Roll(Vec<Link>),
    Choice(Vec<Link>),
}

/// Whose choices are followed every way. The rest are played plainly.
#[derive(Clone, Copy, PartialEq)]
pub enum Free {
    Nobody,
    Player,
    Everyone,
}

pub struct Enumeration {
    /// The first leads to the cast's first roll or choice.
    nodes: Vec<Node>,
    /// Of the lines that can be said.
    pub marks: BTreeSet<usize>,
}

fn falls(dice: &[Vec<Face>]) -> Vec<(Value, f64)> {
    let mut hands = BTreeMap::from([(Hand::new(), 1.0)]);
    for faces in dice {
        for (hand, chance) in std::mem::take(&mut hands) {
            for face in faces {
                let mut hand = [&hand[..], &[*face]].concat();
                hand.sort_unstable();
                *hands.entry(hand).or_default() += chance / faces.len() as f64;
            }
        }
    }
    hands.into_iter().map(|(hand, chance)| (Value::Hand(hand), chance)).collect()
}

impl Enumeration {
    /// `None` if there is too much to list.
    pub fn of(rulebook: &Rulebook, free: Free) -> Option<Enumeration> {
        let mut states = IndexSet::new();
        let mut marks = BTreeSet::new();
        let mut link = |states: &mut IndexSet<_>, mut state, chance| {
            let mut effects = Effects::default();
            State::go_on(&mut state, rulebook, &mut effects);
            marks.extend(effects.said.iter().map(|(mark, _)| *mark));
            Link { to: 1 + states.insert_full(state).0, chance, tally: effects.tally }
        };
        let mut nodes = vec![Node::Roll(vec![link(&mut states, State::first(rulebook), 1.0)])];
        let mut links = 0;
        while let Some(mut state) = states.get_index(nodes.len() - 1).cloned() {
            let halt = state.go_on(rulebook, &mut Effects::default());
            let mut follow = |(reply, chance)| {
                let mut state = state.clone();
                state.replies.push(reply);
                links += 1;
                link(&mut states, state, chance)
            };
            nodes.push(match halt {
                Halt::Over => Node::Over(state.measures),
                Halt::Roll(dice) => Node::Roll(falls(&dice).into_iter().map(follow).collect()),
                Halt::Choice { is_gms, replies } => {
                    let is_free = free == Free::Everyone || free == Free::Player && !is_gms;
                    let followed = if is_free { replies.len() } else { 1 };
                    Node::Choice(replies.into_iter().take(followed).map(|reply| follow((reply, 1.0))).collect())
                }
                Halt::TooLarge | Halt::Returned(_) => return None,
            });
            if links > MOST_LINKS {
                return None;
            }
        }
        Some(Enumeration { nodes, marks })
    }

    /// The chance of each way that plain play can end.
    pub fn endings(&self) -> Option<BTreeMap<Totals, f64>> {
        let mut endings = BTreeMap::new();
        let mut going = BTreeMap::from([((0, 0), 1.0)]);
        let mut moves = 0;
        while !going.is_empty() {
            for ((node, tally), chance) in std::mem::take(&mut going) {
                let links = match &self.nodes[node] {
                    Node::Over([power, strain, won]) => {
                        *endings.entry([*power, *strain, *won, tally]).or_default() += chance;
                        continue;
                    }
                    Node::Roll(links) => &links[..],
                    Node::Choice(links) => &links[..1],
                };
                for link in links.iter().filter(|_| chance > NEGLIGIBLE) {
                    *going.entry((link.to, tally + link.tally)).or_default() += chance * link.chance;
                }
                moves += links.len();
            }
            if moves > MOST_MOVES {
                return None;
            }
        }
        Some(endings)
    }

    /// What best play is worth, by improving a guess for every state until none changes.
    pub fn best(&self, weights: &[f64]) -> f64 {
        let mut worths = vec![0.0; self.nodes.len()];
        loop {
            let mut is_settled = true;
            for (at, node) in self.nodes.iter().enumerate().rev() {
                let worth = |link: &Link| link.chance * (weights[3] * link.tally as f64 + worths[link.to]);
                let better = match node {
                    Node::Over(measures) => measures.iter().zip(weights).map(|(it, weight)| *it as f64 * weight).sum(),
                    Node::Roll(links) => links.iter().map(worth).sum(),
                    Node::Choice(links) => links.iter().map(worth).fold(f64::MIN, f64::max),
                };
                is_settled &= (better - worths[at]).abs() <= 1e-13 * better.abs().max(1.0);
                worths[at] = better;
            }
            if is_settled {
                return worths[0];
            }
        }
    }
}
