//! The file, and actions as transactions.

use spellwright_campaign::{Actor, Campaign, Fault, Page, Request, write_output};
use spellwright_engine::Who;
use spellwright_kit::Layer;
use spellwright_systems::rules;

use crate::common::Game;

#[test]
fn a_retried_request_gives_the_first_result_and_rolls_nothing() {
    let mut game = Game::new();
    let request = Request { key: Some("tap".into()), ..game.deed("Gothel: cast | auto").into() };
    let first = game.campaign.act(&Actor::gm(), &request).unwrap();
    let (table, again) = (game.table(), game.connect().act(&Actor::gm(), &request).unwrap());
    assert_eq!((first.repeated, again.repeated), (false, true));
    assert_eq!((first.entry, table, 2), (again.entry, game.table(), game.entries(Who::Gm)));
}

#[test]
fn a_stale_step_is_told_what_changed() {
    let mut game = Game::new();
    game.play("Gothel: cast | study=Wyrd-Summoning-Token | rolls=3");
    let version = game.campaign.view(Who::Gm).unwrap().version(Some(game.id("Gothel")));
    game.play("Gothel: roll! | rolled=5,6");
    let late = Request { version: Some(version), ..game.deed("Gothel: roll!").into() };
    assert!(matches!(game.campaign.act(&Actor::gm(), &late), Err(Fault::Stale(told)) if told.contains("waver")));
}

#[test]
fn a_stale_edit_cannot_write_over_a_change_but_a_stale_addition_adds() {
    let mut game = Game::new();
    let version = Some(game.campaign.view(Who::Gm).unwrap().version(Some(game.id("Gothel"))));
    game.play("Gothel: add-item | name=Salt | count=3");
    let [edit, add] = ["Gothel: edit", "Gothel: add-item | name=salt | count=2"]
        .map(|line| Request { version, ..game.deed(line).into() });
    assert!(matches!(game.campaign.act(&Actor::gm(), &edit), Err(Fault::Stale(_))));
    game.campaign.act(&Actor::gm(), &add).unwrap();
    assert_eq!(game.table().characters[&game.id("Gothel")].items[0].count, 5);
}

#[test]
fn many_writers_on_one_sheet_all_count() {
    let game = Game::new();
    let request = Request::from(game.deed("Gothel: add-item | name=Salt"));
    std::thread::scope(|threads| {
        for mut campaign in (0..6).map(|_| game.connect()) {
            let request = &request;
            threads.spawn(move || (0..5).for_each(|_| drop(campaign.act(&Actor::gm(), request).unwrap())));
        }
    });
    assert_eq!((game.table().characters[&game.id("Gothel")].items[0].count, game.entries(Who::Gm)), (30, 31));
}

#[test]
fn many_processes_can_start_the_same_new_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/campaign");
    let tokens: Vec<String> = std::thread::scope(|threads| {
        let start = || Campaign::create(&path, rules()).unwrap().link(spellwright_campaign::Link::Gm).unwrap();
        (0..8)
            .map(|_| threads.spawn(start))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    assert!(tokens.iter().all(|token| *token == tokens[0]));
}

#[test]
fn a_refusal_half_way_through_changes_nothing() {
    let mut game = Game::new();
    let before = game.table();
    assert!(game.send(&Actor::gm(), "Gothel: cast | study=WST | rolls=2 | rolled=1,1 | rolled=11,1").is_err());
    assert_eq!((game.table(), game.entries(Who::Gm)), (before, 1));
}

#[test]
fn opening_and_saving_ten_times_changes_no_sheet() {
    let mut game = Game::new();
    let before = game.table();
    for _ in 0..10 {
        game.campaign = game.connect();
        for name in before.characters.values().map(|character| &character.name) {
            game.play(&format!("{name}: edit"));
        }
    }
    assert_eq!(game.table(), before);
}

#[test]
fn an_open_cast_keeps_the_rules_that_it_began_under() {
    let mut game = Game::new();
    game.campaign.play_under(vec![Layer::setting("wicche.option", "b").unwrap()]);
    game.play("Gothel: cast | study=WST");
    game.campaign = game.connect();
    // Three dice are option B's. Level 2 and a 6 make 8, which beats 7 but not 8.
    let step = game.play("Gothel: roll! | rolled=6,7,8").entry;
    assert_eq!(step.finished[0].measures["wavers"], 1);
    assert_eq!(game.play("Gothel: cast | study=WST | rolled=9,8").entry.rules, 0);
    assert_ne!(step.rules, 0);
}

#[test]
fn saved_house_rules_apply_keep_their_comments_and_can_be_undone() {
    let mut game = Game::new();
    let write = |layer: &mut Layer| {
        layer.text = "# Ours\n[wicche]\nfatigue_clock = 6\n".into();
        Ok("A longer clock.".into())
    };
    game.campaign.edit_rules(&Actor::gm(), None, write).unwrap();
    game.play("settings | wicche.option=b");
    let text = |game: &Game| game.connect().view(Who::Player).unwrap().house_rules.text;
    assert_eq!(text(&game), "# Ours\n[wicche]\nfatigue_clock = 6\noption = \"b\"\n");
    let broken = game
        .campaign
        .edit_rules(&Actor::gm(), None, |layer| Ok(layer.set("wicche.fatige_clock", "2").map(|()| String::new())?));
    assert!(broken.unwrap_err().to_string().contains("did you mean `fatigue_clock`"));
    (0..2).for_each(|_| drop(game.undo(&Actor::gm()).unwrap()));
    assert_eq!(text(&game), "");
}

#[test]
fn the_log_pages_backwards_and_by_character() {
    let mut game = Game::new();
    for n in 2..=9 {
        game.play(&if n % 2 == 0 { "Gothel: rest".into() } else { format!("say | text={n}") });
    }
    let ids = |page| game.campaign.log(Who::Player, page).unwrap().iter().map(|entry| entry.id).collect::<Vec<_>>();
    assert_eq!(ids(Page { limit: 3, before: Some(8), ..Page::default() }), [5, 6, 7]);
    assert_eq!(ids(Page { after: Some(2), character: Some(game.id("Gothel")), ..Page::default() }), [4, 6, 8]);
}

#[test]
fn other_files_are_not_taken_for_campaigns_or_touched() {
    let folder = tempfile::tempdir().unwrap();
    let (text, database) = (folder.path().join("notes.txt"), folder.path().join("other.db"));
    std::fs::write(&text, "my notes, which are long enough to look like a header".repeat(9)).unwrap();
    rusqlite::Connection::open(&database).unwrap().execute_batch("CREATE TABLE theirs (x)").unwrap();
    for path in [text, database] {
        let before = std::fs::read(&path).unwrap();
        assert!(Campaign::create(&path, rules()).err().unwrap().to_string().contains("not a Spellwright campaign"));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}

#[test]
fn output_replaces_a_file_whole_but_never_a_campaign() {
    let game = Game::new();
    let write = |name: &str, text: &'static str| {
        write_output(&game.folder.path().join(name), |out| {
            out.write_all(text.as_bytes()).unwrap();
            if text == "half" { Err(Fault::Storage("stopped".into())) } else { Ok(()) }
        })
    };
    for name in ["campaign", "campaign-wal"] {
        assert!(write(name, "x").unwrap_err().to_string().contains("holds a campaign"));
    }
    assert!(write("book", "old").is_ok() && write("book", "new").is_ok() && write("book", "half").is_err());
    assert_eq!(std::fs::read_to_string(game.folder.path().join("book")).unwrap(), "new");
}
