use spellwright_engine::{Budget, Who};
use spellwright_kit::{Deed, Done, Kind, Layer, Pace, Result, Widget, testing::Evening};

use super::{assert_says, rules, sheet, table};

/// `spellwright cast Gothel WORDS --auto --rolled 9,8`.
fn cast(evening: &mut Evening, words: Option<&str>) -> Result<Done> {
    let me = evening.id("Gothel");
    let (action, input) = evening.scene(Who::Gm).casting(me, words)?;
    let deed = Deed { pace: Pace::Auto, rolled: vec!["9,8".into()], ..Deed::act(Some(me), &action, input) };
    evening.perform(&deed, Who::Gm)
}

#[test]
fn gothel_trades_a_full_circle_for_pyre_summoning_token() {
    let mut evening = table("");
    assert_eq!(cast(&mut evening, None).unwrap().finished[0].measures["successes"], 1);
    assert_says(&sheet(&evening, "Gothel"), "level 2, practice 4 of 4");
    let form = evening.scene(Who::Player).form(Some(evening.id("Gothel")), "learn").unwrap();
    assert!(matches!(&form.field("study").unwrap().kind, Kind::Text { hints } if hints.len() == 14));

    evening.play("Gothel: learn | study=PST");
    let book = sheet(&evening, "Gothel");
    assert_says(&book, "Wyrd-Summoning-Token (level 2, practice 0 of 4)");
    assert_says(&book, "Pyre-Summoning-Token (level 0, practice 0 of 4)");
}

#[test]
fn the_spell_book_has_a_quartered_circle_for_each_level() {
    let evening = table("");
    let view = evening.scene(Who::Player).sheet_view(evening.id("Gothel")).unwrap();
    let Widget::List { entries, .. } = &view.widgets[1] else { panic!("the book follows the fatigue clock") };
    let circles: Vec<_> = entries[0].clocks.iter().map(|clock| (clock.filled, clock.of)).collect();
    assert_eq!(circles, [(4, 4), (4, 4), (3, 4), (0, 4), (0, 4)]);
}

#[test]
fn a_study_is_found_however_it_is_written() {
    for words in ["WST", "wst", "W.S.T.", "wyrd summoning tokens", "Wyrd–Summoning–Token", "WyrdSummoningToken"] {
        assert_eq!(cast(&mut table(""), Some(words)).unwrap().finished[0].title, "Wyrd-Summoning-Token");
    }
}

#[test]
fn other_words_name_the_spell() {
    for words in ["Gothel’s Ward", "Hex", "Light", "Warding Circle", "Circle of Light", "Will-o-Wisp", "Mind the Gap"]
    {
        assert_eq!(cast(&mut table(""), Some(words)).unwrap().finished[0].title, format!("{words} (WST)"));
    }
}

#[test]
fn an_unknown_or_misspelt_study_is_refused_with_a_suggestion() {
    let unknown = ["PST", "air warding brew"];
    let misspelt = ["WSX", "wts", "XYZ", "Wyrd-Sumoning-Token", "wird summoning tokn", "Fire-Summoning-Token"];
    for words in
        unknown.into_iter().chain(misspelt).chain(["Wyrd Summoning", "WyrdSumoningToken", "Token Wyrd Summoning"])
    {
        let refusal = cast(&mut table(""), Some(words)).unwrap_err();
        assert_says(&refusal.message, "did you mean Wyrd-Summoning-Token?");
        assert_eq!(refusal.waivable, unknown.contains(&words));
    }
}

#[test]
fn with_two_studies_a_recent_spell_is_found_by_name() {
    let mut evening = table("");
    cast(&mut evening, Some("Gothel’s Ward")).unwrap();
    evening.play("Gothel: learn | study=PST");
    assert_eq!(cast(&mut evening, Some("gothel's ward")).unwrap().finished[0].title, "Gothel’s Ward (WST)");
    assert_says(&sheet(&evening, "Gothel"), "Gothel’s Ward (2 charges)");
    for words in [None, Some("Something New")] {
        assert_says(&cast(&mut evening, words).unwrap_err().message, "Wyrd-Summoning-Token or Pyre-Summoning-Token");
    }
}

#[test]
fn a_tie_is_not_a_win() {
    let mut evening = table("option = 'b'");
    evening.play("Gothel: edit | ticks=0");
    let cast = evening.play("Gothel: cast | rolled=3,5,5").finished.remove(0);
    assert_eq!((cast.measures["failures"], cast.measures["exhausted"]), (1, 1));
    assert_says(&sheet(&evening, "Gothel"), "practice 1 of 4");
}

#[test]
fn exhaustion_on_the_sheet_counts_and_a_d10_may_show_0() {
    let mut evening = table("");
    evening.play("Gothel: edit | level=0 | fatigue=4");
    assert_says(
        &evening.play("Gothel: cast | rolled=8,8").lines[1].text,
        "8 + 8 − 1 (exhausted) = 15. 12 to 15 is a waver",
    );
    assert_says(&evening.play("Gothel: cast | rolled=0,7").lines[1].text, "10 + 7 − 1 (exhausted) = 16");
}

#[test]
fn a_batch_pauses_when_a_circle_fills_and_the_new_level_counts() {
    let mut evening = table("");
    assert_says(&evening.refused("Gothel: cast | rolls=2 | rolled=9,8 | rolled=7,6"), "stops to ask");
    evening.play("Gothel: cast | rolls=3 | rolled=9,8 | roll-on");
    assert_says(&evening.scene(Who::Gm).cast_view(evening.id("Gothel")).unwrap().question, "The circle is full");
    evening.play("Gothel: event advance");
    assert_says(&evening.play("Gothel: roll! | rolled=7,6").lines[0].text, "+ 3 (level) = 16");
}

#[test]
fn at_level_4_a_circle_buys_only_a_study_and_stays_full_when_none_is_left() {
    let mut evening = table("");
    evening.play("Gothel: edit | level=4 | ticks=4");
    assert_says(&evening.refused("Gothel: advance"), "highest level");
    assert_says(&sheet(&evening, "Gothel"), "practice 4 of 4; learn a new study");
    for study in "AST BST EST FST LST MST PST WCT WDT WTT WWT WSB WSC WSR".split(' ') {
        evening.play(&format!("Gothel: add-study | study={study}"));
    }
    assert_says(&sheet(&evening, "Gothel"), "(level 4, practice 4 of 4)");
    assert_says(&evening.refused("Gothel: learn | study=ACB"), "known already");
}

#[test]
fn a_consequence_that_exhausts_on_the_last_roll_is_measured() {
    let mut evening = table("");
    evening.play("settings | wait_for_gm=yes");
    evening.play("Gothel: cast | rolled=1,1 | as-player");
    assert_says(&evening.refused("Gothel: choose not-cast | as-player"), "waiting for the GM");
    assert_eq!(evening.play("Gothel: event consequence | exhaust").finished[0].measures["exhausted"], 1);
}

#[test]
fn auto_finishes_whatever_the_table_waits_for() {
    let mut evening = table("stakes = true");
    evening.play("settings | wait_for_gm=yes");
    assert_eq!(evening.play("Gothel: cast | rolls=9 | auto").finished.len(), 1);
}

#[test]
fn advice_follows_the_goal() {
    let mut evening = table("");
    evening.play("Gothel: edit | fatigue=2 | ticks=0");
    evening.play("Gothel: cast | rolls=2 | rolled=6,6");
    let best = |goal| {
        let advice = evening.scene(Who::Player).advice(evening.id("Gothel"), goal, &Budget::default()).unwrap();
        advice.unwrap().options.into_iter().find(|option| option.best).unwrap()
    };
    // At +2, 28 of the 100 rolls reach 16 and 36 more reach 12.
    assert_eq!(best(None).outlook, "28% success, 36% waver, 36% failure; 72% to end exhausted");
    assert_eq!(best(Some("stay safe")).id, "stop");
}

#[test]
fn bad_deeds_name_the_fix() {
    let mut evening = table("");
    let cases = [
        ("Gothel: cast | rolled=11,3", "type 1 to 10"),
        ("Gothel: cast | rolled=9", "2 numbers"),
        ("Gothel: advance", "fill its circle first"),
        ("Gothel: learn", "has no full circle"),
        ("Gothel: learn | study=WST", "already knows"),
        ("Gothel: add-study | study=WST", "already in the spell book"),
        ("Gothel: remove-study", "at least one study"),
        ("Gothel: set | what=fatigue | to=-1", "from 0 to 20"),
        ("Gothel: consequence | as-player", "only the GM"),
        ("new-wicche | name=Ansa | sphere=Pyre", "needs a `fiat`; give Compelling"),
        ("new-wicche | name=Ansa | sphere=Pyre | study=WST", "given twice"),
        ("new-wicche | name=Ansa | study=necromancy", "write a sphere, a fiat and a path"),
    ];
    for (line, fix) in cases {
        assert_says(&evening.refused(line), fix);
    }
}

#[test]
fn a_sheet_outlives_changes_to_the_rules() {
    let mut evening = table("");
    evening.rules = rules("max_level = 1\npractice_circle = 2\nspheres.Wyrd = false\npaths.Token = false");
    assert_says(&cast(&mut evening, Some("WST")).unwrap().lines[1].text, "+ 2 (level)");
    evening.play("Gothel: edit | fatigue=1");
    evening.rules = rules("");
    assert_says(&sheet(&evening, "Gothel"), "level 2, practice 3 of 4");
}

#[test]
fn initials_that_house_rules_make_ambiguous_are_asked_about() {
    let mut evening = table("spheres.Water = {}");
    assert_eq!(cast(&mut evening, Some("WST")).unwrap().finished[0].title, "Wyrd-Summoning-Token");
    assert_says(&evening.refused("Gothel: learn | study=WSB"), "Wyrd-Summoning-Brew or Water-Summoning-Brew");
    evening.play("Gothel: learn | study=Water-Summoning-Token");
}

#[test]
fn the_example_house_rules_play() {
    let with = |text| {
        let mut evening = table("");
        evening.rules = evening.rules.with([Layer::file("example", text).unwrap()]).unwrap();
        evening
    };
    let mut bargains = with(include_str!("../../../../../house-rules/wicche-bargains.toml"));
    bargains.play("Gothel: cast | auto | rolled=1,9,9");
    assert_says(&sheet(&bargains, "Gothel"), "Fatigue: 2 of 4");
    let mut school = with(include_str!("../../../../../house-rules/wicche-hedge-school.toml"));
    school.play("new-wicche | name=Ansa | study=TWK");
    school.play("Ansa: cast | rolled=9,9");
    assert_says(&sheet(&school, "Ansa"), "Tide-Warding-Knot (1 knot)");
    for (seed, mut evening) in (0..).zip([bargains, school]) {
        evening.play("settings | wait_for_gm=yes");
        assert!(evening.wander(seed, 250) > 80);
    }
}

#[test]
fn a_level_past_the_highest_counts_once_the_gm_allows_it() {
    for line in ["set | what=Wyrd-Summoning-Token level | to=5", "advance | waive"] {
        let mut evening = table("");
        evening.play("Gothel: edit | level=4 | ticks=4");
        evening.play(&format!("Gothel: {line}"));
        evening.play("Gothel: edit | fatigue=1 | ticks=0 | as-player");
        assert_says(&sheet(&evening, "Gothel"), "(level 5,");
        assert_says(&evening.play("Gothel: cast | rolled=5,6").lines[1].text, "+ 5 (level) = 16");
        assert_says(&evening.refused("Gothel: edit | level=6 | as-player"), "from 0 to 5");
    }
}

#[test]
fn fatigue_and_practice_stand_where_the_gm_sets_them() {
    let mut evening = table("");
    evening.play("Gothel: set | what=fatigue | to=9");
    evening.play("Gothel: set | what=Wyrd-Summoning-Token ticks | to=6");
    evening.play("Gothel: advance");
    assert_says(&evening.play("Gothel: cast | rolled=1,1 | auto").lines[1].text, "− 1 (exhausted) = 4");
    assert_says(&sheet(&evening, "Gothel"), "Fatigue: 9 of 4 (exhausted");
    assert_says(&sheet(&evening, "Gothel"), "level 3, practice 2 of 4");
    evening.play("Gothel: rest");
    assert_says(&sheet(&evening, "Gothel"), "Fatigue: 0 of 4");
}
