//! Live casts, sheets and advice.

use serde_json::{Value, json};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Done, Saved, testing::Evening};
use spellwright_systems::rules;

use super::{DREAM, GRIM, assert_near, house, mage};

fn measure(done: &Done, name: &str) -> i64 {
    done.finished[0].measures[name]
}

fn said(done: &Done) -> String {
    done.lines.iter().map(|line| format!("{}\n", line.text)).collect()
}

fn sheet(evening: &Evening) -> Value {
    evening.table.characters[&evening.id("Ila")].sheet.open().unwrap()
}

fn die(evening: &Evening) -> String {
    let view = evening.scene(Who::Gm).sheet_view(evening.id("Ila")).unwrap();
    view.widgets.iter().find(|widget| widget.is_gauge()).unwrap().to_string()
}

fn options(evening: &Evening) -> Vec<String> {
    let view = evening.scene(Who::Player).cast_view(evening.id("Ila")).unwrap();
    view.options.into_iter().map(|option| option.id).collect()
}

#[test]
fn the_sample_mage_casts_any_spell_with_no_flags() {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    let done = evening.play("Ysolde: cast | spell=Any spell name | auto | rolled=4 | rolled=7");
    assert_eq!((measure(&done, "points"), measure(&done, "worked"), measure(&done, "supplies")), (7, 1, 0));
    assert!(said(&done).contains("d20 (d12, up 1 step for the row)"));
    assert!(evening.table.casts.is_empty());
}

#[test]
fn a_depleted_d4_is_tripled_and_then_only_a_long_rest_helps() {
    let mut evening = mage(rules(), "");
    evening.play("Ila: set-die | die=4");
    assert!(evening.refused("Ila: cast | spell=Bolt | auto | rolled=6 | rolled=5").contains("a d4 cannot show `5`"));
    let done = evening.play("Ila: cast | spell=Bolt | auto | rolled=6 | rolled=4");
    assert_eq!((measure(&done, "points"), measure(&done, "deprived")), (12, 1));
    evening.play("Ila: rest | length=short");
    assert!(evening.refused("Ila: cast | spell=Bolt").contains("deprived"));
    evening.play("Ila: rest");
    assert_eq!(die(&evening), "Magic Die: d12 of d12");
}

#[test]
fn steps_add_up_before_the_die_is_held_to_the_ladder() {
    // From a d4, one down and two up is a d6, not a d8.
    let mut evening = mage(rules(), "");
    evening.play("Ila: set-die | die=d4");
    evening.play("Ila: add-artifact | name=Pin");
    evening.play("Ila: add-artifact | name=Rod | steps=2");
    evening.play("Ila: cast | spell=Bolt | rolled=1");
    assert_eq!(options(&evening), ["keep", "drain-2", "drain-3"]);
    evening.play("Ila: choose drain-2");
    assert!(evening.refused("Ila: roll! | rolled=7").contains("a d6 cannot"));
    assert_eq!(sheet(&evening)["artifacts"][0]["charged"], true);
}

#[test]
fn an_artifact_waits_for_its_own_trigger() {
    let mut evening = mage(rules(), "");
    evening.play("Ila: add-artifact | name=Pin | trigger=Blood");
    evening.play("Ila: cast | spell=Bolt | rolled=2");
    evening.play("Ila: choose drain-1 | auto");
    for (line, charged) in
        [("Ila: rest", false), ("announce | trigger=sunrise", false), ("announce | trigger=blood", true)]
    {
        evening.play(line);
        assert_eq!(sheet(&evening)["artifacts"][0]["charged"], charged);
    }
}

#[test]
fn high_synergy_moves_the_check_by_one_or_two() {
    let mut evening = mage(rules(), "ingredients=2");
    assert!(evening.refused("Ila: cast | spell=Bolt | synergy=3").contains("only 2 ingredients"));
    evening.play("Ila: cast | spell=Bolt | synergy=1 | rolled=1");
    assert_eq!(options(&evening), ["keep", "up-1", "up-3"]);
    evening.play("Ila: choose up-3 | auto");
    assert_eq!(sheet(&evening)["ingredients"], 0);
}

#[test]
fn boons_add_up_outlive_a_failure_and_fade_at_a_long_rest() {
    let mut evening = mage(rules(), "class=spellsword | masteries=primordial");
    for (spell, check) in [("A", 2), ("B", 1), ("C", 3)] {
        evening.play(&format!("Ila: cast | spell={spell} | rolled={check}"));
    }
    assert!(said(&evening.play("Ila: cast | spell=D | auto | rolled=4")).contains("d12 (d8, up 2 steps for the boon)"));
    assert_eq!(sheet(&evening)["boon"], 0);
    evening.play("Ila: cast | spell=E | rolled=2");
    evening.play("Ila: rest");
    assert_eq!((&sheet(&evening)["boon"], &sheet(&evening)["barred"]), (&json!(0), &json!(["B"])));
}

#[test]
fn a_permanent_spell_is_rolled_first_and_shrinks_the_die_for_good() {
    let mut evening = mage(rules(), "");
    evening.play("Ila: set-die | die=d6 | full=d8");
    evening.play("Ila: cast | spell=Dusk | mastery=primordial | rolled=6");
    evening.play("Ila: choose take-1 | rolled=6");
    assert!(evening.refused("Ila: event spend | turns=1").contains("no field `turns`"));
    assert_eq!(measure(&evening.play("Ila: event spend | squares=3"), "deprived"), 1);
    evening.play("Ila: rest");
    assert!(die(&evening).starts_with("Magic Die: d4 of d4"));
    evening.play("Ila: cast | spell=Dawn | mastery=primordial | rolled=6");
    assert_eq!(options(&evening), ["take-2", "take-3"]);
}

#[test]
fn letting_go_restores_the_die() {
    let mut evening = mage(rules(), "");
    evening.play("Ila: set-die | die=d4");
    evening.play("Ila: cast | spell=Dusk | mastery=primordial | rolled=6");
    assert_eq!(measure(&evening.play("Ila: choose take-2"), "worked"), 0);
    assert_eq!(die(&evening), "Magic Die: d12 of d12");
}

#[test]
fn a_bar_matches_a_phones_apostrophe_and_binds_one_caster() {
    let mut evening = mage(rules(), "");
    evening.play("new-masteries | name=Oda");
    evening.play("Ila: cast | spell=Gothel’s Ward | mastery=primordial | rolled=1");
    assert_eq!(sheet(&evening)["barred"], json!(["Gothel’s Ward"]));
    assert!(evening.refused("Ila: cast | spell=gothel's  ward").contains("barred"));
    evening.play("Oda: cast | spell=Gothel’s Ward | auto");
    assert!(said(&evening.play("Ila: cast | spell=gothel's ward | waive | auto")).contains("The GM waives"));
}

#[test]
fn classes_gain_masteries_at_their_levels() {
    for (class, expected) in [("mage", vec![3, 5, 10]), ("cleric", vec![]), ("spellsword", vec![5, 10])] {
        let mut evening = mage(rules(), &format!("class={class} | masteries="));
        let mut unknown = ["Primordial", "Chaos", "Aberrant"].into_iter();
        let mut learns = |_: &i32| {
            let may = said(&evening.play("Ila: level-up")).contains("may learn");
            if may {
                evening.play(&format!("Ila: learn | mastery={}", unknown.next().unwrap()));
            }
            may
        };
        assert_eq!((2..=10).filter(&mut learns).collect::<Vec<_>>(), expected);
        assert!(evening.refused("Ila: level-up").contains("the highest level is 10"));
    }
}

#[test]
fn bad_input_names_the_cause_and_the_fix() {
    let mut evening = mage(rules(), "");
    let refusals = [
        ("new-masteries | name=Oda | class=cleric | masteries=chaos", "has 2 masteries"),
        ("Ila: cast | spell=Bolt | mastery=forcs", "did you mean `Forces`?"),
        ("Ila: cast | spell=Bolt | mastery=chaos", "use Forces or Primordial"),
        ("Ila: cast | spell=Bolt | rolled=7", "type 1 to 6"),
        ("Ila: cast", "`spell` is missing"),
        ("Ila: learn | mastery=chaos", "the next comes at level 3"),
        ("Ila: set | what=ingredients | to=-1", "between 0 and 100"),
        ("Ila: set-die | die=d20", "set `full` too"),
        ("Ila: disaster | as-player", "only the GM"),
    ];
    for (line, expected) in refusals {
        let message = evening.refused(line);
        assert!(message.contains(expected), "{line}: {message}");
    }
}

#[test]
fn a_secret_disaster_is_kept_from_players() {
    let mut evening = mage(house(GRIM).unwrap(), "masteries=chaos");
    let done = evening.play("Ila: cast | spell=Oops | rolled=1 | rolled=2");
    let (secret, open): (Vec<_>, Vec<_>) = done.lines.iter().partition(|line| line.gm_only);
    assert!(secret[0].text.contains("second helping") && secret[1].text.contains("d12 to d10"));
    assert_eq!(open.iter().filter(|line| line.rolled.is_some()).count(), 1);

    let mut evening = mage(rules(), "masteries=chaos");
    evening.play("settings | wait_for_gm=yes");
    evening.play("Ila: cast | spell=Oops | rolled=1 | as-player");
    assert_eq!(sheet(&evening)["disasters_owed"], 1);
    assert!(evening.play("Ila: disaster | secret | apply=no | rolled=1").secret);
    assert_eq!((&sheet(&evening)["disasters_owed"], die(&evening).as_str()), (&json!(0), "Magic Die: d12 of d12"));
}

#[test]
fn a_player_cannot_supply_the_referees_roll() {
    let mut evening = mage(rules(), "masteries=chaos");
    assert!(evening.refused("Ila: cast | spell=Oops | rolled=1 | rolled=12 | as-player").contains("leave out `12`"));
}

#[test]
fn disasters_change_the_sheet() {
    let changes = [
        (1, "/deprived", json!(true)),
        (2, "/depleted", json!(1)),
        (3, "/artifacts/0/charged", json!(false)),
        (4, "/ingredients", json!(2)),
        (9, "/luck/left", json!(0)),
        (11, "/prices_owed", json!(1)),
        (12, "/boon", json!(1)),
    ];
    for (roll, path, expected) in changes {
        let mut evening = mage(rules(), "ingredients=4 | luck_dice=2");
        evening.play("Ila: add-artifact | name=Pin");
        evening.play(&format!("Ila: disaster | rolled={roll}"));
        assert_eq!(sheet(&evening).pointer(path), Some(&expected));
    }
}

#[test]
fn the_forecast_starts_from_the_sheet() {
    // A d8 with a boon rolls d8, d10, d10, d12, d12 and a tripled d8.
    let mut evening = mage(rules(), "luck_dice=1");
    evening.play("Ila: set-die | die=d8");
    evening.play("Ila: set | what=boon | to=1");
    evening.play("Ila: cast | spell=Bolt");
    let forecast = evening.scene(Who::Player).forecast(evening.id("Ila"), &Budget::default()).unwrap().unwrap();
    assert_near(forecast.figures[0].mean, (4.5 + 2.0 * 5.5 + 2.0 * 6.5 + 13.5) / 6.0);
    assert_eq!(forecast.summary, "works, for 7 points, 0.17 steps depleted");
}

#[test]
fn advice_weighs_what_a_choice_costs_later() {
    let best = |line: &str, goal: Option<&str>| {
        let mut evening = mage(rules(), "ingredients=1");
        line.split(';').for_each(|line| drop(evening.play(line)));
        let advice = evening.scene(Who::Player).advice(evening.id("Ila"), goal, &Budget::default()).unwrap();
        advice.and_then(|advice| advice.options.into_iter().find(|option| option.best)).map(|option| option.id)
    };
    let primordial = "Ila: cast | spell=Dusk | mastery=primordial";
    assert_eq!(best(&format!("{primordial} | rolled=1"), None).unwrap(), "up-1");
    assert_eq!(best(&format!("{primordial} | rolled=6;Ila: choose keep"), None).unwrap(), "take-3");
    assert_eq!(best(&format!("{primordial} | rolled=6;Ila: choose keep"), Some("stay safe")).unwrap(), "take-2");
    assert_eq!(best("Ila: cast | spell=Bolt | rolled=5", None).unwrap(), "keep");
    assert_eq!(best("Ila: cast | spell=Bolt | rolled=5", Some("hit hardest")).unwrap(), "up-1");
    assert_eq!(best("Ila: cast | spell=Bolt | rolled=5;Ila: choose keep | rolled=9", None), None);
}

#[test]
fn seeded_play_agrees_with_the_odds() {
    let mut evening = mage(rules(), "class=spellsword | masteries=forces");
    let (fresh, runs, mut points) = (evening.table.clone(), 150, 0);
    for _ in 0..runs {
        evening.table = fresh.clone();
        for _ in 0..5 {
            if sheet(&evening)["deprived"] == false {
                points += measure(&evening.play("Ila: cast | spell=Bolt | kind=damage | auto"), "points");
            }
        }
    }
    // Icepool's mean. A run's standard deviation is under 9.
    assert!((points as f64 / f64::from(runs) - 26.2193930041).abs() < 4.0 * 9.0 / f64::from(runs).sqrt());
}

#[test]
fn a_saved_cast_that_fits_no_row_goes_back_to_its_check() {
    let mut evening = mage(rules(), "ingredients=1");
    evening.play("Ila: cast | spell=Bolt | rolled=3");
    let cast = evening.table.casts.values_mut().next().unwrap();
    let mut state: Value = cast.state.open().unwrap();
    state["phase"] = json!({ "seen": 99 });
    cast.state = Saved::of(&state);
    assert_eq!(measure(&evening.play("Ila: continue | auto | rolled=2 | rolled=5"), "points"), 5);
}

#[test]
fn random_play_breaks_nothing() {
    for (seed, rules) in (0..).zip([rules(), house(DREAM).unwrap(), house(GRIM).unwrap()]) {
        let mut evening =
            mage(rules, "level=10 | masteries=chaos, aberrant, primordial, divine | ingredients=30 | luck_dice=9");
        evening.play("Ila: add-artifact | name=Rod | steps=2");
        evening.play("Ila: add-artifact | name=Pin");
        assert!(evening.wander(seed, 200) > 70);
    }
}

#[test]
fn points_are_thrown_away_only_on_purpose() {
    let mut evening = mage(rules(), "");
    evening.play("Ila: cast | spell=Light | rolled=2 | rolled=7");
    assert!(evening.refused("Ila: event spend").contains("would lose 7 points"));
    assert!(evening.refused("Ila: event spend | turns=1 | nothing").contains("leave `nothing` out"));
    assert!(
        said(&evening.play("Ila: event spend | nothing | as-player")).contains("for an instant, with 7 points lost")
    );
}

#[test]
fn anyone_can_carry_an_artifact_and_bring_it_back() {
    let mut evening = mage(rules(), "");
    evening.play("new-common | name=Dee");
    evening.play("Ila: add-artifact | name=Pin | steps=2 | trigger=a storm, at sea");
    evening.play("Ila: set | what=Pin charged | to=no");
    let empty = sheet(&evening)["artifacts"].clone();
    for charged in [false, true] {
        evening.play("Ila: drop-artifact | artifact=Pin | to=Dee");
        assert!(evening.refused("Dee: use").contains("is an artifact"));
        if charged {
            assert!(said(&evening.play("announce | trigger=storm, at sea")).contains("Dee's Pin is charged again"));
        }
        evening.play("Dee: give | to=Ila");
        evening.play("Ila: take-up");
        let mut expected = empty.clone();
        expected[0]["charged"] = charged.into();
        assert_eq!(sheet(&evening)["artifacts"], expected);
        assert!(evening.table.characters.values().all(|character| character.items.is_empty()));
    }
}

#[test]
fn the_closing_lines_follow_a_new_name() {
    let mut evening = mage(rules(), "");
    evening.play("Ila: cast | spell=Wall | mastery=primordial | rolled=6");
    evening.play("Ila: choose 1");
    evening.play("Ila: rename | name=Oda");
    let closing = said(&evening.play("Oda: continue | auto"));
    assert!(closing.contains("Oda's full die is now a d8") && !closing.contains("Ila"), "{closing}");
}

#[test]
fn set_points_to_the_actions_that_check_the_rules() {
    let mut evening = mage(rules(), "");
    assert!(evening.refused("Ila: set | what=die | to=d6").contains("`set-die`"));
    assert!(evening.refused("Ila: set | what=class | to=Druid").contains("`edit`"));
}

#[test]
fn a_missing_class_is_named_on_the_sheet_and_at_each_cast() {
    let mut evening = mage(rules(), "");
    evening.rules = house("[masteries]\nclasses.Mage = false").unwrap();
    let warning = "no Mage class, so it plays as Cleric (d10)";
    evening.show("Ila");
    assert!(evening.transcript().contains(warning));
    assert!(said(&evening.play("Ila: cast | spell=Bolt")).contains(warning));
}

#[test]
fn players_hear_what_the_gms_caster_lands_on_them() {
    let mut evening = mage(rules(), "");
    evening.play("new-masteries | name=Rook | masteries=forces | hidden");
    let done =
        evening.play("Rook: cast | spell=Bolt | kind=damage | targets=Ila, Assassin | rolled=2 | rolled=8 | auto");
    let heard: Vec<&str> = done.lines.iter().filter(|line| line.overheard).map(|line| line.text.as_str()).collect();
    assert_eq!(heard, ["Bolt reaches Ila: 4 damage."]);
}
