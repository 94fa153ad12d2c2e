//! What players may know of a table, and what a secret deed gives away all the same.

use spellwright_engine::Who;

use crate::{Character, Common, Deed, Id, Line, Move, Saved, Scene, System, Table, Tone, Until};

/// The throws on which a secret deed is tried, since only some results may change a sheet.
const THROWS_TRIED: u8 = 16;
const WILL_SHOW: &str = "Secret hides only the log: players will see what changes on the sheets.";
const HAS_SHOWN: &str = "Secret hides only the log: players can see what this changed on the sheets.";

impl Table {
    /// Whether a character is there, with a sheet that players can read.
    pub fn is_open(&self, id: Id) -> bool {
        self.characters.get(&id).is_some_and(|character| !character.hidden)
    }

    /// Whether a character's open cast is out of the players' sight.
    pub(crate) fn hides_cast(&self, id: Id) -> bool {
        self.casts.get(&id).is_some_and(|cast| cast.secret) || self.characters.get(&id).is_some_and(|it| it.hidden)
    }

    /// The table as players may know it. Their pages, odds and advice are all built from this, so
    /// they cannot depend on a secret.
    #[must_use]
    pub fn as_players_see_it(mut self) -> Table {
        let unseen: Vec<Id> = self.casts.keys().copied().filter(|id| self.hides_cast(*id)).collect();
        self.casts.retain(|id, _| !unseen.contains(id));
        self.casts.values_mut().for_each(|cast| cast.expected.clear());

        let hidden: Vec<Id> = self.characters.iter().filter(|(_, it)| it.hidden).map(|(id, _)| *id).collect();
        self.characters.retain(|_, character| !(character.hidden && character.retired));
        for character in self.characters.values_mut() {
            if character.hidden {
                let name_alone = Character::new(&character.name, Common::INFO.key, Saved::of(&()));
                *character = Character { hidden: true, ..name_alone };
            }
            character.forget_secret_casters(&hidden);
        }

        // What is common to all is the rows that have been drawn, some perhaps in secret.
        self.shared.remove(Common::INFO.key);
        self.shared.retain(|system, _| self.characters.values().any(|character| character.system == *system));
        self
    }

    fn looks_to_players_like(&self, other: &Table) -> bool {
        let seen = |table: &Table| {
            let Table { characters, casts, shared, settings, .. } = table.clone().as_players_see_it();
            (characters, casts, shared, settings)
        };
        seen(self) == seen(other)
    }

    /// Follows a secret deed that began from `before`. Whoever cast its effects stays unknown, even once they are
    /// revealed. Gives a warning for the GM who asked for secrecy, if it shows anyway.
    pub fn keep_secret(&mut self, before: &Table, deed: &Deed) -> Option<Line> {
        for (id, character) in &mut self.characters {
            let had = before.characters.get(id).map_or(&[][..], |earlier| &earlier.effects);
            for effect in character.effects.iter_mut().filter(|effect| !had.contains(effect)) {
                effect.anonymous |= matches!(effect.until, Until::Rest(caster) if caster != *id);
            }
        }
        let is_warned = deed.secret && matches!(deed.what, Move::Act { .. });
        (is_warned && !self.looks_to_players_like(before)).then(|| Line::new(Tone::Mixed, HAS_SHOWN).gm_only(true))
    }
}

impl Character {
    fn forget_secret_casters(&mut self, hidden: &[Id]) {
        for effect in &mut self.effects {
            if std::mem::take(&mut effect.anonymous) {
                effect.until = Until::Rest(Id::UNKNOWN);
            }
        }
        self.casters_mut().filter(|caster| hidden.contains(caster)).for_each(|caster| *caster = Id::UNKNOWN);
    }
}

impl Scene {
    /// The table and its rules as players may know them.
    #[must_use]
    pub fn as_players_see_it(mut self) -> Scene {
        self.actor = Who::Player;
        self.table = self.table.as_players_see_it();
        self.earlier_rules = self.earlier_rules.iter().map(|rules| rules.as_players_see_them(&self.rules)).collect();
        self.rules = self.rules.as_players_see_them(&self.rules);
        self.claimed.retain(|id| self.table.is_open(*id));
        self
    }

    /// What to tell the GM before a secret deed that players would notice. `tried` is the scene after its preview.
    pub(crate) fn secret_warning(&self, deed: &Deed, tried: &Scene, rolls: bool) -> Option<String> {
        let casts_openly = self.began_cast(deed) && deed.character.is_some_and(|me| !self.is_hidden(me));
        let shows = |after: &Scene| !after.table.looks_to_players_like(&self.table);
        let shows_on = |throw: u8| {
            let mut copy = self.copy_with_dice([throw; 32]);
            copy.start(&Deed { rolled: Vec::new(), ..deed.clone() }).is_ok() && shows(&copy)
        };
        let may_show = || rolls && matches!(deed.what, Move::Act { .. }) && (1..=THROWS_TRIED).any(shows_on);
        (deed.secret && (casts_openly || shows(tried) || may_show())).then(|| WILL_SHOW.into())
    }
}
