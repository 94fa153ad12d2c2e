//! Roll tables: their dice, making one from cells, and drawing from it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use spellwright_engine::Who;
use spellwright_kit::{BadRow, Coverage, Dice, Layer, RollTable, Rules, Sum, TableRow, testing::Evening};

/// Rows are separated by `;` and cells by `|`.
fn from_cells(title: &str, text: &str) -> Result<RollTable, BadRow> {
    let rows: Vec<Vec<&str>> = text.split(';').map(|row| row.split('|').collect()).collect();
    Ok(RollTable::from_cells(title, &rows)?.table)
}

/// `d4: 1-2 a; 3-4 b`.
fn read(text: &str) -> String {
    let table = from_cells("", text).unwrap_or_else(|why| panic!("{text}: {why}"));
    let rows: Vec<String> =
        table.rows.iter().map(|row| format!("{}-{} {}", row.roll.0, row.roll.1, row.text)).collect();
    format!("{}: {}", table.dice, rows.join("; "))
}

#[test]
fn any_usual_layout_gives_the_same_table() {
    for text in [
        "d4|Effect;1-2|a;3-4|b",
        "Roll|Effect;01–02|a;03 — 04|b",
        "1 to 2|a;3..4|b",
        "#|Wirkung;1, 2|a;3/4|b",
        "Result|Die roll;a|1-2;b|3-4",
        "|Roll (D4)|Result;|2 or less|a;|3+|b",
        "Min|Max|Result;1|2|a;3|4|b",
        "Weight|Result;2|a;2|b",
        "d4|Effect|d4|Effect;1-2|a|3-4|b",
        "d4|Effect;---|---;Mild|;1-2.|a;|;d4|Effect;3-4:|b;…|…",
    ] {
        assert_eq!(read(text), "d4: 1-2 a; 3-4 b", "{text}");
    }
}

#[test]
fn the_dice_are_named_or_else_fit_the_numbers() {
    assert_eq!(read("Roll|x;2-6|a;7-12|b"), "2d6: 2-6 a; 7-12 b");
    assert_eq!(read("Roll|x;11-36|a;41-66|b"), "d66: 11-36 a; 41-66 b");
    assert_eq!(read("2d6 + Wits|x;6-|a;7-9|b;10+|c"), "2d6: 2-6 a; 7-9 b; 10-12 c");
    assert_eq!(read("d%|x;01-95|a;96-00|b"), "d100: 1-95 a; 96-100 b");
    assert_eq!(read("Roll|x;01-99|a;00|b"), "d100: 1-99 a; 100-100 b");
    assert_eq!(read("d10|x;1-9|a;0|b"), "d10: 1-9 a; 10-10 b");
    assert_eq!(read("d100|x;00-49|a;50-99|b"), "d100: 1-49 a; 50-99 b; 100-100 a");
    assert_eq!(read("d6-4|x;-3--1|a;0|b;1-2|c"), "d6-4: -3--1 a; 0-0 b; 1-2 c");
    assert_eq!(read("d2;1d6 goblins;7"), "d2: 1-1 1d6 goblins; 2-2 7");
    assert_eq!(read("d2|Colour|Weight;1|Red|3;2|—|"), "d2: 1-1 Red — 3; 2-2 —");
    assert_eq!(from_cells("Omens (d8)", "1|a;2|b").unwrap().dice, "d8");
}

#[test]
fn a_row_that_cannot_be_read_is_named_with_its_cause() {
    for (text, at, cause) in [
        ("d6|x;2-Jan|a;3|b", 1, "took for a date"),
        ("d6|x;1|a;two|b", 2, "cannot read `two`"),
        ("d6|x;1|a;|b", 2, "`b` has no roll"),
        ("d6|x;1|a;6-2|b", 2, "runs backwards"),
        ("d6|x;1,3|a", 1, "cannot read `1,3`"),
        ("Roll|x;3-7|a;8-9|b", 0, "which dice"),
        ("d6|d8|x;1|1-2|a", 0, "no results beside"),
        ("d66|1|2;1|a|b", 0, "grid"),
        ("Roll|x;1-10001|a", 0, "limit of 10,000"),
    ] {
        let why = from_cells("", text).unwrap_err();
        assert!(why.at == at && why.message.contains(cause), "{text}: {why:?}");
    }
}

fn with_table(table: &str) -> Evening {
    Evening::new(Rules::new(&[]).with([Layer::setting("common.tables.T", table).unwrap()]).unwrap())
}

fn draw(evening: &mut Evening, more: &str) -> String {
    evening.play(&format!("draw | table=T{more}")).lines.remove(0).text
}

#[test]
fn a_d66_is_tens_and_units_only_if_its_rows_are() {
    for dice in ["d66", "1d6*10+1d6", "(1d6 * 10) + 1d6", "10xd6+d6"] {
        let rows = "[{ roll = [11, 36], text = 'Low.' }, { roll = [41, 66], text = 'High.' }]";
        let mut evening = with_table(&format!("{{ dice = '{dice}', rows = {rows} }}"));
        assert!(draw(&mut evening, " | rolled=4,1").ends_with("4×10 + 1 = 41. High."), "{dice}");
        let table = &evening.rules.pack::<spellwright_kit::Common>().tables["T"];
        assert_eq!(table.coverage().unwrap(), Coverage::default());
    }
    let mut evening = with_table("{ dice = 'd66', rows = [{ roll = [1, 66], text = 'Any.' }] }");
    assert!(draw(&mut evening, " | rolled=7").ends_with("7. Any."));
}

const CARDS: &str = "{ dice = 'd10000', once_each = true, rows = [
    { roll = [1, 9998], text = 'Sun.' }, { roll = [9999, 9999], text = 'Moon.' }, { roll = [10000, 10000], text = 'Star.' }] }";

#[test]
fn each_row_of_a_deck_comes_up_once_and_then_they_all_go_back() {
    let mut evening = with_table(CARDS);
    for _ in 0..2 {
        let drawn = [(); 3].map(|()| draw(&mut evening, ""));
        assert!(["Sun.", "Moon.", "Star."].iter().all(|card| drawn.concat().contains(card)), "{drawn:?}");
        assert_eq!(drawn.map(|line| line.contains("all go back")), [false, false, true]);
    }
}

#[test]
fn real_dice_on_a_drawn_row_are_rolled_again_by_hand_and_the_gm_can_put_rows_back() {
    let mut evening = with_table(CARDS);
    draw(&mut evening, " | rolled=1 | secret");
    assert!(evening.scene(Who::Player).table.shared.is_empty());
    assert!(evening.refused("draw | table=T | rolled=2").contains("drawn already"));
    assert!(draw(&mut evening, " | rolled=2 | rolled=9999").ends_with("Moon."));
    evening.play("put-back");
    assert!(draw(&mut evening, " | rolled=2").ends_with("Sun."));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_table_takes_whatever_an_ordinary_roll_does(text in "([0-9]{1,3}|[dD%+ −-]){1,8}") {
        if let Ok(sum) = Sum::parse(&text) {
            prop_assert_eq!(Dice::parse(&text).unwrap().range(), sum.range());
        }
    }

    #[test]
    fn coverage_agrees_with_trying_every_roll(tens in -7..12_i32, rolls in prop::collection::vec((-30..50_i32, 0..9_i32), 1..6)) {
        let rows: Vec<TableRow> = rolls.iter().map(|(low, more)| TableRow::new((*low, low + more), "x")).collect();
        let table = RollTable::new(format!("d3{tens:+}*d4"), rows);
        let totals: BTreeSet<i32> = (1..=3).flat_map(|one| (1..=4).map(move |other| one + tens * other)).collect();
        let giving = |wanted: fn(usize) -> bool| -> Vec<i32> {
            let rows = |total: i32| table.rows.iter().filter(|row| (row.roll.0..=row.roll.1).contains(&total)).count();
            totals.iter().copied().filter(|total| wanted(rows(*total))).collect()
        };
        let each = |runs: Vec<(i32, i32)>| runs.into_iter().flat_map(|(low, high)| low..=high).collect::<Vec<_>>();
        let coverage = table.coverage().unwrap();
        prop_assert_eq!(each(coverage.gaps), giving(|rows| rows == 0));
        prop_assert_eq!(each(coverage.overlaps), giving(|rows| rows > 1));
    }

    #[test]
    fn no_cells_panic_and_a_table_that_is_made_is_sound(text in "(([0-9]{1,11}|00|d[0-9]{1,3}|[-+<–,é(*]|Roll|Max|Weight){0,3}[|;]){1,9}") {
        if let Ok(table) = from_cells("", &text) {
            prop_assert!(table.check(&[]).is_ok() && table.coverage().is_ok());
        }
    }
}
