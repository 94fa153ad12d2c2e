//! Joining, changing phones and leaving.

use spellwright_campaign::{Actor, Link, new_token};
use spellwright_engine::Who;

use crate::common::Game;

fn names(game: &Game) -> Vec<String> {
    game.campaign.view(Who::Gm).unwrap().seats.into_iter().map(|seat| seat.name).collect()
}

#[test]
fn a_ticket_gives_one_seat_and_is_void_once_its_phone_is_shut_out() {
    let mut game = Game::new();
    let invite = game.campaign.link(Link::Invite).unwrap();
    let ticket = new_token();
    let first = game.campaign.join_once(&invite, "Ann", &ticket).unwrap();
    assert_eq!(game.campaign.join_once(&invite, "Annie", &ticket).unwrap(), first);
    assert!(game.campaign.join_once(&invite, "Bot", "1").is_err());

    let next = game.campaign.begin_move(&Actor::gm(), first.0.seat).unwrap();
    game.campaign.finish_move(&next).unwrap();
    assert_ne!(game.campaign.join_once(&invite, "Ann", &ticket).unwrap().0.seat, first.0.seat);
}

#[test]
fn whoever_is_put_out_cannot_come_back_by_the_invite() {
    let ways_out = [spellwright_campaign::Campaign::unseat, spellwright_campaign::Campaign::shut_out_phone];
    for put_out in ways_out {
        let mut game = Game::new();
        let invite = game.campaign.link(Link::Invite).unwrap();
        let (ann, token) = game.campaign.join(&invite, "Ann").unwrap();
        let (_, bens) = game.campaign.join(&invite, "Ben").unwrap();
        put_out(&mut game.campaign, &Actor::gm(), ann.seat).unwrap();
        assert!(game.campaign.actor(&token).unwrap().is_none() && game.campaign.join(&invite, "Ann").is_err());
        assert!(game.campaign.actor(&bens).unwrap().is_some());
    }
}

#[test]
fn handing_back_gives_every_caster_the_name_and_the_undo() {
    let mut game = Game::new();
    let old = game.seat("Ann", "Gothel");
    game.campaign.assign(&old, game.id("Whispin"), Some(old.seat)).unwrap();
    game.send(&old, "Whispin: retire").unwrap();
    let new = game.seat("ann", "Tobit");
    assert!(new.is_namesake_of(&old) && !old.is_namesake_of(&new));
    assert!(game.campaign.hand_back(&new, old.seat, new.seat).is_err());
    for _ in 0..2 {
        game.campaign.hand_back(&Actor::gm(), old.seat, new.seat).unwrap();
    }
    let owners = game.campaign.view(Who::Gm).unwrap().owners;
    assert_eq!(owners.into_values().collect::<Vec<_>>(), [new.seat; 3]);
    assert_eq!(names(&game), ["Ann"]);
    assert!(game.undo(&new).unwrap().entry.lines[0].text.contains("Whispin: Retire"));
}

#[test]
fn a_player_renames_only_themselves_and_never_to_a_taken_name() {
    let mut game = Game::new();
    let [ann, twin] = [("Ann", "Gothel"), ("ann", "Tobit")].map(|(name, caster)| game.seat(name, caster));
    assert!(game.campaign.rename_seat(&twin, ann.seat, "Toad").is_err());
    for refused in ["ANN", "gm", " ", "'"] {
        assert!(game.campaign.rename_seat(&twin, twin.seat, refused).is_err(), "{refused}");
    }
    game.campaign.rename_seat(&twin, twin.seat, " Annika ").unwrap();
    game.campaign.rename_seat(&Actor::gm(), ann.seat, "ANN").unwrap();
    assert_eq!(names(&game), ["ANN", "Annika"]);
}

#[test]
fn samples_that_players_have_taken_or_played_outlive_the_rest() {
    let mut game = Game::new();
    game.seat("Ann", "Gothel");
    let ben = game.seat("Ben", "Whispin");
    game.send(&ben, "Whispin: add-item | name=Salt").unwrap();
    game.campaign.unseat(&Actor::gm(), ben.seat).unwrap();
    game.play("Tobit: add-item | name=Chalk");
    game.play("remove-samples");
    let left: Vec<String> = game.table().characters.into_values().map(|character| character.name).collect();
    assert_eq!(left, ["Gothel", "Whispin"]);
    assert!(game.send(&Actor::gm(), "remove-samples").is_err());
}
