//! A deed that the table has overtaken is refused.

use spellwright_campaign::{Actor, Fault, Occasion, Request, Restoration, Undo};
use spellwright_engine::Who;

use crate::common::Game;

#[test]
fn nobody_is_undone_from_under_an_open_cast() {
    let casts = [
        ("Whispin", "cast | spell=Fireball | targets=Orc"),
        ("Gothel", "cast | study=WSR | on=Orc | waive"),
        ("Marisol", "cast | spell=Healing | targets=Orc"),
        ("Marisol", "cast | spell=Candle Trick | helpers=Orc"),
        ("Tobit", "street | spell=Influence | targets=Orc"),
    ];
    for (caster, cast) in casts {
        let mut game = Game::new();
        game.play("new-ubiquity | name=Orc");
        let undo = Undo { character: Some(game.id("Orc")), ..Undo::default() };
        game.play(&format!("{caster}: {cast}"));
        let refusal = game.campaign.undo(&Actor::gm(), &undo).unwrap_err().to_string();
        assert!(refusal.contains(&format!("Orc has a part in {caster}'s open")), "{refusal}");
        game.undo(&Actor::gm()).unwrap();
        game.campaign.undo(&Actor::gm(), &undo).unwrap();
        assert!(game.table().find("Orc").is_err());
    }
}

#[test]
fn a_refused_undo_does_not_tell_of_a_secret_cast() {
    let mut game = Game::new();
    let ann = game.seat("Ann", "Gothel");
    game.send(&ann, "new-common | name=Pip").unwrap();
    game.play("Whispin: cast | spell=Fireball | targets=Pip | secret");
    let refusal = game.undo(&ann).unwrap_err().to_string();
    assert!(!refusal.contains("Fireball") && !refusal.contains("Whispin"), "{refusal}");
}

#[test]
fn an_old_form_does_not_put_a_spent_destiny_point_back() {
    let mut game = Game::new();
    let version = Some(game.campaign.view(Who::Gm).unwrap().version(None));
    game.play("flip | side=light");
    let request = Request { version, ..game.deed("set-destiny | light=2 | dark=3").into() };
    assert!(matches!(game.campaign.act(&Actor::gm(), &request), Err(Fault::Stale(_))));
}

#[test]
fn a_form_or_a_step_from_before_a_restore_is_refused() {
    let mut game = Game::new();
    game.play("Whispin: cast | spell=Fireball");
    let backup = game.campaign.back_up(Occasion::Asked).unwrap().unwrap();
    game.play("Gothel: set | what=fatigue | to=3");
    game.play("flip | side=light");
    let latest = game.play("Whispin: roll! | rolled=1").entry.id;
    let view = game.campaign.view(Who::Gm).unwrap();
    let shown = ["Gothel: adjust | fatigue=3", "set-destiny | light=1 | dark=2", "Whispin: roll!"].map(|line| {
        let deed = game.deed(line);
        Request { version: Some(view.version(deed.character)), ..deed.into() }
    });
    game.campaign.restore_backup(&Actor::gm(), &Restoration::of(&backup.path).unwrap(), latest).unwrap();
    for request in shown {
        assert!(matches!(game.campaign.act(&Actor::gm(), &request), Err(Fault::Stale(_))), "{request:?}");
    }
}

#[test]
fn undo_names_all_of_the_time_that_it_takes_back() {
    let mut game = Game::new();
    game.play("clock | span=minute | times=9");
    assert!(game.campaign.next_undo(&Actor::gm(), None).unwrap().unwrap().title.contains("9 minutes"));
}
