//! Charts as SVG, drawn with plotters.
//!
//! They need no style sheet or script. Text and rules take the page's text colour, the series'
//! colours show on light and dark alike, and each series also has a mark of its own.

mod across;
mod heat;
mod pen;
mod upright;

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;
use spellwright_kit::{Chart, Shape, words};

use self::pen::{Area, Drawn, LINE, wrap};

/// One for each colour and mark.
pub(crate) const MOST_LINES: usize = pen::COLOURS.len();
const MOST_POINTS: usize = 10_000;
const NARROW: i32 = 306;
const WIDE: i32 = 680;

pub(crate) fn can_draw(chart: &Chart) -> bool {
    let most_rows = if chart.shape == Shape::Bars { chart.x.len().max(chart.series.len()) } else { chart.series.len() };
    (1..=MOST_POINTS).contains(&(chart.x.len() * chart.series.len())) && most_rows <= 200
}

/// For a page, which shows whichever width fits.
pub(crate) fn figure(chart: &Chart) -> Markup {
    let sized = |class: &str, width: i32| {
        let (body, height) = draw(chart, width);
        html! { svg class=(class) viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(description(chart)) { (body) } }
    };
    html! {
        @if can_draw(chart) {
            figure.chart { figcaption { (chart.title) } (sized("wide", WIDE)) (sized("narrow", NARROW)) }
            @for names in overlaps(chart) { p.basis { "The lines for " (words::all(&names)) " lie on one another." } }
        } @else {
            p { "There are too many figures to draw, so they are only in the table." }
        }
    }
}

/// A file that stands alone, with its titles and basis.
pub(crate) fn file(chart: &Chart, title: &str, basis: &str) -> Option<String> {
    const MARGIN: i32 = 16;
    let (body, height) = can_draw(chart).then(|| draw(chart, WIDE))?;
    let (head, foot) = ([wrap(title, WIDE - 100), wrap(&chart.title, WIDE - 100)].concat(), wrap(basis, WIDE));
    let top = MARGIN + (head.len() as i32 + 1) * LINE;
    let (width, all) = (WIDE + 2 * MARGIN, top + height + foot.len() as i32 * LINE + MARGIN);
    let page = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(all) viewBox={ "0 0 " (width) " " (all) }
            font-family="sans-serif" color="#1c1b22" role="img" {
            title { (description(chart)) }
            rect width=(width) height=(all) fill="#fff" {}
            @for (line, at) in head.iter().zip(1..) {
                text x=(MARGIN) y=(MARGIN / 2 + at * LINE) font-size="13" font-weight="bold" fill="currentColor" { (line) }
            }
            g transform={ "translate(" (MARGIN) " " (top) ")" } { (body) }
            @for (line, at) in foot.iter().zip(1..) {
                text x=(MARGIN) y=(top + height + at * LINE) font-size="12" fill="currentColor" { (line) }
            }
        }
    };
    Some(page.into_string() + "\n")
}

/// For those who cannot see it.
fn description(chart: &Chart) -> String {
    let kind = match chart.shape {
        Shape::Lines => "Line chart",
        Shape::Bars => "Bar chart",
        Shape::Heat => "Heat map",
    };
    let values = || chart.series.iter().flat_map(|series| &series.values).copied().filter(|value| value.is_finite());
    let ends = [values().reduce(f64::min), values().reduce(f64::max)].map(|end| label(end.unwrap_or(f64::NAN), chart));
    format!("{kind}: {}. Its figures run from {} to {}.", chart.title, ends[0], ends[1])
}

/// A figure in a few characters.
fn label(value: f64, chart: &Chart) -> String {
    match value {
        _ if value.is_nan() => String::new(),
        -0.0095..-1e-9 if chart.is_chance => "≈0".into(),
        _ if value < -1e-9 => format!("−{}", label(-value, chart).trim_start_matches('>')),
        _ if !chart.is_chance || value.is_infinite() => words::figure(value),
        1e-12..0.0095 => "<1%".into(),
        0.9905..0.999_999_999_999 => ">99%".into(),
        _ => format!("{:.0}%", value.abs() * 100.0),
    }
}

/// The values that an axis must span, which always include zero.
fn reach(chart: &Chart) -> (f64, f64) {
    let values = chart.series.iter().flat_map(|series| &series.values).filter(|value| value.is_finite());
    match values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high))) {
        (low, high) if high - low < 1e-12 => (0.0, 1.0),
        (low, high) if chart.is_chance && high > 0.8 => (low, high.max(1.0)),
        ends => ends,
    }
}

/// The series that would be drawn on top of this one, itself among them.
fn twins(chart: &Chart, index: usize) -> Vec<usize> {
    let (low, high) = reach(chart);
    let is_near = |(one, other): (&f64, &f64)| one == other || (one - other).abs() < (high - low) / 200.0;
    let is_twin =
        |at: &usize| *at == index || chart.series[*at].values.iter().zip(&chart.series[index].values).all(is_near);
    (0..chart.series.len()).filter(is_twin).collect()
}

/// The names in each group of lines that coincide.
fn overlaps(chart: &Chart) -> Vec<Vec<&String>> {
    let lines = if chart.shape == Shape::Lines && chart.series.len() <= MOST_LINES { chart.series.len() } else { 0 };
    let groups = (0..lines)
        .map(|index| (index, twins(chart, index)))
        .filter(|(index, twins)| twins.len() > 1 && twins[0] == *index);
    groups.map(|(_, twins)| twins.iter().map(|twin| &chart.series[*twin].name).collect()).collect()
}

/// The SVG's contents, and its height.
fn draw(chart: &Chart, width: i32) -> (Markup, i32) {
    type Plot = fn(&Area<'_>, &Chart) -> Drawn;
    let is_named = |x: &String| !x.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '−' | '+'));
    let few = chart.series.len() <= MOST_LINES;
    let (plot, height): (Plot, i32) = match chart.shape {
        Shape::Bars if few && chart.x.iter().any(is_named) => (across::draw, across::height(chart, width)),
        Shape::Bars | Shape::Lines if few => (upright::draw, upright::height(chart, width)),
        _ => (heat::draw, heat::height(chart, width)),
    };
    let mut svg = String::new();
    plot(&SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area(), chart)
        .expect("drawing into a string cannot fail");
    let body = svg.split_once('>').and_then(|(_, rest)| rest.trim_end().strip_suffix("</svg>")).unwrap_or_default();
    // Quotes in text are escaped, so these match attributes alone.
    let swaps = [("=\"#000000\"", "=\"currentColor\""), (" font-family=\"sans-serif\"", ""), (" opacity=\"1\"", "")];
    let body = swaps.iter().fold(body.to_owned(), |body, (from, to)| body.replace(from, to));
    (html! { g stroke-linejoin="round" { (PreEscaped(body)) } }, height)
}
