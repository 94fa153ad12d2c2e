//! The Six Masteries: name any spell, roll on its mastery's table, and spend the Magic Die's points.

mod actions;
mod artifacts;
mod cast;
mod caster;
mod die;
mod disaster;
mod machine;
mod measures;
mod pack;
mod questions;
mod referee;
mod reminder;
mod report;
mod run;
mod sheet;
mod spending;
mod state;
mod supplies;
mod table;
mod wording;

use spellwright_engine::Budget;
use spellwright_kit::{
    Action, CastKind, Field, Filled, Finding, Id, Info, Item, Mistake, Moment, Offer, Question, Result, Rules, Scene,
    System, Trial, Widget,
};

use self::{caster::Caster, pack::Pack};

pub struct Masteries;

impl System for Masteries {
    const INFO: Info = Info {
        key: "masteries",
        title: "The Six Masteries",
        blurb: "Freeform magic: name any spell, roll on its mastery's table, and spend a Magic Die that wears down.",
        credit: "The Six Masteries is by the author of The Wyvern Hack, from that game's design blog. The Divine, \
                 Aberrant, Essence and Chaos tables, and the built-in disasters, are Spellwright's own.",
    };
    const PACK: &'static str = include_str!("pack.toml");
    const SET_ELSEWHERE: &'static [(&'static str, &'static str)] = &[
        ("die", "the `set-die` action"),
        ("class", "the `edit` action"),
        ("masteries", "the `edit` action"),
        ("barred", "the `bar` and `lift-bar` actions"),
    ];

    type Pack = Pack;
    type Sheet = Caster;
    type Shared = ();

    fn check_pack(pack: &Pack) -> Result<(), Mistake> {
        pack.check()
    }

    fn check_sheet(caster: &Caster) -> Result<()> {
        caster.check()
    }

    fn sheet_fields(pack: &Pack, caster: Option<&Caster>) -> Vec<Field> {
        sheet::fields(pack, caster)
    }

    fn make_sheet(scene: &mut Scene, caster: Option<Caster>, filled: &Filled) -> Result<Caster> {
        sheet::make(scene, caster, filled)
    }

    fn samples(scene: &mut Scene) -> Result<()> {
        sheet::samples(scene)
    }

    fn draw(scene: &Scene, _: Id, caster: &Caster) -> Vec<Widget> {
        sheet::draw(scene, caster)
    }

    fn draw_blank(pack: &Pack) -> Vec<Widget> {
        sheet::draw_blank(pack)
    }

    fn reminder(pack: &Pack) -> Vec<(String, String)> {
        reminder::page(pack)
    }

    fn secrets(pack: &Pack) -> Vec<&'static str> {
        pack.secret_disasters.then_some("disasters").into_iter().collect()
    }

    fn secret_reminder(pack: &Pack) -> Vec<(String, String)> {
        pack.secret_disasters.then(|| reminder::disasters(pack)).into_iter().collect()
    }

    fn what_ifs(pack: &Pack) -> Vec<Offer> {
        let worn = |die: String| Offer::now(format!("on a {die}"), "set-die", spellwright_kit::input([("die", die)]));
        pack.die_picks().take(4).map(|die| worn(die.value)).collect()
    }

    fn actions() -> Vec<Action> {
        [actions::all(), artifacts::actions(), referee::all()].into_iter().flatten().collect()
    }

    fn casts() -> Vec<CastKind> {
        vec![CastKind::of::<cast::Spell>()]
    }

    fn switches(pack: &Pack) -> Vec<Field> {
        vec![
            Field::flag("masteries.ingredients_after_roll", "Masteries: ingredients are spent after the check is seen")
                .default(pack.ingredients_after_roll),
            Field::flag("masteries.secret_disasters", "Masteries: only the GM reads disasters")
                .default(pack.secret_disasters),
        ]
    }

    fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
        caster::pass(scene, me, moment)
    }

    fn pass_anyone(scene: &mut Scene, id: Id, moment: &Moment) -> Result<()> {
        if let Moment::Trigger(trigger) = moment { artifacts::recharge(scene, id, trigger) } else { Ok(()) }
    }

    fn keeps(_: &Rules, item: &Item) -> Option<String> {
        artifacts::why_kept(item)
    }

    fn questions() -> Vec<Question> {
        questions::all()
    }

    fn trial(rules: &Rules, _: &str) -> Trial {
        report::trial(&rules.pack::<Masteries>())
    }

    fn report(rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
        report::findings(&rules.pack::<Masteries>(), budget)
    }
}
