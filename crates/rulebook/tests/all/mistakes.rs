//! What people really type. Each slip is one mistake, on its own line, with its fix.

use crate::*;

/// A step, and the fix that it should be given.
const STEPS: &[(&str, &str)] = &[
    ("power += 2d6", "write `roll 2d6`"),
    ("power += d6", "write `roll d6`"),
    ("power += n d6", "`roll n d6`"),
    ("Roll 2D6", "like `dice = roll 2d6`"),
    ("roll = roll d6", "such as `my_roll`"),
    ("power += roll 4d6kh3", "`highest(roll 4d6, 3)`"),
    ("power += roll 4d6 drop lowest", "`highest(roll 4d6, 3)`"),
    ("power += roll d20 with advantage", "`highest(roll 4d6, 3)`"),
    ("power += roll d6!", "a die that explodes is a `while` loop"),
    ("power += roll 4dF", "`die fate = [-1, 0, 1]`"),
    ("power += roll two d6", "in digits"),
    ("power += roll 2 d6s", "write `d6`"),
    ("power += roll(2d6)", "takes no brackets"),
    ("power += roll nd6", "`roll n d6`"),
    ("power += roll 2dn", "`d(n)`"),
    ("power += roll 2d6, d8", "`roll [2d6, d8]`"),
    ("power += roll [2d6 + d8]", "`roll [2d6, d8]`"),
    ("power += roll d0", "no such die"),
    ("power += n x 2", "write `*`"),
    ("power += 2 x n", "write `*`"),
    ("power += 1/2 * roll 2d6", "`roll 2d6 / 2`"),
    ("power += n * (3/2)", "`n * 3 / 2`"),
    ("if roll d100 <= 30%:\n    power += 1", "`roll d100 <= 30`"),
    ("power += roll n dice", "`roll skill d6`"),
    ("power += roll n + 1 d6", "`roll (n + 1) d6`"),
    ("power += roll d8, d8, d6", "`roll [2d6, d8]`"),
    ("foe's_armour = 2", "apostrophe"),
    ("powr = roll d6\npower += 1", "did you mean `power`?"),
    ("power += without(roll 4d6, 1)", "`without(dice, only(dice, 1))`"),
    ("power += highest(roll 2d6, roll 2d6)", "`max(roll 2d6, roll 2d6)`"),
    ("power = choose \"Which?\" from roll 3d6 exactly 2", "up to 2"),
    ("power += 2n", "`2 * n`"),
    ("power += 2(n + 1)", "write `*`"),
    ("power += 1.5 * n", "whole numbers"),
    ("power += 1,000", "without commas"),
    ("power += n ** 2", "no powers"),
    ("power += n mod 2", "write `%`"),
    ("power += n > 2", "`(1 if … else 0)`"),
    ("power =+ 1", "write `+=`"),
    ("power == 1", "set a value with one `=`"),
    ("power: 1", "`power = 1`"),
    ("power++", "`power += 1`"),
    ("add 1 to power", "`power += 1`"),
    ("spell power = 3", "needs `_`"),
    ("powr += 1", "did you mean `power`?"),
    ("powr = roll d6", "did you mean `power`?"),
    ("total += 1", "set it first"),
    ("power = true", "write `yes`"),
    ("power = n > 1", "`measure power = no`"),
    ("power += 1;", "remove it"),
    ("x = \"fire\"", "text is only for `say` and `choose`"),
    ("power += count(roll 3d6, 4-6)", "write `4..6`"),
    ("power += count(roll 3d6, 4 – 6)", "write `4..6`"),
    ("power += count(roll 3d6, 6..4)", "`4..6`"),
    ("power += count(roll 3d6, 4+)", "like `4..6`"),
    ("power += count(roll 3d6, >= 4)", "like `4..6`"),
    ("power += count(roll 3d6 >= 4)", "`count(dice, 4..6)`"),
    ("power += count(roll 3d6, 5 or 6)", "`count(dice, 4..6)`"),
    ("power += highest(3, roll 4d6)", "`highest(dice, 3)`"),
    ("power += highest of roll 4d6", "give it brackets"),
    ("power += higest(roll 4d6)", "did you mean `highest`?"),
    ("power += max(roll 2d20)", "use `highest` or `lowest`"),
    ("power += highest(roll d20, roll d20)", "`max(roll d20, roll d20)`"),
    ("power += without(roll 4d6, lowest(roll 4d6))", "`lowest(dice, 1)`"),
    ("power += highest(roll 4d6, 3", "close the bracket"),
    ("power += highest(roll 4d6, 3))", "no bracket is open"),
    ("if n = 3:\n    power += 1", "write `==`"),
    ("if n > 3\n    power += 1", "a `:` is missing"),
    ("if n > 3;\n    power += 1", "ends with `:`"),
    ("if n > 3 then\n    power += 1", "write `:` in its place"),
    ("if n > 3 power += 1", "put `:` after the condition"),
    ("if n is 3:\n    power += 1", "compare with `==`"),
    ("if n == 1 or 2:\n    power += 1", "`n == 1 or n == 2`"),
    ("if n > 1 and < 4:\n    power += 1", "each comparison in full"),
    ("if n in 4..6:\n    power += 1", "test both ends"),
    ("if n == 4-6:\n    power += 1", "`n >= 4 and n <= 6`"),
    ("if 1 < n < 4:\n    power += 1", "three things at once"),
    ("if n:\n    power += 1", "`n > 0`"),
    ("if n > 3:\npower += 1", "nothing is indented"),
    ("else:\n    power += 1", "has no `if`"),
    ("repeat:\n    power += 1", "`repeat 3:`"),
    ("repeat 3x:\n    power += 1", "write just `3`"),
    ("repeat until n > 3:\n    n += 1", "write `while`"),
    ("for i in 1..3:\n    power += i", "`repeat 3:`"),
    ("whlie n > 0:\n    n -= 1", "did you mean `while`?"),
    ("say Hello", "in quotes"),
    ("say \"Hello", "never closed"),
    ("say \"Power is \" + power", "{glow}"),
    ("say \"It is {powr}\"", "did you mean `power`?"),
    ("say \"{roll d6}\"", "on the line before"),
    ("// a note", "begins with `#`"),
    ("power += 1 // a note", "begins with `#`"),
    ("Then add the die to the power.", "a comment with `#`"),
    ("choose Go on?:\n    \"Yes\": pass", "in quotes"),
    ("choose \"Go on?\"\n    \"Yes\": pass", "a `:` is missing"),
    ("choose \"Go on?\":\n\"Yes\":\n    pass\n\"No\":\n    stop", "nothing is indented"),
    ("choose \"How many?\" from 1..3", "give it a name"),
    ("n = choose \"How many?\" from 1-3", "write `1..3`"),
    ("n = choose \"How many?\" from 1, 2, 3", "a range of numbers"),
    ("n = choose \"Which?\" from roll 3d6 usually 1", "say which dice"),
    ("return power", "only a procedure can `return`"),
    ("break", "write `stop`"),
    ("exit", "write `stop`"),
    ("spell()", "one cast cannot call another"),
    ("measure extra", "remove the indent"),
];

#[test]
fn a_slip_in_a_step_is_told_once_with_its_fix() {
    for (steps, fix) in STEPS {
        assert_told(read(&spell(steps)), 4, &[fix]);
        assert_told(read(&spell(steps).replace('\n', "\r\n").replace("    ", "\t")), 4, &[fix]);
    }
}

#[test]
fn a_slip_further_down_is_told_on_its_own_line() {
    for (steps, line, fix) in [
        ("if n > 3:\n    x = 1\npower += x", 6, "may have no value yet"),
        ("if n > 3:\n    x = 1\nelse:\n    x = yes\npower += x", 8, "same kind of value"),
        ("if n > 3:\n    power += 1\n    else:\n    power += 2", 6, "line it up with its `if`"),
        ("if n > 3:\n    power += 1\n  else:\n    power += 2", 6, "does not line up"),
        ("if n > 3:\n    power += 1\nelse n < 2:\n    power += 2", 6, "write `elif`"),
        ("if n > 3:\n    power += 1\notherwise:\n    power += 2", 6, "write `else:`"),
        ("if n > 3:\n    power += 1\nend", 6, "needs no end"),
        ("power += 1\n  power += 2\npower += 3", 5, "line it up"),
        ("dice = roll 3d6 + 1\npower = highest(dice)", 5, "not a hand"),
        ("a = roll d6\nb = roll d6\npower = lowest(a, b)", 6, "`min(a, b)`"),
        ("dice = lowest(roll 2d6)\npower = count(dice, 6)", 5, "`lowest(dice, 1)`"),
        (
            "pool = roll 4d6\nkept = highest(pool, 2)\nrest = pool - kept\npower = count(rest)",
            7,
            "`without(dice, kept)`",
        ),
        ("dice = roll 2d6\ndice += roll d6\npower = highest(dice)", 6, "`join(dice, roll d6)`"),
        ("hit = no\nhit += 1", 5, "cannot go up or down"),
        ("choose \"Go?\":\n    Go:\n        pass", 5, "label in quotes"),
        ("choose \"Go?\":\n    \"Go\" when n > 2:\n        pass", 5, "usually if glow < 7"),
        ("choose \"Go?\":\n    \"Go\" usually n > 2:\n        pass", 5, "usually if glow < 7"),
        ("choose \"Go?\":\n    \"Go\": pass\n    \"Go\": stop", 6, "same label"),
    ] {
        assert_told(read(&spell(steps)), line, &[fix]);
    }
}

/// What uses a spoilt declaration is not blamed for it.
#[test]
fn a_slip_in_a_declaration_is_told_once_with_its_fix() {
    for (declaration, step, fix) in [
        ("rule cost 3", "power = cost", "like `cost = 3`"),
        ("cost = 3", "power = cost", "`rule cost = …`"),
        ("rule most dice = 3", "pass", "`most_dice`"),
        ("rule half = 0.5", "power = half", "whole numbers"),
        ("rule luck = roll d6", "power = luck", "a fixed value"),
        ("rule a = b\nrule b = a", "power = a", "in a circle"),
        ("rule power = 1", "pass", "declared already, on line 2"),
        ("measure burn, heat", "heat += burn", "a line of its own"),
        ("measures burn", "burn += 1", "did you mean `measure`?"),
        ("measure won: no", "won = yes", "`measure guttered = no`"),
        ("measure won = false", "won = not won", "write `no`"),
        ("die fate = -1, 0, 1", "power = roll fate", "square brackets"),
        ("die fate = [-, 0, +]", "power = roll fate", "`[-1, 0, 1]`"),
        ("die high = [4-6]", "power = roll high", "`4..6`"),
        ("die coin = [0, heads]", "power = roll coin", "`symbol heads`"),
        ("die d6 = [1, 2]", "power = roll d6", "a numbered die already"),
        ("symbol hit edge", "power = count(roll d6, hit)", "a comma between"),
        ("def twice(x):\n    return 2 * x", "power = twice(1)", "`define`"),
        ("define twice(x = 1):\n    return 2 * x", "power = twice(1)", "just the name"),
        ("cast magic missile():\n    pass", "pass", "`magic_missile`"),
        ("cast bolt(level: 1-9 = 3):\n    power = level", "pass", "write `1..9`"),
        ("cast bolt(level = 1..9):\n    power = level", "pass", "after a colon"),
        ("cast bolt(level = 3: 1..9):\n    power = level", "pass", "the range comes first"),
        ("cast bolt(level: 1..9 = 12):\n    power = level", "pass", "outside its range"),
        ("cast bolt(a = 1 b = 2):\n    power = a + b", "pass", "a comma between inputs"),
        ("cast bolt(a = 1:\n    power = a", "pass", "close the bracket"),
        ("cast bolt(power = 1):\n    pass", "pass", "`starting_power`"),
        ("cast bolt(seed = 1):\n    power = seed", "pass", "`--seed`"),
        ("cast bolt():\npower += 1\nif power > 1:\n    power += 2\nstop", "pass", "nothing is indented"),
        ("goal \"big\" = power >= 10", "pass", "make it a measure"),
        ("else:\n    power = 2", "if n > 1: pass", "line it up with its `if`"),
        ("goal power", "pass", "name in quotes"),
        ("format 2\nsheet well: 0..4", "pass", "update Spellwright"),
    ] {
        assert_told(read(&spell_with(step, declaration)), 5, &[fix]);
    }
}

#[test]
fn dice_with_only_symbols_have_no_sum() {
    for steps in ["power = roll 2 rune", "power = highest(roll 2 rune)", "power = 1 + join(roll rune, roll rune)"] {
        assert_told(read(&spell_with(steps, "symbol hit\ndie rune = [0, hit]")), 4, &["`count(dice, hit)`"]);
    }
}

#[test]
fn a_slip_in_an_expectation_is_told_with_its_fix() {
    for (expected, fix) in [
        ("chance(power >= 7) < 25", "write `25%`"),
        ("chance(power >= 7) == 58", "write `58%`"),
        ("average(power) == 7", "write `mean`"),
    ] {
        let rulebook = read(&spell_with("power = roll 2d6", &format!("example:\n    expect {expected}"))).unwrap();
        assert_told(rulebook.try_out(&Budget::default()), 6, &[fix]);
    }
}

#[test]
fn a_slip_in_the_page_is_told_once_with_its_fix() {
    let sound = spell("power = 1");
    let unclosed = sound.trim_end_matches(['`', '\n']);
    for (page, line, fix) in [
        (format!("{sound}```\nexample:\n    expect power == 2\n```"), 7, "write `rules` after"),
        (format!("{sound}```\ncast other():\n    power = 2\n```"), 7, "write `rules` after"),
        (format!("{unclosed}\n\nThat's all.\nHave fun!"), 1, "never closed"),
        (format!("{unclosed}\n\nAnd then:\n{}", page("rule cost = 1")), 1, "never closed"),
        (format!("{{\\rtf1\\ansi\n{sound}}}"), 1, "plain text"),
    ] {
        assert_told(read(&page), line, &[fix]);
    }
}

#[test]
fn a_procedure_is_blamed_once_however_often_it_is_called() {
    let told = |steps, procedure| read(&spell_with(steps, procedure));
    assert_told(told("hit()\nhit()", "define hit():\n    power += n"), 7, &["cannot see its caller's variables"]);
    assert_told(told("hit()", "define hit():\n    hit()"), 6, &["calling itself"]);
    assert_told(told("repeat 2:\n    hit()", "define hit():\n    break"), 7, &["no loop here"]);
    assert_told(told("hit(1)", "define hit():\n    pass"), 4, &["takes nothing, and is given 1 thing"]);
    assert_told(told("hit", "define hit():\n    pass"), 4, &["`hit()`"]);
    assert_told(
        told("power = hit(n)", "define hit(n):\n    if n > 1:\n        return 1"),
        4,
        &["without giving a value"],
    );
    assert_told(told("pass", "define unused():\n    powr += 1"), 6, &["did you mean `power`?"]);
}

#[test]
fn several_mistakes_are_told_at_once_in_the_order_of_their_lines() {
    let typed = sample("candle.md")
        .replace("rule gutters_on = 1", "rule gutters_on 1")
        .replace("while wax > 0:", "while wax > 0")
        .replace("burnt += 1", "burned += 1")
        .replace("roll d6", "1d6")
        .replace("face <= gutters_on", "face = gutters_on")
        .replace("guttered = yes", "guttered = true");
    assert_eq!(lines_told(&read(&typed).err().unwrap().message), [6, 14, 16, 17, 18, 19]);
}
