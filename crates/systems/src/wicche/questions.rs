//! `odds wicche cast` and `odds wicche career`.

use spellwright_engine::Measure;
use spellwright_kit::{Asking, Field, Filled, Form, Question, Refusal, Result, Rules, Trial, input, limits};

use super::{
    Wicche,
    career::{Career, Effort, End},
    machine::{Batch, Yield},
    pack::{DiceOption, Pack},
    roll::Casting,
};

pub(super) fn all() -> Vec<Question> {
    vec![
        Question {
            name: "cast",
            form: cast_form,
            measures: Yield::ALL.to_vec(),
            example: &[("rolls", "4")],
            ask: cast,
        },
        Question {
            name: "career",
            form: career_form,
            measures: Effort::ALL.to_vec(),
            example: &[("to_level", "1"), ("rest_every", "4")],
            ask: career,
        },
    ]
}

fn form(pack: &Pack, title: &str, more: [Field; 2]) -> Form {
    let shared =
        [pack.option_field("option", "Dice option"), pack.level_field("level", "Level"), pack.situational_field()];
    Form::new(title, shared.into_iter().chain(more))
}

fn casting(pack: &Pack, filled: &Filled) -> Casting {
    let option = DiceOption::BOTH.into_iter().find(|option| option.key() == filled.text("option"));
    Casting::new(pack, option.unwrap_or(pack.option), filled.number("situational"))
}

fn cast_form(rules: &Rules) -> Form {
    let pack = rules.pack::<Wicche>();
    let rolls = Field::number("rolls", "Rolls", 1, limits::DICE).default(1);
    form(&pack, "One cast, or a batch of doses or charges", [pack.fatigue_field(), rolls])
        .help("Plain play rolls the whole batch, with no rest and no advancing. The GM adds no consequences.")
}

fn cast(rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    let casting = casting(&rules.pack::<Wicche>(), filled);
    let [level, fatigue, rolls] = ["level", "fatigue", "rolls"].map(|name| filled.number(name));
    asking.solve(&Batch::without_gm(casting, level, fatigue, rolls as u8))
}

fn career_form(rules: &Rules) -> Form {
    let pack = rules.pack::<Wicche>();
    let to_level = pack.level_field("to_level", "Level to reach").default(pack.max_level);
    let rest_every = Field::number("rest_every", "Rolls between rests", 1, limits::DICE).or_word("never");
    form(&pack, "The rolls that a study takes to reach a level", [to_level, rest_every])
        .help("From an empty circle and no fatigue. The study advances the moment that its circle is full.")
}

fn career(rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    let (pack, level, to_level) = (rules.pack::<Wicche>(), filled.number("level"), filled.number("to_level"));
    if to_level < level {
        let why = format!("a study at level {level} is already past level {to_level}; give a higher `to-level`");
        return Err(Refusal::new(why).about("to_level"));
    }
    asking.solve(&Career {
        casting: casting(&pack, filled),
        circle: pack.practice_circle.get(),
        level,
        end: End::Level(to_level),
        rest_every: filled.maybe_number("rest_every"),
    })
}

/// A wicche of some skill, for whom it is an open question whether to roll on; and a climb of more than one level.
pub(super) fn trial(question: &str) -> Trial {
    let given = if question == "cast" { input([("level", 2), ("rolls", 6)]) } else { input([("to_level", 2)]) };
    Trial { given, ..Trial::default() }
}
