//! The sample casters: adding them, and removing those that nobody has made their own.

use crate::{Action, Filled, Form, Id, Result, Scene, refuse, words};

pub(super) fn actions() -> Vec<Action> {
    let add_form = |scene: &Scene| Form::new("Add the sample casters", []).gm().when(scene.table.characters.is_empty());
    vec![
        Action::table("demo", move |scene| Ok(add_form(scene)), add),
        Action::table("remove-samples", |scene| Ok(remove_form(scene)), remove),
    ]
}

fn add(scene: &mut Scene, _: &Filled) -> Result<()> {
    scene.forbid(!scene.table.characters.is_empty(), || {
        "this campaign already has characters; the samples are for an empty one".into()
    })?;
    scene.rules.clone().games().iter().try_for_each(|game| game.samples(scene))?;
    let samples = scene.done.created.clone();
    for id in &samples {
        scene.character_mut(*id)?.sample = true;
    }
    scene.say(format!("The sample casters join the table: {}.", names(scene, &samples)));
    Ok(())
}

/// The samples that a player has taken, and the spare ones.
fn taken_and_spare(scene: &Scene) -> (Vec<Id>, Vec<Id>) {
    let samples = scene.table.characters.iter().filter(|(_, character)| character.sample);
    samples.map(|(id, _)| *id).partition(|id| scene.claimed.contains(id))
}

fn names(scene: &Scene, ids: &[Id]) -> String {
    words::all(&ids.iter().map(|id| scene.name(*id)).collect::<Vec<_>>())
}

/// Its help also makes it a form to read, and never a single tap.
fn remove_form(scene: &Scene) -> Form {
    Form::new("Remove the sample casters", [])
        .help("Any that a player has taken or played stays, and so does any that has been renamed.")
        .gm()
        .when(!taken_and_spare(scene).1.is_empty())
}

fn remove(scene: &mut Scene, _: &Filled) -> Result<()> {
    let (taken, spare) = taken_and_spare(scene);
    if spare.is_empty() {
        refuse!("there are no sample casters to remove; any that a player has taken or played can only be retired");
    }
    scene.say(format!("The sample casters leave: {}.", names(scene, &spare)));
    if !taken.is_empty() {
        scene.say(format!("Players keep {}.", names(scene, &taken)));
    }
    scene.table.characters.retain(|id, _| !spare.contains(id));
    scene.table.casts.retain(|id, _| !spare.contains(id));
    Ok(())
}
