//! Whole processes, from start to exit, on a new campaign and on a very long one.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

const ENTRIES: i64 = 100_000;
const CHARACTERS: usize = 200;

const CASTS: [(&str, &str); 4] = [
    ("cast wicche", "cast Gothel --auto"),
    ("cast masteries", "cast Ysolde Bolt --auto"),
    ("cast sorcery", "cast Marisol 'Red Thread' --auto"),
    ("cast ubiquity", "cast Whispin Fireball --auto"),
];
const LOOKS: [(&str, &str); 4] =
    [("sheet", "sheet Marisol"), ("list", "list"), ("log", "log"), ("odds", "odds ubiquity cast --skill 10 --total 9")];

fn run(campaign: &Path, line: &str) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spellwright"));
    command.args(shlex::split(line).unwrap()).env("SPELLWRIGHT_CAMPAIGN", campaign).stdout(Stdio::null());
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{line}");
    start.elapsed()
}

/// Copies real casts' entries and the samples' sheets, since playing them all would take minutes.
fn lengthen(campaign: &Path) {
    for (_, cast) in CASTS {
        run(campaign, cast);
    }
    let db = rusqlite::Connection::open(campaign).unwrap();
    let samples: i64 =
        db.query_row("SELECT count(*) FROM record WHERE key LIKE 'character/%'", [], |row| row.get(0)).unwrap();
    let (played, casts) = (CASTS.len() + 1, CASTS.len());
    db.execute_batch(&format!(
        "WITH RECURSIVE n(i) AS (SELECT {played} + 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ENTRIES})
         INSERT INTO entry
         SELECT i, key, seat, character, i, public, stands, json_set(story, '$.id', i, '$.cast', i), changes
         FROM n JOIN entry ON id = 2 + i % {casts};
         WITH RECURSIVE n(i) AS (SELECT {samples} + 1 UNION ALL SELECT i + 1 FROM n WHERE i < {CHARACTERS})
         INSERT INTO record SELECT 'character/' || i, json_set(value, '$.name', 'Extra ' || i), version, head
         FROM n JOIN record ON key = 'character/' || (1 + i % {samples});"
    ))
    .unwrap();
    run(campaign, "clock week");
}

fn commands(criterion: &mut Criterion) {
    for size in ["new", "long"] {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let campaign = &folder.path().join("campaign");
        run(campaign, "demo");
        if size == "long" {
            lengthen(campaign);
        }
        let mut group = criterion.benchmark_group(size);
        group.sampling_mode(SamplingMode::Flat).sample_size(20);
        group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
        let mut time = |name: &str, once: &dyn Fn() -> Duration| {
            group.bench_function(name, |bench| bench.iter_custom(|times| (0..times).map(|_| once()).sum()));
        };
        // Each cast is undone, so that every one begins from the same sheet.
        let cast_and_undo = |cast: &str| (run(campaign, cast), run(campaign, "undo"));
        for (name, cast) in CASTS {
            time(name, &|| cast_and_undo(cast).0);
        }
        time("undo", &|| cast_and_undo(CASTS[0].1).1);
        for (name, line) in LOOKS {
            time(name, &|| run(campaign, line));
        }
        group.finish();
    }
}

criterion_group!(benches, commands);
criterion_main!(benches);
