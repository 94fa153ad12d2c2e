//! One reading of the campaign for each change, shared by every screen of a role.

use std::sync::{Arc, Mutex};

use spellwright_campaign::{Campaign, Entry, Page, Result, View};
use spellwright_engine::Who;
use spellwright_kit::Id;
use tokio::sync::watch;

use crate::{app::locked, table::Drawn};

/// How many entries live screens show.
pub(crate) const RECENT: u32 = 25;

pub(crate) struct Snapshot {
    pub(crate) view: View,
    /// The latest entries, oldest first.
    pub(crate) log: Vec<Entry>,
    pub(crate) drawn: Drawn,
}

impl Snapshot {
    fn read(campaign: &Campaign, viewer: Who) -> Result<Snapshot> {
        let log = campaign.log(viewer, Page { limit: RECENT, ..Page::default() })?;
        Ok(Snapshot { view: campaign.view(viewer)?, log, drawn: Drawn::default() })
    }

    pub(crate) fn viewer(&self) -> Who {
        self.view.scene.actor
    }

    fn has_the_rules_of(&self, old: &Snapshot) -> bool {
        let (now, then) = (&self.view.scene.table, &old.view.scene.table);
        self.view.era == old.view.era
            && self.view.house_rules.text == old.view.house_rules.text
            && now.settings == then.settings
    }

    fn looks_like(&self, old: &Snapshot) -> bool {
        let (now, then) = (&self.view, &old.view);
        self.log == old.log
            && self.has_the_rules_of(old)
            && (&now.scene.table, &now.owners, &now.seats) == (&then.scene.table, &then.owners, &then.seats)
    }

    /// The entries since `old`, unless something has changed that may bear on every sheet.
    pub(crate) fn news_since(&self, old: &Snapshot) -> Option<&[Entry]> {
        let seen = old.log.last().map_or(0, |entry| entry.id);
        let news = &self.log[self.log.partition_point(|entry| entry.id <= seen)..];
        // Sheets show their players' names.
        let has_the_names = self.view.seats.starts_with(&old.view.seats);
        (self.has_the_rules_of(old) && has_the_names && news.len() < RECENT as usize).then_some(news)
    }

    /// Whether nothing has happened to a character since `old`.
    pub(crate) fn left_alone(&self, id: Id, old: &Snapshot, news: &[Entry]) -> bool {
        let (now, then) = (&self.view, &old.view);
        now.version(Some(id)) == then.version(Some(id))
            && now.scene.table.casts.get(&id) == then.scene.table.casts.get(&id)
            && now.owners.get(&id) == then.owners.get(&id)
            && now.scene.table.characters.get(&id) == then.scene.table.characters.get(&id)
            && news.iter().all(|entry| entry.character != Some(id))
    }
}

pub(crate) struct Publisher {
    /// A connection that never writes, and the version of the file that it last read.
    source: Mutex<(Campaign, Option<i64>)>,
    gm: watch::Sender<Arc<Snapshot>>,
    players: watch::Sender<Arc<Snapshot>>,
}

impl Publisher {
    pub(crate) fn new(campaign: Campaign) -> Result<Publisher> {
        let version = campaign.data_version()?;
        let channel = |viewer| Snapshot::read(&campaign, viewer).map(|first| watch::Sender::new(Arc::new(first)));
        Ok(Publisher {
            gm: channel(Who::Gm)?,
            players: channel(Who::Player)?,
            source: Mutex::new((campaign, Some(version))),
        })
    }

    pub(crate) fn channel(&self, viewer: Who) -> &watch::Sender<Arc<Snapshot>> {
        if viewer == Who::Gm { &self.gm } else { &self.players }
    }

    pub(crate) fn publish_anew(&self) -> Result<()> {
        locked(&self.source).1 = None;
        self.refresh()
    }

    /// Reads the file again if it has changed. A secret leaves the players' screens asleep.
    pub(crate) fn refresh(&self) -> Result<()> {
        let mut source = locked(&self.source);
        let version = Some(source.0.data_version()?);
        if version == source.1 {
            return Ok(());
        }
        for viewer in [Who::Player, Who::Gm] {
            let (new, old) = (Snapshot::read(&source.0, viewer)?, self.channel(viewer).borrow().clone());
            let differs = viewer == Who::Gm || !new.looks_like(&old);
            Drawn::inherit(&new, &old);
            self.channel(viewer).send_if_modified(|shown| {
                *shown = Arc::new(new);
                differs
            });
        }
        source.1 = version;
        Ok(())
    }
}
