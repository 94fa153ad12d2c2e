//! An optimised program as the solver's graph. A state is a step, and the registers that are still needed there.

mod cluster;
mod direct;
mod explorer;
mod index;
mod pattern;
mod patterns;
mod states;
mod words;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use spellwright_engine::{Budget, Graph, Link, Node, Outcomes, Stop, Ways};
use spellwright_syntax::Span;

use self::{
    direct::{IntoOutcomes, IntoWays},
    explorer::Explorer,
    pattern::{Pattern, Tracing},
    patterns::Patterns,
    states::{Numbers, States},
};
use crate::{
    Due,
    optimise::Liveness,
    program::{Action, At, Program},
    run::{Fault, Forms, Halt, Runner},
};

/// Patterns are only a saving, so past this many numbers they are all dropped.
const MOST_PATTERN_SIZE: usize = 1 << 22;

pub struct CastGraph<'a> {
    /// The program before it was optimised, for messages.
    written: &'a Program,
    explorer: Explorer<'a>,
    states: States,
    known: Vec<Known>,
    pattern_size: usize,
    /// What each form comes to in the state in hand.
    values: Vec<i64>,
    links: Vec<Link>,
    /// A growing cast can overflow in many states, and a message is slow to make.
    overflows: FxHashMap<At, Stop>,
}

/// What has been learnt of the runs from one step.
#[derive(Default)]
struct Known {
    forms: Forms,
    for_means: Patterns,
    for_outcomes: Patterns,
}

/// What the solver has asked of a node.
enum Request<'r> {
    Ways(&'r mut Ways),
    Outcomes(usize, &'r mut Outcomes),
}

impl<'a> CastGraph<'a> {
    pub(crate) const START: Node = Node(1);

    pub(crate) fn new(program: &'a Program, written: &'a Program, budget: &Budget) -> CastGraph<'a> {
        let liveness = Rc::new(Liveness::of(program));
        let mut states = States::new(program, liveness.clone());
        states.node_by(0, |_| 0);
        CastGraph {
            written,
            explorer: Explorer::new(program, liveness, budget),
            states,
            known: program.steps.iter().map(|_| Known::default()).collect(),
            pattern_size: 0,
            values: Vec::new(),
            links: Vec::new(),
            overflows: FxHashMap::default(),
        }
    }

    pub(crate) fn runner(&mut self) -> &mut Runner<'a> {
        &mut self.explorer.runner
    }

    pub(crate) fn entered(&self) -> &FxHashSet<Span> {
        &self.explorer.runner.entered
    }

    /// The node that the runner stands at.
    pub(crate) fn node_here(&mut self) -> Node {
        let runner = &self.explorer.runner;
        self.states.node_by(runner.at, |register| runner.registers[register.0].now)
    }

    /// Runs on from the choice that the runner stands at, by one of its ways.
    pub(crate) fn take(&mut self, due: &Due, way: usize) -> Result<(), Fault> {
        let at = self.explorer.runner.at;
        if let Due::Option(allowed) = due {
            return self.explorer.runner.take_option(at, allowed[way]);
        }
        self.explorer.list_options(due)?;
        self.explorer.runner.take_values(at, self.explorer.options.values(way), Halt::NOWHERE)
    }

    fn stand(&mut self, node: Node, forms: Option<Forms>) {
        let (at, state) = self.states.state(node);
        let state = Numbers::from_slice(state);
        self.explorer.stand(at, self.states.registers(at), &state, forms);
    }

    #[inline]
    fn answer(&mut self, node: Node, request: Request<'_>) -> Result<(), Fault> {
        let (at, state) = self.states.state(node);
        let known = &mut self.known[at];
        known.forms.values(state, &mut self.values);
        let can_trace = (1..=Forms::WIDEST_STATE).contains(&state.len());
        let patterns = known.patterns(&request);
        if let Some(pattern) = patterns.find(&self.values) {
            request.take_from(pattern, &self.values, &mut self.states, &mut self.links);
            return Ok(());
        }
        if can_trace && patterns.is_worth_tracing() {
            return self.trace(node, at, request);
        }
        self.stand(node, None);
        match request {
            Request::Ways(ways) => {
                self.explorer.explore(None, &mut IntoWays::new(&mut self.states, ways, self.written.measures()))
            }
            Request::Outcomes(way, outcomes) => {
                self.explorer.explore(Some(way), &mut IntoOutcomes { states: &mut self.states, outcomes })
            }
        }
    }

    #[inline(never)]
    fn trace(&mut self, node: Node, at: At, request: Request<'_>) -> Result<(), Fault> {
        if self.explorer.is_unplanned(at) {
            self.stand(node, Some(Forms::default()));
            self.explorer.plan()?;
        }
        if self.pattern_size > MOST_PATTERN_SIZE {
            self.known.fill_with(Known::default);
            self.pattern_size = 0;
        }
        let forms = std::mem::take(&mut self.known[at].forms);
        self.stand(node, Some(forms));
        let mut tracing = Tracing::new(&mut self.states, matches!(request, Request::Outcomes(..)));
        let explored = self.explorer.explore(None, &mut tracing);
        let tracker = &mut self.explorer.runner.tracker;
        self.known[at].forms = std::mem::take(&mut tracker.forms);
        explored?;
        let pattern = tracing.finish(tracker);
        self.pattern_size += pattern.size;
        let pattern = self.known[at].patterns(&request).keep(pattern, &tracker.values);
        request.take_from(pattern, &tracker.values, &mut self.states, &mut self.links);
        Ok(())
    }

    #[cold]
    pub(crate) fn tell(&mut self, fault: Fault) -> Stop {
        let runner = &self.explorer.runner;
        if !fault.is_overflow() {
            return runner.tell(fault, self.written);
        }
        self.overflows.entry(runner.at).or_insert_with(|| runner.tell(fault, self.written)).clone()
    }
}

impl Known {
    #[inline]
    fn patterns(&mut self, request: &Request<'_>) -> &mut Patterns {
        if let Request::Ways(_) = request { &mut self.for_means } else { &mut self.for_outcomes }
    }
}

impl Request<'_> {
    #[inline]
    fn take_from(self, pattern: &mut Pattern, values: &[i64], states: &mut States, links: &mut Vec<Link>) {
        match self {
            Request::Ways(ways) => pattern.ways(values, states, ways),
            Request::Outcomes(way, outcomes) => pattern.outcomes(way, values, states, links, outcomes),
        }
    }
}

impl Graph for CastGraph<'_> {
    fn measures(&self) -> usize {
        self.written.measures()
    }

    fn nodes(&self) -> usize {
        self.states.count()
    }

    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop> {
        let first = ways.count();
        self.answer(node, Request::Ways(ways)).map_err(|fault| {
            ways.truncate(first);
            self.tell(fault)
        })
    }

    fn outcomes(&mut self, node: Node, way: usize, outcomes: &mut Outcomes) -> Result<(), Stop> {
        self.answer(node, Request::Outcomes(way, outcomes)).map_err(|fault| self.tell(fault))
    }

    fn bytes(&self) -> usize {
        self.states.bytes() + self.explorer.bytes() + 8 * self.pattern_size
    }

    /// Only a `while` can go on without end.
    fn may_grow(&self) -> bool {
        let program = self.explorer.runner.program;
        let mut heads = program.steps.iter().zip(program.loop_heads());
        heads.any(|(step, is_loop_head)| is_loop_head && !matches!(step.action, Action::Repeat(..)))
    }
}
