//! Spending a full circle: on a level, or on a neighbouring study. Both can be done during a batch.

use indexmap::IndexMap;
use spellwright_kit::{Field, Filled, Form, Id, Line, Pick, Refusal, Result, Scene, Tone, refuse, words};

use super::{
    Wicche,
    caster::{Caster, Known},
    pack::Pack,
    study::{self, Study},
};

/// Asks for one of these studies, and is already answered if there is only one.
pub(super) fn study_field(pack: &Pack, label: &str, among: &[&Known]) -> Field {
    let components = pack.components();
    let hint = |known: &&Known| {
        let help = format!("level {}: {}", known.level, known.study.keywords(&components, None));
        Pick::new(known.study.to_string(), help)
    };
    let only = among.first().filter(|_| among.len() == 1).map(|known| &known.study);
    Field::hinted("study", label, among.iter().map(hint)).holding(only)
}

/// Reads a study that must be in the book.
pub(super) fn find_known(scene: &Scene, me: Id, caster: &Caster, text: &str) -> Result<Known> {
    let study = study::find(text, &scene.pack::<Wicche>(), &caster.names())?;
    caster.known(&study).cloned().ok_or_else(|| Refusal::new(caster.ignorance(&scene.name(me), &study)))
}

fn require_full(scene: &mut Scene, known: &Known) -> Result<()> {
    let pack = scene.pack::<Wicche>();
    scene.forbid(!known.is_full(&pack), || {
        let (study, ticks, circle) = (&known.study, known.ticks, pack.practice_circle);
        format!("{study} has only {ticks} of {circle} practice ticks; fill its circle first")
    })
}

pub(super) fn advance_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?);
    let ready: Vec<&Known> = caster.studies.iter().filter(|known| known.can_rise(&pack)).collect();
    let among = if ready.is_empty() { caster.studies.iter().collect() } else { ready.clone() };
    Ok(Form::new("Advance a study", [study_field(&pack, "Study", &among)])
        .id("advance")
        .help("Spends a full circle on the next level.")
        .when(!ready.is_empty()))
}

pub(super) fn advance(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, mut caster) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?);
    let known = find_known(scene, me, &caster, filled.text("study"))?;
    scene.forbid(known.level >= pack.max_level.get(), || {
        format!(
            "{} is at the highest level, {}; learn a new study, or raise the house rule `wicche.max_level`",
            known.study, pack.max_level
        )
    })?;
    require_full(scene, &known)?;
    let level = known.level + 1;
    if let Some(raised) = caster.known_mut(&known.study) {
        raised.level = level;
        raised.spend_circle(&pack);
    }
    scene.say(Line::new(Tone::Good, format!("{} advances {} to level {level}.", scene.name(me), known.study)));
    scene.put::<Wicche>(me, &caster)
}

pub(super) fn learn_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?);
    let full: Vec<&Known> = caster.studies.iter().filter(|known| known.is_full(&pack)).collect();
    let (components, mut within_reach) = (pack.components(), IndexMap::new());
    for known in &full {
        for study in caster.neighbours(&known.study, &pack) {
            within_reach.entry(study.to_string()).or_insert_with(|| study.keywords(&components, Some(&known.study)));
        }
    }
    let any = !within_reach.is_empty();
    let new = Field::hinted("study", "New study", within_reach.into_iter().map(|(name, help)| Pick::new(name, help)));
    // With nothing to choose from, `learn` says why, which is more use than asking for a study.
    let new = Field { required: any, ..new };
    let from = Field { name: "from".into(), rare: full.len() < 2, ..study_field(&pack, "Circle to spend", &full) };
    let kept = words::count(pack.shared_components.get(), "component", "components");
    Ok(Form::new("Learn a new study", [new, from.optional()])
        .id("learn")
        .help(format!("Spends a full circle on a study at level 0 that keeps {kept} of the old one."))
        .when(any))
}

/// The circle that pays for `new`, where the player has not named one.
fn payer(caster: &Caster, new: &Study, pack: &Pack) -> Result<Known> {
    let fitness = |known: &Known| (known.is_full(pack), known.study.leads_to(new, pack));
    let best = caster.studies.iter().map(fitness).max();
    let fittest: Vec<&Known> = caster.studies.iter().filter(|known| Some(fitness(known)) == best).collect();
    match fittest.as_slice() {
        [first, rest @ ..] if rest.is_empty() || best != Some((true, true)) => Ok((*first).clone()),
        _ => {
            let either = study::either(fittest.iter().map(|known| &known.study));
            Err(Refusal::new(format!("more than one circle could buy {new}; give `from` as {either}")).about("from"))
        }
    }
}

pub(super) fn learn(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, mut caster, name) = (scene.pack::<Wicche>(), scene.sheet::<Wicche>(me)?, scene.name(me));
    let Some(wanted) = filled.maybe_text("study") else {
        if caster.studies.iter().any(|known| known.is_full(&pack)) {
            refuse!("{name} knows every study that a full circle could buy; fill another study's circle");
        }
        refuse!("{name} has no full circle; fill one with practice first, or write a study in with `add-study`");
    };
    let new = study::find(wanted, &pack, &[])?;
    if caster.known(&new).is_some() {
        return Err(Refusal::new(format!("{name} already knows {new}; choose another study")).about("study"));
    }
    let from = match filled.maybe_text("from") {
        Some(text) => find_known(scene, me, &caster, text).map_err(|refusal| refusal.about("from"))?,
        None => payer(&caster, &new, &pack)?,
    };
    require_full(scene, &from)?;
    scene.forbid(!from.study.leads_to(&new, &pack), || {
        let kept = words::count(pack.shared_components.get(), "component", "components");
        let fix = match caster.neighbours(&from.study, &pack).as_slice() {
            [] => "every study that does is known already".into(),
            neighbours => format!("choose {}", study::either(neighbours)),
        };
        format!("{new} does not share {kept} with {}; {fix}", from.study)
    })?;
    if let Some(spent) = caster.known_mut(&from.study) {
        spent.spend_circle(&pack);
    }
    scene.say(Line::new(Tone::Good, format!("{name} empties the circle of {} and learns {new}.", from.study)));
    caster.studies.push(Known { study: new, level: 0, ticks: 0 });
    scene.put::<Wicche>(me, &caster)
}
