//! A cast with its inputs, ready to play, simulate or solve.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use spellwright_engine::{About, Budget, Graph, Meter, Node, Roller, Sample, Solvable, Solver, Stop, Ways};
use spellwright_syntax::Span;

use crate::{
    Due, Hand, Play, Reply,
    graph::CastGraph,
    optimise::{Purpose, optimise},
    program::Program,
    run::{Fault, Runner},
};

pub struct Casting {
    written: Program,
    for_plain_play: OnceCell<Program>,
    for_best_play: OnceCell<Program>,
}

impl Casting {
    pub(crate) fn new(written: Program) -> Casting {
        Casting { written, for_plain_play: OnceCell::new(), for_best_play: OnceCell::new() }
    }

    pub fn play(&self) -> Result<Play<'_>, Stop> {
        Play::begin(&self.written)
    }

    /// The passages that some dice and choices lead to, the GM's choices too.
    /// If `most_links` are not enough to tell, it gives every passage that might be reached.
    pub fn reach(&self, most_links: usize, budget: &Budget) -> Result<FxHashSet<Span>, Stop> {
        let program = optimise(&self.written, Purpose::Reach);
        let possible = program.passages();
        let mut graph = CastGraph::new(&program, &self.written, budget);
        let mut ways = Ways::default();
        let mut links = 0;
        for node in 1.. {
            if node == graph.nodes() {
                return Ok(graph.entered().clone());
            }
            ways.truncate(0);
            budget.allow(0, graph.bytes() as u64)?;
            if links > most_links
                || graph.entered().len() == possible.len()
                || graph.ways(Node(node as u32), &mut ways).is_err()
            {
                break;
            }
            links += ways.links.len();
        }
        Ok(possible)
    }
}

impl Solvable for Casting {
    type Graph<'a> = CastGraph<'a>;

    fn measures(&self) -> Vec<About<&str>> {
        self.written.setting.measures.iter().map(About::borrowed).collect()
    }

    fn graph(&self, is_searched: bool, budget: &Budget) -> (CastGraph<'_>, Node) {
        let program = match is_searched {
            true => self.for_best_play.get_or_init(|| optimise(&self.written, Purpose::BestPlay)),
            false => self.for_plain_play.get_or_init(|| optimise(&self.written, Purpose::PlainPlay)),
        };
        (CastGraph::new(program, &self.written, budget), CastGraph::START)
    }

    fn simulate<'a>(
        &'a self,
        casts: u64,
        best: Option<&mut Solver<CastGraph<'a>>>,
        sample: &mut Sample<'_>,
        roller: &mut Roller,
        budget: &Budget,
    ) -> Result<(), Stop> {
        budget.allow(casts, 0)?;
        let mut player = best.map_or_else(|| Player::Plain(Runner::new(&self.written).into()), Player::Best);
        let mut meter = Meter::up_to(u64::MAX, budget);
        let mut totals = Vec::new();
        for _ in 0..casts {
            player.cast(roller, &mut meter).map_err(|fault| player.runner().tell(fault, &self.written))?;
            totals.clear();
            totals.extend(player.runner().gains.iter().map(|gain| gain.now));
            sample.add(&totals)?;
        }
        Ok(())
    }
}

/// Plain play runs the cast as it was written. Best play runs the program that was solved, to find its states there.
enum Player<'s, 'a> {
    Plain(Box<Runner<'a>>),
    Best(&'s mut Solver<CastGraph<'a>>),
}

impl<'a> Player<'_, 'a> {
    fn runner(&mut self) -> &mut Runner<'a> {
        match self {
            Player::Plain(runner) => runner,
            Player::Best(solver) => solver.graph_mut().runner(),
        }
    }

    fn cast(&mut self, roller: &mut Roller, meter: &mut Meter) -> Result<(), Fault> {
        if let Player::Plain(runner) = self {
            runner.hands.forget();
        }
        self.runner().begin()?;
        for _ in 0..Sample::LONGEST_CAST {
            let due = self.runner().due()?;
            match (&due, &mut *self) {
                (Due::Over, _) => return Ok(()),
                (Due::Roll(pool), _) => {
                    let dice = pool.iter().flat_map(|dice| std::iter::repeat_n(&dice.die, dice.count as usize));
                    let rolled: Hand = dice.map(|die| die.roll(roller)).collect();
                    self.runner().work += rolled.size() as usize;
                    self.runner().reply(&due, &Reply::Dice(rolled))?;
                }
                (_, Player::Plain(runner)) => runner.reply(&due, &due.plain().ok_or(Fault::NoOption)?)?,
                (_, Player::Best(solver)) => {
                    let node = solver.graph_mut().node_here();
                    let way = solver.pick(node);
                    solver.graph_mut().take(&due, way)?;
                }
            }
            let runner = self.runner();
            meter.spend(std::mem::take(&mut runner.work), runner.hands.bytes())?;
        }
        Err(Stop::Endless(Sample::LONGEST_CAST).into())
    }
}
