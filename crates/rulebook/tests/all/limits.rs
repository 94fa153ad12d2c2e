//! Each limit lets the last thing through and refuses the next, on a small stack.

use spellwright_compiler::limits;
use spellwright_rulebook::LARGEST_FILE;

use crate::*;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[track_caller]
fn assert_limit(page: impl Fn(usize) -> String, most: usize, words: &str) {
    answer(&page(most), best("power"));
    assert_refused(&page(most + 1), words);
}

#[track_caller]
fn assert_refused(page: &str, words: &str) {
    let message = ask(page, best("power")).expect_err(words).message;
    assert!(message.contains(words) && !lines_told(&message).is_empty(), "{words} should be in:\n{message}");
}

#[test]
fn declarations_have_limits() {
    let declaring = |declarations: String| spell_with("pass", &declarations);
    let rules = |count: usize| declaring(numbered(count - 2, |at| format!("rule r{at} = 1\n")));
    assert_limit(rules, limits::DECLARATIONS, "1000 declarations");
    let measures = |count: usize| declaring(numbered(count - 1, |at| format!("measure m{at}\n")));
    assert_limit(measures, limits::MEASURES, "32 measures");
    assert_limit(|count| declaring(numbered(count, |at| format!("symbol s{at}\n"))), limits::SYMBOLS, "16 symbols");
    assert_limit(|faces| declaring(format!("die big = [1..{faces}]")), limits::FACES as usize, "10,000");
    assert_limit(|pips| declaring(format!("die big = [-{pips}]")), limits::PIPS as usize, "1,000,000");
    assert_limit(|value| declaring(format!("rule big = {value}")), limits::SETTING as usize, "1,000,000,000");
    assert_limit(|letters| declaring(format!("rule {} = 1", "é".repeat(letters))), 80, "80 letters");
}

#[test]
fn numbers_have_limits() {
    assert_limit(|dice| spell(&format!("power = roll {dice}d1")), limits::DICE as usize, "limit of 1000");
    assert_limit(|dice| spell(&format!("power = roll [d1, ({dice} - 1) d1]")), limits::DICE as usize, "limit of 1000");
    assert_limit(|sides| spell(&format!("power = roll d{sides}")), limits::FACES as usize, "10,000");
    let amounts = |most| spell(&format!("power = choose \"How many?\" from 1..{most}"));
    assert_limit(amounts, limits::AMOUNTS as usize, "10000 amounts");
    let turns = |turns| spell(&format!("repeat {turns}:\n    power += roll d6\n    break"));
    assert_limit(turns, limits::TURNS as usize, "1000000 turns");
    let largest = spellwright_syntax::LARGEST as usize;
    assert_limit(|number| spell(&format!("power = {number}")), largest, "1,000,000,000,000,000");
    assert_limit(|number| spell(&format!("power = {} + roll d2", number - 2)), largest, "1,000,000,000,000,000");
}

/// Solves ever deeper pages, until one is refused.
#[track_caller]
fn assert_deepest_fits(page: impl Fn(usize) -> String, words: &str) {
    let depths = Vec::from_iter(1..300);
    let deepest = depths.partition_point(|depth| read(&page(*depth)).is_ok());
    assert!(deepest >= 5);
    assert_limit(&page, deepest, words);
    answer(&page(deepest), Query { simulate: Some(3), ..means() });
    assert_refused(&page(900), "");
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    on_a_small_stack(|| {
        let wrapped =
            |open: &str, close: &str, depth| format!("power = {}k{}", open.repeat(depth), close.repeat(depth));
        let many = format!("{})", ", k".repeat(19));
        for (open, close) in [
            ("(", ")"),
            ("-", ""),
            ("", " + k"),
            ("min(", &many),
            ("highest(", ", k + 1)"),
            ("count(k, ", ")"),
            ("1 if k > 1 else ", ""),
            ("roll (", ") d1"),
            ("choose \"Which?\" from 1..", ""),
        ] {
            assert_deepest_fits(
                |depth| spell(&format!("k = roll d2\n{}", wrapped(open, close, depth))),
                "too involved",
            );
        }
        assert_deepest_fits(|depth| spell(&format!("k = roll d2\n{}", wrapped("join(", &many, depth))), "too involved");
        let within = |depth, last: &str| {
            numbered(depth, |at| format!("{}repeat 1:\n", " ".repeat(at))) + &" ".repeat(depth) + last
        };
        assert_deepest_fits(|depth| spell(&within(depth, "power += roll d2")), "blocks within blocks");
        assert_deepest_fits(
            |depth| spell(&within(21, &wrapped("max(1, ", ")", depth).replace('k', "n"))),
            "too involved",
        );
        for call in ["return f#()", "repeat 1:\n        f#()\n    return 1"] {
            let link = |at: usize| format!("define f{}():\n    {}\n", at + 1, call.replace('#', &at.to_string()));
            let chain = |depth| numbered(depth, link) + "define f0():\n    return roll d2";
            assert_deepest_fits(|depth| spell_with(&format!("power = f{depth}()"), &chain(depth)), "within each other");
        }
    });
}

#[test]
fn a_small_file_cannot_swell() {
    let doubling = numbered(40, |at| format!("define f{}():\n    f{at}()\n    f{at}()\n", at + 1));
    assert_refused(&spell_with("f40()", &(doubling.clone() + "define f0():\n    power += 1")), "10000 steps");
    let wide = format!("define f0():\n    power += max({})", vec![["power"; 40].join("+"); 20].join(","));
    assert_refused(&spell_with("f40()", &(doubling.clone() + &wide)), "words and signs");
    let casts = numbered(900, |at| format!("cast c{at}():\n    f8()\n"));
    assert_refused(&spell_with("pass", &(casts + &doubling + "define f0():\n    pass")), "100000 steps");
    assert_refused(&spell(&"power += nothing\n".repeat(5_000)), "more; mend these first");
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let padded = |bytes: usize| format!("{}{}", spell("pass"), "a".repeat(bytes - spell("pass").len()));
    assert!(read(&padded(LARGEST_FILE)).is_ok());
    assert!(read(&padded(LARGEST_FILE + 1)).err().unwrap().message.contains("1 MB"));
}

#[test]
fn a_very_long_cast_fits_a_small_stack() {
    on_a_small_stack(|| {
        let steps = "left = 30000\nwhile left > 0:\n    left -= 1\n    power += roll d2";
        assert_close(answer(&spell(steps), means()).mean("power"), 45_000.0, steps);
        assert_close(answer(&spell(&"power += roll d2\n".repeat(2_000)), means()).mean("power"), 3_000.0, "many lines");
    });
}
