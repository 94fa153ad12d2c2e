//! House rules, on the one pack that the kit has.

use spellwright_kit::{Common, Layer, Result, Rules, Source};

const OMENS: &str = r#"
[common.tables.Omens]
dice = "d4"
rows = [{ roll = [1, 2], text = "Crows." }, { roll = [3, 4], text = "Rain." }]
"#;

fn under(texts: &[&str]) -> Result<Rules> {
    Rules::new(&[]).with(texts.iter().map(|text| Layer::file("house.toml", text).unwrap()))
}

#[test]
fn later_layers_merge_whatever_the_case_reach_into_lists_and_remove() {
    let rules = under(&[OMENS, "\u{feff}[Common.Tables.OMENS]\r\ndice = 'd6'\r\nrows.2.text = 'Hail.'"]).unwrap();
    let tables = &rules.pack::<Common>().tables;
    assert_eq!(
        (tables.len(), tables["Omens"].dice.as_str(), tables["Omens"].rows[1].text.as_str()),
        (1, "d6", "Hail.")
    );
    assert!(
        rules
            .explain("common")
            .unwrap()
            .iter()
            .filter(|rule| rule.key.contains("Omens"))
            .all(|rule| rule.source == Source::House)
    );
    assert!(
        rules
            .with([Layer::setting("common.tables.omens", "false").unwrap()])
            .unwrap()
            .pack::<Common>()
            .tables
            .is_empty()
    );
}

#[test]
fn a_mistake_is_shown_on_its_line_with_the_right_key() {
    for (from, to, line, cause) in [
        ("dice", "dise", 3, "did you mean `dice`?"),
        ("common", "comon", 2, "did you mean `common`?"),
        ("\"d4\"", "4", 3, "should be a string"),
        ("\"d4\"", "\"999d4\"", 3, "limit of 200 dice"),
        ("[3, 4]", "[4, 3]", 4, "runs backwards"),
        ("\"Rain.\"", "\"\\u001b\"", 4, "control character"),
        ("\"d4\"", "\"d4", 3, "string"),
    ] {
        let message = under(&[&OMENS.replace(from, to)]).unwrap_err().message;
        assert!(message.contains(&format!("house.toml:{line}:")) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_is_taken_up_to_its_limit() {
    assert!(Layer::file("big", &"#".repeat(1_000_000)).is_ok());
    assert!(Layer::file("big", &"#".repeat(1_000_001)).unwrap_err().message.contains("1 MB"));
}
