//! Making, editing, renaming and retiring characters.

use spellwright_engine::Who;

use crate::{Action, Character, Field, Filled, Form, Game, Id, Result, Scene, Widget, refuse};

pub(crate) fn create(game: &'static dyn Game) -> Action {
    let form = move |scene: &Scene| {
        let hidden = (scene.actor == Who::Gm).then(hidden_field);
        let fields =
            [Field::text("name", "Name")].into_iter().chain(game.sheet_fields(&scene.rules, None)).chain(hidden);
        Ok(Form::new(format!("New character: {}", game.info().title), fields).help(game.info().blurb))
    };
    Action::table(&format!("new-{}", game.info().key), form, move |scene, filled| {
        let (name, hidden) = (filled.text("name"), filled.flag("hidden") || scene.hushed);
        let sheet = game.make_sheet(scene, None, filled)?;
        scene.add(Character { hidden, ..Character::new(name, game.info().key, sheet) })?;
        scene.done.secret |= hidden;
        scene.say(format!("{name} joins the table ({}).", game.info().title));
        Ok(())
    })
}

fn hidden_field() -> Field {
    Field::flag("hidden", "The GM's character").help("Players see the name and nothing else.").rare()
}

pub(super) fn actions() -> Vec<Action> {
    let personal = [
        Action::new("edit", edit_form, edit),
        Action::new(
            "rename",
            |scene, me| Ok(Form::new("Rename", [Field::text("name", "New name").default(scene.name(me))])),
            rename,
        ),
        Action::new(
            "notes",
            |scene, me| {
                Ok(Form::new("Notes", [Field::note("text", "Notes").default(&scene.character(me)?.notes)]).overwrites())
            },
            notes,
        ),
        Action::new(
            "hide",
            |scene, me| {
                Ok(Form::new("Hide or reveal", [Field { rare: false, ..hidden_field() }.default(!scene.is_hidden(me))])
                    .gm())
            },
            hide,
        ),
        Action::new(
            "retire",
            |scene, me| Ok(retire_form().when(!scene.character(me)?.retired)),
            |scene, me, _| retire(scene, me, true),
        ),
        Action::new(
            "return",
            |scene, me| Ok(Form::new("Return to play", []).when(scene.character(me)?.retired)),
            |scene, me, _| retire(scene, me, false),
        ),
    ];
    personal.into_iter().map(Action::for_anyone).collect()
}

fn retire_form() -> Form {
    Form::new("Retire", []).help("Takes them out of play. The sheet is kept, and they can return.")
}

fn edit_form(scene: &Scene, me: Id) -> Result<Form> {
    let fields = scene.game_of(me)?.sheet_fields(&scene.rules, Some(scene.character(me)?));
    let any = !fields.is_empty();
    Ok(Form::new("Edit the sheet", fields).when(any).overwrites())
}

fn edit(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let game = scene.game_of(me)?;
    let lines = |scene: &Scene| -> Result<Vec<String>> {
        let drawn = game.draw(scene, me)?.iter().map(Widget::to_string).collect::<Vec<_>>().join("\n");
        Ok(drawn.lines().map(|line| line.trim().to_owned()).collect())
    };
    let (before, old) = (lines(scene)?, scene.character(me)?.sheet.clone());
    scene.character_mut(me)?.sheet = game.make_sheet(scene, Some(&old), filled)?;
    let after = lines(scene)?;
    let mut changed: Vec<String> = after.iter().filter(|line| !before.contains(line)).cloned().collect();
    if changed.is_empty() {
        changed.extend(before.iter().filter(|line| !after.contains(line)).map(|line| format!("Gone: {line}")));
    }
    let how = if changed.is_empty() { String::new() } else { format!(" {}.", changed.join("; ")) };
    scene.say(format!("{}'s sheet is edited.{how}", scene.name(me)));
    game.edited(scene, me)
}

fn rename(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let name = filled.text("name");
    scene.check_name(name, Some(me))?;
    scene.say(format!("{} is now called {name}.", scene.name(me)));
    let character = scene.character_mut(me)?;
    // A sample that someone has renamed is theirs, and must outlive the other samples.
    (character.name, character.sample) = (name.into(), false);
    Ok(())
}

fn notes(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    if scene.hushed && !scene.is_hidden(me) {
        refuse!("players read the notes on this sheet, so they cannot be secret; write a secret in the log instead");
    }
    scene.character_mut(me)?.notes = filled.text("text").into();
    scene.say(format!("{}'s notes are updated.", scene.name(me)));
    Ok(())
}

fn hide(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let hidden = filled.flag("hidden");
    scene.character_mut(me)?.hidden = hidden;
    scene.say(format!(
        "{}'s sheet is now {}.",
        scene.name(me),
        if hidden { "for the GM alone" } else { "open to the players" }
    ));
    Ok(())
}

fn retire(scene: &mut Scene, me: Id, retired: bool) -> Result<()> {
    scene.check_not_casting(me)?;
    if scene.character(me)?.retired == retired {
        refuse!("{} is already {}", scene.name(me), if retired { "retired" } else { "in play" });
    }
    scene.character_mut(me)?.retired = retired;
    scene.say(format!("{} {}.", scene.name(me), if retired { "retires" } else { "returns to play" }));
    Ok(())
}
