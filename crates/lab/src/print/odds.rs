//! The odds card: each cast that the sheet offers, tried as the table would play it.

use indexmap::IndexMap;
use maud::{Markup, html};
use spellwright_engine::Budget;
use spellwright_kit::{Deed, Entry, Figure, Forecast, Form, Id, Kind, Move, Offer, Result, Scene, Widget, words};

/// What fits on a page.
const MOST_ROWS: usize = 40;
/// Of each cast on a card with more, only the plain odds are given.
const MOST_WITH_WHAT_IFS: usize = 5;
/// A card with more rows may run over two pages.
const MOST_KEPT_TOGETHER: usize = 24;

struct Row<'a> {
    label: &'a str,
    /// The odds in the system's own words; none for a what-if.
    said: Option<String>,
    figures: Vec<Figure>,
}

pub(super) fn card(scene: &Scene, me: Id, sheet: &[Widget], budget: &Budget) -> Result<Markup> {
    let forms: Vec<Form> = scene.forms(Some(me))?.into_iter().filter(|form| form.casts).collect();
    let entries =
        sheet.iter().flat_map(|it| if let Widget::List { entries, .. } = it { entries.as_slice() } else { &[] });
    let unlisted: usize = entries.clone().filter_map(super::unlisted).sum();
    let casts: Vec<(&str, Deed)> =
        entries.filter_map(|entry| Some((entry.title.as_str(), cast(entry, me, &forms)?))).collect();
    let what_ifs = scene.game_of(me)?.what_ifs(&scene.rules);
    let what_ifs = if casts.len() > MOST_WITH_WHAT_IFS { &[] } else { what_ifs.as_slice() };

    // Casts that are measured alike share a table.
    let mut tables = IndexMap::<Vec<&str>, Vec<Row<'_>>>::new();
    let mut left_out = casts.len() + unlisted;
    for (label, deed) in casts.iter().take(MOST_ROWS) {
        let Some(Forecast { figures, summary, .. }) = forecast(scene, deed, budget) else { continue };
        left_out -= 1;
        let rows = tables.entry(figures.iter().map(|figure| figure.name).collect()).or_default();
        let differs = |other: &Vec<Figure>| other.iter().map(|it| it.mean).ne(figures.iter().map(|it| it.mean));
        let row = |offer| Some((offer, supposing(scene, deed, offer, budget).filter(differs)?));
        let others: Vec<(&Offer, _)> = what_ifs.iter().filter_map(row).collect();
        rows.push(Row { label, said: Some(if what_ifs.is_empty() { String::new() } else { summary }), figures });
        rows.extend(others.into_iter().map(|(offer, figures)| Row { label: &offer.label, said: None, figures }));
    }
    Ok(html! {
        @if !casts.is_empty() {
            section.card.long[tables.values().flatten().count() > MOST_KEPT_TOGETHER] tabindex="0" aria-label="Odds" {
                h2.title { "The odds for " (scene.name(me)) }
                p.basis {
                    "Exact, for the sheet as printed, with plain play and no targets or helpers. "
                    "Figures that are not chances are averages."
                    @if left_out > 0 { " Left out: " (words::count(left_out as i64, "cast", "casts")) "." }
                }
                @for rows in tables.values() { (table(rows)) }
            }
        }
    })
}

/// An entry's first cast. Words that its form insists on, such as a spell's name, do not change the odds.
fn cast(entry: &Entry, me: Id, forms: &[Form]) -> Option<Deed> {
    let (offer, form) =
        entry.offers.iter().find_map(|it| Some((it, forms.iter().find(|form| form.id == it.action)?)))?;
    let mut input = Some(offer.input.clone()).filter(|input| !input.is_empty())?;
    for field in form.fields.iter().filter(|field| field.required && matches!(field.kind, Kind::Text { .. })) {
        input.entry(field.name.clone()).or_insert_with(|| entry.title.clone());
    }
    Some(Deed { waive: true, ..Deed::act(Some(me), &offer.action, input) })
}

fn forecast(scene: &Scene, deed: &Deed, budget: &Budget) -> Option<Forecast> {
    scene.preview(deed, budget).ok()?.forecast.filter(|forecast| !forecast.figures.is_empty())
}

fn supposing(scene: &Scene, deed: &Deed, offer: &Offer, budget: &Budget) -> Option<Vec<Figure>> {
    let (mut scene, mut deed) = (scene.between_casts(), deed.clone());
    match &mut deed.what {
        Move::Act { action, input } if *action == offer.action => input.extend(offer.input.clone()),
        _ => drop(scene.perform(&Deed::act(deed.character, &offer.action, offer.input.clone())).ok()?),
    }
    Some(forecast(&scene, &deed, budget)?.figures)
}

fn table(rows: &[Row<'_>]) -> Markup {
    let matters = |at: &usize| rows.iter().any(|row| row.figures[*at].mean.abs() >= 0.005);
    let shown: Vec<usize> = (0..rows[0].figures.len()).filter(matters).collect();
    let cell =
        |Figure { is_chance, mean, .. }: &Figure| if *is_chance { words::percent(*mean) } else { words::figure(*mean) };
    html! {
        table {
            thead { tr { td {} @for at in &shown { th scope="col" { (rows[0].figures[*at].label) } } } }
            tbody {
                @for row in rows {
                    tr.what-if[row.said.is_none()] {
                        th scope="row" { (row.label) @if let Some(said) = &row.said { small { (said) } } }
                        @for at in &shown { td { (cell(&row.figures[*at])) } }
                    }
                }
            }
        }
    }
}
