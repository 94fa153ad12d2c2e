//! Reading a long rulebook, and solving the casts in `casts.md`.

use criterion::{Criterion, criterion_group, criterion_main};
use spellwright_engine::{Budget, Solvable};
use spellwright_kit::{Query, Rules};
use spellwright_rulebook::Rulebook;
use spellwright_syntax::{Source, Span, declarations};

const CASTS: &str = include_str!("casts.md");

/// Each cast, with a goal if it has choices.
const QUESTIONS: [(&str, Option<&str>); 13] = [
    ("sets", Some("won")),
    ("battle", None),
    ("duel", Some("won")),
    ("tens_again", None),
    ("raises", Some("score + 3*won - 0.2*turns")),
    ("abilities", None),
    ("bank", Some("-turns")),
    ("siege", None),
    ("mixed", None),
    ("wager", Some("won")),
    ("track", None),
    ("push", Some("score + 10*won")),
    ("meteor", None),
];

/// The casts four times over under other names, which makes over 600 lines of code.
fn long_code() -> String {
    let code = CASTS.split("```").nth(1).unwrap().trim_start_matches("rules");
    let casts = &code[code.find("# Five dice").unwrap()..];
    let copy = |prefix: &str| {
        casts.replace("\ncast ", &format!("\ncast {prefix}")).replace("exploded", &format!("{prefix}exploded"))
    };
    [code.into(), copy("second_"), copy("third_"), copy("fourth_")].concat()
}

/// Checks a rulebook, and compiles every cast in it for best play.
fn compile_all(code: &str) {
    let source = Source::new("long.md", code).into();
    let starts = code.split_inclusive('\n').scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())));
    let lines = starts.zip(code.lines()).map(|(start, line)| Span { start, end: start + line.len() });
    let book = spellwright_compiler::check(&source, &declarations(&source, &[lines.collect()]), &[]).unwrap();
    for cast in &book.casts {
        let defaults: Vec<i64> = cast.inputs.iter().map(|input| input.default.unwrap().number()).collect();
        cast.given(&defaults).graph(true, &Budget::default());
    }
}

fn reading(criterion: &mut Criterion) {
    let code = long_code();
    let page = format!("```rules{code}```\n");
    criterion.bench_function("check 600 lines", |bencher| bencher.iter(|| Rulebook::read("long.md", &page).unwrap()));
    criterion.bench_function("check and compile 600 lines", |bencher| bencher.iter(|| compile_all(&code)));
}

fn solving(criterion: &mut Criterion) {
    let rules = Rulebook::read("casts.md", CASTS).unwrap().among(&Rules::new(&[])).unwrap();
    for (cast, goal) in QUESTIONS {
        let means = Query::means("casts", cast, Default::default());
        let mut queries = vec![("means", means.clone()), ("distributions", Query { means: false, ..means.clone() })];
        queries.extend(goal.map(|goal| ("best play", Query { maximize: Some(goal.into()), ..means })));
        for (what, query) in queries {
            let solve = || query.rows(&rules, &Budget::default()).unwrap();
            criterion.bench_function(&format!("{cast}: {what}"), |bencher| bencher.iter(solve));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_millis(100)).measurement_time(std::time::Duration::from_millis(500));
    targets = reading, solving
}
criterion_main!(benches);
