//! The parts of the rules that only the GM reads, and the rules without them.

use spellwright_engine::Who;

use super::{Layer, Rules};
use crate::{Result, names};

/// A key of a system's pack.
#[derive(Clone, Copy, PartialEq)]
struct Secret {
    system: &'static str,
    key: &'static str,
}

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
        let own = self.secrets();
        let mut all = in_force.secrets();
        let seen = if all.iter().all(|secret| own.contains(secret)) {
            self.for_players.get_or_init(|| self.without(&own)).clone()
        } else {
            all.extend(own);
            self.without(&all)
        };
        seen.map_or_else(unchanged, |seen| Rules { reader: Who::Player, edition: self.edition, ..seen })
    }

    /// Whether something that these rules keep secret was otherwise `before`.
    pub fn changes_a_secret(&self, before: &Rules) -> bool {
        self.secrets().iter().any(|it| self.value(&[it.system, it.key]) != before.value(&[it.system, it.key]))
    }

    /// Whether players would find any rule other than it was `before`.
    pub fn changes_for_players(&self, before: &Rules) -> bool {
        let [now, then] = [self, before].map(|rules| rules.as_players_see_them(self));
        self.games.iter().map(|game| [game.info().key]).any(|system| now.value(&system) != then.value(&system))
    }

    /// House rules without whatever these rules keep secret.
    pub fn without_secrets(&self, layer: &Layer) -> Result<Layer> {
        layer.without(&self.secrets())
    }

    /// Whether a rule, named as `--set` names it, is kept from the reader.
    pub(super) fn withholds(&self) -> impl Fn(&str) -> bool + use<> {
        let secrets = if self.reader == Who::Gm { Vec::new() } else { self.secrets() };
        move |rule| secrets.iter().any(|secret| rule.split('.').take(2).eq([secret.system, secret.key]))
    }

    fn secrets(&self) -> Vec<Secret> {
        let of_each = self.games.iter().flat_map(|game| {
            let system = game.info().key;
            game.secrets(self).into_iter().map(move |key| Secret { system, key })
        });
        of_each.collect()
    }

    /// `None` if the house rules touch none of the secrets.
    fn without(&self, secrets: &[Secret]) -> Option<Rules> {
        let layers: Vec<Layer> = self
            .layers()
            .map(|layer| layer.without(secrets))
            .collect::<Result<_>>()
            .expect("a layer is parsed before it joins the rules");
        if layers.iter().eq(self.layers()) {
            return None;
        }
        Some(Rules::new(self.systems()).with(layers).expect("no rule depends on a secret one"))
    }
}

impl Layer {
    /// A file with a secret loses its comments too, since any of them could be about it.
    fn without(&self, secrets: &[Secret]) -> Result<Layer> {
        let whole = self.parse()?;
        let mut kept = whole.clone();
        for (system, pack) in kept.iter_mut().filter_map(|(system, pack)| Some((system, pack.as_table_mut()?))) {
            pack.retain(|key, _| !secrets.iter().any(|it| names::same(it.system, system) && names::same(it.key, key)));
        }
        if kept == whole {
            return Ok(self.clone());
        }
        kept.retain(|_, pack| !pack.as_table().is_some_and(toml::Table::is_empty));
        Ok(Layer { name: self.name.clone(), text: kept.to_string() })
    }
}
