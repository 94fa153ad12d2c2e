//! The parts of the rules that only the GM reads, and the rules without them.
//!
//! Each system names its secret tables, and `common.gm_only` lists any entries besides.

use spellwright_engine::Who;

use super::{Layer, RuleKey, Rules};
use crate::{Common, Refusal, Result, names};

const GM_ONLY: &str = "common.gm_only";

impl Rules {
    /// Who these rules are for.
    pub fn reader(&self) -> Who {
        self.reader
    }

    /// These rules with no house rule on anything that is secret, either in them or in the rules `in_force`.
    #[must_use]
    pub fn as_players_see_them(&self, in_force: &Rules) -> Rules {
        let unchanged = || Rules { reader: Who::Player, ..self.clone() };
        if self.layers.is_empty() {
            return unchanged();
        }
        let own = self.secret_tables();
        let newer: Vec<RuleKey> = in_force.secret_tables().into_iter().filter(|key| !own.contains(key)).collect();
        // A cast that began under these rules may have been revealed since, with its spell.
        let mut entries = self.gm_only();
        let listed = entries.len();
        let still_listed = in_force.gm_only();
        entries.retain(|key| still_listed.contains(key) || key.value_in(in_force).is_none());
        let is_as_its_own = newer.is_empty() && entries.len() == listed;
        let tables = [own, newer].concat();
        let screen = || {
            // An entry cannot be withheld from rules that are built on it, as one command's own may be.
            let screened = self.without(&[&tables[..], &entries].concat()).or_else(|_| self.without(&tables));
            screened.expect("no rule depends on a secret table")
        };
        let seen = if is_as_its_own { self.for_players.get_or_init(screen).clone() } else { screen() };
        seen.map_or_else(unchanged, |seen| Rules { reader: Who::Player, edition: self.edition, ..seen })
    }

    /// Whether something that these rules keep secret was otherwise `before`.
    pub fn changes_a_secret(&self, before: &Rules) -> bool {
        let mut secrets = self.secrets().into_iter().chain(before.gm_only());
        secrets.any(|key| key.value_in(self) != key.value_in(before))
    }

    /// Whether players would find any rule other than it was `before`.
    pub fn changes_for_players(&self, before: &Rules) -> bool {
        let [now, then] = [self, before].map(|rules| rules.as_players_see_them(self));
        self.games.iter().map(|game| [game.info().key]).any(|system| now.value(&system) != then.value(&system))
    }

    /// Whether a rule, named as `--set` names it, is kept from the reader.
    pub(super) fn withholds(&self) -> impl Fn(&str) -> bool + use<> {
        let secrets = if self.reader == Who::Gm { Vec::new() } else { self.secret_tables() };
        move |rule| secrets.iter().any(|secret| RuleKey::parse(rule).is_ok_and(|rule| secret.covers(&rule)))
    }

    pub fn secrets(&self) -> Vec<RuleKey> {
        [self.secret_tables(), self.gm_only()].concat()
    }

    pub fn secret_tables(&self) -> Vec<RuleKey> {
        let of_each = self.games.iter().flat_map(|game| {
            let system = game.info().key;
            game.secrets(self).into_iter().map(move |key| RuleKey::new([system, key]))
        });
        of_each.collect()
    }

    /// The entries that are kept from players, such as a hidden character's spells.
    pub fn gm_only(&self) -> Vec<RuleKey> {
        self.pack::<Common>().gm_only.iter().filter_map(|key| RuleKey::parse(key).ok()).collect()
    }

    /// Refuses rules in which something that players read is built on an entry that they cannot.
    pub fn check_gm_only(&self) -> Result<()> {
        self.without(&self.gm_only()).map(drop).map_err(|why| {
            Refusal::new(format!(
                "a rule that players can read needs an entry in `{GM_ONLY}`; list both there, or neither. {why}"
            ))
        })
    }

    /// `None` if the house rules touch none of the secrets.
    fn without(&self, secrets: &[RuleKey]) -> Result<Option<Rules>> {
        let layers: Vec<Layer> = self.layers().map(|layer| layer.without(secrets)).collect::<Result<_>>()?;
        if layers.iter().eq(self.layers()) {
            return Ok(None);
        }
        Rules::new(self.systems()).with(layers).map(Some)
    }
}

impl Layer {
    /// Makes these the entries that are kept from players.
    pub fn set_gm_only(&mut self, keys: &[RuleKey]) -> Result<()> {
        if keys.is_empty() {
            return self.unset(GM_ONLY);
        }
        self.set(GM_ONLY, &toml::Value::from(Vec::from_iter(keys.iter().map(RuleKey::to_string))).to_string())
    }

    /// A file with a secret loses its comments too, since any of them could be about it.
    pub fn without(&self, secrets: &[RuleKey]) -> Result<Layer> {
        if secrets.is_empty() {
            return Ok(self.clone());
        }
        let whole = self.parse()?;
        let mut kept = whole.clone();
        secrets.iter().for_each(|secret| remove(&mut kept, &secret.path()));
        Ok(if kept == whole { self.clone() } else { Layer { name: self.name.clone(), text: kept.to_string() } })
    }
}

/// Takes out what is at a path, and any table that this leaves empty.
fn remove(table: &mut toml::Table, path: &[&str]) {
    let Some((first, rest)) = path.split_first() else { return };
    table.retain(|name, value| match value.as_table_mut() {
        _ if !names::same(name, first) => true,
        _ if rest.is_empty() => false,
        Some(inner) => {
            remove(inner, rest);
            !inner.is_empty()
        }
        None => true,
    });
}
