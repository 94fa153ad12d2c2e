//! What a wicche can do, and what a rest does for them.

use spellwright_kit::{Action, Filled, Form, Id, Input, Line, Moment, Offer, Result, Scene, Tone, input};

use super::{Wicche, advancement, cast, consequence, sheet, study::Written};

pub(super) fn all() -> Vec<Action> {
    vec![
        Action::cast("cast", cast::form, cast::begin),
        Action::new("advance", advancement::advance_form, advancement::advance),
        Action::new("learn", advancement::learn_form, advancement::learn),
        Action::new("consequence", |scene, _| Ok(consequence::form(&scene.pack::<Wicche>())), consequence::inflict),
        Action::new("add-study", add_study_form, add_study),
        Action::new("remove-study", remove_study_form, remove_study),
    ]
}

/// In `cast NAME WORDS`, the words are a study if they look like one, and otherwise the spell's name.
pub(super) fn casting(scene: &Scene, me: Id, words: Option<&str>) -> Offer {
    let mut answers = Input::new();
    if let Ok(caster) = scene.sheet::<Wicche>(me) {
        let known = caster.names();
        if let [only] = known.as_slice() {
            answers = input([("study", only)]);
        }
        match words.map(|words| (words, Written::read(words, &scene.pack::<Wicche>(), &known))) {
            None => {}
            Some((name, Written::Other)) => answers.extend(input([("spell", name)])),
            Some((study, _)) => answers.extend(input([("study", study)])),
        }
    }
    Offer::now("Cast", "cast", answers)
}

fn add_study_form(scene: &Scene, _: Id) -> Result<Form> {
    Ok(Form::new("Write in a study", sheet::builder(&scene.pack::<Wicche>()))
        .help("For a wicche who comes from paper, or a gift from the GM. It spends no circle."))
}

fn add_study(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let known = sheet::built(&scene.pack::<Wicche>(), filled)?;
    let (name, study, level) = (scene.name(me), &known.study, known.level);
    scene.say(format!("{study} is written into {name}'s spell book at level {level}, with no circle spent."));
    scene.edit::<Wicche, _>(me, |caster| caster.studies.push(known))
}

fn remove_study_form(scene: &Scene, me: Id) -> Result<Form> {
    let caster = scene.sheet::<Wicche>(me)?;
    let study = advancement::study_field(&scene.pack::<Wicche>(), "Study", &caster.studies.iter().collect::<Vec<_>>());
    Ok(Form::new("Strike out a study", [study]).when(caster.studies.len() > 1))
}

fn remove_study(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let gone = advancement::find_known(scene, me, &scene.sheet::<Wicche>(me)?, filled.text("study"))?;
    scene.say(format!("{} (level {}) is struck from {}'s spell book.", gone.study, gone.level, scene.name(me)));
    scene.edit::<Wicche, _>(me, |caster| caster.studies.retain(|known| known.study != gone.study))
}

pub(super) fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
    let is_rest = matches!(moment, Moment::ShortRest | Moment::LongRest | Moment::Day);
    if !is_rest || scene.sheet::<Wicche>(me)?.fatigue == 0 {
        return Ok(());
    }
    let (pack, name) = (scene.pack::<Wicche>(), scene.name(me));
    if *moment == Moment::ShortRest && !pack.short_rest_clears {
        scene.say_about(me, format!("{name}'s fatigue stays: clearing it takes a long rest ({}).", pack.rest));
        return Ok(());
    }
    scene.say_about(me, Line::new(Tone::Good, format!("{name}'s fatigue clears.")));
    scene.edit::<Wicche, _>(me, |caster| caster.fatigue = 0)
}
