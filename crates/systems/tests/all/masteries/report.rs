//! The balance report, the rules reminder and the blank sheet.

use std::fmt::Write;

use spellwright_engine::Budget;
use spellwright_kit::{Finding, Game, Rules, Widget};
use spellwright_systems::{masteries::Masteries, rules};

use super::{GRIM, assert_near, house};

fn report(rules: &Rules) -> Vec<Finding> {
    Masteries.report(rules, &Budget::default()).unwrap()
}

fn figure(finding: &Finding, series: &str, x: &str) -> f64 {
    let chart = finding.chart.as_ref().unwrap();
    let series = chart.series.iter().find(|it| it.name.starts_with(series)).unwrap();
    series.values[chart.x.iter().position(|it| it == x).unwrap()]
}

#[test]
fn the_report_matches_independent_figures() {
    let findings = report(&rules());
    // Plain Primordial never changes the die, so six spells are six times one.
    assert_near(figure(&findings[0], "Mage", "Primordial"), 2.0 * 5.5 + 3.0 * 6.5);
    assert_near(figure(&findings[1], "Prices", "Primordial"), 1.0);
    // Forces uses up a d10 with four 6s: 15 × 25 + 6 × 5 + 1 ways in six rolls.
    assert_near(figure(&findings[2], "Forces", "6"), 406.0 / 46_656.0);
    let sentences: Vec<String> =
        findings.iter().map(|it| format!("{}\n  {}", it.title, it.sentences.join("\n  "))).collect();
    insta::assert_snapshot!(sentences.join("\n"));
}

#[test]
fn the_report_follows_the_rules() {
    let lone = "[masteries]
        classes.Cleric = false
        tables.Divine = false
        tables.Aberrant = false
        tables.Essence = false
        tables.Chaos = false
        tables.Forces.rows = [{ roll = [1, 6], steps = -2 }, { roll = [1, 6], text = 'Fizzle', works = false }]";
    let findings = report(&house(lone).unwrap());
    assert!(findings[0].sentences[0].contains("Forces the fewest, 27."), "{:?}", findings[0].sentences);
    // An artifact turns one d8 into a d10, and no check is better than another.
    assert_near(figure(&findings[3], "One artifact", "Forces"), 1.0);
    assert_near(figure(&findings[3], "One ingredient", "Forces"), 0.0);
    assert_eq!(findings[4].sentences[0], "On Forces 1–6, this is never best: Fizzle (fails).");
}

#[test]
fn the_reminder_gives_the_rules_in_force() {
    let page = |rules: &Rules| {
        Masteries.reminder(rules).iter().fold(String::new(), |mut page, (title, text)| {
            writeln!(page, "## {title}\n{text}").unwrap();
            page
        })
    };
    insta::assert_snapshot!(page(&rules()));
    let grim = page(&house(GRIM).unwrap());
    assert!(grim.contains("spent before the roll") && grim.contains("## Forces (house rule)"));
}

#[test]
fn the_blank_sheet_has_the_ladder_in_force() {
    let widgets = Masteries.draw_blank(&house("[masteries]\nladder = [8, 10, 12]").unwrap());
    let rungs = |widget: &Widget| if let Widget::Ladder { rungs, .. } = widget { Some(rungs.clone()) } else { None };
    assert_eq!(widgets.iter().find_map(rungs).unwrap(), ["d8", "d10", "d12"]);
}
