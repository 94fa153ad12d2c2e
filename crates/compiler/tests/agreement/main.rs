//! Generated rulebooks, on which the optimised odds, play and simulation must all agree with a plain reference.
//!
//! `SEEDS=50000 cargo test --release -p spellwright-compiler` tries many more.

#![allow(unreachable_pub)]

mod enumeration;
mod generator;
mod reference;
mod tree;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rand::{RngExt, SeedableRng};
use spellwright_compiler::{Book, Casting, Due, Reply, check};
use spellwright_engine::{Budget, Distribution, Event, Goal, Roller, Sample, Solvable, Solver, Stop, Watched};
use spellwright_syntax::{Source, Span, declarations, formula};

use crate::{
    enumeration::{Enumeration, Free, Totals},
    reference::{Effects, Halt, State, Value},
    tree::{Face, MEASURES, Rulebook, face_text},
};

const ALL: [usize; 4] = [0, 1, 2, 3];
const CASTS: u64 = 40;

/// Gives each seed's rulebook to `agree`, which says whether it was small enough to compare.
fn for_each_rulebook(agree: fn(&Trial, &mut Roller) -> Option<()>) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |number| number.parse().unwrap());
    let first = setting("FIRST_SEED", 0);
    let seeds = setting("SEEDS", 80);
    let mut compared = 0;
    for seed in first..first + seeds {
        let rulebook = generator::rulebook(seed);
        let text = rulebook.to_string();
        let tried = std::panic::catch_unwind(|| agree(&Trial::of(rulebook), &mut Roller::seed_from_u64(seed)));
        compared += u64::from(tried.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")).is_some());
    }
    println!("{compared} of {seeds} were compared");
    assert!(compared >= seeds / 2);
}

struct Trial {
    rulebook: Rulebook,
    book: Book,
    casting: Casting,
}

impl Trial {
    fn of(rulebook: Rulebook) -> Trial {
        let source = Arc::new(Source::new("generated", &rulebook.to_string()));
        let lines = source.text().lines().scan(0, |start, line| {
            let span = Span::from(*start..*start + line.len());
            *start = span.end + 1;
            Some(span)
        });
        let parsed = declarations(&source, &[lines.collect()]);
        let book = check(&source, &parsed, &[]).unwrap_or_else(|mistakes| panic!("{}", source.tell(&mistakes)));
        Trial { casting: book.casts[0].given(&rulebook.inputs), rulebook, book }
    }

    fn hand(&self, faces: &[Face]) -> spellwright_compiler::Hand {
        faces.iter().map(|face| self.book.symbols.face(&formula(&face_text(*face), &[]).unwrap()).unwrap()).collect()
    }

    fn reply(&self, due: &Due, value: &Value) -> Reply {
        match (due, value) {
            (Due::Option(_), Value::Number(option)) => Reply::Option(*option as usize),
            (_, Value::Number(amount)) => Reply::Amount(*amount),
            (_, Value::Hand(faces)) => Reply::Dice(self.hand(faces)),
        }
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{what} is {found}, and should be {expected}");
}

/// Whatever turns up in a sample must be possible.
fn assert_possible(sample: &Sample<'_>, exact: &[Distribution]) {
    for ((seen, exact), name) in sample.distributions().iter().zip(exact).zip(MEASURES) {
        for (value, share) in seen.iter() {
            let chance = exact.chance(value);
            assert!(
                chance > 0.0 && (share - chance).abs() < 0.6,
                "{name} was {value} in {share} of casts, not {chance}"
            );
        }
    }
}

/// One measure is at least a bound, and (or) another is at most one.
struct Bounds {
    measures: [usize; 2],
    bounds: [i64; 2],
    needs_both: bool,
    names_steps: bool,
}

impl Bounds {
    fn any(roller: &mut Roller) -> Bounds {
        let first = roller.random_range(0..4_u32);
        Bounds {
            measures: [first as usize, (first + roller.random_range(1..4)) as usize % 4],
            bounds: [roller.random_range(-2..9), roller.random_range(-2..9)],
            needs_both: roller.random(),
            names_steps: roller.random_range(0..4) > 0,
        }
    }
}

impl Event for Bounds {
    fn watched(&self) -> Vec<Watched> {
        let steps = |at: usize| self.names_steps.then(|| vec![self.bounds[at] + at as i64]);
        (0..2).map(|at| Watched { measure: self.measures[at], steps: steps(at) }).collect()
    }

    fn holds(&self, totals: &[i64]) -> Result<bool, Stop> {
        let met = [totals[0] >= self.bounds[0], totals[1] <= self.bounds[1]];
        Ok(if self.needs_both { met[0] && met[1] } else { met[0] || met[1] })
    }
}

fn expectation(endings: &BTreeMap<Totals, f64>, of: impl Fn(&Totals) -> i64) -> f64 {
    endings.iter().map(|(totals, chance)| of(totals) as f64 * chance).sum()
}

#[test]
fn plain_play_has_the_odds_of_an_enumeration() {
    for_each_rulebook(|trial, roller| {
        let endings = Enumeration::of(&trial.rulebook, Free::Nobody)?.endings()?;
        let budget = Budget::default();
        let (graph, start) = trial.casting.graph(false, &budget);
        let mut solver = Solver::over(graph, None, &budget);
        let means = solver.means_from(start).unwrap().to_vec();
        let distributions = solver.distributions_from(start, &ALL).unwrap();
        for (at, name) in MEASURES.iter().enumerate() {
            assert_close(means[at], expectation(&endings, |totals| totals[at]), name);
            let expected: Distribution = endings.iter().map(|(totals, chance)| (totals[at], *chance)).collect();
            for (value, _) in expected.iter().chain(distributions[at].iter()) {
                assert_close(distributions[at].chance(value), expected.chance(value), &format!("{name} = {value}"));
            }
        }
        for event in [Bounds::any(roller), Bounds::any(roller)] {
            let expected =
                expectation(&endings, |totals| event.holds(&event.measures.map(|at| totals[at])).unwrap().into());
            assert_close(solver.chance_from(start, &event).unwrap(), expected, "the event");
        }
        let mut sample = Sample::new(ALL.len(), None);
        trial.casting.simulate(CASTS, None, &mut sample, roller, &budget).unwrap();
        assert_possible(&sample, &distributions);
        Some(())
    });
}

#[test]
fn best_play_is_worth_what_a_full_search_finds() {
    for_each_rulebook(|trial, roller| {
        let enumeration = Enumeration::of(&trial.rulebook, Free::Player)?;
        let goal = Goal(ALL.map(|_| f64::from(roller.random_range(-2..=3))).into());
        let budget = Budget::default();
        let (graph, start) = trial.casting.graph(true, &budget);
        let mut solver = Solver::over(graph, Some(&goal), &budget);
        let means = solver.means_from(start).unwrap().to_vec();
        assert_close(goal.worth(&means), enumeration.best(&goal.0), &format!("{goal:?}"));
        let distributions = solver.distributions_from(start, &ALL).unwrap();
        for ((distribution, mean), name) in distributions.iter().zip(means).zip(MEASURES) {
            assert_close(distribution.mean(), mean, name);
        }
        let mut sample = Sample::new(ALL.len(), None);
        trial.casting.simulate(CASTS, Some(&mut solver), &mut sample, roller, &budget).unwrap();
        assert_possible(&sample, &distributions);
        Some(())
    });
}

#[test]
fn a_line_is_reached_just_when_some_play_reaches_it() {
    for_each_rulebook(|trial, _| {
        let expected = Enumeration::of(&trial.rulebook, Free::Everyone)?.marks;
        let text = trial.rulebook.to_string();
        let passages = trial.casting.reach(usize::MAX, &Budget::default()).unwrap();
        let said = passages.iter().flat_map(|passage| text[passage.range()].split("say \"").skip(1));
        assert_eq!(BTreeSet::from_iter(said.map(|line| line.split(':').next().unwrap().parse().unwrap())), expected);
        Some(())
    });
}

#[test]
fn play_asks_and_ends_as_the_reference_does() {
    for_each_rulebook(|trial, roller| (0..5).try_for_each(|_| play_side_by_side(trial, roller)));
}

fn play_side_by_side(trial: &Trial, roller: &mut Roller) -> Option<()> {
    let mut state = State::first(&trial.rulebook);
    let mut effects = Effects::default();
    let mut replies = Vec::new();
    let mut below = |bound: usize| roller.random_range(0..bound as u32) as usize;
    // The reference goes first, since it may find the cast too large.
    loop {
        let halt = state.go_on(&trial.rulebook, &mut effects);
        let reply = match &halt {
            Halt::Roll(dice) => {
                let mut hand = Vec::from_iter(dice.iter().map(|faces| faces[below(faces.len())]));
                hand.sort_unstable();
                Value::Hand(hand)
            }
            Halt::Choice { replies, .. } => replies[below(replies.len())].clone(),
            Halt::Over => break,
            Halt::TooLarge | Halt::Returned(_) => return None,
        };
        state.replies.push(reply.clone());
        replies.push((halt, reply));
    }
    let mut play = trial.casting.play().unwrap();
    for (halt, reply) in replies {
        let due = play.due().clone();
        match (&halt, &due) {
            (Halt::Roll(dice), Due::Roll(pool)) => {
                let sides = pool.iter().flat_map(|dice| vec![dice.die.sides(); dice.count as usize]);
                assert!(sides.eq(dice.iter().map(Vec::len)), "{due:?} should be {halt:?}");
            }
            (Halt::Choice { replies, .. }, _) => {
                assert_eq!(due.plain(), Some(trial.reply(&due, &replies[0])));
                assert!(replies.iter().all(|reply| play.allows(&trial.reply(&due, reply))));
            }
            _ => panic!("{due:?} should be {halt:?}"),
        }
        play.reply(&trial.reply(&due, &reply)).unwrap();
    }
    assert_eq!(play.due(), &Due::Over);
    assert_eq!(play.measures(), [&state.measures[..], &[effects.tally]].concat());
    assert_eq!(play.said(), Vec::from_iter(effects.said.iter().map(|(mark, value)| format!("{mark}: {value}"))));
    Some(())
}
