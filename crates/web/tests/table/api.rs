//! The JSON API, as a bot uses it.

use serde_json::{Value, json};

use crate::{Table, deed};

#[test]
fn a_bot_joins_takes_a_caster_casts_and_undoes() {
    let table = Table::new();
    let invite = table.invite().replace("/join/", "");
    let joined = table.stranger().call("/api/join", json!({ "invite": invite, "name": "Bot" })).json();
    let bot = table.stranger().with("authorization", &format!("Bearer {}", joined["token"].as_str().unwrap()));
    let bot = bot.with("origin", "https://tabletop.example");
    let (whispin, seat) = (table.id("Whispin"), json!({ "seat": joined["you"]["seat"] }).to_string());
    let path = format!("/api/characters/{whispin}");
    bot.with("content-type", "application/json").send("PUT", &format!("{path}/owner"), &seat).ok();
    let before = bot.get(&path).json()["sheet"].clone();

    let mut cast = deed(&whispin, "cast", json!({ "spell": "Fireball" }));
    assert!(bot.call("/api/previews", cast.clone()).json()["forecast"]["headline"].is_string());
    cast["rolled"] = json!(["5"]);
    let request = json!({ "deed": cast, "key": "k" });
    assert_eq!(bot.call("/api/deeds", request.clone()).json()["repeated"], false);
    assert_eq!(bot.call("/api/deeds", request).json()["repeated"], true);
    assert_eq!(bot.get(&path).json()["cast"]["roll"]["pool"], "10 dice");
    assert_eq!(bot.get(&format!("{path}/advice?goal=stay+safe")).json()["advice"]["goal"], "stay safe");
    bot.call("/api/undo", json!({})).ok();
    assert_eq!(bot.get(&path).json()["sheet"], before);
}

#[test]
fn odds_are_exact_and_a_huge_question_is_refused() {
    let table = Table::new();
    let ask = |system: &str, question: &str, given: Value| {
        table.gm().call("/api/odds", json!({ "system": system, "question": question, "given": given }))
    };
    let mean =
        ask("sorcery", "check", json!({ "pool": "yp" })).json()["rows"][0]["measures"]["success"]["mean"].as_f64();
    assert!((mean.unwrap() - 11.0 / 24.0).abs() < 1e-12);
    let huge = ask("ubiquity", "cast", json!({ "skill": "1..90", "total": "1..900" }));
    assert!(huge.status == 422 && huge.text.contains("limit"));
}

fn references<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    found.extend(value["$ref"].as_str());
    let inner =
        value.as_object().into_iter().flat_map(|fields| fields.values()).chain(value.as_array().into_iter().flatten());
    inner.for_each(|inner| references(inner, found));
}

#[test]
fn the_document_is_whole_and_names_each_failure() {
    let table = Table::new();
    let (document, mut found) = (table.stranger().get("/api/openapi.json").json(), Vec::new());
    references(&document, &mut found);
    assert!(found.len() > 100 && found.iter().all(|reference| document.pointer(&reference[1..]).is_some()));

    let gm = table.gm();
    let failures = [
        ("/api/characters/{id}", "get", 404, gm.get("/api/characters/99")),
        ("/api/characters/{id}", "get", 400, gm.get("/api/characters/x")),
        ("/api/log", "get", 422, gm.get("/api/log?limit=5000")),
        ("/api/deeds", "post", 415, gm.post("/api/deeds", &[])),
        ("/api/deeds", "post", 422, gm.call("/api/deeds", json!({ "dead": 1 }))),
    ];
    for (path, method, status, reply) in failures {
        assert_eq!(reply.status, status);
        assert!(document["paths"][path][method]["responses"][status.to_string()].is_object());
        assert!(serde_json::from_str::<Value>(&reply.text).unwrap()["message"].is_string());
    }
}
