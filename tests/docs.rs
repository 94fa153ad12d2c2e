//! The manual, run as written. Each page has a folder and a campaign of its own.
//!
//! | A block marked | Is |
//! |---|---|
//! | `markdown NAME` | saved as NAME |
//! | `rules` | checked, as a whole rulebook |
//! | `console` | run, and held against the output that it shows |

use std::{fs, path::Path, process::Command};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

const PROGRAM: &str = env!("CARGO_BIN_EXE_spellwright");

#[test]
fn the_manual_shows_what_the_commands_do() {
    // This program has no other test, so it may move to where the pages' files can be written.
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let files = |name: &str| fs::read_dir(root.join(name)).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "house-rules/README.md"].map(|page| root.join(page));
    let pages = files("docs").chain(files("docs/rulebooks")).chain(readmes);
    for (number, page) in pages.filter(|page| page.extension().is_some_and(|kind| kind == "md")).enumerate() {
        let here = folder.path().join(number.to_string());
        fs::create_dir_all(here.join("house-rules")).unwrap();
        for example in files("house-rules").filter(|example| example.is_file()) {
            fs::copy(&example, here.join("house-rules").join(example.file_name().unwrap())).unwrap();
        }
        std::env::set_current_dir(&here).unwrap();
        for (label, text) in blocks(&fs::read_to_string(&page).unwrap()) {
            match label.split_once(' ') {
                Some(("markdown", name)) => fs::write(name, text).unwrap(),
                None if label == "rules" => check(&text, &page),
                _ => {}
            }
        }
        trycmd::TestCases::new()
            .register_bin("spellwright", Path::new(PROGRAM))
            .env("SPELLWRIGHT_CAMPAIGN", here.join("campaign.spellwright").to_string_lossy())
            .timeout(std::time::Duration::from_secs(120))
            .case(page)
            .run();
    }
    std::env::set_current_dir(root).unwrap();
}

/// The label and the text of each fenced block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let events: Vec<Event> = pulldown_cmark::TextMergeStream::new(Parser::new(page)).collect();
    let block = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), Event::Text(text)] => {
            Some((label.to_string(), text.to_string()))
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

fn check(code: &str, page: &Path) {
    fs::write("block.md", format!("```rules\n{code}```\n")).unwrap();
    let checked = Command::new(PROGRAM).args(["check", "block.md"]).output().unwrap();
    assert!(checked.status.success(), "in {}: {}", page.display(), String::from_utf8_lossy(&checked.stderr));
}
