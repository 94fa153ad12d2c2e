//! Making, editing and drawing the spell book.

use spellwright_kit::{Clock, Entry, Field, Filled, Kind, Offer, Pick, Refusal, Result, Widget, input, words};

use super::{
    caster::{Caster, Known},
    pack::{KINDS, Pack},
    study::{self, Study},
};

const BLANK_STUDIES: usize = 8;

/// The study builder: a sphere, a fiat and a path, or all three typed at once.
pub(super) fn builder(pack: &Pack) -> Vec<Field> {
    let helps = ["What the magic works on.", "What it does to that.", "The form that it takes."];
    let choice = |((kind, options), help): ((&str, Vec<Pick>), &str)| {
        let options = options.into_iter().map(|pick| {
            let plural = format!("{}s", pick.value);
            pick.or(plural)
        });
        Field::choice(kind, &words::capital(kind), options).help(help).optional()
    };
    let mut fields: Vec<Field> = KINDS.into_iter().zip(pack.components()).zip(helps).map(choice).collect();
    let example = Study::all(pack).remove(0);
    let typed = Field::text("study", "Or type the study").help(format!("Like {example} or {}.", example.initials()));
    fields.extend([typed.optional(), pack.level_field("level", "Level"), ticks_field(pack, "ticks")].map(Field::rare));
    fields
}

fn ticks_field(pack: &Pack, name: &str) -> Field {
    Field::number(name, "Practice ticks", 0, pack.practice_circle.get()).default(0)
}

/// Reads the builder.
pub(super) fn built(pack: &Pack, filled: &Filled) -> Result<Known> {
    let study = match (filled.maybe_text("study"), KINDS.map(|kind| filled.maybe_text(kind))) {
        (Some(text), [None, None, None]) => study::find(text, pack, &[])?,
        (Some(_), _) => {
            return Err(Refusal::new("the study is given twice; type it or pick its parts, not both").about("study"));
        }
        (None, [Some(sphere), Some(fiat), Some(path)]) => Study::of([sphere, fiat, path]),
        (None, parts) => {
            let at = parts.iter().position(Option::is_none).unwrap_or(0);
            let wanted = builder(pack)[at].wanted();
            let why = format!("a study needs a `{}`; give {wanted}, or type the whole `study`", KINDS[at]);
            return Err(Refusal::new(why).about(KINDS[at]));
        }
    };
    Ok(Known { study, level: filled.number("level"), ticks: filled.number("ticks") })
}

/// A study's `level` or `ticks` on the edit form. With several studies, each field carries its study's name.
fn field_name(caster: &Caster, known: &Known, what: &str) -> String {
    if caster.studies.len() == 1 { what.into() } else { format!("{}_{what}", known.study.0.join("_").to_lowercase()) }
}

/// A number on the edit form, which may stay where the GM has put it.
fn standing_at(mut field: Field, now: i32) -> Field {
    if let Kind::Number { max, .. } = &mut field.kind {
        *max = now.max(*max);
    }
    field.default(now)
}

pub(super) fn fields(pack: &Pack, caster: Option<&Caster>) -> Vec<Field> {
    let Some(caster) = caster else { return builder(pack).into_iter().chain([pack.fatigue_field().rare()]).collect() };
    let numbers = |known: &Known| {
        let level = pack.level_field(&field_name(caster, known, "level"), &format!("{}: level", known.study));
        let label = format!("{}: practice ticks", known.study);
        let ticks = Field { label, ..ticks_field(pack, &field_name(caster, known, "ticks")) };
        [standing_at(level, known.level), standing_at(ticks, known.ticks)]
    };
    let fatigue = standing_at(pack.fatigue_field(), caster.fatigue);
    [fatigue].into_iter().chain(caster.studies.iter().flat_map(numbers)).collect()
}

pub(super) fn make(pack: &Pack, old: Option<Caster>, filled: &Filled) -> Result<Caster> {
    let studies = match old {
        None => vec![built(pack, filled)?],
        Some(old) => {
            let edited = |known: &Known| {
                let read = |what| filled.number(&field_name(&old, known, what));
                Known { study: known.study.clone(), level: read("level"), ticks: read("ticks") }
            };
            old.studies.iter().map(edited).collect()
        }
    };
    Ok(Caster { fatigue: filled.number("fatigue"), studies })
}

/// A clock, or a track if the number is more than a clock can show.
pub(super) fn gauge(label: &str, filled: i32, of: i32, note: String) -> Widget {
    if filled > of {
        return Widget::track(label, filled, of, note);
    }
    Widget::Clock { label: label.into(), clock: Clock { filled, of }, note }
}

pub(super) fn fatigue_clock(pack: &Pack, fatigue: i32) -> Widget {
    let of = pack.fatigue_clock.get();
    let note = if fatigue < of { String::new() } else { format!("exhausted: −{} to rolls", pack.exhaustion) };
    gauge("Fatigue", fatigue, of, note)
}

/// One circle for each level: those behind are full, and those ahead empty.
fn circles(pack: &Pack, level: i32, ticks: i32) -> Vec<Clock> {
    let of = pack.practice_circle.get();
    (0..=pack.max_level.get().max(level))
        .map(|at| Clock { filled: ((level - at) * of + ticks).clamp(0, of), of })
        .collect()
}

fn entry(pack: &Pack, caster: &Caster, known: &Known) -> Entry {
    let (level, ticks, study) = (known.level, known.ticks, &known.study);
    let spending = caster.spending(known, pack);
    let waiting = spending.as_ref().map(|ways| format!("; {ways}")).unwrap_or_default();
    let note = format!("level {level}, practice {ticks} of {}{waiting}", pack.practice_circle);
    let mut offers = vec![
        Offer::now("Cast", "cast", input([("study", study)])),
        Offer::asking("Craft a spell", "cast", input([("study", study)])),
    ];
    if known.can_rise(pack) {
        offers.push(Offer::now(format!("Advance to level {}", level + 1), "advance", input([("study", study)])));
    }
    if known.is_full(pack) && !caster.neighbours(study, pack).is_empty() {
        offers.push(Offer::asking("Learn a new study", "learn", input([("from", study)])));
    }
    Entry { clocks: circles(pack, level, ticks), offers, ..Entry::new(study.to_string(), note) }
}

pub(super) fn draw(pack: &Pack, caster: &Caster) -> Vec<Widget> {
    vec![
        fatigue_clock(pack, caster.fatigue),
        Widget::list("Spell book", caster.studies.iter().map(|known| entry(pack, caster, known))),
    ]
}

pub(super) fn draw_blank(pack: &Pack) -> Vec<Widget> {
    let line = Entry { clocks: circles(pack, 0, 0), ..Entry::default() };
    vec![fatigue_clock(pack, 0), Widget::list("Spell book", vec![line; BLANK_STUDIES])]
}
