//! Forecasts and advice, from a live cast's present state.

use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::{Budget, Machine, Means, Next, Solver, Who};

use super::{Cast, live::Live, measures, prompt::option_id};
use crate::{Id, Result, Scene, names, parse_goal};

/// Exact odds under plain play.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Forecast {
    /// Short enough for a button.
    pub headline: String,
    pub summary: String,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Figure {
    pub name: &'static str,
    pub label: &'static str,
    pub is_chance: bool,
    /// Null if it grows for ever.
    #[schemars(with = "Option<f64>")]
    pub mean: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Advice {
    /// The goal that this advice aims for, and its weighted sum of measures.
    pub goal: String,
    pub formula: String,
    /// Every goal that the player can pick.
    pub goals: Vec<String>,
    pub options: Vec<OptionAdvice>,
}

/// What an option leads to, with best play for the goal afterwards. With odds off, only `best` is given.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OptionAdvice {
    pub id: String,
    pub outlook: String,
    pub figures: Vec<Figure>,
    pub best: bool,
}

impl Forecast {
    pub(crate) fn saying(odds: String) -> Forecast {
        Forecast {
            headline: odds.split([',', ';']).next().unwrap_or_default().into(),
            summary: odds,
            figures: Vec::new(),
        }
    }
}

fn figures<C: Cast>(means: &Means<C::Machine>) -> Vec<Figure> {
    let figures = measures::<C>().iter().zip(means.as_ref());
    figures
        .map(|(about, mean)| Figure { name: about.name, label: about.label, is_chance: about.is_chance, mean: *mean })
        .collect()
}

pub(super) fn forecast<C: Cast>(scene: &Scene, me: Id, budget: &Budget) -> Result<Option<Forecast>> {
    let live = Live::<C>::load(scene, me)?.supposing();
    let means = Solver::new(&live.machine, None, budget).means(live.state).ok();
    Ok(means.map(|means| Forecast {
        headline: live.cast.headline(live.at(scene), &means),
        summary: live.cast.outlook(live.at(scene), &means),
        figures: figures::<C>(&means),
    }))
}

pub(super) fn advise<C: Cast>(scene: &Scene, me: Id, wanted: Option<&str>, budget: &Budget) -> Result<Option<Advice>> {
    let live = Live::<C>::load(scene, me)?.supposing();
    let goals = live.cast.goals(scene);
    // A goal picked for another kind of cast falls back to this kind's first.
    let picked =
        goals.iter().find(|(name, _)| wanted.is_some_and(|wanted| names::same(name, wanted))).or(goals.first());
    let (Some((name, formula)), Next::Decide(Who::Player)) = (picked, live.machine.next(live.state)) else {
        return Ok(None);
    };
    let goal = parse_goal(formula, measures::<C>())?;
    let mut solver = Solver::new(&live.machine, Some(&goal), budget);
    let Ok(outlooks) = solver.means(live.state).and_then(|_| solver.outlooks(live.state)) else { return Ok(None) };
    let best = solver.choice(live.state);
    let options = outlooks.iter().map(|outlook| {
        let odds = scene.table.settings.odds.then_some(&outlook.means);
        OptionAdvice {
            id: option_id(outlook.choice),
            outlook: odds.map(|means| live.cast.outlook(live.at(scene), means)).unwrap_or_default(),
            figures: odds.map(figures::<C>).unwrap_or_default(),
            best: outlook.choice == best,
        }
    });
    let advice = Advice {
        goal: name.clone(),
        formula: formula.clone(),
        goals: goals.keys().cloned().collect(),
        options: options.collect(),
    };
    Ok((advice.options.len() > 1).then_some(advice))
}
