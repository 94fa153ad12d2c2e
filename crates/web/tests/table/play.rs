//! Taps that repeat, race, come late or hold odd text.

use spellwright_campaign::Actor;
use spellwright_kit::{Deed, input};
use spellwright_web::Options;

use crate::{Client, Table};

fn gauge(client: &Client, character: &str, label: &str) -> i64 {
    let sheet = client.get(&format!("/api/characters/{character}")).json();
    let widgets = sheet["sheet"]["widgets"].as_array().unwrap();
    widgets.iter().find(|widget| widget["label"] == label).unwrap()["value"].as_i64().unwrap()
}

#[test]
fn a_flip_that_is_retried_from_two_gm_tabs_happens_once() {
    let table = Table::new();
    let flip = |tab: Client| tab.act(&[("action", "flip"), ("f.side", "light"), ("key", "one")]).ok();
    std::thread::scope(|scope| {
        for tab in [table.gm(), table.gm(), table.gm()] {
            scope.spawn(|| flip(tab));
        }
    });
    let pool = &table.gm().get("/api/table").json()["shared"][0];
    assert_eq!((pool["light"].as_i64(), pool["dark"].as_i64(), table.entries()), (Some(1), Some(2), 2));
}

#[test]
fn a_retry_after_a_restart_rolls_nothing_again() {
    let table = Table::new();
    let (ann, gothel) = (table.player("Ann", "Gothel"), table.id("Gothel"));
    let roll = [("character", &*gothel), ("roll", "yes"), ("key", "tap")];
    ann.act(&[("character", &gothel), ("action", "cast"), ("f.rolls", "3")]).ok();
    ann.act(&roll).ok();
    let log = ann.get("/api/log").json();

    drop(table.server);
    let table = Table::start(table.folder, Options::default());
    let ann = Client { origin: table.stranger().origin, ..ann };
    ann.act(&roll).ok();
    assert_eq!(ann.get("/api/log").json(), log);
}

#[test]
fn a_stale_tap_is_told_what_changed() {
    let table = Table::new();
    let (ann, whispin) = (table.player("Ann", "Whispin"), table.id("Whispin"));
    ann.act(&[("character", &whispin), ("action", "cast"), ("f.spell", "Fireball")]).ok();
    let roll = [("character", &*whispin), ("roll", "yes"), ("real", "5"), ("version", "2")];
    table.gm().act(&roll).ok();
    let late = ann.act(&roll);
    assert!(late.status == 409 && late.text.contains("GM got there first") && late.text.contains("5 successes"));
}

#[test]
fn a_phone_and_the_terminal_both_count_and_both_show() {
    let table = Table::new();
    let (ann, marisol) = (table.player("Ann", "Marisol"), table.id("Marisol"));
    let mut screen = ann.watch("");
    let from_the_terminal = |strain: i32| {
        let hurt = Deed::act(Some(spellwright_kit::Id(marisol.parse().unwrap())), "hurt", input([("strain", strain)]));
        table.terminal().act(&Actor::gm(), &hurt.into()).unwrap();
    };
    from_the_terminal(4);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            ann.act(&[("character", &marisol), ("action", "hurt"), ("f.strain", "2"), ("version", "2")]).ok()
        });
        from_the_terminal(3);
    });
    screen.find(|patch| patch.contains("<b>9</b> of")).unwrap();
    assert_eq!((gauge(&ann, &marisol, "Strain"), table.entries()), (9, 4));
}

#[test]
fn real_dice_come_from_the_pad_and_the_working_is_shown() {
    let table = Table::new();
    let (gm, gothel) = (table.gm(), table.id("Gothel"));
    gm.act(&[("character", &gothel), ("action", "cast")]).ok();
    gm.act(&[("character", &gothel), ("roll", "yes"), ("die.0", "0"), ("die.1", "8"), ("real", "")]).ok();
    let page = gm.get(&format!("/sheet/{gothel}")).text;
    assert!(page.contains("10 + 8 + 2 (level) = 20") && page.contains(r#"aria-label="d10: 10""#));

    let counted = [("symbol.S", "2"), ("symbol.A", ""), ("symbol.!", "1"), ("symbol.?", "1"), ("counted", "shown")];
    gm.act(&[&[("action", "roll"), ("f.dice", "3y1r")], &counted[..]].concat()).ok();
    let log = gm.get("/log").text;
    assert!(["2 successes", "1 Triumph", "1 Despair"].iter().all(|part| log.contains(part)), "{log}");
}

#[test]
fn a_huge_pool_is_refused_by_its_limit() {
    let reply = Table::new().gm().act(&[("action", "roll"), ("f.dice", "9999999d6")]);
    assert!(reply.status == 422 && reply.text.contains("200"));
}

#[test]
fn what_people_type_stays_text() {
    let table = Table::new();
    let (text, gothel) = ("<img src=x> \"’ &amp;", table.id("Gothel"));
    let ann = table.player(text, "Gothel");
    ann.act(&[("character", &gothel), ("action", "rename"), ("f.name", text)]).ok();
    ann.act(&[("character", &gothel), ("action", "notes"), ("f.text", &format!("{text}\r\n\r\nevent: x"))]).ok();
    ann.act(&[("character", &gothel), ("action", "cast"), ("f.spell", text)]).ok();
    for path in ["/", "/log", "/players", "/players/1", "/sheet/1", "/form?character=1&action=notes"] {
        let page = table.gm().get(path).ok().text;
        assert!(page.contains("&lt;img src=x&gt; &quot;’ &amp;amp;") && !page.contains("<img"), "{path}");
    }
}

#[test]
fn every_form_of_every_sample_can_be_drawn_and_previewed() {
    let table = Table::new();
    let gm = table.gm();
    let whole = gm.get("/api/table").json();
    let sheets = whole["characters"].as_array().unwrap().iter().map(|character| character["id"].to_string());
    let sheets = sheets.map(|id| (gm.get(&format!("/api/characters/{id}")).json(), id));
    for (holder, id) in sheets.chain([(whole.clone(), String::new())]) {
        for form in holder["forms"].as_array().unwrap() {
            let action = form["id"].as_str().unwrap();
            let page = gm.get(&format!("/form?character={id}&action={action}")).ok().text;
            for field in form["fields"].as_array().unwrap() {
                assert!(
                    page.contains(&format!(".{}\"", field["name"].as_str().unwrap()))
                        || field["options"] == serde_json::json!([])
                );
            }
            gm.post("/preview", &[("character", &id), ("action", action)]).ok();
        }
    }
}

#[test]
fn the_first_page_and_all_that_it_loads_weigh_under_150_kb() {
    let table = Table::new();
    let assets = ["base.css", "base.js", "icon.svg", "table.css", "table.js", "live.js", "morph.js", "forms.js"];
    let paths = assets.iter().map(|name| format!("/assets/{name}")).chain(["/".into()]);
    assert!(paths.map(|path| table.gm().get(&path).ok().text.len()).sum::<usize>() < 150_000);
}

#[test]
fn a_sheet_leads_with_what_someone_else_has_just_done_to_it() {
    let table = Table::new();
    let (gm, gothel, whispin) = (table.gm(), table.id("Gothel"), table.id("Whispin"));
    gm.act(&[("character", &whispin), ("action", "add-item"), ("f.name", "Rope")]).ok();
    gm.act(&[("character", &gothel), ("action", "rest")]).ok();
    gm.act(&[("character", &whispin), ("action", "give"), ("f.to", "Gothel")]).ok();
    let page = gm.get(&format!("/sheet/{gothel}")).text;
    let stage = page.split_once(r#"id="stage""#).unwrap().1.split_once("</section>").unwrap().0;
    assert!(stage.contains("Rope to Gothel") && !stage.contains("long rest"), "{stage}");
}
