//! A campaign in one SQLite file: who may do and see what, the log, undo, backups, import and export.
//!
//! Every change is one transaction that also appends a log entry, so several processes can share
//! a file, and what was acknowledged is on disk.
//!
//! ```
//! use spellwright_campaign::{Actor, Campaign, Request, Undo};
//! use spellwright_engine::Who;
//! use spellwright_kit::{Deed, input};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let mut campaign = Campaign::create(&folder.path().join("ours.spellwright"), spellwright_systems::rules())?;
//! let join = Deed::act(None, "new-common", input([("name", "Ansa")]));
//! campaign.act(&Actor::gm(), &Request::from(join))?;
//! assert!(campaign.view(Who::Player)?.scene.table.find("ansa").is_ok());
//!
//! campaign.undo(&Actor::gm(), &Undo::default())?;
//! assert!(campaign.view(Who::Player)?.scene.table.characters.is_empty());
//! # Ok::<(), spellwright_campaign::Fault>(())
//! ```

mod act;
mod backups;
mod diff;
mod editions;
mod fault;
mod file;
mod gm_screen;
mod log;
mod moment;
mod needs;
mod output;
mod records;
mod seats;
mod story;
pub mod transfer;
mod undo;
mod view;

pub use act::{Outcome, Request};
pub use backups::{Backup, Backups, Gap, Occasion, Restoration};
pub use fault::{Fault, Result};
pub use file::{Campaign, FORMAT, between_saves, has_saved};
pub use gm_screen::GmScreen;
pub use log::{Entry, Page};
pub use output::write_output;
pub use seats::{Actor, Link, new_token};
pub use story::Contents;
pub use undo::Undo;
pub use view::View;

/// For what a panic cannot leave half changed.
pub fn locked<T>(lock: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
