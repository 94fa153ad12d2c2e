//! House rules that have been through a word processor, a web page or a phone.

use spellwright_kit::Layer;

fn read(text: &str) -> Result<toml::Table, String> {
    Layer::file("house.toml", text).and_then(|layer| layer.parse()).map_err(|why| why.message)
}

#[test]
fn odd_spaces_are_spaces_except_in_the_text_of_a_sound_file() {
    for text in ["[a]\nb =\u{a0}4", "[a]\n\u{a0}\u{a0}b\u{202f}= 4\u{3000}", "\u{feff}[a]\u{200b}\nb = 4"] {
        assert_eq!(read(text), read("[a]\nb = 4"), "{text}");
    }
    assert_eq!(read("a = '5\u{a0}ft'").unwrap()["a"].as_str(), Some("5\u{a0}ft"));
}

#[test]
fn a_code_fence_or_old_line_ends_change_nothing() {
    for text in ["```toml\n[a]\nb = 4\n```\n", "[a]\rb = 4\r"] {
        assert_eq!(read(text), read("[a]\nb = 4"), "{text}");
    }
}

#[test]
fn a_lookalike_is_blamed_only_when_it_is_the_cause() {
    for text in ["a = “two words”\nb = “more”", "[a.“Grave Hush”]", "a = [\n  ‘x’,\n]"] {
        assert!(read(text).unwrap_err().contains("curly"), "{text}");
    }
    assert!(read("a = −1").unwrap_err().contains("dash"));
    assert!(!read("a = \"“so”\" 3").unwrap_err().contains("curly"));
}
