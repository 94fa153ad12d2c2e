use proptest::prelude::*;
use spellwright_engine::Budget;
use spellwright_kit::{Layer, Query, Row, Sweep};

use super::{assert_close, assert_says, rules, table};

fn query(question: &str, flags: &str) -> Query {
    let given = flags.split_whitespace().map(|flag| flag.split_once('=').unwrap());
    Query::means("wicche", question, given.map(|(name, value)| (name.into(), value.into())).collect())
}

fn ask(house: &str, query: &Query) -> Row {
    query.rows(&rules(house), &Budget::default()).unwrap().remove(0)
}

#[test]
fn option_b_has_ironsworns_published_odds_but_no_cap() {
    let published = [
        ("situational=-1", [30, 140, 430]),
        ("level=0", [55, 190, 355]),
        ("level=1", [91, 238, 271]),
        ("level=2", [139, 262, 199]),
        ("level=3", [199, 262, 139]),
        ("level=4", [271, 238, 91]),
        ("level=4 situational=1", [355, 190, 55]),
    ];
    for (flags, counts) in published {
        let row = ask("option = 'b'", &query("cast", flags));
        for (measure, count) in ["successes", "wavers", "failures"].into_iter().zip(counts) {
            assert_close(row.mean(measure) * 600.0, count.into());
        }
    }
}

#[test]
fn plain_play_agrees_with_icepool() {
    let answers = [
        ("cast", "level=2 situational=1", "made", 0.72),
        ("cast", "option=b level=4", "flourishes", 0.065),
        ("cast", "option=b", "exhausted", 0.075),
        ("cast", "fatigue=3 rolls=6", "successes", 0.658822859375),
        ("cast", "level=4 fatigue=3 rolls=6", "exhausted", 0.991696234375),
        ("cast", "option=b rolls=2", "wavers", 0.6270833333333333),
        ("cast", "option=b level=4 fatigue=3 rolls=6", "made", 4.7546579923446),
        ("career", "to_level=1", "casts", 37.65924828125),
        ("career", "rest_every=never", "casts", 97.64876204952186),
        ("career", "option=b", "casts", 85.44289905323095),
        ("career", "rest_every=7", "casts", 77.46981405083017),
        ("career", "option=b level=2 rest_every=4", "casts", 24.983046847419477),
    ];
    for (question, flags, measure, mean) in answers {
        assert_close(ask("", &query(question, flags)).mean(measure), mean);
    }
}

#[test]
fn best_play_agrees_with_icepool_and_with_its_own_simulation() {
    let answers =
        [("level=1", 0.3797317375151219), ("level=3", 2.0579559536387633), ("option=b level=1", -0.09833333333333338)];
    for (flags, worth) in answers {
        let goal = Some("made - failures - 3*exhausted".into());
        let best = Query { maximize: goal, ..query("cast", &format!("{flags} rolls=10")) };
        assert_close(ask("", &best).goal.unwrap(), worth);
        let simulated = ask("", &Query { simulate: Some(5000), ..best }).goal.unwrap();
        assert!((simulated - worth).abs() < 0.2, "{simulated} against {worth}");
    }
}

#[test]
fn a_career_that_cannot_advance_is_never() {
    for means in [true, false] {
        assert!(ask("a.success = 30", &Query { means, ..query("career", "") }).mean("casts").is_infinite());
        // A natural 20 succeeds while rested, but an exhausted wicche who never rests is stuck.
        assert!(ask("a.success = 20", &Query { means, ..query("career", "") }).mean("casts").is_infinite());
    }
    assert_close(ask("a.success = 20", &query("career", "to_level=1 rest_every=1")).mean("casts"), 400.0);
    assert_close(ask("", &query("career", "level=4")).mean("casts"), 0.0);
}

#[test]
fn machines_conform_under_house_rules() {
    let odd = "fatigue_clock = 1\npractice_circle = 2\nb.ties_win = true\nmarks.success = { practice = 3, makes = 2 }";
    for house in ["", odd] {
        for query in [query("cast", "option=a,b level=3 rolls=3"), query("career", "option=b level=3 rest_every=3")] {
            Sweep::new(&rules(house), &query).unwrap().check_conformance().unwrap();
        }
    }
}

#[test]
fn live_batches_agree_with_the_odds() {
    const BATCHES: u32 = 250;
    let mut evening = table("option = 'b'");
    let (start, mut made, mut exhausted) = (evening.table.clone(), 0.0, 0.0);
    for _ in 0..BATCHES {
        let cast = evening.play("Gothel: cast | rolls=4 | auto").finished.remove(0);
        made += cast.measures["made"] as f64 / f64::from(BATCHES);
        exhausted += cast.measures["exhausted"] as f64 / f64::from(BATCHES);
        evening.table = start.clone();
    }
    let odds = ask("", &query("cast", "option=b level=2 rolls=4"));
    assert!((made - odds.mean("made")).abs() < 0.2 && (exhausted - odds.mean("exhausted")).abs() < 0.1);
}

#[test]
fn bad_questions_name_the_fix() {
    let cases = [
        ("cast", "level=5", "from 0 to 4"),
        ("cast", "situational=2", "from -1 to 1"),
        ("cast", "rolls=9999999", "from 1 to 200"),
        ("cast", "option=c", "choose a or b"),
        ("career", "level=3 to_level=2", "already past level 2"),
        ("career", "rest_every=0", "from 1 to 200"),
    ];
    for (question, flags, fix) in cases {
        assert_says(&query(question, flags).rows(&rules(""), &Budget::default()).unwrap_err().message, fix);
    }
}

#[test]
fn house_rules_that_could_not_be_played_are_refused() {
    let cases = [
        ("lowest_modifier", "6", "above `highest_modifier`"),
        ("a.waver", "17", "cannot need more than a success"),
        ("fatigue_clock", "0", "from 1 to 20"),
        ("spheres.Deep Sea.keywords", "brine", "one word"),
        ("paths.Circle.unit", "ring", "either stands"),
        ("consequences.rows.2.does", "fatige", "did you mean `fatigue`"),
        ("goals.win", "maade", "did you mean `made`"),
        ("fiats", "{Compelling=false, Divining=false, Summoning=false, Transmuting=false, Warding=false}", "from 1 to"),
    ];
    for (key, value, fix) in cases {
        let layer = Layer::setting(&format!("wicche.{key}"), value).unwrap();
        assert_says(&rules("").with([layer]).unwrap_err().message, fix);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn best_play_is_never_worse_than_plain(
        option in "[ab]", level in 0..=4, fatigue in 0..=4, rolls in 1..12_i32, dread in 0.0..6.0_f64,
    ) {
        let plain = query("cast", &format!("option={option} level={level} fatigue={fatigue} rolls={rolls}"));
        let row = ask("", &plain);
        assert_close(row.mean("made") + row.mean("failures"), rolls.into());
        let best = ask("", &Query { maximize: Some(format!("made - failures - {dread}*exhausted")), ..plain });
        prop_assert!(best.goal.unwrap() >= row.mean("made") - row.mean("failures") - dread * row.mean("exhausted") - 1e-9);
    }
}
