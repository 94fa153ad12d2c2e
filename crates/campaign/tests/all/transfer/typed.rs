//! Tables and lists as people keep them: CSV, Markdown and pasted text.

use proptest::prelude::*;
use spellwright_campaign::transfer::table_names;

use super::{lists::house_rules, tables::table, *};
use crate::common::Game;

/// Each table, as `Name, d4: 1-2 a; 3-4 b`.
pub(super) fn tables_in(file: impl AsRef<[u8]>) -> Vec<String> {
    let mut campaign = empty();
    let plan = campaign.plan(&Actor::gm(), &Import::read("Omens.txt", file.as_ref()).unwrap(), &Choices::default());
    let plan = plan.unwrap_or_else(|why| panic!("{}: {why}", String::from_utf8_lossy(file.as_ref())));
    campaign.import(&Actor::gm(), &plan, false).unwrap();
    let summed_up = |name: &String| {
        let table = table(&campaign, &["common", "tables", name]);
        let rows: Vec<String> =
            table.rows.iter().map(|row| format!("{}-{} {}", row.roll.0, row.roll.1, row.text)).collect();
        format!("{name}, {}: {}", table.dice, rows.join("; "))
    };
    table_names(&rules_of(&campaign))[2..].iter().map(summed_up).collect()
}

#[test]
fn any_usual_way_of_writing_a_table_gives_the_same_one() {
    for file in [
        "Roll,Effect\n1-2,\"Smoke, thick.\"\n3-4,2 bells ring.\n",
        "1-2,Smoke, thick.\n3-4,2 bells ring.\n",
        "Omens;\r\n;\r\nd4;Effect\r\n1–2;Smoke, thick.\r\n---;---\r\n3–4;2 bells ring.",
        "Effect\tRoll\nSmoke, thick.\t1-2\n2 bells ring.\t3-4\n",
        "d4,Name\n1-2,\"Smoke,<br>thick.\"\n3-4,2 bells ring.\n",
        "| d4 | Effect |\n|---|---|\n| 1–2 | **Smoke**, thick. |\n| 3–4 | 2 [bells](x) ring. |",
        "# Omens\n\nRoll, when in doubt.\n\nd4 | Effect\n:-:|--\n1-2 | Smoke, thick.\n3-4 | 2 bells ring.\n\nThe end.",
        "| d4 | Effect |\n| 1-2 | Smoke, thick. |\n| 3-4 | 2 bells ring. |\n",
        "1-2 Smoke, thick.\n3-4 2 bells ring.",
        "d4 Effect\n01–02: Smoke,\nthick.\n\n03 – 04: 2 bells ring.\n\nAsk the GM.",
        "## Omens\n- **1-2.** Smoke, thick.\n- **3-4.** 2 bells ring.",
        "1-2\nSmoke, thick.\n3-4\n2 bells ring.",
    ] {
        assert_eq!(tables_in(file), ["Omens, d4: 1-2 Smoke, thick.; 3-4 2 bells ring."], "{file}");
    }
    for file in [
        "1. Rain\n2. 3 wolves\n3. Fog",
        "1) Rain\n2) 3 wolves\n3) Fog",
        "1 - Rain\n2 - 3 wolves\n3 - Fog",
        "1. Rain\n1. 3 wolves\n1. Fog",
        "* Rain\n* 3 wolves\n* Fog",
        "d3\nRain\n3 wolves\nFog",
    ] {
        assert_eq!(tables_in(file), ["Omens, d3: 1-1 Rain; 2-2 3 wolves; 3-3 Fog"], "{file}");
    }
}

#[test]
fn numbers_may_be_written_as_spreadsheets_write_them() {
    for total in ["12.0", "\"12,00\"", "1.2E+01", "１２", "+12"] {
        assert_eq!(house_rules(format!("Name,Total\nA,{total}\n")), house_rules("Name,Total\nA,12\n"), "{total}");
    }
    assert_refused("Name,Total\nA,1.000\n", "`1.000`");
    assert_eq!(tables_in("```csv\nd2,Name\n1.0,a\n２,b\n```"), ["Omens, d2: 1-1 a; 2-2 b"]);
    for file in ["1–1,000 a\n1,001–10,000 b", "Roll;x\n1-1,000;a\n1,001-10,000;b\n"] {
        assert_eq!(tables_in(file), ["Omens, d10000: 1-1000 a; 1001-10000 b"], "{file}");
    }
}

#[test]
fn columns_are_joined_or_kept_from_players_and_the_import_says_which() {
    let file = "d2,Name,GM notes,Effect,Page\n1,Fog,The lich.,Damp.,3\n2,Sun,,Dry.,4\n";
    assert_eq!(tables_in(file), ["Omens, d2: 1-1 Fog — Damp.; 2-2 Sun — Dry."]);
    let notes = import(&mut empty(), file).notes.concat();
    assert!(notes.contains("`GM notes` and `Page` is left out") && notes.contains("`Name` and `Effect`"), "{notes}");
    assert_eq!(tables_in("d2,Secret\n1,a\n2,b\n"), ["Omens, d2: 1-1 a; 2-2 b"]);
}

#[test]
fn a_wrapped_line_that_begins_with_a_number_is_no_row() {
    let file = "1 You are thrown\n30 feet.\n2 You sleep for\n8 hours.";
    assert_eq!(tables_in(file), ["Omens, d2: 1-1 You are thrown 30 feet.; 2-2 You sleep for 8 hours."]);
}

#[test]
fn tables_one_under_another_are_kept_apart() {
    for file in [
        "Sea\nRoll,Effect\n1,a\n2,b\n\nSky\nRoll,Effect\n1,c\n2-3,d\n",
        "Sea\n1. a\n2. b\nSky\n1. c\n2-3. d\n",
        "# Sea\n|Roll|x|\n|-|-|\n|1|a|\n|2|b|\n# Sky\n|Roll|x|\n|-|-|\n|1|c|\n|2-3|d|\n# Steps\n1. Read.\n2. Roll.",
    ] {
        assert_eq!(tables_in(file), ["Sea, d2: 1-1 a; 2-2 b", "Sky, d3: 1-1 c; 2-3 d"], "{file}");
    }
}

#[test]
fn a_tables_bad_row_is_named_by_its_line() {
    assert_refused(
        "Omens\n\nd6,Effect\n2-Jan,a\n3-6,b\n",
        "row 4: `2-Jan` is a range that a spreadsheet took for a date",
    );
    assert_refused("# Omens\n|d6|x|\n|-|-|\n|1|a|\n|6-2|b|\n", "row 5: the range 6–2 runs backwards");
}

#[test]
fn a_markdown_list_or_one_with_filler_or_html_is_the_same_list() {
    let clean = house_rules("Name,Sphere,Total,Description\nEmber,Elemental,4,\"A spark & <target>.\nIt clings.\"\n");
    for file in [
        "| Name | Sphere | Total | Description |\n|--|--|--:|--|\n| **Ember** | Elemental | 4 | A spark & <target>.<br>It *clings*. |",
        "# Ours\n## Elemental\n\nName | Total | Description\n--|--|--\n[Ember](#e) | 4 | A spark &amp; <target>.<br/>It clings.\n... | ... | ...",
        "#,Name,Sphere,Total,Description\n-,---,---,---,---\n1,Ember,Elemental,4,<p>A spark &amp; <target>.</p><p>It clings.</p>\n2,,,0,\n3,,,,\n",
    ] {
        assert_eq!(house_rules(file), clean, "{file}");
    }
}

#[test]
fn a_file_may_hold_a_list_and_a_table() {
    let file = "# Spells\n|Roll|Name|Total|\n|-|-|-|\n|1|Ember|4|\n\n# Mishaps (d2)\n1. a\n2. b\n";
    assert_eq!(import(&mut empty(), file).summary, "Spells from file: 1 new. Roll tables from file: 1 new.");
    assert_eq!(import_as(&mut empty(), file, &into("disasters")).summary, "Roll tables from file: 1 changed.");
    let only = Choices { only: Some("spells".into()), ..Choices::default() };
    assert_eq!(import_as(&mut empty(), file, &only).summary, "Spells from file: 1 new.");
}

#[test]
fn a_missing_column_is_named_as_the_cause() {
    for file in ["Name,Level,Page\nEmber,1,12\n", "#;Name;Level\n1;Ember;1\n2;Ash;1\n", "Name,Notes\nEmber,Hot\n"] {
        assert_refused(file, "a spell's `Spell Total`");
    }
    assert_refused("Spell,Sphere\nEmber,Elemental\n", "no `Spell Total` column");
    assert_refused("Sphere,Total\nElemental,4\n", "none gives a `Name`");
    assert_refused("Roll,Effect\n", "no rows with a roll");
    assert_refused("// Ours\n{}", "not sound JSON");
}

#[test]
fn a_duration_that_the_clock_cannot_follow_is_named() {
    let file = "Name,Sphere,Total,Duration\nA,Warding,1,until dawn\nB,Warding,1,ten minutes\nC,Warding,1,until dawn\n";
    let notes = import(&mut empty(), file).notes;
    assert_eq!(notes, ["The clock cannot follow `until dawn`, so A and C last until someone ends them."]);
}

#[test]
fn an_imported_spell_or_ritual_lasts_as_long_as_its_row_says() {
    let mut game = Game::new();
    import(&mut game.campaign, "Name,Total,Duration\nGlow,1,ten minutes\nWarmth,1,1 hour\nSnap,1,none\n");
    import(&mut game.campaign, "Name,Difficulty,Complexity,Duration,Description\nVigil,Simple,1,two hours,Awake.\n");
    for spell in ["Glow", "Warmth", "Snap"] {
        game.play(&format!("Whispin: cast | spell={spell} | waive | auto | rolled=3"));
    }
    game.play("Marisol: cast | spell=Vigil | auto | rolled=2 successes");
    game.play("clock | span=minute | times=15");
    let scene = game.campaign.view(Who::Gm).unwrap().scene;
    let left = |name: &str| -> Vec<String> {
        scene.character(scene.table.find(name).unwrap()).unwrap().effects.iter().map(|it| it.remaining()).collect()
    };
    assert_eq!(left("Whispin"), ["for 45 minutes"]);
    assert_eq!(left("Marisol"), ["for 1 hour and 45 minutes"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(text in "(([0-9]{1,11}|[123]|d6|Roll|Name|\\|-\\||<br>|\\[\\[|\\]\\]|[-–+.,;|#*é\t ]){0,5}\n){1,6}") {
        if let Ok(import) = Import::read("file", text.as_bytes()) {
            prop_assert!(import.parts().len() <= 6);
        }
    }
}
