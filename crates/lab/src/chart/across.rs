//! Bars that lie across the page, for things with names. Each carries its own figure.

use plotters::{prelude::*, style::text_anchor::HPos};
use spellwright_kit::Chart;

use super::{
    label,
    pen::{Area, COLOURS, Drawn, Heading, LINE, anchored, fit, ink, mark, widest},
    reach,
};

const BAR: i32 = 16;
const GAP: i32 = 7;

/// The room for names beside the bars; none if they are so long that they go above.
fn beside(chart: &Chart, width: i32) -> Option<i32> {
    Some(widest(&chart.x) + 8).filter(|room| *room <= width * 2 / 5)
}

fn heading(chart: &Chart, width: i32) -> Heading {
    let by = if chart.x_label.is_empty() { String::new() } else { format!(", by {}", chart.x_label.to_lowercase()) };
    Heading::new(chart, &format!("{}{by}", chart.y_label), width)
}

fn group_height(chart: &Chart, width: i32) -> i32 {
    chart.series.len() as i32 * BAR + GAP + beside(chart, width).map_or(LINE, |_| 0)
}

pub(super) fn height(chart: &Chart, width: i32) -> i32 {
    heading(chart, width).height + chart.x.len() as i32 * group_height(chart, width)
}

pub(super) fn draw(area: &Area<'_>, chart: &Chart) -> Drawn {
    let (width, height) = (area.dim_in_pixel().0 as i32, area.dim_in_pixel().1 as i32);
    let (heading, group, left) = (heading(chart, width), group_height(chart, width), beside(chart, width));
    heading.draw(area)?;
    let marked = if chart.series.len() > 1 { 14 } else { 0 };
    let texts: Vec<String> = chart.series.iter().flat_map(|s| &s.values).map(|value| label(*value, chart)).collect();
    let (low, high) = reach(chart);
    let plot = ChartBuilder::on(area)
        .margin_left(left.unwrap_or(1))
        .margin_right(widest(&texts) + marked + 8)
        .build_cartesian_2d(low..high, 0..1)?;
    let x_of = |value: f64| plot.backend_coord(&(if value.is_finite() { value } else { 0.0 }, 0)).0;
    if left.is_some() {
        area.draw(&PathElement::new([(x_of(0.0), heading.height - 2), (x_of(0.0), height - GAP + 2)], ink(0.55)))?;
    }
    for (at, name) in chart.x.iter().enumerate() {
        let mut top = heading.height + at as i32 * group;
        match left {
            Some(left) => area.draw_text(name, &anchored(HPos::Right), (left - 8, top + (group - GAP) / 2))?,
            None => {
                area.draw_text(&fit(name, width), &anchored(HPos::Left), (0, top + LINE / 2))?;
                top += LINE;
            }
        }
        for (index, series) in chart.series.iter().enumerate() {
            let Some(value) = series.values.get(at).copied().filter(|value| !value.is_nan()) else { continue };
            let y = top + index as i32 * BAR + BAR / 2;
            area.draw(&Rectangle::new(
                [(x_of(0.0), y - BAR / 2 + 1), (x_of(value), y + BAR / 2 - 1)],
                COLOURS[index].filled(),
            ))?;
            let end = x_of(value.max(0.0)) + 5;
            if marked > 0 {
                mark(area, index, (end + 4, y))?;
            }
            area.draw_text(&label(value, chart), &anchored(HPos::Left), (end + marked, y))?;
        }
    }
    Ok(())
}
