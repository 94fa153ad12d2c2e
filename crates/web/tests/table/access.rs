//! Who may see and do what.

use serde_json::json;
use spellwright_campaign::Link;
use spellwright_web::Options;

use crate::{Table, deed};

#[test]
fn someone_with_no_link_sees_nothing() {
    let table = Table::new();
    let pages = "/ /table /log /log/older?before=9 /casters /players /players/1 /gm-link /sheet/1 /events /rules/wicche \
        /form?action=say /enter/guess /join/guess /files /api/table /api/log /api/characters/1 /api/characters/1/advice";
    for client in [table.stranger(), table.stranger().with("authorization", "Bearer guess")] {
        for path in pages.split_whitespace() {
            let reply = client.with("accept", "text/html").get(path);
            assert_eq!((path, reply.status, reply.text.contains("Gothel")), (path, 401, false));
        }
        for path in ["/act", "/preview", "/undo", "/assign", "/invite", "/api/deeds", "/api/odds"] {
            assert_eq!((path, client.post(path, &[("action", "demo")]).status), (path, 401));
        }
    }
    let invite = table.terminal().link(Link::Invite).unwrap();
    assert_eq!(table.stranger().with("authorization", &format!("Bearer {invite}")).get("/api/table").status, 401);
    assert!(!table.stranger().get(&table.invite()).ok().text.contains("Gothel"));
}

#[test]
fn a_link_becomes_a_cookie_that_scripts_cannot_read_and_campaigns_do_not_share() {
    let cookie = |table: &Table| {
        let reply = table.stranger().get(&format!("/enter/{}", table.terminal().link(Link::Gm).unwrap()));
        assert_eq!((reply.status, reply.header("location")), (303, "/"));
        assert!(reply.header("set-cookie").ends_with("HttpOnly; SameSite=Lax"));
        reply.header("set-cookie").split(';').next().unwrap().to_owned()
    };
    let tables = [Table::new(), Table::new()];
    let both = format!("{}; {}", cookie(&tables[0]), cookie(&tables[1]));
    for table in &tables {
        assert!(table.stranger().with("cookie", &both).get("/").ok().text.contains("Gothel"));
    }
}

#[test]
fn one_player_cannot_act_for_another() {
    let table = Table::new();
    let (ann, ben, gothel) = (table.player("Ann", "Gothel"), table.player("Ben", "Whispin"), table.id("Gothel"));
    ann.act(&[("character", &gothel), ("action", "cast")]).ok();
    let before = table.gm().get(&format!("/api/characters/{gothel}")).json();
    let refused = [
        ben.act(&[("character", &gothel), ("roll", "yes")]),
        ben.act(&[("character", &gothel), ("action", "rename"), ("f.name", "Toad")]),
        ben.post("/preview", &[("character", &gothel), ("action", "rest")]),
        ben.get(&format!("/form?character={gothel}&action=edit")),
        ben.post("/assign", &[("character", &gothel), ("seat", "me")]),
        ben.post("/assign", &[("character", &gothel)]),
        ben.call("/api/deeds", json!({ "deed": deed(&gothel, "rest", json!({})) })),
    ];
    assert_eq!(refused.map(|reply| reply.status), [403; 7]);
    assert_eq!(ben.post("/undo", &[("entry", "2")]).status, 422);
    assert_eq!(table.gm().get(&format!("/api/characters/{gothel}")).json(), before);
    let watched = ben.get(&format!("/sheet/{gothel}")).ok().text;
    assert!(watched.contains("Wyrd-Summoning-Token") && !watched.contains(r#"action="/act""#));
}

#[test]
fn a_player_cannot_do_what_is_the_gms() {
    let table = Table::new();
    let (ann, gothel) = (table.player("Ann", "Gothel"), table.id("Gothel"));
    for path in
        ["/players", "/players/1", "/players/1/link", "/gm-link", "/events?place=players", "/events?place=move&seat=1"]
    {
        assert_eq!((path, ann.get(path).status), (path, 403));
    }
    let posts = "/invite /invite/replace /invite/stop /gm-link /secret /secret/warning /players/1/link /players/1/remove \
        /players/1/link/call-off /players/1/shut-out /players/1/was/2 /players/2/name";
    for path in posts.split_whitespace() {
        assert_eq!((path, ann.post(path, &[("on", "true"), ("name", "Toad")]).status), (path, 403));
    }
    for flag in ["waive", "secret"] {
        assert!(ann.act(&[("character", &gothel), ("action", "rest"), (flag, "yes")]).text.contains("only the GM"));
    }
    assert!(ann.act(&[("action", "clock"), ("f.span", "day")]).text.contains("only the GM"));
    assert_eq!(table.entries(), 1);
}

#[test]
fn losing_a_seat_or_a_link_closes_its_screens() {
    let table = Table::new();
    let cases = [
        (table.player("Ann", "Gothel"), "/players/1/remove"),
        (table.player("Ben", "Whispin"), "/players/2/shut-out"),
        (table.gm(), "/gm-link"),
    ];
    for (client, path) in cases {
        let mut screen = client.watch("place=log");
        screen.next().unwrap();
        table.gm().post(path, &[]).ok();
        table.gm().act(&[("action", "say"), ("f.text", path)]).ok();
        assert!(screen.all(|patch| !patch.contains(path)));
        assert_eq!(client.get("/").status, 401);
    }
}

#[test]
fn replacing_the_invite_keeps_those_who_are_seated() {
    let table = Table::new();
    let (ann, leaked) = (table.player("Ann", "Gothel"), table.invite());
    table.gm().post("/invite/replace", &[]).ok();
    assert_eq!(table.stranger().post(&leaked, &[("name", "Eve")]).status, 403);
    ann.get("/").ok();
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let table = Table::with(Options {
        public_url: Some("https://Table.example.org:443".parse().unwrap()),
        ..Options::default()
    });
    let (gm, say) = (table.gm(), [("action", "say"), ("f.text", "Hello")]);
    assert_eq!(gm.with("host", "elsewhere.example").get("/").status, 403);
    for origin in ["https://elsewhere.example", "null", "http://127.0.0.1:1", "http://table.example.org"] {
        assert_eq!((origin, gm.with("origin", origin).act(&say).status), (origin, 403));
    }
    assert_eq!(gm.with("sec-fetch-site", "cross-site").act(&say).status, 403);
    // A made-up bearer token must not get a borrowed cookie past the check.
    assert_eq!(gm.with("origin", "https://elsewhere.example").with("authorization", "Bearer x").act(&say).status, 401);
    assert_eq!(table.entries(), 1);

    gm.with("origin", &gm.origin).act(&say).ok();
    gm.with("host", "table.example.org").with("origin", "https://table.example.org").act(&say).ok();
    let proxied = table.stranger().with("host", "table.example.org").post(&table.invite(), &[("name", "Ann")]);
    assert!(proxied.header("set-cookie").ends_with("; Secure"));
    assert!(gm.get("/").header("content-security-policy").starts_with("default-src 'none'"));
}

#[test]
fn a_huge_request_is_refused() {
    let table = Table::new();
    let reply = table.gm().act(&[("action", "say"), ("f.text", &"x".repeat(256 * 1024))]);
    assert!(reply.status == 413 && reply.text.contains("limit"));
}

/// Linux answers on all of 127/8, so a second loopback address can stand in for the local network.
#[cfg(target_os = "linux")]
#[test]
fn nothing_else_listens_until_the_gm_invites() {
    let table = Table::with(Options { lan_address: Some([127, 0, 0, 2].into()), ..Options::default() });
    let shared = format!("127.0.0.2:{}", table.server.port());
    assert!(std::net::TcpStream::connect(&shared).is_err());
    for _ in 0..2 {
        table.gm().post("/invite", &[]).ok();
    }
    assert!(table.gm().get("/players").text.contains(&format!("http://{shared}{}", table.invite())));
    crate::Client { origin: format!("http://{shared}"), ..table.stranger() }.get(&table.invite()).ok();
}
