//! What a character does outside a spell: skill checks, harm and recovery, and spending XP.

use spellwright_kit::{Action, Field, Filled, Form, Id, Pick, Result, Scene, limits, names, refuse, words};

use super::{
    Sorcery,
    caster::{COOL, Caster, DISCIPLINE, MOST_HARM, MOST_XP},
    check,
    dice::Check,
    difficulty::Difficulty,
    harm::{self, Harm},
    pack::Pack,
    street::sensing,
};

const HIGH_MAGICK: &str = "High Magick";

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new("check", check_form, check),
        Action::new("recover", recover_form, recover),
        Action::new("hurt", |_, _| Ok(hurt_form()), hurt),
        Action::new("heal", |_, _| Ok(Form::new("Heal", amounts())), heal),
        Action::new(
            "injure",
            |_, _| Ok(injure_form()),
            |scene, me, filled| harm::injure(scene, me, filled.number("bonus")),
        ),
        // Not `hurt` and `heal`, which other systems have for their own characters.
        Action::new("set-harm", set_harm_form, set_harm).for_anyone(),
        Action::new("learn", learn_form, learn),
        Action::new("award", |_, _| Ok(award_form()), award),
    ]
}

fn check_form(scene: &Scene, me: Id) -> Result<Form> {
    let fields = [
        Field::choice("skill", "Skill", scene.pack::<Sorcery>().skills.keys()),
        Difficulty::field().default("average"),
        Field::flag("destiny", "Upgrade it with a light Destiny Point"),
        Field::flag("attack", "It is an attack").help("Committed Sense dice act on it.").rare(),
        Field::choice("against", "An attack on", scene.others(Some(me))).optional().rare(),
    ];
    Ok(Form::new(
        "Make a skill check",
        fields.into_iter().chain(check::modifier_fields(Check::default()).map(Field::rare)),
    )
    .rolls())
}

fn check(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    harm::check_standing(scene, me)?;
    let mut extra = check::modifiers(filled);
    if filled.flag("destiny") {
        extra.skill_upgrades += check::call_on_destiny(scene, me)?;
    }
    let against = filled.maybe_text("against").map(|name| scene.table.find(name)).transpose()?;
    if filled.flag("attack") || against.is_some() {
        extra = sensing::on_attack(scene, me, against.as_slice(), extra);
        sensing::spend(scene, me, against.as_slice())?;
    }
    let difficulty = Difficulty::read(filled).unwrap_or_default();
    check::make_against(scene, me, against, filled.text("skill"), difficulty, extra).map(drop)
}

fn recover_form(scene: &Scene, me: Id) -> Result<Form> {
    let (pack, caster) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?);
    let size = |skill: &str| {
        let Check { characteristic, ranks, .. } = caster.skill(&pack, skill);
        (characteristic.max(ranks), characteristic.min(ranks))
    };
    let better = if size(COOL) > size(DISCIPLINE) { COOL } else { DISCIPLINE };
    Ok(Form::new("Recover strain", [Field::choice("skill", "Skill", [DISCIPLINE, COOL]).default(better)])
        .help("After an encounter, a Simple check heals 1 strain for each success.")
        .rolls()
        .when(caster.strain > 0 && !caster.recovered))
}

fn recover(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (name, caster) = (scene.name(me), scene.sheet::<Sorcery>(me)?);
    scene.forbid(scene.table.casts.contains_key(&me), || {
        format!("{name} is in the middle of a cast; finish it first")
    })?;
    scene.check_not_helping(me)?;
    scene.forbid(caster.recovered, || format!("{name} has already recovered; try again once the scene ends"))?;
    scene.edit::<Sorcery, _>(me, |caster| caster.recovered = true)?;
    let successes = check::make(scene, me, filled.text("skill"), Difficulty::default(), Check::default())?;
    Harm::Strain.heal(scene, me, successes)
}

fn amounts() -> [Field; 2] {
    ["strain", "wounds"].map(|name| Field::number(name, &words::capital(name), 0, limits::TOTAL).default(0))
}

fn hurt_form() -> Form {
    let damage = Field::number("damage", "Damage", 0, limits::TOTAL).default(0).help("Wounds that Soak reduces.");
    Form::new("Take strain or wounds", amounts().into_iter().chain([damage]))
}

fn hurt(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let [strain, wounds, damage] = ["strain", "wounds", "damage"].map(|name| filled.number(name));
    if strain + wounds + damage == 0 {
        refuse!("that is no harm; give some strain, wounds or damage");
    }
    Harm::Strain.deal(scene, me, strain)?;
    Harm::Wounds.deal(scene, me, wounds)?;
    harm::hit(scene, me, damage)
}

fn heal(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    if filled.number("strain") + filled.number("wounds") == 0 {
        refuse!("that heals nothing; give some strain or wounds");
    }
    Harm::Strain.heal(scene, me, filled.number("strain"))?;
    Harm::Wounds.heal(scene, me, filled.number("wounds"))
}

fn set_harm_form(scene: &Scene, me: Id) -> Result<Form> {
    let Caster { strain, wounds, .. } = Caster::of(scene, me);
    let field = |(name, now): (&str, i32)| Field::number(name, &words::capital(name), 0, MOST_HARM).default(now);
    let form = Form::new("Set Sorcery's strain and wounds", [("strain", strain), ("wounds", wounds)].map(field));
    Ok(form.gm().overwrites().when(scene.maybe_sheet::<Sorcery>(me).is_none()))
}

fn set_harm(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let strain = Harm::Strain.set(scene, me, filled.number("strain"))?;
    if !Harm::Wounds.set(scene, me, filled.number("wounds"))? && !strain {
        refuse!("those are the numbers already; change the strain or the wounds");
    }
    harm::edited(scene, me)
}

fn injure_form() -> Form {
    Form::new("Roll a critical injury", [Field::number("bonus", "Added to the roll", 0, limits::TOTAL).default(0)])
        .rolls()
}

/// What they could buy next, XP allowing.
fn next_lessons(pack: &Pack, caster: &Caster) -> Vec<Pick> {
    let high = (!caster.high_magick).then(|| Pick::new(HIGH_MAGICK, format!("{} XP: rituals", pack.high_magick_xp)));
    let open =
        pack.street.lessons().into_iter().filter(|one| one.is_open_to(caster) && !caster.owns(one.power, one.number));
    high.into_iter().chain(open.map(|one| Pick::new(one.name(), format!("{} XP: {}", one.xp, one.text)))).collect()
}

fn learn_form(scene: &Scene, me: Id) -> Result<Form> {
    let caster = scene.sheet::<Sorcery>(me)?;
    let lessons = next_lessons(&scene.pack::<Sorcery>(), &caster);
    let any = !lessons.is_empty() && caster.xp > 0;
    Ok(Form::new("Spend XP", [Field::hinted("what", "On", lessons)])
        .help(format!("{} XP to spend.", caster.xp))
        .when(any))
}

fn learn(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, mut caster, who) = (scene.pack::<Sorcery>(), scene.sheet::<Sorcery>(me)?, scene.name(me));
    let lessons: Vec<_> = pack.street.lessons().into_iter().map(|lesson| (lesson.name(), lesson)).collect();
    let all = [(HIGH_MAGICK, None)].into_iter().chain(lessons.iter().map(|one| (one.0.as_str(), Some(one))));
    let (what, xp, known) = match names::find("power or upgrade", filled.text("what"), all)? {
        None => (HIGH_MAGICK.into(), pack.high_magick_xp.get(), std::mem::replace(&mut caster.high_magick, true)),
        Some((name, lesson)) => {
            scene.forbid(!lesson.is_open_to(&caster), || {
                let after: Vec<String> = lesson.after.iter().map(|number| lesson.name_of(*number)).collect();
                format!("{name} is not linked to anything that {who} owns; buy {} first", words::either(&after))
            })?;
            let known = !caster.powers.entry(lesson.power.into()).or_default().insert(lesson.number);
            (format!("{name} ({})", lesson.text), lesson.xp, known)
        }
    };
    if known {
        refuse!("{who} already has {what}; choose something else");
    }
    scene.forbid(caster.magic_rating < pack.least_magic_rating.get(), || {
        format!("{what} needs Magic Rating {}; raise {who}'s first", pack.least_magic_rating)
    })?;
    scene.forbid(caster.xp < xp, || format!("{what} costs {xp} XP and {who} has {}; earn more first", caster.xp))?;
    let paid = xp.min(caster.xp);
    caster.xp -= paid;
    scene.say(format!("{who} learns {what} for {paid} XP, leaving {}.", caster.xp));
    scene.put::<Sorcery>(me, &caster)
}

fn award_form() -> Form {
    Form::new("Award XP", [Field::number("xp", "XP", 1, limits::TOTAL)]).gm()
}

fn award(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let xp = scene.edit::<Sorcery, _>(me, |caster| {
        caster.xp = (caster.xp + filled.number("xp")).min(MOST_XP);
        caster.xp
    })?;
    scene.say(format!("{} earns {} XP, and has {xp} to spend.", scene.name(me), filled.number("xp")));
    Ok(())
}
