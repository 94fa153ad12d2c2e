//! Rolling on the disaster table, and what its rows can do to a sheet.

use spellwright_kit::{Id, Line, Mistake, Result, RollTable, Scene, TableRow, Tone, names};

use super::{
    Masteries,
    caster::{Caster, ingredients, luck_dice, move_die, raise},
    die::MagicDie,
};

enum Does {
    Die(fn(MagicDie) -> MagicDie),
    /// Changes the sheet, and gives the words that follow the caster's name.
    Sheet(fn(&mut Caster) -> String),
}

const DOES: [(&str, Does); 8] = [
    ("deplete", Does::Die(|die| die.depleted(1))),
    ("deprive", Does::Die(|die| MagicDie { now: MagicDie::DEPRIVED, ..die })),
    ("restore", Does::Die(MagicDie::restored)),
    (
        "boon",
        Does::Sheet(|caster| {
            raise(&mut caster.boon, 1);
            "stores a boon of 1 step".into()
        }),
    ),
    (
        "spoil",
        Does::Sheet(|caster| {
            let lost = caster.ingredients - caster.ingredients / 2;
            caster.ingredients -= lost;
            format!("loses {}", ingredients(lost))
        }),
    ),
    (
        "drain",
        Does::Sheet(|caster| {
            caster.artifacts.iter_mut().for_each(|artifact| artifact.charged = false);
            "has no charged artifact left".into()
        }),
    ),
    ("jinx", Does::Sheet(|caster| format!("loses {}", luck_dice(std::mem::take(&mut caster.luck.left))))),
    (
        "price",
        Does::Sheet(|caster| {
            raise(&mut caster.prices_owed, 1);
            "owes a price, for the Referee to name".into()
        }),
    ),
];

fn does(name: &str) -> Result<&'static Does> {
    names::find("change to a sheet called", name, DOES.iter().map(|(name, does)| (*name, does)))
}

pub(super) fn check(table: &RollTable) -> Result<(), Mistake> {
    table.check(&["disasters"])?;
    for (place, name) in (1..).zip(&table.rows).filter_map(|(place, row)| Some((place, row.does.as_ref()?))) {
        does(name).map_err(|why| Mistake::new(["disasters", "rows", &format!("{place}"), "does"], why.message))?;
    }
    Ok(())
}

/// Rolls a disaster for a caster. With `applies` off, it leaves their sheet alone.
pub(super) fn roll(scene: &mut Scene, me: Id, applies: bool) -> Result<()> {
    let pack = scene.pack::<Masteries>();
    let (line, rows) = pack.disasters.draw(scene, "masteries.disasters", "Disaster")?;
    scene.say(line.gm_only(pack.secret_disasters));
    rows.into_iter().filter(|_| applies).try_for_each(|row| apply(scene, me, row))
}

fn apply(scene: &mut Scene, me: Id, row: &TableRow) -> Result<()> {
    let line = match row.does.as_deref().map(does).transpose()? {
        None => None,
        Some(Does::Die(change)) => move_die(scene, me, change)?,
        Some(Does::Sheet(change)) => {
            let words = scene.edit::<Masteries, _>(me, change)?;
            Some(Line::new(Tone::Mixed, format!("{} {words}.", scene.name(me))))
        }
    };
    let secret = scene.pack::<Masteries>().secret_disasters;
    line.into_iter().for_each(|line| scene.say(line.gm_only(secret)));
    Ok(())
}
