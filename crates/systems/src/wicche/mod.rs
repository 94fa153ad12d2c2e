//! Wicche, by joeyv120: freeform spells within studies, paid for in fatigue and improved by practice.

mod actions;
mod advancement;
mod career;
mod cast;
mod caster;
mod consequence;
mod machine;
mod pack;
mod questions;
mod reminder;
mod report;
mod roll;
mod sheet;
mod spell;
mod study;
mod telling;

use spellwright_engine::Budget;
use spellwright_kit::{
    Action, CastKind, Character, Field, Filled, Finding, Id, Info, Mistake, Moment, Offer, Question, Result, Rules,
    Saved, Scene, System, Trial, Widget,
};

use self::{
    caster::{Caster, Known},
    pack::Pack,
    study::Study,
};

pub struct Wicche;

impl System for Wicche {
    const INFO: Info = Info {
        key: "wicche",
        title: "Wicche",
        blurb: "Invent any spell within a study of sphere, fiat and path; successes teach you, and the rest tire you.",
        credit: "Wicche is by joeyv120 (joeyv120.itch.io), under CC BY 4.0. It draws on Witchery by Levi Kornelsen, \
                 and on Ironsworn by Shawn Tomkin (CC BY 4.0).",
    };
    const PACK: &'static str = include_str!("pack.toml");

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
        sheet::make(&scene.pack::<Wicche>(), caster, filled)
    }

    fn samples(scene: &mut Scene) -> Result<()> {
        let known = Known { study: Study::of(["Wyrd", "Summoning", "Token"]), level: 2, ticks: 3 };
        let gothel = Caster { fatigue: 0, studies: vec![known] };
        scene.add(Character::new("Gothel", Self::INFO.key, Saved::of(&gothel))).map(drop)
    }

    fn draw(scene: &Scene, _: Id, caster: &Caster) -> Vec<Widget> {
        sheet::draw(&scene.pack::<Wicche>(), caster)
    }

    fn draw_blank(pack: &Pack) -> Vec<Widget> {
        sheet::draw_blank(pack)
    }

    fn reminder(pack: &Pack) -> Vec<(String, String)> {
        reminder::page(pack)
    }

    fn what_ifs(pack: &Pack) -> Vec<Offer> {
        let modifiers = [2, 1, -1, -2].map(|by| {
            Offer::now(format!("at {}", telling::signed(by)), "cast", spellwright_kit::input([("situational", by)]))
        });
        let tired = [("when rested", 0), ("when exhausted", pack.fatigue_clock.get())]
            .map(|(label, fatigue)| Offer::now(label, "edit", spellwright_kit::input([("fatigue", fatigue)])));
        modifiers.into_iter().chain(tired).collect()
    }

    fn actions() -> Vec<Action> {
        actions::all()
    }

    fn casts() -> Vec<CastKind> {
        vec![CastKind::of::<cast::Working>()]
    }

    fn casting(scene: &Scene, me: Id, spell: Option<&str>) -> Offer {
        actions::casting(scene, me, spell)
    }

    fn switches(pack: &Pack) -> Vec<Field> {
        vec![
            pack.option_field("wicche.option", "Wicche's dice option"),
            Field::flag("wicche.stakes", "Wicche casts begin with the stakes").default(pack.stakes),
            Field::text("wicche.rest", "A wicche's rest").default(&pack.rest).rare(),
        ]
    }

    fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
        actions::pass(scene, me, moment)
    }

    fn questions() -> Vec<Question> {
        questions::all()
    }

    fn trial(_: &Rules, question: &str) -> Trial {
        questions::trial(question)
    }

    fn report(rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
        report::findings(&rules.pack::<Wicche>(), budget)
    }
}
