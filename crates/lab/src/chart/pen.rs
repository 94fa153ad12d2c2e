//! What every kind of chart draws with: text, colours, marks and the legend.

use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use spellwright_kit::{Chart, Shape};

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The height of a line of text.
pub(super) const LINE: i32 = 18;
/// Each has a contrast of 3 to 1 or more on both white and near black.
pub(super) const COLOURS: [RGBColor; 6] = [
    RGBColor(0x3f, 0x7f, 0xd0),
    RGBColor(0xcf, 0x6a, 0x1c),
    RGBColor(0x1f, 0x94, 0x70),
    RGBColor(0xa8, 0x65, 0xc9),
    RGBColor(0xd4, 0x52, 0x6e),
    RGBColor(0x86, 0x82, 0x58),
];
const SWATCH: i32 = 26;

/// Black stands for the page's text colour.
pub(super) fn ink(strength: f64) -> RGBAColor {
    BLACK.mix(strength)
}

pub(super) fn font() -> TextStyle<'static> {
    // Plotters writes sizes divided by 1.24.
    ("sans-serif", 12.0 * 1.24).into_font().color(&BLACK)
}

pub(super) fn anchored(side: HPos) -> TextStyle<'static> {
    font().pos(Pos::new(side, VPos::Center))
}

/// A generous guess, since the reader's font is not known.
pub(super) fn text_width(text: &str) -> i32 {
    let tenths = |c: char| match c {
        ' ' | '.' | ',' | ':' | 'i' | 'l' | 'j' | 't' | 'f' | 'r' | '(' | ')' | '-' => 44,
        'm' | 'w' | 'M' | 'W' | '%' | '<' | '>' | '−' => 110,
        _ if c.is_ascii() || c < '\u{2e80}' => 76,
        _ => 120,
    };
    text.chars().take(1000).map(tenths).sum::<i32>() / 10
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> i32 {
    texts.into_iter().map(|text| text_width(text)).max().unwrap_or(0)
}

/// Cuts text short to fit.
pub(super) fn fit(text: &str, room: i32) -> String {
    if text_width(text) <= room {
        return text.into();
    }
    let cuts = text.char_indices().map(|(at, _)| &text[..at]);
    format!("{}…", cuts.take_while(|start| text_width(start) + 10 <= room).last().unwrap_or_default().trim_end())
}

pub(super) fn wrap(text: &str, room: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| text_width(line) + text_width(word) < room) {
            Some(line) => *line = format!("{line} {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// A number on an axis.
pub(super) fn tick(value: f64, chart: &Chart) -> String {
    let (value, unit) = if chart.is_chance { (value * 100.0, "%") } else { (value, "") };
    let rounded: f64 = format!("{value:.9}").parse().unwrap_or(value);
    match rounded.abs() {
        1e7.. => format!("{rounded:e}{unit}"),
        _ => format!("{}{unit}", rounded + 0.0),
    }
    .replace('-', "−")
}

/// A series' own mark: a disc, square, triangle, diamond, ring or cross.
pub(super) fn mark(area: &Area<'_>, series: usize, (x, y): (i32, i32)) -> Drawn {
    let (colour, stroke) = (COLOURS[series], COLOURS[series].stroke_width(2));
    let shape = |corners: &[(i32, i32)]| {
        area.draw(&Polygon::new(corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>(), colour))
    };
    match series {
        0 => area.draw(&Circle::new((x, y), 4, colour.filled())),
        1 => shape(&[(-4, -4), (4, -4), (4, 4), (-4, 4)]),
        2 => shape(&[(0, -6), (5, 4), (-5, 4)]),
        3 => shape(&[(0, -6), (5, 0), (0, 6), (-5, 0)]),
        4 => area.draw(&Circle::new((x, y), 4, stroke)),
        _ => area.draw(&Cross::new((x, y), 4, stroke)),
    }
}

/// The lines above a plot: a legend if there are several series, and then what the figures are.
pub(super) struct Heading {
    /// Each text with its series and its place.
    items: Vec<(String, Option<usize>, (i32, i32))>,
    has_lines: bool,
    pub(super) height: i32,
}

impl Heading {
    pub(super) fn new(chart: &Chart, caption: &str, width: i32) -> Heading {
        let (mut items, mut x, mut y) = (Vec::new(), 0, LINE / 2);
        if chart.series.len() > 1 {
            let title = (!chart.series_label.is_empty()).then(|| (format!("{}:", chart.series_label), None));
            let names = chart.series.iter().enumerate().map(|(at, series)| (series.name.clone(), Some(at)));
            for (text, series) in title.into_iter().chain(names) {
                let text = fit(&text, width - SWATCH);
                let needs = text_width(&text) + series.map_or(0, |_| SWATCH);
                if x > 0 && x + needs > width {
                    (x, y) = (0, y + LINE);
                }
                items.push((text, series, (x, y)));
                x += needs + 12;
            }
            y += LINE + 4;
        }
        for line in wrap(caption, width).into_iter().take(2) {
            items.push((fit(&line, width), None, (0, y)));
            y += LINE;
        }
        Heading { items, has_lines: chart.shape != Shape::Bars, height: y + 2 }
    }

    pub(super) fn draw(&self, area: &Area<'_>) -> Drawn {
        for (text, series, (x, y)) in &self.items {
            if let Some(series) = *series {
                if self.has_lines {
                    area.draw(&PathElement::new([(*x, *y), (x + SWATCH - 6, *y)], COLOURS[series].stroke_width(2)))?;
                }
                mark(area, series, (x + SWATCH / 2 - 3, *y))?;
            }
            area.draw_text(text, &anchored(HPos::Left), (x + series.map_or(0, |_| SWATCH), *y))?;
        }
        Ok(())
    }
}

/// The places that get a label, where each needs `needs` of room and they lie at `positions`.
pub(super) fn labelled(positions: &[i32], needs: i32) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    let span = positions.last().zip(positions.first()).map_or(0, |(last, first)| last - first).max(1);
    let every = (needs as usize * positions.len().saturating_sub(1)).div_ceil(span as usize).max(1);
    let is_even = positions.windows(3).all(|near| (near[2] - 2 * near[1] + near[0]).abs() <= 1);
    for at in (0..positions.len()).step_by(if is_even { every } else { 1 }) {
        if is_even || kept.last().is_none_or(|last| positions[at] - positions[*last] >= needs) {
            kept.push(at);
        }
    }
    kept
}
