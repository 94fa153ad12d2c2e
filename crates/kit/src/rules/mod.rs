//! The rules in force: each system's built-in pack, under layers of house rules.

mod explain;
mod layer;
mod merge;
mod mistake;
mod pasted;
mod schema;
mod secrets;
mod within;

use std::{
    any::Any,
    fmt,
    sync::{Arc, OnceLock},
};

use spellwright_engine::Who;

pub use self::{
    explain::{Rule, Source},
    layer::Layer,
    mistake::Mistake,
    within::Within,
};
use crate::{Common, Game, Question, Result, System, names};

/// Cheap to clone. A pack is read when it is first needed, or at once if house rules change it.
#[derive(Clone)]
pub struct Rules {
    /// A campaign's number for this set of layers; 0 outside one.
    pub edition: i64,
    games: Arc<[&'static dyn Game]>,
    layers: Vec<Arc<Layer>>,
    packs: Vec<Arc<Loaded>>,
    reader: Who,
    /// These rules without their secrets, or `None` if they hold none. It is worked out once.
    for_players: Arc<OnceLock<Option<Rules>>>,
}

/// One system's merged TOML, and the pack read from it.
#[derive(Default)]
struct Loaded {
    toml: OnceLock<toml::Value>,
    pack: OnceLock<Arc<dyn Any + Send + Sync>>,
}

fn built_in(game: &dyn Game) -> toml::Value {
    let mut file: toml::Table =
        game.pack_text().parse().unwrap_or_else(|fault| panic!("a built-in pack is TOML: {fault}"));
    file.remove(game.info().key).expect("a built-in pack is under its system's key")
}

impl Rules {
    /// The rules as written, for these systems and what is common to all.
    pub fn new(systems: &[&'static dyn Game]) -> Rules {
        let games: Arc<[_]> = systems.iter().copied().chain([&Common as &dyn Game]).collect();
        Rules {
            edition: 0,
            packs: games.iter().map(|_| Arc::default()).collect(),
            games,
            layers: Vec::new(),
            reader: Who::Gm,
            for_players: Arc::default(),
        }
    }

    /// These rules under more house rules. A mistake is refused with its line.
    pub fn with(&self, layers: impl IntoIterator<Item = Layer>) -> Result<Rules> {
        let (mut rules, mut changed) = (self.clone(), vec![None; self.games.len()]);
        for layer in layers {
            let table = layer.parse()?;
            rules.layers.push(Arc::new(layer));
            rules.for_players = Arc::default();
            for (key, house) in table {
                let Some(at) = self.games.iter().position(|game| names::same(game.info().key, &key)) else {
                    let unknown = names::unknown("system", &key, self.games.iter().map(|game| game.info().key));
                    return Err(Mistake::new([key], unknown.message).locate(&rules.layers));
                };
                let merged = changed[at].get_or_insert_with(|| self.toml(at).clone());
                merge::merge(merged, house).map_err(|mistake| mistake.under(&key).locate(&rules.layers))?;
            }
        }
        for (at, merged) in changed.into_iter().enumerate().filter_map(|(at, merged)| Some((at, merged?))) {
            let game = self.games[at];
            let pack = game
                .load_pack(merged.clone())
                .map_err(|mistake| mistake.under(game.info().key).locate(&rules.layers))?;
            rules.packs[at] = Arc::new(Loaded { toml: merged.into(), pack: pack.into() });
        }
        Ok(rules)
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map(Arc::as_ref)
    }

    /// Every system, and last the one that is common to all.
    pub fn games(&self) -> &[&'static dyn Game] {
        &self.games
    }

    /// The magic systems alone.
    pub fn systems(&self) -> &[&'static dyn Game] {
        &self.games[..self.games.len() - 1]
    }

    pub fn game(&self, key: &str) -> Result<&'static dyn Game> {
        names::find("system", key, self.games.iter().map(|game| (game.info().key, *game)))
    }

    pub fn question(&self, system: &str, name: &str) -> Result<Question> {
        let questions = self.game(system)?.questions();
        names::find(
            &format!("{system} question"),
            name,
            questions.into_iter().map(|question| (question.name, question)),
        )
    }

    pub fn pack<S: System>(&self) -> Arc<S::Pack> {
        let at = self.position(S::INFO.key).expect("the system is in the list that these rules were made from");
        let load = || self.games[at].load_pack(self.toml(at).clone()).unwrap_or_else(|mistake| panic!("{mistake:?}"));
        self.packs[at].pack.get_or_init(load).clone().downcast().expect("a key belongs to one system")
    }

    /// The TOML in force at a path that begins with a system's key.
    pub fn value(&self, path: &[&str]) -> Option<&toml::Value> {
        let (system, rest) = path.split_first()?;
        rest.iter().try_fold(self.toml(self.position(system)?), |value, key| value.get(key))
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.games.iter().position(|game| game.info().key == key)
    }

    fn toml(&self, at: usize) -> &toml::Value {
        self.packs[at].toml.get_or_init(|| built_in(self.games[at]))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Rules").field("edition", &self.edition).field("layers", &self.layers).finish_non_exhaustive()
    }
}
