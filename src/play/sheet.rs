//! Sheets, and the party at a glance.

use anyhow::Result;
use serde_json::json;
use spellwright_kit::{Character, Id, Scene, Widget};

use super::{Sitting, cast};
use crate::terminal::{BOLD, DIM, Page, glance, paint, print_json};

fn standing(character: &Character) -> impl Iterator<Item = String> {
    let marks = [(character.hidden, "the GM's"), (character.retired, "retired")];
    marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.into())
}

/// The JSON is built from what is drawn. Saved data names characters by ids, which an import changes.
pub(super) fn show(sitting: &Sitting<'_>, name: &str, json: bool) -> Result<()> {
    let scene = sitting.scene()?;
    let me = scene.table.find(name)?;
    if !json {
        return Ok(draw(&mut Page::new(), sitting, &scene, me)?.print()?);
    }
    let (sheet, character) = (scene.sheet_view(me)?, scene.character(me)?);
    let cast = scene.table.casts.get(&me).map(|open| -> Result<_> {
        let view = scene.cast_view(me)?;
        Ok(json!({ "title": view.title, "question": view.question, "progress": view.progress, "measures": open.measures }))
    });
    Ok(print_json(&json!({
        "name": sheet.name,
        "system": sheet.system.key,
        "credit": sheet.system.credit,
        "hidden": character.hidden,
        "retired": character.retired,
        "widgets": sheet.widgets,
        "cast": cast.transpose()?,
    }))?)
}

pub(super) fn draw<'p>(page: &'p mut Page, sitting: &Sitting<'_>, scene: &Scene, me: Id) -> Result<&'p mut Page> {
    let sheet = scene.sheet_view(me)?;
    let about: Vec<String> = [sheet.system.title.into()].into_iter().chain(standing(scene.character(me)?)).collect();
    page.line(format!("{} ({})", paint(BOLD, &sheet.name), about.join(", ")));
    page.widgets("", &sheet.widgets).widgets("", &scene.shared_view());
    if scene.table.casts.contains_key(&me) {
        let view = scene.cast_view(me)?;
        cast::progress(page, "Casting", &view);
        page.after("  ", &view.question).hint("  To go on", &sitting.context.command_line(&["resume", &sheet.name]));
    }
    for leader in scene.helped_by(me) {
        cast::progress(page, &format!("Helping {}", scene.name(leader)), &scene.cast_view(leader)?);
    }
    if !sheet.system.credit.is_empty() {
        page.gap().line(paint(DIM, sheet.system.credit));
    }
    Ok(page)
}

/// How a cast has left its caster, and what they most likely want next.
pub(super) fn afterwards<'p>(page: &'p mut Page, sitting: &Sitting<'_>, scene: &Scene, me: Id) -> Result<&'p mut Page> {
    let gauges: Vec<Widget> = scene.sheet_view(me)?.widgets.into_iter().filter(Widget::is_gauge).collect();
    page.line("").heading(&scene.name(me)).widgets("  ", &gauges);
    for form in scene.forms(Some(me))?.iter().filter(|form| form.primary && form.offered && !form.casts) {
        page.hint(&form.title, &sitting.context.command_line(&["do", &scene.name(me), &form.id]));
    }
    Ok(page)
}

pub(super) fn party(page: &mut Page, scene: &Scene) -> Result<()> {
    let row = |(id, character): (&Id, &Character)| {
        let sheet = scene.sheet_view(*id)?;
        let casting = scene.table.casts.get(id).map(|cast| format!("casting {}", cast.title));
        let about: Vec<String> =
            [sheet.system.title.into()].into_iter().chain(standing(character)).chain(casting).collect();
        Ok((paint(BOLD, sheet.name), format!("{}. {}", about.join(", "), glance(&sheet.widgets))))
    };
    let mut characters: Vec<_> = scene.table.characters.iter().collect();
    characters.sort_by_key(|(_, character)| character.retired);
    page.rows("", characters.into_iter().map(row).collect::<Result<Vec<_>>>()?).widgets("", &scene.shared_view());
    Ok(())
}

pub(super) fn list(sitting: &Sitting<'_>, json: bool) -> Result<()> {
    let scene = sitting.scene()?;
    if json {
        let row = |(id, character): (&Id, &Character)| {
            let Character { name, system, hidden, retired, .. } = character;
            let casting = scene.table.casts.get(id).map(|cast| &cast.title);
            json!({ "id": id, "name": name, "system": system, "hidden": hidden, "retired": retired, "casting": casting })
        };
        let characters: Vec<_> = scene.table.characters.iter().map(row).collect();
        return Ok(print_json(&json!({ "characters": characters, "shared": scene.shared_view() }))?);
    }
    let mut page = Page::new();
    if scene.table.characters.is_empty() {
        page.hint("Nobody is here yet. To make a character", &sitting.context.command_line(&["new"]));
    }
    party(&mut page, &scene)?;
    Ok(page.print()?)
}
