//! Secrets that are not on a hidden sheet: who cast something, and the GM's tables.

use spellwright_campaign::{
    Actor, Page,
    transfer::{Choices, Import},
};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Id, Until};

use crate::common::Game;

const DOOM: &str = "Zarathrax";
const TABLES: &str = r#"
[masteries]
short_rest_steps = 2

# Zarathrax is behind it all.
[Masteries.Disasters]
dice = "d4"
rows = [{ roll = [1, 4], text = "Zarathrax wakes." }]

[common.tables.Rumours]
dice = "d4"
rows = [{ roll = [1, 4], text = "The mayor is Zarathrax." }]
"#;

fn copy(game: &Game, viewer: Who) -> String {
    let mut out = Vec::new();
    game.campaign.export(viewer, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn sheet(game: &Game, viewer: Who, name: &str) -> String {
    let mut out = Vec::new();
    game.campaign.view(viewer).unwrap().export_character(game.id(name), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn import(game: &mut Game, text: &str) -> String {
    let import = Import::read("file.json", text.as_bytes()).unwrap();
    let plan = game.campaign.plan(&Actor::gm(), &import, &Choices::default()).unwrap();
    game.campaign.import(&Actor::gm(), &plan, true).unwrap()
}

fn casters(game: &Game, name: &str) -> Vec<Id> {
    game.table().characters[&game.id(name)].clone().casters_mut().map(|caster| *caster).collect()
}

/// Two hidden Wicches and two open ones, of whom one does something to Whispin.
fn after(caster: &str, lines: &[&str]) -> Game {
    let mut game = Game::new();
    for name in ["Hag | hidden=yes", "Crone | hidden=yes", "Mara", "Nell"] {
        game.play(&format!("new-wicche | name={name} | study=Wyrd-Summoning-Token"));
    }
    for line in lines {
        game.play(&line.replace("CASTER", caster));
    }
    game
}

const HEX: &str = "CASTER: cast | study=WST | spell=Hex | lasts=rest | rolled=10,10 | auto | secret";
const ON_WHISPIN: &str = "CASTER: use | item=Hex | on=Whispin | secret";

#[test]
fn nothing_that_players_get_says_whose_rest_ends_a_secret_spell() {
    for deed in [ON_WHISPIN, "CASTER: give | item=Hex | to=Whispin | secret"] {
        let [hag, crone] = ["Hag", "Crone"].map(|caster| after(caster, &[HEX, deed]));
        assert_eq!(casters(&hag, "Whispin"), [hag.id("Hag")]);
        assert_eq!(sheet(&hag, Who::Player, "Whispin"), sheet(&crone, Who::Player, "Whispin"));
        assert!(sheet(&hag, Who::Gm, "Whispin").contains("Hag"));
        let table = |game: &Game| copy(game, Who::Player).split("\"log\"").next().unwrap().to_owned();
        assert_eq!(table(&hag), table(&crone));
    }
}

#[test]
fn a_spell_cast_in_secret_names_nobody_even_if_its_caster_is_in_the_open() {
    let revealed = after("Hag", &[HEX, ON_WHISPIN, "Hag: hide | hidden=no"]);
    let open = after("Mara", &[HEX, ON_WHISPIN]);
    for (game, caster) in [(revealed, "Hag"), (open, "Mara")] {
        assert!(!sheet(&game, Who::Player, "Whispin").contains(caster));
    }
    let openly = [HEX, ON_WHISPIN].map(|line| line.replace(" | secret", ""));
    assert!(sheet(&after("Mara", &[&openly[0], &openly[1]]), Who::Player, "Whispin").contains("Mara"));
}

#[test]
fn a_players_export_comes_back_with_its_secret_caster_and_the_spell_still_ends() {
    let mut game = after("Mara", &[HEX, ON_WHISPIN]);
    let (exported, before) = (sheet(&game, Who::Player, "Whispin"), game.table());
    game.play("Whispin: notes | text=Changed");
    import(&mut game, &exported);
    let whispin = game.id("Whispin");
    assert_eq!(game.table().characters[&whispin].effects, before.characters[&whispin].effects);
    game.play("Whispin: rest");
    assert_eq!(casters(&game, "Whispin").len(), 1);
    game.play("Mara: rest");
    assert_eq!(casters(&game, "Whispin"), []);
}

#[test]
fn an_item_keeps_its_maker_in_a_campaign_with_other_numbers() {
    let made = after("Nell", &[HEX]);
    let mut elsewhere = Game::new();
    import(&mut elsewhere, &sheet(&made, Who::Gm, "Nell"));
    let nell = elsewhere.id("Nell");
    assert_ne!(nell, made.id("Nell"));
    assert_eq!(elsewhere.table().characters[&nell].items[0].lasts, Some(Until::Rest(nell)));
}

#[test]
fn secret_tables_are_in_no_edition_that_players_get() {
    let mut game = after("Hag", &[HEX, ON_WHISPIN]);
    let write = |house: &mut spellwright_kit::Layer| {
        house.text = TABLES.into();
        Ok("New tables.".into())
    };
    game.campaign.edit_rules(&Actor::gm(), None, write).unwrap();
    let open = copy(&game, Who::Player);
    assert!(open.contains("Zarathrax wakes") && !open.contains("mayor"));

    game.play("Ysolde: cast | spell=Spark | mastery=Forces");
    game.play("settings | masteries.secret_disasters=yes");
    let quote = |house: &mut spellwright_kit::Layer| {
        house.set("common.tables.Rumours.rows.1.text", "Zarathrax sleeps.")?;
        Ok("Zarathrax sleeps.".into())
    };
    let heard = game.entries(Who::Player);
    game.campaign.edit_rules(&Actor::gm(), None, quote).unwrap();
    assert_eq!(game.entries(Who::Player), heard);
    let view = game.campaign.view(Who::Player).unwrap();
    let (players_copy, masteries) = (copy(&game, Who::Player), view.scene.rules.game("masteries").unwrap());
    let seen = [
        players_copy.clone(),
        sheet(&game, Who::Player, "Ysolde"),
        sheet(&game, Who::Gm, "Ysolde"),
        format!("{view:?} {:?}", view.scene.rules.explain("masteries")),
        format!("{:?}", masteries.reminder(&view.scene.rules)),
    ];
    assert_eq!(seen.iter().find(|seen| seen.contains(DOOM) || seen.contains("second helping")), None);
    assert!(players_copy.contains("short_rest_steps = 2") && copy(&game, Who::Gm).contains(DOOM));
    let for_gm = masteries.reminder(&game.campaign.view(Who::Gm).unwrap().scene.rules);
    assert!(format!("{for_gm:?}").contains(DOOM));

    let mut elsewhere = Game::new();
    assert!(import(&mut elsewhere, &players_copy).contains("invite the players again"));
    elsewhere.play("clock | span=round");
}

#[test]
fn the_gm_is_warned_of_just_those_secrets_that_show() {
    let mut game = Game::new();
    game.play("new-wicche | name=Hag | study=Wyrd-Summoning-Token | hidden=yes");
    game.play("Gothel: set | what=fatigue | to=2");
    let cases = [
        ("Hag: rest", false),
        ("Gothel: roll | dice=d20", false),
        ("say | text=Psst", false),
        ("Gothel: rest", true),
        ("flip | side=dark", true),
        ("settings | odds=no", true),
        // Only some of its rows change a sheet, and this one does.
        ("Ysolde: disaster | rolled=1", true),
    ];
    for (line, shows) in cases {
        let line = format!("{line} | secret");
        let preview = game.campaign.view(Who::Gm).unwrap().scene.preview(&game.deed(&line), &Budget::default());
        assert_eq!(preview.unwrap().warning.is_some(), shows, "{line}");
        let said = game.play(&line).entry.lines;
        assert_eq!(said.last().unwrap().text.contains("players can see"), shows, "{line}");
    }
}

#[test]
fn a_secret_moves_neither_a_players_version_nor_the_last_change_that_they_know() {
    let mut game = Game::new();
    let gothel = game.id("Gothel");
    game.play("Whispin: add-item | name=Salt");
    let gift = game.play("Whispin: give | item=Salt | to=Gothel").entry;
    let version = |game: &Game| game.campaign.view(Who::Player).unwrap().version(Some(gothel));
    let before = version(&game);
    game.play("Gothel: cast | study=WST | secret");
    assert_eq!(version(&game), before);
    game.undo(&Actor::gm()).unwrap();
    assert_eq!(version(&game), before);

    game.play("Gothel: set | what=fatigue | to=2 | secret");
    let page = Page { character: Some(gothel), ..Page::default() };
    assert_eq!(game.campaign.changes(Who::Player, page).unwrap()[0], gift);
}

const VILLAINS_RULES: &str = r#"
[ubiquity.spheres]
Zarathrax = "the end of things"

[ubiquity.spells."Last. Word"]
sphere = "Zarathrax"
total = 9
does = "Zarathrax speaks."
"#;

/// A campaign into which a hidden caster has come, with a spell and a sphere of their own.
fn with_an_imported_villain() -> Game {
    let mut home = Game::new();
    let write = |house: &mut spellwright_kit::Layer| {
        house.text = VILLAINS_RULES.into();
        Ok("New spells.".into())
    };
    home.campaign.edit_rules(&Actor::gm(), None, write).unwrap();
    home.play("new-ubiquity | name=Ogre | spheres=Zarathrax | spells=Last. Word | hidden=yes");
    let mut game = Game::new();
    import(&mut game, &sheet(&home, Who::Gm, "Ogre"));
    game
}

fn players_can_read_of_doom(game: &Game) -> bool {
    let view = game.campaign.view(Who::Player).unwrap();
    let forms = view.scene.form(None, "new-ubiquity");
    let seen = [copy(game, Who::Player), sheet(game, Who::Gm, "Whispin"), format!("{view:?} {forms:?}")];
    seen.iter().any(|seen| seen.contains(DOOM) || seen.contains("Last. Word"))
}

#[test]
fn entries_that_came_with_a_hidden_character_are_the_gms_until_an_open_sheet_needs_them() {
    let mut game = with_an_imported_villain();
    game.play("Ogre: cast | spell=Last. Word");
    game.play("Gothel: rest");
    assert!(!players_can_read_of_doom(&game));
    assert!(sheet(&game, Who::Gm, "Ogre").contains("Zarathrax speaks"));
    let ann = game.seat("Ann", "Whispin");
    let refusal = game.send(&ann, "new-ubiquity | name=Pip | spheres=Zarathr").unwrap_err().to_string();
    assert!(!refusal.contains(DOOM), "{refusal}");

    game.play("Ogre: hide | hidden=no");
    let scene = game.campaign.view(Who::Player).unwrap().scene;
    assert!(format!("{:?}", scene.sheet_view(game.id("Ogre")).unwrap()).contains("Zarathrax speaks"));
    assert!(scene.forecast(game.id("Ogre"), &Budget::default()).unwrap().is_some());
    game.undo(&Actor::gm()).unwrap();
    assert!(game.campaign.view(Who::Player).unwrap().house_rules.text.trim().is_empty());
}

#[test]
fn no_rule_that_players_read_is_built_on_an_entry_that_they_cannot() {
    let mut game = with_an_imported_villain();
    let build = |house: &mut spellwright_kit::Layer| {
        house.set("ubiquity.spells.Fireball.sphere", DOOM)?;
        Ok("Fireball moves.".into())
    };
    let refusal = game.campaign.edit_rules(&Actor::gm(), None, build).unwrap_err().to_string();
    assert!(refusal.contains("common.gm_only"), "{refusal}");
    assert!(!players_can_read_of_doom(&game));
}
