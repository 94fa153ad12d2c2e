//! Bringing content in and taking everything out.
//!
//! An import has three steps, so that what is shown first is what is done: [`Import::read`] needs
//! no campaign, [`Campaign::plan`](crate::Campaign::plan) changes nothing, and
//! [`Campaign::import`](crate::Campaign::import) is one transaction.
//!
//! ```
//! use spellwright_campaign::{Actor, Campaign, transfer::{Choices, Import}};
//!
//! let mut campaign = Campaign::unsaved(spellwright_systems::rules())?;
//! let import = Import::read("ours.csv", "Spell;Total;Damage\nEmber;3;1L".as_bytes())?;
//! let plan = campaign.plan(&Actor::gm(), &import, &Choices::default())?;
//! assert_eq!(plan.summary, "Spells from ours.csv: 1 new.");
//! campaign.import(&Actor::gm(), &plan, false)?;
//! # Ok::<(), spellwright_campaign::Fault>(())
//! ```

mod archive;
mod character;
mod checks;
mod editions;
mod grids;
mod house;
mod import;
mod json;
mod lists;
mod luggage;
mod markdown;
mod markup;
mod plan;
mod restore;
mod sheets;
mod tables;

use spellwright_kit::words;

pub use self::{
    import::{Choices, Import},
    lists::{export_list, find_list, lists},
    plan::Plan,
    tables::{export_table, table_names},
};
use crate::Fault;

fn unwritten(error: impl std::fmt::Display) -> Fault {
    Fault::Storage(format!("the export could not be written in full: {error}"))
}

/// `a, b, c and 7 more`.
fn first_few(items: &[String]) -> String {
    const MOST_NAMED: usize = 10;
    let more = (items.len() > MOST_NAMED).then(|| format!("{} more", items.len() - MOST_NAMED));
    words::all(&items.iter().take(MOST_NAMED).chain(&more).collect::<Vec<_>>())
}
