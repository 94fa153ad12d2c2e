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
    index::{Handle, Index},
    loops::{Looping, Way},
    readings::Readings,
};
use crate::{
    Budget, Distribution, Goal, Machine, Means, Next, Place, Stop, Who,
    budget::Meter,
    measure::{Weigh, add_scaled, weigh},
};

/// The `low` of a state that leads into no unfinished one.
const NO_LOOP: u32 = u32::MAX;

/// A state that is still being solved, and the earliest such state that it can lead back to.
#[derive(Clone, Copy)]
struct Unfinished {
    id: u32,
    low: u32,
}

/// The ways on from a state, kept only if one of them leads to an unfinished state.
struct Waiting<M: Machine> {
    ways: Vec<Way<M>>,
    low: u32,
}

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
    /// The goal's weights, in a row whose length the compiler knows.
    weights: Means<M>,
    meter: Meter<'a>,
    least_states: u64,
    depth: u32,
    stop: Option<Stop>,
    readings: Readings<M>,
    index: Index<M>,
    means: Vec<Means<M>>,
    /// Best play keeps each state's answer, and any other play the state itself.
    choices: Vec<Option<M::Choice>>,
    states: Vec<M::State>,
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
        let mut weights = Means::<M>::default();
        if let Player::Best(goal) = player {
            add_scaled(weights.as_mut(), &goal.0, 1.0);
        }
        Solver {
            machine,
            player,
            weights,
            least_states: states,
            depth: 0,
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
        let mut means = Means::<M>::default();
        self.follow(state, 1.0, &mut means);
        self.fits().map(|()| means)
    }

    /// What each option of the decision at `state` leads to.
    pub fn outlooks(&mut self, state: M::State) -> Result<Vec<Outlook<M>>, Stop> {
        let (machine, mut outlooks) = (self.machine, Vec::new());
        machine.options(state, |choice| outlooks.push(Outlook { choice, means: self.choose(state, choice).0 }));
        self.fits().map(|()| outlooks)
    }

    /// The solver's answer to a decision that [`Solver::means`] has reached.
    pub fn choice(&self, state: M::State) -> M::Choice {
        let best =
            self.index.get(self.machine.place(state), state).id().and_then(|id| *self.choices.get(id as usize)?);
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
        let mut chosen = Solver::with(self.machine, Player::Following(&decide), self.meter.budget);
        chosen.meter.reserved = self.bytes();
        chosen.distributions()
    }

    fn bytes(&self) -> usize {
        self.means.len() * Self::STATE_BYTES + self.index.bytes() + self.readings.bytes()
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) {
        if self.meter.is_due(steps) {
            let share = || self.means.len() as f64 / self.least_states as f64;
            self.stop = self.stop.or(self.meter.check(self.bytes()).and(self.meter.pace(share)).err());
        }
    }

    /// The answer at `state`, if it is a decision with nothing to search.
    #[inline(always)]
    fn settled(&self, state: M::State) -> Option<M::Choice> {
        match (&self.player, self.machine.next(state)) {
            (_, Next::Decide(Who::Gm)) | (Player::Plain, Next::Decide(_)) => Some(self.machine.plain(state)),
            (Player::Following(decide), Next::Decide(_)) => Some(decide(state)),
            _ => None,
        }
    }

    /// Applies a choice and the settled ones after it, whose states are not worth remembering.
    #[inline(always)]
    fn advance(&self, mut state: M::State, choice: M::Choice, gains: &mut Means<M>) -> M::State {
        let mut due = Some(choice);
        while let Some(choice) = due {
            state = self.machine.chosen(state, choice, &mut Weigh { row: gains.as_mut(), chance: 1.0 });
            due = self.settled(state);
        }
        state
    }

    #[inline(always)]
    fn choose(&mut self, state: M::State, choice: M::Choice) -> (Means<M>, Option<Unfinished>) {
        let mut means = Means::<M>::default();
        let after = self.advance(state, choice, &mut means);
        let unfinished = self.follow(after, 1.0, &mut means);
        (means, unfinished)
    }

    /// Adds a state's future to `means`, weighed by a chance, unless that future waits on a loop.
    #[inline(always)]
    fn follow(&mut self, state: M::State, chance: f64, means: &mut Means<M>) -> Option<Unfinished> {
        if matches!(self.machine.next(state), Next::Done) {
            return None;
        }
        let place = self.machine.place(state);
        let slot = self.index.get(place, state);
        let id = match slot.id() {
            Some(id) if slot.is_open() => return Some(Unfinished { id, low: id }),
            Some(id) => id,
            None if self.stop.is_some() => return None,
            None => {
                let id = self.means.len() as u32;
                match self.descend(place, state) {
                    NO_LOOP => id,
                    low => return Some(Unfinished { id, low }),
                }
            }
        };
        add_scaled(means.as_mut(), self.means[id as usize].as_ref(), chance);
        None
    }

    /// A long ritual is thousands of states deep, more than a thread's stack holds.
    #[inline(never)]
    fn descend(&mut self, place: Place, state: M::State) -> u32 {
        self.depth += 1;
        let low = match self.depth % 16 {
            0 => stacker::maybe_grow(256 << 10, 4 << 20, || self.visit(place, state)),
            _ => self.visit(place, state),
        };
        self.depth -= 1;
        low
    }

    /// Solves a new state, or gives the earliest unfinished state that it can lead back to.
    fn visit(&mut self, place: Place, state: M::State) -> u32 {
        let (id, first_looping) = (self.means.len() as u32, self.looping.len());
        let handle = self.index.open(place, state, id);
        self.means.push(Means::<M>::default());
        match self.player {
            Player::Best(_) => self.choices.push(None),
            _ => self.states.push(state),
        }
        let mut waiting = Waiting { ways: Vec::new(), low: NO_LOOP };
        let (means, choice) = match self.machine.next(state) {
            Next::Roll(roll) => (self.roll(state, roll, &mut waiting), None),
            _ => self.decide(state, &mut waiting),
        };
        if waiting.low == NO_LOOP {
            self.finish(id, handle, means, choice);
            return NO_LOOP;
        }
        self.looping.push(Looping { id, handle, ways: waiting.ways });
        if waiting.low < id {
            return waiting.low;
        }
        self.close_loop(first_looping);
        NO_LOOP
    }

    #[inline(always)]
    fn roll(&mut self, state: M::State, roll: M::Roll, waiting: &mut Waiting<M>) -> Means<M> {
        let (machine, mut means) = (self.machine, Means::<M>::default());
        let readings = match self.readings.of(machine, roll, self.meter.budget) {
            Ok(readings) => readings,
            Err(stop) => {
                self.stop = Some(stop);
                return means;
            }
        };
        self.spend(readings.len());
        let (mut leaves, mut links) = (0.0, Vec::new());
        let mut note = |unfinished: Option<Unfinished>, chance: f64| match unfinished {
            None => leaves += chance,
            Some(Unfinished { id, low }) => {
                waiting.low = waiting.low.min(low);
                links.push((id, chance));
            }
        };
        // Results often differ only in their gains. While they do, they are followed as one.
        let (mut alike, mut merging) = (None, true);
        // Summed apart: gains touch one figure and futures the whole row, and mixing the two stalls the processor.
        let mut gains = Means::<M>::default();
        for &(reading, chance) in readings.iter() {
            let after = machine.rolled(state, reading, &mut Weigh { row: gains.as_mut(), chance });
            if merging {
                let (first, sum) = alike.get_or_insert((after, 0.0));
                merging = *first == after;
                if merging {
                    *sum += chance;
                    continue;
                }
            }
            note(self.follow(after, chance, &mut means), chance);
        }
        if let Some((after, chance)) = alike {
            note(self.follow(after, chance, &mut means), chance);
        }
        add_scaled(means.as_mut(), gains.as_ref(), 1.0);
        if !links.is_empty() {
            waiting.ways.push(Way { choice: None, means, leaves, links });
        }
        means
    }

    /// Takes the settled answer, or tries each option and keeps the best. Once an option leads
    /// into a loop they cannot be compared yet, and all wait, in the order that breaks ties.
    #[inline(always)]
    fn decide(&mut self, state: M::State, waiting: &mut Waiting<M>) -> (Means<M>, Option<M::Choice>) {
        let (machine, settled, weights) = (self.machine, self.settled(state), self.weights);
        let first = settled.unwrap_or_else(|| machine.plain(state));
        let (mut best, mut best_means, mut best_worth, mut tried) = (None, Means::<M>::default(), 0.0, 0);
        let mut try_option = |choice| {
            tried += 1;
            let (means, unfinished) = self.choose(state, choice);
            if unfinished.is_some() || waiting.low != NO_LOOP {
                waiting.ways.extend(best.take().map(|best| Way::choosing(best, best_means, None)));
                waiting.ways.push(Way::choosing(choice, means, unfinished.map(|state| state.id)));
                waiting.low = unfinished.map_or(waiting.low, |state| waiting.low.min(state.low));
                return;
            }
            let worth = weigh(weights.as_ref(), means.as_ref());
            if best.is_none() || Goal::beats(worth, best_worth) {
                (best, best_means, best_worth) = (Some(choice), means, worth);
            }
        };
        try_option(first);
        if settled.is_none() {
            machine.options(state, |choice| {
                if choice != first {
                    try_option(choice);
                }
            });
        }
        self.spend(tried);
        (best_means, best)
    }

    #[inline(never)]
    fn close_loop(&mut self, first: usize) {
        let members = self.looping.split_off(first);
        if self.stop.is_some() {
            return;
        }
        let goal = if let Player::Best(goal) = self.player { Some(goal) } else { None };
        let from = self.finished.len();
        match loops::solve(members, goal, &mut self.meter) {
            Ok(solved) => solved.for_each(|(id, handle, means, choice)| self.finish(id, handle, means, choice)),
            Err(stop) => self.stop = Some(stop),
        }
        self.loops.push(from..self.finished.len());
    }

    #[inline(always)]
    fn finish(&mut self, id: u32, handle: Handle, means: Means<M>, choice: Option<M::Choice>) {
        self.means[id as usize] = means;
        self.index.finish(handle);
        match self.choices.get_mut(id as usize) {
            Some(best) => *best = choice,
            None => self.finished.push(id),
        }
    }
}
