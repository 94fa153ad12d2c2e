//! Cookies, moving to a new phone, and ending sharing.

use serde_json::json;
use spellwright_campaign::Link;
use spellwright_web::Options;

use crate::{Client, Table};

fn name(client: &Client) -> String {
    client.get("/api/table").json()["you"]["name"].as_str().unwrap().to_owned()
}

fn cookie(client: &Client) -> &str {
    &client.headers[0].1
}

/// The seat's link that is on the GM's screen.
fn code(table: &Table, seat: i64) -> String {
    let page = table.gm().get(&format!("/players/{seat}/link")).ok().text;
    page[page.find("/enter/").unwrap()..][.."/enter/".len() + 32].to_owned()
}

#[test]
fn a_renamed_campaign_knows_its_phones_by_their_tokens_alone() {
    let table = Table::new();
    let ann = table.player("Ann", "Gothel");
    let token = cookie(&ann).split_once('=').unwrap().1;
    let elsewhere = tempfile::tempdir().unwrap();
    std::fs::copy(table.folder.path().join("campaign"), elsewhere.path().join("campaign")).unwrap();
    let moved = Table::start(elsewhere, Options::default());
    // The second is named as 0.1.0 named them.
    for cookie in [cookie(&ann).to_owned(), format!("spellwright-dead=0; spellwright-0123456789abcdef={token}")] {
        assert_eq!(name(&moved.stranger().with("cookie", &cookie)), "Ann");
    }
}

#[test]
fn a_move_shuts_nobody_out_until_the_new_phone_says_so() {
    let table = Table::new();
    let (gm, old) = (table.gm(), table.player("Ann", "Gothel"));
    gm.post("/players/1/link", &[]).ok();
    let link = code(&table, 1);
    gm.post("/players/1/link", &[]).ok();
    assert_eq!(code(&table, 1), link);

    for opened in [table.stranger().get(&link), gm.get(&link), gm.post(&link, &[])] {
        assert_eq!(opened.ok().header("set-cookie"), "");
    }
    assert_eq!(name(&old), "Ann");

    let mut screen = old.watch("place=log");
    screen.next().unwrap();
    // The first reply is lost.
    table.stranger().post(&link, &[]).ok();
    let new = table.stranger().keeping(&table.stranger().post(&link, &[]));
    assert_eq!((screen.next(), old.get("/").status), (None, 401));
    assert!(!gm.get("/players/1/link").ok().text.contains("/enter/"));
    assert_eq!(gm.get(&link).ok().header("set-cookie"), "");
    assert_eq!(name(&new), "Ann");
}

#[test]
fn a_move_that_is_called_off_leaves_a_dead_link() {
    let table = Table::new();
    let ann = table.player("Ann", "Gothel");
    table.gm().post("/players/1/link", &[]).ok();
    let link = code(&table, 1);
    table.gm().post("/players/1/link/call-off", &[]).ok();
    assert_eq!(table.stranger().post(&link, &[]).status, 401);
    assert_eq!(name(&ann), "Ann");
}

#[test]
fn a_browser_with_both_tokens_is_the_gms() {
    let table = Table::new();
    let (gm, ann) = (table.gm(), table.player("Ann", "Gothel"));
    for [first, second] in [[&gm, &ann], [&ann, &gm]] {
        assert_eq!(name(&table.stranger().with("cookie", &format!("{}; {}", cookie(first), cookie(second)))), "GM");
    }
}

#[test]
fn a_bot_that_joins_twice_with_one_ticket_has_one_seat() {
    let table = Table::new();
    let invite = table.terminal().link(Link::Invite).unwrap();
    let join = || {
        table.stranger().call("/api/join", json!({ "invite": invite, "name": "Bot", "ticket": "8d1f-77aa-02c4-e9b3" }))
    };
    assert_eq!(join().json(), join().json());
}

#[test]
fn a_secret_change_leaves_a_players_top_card_alone() {
    let table = Table::new();
    let (gm, ann) = (table.gm(), table.player("Ann", "Gothel"));
    let (gothel, whispin) = (table.id("Gothel"), table.id("Whispin"));
    ann.act(&[("character", &gothel), ("action", "roll"), ("f.dice", "d20"), ("f.for", "last week")]).ok();
    gm.act(&[("character", &whispin), ("action", "add-item"), ("f.name", "Salt")]).ok();
    gm.act(&[("character", &whispin), ("action", "give"), ("f.item", "Salt"), ("f.to", "Gothel")]).ok();
    let card =
        || ann.get("/").text.split(r#"class="latest""#).nth(1).unwrap().split("</div>").next().unwrap().to_owned();
    let before = card();
    assert!(before.contains("Salt"), "{before}");
    for action in [&[("action", "set"), ("f.what", "fatigue"), ("f.to", "1")][..], &[("action", "cast")]] {
        gm.act(&[&[("character", gothel.as_str()), ("secret", "yes")], action].concat()).ok();
        assert_eq!(card(), before);
    }
}

#[test]
fn a_players_book_and_report_keep_to_what_the_table_lets_them_know() {
    let table = Table::new();
    let (gm, ann) = (table.gm(), table.player("Ann", "Ysolde"));
    let write = |house: &mut spellwright_kit::Layer| {
        house.set("masteries.disasters.rows.1.text", "Zarathrax wakes")?;
        Ok("A new disaster.".into())
    };
    table.terminal().edit_rules(&spellwright_campaign::Actor::gm(), None, write).unwrap();
    gm.act(&[("action", "say"), ("f.text", "Begin")]).ok();
    let book = format!("/files/print/{}", table.id("Ysolde"));
    let pages = [&book, "/files/blank/masteries", "/rules/masteries", "/lab/report?ask=masteries", "/files/campaign"];
    assert!(pages.iter().all(|page| ann.get(page).ok().text.contains("Zarathrax")));
    assert!(ann.get(&book).text.contains("The odds for"));

    let settings = json!({ "masteries.secret_disasters": "yes", "odds": "no" });
    gm.call("/api/deeds", json!({ "deed": crate::deed("", "settings", settings) })).ok();
    for page in pages.into_iter().chain(["/lab?ask=masteries", "/lab/report?ask=masteries&format=html"]) {
        let seen = ann.get(page).ok().text;
        assert!(!seen.contains("Zarathrax") && !seen.contains("second helping"), "{page}");
    }
    // The GM prints a player's book to hand it to them.
    for printed in [ann.get(&book).text, gm.get(&book).text] {
        assert!(!printed.contains("The odds for") && !printed.contains("Zarathrax"));
    }
    let for_gm = gm.get(&format!("{book}?secrets=true")).ok().text;
    assert!(for_gm.contains("The odds for") && for_gm.contains("Zarathrax"));
    assert_eq!(ann.get(&format!("{book}?secrets=true")).status, 403);
}

/// Linux answers on all of 127/8, so a second loopback address can stand in for the local network.
#[cfg(target_os = "linux")]
#[test]
fn stopping_sharing_cuts_off_open_screens_until_the_next_invite() {
    let table = Table::with(Options { lan_address: Some([127, 0, 0, 2].into()), ..Options::default() });
    let shared = format!("127.0.0.2:{}", table.server.port());
    let gm = table.gm();
    gm.post("/invite", &[]).ok();
    let ann = Client { origin: format!("http://{shared}"), ..table.player("Ann", "Gothel") };
    let (mut anns, mut gms) = (ann.watch("place=log"), gm.watch("place=players"));
    anns.next().unwrap();
    assert!(gms.next().unwrap().contains(&shared));

    gm.post("/invite/stop", &[]).ok();
    assert_eq!(anns.next(), None);
    assert!(gms.next().unwrap().contains("Sharing is off"));
    assert!(std::net::TcpStream::connect(&shared).is_err());
    gm.post("/invite", &[]).ok();
    assert_eq!(name(&ann), "Ann");
}
