mod evening;

use spellwright_kit::{Layer, Rules, testing::Evening};
use spellwright_systems::rules;

fn house(toml: &str) -> Rules {
    rules().with([Layer::file("house.toml", toml).unwrap()]).unwrap()
}

/// A table with one Mage, Ila, who knows Forces and Primordial unless `more` says otherwise.
fn mage(rules: Rules, more: &str) -> Evening {
    let mut evening = Evening::new(rules);
    evening
        .play(format!("new-masteries | name=Ila | masteries=forces, primordial | {more}").trim_end_matches(['|', ' ']));
    evening
}
