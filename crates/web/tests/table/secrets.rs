//! What the GM hides reaches players by no route.

use serde_json::json;

use crate::{Client, Table, deed};

const SECRET: &str = "Zarathrax";

/// Everything that a player can ask for about any character.
fn everything(table: &Table, player: &Client) -> String {
    let shared =
        "/ /table /log /casters /log/older?before=999 /api/table /api/log /api/systems /files /lab /lab/playtest";
    let mut seen: String = shared.split(' ').map(|path| player.get(path).text).collect();
    for id in ["Gothel", "Ysolde", "Stranger"].map(|name| table.id(name)) {
        let own = "/sheet/ID /api/characters/ID /api/characters/ID/advice /api/log?character=ID /files/print/ID \
            /files/character/ID /form?character=ID&action=notes /form?character=ID&action=cast";
        seen.extend(own.split_whitespace().map(|path| player.get(&path.replace("ID", &id)).text));
        seen.extend(player.watch(&format!("place=sheet&character={id}")).take(1));
        seen += &player.call("/api/previews", deed(&id, "rest", json!({}))).text;
        seen += &player.act(&[("character", &id), ("roll", "yes"), ("version", "0")]).text;
        seen += &player.call("/api/undo", json!({ "character": id.parse::<i64>().unwrap() })).text;
    }
    seen
}

#[test]
fn a_secret_is_absent_from_pages_events_replies_exports_undo_and_odds() {
    let table = Table::new();
    let (gm, player) = (table.gm(), table.player("Ann", "Gothel"));
    let (gothel, ysolde) = (table.id("Gothel"), table.id("Ysolde"));
    player.post("/assign", &[("character", &ysolde), ("seat", "me")]).ok();
    gm.act(&[
        ("action", "new-wicche"),
        ("f.name", "Stranger"),
        ("f.study", "Wyrd-Summoning-Token"),
        ("f.hidden", "yes"),
    ])
    .ok();
    let stranger = table.id("Stranger");
    gm.act(&[("character", &stranger), ("action", "notes"), ("f.text", SECRET)]).ok();
    gm.act(&[("character", &stranger), ("action", "cast"), ("f.spell", SECRET)]).ok();
    gm.act(&[("character", &gothel), ("action", "cast"), ("f.spell", SECRET), ("secret", "yes")]).ok();
    gm.act(&[("action", "roll"), ("f.dice", "d20"), ("f.for", SECRET), ("secret", "yes")]).ok();
    gm.call("/api/undo", json!({})).ok();
    let disaster = gm.call(
        "/api/deeds",
        json!({ "deed": { "character": ysolde.parse::<i64>().unwrap(), "secret": true,
        "move": { "type": "act", "action": "disaster" } } }),
    );
    let disaster = disaster.json()["entry"]["lines"][0]["text"].as_str().unwrap().to_owned();

    let (seen, all) = (everything(&table, &player), gm.get("/log").text);
    assert!(seen.contains("Wyrd-Summoning-Token") && seen.contains("Stranger"));
    for secret in [SECRET, &disaster] {
        assert!(all.contains(secret) && !seen.contains(secret), "{secret}");
    }
}

#[test]
fn a_secret_does_not_even_wake_a_players_screen() {
    let table = Table::new();
    let (gm, player) = (table.gm(), table.player("Ann", "Gothel"));
    let (mut players, mut gms) = (player.watch("place=table"), gm.watch("place=log"));
    players.next().unwrap();
    gm.act(&[("character", &table.id("Gothel")), ("action", "cast"), ("f.spell", SECRET), ("secret", "yes")]).ok();
    gms.find(|patch| patch.contains(SECRET)).unwrap();
    gm.act(&[("action", "say"), ("f.text", "Dawn breaks")]).ok();
    let next = players.next().unwrap();
    assert!(next.contains("Dawn breaks") && !next.contains(SECRET) && !next.contains("#3"));
}
