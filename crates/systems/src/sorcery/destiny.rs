//! The Destiny pool, which the whole table shares.

use std::fmt;

use serde::{Deserialize, Serialize};
use spellwright_engine::Who;
use spellwright_kit::{
    Action, Field, Filled, Form, Id, Line, Offer, Result, Scene, Tone, Widget, input, limits, refuse, words,
};

use super::{
    Sorcery,
    dice::{self, Check, DARK, LIGHT},
};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Destiny {
    light: u16,
    dark: u16,
    /// Who has rolled this game night.
    rolled: Vec<Id>,
    /// The points came with the samples, and give way to the first real roll.
    sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Side {
    Light,
    Dark,
}

impl Side {
    pub(super) fn other(self) -> Side {
        if self == Side::Light { Side::Dark } else { Side::Light }
    }

    pub(super) fn lane(self) -> usize {
        if self == Side::Light { LIGHT } else { DARK }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Side::Light { "light" } else { "dark" })
    }
}

impl fmt::Display for Destiny {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} light, {} dark", self.light, self.dark)
    }
}

fn pool(scene: &Scene) -> Destiny {
    scene.shared::<Sorcery>().unwrap_or_default()
}

pub(super) fn has(scene: &Scene, side: Side) -> bool {
    let pool = pool(scene);
    (if side == Side::Light { pool.light } else { pool.dark }) > 0
}

/// Flips a point to the other side. `why` is a clause that can begin a sentence.
pub(super) fn spend(scene: &mut Scene, side: Side, why: &str) -> Result<()> {
    if !has(scene, side) {
        return scene.forbid(true, || {
            format!(
                "{why}, but there is no {side} Destiny Point to flip; roll for Destiny, or wait for one to flip back"
            )
        });
    }
    let mut pool = pool(scene);
    let (from, to) =
        if side == Side::Light { (&mut pool.light, &mut pool.dark) } else { (&mut pool.dark, &mut pool.light) };
    (*from, *to) = (*from - 1, to.saturating_add(1));
    scene.say(format!("{why}: a {side} Destiny Point flips ({pool})."));
    scene.let_slip(format!("A {side} Destiny Point flips ({pool})."));
    scene.share::<Sorcery>(&pool);
    Ok(())
}

/// So that the samples can pay for a spell at once.
pub(super) fn seed(scene: &mut Scene) {
    if !has(scene, Side::Light) && !has(scene, Side::Dark) {
        scene.share::<Sorcery>(&Destiny { light: 2, dark: 1, rolled: Vec::new(), sample: true });
    }
}

pub(super) fn empty(scene: &mut Scene) {
    scene.share::<Sorcery>(&Destiny::default());
    scene.say("The Destiny pool is emptied. Every player rolls for it as the next game night begins.");
}

/// The players' characters, of any system, who have not rolled this game night.
fn yet_to_roll(scene: &Scene) -> Vec<Id> {
    let rolled = pool(scene).rolled;
    scene
        .table
        .present()
        .filter(|(id, character)| !character.hidden && !rolled.contains(id))
        .map(|(id, _)| id)
        .collect()
}

pub(super) fn draw(scene: &Scene) -> Widget {
    let (pool, gm) = (pool(scene), scene.actor == Who::Gm);
    let flip = |side: Side| Offer::now(format!("Spend {side}"), "flip", input([("side", side)]));
    let offers = [
        (pool.light > 0).then(|| flip(Side::Light)),
        (gm && pool.dark > 0).then(|| flip(Side::Dark)),
        (gm && !yet_to_roll(scene).is_empty()).then(|| Offer::now("Roll for all", "destiny-all", Default::default())),
    ];
    let offers = offers.into_iter().flatten().collect();
    Widget::Tokens { label: "Destiny".into(), light: pool.light.into(), dark: pool.dark.into(), offers }
}

pub(super) fn actions() -> Vec<Action> {
    let own_form = |scene: &Scene, me: Id| {
        let form = Form::new("Roll for Destiny", []).help("Once each game night; the pips join the pool.");
        Ok(form.rolls().when(yet_to_roll(scene).contains(&me)))
    };
    let all_form = |scene: &Scene| {
        let form = Form::new("Roll Destiny for all", []).help("Rolls for every player who has not this game night.");
        Ok(form.gm().rolls().when(!yet_to_roll(scene).is_empty()))
    };
    vec![
        Action::new("destiny", own_form, |scene, me, _| roll(scene, me)).for_anyone(),
        Action::table("destiny-all", all_form, |scene, _| roll_for_all(scene)),
        Action::table("flip", |_| Ok(flip_form()), flip),
        Action::table("set-destiny", |scene| Ok(set_form(&pool(scene))), set),
    ]
}

fn roll(scene: &mut Scene, me: Id) -> Result<()> {
    let (name, mut pool) = (scene.name(me), pool(scene));
    scene.forbid(scene.is_hidden(me), || format!("{name} is the GM's character; only players roll for Destiny"))?;
    scene.forbid(pool.rolled.contains(&me), || {
        format!("{name} has rolled for Destiny this game night; roll again once the GM ends it")
    })?;
    if pool.sample {
        pool = Destiny::default();
        scene.say("The points that came with the samples are put away.");
    }
    let rolled = scene.roll(&scene.pack::<Sorcery>().dice.pool(Check { force: 1, ..Check::default() }.dice()))?;
    pool.light = pool.light.saturating_add(rolled.tally[LIGHT] as u16);
    pool.dark = pool.dark.saturating_add(rolled.tally[DARK] as u16);
    // Players can read the pool.
    pool.rolled.extend((!scene.is_hidden(me)).then_some(me));
    scene.share::<Sorcery>(&pool);
    scene.say(Line::from(format!("{name} rolls for Destiny: {} ({pool}).", dice::tell(&rolled))).with(rolled));
    Ok(())
}

fn roll_for_all(scene: &mut Scene) -> Result<()> {
    let waiting = yet_to_roll(scene);
    if waiting.is_empty() {
        refuse!("everyone has rolled for Destiny; end the game night to empty the pool");
    }
    waiting.into_iter().try_for_each(|id| roll(scene, id))
}

fn flip_form() -> Form {
    let side = Field::choice("side", "Side", ["light", "dark"]).default("light");
    Form::new("Spend a Destiny Point", [side, Field::text("for", "What for").optional()])
        .help("Light is for the players, and dark for the GM.")
}

fn flip(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let (side, who) =
        if filled.text("side") == "dark" { (Side::Dark, "the GM calls") } else { (Side::Light, "the players call") };
    if side == Side::Dark && scene.actor != Who::Gm {
        refuse!("only the GM spends dark Destiny Points; spend a light one");
    }
    let purpose = filled.maybe_text("for").map(|purpose| format!(" for {purpose}")).unwrap_or_default();
    spend(scene, side, &words::capital(&format!("{who} on Destiny{purpose}")))
}

fn set_form(pool: &Destiny) -> Form {
    let side = |name: &str, now: u16| {
        Field::number(name, &words::capital(name), 0, limits::TOTAL).default(i32::from(now).min(limits::TOTAL))
    };
    Form::new("Set the Destiny pool", [side("light", pool.light), side("dark", pool.dark)]).gm().overwrites()
}

fn set(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let pool = Destiny {
        light: filled.number("light") as u16,
        dark: filled.number("dark") as u16,
        sample: false,
        ..pool(scene)
    };
    scene.say(Line::new(Tone::Overruled, format!("The GM sets the Destiny pool to {pool}.")));
    scene.share::<Sorcery>(&pool);
    Ok(())
}
