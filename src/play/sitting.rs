//! One command's use of the campaign, which is created only when there is something to save.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, anyhow};
use spellwright_campaign::{Actor, Campaign, Entry, Outcome, Request};
use spellwright_engine::Who;
use spellwright_kit::{Id, Scene, Table};

use crate::{context::Context, terminal::ask};

pub(super) struct Sitting<'a> {
    pub(super) context: &'a Context,
    campaign: Option<Campaign>,
    /// The last entry that this command has saved.
    saved: Option<i64>,
}

impl<'a> Sitting<'a> {
    pub(super) fn new(context: &'a Context, may_be_missing: bool) -> Result<Sitting<'a>> {
        let campaign = if may_be_missing && !context.path()?.exists() { None } else { Some(context.open()?) };
        Ok(Sitting { context, campaign, saved: None })
    }

    pub(super) fn campaign(&self) -> Option<&Campaign> {
        self.campaign.as_ref()
    }

    /// For the commands that were refused at the start if there was none.
    pub(super) fn existing(&self) -> &Campaign {
        self.campaign().expect("this command needs a campaign")
    }

    /// The table as it stands, which is empty if there is no campaign.
    pub(super) fn scene(&self) -> Result<Scene> {
        if let Some(campaign) = &self.campaign {
            return Ok(campaign.view(Who::Gm)?.scene);
        }
        let rules = spellwright_systems::rules().with(self.context.layers()?)?;
        Ok(Scene::new(Table::default(), rules, Who::Gm, [0; 32]))
    }

    /// The table, and the character with this name if one is given.
    pub(super) fn scene_with(&self, name: Option<&str>) -> Result<(Scene, Option<Id>)> {
        let scene = self.scene()?;
        let me = name.map(|name| scene.table.find(name)).transpose()?;
        Ok((scene, me))
    }

    pub(super) fn act(&mut self, request: &Request) -> Result<Entry> {
        if self.campaign.is_none() {
            self.scene()?.perform(&request.deed)?;
        }
        self.write(|campaign, gm| campaign.act(gm, request))
    }

    /// Creates the campaign if need be, so whatever could be refused must have been tried already.
    pub(super) fn write(
        &mut self,
        change: impl FnOnce(&mut Campaign, &Actor) -> spellwright_campaign::Result<Outcome>,
    ) -> Result<Entry> {
        let campaign = match &mut self.campaign {
            Some(campaign) => campaign,
            none => {
                let campaign = none.insert(self.context.open_or_create()?);
                if io::stderr().is_terminal() {
                    writeln!(io::stderr(), "Starting a campaign in {}", self.context.path()?.display())?;
                }
                campaign
            }
        };
        let entry = change(campaign, &Actor::gm())?.entry;
        self.saved = Some(entry.id);
        Ok(entry)
    }

    /// A failure after a save must not read as if nothing was done.
    pub(super) fn truth_about(&self, error: anyhow::Error) -> anyhow::Error {
        let closed_pipe = error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe);
        match self.saved {
            Some(id) if !closed_pipe => {
                anyhow!(
                    "it is saved as entry {id} of the log, so do not repeat it; only what came after failed: {error:#}"
                )
            }
            None if ask::is_cancel(&error) => anyhow!("cancelled, and nothing was changed"),
            _ => error,
        }
    }
}
