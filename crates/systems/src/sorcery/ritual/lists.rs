//! The rituals as a spreadsheet, and as the GM's form for a new one.

use std::sync::Arc;

use spellwright_kit::{Column, Field, Input, List, Pick, System, limits, words};

use super::charts::Design;
use crate::sorcery::{Sorcery, difficulty::Difficulty, pack::Pack};

pub(in crate::sorcery) fn rituals(pack: Arc<Pack>) -> List {
    let colours = [Pick::from("white"), Pick::from("neutral").or("grey").or("gray"), Pick::from("black")];
    let direct = "Leave it empty to take it from the charts.";
    let figures = [
        Column::new(difficulty_field().help(direct).optional().rare(), &["diff"]).sorting(),
        Column::new(Field::number("complexity", "Complexity", 1, limits::TOTAL).help(direct).optional().rare(), &[]),
        Column::new(Field::choice("colour", "Colour", colours).optional(), &["color", "path", "magick"]).sorting(),
    ];
    let time = Field::text("lasts_for", "Lasts for").help("Like 1 hour, in place of a Duration from the chart.");
    let rest = [
        Column::new(Field::flag("others_only", "Others only").help("The leader cannot be its target.").rare(), &[]),
        Column::new(Field::note("text", "Description"), &["notes", "note", "does", "what it does"]),
        Column::new(time.optional().rare(), &[]).timing(),
    ];
    let (columns, charted) = (figures.into_iter().chain(charts(&pack)).chain(rest), charts(&pack));
    List::new(Sorcery::INFO, ("rituals", "ritual"), columns, move |design: Design| Ok(design.price(&pack)?.summary()))
        .tidying(move |cells| keep_prose(&charted, cells))
}

/// Lists also write a Difficulty as `Hard (3)`, `3d` or `♦♦♦`.
fn difficulty_field() -> Field {
    let spelt = |one: Difficulty| {
        let (name, dice) = (one.name(), one.dice());
        let pick = Pick::new(name, words::count(dice, "die", "dice")).or(dice).or(format!("{name} ({dice})"));
        ["♦", "◆", "p"].iter().map(|die| die.repeat(dice as usize)).chain([format!("{dice}d")]).fold(pick, Pick::or)
    };
    Field::choice("difficulty", "Difficulty", Difficulty::all().map(spelt))
}

fn charts(pack: &Pack) -> [Column; 4] {
    let ranges = pack.ranges.iter().map(|(name, range)| Pick::new(name, &range.text));
    let durations = pack.durations.iter().map(|(name, duration)| Pick::new(name, &duration.text));
    let targets = pack.targets.iter().map(|(name, it)| Pick::new(name, format!("up to {}", it.most)).or(it.most));
    let effects = pack.effects.iter().map(|(name, effect)| Pick::new(name, &effect.text));
    [
        Column::new(Field::choice("range", "Range", ranges).optional(), &["scope"]),
        Column::new(Field::choice("duration", "Duration", durations).optional(), &["lasts"]),
        Column::new(Field::choice("targets", "Targets", targets).optional(), &["target"]),
        Column::new(Field::several("effects", "Effects", effects), &["effect"]),
    ]
}

/// A ritual with both of its figures needs no chart, so words that are on none are kept: as the time that
/// it lasts, or in its description.
fn keep_prose(charted: &[Column], cells: &mut Input) {
    // One Duration column serves for both, so a row that has it says all there is about the time.
    if cells.contains_key("duration") {
        cells.entry("lasts_for".into()).or_default();
    }
    if !["difficulty", "complexity"].iter().all(|name| cells.get(*name).is_some_and(|cell| !cell.trim().is_empty())) {
        return;
    }
    for column in charted {
        let Field { name, label, .. } = column.field();
        let Some(prose) = cells.get_mut(name).filter(|cell| !column.accepts(cell)).map(std::mem::take) else {
            continue;
        };
        if name == "duration" {
            cells.insert("lasts_for".into(), prose);
        } else {
            let text = cells.entry("text".into()).or_default();
            *text = format!("{text} {label}: {}.", prose.trim_end_matches('.')).trim_start().into();
        }
    }
}
