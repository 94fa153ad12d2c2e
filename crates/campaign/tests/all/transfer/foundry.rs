//! Foundry's tables as they are found in the wild: secrets, links, packs and namesakes.

use serde_json::{Value, json};
use spellwright_campaign::transfer::{export_table, table_names};

use super::{
    tables::{foundry, mishaps, rows, table},
    *,
};
use crate::common::Game;

fn numbered(texts: &[&str]) -> Value {
    (1..).zip(texts).map(|(roll, text)| json!({ "text": text, "range": [roll, roll] })).collect()
}

fn with_rows(texts: &[&str]) -> Value {
    foundry(&format!("1d{}", texts.len()), numbered(texts))
}

#[test]
fn no_secret_reaches_the_campaign_unless_it_was_revealed() {
    let mut file = with_rows(&[
        r#"<p>Wind.</p><section class="secret" id="secret-a"><section><p>lich</p></section>lich</section> Rain."#,
        r#"Fog. <span class='gm SECRET'>lich</span><div data-visibility="gm">lich</div><!-- lich -->"#,
        r#"<section class="secret revealed">Known.</section><section class=secret>never closed, lich"#,
        r#"<section class="secret">lich</section>"#,
    ]);
    file["description"] = r#"<section class="secret">Credit: the lich</section>"#.into();
    let (table, notes) = mishaps(&file);
    assert_eq!(rows(&table), [(1, 1, "Wind. Rain."), (2, 2, "Fog."), (3, 3, "Known.")]);
    assert!(notes[0].contains("secret text is left out") && notes[0].contains("results 1, 2, 3 and 4"), "{notes:?}");
    let mut campaign = empty();
    import(&mut campaign, file.to_string());
    import(&mut campaign, "d2,Effect\n1,a<section class=secret>lich</section>\n2,b\n");
    import(&mut campaign, "Name,Total,Notes\nEmber,1,Hot.<section class=secret>lich</section>\n");
    assert!(!exported(&campaign).contains("lich"));
}

#[test]
fn only_the_credit_is_taken_from_a_description() {
    for (description, credit) in [
        ("<p>Keep the result from the players until dawn.</p>", "from file"),
        ("By dawn the duke will have fled the city with the gold.", "from file"),
        ("Ways to fail!Credit: http://example.com", "Credit: http://example.com"),
        ("Source: A. B. Author's Book. The duke did it. CC BY 4.0", "Source: A. B. Author's Book. CC BY 4.0"),
        ("<p>Written by Ann</p><p>The duke did it.</p>", "Written by Ann"),
        ("Big Book, p. 144", "Big Book, p. 144"),
        (&format!("{}<p>© Ann</p>", "<p>Long.</p>".repeat(1_000)), "© Ann"),
    ] {
        let mut file = with_rows(&["a"]);
        file["description"] = description.into();
        assert_eq!(mishaps(&file).0.credit, credit);
    }
}

#[test]
fn links_and_inline_rolls_become_words() {
    for (markup, words) in [
        ("@UUID[Compendium.mine.gear.Item.abcdefgh12345678]", "(a linked item)"),
        ("@Item[Rope] and @Compendium[mine.gear.Lamp]", "Rope and Lamp"),
        ("a [[/save con 12]] save", "a DC 12 Constitution save"),
        ("a [[/check ability=dex dc=15 format=long]]", "a DC 15 Dexterity check"),
        ("[[/damage 2d4 type=cold average=true]] damage", "2d4 cold damage"),
        ("@Damage[2d4[cold]] and [[/r 1d6[fire] # a burn]]", "2d4 cold and 1d6 fire"),
        ("@Check[type:reflex|dc:20] in a @Template[type:burst|distance:10]", "DC 20 Reflex in a 10-foot burst"),
        ("&amp;Reference[condition=prone], [[1d4]]{a few} [sic]", "prone, a few [sic]"),
    ] {
        assert_eq!(mishaps(&with_rows(&[markup])).0.rows[0].text, words);
    }
}

#[test]
fn a_blank_formula_goes_by_weights_whatever_the_ranges() {
    let results = [("a", 3), ("never", 0), ("b", 1)]
        .map(|(text, weight)| json!({ "text": text, "weight": weight, "range": [1, 1] }));
    let (table, _) = mishaps(&foundry("", json!(results)));
    assert_eq!((table.dice.as_str(), rows(&table)), ("1d4", vec![(1, 3, "a"), (4, 4, "b")]));
}

#[test]
fn no_row_comes_in_blank() {
    assert_refused(foundry("2d6", json!(["aaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbb"])).to_string(), "only ids");
    assert_refused(with_rows(&["", "<p></p>"]).to_string(), "none of its results has words");
    let (table, notes) = mishaps(&with_rows(&["a", "<img src=x>"]));
    assert!(table.rows.len() == 1 && notes[0].contains("no words is left out (result 2)"), "{notes:?}");
}

#[test]
fn drawing_without_replacement_and_unusual_dice_come_in_and_go_out() {
    for (formula, ranges) in [("1d6*10+1d6", [[11, 36], [41, 66]]), ("1d10000[fate]", [[1, 5_000], [5_001, 10_000]])] {
        let results =
            [("Sun.", ranges[0]), ("Moon.", ranges[1])].map(|(text, range)| json!({ "text": text, "range": range }));
        let mut file = foundry(formula, json!(results));
        let mut game = Game::new();
        assert_eq!(import(&mut game.campaign, file.to_string()).notes, [""; 0]);
        file["replacement"] = false.into();
        assert!(import(&mut game.campaign, file.to_string()).changes[0].contains("each drawn once"));
        let drawn = [(); 2].map(|()| game.play("draw | table=Mishaps").entry.lines.remove(0).text).concat();
        assert!(drawn.contains("Sun.") && drawn.contains("Moon."), "{drawn}");
        let out = written(|out| export_table(&rules_of(&game.campaign), "Mishaps", out));
        assert!(out.contains(r#""replacement": false"#) && import(&mut game.campaign, out).is_idle());
    }
}

#[test]
fn drawn_rows_survive_an_export_but_are_not_in_the_players_copy() {
    let mut file = with_rows(&["Sun.", "Moon."]);
    file["replacement"] = false.into();
    let mut game = Game::new();
    import(&mut game.campaign, file.to_string());
    game.play("draw | table=Mishaps | rolled=1 | secret");
    let mut copy = empty();
    import(&mut copy, exported(&game.campaign));
    assert!(exported(&copy).contains("1: Sun."));
    assert!(!written(|out| game.campaign.export(Who::Player, out)).contains("1: Sun."));
}

#[test]
fn a_later_draft_updates_a_table_and_a_namesake_needs_consent() {
    let mut campaign = empty();
    import(&mut campaign, with_rows(&["a", "b", "c", "d"]).to_string());
    let lost = |file: String| plan_as(&campaign, file, &Choices::default()).unwrap().overwrites;
    let draft = with_rows(&["a", "b", "c", "e", "f"]).to_string();
    assert_eq!(lost(draft.clone()), None);
    for namesake in [draft.replace("A. Author", "Another"), with_rows(&["w", "x", "y", "d"]).to_string()] {
        assert_eq!(lost(namesake).as_deref(), Some("the table Mishaps (Credit: A. Author)"));
    }
}

#[test]
fn packs_and_adventures_give_all_their_tables() {
    let named =
        |id: &str, name: &str, results: Value| json!({ "_id": id, "name": name, "formula": "1d1", "results": results });
    let pack = [
        named("a", "One", numbered(&["Old."])),
        named("b", "Gone", numbered(&["x"])),
        named("c", "Broken", json!(["missing"])),
        named("d", "Two", json!(["r"])),
        json!({ "_id": "r", "text": "Oak.", "range": [1, 1] }),
        named("a", "One", numbered(&["@UUID[Item.abcdefgh12345678]"])),
        json!({ "_id": "b", "$$deleted": true }),
        json!({ "_id": "abcdefgh12345678", "name": "Rope" }),
    ];
    let lines = pack.iter().map(|document| format!("{document}\r\n")).collect();
    let adventure = json!({ "name": "A Tale", "items": [pack[7]], "tables": [pack[5], pack[2], named("d", "Two", json!([pack[4]]))] });
    for file in [lines, format!("{adventure:#}")] {
        let mut campaign = empty();
        let plan = import(&mut campaign, file);
        assert!(plan.notes[0].starts_with("Left out: Broken (its results are only ids"), "{:?}", plan.notes);
        assert_eq!(table_names(&rules_of(&campaign))[2..], ["One", "Two"]);
        let first = |name| table(&campaign, &["common", "tables", name]).rows.remove(0).text;
        assert_eq!(["One", "Two"].map(first), ["Rope", "Oak."]);
    }
    assert_refused(b"\0\x01!tables!abcdefgh12345678{}", "Export Data");
}
