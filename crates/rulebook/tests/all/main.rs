//! Rulebooks as their designers meet them: from a page of Markdown to its odds, or to what is wrong with it.

mod faults;
mod fuzz;
mod known;
mod limits;
mod meaning;
mod mistakes;

use spellwright_engine::Budget;
use spellwright_kit::{Input, Query, Result, Row, Rules};
use spellwright_rulebook::Rulebook;

/// What a browser gives.
const SMALL_STACK: usize = 1 << 20;

/// A page whose code begins on line 2.
fn page(code: &str) -> String {
    format!("```rules\n{code}\n```\n")
}

/// A page with the measure `power`, and a cast `spell` whose steps begin on line 4. Its input `n` is 2.
fn spell(steps: &str) -> String {
    spell_with(steps, "")
}

fn spell_with(steps: &str, declarations: &str) -> String {
    page(&format!("measure power\ncast spell(n = 2):\n    {}\n{declarations}", steps.replace('\n', "\n    ")))
}

fn read(page: &str) -> Result<Rulebook> {
    Rulebook::read("game.md", page)
}

/// Asks about the cast `spell`.
fn ask_within(page: &str, query: Query, budget: &Budget) -> Result<Row> {
    let query = Query { system: "game".into(), question: "spell".into(), ..query };
    Ok(query.rows(&read(page)?.among(&Rules::new(&[]))?, budget)?.remove(0))
}

fn ask(page: &str, query: Query) -> Result<Row> {
    ask_within(page, query, &Budget::default())
}

fn means() -> Query {
    Query::means("", "", Input::default())
}

fn best(goal: &str) -> Query {
    Query { maximize: Some(goal.into()), ..means() }
}

#[track_caller]
fn answer(page: &str, query: Query) -> Row {
    ask(page, query).unwrap_or_else(|refusal| panic!("{}", refusal.message))
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{what}: {found} should be {expected}");
}

/// The line of each mistake in a refusal.
fn lines_told(message: &str) -> Vec<usize> {
    message.split("--> game.md:").skip(1).map(|rest| rest.split(':').next().unwrap().parse().unwrap()).collect()
}

/// It must tell of one mistake, on that line and with those words.
#[track_caller]
fn assert_told<T>(result: Result<T>, line: usize, words: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("nothing was told of {words:?}")).message;
    assert_eq!(lines_told(&message), [line], "{message}");
    assert!(words.iter().all(|words| message.contains(words)), "{words:?} should be in:\n{message}");
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(SMALL_STACK).spawn(test).unwrap().join().unwrap();
}

fn sample(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/rulebooks/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
