//! Each stated limit is allowed, and one more is refused by name, all in little memory and processor time.

use std::{fs, process::Command};

use spellwright_engine::Budget;
use spellwright_kit::{Query, Sweep, input};
use spellwright_systems::rules;

use crate::folder::{Folder, fails, succeeds};

const RITUAL: &str = "odds sorcery ritual --willpower 3 --rituals 2 --magic-rating 1 --difficulty 1 --means";

fn capped(folder: &Folder, line: &str) -> Command {
    if cfg!(target_os = "linux") {
        folder.under("ulimit -d 500000 && ulimit -t 60", line)
    } else {
        folder.command(line)
    }
}

#[test]
fn numbers() {
    let folder = Folder::new();
    let ritual = |flags: &str| format!("{RITUAL} {flags}");
    let small_ritual = |flags: &str| ritual(&format!("--complexity 1 --strain-threshold 1 {flags}"));
    let lines = [
        (200, "roll Nd6".into()),
        (200, "roll Nu".into()),
        (200, "odds sorcery check --pool Nk".into()),
        (200, "odds wicche cast --rolls N".into()),
        (200, "odds masteries cast --casts N".into()),
        (100, "odds masteries cast --ingredients N".into()),
        (100, "odds masteries cast --artifacts N".into()),
        (200, ritual("--complexity 1 --strain-threshold N")),
        (1000, ritual("--complexity N --strain-threshold 1 --set sorcery.max_boosts=0")),
        (20, small_ritual("--assistants N")),
        (10, small_ritual("--set sorcery.max_boosts=N")),
        (200, "odds ubiquity cast --skill N --total 1".into()),
        (1000, "odds ubiquity cast --skill 1 --total N".into()),
        (100, "odds ubiquity cast --skill 2 --total 2 --style N".into()),
        (100, "odds ubiquity cast --skill 2 --total 2 --targets N".into()),
    ];
    for (limit, line) in lines {
        succeeds(capped(&folder, &line.replace('N', &limit.to_string())));
        fails(capped(&folder, &line.replace('N', &(limit + 1).to_string())), 2, &limit.to_string());
    }
}

#[test]
fn names_and_notes() {
    let folder = Folder::with_demo();
    for (limit, line) in [(200, "new common"), (10_000, "do Gothel add-item --name Map --note")] {
        succeeds(capped(&folder, &format!("{line} {}", "é".repeat(limit))));
        fails(capped(&folder, &format!("{line} {}", "é".repeat(limit + 1))), 2, &format!("limit of {limit}"));
    }
}

#[test]
fn files() {
    let folder = Folder::new();
    let write = |text: &str, size: usize| {
        fs::write(folder.path("file"), text.to_owned() + &" ".repeat(size - text.len())).unwrap()
    };
    write("[sorcery]\nmax_boosts = 4\n#", 1_000_000);
    succeeds(capped(&folder, "odds wicche cast --rules file"));
    write("[sorcery]\nmax_boosts = 4\n#", 1_000_001);
    fails(capped(&folder, "odds wicche cast --rules file"), 2, "limit of 1 MB");
    write("Name,Total\nEmber,3\n", 20_000_001);
    fails(capped(&folder, "import file"), 2, "limit of 20 MB");
}

#[test]
fn rows_in_a_sweep() {
    let rows = |skills, totals| {
        let query = Query::means("ubiquity", "cast", input([("skill", skills), ("total", totals)]));
        Sweep::new(&rules(), &query).map(|sweep| sweep.row_count()).map_err(|why| why.message)
    };
    assert_eq!((rows("1..100", "1..1000"), rows("1", "1..100000")), (Ok(100_000), Ok(100_000)));
    assert!(
        [rows("1..101", "1..991"), rows("1", "0..100000")].into_iter().all(|why| why.unwrap_err().contains("100,000"))
    );
}

#[test]
fn a_sweep_fits_wherever_its_largest_row_does() {
    let fits = |totals, bytes| {
        let query = Query::means("ubiquity", "cast", input([("skill", "8"), ("total", totals)]));
        query.rows(&rules(), &Budget::new(u64::MAX, bytes)).is_ok()
    };
    let least = (10..30).map(|power| 1 << power).find(|bytes| fits("70", *bytes)).unwrap();
    assert!(fits("67..70", least) && !fits("67..70", least / 2));
}

#[test]
fn a_hopeless_question_is_refused_with_what_to_try() {
    let line = "odds masteries cast --casts 200 --ingredients 100 --artifacts 100 --maximize points";
    let folder = Folder::new();
    fails(capped(&folder, line), 2, "--simulate");
}
