//! The odds questions: one check, a whole ritual, and a power check.

use spellwright_engine::Measure;
use spellwright_kit::{Asking, Field, Filled, Form, Question, Refusal, Result, Rules, limits, refuse, words};

use super::{
    Sorcery,
    caster::MOST_RATING,
    check::{Despairs, Net, OneRoll, Triumphs},
    dice::{Check, Dice},
    difficulty::Difficulty,
    path::Path,
    ritual::{self, Ritual, Setup},
    street::{self, Spending},
};

pub(super) fn questions() -> Vec<Question> {
    vec![
        Question {
            name: "check",
            form: check_form,
            measures: [Net::ALL, Triumphs::ALL, Despairs::ALL].concat(),
            example: &[("pool", "2y1g2p")],
            ask: check,
        },
        Question {
            name: "ritual",
            form: ritual_form,
            measures: ritual::Outcome::ALL.into(),
            example: &[
                ("willpower", "3"),
                ("rituals", "2"),
                ("magic_rating", "2"),
                ("difficulty", "average"),
                ("complexity", "8"),
                ("strain_threshold", "12"),
            ],
            ask: ritual,
        },
        Question {
            name: "street",
            form: street_form,
            measures: street::Outcome::ALL.into(),
            example: &[("magic_rating", "2")],
            ask: street,
        },
    ]
}

const POOL_HELP: &str = "y Proficiency, g Ability, b Boost, r Challenge, p Difficulty, k Setback and w Force";

fn check_form(_: &Rules) -> Form {
    let pool = Field::text("pool", "Pool").help(format!("Like 2y1g3p or yygppp: {POOL_HELP}."));
    Form::new("One roll of narrative dice", [pool]).help("Successes and advantages are net, and may be negative.")
}

fn check(rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    let text = filled.text("pool");
    let unreadable = || {
        Refusal::new(format!(
            "cannot read `{}` as a pool; write it like 2y1g3p, from {POOL_HELP}",
            words::excerpt(text)
        ))
    };
    let dice = Dice::parse(text).unwrap_or_else(|| Err(unreadable())).map_err(|refusal| refusal.about("pool"))?;
    let pool = rules.pack::<Sorcery>().dice.pool(dice);
    // No measure needs Triumphs or Despairs beside the rest, and apart they are far fewer results.
    asking.solve(&OneRoll::<Net>::of(&pool))?;
    asking.solve(&OneRoll::<Triumphs>::of(&pool))?;
    asking.solve(&OneRoll::<Despairs>::of(&pool))
}

fn ritual_form(_: &Rules) -> Form {
    let number = |name: &str, label: &str, least: i32| Field::number(name, label, least, limits::DICE);
    let fields = [
        number("willpower", "Willpower", 1),
        number("rituals", "Rituals", 0),
        number("magic_rating", "Magic Rating", 0),
        Difficulty::field(),
        Field::number("complexity", "Complexity", 1, limits::TOTAL),
        number("strain_threshold", "Strain threshold", 1),
        number("strain", "Strain already taken", 0).default(0),
        number("boosts", "Boost dice", 0).default(0),
        number("setbacks", "Setback dice", 0).default(0),
        Field::number("assistants", "Assistants", 0, limits::ASSISTANTS).default(0).help("Unskilled and unstrained."),
        number("assistant_magic_rating", "Assistants' Magic Rating", 0)
            .help("The leader's, if left out.")
            .optional()
            .rare(),
        number("assistant_strain_threshold", "Assistants' strain threshold", 0)
            .help("The leader's, if left out.")
            .optional()
            .rare(),
    ];
    Form::new("A whole ritual", fields).help(
        "Plain play spends advantages on strain and then on Boosts, and never abandons. Every threat becomes strain.",
    )
}

fn ritual(rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    let [rating, threshold, strain, assistants] =
        ["magic_rating", "strain_threshold", "strain", "assistants"].map(|name| filled.number(name));
    if strain > threshold {
        refuse!("a leader with {strain} strain is past a threshold of {threshold}, and cannot begin; give less strain");
    }
    let [characteristic, ranks, boosts, setbacks] =
        ["willpower", "rituals", "boosts", "setbacks"].map(|name| filled.number(name));
    let mut magic_ratings = vec![filled.maybe_number("assistant_magic_rating").unwrap_or(rating); assistants as usize];
    magic_ratings.push(rating);
    let setup = Setup {
        difficulty: Difficulty::read(filled).unwrap_or_default(),
        complexity: filled.number("complexity"),
        check: Check { characteristic, ranks, boosts: boosts + assistants, setbacks, ..Check::default() },
        magic_ratings,
        room: threshold - strain + assistants * filled.maybe_number("assistant_strain_threshold").unwrap_or(threshold),
        talent: 0,
    };
    asking.solve(&Ritual::new(rules.pack::<Sorcery>(), &setup)?)
}

fn street_form(_: &Rules) -> Form {
    let fields = [
        Field::number("magic_rating", "Force dice", 1, MOST_RATING).help("Magic Rating, less any committed."),
        Field::number("points", "Points needed", 1, limits::SUPPLIES).default(1),
        Path::field(Path::White),
        Field::flag("destiny", "A light Destiny Point is free").default(true),
    ];
    Form::new("A Street Sorcery power check", fields)
        .help("Plain play spends every point, but never uses pips of the other colour. Path costs are left out.")
}

fn street(rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    let (dice, side, needed) = (filled.number("magic_rating"), Path::read(filled).side(), filled.number("points"));
    asking.solve(&Spending::bare(rules.pack::<Sorcery>(), dice, side, needed, filled.flag("destiny")))
}
