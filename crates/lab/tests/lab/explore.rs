use spellwright_engine::Budget;
use spellwright_kit::{Finding, Result, Shape};
use spellwright_lab::{Figures, Format, Show, explore};

use super::*;

fn ask(line: &str) -> Result<Exhibit> {
    explore(&rules(), &study(line), &Budget::default())
}

fn shown(line: &str, show: Show) -> Result<Exhibit> {
    explore(&rules(), &Study { show: Some(show), ..study(line) }, &Budget::default())
}

#[test]
fn one_row_is_a_distribution_read_three_ways() {
    let expected = [
        (Show::Exactly, "Exactly", [0.7225, 0.255, 0.0225]),
        (Show::AtLeast, "At least", [1.0, 0.2775, 0.0225]),
        (Show::AtMost, "At most", [0.7225, 0.9775, 1.0]),
    ];
    for (show, heading, chances) in expected {
        let exhibit = shown("wicche cast rolls=2", show).unwrap();
        assert_near(&column(&exhibit, heading), &chances);
        assert_near(&exhibit.finding.chart.unwrap().series[0].values, &chances);
    }
}

#[test]
fn a_wide_distribution_is_grouped_and_loses_only_its_tails() {
    let chart = ask("wicche career").unwrap().finding.chart.unwrap();
    assert!(chart.x.len() <= 24 && chart.x.contains(&"90–99".into()), "{:?}", chart.x);
    assert!((0.999..=1.0).contains(&chart.series[0].values.iter().sum::<f64>()));
}

#[test]
fn the_chart_fits_what_varies() {
    let shape = |line| ask(line).unwrap().finding.chart.map(|chart| (chart.shape, chart.x.len(), chart.series.len()));
    assert_eq!(shape("wicche cast option=a,b"), Some((Shape::Bars, 2, 1)));
    assert_eq!(shape("wicche cast level=0..4"), Some((Shape::Lines, 5, 1)));
    assert_eq!(shape("wicche cast level=0..4 option=a,b"), Some((Shape::Lines, 5, 2)));
    assert_eq!(shape("ubiquity cast skill=2..8 total=1..9"), Some((Shape::Heat, 9, 7)));
    assert_eq!(shape("wicche cast level=0,1 option=a,b rolls=1,2"), None);
}

#[test]
fn each_line_holds_its_own_rows_whichever_input_comes_first() {
    for line in ["wicche cast level=0..2 rolls=1,2", "wicche cast rolls=1,2 level=0..2"] {
        let series = ask(line).unwrap().finding.chart.unwrap().series;
        assert_near(&series[0].values, &[0.15, 0.21, 0.28]);
        assert_near(&series[1].values, &[0.30, 0.42, 0.56]);
    }
}

#[test]
fn a_house_rule_can_vary() {
    // One die needs one round to reach a Total of 1 or fail, so all of its Burn is the first round's.
    let exhibit = ask("ubiquity cast skill=1 total=1 ubiquity.casting.first_burn=1..3 measure=burn").unwrap();
    assert_near(&column(&exhibit, "Burn"), &[1.0, 2.0, 3.0]);
}

#[test]
fn an_event_is_a_joint_chance_and_not_a_product() {
    let exhibit = ask("wicche cast rolls=1,2 chance=successes,wavers").unwrap();
    assert_near(&column(&exhibit, "Successes,wavers"), &[0.0, 2.0 * 0.15 * 0.30]);
}

#[test]
fn an_event_agrees_with_the_distribution_under_any_play() {
    let questions = [
        ("ubiquity cast skill=5 total=7", "burn"),
        ("ubiquity cast skill=5 total=7 maximize=cast-0.2*burn", "rounds"),
        ("wicche career to_level=1", "casts"),
        ("sorcery check pool=ygpp", "advantages"),
    ];
    for ((line, measure), simulate) in
        questions.into_iter().flat_map(|question| [(question, None), (question, Some(200))])
    {
        for bound in [-1, 0, 2, 9] {
            let query = |event: String| Query { chance: Some(event), simulate, ..study(line).query };
            let row = |event| query(event).rows(&rules(), &Budget::default()).unwrap().remove(0);
            let (most, above) = (row(format!("{measure} at most {bound}")), row(format!("{measure}>{bound}")));
            let spread = most.measures[measure].distribution.as_ref().unwrap();
            assert_near(
                &[most.chance.unwrap(), above.chance.unwrap()],
                &[spread.at_most(bound), spread.at_least(bound + 1)],
            );
        }
    }
}

#[test]
fn the_basis_names_the_play_the_method_and_the_rules() {
    let basis = |rules: &Rules, study: &Study| explore(rules, study, &Budget::default()).unwrap().finding.basis;
    let mut asked = study("ubiquity cast skill=4 total=3");
    assert!(basis(&rules(), &asked).starts_with("Exact. Plain play, with the rules as written."));
    (asked.query.simulate, asked.query.maximize) = (Some(100), Some("cast".into()));
    let basis = basis(&house("ubiquity.casting.first_burn = 2"), &asked);
    for part in ["Simulated, from 100 casts", "9.8 points", "Best play for “cast”", "ubiquity.casting.first_burn = 2"]
    {
        assert!(basis.contains(part), "{basis}");
    }
}

#[test]
fn what_cannot_be_answered_is_explained() {
    let refused = [
        (ask("wicche cast level=3..1"), "is empty"),
        (ask("wicche cast measure=sucesses"), "did you mean `successes`"),
        (ask("wicche cast chance=made<two"), "no measure `two`"),
        (ask("wicche cast chance=,"), "join conditions"),
        (shown("wicche cast level=0,1 rolls=1,2", Show::AtLeast), "one varying input"),
        (shown("wicche cast chance=made", Show::AtLeast), "no distribution"),
    ];
    for (answer, why) in refused {
        let message = answer.unwrap_err().message;
        assert!(message.contains(why), "{message}");
    }
}

#[test]
fn text_stays_text_in_every_format() {
    let texts = ["=1+1", "+x", "-x", "@x", "-1", "<b>a|b</b>"];
    let finding = Finding { title: "*T*".into(), sentences: vec![], chart: None, basis: "Exact.".into() };
    let rows = texts.iter().map(|text| vec![(*text).into(), Cell::Mean(-0.125)]).collect();
    let exhibit = Exhibit { finding, table: Figures { headings: vec!["=A".into(), "B".into()], keys: 1, rows } };
    assert_eq!(
        exhibit.save(Format::Csv).unwrap(),
        "'=A,B,Basis\n'=1+1,-0.125,Exact.\n'+x,-0.125,\n'-x,-0.125,\n'@x,-0.125,\n-1,-0.125,\n<b>a|b</b>,-0.125,\n"
    );
    assert!(exhibit.markdown().starts_with(r"## \*T\*") && exhibit.markdown().contains(r"| \<b\>a\|b\</b\> |"));
    assert!(!exhibit.html().0.contains("<b>"));
    assert!(exhibit.save(Format::Svg).unwrap_err().message.contains("no chart"));
}
