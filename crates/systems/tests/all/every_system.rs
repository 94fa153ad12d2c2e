//! What every system must pass, whatever its rules.

use spellwright_engine::Budget;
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
