//! The odds and best-play drivers.
//!
//! One depth-first walk gives every state its expected future measures. It keeps no edges except
//! those inside a loop, which it finds as it goes (Tarjan's method) and solves exactly. The order
//! in which states finish then lets [`spread`] carry whole distributions forwards.

mod index;
mod linear;
mod loops;
mod readings;
mod spread;

use std::ops::Range;

use self::{
    index::{Index, Slot},
    loops::{Looping, Way},
    readings::Readings,
};
use crate::{
    Budget, Distribution, Goal, Machine, Means, Next, Stop, Who,
    budget::Meter,
    measure::{Weigh, add_scaled},
};

/// The `low` of a way that leads into no unfinished state.
const NO_LOOP: u32 = u32::MAX;

/// How the player's decisions are made.
enum Player<'a, M: Machine> {
    Plain,
    Best(&'a Goal),
    Following(&'a dyn Fn(M::State) -> M::Choice),
}

/// What an option leads to, if play goes on as the solver would play it.
pub struct Outlook<M: Machine> {
    pub choice: M::Choice,
    pub means: Means<M>,
}

/// Exact odds of one machine. Time is proportional to the results and options that can be
/// reached, and memory to the states.
pub struct Solver<'a, M: Machine> {
    machine: &'a M,
    player: Player<'a, M>,
    meter: Meter<'a>,
    stop: Option<Stop>,
    readings: Readings<M>,
    index: Index<M>,
    states: Vec<M::State>,
    means: Vec<Means<M>>,
    /// Best play's answer in each state; empty without a goal.
    choices: Vec<Option<M::Choice>>,
    /// States that wait for their loop to close.
    looping: Vec<Looping<M>>,
    /// Every state after all that it leads to, loops apart.
    finished: Vec<u32>,
    /// The stretches of `finished` that are loops.
    loops: Vec<Range<usize>>,
}

impl<'a, M: Machine> Solver<'a, M> {
    /// Solves for plain play, or with a goal for best play. Ties go to plain play, then to the
    /// first option.
    pub fn new(machine: &'a M, goal: Option<&'a Goal>, budget: &'a Budget) -> Self {
        Self::with(machine, goal.map_or(Player::Plain, Player::Best), budget)
    }

    fn with(machine: &'a M, player: Player<'a, M>, budget: &'a Budget) -> Self {
        let states = machine.least_states(matches!(player, Player::Best(_)));
        Solver {
            machine,
            player,
            meter: Meter::new(budget),
            stop: budget.allow(states, states.saturating_mul(Self::STATE_BYTES as u64)).err(),
            readings: Readings::default(),
            index: Index::default(),
            states: Vec::new(),
            means: Vec::new(),
            choices: Vec::new(),
            looping: Vec::new(),
            finished: Vec::new(),
            loops: Vec::new(),
        }
    }

    const STATE_BYTES: usize = size_of::<(M::State, Means<M>, Option<M::Choice>, u32)>();

    /// Refuses a machine that is known to be past the budget, without solving anything.
    pub fn fits(&self) -> Result<(), Stop> {
        self.stop.map_or(Ok(()), Err)
    }

    /// What each measure is expected to gain from `state` on; infinite if it grows for ever.
    pub fn means(&mut self, state: M::State) -> Result<Means<M>, Stop> {
        let mut way = Way::default();
        self.follow(&mut way, state, 1.0);
        self.fits().map(|()| way.means)
    }

    /// What each option of the decision at `state` leads to.
    pub fn outlooks(&mut self, state: M::State) -> Result<Vec<Outlook<M>>, Stop> {
        let (machine, mut outlooks) = (self.machine, Vec::new());
        machine.options(state, |choice| outlooks.push(Outlook { choice, means: self.choose(state, choice).means }));
        self.fits().map(|()| outlooks)
    }

    /// The solver's answer to a decision that [`Solver::means`] has reached.
    pub fn choice(&self, state: M::State) -> M::Choice {
        let best = self.index.get(self.machine, state).id().and_then(|id| *self.choices.get(id as usize)?);
        match self.player {
            Player::Following(decide) => decide(state),
            _ => best.unwrap_or_else(|| self.machine.plain(state)),
        }
    }

    /// The distribution of each measure from the machine's start.
    pub fn distributions(&mut self) -> Result<Vec<Distribution>, Stop> {
        self.means(self.machine.start())?;
        if !matches!(self.player, Player::Best(_)) {
            return spread::forwards(self);
        }
        // Walking the chosen play alone finds its own loops, and skips what it never reaches.
        let decide = |state| self.choice(state);
        Solver::with(self.machine, Player::Following(&decide), self.meter.budget).distributions()
    }

    fn bytes(&self) -> usize {
        self.states.len() * Self::STATE_BYTES + self.index.bytes() + self.readings.bytes()
    }

    #[inline]
    fn spend(&mut self, steps: usize) {
        if let Err(stop) = self.meter.spend(steps, self.bytes()) {
            self.stop = Some(stop);
        }
    }

    /// The answer at `state`, if it is a decision with nothing to search.
    #[inline]
    fn settled(&self, state: M::State) -> Option<M::Choice> {
        match (self.machine.next(state), &self.player) {
            (Next::Decide(Who::Gm), _) | (Next::Decide(_), Player::Plain) => Some(self.machine.plain(state)),
            (Next::Decide(_), Player::Following(decide)) => Some(decide(state)),
            _ => None,
        }
    }

    /// Applies a choice and the settled ones after it, whose states are not worth remembering.
    #[inline]
    fn advance(&self, state: M::State, choice: M::Choice, gains: &mut Means<M>) -> M::State {
        let watch = &mut Weigh { row: gains.as_mut(), chance: 1.0 };
        let mut state = self.machine.chosen(state, choice, watch);
        while let Some(choice) = self.settled(state) {
            state = self.machine.chosen(state, choice, watch);
        }
        state
    }

    #[inline]
    fn choose(&mut self, state: M::State, choice: M::Choice) -> Way<M> {
        let mut way = Way { choice: Some(choice), ..Way::default() };
        let after = self.advance(state, choice, &mut way.means);
        self.follow(&mut way, after, 1.0);
        way
    }

    /// Adds to `way` the future of a state that it reaches with this chance.
    #[inline(always)]
    fn follow(&mut self, way: &mut Way<M>, state: M::State, chance: f64) {
        if matches!(self.machine.next(state), Next::Done) {
            way.leaves += chance;
            return;
        }
        let slot = self.index.get(self.machine, state);
        let (id, low) = match slot.id() {
            Some(id) => (id, if slot.is_open() { id } else { NO_LOOP }),
            None if self.stop.is_some() => return,
            None => self.descend(state),
        };
        if low == NO_LOOP {
            way.leaves += chance;
            add_scaled(way.means.as_mut(), self.means[id as usize].as_ref(), chance);
        } else {
            way.low = way.low.min(low);
            way.links.push((id, chance));
        }
    }

    /// A long ritual is thousands of states deep, more than a thread's stack holds.
    #[inline(never)]
    fn descend(&mut self, state: M::State) -> (u32, u32) {
        stacker::maybe_grow(64 << 10, 4 << 20, || self.visit(state))
    }

    /// Gives a new state its id, and the earliest unfinished state that it can lead back to.
    fn visit(&mut self, state: M::State) -> (u32, u32) {
        let id = self.states.len() as u32;
        self.states.push(state);
        self.means.push(Means::<M>::default());
        self.index.set(self.machine, state, Slot::open(id));
        if matches!(self.player, Player::Best(_)) {
            self.choices.push(None);
        }
        let first_looping = self.looping.len();
        let mut ways = Vec::new();
        let way = match (self.machine.next(state), self.settled(state), &self.player) {
            (Next::Roll(roll), ..) => self.roll(state, roll),
            (_, None, &Player::Best(goal)) => self.search(state, goal, &mut ways),
            (_, choice, _) => self.choose(state, choice.unwrap_or_else(|| self.machine.plain(state))),
        };
        if ways.is_empty() && way.low == NO_LOOP {
            self.finish(id, way.means, way.choice);
            return (id, NO_LOOP);
        }
        ways.push(way);
        let low = ways.iter().fold(NO_LOOP, |low, way| low.min(way.low));
        self.looping.push(Looping { id, ways });
        if low < id {
            return (id, low);
        }
        self.close_loop(first_looping);
        (id, NO_LOOP)
    }

    fn roll(&mut self, state: M::State, roll: M::Roll) -> Way<M> {
        let mut way = Way::default();
        let readings = match self.readings.of(self.machine, roll, self.meter.budget) {
            Ok(readings) => readings,
            Err(stop) => {
                self.stop = Some(stop);
                return way;
            }
        };
        self.spend(readings.len());
        for &(reading, chance) in readings.iter() {
            let after = self.machine.rolled(state, reading, &mut Weigh { row: way.means.as_mut(), chance });
            self.follow(&mut way, after, chance);
        }
        way
    }

    /// Tries each option. Those that cannot be compared until a loop closes go to `undecided`,
    /// which with the returned way is in the order that breaks ties.
    fn search(&mut self, state: M::State, goal: &Goal, undecided: &mut Vec<Way<M>>) -> Way<M> {
        let (machine, mut tried) = (self.machine, 1);
        let plain = machine.plain(state);
        let mut best = self.choose(state, plain);
        let mut worth = goal.worth(best.means.as_ref());
        machine.options(state, |choice| {
            if choice == plain {
                return;
            }
            tried += 1;
            let way = self.choose(state, choice);
            let rival = goal.worth(way.means.as_ref());
            if way.low != NO_LOOP || best.low != NO_LOOP {
                undecided.push(std::mem::replace(&mut best, way));
                worth = rival;
            } else if Goal::beats(rival, worth) {
                (best, worth) = (way, rival);
            }
        });
        self.spend(tried);
        best
    }

    fn close_loop(&mut self, first: usize) {
        let members = self.looping.split_off(first);
        if self.stop.is_some() {
            return;
        }
        let goal = if let Player::Best(goal) = self.player { Some(goal) } else { None };
        let from = self.finished.len();
        match loops::solve(members, goal, &mut self.meter) {
            Ok(solved) => solved.for_each(|(id, means, choice)| self.finish(id, means, choice)),
            Err(stop) => self.stop = Some(stop),
        }
        self.loops.push(from..self.finished.len());
    }

    #[inline]
    fn finish(&mut self, id: u32, means: Means<M>, choice: Option<M::Choice>) {
        self.means[id as usize] = means;
        self.index.set(self.machine, self.states[id as usize], Slot::finished(id));
        match self.choices.get_mut(id as usize) {
            Some(best) => *best = choice,
            None => self.finished.push(id),
        }
    }
}
