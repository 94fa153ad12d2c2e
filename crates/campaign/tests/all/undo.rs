use rand::SeedableRng;
use spellwright_campaign::{Actor, Fault, Undo};
use spellwright_engine::{Roller, Who};
use spellwright_kit::testing::random_deed;

use crate::common::Game;

#[test]
fn an_open_cast_goes_back_a_step_and_a_finished_one_goes_whole() {
    let mut game = Game::new();
    let before = game.table();
    game.play("Gothel: cast | study=WST | rolls=3 | rolled=5,6");
    let after_one = game.table();
    game.play("Gothel: roll! | rolled=1,1");
    game.undo(&Actor::gm()).unwrap();
    assert_eq!(game.table(), after_one);
    game.play("Gothel: continue | auto");
    game.undo(&Actor::gm()).unwrap();
    assert_eq!(game.table(), before);
    // The demo, three steps and two undos.
    assert_eq!(game.entries(Who::Player), 6);
}

#[test]
fn undo_names_the_entry_that_has_built_on_it() {
    let mut game = Game::new();
    game.play("new-common | name=Ansa");
    let (giver, taker) = (game.seat("Jo", "Gothel"), game.seat("Kit", "Ansa"));
    game.send(&giver, "Gothel: add-item | name=Salt").unwrap();
    game.send(&giver, "Gothel: give | to=Ansa").unwrap();
    game.send(&taker, "Ansa: use").unwrap();
    let refusal = game.undo(&giver).unwrap_err().to_string();
    assert!(refusal.contains("Ansa: Use an item, by Kit"), "{refusal}");
    game.undo(&taker).and_then(|_| game.undo(&giver)).unwrap();
    assert_eq!(game.table().characters[&game.id("Gothel")].items.len(), 1);
}

#[test]
fn a_change_amid_a_cast_does_not_trap_undo() {
    let mut game = Game::new();
    let before = game.table();
    game.play("Gothel: cast | study=WST | rolls=2 | rolled=5,6");
    game.play("Gothel: set | what=fatigue | to=3");
    game.play("Gothel: roll! | rolled=5,6");
    assert!(game.undo(&Actor::gm()).unwrap().entry.lines[0].text.contains("open again"));
    assert_eq!(game.sheet("Gothel")["fatigue"], 3);
    (0..2).for_each(|_| drop(game.undo(&Actor::gm()).unwrap()));
    assert_eq!(game.table(), before);
}

#[test]
fn a_second_tap_on_the_same_undo_takes_back_nothing_more() {
    let mut game = Game::new();
    let undo = Undo { entry: Some(game.play("Gothel: rest").entry.id), ..Undo::default() };
    game.campaign.undo(&Actor::gm(), &undo).unwrap();
    assert!(game.campaign.undo(&Actor::gm(), &undo).unwrap_err().to_string().contains("already undone"));
}

#[test]
fn players_undo_only_their_own_and_only_if_the_table_allows() {
    let mut game = Game::new();
    let player = game.seat("Jo", "Gothel");
    let theirs = Undo { entry: Some(game.play("Gothel: rest").entry.id), ..Undo::default() };
    assert!(game.campaign.undo(&player, &theirs).is_err());
    game.send(&player, "Gothel: rest").unwrap();
    game.play("settings | players_undo=no");
    assert!(matches!(game.undo(&player), Err(Fault::Forbidden(_))));
}

#[test]
fn undo_never_makes_two_characters_of_one_name() {
    let mut game = Game::new();
    let renaming = Undo { entry: Some(game.play("Gothel: rename | name=Mother").entry.id), ..Undo::default() };
    game.play("new-common | name=gothel");
    assert!(game.campaign.undo(&Actor::gm(), &renaming).unwrap_err().to_string().contains("two characters"));
}

#[test]
fn random_play_always_undoes_cleanly() {
    for seed in 0..4 {
        let (mut game, mut roller) = (Game::new(), Roller::seed_from_u64(seed));
        let start = game.table();
        for _ in 0..120 {
            let (before, deed) = (game.table(), random_deed(&game.campaign.view(Who::Gm).unwrap().scene, &mut roller));
            let Ok(outcome) = game.campaign.act(&Actor::gm(), &deed.clone().into()) else {
                assert_eq!(game.table(), before, "{deed:?}");
                continue;
            };
            let is_whole = outcome.entry.cast.is_none_or(|cast| cast == outcome.entry.id);
            if is_whole && outcome.entry.id % 3 == 0 {
                game.undo(&Actor::gm()).unwrap();
                assert_eq!(game.table(), before, "{deed:?}");
            }
        }
        while game.campaign.next_undo(&Actor::gm(), None).unwrap().is_some_and(|entry| entry.id > 1) {
            game.undo(&Actor::gm()).unwrap();
        }
        assert_eq!(game.table(), start, "seed {seed}");
    }
}
