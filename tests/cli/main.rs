//! The command line, run as a user would. One test program, since each costs a link.

mod lab;
mod play;
mod rulebooks;
mod rules;
mod serve;
mod transfer;

use std::{path::PathBuf, process::Command};

/// An empty folder to run in, with its own campaign file.
struct Shell(tempfile::TempDir);

impl Shell {
    fn new() -> Shell {
        Shell(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Arguments are split and quoted as a shell does it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spellwright"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env("SPELLWRIGHT_CAMPAIGN", self.path("campaign")).stdin(std::process::Stdio::null());
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "`{line}`: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Runs a line that must exit 2, and gives its message.
    #[track_caller]
    fn refused(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "`{line}`: {message}");
        message
    }
}
