use spellwright_engine::Budget;
use spellwright_lab::Report;

use super::*;

fn page(rules: &Rules) -> String {
    Report::new(rules, "Wicche", &Budget::default()).unwrap().page()
}

#[test]
fn a_report_stands_alone_with_its_charts_and_credit() {
    let page = page(&rules());
    assert!(page.matches("<figure").count() >= 3 && page.contains("<svg"));
    for wanted in ["joeyv120", "No house rules are in force", "Spellwright's rulings", "Exact"] {
        assert!(page.contains(wanted), "{wanted}");
    }
    for outside in ["<script", "<link", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn house_rules_are_listed_and_change_the_sentences() {
    let sentences = |rules: &Rules| -> Vec<String> {
        Report::new(rules, "wicche", &Budget::default()).unwrap().exhibits.iter().map(said).collect()
    };
    let ours = house("wicche.fatigue_clock = 2");
    assert!(page(&ours).contains("<code>wicche.fatigue_clock = 2</code>"));
    assert_ne!(sentences(&ours), sentences(&rules()));
}

#[test]
fn only_a_magic_system_has_a_report() {
    let refusal = Report::new(&rules(), "common", &Budget::default()).unwrap_err();
    assert!(refusal.message.contains("choose wicche"));
}
