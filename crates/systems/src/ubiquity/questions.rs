//! The odds of a cast, with no campaign.

use spellwright_engine::Measure;
use spellwright_kit::{Asking, Field, Filled, Form, Goals, Question, Result, Rules, Trial, input, limits, narrow_goal};

use super::{
    Ubiquity,
    live::Live,
    machine::{Casting, Yield},
};

pub(super) fn cast() -> Question {
    Question { name: "cast", form, measures: Yield::ALL.into(), example: &[("skill", "10"), ("total", "9")], ask }
}

/// A hard attack spell, so that Burn, Style, Opposed Dice and damage all compete for the extras.
pub(super) fn trial(goals: &Goals) -> Trial {
    let given = [("style", 1), ("opposed", 4), ("damage", 2), ("defense", 4), ("targets", 1)];
    let for_the_odds = |(name, goal): (&String, &String)| {
        let goal = narrow_goal(goal, Live::ALL, Yield::ALL).ok().filter(|goal| !goal.is_empty())?;
        Some((name.clone(), goal))
    };
    Trial { given: input(given), goals: goals.iter().filter_map(for_the_odds).collect(), ..Trial::default() }
}

fn form(_: &Rules) -> Form {
    let fields = [
        Field::number("skill", "Magic dice", 0, limits::DICE),
        Field::number("total", "Spell Total", 1, limits::TOTAL).help("With its modifiers."),
        Field::number("stun", "Stun", 0, limits::DICE).default(2),
        Field::number("style", "Style points", 0, limits::SUPPLIES).default(0),
        Field::number("opposed", "Opposed Dice", 0, limits::DICE).default(0),
        Field::number("damage", "Damage", 0, limits::TOTAL).default(0).help("To each of the targets."),
        Field::number("defense", "Each target's Defense dice", 0, limits::DICE).default(0),
        Field::number("targets", "Targets", 0, limits::SUPPLIES).default(0).help("With none, no damage is dealt."),
    ];
    Form::new("One cast, uninterrupted", fields).help(
        "Plain play never gives up, spends extras on Burn and then on Opposed Dice, and spends Style on any Burn left. \
         Damage counts only if you give at least one target.",
    )
}

fn ask(rules: &Rules, given: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    asking.solve(&Casting {
        rules: rules.pack::<Ubiquity>().casting,
        skill: given.number("skill"),
        total: given.number("total"),
        stun: given.number("stun"),
        style: given.number("style"),
        opposed: given.number("opposed"),
        damage: given.number("damage"),
        defenses: vec![given.number("defense"); given.number("targets") as usize],
        table: None,
    })
}
