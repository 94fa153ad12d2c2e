//! The `console` blocks of the manual, run as written. Each page has a campaign of its own.

use std::fs;

#[test]
fn the_manual_shows_what_the_commands_do() {
    // This program has no other test, so it may move to where the pages' files can be written.
    let (root, folder) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let files = |name: &str| fs::read_dir(root.join(name)).unwrap().map(|entry| entry.unwrap().path());
    let pages = files("docs").chain(["README.md", "house-rules/README.md"].map(|page| root.join(page)));
    for (number, page) in pages.filter(|page| page.extension().is_some_and(|kind| kind == "md")).enumerate() {
        let here = folder.path().join(number.to_string());
        fs::create_dir_all(here.join("house-rules")).unwrap();
        for example in files("house-rules").filter(|example| example.is_file()) {
            fs::copy(&example, here.join("house-rules").join(example.file_name().unwrap())).unwrap();
        }
        std::env::set_current_dir(&here).unwrap();
        trycmd::TestCases::new()
            .register_bin("spellwright", std::path::Path::new(env!("CARGO_BIN_EXE_spellwright")))
            .env("SPELLWRIGHT_CAMPAIGN", here.join("campaign.spellwright").to_string_lossy())
            .timeout(std::time::Duration::from_secs(120))
            .case(page)
            .run();
    }
    std::env::set_current_dir(root).unwrap();
}
