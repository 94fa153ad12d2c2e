//! Whatever a file holds, it is answered or refused.
//!
//! `SEEDS=200000 cargo test --release -p spellwright-rulebook fuzz` tries many more.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use spellwright_engine::Roller;

use crate::*;

const SAMPLES: [&str; 8] = ["candle", "clock", "keep", "orb", "pig", "rite", "stress", "wells"];
const WORDS: &str = "rule measure symbol die define cast goal example format expect maximize if elif else while repeat
    break continue pass stop return say choose gm chooses from up to usually roll and or not yes no min max abs highest
    lowest only count alike join without sum power n dice face hit d d6 2d6 d% d0 d10000 1000d6 0 1 2 -1 7 1.5 50% 1e999
    1000000 1000000000000000 99999999999999999999 + - * / % = == != < >= += -= *= .. , : ( ) [ ] { } \" \"Go\" \"{n}\" ' # ```
    “ ” … − é İ ß 力 🎲 \u{301} \u{200b} \u{202e} \u{0} \u{1b}";
const SPACES: [&str; 9] = [" ", " ", " ", "", "\n", "\n    ", ":\n        ", "\t", "\u{2028}"];

fn word(roller: &mut Roller) -> &'static str {
    Vec::from_iter(WORDS.split_whitespace()).choose(roller).unwrap()
}

fn soup(roller: &mut Roller) -> String {
    let length = roller.random_range(1..12);
    (0..length).map(|_| word(roller).to_owned() + SPACES.choose(roller).unwrap()).collect()
}

fn mutate(text: &str, roller: &mut Roller) -> String {
    let is_by_lines = roller.random_ratio(1, 3);
    let is_edge = |letter: char| if is_by_lines { letter == '\n' } else { !letter.is_alphanumeric() };
    let mut pieces: Vec<String> = text.split_inclusive(is_edge).map(String::from).collect();
    let code = pieces.iter().position(|piece| piece.contains("rules")).unwrap_or(0);
    let [at, other] = [(); 2].map(|()| roller.random_range(code..pieces.len()));
    let inner = pieces[at].trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
    match roller.random_range(0..9) {
        0 => pieces[at].clear(),
        1 => pieces.swap(at, other),
        2 => pieces.insert(at, pieces[other].clone()),
        3 => pieces.insert(at, soup(roller)),
        4 => pieces[at] = pieces[at].repeat(*[2, 30, 300].choose(roller).unwrap()),
        5 => pieces[at] = pieces[at].replacen(&inner, pieces[other].trim_end_matches(is_edge), 1),
        _ => pieces[at] = pieces[at].replacen(&inner, word(roller), 1),
    }
    pieces.concat()
}

/// Says whether it was read.
fn try_everything(text: &str) -> bool {
    let rulebook = match read(text) {
        Ok(rulebook) => rulebook,
        Err(refusal) => {
            let lines = lines_told(&refusal.message);
            assert!(!lines.is_empty() || refusal.message.contains("1 MB"), "{}", refusal.message);
            assert!(!refusal.message.contains('\u{1b}'));
            return false;
        }
    };
    let small = || Budget::new(50_000, 16 << 20);
    let _ = rulebook.try_out(&small());
    let rules = rulebook.among(&Rules::new(&[])).unwrap();
    let named = |word: &str| text.split(word).nth(1)?.split(|letter: char| !letter.is_alphanumeric()).next();
    let query = Query { system: "game".into(), question: named("\ncast ").unwrap_or("").into(), ..Query::default() };
    let _ = Query { maximize: named("\nmeasure ").map(String::from), ..query.clone() }.rows(&rules, &small());
    let _ = Query { simulate: Some(3), ..query }.rows(&rules, &small());
    true
}

#[test]
fn nothing_panics() {
    on_a_small_stack(|| {
        let samples = SAMPLES.map(|name| sample(&format!("{name}.md")));
        let seeds = std::env::var("SEEDS").map_or(600, |seeds| seeds.parse().unwrap());
        let mut were_read = 0;
        for seed in 0..seeds {
            let roller = &mut Roller::seed_from_u64(seed);
            let text = match seed % 10 {
                0 => page(&soup(roller)),
                1 => spell(&format!("power = {}", soup(roller))),
                _ => (0..=seed % 3).fold(samples.choose(roller).unwrap().clone(), |text, _| mutate(&text, roller)),
            };
            let tried = std::panic::catch_unwind(|| try_everything(&text));
            were_read += u64::from(tried.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")));
        }
        println!("{were_read} of {seeds} were read");
        assert!(were_read > seeds / 50, "too few reach the solver");
    });
}
