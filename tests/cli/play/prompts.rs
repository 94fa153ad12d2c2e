//! Playing at a real terminal.

use rexpect::{process::wait::WaitStatus, session::spawn_command};

use super::{assert_says, demo, entries};
use crate::Shell;

const DOWN: &str = "\x1b[B";
const CTRL_C: &str = "\x03";

/// Waits for each text in turn and answers it with those keys, and then gives the exit status.
fn converse(shell: &Shell, line: &str, turns: &[(&str, &str)]) -> i32 {
    let piped = shell.command(line);
    // The terminal reports no size until it is given one.
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"stty rows 40 cols 120; exec "$@""#, "sh"]).arg(piped.get_program()).args(piped.get_args());
    command.env("SPELLWRIGHT_CAMPAIGN", shell.path("campaign")).env("NO_COLOR", "1");
    let mut terminal = spawn_command(command, Some(120_000)).unwrap();
    for (text, keys) in turns {
        terminal.exp_string(text).unwrap();
        terminal.send(keys).unwrap();
        terminal.flush().unwrap();
    }
    terminal.exp_eof().unwrap();
    let WaitStatus::Exited(_, status) = terminal.process.wait().unwrap() else { panic!("`{line}` was killed") };
    status
}

#[test]
fn a_slip_is_asked_again_and_ctrl_c_loses_nothing() {
    let shell = demo();
    let turns = [
        ("Odds:", ""),
        ("For real dice", "11\r"),
        ("cannot give 11", ""),
        ("For real dice", "5\r"),
        ("is best for the goal", CTRL_C),
        ("spellwright resume Whispin", ""),
    ];
    assert_eq!(converse(&shell, "cast Whispin Fireball", &turns), 0);
    assert_says(&shell.run("resume Whispin"), &["5 of 9"]);
    let turns = [("For real dice", "undo\r"), ("Undone", ""), ("For real dice", "leave\r")];
    assert_eq!(converse(&shell, "resume Whispin", &turns), 0);
    assert_says(&shell.run("resume Whispin"), &["0 of 9"]);
}

#[test]
fn a_character_is_made_by_answering_questions() {
    let shell = demo();
    assert_eq!(converse(&shell, "new wicche", &[("Name:", CTRL_C), ("nothing was changed", "")]), 1);
    assert_eq!(entries(&shell).len(), 1);
    let second = format!("{DOWN}\r");
    let turns =
        [("Name:", "Ansa\r"), ("Sphere:", "pyre\r"), ("Fiat:", "ward\r"), ("Path:", &second), ("Go ahead", "\r")];
    assert_eq!(converse(&shell, "new wicche", &turns), 0);
    assert_says(&shell.run("sheet Ansa"), &["Pyre-Warding-Circle"]);
}

#[test]
fn a_sorcerer_picks_among_rituals_and_powers() {
    let shell = demo();
    let turns = [("Spell:", "Move\r"), ("Use a power:", "\r"), ("For real dice", "leave\r")];
    assert_eq!(converse(&shell, "cast Marisol", &turns), 0);
    assert_says(&shell.run("resume Marisol"), &["Marisol: Move"]);
}

#[test]
fn a_person_is_asked_whom_a_healing_is_for() {
    let shell = demo();
    let turns = [("Targets:", " \r"), ("begins Healing on Gothel", ""), ("For real dice", "leave\r")];
    assert_eq!(converse(&shell, "cast Marisol Healing", &turns), 0);
}
