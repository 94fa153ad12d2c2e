//! From a question to its finished markup: table-sized charts, and each full report.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use spellwright_engine::Budget;
use spellwright_kit::{Query, input};
use spellwright_lab::{Report, Study, explore};
use spellwright_systems::{SYSTEMS, rules};

fn charts(criterion: &mut Criterion) {
    let ritual = |rating: &'static str| {
        let caster = [("willpower", "4"), ("rituals", "3"), ("magic_rating", rating), ("strain_threshold", "14")];
        input(caster.into_iter().chain([("difficulty", "hard"), ("complexity", "27")]))
    };
    let questions = [
        ("distribution", "sorcery", "ritual", ritual("3")),
        ("line", "sorcery", "ritual", ritual("1..5")),
        ("lines", "wicche", "cast", input([("option", "a,b"), ("level", "0..4"), ("rolls", "20")])),
        ("heat map", "ubiquity", "cast", input([("skill", "2..20"), ("total", "1..30")])),
    ];
    let mut group = criterion.benchmark_group("chart");
    for (name, system, question, given) in questions {
        let study = Study::of(Query { means: false, ..Query::means(system, question, given) });
        group.bench_function(name, |bencher| {
            bencher.iter(|| explore(&rules(), black_box(&study), &Budget::default()).unwrap().html());
        });
    }
}

fn reports(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("report");
    group.sample_size(10);
    for system in SYSTEMS.iter().map(|game| game.info().key) {
        group.bench_function(system, |bencher| {
            bencher.iter(|| Report::new(&rules(), black_box(system), &Budget::default()).unwrap().page());
        });
    }
}

criterion_group!(benches, charts, reports);
criterion_main!(benches);
