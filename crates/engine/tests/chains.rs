//! The drivers on small games whose answers are known in closed form.

use proptest::prelude::*;
use rand::SeedableRng;
use spellwright_engine::*;

measures! {
    enum Walked { Won = chance("won", "won"), Bets = count("bets", "bets") }
}

/// Gambler's ruin on a d10, with the option of walking away after any bet.
#[derive(Debug)]
struct Ruin {
    purse: i32,
    target: i32,
    wins: i32,
    losses: i32,
}

impl Machine for Ruin {
    /// The purse, and whether a bet is on.
    type State = (i32, bool);
    type Roll = ();
    type Reading = i32;
    type Choice = bool;
    type Measure = Walked;
    type Fact = ();

    fn start(&self) -> (i32, bool) {
        (self.purse, true)
    }
    fn next(&self, (purse, betting): (i32, bool)) -> Next<()> {
        match betting {
            _ if purse == 0 || purse == self.target => Next::Done,
            true => Next::Roll(()),
            false => Next::Decide(Who::Player),
        }
    }
    fn pool(&self, (): ()) -> Pool {
        Pool::numbers([(10, 1)])
    }
    fn read(&self, (): (), tally: Tally) -> i32 {
        i32::from(tally[0] <= self.wins) - i32::from(tally[0] > 10 - self.losses)
    }
    fn rolled(&self, (purse, _): (i32, bool), change: i32, watch: &mut impl Watch<Walked, ()>) -> (i32, bool) {
        watch.gain(Walked::Bets, 1);
        watch.gain(Walked::Won, i32::from(purse + change == self.target));
        (purse + change, false)
    }
    fn options(&self, _: (i32, bool), offer: impl FnMut(bool)) {
        [false, true].into_iter().for_each(offer);
    }
    fn plain(&self, _: (i32, bool)) -> bool {
        true
    }
    fn chosen(&self, (purse, _): (i32, bool), again: bool, _: &mut impl Watch<Walked, ()>) -> (i32, bool) {
        (if again { purse } else { 0 }, true)
    }
    fn place(&self, (purse, betting): (i32, bool)) -> Place {
        // Too tight on purpose: larger purses are hashed.
        Place::ZERO.digit(purse, 4).digit(betting, 2)
    }
}

fn means(game: &Ruin, goal: Option<&Goal>) -> [f64; 2] {
    Solver::new(game, goal, &Budget::default()).means(game.start()).unwrap()
}

/// Best play by plain value iteration, which shares nothing with the solver.
fn iterated(game: &Ruin, cost: f64) -> f64 {
    let (up, down) = (f64::from(game.wins) / 10.0, f64::from(game.losses) / 10.0);
    let mut worth = vec![0.0; game.target as usize + 1];
    worth[game.target as usize] = 1.0;
    let bet = |w: &[f64], n: usize| up * w[n + 1] + down * w[n - 1] + (1.0 - up - down) * w[n] - cost;
    for _ in 0..5000 {
        (1..game.target as usize).for_each(|n| worth[n] = bet(&worth, n).max(0.0));
    }
    bet(&worth, game.purse as usize)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_fair_gambler_follows_the_textbook(purse in 1..9, more in 1..9) {
        let [won, bets] = means(&Ruin { purse, target: purse + more, wins: 5, losses: 5 }, None);
        prop_assert!((won - f64::from(purse) / f64::from(purse + more)).abs() < 1e-12);
        prop_assert!((bets - f64::from(purse * more)).abs() < 1e-10);
    }

    #[test]
    fn best_play_matches_value_iteration(purse in 1..5, more in 1..5, wins in 1..6, losses in 1..6, cost in 0.0..0.1_f64) {
        let (game, goal) = (Ruin { purse, target: purse + more, wins, losses }, Goal(vec![1.0, -cost]));
        prop_assert!((goal.worth(&means(&game, Some(&goal))) - iterated(&game, cost)).abs() < 1e-9);
    }
}

#[test]
fn a_looping_game_conforms() {
    conformance::check(&Ruin { purse: 2, target: 6, wins: 4, losses: 3 });
}

#[test]
fn waiting_for_one_win_is_geometric() {
    let game = Ruin { purse: 1, target: 2, wins: 3, losses: 0 };
    let odds = Solver::new(&game, None, &Budget::default()).distributions().unwrap();
    for bets in 1..60 {
        assert!((odds[1].chance(bets) - 0.3 * 0.7_f64.powi(bets as i32 - 1)).abs() < 1e-14);
    }
}

#[test]
fn a_game_that_cannot_end_takes_for_ever_unless_best_play_walks_away() {
    let game = Ruin { purse: 1, target: 2, wins: 0, losses: 0 };
    assert_eq!(means(&game, None), [0.0, f64::INFINITY]);
    assert_eq!(means(&game, Some(&Goal(vec![1.0, -0.1]))), [0.0, 1.0]);
    let odds = Solver::new(&game, None, &Budget::default()).distributions().unwrap();
    assert_eq!((odds[0].chance(0), odds[1].iter().count()), (1.0, 0));
    let endless = simulate(&game, 1, &mut Roller::seed_from_u64(1), &Budget::default(), |_| true);
    assert!(matches!(endless, Err(Stop::Endless(_))));
}

#[test]
fn ties_go_to_plain_play() {
    let game = Ruin { purse: 2, target: 4, wins: 5, losses: 5 };
    assert_eq!(means(&game, Some(&Goal(vec![0.0, 0.0]))), means(&game, None));
}

#[test]
fn a_very_long_game_does_not_overflow_the_stack() {
    let [_, bets] = means(&Ruin { purse: 1, target: 50_001, wins: 5, losses: 0 }, None);
    assert!((bets - 100_000.0).abs() < 1e-4);
}

#[test]
fn budgets_stop_the_work() {
    let game = Ruin { purse: 1, target: 1_000_000, wins: 5, losses: 0 };
    let stop = |budget: &Budget| Solver::new(&game, None, budget).means(game.start()).unwrap_err();
    assert_eq!(stop(&Budget::new(50_000, u64::MAX)), Stop::Work(50_000));
    assert_eq!(stop(&Budget::new(u64::MAX, 1 << 20)), Stop::Memory(1 << 20));
    let cancelled = Budget::default();
    cancelled.cancel();
    assert_eq!(stop(&cancelled), Stop::Cancelled);
}
