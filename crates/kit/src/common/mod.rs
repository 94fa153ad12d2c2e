//! What belongs to no one system: characters without magic, and the actions that everyone has.

mod belongings;
mod characters;
mod ordinary;
mod overrule;
mod running;
mod samples;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::ordinary::{Ordinary, Sum};
pub(crate) use self::{
    belongings::{effect_names, item_names},
    characters::create,
};
use crate::{
    Action, CastKind, Drawn, Field, Filled, Id, Info, Mistake, Question, Result, RollTable, RuleKey, Scene, System,
    Widget,
};

pub struct Common;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommonPack {
    /// The keys of entries that players cannot read, such as `ubiquity.spells.Doom`.
    pub gm_only: Vec<String>,
    /// Tables for the GM to roll on, by name.
    pub tables: IndexMap<String, RollTable>,
}

impl System for Common {
    const INFO: Info = Info {
        key: "common",
        title: "No magic",
        blurb: "Someone who casts nothing, but can help, be a target and carry things.",
        credit: "",
    };
    const PACK: &'static str = include_str!("pack.toml");

    type Pack = CommonPack;
    type Sheet = ();
    type Shared = Drawn;

    fn check_pack(pack: &CommonPack) -> Result<(), Mistake> {
        pack.gm_only
            .iter()
            .try_for_each(|key| RuleKey::parse(key).map(drop))
            .map_err(|why| Mistake::new(["gm_only"], why.message))?;
        pack.tables.iter().try_for_each(|(name, table)| table.check(&["tables", name]))
    }

    fn check_sheet((): &()) -> Result<()> {
        Ok(())
    }

    fn sheet_fields(_: &CommonPack, _: Option<&()>) -> Vec<Field> {
        Vec::new()
    }

    fn make_sheet(_: &mut Scene, _: Option<()>, _: &Filled) -> Result<()> {
        Ok(())
    }

    fn draw(_: &Scene, _: Id, (): &()) -> Vec<Widget> {
        Vec::new()
    }

    fn secrets(_: &CommonPack) -> Vec<&'static str> {
        vec!["gm_only", "tables"]
    }

    fn actions() -> Vec<Action> {
        let groups = [
            running::actions(),
            ordinary::actions(),
            belongings::actions(),
            characters::actions(),
            samples::actions(),
            overrule::actions(),
        ];
        groups.into_iter().flatten().collect()
    }

    fn casts() -> Vec<CastKind> {
        Vec::new()
    }

    fn questions() -> Vec<Question> {
        Vec::new()
    }
}
