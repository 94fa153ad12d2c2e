use spellwright_engine::Budget;
use spellwright_kit::Result;
use spellwright_lab::{Target, find};

use super::*;

fn seek(line: &str, vary: &str, target: &str) -> Result<Exhibit> {
    let target = Target {
        vary: Some(vary.into()).filter(|vary: &String| !vary.is_empty()),
        at_most: target.starts_with('<'),
        value: target.trim_start_matches('<').into(),
    };
    find(&rules(), &study(line), &target, &Budget::default())
}

#[test]
fn eight_dice_finish_a_total_of_seven_within_two_rounds_seven_times_in_ten() {
    // 7 or more heads in 16 tosses is 50,643 in 65,536, less the 9 ways that begin with a round of none.
    for target in ["70%", "0.7", "70"] {
        let exhibit = seek("ubiquity cast skill=8 chance=cast,rounds<=2", "total", target).unwrap();
        assert!(
            said(&exhibit).contains("at least 70% with Spell Total 1 to 7. It is 77.3% at 7"),
            "{}",
            said(&exhibit)
        );
        assert_near(&column(&exhibit, "Cast,rounds<=2")[6..7], &[(50_643.0 - 9.0) / 65_536.0]);
    }
}

#[test]
fn a_target_that_is_met_exactly_counts() {
    let exhibit = seek("wicche cast level=0..4 measure=successes", "", "<0.21").unwrap();
    assert!(said(&exhibit).contains("with Level 0 or 1."), "{}", said(&exhibit));
}

#[test]
fn values_in_the_middle_of_a_range_are_found() {
    // Exactly one success in n rolls is 0.15 n × 0.85^(n − 1): 25.5% for 2, and 32.5% for 3.
    let exhibit = seek("wicche cast rolls=1..20 chance=successes=1", "rolls", "30%").unwrap();
    let met: Vec<bool> = exhibit.table.rows.iter().map(|row| row[2].is_marked()).collect();
    assert_eq!((met[1], met[2], met[19]), (false, true, false));
}

#[test]
fn a_house_rule_is_found_for_each_value_of_another_input() {
    let line = "ubiquity cast total=1 skill=1 stun=2,3 ubiquity.casting.first_burn=1..6 measure=stunned";
    let sentences = seek(line, "ubiquity.casting.first_burn", "<0%").unwrap().finding.sentences;
    assert!(sentences[0].starts_with("With Stun 2:") && sentences[0].contains("first_burn 1 or 2."), "{sentences:?}");
    assert!(sentences[1].starts_with("With Stun 3:") && sentences[1].contains("first_burn 1 to 3."), "{sentences:?}");
}

#[test]
fn an_impossible_target_names_the_nearest_miss() {
    let exhibit = seek("wicche cast chance=successes", "level", "90%").unwrap();
    assert!(said(&exhibit).contains("No Level tried") && said(&exhibit).contains("The nearest is 45.0% at 4."));
}

#[test]
fn a_question_that_is_not_one_is_explained() {
    let refused = [
        (seek("wicche cast chance=made", "level", "150%"), "0% to 100%"),
        (seek("wicche cast chance=made", "level", "most"), "not a number"),
        (seek("wicche cast measure=made", "level", "70%"), "not a chance"),
        (seek("wicche cast", "level", "1"), "name a measure"),
        (seek("wicche cast measure=made", "", "1"), "nothing to find"),
        (seek("wicche cast measure=made level=0,1 rolls=1,2", "", "1"), "level or rolls"),
        (seek("wicche cast measure=made", "levl", "1"), "did you mean `level`"),
        (seek("wicche cast measure=made", "wicche.fatigue_clock", "1"), "no values to try"),
    ];
    for (answer, why) in refused {
        let message = answer.unwrap_err().message;
        assert!(message.contains(why), "{message}");
    }
}
