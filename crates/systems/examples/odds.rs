//! Asks the library a question: `cargo run --example odds -- odds ubiquity cast --skill 10 --total 9`.

use spellwright_engine::Budget;
use spellwright_kit::Query;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words =
        std::env::args().skip(2).flat_map(|word| word.splitn(2, '=').map(str::to_owned).collect::<Vec<_>>());
    let mut next = || words.next().unwrap_or_default();
    let mut query = Query { system: next(), question: next(), ..Query::default() };
    loop {
        match next().trim_start_matches("--") {
            "" => break,
            "json" => {}
            "means" => query.means = true,
            "maximize" => query.maximize = Some(next()),
            "set" => drop(query.set.insert(next(), next())),
            flag => drop(query.given.insert(flag.into(), next())),
        }
    }
    let rows = query.rows(&spellwright_systems::rules(), &Budget::default())?;
    println!("{{\"rows\":{}}}", serde_json::to_string(&rows)?);
    Ok(())
}
