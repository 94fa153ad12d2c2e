//! The chance that a cast's measures end a certain way, found by playing it with their totals in the state.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Solver;
use crate::{Distribution, Following, Graph, Link, Node, Outcomes, Stop, Ways};

/// Totals that are rarer than this, at either end, need not be told apart.
const RARE: f64 = 1e-15;
/// Up to this many totals of a measure are cheaper to carry than its distribution is to find.
const FEW_TOTALS: i64 = 4;

/// Something that is true or false of a finished cast.
pub trait Event {
    /// The measures that it depends on.
    fn watched(&self) -> Vec<Watched>;

    /// `totals` has one for each watched measure.
    fn holds(&self, totals: &[i64]) -> Result<bool, Stop>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Watched {
    pub measure: usize,
    /// The only totals that can count differently from the one below. `None` if any might.
    pub steps: Option<Vec<i64>>,
}

/// How much of a measure's total the state must hold.
#[derive(Clone, Copy, PartialEq)]
enum Carried {
    /// Every likely total counts as this one.
    Fixed(i64),
    /// Totals from here up are alike, as long as the measure never falls.
    UpTo(i64),
    Whole,
}

impl Watched {
    fn is_cheap(&self) -> bool {
        self.steps.as_ref().is_some_and(|steps| steps.iter().all(|step| *step <= FEW_TOTALS))
    }

    fn carried(&self, distribution: Option<&Distribution>) -> Carried {
        let likely = distribution.map_or(i64::MIN..=i64::MAX, |distribution| distribution.bulk(RARE));
        let Some(steps) = &self.steps else { return Carried::UpTo(*likely.end().max(&0)) };
        let highest = steps.iter().filter(|step| *step > likely.start() && *step <= likely.end()).max();
        highest.map_or(Carried::Fixed(*likely.start()), |step| Carried::UpTo(*step.max(&0)))
    }
}

impl<G: Graph> Solver<G> {
    /// The chance of an event under the solver's play. The cost follows the likely totals, whatever bounds it names.
    pub fn chance_from(&mut self, start: Node, event: &dyn Event) -> Result<f64, Stop> {
        self.solve(start)?;
        let watched = event.watched();
        let costly: Vec<usize> = watched.iter().filter(|it| !it.is_cheap()).map(|it| it.measure).collect();
        let distributions = if costly.is_empty() { Vec::new() } else { self.distributions_from(start, &costly)? };
        if let ([_], [distribution]) = (&watched[..], &distributions[..]) {
            let met = |sum: f64, (total, chance)| Ok(if event.holds(&[total])? { sum + chance } else { sum });
            return distribution.iter().try_fold(0.0, met);
        }
        let distribution = |it: &Watched| Some(&distributions[costly.iter().position(|at| *at == it.measure)?]);
        let mut carried: Vec<_> = watched.iter().map(|it| (it.measure, it.carried(distribution(it)))).collect();
        let values = &self.values;
        let mut played = Following { graph: &mut self.bounded, pick: |_: &mut _, node| Ok(values.pick(node)) };
        loop {
            let mut judged = Judged::new(&mut played, event, carried.clone());
            let first = judged.first(start);
            let mut solver = Solver::over(judged, None, self.meter.budget());
            let chance = solver.means_from(first).map(|means| means[0]).map_err(|stop| match stop {
                Stop::Growing(node) => Stop::Growing(solver.graph().states[node.index() - 1].0),
                other => other,
            })?;
            let Some(fallen) = solver.graph().fallen else { return Ok(chance) };
            carried[fallen].1 = Carried::Whole;
        }
    }
}

type Totals = SmallVec<[i64; 3]>;

/// Its one measure is whether the event is met.
struct Judged<'a> {
    played: &'a mut dyn Graph,
    event: &'a dyn Event,
    carried: Vec<(usize, Carried)>,
    /// Each state but the end, in the order of their nodes.
    states: IndexSet<(Node, Totals), FxBuildHasher>,
    outcomes: Outcomes,
    /// A watched measure that fell from its ceiling, which makes the answer wrong.
    fallen: Option<usize>,
}

impl<'a> Judged<'a> {
    fn new(played: &'a mut dyn Graph, event: &'a dyn Event, carried: Vec<(usize, Carried)>) -> Judged<'a> {
        Judged { played, event, carried, states: IndexSet::default(), outcomes: Outcomes::default(), fallen: None }
    }

    fn first(&mut self, start: Node) -> Node {
        let total = |(_, carried): &(usize, Carried)| if let Carried::Fixed(total) = carried { *total } else { 0 };
        self.states.insert((start, self.carried.iter().map(total).collect()));
        Node(1)
    }

    /// Gives each result's link, and whether it meets the event.
    fn step(&mut self, node: Node, mut found: impl FnMut(Link, bool)) -> Result<(), Stop> {
        let (inner, before) = self.states[node.index() - 1].clone();
        if inner == Node::END {
            found(Link { to: Node::END, chance: 1.0 }, self.event.holds(&before)?);
            return Ok(());
        }
        self.outcomes.clear();
        self.played.outcomes(inner, 0, &mut self.outcomes)?;
        for (link, gains) in self.outcomes.iter() {
            let mut totals = before.clone();
            for (at, (total, (measure, carried))) in totals.iter_mut().zip(&self.carried).enumerate() {
                let gain = gains[*measure];
                match *carried {
                    Carried::Fixed(_) => {}
                    Carried::UpTo(ceiling) if gain < 0 && *total == ceiling => self.fallen = Some(at),
                    Carried::UpTo(ceiling) => *total = total.saturating_add(gain).min(ceiling),
                    Carried::Whole => *total = total.saturating_add(gain),
                }
            }
            let (at, _) = self.states.insert_full((link.to, totals));
            found(Link { to: Node(at as u32 + 1), ..link }, false);
        }
        Ok(())
    }
}

impl Graph for Judged<'_> {
    fn measures(&self) -> usize {
        1
    }

    fn nodes(&self) -> usize {
        self.states.len() + 1
    }

    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop> {
        self.step(node, |link, is_met| {
            ways.links.push(link);
            ways.gain(0, if is_met { link.chance } else { 0.0 });
        })?;
        ways.close();
        Ok(())
    }

    fn outcomes(&mut self, node: Node, _: usize, outcomes: &mut Outcomes) -> Result<(), Stop> {
        self.step(node, |link, is_met| outcomes.add(link, [is_met.into()].into_iter()))
    }

    fn bytes(&self) -> usize {
        self.played.bytes() + self.states.capacity() * (size_of::<(Node, Totals)>() + 20)
    }

    /// A total is carried whole if it can fall, and one with a ceiling can still fall without end.
    fn may_grow(&self) -> bool {
        true
    }
}
