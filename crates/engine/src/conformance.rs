//! The checks that every machine must pass. They panic, for use in tests.

use rand::SeedableRng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Budget, Goal, Machine, Means, Measure, Next, Numbered, Place, Play, Roller, Solver, Unwatched};

const CASTS: usize = 1500;

/// Checks every state that any play can reach, so give it a small machine.
pub fn check<M: Machine>(machine: &M) {
    check_states(machine);
    check_play(machine, None);
    // Each measure is prized and shunned in turn, so that every option gets its chance.
    for shift in 0..2 {
        let weights = (0..M::Measure::ALL.len()).map(|at| [1.0, -0.7][(at + shift) % 2] / (1 + at) as f64);
        check_play(machine, Some(&Goal(weights.collect())));
    }
}

fn check_states<M: Machine>(machine: &M) {
    let (mut seen, mut places) = (FxHashSet::default(), FxHashMap::default());
    let mut readings = FxHashMap::default();
    let mut waiting = vec![machine.start()];
    while let Some(state) = waiting.pop() {
        if !seen.insert(state) {
            continue;
        }
        let saved = serde_json::to_string(&state).expect("a state can be saved");
        assert_eq!(serde_json::from_str::<M::State>(&saved).ok(), Some(state), "a state survives saving");
        match machine.next(state) {
            Next::Done => continue,
            Next::Roll(roll) => {
                let readings = readings.entry(roll).or_insert_with(|| {
                    let outcomes: Vec<_> = machine.pool(roll).outcomes().collect();
                    let weight: f64 = outcomes.iter().map(|(_, chance)| chance).sum();
                    assert!((weight - 1.0).abs() < 1e-12, "the weights at {state:?} add up to {weight}");
                    outcomes.into_iter().map(|(tally, _)| machine.read(roll, tally)).collect::<FxHashSet<_>>()
                });
                waiting.extend(readings.iter().map(|reading| machine.rolled(state, *reading, &mut Unwatched)));
            }
            Next::Decide(_) => {
                let options = Play::at(state).options(machine);
                assert!(options.contains(&machine.plain(state)), "plain play is not on offer at {state:?}");
                for (at, choice) in options.iter().enumerate() {
                    assert!(!options[..at].contains(choice), "{choice:?} is offered twice at {state:?}");
                    waiting.push(machine.chosen(state, *choice, &mut Unwatched));
                }
            }
        }
        let place = machine.place(state);
        if let Some(twin) = places.insert(place.number(), state).filter(|_| place != Place::NONE) {
            panic!("{state:?} and {twin:?} share a place");
        }
    }
}

/// Means, distributions and seeded live play must agree, and best play must not lose to plain play.
fn check_play<M: Machine>(machine: &M, goal: Option<&Goal>) {
    let budget = Budget::default();
    let mut solver = Solver::new(machine, goal, &budget);
    let means = solver.means(machine.start()).expect("the machine is small");
    if let Some(goal) = goal {
        let plain = Solver::new(machine, None, &budget).means(machine.start()).expect("the machine is small");
        let (best, plain) = (goal.worth(means.as_ref()), goal.worth(plain.as_ref()));
        assert!(best >= plain - 1e-9, "best play is worth {best}, and plain play {plain}");
    }
    let mut roller = Roller::seed_from_u64(7);
    let casts: Vec<Means<M>> = (0..CASTS).map(|_| play(machine, &solver, &mut roller)).collect();
    for (at, odds) in solver.distributions().expect("the machine is small").iter().enumerate() {
        let (about, mean) = (M::Measure::ALL[at], means.as_ref()[at]);
        let name = about.name;
        assert!((odds.at_least(i64::MIN) - 1.0).abs() < 1e-10, "the chances of `{name}` do not add up to 1");
        assert!((odds.mean() - mean).abs() < 1e-9 * mean.abs().max(1.0), "`{name}` has two means");
        assert!(!about.is_chance || odds.iter().all(|(value, _)| value == 0 || value == 1), "`{name}` is not 0 or 1");
        let variance: f64 = odds.iter().map(|(value, chance)| chance * (value as f64 - mean).powi(2)).sum();
        let live = casts.iter().map(|cast| cast.as_ref()[at]).sum::<f64>() / CASTS as f64;
        let allowed = 5.0 * (variance / CASTS as f64).sqrt() + 2.0 / CASTS as f64;
        assert!((live - mean).abs() <= allowed, "`{name}` averages {live} in play, but {mean} by the odds");
    }
}

fn play<M: Machine>(machine: &M, solver: &Solver<Numbered<'_, M>>, roller: &mut Roller) -> Means<M> {
    let mut play = Play::at(machine.start());
    loop {
        match machine.next(play.state) {
            Next::Done => return play.measures,
            Next::Decide(_) => play.choose(machine, solver.choice(play.state)),
            Next::Roll(roll) => play.roll(machine, machine.read(roll, machine.pool(roll).roll(roller).tally)),
        }
    }
}
