//! What one visitor does leaves the others their share.

use std::io::Read;

use serde_json::json;
use spellwright_campaign::Link;
use spellwright_web::Options;

use crate::{Client, Table};

fn flood(visitor: &Client) {
    assert!((0..5000).any(|_| visitor.get("/enter/guess").status == 429));
}

#[test]
fn a_flood_of_bad_links_locks_out_no_good_one() {
    let table = Table::new();
    flood(&table.stranger());
    table.gm().get("/").ok();
    table.stranger().get(&table.invite()).ok();
    table.player("Ann", "Gothel").get("/").ok();
}

#[test]
fn behind_a_proxy_each_visitor_has_a_limit_of_their_own() {
    let public_url = Some("https://table.example.org".parse().unwrap());
    let table = Table::with(Options { public_url, ..Options::default() });
    let from = |list: &str| table.stranger().with("x-forwarded-for", list);
    // The first address is the visitor's own claim.
    flood(&from("192.0.2.2, 192.0.2.1"));
    assert!((0..100).all(|_| from("192.0.2.2").get("/").status == 401));
}

#[test]
fn another_site_can_read_every_refusal_and_when_to_try_again() {
    let table = Table::new();
    let site = table.stranger().with("origin", "https://bot.example");
    let bot = site.with("authorization", &format!("Bearer {}", table.terminal().link(Link::Gm).unwrap()));
    let slowed = (0..5000).map(|_| site.get("/api/table")).find(|reply| reply.status == 429).unwrap();
    assert_eq!(slowed.header("retry-after"), "1");
    for reply in [slowed, bot.call("/api/deeds", json!({ "nonsense": 1 })), bot.get("/api/log?limit=x")] {
        assert_eq!(reply.header("access-control-allow-origin"), "*", "{}", reply.status);
        assert!(reply.header("access-control-expose-headers").contains("retry-after"));
    }
}

#[test]
fn a_browser_is_given_three_lines_and_its_other_windows_are_answered_at_once() {
    let table = Table::new();
    let gm = table.gm();
    let streams = [(); 4].map(|()| gm.open("GET", "/events?place=log&browser=7", ""));
    assert_eq!(streams.each_ref().map(|stream| stream.status().as_u16()), [200, 200, 200, 204]);
    assert_eq!(gm.open("GET", "/events?browser=8", "").status(), 200);

    let first = gm.get("/changes?place=log&browser=7").json();
    let again = format!("/changes?place=log&browser=7&shown={}", first["version"].as_str().unwrap());
    assert_eq!(gm.get(&again).json(), json!({ "version": first["version"], "screen": null, "waited": false }));
    gm.act(&[("action", "say"), ("f.text", "Thunder rolls")]).ok();
    assert!(gm.get(&again).json()["screen"].as_str().unwrap().contains("Thunder rolls"));
}

#[test]
fn a_screen_that_asks_is_answered_by_the_next_change_that_it_may_see() {
    let table = Table::new();
    let ann = table.player("Ann", "Gothel");
    assert_eq!(ann.get("/changes?place=players").status, 403);
    assert_eq!(table.stranger().get("/changes").status, 401);
    let shown = ann.get("/changes?place=log").json()["version"].as_str().unwrap().to_owned();
    let waiting = std::thread::spawn(move || ann.get(&format!("/changes?place=log&shown={shown}")).json());
    table.gm().act(&[("action", "say"), ("f.text", "A trap"), ("secret", "yes")]).ok();
    table.gm().act(&[("action", "say"), ("f.text", "Thunder rolls")]).ok();
    let screen = waiting.join().unwrap()["screen"].to_string();
    assert!(screen.contains("Thunder rolls") && !screen.contains("A trap"));
}

#[test]
fn a_download_that_is_not_being_read_holds_up_no_tap_and_is_of_one_moment() {
    let table = Table::new();
    let gm = table.gm();
    gm.act(&[("action", "say"), ("f.text", &"word ".repeat(1500))]).ok();
    // More than the sockets between hold.
    let copies = "WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
        INSERT INTO entry (id, seat, public, stands, story, changes)
        SELECT i, 0, 1, 1, json_set(story, '$.id', i), changes FROM n, entry WHERE id = 2";
    rusqlite::Connection::open(table.folder.path().join("campaign")).unwrap().execute(copies, []).unwrap();
    let mut expected = Vec::new();
    table.terminal().export(spellwright_engine::Who::Gm, &mut expected).unwrap();

    let download = || gm.open("GET", "/files/campaign?secrets=true", "").into_body().into_reader();
    // Each that is abandoned gives up its turn.
    (0..9).for_each(|_| drop(download()));
    let mut stalled = download();
    gm.call("/api/undo", json!({})).ok();
    gm.act(&[("action", "say"), ("f.text", "Later")]).ok();
    let mut downloaded = Vec::new();
    stalled.read_to_end(&mut downloaded).unwrap();
    assert!(downloaded == expected);
}
