//! What can happen to an open cast besides its own rolls and choices.

use spellwright_kit::{
    At, Cast, Field, Filled, Form, Id, Line, Moment, Result, Scene, Tone, Turn, Within, limits, names, refuse, words,
};

use super::{
    Ubiquity, begin,
    cast::Invocation,
    machine::Casting,
    spell::extras,
    stage::{Choice, Failure, MOST_BURN, MOST_DAMAGE, MOST_DICE, Progress, Split, Stage},
};

/// The triggers by which an open cast learns what has happened to its caster.
pub(super) mod trigger {
    pub(crate) const HURT: &str = "outside damage";
    pub(crate) const HELD: &str = "held by a spell";
    pub(crate) const DEFENDS: &str = "active defense";
}

const CAUSES: [(&str, Failure); 3] =
    [("damage", Failure::Wounded), ("other-action", Failure::Neglected), ("let-go", Failure::GaveUp)];

pub(super) fn forms(cast: &Invocation, at: At<'_, Invocation>) -> Vec<Form> {
    let (stage, rules) = (at.state, at.machine.rules);
    let is_held = matches!(stage, Stage::Holding { .. });
    let mut forms = Vec::new();
    if let Stage::Soothing { burn, extras } = stage {
        forms.push(spend_form(at.machine, burn, extras));
    }
    if matches!(stage, Stage::Gathering(_) | Stage::Pausing(_)) {
        let help = format!(
            "Walking or defending adds {} to the Total, and takes a Willpower roll of {}.",
            rules.distraction, rules.concentration
        );
        forms.push(Form::new("Do something else as well", []).id("distract").help(help));
    }
    if stage.can_be_lost() {
        let cause = Field::choice("cause", "Cause", CAUSES.map(|(name, _)| name)).default("damage");
        forms.push(Form::new("Lose the spell", [cause]).id("interrupt").help("Damage put on the sheet does this too."));
    }
    if is_held {
        forms.push(Form::new("Hold it another round", []).id("wait"));
    }
    if stage.can_be_lost() {
        forms.extend((!cast.holding).then(|| Form::new("Hold it when it is ready", []).id("hold")));
        forms.push(Form::new("Change the targets", begin::target_fields(at.scene, cast)).id("aim"));
    }
    forms.push(Form::new("Overrule the cast", overrule_fields(cast, stage)).id("overrule").gm().overwrites());
    forms
}

fn spend_form(machine: &Casting, burn: i32, extras: i32) -> Form {
    let price = machine.rules.extras_per_damage.get();
    let amounts = [
        ("burn", "Extras on Burn".to_owned(), burn.min(extras)),
        ("dice", "Extras on Opposed Dice".into(), if machine.opposed > 0 { extras } else { 0 }),
        (
            "damage",
            format!("Damage added, at {price} extras each"),
            if machine.damage > 0 { extras / price } else { 0 },
        ),
        ("use", "Extras on the spell's own use".into(), machine.uses().last().map_or(0, |most| extras.min(*most))),
        ("style", "Style on Burn".into(), burn.min(machine.style)),
        ("pass", "Burn passed on".into(), burn.min(machine.passes())),
    ];
    let field = |(name, label, most): (&str, String, i32)| Field {
        rare: most == 0,
        ..Field::number(name, &label, 0, most).default(0)
    };
    Form::new("Spend it all at once", amounts.map(field)).id("spend").help("Extras that are not spent are lost.")
}

fn overrule_fields(cast: &Invocation, stage: Stage) -> Vec<Field> {
    let number = |name, label, most, now: i32| Field::number(name, label, 0, most).default(now);
    let burn = |now| number("burn", "Burn", MOST_BURN, now);
    let spare = |now| number("extras", "Extras", limits::DICE, now);
    match stage {
        Stage::Gathering(so_far) | Stage::Pausing(so_far) | Stage::Steadying(so_far) => vec![
            Field::choice("outcome", "The casting", ["succeeds", "fails"]).optional(),
            number("successes", "Successes so far", limits::TOTAL, so_far.successes),
            Field::number("total", "Spell Total", 1, limits::TOTAL).default(cast.total),
            number("rounds", "Rounds of Burn", limits::TOTAL, so_far.rounds),
        ],
        Stage::Soothing { burn: due, extras } => vec![burn(due), spare(extras)],
        Stage::Styling { burn: due, .. } | Stage::Passing { burn: due, .. } => vec![burn(due)],
        Stage::Shaping { extras } | Stage::Harming { extras } | Stage::Aiming { extras, .. } => vec![spare(extras)],
        Stage::Holding { dice, damage, .. } | Stage::Opposing { dice, damage } => {
            vec![number("dice", "Opposed Dice", MOST_DICE, dice), number("damage", "Damage", MOST_DAMAGE, damage)]
        }
        Stage::Defending { .. } | Stage::Over => vec![Field::choice("outcome", "This target is", ["hit", "missed"])],
    }
}

pub(super) fn happen(
    cast: &mut Invocation,
    scene: &mut Scene,
    me: Id,
    stage: Stage,
    event: &str,
    filled: &Filled,
) -> Result<Turn<Invocation>> {
    let name = scene.name(me);
    Ok(match (event, stage) {
        ("spend", Stage::Soothing { burn, extras: spare }) => {
            let [on_burn, style, pass, shape, damage, dice] =
                ["burn", "style", "pass", "use", "damage", "dice"].map(|field| filled.number(field) as u8);
            let split = Split { burn: on_burn, style, pass, shape, damage, dice };
            let machine = cast.machine(scene, me)?;
            if !machine.affords(stage, split) {
                refuse!("{}", why_unaffordable(&machine, split, burn, spare));
            }
            Turn::Choose(Choice::Split(split))
        }
        ("distract", _) => distract(cast, scene, stage, &format!("{name} does something else as well")),
        ("interrupt", _) => Turn::Choose(Choice::Break(names::find("cause", filled.text("cause"), CAUSES)?)),
        ("wait", _) => {
            cast.rounds_ahead = cast.rounds_ahead.saturating_add(1);
            Turn::Choose(Choice::Wait)
        }
        ("hold", _) => {
            cast.holding = true;
            scene.say(format!("{name} means to hold {}.", cast.spell));
            match stage {
                Stage::Opposing { dice, damage } => Turn::Go(Stage::Holding { dice, damage, rounds: 0 }),
                _ => Turn::Stay,
            }
        }
        ("aim", _) => {
            begin::take_aim(scene, me, cast, filled)?;
            let aim = cast.aim(scene).unwrap_or_else(|| "nobody in particular".into());
            scene.say(format!("{name} aims {} at {aim}.", cast.spell));
            Turn::Stay
        }
        _ => overrule(cast, scene, stage, filled)?,
    })
}

fn why_unaffordable(machine: &Casting, split: Split, burn: i32, spare: i32) -> String {
    let (price, shape) = (machine.rules.extras_per_damage.get(), i32::from(split.shape));
    let cost = i32::from(split.burn) + i32::from(split.dice) + shape + price * i32::from(split.damage);
    let cancelled = i32::from(split.burn) + i32::from(split.style) + i32::from(split.pass);
    if cost > spare {
        let rate = if split.damage > 0 { format!(", at {price} for each point of damage") } else { String::new() };
        format!("that takes {}{rate}, and the cast has {}; spend fewer", extras(cost), extras(spare))
    } else if cancelled > burn {
        format!("that gets rid of {cancelled} Burn, and there is only {burn}; lower `burn`, `style` or `pass`")
    } else {
        let costs: Vec<String> = machine.uses().iter().map(i32::to_string).collect();
        format!("none of the spell's own uses costs {}; give `use` as {}", extras(shape), words::either(&costs))
    }
}

fn distract(cast: &mut Invocation, scene: &mut Scene, stage: Stage, what: &str) -> Turn<Invocation> {
    let (rounds, before) = (stage.progress().map(|so_far| so_far.rounds), cast.total);
    let rise = if std::mem::replace(&mut cast.distracted_after, rounds) == rounds {
        "has already risen this round".into()
    } else {
        cast.total = Within::clamped(before.get() + scene.pack::<Ubiquity>().casting.distraction.get());
        format!("rises from {before} to {}", cast.total)
    };
    scene.say(Line::new(Tone::Mixed, format!("{what}. The Spell Total {rise}.")));
    Turn::Choose(Choice::Distract)
}

fn overrule(cast: &mut Invocation, scene: &mut Scene, stage: Stage, filled: &Filled) -> Result<Turn<Invocation>> {
    let change = |field: Field| match filled.maybe_number(&field.name) {
        Some(now) if Some(now.to_string()) == field.default => None,
        Some(now) => Some(format!("{} set to {now}", field.label)),
        None => filled.maybe_text(&field.name).map(|outcome| format!("{} {outcome}", field.label)),
    };
    let changes: Vec<String> = overrule_fields(cast, stage).into_iter().filter_map(change).collect();
    if changes.is_empty() {
        refuse!("the cast stands at that already; give an outcome or a new number");
    }
    scene.say(Line::new(Tone::Overruled, format!("The GM overrules {}. {}.", cast.spell, changes.join(". "))));
    let [burn, spare, dice, damage] = ["burn", "extras", "dice", "damage"].map(|field| filled.number(field));
    let outcome = filled.text("outcome");
    Ok(Turn::Go(match stage {
        Stage::Gathering(_) | Stage::Pausing(_) | Stage::Steadying(_) => {
            cast.total = Within::clamped(filled.number("total"));
            let so_far = Progress { successes: filled.number("successes"), rounds: filled.number("rounds") };
            let (spare, rounds) = (so_far.successes - cast.total.get(), so_far.rounds as u16);
            match outcome {
                "fails" => return Ok(Turn::Choose(Choice::Fail { rounds })),
                _ if outcome == "succeeds" || spare >= 0 => {
                    return Ok(Turn::Choose(Choice::Finish { extras: spare.clamp(0, limits::DICE) as u8, rounds }));
                }
                _ if rounds == 0 => Stage::Gathering(so_far),
                _ => Stage::Pausing(so_far),
            }
        }
        Stage::Soothing { .. } => Stage::Soothing { burn, extras: spare },
        Stage::Styling { extras, .. } => Stage::Styling { burn, extras },
        Stage::Passing { extras, .. } => Stage::Passing { burn, extras },
        Stage::Shaping { .. } => Stage::Shaping { extras: spare },
        Stage::Harming { .. } => Stage::Harming { extras: spare },
        Stage::Aiming { damage, .. } => Stage::Aiming { extras: spare, damage },
        Stage::Holding { rounds, .. } => Stage::Holding { dice, damage, rounds },
        Stage::Opposing { .. } => Stage::Opposing { dice, damage },
        Stage::Defending { score, .. } => return Ok(Turn::Read(score - i32::from(outcome == "hit"))),
        Stage::Over => Stage::Over,
    }))
}

pub(super) fn time_passes(
    cast: &mut Invocation,
    scene: &mut Scene,
    me: Id,
    stage: Stage,
    moment: &Moment,
) -> Result<Turn<Invocation>> {
    let (name, is_gathering) = (scene.name(me), stage.progress().is_some());
    let broken = |why| Turn::Choose(Choice::Break(why));
    Ok(match moment {
        Moment::Trigger(what) if what == trigger::HURT => broken(Failure::Wounded),
        Moment::Trigger(what) if what == trigger::HELD => broken(Failure::Helpless),
        Moment::Trigger(what) if what == trigger::DEFENDS && is_gathering => {
            scene.forbid(matches!(stage, Stage::Steadying(_)), || {
                format!("{name} owes a Willpower roll for the last distraction; resume the cast and roll it first")
            })?;
            distract(cast, scene, stage, &format!("{name} defends while casting, and must roll Willpower"))
        }
        Moment::Round if cast.rounds_ahead > 0 => {
            cast.rounds_ahead -= 1;
            Turn::Stay
        }
        Moment::Round if matches!(stage, Stage::Holding { .. }) => Turn::Choose(Choice::Wait),
        // A game night may end in the middle of a fight.
        Moment::Round | Moment::Trigger(_) | Moment::Night => Turn::Stay,
        _ if is_gathering => broken(Failure::Neglected),
        _ => broken(Failure::HeldTooLong),
    })
}

/// Whether they have a cast open that has not yet reached its Total.
pub(super) fn is_gathering(scene: &Scene, me: Id) -> bool {
    scene.table.casts.get(&me).and_then(|cast| cast.state.open::<Stage>().ok()).and_then(Stage::progress).is_some()
}
