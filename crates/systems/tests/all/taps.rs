//! A button does what it shows, in every system.

use spellwright_engine::{Budget, Who};
use spellwright_kit::{Deed, Input, Layer, Offer, Pace, Widget, input, testing::Evening};
use spellwright_systems::rules;

fn party() -> Evening {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    evening
}

fn again(evening: &Evening, name: &str) -> Vec<Offer> {
    evening.scene(Who::Player).casts_to_repeat(evening.id(name)).unwrap()
}

fn labels(evening: &Evening, name: &str) -> Vec<String> {
    again(evening, name).into_iter().map(|offer| offer.label).collect()
}

fn said(evening: &mut Evening, line: &str) -> String {
    evening.play(line).lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// Taps the main button, and gives what is said.
fn tap_again(evening: &mut Evening, name: &str, rolled: &[&str]) -> String {
    let Offer { action, input, .. } = again(evening, name).remove(0);
    let rolled = rolled.iter().map(ToString::to_string).collect();
    let deed = Deed { rolled, pace: Pace::Step, ..Deed::act(Some(evening.id(name)), &action, input) };
    evening.perform(&deed, Who::Player).unwrap().lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

fn by_name(evening: &Evening, name: &str, spell: &str) -> (String, Input) {
    evening.scene(Who::Gm).casting(evening.id(name), Some(spell)).unwrap()
}

#[test]
fn casting_again_leaves_the_situational_modifier_behind() {
    let mut evening = party();
    evening.play("new-wicche | name=Ansa | study=PWR | level=1");
    evening.play("Ansa: cast | spell=Ward | situational=1 | rolled=9,9");
    // 5 + 5 + 1 for the level is 11, and 11 or less fails.
    assert!(tap_again(&mut evening, "Ansa", &["5,5"]).contains("= 11"), "{}", evening.transcript());
}

#[test]
fn no_answer_for_one_occasion_is_repeated_and_the_terminal_agrees() {
    let casts = [
        ("Gothel", "Poppet", "cast | spell=Poppet | effect=It walks | rolls=2 | situational=1 | stakes=no"),
        ("Ysolde", "Gust", "cast | spell=Gust | mastery=Forces | kind=damage | synergy=1 | targets=Ogre"),
        ("Marisol", "Candle Trick", "cast | spell=Candle Trick | helpers=Tobit | boosts=2 | split=ask | colour=white"),
        ("Marisol", "Peek", "design | name=Peek | effects=scry | range=short | helpers=Tobit | setbacks=1"),
        ("Tobit", "Enhance", "street | spell=Enhance | destiny=yes | difficulty=easy | boosts=1"),
        ("Whispin", "Fireball", "cast | spell=Fireball | targets=Gothel | modifiers=Hurried | adjust=-9 | hold=yes"),
    ];
    let of_the_spell =
        ["spell", "study", "effect", "lasts", "how_many", "mastery", "kind", "name", "effects", "range", "duration"];
    for (name, spell, cast) in casts {
        let mut evening = party();
        evening.play(&format!("{name}: {cast}"));
        evening.play(&format!("{name}: event call-off"));
        let offer = again(&evening, name).remove(0);
        assert!(offer.label.starts_with(spell) && !offer.label.contains('×'), "{offer:?}");
        assert!(offer.input.keys().all(|field| of_the_spell.contains(&field.as_str())), "{offer:?}");
        assert_eq!(by_name(&evening, name, &spell.to_lowercase()).0, offer.action);
        assert_eq!(by_name(&evening, name, spell).1, offer.input);
    }
}

#[test]
fn a_whole_cast_that_format_1_saved_is_repeated_as_its_spell() {
    let mut evening = party();
    let whole = input([("study", "WST"), ("spell", "Poppet"), ("rolls", "2"), ("situational", "1")]);
    let gothel = evening.id("Gothel");
    evening.table.characters.get_mut(&gothel).unwrap().recent = vec![Offer::now("Poppet (WST) ×2", "cast", whole)];
    assert_eq!(labels(&evening, "Gothel"), ["Poppet (WST)"]);
    assert!(tap_again(&mut evening, "Gothel", &["5,5"]).contains("5 + 5 + 2 (level) = 12"));
}

#[test]
fn casting_again_meets_new_stakes_and_follows_a_revision() {
    let mut evening = party();
    evening.play("Gothel: cast | spell=Storm | effect=Floods the town | range=a mile | stakes=no | auto");
    evening.play("settings | wicche.stakes=yes");
    tap_again(&mut evening, "Gothel", &[]);
    evening.play("Gothel: event stakes | cost=The bridge goes");
    evening.play("Gothel: event revise | spell=Drizzle | effect=Wets the street | range=");
    evening.play("Gothel: continue | auto");
    assert_eq!(labels(&evening, "Gothel"), ["Drizzle (WST)"]);
    assert!(tap_again(&mut evening, "Gothel", &[]).ends_with("Drizzle (WST). Wets the street."));
}

#[test]
fn a_spell_that_can_only_fail_is_not_offered() {
    let mut evening = party();
    evening.play("Ysolde: bar | spell=Thunderclap");
    assert_eq!(labels(&evening, "Ysolde"), ["Still the River"]);
    evening.play("Ysolde: lift-bar | spell=Thunderclap");
    assert_eq!(labels(&evening, "Ysolde"), ["Thunderclap", "Still the River"]);

    evening.play("Whispin: add-scroll | spell=Mage Hand");
    evening.play("Whispin: cast | spell=Mage Hand | scroll=yes | rolled=3 | auto");
    assert!(labels(&evening, "Whispin").is_empty());

    // The path's 3 strain would take her past her threshold of 14 before any check.
    evening.play("Marisol: cast | spell=Evil Eye | targets=Tobit");
    evening.play("Marisol: event halt");
    assert_eq!(labels(&evening, "Marisol"), ["Evil Eye"]);
    evening.play("Marisol: set | what=strain | to=12");
    assert!(labels(&evening, "Marisol").is_empty());
}

#[test]
fn a_design_that_is_kept_anew_is_not_cast_again_as_it_was() {
    let mut evening = party();
    evening.play("Marisol: design | name=Peek | effects=scry | keep=yes");
    evening.play("Marisol: event halt");
    evening.play("Marisol: forget | name=Peek");
    evening.play("Marisol: keep | name=Peek | effects=seek");
    assert!(labels(&evening, "Marisol").is_empty());
}

#[test]
fn a_design_is_not_cast_again_once_its_name_means_a_ready_ritual() {
    let mut evening = party();
    evening.play("Marisol: design | name=Glim | effects=trifle | auto");
    assert_eq!(labels(&evening, "Marisol"), ["Glim"]);
    let ready = Layer::setting("sorcery.rituals.Glim", r#"{ difficulty = "hard", complexity = 20 }"#).unwrap();
    evening.rules = evening.rules.with([ready]).unwrap();
    assert_eq!(by_name(&evening, "Marisol", "Glim").0, "cast");
    assert!(labels(&evening, "Marisol").is_empty());
}

#[test]
fn no_button_casts_at_once_what_wants_an_answer() {
    let mut evening = party();
    evening.play("Whispin: learn | spell=Resist Energy");
    let scene = evening.scene(Who::Gm);
    let mut asking = Vec::new();
    for me in scene.table.characters.keys().copied() {
        for widget in scene.sheet_view(me).unwrap().widgets {
            let Widget::List { entries, .. } = widget else { continue };
            for entry in entries {
                let Some(offer) = entry.offers.first() else { continue };
                let deed = Deed::act(Some(me), &offer.action, offer.input.clone());
                let Ok(preview) = scene.preview(&deed, &Budget::new(0, 0)) else { continue };
                assert_eq!(offer.asks, preview.wanted.is_some(), "{}", entry.title);
                asking.extend(offer.asks.then_some(entry.title));
            }
        }
    }
    for spell in ["Healing", "Blessing", "Death Curse", "Influence", "Sway", "Frost Lance", "Resist Energy"] {
        assert!(asking.iter().any(|title| title == spell), "{spell} in {asking:?}");
    }
}

#[test]
fn a_spell_for_a_person_is_not_spent_on_nobody() {
    let mut evening = party();
    for cast in ["Marisol: cast | spell=Healing", "Tobit: street | spell=Influence", "Marisol: design | effects=heal"] {
        assert!(evening.refused(&format!("{cast} | targets= | no_sheet=no")).contains("needs a target"));
    }
    let told = said(&mut evening, "Marisol: cast | spell=Healing | no_sheet=yes | rolled=5s | auto");
    assert!(told.ends_with("It names nobody with a sheet, so the GM applies it."), "{told}");
    assert!(again(&evening, "Marisol")[0].asks);
}

#[test]
fn a_name_with_a_comma_is_one_target_among_others() {
    let mut evening = party();
    evening.play("new-common | name=Ash, the Bold");
    let told = said(&mut evening, "Ysolde: cast | spell=Gust | targets=Wolf, ash, the bold, Tobit");
    assert!(told.contains("on Wolf, Ash, the Bold and Tobit:"), "{told}");
}

#[test]
fn a_net_result_already_holds_a_triumphs_success_and_a_despairs_failure() {
    let mut evening = party();
    let rolls = [
        ("net 1 success, 1 Despair", "1 success, 1 Despair, so it succeeds"),
        ("1s1?", "1 Despair, so it fails"),
        ("net 1!", "1 Triumph, so it fails"),
        ("1s1! net", "1 success, 1 Triumph, so it succeeds"),
        ("1s1!", "2 successes, 1 Triumph, so it succeeds"),
    ];
    for (typed, result) in rolls {
        let told = said(&mut evening, &format!("roll | dice=yyr | rolled={typed}"));
        assert!(told.ends_with(&format!(": {result}.")), "{typed}: {told}");
    }
}

#[test]
fn a_rituals_own_colour_takes_the_gm_to_change() {
    let mut evening = party();
    assert!(evening.refused("Marisol: cast | spell=Death Curse | colour=neutral").contains("is black magick"));
    assert!(evening.refused("Tobit: cast | spell=Healing | colour=neutral").contains("is white magick"));
    let waived = said(&mut evening, "Marisol: cast | spell=Death Curse | colour=neutral | waive");
    assert!(waived.contains("The GM waives this") && !waived.contains("flips"), "{waived}");

    let own = said(&mut party(), "Marisol: design | effects=doom | colour=neutral | as-player");
    assert!(own.contains("Harmful magick is usually black"), "{own}");
}

#[test]
fn an_edit_keeps_what_the_gm_has_granted() {
    let mut evening = party();
    evening.play("Corwen: learn | mastery=Chaos | waive");
    evening.play("Corwen: edit | ingredients=2 | masteries=Divine, Essence, Chaos | as-player");
    assert!(evening.refused("Corwen: edit | masteries=Divine, Essence, Chaos, Forces").contains("pick fewer"));
}

#[test]
fn changing_the_split_keeps_the_lender() {
    let mut evening = party();
    evening.play("Tobit: edit | rituals=5");
    evening.play("Marisol: cast | spell=Candle Trick | helpers=Tobit | lender=nobody");
    assert!(said(&mut evening, "Marisol: event arrange | split=ask").starts_with("Tobit adds a Boost die."));
}

#[test]
fn a_sample_is_not_removed_from_under_an_open_cast() {
    let mut evening = party();
    evening.play("new-sorcery | name=Ada");
    evening.play("Ada: cast | spell=Healing | targets=Gothel");
    assert!(evening.refused("remove-samples").contains("Gothel has a part in Ada's open Healing"));
}
