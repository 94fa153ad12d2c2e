//! The rules in force: each system's built-in pack, under layers of house rules.

mod design;
mod explain;
mod key;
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

use self::design::BuiltIn;
pub use self::{
    design::Design,
    explain::{Rule, Source},
    key::RuleKey,
    layer::Layer,
    mistake::Mistake,
    within::Within,
};
use crate::{Askable, Common, Game, Goals, Result, System, names, parse_goal};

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
struct Loaded {
    design: Arc<dyn Design>,
    toml: OnceLock<toml::Value>,
    pack: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl Loaded {
    fn as_written(design: Arc<dyn Design>) -> Arc<Loaded> {
        Arc::new(Loaded { design, toml: OnceLock::new(), pack: OnceLock::new() })
    }
}

fn built_in(game: &dyn Design) -> toml::Value {
    let mut file: toml::Table =
        game.pack_text().parse().unwrap_or_else(|fault| panic!("a built-in pack is TOML: {fault}"));
    file.remove(game.info().key).expect("a built-in pack is under its system's key")
}

impl Rules {
    /// The rules as written, for these systems and what is common to all.
    pub fn new(systems: &[&'static dyn Game]) -> Rules {
        let games: Arc<[_]> = systems.iter().copied().chain([&Common as &dyn Game]).collect();
        let packs = games.iter().map(|game| Loaded::as_written(Arc::new(BuiltIn(*game)))).collect();
        Rules { edition: 0, packs, games, layers: Vec::new(), reader: Who::Gm, for_players: Arc::default() }
    }

    /// These rules with a rulebook in force, for the lab. It takes the place of any system with the same key.
    pub fn with_design(&self, design: Arc<dyn Design>) -> Result<Rules> {
        let is_replaced = |key: &str| names::same(key, design.info().key);
        let games = self.games.iter().copied().filter(|game| !is_replaced(game.info().key)).collect();
        let others = self.designs().filter(|other| !is_replaced(other.info().key)).cloned();
        let packs = others.chain([design.clone()]).map(Loaded::as_written).collect();
        let written = Rules { games, packs, reader: self.reader, ..Rules::new(&[]) };
        written.with(self.layers().cloned())
    }

    /// These rules under more house rules. A mistake is refused with its line.
    pub fn with(&self, layers: impl IntoIterator<Item = Layer>) -> Result<Rules> {
        let (mut rules, mut changed) = (self.clone(), vec![None; self.packs.len()]);
        for layer in layers {
            let table = layer.parse()?;
            rules.layers.push(Arc::new(layer));
            rules.for_players = Arc::default();
            for (key, house) in table {
                let Some(at) = self.designs().position(|game| names::same(game.info().key, &key)) else {
                    let unknown = names::unknown("system", &key, self.designs().map(|game| game.info().key));
                    return Err(Mistake::new([key], unknown.message).locate(&rules.layers));
                };
                let merged = changed[at].get_or_insert_with(|| self.toml(at).clone());
                merge::merge(merged, house).map_err(|mistake| mistake.under(&key).locate(&rules.layers))?;
            }
        }
        for (at, merged) in changed.into_iter().enumerate().filter_map(|(at, merged)| Some((at, merged?))) {
            let game = self.packs[at].design.clone();
            let pack = game
                .load_pack(merged.clone())
                .map_err(|mistake| mistake.under(game.info().key).locate(&rules.layers))?;
            rules.packs[at] = Arc::new(Loaded { design: game, toml: merged.into(), pack: pack.into() });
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

    fn designs(&self) -> impl Iterator<Item = &Arc<dyn Design>> {
        self.packs.iter().map(|loaded| &loaded.design)
    }

    /// A built-in system, or a rulebook.
    pub fn design(&self, key: &str) -> Result<&Arc<dyn Design>> {
        names::find("system", key, self.designs().map(|design| (design.info().key, design)))
    }

    pub fn question(&self, system: &str, name: &str) -> Result<Arc<dyn Askable>> {
        let questions = self.design(system)?.questions();
        names::find(&format!("{system} question"), name, questions.iter().map(|it| (it.name(), it))).cloned()
    }

    /// A question's named goals: those of its trial, or else any in the pack that are about its measures alone.
    pub fn goals(&self, system: &str, question: &dyn Askable) -> Goals {
        let Ok(design) = self.design(system) else { return Goals::new() };
        let own = design.trial(self, question.name()).goals;
        if !own.is_empty() {
            return own;
        }
        let measures = question.measures();
        let pack = self.value(&[design.info().key]);
        let parts = pack.and_then(toml::Value::as_table).into_iter().flat_map(|pack| pack.values());
        let tables = pack.into_iter().chain(parts).filter_map(|part| part.get("goals")?.as_table());
        let goals = tables.flatten().filter_map(|(name, goal)| Some((name.clone(), goal.as_str()?.to_owned())));
        goals.filter(|(_, goal)| parse_goal(goal, &measures).is_ok()).collect()
    }

    pub fn pack<S: System>(&self) -> Arc<S::Pack> {
        self.pack_of(S::INFO.key)
    }

    /// What a system's `load_pack` made of the rules in force.
    pub fn pack_of<Pack: Any + Send + Sync>(&self, key: &str) -> Arc<Pack> {
        let at = self.position(key).expect("the system is in the list that these rules were made from");
        let Loaded { design, pack, .. } = &*self.packs[at];
        let load = || design.load_pack(self.toml(at).clone()).unwrap_or_else(|mistake| panic!("{mistake:?}"));
        pack.get_or_init(load).clone().downcast().expect("a key belongs to one system")
    }

    /// The TOML in force at a path that begins with a system's key.
    pub fn value(&self, path: &[&str]) -> Option<&toml::Value> {
        let (system, rest) = path.split_first()?;
        rest.iter().try_fold(self.toml(self.position(system)?), |value, key| value.get(key))
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.designs().position(|design| design.info().key == key)
    }

    fn toml(&self, at: usize) -> &toml::Value {
        self.packs[at].toml.get_or_init(|| built_in(&*self.packs[at].design))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Rules").field("edition", &self.edition).field("layers", &self.layers).finish_non_exhaustive()
    }
}
