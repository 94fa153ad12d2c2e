//! Figures that were worked out elsewhere.

use serde_json::Value;

use crate::*;

fn query(words: &[String]) -> Query {
    let system = words[0].trim_end_matches(".md").into();
    let mut query = Query { system, question: words[1].clone(), ..Query::default() };
    let flags: Vec<&str> = words[2..].iter().flat_map(|word| word.splitn(2, '=')).collect();
    let mut flags = flags.into_iter();
    while let Some((flag, value)) = flags.next().zip(flags.next()) {
        match flag {
            "--maximize" => query.maximize = Some(value.into()),
            "--set" => drop(query.set.insert(value.into(), flags.next().unwrap().into())),
            _ => drop(query.given.insert(flag[2..].replace('-', "_"), value.into())),
        }
    }
    query
}

fn assert_agrees(row: &Value, expected: &Value, question: &str) {
    match expected {
        Value::Object(figures) => {
            figures.iter().for_each(|(key, figure)| assert_agrees(&row[key], figure, &format!("{question} {key}")));
        }
        figure => assert_close(row.as_f64().unwrap_or(0.0), figure.as_f64().unwrap(), question),
    }
}

/// `answers.json` holds what Icepool and Storm gave for models of these eight, written by hand.
#[test]
fn eight_rulebooks_agree_with_other_solvers() {
    let answers: Value = serde_json::from_str(&sample("answers.json")).unwrap();
    assert_eq!(answers.as_object().unwrap().len(), 18);
    for (question, expected) in answers.as_object().unwrap() {
        let words = shlex::split(question).unwrap();
        let rules = Rulebook::read(&words[0], &sample(&words[0])).unwrap().among(&Rules::new(&[])).unwrap();
        let means = !expected.to_string().contains("distribution");
        let rows = Query { means, ..query(&words) }.rows(&rules, &Budget::default()).unwrap();
        let rows: Vec<Value> = rows.iter().map(|row| serde_json::to_value(row).unwrap()).collect();
        for expected in expected.as_array().unwrap() {
            let given = expected["given"].as_object().unwrap();
            let row = rows.iter().find(|row| given.iter().all(|(input, value)| row["given"][input] == *value));
            assert_agrees(row.unwrap(), expected, question);
        }
    }
}

#[test]
fn well_known_rolls_have_their_published_means() {
    let exploding = "while yes:\n    face = roll d6\n    power += face\n    if face < 6:\n        break";
    for (steps, mean) in [
        ("power = highest(roll 4d6, 3)", 15869.0 / 1296.0),
        ("power = highest(roll 2d20)", 13.825),
        ("power = lowest(roll 2d20)", 7.175),
        ("power = highest(roll 3d20)", 15.4875),
        (exploding, 4.2),
    ] {
        assert_close(answer(&spell(steps), means()).mean("power"), mean, steps);
    }
}

#[test]
fn the_pass_line_wins_244_in_495_at_craps() {
    let steps = "point = roll 2d6
if point == 7 or point == 11:
    power = 1
elif point > 3 and point < 12:
    while yes:
        dice = roll 2d6
        if dice == point:
            power = 1
        if dice == point or dice == 7:
            stop";
    assert_close(answer(&spell(steps), means()).mean("power"), 244.0 / 495.0, "craps");
}

#[test]
fn three_dice_against_two_win_both_2890_in_7776_at_risk() {
    let steps = "attack = highest(roll 3d6, 2)
defence = roll 2d6
power = (1 if highest(attack) > highest(defence) else 0) + (1 if lowest(attack) > lowest(defence) else 0)";
    let row = answer(&spell(steps), Query::default());
    let wins = row.measures["power"].distribution.as_ref().unwrap();
    for (battles, ways) in [(0, 2275.0), (1, 2611.0), (2, 2890.0)] {
        assert_close(wins.chance(battles), ways / 7776.0, "risk");
    }
}

#[test]
fn best_play_gets_five_of_a_kind_in_4_6_percent_of_turns() {
    let steps = "dice = roll 5d6
repeat 2:
    again = choose \"Roll which again?\" from dice
    dice = join(without(dice, again), roll (count(again)) d6)
power = 1 if alike(dice) == 5 else 0";
    assert_close(answer(&spell(steps), best("power")).mean("power"), 2_783_176.0 / 60_466_176.0, "five of a kind");
}

#[test]
fn all_six_faces_take_14_7_rolls_to_collect() {
    let steps = "seen = 0\nwhile seen < 6:\n    power += 1\n    if roll d6 > seen:\n        seen += 1";
    assert_close(answer(&spell(steps), means()).mean("power"), 14.7, "the collector");
}
