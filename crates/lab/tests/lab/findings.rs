//! The findings that every system gets.

use spellwright_engine::Budget;
use spellwright_lab::Report;

use super::*;

fn report(rules: &Rules, system: &str) -> Report {
    Report::new(rules, system, &Budget::default()).unwrap()
}

#[track_caller]
fn titled<'a>(report: &'a Report, ending: &str) -> &'a Exhibit {
    report.exhibits.iter().find(|exhibit| exhibit.finding.title.ends_with(ending)).unwrap()
}

#[test]
fn a_wicche_who_would_stay_safe_stops_one_tick_short_of_exhaustion() {
    for clock in [4, 5] {
        let report = report(&house(&format!("wicche.fatigue_clock = {clock}")), "wicche");
        let card = said(titled(&report, "best play for “stay safe”"));
        let advice = format!("Roll again? Roll on while fatigue is under {}; otherwise stop.", clock - 1);
        assert!(card.contains("exactly best play") && card.contains(&advice), "{card}");
    }
}

#[test]
fn a_step_in_level_is_worth_what_the_dice_say() {
    // At level 2, 2d10 succeeds on 14 or more, 28 times in 100. At level 3 a 13 does too, 8 more times.
    let report = report(&house("wicche.fatigue_clock = 10"), "wicche");
    let levers = titled(&report, "charges: what moves it most");
    let at = levers.table.rows.iter().position(|row| row[0] == Cell::from("Level 2 → 3")).unwrap();
    assert_near(&[column(levers, "Successes")[at]], &[6.0 * 0.08]);
}

#[test]
fn the_endings_of_a_cast_leave_nothing_out() {
    let report = report(&rules(), "ubiquity");
    assert_near(&[column(titled(&report, "how it ends"), "Chance").iter().sum()], &[1.0]);
}

#[test]
fn each_game_is_judged_by_its_own_goals_and_in_its_players_words() {
    for (system, goal, words) in [
        ("ubiquity", "“hit hardest”", "Spend how many extras on Burn?"),
        ("masteries", "“a good day”", "Which result for a 6? Hold the surge in."),
    ] {
        let report = report(&rules(), system);
        assert!(said(titled(&report, goal)).contains(words), "{system}");
        assert!(!report.page().contains("guess"), "{system}");
        assert_eq!(report.page().matches("that are never best</h2>").count(), 1, "{system}");
    }
}

#[test]
fn a_games_own_findings_stand_when_there_is_no_time_for_the_rest() {
    let own = Budget::default();
    rules().design("ubiquity").unwrap().report(&rules(), &own).unwrap();
    let report = Report::new(&rules(), "ubiquity", &Budget::new(own.spent() + 1_000, 1 << 30)).unwrap();
    assert!(said(report.exhibits.last().unwrap()).contains("not worked out"));
}

#[test]
fn a_players_report_is_the_same_whatever_the_secret_disasters_are() {
    let page = |disaster: &str| {
        let text = format!("[masteries]\nsecret_disasters = true\n[masteries.disasters]\n{disaster}");
        let in_force = house(&text);
        report(&in_force.as_players_see_them(&in_force), "masteries").page()
    };
    assert_eq!(page("once_each = true"), page("once_each = false"));
}
