//! Paths, the colours of spells, and what it costs to cast across them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_kit::{Field, Filled, Form, Id, Line, Result, Scene, Tone};

use super::{
    Sorcery,
    caster::Caster,
    destiny::{self, Side},
    harm::{self, Harm},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Path {
    White,
    Black,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Colour {
    White,
    Black,
    Neutral,
}

impl Path {
    pub(super) fn name(self) -> &'static str {
        match self {
            Path::White => "white",
            Path::Black => "black",
            Path::None => "none",
        }
    }

    pub(super) fn field(default: Path) -> Field {
        Field::choice("path", "Path", ["white", "black", "none"]).default(default.name())
    }

    pub(super) fn read(filled: &Filled) -> Path {
        [Path::White, Path::Black].into_iter().find(|path| path.name() == filled.text("path")).unwrap_or(Path::None)
    }

    /// The pips that are this caster's own.
    pub(super) fn side(self) -> Side {
        if self == Path::Black { Side::Dark } else { Side::Light }
    }
}

const COLOURS: [Colour; 3] = [Colour::White, Colour::Black, Colour::Neutral];

impl Colour {
    pub(super) fn field() -> Field {
        Field::choice("colour", "Colour", COLOURS.map(|colour| colour.to_string()))
            .help("Left empty, a harmful spell is black and any other is neutral.")
            .optional()
            .rare()
    }

    pub(super) fn read(filled: &Filled) -> Option<Colour> {
        COLOURS.into_iter().find(|one| one.to_string() == filled.text("colour"))
    }

    pub(super) fn usual(harmful: bool) -> Colour {
        if harmful { Colour::Black } else { Colour::Neutral }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub(super) fn check_colour(scene: &mut Scene, colour: Colour, harmful: bool) -> Result<()> {
    scene
        .forbid(harmful && colour == Colour::White, || "harmful magick is never white; make it black or neutral".into())
}

/// A player may call harmful magick neutral, but the table must hear of it if that spares them their path's cost.
pub(super) fn note_lenience(scene: &mut Scene, me: Id) {
    let path = Caster::of(scene, me).path;
    if price(scene, path, Colour::Black) != price(scene, path, Colour::Neutral) {
        let text =
            "Harmful magick is usually black. Calling it neutral spares the path's cost, unless the GM overrules.";
        scene.say(Line::new(Tone::Mixed, text));
    }
}

/// Checks that a spell of this colour may begin, and pays for it. False if paying fells the caster.
pub(super) fn pay(scene: &mut Scene, me: Id, colour: Colour, harmful: bool) -> Result<bool> {
    harm::check_standing(scene, me)?;
    check_colour(scene, colour, harmful)?;
    let (name, caster) = (scene.name(me), scene.sheet::<Sorcery>(me)?);
    let Some(strain) = price(scene, caster.path, colour) else { return Ok(true) };
    let why = match caster.path {
        Path::None => format!("{name} follows no path"),
        path => format!("{name} casts {colour} magick from the {} path", path.name()),
    };
    destiny::spend(scene, Side::Light, &why)?;
    Harm::Strain.deal(scene, me, strain)?;
    let felled = !caster.is_down() && strain > caster.room();
    if felled {
        scene.say(Line::new(Tone::Bad, "The spell never begins, and the Destiny Point stays spent."));
    }
    Ok(!felled)
}

/// The strain that comes with a Destiny flip, or `None` if the spell is free.
fn price(scene: &Scene, path: Path, colour: Colour) -> Option<i32> {
    match (path, colour) {
        (Path::None, _) => Some(0),
        (Path::White, Colour::Black) | (Path::Black, Colour::White) => {
            Some(scene.pack::<Sorcery>().off_path_strain.get())
        }
        _ => None,
    }
}

pub(super) fn recolour_form(now: Colour) -> Form {
    let colour = Field::choice("colour", "Colour", COLOURS.map(|colour| colour.to_string())).default(now);
    Form::new("Overrule the colour", [colour]).id("colour").help("The path's cost is paid or given back to match.").gm()
}

/// The GM changes an open cast's colour. False if the new price fells the caster.
pub(super) fn recolour(scene: &mut Scene, me: Id, colour: &mut Colour, filled: &Filled) -> Result<bool> {
    let (path, ruled) = (scene.sheet::<Sorcery>(me)?.path, Colour::read(filled).unwrap_or(*colour));
    scene.say(Line::new(Tone::Overruled, format!("The GM rules that the spell is {ruled}.")));
    match (price(scene, path, std::mem::replace(colour, ruled)), price(scene, path, ruled)) {
        (None, Some(_)) => return pay(scene, me, ruled, false),
        (Some(strain), None) => {
            if destiny::has(scene, Side::Dark) {
                destiny::spend(scene, Side::Dark, "Its price is given back")?;
            }
            Harm::Strain.heal(scene, me, strain)?;
        }
        _ => {}
    }
    Ok(true)
}
