//! A campaign on disk, played from the same lines of script as the kit's evenings.

use spellwright_campaign::{Actor, Campaign, Link, Outcome, Page, Request, Result, Undo};
use spellwright_engine::Who;
use spellwright_kit::{Deed, Id, Table, testing::Evening};
use spellwright_systems::rules;

pub(crate) struct Game {
    pub(crate) campaign: Campaign,
    pub(crate) folder: tempfile::TempDir,
}

impl Game {
    /// With the sample casters.
    pub(crate) fn new() -> Game {
        let folder = tempfile::tempdir().unwrap();
        let mut campaign = Campaign::create(&folder.path().join("campaign"), rules()).unwrap();
        campaign.seed(1);
        let mut game = Game { campaign, folder };
        game.play("demo");
        game
    }

    pub(crate) fn connect(&self) -> Campaign {
        Campaign::open(&self.folder.path().join("campaign"), rules()).unwrap()
    }

    pub(crate) fn table(&self) -> Table {
        Table { last_id: 0, ..self.campaign.view(Who::Gm).unwrap().scene.table }
    }

    pub(crate) fn id(&self, name: &str) -> Id {
        self.table().find(name).unwrap()
    }

    pub(crate) fn sheet(&self, name: &str) -> serde_json::Value {
        self.table().characters[&self.id(name)].sheet.open().unwrap()
    }

    pub(crate) fn deed(&self, line: &str) -> Deed {
        let mut evening = Evening::new(rules());
        evening.table = self.table();
        evening.parse(line).0
    }

    pub(crate) fn send(&mut self, actor: &Actor, line: &str) -> Result<Outcome> {
        let request = Request::from(self.deed(line));
        self.campaign.act(actor, &request)
    }

    #[track_caller]
    pub(crate) fn play(&mut self, line: &str) -> Outcome {
        self.send(&Actor::gm(), line).unwrap()
    }

    pub(crate) fn undo(&mut self, actor: &Actor) -> Result<Outcome> {
        self.campaign.undo(actor, &Undo::default())
    }

    /// Seats a player, who takes a character.
    pub(crate) fn seat(&mut self, player: &str, character: &str) -> Actor {
        let (invite, character) = (self.campaign.link(Link::Invite).unwrap(), self.id(character));
        let (actor, _) = self.campaign.join(&invite, player).unwrap();
        self.campaign.assign(&actor, character, Some(actor.seat)).unwrap();
        actor
    }

    pub(crate) fn entries(&self, viewer: Who) -> usize {
        self.campaign.log(viewer, Page { limit: u32::MAX, ..Page::default() }).unwrap().len()
    }
}
