//! What only the Referee does: disasters, prices, bars, and the last word on the die.

use spellwright_kit::{Action, Effect, Field, Filled, Form, Id, Line, Pick, Result, Scene, Tone, Until, names, refuse};

use super::{
    Masteries,
    caster::{move_die, raise, same_spell},
    die::MagicDie,
    disaster,
};

const DEPRIVED: &str = "deprived";

pub(super) fn all() -> Vec<Action> {
    vec![
        Action::new("disaster", |_, _| Ok(disaster_form()), roll_disaster),
        Action::new("price", |_, _| Ok(price_form()), name_price),
        Action::new("bar", |_, _| Ok(Form::new("Bar a spell", [Field::text("spell", "Spell")]).gm()), bar),
        Action::new("lift-bar", lift_bar_form, lift_bar),
        Action::new("set-die", set_die_form, set_die),
    ]
}

fn disaster_form() -> Form {
    let applies = Field::flag("apply", "Change the sheet, if the row says to").default(true).rare();
    Form::new("Roll a disaster", [applies]).help("Settles one that is owed, if any is.").gm().rolls()
}

fn roll_disaster(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    scene.edit::<Masteries, _>(me, |caster| raise(&mut caster.disasters_owed, -1))?;
    disaster::roll(scene, me, filled.flag("apply"))
}

fn price_form() -> Form {
    Form::new("Name a price", [Field::text("price", "The price")].into_iter().chain(Until::fields(Some(Until::Ended))))
        .help("Settles one that is owed, if any is, and lists it on the sheet while it lasts.")
        .gm()
}

fn name_price(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let price = filled.text("price").trim_end_matches('.');
    scene.edit::<Masteries, _>(me, |caster| raise(&mut caster.prices_owed, -1))?;
    scene.character_mut(me)?.effects.extend(Until::read(filled, me).map(|until| Effect::new("Price", price, until)));
    scene.say(Line::new(Tone::Mixed, format!("The Referee names {}'s price: {price}.", scene.name(me))));
    Ok(())
}

fn bar(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let spell = filled.text("spell");
    scene.edit::<Masteries, _>(me, |caster| caster.bar(spell))?;
    scene.say(Line::new(Tone::Overruled, format!("The GM bars {spell} to {}.", scene.name(me))));
    Ok(())
}

fn lift_bar_form(scene: &Scene, me: Id) -> Result<Form> {
    let barred = scene.sheet::<Masteries>(me)?.barred;
    Ok(Form::new("Lift a bar", [Field::hinted("spell", "Spell", &barred)]).gm().when(!barred.is_empty()))
}

fn lift_bar(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (mut caster, wanted) = (scene.sheet::<Masteries>(me)?, filled.text("spell"));
    let Some(at) = caster.barred.iter().position(|barred| same_spell(barred, wanted)) else {
        return Err(names::unknown("barred spell", wanted, caster.barred.iter().map(String::as_str)).about("spell"));
    };
    let spell = caster.barred.remove(at);
    scene.say(Line::new(Tone::Overruled, format!("The GM lifts the bar: {} may cast {spell} again.", scene.name(me))));
    scene.put::<Masteries>(me, &caster)
}

fn set_die_form(scene: &Scene, _: Id) -> Result<Form> {
    let pack = scene.pack::<Masteries>();
    let fields = [
        Field::choice("die", "Current die", pack.die_picks().chain([Pick::from(DEPRIVED)])).optional(),
        Field::choice("full", "Full die", pack.die_picks()).optional(),
    ];
    Ok(Form::new("Set the Magic Die", fields).gm())
}

fn set_die(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let pack = scene.pack::<Masteries>();
    let was = scene.sheet::<Masteries>(me)?.die(&pack);
    let full = pack.rung_named(filled.text("full")).unwrap_or(was.full);
    let now = match filled.text("die") {
        DEPRIVED => MagicDie::DEPRIVED,
        die => pack.rung_named(die).unwrap_or(was.now.min(full)),
    };
    if now > full {
        refuse!("the current die cannot be above the full {}; set `full` too", pack.die_name(full));
    }
    let Some(line) = move_die(scene, me, |_| MagicDie { now, full })? else {
        refuse!("that changes nothing; give another `die` or `full`")
    };
    scene.say(Line::new(Tone::Overruled, format!("The GM sets the die. {}", line.text)));
    Ok(())
}
