//! Whole distributions, carried forwards from the start and freed behind.

use super::{Solver, linear::Eliminated};
use crate::{Distribution, Machine, Means, Measure, Next, Stop, measure::Weigh};

/// Chances below this are dropped. Even millions of them add up to far less than 1e-10.
const NEGLIGIBLE: f64 = 1e-21;
/// A loop is followed until this share of what entered it is left.
const TAIL: f64 = 1e-15;
const CACHED_CELLS: usize = 1 << 21;

/// How a state is reached: with what chance, and with how much of each measure so far.
///
/// Most measures have one value in most states. Such a spread holds only its `low`.
struct Arrival {
    chance: f64,
    spreads: Box<[Distribution]>,
}

impl Arrival {
    fn never(measures: usize) -> Arrival {
        Arrival { chance: 0.0, spreads: vec![Distribution::default(); measures].into() }
    }

    fn chances(&self, measure: usize) -> &[f64] {
        match self.spreads[measure].chances.as_slice() {
            [] => std::slice::from_ref(&self.chance),
            chances => chances,
        }
    }

    fn cells(&self) -> usize {
        self.spreads.iter().map(|spread| spread.chances.len()).sum()
    }

    /// What it takes up beside its chances, in cells.
    fn overhead(&self) -> usize {
        size_of_val(&*self.spreads) / 8
    }

    /// Takes in a share of another arrival, moved by a step's gains. Returns the cells added.
    #[inline(always)]
    fn join(&mut self, from: &Arrival, share: f64, gains: &[f64]) -> usize {
        let mut grown = 0;
        for (measure, ((mine, theirs), gain)) in self.spreads.iter_mut().zip(&from.spreads).zip(gains).enumerate() {
            let (low, before) = (theirs.low + *gain as i64, mine.chances.len());
            if before == 0 {
                if theirs.chances.is_empty() && (self.chance == 0.0 || mine.low == low) {
                    mine.low = low;
                    continue;
                }
                if self.chance > 0.0 {
                    mine.chances.push(self.chance);
                }
            }
            mine.add(low, from.chances(measure), share);
            grown += mine.chances.len() - before;
        }
        self.chance += from.chance * share;
        grown
    }
}

/// One result or settled choice. `to` is `None` where the cast ends.
struct Step<M: Machine> {
    chance: f64,
    gains: Means<M>,
    to: Option<u32>,
}

struct Walk<'s, 'a, M: Machine> {
    solver: &'s mut Solver<'a, M>,
    arrivals: Vec<Option<Arrival>>,
    end: Arrival,
    cells: usize,
    /// The states that are not yet behind it, nor in hand.
    left: usize,
}

pub(super) fn forwards<M: Machine>(solver: &mut Solver<'_, M>) -> Result<Vec<Distribution>, Stop> {
    let measures = M::Measure::ALL.len();
    let arrivals = std::iter::repeat_with(|| None).take(solver.states.len()).collect();
    solver.meter.begin_pass();
    let mut walk = Walk { left: solver.finished.len(), solver, arrivals, end: Arrival::never(measures), cells: 0 };
    let start = walk.step(walk.solver.machine.start(), 1.0, Means::<M>::default());
    walk.send(&Arrival { chance: 1.0, ..Arrival::never(measures) }, std::slice::from_ref(&start))?;

    let (mut loops_left, mut steps) = (walk.solver.loops.len(), Vec::new());
    while walk.left > 0 {
        let left = walk.left;
        if let Some(members) = walk.solver.loops[..loops_left].last().filter(|members| members.end == left).cloned() {
            (walk.left, loops_left) = (members.start, loops_left - 1);
            walk.cross_loop(walk.solver.finished[members].to_vec())?;
            continue;
        }
        walk.left -= 1;
        let id = walk.solver.finished[walk.left];
        if let Some(arrival) = walk.take(id) {
            walk.steps(id, &mut steps)?;
            walk.send(&arrival, &steps)?;
        }
    }
    let end = walk.end;
    Ok((0..measures).map(|m| Distribution { low: end.spreads[m].low, chances: end.chances(m).to_vec() }).collect())
}

impl<M: Machine> Walk<'_, '_, M> {
    #[inline(always)]
    fn step(&self, state: M::State, chance: f64, gains: Means<M>) -> Step<M> {
        let machine = self.solver.machine;
        let to = if matches!(machine.next(state), Next::Done) {
            None
        } else {
            self.solver.index.get(machine.place(state), state).id()
        };
        Step { chance, gains, to }
    }

    fn steps(&mut self, id: u32, steps: &mut Vec<Step<M>>) -> Result<(), Stop> {
        let (machine, state) = (self.solver.machine, self.solver.states[id as usize]);
        let mut gains = Means::<M>::default();
        steps.clear();
        let Next::Roll(roll) = machine.next(state) else {
            let choice = self.solver.settled(state).unwrap_or_else(|| machine.plain(state));
            let after = self.solver.advance(state, choice, &mut gains);
            steps.push(self.step(after, 1.0, gains));
            return Ok(());
        };
        for &(reading, chance) in self.solver.readings.of(machine, roll, self.solver.meter.budget)?.iter() {
            gains = Means::<M>::default();
            let after = machine.rolled(state, reading, &mut Weigh { row: gains.as_mut(), chance: 1.0 });
            steps.push(self.step(after, chance, gains));
        }
        Ok(())
    }

    fn take(&mut self, id: u32) -> Option<Arrival> {
        let mut arrival = self.arrivals[id as usize].take()?;
        self.cells -= arrival.cells() + arrival.overhead();
        arrival.spreads.iter_mut().for_each(|spread| spread.trim(NEGLIGIBLE));
        (arrival.chance > NEGLIGIBLE).then_some(arrival)
    }

    fn send(&mut self, from: &Arrival, steps: &[Step<M>]) -> Result<(), Stop> {
        for step in steps.iter().filter(|step| step.chance * from.chance > NEGLIGIBLE) {
            let to = match step.to {
                Some(id) => self.arrivals[id as usize].get_or_insert_with(|| {
                    self.cells += from.overhead();
                    Arrival::never(from.spreads.len())
                }),
                None => &mut self.end,
            };
            self.cells += to.join(from, step.chance, step.gains.as_ref());
        }
        self.spend(steps.len() * (2 + from.cells() / 8), 0)
    }

    fn spend(&mut self, steps: usize, more_cells: usize) -> Result<(), Stop> {
        let bytes = self.solver.bytes() + size_of_val(self.arrivals.as_slice()) + 8 * (self.cells + more_cells);
        self.solver.meter.spend(steps, bytes)?;
        // Once most casts have ended, most of the states that are left are too unlikely to follow.
        self.solver.meter.pace(|| (1.0 - self.left as f64 / self.arrivals.len() as f64).max(self.end.chance))
    }

    /// Works out every visit to a loop's states, then sends on what leaves them.
    fn cross_loop(&mut self, ids: Vec<u32>) -> Result<(), Stop> {
        let entries: Vec<Option<Arrival>> = ids.iter().map(|id| self.take(*id)).collect();
        if entries.iter().all(Option::is_none) {
            return Ok(());
        }
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for id in &ids {
            let mut steps = Vec::new();
            self.steps(*id, &mut steps)?;
            // A loop finishes with its latest state first.
            let member = |step: &Step<M>| ids.binary_search_by(|id| step.to.cmp(&Some(*id))).ok();
            let within = steps.extract_if(.., |step| member(step).is_some());
            inside.push(within.map(|step| Step { to: member(&step).map(|at| at as u32), ..step }).collect());
            outside.push(steps);
        }
        let leaves = outside.iter().map(|steps| steps.iter().map(|step| step.chance).sum()).collect();
        let the_loop = Loop { entries, inside, leaves };
        if outside.iter().all(Vec::is_empty) {
            self.stay(&the_loop);
            return Ok(());
        }
        let mut visits: Vec<Arrival> = ids.iter().map(|_| Arrival::never(M::Measure::ALL.len())).collect();
        for measure in 0..M::Measure::ALL.len() {
            for (visit, mut spread) in visits.iter_mut().zip(self.circle(&the_loop, measure)?) {
                visit.chance = spread.chances.iter().sum();
                spread.trim(NEGLIGIBLE);
                if spread.chances.len() == 1 {
                    spread.chances.clear();
                }
                visit.spreads[measure] = spread;
            }
        }
        visits.iter().zip(&outside).try_for_each(|(visit, steps)| self.send(visit, steps))
    }

    /// In a loop with no way out, a measure that stands still has its last value; the rest have none.
    fn stay(&mut self, the_loop: &Loop<M>) {
        let grows = |measure: usize| the_loop.inside.iter().flatten().any(|step| step.gains.as_ref()[measure] != 0.0);
        for entry in the_loop.entries.iter().flatten() {
            let mut kept = Arrival { chance: entry.chance, spreads: entry.spreads.clone() };
            (0..kept.spreads.len()).filter(|m| grows(*m)).for_each(|m| kept.spreads[m].chances = vec![0.0]);
            self.cells += self.end.join(&kept, 1.0, Means::<M>::default().as_ref());
        }
    }

    /// Each member's visits by the value of one measure, solved a value at a time from the lowest.
    fn circle(&mut self, the_loop: &Loop<M>, measure: usize) -> Result<Vec<Distribution>, Stop> {
        let size = the_loop.entries.len();
        let mut rises = Vec::new();
        let level = Eliminated::new(size, &mut self.solver.meter, |member, row| {
            let mut leaves = the_loop.leaves[member];
            for step in &the_loop.inside[member] {
                let (to, gain) = (step.to.unwrap_or(0) as usize, step.gains.as_ref()[measure]);
                assert!(gain >= 0.0, "`{}` falls inside a loop", M::Measure::ALL[measure].name);
                if gain == 0.0 {
                    row[to] += step.chance;
                } else {
                    leaves += step.chance;
                    rises.push((member, gain as usize * size + to, step.chance));
                }
            }
            leaves
        })?;

        let entries = || the_loop.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.as_ref()?)));
        let low = entries().map(|(_, entry)| entry.spreads[measure].low).min().unwrap_or(0);
        // A row of members for each value.
        let mut visits: Vec<f64> = Vec::new();
        let add = |visits: &mut Vec<f64>, at: usize, chance: f64| {
            if visits.len() <= at {
                visits.resize((at / size + 1) * size, 0.0);
            }
            visits[at] += chance;
        };
        for (member, entry) in entries() {
            for (value, chance) in ((entry.spreads[measure].low - low) as usize..).zip(entry.chances(measure)) {
                add(&mut visits, value * size + member, *chance);
            }
        }
        let tail = TAIL * visits.iter().sum::<f64>();
        let mut row = 0;
        while row < visits.len() {
            level.visit(&mut visits[row..row + size]);
            let fading = row + size == visits.len() && visits[row..].iter().sum::<f64>() < tail;
            for &(member, offset, chance) in rises.iter().filter(|_| !fading) {
                let rising = visits[row + member] * chance;
                if rising > NEGLIGIBLE {
                    add(&mut visits, row + offset, rising);
                }
            }
            // Once the visits outgrow the processor's cache, the same work takes several times as long.
            let slowdown = if visits.len() > CACHED_CELLS { 4 } else { 1 };
            self.spend(slowdown * (size + level.size() + rises.len()), 2 * visits.len())?;
            row += size;
        }
        let column = |member: usize| visits[member..].iter().step_by(size).copied().collect();
        Ok((0..size).map(|member| Distribution { low, chances: column(member) }).collect())
    }
}

/// A loop's members: how each is entered, its steps to other members, and its chance of leaving.
struct Loop<M: Machine> {
    entries: Vec<Option<Arrival>>,
    inside: Vec<Vec<Step<M>>>,
    leaves: Vec<f64>,
}
