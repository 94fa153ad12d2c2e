//! Names, forms, goals, dice and figures, as people type and read them.

use proptest::prelude::*;
use spellwright_engine::About;
use spellwright_kit::{Field, Form, Layer, Sum, input, names, parse_goal, words};

const MEASURES: &[About] = &[About::count("damage", ""), About::count("burn", ""), About::count("style_spent", "")];

#[test]
fn names_match_whatever_the_case_apostrophe_or_accent_encoding() {
    for typed in ["gothel's ward", "GOTHELS  WARD", " Gothel`s-Ward "] {
        assert!(names::same("Gothel’s Ward", typed), "{typed}");
    }
    assert!(names::same("Zoë", "zoe\u{308}") && !names::same("Zoë", "Zoe"));
    let near_miss = names::find("spell", "firbal", [("Fireball", 1), ("Frost", 2)]).unwrap_err();
    assert!(near_miss.message.contains("did you mean `Fireball`?"));
}

#[test]
fn goals_read_as_people_write_them() {
    for text in
        ["damage - 2*burn - 0.5*style_spent", "−2 × Burn + damage − .5 style_spent", "damage+-burn*2-5e-1*style_spent"]
    {
        assert_eq!(parse_goal(text, MEASURES).unwrap().0, [1.0, -2.0, -0.5], "{text}");
    }
    for (text, cause) in [
        ("", "cannot read"),
        ("damage -", "cannot read"),
        ("brun", "`burn`"),
        ("1e400*burn", "limit"),
        ("damage*burn", "cannot read"),
    ] {
        assert!(parse_goal(text, MEASURES).unwrap_err().message.contains(cause), "{text}");
    }
}

#[test]
fn a_form_names_the_field_the_cause_and_the_fix() {
    let form = Form::new(
        "",
        [
            Field::number("dice", "", 1, 200),
            Field::several("to", "", ["Vale, the Younger", "Ansa"]),
            Field::text("name", "").optional(),
        ],
    );
    let refusal = |answers: &[(&'static str, &str)]| form.read(&input(answers.iter().copied())).unwrap_err().message;
    assert_eq!(refusal(&[]), "`dice` is missing: give a whole number from 1 to 200");
    assert!(refusal(&[("dice", "9999999")]).contains("past its limit"));
    assert!(refusal(&[("dice", "1"), ("name", &"n".repeat(201))]).contains("200 characters"));
    assert!(refusal(&[("dice", "1"), ("name", "red\u{1b}[31m")]).contains("control character"));
    let filled = form.read(&input([("dice", "+200"), ("to", "vale, the younger\nansa, Ansa")])).unwrap();
    assert_eq!(
        (filled.number("dice"), filled.several("to")),
        (200, ["Vale, the Younger".into(), "Ansa".into()].as_slice())
    );
}

#[test]
fn dice_have_their_range_and_their_limit() {
    for (dice, range) in [("2d10+3", (5, 23)), ("D20 - d4", (-3, 19)), ("d%", (1, 100)), ("200d6", (200, 1200))] {
        assert_eq!(Sum::parse(dice).unwrap().range(), range);
    }
    for dice in ["201d6", "9999999d6", "99999999999999999999d6", "100d6+101d6", "d1001"] {
        assert!(Sum::parse(dice).unwrap_err().message.contains("limit"), "{dice}");
    }
}

#[test]
fn only_certainty_is_called_certain() {
    let said = [0.0, 1.0 / 8_512.0, 0.066, 0.812, 0.9971, 0.99999, 1.0].map(words::percent);
    assert_eq!(said, ["0%", "1 in 8,500", "6.6%", "81%", "99.7%", "over 99.9%", "100%"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_text_panics_a_parser(text in "([0-9]{1,12}|[d%+*eé.,'\" \\[\\]−-]|burn|\\.\\.){0,10}|\\PC{0,12}") {
        if let Ok(sum) = Sum::parse(&text) {
            prop_assert!(sum.range().0 <= sum.range().1 && sum.pool().size() <= 200);
        }
        if let Ok(goal) = parse_goal(&text, MEASURES) {
            prop_assert!(goal.0.iter().all(|weight| weight.is_finite()));
        }
        if let Ok(layer) = Layer::setting(&format!("common.{text}"), &text) {
            prop_assert!(layer.text.parse::<toml::Table>().is_ok());
        }
    }

    #[test]
    fn a_written_goal_reads_back(weights in [-99.0..99.0_f64, -99.0..99.0, -99.0..99.0]) {
        let terms: Vec<String> = weights.iter().zip(MEASURES).map(|(weight, about)| format!("{weight}*{}", about.name)).collect();
        prop_assert_eq!(parse_goal(&terms.join(" + "), MEASURES).unwrap().0, weights);
    }
}
