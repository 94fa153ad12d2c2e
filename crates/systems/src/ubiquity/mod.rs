//! Project Fantasy Ubiquity: fixed spells, gathered round by round while the Burn mounts.

mod actions;
mod begin;
mod cast;
mod caster;
mod events;
mod health;
mod lists;
mod live;
mod machine;
mod ordinary;
mod outcome;
mod pack;
mod questions;
mod reminder;
mod report;
mod sheet;
mod spell;
mod stage;

use spellwright_engine::Budget;
use std::sync::Arc;

use spellwright_kit::{
    Action, CastKind, Field, Filled, Finding, Id, Info, Item, List, Mistake, Moment, Ordinary, Question, Result, Rules,
    Scene, System, Trial, Widget,
};

use self::{caster::Caster, pack::Pack};

pub struct Ubiquity;

impl System for Ubiquity {
    const INFO: Info = Info {
        key: "ubiquity",
        title: "Project Fantasy Ubiquity",
        blurb: "Gather a spell round by round, while the Burn that it will cost you mounts.",
        credit: "Project Fantasy Ubiquity magic is from the Geek Orthodoxy blog (geekorthodoxy.com), for the Ubiquity \
                 system of Hollow Earth Expedition.",
    };
    const PACK: &'static str = include_str!("pack.toml");

    type Pack = Pack;
    type Sheet = Caster;
    type Shared = ();

    fn check_pack(pack: &Pack) -> Result<(), Mistake> {
        pack.check()
    }

    fn check_sheet(sheet: &Caster) -> Result<()> {
        sheet.check()
    }

    fn sheet_fields(pack: &Pack, sheet: Option<&Caster>) -> Vec<Field> {
        sheet::fields(pack, sheet)
    }

    fn make_sheet(scene: &mut Scene, sheet: Option<Caster>, filled: &Filled) -> Result<Caster> {
        sheet::make(scene, sheet, filled)
    }

    fn samples(scene: &mut Scene) -> Result<()> {
        sheet::samples(scene)
    }

    fn draw(scene: &Scene, me: Id, sheet: &Caster) -> Vec<Widget> {
        sheet::draw(scene, me, sheet)
    }

    fn draw_blank(_: &Pack) -> Vec<Widget> {
        sheet::blank()
    }

    fn reminder(pack: &Pack) -> Vec<(String, String)> {
        reminder::page(pack)
    }

    fn list(pack: Arc<Pack>) -> Option<List> {
        Some(lists::spells(&pack))
    }

    fn actions() -> Vec<Action> {
        actions::all()
    }

    fn casts() -> Vec<CastKind> {
        vec![CastKind::of::<cast::Invocation>()]
    }

    fn switches(pack: &Pack) -> Vec<Field> {
        let knocks_out = Field::flag("ubiquity.casting.burn_knocks_out", "Burn can knock a caster out");
        vec![knocks_out.default(pack.casting.burn_knocks_out)]
    }

    fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
        health::pass(scene, me, moment)
    }

    fn keeps(rules: &Rules, item: &Item) -> Option<String> {
        caster::why_kept(&rules.pack::<Ubiquity>(), item)
    }

    fn ordinary(_: &Rules, dice: &str) -> Option<Result<Ordinary>> {
        ordinary::read(dice)
    }

    fn questions() -> Vec<Question> {
        vec![questions::cast()]
    }

    fn trial(rules: &Rules, _: &str) -> Trial {
        questions::trial(&rules.pack::<Ubiquity>().goals)
    }

    fn report(rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
        report::findings(&rules.pack::<Ubiquity>(), budget)
    }
}
