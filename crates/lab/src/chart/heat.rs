//! Heat maps. A cell's strength of shade is its size, and it holds its figure where there is room.

use plotters::{prelude::*, style::text_anchor::HPos};
use spellwright_kit::Chart;

use super::{
    label,
    pen::{Area, COLOURS, Drawn, LINE, anchored, fit, ink, labelled, text_width, widest},
    reach,
};

const HEAD: i32 = 3 * LINE + 8;
const KEY_STEPS: i32 = 8;

/// Where things go at one width.
struct Layout {
    left: i32,
    row: i32,
    /// The room for the columns' names, if they must be turned on end to fit.
    turned: Option<i32>,
}

impl Layout {
    fn new(chart: &Chart, width: i32) -> Layout {
        let left = (widest(chart.series.iter().map(|series| &series.name)) + 8).min(width * 2 / 5);
        let (column, needs) = ((width - left) / chart.x.len() as i32, widest(&chart.x));
        let is_named = chart.x.iter().any(|x| x.chars().any(char::is_alphabetic));
        let turned = (is_named && needs + 4 > column).then_some(needs.min(130));
        Layout { left, row: if chart.series.len() > 24 { 16 } else { 23 }, turned }
    }

    fn foot(&self) -> i32 {
        self.turned.unwrap_or(LINE) + LINE + 10
    }
}

pub(super) fn height(chart: &Chart, width: i32) -> i32 {
    let layout = Layout::new(chart, width);
    HEAD + chart.series.len() as i32 * layout.row + layout.foot()
}

/// The key's ends. It starts from the least value, or a map of high values would be one flat colour.
fn ends(chart: &Chart) -> (f64, f64) {
    let (low, high) = reach(chart);
    let least = chart.series.iter().flat_map(|series| &series.values).copied().fold(high, f64::min);
    (if least > low && high - least > high / 100.0 { least } else { low }, high)
}

pub(super) fn draw(area: &Area<'_>, chart: &Chart) -> Drawn {
    let (width, height) = (area.dim_in_pixel().0 as i32, area.dim_in_pixel().1 as i32);
    let (layout, (low, high)) = (Layout::new(chart, width), ends(chart));
    let palest = low.max(0.0);
    // A wash over the page, so that the page's own text colour reads on every cell.
    let shade = |value: f64| match value {
        _ if !value.is_finite() => ink(0.06).filled(),
        _ => COLOURS[usize::from(value < 0.0)]
            .mix(((4.0 + 76.0 * (value.abs() - palest) / (high.max(-low) - palest)).round()) / 100.0)
            .filled(),
    };
    let (left, centre) = (anchored(HPos::Left), anchored(HPos::Center));

    area.draw_text(&fit(&chart.y_label, width), &left, (0, LINE / 2))?;
    let (start, y) = (text_width(&label(low, chart)) + 6, LINE * 3 / 2);
    area.draw_text(&label(low, chart), &left, (0, y))?;
    for step in 0..=KEY_STEPS {
        let (x, value) = (start + step * 14, low + (high - low) * f64::from(step) / f64::from(KEY_STEPS));
        area.draw(&Rectangle::new([(x, y - 5), (x + 14, y + 5)], shade(value)))?;
    }
    area.draw_text(&label(high, chart), &left, (start + (KEY_STEPS + 1) * 14 + 6, y))?;
    area.draw_text(&fit(&chart.series_label, width), &left, (0, HEAD - LINE / 2 - 1))?;

    let grid = area.margin(HEAD, layout.foot(), layout.left, 0);
    let (span, count) = (width - layout.left, chart.x.len() as i32);
    let texts = || chart.series.iter().flat_map(|series| &series.values).map(|value| label(*value, chart));
    // The key shows the unit, so a tight cell can do without it.
    let unit =
        ["", "%"].into_iter().find(|unit| texts().all(|text| text_width(&text.replace(unit, "")) < span / count));
    for (series, row) in chart.series.iter().zip(0..) {
        let (top, middle) = (row * layout.row, row * layout.row + layout.row / 2);
        area.draw_text(&fit(&series.name, layout.left - 8), &anchored(HPos::Right), (layout.left - 6, HEAD + middle))?;
        for (value, at) in series.values.iter().copied().zip(0..count).filter(|(value, _)| !value.is_nan()) {
            let (from, to) = (span * at / count, span * (at + 1) / count);
            grid.draw(&Rectangle::new(
                [(from, top), (to - i32::from(to - from > 5), top + layout.row - 1)],
                shade(value),
            ))?;
            let text = match unit {
                Some(unit) => label(value, chart).replace(unit, ""),
                None if value.is_infinite() => "∞".into(),
                None if value < -1e-9 => "−".into(),
                None => continue,
            };
            grid.draw_text(&text, &centre, ((from + to) / 2, middle))?;
        }
    }

    let xs: Vec<i32> = (0..count).map(|at| layout.left + span * (2 * at + 1) / (2 * count)).collect();
    let bottom = height - layout.foot();
    for at in labelled(&xs, layout.turned.map_or(widest(&chart.x) + 4, |_| 13)) {
        match layout.turned {
            Some(room) => {
                let style = anchored(HPos::Right).transform(FontTransform::Rotate270);
                area.draw_text(&fit(&chart.x[at], room), &style, (xs[at], bottom + 4))?;
            }
            None => area.draw_text(&chart.x[at], &centre, (xs[at], bottom + 11))?,
        }
    }
    area.draw_text(&fit(&chart.x_label, span), &centre, (layout.left + span / 2, height - LINE / 2 - 1))
}
