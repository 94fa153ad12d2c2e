//! Foundations Sorcery: rituals and street powers for narrative dice.

mod actions;
mod aim;
mod caster;
mod check;
mod destiny;
mod dice;
mod difficulty;
mod harm;
mod marks;
mod pack;
mod path;
mod questions;
mod reminder;
mod report;
mod ritual;
mod sheet;
mod street;

use std::sync::Arc;

use spellwright_engine::Budget;
use spellwright_kit::{
    Action, CastKind, Effect, Field, Filled, Finding, Id, Info, List, Mistake, Moment, Offer, Ordinary, Question,
    Result, Rules, Scene, System, Widget, input, limits, names,
};

use self::{caster::Caster, destiny::Destiny, dice::Dice, harm::Harm, pack::Pack};

pub struct Sorcery;

impl System for Sorcery {
    const INFO: Info = Info {
        key: "sorcery",
        title: "Foundations Sorcery",
        blurb: "Quick street powers and long, draining rituals, on narrative dice.",
        credit: "Foundations Sorcery is from the Fanggrip blog, for Fantasy Flight Games' narrative dice. \
                 The Scope and Effect charts here are Spellwright's own.",
    };
    const PACK: &'static str = include_str!("pack.toml");
    const SET_ELSEWHERE: &'static [(&'static str, &'static str)] =
        &[("powers", "the `edit` action"), ("designs", "the `keep` and `forget` actions")];

    type Pack = Pack;
    type Sheet = Caster;
    type Shared = Destiny;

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
        Ok(sheet::make(&scene.pack::<Self>(), caster, filled))
    }

    fn samples(scene: &mut Scene) -> Result<()> {
        sheet::samples(scene)
    }

    fn draw(scene: &Scene, me: Id, caster: &Caster) -> Vec<Widget> {
        sheet::draw(scene, me, caster)
    }

    fn draw_shared(scene: &Scene) -> Vec<Widget> {
        vec![destiny::draw(scene)]
    }

    fn draw_blank(pack: &Pack) -> Vec<Widget> {
        sheet::blank(pack)
    }

    fn reminder(pack: &Pack) -> Vec<(String, String)> {
        reminder::reminder(pack)
    }

    fn list(pack: Arc<Pack>) -> Option<List> {
        Some(ritual::lists::rituals(pack))
    }

    fn actions() -> Vec<Action> {
        [ritual::actions(), street::actions(), actions::actions(), destiny::actions()].into_iter().flatten().collect()
    }

    fn casts() -> Vec<CastKind> {
        vec![CastKind::of::<ritual::Performance>(), CastKind::of::<street::PowerCheck>()]
    }

    /// A power or a ritual, whichever the name is nearest to.
    fn casting(scene: &Scene, me: Id, spell: Option<&str>) -> Offer {
        let (pack, caster) = (scene.pack::<Self>(), Caster::of(scene, me));
        let is_power = match spell {
            Some(spell) => names::nearest(spell, spell_names(&pack, &caster))
                .is_some_and(|name| pack.street.uses.contains_key(name)),
            None => !caster.high_magick && !caster.powers.is_empty(),
        };
        Offer::now("Cast", if is_power { "street" } else { "cast" }, input(spell.map(|spell| ("spell", spell))))
    }

    fn switches(pack: &Pack) -> Vec<Field> {
        vec![
            Field::number("sorcery.max_boosts", "Sorcery: Boosts that one check can buy", 0, limits::BOOSTS)
                .default(pack.max_boosts),
            Field::flag("sorcery.spare_downgrades_remove", "Sorcery: spare downgrades remove Difficulty dice")
                .default(pack.spare_downgrades_remove),
        ]
    }

    fn pass(scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
        if matches!(moment, Moment::Trigger(_)) {
            return Ok(());
        }
        let strain = scene.edit::<Self, _>(me, |caster| {
            caster.committed.values_mut().for_each(|uses| *uses = 0);
            caster.recovered &= matches!(moment, Moment::Round | Moment::Minutes(_));
            caster.strain
        })?;
        if harm::heals_strain(moment) { Harm::Strain.heal(scene, me, strain) } else { Ok(()) }
    }

    fn pass_anyone(scene: &mut Scene, id: Id, moment: &Moment) -> Result<()> {
        if harm::heals_strain(moment) { ritual::withdraw(scene, id) } else { Ok(()) }
    }

    fn edited(scene: &mut Scene, me: Id) -> Result<()> {
        harm::edited(scene, me)
    }

    fn pass_shared(scene: &mut Scene, moment: &Moment) -> Result<()> {
        if *moment == Moment::Night {
            destiny::empty(scene);
        }
        Ok(())
    }

    fn effect_ended(scene: &mut Scene, on: Id, effect: &Effect, moment: Option<&Moment>) -> Result<()> {
        moment.map_or(Ok(()), |_| ritual::land_remaining_strikes(scene, on, effect))
    }

    fn ordinary(rules: &Rules, dice: &str) -> Option<Result<Ordinary>> {
        Some(Dice::parse(dice)?.map(|dice| check::ordinary(rules.pack::<Self>().dice.pool(dice))))
    }

    fn questions() -> Vec<Question> {
        questions::questions()
    }

    fn report(rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
        report::findings(rules, budget)
    }
}

/// The characters picked in one of a form's fields.
fn named(scene: &Scene, filled: &Filled, field: &str) -> Result<Vec<Id>> {
    filled.several(field).iter().map(|name| scene.table.find(name)).collect()
}

/// Rituals and powers share one set of names, so that `cast` can tell them apart.
fn spell_names<'a>(pack: &'a Pack, caster: &'a Caster) -> impl Iterator<Item = &'a str> {
    ritual::known(pack, caster).map(|(name, _)| name).chain(pack.street.uses.keys().map(String::as_str))
}
