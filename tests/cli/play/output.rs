//! Pipes, colour, and output that fails.

use super::{assert_says, demo, entries};

#[test]
fn colour_is_only_for_those_who_want_it() {
    let shell = demo();
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = shell.command("sheet Gothel");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().copied());
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[]) && !is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_is_no_error_and_the_cast_is_still_made() {
    let shell = demo();
    for line in ["cast Gothel --auto", "log --json", "log --all", "sheet Gothel --json", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = shell.command(line).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert_eq!(entries(&shell).len(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_fails_after_a_cast_says_that_it_was_saved() {
    let shell = demo();
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let output = shell.command("cast Gothel --auto").stdout(full).output().unwrap();
    assert_eq!((output.status.code(), entries(&shell).len()), (Some(1), 2));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["saved as entry 2"]);
}

#[test]
fn a_command_to_copy_names_the_campaign_that_was_named() {
    let shell = demo();
    shell.run("demo --campaign 'other game'");
    let told = shell.run("cast Gothel --step --campaign 'other game'");
    assert_says(&told, &["spellwright resume Gothel --roll --campaign 'other game'"]);
}
