use proptest::prelude::*;
use spellwright_engine::Who;
use spellwright_kit::Sweep;

use super::*;

const FIREBALL: &str = "skill=10 total=9 stun=1 opposed=5 damage=4";
const GOAL: &str = "damage - burn - 5*stunned - 0.5*style_spent";

#[test]
fn plain_play_agrees_with_icepool() {
    let expected = [
        ("skill=1 total=1 stun=1".into(), [0.5, 1.0, 1.0, 0.0, 0.0, 0.0]),
        (
            "skill=16 total=20 stun=1".into(),
            [0.9999543802958831, 2.989732929000518, 2.4353661383735115, 0.6247906873140018, 0.0, 0.0],
        ),
        (
            format!("{FIREBALL} defense=2 targets=1"),
            [0.9978071666059201, 2.2454613955378138, 1.718210123024106, 0.5269339048991242, 0.0, 3.143711109473939],
        ),
        (
            format!("{FIREBALL} style=2 defense=5 targets=4"),
            [
                0.9978071666059201,
                2.2454613955378138,
                0.458848028757926,
                0.08767844755766419,
                1.25936209426618,
                6.398994464742733,
            ],
        ),
        (
            "skill=9 total=5 opposed=3 damage=2 defense=2 targets=2".into(),
            [0.9970476363987189, 1.5116101638559485, 0.6157582174882634, 0.04017699445830658, 0.0, 2.2136890901655875],
        ),
    ];
    for (flags, means) in expected {
        let row = answer(&rules(), &query(&flags, None));
        row.measures.values().zip(means).for_each(|(ours, theirs)| assert_near(ours.mean, theirs));
    }
}

#[test]
fn best_play_agrees_with_icepool() {
    let crowd = "stun=1 opposed=5 damage=4 defense=3 targets=4";
    for (flags, goal, worth) in [
        (format!("skill=6 total=9 {crowd}"), GOAL, -0.2284581853796226),
        (format!("skill=10 total=9 {crowd}"), GOAL, 6.723683779685588),
        (format!("skill=10 total=13 style=3 {crowd}"), GOAL, 6.33867628078834),
        ("skill=9 total=5 opposed=3 defense=2 targets=2".into(), "damage - burn", -0.562380850315094),
        ("skill=9 total=5 opposed=3 damage=2 defense=2 targets=2".into(), "damage - burn", 1.6147701385006883),
    ] {
        assert_near(answer(&rules(), &query(&flags, Some(goal))).goal.unwrap(), worth);
    }
}

#[test]
fn burn_follows_the_house_rules() {
    // One die for Total 3 ends after 1, 2 or 3 rounds, with chances 1/2, 1/4 and 1/4 and no extras.
    let burn = |rules| answer(&rules, &query("skill=1 total=3", None)).mean("burn");
    assert_near(burn(rules()), 1.0 / 2.0 + 3.0 / 4.0 + 6.0 / 4.0);
    assert_near(burn(house(GENTLE)), 1.0 / 2.0 + 2.0 / 4.0 + 3.0 / 4.0);
}

#[test]
fn the_machine_conforms() {
    for (rules, flags) in [
        (rules(), "skill=5 total=6 style=0,2 opposed=0,2 damage=2 defense=2 targets=2"),
        (house(GENTLE), "skill=4 total=3 stun=0 style=1 opposed=1 damage=0,1 targets=1"),
        (house("ubiquity.casting = { first_burn = 0, burn_growth = 3 }"), "skill=3 total=5 style=1"),
    ] {
        Sweep::new(&rules, &query(flags, None)).unwrap().check_conformance().unwrap();
    }
}

#[test]
fn simulating_best_play_reproduces_its_value() {
    let exact = query(&format!("{FIREBALL} style=1 defense=3 targets=2"), Some(GOAL));
    let played = Query { simulate: Some(8000), seed: 3, ..exact.clone() };
    let [exact, played] = [exact, played].map(|query| answer(&rules(), &query).goal.unwrap());
    assert!((exact - played).abs() < 0.25, "{exact} and {played}");
}

#[test]
fn the_forecast_and_live_play_agree_with_the_odds() {
    let odds = answer(&rules(), &query(&format!("{FIREBALL} style=2 defense=3 targets=2"), None));
    let mut evening = with_whispin(rules());
    evening.play("Whispin: style | points=2");
    let (fresh, cast) = (evening.table.clone(), "Whispin: cast | spell=Fireball | nameless=2 | defense=3");
    let preview = evening.scene(Who::Player).preview(&evening.parse(cast).0, &Budget::default()).unwrap();
    let figures = preview.forecast.unwrap().figures;
    for (name, measure) in &odds.measures {
        assert_near(figures.iter().find(|figure| figure.name == *name).unwrap().mean, measure.mean);
    }

    let casts: Vec<_> = (0..200)
        .map(|_| {
            evening.table = fresh.clone();
            evening.play(&format!("{cast} | auto")).finished.remove(0).measures
        })
        .collect();
    for (measure, margin) in [("rounds", 0.15), ("burn", 0.3), ("style_spent", 0.25), ("damage", 0.9)] {
        let seen = casts.iter().map(|cast| cast[measure] as f64).sum::<f64>() / casts.len() as f64;
        assert!((seen - odds.mean(measure)).abs() < margin, "{measure} averages {seen}");
    }
}

#[test]
fn a_huge_pool_is_refused_by_its_limit() {
    let refusal = query("skill=9999999 total=9", None).rows(&rules(), &Budget::default()).unwrap_err();
    assert!(refusal.message.contains("200"), "{refusal}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn best_play_is_never_worse_than_plain(
        (skill, total, style, opposed, defense) in (1..9, 1..10, 0..4, 0..5, 0..5),
        weights in proptest::array::uniform6(-4..5),
    ) {
        let flags = format!("skill={skill} total={total} style={style} opposed={opposed} defense={defense} damage=2 targets=2");
        let plain = answer(&rules(), &query(&flags, None));
        let terms = || plain.measures.iter().zip(weights);
        let goal: String = terms().map(|((name, _), weight)| format!("{weight:+}*{name}")).collect();
        let worth: f64 = terms().map(|((_, measured), weight)| measured.mean * f64::from(weight)).sum();
        prop_assert!(answer(&rules(), &query(&flags, Some(&goal))).goal.unwrap() >= worth - 1e-9);
    }
}

#[test]
fn the_question_says_that_damage_takes_a_target() {
    let question = <Ubiquity as spellwright_kit::System>::questions().remove(0);
    assert_says(&(question.form)(&rules()).field("targets").unwrap().help, "no damage");
}
