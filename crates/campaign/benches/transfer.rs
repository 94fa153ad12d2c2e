//! The goals: a list of 10,000 rows imports within a second, and a campaign of 100,000 entries
//! exports and imports within five.

use std::fs::File;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use serde_json::Value;
use spellwright_campaign::{
    Actor, Campaign,
    transfer::{Choices, Import},
    write_output,
};
use spellwright_engine::Who;
use spellwright_kit::{Deed, Pace, input};
use tempfile::TempDir;

fn empty() -> (TempDir, Campaign) {
    let folder = tempfile::tempdir().unwrap();
    let campaign = Campaign::create(&folder.path().join("campaign"), spellwright_systems::rules()).unwrap();
    (folder, campaign)
}

fn import(campaign: &mut Campaign, file: impl std::io::Read) {
    let plan = campaign.plan(&Actor::gm(), &Import::read("file", file).unwrap(), &Choices::default()).unwrap();
    campaign.import(&Actor::gm(), &plan, false).unwrap();
}

/// A hundred entries of real casts and rests, repeated under new numbers.
fn long_campaign(entries: usize) -> Campaign {
    let mut campaign = Campaign::unsaved(spellwright_systems::rules()).unwrap();
    campaign.seed(1);
    campaign.act(&Actor::gm(), &Deed::act(None, "demo", Default::default()).into()).unwrap();
    let table = campaign.view(Who::Gm).unwrap().scene.table;
    let casts = [("Gothel", "study", "WST"), ("Whispin", "spell", "Candle Ghost"), ("Marisol", "spell", "Blessing")];
    for (name, field, spell) in casts.into_iter().cycle().take(99) {
        let cast = Deed::act(table.find(name).ok(), "cast", input([(field, spell)]));
        let rest = Deed::act(cast.character, "rest", Default::default());
        let cast = campaign.act(&Actor::gm(), &Deed { pace: Pace::Auto, ..cast }.into());
        cast.or_else(|_| campaign.act(&Actor::gm(), &rest.into())).unwrap();
    }
    let mut bytes = Vec::new();
    campaign.export(Who::Gm, &mut bytes).unwrap();
    let mut archive: Value = serde_json::from_slice(&bytes).unwrap();
    let mut played = std::mem::take(archive["log"].as_array_mut().unwrap());
    let line = |id: usize| {
        let logged = &mut played[(id - 1) % 100];
        logged["entry"]["id"] = id.into();
        logged.to_string()
    };
    let log = format!(r#""log":[{}]"#, (1..=entries).map(line).collect::<Vec<_>>().join(","));
    let mut campaign = Campaign::unsaved(spellwright_systems::rules()).unwrap();
    import(&mut campaign, archive.to_string().replace(r#""log":[]"#, &log).as_bytes());
    campaign
}

fn transfer(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("transfer");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let spell = |n: usize| {
        let sphere = ["Elemental", "Warding", "necromancy"][n % 3];
        format!(
            "Spell {n},{sphere},{},{},{}L,\"one target, 50 ft\",scene,What spell {n} does.\n",
            n % 20 + 1,
            n % 8,
            n % 5
        )
    };
    let ritual = |n: usize| format!("Ritual {n},{},,long,scene,\"ward, heal\",What ritual {n} does.\n", n % 6);
    let lists = [
        ("spells", "Name,Sphere,Total,Opposed,Damage,Range,Duration,Description\n", &spell as &dyn Fn(usize) -> String),
        ("rituals", "Name,Difficulty,Complexity,Range,Duration,Effects,Description\n", &ritual),
    ];
    for (kind, headings, row) in lists {
        let list = headings.to_owned() + &(0..10_000).map(row).collect::<String>();
        group.bench_function(format!("import 10,000 {kind}"), |timer| {
            timer.iter_batched_ref(empty, |(_, campaign)| import(campaign, list.as_bytes()), BatchSize::PerIteration);
        });
    }
    let long = std::cell::LazyCell::new(|| long_campaign(100_000));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("export.json");
    let export = |long: &Campaign| write_output(&path, |out| long.export(Who::Gm, out)).unwrap();
    group.bench_function("export 100,000 entries", |timer| {
        let long = &*long;
        timer.iter(|| export(long));
    });
    group.bench_function("import 100,000 entries", |timer| {
        export(&long);
        let read = |(_, campaign): &mut (TempDir, Campaign)| import(campaign, File::open(&path).unwrap());
        timer.iter_batched_ref(empty, read, BatchSize::PerIteration);
    });
}

criterion_group!(benches, transfer);
criterion_main!(benches);
