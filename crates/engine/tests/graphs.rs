//! The solver on graphs that grow, fall, or never end, whose answers are known in closed form.

use spellwright_engine::*;

/// A result: its chance, the state that it leads to or `None` for the end, and what two measures gain.
type Fall = (f64, Option<i64>, [i64; 2]);

/// Its states are whole numbers, from 0 either way. A function gives each one's ways on.
struct Line<F> {
    ways: F,
    nodes: usize,
}

const START: Node = Node(1);

impl<F: Fn(i64) -> Vec<Vec<Fall>>> Line<F> {
    fn from(&self, node: Node) -> Vec<Vec<Fall>> {
        let half = i64::from(node.0 / 2);
        (self.ways)(if node.0 % 2 == 1 { half } else { -half })
    }

    fn link(&mut self, (chance, to, _): Fall) -> Link {
        let to = to.map_or(Node::END, |state| Node(2 * state.unsigned_abs() as u32 + u32::from(state >= 0)));
        self.nodes = self.nodes.max(to.index() + 1);
        Link { to, chance }
    }
}

impl<F: Fn(i64) -> Vec<Vec<Fall>>> Graph for Line<F> {
    fn measures(&self) -> usize {
        2
    }

    fn nodes(&self) -> usize {
        self.nodes
    }

    fn ways(&mut self, node: Node, ways: &mut Ways) -> Result<(), Stop> {
        for way in self.from(node) {
            for fall @ (chance, _, gains) in way {
                ways.links.push(self.link(fall));
                (0..2).for_each(|measure| ways.gain(measure, chance * gains[measure] as f64));
            }
            ways.close();
        }
        Ok(())
    }

    fn outcomes(&mut self, node: Node, way: usize, outcomes: &mut Outcomes) -> Result<(), Stop> {
        for fall in self.from(node).swap_remove(way) {
            outcomes.add(self.link(fall), fall.2.into_iter());
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        0
    }

    fn may_grow(&self) -> bool {
        true
    }
}

fn plain(roll: impl Fn(i64) -> Vec<Fall>) -> Solver<impl Graph> {
    Solver::over(Line { ways: move |state| vec![roll(state)], nodes: 2 }, None, &Budget::default())
}

/// Makes the most of the first measure.
fn best(ways: impl Fn(i64) -> Vec<Vec<Fall>>) -> Solver<impl Graph> {
    Solver::over(Line { ways, nodes: 2 }, Some(&Goal(vec![1.0, 0.0])), &Budget::default())
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-10 * expected.abs().max(1.0), "{found} should be {expected}");
}

#[test]
fn a_growing_cast_is_followed_until_next_to_nothing_is_left() {
    let mut solver = plain(|heads| vec![(0.5, Some(heads + 1), [0, 0]), (0.5, None, [heads * heads, heads])]);
    assert_close(solver.means_from(START).unwrap()[0], 3.0);
    let remainder = solver.remainder_from(START).unwrap().unwrap();
    assert!(remainder > 0.0 && remainder < MOST_REMAINDER);
    let heads = solver.distributions_from(START, &[1]).unwrap().remove(0);
    (0..30).for_each(|run| assert_close(heads.chance(run), 0.5_f64.powi(run as i32 + 1)));
}

#[test]
fn a_loop_that_comes_back_leaves_no_remainder() {
    let mut solver = plain(|_| vec![(0.999, Some(0), [1, 0]), (0.001, None, [0, 0])]);
    assert_close(solver.means_from(START).unwrap()[0], 999.0);
    assert_eq!(solver.remainder_from(START), Ok(None));
}

#[test]
fn a_walk_that_drifts_home_is_cut_off() {
    let mut solver = plain(|at| vec![(0.25, Some(at + 1), [1, 0]), (0.75, (at > 0).then_some(at - 1), [1, 0])]);
    assert_close(solver.means_from(START).unwrap()[0], 2.0);
}

/// The player may count on for ever, and is paid the count up to a cap.
fn counting(cap: i64) -> Solver<impl Graph> {
    best(move |at| vec![vec![(1.0, None, [at.min(cap), 0])], vec![(1.0, Some(at + 1), [0, 0])]])
}

#[test]
fn best_play_goes_on_only_as_long_as_that_gains() {
    assert_close(counting(50).means_from(START).unwrap()[0], 50.0);
}

#[test]
#[ignore = "it follows millions of states; run it with --release"]
fn best_play_that_gains_by_every_delay_is_refused() {
    assert!(matches!(counting(i64::MAX).means_from(START), Err(Stop::Growing(_))));
}

/// Each turn the first measure rises, or falls, or the cast ends. The second counts the turns that go on.
fn wandering() -> Solver<impl Graph> {
    plain(|_| vec![(0.25, Some(0), [1, 1]), (0.25, Some(0), [-1, 1]), (0.5, None, [0, 0])])
}

/// The chance of wandering this far: `r^|n| / √3`, where `r = 2 - √3`.
fn wandered(total: i64) -> f64 {
    let root = 3.0_f64.sqrt();
    (2.0 - root).powi(total.abs() as i32) / root
}

#[test]
fn a_measure_may_fall_inside_a_loop() {
    let totals = wandering().distributions_from(START, &[0]).unwrap().remove(0);
    (-12..=12).for_each(|total| assert_close(totals.chance(total), wandered(total)));
}

/// The first measure is at least this, or the second is 0.
struct FarOrAtOnce(i64);

impl Event for FarOrAtOnce {
    fn watched(&self) -> Vec<Watched> {
        vec![Watched { measure: 0, steps: Some(vec![self.0]) }, Watched { measure: 1, steps: Some(vec![1]) }]
    }

    fn holds(&self, totals: &[i64]) -> Result<bool, Stop> {
        Ok(totals[0] >= self.0 || totals[1] == 0)
    }
}

#[test]
fn an_event_with_or_follows_a_total_that_passes_its_bound_and_falls_back() {
    for bound in [-7, -1, 1, 2, 7] {
        let far: f64 = (bound..60).map(wandered).sum();
        let at_once = if bound > 0 { 0.5 } else { 0.0 };
        assert_close(wandering().chance_from(START, &FarOrAtOnce(bound)).unwrap(), far + at_once);
    }
}

#[test]
fn a_trap_has_its_chance_and_makes_only_its_own_measure_endless() {
    let mut solver = plain(|at| match at {
        0 => vec![(0.25, Some(1), [0, 0]), (0.75, None, [0, 4])],
        _ => vec![(1.0, Some(1), [-1, 0])],
    });
    assert_eq!(solver.means_from(START).unwrap(), [f64::NEG_INFINITY, 3.0]);
    assert_close(solver.endless_from(START).unwrap(), 0.25);
}

#[test]
fn best_play_stays_in_a_loop_only_if_that_gains() {
    for (each_turn, worth, endless) in [(1, f64::INFINITY, 1.0), (0, -5.0, 0.0), (-1, -5.0, 0.0)] {
        let mut solver = best(move |_| vec![vec![(1.0, Some(0), [each_turn, 0])], vec![(1.0, None, [-5, 0])]]);
        assert_eq!(solver.means_from(START).unwrap()[0], worth);
        assert_eq!(solver.endless_from(START), Ok(endless));
    }
}

#[test]
fn a_very_long_cast_needs_little_stack() {
    const LENGTH: i64 = 100_000;
    let solve = || {
        let mut solver = plain(|at| vec![(1.0, (at + 1 < LENGTH).then_some(at + 1), [1, 0])]);
        assert_close(solver.distributions_from(START, &[0]).unwrap()[0].chance(LENGTH), 1.0);
        // One loop through every state, which is gone round twice on average.
        let mut solver = plain(|at| match at {
            LENGTH => vec![(0.5, Some(0), [0, 0]), (0.5, None, [0, 0])],
            _ => vec![(1.0, Some(at + 1), [1, 0])],
        });
        assert_close(solver.means_from(START).unwrap()[0], 2.0 * LENGTH as f64);
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(solve).unwrap().join().unwrap();
}
