//! A whole campaign, one character, and the log.

use jiff::tz::TimeZone;
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use spellwright_campaign::{Fault, Link, Request, Undo};
use spellwright_engine::Roller;
use spellwright_kit::{Deed, Effect, Id, Until, input, testing::random_deed};

use super::*;
use crate::common::Game;

/// Random deeds and undos, over house rules that change on the way.
fn wandered(seed: u64, deeds: usize) -> Campaign {
    let (mut campaign, mut roller) = (empty(), Roller::seed_from_u64(seed));
    campaign.seed(seed);
    campaign.act(&Actor::gm(), &Deed::act(None, "demo", input::<&str>([])).into()).unwrap();
    for step in 0..deeds {
        if step == deeds / 2 {
            write_rules(&mut campaign, "# Ours\r\n[sorcery]\r\nmax_boosts = 4\r\n");
        }
        let deed = random_deed(&campaign.view(Who::Gm).unwrap().scene, &mut roller);
        match roller.random_ratio(1, 8) {
            true => campaign.undo(&Actor::gm(), &Undo::default()).ok(),
            false => campaign.act(&Actor::gm(), &deed.into()).ok(),
        };
    }
    campaign
}

fn copy_of(file: impl AsRef<[u8]>) -> Campaign {
    let mut copy = empty();
    import(&mut copy, file);
    copy
}

fn character(campaign: &Campaign, name: &str) -> String {
    let view = campaign.view(Who::Gm).unwrap();
    written(|out| view.export_character(view.scene.table.find(name).unwrap(), out))
}

fn edited(file: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut value = serde_json::from_str(file).unwrap();
    change(&mut value);
    serde_json::to_string_pretty(&value).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_campaign_comes_back_exactly_and_undoes_as_it_would_have(seed: u64) {
        let mut campaign = wandered(seed, 60);
        let file = exported(&campaign);
        let mut copy = copy_of(&file);
        prop_assert_eq!(&exported(&copy), &file);
        for _ in 0..25 {
            let undo = |it: &mut Campaign| it.undo(&Actor::gm(), &Undo::default()).ok().map(|done| done.entry.lines);
            prop_assert_eq!(undo(&mut copy), undo(&mut campaign));
            let [ours, theirs] = [&copy, &campaign].map(|it| it.view(Who::Gm).unwrap());
            prop_assert_eq!((ours.scene.table, ours.house_rules), (theirs.scene.table, theirs.house_rules));
        }
    }

    #[test]
    fn a_players_copy_and_each_character_can_be_imported(seed: u64) {
        let campaign = wandered(seed, 40);
        let copy = copy_of(written(|out| campaign.export(Who::Player, out)));
        prop_assert_eq!(copy.log(Who::Gm, Default::default()).unwrap(), campaign.log(Who::Player, Default::default()).unwrap());
        for (_, one) in campaign.view(Who::Gm).unwrap().scene.table.present() {
            let (file, mut other) = (character(&campaign, &one.name), copy_of(exported(&campaign)));
            prop_assert!(plan_as(&other, &file, &Choices::default()).map_or(true, |plan| plan.is_idle()));
            import_as(&mut other, &file, &Choices { name: Some("Twin".into()), ..Choices::default() });
            prop_assert_eq!(character(&other, "Twin"), edited(&file, |it| {
                (it["character"]["name"], it["character"]["sample"]) = ("Twin".into(), false.into());
            }) + "\n");
        }
    }
}

fn mid_cast() -> Game {
    let mut game = Game::new();
    game.play("Gothel: cast | study=WST | rolls=3 | rolled=5,6");
    game.play("Whispin: cast | spell=Fireball | nameless=2 | rolled=5");
    game.play("Marisol: cast | spell=Death Curse | targets=Gothel | helpers=Tobit");
    game.play("Ysolde: cast | spell=Spark");
    game
}

#[test]
fn an_export_survives_a_text_editor() {
    let file = exported(&mid_cast().campaign);
    let indented = edited(&file, |_| ()).replace('\n', "\r\n\t");
    let utf16: Vec<u8> = format!("\u{feff}{indented}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{indented}").into_bytes(), utf16] {
        assert_eq!(exported(&copy_of(saved)), file);
    }
}

#[test]
fn an_export_that_is_cut_short_newer_or_out_of_bounds_is_refused() {
    let file = exported(&mid_cast().campaign);
    for end in (1..file.len() - 2).step_by(997) {
        assert_refused(&file.as_bytes()[..end], "cut short");
    }
    let gothel = "/characters/1";
    let faults = [
        ("/format".into(), json!(3), "newer Spellwright"),
        (format!("{gothel}/sheet/fatigue"), json!(-5), "Gothel's sheet"),
        (format!("{gothel}/system"), json!("alchemy"), "no system"),
        (format!("{gothel}/name"), json!("whispin"), "two characters"),
        (format!("{gothel}/name"), json!("x".repeat(201)), "limit of 200"),
        (format!("{gothel}/notes"), json!("\u{1b}[2J"), "control character"),
        ("/log/0/entry/title".into(), json!("\u{9b}2J"), "control character"),
        ("/log/1/entry/id".into(), json!(1), "out of order"),
        ("/log/1/changes/0/record".into(), json!("link/gm"), "no record"),
        ("/casts/1/state".into(), json!("lost"), "Gothel's open cast"),
        ("/house_rules".into(), json!(9), "edition 9"),
    ];
    for (pointer, value, cause) in faults {
        assert_refused(edited(&file, |it| *it.pointer_mut(&pointer).unwrap() = value), cause);
    }
}

fn numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(pointer),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, it)| numbers(it, format!("{pointer}/{at}"), found))
        }
        Value::Object(fields) => fields.iter().for_each(|(key, it)| numbers(it, format!("{pointer}/{key}"), found)),
        _ => {}
    }
}

#[test]
fn no_number_in_an_open_cast_can_be_edited_into_a_panic() {
    let (file, mut pointers) = (edited(&exported(&mid_cast().campaign), |it| it["log"] = json!([])), Vec::new());
    let file = edited(&file, |it| it["records"] = json!({}));
    for (id, cast) in serde_json::from_str::<Value>(&file).unwrap()["casts"].as_object().unwrap() {
        ["particulars", "state"]
            .iter()
            .for_each(|part| numbers(&cast[part], format!("/casts/{id}/{part}"), &mut pointers));
    }
    let survives = |(pointer, number): &(&String, i64)| {
        let play = || {
            let mut campaign = empty();
            let file = edited(&file, |it| *it.pointer_mut(pointer).unwrap() = (*number).into());
            let Ok(plan) = plan_as(&campaign, file, &Choices::default()) else { return };
            campaign.import(&Actor::gm(), &plan, false).unwrap();
            let me = pointer.split('/').nth(2).and_then(|id| id.parse().ok()).map(Id);
            let finish = Deed { character: me, pace: spellwright_kit::Pace::Auto, ..Deed::default() };
            campaign.act(&Actor::gm(), &finish.into()).ok();
        };
        std::panic::catch_unwind(play).is_ok()
    };
    let cases =
        pointers.iter().flat_map(|pointer| [-1, 255, 10_000_000, i32::MAX.into()].map(|number| (pointer, number)));
    assert_eq!(cases.filter(|case| !survives(case)).collect::<Vec<_>>(), []);
}

#[test]
fn an_edited_log_cannot_undo_a_sheet_out_of_bounds() {
    let mut game = Game::new();
    game.play("Gothel: edit | fatigue=2");
    let mut copy =
        copy_of(edited(&exported(&game.campaign), |it| it["log"][1]["changes"][0]["edits"][0][1] = json!(-5)));
    assert!(matches!(copy.undo(&Actor::gm(), &Undo::default()), Err(Fault::Refused(_))));
}

#[test]
fn no_export_holds_access_and_a_players_holds_no_secret() {
    let mut game = Game::new();
    let player = game.seat("Ann", "Gothel");
    let request = Request { key: Some("retry-key".into()), ..game.deed("Gothel: rest").into() };
    game.campaign.act(&player, &request).unwrap();
    game.play("Whispin: hide | hidden=yes");
    game.play("Whispin: notes | text=A traitor");
    game.play("roll | dice=d20 | for=the ambush | secret");
    game.play("Ysolde: cast | spell=Doomfall | secret");

    let (campaign, gm) = (&mut game.campaign, Actor::gm());
    let (all, seen) = (exported(campaign), written(|out| campaign.export(Who::Player, out)));
    let links = [campaign.link(Link::Gm), campaign.link(Link::Invite), campaign.begin_move(&gm, player.seat)];
    for access in links.map(Result::unwrap).into_iter().chain(["retry-key".into()]) {
        assert!(!all.contains(&access) && !seen.contains(&access));
    }
    let story = written(|out| campaign.export_log(Who::Player, &TimeZone::UTC, out));
    for secret in ["traitor", "ambush", "Doomfall", "Fireball"] {
        assert!(all.contains(secret) && !seen.contains(secret) && !story.contains(secret), "{secret}");
    }
    let view = campaign.view(Who::Player).unwrap();
    assert!(matches!(view.export_character(game.id("Whispin"), &mut Vec::new()), Err(Fault::Forbidden(_))));
    assert!(matches!(
        game.campaign.plan(&player, &Import::read("", all.as_bytes()).unwrap(), &into("")),
        Err(Fault::Forbidden(_))
    ));
    assert!(copy_of(seen).undo(&gm, &Undo::default()).unwrap_err().to_string().contains("player's copy"));
}

#[test]
fn replacing_a_campaign_needs_consent_keeps_a_copy_and_reaches_other_connections() {
    let (mut game, mut source) = (Game::new(), empty());
    let player = game.seat("Ann", "Gothel");
    write_rules(&mut game.campaign, "sorcery.max_boosts = 2");
    write_rules(&mut source, "sorcery.max_boosts = 5");
    source.act(&Actor::gm(), &game.deed("new-common | name=Ansa").into()).unwrap();
    import(&mut source, character(&game.campaign, "Gothel"));
    let (before, server) = (exported(&game.campaign), game.connect());
    let boosts = || rules_of(&server).value(&["sorcery", "max_boosts"]).unwrap().as_integer();

    let plan = plan_as(&game.campaign, exported(&source), &Choices::default()).unwrap();
    assert!(game.campaign.import(&Actor::gm(), &plan, false).is_err());
    assert_eq!((exported(&game.campaign), boosts()), (before.clone(), Some(2)));

    game.campaign.import(&Actor::gm(), &plan, true).unwrap();
    assert_eq!((exported(&game.campaign), boosts()), (exported(&source), Some(5)));
    assert_eq!(std::fs::read_to_string(game.folder.path().join("campaign.replaced-1.json")).unwrap(), before);
    assert_eq!(server.view(Who::Gm).unwrap().owners, [(Id(2), player.seat)].into());
}

#[test]
fn a_plan_is_not_carried_out_over_what_happened_since() {
    let (source, mut game) = (Game::new(), Game::new());
    game.play("Gothel: edit | fatigue=1");
    let files = [exported(&source.campaign), character(&source.campaign, "Gothel"), "Name,Total\nEmber,3".into()];
    let plans = files.map(|file| plan_as(&game.campaign, file, &Choices::default()).unwrap());
    game.play("Gothel: edit | fatigue=2");
    write_rules(&mut game.campaign, "sorcery.max_boosts = 2");
    for plan in plans {
        assert!(matches!(game.campaign.import(&Actor::gm(), &plan, true), Err(Fault::Stale(_))));
    }
}

#[test]
fn a_character_replaces_their_namesake_only_with_consent_and_can_be_undone() {
    let mut game = Game::new();
    let file = character(&game.campaign, "Gothel");
    game.play("Gothel: edit | fatigue=3");
    let plan = plan_as(&game.campaign, file, &Choices::default()).unwrap();
    assert_eq!(plan.changes, ["− Fatigue: 3 of 4", "+ Fatigue: 0 of 4"]);
    assert!(game.campaign.import(&Actor::gm(), &plan, false).is_err());
    game.campaign.import(&Actor::gm(), &plan, true).unwrap();
    assert_eq!(game.sheet("Gothel")["fatigue"], 0);
    game.undo(&Actor::gm()).unwrap();
    assert_eq!(game.sheet("Gothel")["fatigue"], 3);
}

#[test]
fn an_effect_that_ends_on_a_rest_follows_its_caster_by_name() {
    let game = Game::new();
    let effects = ["Gothel", "Whispin", "Tobit"].map(|name| Effect::new(name, "", Until::Rest(game.id(name))));
    let source = copy_of(edited(&exported(&game.campaign), |it| it["characters"]["1"]["effects"] = json!(effects)));
    let mut other = copy_of(character(&source, "Whispin"));
    let plan = import(&mut other, character(&source, "Gothel"));
    let gothel = &other.view(Who::Gm).unwrap().scene.table.characters[&Id(2)];
    let ends: Vec<Until> = gothel.effects.iter().map(|effect| effect.until).collect();
    assert_eq!((ends, plan.notes.len()), (vec![Until::Rest(Id(2)), Until::Rest(Id(1)), Until::Ended], 1));
}

#[test]
fn the_write_up_groups_a_cast_and_leaves_out_what_was_undone() {
    let mut game = Game::new();
    game.play("Whispin: cast | spell=Fireball | rolled=5");
    game.play("Whispin: roll! | rolled=7");
    game.play("roll | dice=d6 | for=a slip");
    game.undo(&Actor::gm()).unwrap();
    let story = written(|out| game.campaign.export_log(Who::Gm, &TimeZone::UTC, out));
    assert_eq!((story.matches("\n## ").count(), story.matches("\n### Whispin").count()), (1, 1));
    assert!(!story.contains("slip"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_name_stays_text_in_markdown(name in r"(1\. |- |# |> |<b>|\*|__|`|\[a\]\(b\)|~~|&amp;|\\|\||[!-~]){1,6}z") {
        let mut campaign = empty();
        campaign.act(&Actor::gm(), &Deed::act(None, "new-common", input([("name", &name)])).into()).unwrap();
        let story = written(|out| campaign.export_log(Who::Gm, &TimeZone::UTC, out));
        let item = Parser::new_ext(&story, Options::all() - Options::ENABLE_SMART_PUNCTUATION).skip_while(|event| *event != Event::Start(Tag::Item)).skip(1);
        let text: String = item.map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None }).collect();
        prop_assert_eq!(text, format!("{name} joins the table (No magic)."));
    }
}
