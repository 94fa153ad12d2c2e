//! Taking a variant into a campaign's house rules.

use spellwright_kit::{Layer, Result, Rules, names, refuse, words};
use toml_edit::{DocumentMut, Item, Table, TableLike};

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
    let additions = variant.clone().edit(|document| Ok(document.clone()))?;
    let mut merged = house.clone();
    merged.edit(|document: &mut DocumentMut| {
        lay_over(document.as_table_mut(), additions.as_table());
        Ok(())
    })?;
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

fn lay_over(base: &mut dyn TableLike, additions: &dyn TableLike) {
    for (key, addition) in additions.iter() {
        let spelt = base.iter().map(|(spelt, _)| spelt).find(|spelt| names::same(spelt, key)).unwrap_or(key).to_owned();
        if addition.is_table_like() && !base.contains_key(&spelt) {
            let mut table = Table::new();
            table.set_implicit(true);
            base.insert(&spelt, Item::Table(table));
        }
        let slot = base.entry(&spelt).or_insert(Item::None);
        match (slot.as_table_like_mut(), addition.as_table_like()) {
            (Some(base), Some(additions)) => lay_over(base, additions),
            // As a value, since a table would bring its place in the other file with it.
            _ => *slot = addition.clone().into_value().map_or(Item::None, Item::Value),
        }
    }
}
