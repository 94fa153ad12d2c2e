//! Taking a variant into a campaign's house rules.

use spellwright_kit::{Layer, Result, Rules, refuse, words};

use crate::answers;

/// Writes a variant's rules into `house`, keeping the rest and its comments, and says what changed.
/// `written` is the rules that the house rules lie over.
pub fn adopt(written: &Rules, house: &mut Layer, variant: &Layer) -> Result<String> {
    let before = written.with([house.clone()])?;
    let wanted = before.with([variant.clone()])?;
    let mut changes = Vec::new();
    for system in written.games().iter().map(|game| game.info().key) {
        changes.extend(answers::changes(&before, &wanted, system)?.iter().map(answers::stated));
    }
    if changes.is_empty() {
        refuse!("the table already plays by these rules, so there is nothing to send");
    }
    let mut merged = house.clone();
    merged.absorb(variant)?;
    // The table must get just what was compared.
    let is_wanted = |got: Rules| {
        written.games().iter().all(|game| got.value(&[game.info().key]) == wanted.value(&[game.info().key]))
    };
    if !written.with([merged.clone()]).is_ok_and(is_wanted) {
        refuse!("this variant undoes part of the table's own house rules; edit those instead");
    }
    *house = merged;
    let more = changes.split_off(changes.len().min(8)).len();
    changes.extend((more > 0).then(|| format!("{more} more")));
    Ok(format!("The GM takes up a variant from the lab: {}.", words::all(&changes)))
}
