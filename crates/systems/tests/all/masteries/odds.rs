//! Exact odds and best play. The long figures are Icepool's, and a separate search's for best play.

use proptest::prelude::*;
use spellwright_engine::Budget;
use spellwright_kit::{Query, Sweep};
use spellwright_systems::rules;

use super::{ALL_SIX, DREAM, GRIM, ask, assert_near, house, query};

const GOAL: &str = "points - 20*disasters - 10*barred - 6*prices - 5*deprived";

#[test]
fn plain_play_agrees_with_icepool() {
    let figures = [
        ("die=d4", "points", 11.0 / 3.0),
        ("die=d4", "deprived", 1.0 / 6.0),
        ("", "points", 28.0 / 3.0),
        ("die=20", "points", 34.0 / 3.0),
        ("die=d10 mastery=primordial", "points", 4.25),
        ("die=d4 casts=5", "points", 13.15869341563786),
        ("die=d4 casts=5", "worked", 3.5887345679),
        ("die=d8 casts=5", "deprived", 0.0354938272),
        ("die=d12 casts=5", "points", 43.0336934156),
        ("die=d8 casts=5 mastery=primordial", "barred", 5.0 / 6.0),
        ("die=d8 casts=5 mastery=primordial", "prices", 5.0 / 6.0),
    ];
    for (flags, measure, expected) in figures {
        assert_near(ask(&rules(), flags, None)[0].mean(measure), expected);
    }
}

#[test]
fn a_tripled_d4_has_gaps() {
    let rows = Query { means: false, ..query("die=d4", None) }.rows(&rules(), &Budget::default()).unwrap();
    let points: Vec<(i64, f64)> = rows[0].measures["points"].distribution.as_ref().unwrap().iter().collect();
    let in_72nds: Vec<(i64, f64)> = points.iter().map(|(value, chance)| (*value, (chance * 72.0).round())).collect();
    assert_eq!(in_72nds, [(1, 13.), (2, 13.), (3, 16.), (4, 13.), (5, 4.), (6, 7.), (9, 3.), (12, 3.)]);
}

#[test]
fn best_play_agrees_with_a_separate_search() {
    let figures = [
        ("die=d4 ingredients=3 artifacts=2", 7.5),
        ("die=d4 casts=6 ingredients=3", 19.008744855967077),
        ("die=d8 casts=6 artifacts=2", 35.9085219478738),
        ("die=d12 casts=6 ingredients=3 artifacts=2", 71.40333504801097),
        ("mastery=primordial die=d4 casts=6", 0.0),
        ("mastery=primordial die=d4 casts=6 ingredients=3 artifacts=2", 16.208290466392317),
        ("mastery=primordial die=d8 casts=6 ingredients=3", 23.643604252400547),
        ("mastery=primordial die=d12 casts=6 ingredients=3 artifacts=2", 43.32092335390946),
    ];
    for (flags, expected) in figures {
        assert_near(ask(&rules(), flags, Some(GOAL))[0].goal.unwrap(), expected);
    }
}

#[test]
fn a_goal_may_prize_what_players_fear() {
    // One ingredient reaches the bar from a 2, and five reach it from anywhere.
    let rows = ask(&rules(), "mastery=primordial ingredients=1,5", Some("barred"));
    assert_near(rows[0].mean("barred"), 2.0 / 6.0);
    assert_near(rows[1].mean("barred"), 1.0);
    // The fewest points: always move to 1 and roll a d10, draining nothing.
    assert_near(ask(&rules(), "ingredients=5 artifacts=3", Some("-points"))[0].mean("points"), 5.5);
}

#[test]
fn blind_ingredients_shift_every_face() {
    // Up by one, a d12 meets the checks 2, 3, 4, 5, 6 and 6: two d12s, two d20s and two tripled d10s.
    let blind = house("[masteries]\ningredients_after_roll = false").unwrap();
    assert_near(ask(&blind, "ingredients=1", Some("points"))[0].mean("points"), (6.5 + 10.5 + 16.5) / 3.0);
}

#[test]
fn our_tables_are_balanced_against_forces() {
    let rows = ask(&rules(), "die=d10 casts=6 mastery=forces,divine,aberrant,essence,chaos", None);
    let points: Vec<f64> = rows.iter().map(|row| row.mean("points")).collect();
    for (at, mean) in points.iter().enumerate().skip(1) {
        assert!((0.5..=1.25).contains(&(mean / points[0])), "{points:?}");
        assert!(points[..at].iter().all(|other| (other - mean).abs() > 0.5), "{points:?}");
    }
}

#[test]
fn our_tables_offer_a_choice_and_deplete_only_on_a_1_or_a_6() {
    let rules = rules();
    for name in ["Divine", "Aberrant", "Essence", "Chaos"] {
        let table = rules.value(&["masteries", "tables", name]).unwrap();
        let rows = table["rows"].as_array().unwrap();
        assert_eq!(table["source"].as_str(), Some("ours"));
        assert!(rows.windows(2).any(|pair| pair[0]["roll"] == pair[1]["roll"]), "{name}");
        for row in rows.iter().filter(|row| row.get("deplete").is_some()) {
            assert!(["[1, 1]", "[6, 6]"].contains(&row["roll"].to_string().as_str()), "{name}");
        }
    }
}

#[test]
fn every_table_conforms() {
    let settings = [
        (rules(), format!("mastery={ALL_SIX} die=d8 casts=2 ingredients=2 artifacts=1")),
        (house(DREAM).unwrap(), "mastery=dream die=d4,d20 casts=3 artifacts=2".into()),
        (house(GRIM).unwrap(), "mastery=forces,primordial casts=2 ingredients=2".into()),
    ];
    for (rules, flags) in settings {
        Sweep::new(&rules, &query(&flags, None)).unwrap().check_conformance().unwrap();
    }
}

#[test]
fn simulating_best_play_reproduces_its_value() {
    let exact = query("mastery=chaos casts=3 ingredients=2 artifacts=1", Some(GOAL));
    let simulated = Query { simulate: Some(10_000), seed: 3, ..exact.clone() };
    let [exact, simulated] =
        [exact, simulated].map(|it| it.rows(&rules(), &Budget::default()).unwrap()[0].goal.unwrap());
    assert!((exact - simulated).abs() < 1.0, "{exact} against {simulated}");
}

#[test]
fn a_search_past_the_limits_is_refused_before_it_starts() {
    let budget = Budget::default();
    let huge = query("die=d20 casts=200 ingredients=100 artifacts=100", Some(GOAL));
    assert!(huge.rows(&rules(), &budget).unwrap_err().message.contains("limit"));
    assert_eq!(budget.spent(), 0);
    assert!(query("casts=201", None).rows(&rules(), &budget).unwrap_err().message.contains("1 to 200"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn best_play_beats_plain_play_and_never_minds_more_supplies(
        mastery in prop::sample::select(ALL_SIX.split(',').collect::<Vec<_>>()),
        die in prop::sample::select(vec![4, 8, 12]),
        weights in prop::array::uniform6(-9..10),
    ) {
        let measures = ["points", "worked", "disasters", "barred", "prices", "deprived"];
        let goal: String = measures.iter().zip(weights).map(|(name, weight)| format!("{weight:+}*{name}")).collect();
        let flags = format!("mastery={mastery} die={die} casts=3");
        let plain = &ask(&rules(), &flags, None)[0];
        let plain: f64 = measures.iter().zip(weights).map(|(name, weight)| plain.mean(name) * f64::from(weight)).sum();
        let best = ask(&rules(), &format!("{flags} ingredients=0,2 artifacts=0,1"), Some(&goal));
        let [bare, artifact, ingredients, both] = [0, 1, 2, 3].map(|at| best[at].goal.unwrap() + 1e-9 * (at + 1) as f64);
        prop_assert!(plain <= bare && bare <= artifact.min(ingredients) && artifact.max(ingredients) <= both);
    }
}
