//! Beginning a cast: who may, at what, and for what Total.

use spellwright_kit::{Common, Field, Filled, Form, Id, Pick, Result, Scene, System, Within, limits, refuse, words};

use super::{
    Ubiquity,
    cast::Invocation,
    caster::{Caster, mark, scroll_of, scrolls},
    health,
    pack::Pack,
    spell::Spell,
};

pub(super) fn form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, sheet, character) = (scene.pack::<Ubiquity>(), scene.sheet::<Ubiquity>(me)?, scene.character(me)?);
    let known = sheet.spells.iter().filter_map(|name| Some(Pick::new(name, pack.spells.get(name)?.heading())));
    let written = scrolls(character).filter(|(_, item)| !sheet.knows(&item.name));
    let spells: Vec<Pick> = known.chain(written.map(|(_, item)| Pick::new(&item.name, "on a scroll"))).collect();
    let (any, only) = (!spells.is_empty(), spells.first().filter(|_| spells.len() == 1).map(|pick| pick.value.clone()));
    let modifiers = pack.modifiers.iter().map(|(name, amount)| Pick::new(name, format!("{:+}", amount.get())));
    let mut fields = vec![Field::hinted("spell", "Spell", spells).holding(only).repeats()];
    fields.extend(target_fields(scene, &Invocation { defense: pack.casting.usual_defense, ..Invocation::default() }));
    fields.extend([
        Field::several("modifiers", "Circumstances", modifiers).rare(),
        Field::number("adjust", "Anything else added to the Total", -limits::TOTAL, limits::TOTAL).default(0).rare(),
        Field::flag("scroll", "Read it from a scroll").rare(),
        Field::flag("hold", "Hold it when it is finished").rare(),
        Field::choice("bearer", "Who is willing to bear Burn", scene.others(Some(me)))
            .help("It takes a talent or a relic that passes Burn on.")
            .optional()
            .rare(),
        Field::choice("touched", "Who is hidden from the undead", scene.others(None))
            .help("The caster, unless you say. The targets are the undead who might notice.")
            .optional()
            .rare(),
        Field::hinted("energy", "The energy to resist", ["fire", "cold", "lightning", "thunder"])
            .default("fire")
            .rare(),
    ]);
    let form = Form::new("Cast a spell", fields).when(any);
    Ok(if any { form.primary() } else { form })
}

pub(super) fn target_fields(scene: &Scene, cast: &Invocation) -> [Field; 3] {
    let named = scene.table.present().filter(|(id, _)| cast.targets.contains(id));
    let named: Vec<&str> = named.map(|(_, target)| target.name.as_str()).collect();
    [
        Field::several("targets", "Targets", scene.others(None)).holding((!named.is_empty()).then(|| named.join("\n"))),
        Field::number("nameless", "Nameless targets", 0, limits::SUPPLIES).default(cast.nameless),
        Field::number("defense", "Their Defense dice", 0, limits::DICE)
            .help("For targets with no Ubiquity sheet. Players' odds also assume it of the GM's characters.")
            .default(cast.defense),
    ]
}

pub(super) fn begin(scene: &mut Scene, me: Id, filled: &Filled) -> Result<Invocation> {
    let (pack, sheet) = (scene.pack::<Ubiquity>(), scene.sheet::<Ubiquity>(me)?);
    let (name, spell) = pack.spell(filled.text("spell")).map_err(|refusal| refusal.about("spell"))?;
    let from_scroll = filled.flag("scroll");
    check_caster(scene, me, &sheet, name, from_scroll)?;
    let (total, working) = total(&pack, &sheet, spell, filled)?;
    let named = |field| filled.maybe_text(field).map(|name| scene.table.find(name)).transpose();
    let (bearer, touched) = (named("bearer")?, named("touched")?);
    if touched.is_some() && !spell.hides_from_undead {
        refuse!("{name} hides nobody from the undead; give `targets` in place of `touched`");
    }
    let mut cast = Invocation {
        spell: name.clone(),
        total: Within::clamped(total),
        from_scroll,
        excused: hindrances(scene, me, from_scroll)?.next().is_some(),
        bearer,
        dead_may_bear: bearer.is_some_and(|id| health::is_dead(scene, id)),
        touched: spell.hides_from_undead.then(|| touched.unwrap_or(me)),
        energy: filled.maybe_text("energy").filter(|_| spell.needs_an_energy()).map(Into::into),
        holding: filled.flag("hold"),
        ..Invocation::default()
    };
    take_aim(scene, me, &mut cast, filled)?;
    if spell.needs_a_target() && cast.target_count() == 0 {
        scene.want("targets");
    }
    if spell.needs_an_energy() {
        scene.want("energy");
    }
    if cast.bearer.is_some() && cast.relief(scene, me)?.1 == 0 {
        refuse!("{} has no talent or relic that passes this spell's Burn on; leave out the bearer", scene.name(me));
    }
    bearer.map_or(Ok(()), |id| health::check_alive(scene, id))?;
    let how = if from_scroll { "reads a scroll of" } else { "begins" };
    let aim = cast.aim(scene).or_else(|| spell.needs_a_target().then(|| "nobody yet".into()));
    let aim = aim.map(|aim| format!(", aimed at {aim}")).unwrap_or_default();
    let on = cast.touched.map(|id| format!(" on {}", scene.name(id))).unwrap_or_default();
    scene.say(format!("{} {how} {name}{on}{aim}: Spell Total {working}.", scene.name(me)));
    Ok(cast)
}

/// The Spell Total, and the sum that gives it.
fn total(pack: &Pack, sheet: &Caster, spell: &Spell, filled: &Filled) -> Result<(i32, String)> {
    let outside = sheet.is_outside_spheres(spell) && !filled.flag("scroll");
    let mut terms =
        vec![("outside their spheres".to_owned(), if outside { pack.casting.outside_sphere.get() } else { 0 })];
    terms.extend(filled.several("modifiers").iter().map(|name| (name.to_lowercase(), pack.modifiers[name].get())));
    terms.push(("adjusted".into(), filled.number("adjust")));
    terms.retain(|(_, amount)| *amount != 0);
    let sum = terms.iter().fold(spell.total.get(), |sum, (_, amount)| sum + amount);
    if sum > limits::TOTAL {
        refuse!("a Spell Total of {sum} is past the limit of {}; add less to it", limits::TOTAL);
    }
    let working: String = terms.iter().map(|(why, amount)| format!("{} ({why})", words::term(*amount))).collect();
    let result = match sum {
        ..1 => ", which counts as 1".into(),
        _ if terms.is_empty() => String::new(),
        _ => format!(" = {sum}"),
    };
    Ok((sum.max(1), format!("{}{working}{result}", spell.total)))
}

fn check_caster(scene: &mut Scene, me: Id, sheet: &Caster, spell: &str, from_scroll: bool) -> Result<()> {
    let name = scene.name(me);
    for Hindrance { cause, fix } in hindrances(scene, me, from_scroll)? {
        scene.forbid(true, || format!("{name} {cause}; {fix}"))?;
    }
    if from_scroll {
        check_scroll(scene, me, spell)?;
    }
    scene.forbid(sheet.stunned, || format!("{name} is stunned; `recover` once the lost action has passed, or rest"))?;
    if from_scroll {
        return check_reads(scene, me, sheet);
    }
    let has_scroll = scroll_of(scene.character(me)?, spell).is_some();
    let fix = if has_scroll { "cast it with `scroll` on, or `copy` it" } else { "`learn` it first" };
    scene.forbid(!sheet.knows(spell), || format!("{name} does not know {spell}; {fix}"))?;
    scene.forbid(sheet.spheres.is_empty(), || {
        format!("{name} has no Magical Aptitude; `edit` the sheet to give a sphere, or read a scroll")
    })
}

pub(super) fn check_reads(scene: &mut Scene, me: Id, sheet: &Caster) -> Result<()> {
    let name = scene.name(me);
    scene.forbid(!sheet.reads_script, || {
        format!("{name} cannot read the arcane script; give the scroll to someone who can")
    })
}

pub(super) fn check_scroll(scene: &mut Scene, me: Id, spell: &str) -> Result<()> {
    let (name, missing) = (scene.name(me), scroll_of(scene.character(me)?, spell).is_none());
    scene.forbid(missing, || format!("{name} has no scroll of {spell}; `add-scroll` gives one"))
}

/// Something that keeps a caster from rolling Magic.
#[derive(Clone, Copy)]
pub(super) struct Hindrance {
    pub(super) cause: &'static str,
    pub(super) fix: &'static str,
}

/// Worst first.
pub(super) fn hindrances(scene: &Scene, me: Id, from_scroll: bool) -> Result<impl Iterator<Item = Hindrance> + use<>> {
    let sheet = scene.sheet::<Ubiquity>(me)?;
    let all = [
        (health::is_dead(scene, me), "is dead", "only the GM can change that"),
        (sheet.is_unconscious(), "is unconscious", "they must rest, `heal` or `recover` first"),
        (scene.character(me)?.mark(mark::HELD) > 0, "is held by a spell", "they must `struggle` free first"),
        (sheet.silenced, "cannot speak", "`edit` the sheet when they can"),
        (sheet.hands_bound && !from_scroll, "has no free hands", "`edit` the sheet when they have, or read a scroll"),
    ];
    Ok(all.into_iter().filter(|(holds, ..)| *holds).map(|(_, cause, fix)| Hindrance { cause, fix }))
}

/// Reads the [`target_fields`] into a cast.
pub(super) fn take_aim(scene: &mut Scene, me: Id, cast: &mut Invocation, filled: &Filled) -> Result<()> {
    cast.targets = filled.several("targets").iter().map(|name| scene.table.find(name)).collect::<Result<_>>()?;
    cast.nameless = Within::clamped(filled.number("nameless"));
    cast.defense = Within::clamped(filled.number("defense"));
    let count = cast.target_count();
    if count > limits::SUPPLIES {
        refuse!("{count} targets are past the limit of {}; choose fewer", limits::SUPPLIES);
    }
    if cast.touched.is_some() {
        cast.targets.iter().try_for_each(|id| check_may_be_undead(scene, *id, &cast.spell))?;
    }
    let Some(most) = scene.pack::<Ubiquity>().spell(&cast.spell)?.1.targets.map(Within::get) else { return Ok(()) };
    let reach = if most == 0 { "only its caster".into() } else { words::count(most, "target", "targets") };
    let only_me = count == 1 && cast.targets == [me];
    let aim = cast.aim(scene).unwrap_or_default();
    let fix =
        if cast.nameless.get() > 0 { "give fewer `targets`, or lower `nameless`" } else { "give fewer `targets`" };
    scene.forbid(count > most && !only_me, || {
        format!("{} reaches {reach}, but would be aimed at {aim}; {fix}", cast.spell)
    })
}

/// Catches a friend named as a target. The GM's characters, and those with no system, may be anything.
fn check_may_be_undead(scene: &mut Scene, id: Id, spell: &str) -> Result<()> {
    let is_unknown = scene.is_hidden(id) || scene.character(id)?.system == Common::INFO.key;
    let name = scene.name(id);
    scene.forbid(!is_unknown && !health::is_undead(scene, id), || {
        format!("{name} is not undead, and only the undead resist {spell}; to hide {name}, give `touched` instead")
    })
}
