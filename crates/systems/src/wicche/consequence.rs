//! What the GM adds to a waver or a failure: picked, rolled or written.

use spellwright_kit::{Field, Filled, Form, Id, Line, Pick, Result, Scene, TableRow, Tone, Within, names, words};

use super::{
    Wicche,
    pack::{Marks, Pack},
};

/// What a row of the table does to the sheet.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Toll {
    Fatigue,
    Exhaustion,
}

impl Toll {
    pub(super) const NAMED: [(&str, Toll); 2] = [("fatigue", Toll::Fatigue), ("exhaustion", Toll::Exhaustion)];

    fn of(row: &TableRow) -> Option<Toll> {
        names::find("toll", row.does.as_deref()?, Toll::NAMED).ok()
    }
}

/// A row can be picked by its place, or by the word before its colon.
fn picks(pack: &Pack) -> impl Iterator<Item = (Pick, &TableRow)> {
    (1..).zip(&pack.consequences.rows).map(|(place, row): (usize, _)| {
        let (title, rest) = row.text.split_once(':').unwrap_or((&row.text, ""));
        let title = words::excerpt(title.trim());
        (Pick::new(format!("{place}. {title}").trim_end(), rest.trim()).or(place).or(title), row)
    })
}

pub(super) fn form(pack: &Pack) -> Form {
    let fields = [
        Field::choice("pick", "Pick one", picks(pack).map(|(pick, _)| pick)).optional(),
        Field::note("write", "Or write your own"),
        Field::flag("miscast", "The spell is miscast").help("It goes off, but not as meant.").rare(),
        Field::number("fatigue", "Extra fatigue", 0, pack.fatigue_clock.get()).optional().rare(),
        Field::flag("exhaust", "Exhausted at once").rare(),
    ];
    Form::new("Add a consequence", fields)
        .id("consequence")
        .help(format!("Leave it all empty to roll {} on the table.", pack.consequences.dice))
        .gm()
        .rolls()
}

pub(super) fn miscast() -> Line {
    Line::new(Tone::Bad, "The GM rules that the spell is miscast: it goes off, but not as meant.")
}

pub(super) fn inflict(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    let (pack, name) = (scene.pack::<Wicche>(), scene.name(me));
    let (fatigue, exhaust) = (filled.maybe_number("fatigue"), filled.flag("exhaust"));
    if filled.flag("miscast") {
        scene.say(miscast());
    }
    let picked = picks(&pack).filter(|(pick, _)| pick.value == filled.text("pick"));
    let mut rows: Vec<&TableRow> = picked.map(|(_, row)| row).collect();
    let texts: Vec<&str> = rows.iter().map(|row| row.text.as_str()).chain(filled.maybe_text("write")).collect();
    if !texts.is_empty() {
        scene.say(Line::new(Tone::Mixed, format!("A consequence for {name}. {}", texts.join(" "))));
    } else if exhaust || fatigue.is_some_and(|ticks| ticks > 0) {
        scene.say(Line::new(Tone::Mixed, format!("A consequence for {name}: more fatigue.")));
    } else if !filled.flag("miscast") {
        let (line, drawn) =
            pack.consequences.draw(scene, "wicche.consequences", &format!("A consequence for {name}"))?;
        scene.say(line);
        rows = drawn;
    }
    let does = |toll| rows.iter().any(|row| Toll::of(row) == Some(toll));
    let listed = if does(Toll::Fatigue) { pack.extra_fatigue } else { Within::default() };
    let marks = Marks {
        fatigue: fatigue.map_or(listed, Within::clamped),
        exhausts: exhaust || does(Toll::Exhaustion),
        ..Marks::default()
    };
    if let Some(said) = scene.edit::<Wicche, _>(me, |caster| caster.tire(marks, &pack))? {
        scene.say(Line::new(Tone::Bad, said));
    }
    Ok(())
}
