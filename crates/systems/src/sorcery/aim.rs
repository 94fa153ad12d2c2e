//! Whom a spell is aimed at. One that acts on a person is not paid for until someone is meant.

use spellwright_kit::{Field, Filled, Id, Pick, Result, Scene};

use super::named;

/// What is said where such a spell takes effect, and no sheet is named.
pub(super) const NO_SHEET: &str = "It names nobody with a sheet, so the GM applies it.";

pub(super) fn fields(among: Vec<Pick>) -> [Field; 2] {
    [
        Field::several("targets", "Targets", among).help("Its effects land on their sheets."),
        Field::flag("no_sheet", "Its target has no sheet").help("The GM applies its effects."),
    ]
}

/// Reads those fields. A script may leave both out, but to answer no to both is to aim at nobody.
pub(super) fn read(scene: &mut Scene, spell: &str, needs_a_target: bool, filled: &Filled) -> Result<Vec<Id>> {
    let targets = named(scene, filled, "targets")?;
    if needs_a_target && targets.is_empty() {
        match filled.maybe_flag("no_sheet") {
            Some(true) => {}
            Some(false) => {
                scene.insist_on("targets", format!("{spell} needs a target; pick one, or say that it has no sheet"))?;
            }
            None => scene.want("targets"),
        }
    }
    Ok(targets)
}
