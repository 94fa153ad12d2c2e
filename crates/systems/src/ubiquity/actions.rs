//! What a character does outside a cast.

use spellwright_engine::Pool;
use spellwright_kit::{
    Action, Field, Filled, Form, Id, Item, Line, Moment, Pick, Refusal, Result, Scene, Tone, Within, limits, names,
    refuse, words,
};

use super::{
    Ubiquity, begin,
    cast::successes,
    caster::{SCROLL, mark, resisted, scrolls},
    events::{self, trigger},
    health, ordinary,
    pack::AidKind,
    sheet::spell_picks,
    spell::{Against, Damage},
};

pub(super) fn all() -> Vec<Action> {
    vec![
        Action::cast("cast", begin::form, begin::begin),
        Action::new("recover", recover_form, recover),
        Action::new("struggle", struggle_form, struggle).for_anyone(),
        Action::new("defend", defend_form, defend),
        Action::new("hurt", |_, _| Ok(Form::new("Take damage", [damage_field()])), hurt),
        Action::new("heal", heal_form, heal),
        Action::new("style", |_, _| Ok(style_form()), style),
        Action::new("learn", |scene, _| Ok(Form::new("Learn a spell", [spell_field(scene)])), learn),
        Action::new("forget", forget_form, forget),
        Action::new("copy", copy_form, copy),
        Action::new("add-scroll", |scene, _| Ok(Form::new("Gain a scroll", [spell_field(scene)])), add_scroll),
        Action::new("add-relic", relic_form, add_relic),
    ]
}

fn recover_form(scene: &Scene, me: Id) -> Result<Form> {
    let sheet = scene.sheet::<Ubiquity>(me)?;
    let form = Form::new("Recover", []).help("The lost action, or the minutes knocked out, have passed.");
    let is_dazed = sheet.stunned || sheet.knocked_out_minutes.get() > 0;
    Ok(if is_dazed && !health::is_dead(scene, me) { form.primary() } else { form.when(false) })
}

fn recover(scene: &mut Scene, me: Id, _: &Filled) -> Result<()> {
    health::check_alive(scene, me)?;
    if !health::recover(scene, me)? {
        refuse!("{} is neither stunned nor knocked out; damage takes rest or `heal`", scene.name(me));
    }
    Ok(())
}

fn struggle_form(scene: &Scene, me: Id) -> Result<Form> {
    let character = scene.character(me)?;
    let met_with = character.effects.iter().find_map(|effect| effect.marks.get(mark::STRUGGLES).copied());
    let usual = met_with.unwrap_or(scene.pack::<Ubiquity>().casting.usual_defense.get());
    let dice = Field::number("dice", "Willpower dice", 0, limits::DICE).default(usual);
    let form = Form::new("Struggle free", scene.maybe_sheet::<Ubiquity>(me).is_none().then_some(dice));
    let form = form.help("One Willpower roll a round, against the spell's Opposed roll.");
    Ok(form.rolls().when(character.mark(mark::HELD) > 0))
}

fn struggle(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    health::check_alive(scene, me)?;
    let (name, pack) = (scene.name(me), scene.pack::<Ubiquity>());
    let own_dice = scene.maybe_sheet::<Ubiquity>(me).map(|sheet| sheet.willpower_dice(&pack));
    let dice = own_dice.unwrap_or(filled.number("dice"));
    let mut effects = scene.character(me)?.effects.iter().enumerate();
    let Some((at, spell, needed)) =
        effects.find_map(|(at, effect)| Some((at, effect.name.clone(), *effect.marks.get(mark::HELD)?)))
    else {
        refuse!("no spell is holding {name}; there is nothing to struggle against")
    };
    let pool = Pool::coins(dice as u32);
    scene.foresee(|_| Ok(format!("{} to break free", words::percent(ordinary::at_least(&pool, needed)))));
    let rolled = scene.roll(&pool)?;
    let is_free = rolled.tally[0] >= needed;
    let (tone, result) = if is_free { (Tone::Good, "breaks") } else { (Tone::Bad, "holds") };
    let text =
        format!("{name} rolls Willpower, {pool}: {} against {needed}. {spell} {result}.", successes(rolled.tally[0]));
    scene.say(Line::new(tone, text).with(rolled));
    if is_free {
        scene.character_mut(me)?.effects.remove(at);
    }
    Ok(())
}

const DEFENSES: [(&str, Against); 4] = [
    ("full", Against::Full),
    ("passive", Against::Passive),
    ("active", Against::Active),
    ("willpower", Against::Willpower),
];

fn defend_form(scene: &Scene, me: Id) -> Result<Form> {
    let with = Field::choice("with", "With", DEFENSES.map(|(name, _)| name));
    let fields = [
        // A caster risks the spell only by asking to.
        if events::is_gathering(scene, me) {
            with.default("passive").help("Full or Active Defense raises the Spell Total, and takes a Willpower roll.")
        } else {
            with.default("full")
        },
        Field::hinted("against", "Against", resisted(scene.character(me)?))
            .help("Missiles, or an energy such as fire, in case a spell resists it.")
            .optional(),
    ];
    let form = Form::new("Roll Defense", fields).help("Against an ordinary attack, with the spells in force.");
    Ok(form.rolls().when(!health::is_dead(scene, me)))
}

fn defend(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    health::check_alive(scene, me)?;
    let (with, harm) = (names::find("defense", filled.text("with"), DEFENSES)?, filled.maybe_text("against"));
    let defense = scene.sheet::<Ubiquity>(me)?.defense(scene.character(me)?, &scene.pack::<Ubiquity>(), with, harm);
    let rolled = scene.roll(&Pool::coins(defense.dice() as u32))?;
    let against = harm.map(|harm| format!(" against {harm}")).unwrap_or_default();
    let (name, working, count) = (scene.name(me), defense.working(), successes(rolled.tally[0]));
    scene.say(Line::from(format!("{name} rolls {with}{against}{working}, {}: {count}.", rolled.pool)).with(rolled));
    if matches!(with, Against::Full | Against::Active) {
        scene.disturb(me, &Moment::Trigger(trigger::DEFENDS.into()))?;
    }
    Ok(())
}

fn damage_field() -> Field {
    Field::hinted("damage", "Damage", ["1N", "2N", "3N", "1L", "2L", "3L"])
        .help("Like 3L for lethal or 2N for non-lethal.")
}

fn read_damage(filled: &Filled) -> Result<Damage> {
    match Damage::parse(filled.text("damage")) {
        Ok(Damage { amount: 0, .. }) => Err("that is no damage; give at least 1L or 1N".into()),
        other => other,
    }
    .map_err(|why| Refusal::new(why).about("damage"))
}

fn hurt(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    health::hurt(scene, me, read_damage(filled)?, "", true)
}

fn heal_form(scene: &Scene, me: Id) -> Result<Form> {
    let sheet = scene.sheet::<Ubiquity>(me)?;
    let form = Form::new("Heal", [damage_field()]).help("First aid or medicine. Rest heals by itself.");
    Ok(form.when(sheet.health() < sheet.full_health()))
}

fn heal(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (sheet, name) = (scene.sheet::<Ubiquity>(me)?, scene.name(me));
    health::check_alive(scene, me)?;
    if !health::heal(scene, me, &[read_damage(filled)?])? {
        refuse!("{name} has {}L and {}N of damage; heal a kind that they have", sheet.lethal, sheet.nonlethal);
    }
    Ok(())
}

fn style_form() -> Form {
    let points = Field::number("points", "Points", -limits::SUPPLIES, limits::SUPPLIES).default(1);
    Form::new("Gain or spend Style", [points.help("A negative number spends them.")])
}

fn style(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (name, points, had) = (scene.name(me), filled.number("points"), scene.sheet::<Ubiquity>(me)?.style.get());
    let has = had + points;
    if points == 0 || !(0..=limits::SUPPLIES).contains(&has) {
        refuse!("{name} has {had} Style; give a change that leaves from 0 to the limit of {}", limits::SUPPLIES);
    }
    scene.say(format!("{name} {} {} Style, and has {has}.", if points > 0 { "gains" } else { "spends" }, points.abs()));
    scene.edit::<Ubiquity, _>(me, |sheet| sheet.style = Within::clamped(has))
}

fn spell_field(scene: &Scene) -> Field {
    Field::choice("spell", "Spell", spell_picks(&scene.pack::<Ubiquity>()))
}

/// Writes a spell in the book.
fn teach(scene: &mut Scene, me: Id, spell: &str) -> Result<()> {
    if scene.sheet::<Ubiquity>(me)?.knows(spell) {
        refuse!("{} already knows {spell}; choose another spell", scene.name(me));
    }
    scene.edit::<Ubiquity, _>(me, |sheet| sheet.spells.push(spell.into()))
}

fn learn(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    scene.say(format!("{} learns {}.", scene.name(me), filled.text("spell")));
    teach(scene, me, filled.text("spell"))
}

fn forget_form(scene: &Scene, me: Id) -> Result<Form> {
    let known = scene.sheet::<Ubiquity>(me)?.spells;
    Ok(Form::new("Strike out a spell", [Field::choice("spell", "Spell", &known)]).when(!known.is_empty()))
}

fn forget(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let spell = filled.text("spell");
    scene.say(format!("{} strikes {spell} out of the spell book.", scene.name(me)));
    scene.edit::<Ubiquity, _>(me, |sheet| sheet.spells.retain(|known| !names::same(known, spell)))
}

fn copy_form(scene: &Scene, me: Id) -> Result<Form> {
    let sheet = scene.sheet::<Ubiquity>(me)?;
    let new: Vec<&String> =
        scrolls(scene.character(me)?).map(|(_, item)| &item.name).filter(|name| !sheet.knows(name)).collect();
    let spell = Field::hinted("spell", "Scroll", &new).holding(new.first().filter(|_| new.len() == 1));
    Ok(Form::new("Copy a scroll", [spell]).help("Teaches its spell, and keeps the scroll.").when(!new.is_empty()))
}

fn copy(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, sheet) = (scene.pack::<Ubiquity>(), scene.sheet::<Ubiquity>(me)?);
    let (spell, _) = pack.spell(filled.text("spell"))?;
    begin::check_scroll(scene, me, spell)?;
    begin::check_reads(scene, me, &sheet)?;
    scene.say(format!("{} copies {spell} into the spell book, and keeps the scroll.", scene.name(me)));
    teach(scene, me, spell)
}

fn gain(scene: &mut Scene, me: Id, name: &str, unit: &str, note: String) -> Result<()> {
    scene.character_mut(me)?.receive(Item::new(name, note, 1, unit));
    Ok(())
}

fn add_scroll(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    scene.say(format!("{} gains a scroll of {}.", scene.name(me), filled.text("spell")));
    gain(scene, me, filled.text("spell"), SCROLL, String::new())
}

fn relic_form(scene: &Scene, _: Id) -> Result<Form> {
    let pack = scene.pack::<Ubiquity>();
    let carried = pack.aids.iter().filter(|(_, aid)| aid.kind != AidKind::Talent);
    let relic = Field::choice("relic", "Which", carried.map(|(name, aid)| Pick::new(name, aid.summary())));
    Ok(Form::new("Gain an artifact or a relic", [relic]))
}

fn add_relic(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, name) = (scene.pack::<Ubiquity>(), filled.text("relic"));
    let aid = &pack.aids[name];
    scene.say(format!("{} gains {name}: {}", scene.name(me), aid.summary()));
    gain(scene, me, name, if aid.kind == AidKind::Relic { "relic" } else { "artifact" }, "works while carried".into())
}
