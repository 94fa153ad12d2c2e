//! The play commands.

mod casts;
mod characters;
mod mistakes;
mod output;
#[cfg(unix)]
mod prompts;

use serde_json::Value;

use crate::Shell;

fn demo() -> Shell {
    let shell = Shell::new();
    shell.run("demo");
    shell
}

fn entries(shell: &Shell) -> Vec<Value> {
    shell.json("log").as_array().unwrap().clone()
}

#[track_caller]
fn assert_says(text: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(text.contains(words), "no `{words}` in:\n{text}");
    }
}
