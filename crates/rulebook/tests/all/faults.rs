//! What can only go wrong while solving is refused with its line, and the values that led there.

use crate::*;

#[test]
fn a_fault_names_its_line_and_its_values() {
    for (steps, line, words) in [
        ("k = roll d6 - 1\npower = 12 / k", 5, ["divides by 0", "k = 0"]),
        ("power = roll d6 % (n - 2)", 4, ["divides by 0", "began with n = 2"]),
        ("k = roll d1 + 1\nrepeat 100:\n    k *= k\npower = k", 6, ["grows past the limit", "k = 4294967296"]),
        ("many = 500000 * n\npower = roll many d6", 5, ["1000000 dice", "many = 1000000"]),
        ("sides = roll d6 - 1\npower = roll d(sides)", 5, ["0 sides", "sides = 0"]),
        ("k = roll d2\npower = choose \"How many?\" from n..k", 5, ["no amount to choose", "n = 2"]),
        ("choose \"Go?\":\n    \"Go\" if n > 2: power = 1", 4, ["no option", "n = 2"]),
        ("repeat 1000000 * n:\n    power += roll d6", 4, ["limit of 1000000 turns", "n = 2"]),
    ] {
        for query in [means(), best("power"), Query { simulate: Some(200), ..means() }] {
            assert_told(ask(&spell(steps), query), line, &words);
        }
    }
}

#[test]
fn a_loop_that_never_rolls_is_refused() {
    let message = ask(&spell("while n > 0:\n    n += 1"), means()).unwrap_err().message;
    assert!(matches!(lines_told(&message)[..], [4 | 5]) && message.contains("round and round"), "{message}");
}

#[test]
fn too_much_to_list_is_refused() {
    assert_told(ask(&spell("power = roll 1000d10000"), means()), 4, &["too many results"]);
    assert_told(ask(&spell("power = choose \"How many?\" from 0..10000"), best("power")), 4, &["10000 amounts"]);
}

#[test]
fn running_out_of_room_names_a_line() {
    let small = || Budget::new(3_000_000, 2 << 20);
    for (steps, query) in [
        ("dice = roll 50d20\npower = highest(dice, roll d6)", means()),
        ("dice = roll 30d10\npower = alike(choose \"Which?\" from dice)", best("power")),
        ("repeat 1000:\n    repeat 1000:\n        power += roll d6", means()),
        ("while n > 0:\n    n += roll d6\npower = n", means()),
    ] {
        let message = ask_within(&spell(steps), query, &small()).unwrap_err().message;
        assert!(matches!(lines_told(&message)[..], [4..=6]) && message.contains("limit"), "{message}");
    }
}

#[test]
fn what_is_never_reached_is_no_fault() {
    let steps = "k = roll d6\nif k > 6:\n    power = roll (k * 1000) d6 / 0\npower += 1";
    assert_close(answer(&spell(steps), means()).mean("power"), 1.0, steps);
}
