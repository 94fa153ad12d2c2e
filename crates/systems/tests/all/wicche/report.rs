use spellwright_engine::Budget;
use spellwright_kit::{Finding, System};
use spellwright_systems::wicche::Wicche;

use super::{assert_close, assert_says, rules};

fn report(house: &str) -> Vec<Finding> {
    Wicche::report(&rules(house), &Budget::default()).unwrap()
}

fn text(findings: &[Finding]) -> String {
    findings.iter().map(|finding| format!("{}\n  {}\n", finding.title, finding.sentences.join("\n  "))).collect()
}

#[test]
fn its_figures_agree_with_independent_ones() {
    let findings = report("");
    let values = |finding: usize, series: usize| &findings[finding].chart.as_ref().unwrap().series[series].values;
    // The ways for 2d10 to reach 16 at each modifier, and Ironsworn's strong hits.
    for (at, (a, b)) in [10, 15, 21, 28, 36, 45, 55].into_iter().zip([30, 55, 91, 139, 199, 271, 355]).enumerate() {
        assert_close(values(0, 0)[at] * 100.0, a.into());
        assert_close(values(0, 1)[at] * 600.0, b.into());
    }
    // Under A, exhaustion is the fourth roll that does not succeed: a negative binomial.
    assert_close(values(1, 0)[0], 4.0 / 0.85);
    assert_close(values(1, 0)[4], 4.0 / 0.55);
    // From Icepool.
    assert_close(values(2, 0)[0], 37.65924828125);
    assert_close(values(2, 1)[3], 85.44289905323095);
    assert_close(values(3, 1)[0], 67.03449586018016);
    assert_close(values(3, 1)[2], 68.40679902067824);
    insta::assert_snapshot!(text(&findings));
}

#[test]
fn its_sentences_follow_the_rules() {
    assert_says(&text(&report("a.success = 12")), "A success is likelier under A at every modifier.");
    assert_says(&text(&report("exhaustion = 0")), "rest makes no difference");
    assert_says(&text(&report("a.success = 40")), "Reaching level 1 takes for ever under A");
    assert_eq!(report("max_level = 0").len(), 2);
}
