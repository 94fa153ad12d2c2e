//! What others have done to a character since their own last entry.
//!
//! It is found from the entries that the viewer can see, so that a secret never changes which one is on show.

use spellwright_campaign::{Entry, Page};
use spellwright_engine::Who;
use spellwright_kit::{Id, Tone};

use crate::{app::App, problem::Answer, snapshot::Snapshot};

/// How many changes are searched for one that has something to tell.
const MOST_SEARCHED: u32 = 8;

/// A change to their sheet, or a step of a cast that they help with. `own` is the page of their own entries.
pub(super) async fn latest(
    app: &App,
    snapshot: &Snapshot,
    id: Id,
    own: Page,
    last_own: Option<i64>,
) -> Answer<Option<Entry>> {
    let scene = &snapshot.view.scene;
    let viewer = snapshot.viewer();
    if viewer == Who::Player && !scene.table.is_open(id) {
        return Ok(None);
    }
    let since = Page { after: last_own, limit: MOST_SEARCHED, ..own };
    let changes = app.read(move |campaign| campaign.changes(viewer, since)).await?;

    let leaders: Vec<Id> = scene.helped_by(id).collect();
    let newer = snapshot.log.iter().rev().take_while(|entry| Some(entry.id) > last_own);
    let helped = newer.filter(|entry| entry.character.is_some_and(|whose| leaders.contains(&whose))).cloned();

    let name = scene.name(id);
    let about_them = |mut entry: Entry| {
        // The clock tells of everyone at once.
        if entry.character.is_none() {
            entry.lines.retain(|line| line.text.contains(&name) && (last_own.is_some() || line.tone != Tone::Plain));
        }
        Some(entry).filter(|entry| !entry.lines.is_empty())
    };
    Ok(changes.into_iter().chain(helped).filter_map(about_them).max_by_key(|entry| entry.id))
}
