//! Doing a deed: one transaction that checks, applies and logs it.

use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{Character, Deed, Done, Id, Layer, Line, Move, Refusal, Scene, Tone, limits, refuse};

use crate::{
    Actor, Campaign, Entry, Fault, Page, Result,
    diff::Change,
    editions,
    file::dice_seed,
    log,
    needs::still_gm_only,
    records::{self, State, Versions},
    seats,
};

pub(crate) const MOST_CHARACTERS: usize = 2_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub deed: Deed,
    /// Any text that is unique to this request. Sending it again gives the first result back.
    #[serde(default)]
    pub key: Option<String>,
    /// The version that was on show. A cast's step, or an edit, is refused if it has moved on.
    #[serde(default)]
    pub version: Option<i64>,
}

impl From<Deed> for Request {
    fn from(deed: Deed) -> Request {
        Request { deed, ..Request::default() }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Outcome {
    /// As the actor may see it. A new character is its `character`.
    pub entry: Entry,
    /// Whether this is the first result of a request that came again.
    pub repeated: bool,
}

/// A change in progress, holding the write lock.
pub(crate) struct Writing<'a> {
    pub(crate) db: &'a Connection,
    pub(crate) editions: &'a editions::Editions,
    pub(crate) actor: &'a Actor,
    /// The id that its entry will have.
    pub(crate) id: i64,
    pub(crate) before: State,
    pub(crate) versions: Versions,
    seed: [u8; 32],
}

impl Campaign {
    /// The one way in which a logged change is made. `work` writes records, and gives the entry.
    pub(crate) fn write(
        &mut self,
        actor: &Actor,
        key: Option<&str>,
        work: impl FnOnce(&Writing<'_>) -> Result<(Entry, Vec<Change>)>,
    ) -> Result<Outcome> {
        if key.is_some_and(|key| key.len() > limits::NAME) {
            refuse!("a request's key is past the limit of {} bytes", limits::NAME);
        }
        let editions = &self.editions.clone();
        let seed = self.seed;
        self.save(|db| {
            seats::check_seated(db, actor)?;
            let first = log::select(db, "seat = ?1 AND key = ?2", params![actor.seat, key])?.pop();
            let repeated = first.is_some();
            let entry = match first {
                Some(entry) => entry,
                None => {
                    let id = log::latest(db)? + 1;
                    let (before, versions) = State::load(db)?;
                    let seed = dice_seed(seed, id);
                    let (entry, changes) = work(&Writing { db, editions, actor, id, before, versions, seed })?;
                    entry.stored(&changes)?.insert(db, actor.seat, key)?;
                    entry
                }
            };
            let entry = entry.seen_by(actor.role).ok_or_else(|| Fault::Forbidden("that is the GM's to do".into()))?;
            Ok(Outcome { entry, repeated })
        })
    }

    pub fn act(&mut self, actor: &Actor, request: &Request) -> Result<Outcome> {
        self.write(actor, request.key.as_deref(), |writing| writing.act(request))
    }

    /// Changes the campaign's saved house rules. `edit` gets their text, and says what it did.
    /// Casts that are already open keep the rules that they began under.
    pub fn edit_rules(
        &mut self,
        actor: &Actor,
        key: Option<&str>,
        edit: impl FnOnce(&mut Layer) -> Result<String>,
    ) -> Result<Outcome> {
        actor.must_be_gm("change the house rules")?;
        self.write(actor, key, |writing| {
            let (edition, summary) = writing.edit_rules(edit)?;
            let done = Done {
                title: "House rules".into(),
                lines: writing.tell_of_rules(edition, summary)?,
                ..Done::default()
            };
            let changes = writing.save(&State { edition, ..writing.before.clone() })?;
            Ok((Entry::new(writing.id, actor, None, edition, done), changes))
        })
    }
}

impl Writing<'_> {
    pub(crate) fn save(&self, after: &State) -> Result<Vec<Change>> {
        let count = after.table.characters.len();
        if count > MOST_CHARACTERS && count > self.before.table.characters.len() {
            refuse!("this campaign is at the limit of {MOST_CHARACTERS} characters; start another");
        }
        match self.reveal_entries(after)? {
            Some(edition) => self.before.save(&State { edition, ..after.clone() }, self.db, self.id),
            None => self.before.save(after, self.db, self.id),
        }
    }

    /// Lets players read whatever the sheets that they can read have come to need. Gives the new edition, if any.
    fn reveal_entries(&self, after: &State) -> Result<Option<i64>> {
        let is_changed = |id: &Id, now: &Character| self.before.table.characters.get(id) != Some(now);
        let open = after.table.characters.iter().filter(|(id, now)| !now.hidden && is_changed(id, now));
        let rules = self.editions.load(self.db, after.edition)?;
        let Some(kept) = still_gm_only(&rules, &Vec::from_iter(open.map(|(_, now)| now)))? else { return Ok(None) };
        let mut layer = editions::saved_layer(&rules);
        layer.set_gm_only(&kept)?;
        self.store_rules(layer).map(Some)
    }

    fn store_rules(&self, layer: Layer) -> Result<i64> {
        let rules = self.editions.built_in.with([layer])?;
        rules.check_gm_only()?;
        editions::store(self.db, &rules)
    }

    /// The table to change, whole, whoever is acting.
    pub(crate) fn scene(&self) -> Result<Scene> {
        self.before.clone().scene(self.db, self.editions, self.actor.role, self.seed)
    }

    /// Stores the saved house rules as edited, and gives their edition.
    pub(crate) fn edit_rules<T>(&self, edit: impl FnOnce(&mut Layer) -> Result<T>) -> Result<(i64, T)> {
        let mut layer = editions::saved_layer(&self.editions.load(self.db, self.before.edition)?);
        let answer = edit(&mut layer)?;
        Ok((self.store_rules(layer)?, answer))
    }

    /// A summary may quote what it changed, so players get none of one that touches a secret.
    fn tell_of_rules(&self, edition: i64, summary: String) -> Result<Vec<Line>> {
        let before = self.editions.load(self.db, self.before.edition)?;
        let after = self.editions.load(self.db, edition)?;
        let is_secret = after.changes_a_secret(&before);
        let mut lines = vec![Line::new(Tone::Overruled, summary).gm_only(is_secret)];
        if is_secret && after.changes_for_players(&before) {
            lines.push(Line::new(Tone::Overruled, "The GM changes the house rules."));
        }
        Ok(lines)
    }

    fn act(&self, request: &Request) -> Result<(Entry, Vec<Change>)> {
        let (deed, mut scene) = (&request.deed, self.scene()?);
        if let Some(character) = deed.character.filter(|_| self.actor.role == Who::Player) {
            self.check_owner(&scene, character)?;
        }
        if let Some(version) = request.version {
            self.check_fresh(&scene, deed, version)?;
        }
        if !self.editions.extra.is_empty() {
            scene.rules.edition = editions::store(self.db, &scene.rules)?;
        }
        let mut done = scene.perform(deed).map_err(|refusal| self.safe_to_tell(refusal, deed))?;
        if done.secret {
            done.lines.extend(scene.table.keep_secret(&self.before.table, deed));
        }
        // A sample that a player has played is theirs, and must outlive the other samples.
        if let Some(id) = deed.character.filter(|_| self.actor.role == Who::Player)
            && scene.table.characters.get(&id) != self.before.table.characters.get(&id)
        {
            scene.character_mut(id)?.sample = false;
        }

        let mut edition = self.before.edition;
        if !done.rules_set.is_empty() {
            edition = self
                .edit_rules(|layer| Ok(done.rules_set.iter().try_for_each(|(key, value)| layer.set(key, value))?))?
                .0;
        }
        for id in done.created.iter().filter(|_| self.actor.role == Who::Player) {
            seats::set_owner(self.db, *id, Some(self.actor.seat))?;
        }
        let open = deed.character.and_then(|id| self.before.table.casts.get(&id));
        let (cast, rules) = match (&deed.what, deed.character, open) {
            (Move::Act { .. }, Some(id), None) if scene.table.casts.contains_key(&id) || !done.finished.is_empty() => {
                (Some(self.id), scene.rules.edition)
            }
            (Move::Act { .. }, ..) | (_, None, _) | (.., None) => (None, scene.rules.edition),
            (_, Some(id), Some(open)) => (self.cast_in_progress(id)?.or(Some(self.id)), open.rules),
        };
        let character = deed.character.or(done.created.first().copied().filter(|_| done.created.len() == 1));
        let changes = self.save(&State { table: scene.table, edition })?;
        Ok((Entry { cast, ..Entry::new(self.id, self.actor, character, rules, done) }, changes))
    }

    fn check_owner(&self, scene: &Scene, character: Id) -> Result<()> {
        if scene.is_hidden(character) || seats::owners(self.db)?.get(&character) != Some(&self.actor.seat) {
            return Err(Fault::Forbidden("that is not your character; ask the GM to hand them to you".into()));
        }
        if scene.table.casts.get(&character).is_some_and(|cast| cast.secret) {
            return Err(Fault::Forbidden("the GM has this character in hand just now".into()));
        }
        Ok(())
    }

    /// Most actions add to whatever is there. Only a cast's steps and edits depend on what was on show.
    fn check_fresh(&self, scene: &Scene, deed: &Deed, version: i64) -> Result<()> {
        let now = match (&deed.what, deed.character) {
            (Move::Act { action, .. }, me) if scene.form(me, action)?.overwrites => {
                self.versions.for_deed(&scene.table, me)
            }
            (Move::Act { .. }, _) | (_, None) => return Ok(()),
            (_, Some(me)) => self.versions.of(&records::cast_key(me)),
        };
        // Versions only rise, so this one was read before a restore, or from another copy of the file.
        if version > self.versions.highest(deed.character) {
            return Err(Fault::Stale(
                "The campaign has been restored since that was shown, so it was not done.".into(),
            ));
        }
        if now <= version {
            return Ok(());
        }
        let since = Page { after: Some(now - 1), before: Some(now + 1), ..Page::default() };
        let what = log::page(self.db, self.actor.role, since)?.pop().map(|entry| {
            let lines: Vec<String> = entry.lines.into_iter().map(|line| line.text).collect();
            format!(" {} got there first. {}", entry.by, lines.join(" "))
        });
        Err(Fault::Stale(format!("Things have moved on, so that was not done.{}", what.unwrap_or_default())))
    }

    /// A player is told only a reason that also holds on the table as players see it.
    fn safe_to_tell(&self, refusal: Refusal, deed: &Deed) -> Fault {
        if self.actor.role == Who::Gm {
            return refusal.into();
        }
        match self.scene().map(Scene::as_players_see_it) {
            Ok(mut scene) => scene
                .perform(deed)
                .err()
                .unwrap_or_else(|| Refusal::new("that cannot be done just now; ask the GM"))
                .into(),
            Err(fault) => fault,
        }
    }

    /// The entry that began a character's open cast.
    fn cast_in_progress(&self, character: Id) -> Result<Option<i64>> {
        let latest = r#"SELECT "cast" FROM entry WHERE character = ?1 AND "cast" IS NOT NULL AND stands ORDER BY id DESC LIMIT 1"#;
        Ok(self.db.prepare_cached(latest)?.query_row([character.0], |row| row.get(0)).optional()?)
    }
}
