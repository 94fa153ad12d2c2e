//! The balance report and the printed pages.

use spellwright_kit::Finding;

use super::*;

/// Fewer ready rituals keep an unoptimised report quick.
fn report(more: &str) -> Vec<Finding> {
    let rules = rules();
    let names = rules.value(&["sorcery", "rituals"]).unwrap().as_table().unwrap().keys();
    let dropped = names.filter(|name| !["Healing", "Death Curse"].contains(&name.as_str()));
    let dropped: String = dropped.map(|name| format!("rituals.{name:?} = false\n")).collect();
    let rules = house(&format!("[sorcery]\n{dropped}{more}"));
    rules.game("sorcery").unwrap().report(&rules, &Budget::default()).unwrap()
}

#[test]
fn the_report_holds_independent_figures_and_follows_the_rules() {
    let findings = report("");
    let curse = &findings[0].chart.as_ref().unwrap().series[1];
    assert_eq!(curse.name, "Death Curse");
    assert!((1.0 / curse.values[0] - 8500.0).abs() < 50.0 && curse.values[2] > 0.99);
    assert!(findings[0].sentences.contains(&"It takes 2 helpers to do as well with Death Curse.".into()));
    close(findings[4].chart.as_ref().unwrap().series[3].values[0], 1.0 / 12.0);
    assert!(findings[3].sentences[1].ends_with("at 3, and more buys nothing."));

    let changed = report("spare_downgrades_remove = true\neffects.doom.cost = 2\ndice.w = ['L', 'DD']");
    assert!(
        findings.iter().zip(&changed).enumerate().all(|(at, (one, other))| at == 2 || one.sentences != other.sentences)
    );
    let text: Vec<String> = findings
        .iter()
        .map(|one| format!("{}\n  {}\n  {}", one.title, one.sentences.join("\n  "), one.basis))
        .collect();
    insta::assert_snapshot!(text.join("\n"));
}

#[test]
fn the_printed_pages_follow_the_rules() {
    let rules = house("[sorcery]\noff_path_strain = 7\nminutes.hard = 90\nstreet.powers.Move.xp = 35");
    let game = rules.game("sorcery").unwrap();
    let reminder: String = game.reminder(&rules).into_iter().map(|(_, text)| text).collect();
    assert!(reminder.contains("costs 7 strain") && reminder.contains("Hard 1 hour 30 minutes"));
    assert!(game.draw_blank(&rules).iter().any(|widget| widget.to_string().contains("Move (35 XP)")));
}
