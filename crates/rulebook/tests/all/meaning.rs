//! Programs that must be accepted however they were typed, and what they mean.

use crate::*;

#[track_caller]
fn assert_power(page: &str, mean: f64) {
    assert_close(answer(page, means()).mean("power"), mean, page);
}

#[test]
fn keyboards_and_word_processors_change_nothing() {
    let clean = sample("candle.md").replace("kindle", "spell");
    let expected = answer(&clean, means()).mean("power");
    let mut is_open = false;
    let curl = |letter| {
        is_open ^= letter == '"';
        if letter != '"' { letter } else { ['”', '“'][usize::from(is_open)] }
    };
    for typed in [
        clean.chars().map(curl).collect(),
        clean.replace('"', "'"),
        clean.replace("    ", "\t"),
        clean.replace("        ", "\t\t"),
        clean.replace("    ", "  "),
        clean.replace("    ", "\u{a0}\u{a0}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  \n\n"),
        format!("\u{feff}{clean}"),
        clean.to_uppercase(),
        clean.replace("-=", "–=").replace("<=", "≤").replace("..", "…"),
        clean.replace("```", "~~~"),
        clean.trim_end_matches(['`', '\n']).into(),
        format!("{clean}\n```\ncast it like this:\nexample: 3, 4\n```"),
        clean.replace("\ncast", "\n```\nSome prose.\n```rules\ncast"),
    ] {
        assert_power(&typed, expected);
    }
}

#[test]
fn front_matter_is_not_the_title() {
    let rulebook = read(&format!("---\ntags: dice\n---\n# Spark\n{}", spell("power = 1"))).unwrap();
    assert_eq!(spellwright_kit::Design::info(&rulebook).title, "Spark");
}

#[test]
fn every_way_of_writing_a_step_is_read() {
    for (steps, mean) in [
        ("power = Roll 2D6", 7.0),
        ("power = roll 2d6+3", 10.0),
        ("power = -roll d6 * 2", -7.0),
        ("power = roll n d6", 7.0),
        ("power = roll (n + 1) d(n * 2)", 7.5),
        ("power = roll count(roll 2d6) d4", 5.0),
        ("power = roll [d4, n d6,\n    1d8]", 14.0),
        ("power = roll d%", 50.5),
        ("power = roll (n - 5) d6 + highest(roll 0d6) + alike(roll 0d6)", 0.0),
        ("power = -7 / n * 10 + -7 % n", -39.0),
        ("power = 7%n + 7 % 4", 4.0),
        ("power = 7 / 2 * n + 4/2 * n + n * 1/2", 11.0),
        ("power = highest(roll 2d1, roll d2)", 1.5),
        ("powers = 1\npower2 = 2\ntower = 3\npower = 4", 4.0),
        ("power=-1", -1.0),
        ("power = count(roll 6d6, 7 - 1)", 1.0),
        ("power = count(roll 6d6, n..1)", 0.0),
        ("power = 2 * choose \"How many?\" from 1..n usually 5", 4.0),
        ("d1 = roll d6\nd2 = roll d6\npower = d1 + d2", 7.0),
        ("times = 2\ncount = 3\nsum = 0\nrepeat times:\n    sum += roll count d2\npower = sum", 9.0),
        ("from = 1\nto = 3\nstop = 1\ngm = 2\npower = stop + gm + choose \"Which?\" from from..to", 4.0),
        ("âme = 2\n力 = 3\npower = Âme * 力", 6.0),
        ("if n > 1: power = 1\nelse: power = 2", 1.0),
        ("if n > 2:\n    power = 1\nelse if n > 1:\n    power = 2", 2.0),
        ("repeat 2:\n    last = roll d6\npower = last", 3.5),
        ("repeat n:\n    n += 1\npower = n", 4.0),
        ("while yes:\n    face = roll d6\n    if face > 1:\n        break\npower = face", 4.0),
        ("x = roll 2d6\nrepeat 2:\n    x += 1\npower = x", 9.0),
        ("say \"It’s “#1”\" # the first\n# a note\n        # another\npower = 1", 1.0),
        ("choose \"Go?\":\n    \"Go\" if n > 2: power = 1\n    \"Go\" if n <= 2: power = 2", 2.0),
        ("choose \"Go?\":\n    \"A\" if n > 2: power = 1\n    \"B\", usually if no: power = 2", 2.0),
    ] {
        assert_power(&spell(steps), mean);
    }
}

#[test]
fn a_line_is_worked_out_from_the_left() {
    let raise = "define raise():\n    power += 10\n    return 3";
    assert_power(&spell_with("power = 1\npower = power + raise() + power", raise), 15.0);
    assert_power(&spell_with("power = 1\npower = count(roll 4d1, power..raise())", raise), 4.0);
    assert_power(&spell_with("power += raise()", raise), 13.0);
}

#[test]
fn a_guard_keeps_a_division_from_being_reached() {
    assert_power(&spell("k = roll d2 - 1\ndice = roll 2d1\nif k > 0:\n    power = highest(dice, 2 / k)"), 1.0);
    assert_power(&spell("k = roll d2 - 1\na = roll d1\npower = alike(a if 2 / k > 1 else a) if k > 0 else 0"), 0.5);
}

#[test]
fn declarations_may_come_in_any_order() {
    let code = "cast spell(n = twice):\n    repeat base:\n        extra = bonus(n)\n    power = extra + count(roll 2 rune, hit)
define bonus(n):\n    return n + base\ndie rune = [\n0, 2 hit,\n]\nrule twice = 2 * base\nrule base = 3\nsymbol hit\nmeasure power";
    assert_power(&page(code), 11.0);
}

#[test]
fn best_play_leaves_the_gm_to_play_plainly() {
    let steps = "power = choose \"Mine?\" from 1..3\npower += gm chooses \"Theirs?\" from 10..30 usually 20";
    assert_close(answer(&spell(steps), best("power")).mean("power"), 23.0, steps);
}

#[test]
fn events_join_with_or() {
    let page = spell_with("power = roll d6\nburn = roll d4 - 2", "measure burn");
    for (event, chance) in [
        ("power == 6 or burn < 0", 9.0 / 24.0),
        ("power <= 2 and (burn = 2 or burn = -1)", 4.0 / 24.0),
        ("not (power > 1 or burn > 0)", 2.0 / 24.0),
        ("burn >= power or power = 6", 7.0 / 24.0),
    ] {
        let row = answer(&page, Query { chance: Some(event.into()), ..means() });
        assert_close(row.chance.unwrap(), chance, event);
    }
}

#[test]
fn a_growing_loop_says_what_it_left() {
    let row = answer(&spell("k = 0\nwhile roll d2 == 1:\n    k += 1\npower = k * k"), means());
    assert_close(row.mean("power"), 3.0, "the square of a run of heads");
    assert!(row.remainder.is_some_and(|left| left < 1e-12));
}

#[test]
fn best_play_stops_a_turn_of_pig_at_20() {
    let steps = "pot = 0
while yes:
    face = roll d6
    if face == 1:
        stop
    pot += face
    choose \"Roll on?\":
        \"Hold\": break
        \"Roll\", usually if pot < 20: continue
power = pot";
    // Knizia's figure, for holding at 20.
    assert!((answer(&spell(steps), best("power")).mean("power") - 8.1418).abs() < 1e-4);
}
