//! What every system must pass, whatever its rules.

use spellwright_engine::{Budget, Who};
use spellwright_kit::{Layer, Query, Source, Sweep, input, testing::Evening};
use spellwright_systems::rules;

#[test]
fn every_question_conforms() {
    for game in rules().systems() {
        for question in game.questions() {
            let query = Query::means(game.info().key, question.name, input(question.example.iter().copied()));
            Sweep::new(&rules(), &query).unwrap().check_conformance().unwrap();
            let row = &query.rows(&rules(), &Budget::default()).unwrap()[0];
            assert!(row.measures.keys().eq(question.measures.iter().map(|about| &about.name)));
        }
    }
}

#[test]
fn a_pack_given_as_house_rules_changes_nothing() {
    for game in rules().systems() {
        let same = rules().with([Layer::file("pack", game.pack_text()).unwrap()]).unwrap();
        assert!(same.explain(game.info().key).unwrap().iter().all(|rule| rule.source != Source::House));
    }
}

#[test]
fn random_play_breaks_nothing() {
    for seed in 0..4 {
        let mut evening = Evening::new(rules());
        evening.play("demo");
        assert!(evening.wander(seed, 150) > 40);
    }
}

#[test]
fn the_gm_overrules_several_numbers_at_once_with_the_gauges_first() {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    let form = evening.scene(Who::Gm).form(Some(evening.id("Marisol")), "adjust").unwrap();
    assert_eq!([&form.fields[0].label, &form.fields[1].label], ["Strain", "Wounds"]);
    let said = evening.play("Marisol: adjust | new_strain=5 | new_xp=15 | new_wounds=1").lines.remove(0).text;
    assert_eq!(said, "The GM sets Marisol's strain from 0 to 5 and wounds from 0 to 1.");
    assert!(evening.refused("Marisol: adjust | new_strain=-1").contains("cannot set strain from 5 to -1"));
    assert!(evening.refused("Marisol: adjust").contains("already"));
}

#[test]
fn with_odds_off_advice_marks_the_best_and_gives_no_figures() {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    evening.play("settings | odds=no");
    evening.play("Whispin: cast | spell=Fireball | rolled=3");
    let scene = evening.scene(Who::Player);
    let advice = scene.advice(evening.id("Whispin"), None, &Budget::default()).unwrap().unwrap();
    assert_eq!(advice.options.iter().filter(|option| option.best).count(), 1);
    assert!(advice.options.iter().all(|option| option.outlook.is_empty() && option.figures.is_empty()));
}

#[test]
fn a_secret_change_to_an_open_sheet_is_warned_of_beforehand() {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    let warns = |line: &str| {
        let preview = evening.scene(Who::Gm).preview(&evening.parse(line).0, &Budget::default()).unwrap();
        preview.lines.iter().any(|line| line.text.contains("players will see"))
    };
    assert!(warns("Gothel: add-effect | name=Curse | secret") && warns("Marisol: cast | spell=Blessing | secret"));
    assert!(!warns("Gothel: add-effect | name=Curse") && !warns("Gothel: roll | dice=d20 | secret"));
}

#[test]
fn players_hear_what_a_hidden_casters_spell_does_to_them_but_not_its_rolls() {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    evening.play("new-ubiquity | name=Lich | hidden=yes | spheres=Necromancy | spells=Death Touch");
    evening.play("Whispin: cast | spell=Fireball | rolled=5");
    let done = evening.play("Lich: cast | spell=Death Touch | targets=Whispin | rolled=3 | rolled=4 | rolled=0 | auto");
    let heard: Vec<&str> = done.lines.iter().filter(|line| line.overheard).map(|line| &*line.text).collect();
    let heard = heard.join(" ");
    assert!(done.secret && heard.contains("hits Whispin") && heard.contains("Fireball is lost"), "{heard}");
    assert!(!heard.contains("Lich"), "{heard}");
}
