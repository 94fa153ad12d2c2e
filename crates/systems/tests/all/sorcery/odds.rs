//! The odds questions, against published figures and against Icepool and Storm.

use proptest::prelude::*;
use spellwright_kit::Sweep;

use super::*;

fn means(rules: &Rules, question: &str, flags: &str) -> Vec<f64> {
    ask(rules, &query(question, flags))[0].measures.values().map(|measured| measured.mean).collect()
}

#[test]
fn checks_match_the_published_odds() {
    for (pool, success) in [("b", 1.0 / 3.0), ("yr", 25.0 / 72.0), ("yp", 11.0 / 24.0), ("YYpp", 217.0 / 384.0)] {
        close(means(&rules(), "check", &format!("pool={pool}"))[0], success);
    }
    let icepool = [0.7122529145, 1.916666666667, 1.666666666667, 0.511108170543, 1.0 / 3.0, 1.0 / 6.0];
    means(&rules(), "check", "pool=4y2g3b2r3p2k").into_iter().zip(icepool).for_each(|(got, want)| close(got, want));
}

#[test]
fn rituals_match_icepool() {
    let cases = [
        (
            1,
            "willpower=3 rituals=0 magic_rating=2 difficulty=simple complexity=5 strain_threshold=13",
            [1.0, 2.878343412657, 0.0, 0.0],
        ),
        (
            1,
            "willpower=3 rituals=2 magic_rating=1 difficulty=2 complexity=5 strain_threshold=13",
            [0.992621190615, 4.426583274273, 6.898348040271, 0.029012208552],
        ),
        (
            1,
            "willpower=4 rituals=3 magic_rating=5 difficulty=hard complexity=27 strain_threshold=14 strain=3",
            [8.179113e-6, 5.03254102693, 13.397883593632, 0.999999537226],
        ),
        (
            1,
            "willpower=2 rituals=4 magic_rating=4 difficulty=hard complexity=12 strain_threshold=12 assistants=2 assistant_magic_rating=1 assistant_strain_threshold=5 setbacks=1",
            [0.638995587026, 8.778976234393, 20.983602505141, 0.527538223486],
        ),
        (
            3,
            "willpower=4 rituals=3 magic_rating=2 difficulty=average complexity=14 strain_threshold=10 boosts=1",
            [0.99592782182, 5.608637363518, 3.882929510768, 0.01527823569],
        ),
    ];
    for (max_boosts, flags, icepool) in cases {
        let rules = house(&format!("[sorcery]\nmax_boosts = {max_boosts}"));
        means(&rules, "ritual", flags).into_iter().zip(icepool).for_each(|(got, want)| close(got, want));
    }
}

#[test]
fn best_play_matches_storm() {
    let flags = "willpower=4 rituals=3 magic_rating=3 difficulty=hard complexity=10,27 strain_threshold=14";
    let rows = ask(&rules(), &Query { maximize: Some("complete".into()), ..query("ritual", flags) });
    close(rows[0].goal.unwrap(), 0.6900201843217177);
    close(rows[1].goal.unwrap(), 0.00016243958339434705);

    let flags = "willpower=3 rituals=3 magic_rating=2 difficulty=easy,average,hard complexity=12 strain_threshold=12";
    let maximize = Some("10*complete - 8*collapsed - 0.1*checks - 0.05*strain".into());
    let best = Query { maximize, ..query("ritual", flags) };
    let rules = house("[sorcery]\nmax_boosts = 2");
    let simulated = ask(&rules, &Query { simulate: Some(3000), ..best.clone() });
    let storm = [9.32642953909894, 4.1713191426792156, -0.2594274358762103];
    for ((exact, simulated), storm) in ask(&rules, &best).iter().zip(simulated).zip(storm) {
        close(exact.goal.unwrap(), storm);
        assert!((simulated.goal.unwrap() - storm).abs() < 0.5);
    }
}

#[test]
fn power_checks_follow_the_force_die() {
    close(means(&rules(), "street", "magic_rating=1")[0], 5.0 / 12.0);
    close(means(&rules(), "street", "magic_rating=2 path=black")[0], 1.0 - 25.0 / 144.0);
    // Every face has pips, so borrowing always works: on the seven dark faces, at one strain.
    let row =
        &ask(&rules(), &Query { maximize: Some("worked - 0.1*strain".into()), ..query("street", "magic_rating=1") })[0];
    close(row.mean("worked"), 1.0);
    close(row.mean("flips"), 7.0 / 12.0);
    close(row.mean("strain"), 7.0 / 12.0);
}

#[test]
fn a_ritual_that_cannot_advance_takes_for_ever() {
    let rules = house("[sorcery.dice]\ng = ['A']\nb = ['-']");
    let means =
        means(&rules, "ritual", "willpower=2 rituals=0 magic_rating=1 difficulty=0 complexity=3 strain_threshold=9");
    assert_eq!(means[..2], [0.0, f64::INFINITY]);
}

#[test]
fn bad_questions_name_their_cause() {
    let ritual = "rituals=1 magic_rating=1 difficulty=1 complexity=5 strain_threshold=9";
    for (question, flags, cause) in [
        ("check", "pool=2x".into(), "write it like 2y1g3p"),
        ("check", "pool=2y3".into(), "write it like 2y1g3p"),
        ("check", "pool=101y100p".into(), "limit of 200"),
        ("ritual", format!("willpower=2 strain=10 {ritual}"), "past a threshold of 9"),
        ("ritual", format!("willpower=200 {ritual}"), "limit of 200"),
    ] {
        let refusal = query(question, &flags).rows(&rules(), &Budget::default()).unwrap_err();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn machines_conform_under_house_rules() {
    let flags = "willpower=2 rituals=1 magic_rating=2 difficulty=0,1,3 complexity=3 strain_threshold=4";
    for text in
        ["max_boosts = 0", "max_boosts = 2\nboost_cost = 2\nstrain_per_threat = 2\nspare_downgrades_remove = true"]
    {
        Sweep::new(&house(&format!("[sorcery]\n{text}")), &query("ritual", flags))
            .unwrap()
            .check_conformance()
            .unwrap();
    }
    Sweep::new(&rules(), &query("street", "magic_rating=3 points=1,4 destiny=yes,no"))
        .unwrap()
        .check_conformance()
        .unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn best_play_is_never_worse(willpower in 1..4, difficulty in 0..4, complexity in 1..7, threshold in 1..8, fear in 0..9) {
        let flags = format!("willpower={willpower} rituals=2 magic_rating=2 difficulty={difficulty} complexity={complexity} strain_threshold={threshold}");
        let plain = &ask(&rules(), &query("ritual", &flags))[0];
        let best = &ask(&rules(), &Query { maximize: Some(format!("complete - {fear}*collapsed")), ..query("ritual", &flags) })[0];
        prop_assert!(best.goal.unwrap() >= plain.mean("complete") - f64::from(fear) * plain.mean("collapsed") - 1e-12);
        prop_assert!(plain.mean("complete") + plain.mean("collapsed") >= 1.0 - 1e-12);
    }
}

#[test]
fn an_events_cost_does_not_follow_its_bounds() {
    let flags = "willpower=4 rituals=3 magic_rating=3 difficulty=hard complexity=12 strain_threshold=14";
    let asked = |event: &str| {
        let budget = spellwright_engine::Budget::default();
        let query = spellwright_kit::Query { chance: Some(event.into()), ..query("ritual", flags) };
        (query.rows(&rules(), &budget).unwrap().swap_remove(0), budget.spent())
    };
    let (_, near) = asked("complete and checks <= 100 and strain <= 100");
    let (row, far) = asked("complete and checks <= 1000000 and strain <= 1000000");
    close(row.chance.unwrap(), row.mean("complete"));
    assert!(far <= near, "{far} steps against {near}");
}
