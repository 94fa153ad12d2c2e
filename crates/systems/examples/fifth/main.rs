//! A fifth system gets play, odds and advice with no change to the engine or the kit:
//! `cargo run -p spellwright-systems --example fifth`.

mod candlewick;

use spellwright_engine::{Budget, Who};
use spellwright_kit::{Query, Result, Rules, input, testing::Evening, words};

fn rules() -> Rules {
    Rules::new(&[&candlewick::Candlewick])
}

/// Ansa has rolled a 4 and a 5, and must decide whether to go on.
fn half_cast() -> Evening {
    let mut evening = Evening::new(rules());
    evening.play("new-candlewick | name=Ansa");
    evening.play("Ansa: cast | spell=Lantern Moth | rolled=4 | rolled=5");
    evening
}

fn main() -> Result<()> {
    let budget = Budget::default();
    let evening = half_cast();
    println!("Play\n{}", evening.transcript());

    for goal in ["shine brightest", "spare the candle"] {
        println!("Advice, to {goal}");
        let advice = evening.scene(Who::Player).advice(evening.id("Ansa"), Some(goal), &budget)?;
        for option in advice.iter().flat_map(|advice| &advice.options) {
            println!("  {}: {}{}", option.id, option.outlook, if option.best { " (best)" } else { "" });
        }
    }

    println!("\nOdds: a spell's mean power");
    let plain = Query::means("candlewick", "cast", input([("wax", "1..6")]));
    let best = Query { maximize: Some("power".into()), ..plain.clone() };
    for (plain, best) in plain.rows(&rules(), &budget)?.iter().zip(best.rows(&rules(), &budget)?) {
        let [by_plain, by_best] = [plain.mean("power"), best.mean("power")].map(words::figure);
        println!("  {} wax: {by_plain} by plain play, {by_best} by best play", plain.given["wax"]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use spellwright_kit::{Layer, Sweep};

    use super::*;

    #[test]
    fn it_plays() {
        let mut evening = half_cast();
        let cast = evening.play("Ansa: choose release").finished.remove(0);
        assert_eq!((cast.measures["power"], cast.measures["wax"]), (9, 2));
        evening.show("Ansa");
        assert!(evening.transcript().contains("Wax: 4 of 6"));
        assert!(evening.wander(1, 200) > 60);
    }

    #[test]
    fn its_odds_follow_house_rules() {
        let power = |rules: &Rules| {
            let query = Query::means("candlewick", "cast", input([("wax", 1)]));
            query.rows(rules, &Budget::default()).unwrap()[0].mean("power")
        };
        assert!((power(&rules()) - f64::from(2 + 3 + 4 + 5 + 6) / 6.0).abs() < 1e-12);
        let draughty = rules().with([Layer::setting("candlewick.gutters_on", "3").unwrap()]).unwrap();
        assert!((power(&draughty) - f64::from(4 + 5 + 6) / 6.0).abs() < 1e-12);
    }

    /// One more roll gains 20/6 and risks a sixth of the glow of 9: worth 11/6, which is less than 3 for the wax.
    #[test]
    fn its_advice_follows_the_goal() {
        let evening = half_cast();
        for (goal, best) in [("shine brightest", "feed"), ("spare the candle", "release")] {
            let advice = evening.scene(Who::Player).advice(evening.id("Ansa"), Some(goal), &Budget::default());
            assert_eq!(advice.unwrap().unwrap().options.iter().find(|option| option.best).unwrap().id, best);
        }
    }

    #[test]
    fn it_conforms() {
        let query = Query::means("candlewick", "cast", input([("wax", "1,6")]));
        Sweep::new(&rules(), &query).unwrap().check_conformance().unwrap();
    }
}
