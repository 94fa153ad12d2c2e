//! What a question can be asked of: a machine, or a rulebook's cast.

use crate::{
    About, Budget, Graph, Machine, Measure, Node, Numbered, Roller, Sample, Solver, Stop, conformance, simulate,
};

pub trait Solvable {
    type Graph<'a>: Worded
    where
        Self: 'a;

    fn measures(&self) -> Vec<About<&str>>;

    /// Its states, and the first of them. Unless it is searched, plain play's is the only way on from a decision.
    fn graph(&self, is_searched: bool, budget: &Budget) -> (Self::Graph<'_>, Node);

    /// Plays casts with the table's roller: plainly, or as a solver with a goal would.
    fn simulate<'a>(
        &'a self,
        casts: u64,
        best: Option<&mut Solver<Self::Graph<'a>>>,
        sample: &mut Sample<'_>,
        roller: &mut Roller,
        budget: &Budget,
    ) -> Result<(), Stop>;

    /// Panics if it breaks a promise that the solver relies on. For tests.
    fn check_conformance(&self) {}
}

/// A graph that can put its states in the players' words.
pub trait Worded: Graph {
    /// What the player is asked at a node, if anything.
    fn decision(&mut self, node: Node) -> Result<Option<Decision>, Stop>;

    /// Adds what it knows of where a stop arose.
    fn explain(&self, stop: Stop) -> Stop {
        stop
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub asked: Asked,
    /// One for each way on.
    pub answers: Vec<Answer>,
}

/// A question, and what the player can see while answering it.
#[derive(Clone, Debug, PartialEq)]
pub struct Asked {
    pub question: String,
    pub facts: Vec<Fact>,
    /// Where it stands among the cast's questions. A card lists the lowest first.
    pub rank: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub name: String,
    pub value: i64,
    pub is_yes_or_no: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Option(String),
    Amount(i64),
    /// Some of a hand, with each simple way of saying which.
    Dice(Vec<String>),
}

impl Asked {
    pub fn new<N: Into<i64>>(
        rank: usize,
        question: impl Into<String>,
        facts: impl IntoIterator<Item = (&'static str, N)>,
    ) -> Asked {
        let fact = |(name, value): (&str, N)| Fact { name: name.into(), value: value.into(), is_yes_or_no: false };
        Asked { question: question.into(), facts: facts.into_iter().map(fact).collect(), rank }
    }
}

impl<M: Machine> Solvable for M {
    type Graph<'a>
        = Numbered<'a, M>
    where
        M: 'a;

    fn measures(&self) -> Vec<About<&str>> {
        M::Measure::ALL.into()
    }

    fn graph(&self, is_searched: bool, budget: &Budget) -> (Numbered<'_, M>, Node) {
        let mut graph = Numbered::new(self, is_searched, budget);
        let start = graph.node(self.start());
        (graph, start)
    }

    fn simulate<'a>(
        &'a self,
        casts: u64,
        best: Option<&mut Solver<Numbered<'a, M>>>,
        sample: &mut Sample<'_>,
        roller: &mut Roller,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let decide = |state| best.as_ref().map_or_else(|| self.plain(state), |solver| solver.choice(state));
        simulate::into(sample, self, casts, roller, budget, decide)
    }

    fn check_conformance(&self) {
        conformance::check(self);
    }
}
