//! Spell and ritual lists as text.

use proptest::prelude::*;
use spellwright_campaign::{
    Undo,
    transfer::{export_list, find_list},
};
use spellwright_engine::Budget;
use spellwright_kit::{Layer, input};

use super::*;

const CLEAN: &str = "Name,Sphere,Total,Opposed Dice,Damage,Description
Witch’s Ember,Elemental,5,4,2L,\"A café, alight; “brûlée”.\"
Grave Hush,Necromancy,7,,,Nothing stirs.
Pale Lash,Necromancy,9,6,3N,It stings.
";

pub(super) fn house_rules(file: impl AsRef<[u8]>) -> String {
    let mut campaign = empty();
    import(&mut campaign, file);
    campaign.view(Who::Gm).unwrap().house_rules.text
}

fn entry(campaign: &Campaign, path: [&str; 3]) -> String {
    rules_of(campaign).value(&path).unwrap().to_string()
}

fn csv(campaign: &Campaign, list: &str, template: bool) -> String {
    let rules = rules_of(campaign);
    written(|out| export_list(&rules, &find_list(&rules, list)?, template, out))
}

#[test]
fn a_list_becomes_one_line_of_house_rules_for_each_row() {
    let expected = r#"[ubiquity.spells]
"Witch’s Ember" = { sphere = "Elemental", total = 5, opposed = 4, damage = "2L", does = "A café, alight; “brûlée”." } # imported
"Grave Hush" = { sphere = "Necromancy", total = 7, does = "Nothing stirs." } # imported
"Pale Lash" = { sphere = "Necromancy", total = 9, opposed = 6, damage = "3N", does = "It stings." } # imported
"#;
    let checksum = regex::Regex::new(" [0-9a-f]{8}\n").unwrap();
    assert_eq!(checksum.replace_all(&house_rules(CLEAN), "\n"), expected);
}

fn separated(separator: &str) -> String {
    CLEAN.replace("é, ", "\0").replace(',', separator).replace('\0', "é, ")
}

#[test]
fn any_common_separator_or_line_end_gives_the_same_list() {
    let excel = format!("sep=;\r\n{}", separated(";"));
    let ends = [CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r"), CLEAN.trim_end().into(), excel];
    for file in [";", "\t", "|"].map(separated).into_iter().chain(ends) {
        assert_eq!(house_rules(&file), house_rules(CLEAN), "{file}");
    }
}

#[test]
fn excels_encodings_give_the_same_list() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{}", separated("\t")).encode_utf16().flat_map(bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned();
    for file in [format!("\u{feff}{CLEAN}").into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows] {
        assert_eq!(house_rules(file), house_rules(CLEAN));
    }
}

#[test]
fn titles_blank_rows_sections_and_any_order_or_spelling_give_the_same_list() {
    let untidy = "Our spells; second draft, by Ann
,,,,,,

, DMG ,SPELL,Page,spell total:,effect,Opposed
,ELEMENTAL SPELLS,,,,,
,2 l, Witch’s  Ember ,12,5.0,\"A café, alight; “brûlée”.\",4 dice
,,,,,,
,,Necromancy
, DMG ,SPELL,Page,spell total:,effect,Opposed
,-,Grave Hush,,+7,Nothing stirs.,—
,3 non-lethal,Pale Lash,,9,It stings.,6
,3N,Pale Lash,,9,It stings.,6
,,Total,,30,,16
";
    assert_eq!(house_rules(untidy), house_rules(CLEAN));
    let notes = plan_as(&empty(), untidy, &Choices::default()).unwrap().notes.join(" ");
    assert!(notes.contains("`Page`") && notes.contains("row 5 (`ELEMENTAL SPELLS`), row 8"), "{notes}");
}

#[test]
fn a_difficulty_is_a_name_or_a_number_and_words_off_the_charts_are_kept() {
    let ritual = |difficulty: &str| {
        house_rules(format!("Ritual;Difficulty;Complexity;Range;Effect\nHex;{difficulty};9;touch;jinx"))
    };
    let expected = r#"Hex = { difficulty = "hard", complexity = 9, effects = ["jinx"], text = "Range: touch." }"#;
    for difficulty in ["Hard", "HARD", "3", "3.0", "Hard (3)", "♦♦♦"] {
        assert!(ritual(difficulty).contains(expected), "{}", ritual(difficulty));
    }
    // The published Death Curse, priced by the charts alone.
    let plan = import(&mut empty(), "Name,Range,Duration,Effects,Colour\nBane,Extreme,night,Doom,black");
    assert!(plan.changes[0].starts_with("+ Bane: Hard, Complexity 27"));
}

#[test]
fn columns_that_fit_either_list_need_a_word() {
    let file = "Name,Description\nFireball,Hot.";
    assert_refused(file, "rituals or spells");
    assert_eq!(import_as(&mut empty(), file, &into("spells")).summary, "Spells from file: 1 changed.");
    assert_refused("Name,Total,Spell Total\nEmber,3,4", "two of its columns");
}

#[test]
fn importing_again_updates_shows_the_change_and_makes_no_twins() {
    let mut campaign = empty();
    import(&mut campaign, CLEAN);
    assert!(import(&mut campaign, CLEAN).is_idle());
    let plan = import(&mut campaign, CLEAN.replace("Witch’s Ember,Elemental,5", "witch's ember,Elemental,6"));
    assert_eq!((plan.changes, plan.overwrites), (vec!["~ Witch’s Ember: Spell Total 5 → 6".into()], None));
    assert_eq!(campaign.view(Who::Gm).unwrap().house_rules.text, house_rules(CLEAN.replace(",5,", ",6,")));
    campaign.undo(&Actor::gm(), &Undo::default()).unwrap();
    assert_eq!(campaign.view(Who::Gm).unwrap().house_rules.text, house_rules(CLEAN));
}

#[test]
fn a_missing_column_keeps_a_value_and_an_empty_cell_clears_it() {
    let mut campaign = empty();
    import(&mut campaign, "Name,Total,Damage\nfireball,10,");
    let fireball = entry(&campaign, ["ubiquity", "spells", "Fireball"]);
    let holds = ["total = 10", "opposed = 5", "source = \"house\"", "damage"].map(|part| fireball.contains(part));
    assert_eq!(holds, [true, true, true, false], "{fireball}");
}

#[test]
fn what_the_gm_wrote_is_kept_or_asked_about_however_it_is_laid_out() {
    let layouts = [
        "[ubiquity.spells.Ember]\ntotal = 3\n# Mine\n[ubiquity.spells.Ash]\ntotal = 2\n",
        "# Mine\nubiquity.spells.Ember.total = 3\nubiquity.spells.Ash.total = 2\n",
        "# Mine\nUbiquity = { Spells = { Ember = { total = 3 }, Ash = { total = 2 } } }\n",
    ];
    for text in layouts {
        let mut campaign = empty();
        write_rules(&mut campaign, text);
        import(&mut campaign, "Name,Total\nSoot,1\nEmber,3");
        import(&mut campaign, "Name,Total\nSoot,2");
        let plan = plan_as(&campaign, "Name,Total\nash,4", &Choices::default()).unwrap();
        assert_eq!(plan.overwrites.as_deref(), Some("your own house rules for Ash"));
        campaign.import(&Actor::gm(), &plan, true).unwrap();
        let totals = ["Ember", "Ash", "Soot"].map(|name| entry(&campaign, ["ubiquity", "spells", name]));
        assert_eq!(totals, ["{ total = 3 }", "{ total = 4 }", "{ total = 2 }"]);
        assert!(campaign.view(Who::Gm).unwrap().house_rules.text.contains("# Mine"));
    }
}

#[test]
fn every_bad_row_is_named_by_the_number_that_a_spreadsheet_shows() {
    let file = "Name,Total,Damage,Sphere,Notes\r\nGood,3,,,\"two\r\nlines\"\r\n\r\nVast,1001,,,\r\nOdd,3,4X,,\r\n,3,,,\r\n\
                Good,4,,,\r\nLost,3,,Elementl,\r\nLong,3,,,one,two\r\nBare,,1L,,\r\nBell,3,,,\u{7}\r\n";
    let causes = [
        "row 4 (Vast): `total` is 1001, past its limit",
        "row 5 (Odd): cannot read `4X`",
        "row 6: it has no name",
        "row 7 (Good): row 2 has the same name",
        "row 8 (Lost): `sphere` cannot be `Elementl`; did you mean `Elemental`?",
        "row 9: `two` lies beyond the last heading",
        "row 10 (Bare): `total` is missing",
        "row 11 (Bell): `does` holds a line break or control character",
    ];
    causes.into_iter().for_each(|cause| assert_refused(file, cause));
}

#[test]
fn a_list_that_is_cut_short_is_refused() {
    assert_refused(&CLEAN[..CLEAN.find("alight").unwrap()], "row 2 is never closed");
    assert_refused(&CLEAN[..CLEAN.find(",3N").unwrap()], "cut short");
    assert_refused("Name,Total\n", "no rows");
}

#[test]
fn an_exported_list_or_a_template_imports_as_no_change() {
    let campaign = empty();
    for (list, template) in [("spells", false), ("spells", true), ("rituals", false), ("sorcery", true)] {
        assert!(plan_as(&campaign, csv(&campaign, list, template), &Choices::default()).unwrap().is_idle());
    }
}

#[test]
fn an_entry_made_by_hand_comes_with_its_odds() {
    let mut campaign = empty();
    let (list, gm) = (find_list(&rules_of(&campaign), "spell").unwrap(), Actor::gm());
    let plan = |campaign: &Campaign, total| {
        campaign.plan_entry(&gm, &list, &input([("name", "Spark"), ("total", total)]), &Budget::default()).unwrap()
    };
    // Only ten failures on Whispin's ten dice miss a Total of 1: 1023 in 1024.
    let first = plan(&campaign, "1");
    assert!(first.notes[0].starts_with("Whispin, a sample caster: over 99.9%"), "{:?}", first.notes);
    campaign.import(&gm, &first, false).unwrap();
    assert_eq!(plan(&campaign, "2").overwrites.as_deref(), Some("the spell Spark"));
}

#[test]
fn a_short_western_file_keeps_its_accents_and_the_guess_is_named() {
    for name in ["Naïve Charm", "Æther Bolt", "Dæmon Bind", "Señor Niño", "Mjölnir", "½ Step", "Cone 90°", "Façade"]
    {
        let file = format!("Name,Total\r\n{name},4\r\n");
        let plan = import(&mut empty(), encoding_rs::WINDOWS_1252.encode(&file).0);
        assert!(plan.changes[0].contains(name), "{}", plan.changes[0]);
        assert!(plan.notes.concat().contains("read as windows-1252"));
    }
    assert!(!import(&mut empty(), CLEAN).notes.concat().contains("Unicode"));
}

#[test]
fn a_section_gives_its_sphere_however_it_is_worded() {
    let clean = house_rules("Name,Sphere,Total\nShell,Warding,4\n");
    for heading in ["Warding Sphere", "Sphere: Warding", "The School of Warding", "— Warding magic (3) —", "Warding:"]
    {
        assert_eq!(house_rules(format!("Name,Total\n{heading},\nShell,4\n")), clean, "{heading}");
    }
    for heading in ["Combat:", "== Combat ==", "Combat spells", "Ask Ann about these."] {
        assert_eq!(house_rules(format!("Name,Sphere,Total\n{heading},,\nShell,Warding,4\n")), clean, "{heading}");
    }
}

#[test]
fn a_bare_word_that_looks_like_a_heading_is_one() {
    let clean = house_rules("Name,Total\nA,4\nB,5\nC,6\n");
    for rows in
        ["Combat\nA,4\nB,5\nC,6", "A,4\n\nCombat,\nB,5\nC,6", "A,4\nCOMBAT\nB,5\nC,6", "A,4\nWar,\nB,5\nPeace,\nC,6"]
    {
        assert_eq!(house_rules(format!("Name,Total\n{rows}\n")), clean, "{rows}");
    }
}

#[test]
fn no_spell_loses_its_sphere_or_its_place_in_silence() {
    assert_refused("Name,Total\nElemental\nA,4\nForgot,\nB,5\n", "row 4: `Forgot` names no sphere");
    assert_refused("Name,Total\nA,4\nForgot,\nB,5\n", "row 3: `Forgot` stands alone");
    assert_refused("Name,Total\nCombat\nA,4\nForgot,\n", "row 4: `Forgot` stands alone");
    assert_refused(
        "Name,Total\nElementl spells\nA,4\nWarding spells\nB,5\n",
        "row 2: `Elementl spells` names no sphere",
    );
    let plan = import(&mut empty(), "Name,Sphere,Total\nA,,4\nB,Cantrip,1\nC,Warding,5\nD,,2\n");
    assert_eq!(plan.notes, ["2 spells have no sphere: A and D."]);
}

#[test]
fn a_heading_can_give_a_unit_or_number_the_rows() {
    assert_eq!(
        house_rules("Spell #,Spell Name,Total (ST),Damage (N),Duration (in rounds)\n1,A,4,3,3\n2,B,4,2L,scene\n"),
        house_rules("Name,Total,Damage,Duration\nA,4,3N,3 rounds\nB,4,2L,scene\n")
    );
}

#[test]
fn joined_columns_read_as_one() {
    assert_eq!(
        house_rules("Name,Total,Range,Area,Effect,Notes\nA,4,-,-,Burns things.,Too strong?\nB,4,25 ft.,cone,-,Hot\n"),
        house_rules("Name,Total,Range,Effect\nA,4,,Burns things. Too strong?\nB,4,\"25 ft., cone\",Hot\n")
    );
}

#[test]
fn a_list_of_the_other_kind_is_named_as_such() {
    let why = plan_as(&empty(), "Name,Total\nA,4\n", &into("rituals")).err().unwrap().to_string();
    assert!(why.contains("those of spells, and not of rituals"), "{why}");
}

#[test]
fn an_imported_entry_is_the_gms_once_it_is_edited_in_any_way() {
    let saved = Layer { text: house_rules(CLEAN), ..Layer::default() };
    let (mut set, mut absorbed, mut same) = (saved.clone(), saved.clone(), saved.clone());
    set.set("ubiquity.spells.Grave Hush.total", "8").unwrap();
    absorbed.absorb(&Layer::setting("ubiquity.spells.Grave Hush.total", "8").unwrap()).unwrap();
    same.absorb(&saved).unwrap();
    let by_hand = saved.text.replace("total = 7", "total = 8");
    for (text, is_edited) in [(set.text, true), (absorbed.text, true), (by_hand, true), (same.text, false)] {
        let mut campaign = empty();
        write_rules(&mut campaign, &text);
        let plan = plan_as(&campaign, "Name,Total\nGrave Hush,2\nPale Lash,2\n", &Choices::default()).unwrap();
        assert_eq!(plan.overwrites.as_deref(), is_edited.then_some("your own house rules for Grave Hush"), "{text}");
    }
}

#[test]
fn a_removed_built_in_entry_comes_back_only_as_it_was_shown() {
    let mut campaign = empty();
    write_rules(&mut campaign, "ubiquity.spells.Thunderclap = false");
    let plan = plan_as(&campaign, "Name,Total\nthunderclap,8\n", &Choices::default()).unwrap();
    campaign.import(&Actor::gm(), &plan, true).unwrap();
    assert_eq!(entry(&campaign, ["ubiquity", "spells", "Thunderclap"]), r#"{ source = "house", total = 8 }"#);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_list_comes_back_the_same_and_no_cell_is_a_formula(
        name in "['=+@-]{0,2}[a-zé\",;]{1,6}",
        does in "['=+@-]{0,3}[a-z\",;\n\t=]{0,12}z",
        total in 1..=1000_i32,
        defense in -9..9_i32,
    ) {
        let (mut campaign, mut other) = (empty(), empty());
        let list = find_list(&rules_of(&campaign), "spells").unwrap();
        let answers = input([("name", name.clone()), ("does", does), ("total", total.to_string()), ("defense", defense.to_string())]);
        let plan = campaign.plan_entry(&Actor::gm(), &list, &answers, &Budget::new(0, 0)).unwrap();
        campaign.import(&Actor::gm(), &plan, false).unwrap();
        let file = csv(&campaign, "spells", false);
        for cell in ::csv::Reader::from_reader(file.as_bytes()).records().last().unwrap().unwrap().iter() {
            prop_assert!(!cell.starts_with(['=', '+', '@', '-', '\t']) || cell.parse::<i32>().is_ok(), "{}", cell);
        }
        import(&mut other, file);
        prop_assert_eq!(entry(&other, ["ubiquity", "spells", &name]), entry(&campaign, ["ubiquity", "spells", &name]));
    }
}

#[test]
fn only_units_and_sorting_choices_are_read_from_headings() {
    let clean = house_rules("Name,Total,Damage,Range\nAsh,5,3,25\n");
    assert_eq!(house_rules("Name,Total,Damage (if any),Range (optional)\nDefense\nAsh,5,3,25\n"), clean);
    assert_refused("Name,Total\nElemental\nAsh,5\nDefense\nShield,4\n", "`Defense` names no sphere");
}
