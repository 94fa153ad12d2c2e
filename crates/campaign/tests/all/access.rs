//! Who may do and see what.

use spellwright_campaign::{Actor, Fault, Link, Page, Undo};
use spellwright_engine::Who;

use crate::common::Game;

fn all_that_players_get(game: &Game) -> String {
    let view = game.campaign.view(Who::Player).unwrap();
    format!("{:?} {:?}", view.scene.table, game.campaign.log(Who::Player, Page::default()).unwrap())
}

#[test]
fn a_player_acts_only_for_their_own_and_never_as_the_gm() {
    let mut game = Game::new();
    game.play("new-common | name=Ansa");
    let (player, other) = (game.seat("Jo", "Gothel"), game.seat("Kit", "Ansa"));
    assert!(matches!(game.send(&other, "Gothel: rest"), Err(Fault::Forbidden(_))));
    assert!(matches!(game.campaign.assign(&other, game.id("Gothel"), Some(other.seat)), Err(Fault::Forbidden(_))));
    for line in
        ["Gothel: set | what=fatigue | to=0", "Gothel: rest | waive", "Gothel: rest | secret", "clock | span=round"]
    {
        assert!(game.send(&player, line).unwrap_err().to_string().contains("only the GM"), "{line}");
    }
    game.send(&player, "new-common | name=Hob").unwrap();
    game.send(&player, "Hob: rest").unwrap();
}

#[test]
fn a_secret_and_its_undo_reach_no_player() {
    let mut game = Game::new();
    let player = game.seat("Jo", "Gothel");
    let before = all_that_players_get(&game);
    game.play("Gothel: roll | dice=d100 | for=the curse | secret");
    assert_eq!(all_that_players_get(&game), before);
    assert!(game.campaign.next_undo(&player, Some(game.id("Gothel"))).unwrap().is_none());
    assert!(game.undo(&Actor::gm()).unwrap().entry.secret);
    assert_eq!(all_that_players_get(&game), before);
}

#[test]
fn a_secret_that_blocks_an_undo_is_not_named() {
    let mut game = Game::new();
    let player = game.seat("Jo", "Gothel");
    let entry = Some(game.send(&player, "Gothel: add-item | name=Salt").unwrap().entry.id);
    game.play("Gothel: set | what=fatigue | to=2 | secret");
    let refusal = game.campaign.undo(&player, &Undo { entry, ..Undo::default() }).unwrap_err().to_string();
    assert!(refusal.contains("because the GM has") && !refusal.contains("Set anything"), "{refusal}");
}

#[test]
fn players_see_only_the_name_of_the_gms_character() {
    let mut game = Game::new();
    game.play("Gothel: hide | hidden=yes");
    let before = all_that_players_get(&game);
    game.play("Gothel: add-effect | name=Glamour | lasts=rounds");
    game.play("Gothel: cast | study=WST | rolls=2 | rolled=1,1");
    assert_eq!(all_that_players_get(&game), before);
    game.play("clock | span=round");
    let seen = all_that_players_get(&game);
    assert!(seen.contains("Gothel") && !seen.contains("Glamour") && !seen.contains("Wyrd"), "{seen}");
}

#[test]
fn what_is_made_or_noted_in_secret_stays_secret() {
    let mut game = Game::new();
    game.play("new-wicche | name=Villain | study=Air-Divining-Circle | secret");
    assert!(game.send(&Actor::gm(), "Gothel: notes | text=Cursed | secret").is_err());
    let seen = all_that_players_get(&game);
    assert!(!seen.contains("Air-") && !seen.contains("Cursed"), "{seen}");
}

#[test]
fn links_can_be_replaced_and_players_removed() {
    let mut game = Game::new();
    let (gm, invite) = (game.campaign.link(Link::Gm).unwrap(), game.campaign.link(Link::Invite).unwrap());
    assert_eq!(game.connect().link(Link::Gm).unwrap(), gm);
    assert_eq!(game.campaign.actor(&invite).unwrap(), None);
    let (player, token) = game.campaign.join(&invite, "gm").unwrap();
    assert_eq!(player.name, "gm (2)");
    assert!(game.campaign.replace_link(&player, Link::Gm).is_err());

    [Link::Gm, Link::Invite].into_iter().for_each(|link| drop(game.campaign.replace_link(&Actor::gm(), link).unwrap()));
    assert!(game.campaign.actor(&gm).unwrap().is_none() && game.campaign.join(&invite, "Late").is_err());
    assert_eq!(game.campaign.actor(&token).unwrap(), Some(player.clone()));

    game.campaign.unseat(&Actor::gm(), player.seat).unwrap();
    assert!(game.campaign.actor(&token).unwrap().is_none() && game.send(&player, "say | text=hello").is_err());
}

#[test]
fn players_hear_what_the_gms_character_does_to_theirs_and_no_more() {
    let mut game = Game::new();
    game.play("new-common | name=Lich | hidden=yes");
    game.play("Lich: add-item | name=Ring | count=2");
    game.play("Lich: give | to=Gothel");
    let heard = game.campaign.log(Who::Player, Page::default()).unwrap();
    let last = heard.last().unwrap();
    assert_eq!((&*last.title, &*last.lines[0].text), ("Behind the screen", "Lich hands 1 use of Ring to Gothel."));
    assert!(last.character.is_none() && !format!("{heard:?}").contains("2 uses"));
    let of_the_lich = Page { character: Some(game.id("Lich")), ..Page::default() };
    assert_eq!(game.campaign.log(Who::Player, of_the_lich).unwrap(), []);
    game.play("Lich: give | to=Gothel | secret");
    assert_eq!(game.campaign.log(Who::Player, Page::default()).unwrap(), heard);
}

#[test]
fn a_refusal_does_not_tell_of_a_secret_cast() {
    let mut game = Game::new();
    let player = game.seat("Jo", "Gothel");
    game.play("new-sorcery | name=Ada | magic_rating=3");
    game.campaign.assign(&Actor::gm(), game.id("Ada"), Some(player.seat)).unwrap();
    game.play("Gothel: cast | study=WST | rolls=2 | rolled=9,9 | secret");
    let refusal = game.send(&player, "Ada: cast | spell=Healing | helpers=Gothel").unwrap_err().to_string();
    assert!(refusal.contains("ask the GM"), "{refusal}");
}
