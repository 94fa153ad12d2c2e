//! Rulebooks in the lab.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::Stdio,
};

use serde_json::Value;

use crate::Shell;

/// A draw loses the hoard one time in six, and otherwise adds 4 on average. So it pays while the hoard is under 20.
const HOARD: &str = r#"# Hoard

```rules
rule loses_on = 1
measure gold
measure lost = no
goal "get rich" = gold

cast raid(draws: 1..30 = 12):
    hoard = 0
    repeat draws:
        face = roll d6
        if face <= loses_on:
            lost = yes
            stop
        if face > 6:
            hoard += 100
        hoard += face
        choose "You hold {hoard}. Draw again?":
            "Draw", usually if hoard < 1:
                continue
            "Leave with it":
                break
            "Drop a coin and leave":
                hoard -= 1
                break
    gold = hoard
```

## More draws

```odds
raid --draws 1..3 --maximize "get rich"
```
"#;

/// Plain play draws once.
const ONE_DRAW: f64 = 20.0 / 6.0;

fn with(files: &[(&str, &str)]) -> Shell {
    let shell = Shell::new();
    files.iter().for_each(|(name, text)| fs::write(shell.path(name), text).unwrap());
    shell
}

fn book(code: &str) -> String {
    format!("```rules\n{code}\n```\n")
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 1e-9, "{figure} is not {expected}");
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

fn gold(shell: &Shell, line: &str) -> Value {
    shell.json(line)["rows"][0]["measures"]["gold"]["mean"].clone()
}

#[test]
fn any_file_name_will_do_and_a_rule_can_be_set_with_or_without_it() {
    for key in ["hoard", "my game v1.2", "wicche"] {
        let shell = with(&[(&format!("{key}.md"), HOARD), ("house.toml", &format!("['{key}']\nloses_on = 2"))]);
        assert_near(&gold(&shell, &format!("odds '{key}.md'")), ONE_DRAW);
        for change in ["--set loses_on=2".into(), format!("--set '{key}.loses_on=2'"), "--rules house.toml".into()] {
            assert_near(&gold(&shell, &format!("odds '{key}.md' Raid {change}")), 18.0 / 6.0);
        }
        assert!(!shell.path("campaign").exists());
    }
}

#[test]
fn a_goal_is_named_or_written_and_simulation_follows_it() {
    let shell = with(&[("hoard.md", HOARD)]);
    let two_draws = 25.0 / 36.0 * 8.0;
    for goal in ["gold", "'Get Rich'"] {
        assert_near(&gold(&shell, &format!("odds hoard.md --draws 2 --maximize {goal}")), two_draws);
    }
    for (play, exact) in [("", ONE_DRAW), ("--maximize gold", two_draws)] {
        let simulated = gold(&shell, &format!("odds hoard.md --draws 2 --simulate 20000 --seed 1 {play}"));
        assert!((simulated.as_f64().unwrap() - exact).abs() < 0.15);
    }
    assert_near(&shell.json("odds hoard.md --chance 'lost or gold == 6'")["rows"][0]["chance"], 2.0 / 6.0);
    assert_has(&shell.refused("odds hoard.md --maximize 'be rich'"), &["“get rich”"]);
    assert_has(&shell.run("odds hoard.md --help"), &["--draws", "1 to 30", "“get rich”"]);
}

#[test]
fn a_wrong_command_line_is_told_what_to_write() {
    let two = book("measure total\ncast low(n = 1):\n  total = n\ncast high():\n  total = 9");
    let shell = with(&[("two.md", &two)]);
    assert_has(&shell.refused("odds two.md --n 2"), &["several casts", "low or high"]);
    assert_has(&shell.refused("odds two.md low --n 1-4"), &["write 1..4"]);
    assert_has(&shell.refused("odds two.md low --minimize total"), &["--maximize=-total"]);
    assert_has(&shell.refused("odds two.md low --set n=5"), &["is an input", "`--n 5`"]);
    assert_has(&shell.refused("odds two.md hihg"), &["did you mean `high`"]);
    assert_has(&shell.refused("odds two low"), &["write `two.md`"]);
    assert_has(&shell.refused("report two"), &["write `two.md`"]);
    assert_has(&shell.refused("check two.md --set n=1"), &["as it is written"]);
    for command in ["odds", "report", "check"] {
        assert_has(&shell.refused(&format!("{command} missing.md")), &["cannot read missing.md"]);
    }
}

#[test]
fn nothing_is_written_over_a_rulebook() {
    let shell = with(&[("hoard.md", HOARD), ("old.md", HOARD)]);
    for line in ["odds hoard.md -o hoard.md", "report hoard.md -o ./hoard.md", "odds wicche cast -o old.md"] {
        assert_has(&shell.refused(line), &["holds a rulebook"]);
    }
    assert_eq!(fs::read_to_string(shell.path("hoard.md")).unwrap(), HOARD);
    shell.run("odds hoard.md -o table.md");
    shell.run("odds hoard.md -o table.md");
}

#[test]
fn two_versions_are_compared_on_what_they_share() {
    let new = HOARD.replace("roll d6", "roll d4").replace("raid", "heist").replace("= 12", "= 9");
    let shell = with(&[("old.md", HOARD), ("new.md", &new.replace("measure gold", "measure noise\nmeasure gold"))]);
    let row = &shell.json("compare old.md raid --against new.md")["table"]["rows"][0];
    assert_near(&row[1], ONE_DRAW);
    assert_near(&row[2], 9.0 / 4.0);
    let told = shell.run("compare old.md new.md");
    assert_has(&told, &["not compared: noise", "Draws is 12 by default in the base, and 9 in the variant"]);
    assert!(!shell.run("compare old.md new.md --draws 3").contains("by default"));
}

#[test]
fn find_takes_a_rule_by_either_name_and_an_input_named_like_its_own_flag() {
    let shell = with(&[
        ("hoard.md", HOARD),
        ("duel.md", &book("measure won = no\ncast duel(for = 1):\n  won = roll d6 <= for")),
    ]);
    for (set, name) in [("loses_on", "loses_on"), ("hoard.loses_on", "loses_on"), ("loses_on", "hoard.loses_on")] {
        let told = shell.run(&format!("find hoard.md --set {set}=0..5 --for {name} --measure lost --at-most 40%"));
        assert_has(&told, &["loses_on 0 to 2."]);
    }
    assert_has(&shell.refused("find hoard.md --for loses_on --measure lost --at-most 40%"), &["a range"]);
    assert_has(&shell.run("find duel.md --input-for 1..6 --measure won --at-least 50%"), &["For 3 to 6."]);
}

#[test]
fn a_report_tells_what_nobody_asked_in_a_useful_order() {
    let shell = with(&[("hoard.md", HOARD)]);
    let report = shell.json("report hoard.md");
    let titles: Vec<&str> =
        report["exhibits"].as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap()).collect();
    let general = ["how it ends", "what moves it most", "best play for “get rich”", "options that are never best"];
    assert_eq!(titles[0], "More draws");
    assert_eq!(titles[1..5], general.map(|title| format!("Raid: {title}")));
    assert_has(
        &shell.run("report hoard.md"),
        &[
            " 2      5.56  30.6%  5.56\n",
            "Lost: 17%.",
            "Gold: rule loses_on 1 → 2 (▼ 0.33).",
            "exactly best play:\n• Draw again? Draw while hoard is under 20; otherwise leave with it.",
            "Draw again? “Drop a coin and leave” is never best.\nExact",
            "Line 17 is never reached: `hoard += 100`",
        ],
    );
}

#[test]
fn a_card_joins_two_conditions_and_an_option_for_other_casters_is_excused() {
    let code = r#"measure score
goal "win" = score
cast bet(skill = 2):
  red = roll d6
  blue = roll d6
  choose "Bet?":
    "Fold":
      pass
    "Bet":
      score = 1 if red < 3 or blue >= 5 else -1
    "Show off":
      score = 2*skill - 6"#;
    let told = with(&[("bet.md", &book(code))]).run("report bet.md");
    assert_has(
        &told,
        &["exactly best play", "Bet while ", "red is under 3", " or ", "blue is at least 5", "; otherwise fold."],
    );
    assert_has(&told, &["“Show off” is never best. With Skill = 4, it can be."]);
}

#[test]
fn a_card_that_is_not_best_play_says_what_it_loses() {
    // No two conditions can tell the odd faces from the even.
    let code = "measure right\ngoal \"win\" = right\ncast guess():\n  face = roll d6\n  choose \"Which?\":\n    \"Odd\":\n      \
        right = face % 2\n    \"Even\":\n      right = 1 - face % 2";
    let told = with(&[("guess.md", &book(code))]).run("report guess.md");
    assert_has(&told, &["worth 1.00, against 0.50", "too involved for a card", "of the gain"]);
}

#[test]
fn a_card_can_count_the_turns_that_are_left() {
    // Resting twice and then leaving gives 4 points, and resting throughout 3.
    let code = "measure score\ngoal \"win\" = score\ncast wait():\n  repeat 3:\n    choose \"Rest?\":\n      \"Rest\":\n        \
        score += 1\n      \"Leave\":\n        score += 2\n        stop";
    let told = with(&[("wait.md", &book(code))]).run("report wait.md");
    assert_has(&told, &["worth 4.00, against 3.00", "Leave while the number of turns left is 0; otherwise rest."]);
}

#[test]
fn a_rulebooks_text_stays_text() {
    let hostile = HOARD
        .replace("# Hoard", "# =1+\\<b\\>x")
        .replace("Draw again?", "<b>\u{1b}[2J?")
        .replace("Leave with it", "<b>")
        .replace("get rich", "=<b>");
    let shell = with(&[("hoard.md", &hostile)]);
    shell.run("report hoard.md -o report.html");
    let page = fs::read_to_string(shell.path("report.html")).unwrap();
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"));
    assert!(!shell.run("report hoard.md").contains('\u{1b}'));
    let saved = |format: &str| shell.run(&format!("odds hoard.md --draws 1..2 --maximize '=<b>' --format {format}"));
    assert!(!saved("svg").contains("<b>") && !saved("md").contains("<b>"));
    assert!(!saved("csv").contains(",=") && !saved("csv").contains("\"="));
}

#[test]
fn check_gives_the_line_of_an_example_that_fails() {
    let code = "measure total\ncast throw():\n  total = roll 2d6\nexample:\n  expect mean(total) == ";
    let shell = with(&[("right.md", &book(&format!("{code}7"))), ("wrong.md", &book(&format!("{code}8")))]);
    assert_has(&shell.run("check right.md"), &["1 example that holds"]);
    assert_has(&shell.refused("check wrong.md"), &["wrong.md:6", "the mean is 7"]);
}

#[test]
fn watching_answers_each_save_and_no_answer_outlives_it() {
    let shell = with(&[]);
    let save =
        |total: &str| fs::write(shell.path("w.md"), book(&format!("measure total\ncast c():\n  {total}"))).unwrap();
    save("total = roll d6");
    let (output, writer) = std::io::pipe().unwrap();
    let mut command = shell.command("odds w.md --simulate 100 --watch");
    command.stdout(writer.try_clone().unwrap()).stderr(Stdio::from(writer));
    let mut watcher = command.spawn().unwrap();
    drop(command);
    let mut output = BufReader::new(output);
    let mut answer = || {
        let lines = output.by_ref().lines().map(Result::unwrap);
        lines.take_while(|line| !line.starts_with("Watching")).collect::<String>()
    };
    assert_has(&answer(), &["On average"]);
    save("totl += 10");
    assert_has(&answer(), &["w.md:4", "did you mean `total`"]);
    save("total = 1234");
    assert_has(&answer(), &["1234 total"]);

    save("repeat 500000:\n    total += roll 1000d6");
    std::thread::sleep(std::time::Duration::from_millis(500));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    // The pipe ends only when the answer's process has gone too. It had hours of dice to roll.
    output.read_to_end(&mut Vec::new()).unwrap();
}
