use rand::SeedableRng;
use spellwright_engine::{Pool, Rolled, Roller};
use spellwright_kit::{Finished, Id, Line, testing::Evening};
use spellwright_lab::Playtest;

use super::*;

/// Ubiquity casts that each had this mean of a measure, and fell as given.
fn casts(measure: &str, mean: f64, seen: impl IntoIterator<Item = i64>) -> Exhibit {
    let (mut playtest, kind) = (Playtest::default(), rules().game("ubiquity").unwrap().casts()[0].kind);
    for seen in seen {
        let (measures, expected) = ([(measure.into(), seen)].into(), [(measure.into(), mean)].into());
        let (system, title) = ("ubiquity".into(), String::new());
        playtest.add(&[], &[Finished { character: Id(1), system, kind: kind.into(), title, measures, expected }]);
    }
    playtest.exhibits(&rules()).remove(0)
}

fn dice(rolls: impl IntoIterator<Item = Rolled>) -> Exhibit {
    let mut playtest = Playtest::default();
    rolls.into_iter().for_each(|rolled| playtest.add(&[Line::from("").with(rolled)], &[]));
    playtest.exhibits(&rules()).remove(0)
}

fn typed(faces: &[(u32, usize)]) -> Exhibit {
    let d6 = Pool::numbers([(6, 1)]);
    dice(faces.iter().flat_map(|(face, times)| vec![d6.enter(&face.to_string()).unwrap(); *times]))
}

#[test]
fn yes_or_no_outcomes_get_the_binomial_test() {
    // 15 or more heads in 20 tosses is 21,700 in 2^20, and the tables give 6 to 14 as the 95% range.
    let exhibit = casts("cast", 0.5, (0..20).map(|at| i64::from(at < 15)));
    assert_near(&column(&exhibit, "By luck"), &[2.0 * 21_700.0 / 1_048_576.0]);
    assert_eq!(exhibit.table.rows[0][3].to_string(), "6 to 14");
    assert!(said(&exhibit).contains("hardly explains cast (15 against 10)"));
    assert!(said(&casts("cast", 0.5, (0..20).map(|at| i64::from(at < 14)))).starts_with("Nothing in 20 casts"));
}

#[test]
fn counts_are_judged_only_with_enough_casts() {
    let few = casts("burn", 1.0, [6, 6, 6]);
    assert!(said(&few).contains("too few") && few.table.rows[0][3].to_string() == "too few to say");
    assert!(said(&casts("burn", 2.0, [0, 4].repeat(15))).starts_with("Nothing in 30 casts"));
    assert!(said(&casts("burn", 2.0, [3, 5].repeat(15))).contains("hardly explains burn (120 against 60)"));
    // Something rare that has not happened yet is no surprise.
    assert!(said(&casts("burn", 0.02, [0; 30])).starts_with("Nothing in 30 casts"));
}

#[test]
fn faces_get_the_chi_squared_test() {
    // These counts give 13.4 on 5 degrees of freedom, which the tables put at 2%.
    let exhibit = typed(&[(1, 5), (2, 8), (3, 9), (4, 8), (5, 10), (6, 20)]);
    assert!((column(&exhibit, "By luck")[1] - 0.0199).abs() < 1e-4);
    assert!(said(&exhibit).contains("do not look fair") && said(&exhibit).contains("Real d6 faces"));
    assert!(said(&typed(&[(6, 5)])).contains("too few rolls"));
}

#[test]
fn fair_dice_seldom_raise_an_alarm() {
    let (pool, mut roller) = (Pool::numbers([(6, 1), (10, 2)]), Roller::seed_from_u64(1));
    let mut campaign = || said(&dice((0..100).map(|_| pool.roll(&mut roller))));
    let alarms = (0..200).filter(|_| campaign().contains("do not look fair")).count();
    assert!((1..=18).contains(&alarms), "{alarms}");
}

#[test]
fn real_play_is_held_against_the_odds_of_each_cast() {
    let (mut evening, mut playtest) = (Evening::new(rules()), Playtest::default());
    evening.play("new-wicche | name=Ansa | study=WST");
    for rolled in ["9,8", "1,1"] {
        let done = evening.play(&format!("Ansa: cast | spell=Ward | rolled={rolled} | auto"));
        playtest.add(&done.lines, &done.finished);
    }
    let rows = playtest.exhibits(&rules()).remove(0).table.rows;
    let successes = rows.iter().find(|row| row[0] == "Successes".into()).unwrap();
    assert_eq!([successes[1].to_string(), successes[2].to_string()], ["1", "0.30"]);
}
