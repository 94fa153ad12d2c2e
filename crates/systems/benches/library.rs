//! Odds, advice and play through the library, each at a table's size and at about ten times it.

use criterion::{Criterion, criterion_group, criterion_main};
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Query, testing::Evening};
use spellwright_systems::rules;

const LEADER: &str = "willpower=3 rituals=4 magic_rating=2 difficulty=average";

/// A question, its flags at both sizes, and a goal.
const QUESTIONS: [(&str, [&str; 2], &str); 6] = [
    ("wicche cast", ["option=b level=1 rolls=7", "option=b level=1 rolls=70"], "made - 2*exhausted"),
    ("wicche career", ["option=b rest_every=9", "option=b rest_every=90"], "-casts"),
    (
        "masteries cast",
        ["mastery=chaos casts=4 ingredients=2 artifacts=1", "mastery=chaos casts=40 ingredients=20 artifacts=10"],
        "points - 9*disasters",
    ),
    ("sorcery check", ["pool=3y2g1b1r2p1k", "pool=30y20g10b10r20p10k"], "success"),
    (
        "sorcery ritual",
        ["complexity=19 strain_threshold=13 assistants=1", "complexity=190 strain_threshold=130 assistants=1"],
        "complete - collapsed",
    ),
    (
        "ubiquity cast",
        [
            "skill=7 total=11 style=2 opposed=4 damage=3 defense=4 targets=3",
            "skill=70 total=110 style=20 opposed=40 damage=30 defense=40 targets=30",
        ],
        "damage - 2*burn",
    ),
];

/// A cast that stops at a decision, after any lines that set it up.
const CASTS: [(&str, &[&str]); 4] = [
    ("Gothel", &["Gothel: cast | study=WST | rolls=6 | rolled=5,6"]),
    ("Ysolde", &["Ysolde: gather | count=3", "Ysolde: cast | spell=Gale | rolled=3"]),
    ("Marisol", &["Marisol: cast | spell=Death Curse | helpers=Tobit | rolled=2s1a"]),
    ("Whispin", &["Whispin: cast | spell=Fireball | nameless=4 | rolled=3"]),
];

fn odds(criterion: &mut Criterion) {
    let rules = rules();
    for (name, sizes, goal) in QUESTIONS {
        let (system, question) = name.split_once(' ').unwrap();
        let mut group = criterion.benchmark_group(name);
        for (size, flags) in ["table", "tenfold"].into_iter().zip(sizes) {
            let flags = flags.split(' ').chain(LEADER.split(' ').filter(|_| question == "ritual"));
            let given = flags.filter_map(|flag| flag.split_once('=')).map(|(key, value)| (key.into(), value.into()));
            let means = Query::means(system, question, given.collect());
            let (whole, best) =
                (Query { means: false, ..means.clone() }, Query { maximize: Some(goal.into()), ..means });
            for (how, query) in [("distributions", whole), ("best play", best)] {
                group.bench_function(format!("{size}/{how}"), |bencher| {
                    bencher.iter(|| query.rows(&rules, &Budget::default()).unwrap());
                });
            }
        }
    }
}

fn play(criterion: &mut Criterion) {
    for (name, script) in CASTS {
        let mut evening = Evening::new(rules());
        evening.play("demo");
        script.iter().for_each(|line| drop(evening.play(line)));
        let (me, (finish, _)) = (evening.id(name), evening.parse(&format!("{name}: continue | auto")));
        let mut group = criterion.benchmark_group(&evening.table.characters[&me].system);
        group.bench_function("advice", |bencher| {
            bencher.iter(|| evening.scene(Who::Player).advice(me, None, &Budget::default()).unwrap().unwrap());
        });
        group.bench_function("finish the cast", |bencher| {
            bencher.iter(|| evening.scene(Who::Gm).perform(&finish).unwrap());
        });
    }
}

fn brief() -> Criterion {
    let span = std::time::Duration::from_millis(300);
    Criterion::default().sample_size(10).warm_up_time(span).measurement_time(span)
}

criterion_group! { name = benches; config = brief(); targets = odds, play }
criterion_main!(benches);
