//! A campaign in a folder of its own, and what must hold of it after any fault.

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use rusqlite::Connection;
use serde_json::Value;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_spellwright");

pub(crate) struct Folder(pub(crate) tempfile::TempDir);

/// Each cast's spell has a name of its own, by which it is found in the log.
pub(crate) fn spell(number: u64) -> String {
    format!("Spell {number} of many")
}

pub(crate) fn cast(number: u64) -> String {
    format!("cast {} '{}' --auto --waive --json", ["Gothel", "Ysolde"][number as usize % 2], spell(number))
}

pub(crate) fn times_cast(log: &[Value], number: u64) -> usize {
    log.iter().filter(|entry| entry.to_string().contains(&spell(number))).count()
}

/// Runs a command that must succeed, and gives what it printed.
#[track_caller]
pub(crate) fn succeeds(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs a command that must exit with this status, and say why.
#[track_caller]
pub(crate) fn fails(mut command: Command, status: i32, why: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(why), "{command:?}: {}: {message}", output.status);
}

impl Folder {
    pub(crate) fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with_demo() -> Folder {
        let folder = Folder::new();
        folder.run("demo");
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// What is in it, apart from the backups.
    pub(crate) fn files(&self) -> Vec<String> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> = names.filter(|name| name != "spellwright-backups").collect();
        names.sort();
        names
    }

    /// Another folder, with a copy of the campaign's file and nothing else.
    pub(crate) fn copy(&self) -> Folder {
        let copy = Folder::new();
        fs::copy(self.path("campaign"), copy.path("campaign")).unwrap();
        copy
    }

    /// The newest first.
    pub(crate) fn backups(&self) -> Vec<Value> {
        serde_json::from_str(&self.run("backups --json")).unwrap()
    }

    /// Adds a line's arguments to a command that starts Spellwright.
    pub(crate) fn through(&self, mut command: Command, line: &str) -> Command {
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env("SPELLWRIGHT_CAMPAIGN", "campaign");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A command under the shell's `ulimit` settings.
    pub(crate) fn under(&self, limits: &str, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{limits} && exec "$0" "$@""#), PROGRAM]);
        self.through(shell, line)
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        self.through(Command::new(PROGRAM), line)
    }

    #[track_caller]
    pub(crate) fn run(&self, line: &str) -> String {
        succeeds(self.command(line))
    }

    /// Checks the file, that its log adds up to its sheets, and that these entries are in it. Gives the log.
    #[track_caller]
    pub(crate) fn audit(&self, acknowledged: &[Value]) -> Vec<Value> {
        // Spellwright opens it first, so that any recovery is its own.
        let log: Vec<Value> = serde_json::from_str(&self.run("log --json")).unwrap();
        for entry in acknowledged {
            assert!(log.contains(entry), "this was acknowledged, and is lost: {entry}");
        }
        let db = Connection::open(self.path("campaign")).unwrap();
        assert_eq!(texts(&db, "PRAGMA integrity_check"), ["ok"]);
        let json = |text: &String| serde_json::from_str::<Value>(text).unwrap();

        let mut replayed = BTreeMap::<String, Value>::new();
        for changes in texts(&db, "SELECT changes FROM entry WHERE stands ORDER BY id").iter().map(json) {
            for change in changes.as_array().unwrap() {
                let name = change["record"].as_str().unwrap();
                let record = replayed.entry(name.into()).or_insert((name == "rules").then_some(0).into());
                for edit in change["edits"].as_array().unwrap() {
                    replay(record.pointer_mut(edit[0].as_str().unwrap()).unwrap(), edit);
                }
            }
        }
        replayed.retain(|_, value| !value.is_null());
        let stored = "SELECT json_group_object(key, json(value)) FROM record WHERE value NOT IN ('null', '0')";
        let stored = json(&texts(&db, stored)[0]);
        assert_eq!(stored, serde_json::to_value(replayed).unwrap());
        log
    }
}

/// Makes a logged edit again: of a whole value, or of the stretch of it that begins at `edit[3]`.
fn replay(value: &mut Value, edit: &Value) {
    let start = edit[3].as_u64().map(|start| start as usize);
    let replaced = match (start, value, &edit[1], &edit[2]) {
        (None, value, _, after) => std::mem::replace(value, after.clone()),
        (Some(start), Value::Array(items), Value::Array(before), Value::Array(after)) => {
            items.splice(start..start + before.len(), after.clone()).collect()
        }
        (Some(start), Value::Object(fields), Value::Object(before), Value::Object(after)) => {
            let mut in_order = Vec::from_iter(std::mem::take(fields));
            let replaced = in_order.splice(start..start + before.len(), after.clone()).collect();
            fields.extend(in_order);
            replaced
        }
        (Some(start), Value::String(text), Value::String(before), Value::String(after)) => {
            let replaced = text[start..start + before.len()].into();
            text.replace_range(start..start + before.len(), after);
            replaced
        }
        _ => panic!("{edit} does not fit what is there"),
    };
    assert_eq!(replaced, edit[1], "an entry was made against a sheet that had moved on");
}

fn texts(db: &Connection, query: &str) -> Vec<String> {
    db.prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}
